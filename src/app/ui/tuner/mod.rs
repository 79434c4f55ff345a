//! The tuning panel: a control for the keys of the profiles, the crowds, the game and the lights.

mod behaviours;
mod controls;
#[cfg(feature = "cli")]
mod finder;
mod tables;

use bevy_egui::egui::{self, Align, Layout, Ui, vec2};
use serde_json::{Value, json};

use super::theme::{CREAM, GOLD, MUTED, RED, bold, text};
use crate::{
    app::session::{Device, Session},
    keys::{Field, Key, Kind, Node, RESTARTING, Span},
    level::written_value,
    urges::Urge,
};
use controls::{as_toml, slider_top};
use tables::{Table, Topic};

/// In points: the column of names, that of the ↺ buttons, and what a slider's number and unit take.
const NAME_WIDTH: f32 = 116.0;
const RESET_WIDTH: f32 = 22.0;
const NUMBER_WIDTH: f32 = 88.0;
const ROW_HEIGHT: f32 = 20.0;
/// More tables than this are chosen from a list.
const MOST_TABS: usize = 14;
/// The groups of keys that start open.
const OPEN_TOPICS: usize = 2;
const MOST_WARNINGS: usize = 3;

/// What a key's row needs to know besides its value.
struct Row<'a> {
    path: String,
    key: &'a Key,
    saved: Option<&'a Value>,
    slider_top: f64,
    restarts: bool,
}

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let level = session.running_level().clone();
    let tables = tables::of(&level);
    ui.horizontal(|ui| heading(ui, session));
    let Some(table) = choose_table(ui, session, &tables) else {
        return drop(ui.label(text("This level has no cars, crowds or game to tune.", 13.0, MUTED)));
    };
    ui.separator();
    let topics = table.topics();
    let [saved, opened] = [session.tuning.saved(), &session.tuning.opened].map(|it| tables::values_in(it, &table.path));
    let row_of = |topic: &Topic, key: &'static Key| {
        let [saved, opened] = [&saved, &opened].map(|all| all.iter().find(|it| it.0.name == key.name).map(|it| &it.1));
        let (path, restarts) = (table.path_of(key), topic.title == RESTARTING);
        Row { path, key, saved, slider_top: slider_top(key, opened, saved), restarts }
    };
    egui::ScrollArea::vertical().id_salt("keys").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
        #[cfg(feature = "cli")]
        finder::show(
            ui,
            session,
            table,
            topics.iter().flat_map(|topic| topic.keys.iter().map(|it| row_of(topic, it.0))),
        );
        for (index, topic) in topics.iter().enumerate() {
            let is_changed = topic.keys.iter().any(|key| session.tuning.changes().contains_key(&table.path_of(key.0)));
            let mut rows = |ui: &mut Ui| {
                for (key, value) in &topic.keys {
                    ui.push_id((&table.path, key.name), |ui| row(ui, session, &row_of(topic, key), value));
                }
                if index + 1 == topics.len() && table.path.starts_with("profiles.") {
                    extends(ui, session, &table.path);
                }
                ui.add_space(4.0);
            };
            if topic.title.is_empty() {
                rows(ui);
            } else {
                let title = text(topic.title.to_uppercase(), 11.5, if is_changed { GOLD } else { MUTED });
                egui::CollapsingHeader::new(title).default_open(index < OPEN_TOPICS).show_unindented(ui, rows);
            }
        }
        // Last, so that a slider does not move under the pointer when its value brings one.
        for warning in session.level().warnings.faults.iter().take(MOST_WARNINGS) {
            ui.label(text(&warning.message, 12.0, RED));
        }
    });
}

fn heading(ui: &mut Ui, session: &mut Session) {
    bold(ui, "Tuning", 17.0, GOLD);
    let count = session.tuning.changes().len();
    let is_copied = session.tuning.saved().source.path.is_none() && session.page.is_none();
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add_space(super::page_corner(ui, session));
        if session.device == Device::Touch && ui.button("Close").clicked() {
            session.tools.tuner = false;
        }
        if ui.add_enabled(count > 0, egui::Button::new(if is_copied { "Save a copy" } else { "Save" })).clicked() {
            session.save();
        }
        if ui.add_enabled(count > 0, egui::Button::new("Reset all")).clicked() {
            session.reset_tuning();
        }
        let state = text(if count == 0 { "as saved".into() } else { format!("{count} changed") }, 12.0, MUTED);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(state).truncate()));
    });
}

/// The dotted name of the table that a body goes by.
fn table_of(session: &Session, id: u32) -> Option<String> {
    let (sim, crowds) = (session.round().sim(), &session.level().setup.crowds);
    if let Some(body) = sim.bodies().get(id as usize) {
        return Some(tables::profile_path(&sim.profiles()[body.profile].0));
    }
    let walker = sim.crowd().find(id)?;
    let group = sim.crowd().group_of(walker);
    tables::crowd_path(crowds, walker.group.into()).or_else(|| match group.kind {
        "slime" => Some(format!("slimes.kinds.{}", crate::level::key_step(&group.name))),
        kind => Some(format!("slimes.{kind}")),
    })
}

/// Tabs for the tables. Picking a body in the world opens its own.
fn choose_table<'a>(ui: &mut Ui, session: &Session, tables: &'a [Table<'a>]) -> Option<&'a Table<'a>> {
    let (memory, selected) = (egui::Id::new("table"), session.tools.selected);
    let (path, was_selected): (String, Option<u32>) = ui.data(|data| data.get_temp(memory)).unwrap_or_default();
    let picked = selected.filter(|_| selected != was_selected).and_then(|id| table_of(session, id));
    let place_of = |path: &String| tables.iter().position(|table| table.path == *path);
    let mut chosen = picked.iter().chain([&path]).find_map(place_of).unwrap_or(0);
    let name = &tables.get(chosen)?.name;
    let tabs = |ui: &mut Ui| {
        for (index, table) in tables.iter().enumerate() {
            let is_its_own = |key: &String| key.rsplit_once('.').is_some_and(|parts| parts.0 == table.path);
            let is_changed = session.tuning.changes().keys().any(is_its_own);
            ui.selectable_value(&mut chosen, index, text(&table.name, 13.0, if is_changed { GOLD } else { CREAM }));
        }
    };
    match tables.len() {
        ..=MOST_TABS => drop(ui.horizontal_wrapped(tabs)),
        _ => drop(egui::ComboBox::from_id_salt("tables").selected_text(name).show_ui(ui, tabs)),
    }
    ui.data_mut(|data| data.insert_temp(memory, (tables[chosen].path.clone(), selected)));
    tables.get(chosen)
}

/// One line: a key's name, marked if it has been changed, its control, and a button that puts it back.
fn line(ui: &mut Ui, session: &mut Session, path: &str, help: String, control: impl FnOnce(&mut Ui)) {
    let (is_changed, name) = (session.tuning.changes().contains_key(path), path.rsplit('.').next().unwrap_or(path));
    let cell = |ui: &mut Ui, width: f32, content: Box<dyn FnOnce(&mut Ui) + '_>| {
        let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), egui::Sense::hover());
        content(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center))));
    };
    ui.horizontal(|ui| {
        let label = if is_changed { text(format!("• {name}"), 13.0, GOLD) } else { text(name, 13.0, CREAM) };
        cell(ui, NAME_WIDTH, Box::new(|ui| drop(ui.add(egui::Label::new(label).truncate()).on_hover_text(help))));
        let width = ui.available_width() - RESET_WIDTH - ui.spacing().scroll.bar_width;
        ui.spacing_mut().slider_width = width - NUMBER_WIDTH;
        cell(ui, width, Box::new(control));
        if is_changed && ui.small_button("↺").on_hover_text("Back to the saved value").clicked() {
            session.tune(path, None);
        }
    });
}

fn extends(ui: &mut Ui, session: &mut Session, table: &str) {
    let (path, level, mut picked) = (format!("{table}.extends"), session.level().clone(), None);
    // Finding it means parsing the level, which is too slow for every frame.
    let memory = egui::Id::new((&path, std::sync::Arc::as_ptr(session.tuning.saved()) as usize));
    let written: Option<String> = ui
        .data_mut(|data| data.get_temp_mut_or_insert_with(memory, || written_value(&level.source.text, &path)).clone());
    let parent = session.tuning.changes().get(&path).cloned().or(written).unwrap_or_default();
    line(ui, session, &path, "The profile that this one starts from.".into(), |ui| {
        egui::ComboBox::from_id_salt(&path).selected_text(parent.trim_matches(['"', '\''])).show_ui(ui, |ui| {
            for (name, _) in level.setup.profiles.iter().filter(|other| table != tables::profile_path(&other.0)) {
                ui.selectable_value(&mut picked, Some(name), name);
            }
        });
    });
    if let Some(name) = picked {
        session.tune(&path, Some(json!(name).to_string()));
    }
}

fn row(ui: &mut Ui, session: &mut Session, &Row { ref path, key, saved, slider_top, restarts }: &Row<'_>, now: &Value) {
    let range = matches!(key.kind, Kind::Number | Kind::Whole)
        .then(|| format!("\n{} to {} {}", key.range.start(), key.range.end(), key.unit));
    let was = saved.map_or(String::new(), |saved| format!("\nSaved: {saved}"));
    let (help, draft) = (format!("{}{}{was}", key.help, range.unwrap_or_default()), egui::Id::new(("draft", path)));
    let mut value = ui.data_mut(|data| data.remove_temp(draft)).unwrap_or_else(|| now.clone());
    line(ui, session, path, help, |ui| controls::inline(ui, key, &mut value, slider_top));
    match (key.kind, &mut value) {
        (Kind::Pairs, Value::Array(places)) => controls::places(ui, places),
        (Kind::Tables(_), list) => {
            if let Ok(mut urges) = Vec::<Urge>::read(&Node::parse_value(&as_toml(list), &Span::default()), &key.range) {
                ui.indent("list", |ui| behaviours::edit(ui, &mut urges, &session.level().names()));
                *list = urges.show();
            }
        }
        _ => {}
    }
    if value == *now {
        return;
    }
    // The level starts again once, when the control is let go.
    if restarts && ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| data.insert_temp(draft, value));
    } else {
        session.tune(path, (Some(&value) != saved).then(|| as_toml(&value)));
    }
}
