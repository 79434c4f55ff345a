//! A grid of values times seeds.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Write,
    sync::atomic::{AtomicBool, Ordering},
};

use rayon::prelude::*;
use strum::VariantArray;

use super::{Experiment, Figure, Metric, Summary, batch, trace::as_text};
use crate::keys::Report;

/// The most combinations in one sweep.
const MOST_ROWS: usize = 10_000;

/// A level key and the values to try.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// A dotted key.
    pub key: String,
    /// As they would be written in the file.
    pub values: Vec<String>,
}

impl std::str::FromStr for Axis {
    type Err = &'static str;

    /// Reads `KEY=A,B,C`. Commas inside brackets belong to the value.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected KEY=A,B,C, such as profiles.safe.max_speed=6,8,10";
        let ((key, list), mut depth) = (text.split_once('=').ok_or(FORM)?, 0);
        let divides = |symbol| {
            depth += i32::from(symbol == '[') - i32::from(symbol == ']');
            symbol == ',' && depth == 0
        };
        let values: Vec<_> = list.split(divides).map(|value| value.trim().to_owned()).collect();
        if values.iter().any(String::is_empty) { Err(FORM) } else { Ok(Self { key: key.trim().to_owned(), values }) }
    }
}

/// One combination and its figures.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Row {
    /// One for each axis.
    pub values: Vec<String>,
    /// Over the seeds.
    #[serde(flatten)]
    pub summary: Summary,
}

/// The finished rows of a sweep, the last axis changing fastest.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// What was varied.
    pub axes: Vec<Axis>,
    /// What came of it.
    pub rows: Vec<Row>,
    /// The warnings that some of the values bring, in the order of their text.
    pub warnings: Vec<String>,
}

/// Every combination of the axes' values, unless there are too many.
pub fn combinations(axes: &[Axis]) -> Result<Vec<Vec<String>>, String> {
    axes.iter().try_fold(vec![Vec::new()], |rows: Vec<Vec<String>>, axis| {
        if rows.len() * axis.values.len() > MOST_ROWS {
            return Err(format!("a sweep can have at most {MOST_ROWS} combinations"));
        }
        Ok(rows
            .iter()
            .flat_map(|row| axis.values.iter().map(|value| [row.clone(), vec![value.clone()]].concat()))
            .collect())
    })
}

/// Whether two means are there, and differ by no more than rounding.
pub(super) fn is_tied(one: Option<f64>, other: Option<f64>) -> bool {
    const ROUNDING: f64 = 1e-4;
    one.zip(other).is_some_and(|(one, other)| (one - other).abs() <= ROUNDING * one.abs().max(other.abs()))
}

fn warnings_of(experiment: &Experiment) -> BTreeSet<String> {
    experiment.level.warnings.faults.iter().map(|fault| fault.message.clone()).collect()
}

impl Sweep {
    /// Runs the grid on all cores. Once `stop` is set it returns the rows that are finished.
    /// `tick` is told of each run.
    pub fn run(
        base: &Experiment,
        axes: Vec<Axis>,
        seeds: u64,
        stop: &AtomicBool,
        tick: impl Fn() + Sync,
    ) -> Result<Self, Report> {
        let grid = combinations(&axes).map_err(Report::of)?;
        let experiment = |values: &[String]| {
            base.with_sets(axes.iter().zip(values).map(|(axis, value)| format!("{}={value}", axis.key)))
        };
        // A wrong value is found before any time is spent.
        let warned = |values: &Vec<String>| Ok(warnings_of(&experiment(values)?));
        let all = grid.par_iter().map(warned).try_reduce(BTreeSet::new, |all, more| Ok::<_, Report>(&all | &more))?;
        let carry_on = || if stop.load(Ordering::Relaxed) { Err("stopped".to_owned()) } else { Ok(()) };
        let run = |job: u64| {
            let row = experiment(&grid[(job / seeds) as usize]).map_err(|report| report.to_string())?;
            row.with_seed(row.seed.wrapping_add(job % seeds)).run(|_| carry_on()).inspect(|_| tick())
        };
        // Runs are started in order, so that an interrupted sweep has its first rows.
        let (mut open, mut rows) = (BTreeMap::<_, BTreeMap<_, _>>::new(), BTreeMap::new());
        let ended = batch::run_all(grid.len() as u64 * seeds, run, |job, outcome| {
            let index = (job / seeds) as usize;
            let outcomes = open.entry(index).or_default();
            outcomes.insert(job, outcome);
            if outcomes.len() as u64 == seeds {
                let summary = Summary::of(&std::mem::take(outcomes).into_values().collect::<Vec<_>>());
                rows.insert(index, Row { values: grid[index].clone(), summary });
            }
        });
        carry_on().map_or(Ok(()), |()| ended).map_err(Report::of)?;
        let warnings = all.difference(&warnings_of(base)).cloned().collect();
        Ok(Self { axes, rows: rows.into_values().collect(), warnings })
    }

    /// The keys whose values all gave the same figures, whatever the other keys were.
    pub fn idle_keys(&self) -> impl Iterator<Item = &str> {
        let is_idle = |&axis: &usize| {
            let (mut firsts, mut compared) = (BTreeMap::new(), false);
            let all_agree = self.rows.iter().all(|row| {
                let first: &Row = firsts.entry((&row.values[..axis], &row.values[axis + 1..])).or_insert(row);
                compared |= first.values != row.values;
                first.summary.groups == row.summary.groups
            });
            all_agree && compared
        };
        (0..self.axes.len()).filter(is_idle).map(|axis| self.axes[axis].key.as_str())
    }

    /// Those of `metrics` that any row has, for every group.
    pub fn figures(&self, metrics: &[Metric]) -> Vec<Figure> {
        let groups: indexmap::IndexSet<_> = self.rows.iter().flat_map(|row| row.summary.groups.keys()).collect();
        let all =
            groups.into_iter().flat_map(|group| metrics.iter().map(|&metric| Figure { group: group.clone(), metric }));
        all.filter(|figure| self.rows.iter().any(|row| figure.of(&row.summary).is_some())).collect()
    }

    /// How many rows it has unless it is stopped.
    pub fn planned_rows(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// The best mean of `figure`, unless all rows have the same or no value is better than another.
    pub fn best(&self, figure: &Figure) -> Option<f64> {
        let better = if figure.metric.is_more_better()? { f64::max } else { f64::min };
        self.means(figure).flatten().reduce(better).filter(|_| self.varies(figure))
    }

    /// Whether `figure` is not the same in all rows.
    pub fn varies(&self, figure: &Figure) -> bool {
        let first = self.means(figure).flatten().next();
        first.is_some() && !self.means(figure).all(|mean| is_tied(mean, first))
    }

    fn means(&self, figure: &Figure) -> impl Iterator<Item = Option<f64>> {
        self.rows.iter().map(|row| figure.of(&row.summary).map(|found| found.mean))
    }

    /// A sentence on why `figure` has no value in some rows, if so.
    pub fn why_empty(&self, figure: &Figure) -> Option<String> {
        let empty: Vec<_> = self.rows.iter().filter(|row| figure.of(&row.summary).is_none()).collect();
        let cause = |row: &&Row| match row.summary.get(&figure.group, Metric::Count) {
            Some(_) => figure.metric.why_empty(),
            None => Metric::Count.why_empty(),
        };
        let causes = Vec::from_iter(empty.iter().map(cause).collect::<BTreeSet<_>>()).join(", or ");
        match (empty.len(), self.rows.len()) {
            (0, _) => None,
            (some, all) if some < all => Some(format!("It is empty in {some} of {all} rows: {causes}.")),
            _ => Some(format!("It is empty in every row: {causes}.")),
        }
    }

    /// The header and rows of a table of `figures`.
    pub fn table(&self, figures: &[Figure]) -> (Vec<String>, Vec<Vec<String>>) {
        let header = self
            .axes
            .iter()
            .map(|axis| axis.key.clone())
            .chain(figures.iter().map(|figure| format!("{}\n{}", figure.group, figure.metric.label())));
        let cells = |row: &Row| {
            row.values
                .iter()
                .cloned()
                .chain(figures.iter().map(|figure| row.summary.cell(&figure.group, figure.metric)))
                .collect()
        };
        (header.collect(), self.rows.iter().map(cells).collect())
    }

    /// Writes every figure, each as a mean and the half-width of its 95% interval.
    pub fn write_csv(&self, file: impl Write) -> csv::Result<()> {
        let (mut writer, figures) = (csv::Writer::from_writer(file), self.figures(Metric::VARIANTS));
        let columns = figures.iter().flat_map(|figure| [figure.to_string(), format!("{figure}.margin")]);
        let header = self.axes.iter().map(|axis| axis.key.clone()).chain(["seeds".into()]).chain(columns);
        writer.write_record(header.map(|name| as_text(&name).into_owned()))?;
        for row in &self.rows {
            let numbers = figures
                .iter()
                .map(|figure| figure.of(&row.summary))
                .map(|found| (found.map(|it| it.mean), found.and_then(|it| it.margin)));
            writer.serialize((
                row.values.iter().map(|value| as_text(value)).collect::<Vec<_>>(),
                row.summary.seeds,
                numbers.collect::<Vec<_>>(),
            ))?;
        }
        Ok(writer.flush()?)
    }
}
