//! The HUD of the biscuit run.

use bevy_egui::egui::{Align2, Stroke, StrokeKind, Ui, vec2};

use super::theme::{CREAM, EDGE, GOLD, MUTED, RED, bold, figure, minutes, plate, tally, text};
use crate::{
    app::{render::Art, session::Session},
    drivers::State,
    games::Game,
};

/// Seconds on the clock below which it turns red.
const HURRY: f32 = 15.0;

pub(super) fn show(ui: &Ui, session: &Session) {
    let (Game::Biscuits(game), sim, stage) = (session.round().game(), session.round().sim(), session.stage) else {
        return;
    };
    plate(ui, "round", stage, Align2::LEFT_TOP, EDGE, |ui| {
        ui.horizontal(|ui| {
            figure(ui, "time", minutes(game.time_left), if game.time_left < HURRY { RED } else { CREAM }, 70.0);
            figure(ui, "score", game.score.to_string(), GOLD, 70.0);
            ui.vertical(|ui| {
                ui.label(text("LIVES", 11.0, MUTED));
                tally(ui, Art::Heart, game.lives, game.rules.lives);
            });
        });
    });
    let Some((_, player)) = sim.player() else { return };
    plate(ui, "load", stage, Align2::LEFT_BOTTOM, EDGE, |ui| {
        ui.horizontal(|ui| {
            figure(ui, "km/h", format!("{:.0}", player.chassis.velocity.length() * 3.6), CREAM, 50.0);
            ui.vertical(|ui| {
                let (stop, reach) = game.next_stop(sim);
                let way = (stop.distance(player.position()) - reach).max(0.0);
                let errand = match game.load {
                    _ if game.is_at_bakery(sim) && game.load < game.rules.max_load => "STOP TO LOAD".into(),
                    0 => format!("TO THE BAKERY, {way:.0} M"),
                    _ => format!("NEXT DOOR, {way:.0} M"),
                };
                ui.label(text(errand, 11.0, MUTED));
                tally(ui, Art::Parcel, game.load, game.rules.max_load);
            });
            figure(
                ui,
                "pay",
                format!("×{}", game.multiplier.max(1)),
                if game.multiplier > 1 { GOLD } else { MUTED },
                34.0,
            );
        });
    });
}

/// A red frame and a warning, while a hunter has the player in sight.
pub(super) fn hunted(ui: &Ui, session: &Session) {
    let (sim, stage) = (session.round().sim(), session.views()[0].rect);
    let Some((_, player)) = sim.player().filter(|_| !session.round().game().is_over()) else { return };
    let mut hunter = None;
    sim.bodies_near(player.position(), glam::Vec2::splat(200.0), |id| {
        let body = &sim.bodies()[id as usize];
        if body.state == State::Hunting && sim.profile_of(body).goes_for_player() {
            hunter = sim.inspect(id).map(|car| car.name);
        }
    });
    if let Some(name) = hunter {
        let pulse = 0.6 + 0.4 * (sim.time() * 10.0).sin() as f32;
        for band in 1..=8u8 {
            ui.painter().rect_stroke(
                stage,
                0,
                Stroke::new(3.0 * f32::from(band), RED.gamma_multiply(0.09 * pulse)),
                StrokeKind::Inside,
            );
        }
        plate(
            ui,
            "hunted",
            stage,
            Align2::CENTER_TOP,
            vec2(0.0, if session.comparison.is_some() { 170.0 } else { 84.0 }),
            |ui| bold(ui, format!("The {name} driver has seen you!"), 19.0, RED),
        );
    }
}
