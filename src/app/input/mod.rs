//! From the keyboard and gamepads to the session. Shortcuts follow the letters on the keys, and W A S D their places.

mod layout;
mod pad;
#[cfg(any(feature = "gamepad", windows, target_os = "macos", target_family = "wasm"))]
mod pad_device;
mod shortcuts;
mod thumb;

#[cfg(test)]
pub use pad::Button;
pub use pad::Pad;
pub use shortcuts::{Heading, Shortcut, shortcuts_of};
pub use thumb::Thumbs;

use bevy::{input::keyboard::KeyboardInput, prelude::*};

use super::session::{Device, END_GUARD, Screen, Session};
use crate::sim::Keys;
use layout::Modifiers;

/// Seconds without a key after which a player that has a route goes back to it.
const IDLE_TIME: f32 = 8.0;

/// The places of the keys that move the player.
const UP: [KeyCode; 2] = [KeyCode::KeyW, KeyCode::ArrowUp];
const LEFT: [KeyCode; 2] = [KeyCode::KeyA, KeyCode::ArrowLeft];
const DOWN: [KeyCode; 2] = [KeyCode::KeyS, KeyCode::ArrowDown];
const RIGHT: [KeyCode; 2] = [KeyCode::KeyD, KeyCode::ArrowRight];

/// Feeds the [`Pad`] from real ones, in a build that can.
pub fn devices(_app: &mut App) {
    #[cfg(any(feature = "gamepad", windows, target_os = "macos", target_family = "wasm"))]
    pad_device::plugin(_app);
}

pub fn read_keys(
    keyboard: Res<ButtonInput<KeyCode>>,
    mut strokes: MessageReader<KeyboardInput>,
    mut pad: ResMut<Pad>,
    time: Res<Time<Real>>,
    mut session: ResMut<Session>,
    mut idle_for: Local<f32>,
) {
    let modifiers = Modifiers::of(&keyboard);
    let is_typing = session.tools.is_typing;
    let is_new =
        |stroke: &&KeyboardInput| stroke.state.is_pressed() && !stroke.repeat && keyboard.just_pressed(stroke.key_code);
    for stroke in strokes.read().filter(is_new).filter(|_| modifiers.control || !is_typing) {
        session.device = Device::Keyboard;
        // Dvorak and Colemak have the letters of shortcuts in these places.
        let moves_player = [UP, LEFT, DOWN, RIGHT].as_flattened().contains(&stroke.key_code)
            && session.screen == Screen::Playing
            && session.level().setup.player.is_some();
        if session.capture.clip.is_none() && (!moves_player || modifiers.control || modifiers.shift) {
            layout::names(stroke, modifiers)
                .iter()
                .any(|name| super::painter::press(&mut session, name, modifiers.shift) || press(&mut session, name));
        }
    }
    pad.press_buttons(&mut session);
    // A tap that begins and ends within one frame still counts.
    let is_down = |&key: &KeyCode| keyboard.pressed(key) || keyboard.just_pressed(key);
    let held = |keys: &[KeyCode]| !modifiers.control && !is_typing && keys.iter().any(is_down);
    let axis = |more: [KeyCode; 2], less: [KeyCode; 2]| f32::from(held(&more)) - f32::from(held(&less));
    let keys = Keys { right: axis(RIGHT, LEFT), up: axis(UP, DOWN), handbrake: held(&[KeyCode::Space]) };
    let is_on_foot = session.round().sim().player().is_some_and(|(_, player)| player.is_on_foot());
    let keys = if keys == Keys::default() { pad.keys(is_on_foot) } else { keys };
    let keys = if keys == Keys::default() { session.thumb_keys() } else { keys };
    *idle_for = if keys == Keys::default() { *idle_for + time.delta_secs() } else { 0.0 };
    let has_route = session.level().setup.player.as_ref().is_some_and(|player| !player.car.errand.places.is_empty());
    let is_at_the_keys =
        *idle_for == 0.0 && keys != Keys::default() || session.keys.is_some() && !(has_route && *idle_for > IDLE_TIME);
    session.keys = (session.screen == Screen::Playing && is_at_the_keys).then_some(keys);
}

/// Does what the key with this name does now, and says whether it has a meaning.
fn press(session: &mut Session, key: &str) -> bool {
    let has_card = !session.choices().is_empty();
    match (&session.screen, key) {
        (Screen::Ended { age: ..END_GUARD, .. }, _) => {}
        (Screen::Title, "Space") | (Screen::Menu, "R") => session.restart(),
        (Screen::Playing, "Esc") if session.tools.selected.is_some() => session.select(None),
        (Screen::Menu | Screen::Help | Screen::Levels | Screen::Unsaved(_), "Esc")
        | (Screen::Help, "F1")
        | (Screen::Levels, "L") => session.resume(),
        (_, "Enter") if has_card => session.choose(session.cursor()),
        (_, "Up") if has_card => session.move_cursor(IVec2::NEG_Y),
        (_, "Down") if has_card => session.move_cursor(IVec2::Y),
        (_, "Left") if has_card => session.move_cursor(IVec2::NEG_X),
        (_, "Right") if has_card => session.move_cursor(IVec2::X),
        (Screen::Unsaved(_), _) => {}
        _ => return shortcuts::press(session, key),
    }
    true
}
