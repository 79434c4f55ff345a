//! The cards that lie over the level: title, menu, help, levels, the end, and the question about unsaved changes.

use std::sync::LazyLock;

use bevy_egui::egui::{self, Color32, Frame, Ui};
use strum::VariantArray;

use super::theme::{CREAM, GOLD, INK, MUTED, bold, button, key_cap, picture, text};
use crate::{
    app::{
        input::{Heading, Shortcut, shortcuts_of},
        render::Art,
        session::{END_GUARD, Leaving, Screen, Session},
    },
    games::{Game, Rules},
    level::{Header, catalogue},
};

static LEVELS: LazyLock<Vec<(&str, Header)>> = LazyLock::new(|| catalogue().collect());

pub(super) fn show(ui: &Ui, session: &mut Session) {
    let screen = session.screen.clone();
    // The end card leaves the timeline within reach, to go back and see what went wrong.
    let width = match screen {
        Screen::Playing => return,
        Screen::Title => 470.0,
        Screen::Help | Screen::Levels => 720.0,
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
            Frame::new().fill(INK).corner_radius(18).inner_margin(22).show(ui, |ui| {
                let window = ui.ctx().viewport_rect();
                ui.set_width((window.width() - 60.0).min(width));
                ui.spacing_mut().item_spacing.y = 7.0;
                egui::ScrollArea::vertical()
                    .max_height(window.height() - 60.0)
                    .min_scrolled_height(window.height() - 60.0)
                    .show(ui, |ui| {
                        ui.vertical_centered(|ui| match screen {
                            Screen::Title => title(ui, session),
                            Screen::Menu => menu(ui, session),
                            Screen::Help => help(ui, session),
                            Screen::Levels => levels(ui, session),
                            Screen::Ended { age, is_record } => end(ui, session, age, is_record),
                            Screen::Unsaved(leaving) => unsaved(ui, session, leaving),
                            Screen::Playing => {}
                        });
                    });
            });
        });
}

fn key_table(ui: &mut Ui, name: &str, shortcuts: impl Iterator<Item = &'static Shortcut>) {
    egui::Grid::new(name).spacing([12.0, 6.0]).show(ui, |ui| {
        for shortcut in shortcuts {
            key_cap(ui, shortcut.keys);
            ui.add(egui::Label::new(text(shortcut.meaning, 14.0, CREAM)).extend());
            ui.end_row();
        }
    });
}

fn title(ui: &mut Ui, session: &mut Session) {
    let level = session.level().clone();
    ui.add(picture(ui, Art::Logo, [255; 3], ui.available_width().min(340.0)));
    bold(ui, level.name(), 24.0, CREAM);
    let (story, keys): (_, &[&str]) = match &level.rules {
        Rules::Biscuits(_) => (
            "Load up at the bakery and deliver before the clock runs out. Every extra box multiplies the pay, but one hit spills them all.",
            &["W A S D", "Space", "E"],
        ),
        Rules::Slimes(_) => (
            "Everything fights by itself; you only spend the gold. Swordsmen stop swarms, towers crack thick hides, and workers pay for both.",
            &["1 2 3 4", "H", "F"],
        ),
        Rules::Sandbox => (level.header.about.as_str(), &["W A S D", "Click", "T", "O", "C"]),
    };
    ui.label(text(story, 15.0, MUTED));
    if let Rules::Biscuits(_) = level.rules {
        ui.add_space(2.0);
        ui.columns(3, |columns| {
            let drivers = [
                ("safe", Art::Hatchback, "stops for you"),
                ("reckless", Art::Racer, "never brakes"),
                ("murderous", Art::Bruiser, "aims at you"),
            ];
            for (ui, (name, art, habit)) in columns.iter_mut().zip(drivers) {
                ui.vertical_centered(|ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.add(picture(ui, art, level.profile(name).map_or([255; 3], |profile| profile.colour.0), 80.0));
                    ui.label(text(format!("{name}: {habit}"), 13.0, CREAM));
                });
            }
        });
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.add_space(((ui.available_width() - 300.0) / 2.0).max(0.0));
        key_table(ui, "title keys", shortcuts_of(session).filter(|shortcut| keys.contains(&shortcut.keys)));
    });
    ui.add_space(6.0);
    if button(ui, "Start  (Enter)", true) {
        session.restart();
    }
    if button(ui, "Levels  (L)", false) {
        session.show(Screen::Levels);
    }
    let best = session.best_score().map_or(String::new(), |best| format!("best {best}  ·  "));
    ui.label(text(format!("{best}seed {}  ·  F1 shows all keys", session.seed), 12.0, MUTED));
}

fn menu(ui: &mut Ui, session: &mut Session) {
    bold(ui, "Paused", 30.0, GOLD);
    ui.label(text(format!("{}, seed {}", session.level().name(), session.seed), 13.0, MUTED));
    type Choose = fn(&mut Session);
    let choices: [(&str, Choose); 5] = [
        ("Resume  (Esc)", Session::resume),
        ("Restart  (R)", Session::restart),
        ("Levels  (L)", |session| session.show(Screen::Levels)),
        ("Keys  (F1)", |session| session.show(Screen::Help)),
        ("Quit", |session| session.leave(Leaving::Quit)),
    ];
    // A page is left by its own means.
    for (index, (label, choose)) in
        choices.into_iter().enumerate().take(if cfg!(target_family = "wasm") { 4 } else { 5 })
    {
        if button(ui, label, index == 0) {
            choose(session);
        }
    }
}

fn help(ui: &mut Ui, session: &mut Session) {
    ui.columns(2, |columns| {
        for (ui, heading) in columns.iter_mut().zip(Heading::VARIANTS) {
            ui.horizontal(|ui| bold(ui, heading.to_string(), 22.0, GOLD));
            key_table(ui, &heading.to_string(), shortcuts_of(session).filter(|shortcut| shortcut.heading == *heading));
        }
    });
    ui.add_space(8.0);
    if button(ui, "Back  (Esc)", true) {
        session.resume();
    }
}

fn levels(ui: &mut Ui, session: &mut Session) {
    bold(ui, "Levels", 28.0, GOLD);
    for pair in LEVELS.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, (name, header)) in columns.iter_mut().zip(pair) {
                let (rect, response) =
                    ui.allocate_exact_size(egui::vec2(ui.available_width(), 64.0), egui::Sense::click());
                let (painter, corner) = (ui.painter(), rect.min + egui::vec2(12.0, 7.0));
                painter.rect_filled(rect, 9, ui.style().interact(&response).bg_fill);
                let is_open = session.level().source.path.is_none() && session.level().source.stem() == *name;
                super::theme::paint_bold(
                    painter,
                    corner,
                    egui::Align2::LEFT_TOP,
                    header.name.as_deref().unwrap_or(name),
                    16.0,
                    if is_open { GOLD } else { CREAM },
                );
                painter.galley(
                    corner + egui::vec2(0.0, 21.0),
                    painter.layout(header.about.clone(), egui::FontId::proportional(12.5), MUTED, rect.width() - 24.0),
                    MUTED,
                );
                if response.clicked() {
                    session.leave(Leaving::Open((*name).to_owned()));
                }
            }
        });
    }
    if button(ui, "Back  (Esc)", false) {
        session.resume();
    }
}

fn end(ui: &mut Ui, session: &mut Session, age: f32, is_record: bool) {
    let (heading, score, detail) = match session.round().game() {
        Game::Biscuits(game) => (
            if game.lives == 0 { "Crumbled!" } else { "Time's up!" },
            format!("{} points", game.score),
            format!("{} delivered  ·  {} spilled  ·  {} near misses", game.delivered, game.spilled, game.near_misses),
        ),
        Game::Slimes(game) => {
            ("The castle has fallen", format!("Wave {}", game.wave), format!("{} slimes splatted", game.kills))
        }
        Game::Sandbox => return,
    };
    bold(ui, heading, 26.0, CREAM);
    bold(ui, score, 46.0, GOLD);
    ui.label(text(detail, 14.0, MUTED));
    match session.best_score() {
        _ if is_record => drop(bold(ui, "A new best!", 17.0, GOLD)),
        Some(best) => drop(ui.label(text(format!("Your best is {best}"), 14.0, MUTED))),
        None => {}
    }
    ui.add_space(6.0);
    ui.add_enabled_ui(age >= END_GUARD, |ui| {
        if button(ui, "Next round  (Enter)", true) {
            session.next_round();
        }
        if button(ui, "Same seed again  (R)", false) {
            session.restart();
        }
        if !cfg!(target_family = "wasm") && button(ui, "Keep this round  (K)", false) {
            session.keep_round();
        }
        if button(ui, "Levels  (L)", false) {
            session.show(Screen::Levels);
        }
    });
}

fn unsaved(ui: &mut Ui, session: &mut Session, leaving: Leaving) {
    bold(ui, "Save your changes?", 24.0, GOLD);
    for (key, value) in session.tuning.changes().iter().take(8) {
        ui.label(text(format!("{key} = {value}"), 13.0, MUTED));
    }
    let saves = button(ui, "Save", true) && session.save();
    if button(ui, "Discard them", false) || saves {
        session.leave_anyway(leaving);
    }
    if button(ui, "Cancel  (Esc)", false) {
        session.resume();
    }
}
