//! Means over seeds, and how sure they are.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Experiment, Figures, Metric, Outcome, batch};
use crate::{
    keys::{Report, did_you_mean},
    level::Source,
    round::Round,
};

/// A mean and its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Half the width of the interval, by Student's t. One sample has none.
    pub margin: Option<f64>,
}

impl Estimate {
    /// From any number of samples but none.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let samples: Vec<_> = samples.into_iter().collect();
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let margin =
            StudentsT::new(0.0, 1.0, count - 1.0).ok().map(|t| t.inverse_cdf(0.975) * (variance / count).sqrt());
        (count > 0.0).then_some(Self { mean, margin })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let margin = self.margin.filter(|&margin| margin >= 0.005);
        let digits = match self.mean.abs() {
            size if size >= 100.0 || size.fract() == 0.0 && margin.is_none() => 0,
            size if size >= 10.0 => 1,
            _ => 2,
        };
        write!(f, "{:.digits$}", self.mean)?;
        let shows = |margin: &f64| margin * 10f64.powi(digits as i32) >= 0.5;
        margin.filter(shows).map_or(Ok(()), |margin| write!(f, " ±{margin:.digits$}"))
    }
}

/// The figures of one level over any number of seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// How many.
    pub seeds: usize,
    /// Microseconds for one step.
    pub step_cost: Option<Estimate>,
    /// The figures of each group.
    pub groups: IndexMap<String, Figures<Estimate>>,
}

impl Summary {
    /// Of these runs.
    pub fn of(runs: &[Outcome]) -> Self {
        let figures = |name: &String| {
            Figures::from_fn(|metric| {
                let values = || runs.iter().filter_map(|run| Some(run.groups.get(name)?.get(metric)));
                let has_failed = metric.is_empty_on_failure() && values().any(|value| value.is_none());
                Estimate::of(values().flatten()).filter(|_| !has_failed)
            })
        };
        let names: indexmap::IndexSet<_> = runs.iter().flat_map(|run| run.groups.keys()).collect();
        let groups = names.into_iter().map(|name| (name.clone(), figures(name))).collect();
        Self { seeds: runs.len(), step_cost: Estimate::of(runs.iter().map(|run| run.step_cost)), groups }
    }

    /// One figure.
    pub fn get(&self, group: &str, metric: Metric) -> Option<Estimate> {
        let in_any_case =
            || self.groups.iter().find(|known| known.0.to_lowercase() == group.to_lowercase()).map(|known| known.1);
        self.groups.get(group).or_else(in_any_case)?.get(metric)
    }

    /// The metrics that any group has.
    pub fn metrics(&self) -> impl Iterator<Item = Metric> {
        let all = <Metric as strum::VariantArray>::VARIANTS.iter().copied();
        all.filter(|&metric| self.groups.values().any(|figures| figures.get(metric).is_some()))
    }

    /// One figure for a table; a dash if it does not apply.
    pub fn cell(&self, group: &str, metric: Metric) -> String {
        self.get(group, metric).map_or("–".into(), |estimate| estimate.to_string())
    }
}

/// One metric of one group, written `GROUP.METRIC`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    /// A profile, a crowd, or `player`.
    pub group: String,
    /// The metric.
    pub metric: Metric,
}

impl std::str::FromStr for Figure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (group, metric) = text.trim().rsplit_once('.').ok_or("expected GROUP.METRIC, such as safe.mean_speed")?;
        let unknown = |_| {
            format!(
                "there is no metric `{metric}`; {}",
                did_you_mean(metric, <Metric as strum::VariantNames>::VARIANTS.iter().copied())
            )
        };
        Ok(Self { group: group.to_owned(), metric: metric.parse().map_err(unknown)? })
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.group, self.metric)
    }
}

impl Figure {
    /// Its value in `summary`.
    pub fn of(&self, summary: &Summary) -> Option<Estimate> {
        summary.get(&self.group, self.metric)
    }

    /// Whether `summary` has its group at all.
    pub fn check(&self, summary: &Summary) -> Result<(), String> {
        let hint = || did_you_mean(&self.group, summary.groups.keys().map(String::as_str));
        summary
            .get(&self.group, Metric::Count)
            .map(drop)
            .ok_or_else(|| format!("the level has no group `{}`; {}", self.group, hint()))
    }
}

impl Experiment {
    /// The same on the level with more `KEY=VALUE` changes. A change to `seed` gives it that seed.
    pub fn with_sets(&self, sets: impl IntoIterator<Item = String>) -> Result<Self, Report> {
        let mut source = Source { path: None, ..self.level.source.clone() };
        source.sets.extend(sets);
        let has_new_seed = source.sets[self.level.source.sets.len()..].iter().any(|set| sets_key(set, "seed"));
        let level = self.level.revised(source)?;
        let seed = level.header.seed.filter(|_| has_new_seed).unwrap_or(self.seed);
        Ok(Self { level: level.into(), seed, ..self.clone() })
    }

    /// Runs it on its seed and the `seeds - 1` after it, on all cores. `watch` sees every step.
    pub fn outcomes(&self, seeds: u64, watch: impl Fn(&Round) + Sync) -> Result<Vec<Outcome>, String> {
        batch::map_all(seeds, |index| {
            self.with_seed(self.seed.wrapping_add(index)).run(|round| {
                watch(round);
                Ok(())
            })
        })
    }

    /// The figures of the same runs. `carry_on` is asked at each step, and `tick` is told of each run.
    pub fn summary(
        &self,
        seeds: u64,
        carry_on: impl Fn() -> Result<(), String> + Sync,
        tick: impl Fn() + Sync,
    ) -> Result<Summary, String> {
        let run = |index| self.with_seed(self.seed.wrapping_add(index)).run(|_| carry_on()).inspect(|_| tick());
        Ok(Summary::of(&batch::map_all(seeds, run)?))
    }
}

/// Whether `KEY=VALUE` is about this key at the top of a level.
pub(super) fn sets_key(set: &str, key: &str) -> bool {
    set.split('=').next().is_some_and(|named| named.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case(key))
}
