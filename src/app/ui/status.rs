//! What every level shows over the world: points won, the clock, laps, the two runs' figures, and faults.

use bevy_egui::egui::{self, Align2, Stroke, Ui, vec2};

use super::theme::{CREAM, EDGE, GOLD, INK, MUTED, RED, bold, colour, figure, paint_bold, plate, text};
use crate::{
    app::{
        draw::RUN_PAINTS,
        session::{Layout, Screen, Session},
    },
    lab::Metric,
};

/// Points from the top of the stage that a game's own plate may take.
const BELOW_HUD: f32 = 104.0;

/// The figures in the line that compares two runs.
const COMPARED: [Metric; 8] = [
    Metric::MeanSpeed,
    Metric::CornerSpeed,
    Metric::RmsJerk,
    Metric::LaneDistance,
    Metric::Overshoot,
    Metric::Shake,
    Metric::Overlap,
    Metric::Contacts,
];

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
    if stage.width() > 480.0 {
        plate(ui, "status", stage, Align2::RIGHT_TOP, EDGE, |ui| clock_and_mode(ui, session));
    } else {
        // A phone has no Esc key.
        plate(ui, "menu", stage, Align2::RIGHT_TOP, EDGE, |ui| card_button(ui, session, "Menu", Screen::Menu));
    }
    if session.comparison.is_some() {
        two_runs(ui, session);
    }
}

fn clock_and_mode(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        let clock = &session.clock;
        match clock.shortfall() {
            _ if clock.is_paused => drop(bold(ui, "paused", 13.0, GOLD)),
            Some(speed) => drop(bold(ui, format!("slowed to {speed:.2}×: the simulation cannot keep up"), 13.0, RED)),
            None if clock.speed != 1.0 => drop(bold(ui, format!("{}×", clock.speed), 13.0, GOLD)),
            None => {}
        }
        if session.replaying().is_some() {
            bold(ui, if session.round().sim().is_staged() { "stored round" } else { "replay" }, 13.0, GOLD);
        }
        if session.comparison.is_none() {
            ui.label(text(format!("{} mode  ·  seed {}", session.pane_name(0), session.seed), 13.0, MUTED));
        }
        card_button(ui, session, "Keys", Screen::Help);
        card_button(ui, session, "Menu", Screen::Menu);
    });
}

fn card_button(ui: &mut Ui, session: &mut Session, label: &str, card: Screen) {
    if ui.small_button(label).clicked() {
        session.show(card);
    }
}

pub(super) fn sandbox_hud(ui: &Ui, session: &Session) {
    let (sim, is_comparing) = (session.round().sim(), session.comparison.is_some());
    plate(ui, "sandbox", session.stage, Align2::LEFT_TOP, EDGE, |ui| {
        bold(ui, session.level().name(), 18.0, CREAM);
        let counts = [(sim.bodies().len(), "bodies"), (sim.crowd().walkers().len(), "walkers")]
            .into_iter()
            .filter(|count| count.0 > 1);
        let counts: String = counts.map(|(count, what)| format!("  ·  {count} {what}")).collect();
        ui.label(text(format!("{:.0} s{counts}", sim.time()), 12.0, MUTED));
    });
    for (index, (pane, view)) in session.panes.iter().zip(session.views()).enumerate() {
        let Some(laps) = &pane.board().laps else { continue };
        let shift = if index == 1 && view.rect == session.stage { 240.0 } else { 0.0 };
        plate(ui, &format!("laps {index}"), view.rect, Align2::LEFT_BOTTOM, EDGE + vec2(shift, 0.0), |ui| {
            let sim = pane.round().sim();
            let lap = laps.started.map_or("out lap".into(), |started| format!("{:.1} s", sim.time() - started));
            let name = if is_comparing {
                session.pane_name(index)
            } else {
                sim.inspect(laps.car).map_or("", |car| car.name).into()
            };
            figure(ui, &format!("{name}: this lap"), lap, colour(RUN_PAINTS[index]), 190.0);
            for (number, seconds, corner_speed) in &laps.done {
                let corners = corner_speed.map_or(String::new(), |speed| format!(",  corners {speed:.1} m/s"));
                ui.label(text(format!("lap {number}:  {seconds:.2} s{corners}"), 13.0, CREAM));
            }
        });
    }
    // With a few small crowds side by side, their names are what the level is about.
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

/// Names the two runs, and lists the figures in which they differ.
fn two_runs(ui: &Ui, session: &Session) {
    let stage = session.stage;
    if session.comparison.is_some_and(|comparison| comparison.layout == Layout::Split) {
        ui.painter().vline(stage.center().x, stage.y_range(), Stroke::new(4.0, INK));
        for (index, view) in session.views().into_iter().enumerate() {
            let name = |ui: &mut Ui| bold(ui, session.pane_name(index), 18.0, colour(RUN_PAINTS[index]));
            plate(ui, &format!("run {index}"), view.rect, Align2::CENTER_BOTTOM, vec2(0.0, 170.0), name);
        }
    }
    let kept: Vec<_> = session.panes.iter().filter_map(|pane| pane.board().figures.as_ref()).collect();
    let [(first, since), (second, _)] = kept[..] else { return };
    let (first, second) = (&first.figures(), &second.figures());
    let picked = session
        .tools
        .selected
        .and_then(|id| session.round().sim().inspect(id))
        .map(|body| if body.kind == "player" { "player" } else { body.name });
    let Some(group) = picked.or(first.keys().next().map(String::as_str)) else { return };
    let value = |run: &indexmap::IndexMap<String, crate::lab::Figures>, metric| {
        run.get(group).and_then(|figures| figures.get(metric))
    };
    let shown =
        COMPARED.into_iter().filter_map(|metric| Some((metric, [value(first, metric)?, value(second, metric)?])));
    let shown: Vec<_> = shown.take(((stage.width() - 150.0) / 125.0).max(1.0) as usize).collect();
    plate(ui, "two runs", stage, Align2::CENTER_TOP, vec2(0.0, BELOW_HUD), |ui| {
        egui::Grid::new("differences").spacing([14.0, 1.0]).show(ui, |ui| {
            ui.label(text(format!("{group}, since {since:.0} s"), 12.0, MUTED));
            shown.iter().for_each(|(metric, _)| drop(ui.label(text(metric.label().replace('_', " "), 12.0, MUTED))));
            for (index, paint) in RUN_PAINTS.into_iter().map(colour).enumerate() {
                ui.end_row();
                bold(ui, session.pane_name(index), 15.0, paint);
                for (metric, values) in &shown {
                    let differ = (values[0] - values[1]).abs() > 0.1 * values[0].max(values[1]) + 0.005;
                    let digits = if *metric == Metric::Contacts || values[index] >= 100.0 { 0 } else { 2 };
                    ui.label(text(format!("{:.digits$}", values[index]), 15.0, if differ { paint } else { MUTED }));
                }
            }
        });
    });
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
            egui::ScrollArea::vertical()
                .max_height(260.0)
                .show(ui, |ui| ui.label(text(error, 13.0, CREAM).monospace()));
        });
    });
}
