//! The window's own paths, from keys and clicks to the round, without a window.

mod cards;
mod keeping;
mod keyboards;
mod pads;
mod page;
mod painting;
mod panels;
mod phones;
mod sound;
mod walkers;

use std::{fs, path::Path, time::Duration};

use bevy::{
    input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_egui::egui;

use super::{
    Launch,
    session::{Leaving, Scores, Screen, Session},
};
use crate::{
    games::{
        Game,
        biscuits::{Courier, Nerve},
    },
    level::{Level, Source},
    motion::Mode,
};

/// Somebody at a window, at 60 frames a second.
struct User {
    app: App,
    egui: egui::Context,
    /// In points.
    size: egui::Vec2,
    /// The texts on screen, and where they are.
    texts: Vec<(String, egui::Rect)>,
    /// Those that are whole: not scrolled away, and inside the window.
    legible: Vec<(String, egui::Rect)>,
}

impl User {
    fn opens(source: Source, intro: bool) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, InputPlugin, super::play))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
            .insert_resource(Session::new(Launch {
                level: Level::new(source).unwrap(),
                seed: Some(1),
                intro,
                record: None,
                replay: None,
            }));
        Self {
            app,
            egui: egui::Context::default(),
            size: egui::vec2(1280.0, 720.0),
            texts: Vec::new(),
            legible: Vec::new(),
        }
    }

    fn session(&mut self) -> &mut Session {
        self.app.world_mut().resource_mut::<Session>().into_inner()
    }

    fn sets(&mut self, key_code: KeyCode, is_down: bool) {
        self.strikes(key_code, Key::Unidentified(NativeKey::Unidentified), is_down);
    }

    fn strikes(&mut self, key_code: KeyCode, logical_key: Key, is_down: bool) {
        let state = if is_down { ButtonState::Pressed } else { ButtonState::Released };
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    fn taps(&mut self, key: KeyCode) {
        self.sets(key, true);
        self.sets(key, false);
        self.app.update();
    }

    fn waits(&mut self, seconds: f32) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.app.update());
    }

    /// One frame with the panels laid out and the world drawn.
    fn frame(&mut self, events: Vec<egui::Event>) {
        self.app.update();
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.size)),
            events,
            ..default()
        };
        let session = self.app.world_mut().resource_mut::<Session>().into_inner();
        let mut output = self.egui.run_ui(input, |ui| super::ui::show(ui, session));
        output.textures_delta.clear();
        super::draw::session(session, &mut Vec::new());
        let text = |shape: &egui::Shape| {
            if let egui::Shape::Text(text) = shape {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect()))
            } else {
                None
            }
        };
        self.texts = output.shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect();
        let window = egui::Rect::from_min_size(egui::Pos2::ZERO, self.size);
        let whole = |clipped: &egui::epaint::ClippedShape| {
            text(&clipped.shape).filter(|text| clipped.clip_rect.intersect(window).expand(1.0).contains_rect(text.1))
        };
        self.legible = output.shapes.iter().filter_map(whole).collect();
    }

    fn finds(&mut self, wanted: &str) -> egui::Rect {
        (0..3).for_each(|_| self.frame(Vec::new()));
        self.texts
            .iter()
            .find(|text| text.0.contains(wanted))
            .unwrap_or_else(|| panic!("`{wanted}` is not on screen"))
            .1
    }

    fn clicks_at(&mut self, pos: egui::Pos2) {
        self.frame(vec![egui::Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.frame(vec![egui::Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: default(),
            }]);
        }
        self.frame(Vec::new());
    }

    fn clicks(&mut self, text: &str) {
        let rect = self.finds(text);
        self.clicks_at(rect.center());
    }

    fn safe_speed(&mut self) -> f32 {
        self.session().round().sim().profiles()[0].1.max_speed
    }
}

/// Saves as editors do that write a new file and rename it over the old.
fn save_by_renaming(path: &Path, text: &str) {
    fs::write(path.with_extension("new"), text).unwrap();
    fs::rename(path.with_extension("new"), path).unwrap();
}

#[test]
fn a_whole_delivery_is_played_with_the_keyboard_from_title_card_to_end_card() {
    let quiet = [
        "traffic.0.count=0",
        "traffic.1.count=0",
        "pedestrians.0.count=0",
        "biscuits.calm=600",
        "biscuits.doors=[[20, 19]]",
        "biscuits.clock=60",
        "biscuits.time_bonus=0",
    ];
    let mut user =
        User::opens(quiet.iter().fold(Source::open("crosswalk").unwrap(), |source, set| source.with(set)), true);
    user.finds("Start");
    user.taps(KeyCode::Enter);
    let (mut courier, mut owed, mut has_walked) = (Courier::new(Nerve::IgnoresTraffic), Vec2::ZERO, false);
    while user.session().screen == Screen::Playing {
        let round = user.session().round();
        let Game::Biscuits(game) = round.game() else { unreachable!() };
        let (keys, uses_door) = courier.play(round.sim(), game);
        has_walked |= round.sim().empty_van().is_some();
        // Keys are on or off, so half a turn of the wheel is a key that is down half of the time.
        let speed = round.sim().player().map_or(0.0, |(id, van)| van.seen(id).forward_speed() / 16.0);
        let pedal = if round.sim().empty_van().is_some() { keys.up } else { 20.0 * (keys.up - speed) };
        owed += Vec2::new(keys.right, pedal).clamp(Vec2::NEG_ONE, Vec2::ONE);
        let held = owed.round();
        owed -= held;
        for (key, is_down) in [
            (KeyCode::KeyD, held.x > 0.0),
            (KeyCode::KeyA, held.x < 0.0),
            (KeyCode::ArrowUp, held.y > 0.0),
            (KeyCode::KeyS, held.y < 0.0),
            (KeyCode::KeyE, uses_door),
        ] {
            user.sets(key, is_down);
        }
        user.app.update();
    }
    assert!(
        has_walked
            && matches!(user.session().round().game(), Game::Biscuits(game) if game.delivered >= 2 && game.score >= 400)
    );

    user.taps(KeyCode::Enter);
    user.finds("Time's up!");
    user.waits(1.5);
    user.taps(KeyCode::Enter);
    assert_eq!((user.session().screen.clone(), user.session().seed), (Screen::Playing, 2));
}

#[test]
fn a_level_is_edited_reloaded_tuned_with_a_slider_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) =
        (folder.path().join("mine.toml"), crate::level::TEMPLATE.replace("\r\n", "\n").replace('\n', "\r\n"));
    fs::write(&path, &text).unwrap();
    let mut user = User::opens(Source::open(path.to_str().unwrap()).unwrap(), false);
    user.waits(2.0);

    let edited = text.replace("max_speed = 8.0", "max_speed = 5.25");
    save_by_renaming(&path, &edited);
    user.waits(0.5);
    assert!(user.safe_speed() == 5.25 && user.session().round().sim().time() > 2.0);

    save_by_renaming(&path, &text.replace("max_speed", "max_sped"));
    user.waits(0.5);
    user.finds("did you mean `max_speed`");
    assert_eq!(user.safe_speed(), 5.25);

    let edited = edited.replace("#.............#", "#......=......#");
    save_by_renaming(&path, &edited);
    user.waits(0.5);
    assert!(user.session().round().sim().time() < 0.5 && user.session().tuning.error.is_none());

    user.taps(KeyCode::KeyT);
    let number = user.finds("5.25");
    user.clicks_at(number.center() - egui::vec2(60.0, 0.0));
    let tuned = user.safe_speed();
    assert_ne!(tuned, 5.25);
    user.finds("• max_speed");

    user.session().leave(Leaving::Quit);
    user.finds("Save your changes?");
    user.clicks("Cancel");
    let save = user.finds("Reset all").right_center() + egui::vec2(36.0, 0.0);
    user.clicks_at(save);
    assert_eq!(fs::read_to_string(&path).unwrap(), edited.replace("5.25", &format!("{tuned:?}")));
    assert!(!user.session().tuning.has_changes() && !user.session().has_quit);
}

#[test]
fn the_game_speed_does_not_change_the_run() {
    let hash = |is_fast: bool| {
        let mut user = User::opens(Source::open("slimes").unwrap(), false);
        user.session().clock.speed = if is_fast { 3.0 } else { 1.0 };
        user.waits(45.0);
        user.taps(KeyCode::KeyP);
        user.session().clock.seeking = Some(1200);
        user.waits(1.0);
        (user.session().round().steps(), user.session().round().state_hash())
    };
    assert_eq!(hash(false), hash(true));
}

#[test]
fn the_shop_is_worked_with_the_mouse() {
    let mut user = User::opens(Source::open("slimes").unwrap(), false);
    user.clicks("Worker");
    user.clicks("Swordsman");
    user.finds("Not enough gold");
    assert_eq!(user.session().round().sim().crowd().walkers().len(), 1);
}

#[test]
fn the_same_keys_drive_both_sides_of_a_comparison_in_step() {
    let mut user = User::opens(Source::open("crosswalk").unwrap(), false);
    user.taps(KeyCode::KeyC);
    user.sets(KeyCode::KeyW, true);
    user.waits(1.0);
    user.finds("mean speed");
    let sides: Vec<_> = user
        .session()
        .panes
        .iter()
        .map(|pane| {
            (pane.round().steps(), pane.round().sim().mode(), pane.round().sim().player().unwrap().1.position().x)
        })
        .collect();
    assert!(
        matches!(sides[..], [(first, Some(Mode::Force), 119.0..127.0), (second, Some(Mode::Kinematic), 131.0..) ] if first == second),
        "{sides:?}"
    );
}

#[test]
fn every_bundled_level_opens_with_every_panel_up() {
    for (name, _) in crate::level::BUNDLED {
        let mut user = User::opens(Source::open(name).unwrap(), false);
        [KeyCode::KeyT, KeyCode::KeyO, KeyCode::Tab, KeyCode::KeyM, KeyCode::Digit1]
            .into_iter()
            .for_each(|key| user.taps(key));
        user.session().tools.overlays.0.fill(true);
        user.session().select(Some(0));
        assert!(["Tuning", "Overlays", "Pause"].iter().all(|text| user.finds(text).max.x <= 1280.0), "{name}");
    }
}

#[test]
fn best_scores_are_kept_and_a_file_that_cannot_be_read_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, slimes) = (folder.path().join("data/scores.json"), Source::open("slimes").unwrap());
    assert_eq!([7, 5].map(|score| Scores::at(Some(path.clone())).enter(&slimes, score)), [Ok(true), Ok(false)]);
    fs::write(&path, "damaged").unwrap();
    assert!(
        Scores::at(Some(path.clone())).enter(&slimes, 9).is_err() && fs::read_to_string(&path).unwrap() == "damaged"
    );
}
