//! The picker, medals, and whether everything fits the window.

use super::*;
use crate::app::session::Preferences;

const SMALLEST: egui::Vec2 = egui::vec2(800.0, 600.0);

impl User {
    /// Every plate and card is inside the window and clear of the others, and holds all of its text.
    fn sees_nothing_overlap(&mut self, what: &str) {
        (0..4).for_each(|_| self.frame(Vec::new()));
        let window = egui::Rect::from_min_size(egui::Pos2::ZERO, self.size);
        let has_card = self.session().screen != Screen::Playing;
        let order = if has_card { egui::Order::Foreground } else { egui::Order::Middle };
        let areas: Vec<_> = self.egui.memory(|memory| {
            let layers = memory.areas().visible_layer_ids().into_iter().filter(|layer| layer.order == order);
            layers.filter_map(|layer| memory.area_rect(layer.id)).collect()
        });
        // A level without a game has only strips.
        assert!(!areas.is_empty() || !has_card && matches!(self.session().round().game(), Game::Sandbox), "{what}");
        for (index, area) in areas.iter().enumerate() {
            assert!(window.contains_rect(*area), "{what}: {area}");
            assert!(areas[..index].iter().all(|other| !other.intersects(*area)), "{what}: {areas:?}");
        }
        for (text, rect) in &self.texts {
            assert!(window.shrink(6.0).contains_rect(*rect), "{what}: `{text}` is cut off");
        }
    }
}

#[test]
fn no_card_or_plate_overlaps_or_is_cut_off_in_a_small_window() {
    for name in ["crosswalk", "bypass", "slimes", "test-track", "downtown"] {
        let mut user = User::opens(Source::open(name).unwrap(), true);
        user.size = SMALLEST;
        user.sees_nothing_overlap(&format!("the title of {name}"));
        for key in [KeyCode::Enter, KeyCode::F1, KeyCode::Escape, KeyCode::Escape, KeyCode::Escape, KeyCode::KeyC] {
            user.taps(key);
            user.sees_nothing_overlap(&format!("{name} after {key:?}"));
        }
    }
}

#[test]
fn a_long_notice_keeps_off_the_plates_and_the_middle() {
    for size in [SMALLEST, egui::vec2(1280.0, 720.0)] {
        let mut user = User::opens(Source::open("crosswalk").unwrap(), false);
        user.size = size;
        user.session().tell("Saved /home/somebody/games/jaywalk/crosswalk-12345.recording.json");
        let notice = user.finds("Saved");
        let middle = egui::Rect::from_center_size((size / 2.0).to_pos2(), size * egui::vec2(0.25, 0.5));
        let mut others = user.texts.iter().filter(|text| !text.0.starts_with("Saved"));
        assert!(others.all(|text| !text.1.intersects(notice)) && !notice.intersects(middle), "{notice} in {size}");
        user.sees_nothing_overlap("with a notice");
    }
}

#[test]
fn the_end_card_shows_the_medal_that_was_won_and_fits_a_small_window() {
    let game = "[player]\nat = [0, 0]\n[biscuits]\nbakery = [0, 0]\ndoors = [[1, 0]]\nmax_load = 1\nclock = 2\ntime_bonus = 0\n";
    let mut user = User::opens(
        Source::from_text("a.toml", &format!("{game}[medals]\nbronze = 100\nsilver = 200\ngold = 300")),
        false,
    );
    user.size = SMALLEST;
    user.waits(1.0);
    user.finds("Silver at 200");
    user.waits(3.0);
    user.finds("Silver medal");
    user.sees_nothing_overlap("the end card");
}

#[test]
fn the_picker_lists_games_then_recent_and_own_levels_then_demonstrations() {
    let (here, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let level = |name: &str| format!("name = '{name}'\n[player]\nat = [0, 0]");
    let far = elsewhere.path().join("far.toml");
    fs::write(&far, level("Far away")).unwrap();
    fs::write(here.path().join("mine.toml"), level("My town")).unwrap();
    fs::write(here.path().join("Cargo.toml"), "[package]\nname = 'x'").unwrap();
    fs::write(here.path().join("drivers.toml"), "[profiles.safe]\nmax_speed = 3").unwrap();
    let preferences = || Preferences::at(Some(elsewhere.path().join("preferences.json")));
    let mut user = User::opens(Source::open("seek").unwrap(), false);
    user.session().preferences = preferences();
    user.session().leave(Leaving::Open(far.display().to_string()));

    let mut user = User::opens(Source::open("seek").unwrap(), false);
    (user.session().preferences, user.session().folder) = (preferences(), here.path().into());
    user.taps(KeyCode::KeyL);
    let listed: Vec<_> =
        user.session().menu.shelf.iter().map(|entry| format!("{}: {}", entry.section, entry.title())).collect();
    assert_eq!(
        listed[3..7],
        ["Games: Slime defence", "Recent: Far away", "In this folder: My town", "Demonstrations: Downtown"]
    );
    assert_eq!(listed.len(), crate::level::BUNDLED.len() + 2);
    user.finds("Games");
    [KeyCode::ArrowDown, KeyCode::ArrowDown, KeyCode::Enter].into_iter().for_each(|key| user.taps(key));
    assert_eq!(user.session().level().name(), "My town");
}

#[test]
fn a_looping_car_gets_a_lap_board_and_a_bus_does_not() {
    for (look, has_board) in [("racer", true), ("bus", false)] {
        let text =
            format!("[profiles.safe]\nlook = '{look}'\n[[car]]\nat = [0, 0]\nroute = [[40, 0], [0, 40]]\nloop = true");
        assert_eq!(User::opens(Source::from_text("a.toml", &text), false).reads("THIS LAP"), has_board);
    }
}
