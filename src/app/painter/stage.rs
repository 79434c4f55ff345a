//! The pointer and the keys while painting, and the words that stand on the map.

use bevy_egui::egui::{Align2, CursorIcon, FontId, PointerButton, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::Vec2;

use super::{Gesture, Item, Tool};
use crate::{
    app::{
        session::{Screen, Session},
        ui::theme::{CREAM, EDGE, GOLD, INK, MUTED, RED, paint_bold, plate, text},
    },
    keys::{Place, Severity},
    level::draft::{Edit, Pin, written},
    steering::Shape,
};

/// Points from a pin within which a press is on it.
const REACH: f32 = 14.0;
/// Degrees of one turn by key, and with Shift.
const TURNS: [f32; 2] = [-90.0, -15.0];
/// Faults whose words are shown without being pointed at, and the points across those words.
const MOST_SPELT_OUT: usize = 2;
const CALLOUT_WIDTH: f32 = 230.0;
/// Points of the stage's width that the hint leaves to its margins and the pointer's place.
const BESIDE_HINT: f32 = 110.0;
/// Heights of the view that the keys move it in a second.
const PAN_SPEED: f32 = 0.6;

pub(super) const TOOL_KEYS: [(&str, Tool); 5] =
    [("1", Tool::Move), ("2", Tool::Brush), ("3", Tool::Line), ("4", Tool::Rectangle), ("5", Tool::Fill)];
/// The shortcuts of the window that work while painting too.
const SHARED_KEYS: [&str; 14] = ["B", "Esc", "F1", "Ctrl+S", "+", "-", "0", "P", ".", "[", "]", "F", "V", "F12"];

/// Does what a key means to the painter, and says whether that is all that it may do.
pub fn press(session: &mut Session, key: &str, is_shifted: bool) -> bool {
    let can_paint = session.level().chart.settings.tiles.is_some();
    if !session.painter.is_open || session.screen != Screen::Playing || session.tools.is_typing {
        return false;
    }
    let painter = &mut session.painter;
    match key {
        "Ctrl+Z" if !is_shifted => session.undo_painting(),
        "Ctrl+Z" | "Ctrl+Y" => session.redo_painting(),
        "Delete" | "Backspace" => delete(session),
        "R" => turn(session, is_shifted),
        "Esc" if painter.gesture.is_some() => painter.gesture = None,
        "Esc" if matches!(painter.tool, Tool::Put(_) | Tool::Route | Tool::Target) => painter.tool = Tool::Move,
        "Esc" if painter.picked.is_some() => painter.picked = None,
        _ => match TOOL_KEYS.iter().find(|(name, tool)| *name == key && (can_paint || !tool.paints_tiles())) {
            Some(&(_, tool)) => (painter.tool, painter.gesture) = (tool, None),
            None => return !SHARED_KEYS.contains(&key),
        },
    }
    true
}

pub(super) fn delete(session: &mut Session) {
    if let Some(pin) = session.painter.picked.take() {
        session.paint(&Edit::Delete(pin));
    }
}

pub(super) fn turn(session: &mut Session, is_fine: bool) {
    if let Some(edit) = session.painter.turning(TURNS[usize::from(is_fine)]) {
        session.paint(&edit);
    }
}

fn on_screen(session: &Session, place: Vec2) -> Pos2 {
    session.views()[0].to_screen(session.level().setup.town.ground.tiles.world(Place(place)))
}

/// The nearest pin, or else that of the obstacle or the car under the point.
fn pin_at(session: &Session, point: Pos2) -> Option<&Pin> {
    let (level, pins, view) = (session.level(), &session.painter.pins, session.views()[0]);
    let apart = |pin: &Pin| on_screen(session, pin.place).distance(point);
    let nearest = pins.iter().rev().min_by(|a, b| apart(a).total_cmp(&apart(b))).filter(|pin| apart(pin) < REACH);
    let cursor = Shape::circle(view.to_world(point), 0.0);
    let starts = level.setup.cars.iter().chain(level.setup.player.as_ref().map(|player| &player.car));
    let starts = starts.map(|car| level.setup.outline(car));
    let driven = level
        .setup
        .cars
        .iter()
        .zip(session.round().sim().bodies())
        .map(|(car, body)| (body.chassis.shape, car.position));
    let outlines = starts.chain(level.setup.town.ground.obstacles().iter().copied()).map(|shape| (shape, shape.centre));
    let mut under = outlines.chain(driven).filter(|(shape, _)| shape.gap(&cursor).0 <= 0.0);
    let tiles = &level.setup.town.ground.tiles;
    nearest.or_else(|| {
        under.find_map(|(_, at)| pins.iter().find(|pin| pin.key == "at" && tiles.world(Place(pin.place)) == at))
    })
}

fn finish(session: &mut Session, gesture: &Gesture) {
    let (tool, edit) = (session.painter.tool, session.painter.edit_for(gesture, session.level()));
    edit.iter().for_each(|edit| session.paint(edit));
    let painter = &mut session.painter;
    match tool {
        Tool::Name => painter.probe = Some(gesture.to),
        Tool::Target => painter.tool = Tool::Move,
        Tool::Put(item) => {
            painter.picked = painter.pins.iter().rfind(|pin| (pin.thing.table, pin.key) == item.pin()).cloned();
            if item == Item::Bakery && painter.pins.iter().all(|pin| pin.key != "doors") {
                painter.tool = Tool::Put(Item::Door);
            }
        }
        _ => {}
    }
}

pub fn on_stage(ui: &Ui, session: &mut Session) {
    let stage = ui.interact(session.stage, "stage".into(), Sense::click_and_drag());
    faults(ui, session);
    if session.screen != Screen::Playing {
        return (session.painter.pointer, session.painter.gesture) = (None, None);
    }
    let (view, level, pointer) = (session.views()[0], session.level().clone(), ui.input(|input| input.pointer.clone()));
    let tiles = &level.setup.town.ground.tiles;
    let place_at = |point| tiles.place_of(view.to_world(point)).0;
    if stage.hovered() {
        let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        session.camera.zoom_by((-wheel / 250.0).exp() / pinch);
    }
    // Events are gone through one by one, so that a quick stroke on a slow frame loses nothing.
    for event in ui.input(|input| input.events.clone()) {
        use bevy_egui::egui::Event;
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }
                if is_on_stage(ui, session, pos) =>
            {
                if session.painter.tool == Tool::Move {
                    session.painter.picked = pin_at(session, pos).cloned();
                }
                session.painter.gesture = Some(Gesture::at(place_at(pos), tiles));
            }
            Event::PointerMoved(pos) => {
                session.painter.gesture.iter_mut().for_each(|it| it.go_to(place_at(pos), tiles))
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, modifiers } => {
                let Some(mut gesture) = session.painter.gesture.take() else { continue };
                gesture.go_to(place_at(pos), tiles);
                gesture.is_shifted = modifiers.shift;
                if !is_dragging_view(session) {
                    finish(session, &gesture);
                }
            }
            _ => {}
        }
    }
    session.painter.gesture.iter_mut().for_each(|gesture| gesture.is_shifted = ui.input(|input| input.modifiers.shift));
    session.painter.pointer = stage.hover_pos().map(place_at);
    if stage.dragged() && (!pointer.primary_down() || is_dragging_view(session)) {
        session.camera.pan(Vec2::new(-stage.drag_delta().x, stage.drag_delta().y) / view.scale);
    }
    if let Some(keys) = session.keys.map(|keys| Vec2::new(keys.right, keys.up)).filter(|&keys| keys != Vec2::ZERO) {
        session.camera.pan(keys * 2.0 * view.extent().y * PAN_SPEED * ui.input(|input| input.stable_dt));
    }
    if let Some(point) = stage.hover_pos() {
        let is_on_pin = session.painter.tool == Tool::Move && pin_at(session, point).is_some();
        ui.ctx().set_cursor_icon(match session.painter.tool {
            Tool::Move if is_on_pin => CursorIcon::Grab,
            Tool::Move => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        });
    }
    captions(ui, session);
}

/// Whether a point is on the world, and not on a panel or a menu over it.
fn is_on_stage(ui: &Ui, session: &Session, point: Pos2) -> bool {
    session.stage.contains(point)
        && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
        && !ui.ctx().any_popup_open()
}

fn is_dragging_view(session: &Session) -> bool {
    session.painter.tool == Tool::Move && session.painter.picked.is_none()
}

/// The numbers of the picked route's stops, what the tool does, and where the pointer is.
fn captions(ui: &Ui, session: &Session) {
    let (painter, canvas) = (&session.painter, ui.painter_at(session.stage));
    for (number, pin) in (1..).zip(painter.picked.iter().flat_map(|picked| painter.pins_of(picked.thing, "route"))) {
        if painter.gesture.is_none() {
            paint_bold(&canvas, on_screen(session, pin.place), Align2::CENTER_CENTER, &number.to_string(), 11.0, INK);
        }
    }
    let hint = match painter.tool {
        Tool::Move => "Click or drag a thing. Drag the ground to look round.",
        Tool::Brush => "Drag to paint.",
        Tool::Line => "Drag from one end to the other.",
        Tool::Rectangle => "Drag from corner to corner. Shift switches between hollow and filled.",
        Tool::Fill => "Click to fill all that hangs together.",
        Tool::Name => "Click on the map, then say in the panel what that is.",
        Tool::Put(item) => item.hint(),
        Tool::Route => "Click each stop in turn. Esc ends the route.",
        Tool::Target => "Click where the crowd is to go.",
    };
    plate(ui, "painter hint", session.stage, Align2::LEFT_BOTTOM, EDGE, |ui| {
        ui.horizontal(|ui| {
            let width = session.stage.width() - BESIDE_HINT;
            ui.label(canvas.layout(hint.into(), FontId::proportional(13.0), CREAM, width));
            if let Some(place) = painter.pointer.map(Vec2::round) {
                ui.label(text(format!("[{}, {}]", written(place.x), written(place.y)), 13.0, MUTED));
            }
        })
    });
}

/// A badge on the spot of each fault, with the words of the first few and of the one that is pointed at.
fn faults(ui: &Ui, session: &Session) {
    let (canvas, pointer) = (ui.painter_at(session.stage), ui.ctx().pointer_hover_pos());
    let placed = session.painter.faults.iter().filter_map(|fault| Some((fault, on_screen(session, fault.place?))));
    let mut taken: Vec<Rect> = Vec::new();
    for (fault, spot) in placed.filter(|(_, spot)| session.stage.contains(*spot)) {
        let (paint, badge) = (if fault.severity == Severity::Error { RED } else { GOLD }, spot + vec2(14.0, -14.0));
        canvas.circle_stroke(spot, 13.0, Stroke::new(2.5, paint));
        canvas.circle(badge, 9.0, paint, Stroke::new(1.5, INK));
        paint_bold(&canvas, badge, Align2::CENTER_CENTER, "!", 14.0, INK);
        let is_pointed_at = pointer.is_some_and(|pointer| pointer.distance(spot) < 2.0 * REACH);
        if is_pointed_at || taken.len() < MOST_SPELT_OUT && session.painter.gesture.is_none() {
            let words = canvas.layout(fault.message.clone(), FontId::proportional(12.5), CREAM, CALLOUT_WIDTH);
            let mut rect = Align2::LEFT_BOTTOM.anchor_size(badge + vec2(12.0, -2.0), words.size() + vec2(14.0, 10.0));
            rect = rect.translate(
                (session.stage.max - rect.max).min(vec2(0.0, 0.0)) + (session.stage.min - rect.min).max(vec2(0.0, 0.0)),
            );
            for other in &taken {
                rect = rect
                    .translate(vec2(0.0, if other.intersects(rect) { other.bottom() + 3.0 - rect.top() } else { 0.0 }));
            }
            canvas.rect(rect, 6, INK.gamma_multiply(0.92), Stroke::new(1.0, paint), StrokeKind::Inside);
            canvas.galley(rect.min + vec2(7.0, 5.0), words, CREAM);
            taken.push(rect);
        }
    }
}
