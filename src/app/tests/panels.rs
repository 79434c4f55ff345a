//! The tuning panel, the inspector, the timeline, and clips.

use super::*;
use crate::{app::session::Reading, lab::Moment};

/// Two cars that never brake, on their way to meet head on.
const HEAD_ON: &str = "[[car]]\nat = [0, 0]\nspeed = 9\nprofile = 'ram'\nroute = [[90, 0]]\n\
    [[car]]\nat = [30, 0]\nheading = 'west'\nspeed = 9\nprofile = 'ram'\nroute = [[-60, 0]]\n\
    [profiles.ram]\nextends = 'reckless'\nlook_ahead = 0\nsway = 0\n";

fn opens(name: &str) -> User {
    User::opens(Source::open(name).unwrap(), false)
}

impl User {
    fn sees(&mut self, wanted: &str) -> bool {
        (0..3).for_each(|_| self.frame(Vec::new()));
        self.texts.iter().any(|text| text.0 == wanted)
    }

    /// Opens a group of keys, and waits until it has unfolded.
    fn unfolds(&mut self, heading: &str) {
        self.clicks(heading);
        (0..20).for_each(|_| self.frame(Vec::new()));
    }

    fn plotted(&mut self) -> Vec<Reading> {
        let pane = &self.session().panes[0];
        pane.history.up_to(pane.round()).copied().collect()
    }

    /// Lets frames pass until `is_done`. How many that takes depends on the machine.
    fn waits_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        assert!((0..100_000).any(|_| {
            self.app.update();
            is_done(self)
        }));
    }
}

#[test]
fn the_panel_has_only_profiles_that_are_driven_and_their_common_keys_first() {
    let mut user = opens("test-track");
    user.taps(KeyCode::KeyT);
    assert!(user.sees("tester") && !user.sees("murderous") && !user.sees("hunt_time"));
    assert!(user.finds("max_speed").top() < user.finds("arrival_speed").top());
    user.unfolds("HUNTING");
    assert!(user.sees("hunt_time"));
}

#[test]
fn a_list_of_places_pushes_the_rows_below_it_down() {
    let mut user = opens("slimes");
    user.taps(KeyCode::KeyT);
    let (list, next) = (user.finds("coin_spots"), user.finds("THESE RESTART"));
    let texts: Vec<_> = user.texts.iter().map(|text| text.1).filter(|rect| rect.left() >= list.left() - 1.0).collect();
    let places = texts.iter().filter(|rect| rect.top() > list.bottom() && rect.bottom() < next.top());
    assert!(places.count() >= 8);
    assert!(
        texts.iter().all(|one| texts
            .iter()
            .all(|other| one.center().distance(other.center()) < 2.0 || !one.intersects(*other)))
    );
}

#[test]
fn a_slider_keeps_its_scale_after_a_save() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), opens("wander"));
    user.session().folder = folder.path().into();
    user.taps(KeyCode::KeyT);
    let start = user.finds("max_speed").left_center() + egui::vec2(140.0, 0.0);
    user.clicks_at(start);
    let first = user.safe_speed();
    user.clicks_at(start + egui::vec2(50.0, 0.0));
    assert!(first != 8.0 && user.safe_speed() > first && user.session().save());
    user.clicks_at(start);
    assert_eq!(user.safe_speed(), first);
}

#[test]
fn a_crowd_is_resized_in_the_panel() {
    let mut user = User::opens(Source::from_text("a.toml", "[[crowd]]\ncount = 30\narea = [[0, 0], [40, 40]]"), false);
    user.taps(KeyCode::KeyT);
    let slider = user.finds("count").left_center() + egui::vec2(220.0, 0.0);
    user.clicks_at(slider);
    assert!(user.session().round().sim().crowd().walkers().len() > 40 && user.sees("• count"));
}

#[cfg(feature = "cli")]
#[test]
fn a_value_is_found_from_the_panel_and_a_search_can_be_cancelled() {
    use crate::app::session::Quest;
    let mut user = User::opens(Source::from_text("a.toml", "[[crowd]]\nplaces = [[0, 0]]\ntarget = [900, 0]"), false);
    let quest = |seconds| Quest {
        range: "crowd.0.speed=1..5".parse().unwrap(),
        wish: "crowd.mean_speed=3".parse().unwrap(),
        seconds,
    };
    user.taps(KeyCode::KeyT);
    user.unfolds("FIND A VALUE");
    user.session().find(quest(1e7));
    user.finds("of at most");
    user.clicks("Cancel");
    assert!(user.sees("Search") && !user.sees("Use it"));
    user.session().find(quest(10.0));
    while user.session().finder.progress().is_some() {
        user.app.update();
    }
    user.clicks("Use it");
    assert!((user.session().round().sim().crowd().groups()[0].speed - 3.0).abs() < 0.15);
}

#[test]
fn the_plots_are_the_same_whether_a_body_was_watched_or_picked_later_or_wound_back_to() {
    let mut user = opens("wander");
    user.session().select(Some(1));
    user.waits(11.0);
    let (step, watched) = (user.session().round().steps(), user.plotted());
    assert_eq!(watched.len(), 601);
    user.waits(3.0);
    user.taps(KeyCode::KeyP);
    user.session().select(Some(1));
    user.waits_until(|user| user.plotted().len() == 601);
    user.session().clock.seeking = Some(step);
    user.waits_until(|user| user.session().round().steps() == step && user.plotted().len() == 601);
    assert_eq!(user.plotted(), watched);
}

#[test]
fn the_timeline_jumps_between_marks_and_forgets_those_of_a_future_that_is_played_anew() {
    let mut user = User::opens(Source::from_text("a.toml", HEAD_ON), false);
    user.waits(3.0);
    user.session().tune("profiles.ram.mass", Some("900".into()));
    user.waits(1.0);
    let marks = user.session().marks();
    assert!(
        matches!(&marks[..], [crash, .., tuning] if (crash.moment, tuning.moment) == (Moment::Crash, Moment::Tuning))
    );
    for mark in marks.iter().rev() {
        [true, false].into_iter().for_each(|is_down| user.strikes(KeyCode::Comma, Key::Character("<".into()), is_down));
        user.waits_until(|user| user.session().round().steps() == mark.step);
    }
    assert!(user.session().clock.is_paused && user.session().tools.selected == Some(0));
    assert!(
        !user.session().round().sim().contacts().is_empty() && user.session().marks() == marks && user.sees("crash")
    );
    user.session().reset_tuning();
    user.waits(0.1);
    assert!(user.session().marks().iter().all(|mark| mark.step <= marks[0].step + 1));
}

#[test]
fn a_replays_marks_are_there_before_they_are_reached() {
    let mut user = User::opens(Source::from_text("a.toml", HEAD_ON), false);
    user.waits(3.0);
    let (marks, replay) = (user.session().marks(), Some(user.session().panes[0].timeline.recording().clone()));
    let level = Level::new(Source::from_text("a.toml", HEAD_ON)).unwrap();
    *user.session() = Session::new(Launch { level, seed: Some(1), intro: false, record: None, replay });
    (user.session().clock.is_paused, user.session().tools.timeline) = (true, true);
    user.waits_until(|user| user.session().marks() == marks);
    assert!(!marks.is_empty() && user.session().round().steps() == 0);
}

#[test]
fn with_every_panel_up_the_mode_and_seed_show_and_no_board_lies_on_the_stage() {
    for (name, width) in
        ["test-track", "crosswalk", "slimes"].into_iter().flat_map(|name| [720.0, 800.0, 1280.0].map(|it| (name, it)))
    {
        let mut user = opens(name);
        user.size.x = width;
        [KeyCode::KeyT, KeyCode::KeyO, KeyCode::Tab].into_iter().for_each(|key| user.taps(key));
        for _ in 0..2 {
            let (status, stage) = (user.finds("seed 1"), user.session().stage);
            assert!(
                stage.width() >= 380.0 && stage.left() <= status.left() && status.right() <= stage.right(),
                "{name}"
            );
            assert!(user.texts.iter().all(|text| text.1 == status || !text.1.intersects(status)), "{name} at {width}");
            assert!(name != "test-track" || user.texts.iter().all(|text| !text.1.intersects(stage)));
            user.taps(KeyCode::KeyC);
        }
    }
}

#[test]
fn a_clip_plays_the_last_six_seconds_and_leaves_both_runs_as_they_were() {
    let mut user = opens("wander");
    user.taps(KeyCode::KeyG);
    assert!(user.session().capture.clip.is_none());
    user.taps(KeyCode::KeyC);
    user.waits(7.0);
    let state = |user: &mut User| {
        Vec::from_iter(user.session().panes.iter().map(|it| (it.round().steps(), it.round().state_hash())))
    };
    let (before, mut steps) = (state(&mut user), Vec::new());
    user.taps(KeyCode::KeyG);
    while let Some(picture) = user.session().capture.clip.as_ref().map(|clip| clip.picture) {
        steps.extend(picture.map(|_| user.session().round().steps()));
        user.taps([KeyCode::KeyR, KeyCode::KeyB][steps.len() % 2]);
    }
    assert!(steps.into_iter().eq((before[0].0 - 360..=before[0].0).step_by(3)));
    assert!(state(&mut user) == before && !user.session().painter.is_open);
}
