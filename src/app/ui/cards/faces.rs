//! What each card says above its buttons.

use bevy_egui::egui::{self, Color32, Ui};
use strum::VariantArray;

use super::is_tight;
use crate::{
    app::{
        draw::art_of,
        input::{Heading, Shortcut, shortcuts_of},
        render::Art,
        session::{Device, Screen, Session},
        ui::theme::{CREAM, GOLD, MUTED, bold, key_cap, picture, text},
    },
    drivers::Profile,
    games::{Game, Medal, Rules},
    level::Level,
};

/// Points across a column of the help card, and across its keys.
const HELP_COLUMN: f32 = 330.0;
const KEYS_WIDTH: f32 = 104.0;

/// How much a card leaves out. Each step also leaves out what those before it do.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, VariantArray)]
pub(super) enum Brevity {
    #[default]
    Whole,
    SmallLogo,
    NoAsides,
    NoPictures,
    NoMedals,
    NoControls,
    NoStory,
}

impl Brevity {
    pub(super) fn briefer(self) -> Option<Self> {
        Self::VARIANTS.get(self as usize + 1).copied()
    }
}

pub(super) fn show(ui: &mut Ui, session: &Session, brevity: Brevity) {
    match session.screen {
        Screen::Title => title(ui, session, brevity),
        Screen::Menu => menu(ui, session, brevity),
        Screen::Help => help(ui, session),
        Screen::Ended { is_record, .. } => end(ui, session, is_record, brevity),
        Screen::Unsaved(_) => unsaved(ui, session),
        Screen::Playing | Screen::Levels => {}
    }
    ui.add_space(ui.spacing().item_spacing.y / 2.0);
}

fn key_table(ui: &mut Ui, session: &Session, width: f32, is_listed: impl Fn(&Shortcut) -> bool) {
    for shortcut in shortcuts_of(session).filter(|shortcut| is_listed(shortcut)) {
        let (keys, meaning) = shortcut.wording(session.device == Device::Pad);
        let row = egui::vec2(width.min(ui.available_width()), 0.0);
        ui.allocate_ui_with_layout(row, egui::Layout::left_to_right(egui::Align::Min), |ui| {
            ui.set_min_width(row.x);
            let start = ui.cursor().left();
            key_cap(ui, keys);
            ui.add_space((start + KEYS_WIDTH - ui.cursor().left()).max(0.0));
            ui.add(egui::Label::new(text(meaning, 14.0, CREAM).line_height(Some(19.0))).wrap());
        });
    }
}

pub(in crate::app::ui) fn medal_picture(ui: &Ui, medal: Medal, width: f32) -> egui::Image<'static> {
    let metal = match medal {
        Medal::Bronze => [0xcd, 0x80, 0x4a],
        Medal::Silver => [0xb9, 0xc3, 0xd4],
        Medal::Gold => [0xff, 0xc2, 0x33],
    };
    picture(ui, Art::Medal, metal, width)
}

/// The level's medals with their scores. Those that `score` does not win are dim.
fn medals(ui: &mut Ui, level: &Level, score: u32) {
    /// The points that each takes.
    const WIDTH: f32 = 88.0;
    let Some(medals) = &level.medals else { return };
    ui.horizontal(|ui| {
        ui.add_space((ui.available_width() / 2.0 - 1.5 * WIDTH).max(0.0));
        ui.spacing_mut().item_spacing.x = 2.0;
        for (medal, needed) in medals.all() {
            let (start, is_won) = (ui.cursor().left(), score >= needed);
            ui.add(medal_picture(ui, medal, 26.0).tint(Color32::from_white_alpha(if is_won { 255 } else { 130 })));
            let unit = if matches!(level.rules, Rules::Slimes(_)) { "wave " } else { "" };
            ui.label(text(format!("{unit}{needed}"), 14.0, if is_won { GOLD } else { MUTED }));
            ui.add_space((start + WIDTH - ui.cursor().left()).max(0.0));
        }
    });
}

/// The first safe, reckless and murderous drivers that the level has, each with its name and habit.
fn cast(level: &Level) -> Vec<(&str, &Profile, &'static str)> {
    const HABITS: [&str; 3] = ["stops for you", "never brakes", "aims at you"];
    let habit = |profile: &Profile| if profile.goes_for_player() { 2 } else { usize::from(!profile.brakes_for_player) };
    let setup = &level.setup;
    let traffic = setup.traffic.iter().filter(|traffic| traffic.count > 0).map(|traffic| traffic.profile);
    let used = traffic.chain(setup.cars.iter().map(|car| car.profile)).map(|index| &setup.profiles[index]);
    let first = |kind: usize| used.clone().find(|(_, profile)| habit(profile) == kind);
    (0..HABITS.len())
        .filter_map(|kind| first(kind).map(|(name, profile)| (name.as_str(), profile, HABITS[kind])))
        .collect()
}

fn title(ui: &mut Ui, session: &Session, brevity: Brevity) {
    let level = session.level();
    if brevity < Brevity::NoPictures {
        let logo_width: f32 = if brevity < Brevity::SmallLogo { 340.0 } else { 190.0 };
        ui.add(picture(ui, Art::Logo, [255; 3], logo_width.min(0.8 * ui.available_width())));
    }
    bold(ui, level.name(), 24.0, CREAM);
    let (story, keys): (_, &[&str]) = match &level.rules {
        Rules::Biscuits(_) => (
            "Load up at the bakery and deliver before the clock runs out. Every extra box multiplies the pay, but one hit spills them all.",
            &["W A S D", "Space", "E"],
        ),
        Rules::Slimes(_) => (
            "Everything fights by itself; you only spend the gold. Swordsmen stop swarms, towers crack thick hides, and workers pay for both.",
            &["1 2 3 4", "H", "N", "F"],
        ),
        Rules::Sandbox => (level.header.about.as_str(), &["W A S D", "Click", "T", "O", "C"]),
    };
    let is_biscuit_run = matches!(level.rules, Rules::Biscuits(_));
    if is_biscuit_run && !level.header.about.is_empty() && brevity < Brevity::NoAsides && !is_tight(ui) {
        ui.add(egui::Label::new(text(&level.header.about, 14.0, CREAM)).truncate());
    }
    if brevity < Brevity::NoStory {
        ui.label(text(story, if is_tight(ui) { 14.0 } else { 15.0 }, MUTED));
    }
    if is_biscuit_run && brevity < Brevity::NoAsides {
        drivers(ui, level);
    }
    match session.device {
        _ if brevity >= Brevity::NoControls => {}
        Device::Touch => drop(ui.label(text(touch_hint(level), 14.0, CREAM))),
        _ => key_table(ui, session, 300.0, |shortcut| keys.contains(&shortcut.keys)),
    }
    if brevity < Brevity::NoMedals {
        medals(ui, level, session.best_score().unwrap_or(0));
        small_print(ui, session);
    }
}

fn drivers(ui: &mut Ui, level: &Level) {
    let cast = cast(level);
    if cast.is_empty() {
        return;
    }
    let (width, between) = if is_tight(ui) { (56.0, "\n") } else { (80.0, ": ") };
    ui.columns(cast.len(), |columns| {
        for (ui, (name, profile, habit)) in columns.iter_mut().zip(cast) {
            ui.vertical_centered(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.add(picture(ui, art_of(profile.look), profile.colour.0, width));
                ui.label(text(format!("{name}{between}{habit}"), 13.0, CREAM));
            });
        }
    });
}

fn touch_hint(level: &Level) -> &'static str {
    match level.rules {
        Rules::Slimes(_) => "Tap the shop to buy.",
        _ if level.setup.player.is_some() => "Point the stick where you want to go, and let go of it to stop.",
        _ => "Tap a body to inspect it, and pinch to zoom.",
    }
}

fn small_print(ui: &mut Ui, session: &Session) {
    let best = session.best_score().map_or(String::new(), |best| format!("best {best}  ·  "));
    let help = match session.device {
        Device::Keyboard => "  ·  F1 shows all keys",
        Device::Pad => "  ·  Back shows all buttons",
        Device::Touch => "",
    };
    ui.label(text(format!("{best}seed {}{help}", session.seed), 12.0, MUTED));
}

fn menu(ui: &mut Ui, session: &Session, brevity: Brevity) {
    if brevity < Brevity::NoAsides {
        bold(ui, "Paused", 30.0, GOLD);
    }
    ui.label(text(format!("{}, seed {}", session.level().name(), session.seed), 13.0, MUTED));
}

fn help(ui: &mut Ui, session: &Session) {
    let list = |ui: &mut Ui, heading: &Heading| {
        ui.horizontal(|ui| bold(ui, heading.to_string(), 22.0, GOLD));
        ui.spacing_mut().item_spacing.y = 5.0;
        key_table(ui, session, f32::INFINITY, |shortcut| shortcut.heading == *heading);
    };
    if ui.available_width() < 2.0 * HELP_COLUMN {
        return Heading::VARIANTS.iter().for_each(|heading| list(ui, heading));
    }
    ui.columns(2, |columns| columns.iter_mut().zip(Heading::VARIANTS).for_each(|(ui, heading)| list(ui, heading)));
}

fn end(ui: &mut Ui, session: &Session, is_record: bool, brevity: Brevity) {
    let (heading, figure, detail) = match session.round().game() {
        Game::Biscuits(game) => (
            if game.lives == 0 { "Crumbled!" } else { "Time's up!" },
            format!("{} points", game.score),
            format!(
                "{} delivered  ·  {} spilled\n{} near {}  ·  {} knocked over",
                game.delivered,
                game.spilled,
                game.near_misses,
                if game.near_misses == 1 { "miss" } else { "misses" },
                game.knocked_over
            ),
        ),
        Game::Slimes(game) => {
            ("The castle has fallen", format!("Wave {}", game.wave), format!("{} slimes splatted", game.kills))
        }
        Game::Sandbox => return,
    };
    let score = session.round().game().score().unwrap_or(0);
    let (small, large) = if is_tight(ui) { (20.0, 32.0) } else { (26.0, 42.0) };
    bold(ui, heading, small, CREAM);
    if let Some(medal) = session.level().medals.as_ref().and_then(|medals| medals.won_by(score)) {
        if brevity < Brevity::NoPictures {
            ui.add(medal_picture(ui, medal, 56.0));
        }
        ui.label(text(format!("{medal} medal"), 14.0, CREAM));
    }
    bold(ui, figure, large, GOLD);
    if brevity < Brevity::NoStory {
        ui.label(text(detail, 14.0, MUTED));
    }
    if brevity < Brevity::NoMedals {
        medals(ui, session.level(), score);
    }
    match session.best_score() {
        _ if is_record => drop(bold(ui, "A new best!", 17.0, GOLD)),
        Some(best) => drop(ui.label(text(format!("Your best is {best}"), 14.0, MUTED))),
        None => {}
    }
}

fn unsaved(ui: &mut Ui, session: &Session) {
    bold(ui, "Save your changes?", 24.0, GOLD);
    if session.is_painted() {
        ui.label(text("What you have painted", 13.0, MUTED));
    }
    for (key, value) in session.tuning.changes().iter().take(8) {
        ui.label(text(format!("{key} = {value}"), 13.0, MUTED));
    }
}
