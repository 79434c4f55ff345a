//! The HUD of the biscuit run.

use bevy_egui::egui::{Align, Align2, Color32, Layout, Ui};
use glam::Vec2;

use super::{
    cards::medal_picture,
    theme::{CREAM, EDGE, GOLD, MUTED, RED, figure, hud_strip, minutes, plate, reading, tally, text},
};
use crate::{
    app::{render::Art, session::Session},
    games::{Game, biscuits::BiscuitRun},
    sim::Sim,
};

/// Seconds on the clock below which it turns red.
const HURRY: f32 = 15.0;
/// Points across the strip from which it has room for a row of icons in place of a number, and for the errand.
const ROOM_FOR_TALLIES: f32 = 500.0;
const ROOM_FOR_ERRAND: f32 = 170.0;

fn clock_colour(game: &BiscuitRun) -> Color32 {
    if game.time_left < HURRY { RED } else { CREAM }
}

/// Where the player is to go, and how far that is.
fn errand(game: &BiscuitRun, sim: &Sim, position: Vec2) -> String {
    let (stop, reach) = game.next_stop(sim);
    let way = (stop.distance(position) - reach).max(0.0);
    match game.load {
        _ if game.is_at_bakery(sim) && game.load < game.rules.max_load => "STOP TO LOAD".into(),
        0 => format!("TO THE BAKERY, {way:.0} M"),
        _ => format!("NEXT DOOR, {way:.0} M"),
    }
}

/// What the game cannot do without, in one line above a small stage.
pub(super) fn strip(ui: &mut Ui, session: &Session) {
    let (Game::Biscuits(game), sim) = (session.round().game(), session.round().sim()) else { return };
    let has_tallies = ui.available_width() >= ROOM_FOR_TALLIES;
    hud_strip(ui, |ui| {
        reading(ui, None, minutes(game.time_left), clock_colour(game));
        reading(ui, Some(Art::Coin), game.score.to_string(), GOLD);
        for (art, filled, slots) in
            [(Art::Heart, game.lives, game.rules.lives), (Art::Parcel, game.load, game.rules.max_load)]
        {
            if has_tallies {
                tally(ui, art, filled, slots, 18.0)
            } else {
                reading(ui, Some(art), filled.to_string(), CREAM)
            }
        }
        if game.multiplier > 1 {
            reading(ui, None, format!("×{}", game.multiplier), GOLD);
        }
        if let Some((_, player)) = sim.player().filter(|_| ui.available_width() >= ROOM_FOR_ERRAND) {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(text(errand(game, sim, player.position()), 12.0, MUTED))
            });
        }
    });
}

pub(super) fn plates(ui: &Ui, session: &Session) {
    let (Game::Biscuits(game), sim, stage) = (session.round().game(), session.round().sim(), session.stage) else {
        return;
    };
    plate(ui, "round", stage, Align2::LEFT_TOP, EDGE, |ui| {
        ui.horizontal(|ui| {
            figure(ui, "time", minutes(game.time_left), clock_colour(game), 70.0);
            figure(ui, "score", game.score.to_string(), GOLD, 70.0);
            ui.vertical(|ui| {
                ui.label(text("LIVES", 11.0, MUTED));
                tally(ui, Art::Heart, game.lives, game.rules.lives, 28.0);
            });
        });
        let next_medal = session.level().medals.as_ref().and_then(|medals| medals.next_after(game.score));
        if game.calm_left(sim) > 0.0 {
            ui.label(text(format!("Mistakes are free for {:.0} s", game.calm_left(sim).ceil()), 12.0, MUTED));
        } else if let Some((medal, needed)) = next_medal {
            ui.horizontal(|ui| {
                ui.add(medal_picture(ui, medal, 16.0));
                ui.label(text(format!("{medal} at {needed}"), 12.0, MUTED));
            });
        }
    });
    let Some((_, player)) = sim.player() else { return };
    plate(ui, "load", stage, Align2::LEFT_BOTTOM, EDGE, |ui| {
        ui.horizontal(|ui| {
            figure(ui, "km/h", format!("{:.0}", player.chassis.velocity.length() * 3.6), CREAM, 50.0);
            ui.vertical(|ui| {
                ui.label(text(errand(game, sim, player.position()), 11.0, MUTED));
                tally(ui, Art::Parcel, game.load, game.rules.max_load, 28.0);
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
