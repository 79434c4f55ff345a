//! The window loses no round, and shows figures that belong to what is on screen.

use super::*;
use crate::{
    app::session::Comparison,
    lab::Metric,
    round::{Input, Recording, Round, Timeline},
};

impl User {
    fn plays(name: &str) -> Self {
        Self::opens(Source::open(name).unwrap(), false)
    }

    fn launches(level: Level, record: Option<&Path>, replay: Option<Recording>) -> Self {
        let (mut user, seed) = (Self::plays("seek"), replay.as_ref().map(|replay| replay.seed));
        *user.session() =
            Session::new(Launch { level, seed, intro: false, record: record.map(Path::to_owned), replay });
        user
    }

    fn watches(recording: Recording) -> Self {
        Self::launches(Level::new(recording.level.clone()).unwrap(), None, Some(recording))
    }

    fn runs_to(&mut self, step: u64) {
        self.session().clock.is_paused = true;
        while self.session().round().steps() < step {
            self.taps(KeyCode::Period);
        }
    }

    fn winds_to(&mut self, step: u64) {
        (self.session().clock.seeking, self.session().clock.is_paused) = (Some(step), true);
        while self.session().clock.seeking.is_some() {
            self.app.update();
        }
        assert_eq!(self.session().round().steps(), step);
    }

    fn figure(&mut self, pane: usize, metric: Metric) -> Option<f64> {
        self.session().panes[pane].board().figures.as_ref()?.0.figures()["safe"].get(metric)
    }
}

#[test]
fn the_recording_is_kept_when_the_system_ends_the_program() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("drive.json");
    let mut user = User::launches(Level::load("crosswalk").unwrap(), Some(&path), None);
    user.runs_to(30);
    // This is all that Bevy does on Cmd+Q.
    user.app.world_mut().clear_all();
    assert_eq!(Recording::load(&path).unwrap().steps, 30);
}

#[test]
fn one_key_keeps_the_round_and_replaces_no_file() {
    let (mut user, folder) = (User::plays("crosswalk"), tempfile::tempdir().unwrap());
    user.session().folder = folder.path().into();
    for step in [20, 40] {
        user.runs_to(step);
        user.taps(KeyCode::KeyK);
    }
    let steps = |name: &str| Recording::load(&folder.path().join(name)).unwrap().steps;
    assert_eq!(["crosswalk-1.recording.json", "crosswalk-1-2.recording.json"].map(steps), [20, 40]);
}

#[test]
fn a_comparison_forks_from_the_present_and_leaves_the_round_its_score_and_its_recording() {
    let text = Source::open("slimes").unwrap().text;
    let source =
        Source::from_text("mine.toml", &crate::level::edited(&text, &["slimes.castle_health=1".into()]).unwrap());
    let [mut user, mut undisturbed] = [(); 2].map(|()| User::opens(source.clone(), false));
    user.runs_to(100);
    user.taps(KeyCode::KeyC);
    assert!(user.session().panes.len() == 2 && user.session().panes.iter().all(|pane| pane.round().steps() == 100));
    for user in [&mut user, &mut undisturbed] {
        while user.session().screen == Screen::Playing {
            user.taps(KeyCode::Period);
        }
    }
    assert!(user.session().panes[0].timeline.recording() == undisturbed.session().panes[0].timeline.recording());
    assert!(user.session().best_score().is_some());
}

#[test]
fn the_figures_of_a_comparison_are_wound_back_with_it_and_start_again_in_a_new_mode() {
    let mut user = User::plays("crosswalk");
    user.runs_to(60);
    user.taps(KeyCode::KeyC);
    user.runs_to(200);
    let figures = |user: &mut User| [0, 1].map(|pane| user.figure(pane, Metric::RmsJerk).unwrap());
    let then = figures(&mut user);
    user.runs_to(400);
    user.winds_to(200);
    assert_eq!(figures(&mut user), then);
    user.finds("since 1 s");

    user.taps(KeyCode::KeyM);
    user.finds("since 3 s");
    assert_eq!([0, 1].map(|pane| user.session().pane_name(pane)), ["naive", "kinematic"]);
    assert_eq!(user.figure(0, Metric::PeakAcceleration), Some(0.0));
}

#[test]
fn tuning_survives_a_rewind_on_the_tuned_side_only() {
    let mut user = User::plays("crosswalk");
    user.session().compare(Some(Comparison { layout: crate::app::session::Layout::Split, mode: None }));
    user.runs_to(100);
    user.session().tune("profiles.safe.max_speed", Some("3".into()));
    user.runs_to(200);
    user.winds_to(50);
    user.runs_to(51);
    assert_eq!([user.safe_speed(), user.session().panes[1].round().sim().profiles()[0].1.max_speed], [3.0, 8.0]);
}

#[test]
fn laps_that_are_undone_leave_the_board() {
    let text = "[[car]]\nat = [0, 0]\nroute = [[30, 0], [15, 25], [0, 0]]\nloop = true";
    let mut user = User::opens(Source::from_text("laps.toml", &format!("rate = 20\n{text}")), false);
    let laps = |user: &mut User| user.session().panes[0].board().laps.as_ref().unwrap().done.clone();
    let mut boards = Vec::new();
    for step in [1000, 2000] {
        user.runs_to(step);
        boards.push(laps(&mut user));
    }
    assert!(!boards[0].is_empty() && boards[0] != boards[1]);
    user.winds_to(1000);
    assert_eq!(laps(&mut user), boards[0]);
    user.runs_to(2000);
    assert_eq!(laps(&mut user), boards[1]);
}

#[test]
fn a_replay_whose_traffic_differs_is_shown_skipped_through_and_taken_over() {
    let mut timeline = Timeline::new(Round::new(Level::load("crosswalk").unwrap(), 1));
    (0..600).for_each(|_| timeline.step(&Input::default()));
    let mut recording = timeline.recording().clone();
    recording.seed = 2;
    let mut user = User::watches(recording);
    user.runs_to(1);
    user.finds("stored round");
    user.session().tools.legend = true;
    user.session().tools.overlays.0.fill(true);
    user.winds_to(600);
    let [shown, played] = [user.session().round(), timeline.round()].map(|round| round.sim().bodies()[0].position());
    assert!(shown.distance(played) < 0.04);
    user.winds_to(300);
    user.taps(KeyCode::KeyC);
    user.winds_to(400);
    user.sets(KeyCode::KeyW, true);
    user.runs_to(410);
    user.finds("You have the keys");
    assert!(!user.session().round().sim().is_staged());
}

#[test]
fn a_released_recording_plays_on_when_its_traffic_differs_and_hands_over_its_tuning() {
    let mut recording: Recording =
        serde_json::from_str(include_str!("../../../tests/released/0.1.0/retuned.recording.json")).unwrap();
    recording.seed = 2;
    let mut user = User::watches(recording);
    user.runs_to(1);
    user.finds("The traffic now differs");
    user.winds_to(368);
    assert_eq!(user.session().round().sim().mode(), Some(Mode::Kinematic));
    let driven = user.session().round().sim().profiles().to_vec();
    user.sets(KeyCode::KeyW, true);
    user.runs_to(370);
    assert!(driven[2].1.max_speed == 15.0 && user.session().level().setup.profiles == driven);
    assert_eq!(user.session().round().sim().profiles(), driven);
}

#[test]
fn a_file_that_only_a_broken_level_names_is_watched() {
    for first in [None, Some("[profiles.safe]\nmax_sped = 5")] {
        let folder = tempfile::tempdir().unwrap();
        let [level, shared] = ["a.toml", "p.toml"].map(|name| folder.path().join(name));
        fs::write(&level, "").unwrap();
        first.inspect(|text| fs::write(&shared, text).unwrap());
        let mut user = User::plays(level.to_str().unwrap());
        for (path, text) in [(level, "profiles_from = 'p.toml'"), (shared, "[profiles.safe]\nmax_speed = 5")] {
            assert_eq!(user.safe_speed(), 8.0);
            save_by_renaming(&path, text);
            user.waits(0.5);
        }
        assert!(user.safe_speed() == 5.0 && user.session().tuning.error.is_none());
    }
}

#[test]
fn typing_what_is_no_number_leaves_a_field_as_it_was() {
    for (typed, force) in [("nan", 9000.0), ("inf", 9000.0), ("7 500", 7500.0)] {
        let mut user = User::opens(Source::from_text("a.toml", "[[car]]\nat = [0, 0]"), false);
        user.taps(KeyCode::KeyT);
        user.clicks("9000");
        let (key, modifiers) = (egui::Key::Enter, default());
        user.frame(vec![egui::Event::Text(typed.into())]);
        user.frame(vec![egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }]);
        assert_eq!(user.session().level().profile("safe").unwrap().max_force, force, "{typed}");
    }
}

#[test]
fn each_file_has_its_own_best_score_and_released_scores_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.json");
    fs::write(&path, include_str!("../../../tests/released/0.1.0/scores.json")).unwrap();
    let bundled = Source::open("crosswalk").unwrap();
    let file = |name: &str| Source { path: Some(folder.path().join(name)), ..Source::from_text(name, &bundled.text) };
    let recorded = Source::from_text("crosswalk.toml", "# another");
    let levels = [bundled.clone(), file("a/crosswalk.toml"), file("b/crosswalk.toml"), recorded];
    for (level, score) in levels.iter().zip([9, 8, 7, 6]) {
        assert_eq!(Scores::at(Some(path.clone())).enter(level, score), Ok(true));
    }
    let scores = Scores::at(Some(path));
    assert_eq!(levels.map(|level| scores.best(&level)), [9, 8, 7, 6].map(Some));
    assert_eq!(scores.best(&file("short-siege.toml")), Some(2));
}
