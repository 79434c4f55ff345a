//! Jaywalk against its baselines, as ratios from one run.
//!
//! `cargo bench --no-default-features --features cli [-- cars crowds routes slimes sweep waits]`

mod baselines;
mod levels;

use std::{hint::black_box, sync::atomic::AtomicBool, time::Instant};

use jaywalk::{
    IVec2, Vec2,
    games::{Game, slimes::Item},
    lab::{
        Experiment, Meter, Trace,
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

/// One contestant's milliseconds a step, heat by heat.
struct Heats(Vec<f64>);

fn median(mut figures: Vec<f64>) -> f64 {
    let middle = figures.len() / 2;
    *figures.select_nth_unstable_by(middle, f64::total_cmp).1
}

impl Heats {
    fn milliseconds(&self) -> f64 {
        median(self.0.clone())
    }

    /// How many times as long as `other` it takes. The machine's speed drifts, so each heat is compared by itself.
    fn over(&self, other: &Self) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(own, its)| own / its).collect())
    }
}

/// Times so many `steps` of each contestant, in turns. Each first takes a few more, to fill the cache and wake its threads.
fn race<const N: usize>(heats: u32, steps: u32, mut contestants: [&mut dyn FnMut(); N]) -> [Heats; N] {
    let mut times = [(); N].map(|()| Heats(Vec::new()));
    for _ in 0..heats {
        for (step, Heats(times)) in contestants.iter_mut().zip(&mut times) {
            (0..steps / 10).for_each(|_| step());
            times.push(time(|| (0..steps).for_each(|_| step())) / f64::from(steps));
        }
    }
    times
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

/// The same with the measuring that `jaywalk run` does.
fn runner(mut round: Round) -> impl FnMut() {
    let mut meter = Meter::new(round.sim());
    move || {
        round.step(&Input::default());
        meter.observe(round.sim());
    }
}

fn cars() {
    // Not clones, which would share what their town has worked out.
    let [town, measured, city] = [levels::busy_town, levels::busy_town, levels::city].map(|it| warmed(&it(), 1200));
    let mut textbook = baselines::textbook_cars(warmed(&levels::busy_town(), 0).sim());
    let (mut bare, mut floor) = (baselines::bare_rapier(10_000), baselines::without_colliders(10_000));
    (0..300).for_each(|_| (textbook(), bare(), floor()).2);
    let [textbook, floor, measured, town, bare, city] = race(
        21,
        30,
        [&mut textbook, &mut floor, &mut runner(measured), &mut stepper(town), &mut bare, &mut stepper(city)],
    );
    let [bare_time, floor_time, textbook_time] = [&bare, &floor, &textbook].map(Heats::milliseconds);
    println!(
        "bare Rapier {bare_time:.2} ms; without colliders, on every core, {floor_time:.2} ms; textbook cars {textbook_time:.2} ms"
    );
    println!(
        "10,000 mixed cars: {:.2} ms ({:.2}x bare, {:.1}x without colliders; textbook is {:.1}x ours), measuring adds {:.0}%",
        town.milliseconds(),
        town.over(&bare),
        town.over(&floor),
        textbook.over(&town),
        (measured.over(&town) - 1.0) * 100.0
    );
    println!(
        "a city of 5,000 cars and 20,000 pedestrians: {:.2} ms ({:.2}x bare)",
        city.milliseconds(),
        city.over(&bare)
    );
}

fn crowds() {
    for (name, half, radius, speed) in
        [("loose", 1000.0, 0.5, 1.4), ("closing in", 250.0, 0.5, 1.4), ("packed", 126.0, 0.4, 3.0)]
    {
        let round = warmed(&levels::crowd(half, radius, speed), 450);
        // The baseline keeps to the crowd as it is halfway through the race.
        let mut grid = baselines::scalar_grid(places(&warmed(&levels::crowd(half, radius, speed), 700)), radius, speed);
        let [step, grid, run] = race(15, 30, [&mut stepper(round.clone()), &mut grid, &mut runner(round)]);
        println!(
            "100,000 walkers, {name}: {:.2} ms, measured {:.2} ms; scalar grid {:.2} ms ({:.2}x and {:.2}x ours)",
            step.milliseconds(),
            run.milliseconds(),
            grid.milliseconds(),
            grid.over(&step),
            grid.over(&run)
        );
    }
}

fn routes() {
    // Each heat loads its level afresh, since a town remembers what has been worked out for it.
    let first_second = |have_routes: bool| {
        let mut round = warmed(&levels::commuters(have_routes), 0);
        let steps: Vec<_> = (0..60).map(|_| time(|| round.step(&Input::default()))).collect();
        [steps.iter().sum(), steps.iter().copied().fold(0.0, f64::max)]
    };
    let mut heats = [(); 5].map(|()| (first_second(true), first_second(false)));
    heats.sort_by(|a, b| (a.0[0] / a.1[0]).total_cmp(&(b.0[0] / b.1[0])));
    let ([routed, longest], [wandering, its_longest]) = heats[2];
    println!(
        "the first second of 2,000 cars: {routed:.0} ms with routes, {wandering:.0} ms without ({:.1}x); longest steps {longest:.0} and {its_longest:.0} ms",
        routed / wandering
    );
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
        9,
        1200,
        [
            &mut stepper(round.clone()),
            &mut baselines::all_pairs(places(&round).into_iter().chain(buildings).collect(), 0.55),
        ],
    );
    println!(
        "slime step, {bodies} bodies: {:.1} us; all-pairs separation alone {:.1} us ({:.1}x ours)",
        ours.milliseconds() * 1e3,
        pairs.milliseconds() * 1e3,
        pairs.over(&ours)
    );
}

fn sweep() {
    let base = Experiment::new(Level::load("crosswalk").expect("it is bundled"), 1, 20.0);
    let on = |threads: usize| {
        let (pool, base) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started"), &base);
        let axes = vec!["profiles.safe.max_speed=5,6,7,8,9,10".parse().expect("it is an axis")];
        move || drop(pool.install(|| Sweep::run(base, axes.clone(), 4, &AtomicBool::new(false), || ())))
    };
    let [one, two] = race(9, 1, [&mut on(1), &mut on(2)]);
    println!("a sweep on two threads: {:.2}x one", one.over(&two));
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
    let town = Level::parse(&levels::grid(255))?.setup.town;
    println!("route across 1,021 tiles a side: {:.0} ms", time(|| town.nodes.route(IVec2::ZERO, IVec2::splat(1020))));
    let minute = Experiment::new(Level::load("crosswalk")?, 1, 60.0);
    let modes = Variant::in_modes(&minute, &[Mode::Force, Mode::Kinematic, Mode::Naive], &[])?;
    println!("compare crosswalk on one seed: {:.0} ms", time(|| Comparison::run(modes.clone(), 1, false, |_| ())));
    Ok(())
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let waits = || waits().expect("the bundled levels are sound");
    let parts: [(&str, &(dyn Fn() + Sync)); 6] = [
        ("cars", &cars),
        ("crowds", &crowds),
        ("routes", &routes),
        ("slimes", &slimes),
        ("sweep", &sweep),
        ("waits", &waits),
    ];
    let chosen = parts.iter().filter(|part| wanted.is_empty() || wanted.iter().any(|word| word == part.0));
    // On one of the pool's threads, as the commands are.
    rayon::scope(|_| chosen.for_each(|part| part.1()));
}
