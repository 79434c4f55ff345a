//! `jaywalk compare`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, json};

use super::{
    destination::claim,
    figures::{over_seeds, seeds_in_words},
    options::{Trial, check_replay, seed_count},
    output::{Done, Progress, print, print_json, print_table},
};
use crate::lab::{
    compare::{compare, table},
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

impl Compare {
    pub fn run(self) -> Done {
        let mut experiment = self.trial.experiment()?;
        let [page] = claim([("--report", &self.report)], &self.trial.inputs(&experiment))?;
        check_replay(&mut experiment, false);
        let progress = Progress::new(3 * self.seeds * experiment.steps(), "steps");
        let sides = compare(&experiment, self.seeds, |step| progress.tick(step))?;
        drop(progress);
        if self.trial.json {
            print_json(
                &json!({"modes": sides.iter().map(|side| (side.mode.to_string(), over_seeds(&side.first, &side.summary))).collect::<Map<_, _>>()}),
            )?;
        } else {
            let seeds = seeds_in_words(experiment.seed, self.seeds);
            print(format_args!("{}: {:.1} s, {seeds}", experiment.level.name(), experiment.seconds))?;
            let (header, rows) = table(&sides);
            print_table(header, rows, 2)?;
        }
        page.map_or(Ok(()), |to| to.write_page(report::of_comparison(&experiment, &sides)))
    }
}
