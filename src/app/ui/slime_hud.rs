//! The HUD of slime defence, and where its shop stands.

use bevy_egui::egui::{self, Align2, Color32, Panel, Ui, vec2};

use super::{
    shop::{self, BUTTONS, GAP, NAMED, TALL},
    theme::{CREAM, EDGE, GOLD, MUTED, RED, figure, hud_strip, minutes, plate, reading, text},
};
use crate::{
    app::{render::Art, session::Session},
    games::{Game, slimes::SlimeDefence},
};

/// Seconds to the next wave below which they turn red.
const HURRY: f32 = 8.0;
/// The least side of a button of the shop, in points.
const FINGER: f32 = 44.0;
/// The buttons go without names if these would leave less than so many points of the stage.
const LEAST_STAGE: f32 = 170.0;
/// Points across the strip from which it counts the slimes too.
const ROOM_FOR_SLIMES: f32 = 420.0;

/// Where the shop stands by a small stage.
struct Counter {
    panel: Panel,
    columns: usize,
    /// Of each button.
    size: egui::Vec2,
    /// Points along the shorter side of the stage.
    stage_left: f32,
}

impl Counter {
    /// How many lines the buttons need if each takes at least `least` points of a line's `length`, and what each then gets.
    fn lines(length: f32, least: f32) -> (usize, f32) {
        let lines = BUTTONS.div_ceil((((length - GAP) / (least + GAP)) as usize).max(1));
        (lines, ((length - GAP) / BUTTONS.div_ceil(lines) as f32 - GAP).floor())
    }

    fn beside(room: egui::Vec2, width: f32) -> Self {
        let (columns, height) = Self::lines(room.y, FINGER - GAP);
        let taken = columns as f32 * (width + GAP) + GAP;
        let (size, stage_left) = (vec2(width, height.min(TALL)), room.y.min(room.x - taken));
        Self { panel: Panel::right("shop beside").exact_size(taken), columns, size, stage_left }
    }

    fn below(room: egui::Vec2, least_width: f32) -> Self {
        let (rows, width) = Self::lines(room.x, least_width);
        let taken = rows as f32 * (FINGER + GAP) + GAP;
        let (size, stage_left) = (vec2(width, FINGER), room.x.min(room.y - taken));
        Self { panel: Panel::bottom("shop below").exact_size(taken), columns: BUTTONS.div_ceil(rows), size, stage_left }
    }
}

fn clock_colour(game: &SlimeDefence) -> Color32 {
    if game.next_wave_in < HURRY { RED } else { CREAM }
}

fn castle_bar(ui: &mut Ui, game: &SlimeDefence, width: f32) {
    let share = (game.castle_health / game.rules.meadow.castle_health).max(0.0);
    let label = text(format!("castle {:.0}", game.castle_health.max(0.0).ceil()), 12.0, CREAM);
    let fill = RED.lerp_to_gamma(Color32::from_rgb(0x3d, 0x9a, 0x50), share);
    ui.add(egui::ProgressBar::new(share).desired_width(width).fill(fill).text(label));
}

/// The figures above a small stage, and the shop beside or below it.
pub(super) fn strips(ui: &mut Ui, session: &mut Session) {
    let Game::Slimes(game) = session.round().game() else { return };
    let has_room = ui.available_width() >= ROOM_FOR_SLIMES;
    hud_strip(ui, |ui| {
        reading(ui, Some(Art::Coin), (game.gold as u64).to_string(), GOLD);
        ui.label(text(format!("wave {} in", game.wave + 1), 13.0, MUTED));
        reading(ui, None, minutes(game.next_wave_in), clock_colour(game));
        if has_room {
            reading(ui, Some(Art::Slime), game.slimes_left().to_string(), CREAM);
        }
        castle_bar(ui, game, ui.available_width());
    });
    let room = ui.available_size();
    let roomiest = |width: f32| {
        let [beside, below] = [Counter::beside(room, width), Counter::below(room, width)];
        if beside.stage_left > below.stage_left { beside } else { below }
    };
    let Counter { panel, columns, size, .. } =
        Some(roomiest(NAMED)).filter(|it| it.stage_left >= LEAST_STAGE).unwrap_or_else(|| roomiest(FINGER));
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(GAP);
    panel
        .resizable(false)
        .show_separator_line(false)
        .frame(frame)
        .show(ui, |ui| shop::show(ui, session, columns, size));
}

pub(super) fn plates(ui: &Ui, session: &mut Session) {
    let (Game::Slimes(game), stage) = (session.round().game(), session.stage) else { return };
    plate(ui, "siege", stage, Align2::LEFT_TOP, EDGE, |ui| {
        ui.horizontal(|ui| {
            figure(ui, "gold", format!("{}", game.gold as u64), GOLD, 64.0);
            figure(ui, "wave", game.wave.to_string(), CREAM, 44.0);
            figure(ui, "next in", minutes(game.next_wave_in), clock_colour(game), 66.0);
            figure(ui, "slimes", game.slimes_left().to_string(), CREAM, 44.0);
        });
        castle_bar(ui, game, 244.0);
    });
    plate(ui, "shop", stage, Align2::CENTER_BOTTOM, EDGE, |ui| shop::show(ui, session, BUTTONS, vec2(92.0, TALL)));
}
