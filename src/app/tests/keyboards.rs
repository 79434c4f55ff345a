//! Keyboards other than the American one, and the keys that the cards list.

use super::*;

impl User {
    /// Taps the key in this place, which on their keyboard types `typed`.
    fn types(&mut self, place: KeyCode, typed: &str) {
        [true, false].into_iter().for_each(|is_down| self.strikes(place, Key::Character(typed.into()), is_down));
        self.waits(0.1);
    }

    pub(super) fn reads(&mut self, wanted: &str) -> bool {
        (0..3).for_each(|_| self.frame(Vec::new()));
        self.texts.iter().any(|text| text.0.contains(wanted))
    }
}

fn plays(name: &str) -> User {
    let mut user = User::opens(Source::open(name).unwrap(), false);
    user.waits(0.1);
    user
}

#[test]
fn on_a_german_keyboard_plus_zooms_and_the_brackets_change_the_speed() {
    let mut user = plays("seek");
    let scale = user.session().views()[0].scale;
    user.types(KeyCode::BracketRight, "+");
    assert!(user.session().views()[0].scale > scale && user.session().clock.speed == 1.0);
    user.sets(KeyCode::AltRight, true);
    user.types(KeyCode::Digit9, "]");
    assert!(user.session().clock.speed > 1.0);
}

#[test]
fn on_a_french_keyboard_m_switches_the_mode_z_drives_and_the_digits_need_no_shift() {
    let mut user = plays("crosswalk");
    user.types(KeyCode::KeyM, ",");
    assert_eq!(user.session().round().sim().mode(), Some(Mode::Force));
    user.types(KeyCode::Semicolon, "m");
    assert_eq!(user.session().round().sim().mode(), Some(Mode::Kinematic));
    user.strikes(KeyCode::KeyW, Key::Character("z".into()), true);
    user.waits(0.1);
    assert_eq!(user.session().keys.map(|keys| keys.up), Some(1.0));

    let mut user = plays("slimes");
    user.types(KeyCode::Digit1, "&");
    assert_eq!(user.session().round().sim().crowd().walkers().len(), 1);
}

#[test]
fn on_a_russian_keyboard_shortcuts_keep_their_american_places() {
    let mut user = plays("seek");
    user.types(KeyCode::KeyP, "з");
    assert!(user.session().clock.is_paused);
}

#[test]
fn on_colemak_braking_does_not_restart_the_round_but_with_shift_it_does() {
    let mut user = plays("crosswalk");
    user.waits(1.0);
    user.types(KeyCode::KeyS, "r");
    assert!(user.session().round().sim().time() > 1.0);
    user.sets(KeyCode::ShiftLeft, true);
    user.types(KeyCode::KeyS, "R");
    assert!(user.session().round().sim().time() < 1.0);
}

#[test]
fn the_help_card_lists_only_the_keys_of_its_level() {
    for (level, expected) in [("crosswalk", [true, false]), ("slimes", [false, true]), ("seek", [false, false])] {
        let mut user = plays(level);
        user.taps(KeyCode::F1);
        assert_eq!(["handbrake", "workers home"].map(|meaning| user.reads(meaning)), expected, "{level}");
        assert!(user.reads("tuning panel"));
    }
}
