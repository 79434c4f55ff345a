//! What a key is called on the user's own keyboard.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::{ButtonInput, KeyCode},
};

/// The last Latin letter in Unicode's main blocks.
const LAST_LATIN: char = '\u{24f}';

/// The keys that change what other keys mean.
#[derive(Clone, Copy)]
pub(super) struct Modifiers {
    /// Ctrl, or Cmd.
    pub control: bool,
    pub shift: bool,
    /// AltGr, or Option.
    alt: bool,
}

impl Modifiers {
    pub fn of(keyboard: &ButtonInput<KeyCode>) -> Self {
        use KeyCode::*;
        // On a slow frame, a modifier may be up again by the time that its key is read.
        let is_down = |keys: [KeyCode; 2]| keyboard.any_pressed(keys) || keyboard.any_just_released(keys);
        Self {
            control: is_down([ControlLeft, ControlRight]) || is_down([SuperLeft, SuperRight]),
            shift: is_down([ShiftLeft, ShiftRight]),
            alt: is_down([AltLeft, AltRight]),
        }
    }
}

/// The names that a stroke may go by, such as `M`, `+`, `Tab` or `Ctrl+S`; the likeliest first.
pub(super) fn names(stroke: &KeyboardInput, modifiers: Modifiers) -> Vec<String> {
    let place = american_name(stroke.key_code);
    let names = match &stroke.logical_key {
        // A keyboard for another script has the American letters printed beside its own.
        Key::Character(typed) if typed.chars().any(|letter| letter.is_alphabetic() && letter > LAST_LATIN) => {
            vec![place]
        }
        // French and Czech keyboards show the digits, but type them only with Shift.
        Key::Character(typed) if place.parse::<u8>().is_ok() && !modifiers.alt => vec![place, typed.to_string()],
        Key::Character(typed) if typed == "=" => vec!["+".into()],
        Key::Character(typed) if typed == " " => vec!["Space".into()],
        Key::Character(typed) => vec![typed.to_uppercase()],
        Key::Dead(_) => Vec::new(),
        Key::Escape => vec!["Esc".into()],
        _ => vec![place],
    };
    names.into_iter().map(|name| if modifiers.control { format!("Ctrl+{name}") } else { name }).collect()
}

/// The name of the key in this place on an American keyboard.
fn american_name(place: KeyCode) -> String {
    use KeyCode::*;
    let name = format!("{place:?}");
    match place {
        Escape => "Esc",
        Period => ".",
        Comma => ",",
        BracketLeft => "[",
        BracketRight => "]",
        Equal | NumpadAdd => "+",
        Minus | NumpadSubtract => "-",
        _ => ["Key", "Digit", "Numpad", "Arrow"].iter().find_map(|kind| name.strip_prefix(kind)).unwrap_or(&name),
    }
    .to_owned()
}
