//! Level texts, and ways of watching a run.

use jaywalk::{
    Vec2,
    drivers::State,
    lab::{Experiment, Metric, Outcome},
    level::Level,
    round::{Input, Round},
    steering::Shape,
};
use proptest::test_runner::{Config, RngSeed};

pub const DRIVERS: [(&str, f32); 3] = [("safe", 8.0), ("reckless", 10.0), ("murderous", 13.0)];

/// Property tests that are quick, and the same every time.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 20,
        max_global_rejects: u32::MAX,
        ..Config::default()
    }
}

/// A `[map]` table with a wall of buildings round `rows`.
pub fn map<Row: AsRef<str>>(rows: &[Row]) -> String {
    let edge = "#".repeat(rows[0].as_ref().len() + 2);
    let inside: String = rows.iter().map(|row| format!("#{}#\n", row.as_ref())).collect();
    format!("[map]\ntiles = '''\n{edge}\n{inside}{edge}\n'''\n")
}

pub fn ring() -> String {
    map(&[".........", ".#######.", ".#######.", ".#######.", "........."])
}

/// A straight road in row 2, between pavements.
pub fn street() -> String {
    map(&[",".repeat(20), ".".repeat(20), ",".repeat(20)])
}

pub fn grid(blocks: usize) -> String {
    let side = 0..blocks * 4 + 1;
    let row = |row: usize| {
        side.clone()
            .map(|column| if row.is_multiple_of(4) || column.is_multiple_of(4) { '.' } else { '#' })
            .collect::<String>()
    };
    map(&side.clone().map(row).collect::<Vec<_>>())
}

pub fn car(profile: &str, at: [f32; 2], heading: &str, route: &[[f32; 2]]) -> String {
    format!("[[car]]\nprofile = '{profile}'\nat = {at:?}\nheading = '{heading}'\nroute = {route:?}\n")
}

pub fn traffic(profile: &str, count: usize) -> String {
    format!("[[traffic]]\nprofile = '{profile}'\ncount = {count}\n")
}

pub fn level(text: &str) -> Level {
    Level::parse(text).unwrap_or_else(|report| panic!("{report}"))
}

pub fn advance(round: &mut Round, seconds: f64) {
    for _ in 0..(seconds * f64::from(round.sim().rate())).round() as u64 {
        round.step(&Input::default());
    }
}

pub fn after(text: &str, seconds: f64) -> Round {
    let mut round = Round::new(level(text), 1);
    advance(&mut round, seconds);
    round
}

pub fn measure(text: &str, seed: u64, seconds: f64) -> Outcome {
    Experiment::new(level(text), seed, seconds).run(|_| Ok(())).unwrap()
}

pub fn figure(outcome: &Outcome, group: &str, metric: Metric) -> f64 {
    outcome.groups[group].get(metric).unwrap_or_else(|| panic!("{group} has no {metric}"))
}

/// The greatest value of a metric in any group.
pub fn worst(outcome: &Outcome, metric: Metric) -> f64 {
    outcome.groups.values().filter_map(|figures| figures.get(metric)).fold(0.0, f64::max)
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub shape: Shape,
    pub place: Vec2,
    pub velocity: Vec2,
    pub speed: f32,
    pub force: Vec2,
    pub state: State,
}

/// Each body's samples, one for the start and one for each step.
pub fn tracks(text: &str, seconds: f64) -> Vec<Vec<Sample>> {
    let mut tracks = Vec::new();
    let watch = |round: &Round| {
        tracks.resize(round.sim().inspect_all().count(), Vec::new());
        for (track, body) in tracks.iter_mut().zip(round.sim().inspect_all()) {
            let (shape, velocity) = (body.shape, body.velocity);
            track.push(Sample {
                shape,
                place: shape.centre,
                velocity,
                speed: velocity.length(),
                force: body.force,
                state: body.state,
            });
        }
        Ok(())
    };
    Experiment::new(level(text), 1, seconds).run(watch).unwrap();
    tracks
}

pub fn track(text: &str, seconds: f64) -> Vec<Sample> {
    tracks(text, seconds).swap_remove(0)
}

pub fn end(track: &[Sample]) -> Sample {
    track[track.len() - 1]
}

pub fn length(track: &[Sample]) -> f32 {
    track.windows(2).map(|pair| pair[0].place.distance(pair[1].place)).sum()
}

pub fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().reduce(f32::min).expect("there is something to measure")
}

pub fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    -least(values.into_iter().map(|value| -value))
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// It neither turns tighter than its wheels allow, nor slides sideways.
pub fn assert_car_like(track: &[Sample]) {
    for (before, now) in track.iter().step_by(6).zip(track.iter().step_by(6).skip(1)) {
        assert!(
            before.shape.axis.angle_to(now.shape.axis).abs() <= before.place.distance(now.place) / 3.0 + 0.02,
            "spins at {}",
            now.place
        );
        assert!(
            now.speed < 2.0 || now.shape.axis.perp_dot(now.velocity).abs() < 0.3 * now.speed,
            "slides at {}",
            now.place
        );
    }
}
