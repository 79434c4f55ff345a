//! Small screens, and fingers.

use egui::{Pos2, TouchPhase, vec2};

use super::*;
use crate::app::session::{Device, Exhibit};

/// The embed's own size in a page with margins on the narrowest phone, upright and sideways, and in a
/// 700 pixel column; a larger phone's whole screen; and 16:9 on a phone.
const SIZES: [egui::Vec2; 5] =
    [vec2(304.0, 460.0), vec2(552.0, 288.0), vec2(700.0, 460.0), vec2(390.0, 844.0), vec2(374.0, 210.0)];

impl User {
    fn holds_a_phone(source: Source, size: egui::Vec2, intro: bool) -> Self {
        let (mut user, _) = Self::visits(Exhibit { source, ..default() }, intro);
        (user.size, user.session().device) = (size, Device::Touch);
        user
    }

    fn looks_a_while(&mut self) {
        (0..10).for_each(|_| self.frame(Vec::new()));
    }

    /// Where a text is that can be read without scrolling, and that the page's button does not cover.
    fn can_read(&mut self, wanted: &str) -> egui::Rect {
        self.looks_a_while();
        let found = self.legible.iter().rfind(|text| text.0.trim().starts_with(wanted));
        let rect = found.unwrap_or_else(|| panic!("`{wanted}` is not in view in {}", self.size)).1;
        assert!(rect.right() < self.size.x - 36.0 || rect.top() > 36.0, "`{wanted}` is in the corner of {}", self.size);
        rect
    }

    /// Nothing that was drawn from the text `first` on is printed over other words, or reaches past a side.
    fn sees_no_overprint_from(&mut self, first: &str) {
        self.can_read(first);
        let from = |texts: &[(String, egui::Rect)]| texts.iter().rposition(|text| text.0.starts_with(first)).unwrap();
        let texts = &self.legible[from(&self.legible)..];
        for (one, other) in texts.iter().flat_map(|one| texts.iter().map(move |other| (one, other))) {
            assert!(one.0 == other.0 || !one.1.shrink(1.0).intersects(other.1), "{one:?} {other:?} in {}", self.size);
        }
        for text in self.texts[from(&self.texts)..].iter().filter(|text| !text.0.is_empty()) {
            assert!(text.1.left() >= 0.0 && text.1.right() <= self.size.x, "{text:?} in {}", self.size);
        }
    }

    fn touches(&mut self, finger: u64, phase: TouchPhase, pos: Pos2) {
        let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(finger));
        self.frame(vec![egui::Event::Touch { device_id, id, phase, pos, force: None }]);
    }

    /// Puts a thumb on the stick, and returns its middle.
    fn grips_the_stick(&mut self) -> Pos2 {
        self.looks_a_while();
        let middle = self.session().claimed[0].center();
        self.touches(0, TouchPhase::Start, middle);
        middle
    }

    fn van(&mut self) -> (Vec2, f32) {
        let (_, van) = self.session().round().sim().player().unwrap();
        (van.position(), van.chassis.velocity.length())
    }
}

#[test]
fn every_card_shows_its_buttons_and_prints_nothing_over_anything_at_any_size() {
    for (size, device) in SIZES.into_iter().flat_map(|size| [(size, Device::Touch), (size, Device::Keyboard)]) {
        for (name, title) in [("crosswalk", "Crosswalk"), ("slimes", "Slime defence"), ("downtown", "Downtown")] {
            let mut user = User::holds_a_phone(Source::open(name).unwrap(), size, true);
            user.session().device = device;
            user.can_read("Start");
            user.sees_no_overprint_from(title);
            for (card, button, first) in
                [(Screen::Menu, "Resume", "Resume"), (Screen::Help, "Back", "Play"), (Screen::Levels, "Back", "Levels")]
            {
                user.session().show(card);
                user.can_read(button);
                user.sees_no_overprint_from(first);
            }
        }
    }
}

#[test]
fn the_timeline_of_two_runs_fits_the_narrowest_phone() {
    let mut user = User::holds_a_phone(Source::open("downtown").unwrap(), SIZES[0], false);
    user.taps(KeyCode::KeyC);
    user.sees_no_overprint_from("Pause");
}

#[test]
fn the_end_card_shows_the_score_and_the_next_round_at_any_size() {
    for size in SIZES {
        let mut user = User::holds_a_phone(Source::open("crosswalk").unwrap().with("biscuits.clock=1"), size, false);
        user.waits(3.0);
        user.can_read("0 points");
        user.sees_no_overprint_from("Time's up!");
        let next = user.can_read("Next round");
        user.clicks_at(next.center());
        assert_eq!(user.session().seed, 2);
    }
}

#[test]
fn the_whole_shop_is_in_view_and_leaves_most_of_a_small_screen_to_the_meadow() {
    for size in SIZES {
        let mut user = User::holds_a_phone(Source::open("slimes").unwrap(), size, false);
        let names =
            ["Worker", "Swordsman", "Tower rate", "Tower power", "Home", "Next wave", "Speed", "castle", "Menu"];
        // On the very smallest, a button has only its icon and its price or state.
        let names = if size.y < 250.0 { &["18", "at work", "1×", "castle", "Menu"] } else { &names[..] };
        let places: Vec<_> = names.iter().map(|name| user.can_read(name)).collect();
        user.sees_no_overprint_from("Menu");
        let stage = user.session().stage;
        assert!(places.iter().all(|place| !place.intersects(stage)), "{size}");
        assert!(stage.size().min_elem() >= 0.6 * size.min_elem(), "{stage}");
        user.clicks_at(places[0].center());
        user.waits(0.1);
        assert_eq!(user.session().round().sim().crowd().walkers().len(), 1);
    }
}

#[test]
fn the_van_goes_where_the_stick_points_and_stops_when_it_is_let_go() {
    let field = || Source::from_text("field.toml", "[player]\nat = [0, 0]");
    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::new(-0.6, -0.8)] {
        let mut user = User::holds_a_phone(field(), SIZES[0], false);
        let thumb = user.grips_the_stick() + 60.0 * vec2(way.x, -way.y);
        user.touches(0, TouchPhase::Move, thumb);
        user.waits(6.0);
        let (from, _) = user.van();
        user.waits(1.0);
        assert!((user.van().0 - from).dot(way) > 10.0 && (user.van().0 - from).perp_dot(way).abs() < 1.0, "{way}");
        user.touches(0, TouchPhase::End, thumb);
        user.waits(3.5);
        assert!(user.van().1 < 0.1, "{way}");
    }
}

#[test]
fn a_second_finger_works_the_buttons_while_the_thumb_holds_the_stick() {
    let mut user = User::holds_a_phone(Source::open("crosswalk").unwrap(), SIZES[0], false);
    let thumb = user.grips_the_stick() + vec2(12.0, 0.0);
    user.touches(0, TouchPhase::Move, thumb);
    let slide = user.can_read("Slide").center();
    user.touches(1, TouchPhase::Start, slide);
    user.looks_a_while();
    assert!(user.session().keys.is_some_and(|keys| keys.handbrake && keys.up > 0.0));
    let door = user.can_read("Get out").center();
    user.touches(2, TouchPhase::Start, door);
    user.can_read("Get in");
    assert!(user.session().keys.is_some_and(|keys| keys.right > 0.0 && keys.up == 0.0));
}

#[test]
fn a_view_that_was_dragged_away_is_brought_back_with_a_tap() {
    let mut user = User::holds_a_phone(Source::open("crosswalk").unwrap(), SIZES[0], false);
    assert!(!user.reads("Reset view"));
    user.session().camera.pan(Vec2::X * 500.0);
    user.clicks("Reset view");
    user.waits(3.0);
    let (van, _) = user.van();
    assert!(user.session().views()[0].centre.distance(van) < 1.0 && !user.reads("Reset view"));
}

#[test]
fn the_tools_leave_half_of_an_upright_phone_to_the_town_and_close_by_touch() {
    for (tool, heading, close) in [("Tuning panel", "Tuning", "Close"), ("Paint the town", "Painter", "Play")] {
        let mut user = User::holds_a_phone(Source::open("downtown").unwrap(), SIZES[0], false);
        user.clicks("Menu");
        user.looks_a_while();
        user.clicks(tool);
        user.can_read(heading);
        let stage = user.session().stage;
        assert!(stage.width() == SIZES[0].x && stage.height() > 0.4 * SIZES[0].y, "{stage}");
        user.clicks(close);
        assert!(!user.session().tools.tuner && !user.session().painter.is_open);
    }
}
