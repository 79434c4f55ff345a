//! A card's buttons. The one that Enter takes is gold.

use bevy_egui::egui::{self, Ui, vec2};

use super::SMALL_WINDOW;
use crate::app::{
    session::{Choice, Device, FULL_VOLUME, Session, VOLUME_STEP},
    sound,
    ui::theme::{CREAM, GOLD, INK, MUTED, text},
};

/// In points: a button, the gap between two in a row, and the least width in which one names its key.
const SIZE: egui::Vec2 = vec2(260.0, 36.0);
const GAP: f32 = 6.0;
const ROOM_FOR_KEY: f32 = 170.0;
const NOTE_HEIGHT: f32 = 14.0;

/// The choices with their indices, row by row. In a low window they stand in pairs.
fn rows(ui: &Ui, session: &Session) -> Vec<Vec<(usize, Choice)>> {
    let columns = if ui.ctx().viewport_rect().height() < SMALL_WINDOW.y { 2 } else { 1 };
    let choices: Vec<_> = session.choices().into_iter().enumerate().collect();
    let runs = choices.chunk_by(|one, next| one.1 != Choice::Volume && next.1 != Choice::Volume);
    runs.flat_map(|run| run.chunks(columns)).map(<[_]>::to_vec).collect()
}

fn is_silent(session: &Session) -> bool {
    !sound::IS_BUILT && session.choices().contains(&Choice::Volume)
}

/// The points that they take.
pub(super) fn height(ui: &Ui, session: &Session) -> f32 {
    let gap = ui.spacing().item_spacing.y;
    rows(ui, session).len() as f32 * (SIZE.y + gap) - gap + if is_silent(session) { NOTE_HEIGHT + gap } else { 0.0 }
}

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let (rows, cursor, mut chosen) = (rows(ui, session), session.cursor(), None);
    let columns = rows.iter().map(Vec::len).max().unwrap_or(1) as f32;
    let whole = vec2((columns * SIZE.x).min(ui.available_width()), SIZE.y);
    for row in rows {
        let width = ((whole.x + GAP) / row.len() as f32 - GAP).floor();
        ui.allocate_ui_with_layout(whole, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (index, choice) in &row {
                let is_main = *index == cursor;
                if *choice == Choice::Volume {
                    volume(ui, session, is_main);
                } else if button(ui, label(session, choice, is_main, width), is_main, width) {
                    chosen = Some(*index);
                }
            }
        });
    }
    if is_silent(session) {
        let note = text("No sound: on Linux, build with --features sound", 12.0, MUTED);
        ui.add(egui::Label::new(note).truncate());
    }
    chosen.into_iter().for_each(|index| session.choose(index));
}

fn label(session: &Session, choice: &Choice, is_main: bool, width: f32) -> String {
    let (label, key) = match choice {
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
        Choice::Tune => ("Tuning panel", None),
        Choice::Keys => ("Keys", Some("F1")),
        Choice::Volume => ("Sound", None),
        Choice::Quit => ("Quit", None),
        Choice::Save(_) => ("Save", None),
        Choice::Discard(_) => ("Discard them", None),
        Choice::Open(address) => (address.as_str(), None),
    };
    let key = match session.device {
        Device::Keyboard => key.or(is_main.then_some("Enter")),
        Device::Pad => is_main.then_some("A"),
        Device::Touch => None,
    };
    key.filter(|_| width >= ROOM_FOR_KEY).map_or(label.into(), |key| format!("{label}  ({key})"))
}

fn button(ui: &mut Ui, label: String, is_main: bool, width: f32) -> bool {
    let size = if width >= ROOM_FOR_KEY { 17.0 } else { 15.0 };
    let button = egui::Button::new(text(label, size, if is_main { INK } else { CREAM })).corner_radius(9).truncate();
    ui.add_sized([width, SIZE.y], if is_main { button.fill(GOLD) } else { button }).clicked()
}

fn volume(ui: &mut Ui, session: &mut Session, is_main: bool) {
    const SWITCH_WIDTH: f32 = 112.0;
    let (mut volume, is_muted) = (session.preferences.kept.volume, session.preferences.kept.muted);
    if button(ui, if is_muted { "Muted".into() } else { format!("Sound {volume}%") }, is_main, SWITCH_WIDTH) {
        session.toggle_mute();
    }
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = egui::Slider::new(&mut volume, 0..=FULL_VOLUME).step_by(VOLUME_STEP.into()).show_value(false);
    if ui.add(slider.clamping(egui::SliderClamping::Edits)).changed() {
        session.set_volume(volume);
    }
}
