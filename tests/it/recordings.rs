//! Recordings, which have to outlive the code that made them.

use std::path::{Path, PathBuf};

use jaywalk::{
    games::{
        Game,
        biscuits::{Courier, Nerve},
        slimes::Bot,
    },
    lab::{Experiment, Metric},
    level::{Level, Source},
    motion::Mode,
    round::{Action, Input, Recording, Round, Timeline},
    sim::Keys,
};
use proptest::prelude::*;
use serde_json::Value;

use crate::{levels, support::*};

fn bundled(name: &str, sets: &[&str]) -> Source {
    sets.iter().fold(Source::open(name).unwrap(), |source, set| source.with(set))
}

/// Plays like a person, who changes keys a few times a second. `watch` sees every step.
fn play(source: Source, steps: u64, mut watch: impl FnMut(&Round)) -> Timeline {
    let mut timeline = Timeline::new(Round::new(Level::new(source).unwrap(), 5));
    let (mut courier, mut input) = (Courier::new(Nerve::WatchesTraffic), Input::default());
    watch(timeline.round());
    for step in 0..steps {
        let round = timeline.round();
        input.actions.clear();
        match round.game() {
            Game::Biscuits(game) => {
                let (keys, uses_door) = courier.play(round.sim(), game);
                input.keys = if step % 6 == 0 { Some(keys) } else { input.keys };
                input.actions.extend(uses_door.then_some(Action::Door));
            }
            Game::Slimes(game) => input.actions.extend(Bot::Everything.purchase(game).map(Action::Buy)),
            Game::Sandbox => input.keys = Some(Keys { up: 1.0, ..Keys::default() }),
        }
        timeline.step(&input);
        watch(timeline.round());
    }
    timeline
}

fn stored(recording: &Recording) -> String {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    recording.save(&file).unwrap();
    std::fs::read_to_string(&file).unwrap()
}

fn opened(text: &str) -> Result<Recording, String> {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, text).unwrap();
    Recording::load(&file)
}

/// The recording as a version would see it in which everything moves differently, as `sets` make it do.
fn outlived(recording: &Recording, sets: &[&str]) -> Recording {
    let mut recording = opened(&stored(recording)).unwrap();
    recording.level.sets.extend(sets.iter().map(ToString::to_string));
    recording.seed += 1;
    recording
}

fn replaying(recording: Recording) -> Timeline {
    Timeline::replaying(Round::new(Level::new(recording.level.clone()).unwrap(), recording.seed), recording, |_| ())
}

/// What the screen shows exactly, and the places and headings that it shows nearly.
fn screen(round: &Round) -> (String, Vec<[jaywalk::Vec2; 2]>) {
    let (sim, news) = (round.sim(), round.news());
    let hud = match round.game() {
        Game::Biscuits(it) => {
            format!("{:?}", (it.time_left.ceil(), it.lives, it.load, it.multiplier, it.door, it.near_misses))
        }
        Game::Slimes(it) => {
            let hurt: Vec<_> = it.units.iter().map(|unit| unit.health < unit.full_health).collect();
            format!("{:?}", (it.gold as u64, it.castle_health.ceil(), it.slimes_left(), it.kills, it.shots.len(), hurt))
        }
        Game::Sandbox => String::new(),
    };
    let bodies: Vec<_> =
        sim.inspect_all().map(|it| (it.id, it.kind, it.name, it.mode, it.state, it.waits_for)).collect();
    let highlights: Vec<_> = news.highlights.iter().map(std::mem::discriminant).collect();
    let told = (news.notice.as_ref().map(|notice| &notice.0), highlights, sim.events().len());
    let poses =
        sim.inspect_all().map(|it| [it.shape.centre, if it.shape.round { it.shape.half } else { it.shape.axis }]);
    (format!("{hud} {:?} {bodies:?} {told:?}", (round.game().score(), round.game().is_over())), poses.collect())
}

#[track_caller]
fn assert_shows(round: &Round, expected: &(String, Vec<[jaywalk::Vec2; 2]>)) {
    let (exact, poses) = screen(round);
    assert_eq!(exact, expected.0, "step {}", round.steps());
    for (found, expected) in poses.iter().zip(&expected.1) {
        assert!(
            found[0].distance(expected[0]) < 0.04 && found[1].distance(expected[1]) < 0.02,
            "step {}",
            round.steps()
        );
    }
}

#[test]
fn both_games_are_shown_as_they_were_when_everything_moves_differently() {
    let rounds = [
        (bundled("crosswalk", &["biscuits.clock=50", "biscuits.time_bonus=0"]), "profiles.safe.max_speed=3", 3100),
        (bundled("slimes", &["slimes.wave_time=20", "slimes.gold=200"]), "slimes.worker.speed=1", 4000),
    ];
    for (source, change, steps) in rounds {
        let mut screens = Vec::new();
        let played = play(source, steps, |round| screens.push(screen(round)));
        assert!(played.round().game().score() > Some(0));
        let mut replay = replaying(outlived(played.recording(), &[change]));
        for (step, expected) in (0..).zip(&screens) {
            assert!(replay.seek(step, || true));
            assert_shows(replay.round(), expected);
        }
        assert!(replay.round().sim().is_staged());
    }
}

#[test]
fn a_round_is_shown_as_it_was_when_only_the_rules_or_one_kind_of_driver_differ() {
    for (name, change) in [
        ("crosswalk", "biscuits.clock=9"),
        ("crosswalk", "profiles.safe.arrival_speed=5"),
        ("slimes", "slimes.taxes=9"),
    ] {
        let played = play(bundled(name, &[]), 900, |_| {});
        let mut recording = played.recording().clone();
        recording.level.sets.push(change.into());
        let mut replay = replaying(recording);
        replay.seek(900, || true);
        assert!(replay.round().sim().is_staged(), "{change}");
        assert_shows(replay.round(), &screen(played.round()));
    }
}

#[test]
fn the_timeline_of_a_replay_skips_ahead_and_back_to_the_very_start() {
    let mut screens = Vec::new();
    let played = play(bundled("crosswalk", &[]), 9000, |round| screens.push(screen(round)));
    for (recording, is_staged) in [(played.recording().clone(), false), (outlived(played.recording(), &[]), true)] {
        let mut replay = replaying(recording);
        for step in [8999, 10, 5000] {
            assert!(replay.seek(step, || true) && replay.round().sim().is_staged() == is_staged);
            assert_shows(replay.round(), &screens[step as usize]);
        }
    }
}

#[test]
fn a_stored_round_can_be_taken_over_and_stored_again() {
    for (name, steps) in [("crosswalk", 1200), ("slimes", 1500)] {
        let mut replay = replaying(outlived(play(bundled(name, &[]), 2 * steps, |_| {}).recording(), &[]));
        replay.seek(steps, || true);
        let before = screen(replay.round());
        (0..300).for_each(|_| replay.step(&Input::default()));
        let after = screen(replay.round());
        assert!(!replay.round().sim().is_staged() && after.1 != before.1, "{name}");
        let mut again = replaying(opened(&stored(replay.recording())).unwrap());
        assert_eq!(again.range(), 0..=steps + 300);
        again.seek(steps + 300, || true);
        assert_shows(again.round(), &after);
    }
}

#[test]
fn a_long_crosswalk_round_is_under_two_megabytes_and_names_its_maker() {
    let played = play(bundled("crosswalk", &["biscuits.clock=300", "biscuits.lives=99"]), 300 * 60, |_| {});
    let text = stored(played.recording());
    println!("five minutes take {} bytes", text.len());
    assert!(text.len() < 2_000_000, "{}", text.len());
    let recording = opened(&text).unwrap();
    assert!(recording.version == env!("CARGO_PKG_VERSION") && recording.platform.contains(std::env::consts::OS));
}

#[test]
fn a_large_level_keeps_the_bodies_nearest_to_the_player_and_gives_no_figures_of_those() {
    let text = grid(20) + &traffic("safe", 900) + "[player]\nat = [41, 41]";
    let played = play(Source::from_text("a.toml", &text), 120, |_| {});
    let (recording, sim) = (outlived(played.recording(), &[]), played.round().sim());
    let mut replay = replaying(recording.clone());
    replay.seek(120, || true);
    assert_eq!(replay.round().sim().inspect_all().count(), 400);
    for body in sim.inspect_all().filter(|it| it.shape.centre.distance(sim.player().unwrap().1.position()) < 200.0) {
        assert!(replay.round().sim().inspect(body.id).unwrap().shape.centre.distance(body.shape.centre) < 0.04);
    }
    let shown =
        Experiment { replay: Some(recording.into()), shows_film: true, ..Experiment::new(level(&text), 6, 2.0) };
    assert!(shown.run(|_| Ok(())).unwrap().groups.is_empty());
    replay.step(&Input::default());
    assert!(replay.round().sim().inspect_all().filter(|it| it.shape.half.x > 2.0).count() == 901);
}

#[test]
fn a_film_gives_the_figures_that_it_can_and_no_others() {
    let played = play(bundled("crosswalk", &[]), 1800, |_| {});
    let run = |recording: Recording, shows_film| {
        let experiment = Experiment::new(Level::new(recording.level.clone()).unwrap(), recording.seed, 30.0);
        Experiment { replay: Some(recording.into()), shows_film, ..experiment }.run(|_| Ok(())).unwrap()
    };
    let (live, shown) = (run(played.recording().clone(), false), run(outlived(played.recording(), &[]), true));
    for group in ["safe", "reckless", "player"] {
        assert_eq!(figure(&shown, group, Metric::Contacts), figure(&live, group, Metric::Contacts));
        assert_near(figure(&shown, group, Metric::MeanSpeed), figure(&live, group, Metric::MeanSpeed), 0.05);
        assert_eq!(shown.groups[group].get(Metric::PeakJerk), None);
    }
}

#[test]
fn a_tuning_change_is_stored_as_that_change() {
    // Without its traffic the level is as long a text, and quick to read.
    let source = Level::new(bundled("metropolis", &["traffic=[]"])).unwrap().source;
    let edited = Source { text: format!("# Mine\n{}\n[profiles.bus]\nlength = 9\n", source.text), ..source.clone() };
    let mut timeline = Timeline::new(Round::new(Level::new(source.clone()).unwrap(), 1));
    let (empty, moves) = (stored(timeline.recording()).len(), 20);
    let changed = |step: u64| edited.clone().with(&format!("profiles.van.mass={}", 900 + step));
    (0..moves)
        .for_each(|step| timeline.step(&Input { keys: None, actions: vec![Action::Retune(changed(step).into())] }));
    let text = stored(timeline.recording());
    assert!(source.text.len() > 50_000 && text.len() - empty < 300 * moves as usize, "{}", text.len() - empty);
    assert_eq!(opened(&text).unwrap().input(7).actions, [Action::Retune(changed(7).into())]);
}

fn released(suffix: &str) -> Vec<PathBuf> {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all =
        entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")).flat_map(|release| entries(&release));
    let found: Vec<_> = all.filter(|path| path.to_string_lossy().ends_with(suffix)).collect();
    assert!(!found.is_empty());
    found
}

#[test]
fn every_released_level_opens_and_runs() {
    for path in released(".toml") {
        let level = Level::load(path.to_str().unwrap()).unwrap_or_else(|report| panic!("{report}"));
        assert!(
            !Experiment::new(level, 1, 1.0).run(|_| Ok(())).unwrap().groups.is_empty()
                || path.ends_with("short-siege.toml")
        );
    }
}

#[test]
fn every_released_recording_plays_its_inputs_to_the_end() {
    for path in released(".recording.json") {
        let recording = Recording::load(&path).unwrap();
        let (steps, mut replay) = (recording.steps, replaying(recording));
        assert!(replay.seek(steps, || true) && replay.round().steps() == steps);
        let (round, sim) = (replay.round(), replay.round().sim());
        let has_had_its_inputs = match round.game() {
            Game::Sandbox => sim.mode() == Some(Mode::Kinematic) && sim.profiles()[2].1.max_speed == 15.0,
            Game::Biscuits(game) => {
                game.is_over() && sim.player().unwrap().1.position().distance([90.0, -82.5].into()) > 5.0
            }
            Game::Slimes(game) => game.home && game.sheltered == 1,
        };
        assert!(has_had_its_inputs, "{}", path.display());
    }
}

#[test]
fn a_damaged_film_is_refused_with_its_step() {
    let mut json: Value =
        serde_json::from_str(&stored(play(bundled("crosswalk", &[]), 1800, |_| {}).recording())).unwrap();
    json["film"][1]["data"] = "AAAA".into();
    let first = json["film"][0]["last"].as_u64().unwrap() + 1;
    assert!(opened(&json.to_string()).unwrap_err().ends_with(&format!("from step {first} on")));
}

/// Puts `number` in one cell of the first reel, and mends its checksum.
fn forge(json: &mut Value, (column, cell, number): (usize, usize, i64)) {
    use base64::{Engine, prelude::BASE64_STANDARD};
    let reel = &mut json["film"][0];
    let packed = BASE64_STANDARD.decode(reel["data"].as_str().unwrap()).unwrap();
    let mut sheets: Value = serde_json::from_reader(flate2::read::ZlibDecoder::new(&packed[..])).unwrap();
    let columns =
        sheets.as_object_mut().unwrap().values_mut().flat_map(|sheet| sheet.as_object_mut().unwrap().values_mut());
    let mut columns: Vec<_> = columns.filter_map(Value::as_array_mut).filter(|cells| cells[0].is_i64()).collect();
    let count = columns.len();
    let cells = &mut columns[column % count];
    let at = cell % cells.len();
    cells[at] = number.into();
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    serde_json::to_writer(&mut packer, &sheets).unwrap();
    let data = BASE64_STANDARD.encode(packer.finish().unwrap());
    (reel["check"], reel["data"]) = ((xxhash_rust::xxh3::xxh3_64(data.as_bytes()) as u32).into(), data.into());
}

static SHORT_ROUNDS: std::sync::LazyLock<[String; 2]> = std::sync::LazyLock::new(|| {
    [
        bundled("crosswalk", &[]),
        bundled("slimes", &["slimes.first_wave=0", "slimes.wave_length=0.2", "slimes.spawn_radius=9"]),
    ]
    .map(|source| stored(&outlived(play(source, 40, |_| {}).recording(), &[])))
});

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_recording_plays_or_is_refused_but_never_panics(
        round in 0..2usize,
        damage in prop::option::weighted(0.3, levels::damage()),
        cells in prop::collection::vec((0..999usize, prop_oneof![Just(0usize), 0..999usize], prop_oneof![-3..300i64, 2_000_000_000..2_100_000_000i64]), 0..4),
    ) {
        let mut json = serde_json::from_str(&SHORT_ROUNDS[round]).unwrap();
        cells.into_iter().for_each(|cell| forge(&mut json, cell));
        let recording = opened(&levels::damaged(&json.to_string(), &damage.unwrap_or_default()));
        if let Some(recording) = recording.ok().filter(|recording| Level::new(recording.level.clone()).is_ok()) {
            let mut replay = replaying(recording);
            replay.seek(30, || true);
            (0..5).for_each(|_| replay.step(&Input::default()));
            prop_assert!(replay.round().sim().inspect_all().all(|body| body.shape.centre.is_finite()));
        }
    }
}
