//! `jaywalk compare`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, json};

use super::{
    options::{Trial, seed_count},
    output::{Done, Progress, print, print_json, print_table, write_report},
};
use crate::lab::{
    Estimate, Figures,
    compare::{Side, compare, table},
    report,
};

#[derive(Args)]
#[command(mut_arg("mode", |mode| mode.hide(true).conflicts_with_all(["level", "replay"])))]
pub(super) struct Compare {
    #[command(flatten)]
    trial: Trial,
    /// Run this many seeds, and give means with 95% confidence intervals
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seed_count())]
    seeds: u64,
    /// Write a page with paths, plots, crash maps and the table
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// The first seed's run as `jaywalk run` prints it, with the figures over all seeds.
fn as_json(side: &Side) -> serde_json::Value {
    let part = |pick: fn(Estimate) -> Option<f64>| {
        let groups = side.summary.groups.iter();
        groups
            .map(|(name, figures)| (name.clone(), json!(Figures::from_fn(|metric| pick(figures.get(metric)?)))))
            .collect::<Map<_, _>>()
            .into()
    };
    let mut object = json!(side.first);
    (object["seeds"], object["groups"], object["margins"]) =
        (side.summary.seeds.into(), part(|it| Some(it.mean)), part(|it| it.margin));
    object
}

impl Compare {
    pub fn run(self) -> Done {
        let experiment = self.trial.experiment()?;
        let progress = Progress::new(3 * self.seeds * experiment.steps(), "steps");
        let sides = compare(&experiment, self.seeds, |step| progress.tick(step))?;
        drop(progress);
        if self.trial.json {
            print_json(
                &json!({"modes": sides.iter().map(|side| (side.mode.to_string(), as_json(side))).collect::<Map<_, _>>()}),
            )?;
        } else {
            let seeds = if self.seeds > 1 { format!("{} seeds from", self.seeds) } else { "seed".into() };
            print(format_args!(
                "{}: {:.1} s, {seeds} {}",
                experiment.level.name(),
                experiment.seconds,
                experiment.seed
            ))?;
            let (header, rows) = table(&sides);
            print_table(header, rows, 2)?;
        }
        self.report.map_or(Ok(()), |path| write_report(&path, report::of_comparison(&experiment, &sides)))
    }
}
