//! Jaywalk against its baselines, as ratios from one run.
//!
//! `cargo bench --no-default-features --features cli [-- cars crowd slimes scaling sweep waits]`

mod baselines;

use std::{hint::black_box, sync::atomic::AtomicBool, time::Instant};

use jaywalk::{
    IVec2, Vec2,
    games::{Game, slimes::Item},
    lab::{
        Experiment, Trace,
        compare::{Comparison, Variant},
        sweep::Sweep,
    },
    level::{Level, Source},
    motion::Mode,
    round::{Action, Input, Round, Timeline},
};

/// Milliseconds that `work` takes once.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    black_box(work());
    started.elapsed().as_secs_f64() * 1e3
}

/// Median milliseconds a step for each contestant. They take turns, so that noise falls on all alike.
fn race<const N: usize>(steps: u32, mut contestants: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut heats = [(); N].map(|()| Vec::new());
    for _ in 0..9 {
        contestants
            .iter_mut()
            .zip(&mut heats)
            .for_each(|(step, heats)| heats.push(time(|| (0..steps).for_each(|_| step())) / f64::from(steps)));
    }
    heats.map(|mut heats| *heats.select_nth_unstable_by(4, f64::total_cmp).1)
}

fn town(blocks: usize, cars: usize) -> String {
    let side = 0..blocks * 4 + 1;
    let row = |row: usize| {
        side.clone()
            .map(|column| if row.is_multiple_of(4) || column.is_multiple_of(4) { '.' } else { '#' })
            .collect::<String>()
    };
    let traffic = [("safe", 16), ("reckless", 3), ("murderous", 1)]
        .map(|(name, twentieths)| format!("[[traffic]]\nprofile = '{name}'\ncount = {}\n", cars * twentieths / 20));
    format!("[map]\ntiles = '''\n{}\n'''\n{}", side.clone().map(row).collect::<Vec<_>>().join("\n"), traffic.concat())
}

fn crowd(count: usize) -> String {
    let half = (count as f32).sqrt() * 0.4;
    format!(
        "mode = 'kinematic'\nrate = 30\n[[crowd]]\ncount = {count}\narea = [[-{half}, -{half}], [{half}, {half}]]\nspeed = 3\ntarget = [0, 0]\nslow_distance = 1.5"
    )
}

/// A round of `level`, some steps in.
fn warmed(level: &str, steps: u32) -> Round {
    let mut round = Round::new(Level::parse(level).expect("the benchmark's levels are sound"), 1);
    (0..steps).for_each(|_| round.step(&Input::default()));
    round
}

fn stepper(mut round: Round) -> impl FnMut() {
    move || round.step(&Input::default())
}

fn places(round: &Round) -> Vec<Vec2> {
    round.sim().crowd().walkers().iter().map(|walker| walker.position).collect()
}

fn cars() {
    let (mut textbook, mut bare) =
        (baselines::textbook_cars(warmed(&town(76, 10_000), 0).sim()), baselines::bare_rapier(10_000));
    (0..300).for_each(|_| (textbook(), bare()).1);
    let [ours, textbook, bare] = race(30, [&mut stepper(warmed(&town(76, 10_000), 1200)), &mut textbook, &mut bare]);
    println!(
        "10,000 mixed cars: {ours:.2} ms; textbook {textbook:.2} ms ({:.1}x ours); bare Rapier {bare:.2} ms (ours is {:.1}x)",
        textbook / ours,
        ours / bare
    );
}

fn crowds() {
    let round = warmed(&crowd(100_000), 600);
    let [ours, grid] = race(30, [&mut stepper(round.clone()), &mut baselines::scalar_grid(places(&round), 0.4)]);
    println!("100,000 walkers: {ours:.2} ms; scalar grid {grid:.2} ms ({:.1}x ours)", grid / ours);
}

fn slimes() {
    let sets = [
        "castle_health=1e7",
        "gold=1e6",
        "towers.damage=0",
        "swordsman.damage=0",
        "kinds.blob.count=400",
        "kinds.blob.bite=0",
        "wave_time=3600",
    ];
    let source = sets
        .iter()
        .fold(Source::open("slimes").expect("it is bundled"), |source, set| source.with(&format!("slimes.{set}")));
    let mut round = Round::new(Level::new(source).expect("the changes are sound"), 1);
    (0..2400).for_each(|_| {
        round.step(&Input { keys: None, actions: vec![Action::Buy(Item::Worker), Action::Buy(Item::Swordsman)] })
    });
    let Game::Slimes(game) = round.game() else { return };
    let (bodies, buildings) =
        (game.units.len() + 5, round.sim().town().ground.obstacles().iter().map(|building| building.centre));
    let [ours, pairs] = race(
        1200,
        [
            &mut stepper(round.clone()),
            &mut baselines::all_pairs(places(&round).into_iter().chain(buildings).collect(), 0.55),
        ],
    );
    println!(
        "slime step, {bodies} bodies: {:.1} us; all-pairs separation alone {:.1} us ({:.1}x ours)",
        ours * 1e3,
        pairs * 1e3,
        pairs / ours
    );
}

fn scaling() {
    let [few, many] =
        race(30, [&mut stepper(warmed(&town(24, 1000), 600)), &mut stepper(warmed(&town(76, 10_000), 600))]);
    println!("10x the cars (1,000 to 10,000): {:.1}x the time", many / few);
    let [few, many] = race(30, [&mut stepper(warmed(&crowd(10_000), 300)), &mut stepper(warmed(&crowd(100_000), 300))]);
    println!("10x the walkers (10,000 to 100,000): {:.1}x the time", many / few);
    let (small, large) = (town(80, 100), town(255, 100));
    let [few, many] = race(1, [&mut || drop(warmed(&small, 1)), &mut || drop(warmed(&large, 1))]);
    println!("10x the tiles (321 to 1,021 a side): {:.1}x the time to load ({many:.0} ms)", many / few);
}

fn sweep() {
    let base = Experiment::new(Level::load("crosswalk").expect("it is bundled"), 1, 20.0);
    let on = |threads: usize| {
        let (pool, base) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started"), &base);
        let axes = vec!["profiles.safe.max_speed=5,6,7,8,9,10".parse().expect("it is an axis")];
        move || drop(pool.install(|| Sweep::run(base, axes.clone(), 4, &AtomicBool::new(false), || ())))
    };
    let [one, two] = race(1, [&mut on(1), &mut on(2)]);
    println!("a sweep on two threads: {:.2}x one", one / two);
}

fn waits() -> Result<(), Box<dyn std::error::Error>> {
    for name in ["crosswalk", "metropolis", "horde"] {
        let level = Level::load(name)?;
        let (load, start) = (time(|| Level::load(name)), time(|| Round::new(level.clone(), 1)));
        let reload = time(|| level.revised(level.source.clone().with("profiles.safe.max_speed=7")));
        let mut timeline = Timeline::new(Round::new(level.clone(), 1));
        (0..20 * level.setup.rate).for_each(|_| timeline.step(&Input::default()));
        let rewind = time(|| timeline.seek(u64::from(level.setup.rate) * 25 / 2, || true));
        let (mut trace, rows) = (Trace::new(std::io::sink())?, timeline.round().sim().inspect_all().count() as f64);
        let row = time(|| (0..10).try_for_each(|_| trace.write(timeline.round().sim()))) * 1e5 / rows;
        println!(
            "{name}: check {load:.1} ms, start {start:.1} ms, hot reload {reload:.1} ms, rewind {rewind:.0} ms, trace {row:.0} ns a row"
        );
    }
    let town = Level::parse(&town(255, 0))?.setup.town;
    println!("route across 1,021 tiles a side: {:.0} ms", time(|| town.nodes.route(IVec2::ZERO, IVec2::splat(1020))));
    let minute = Experiment::new(Level::load("crosswalk")?, 1, 60.0);
    let modes = Variant::in_modes(&minute, &[Mode::Force, Mode::Kinematic, Mode::Naive], &[])?;
    println!("compare crosswalk on one seed: {:.0} ms", time(|| Comparison::run(modes.clone(), 1, false, |_| ())));
    Ok(())
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let waits = || waits().expect("the bundled levels are sound");
    let parts: [(&str, &dyn Fn()); 6] = [
        ("cars", &cars),
        ("crowd", &crowds),
        ("slimes", &slimes),
        ("scaling", &scaling),
        ("sweep", &sweep),
        ("waits", &waits),
    ];
    parts.iter().filter(|part| wanted.is_empty() || wanted.iter().any(|word| word == part.0)).for_each(|part| part.1());
}
