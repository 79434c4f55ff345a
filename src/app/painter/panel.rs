//! The painter's panel: tools, the picked thing, the traffic, the map and the faults.

use bevy_egui::egui::{self, Align2, FontId, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::IVec2;
use strum::VariantArray;

use super::{
    Ink, Item, Painter, Tool,
    fields::{heading, number, rows},
    kinds,
    stage::{self, TOOL_KEYS},
    tools::ARROWS,
};
use crate::{
    app::{
        draw::tile_paint,
        session::Session,
        ui::theme::{CREAM, GOLD, INK, MUTED, RED, SLATE, bold, colour, text, tool_panel},
    },
    keys::{Place, Settings, Severity},
    level::draft::{Edit, Thing},
    map::{MapSettings, ObstacleSettings, Tile},
    roads::LightSettings,
    sim::{CarSettings, CrowdSettings, PedestrianSettings, PlayerSettings, TrafficSettings},
};

/// Points across the panel.
const WIDTH: f32 = 264.0;
/// Tiles across a stroke.
const STROKE_WIDTHS: [u8; 6] = [1, 2, 3, 4, 6, 10];
const MOST_FAULTS: usize = 8;
/// The profiles that always have a row of traffic.
const USUAL_TRAFFIC: [&str; 2] = ["safe", "reckless"];

pub fn panel(ui: &mut Ui, session: &mut Session) {
    let mut edits = Vec::new();
    session.claimed.push(ui.max_rect());
    tool_panel(ui, "painter", egui::Panel::left, WIDTH).show(ui, |ui| {
        ui.add_space(6.0);
        top(ui, session);
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let chart = session.level().chart.clone();
            tools(ui, &mut session.painter, chart.settings.tiles.is_some(), chart.tiled.is_some());
            match &chart.tiled {
                Some(map) if session.painter.tool == Tool::Name => edits.extend(kinds::show(ui, session, map)),
                _ => {
                    edits.extend(picked(ui, session));
                    edits.extend(traffic(ui, &session.painter));
                }
            }
            edits.extend(map(ui, &session.painter, &chart.settings));
            faults(ui, session);
        });
    });
    edits.iter().for_each(|edit| session.paint(edit));
}

fn top(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        bold(ui, "Painter", 20.0, GOLD);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.add(egui::Button::new(text("Play  (B)", 14.0, INK)).fill(GOLD)).clicked() {
                session.toggle_painter();
            }
        });
    });
    ui.horizontal(|ui| {
        let (draft, can_save) = (&session.painter.draft, session.has_unsaved());
        type Does = fn(&mut Session);
        let buttons: [(_, _, _, Does); 3] = [
            ("Undo", "Ctrl+Z", draft.can_undo(), Session::undo_painting),
            ("Redo", "Ctrl+Y", draft.can_redo(), Session::redo_painting),
            ("Save", "Ctrl+S", can_save, |session| _ = session.save()),
        ];
        for (label, keys, is_enabled, does) in buttons {
            if ui.add_enabled(is_enabled, egui::Button::new(label)).on_hover_text(keys).clicked() {
                does(session);
            }
        }
        ui.label(text(if can_save { "not saved" } else { "" }, 12.0, MUTED));
    });
}

fn choice(ui: &mut Ui, label: &str, is_chosen: bool) -> egui::Response {
    ui.add(egui::Button::new(text(label, 13.0, CREAM)).selected(is_chosen))
}

fn tools(ui: &mut Ui, painter: &mut Painter, can_paint: bool, is_tiled: bool) {
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    ui.spacing_mut().button_padding = vec2(5.0, 3.0);
    ui.horizontal_wrapped(|ui| {
        for (key, tool) in TOOL_KEYS.into_iter().filter(|(_, tool)| can_paint || !tool.paints_tiles()) {
            if choice(ui, &format!("{tool:?}"), painter.tool == tool).on_hover_text(format!("Key {key}")).clicked() {
                painter.tool = tool;
            }
        }
        if is_tiled && choice(ui, "What is what", painter.tool == Tool::Name).clicked() {
            painter.tool = Tool::Name;
        }
    });
    if can_paint {
        heading(ui, "Tiles");
        let plain = [Tile::Road, Tile::Crosswalk, Tile::Pavement, Tile::Grass, Tile::Building];
        ui.horizontal(|ui| plain.into_iter().for_each(|kind| ink(ui, painter, Ink::Tile(kind))));
        ui.horizontal(|ui| [Ink::Flow].into_iter().chain(ARROWS.map(Ink::Tile)).for_each(|it| ink(ui, painter, it)));
        ui.horizontal(|ui| {
            ui.label(text("width", 13.0, CREAM));
            for width in STROKE_WIDTHS {
                if choice(ui, &format!(" {width} "), painter.width == width).clicked() {
                    painter.width = width;
                }
            }
        });
    }
    heading(ui, "Things");
    for row in Item::VARIANTS.chunks(4) {
        ui.columns(4, |columns| {
            for (ui, &item) in columns.iter_mut().zip(row) {
                if ui
                    .vertical_centered_justified(|ui| choice(ui, &item.to_string(), painter.tool == Tool::Put(item)))
                    .inner
                    .clicked()
                {
                    painter.tool = Tool::Put(item);
                }
            }
        });
    }
}

/// A swatch with its name under it.
fn ink(ui: &mut Ui, painter: &mut Painter, ink: Ink) {
    let kind = if let Ink::Tile(kind) = ink { kind } else { Tile::Road };
    let name = if ink == Ink::Flow { "one-way".into() } else { kind.to_string().replace("bound", "") };
    let (rect, response) = ui.allocate_exact_size(vec2(46.0, 42.0), Sense::click());
    let (swatch, canvas) = (rect.with_max_y(rect.top() + 27.0), ui.painter());
    let is_chosen = painter.ink == ink && painter.tool.paints_tiles();
    let border = if is_chosen {
        Stroke::new(2.5, GOLD)
    } else {
        Stroke::new(1.0, if response.hovered() { CREAM } else { SLATE })
    };
    canvas.rect(
        swatch,
        5,
        colour(tile_paint(if kind.is_road() { Tile::Road } else { kind })),
        border,
        StrokeKind::Inside,
    );
    canvas.text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        &name,
        FontId::proportional(10.0),
        if is_chosen { GOLD } else { MUTED },
    );
    let (middle, line) = (swatch.center(), Stroke::new(1.8, CREAM));
    match (ink, vec2(kind.arrow().x as f32, kind.arrow().y as f32) * 15.0) {
        (Ink::Flow, _) => {
            canvas.line(vec![middle + vec2(-12.0, 7.0), middle + vec2(-12.0, -3.0), middle + vec2(-4.0, -3.0)], line);
            canvas.arrow(middle + vec2(-4.0, -3.0), vec2(17.0, 0.0), line);
        }
        (Ink::Tile(Tile::Crosswalk), _) => {
            (-1..=1i8).for_each(|bar| {
                _ = canvas.hline(
                    middle.x - 8.0..=middle.x + 8.0,
                    middle.y + 6.0 * f32::from(bar),
                    Stroke::new(3.0, CREAM),
                )
            });
        }
        (_, arrow) if arrow != egui::Vec2::ZERO => canvas.arrow(middle - arrow / 2.0, arrow, line),
        _ => {}
    }
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_chosen, &name));
    let response = if ink == Ink::Flow {
        response.on_hover_text("Arrows follow your stroke. A rectangle is a roundabout.")
    } else {
        response
    };
    if response.clicked() {
        painter.ink = ink;
        painter.tool = if painter.tool.paints_tiles() { painter.tool } else { Tool::Brush };
    }
}

fn picked(ui: &mut Ui, session: &mut Session) -> Option<Edit> {
    let (pin, level) = (session.painter.picked.clone()?, session.level().clone());
    let (thing, profiles): (_, Vec<_>) =
        (pin.thing, level.setup.profiles.iter().map(|known| known.0.as_str()).collect());
    let number = pin.item.unwrap_or(0) + 1;
    let name = match pin.key {
        "at" | "area" => thing.table.into(),
        "doors" => format!("door {number}"),
        "route" => format!("stop {number} of a {}", thing.table),
        "bakery" | "castle" => pin.key.into(),
        key => format!("{} of {}", key.replace('_', " "), thing.table),
    };
    heading(ui, &format!("Picked: {name}"));
    let painter = &session.painter;
    let grid = egui::Grid::new("picked").min_col_width(70.0).show(ui, |ui| match thing.table {
        "car" => rows::<CarSettings>(ui, painter, thing, &["profile", "loop", "wait", "parked"], &profiles),
        "player" => rows::<PlayerSettings>(ui, painter, thing, &["profile", "on_foot"], &profiles),
        "lights" => rows::<LightSettings>(ui, painter, thing, &["green", "amber", "offset"], &[]),
        "obstacle" => rows::<ObstacleSettings>(ui, painter, thing, &["size", "radius"], &[]),
        "crowd" => rows::<CrowdSettings>(ui, painter, thing, &["count", "speed", "stop_distance"], &[]),
        _ => None,
    });
    ui.horizontal(|ui| {
        let sending = match thing.table {
            "car" | "player" => Some(("Add stops", Tool::Route)),
            "crowd" => Some(("Set target", Tool::Target)),
            _ => None,
        };
        if let Some((_, tool)) =
            sending.filter(|&(label, tool)| choice(ui, label, session.painter.tool == tool).clicked())
        {
            session.painter.tool = if session.painter.tool == tool { Tool::Move } else { tool };
        }
        if session.painter.turning(0.0).is_some()
            && ui.button("Turn  (R)").on_hover_text("With Shift, by a little").clicked()
        {
            stage::turn(session, ui.input(|input| input.modifiers.shift));
        }
        if ui.button("Delete").clicked() {
            stage::delete(session);
        }
    });
    grid.inner
}

/// A count for each table of traffic and of pedestrians, and for the usual ones that the level does not have.
fn traffic(ui: &mut Ui, painter: &Painter) -> Option<Edit> {
    heading(ui, "Traffic");
    let named = |table, key, usual: String| {
        let things = Thing::all(&painter.root, table).into_iter();
        things.map(move |(thing, _)| (painter.value(thing, key).unwrap_or(usual.clone()), table, Some(thing)))
    };
    let mut all: Vec<_> = named("traffic", "profile", TrafficSettings::default().profile).collect();
    let lacking: Vec<_> = USUAL_TRAFFIC.into_iter().filter(|usual| all.iter().all(|row| row.0 != *usual)).collect();
    all.extend(lacking.into_iter().map(|name| (name.into(), "traffic", None)));
    all.sort_by_key(|row| USUAL_TRAFFIC.iter().position(|usual| row.0 == *usual).unwrap_or(usize::MAX));
    let (cars, strollers) = (all.len(), PedestrianSettings::default().name);
    all.extend(named("pedestrians", "name", strollers.clone()));
    all.extend((all.len() == cars).then_some((strollers, "pedestrians", None)));
    let mut edit = None;
    egui::Grid::new("traffic").min_col_width(70.0).show(ui, |ui| {
        for (row, (name, table, thing)) in all.into_iter().enumerate() {
            let now = thing.map_or(0.0, |thing| painter.value(thing, "count").unwrap_or(1.0));
            let keys = if table == "traffic" { TrafficSettings::KEYS } else { PedestrianSettings::KEYS };
            let range = keys.iter().find(|key| key.name == "count").map_or(0.0..=0.0, |key| key.range.clone());
            ui.label(text(&name, 13.0, CREAM));
            let count = ui.horizontal(|ui| {
                let step = |ui: &mut Ui, sign, by: f32| {
                    ui.add_enabled(now + by >= 0.0, egui::Button::new(sign).min_size(vec2(22.0, 0.0)))
                        .clicked()
                        .then_some(now + by)
                };
                step(ui, "−", -1.0).or(number(ui, ("count", row), now, range, true)).or(step(ui, "+", 1.0))
            });
            ui.end_row();
            let Some(count) = count.inner.map(|count| count.to_string()) else { continue };
            edit = Some(match thing {
                Some(thing) => Edit::Set(thing.path_to("count"), Some(count)),
                None if table == "traffic" => {
                    Edit::Add(table, vec![("profile", format!("\"{name}\"")), ("count", count)])
                }
                None => Edit::Add(table, vec![("count", count)]),
            });
        }
    });
    edit
}

fn map(ui: &mut Ui, painter: &Painter, settings: &MapSettings) -> Option<Edit> {
    settings.tiles.as_ref().or(settings.file.as_ref())?;
    heading(ui, "Map");
    let grid = egui::Grid::new("map").min_col_width(70.0).show(ui, |ui| {
        let mut edit = rows::<MapSettings>(ui, painter, Thing { table: "map", index: None }, &["tile_size"], &[]);
        if settings.tiles.is_some() {
            ui.label(text("grow", 13.0, CREAM));
            ui.horizontal(|ui| {
                for (label, side) in
                    [("left", IVec2::NEG_X), ("up", IVec2::NEG_Y), ("down", IVec2::Y), ("right", IVec2::X)]
                {
                    if ui.button(label).on_hover_text("By one tile, or with Shift by five").clicked() {
                        edit = Some(Edit::Grow(side, if ui.input(|input| input.modifiers.shift) { 5 } else { 1 }));
                    }
                }
            });
        }
        edit
    });
    grid.inner
}

fn faults(ui: &mut Ui, session: &mut Session) {
    heading(ui, "Check");
    if session.painter.faults.is_empty() {
        ui.label(text("No faults.", 12.5, MUTED));
    }
    let mut wanted = None;
    for fault in session.painter.faults.iter().take(MOST_FAULTS) {
        let words = text(&fault.message, 12.5, if fault.severity == Severity::Error { RED } else { GOLD });
        if ui.add(egui::Label::new(words).wrap().sense(Sense::click())).clicked() {
            wanted = fault.place;
        }
    }
    if let Some(more @ 1..) = session.painter.faults.len().checked_sub(MOST_FAULTS) {
        ui.label(text(format!("and {more} more"), 12.5, MUTED));
    }
    if let Some(place) = wanted {
        session.camera.pan(session.level().setup.town.ground.tiles.world(Place(place)) - session.views()[0].centre);
    }
}
