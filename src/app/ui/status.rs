//! What every level shows: the clock, mode and seed, points won, and faults.

use bevy_egui::egui::{self, Align, Align2, Stroke, Ui, vec2};

use super::{
    PAGE_CORNER, page_corner,
    theme::{CREAM, EDGE, GOLD, INK, MUTED, RED, bold, paint_bold, plate, text},
};
use crate::{
    app::session::{Device, Layout, Screen, Session},
    games::Game,
};

/// Points across a strip from which it has room to say why time runs slowly, and for the Keys button.
const ROOMY: f32 = 760.0;
const LEAST_FOR_MORE: f32 = 480.0;

/// Whether the status lies over a game's stage. Otherwise it has a strip, which hides nothing.
fn floats(session: &Session) -> bool {
    !matches!(session.round().game(), Game::Sandbox) && session.comparison.is_none() && !session.is_cramped
}

/// The strip above the stage, if the status needs one.
pub(super) fn strip(ui: &mut Ui, session: &mut Session) {
    let width = ui.available_width();
    if floats(session) {
        return;
    }
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(10, 0));
    egui::Panel::top("status strip").resizable(false).exact_size(PAGE_CORNER).frame(frame).show(ui, |ui| {
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(page_corner(ui, session));
            // A phone has no Esc key, and no use for the others.
            card_button(ui, session, "Menu", Screen::Menu);
            if width >= LEAST_FOR_MORE && session.device != Device::Touch {
                card_button(ui, session, "Keys", Screen::Help);
            }
            clock(ui, session, width >= ROOMY);
            ui.add(egui::Label::new(mode_and_seed(session)).truncate());
            ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| title(ui, session));
        });
    });
}

/// The level's name, time and bodies, as far as they fit.
fn title(ui: &mut Ui, session: &Session) {
    let sim = session.round().sim();
    let counts = [(sim.bodies().len(), "bodies"), (sim.crowd().walkers().len(), "walkers")];
    let counts: String =
        counts.into_iter().filter(|count| count.0 > 1).map(|(count, what)| format!("  ·  {count} {what}")).collect();
    let parts = [text(session.level().name(), 16.0, CREAM), text(format!("{:.0} s{counts}", sim.time()), 12.0, MUTED)];
    for part in parts {
        if ui.available_width() > 60.0 {
            ui.add(egui::Label::new(part).truncate());
        }
    }
}

pub(super) fn show(ui: &Ui, session: &mut Session) {
    let stage = session.stage;
    for (pane, view) in session.panes.iter().zip(session.views()) {
        for &(place, points, age) in &pane.effects.winnings {
            let (at, size) =
                (view.to_screen(place) - vec2(0.0, 18.0 + 36.0 * age), if points >= 100 { 28.0 } else { 15.0 });
            for (offset, paint) in [(1.5, INK), (0.0, GOLD)] {
                let painter = ui.painter_at(view.rect);
                paint_bold(
                    &painter,
                    at + vec2(offset, offset),
                    Align2::CENTER_CENTER,
                    &format!("+{points}"),
                    size,
                    paint.gamma_multiply((3.0 - 3.0 * age).min(1.0)),
                );
            }
        }
    }
    if floats(session) {
        plate(ui, "status", stage, Align2::RIGHT_TOP, EDGE + vec2(page_corner(ui, session), 0.0), |ui| {
            ui.horizontal(|ui| {
                clock(ui, session, stage.width() >= 1.4 * ROOMY);
                ui.label(mode_and_seed(session));
                card_button(ui, session, "Keys", Screen::Help);
                card_button(ui, session, "Menu", Screen::Menu);
            })
        });
    }
    if session.comparison.is_some_and(|comparison| comparison.layout == Layout::Split) {
        ui.painter().vline(stage.center().x, stage.y_range(), Stroke::new(4.0, INK));
    }
}

/// Says so if time does not simply run.
fn clock(ui: &mut Ui, session: &Session, has_room: bool) {
    let (clock, cause) = (&session.clock, if has_room { ": the simulation cannot keep up" } else { "" });
    match clock.shortfall() {
        _ if session.capture.clip.is_some() => {}
        _ if clock.is_paused => drop(bold(ui, "paused", 13.0, GOLD)),
        Some(speed) => drop(bold(ui, format!("slowed to {speed:.2}×{cause}"), 13.0, RED)),
        None if clock.speed != 1.0 => drop(bold(ui, format!("{}×", clock.speed), 13.0, GOLD)),
        None => {}
    }
    if session.replaying().is_some() {
        bold(ui, if session.round().sim().is_staged() { "stored round" } else { "replay" }, 13.0, GOLD);
    }
}

fn mode_and_seed(session: &Session) -> egui::RichText {
    let mut modes: Vec<_> = session.panes.iter().map(|pane| pane.mode_name()).collect();
    modes.dedup();
    let mode = if let [mode] = &modes[..] { format!("{mode} mode") } else { modes.join(" and ") };
    text(format!("{mode}  ·  seed {}", session.seed), 13.0, MUTED)
}

fn card_button(ui: &mut Ui, session: &mut Session, label: &str, card: Screen) {
    let button = egui::Button::new(label);
    let button = if session.device == Device::Touch { button.min_size(vec2(48.0, 30.0)) } else { button.small() };
    if ui.add(button).clicked() {
        session.show(card);
    }
}

/// With a few small crowds side by side, their names are what the level is about.
pub(super) fn crowd_names(ui: &Ui, session: &Session) {
    let sim = session.round().sim();
    for (pane, view) in session
        .panes
        .iter()
        .zip(session.views())
        .filter(|_| (2..=8).contains(&sim.crowd().walkers().len()) && sim.crowd().groups().len() > 1)
    {
        for walker in pane.round().sim().inspect_all().filter(|body| body.kind == "walker") {
            let at = view.to_screen(walker.shape.centre - glam::Vec2::X * (walker.shape.half.x + 1.2));
            paint_bold(&ui.painter_at(view.rect), at, Align2::RIGHT_CENTER, walker.name, 17.0, INK);
        }
    }
}

/// Why the last change to the level was not taken.
pub(super) fn faults(ui: &Ui, session: &mut Session) {
    let Some(error) = session.tuning.error.clone() else { return };
    let area = egui::Area::new("faults".into())
        .order(egui::Order::Tooltip)
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(session.stage.center_top() + vec2(0.0, 80.0));
    area.default_size(session.stage.size()).show(ui.ctx(), |ui| {
        egui::Frame::new().fill(INK).stroke(Stroke::new(2.0, RED)).corner_radius(10).inner_margin(14).show(ui, |ui| {
            ui.set_max_width((session.stage.width() - 60.0).min(760.0));
            ui.horizontal(|ui| {
                bold(ui, "The last good level runs on", 16.0, RED);
                if ui.button("Dismiss").clicked() {
                    session.tuning.error = None;
                }
            });
            session.claimed.push(ui.max_rect());
            egui::ScrollArea::vertical()
                .max_height((session.stage.height() - 80.0).clamp(60.0, 260.0))
                .show(ui, |ui| ui.label(text(error, 13.0, CREAM).monospace()));
        });
    });
}
