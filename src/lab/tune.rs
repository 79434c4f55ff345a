//! Searching for the values that meet some wishes.

use std::{
    fmt,
    str::FromStr,
    sync::atomic::{AtomicBool, Ordering},
};

use argmin::{
    core::{CostFunction, Executor, State},
    solver::neldermead::NelderMead,
};
use rand::{RngExt, seq::SliceRandom};

use super::{Estimate, Experiment, Figure, Summary, stats::sets_key};
use crate::{drivers::random_stream, keys::Report};

/// Seeds for each try, unless told otherwise.
pub const USUAL_SEEDS: u64 = 6;
/// The share by which a figure may miss an `=` wish on fresh seeds, unless its interval is wider.
const TOLERANCE: f64 = 0.03;
/// The share within which the search stops looking for better.
const GOOD_ENOUGH: f64 = 0.005;
/// What a try costs if its level cannot run, or lacks a figure.
const HOPELESS: f64 = 1e6;
/// Tries spread over the ranges, and steps of Nelder and Mead's method from the best, for each key.
const SCATTERED_TRIES: usize = 10;
const REFINING_STEPS: u64 = 20;

/// A level key and the range in which to search.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// A dotted key.
    pub key: String,
    /// The least value.
    pub low: f64,
    /// The greatest.
    pub high: f64,
}

impl FromStr for Range {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.split_once('=').and_then(|(key, range)| {
            let (low, high) = range.split_once("..")?;
            Some(Self { key: key.trim().to_owned(), low: low.trim().parse().ok()?, high: high.trim().parse().ok()? })
        });
        let is_sound = |range: &Self| range.low < range.high && (range.high - range.low).is_finite();
        parsed.filter(is_sound).ok_or("expected KEY=LOW..HIGH, such as profiles.safe.max_speed=4..14")
    }
}

/// How a figure should stand to a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    AtMost,
    AtLeast,
    About,
}

const SIGNS: [(&str, Relation); 3] = [("<=", Relation::AtMost), (">=", Relation::AtLeast), ("=", Relation::About)];

/// Something that a figure should be, such as `safe.mean_speed=6` or `safe.contacts<=0`.
#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    /// The figure.
    pub figure: Figure,
    relation: Relation,
    value: f64,
}

impl FromStr for Wish {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = || "expected GROUP.METRIC, then =, <= or >=, then a number, such as safe.mean_speed=6".to_owned();
        let ((figure, value), relation) =
            SIGNS.iter().find_map(|&(sign, relation)| Some((text.rsplit_once(sign)?, relation))).ok_or_else(form)?;
        Ok(Self {
            figure: figure.parse()?,
            relation,
            value: value.trim().parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(form)?,
        })
    }
}

impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = SIGNS.iter().find(|sign| sign.1 == self.relation).map_or("", |sign| sign.0);
        write!(f, "{}{sign}{}", self.figure, self.value)
    }
}

impl Wish {
    /// By what share of its value `found` misses. A limit is aimed a little inside, so that it holds on other seeds.
    fn miss(&self, found: f64) -> f64 {
        let over = (found - self.value) / if self.value == 0.0 { 1.0 } else { self.value.abs() };
        let leeway = if self.value == 0.0 { 0.0 } else { TOLERANCE };
        match self.relation {
            Relation::AtMost => over + leeway,
            Relation::AtLeast => leeway - over,
            Relation::About => over.abs() - GOOD_ENOUGH,
        }
        .max(0.0)
    }

    /// Whether it holds in `summary`.
    pub fn is_met(&self, summary: &Summary) -> bool {
        self.figure.of(summary).is_some_and(|Estimate { mean, margin }| match self.relation {
            Relation::AtMost => mean <= self.value,
            Relation::AtLeast => mean >= self.value,
            Relation::About => {
                let slack = TOLERANCE * self.value.abs();
                (mean - self.value).abs() <= margin.unwrap_or(0.0).clamp(slack, 3.0 * slack)
            }
        })
    }
}

/// The best values found, and how they did on seeds that the search never saw.
#[derive(Clone, Debug)]
pub struct Finding {
    /// As `KEY=VALUE`.
    pub sets: Vec<String>,
    /// Their figures on the fresh seeds.
    pub confirmation: Summary,
    /// The warnings that they bring, which the level did not have.
    pub warnings: Report,
}

/// What to search for, and where.
pub struct Search<'a> {
    /// The level, first seed and length of each run.
    pub base: &'a Experiment,
    /// The keys to vary.
    pub ranges: &'a [Range],
    /// What is wanted.
    pub wishes: &'a [Wish],
    /// Seeds for each try. Twice as many confirm the result.
    pub seeds: u64,
    /// Told of each run.
    pub tick: &'a (dyn Fn() + Sync),
}

/// A search, with each key's range mapped to 0..1.
struct Problem<'a> {
    search: &'a Search<'a>,
    /// Which keys take only whole numbers.
    whole: Vec<bool>,
    stop: &'a AtomicBool,
}

impl Problem<'_> {
    fn sets(&self, point: &[f64]) -> Vec<String> {
        let set = |((range, &whole), share): ((&Range, &bool), &f64)| {
            let value = range.low + (range.high - range.low) * share.clamp(0.0, 1.0);
            // A few digits are tried, so that what is written is what was tried.
            let step = if whole { 0 } else { 2 - (range.high - range.low).log10().floor() as i32 };
            format!("{}={:.digits$}", range.key, value, digits = step.max(0) as usize + usize::from(!whole))
        };
        self.search.ranges.iter().zip(&self.whole).zip(point).map(set).collect()
    }

    fn measure(&self, point: &[f64], first_seed: u64, seeds: u64) -> Result<Summary, Report> {
        let carry_on =
            || if self.stop.load(Ordering::Relaxed) { Err("the search was stopped".to_owned()) } else { Ok(()) };
        carry_on().map_err(Report::of)?;
        self.search
            .base
            .with_seed(first_seed)
            .with_sets(self.sets(point))?
            .summary(seeds, carry_on, self.search.tick)
            .map_err(Report::of)
    }

    /// A key that changes no figure between the ends of its range would be given any value at all.
    fn check_effect(&self, key: usize) -> Result<(), Report> {
        let (base, mut point) = (self.search.base, vec![0.5; self.whole.len()]);
        let [low, high] = [0.0, 1.0].map(|end| {
            point[key] = end;
            self.measure(&point, base.seed, self.search.seeds).ok().map(|summary| summary.groups)
        });
        if low.is_none() || low != high {
            return Ok(());
        }
        let mut report = self.new_warnings(&point)?;
        let Range { key, low, high } = &self.search.ranges[key];
        report
            .faults
            .extend(Report::of(format!("`{key}` has no effect: {low} and {high} give the same figures")).faults);
        Err(report)
    }

    fn new_warnings(&self, point: &[f64]) -> Result<Report, Report> {
        let (base, mut report) =
            (self.search.base, self.search.base.with_sets(self.sets(point))?.level.warnings.clone());
        report.faults.retain(|new| base.level.warnings.faults.iter().all(|old| old.message != new.message));
        Ok(report)
    }

    fn miss(&self, point: &[f64]) -> f64 {
        let Ok(summary) = self.measure(point, self.search.base.seed, self.search.seeds) else { return HOPELESS };
        // The logarithm keeps one wish that cannot be met from drowning the others.
        let miss = |wish: &Wish| wish.figure.of(&summary).map_or(HOPELESS, |found| wish.miss(found.mean).ln_1p());
        let outside: f64 = point.iter().map(|share| (share - share.clamp(0.0, 1.0)).abs()).sum();
        self.search.wishes.iter().map(miss).sum::<f64>() + outside
    }
}

impl CostFunction for &Problem<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, point: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        Ok(self.miss(point))
    }
}

impl Search<'_> {
    /// About how many runs it takes at the most.
    pub fn most_runs(&self) -> u64 {
        (self.ranges.len() as u64 * (SCATTERED_TRIES as u64 + 2 * REFINING_STEPS + 3) + 4) * self.seeds
    }

    /// Tries points spread over the ranges, refines the best with argmin's Nelder-Mead, and confirms it.
    pub fn run(&self) -> Result<Finding, Report> {
        self.run_until(&AtomicBool::new(false))
    }

    /// The same, but once `stop` is set it ends with an error.
    pub fn run_until(&self, stop: &AtomicBool) -> Result<Finding, Report> {
        let mut whole = Vec::new();
        for Range { key, low, high } in self.ranges {
            if sets_key(key, "seed") {
                return Err(Report::of("`seed` cannot be tuned: a result has to hold on fresh seeds"));
            }
            let accepts = |value: f64| self.base.with_sets([format!("{key}={value}")]);
            accepts(*low).and(accepts(*high))?;
            whole.push(accepts(low + ((high - low) / 2.0).min(0.5)).is_err());
        }
        let (problem, keys) = (Problem { search: self, whole, stop }, self.ranges.len());
        let sample = problem.measure(&vec![0.5; keys], self.base.seed, 1)?;
        self.wishes.iter().try_for_each(|wish| wish.figure.check(&sample)).map_err(Report::of)?;
        (0..keys).try_for_each(|key| problem.check_effect(key))?;

        let tries = SCATTERED_TRIES * keys;
        let scored =
            latin_hypercube(tries, keys, self.base.seed).into_iter().map(|point| (problem.miss(&point), point));
        let (_, start) = scored.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let nudged = |key: usize| {
            (0..keys)
                .map(|other| start[other] + if other == key { 0.08f64.copysign(0.5 - start[key]) } else { 0.0 })
                .collect()
        };
        let solver =
            NelderMead::new([start.clone()].into_iter().chain((0..keys).map(nudged)).collect()).with_sd_tolerance(1e-4);
        let refined = solver.and_then(|solver| {
            Executor::new(&problem, solver)
                .configure(|state| state.max_iters(REFINING_STEPS * keys as u64).target_cost(0.0))
                .run()
        });
        let best =
            refined.map_err(|error| Report::of(error.to_string()))?.state.get_best_param().cloned().unwrap_or(start);
        Ok(Finding {
            sets: problem.sets(&best),
            warnings: problem.new_warnings(&best)?,
            confirmation: problem.measure(&best, self.base.seed.wrapping_add(self.seeds), 2 * self.seeds)?,
        })
    }
}

/// `count` points in the unit cube, with one in each of `count` slices along every axis.
fn latin_hypercube(count: usize, axes: usize, seed: u64) -> Vec<Vec<f64>> {
    let (mut rng, mut points) = (random_stream(seed, "search", 0), vec![Vec::new(); count]);
    for _ in 0..axes {
        points.shuffle(&mut rng);
        points
            .iter_mut()
            .enumerate()
            .for_each(|(slice, point)| point.push((slice as f64 + rng.random::<f64>()) / count as f64));
    }
    points
}
