//! Repeatability: seeds, threads, snapshots, rewinding and recordings.

use jaywalk::{
    lab::Experiment,
    level::{Level, Source},
    motion::Mode,
    round::{Action, Divergence, Input, Recording, Round, Timeline},
    sim::Keys,
};

use crate::support::*;

/// A wild drive with everything in it.
fn antics(step: u64) -> Input {
    let keys = Keys { right: [0.0, 1.0, -1.0][(step / 50 % 3) as usize], up: 1.0, handbrake: step % 170 < 20 };
    let actions = match step {
        0 | 30 => vec![Action::Door],
        400 => vec![Action::Mode(Mode::Kinematic)],
        500 => vec![Action::Mode(Mode::Force), Action::Drag(3, [100.0, -80.0])],
        700 => vec![Action::Retune(Box::new(Source::open("crosswalk").unwrap().with("profiles.safe.mass=900")))],
        _ => Vec::new(),
    };
    Input { keys: Some(keys), actions }
}

fn played(steps: u64) -> Timeline {
    let mut timeline = Timeline::new(Round::new(Level::load("crosswalk").unwrap(), 3));
    (0..steps).for_each(|step| timeline.step(&antics(step)));
    timeline
}

#[test]
fn a_seed_gives_one_run_on_any_number_of_threads() {
    let walkers = "[[crowd]]\ncount = 9000\narea = [[1, 1], [80, 80]]\ntarget = [41, 41]\nmode = 'kinematic'\n";
    let text = grid(20) + &traffic("safe", 500) + &traffic("reckless", 300) + walkers;
    let hash = |mode: &str, seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| measure(&format!("mode = '{mode}'\n{text}"), seed, 3.0).state_hash)
    };
    let mut hashes = std::collections::HashSet::from([hash("force", 2, 1)]);
    for mode in ["force", "kinematic", "naive"] {
        assert!(hashes.insert(hash(mode, 1, 1)));
        assert!([2, 5].iter().all(|&threads| hashes.contains(&hash(mode, 1, threads))), "{mode}");
    }
}

#[test]
fn a_restored_snapshot_runs_on_as_if_it_had_never_stopped() {
    for name in ["crosswalk", "slimes", "crowd"] {
        let mut round = Round::new(Level::load(name).unwrap(), 2);
        advance(&mut round, 35.0);
        let mut snapshot = round.clone();
        advance(&mut round, 25.0);
        advance(&mut snapshot, 25.0);
        assert_eq!(round.state_hash(), snapshot.state_hash(), "{name}");
    }
}

#[test]
fn the_timeline_goes_back_and_forth_exactly() {
    let mut timeline = played(1000);
    for step in [455, 20, 999, 701] {
        assert!(timeline.seek(step, || true));
        assert_eq!(timeline.round().state_hash(), played(step).round().state_hash(), "step {step}");
    }
    timeline.step(&Input::default());
    assert_eq!(timeline.range(), 0..=702);
}

#[test]
fn the_timeline_keeps_two_minutes_and_lets_go_of_the_rest() {
    let range = played(200 * 60).range();
    assert!((120 * 60..=122 * 60).contains(&(range.end() - range.start())));
}

#[test]
fn a_stored_recording_repeats_the_round_or_names_the_step_that_differs() {
    let (timeline, folder) = (played(900), tempfile::tempdir().unwrap());
    let path = folder.path().join("drive.json");
    timeline.recording().save(&path).unwrap();
    let replay = |sets: &[&str]| {
        let recording = Recording::load(&path).unwrap();
        let level = Level::new(sets.iter().fold(recording.level.clone(), |source, set| source.with(set))).unwrap();
        Experiment { replay: Some(recording.into()), ..Experiment::new(level, 3, 15.0) }
    };
    let hash = |sets: &[&str]| replay(sets).run(|_| Ok(())).unwrap().state_hash;
    assert_eq!((hash(&[]), replay(&[]).divergence()), (format!("{:016x}", timeline.round().state_hash()), None));
    assert_ne!(hash(&["profiles.taxi.max_speed=7"]), hash(&[]));

    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("[400,{", "[395,{")).unwrap();
    assert_eq!(replay(&[]).divergence(), Some(Divergence(396)));
}

#[test]
fn retuning_changes_the_cars_where_they_are() {
    let mut round = after(&(ring() + &traffic("safe", 3)), 10.0);
    let (before, source) = (
        round.sim().bodies()[0].position(),
        round.level().source.clone().with("profiles.safe.max_speed=2").with("profiles.safe.length=3"),
    );
    round.step(&Input { keys: None, actions: vec![Action::Retune(Box::new(source))] });
    assert!(round.sim().bodies()[0].position().distance(before) < 0.2);
    advance(&mut round, 3.0);
    assert!(
        round
            .sim()
            .bodies()
            .iter()
            .all(|body| body.chassis.velocity.length() < 2.1 && body.chassis.shape.half.x == 1.5)
    );
}
