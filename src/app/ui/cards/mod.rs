//! The cards that lie over the level: title, menu, help, levels, the end, and the question about unsaved changes.
//!
//! A card's buttons are always in view. Above them it leaves out what there is no room for, and scrolls the rest.

mod buttons;
mod faces;

pub(super) use faces::medal_picture;

use bevy_egui::egui::{self, Color32, Frame, ScrollArea, Ui};

use super::{
    picker,
    theme::{INK, SLATE},
};
use crate::app::session::{END_GUARD, Screen, Session};
use faces::Brevity;

/// A window under so many points wide or high gets tight cards.
const SMALL_WINDOW: egui::Vec2 = egui::vec2(480.0, 600.0);
/// The width of a card's edge, which tells it from the strips, in points.
const BORDER: f32 = 1.5;

/// Whether the window is so small that cards are set tightly.
pub(super) fn is_tight(ui: &Ui) -> bool {
    let size = ui.ctx().viewport_rect().size();
    size.x < SMALL_WINDOW.x || size.y < SMALL_WINDOW.y
}

pub(super) fn show(ui: &Ui, session: &mut Session) {
    let screen = session.screen.clone();
    // The end card leaves the timeline within reach, to go back and see what went wrong.
    let widest = match screen {
        Screen::Playing => return,
        Screen::Title => 500.0,
        Screen::Help => 720.0,
        Screen::Levels => 1120.0,
        _ => 360.0,
    };
    let (stage, layer) = (session.stage, egui::LayerId::new(egui::Order::Middle, "shade".into()));
    let shade = Color32::from_black_alpha(if screen == Screen::Title { 50 } else { 110 });
    ui.ctx().layer_painter(layer).rect_filled(stage, 0, shade);
    let (window, (padding, gap)) = (ui.ctx().viewport_rect(), if is_tight(ui) { (10.0, 4.0) } else { (22.0, 7.0) });
    let room = window.size() - egui::Vec2::splat(2.0 * (padding + BORDER + gap));
    let middle = if is_tight(ui) { window.center() } else { stage.center() };
    let area = egui::Area::new(egui::Id::new(std::mem::discriminant(&screen))).order(egui::Order::Foreground);
    area.pivot(egui::Align2::CENTER_CENTER).fixed_pos(middle).default_size(window.size()).show(ui.ctx(), |ui| {
        Frame::new().fill(INK).stroke((BORDER, SLATE)).corner_radius(16).inner_margin(padding).show(ui, |ui| {
            ui.set_width(room.x.min(widest));
            ui.spacing_mut().item_spacing.y = gap;
            if screen == Screen::Levels {
                picker::show(ui, session, room.y);
                return session.claimed.push(ui.min_rect());
            }
            face(ui, session, room.y - buttons::height(ui, session) - gap);
            let is_guarded = matches!(screen, Screen::Ended { age: ..END_GUARD, .. });
            scrolled(ui, session, "buttons", room.y, |ui, session| {
                ui.add_enabled_ui(!is_guarded, |ui| buttons::show(ui, session));
            });
        });
    });
}

/// Shows `content` in at most `height` points, and says whether that is too few for it.
fn scrolled(
    ui: &mut Ui,
    session: &mut Session,
    name: &str,
    height: f32,
    content: impl Fn(&mut Ui, &mut Session),
) -> bool {
    let area = ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height);
    let shown = area.show(ui, |ui| ui.vertical_centered(|ui| content(ui, session)));
    let overflows = shown.content_size.y > height + 0.5;
    session.claimed.extend(overflows.then_some(shown.inner_rect));
    overflows
}

/// What stands above the buttons, as briefly as it takes to fit into `height` points.
fn face(ui: &mut Ui, session: &mut Session, height: f32) {
    const LEAST_HEIGHT: f32 = 16.0;
    if height < LEAST_HEIGHT {
        return;
    }
    let memory = ui.id().with((height as i32, ui.available_width() as i32, session.level().name(), session.device));
    let brevity: Brevity = ui.data(|data| data.get_temp(memory)).unwrap_or_default();
    let overflows = scrolled(ui, session, "face", height, |ui, session| faces::show(ui, session, brevity));
    if let Some(briefer) = brevity.briefer().filter(|_| overflows && !ui.is_sizing_pass()) {
        ui.data_mut(|data| data.insert_temp(memory, briefer));
    }
}
