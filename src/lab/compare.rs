//! The same seeds run in several forms of a level.

use indexmap::IndexSet;
use strum::VariantArray;

use super::{Figure, Footage, Metric, Outcome, Summary, batch, differences};
pub use super::{differences::Difference, findings::Finding, variant::Variant};
use crate::keys::Report;

/// How one variant did.
#[derive(Clone)]
pub struct Side {
    /// What was run.
    pub variant: Variant,
    /// One for each seed.
    pub outcomes: Vec<Outcome>,
    /// What the first seed looked like, if that was asked for.
    pub footage: Footage,
    /// The figures over all seeds.
    pub summary: Summary,
}

/// Variants side by side. The others are measured against the first.
#[derive(Clone)]
pub struct Comparison {
    /// At least one.
    pub sides: Vec<Side>,
    /// Those that hold over the seeds, largest first.
    pub differences: Vec<Difference>,
}

/// One figure on every side.
#[derive(Clone, Debug)]
pub struct Row {
    /// Which.
    pub figure: Figure,
    /// Its value on each side, and whether that is above or below the first side's, if that holds.
    pub cells: Vec<(String, Option<std::cmp::Ordering>)>,
}

impl Row {
    /// Whether it has a difference that holds.
    pub fn differs(&self) -> bool {
        self.cells.iter().any(|cell| cell.1.is_some())
    }
}

/// Every figure that any of `sides` has, group by group.
pub(super) fn figures(sides: &[Side]) -> impl Iterator<Item = Figure> {
    let groups: IndexSet<_> = sides.iter().flat_map(|side| side.summary.groups.keys()).collect();
    let of_group = |group: &String| {
        let group = group.clone();
        Metric::VARIANTS.iter().map(move |&metric| Figure { group: group.clone(), metric })
    };
    groups.into_iter().flat_map(of_group).filter(|figure| sides.iter().any(|side| figure.of(&side.summary).is_some()))
}

impl Comparison {
    /// Runs each variant on its seed and the `seeds - 1` after it, and with `films` keeps footage of
    /// the first. `tick` is told of each step.
    pub fn run(variants: Vec<Variant>, seeds: u64, films: bool, tick: impl Fn(u64) + Sync) -> Result<Self, Report> {
        if variants.is_empty() || seeds == 0 {
            return Err(Report::of("there is nothing to compare"));
        }
        let run = |job: u64| {
            let (mut footage, experiment, index) =
                (Footage::default(), &variants[(job / seeds) as usize].experiment, job % seeds);
            let outcome = experiment.with_seed(experiment.seed.wrapping_add(index)).run(|round| {
                tick(round.steps());
                if films && index == 0 {
                    footage.watch(round);
                }
                Ok(())
            });
            outcome.map(|outcome| (outcome, footage))
        };
        let mut runs = batch::map_all(variants.len() as u64 * seeds, run).map_err(Report::of)?.into_iter();
        let side = |variant| {
            let (outcomes, mut footages): (Vec<_>, Vec<_>) = runs.by_ref().take(seeds as usize).unzip();
            Side { variant, summary: Summary::of(&outcomes), outcomes, footage: footages.swap_remove(0) }
        };
        let sides: Vec<_> = variants.into_iter().map(side).collect();
        Ok(Self { differences: differences::find(&sides), sides })
    }

    /// How many seeds each side ran.
    pub fn seeds(&self) -> usize {
        self.sides[0].outcomes.len()
    }

    /// Every figure, group by group.
    pub fn rows(&self) -> Vec<Row> {
        let marks: std::collections::HashMap<_, _> =
            self.differences.iter().map(|found| ((&found.figure, found.side), found.size.total_cmp(&0.0))).collect();
        let row = |figure: Figure| {
            let cell = |(index, side): (usize, &Side)| {
                (side.summary.cell(&figure.group, figure.metric), marks.get(&(&figure, index)).copied())
            };
            Row { cells: self.sides.iter().enumerate().map(cell).collect(), figure }
        };
        figures(&self.sides).map(row).collect()
    }

    /// The microseconds for one step on each side.
    pub fn step_costs(&self) -> impl Iterator<Item = String> {
        self.sides.iter().map(|side| side.summary.step_cost.map(|cost| cost.to_string()).unwrap_or_default())
    }
}
