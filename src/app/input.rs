//! The keyboard.

use bevy::prelude::*;

use super::session::{END_GUARD, Screen, Session};
use crate::{games::slimes::Item, round::Action, sim::Keys};

/// Seconds without a key after which a player that has a route goes back to it.
const IDLE_TIME: f32 = 8.0;

/// The keys of the help card, by heading.
pub const HELP: [(&str, &[(&str, &str)]); 2] = [
    (
        "Play",
        &[
            ("W A S D", "drive or walk (or the arrows)"),
            ("Space", "handbrake"),
            ("E", "get out, get in"),
            ("1 2 3 4", "buy (slime defence)"),
            ("H", "workers home or out"),
            ("F", "1× or 3× speed"),
            ("M", "next mode"),
            ("R", "restart"),
            ("K", "keep the round as a recording"),
            ("L", "levels"),
            ("Esc", "menu"),
        ],
    ),
    (
        "Experiment",
        &[
            ("Click", "inspect and follow a body"),
            ("Drag", "move a body, or the camera"),
            ("Wheel", "zoom (or + and -); 0 resets the camera"),
            ("T", if cfg!(target_family = "wasm") { "tuning panel" } else { "tuning panel; Ctrl+S saves" }),
            ("O", "overlays and their legend"),
            ("C", "compare: split, ghost, off"),
            ("Tab", "timeline"),
            ("P", "pause"),
            (".", "one step"),
            ("[ ]", "slower, faster"),
        ],
    ),
];

pub fn read_keys(
    keyboard: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    mut session: ResMut<Session>,
    mut idle_for: Local<f32>,
) {
    use KeyCode::*;
    let has_modifier = keyboard.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight])
        || keyboard.any_just_released([ControlLeft, ControlRight]);
    if has_modifier && keyboard.just_pressed(KeyS) && session.tuning.has_changes() {
        session.save();
    }
    let is_heard = !has_modifier && !session.tools.is_typing;
    // A tap that begins and ends within one frame still counts.
    let held =
        |keys: &[KeyCode]| is_heard && keys.iter().any(|&key| keyboard.pressed(key) || keyboard.just_pressed(key));
    let axis = |more: [KeyCode; 2], less: [KeyCode; 2]| f32::from(held(&more)) - f32::from(held(&less));
    let keys = Keys {
        right: axis([KeyD, ArrowRight], [KeyA, ArrowLeft]),
        up: axis([KeyW, ArrowUp], [KeyS, ArrowDown]),
        handbrake: held(&[Space]),
    };
    for &key in keyboard.get_just_pressed().filter(|_| is_heard) {
        press(&mut session, key);
    }
    *idle_for = if keys == Keys::default() { *idle_for + time.delta_secs() } else { 0.0 };
    let has_route = session.level().setup.player.as_ref().is_some_and(|player| !player.car.errand.places.is_empty());
    let is_at_the_keys =
        *idle_for == 0.0 && keys != Keys::default() || session.keys.is_some() && !(has_route && *idle_for > IDLE_TIME);
    session.keys = (session.screen == Screen::Playing && is_at_the_keys).then_some(keys);
}

fn press(session: &mut Session, key: KeyCode) {
    use KeyCode::*;
    match (&session.screen, key) {
        (Screen::Ended { age: ..END_GUARD, .. }, _) => {}
        (Screen::Ended { .. }, Enter | NumpadEnter) => session.next_round(),
        (Screen::Title, Enter | NumpadEnter | Space)
        | (Screen::Playing | Screen::Menu | Screen::Ended { .. }, KeyR) => session.restart(),
        (Screen::Playing, Escape) if session.tools.selected.is_some() => session.select(None),
        (Screen::Playing, Escape) => session.screen = Screen::Menu,
        (Screen::Menu | Screen::Help | Screen::Levels | Screen::Unsaved(_), Escape)
        | (Screen::Help, F1)
        | (Screen::Levels, KeyL)
        | (Screen::Menu, Enter) => session.resume(),
        (Screen::Unsaved(_), _) => {}
        (_, KeyK) if !cfg!(target_family = "wasm") => session.keep_round(),
        (_, F1) => session.show(Screen::Help),
        (_, KeyL) => session.show(Screen::Levels),
        (Screen::Ended { .. }, Tab) => session.tools.timeline ^= true,
        (Screen::Playing, _) => press_while_playing(session, key),
        _ => {}
    }
}

fn press_while_playing(session: &mut Session, key: KeyCode) {
    use KeyCode::*;
    match key {
        KeyE => session.act(Action::Door),
        Digit1 | Numpad1 => session.act(Action::Buy(Item::Worker)),
        Digit2 | Numpad2 => session.act(Action::Buy(Item::Swordsman)),
        Digit3 | Numpad3 => session.act(Action::Buy(Item::TowerRate)),
        Digit4 | Numpad4 => session.act(Action::Buy(Item::TowerPower)),
        KeyH => session.toggle_home(),
        KeyM => session.switch_mode(),
        KeyC => session.cycle_comparison(),
        KeyT => session.tools.tuner ^= true,
        KeyO => session.tools.legend ^= true,
        Tab => session.tools.timeline ^= true,
        KeyP => session.clock.is_paused ^= true,
        Period => session.clock.step_once(),
        KeyF => session.clock.toggle_fast(),
        BracketLeft => session.clock.shift(-1),
        BracketRight => session.clock.shift(1),
        Equal | NumpadAdd => session.camera.zoom_by(1.0 / 1.5),
        Minus | NumpadSubtract => session.camera.zoom_by(1.5),
        Digit0 | Numpad0 => session.camera.reset(),
        _ => {}
    }
}
