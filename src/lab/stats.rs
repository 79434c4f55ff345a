//! Means over seeds, and how sure they are.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Figures, Metric, Outcome};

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
        margin.map_or(Ok(()), |margin| write!(f, " ±{margin:.digits$}"))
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
            Figures::from_fn(|metric| Estimate::of(runs.iter().filter_map(|run| run.groups.get(name)?.get(metric))))
        };
        let names: indexmap::IndexSet<_> = runs.iter().flat_map(|run| run.groups.keys()).collect();
        let groups = names.into_iter().map(|name| (name.clone(), figures(name))).collect();
        Self { seeds: runs.len(), step_cost: Estimate::of(runs.iter().map(|run| run.step_cost)), groups }
    }

    /// One figure.
    pub fn get(&self, group: &str, metric: Metric) -> Option<Estimate> {
        self.groups.get(group)?.get(metric)
    }

    /// One figure for a table; a dash if it does not apply.
    pub fn cell(&self, group: &str, metric: Metric) -> String {
        self.get(group, metric).map_or("–".into(), |estimate| estimate.to_string())
    }
}
