//! The HUD of the biscuit run.

use bevy_egui::egui::{Align2, Ui};

use super::{
    cards::medal_picture,
    theme::{CREAM, EDGE, GOLD, MUTED, RED, figure, minutes, plate, tally, text},
};
use crate::{
    app::{render::Art, session::Session},
    games::{Game, biscuits::BiscuitRun},
};

/// Seconds on the clock below which it turns red.
const HURRY: f32 = 15.0;
/// On a stage under so many points wide, the plates hold only what the game cannot do without.
const NARROW: f32 = 400.0;

pub(super) fn show(ui: &Ui, session: &Session) {
    let (Game::Biscuits(game), sim, stage) = (session.round().game(), session.round().sim(), session.stage) else {
        return;
    };
    if stage.width() < NARROW {
        return plate(ui, "round", stage, Align2::LEFT_BOTTOM, EDGE, |ui| {
            let BiscuitRun { score, lives, load, time_left, .. } = **game;
            ui.label(text(
                format!("{}  ·  score {score}\nlives {lives}  ·  boxes {load}", minutes(time_left)),
                14.0,
                CREAM,
            ));
        });
    }
    plate(ui, "round", stage, Align2::LEFT_TOP, EDGE, |ui| {
        ui.horizontal(|ui| {
            figure(ui, "time", minutes(game.time_left), if game.time_left < HURRY { RED } else { CREAM }, 70.0);
            figure(ui, "score", game.score.to_string(), GOLD, 70.0);
            ui.vertical(|ui| {
                ui.label(text("LIVES", 11.0, MUTED));
                tally(ui, Art::Heart, game.lives, game.rules.lives);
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
