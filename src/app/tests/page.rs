//! A session on a web page, which downloads its files and has a level of its own.

use std::sync::{Arc, Mutex};

use super::*;
use crate::{
    app::session::{Exhibit, Page},
    level::draft::Edit,
    round::Recording,
};

/// The names and texts of the files that the reader has been handed.
type Downloads = Arc<Mutex<Vec<(String, String)>>>;

impl User {
    pub(super) fn visits(exhibit: Exhibit, intro: bool) -> (Self, Downloads) {
        let (mut user, downloads) = (Self::opens(Source::open("seek").unwrap(), false), Downloads::default());
        let handed = downloads.clone();
        let download = Box::new(move |name: &str, bytes: &[u8]| {
            handed.lock().unwrap().push((name.into(), String::from_utf8_lossy(bytes).into()))
        });
        *user.session() = exhibit.open(Some(1), intro).unwrap();
        user.session().page = Some(Page { exhibit: Some(exhibit), download });
        (user, downloads)
    }
}

const TOWN: &str = "# Mine.\nname = 'My town'\n[[car]]\nat = [0, 0]\n";

fn town() -> Exhibit {
    Exhibit { source: Source::from_text("slimes.toml", TOWN), ..default() }
}

#[test]
fn the_authors_level_stays_first_in_the_picker_even_if_named_like_a_bundled_one() {
    let (mut user, _) = User::visits(town(), false);
    user.taps(KeyCode::KeyL);
    user.clicks("Slime defence");
    assert_eq!(user.session().level().name(), "Slime defence");
    user.taps(KeyCode::KeyL);
    user.finds("On this page");
    user.taps(KeyCode::Enter);
    assert_eq!(user.session().level().name(), "My town");
}

#[test]
fn save_downloads_what_was_tuned_and_then_what_was_painted_too() {
    let (mut user, downloads) = User::visits(town(), false);
    user.session().tune("profiles.safe.max_speed", Some("3.0".into()));
    user.taps(KeyCode::KeyT);
    user.clicks("Save");
    assert!(!user.session().has_unsaved() && user.safe_speed() == 3.0);
    user.taps(KeyCode::KeyB);
    let painted = user.session().painter.draft.text().replace("[0, 0]", "[5, 0]");
    user.session().paint(&Edit::Rewrite(painted.clone()));
    user.clicks("Save");
    let downloads = downloads.lock().unwrap();
    assert!(downloads[0].1.starts_with(TOWN) && downloads[0].1.contains("max_speed = 3.0"));
    assert_eq!(downloads[1..], [("my-slimes.toml".into(), painted)]);
    assert!(!user.session().has_unsaved());
}

#[test]
fn a_round_that_was_downloaded_plays_on_another_page() {
    let (mut user, downloads) =
        User::visits(Exhibit { source: Source::open("crosswalk").unwrap(), ..default() }, false);
    user.sets(KeyCode::KeyW, true);
    user.waits(2.0);
    user.taps(KeyCode::KeyK);
    let (name, json) = downloads.lock().unwrap().remove(0);
    let replay = Recording::from_json(&name, &json).unwrap();
    let steps = replay.steps;
    let (mut watcher, _) =
        User::visits(Exhibit { source: replay.level.clone(), replay: Some(replay), ..default() }, true);
    for user in [&mut user, &mut watcher] {
        user.session().clock.is_paused = true;
        user.session().clock.seeking = Some(steps);
        while user.session().clock.seeking.is_some() {
            user.app.update();
        }
    }
    assert_eq!((name.as_str(), steps > 100), ("crosswalk-1.recording.json", true));
    assert_eq!(watcher.session().round().state_hash(), user.session().round().state_hash());
}

#[test]
fn a_map_is_drawn_with_the_pictures_that_were_fetched_and_a_missing_one_is_named() {
    let mut source = Source::open("tiled").unwrap();
    let art = source.picture("village.png").unwrap().into_owned();
    source.files.values_mut().for_each(|text| *text = text.replace("village.png", "my art.png"));
    for (fetched, is_drawn) in [(Ok(art), true), (Err("404".to_owned()), false)] {
        let pictures = Arc::new([("my art.png".into(), fetched)].into());
        let (mut user, _) = User::visits(Exhibit { source: source.clone(), replay: None, pictures }, false);
        user.session().refresh_pictures(0.0);
        assert_eq!(user.session().pictures.gallery.covers_map, is_drawn);
        assert_eq!(user.reads("Cannot show my art.png: 404"), !is_drawn);
    }
}

#[test]
fn time_stands_still_while_the_game_is_out_of_view() {
    let (mut user, _) = User::visits(town(), false);
    user.session().clock.is_unwatched = true;
    user.waits(1.0);
    assert_eq!(user.session().round().steps(), 0);
}

#[test]
fn j_opens_the_timeline_as_tab_is_the_browsers() {
    let (mut user, _) = User::visits(town(), false);
    user.taps(KeyCode::Tab);
    assert!(!user.session().tools.timeline);
    user.taps(KeyCode::KeyJ);
    assert!(user.session().tools.timeline);
}
