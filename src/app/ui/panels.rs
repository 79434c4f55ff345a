//! Where the inspector and the tuning panel go.

use bevy_egui::egui::{self, Panel, Ui};

use super::{inspector, theme::tool_panel, tuner};
use crate::app::session::Session;

/// In points.
const INSPECTOR_WIDTH: f32 = 250.0;
const TUNER_WIDTH: f32 = 372.0;
const NARROW_TUNER_WIDTH: f32 = 340.0;
/// With less than this left between them, the two share one side of the window.
const LEAST_STAGE_WIDTH: f32 = 440.0;
/// In a lower panel than this, the inspector gives way to the tuning.
const ROOM_FOR_BOTH: f32 = 400.0;

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    // While the round is being wound, the body may only be missing on the way.
    let is_settled = session.clock.seeking.is_none() && session.capture.clip.is_none();
    if is_settled && session.tools.selected.is_some_and(|id| session.round().sim().inspect(id).is_none()) {
        session.select(None);
    }
    let inspects = session.tools.selected.is_some() || session.tools.legend;
    let is_narrow = ui.available_width() < INSPECTOR_WIDTH + TUNER_WIDTH + LEAST_STAGE_WIDTH;
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(10);
    if session.tools.tuner {
        let width = if is_narrow { NARROW_TUNER_WIDTH } else { TUNER_WIDTH };
        tool_panel(ui, "tuner", Panel::right, width).frame(frame).show(ui, |ui| {
            session.claimed.push(ui.max_rect());
            if inspects && is_narrow && ui.available_height() >= ROOM_FOR_BOTH {
                let upper = Panel::top("inspector above").resizable(false).exact_size(ui.available_height() * 0.45);
                upper.frame(egui::Frame::NONE).show(ui, |ui| inspector::show(ui, session));
                ui.add_space(6.0);
            }
            tuner::show(ui, session);
        });
    }
    if inspects && !(is_narrow && session.tools.tuner) {
        tool_panel(ui, "inspector", Panel::left, INSPECTOR_WIDTH).frame(frame).show(ui, |ui| {
            session.claimed.push(ui.max_rect());
            inspector::show(ui, session);
        });
    }
}

/// While a clip is played: how far it is, and a pane of glass that keeps the pointer from changing anything.
#[cfg(not(target_family = "wasm"))]
pub(super) fn over_a_clip(ui: &Ui, session: &Session) {
    let Some(clip) = &session.capture.clip else { return };
    let whole = ui.ctx().viewport_rect();
    egui::Area::new("clip".into()).order(egui::Order::Foreground).fixed_pos(whole.min).fade_in(false).show(
        ui.ctx(),
        |ui| {
            ui.allocate_rect(whole, egui::Sense::click_and_drag()).on_hover_cursor(egui::CursorIcon::Wait);
            let share = clip.picture.unwrap_or(0) as f32 / clip.pictures() as f32;
            let size = egui::vec2(share * session.stage.width(), crate::app::capture::PROGRESS_HEIGHT - 1.0);
            ui.painter().rect_filled(egui::Rect::from_min_size(session.stage.min, size), 0, super::theme::GOLD);
        },
    );
}
