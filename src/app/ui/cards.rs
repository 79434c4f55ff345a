//! The cards that lie over the level: title, menu, help, levels, the end, and the question about unsaved changes.

use bevy_egui::egui::{self, Color32, Frame, Ui};
use strum::VariantArray;

use super::{
    picker,
    theme::{CREAM, GOLD, INK, MUTED, SLATE, bold, button, key_cap, picture, text},
};
use crate::{
    app::{
        draw::art_of,
        input::{Heading, Shortcut, shortcuts_of},
        render::Art,
        session::{Choice, END_GUARD, FULL_VOLUME, Screen, Session, VOLUME_STEP},
        sound,
    },
    drivers::Profile,
    games::{Game, Medal, Rules},
    level::Level,
};

/// Points between a card's content and the edges of the window, at the least, both sides together.
const MARGINS: f32 = 60.0;
/// The width of a card's buttons, in points.
const BUTTON_WIDTH: f32 = 260.0;

pub(super) fn show(ui: &Ui, session: &mut Session) {
    let screen = session.screen.clone();
    // The end card leaves the timeline within reach, to go back and see what went wrong.
    let width = match screen {
        Screen::Playing => return,
        Screen::Title => 500.0,
        Screen::Help => 720.0,
        Screen::Levels => 1120.0,
        _ => 360.0,
    };
    let (stage, layer) = (session.stage, egui::LayerId::new(egui::Order::Middle, "shade".into()));
    ui.ctx().layer_painter(layer).rect_filled(
        stage,
        0,
        Color32::from_black_alpha(if screen == Screen::Title { 50 } else { 110 }),
    );
    let area = egui::Area::new(egui::Id::new(std::mem::discriminant(&screen))).order(egui::Order::Foreground);
    area.pivot(egui::Align2::CENTER_CENTER)
        .fixed_pos(stage.center())
        .default_size(ui.ctx().viewport_rect().size())
        .show(ui.ctx(), |ui| {
            // The edge tells it from the strips, which have its colour.
            Frame::new().fill(INK).stroke((1.5, SLATE)).corner_radius(18).inner_margin(22).show(ui, |ui| {
                let window = ui.ctx().viewport_rect();
                ui.set_width((window.width() - MARGINS).min(width));
                ui.spacing_mut().item_spacing.y = 7.0;
                let height = window.height() - MARGINS;
                if screen == Screen::Levels {
                    return picker::show(ui, session, height - MARGINS / 2.0);
                }
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                    ui.vertical_centered(|ui| {
                        match screen {
                            Screen::Title => title(ui, session),
                            Screen::Menu => menu(ui, session),
                            Screen::Help => help(ui, session),
                            Screen::Ended { is_record, .. } => end(ui, session, is_record),
                            Screen::Unsaved(_) => unsaved(ui, session),
                            Screen::Playing | Screen::Levels => {}
                        }
                        ui.add_space(4.0);
                        let is_guarded = matches!(screen, Screen::Ended { age: ..END_GUARD, .. });
                        ui.add_enabled_ui(!is_guarded, |ui| choices(ui, session));
                        if screen == Screen::Title {
                            small_print(ui, session);
                        }
                    });
                });
            });
        });
}

/// The card's buttons. The one that Enter takes is gold.
fn choices(ui: &mut Ui, session: &mut Session) {
    let (cursor, mut chosen) = (session.cursor(), None);
    for (index, choice) in session.choices().iter().enumerate() {
        let (label, key) = match choice {
            Choice::Volume => {
                volume(ui, session, index == cursor);
                continue;
            }
            Choice::Start => ("Start", None),
            Choice::Resume => ("Resume", Some("Esc")),
            Choice::Back => ("Back", Some("Esc")),
            Choice::Cancel => ("Cancel", Some("Esc")),
            Choice::Restart => ("Restart", Some("R")),
            Choice::SameSeed => ("Same seed again", Some("R")),
            Choice::NextRound => ("Next round", None),
            Choice::Keep => ("Keep this round", Some("K")),
            Choice::Levels => ("Levels", Some("L")),
            Choice::Paint => ("Paint the town", None),
            Choice::Keys => ("Keys", Some("F1")),
            Choice::Quit => ("Quit", None),
            Choice::Save(_) => ("Save", None),
            Choice::Discard(_) => ("Discard them", None),
            Choice::Open(address) => (address.as_str(), None),
        };
        let is_main = index == cursor;
        let key = if session.menu.is_on_pad { is_main.then_some("A") } else { key.or(is_main.then_some("Enter")) };
        if button(ui, &key.map_or(label.into(), |key| format!("{label}  ({key})")), is_main) {
            chosen = Some(index);
        }
    }
    chosen.into_iter().for_each(|index| session.choose(index));
}

fn volume(ui: &mut Ui, session: &mut Session, is_pointed_at: bool) {
    let (mut volume, is_muted) = (session.preferences.kept.volume, session.preferences.kept.muted);
    let size = egui::vec2(BUTTON_WIDTH.min(ui.available_width()), 36.0);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        let label = if is_muted { "Muted".into() } else { format!("Sound {volume}%") };
        let switch = egui::Button::new(text(label, 15.0, if is_pointed_at { INK } else { CREAM })).corner_radius(9);
        if ui.add_sized([112.0, size.y], if is_pointed_at { switch.fill(GOLD) } else { switch }).clicked() {
            session.toggle_mute();
        }
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = egui::Slider::new(&mut volume, 0..=FULL_VOLUME).step_by(VOLUME_STEP.into()).show_value(false);
        if ui.add(slider.clamping(egui::SliderClamping::Edits)).changed() {
            session.set_volume(volume);
        }
    });
    if !sound::IS_BUILT {
        ui.label(text("This build is silent. On Linux, add --features sound", 12.0, MUTED));
    }
}

fn key_table(ui: &mut Ui, name: &str, session: &Session, is_listed: impl Fn(&Shortcut) -> bool) {
    egui::Grid::new(name).spacing([12.0, 5.0]).show(ui, |ui| {
        for shortcut in shortcuts_of(session).filter(|shortcut| is_listed(shortcut)) {
            let (keys, meaning) = shortcut.wording(session.menu.is_on_pad);
            key_cap(ui, keys);
            ui.add(egui::Label::new(text(meaning, 14.0, CREAM)).extend());
            ui.end_row();
        }
    });
}

pub(super) fn medal_picture(ui: &Ui, medal: Medal, width: f32) -> egui::Image<'static> {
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
    const WIDTH: f32 = 92.0;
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

fn title(ui: &mut Ui, session: &Session) {
    let level = session.level();
    let logo_width = if ui.ctx().viewport_rect().height() < 680.0 { 230.0 } else { 340.0 };
    ui.add(picture(ui, Art::Logo, [255; 3], ui.available_width().min(logo_width)));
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
    if matches!(level.rules, Rules::Biscuits(_)) && !level.header.about.is_empty() {
        ui.add(egui::Label::new(text(&level.header.about, 14.0, CREAM)).truncate());
    }
    ui.label(text(story, 15.0, MUTED));
    let cast = if matches!(level.rules, Rules::Biscuits(_)) { cast(level) } else { Vec::new() };
    if !cast.is_empty() {
        ui.add_space(2.0);
        ui.columns(cast.len(), |columns| {
            for (ui, (name, profile, habit)) in columns.iter_mut().zip(cast) {
                ui.vertical_centered(|ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.add(picture(ui, art_of(profile.look), profile.colour.0, 80.0));
                    ui.label(text(format!("{name}: {habit}"), 13.0, CREAM));
                });
            }
        });
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.add_space(((ui.available_width() - 300.0) / 2.0).max(0.0));
        key_table(ui, "title keys", session, |shortcut| keys.contains(&shortcut.keys));
    });
    medals(ui, level, session.best_score().unwrap_or(0));
}

fn small_print(ui: &mut Ui, session: &Session) {
    let best = session.best_score().map_or(String::new(), |best| format!("best {best}  ·  "));
    let help = if session.menu.is_on_pad { "Back shows all buttons" } else { "F1 shows all keys" };
    ui.label(text(format!("{best}seed {}  ·  {help}", session.seed), 12.0, MUTED));
}

fn menu(ui: &mut Ui, session: &Session) {
    bold(ui, "Paused", 30.0, GOLD);
    ui.label(text(format!("{}, seed {}", session.level().name(), session.seed), 13.0, MUTED));
}

fn help(ui: &mut Ui, session: &Session) {
    ui.columns(2, |columns| {
        for (ui, heading) in columns.iter_mut().zip(Heading::VARIANTS) {
            ui.horizontal(|ui| bold(ui, heading.to_string(), 22.0, GOLD));
            key_table(ui, &heading.to_string(), session, |shortcut| shortcut.heading == *heading);
        }
    });
}

fn end(ui: &mut Ui, session: &Session, is_record: bool) {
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
    bold(ui, heading, 26.0, CREAM);
    if let Some(medal) = session.level().medals.as_ref().and_then(|medals| medals.won_by(score)) {
        ui.add(medal_picture(ui, medal, 56.0));
        ui.label(text(format!("{medal} medal"), 14.0, CREAM));
    }
    bold(ui, figure, 42.0, GOLD);
    ui.label(text(detail, 14.0, MUTED));
    medals(ui, session.level(), score);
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
