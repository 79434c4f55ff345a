//! What is heard, taken from the mixer as a sound card would take it.

use super::*;
use crate::app::{
    session::Preferences,
    sound::{Mixer, conduct},
};

/// Samples in a second.
const RATE: usize = 12_000;
const VAN: &str = "[player]\nat = [0, 0]\n";

struct Hearer {
    user: User,
    mixer: Mixer,
}

impl Hearer {
    fn of(source: Source) -> Self {
        Self { user: User::opens(source, false), mixer: Mixer::default() }
    }

    fn in_level(text: &str) -> Self {
        Self::of(Source::from_text("level.toml", text))
    }

    fn listens(&mut self, seconds: f32) -> Vec<Vec2> {
        let frame = |_| {
            self.user.app.update();
            conduct(self.user.session(), &mut self.mixer);
            (0..RATE / 60).map(|_| self.mixer.next(RATE as f32)).collect::<Vec<_>>()
        };
        (0..(seconds * 60.0) as u32).flat_map(frame).collect()
    }
}

/// The greatest level on the left and on the right.
fn peaks(samples: &[Vec2]) -> Vec2 {
    samples.iter().fold(Vec2::ZERO, |most, sample| most.max(sample.abs()))
}

/// The strongest pitch between two, in Hz, and its level on the left.
fn strongest(samples: &[Vec2], pitches: std::ops::Range<u16>) -> (u16, f32) {
    let level = |pitch: u16| {
        let turn =
            |index: usize| Vec2::from_angle(std::f32::consts::TAU * f32::from(pitch) * index as f32 / RATE as f32);
        2.0 * samples.iter().enumerate().map(|(index, sample)| turn(index) * sample.x).sum::<Vec2>().length()
            / samples.len() as f32
    };
    pitches.map(|pitch| (pitch, level(pitch))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

/// Someone on foot, and a car that rolls into a wall `east` metres from them.
fn crash(east: f32, speed: f32) -> Vec2 {
    let car = format!("[[car]]\nprofile = 'reckless'\nat = [{east}, 0]\nheading = 'north'\nspeed = {speed}\n");
    let wall = format!("[[obstacle]]\nat = [{east}, -2.7]\nsize = [6, 1]");
    peaks(&Hearer::in_level(&format!("{VAN}on_foot = true\n{car}{wall}")).listens(0.4))
}

#[test]
fn the_engine_rises_with_the_speed_and_the_tyres_squeal_in_a_slide() {
    let mut hearer = Hearer::in_level(VAN);
    let idle = strongest(&hearer.listens(1.0)[RATE / 2..], 30..200);
    hearer.user.sets(KeyCode::KeyW, true);
    let driving = hearer.listens(5.0).split_off(9 * RATE / 2);
    let fast = strongest(&driving, 30..200);
    assert!(fast.0 > 2 * idle.0 && fast.1 > idle.1 && idle.1 > 0.005, "{idle:?} {fast:?}");
    hearer.user.sets(KeyCode::Space, true);
    let sliding = hearer.listens(0.5);
    assert!(strongest(&sliding, 950..1100).1 > 5.0 * strongest(&driving, 950..1100).1);
}

#[test]
fn a_crash_is_louder_by_its_force_and_its_nearness_and_comes_from_its_side() {
    let (hard, soft, far, left) = (crash(20.0, 15.0), crash(20.0, 4.0), crash(70.0, 15.0), crash(-20.0, 15.0));
    assert!(hard.y > 2.0 * soft.y && hard.y > 2.0 * far.y && far.y > 0.0, "{hard} {soft} {far}");
    assert!(hard.y > 1.5 * hard.x && left.x > 1.5 * left.y, "{hard} {left}");
}

#[test]
fn a_driver_whom_the_player_holds_up_sounds_its_horn_after_a_while() {
    let street = "[map]\ntiles = '..........'\n[profiles.safe]\npatience = 60\novertakes = false\n";
    let mut hearer =
        Hearer::in_level(&format!("{street}[player]\nat = [3, 0.25]\non_foot = true\n[[car]]\nat = [2.4, 0.25]"));
    assert!(peaks(&hearer.listens(1.5)).x < 0.02);
    assert!(peaks(&hearer.listens(5.0)).x > 0.08);
}

#[test]
fn a_hunter_grows_louder_as_it_comes() {
    let approach = |profile: &str| {
        let car = format!("[[car]]\nprofile = '{profile}'\nat = [0, -40]\nheading = 'south'\nspeed = 10");
        let mut hearer = Hearer::in_level(&format!("{VAN}on_foot = true\n{car}"));
        [1.0, 1.5].map(|seconds| peaks(&hearer.listens(seconds)).x)
    };
    let (hunter, passer_by) = (approach("murderous"), approach("reckless"));
    assert!(hunter[1] > 1.5 * hunter[0] && hunter[1] > 2.0 * passer_by[1], "{hunter:?} {passer_by:?}");
}

#[test]
fn the_shop_and_the_fight_are_heard_and_an_empty_meadow_is_not() {
    let mut hearer = Hearer::of(Source::open("slimes").unwrap());
    assert_eq!(peaks(&hearer.listens(1.0)), Vec2::ZERO);
    // The second is refused.
    for key in [KeyCode::Digit2, KeyCode::Digit2, KeyCode::KeyN] {
        hearer.user.taps(key);
        assert!(peaks(&hearer.listens(0.3)).x > 0.04, "{key:?}");
        hearer.listens(1.0);
    }
    let fight = peaks(&hearer.listens(30.0));
    assert!(fight.x > 0.04 && matches!(hearer.user.session().round().game(), Game::Slimes(game) if game.kills > 0));
}

#[test]
fn loading_a_box_is_heard_over_the_engine() {
    let level = |bakery: i32| format!("{VAN}[biscuits]\nbakery = [{bakery}, 0]\ndoors = [[90, 0]]");
    let [at_the_bakery, away] = [0, 50].map(|bakery| peaks(&Hearer::in_level(&level(bakery)).listens(1.0)).x);
    assert!(at_the_bakery > 2.0 * away, "{at_the_bakery} {away}");
}

#[test]
fn a_rewind_a_pause_and_the_mute_are_silent() {
    let silencers: [fn(&mut User); 3] = [
        |user| (user.session().clock.seeking, user.session().clock.is_paused) = (Some(10), true),
        |user| user.taps(KeyCode::Escape),
        |user| user.taps(KeyCode::KeyV),
    ];
    for (index, silence) in silencers.into_iter().enumerate() {
        let mut hearer = Hearer::in_level(VAN);
        assert!(peaks(&hearer.listens(1.0)).x > 0.01);
        silence(&mut hearer.user);
        assert!(peaks(&hearer.listens(1.0)[RATE / 2..]).x < 1e-4, "{index}");
    }
}

#[test]
fn the_volume_and_the_mute_are_remembered_and_a_damaged_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data/preferences.json");
    let mut user = User::opens(Source::open("seek").unwrap(), false);
    user.session().preferences = Preferences::at(Some(path.clone()));
    use KeyCode::{ArrowLeft, ArrowUp, Escape, KeyV};
    [Escape, ArrowUp, ArrowUp, ArrowLeft, ArrowLeft, KeyV].into_iter().for_each(|key| user.taps(key));
    let later = Preferences::at(Some(path.clone()));
    assert_eq!((later.kept.volume, later.kept.muted, later.gain()), (50, true, 0.0));

    fs::write(&path, "damaged").unwrap();
    user.taps(KeyV);
    user.finds("That was not kept");
    assert!(user.session().preferences.gain() == 0.25 && fs::read_to_string(&path).unwrap() == "damaged");
}
