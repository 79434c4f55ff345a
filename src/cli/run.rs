//! `jaywalk run` and `jaywalk play`.

use std::{io, path::PathBuf};

use clap::Args;
use strum::VariantArray;

use super::{
    options::{Changes, Trial},
    output::{Done, Progress, print, print_json, print_table},
};
use crate::{
    lab::{Experiment, Metric, Outcome, Summary, Trace},
    level::replace_file,
};

#[derive(Args)]
pub(super) struct Run {
    #[command(flatten)]
    trial: Trial,
    /// Write every body's state to this CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Trace only every Nth step, and the last
    #[arg(long, value_name = "N", default_value_t = 1, requires = "trace", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
}

impl Run {
    pub fn run(self) -> Done {
        let experiment = self.trial.experiment()?;
        let outcome = self.measure(&experiment)?;
        if self.trial.json {
            return print_json(&outcome);
        }
        let summary = Summary::of(std::slice::from_ref(&outcome));
        let Outcome { level, seed, steps, seconds, state_hash, score, step_cost, .. } = outcome;
        print(format_args!("{level}: {seconds:.1} s in {steps} steps, seed {seed}"))?;
        let groups = || summary.groups.keys();
        let metrics =
            Metric::VARIANTS.iter().filter(|&&metric| groups().any(|group| summary.get(group, metric).is_some()));
        let rows = metrics.map(|&metric| {
            [metric.label()].into_iter().chain(groups().map(|group| summary.cell(group, metric))).collect()
        });
        if groups().len() > 0 {
            print_table([String::new()].into_iter().chain(groups().cloned()).collect(), rows, 1)?;
        }
        let score = score.map_or(String::new(), |score| format!("score {score}, "));
        print(format_args!("{score}{step_cost:.1} µs a step, state hash {state_hash}"))
    }

    fn measure(&self, experiment: &Experiment) -> Result<Outcome, String> {
        let (last, progress) = (experiment.steps(), Progress::new(experiment.steps(), "steps"));
        let Some(path) = &self.trace else {
            return experiment.run(|round| {
                progress.tick(round.steps());
                Ok(())
            });
        };
        let traced = replace_file(path, |file| {
            let mut trace = Trace::new(file)?;
            let outcome = experiment.run(|round| {
                progress.tick(round.steps());
                let is_due = round.steps().is_multiple_of(self.every) || round.steps() == last;
                if is_due { trace.write(round.sim()).map_err(|error| error.to_string()) } else { Ok(()) }
            });
            trace.finish().and(outcome.map_err(io::Error::other))
        });
        traced.map_err(|error| format!("{} was not written: {error}", path.display()))
    }
}

#[derive(Args, Default)]
pub(super) struct Play {
    /// A level file, or the name of a bundled level [default: crosswalk]
    level: Option<String>,
    #[command(flatten)]
    changes: Changes,
    /// Store the round in this file, when it ends and when the window closes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Watch a recorded round. With --set or --mode, it meets the changed traffic
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Start at once, without the title card
    #[arg(long)]
    no_intro: bool,
}

impl Play {
    #[cfg(feature = "window")]
    pub fn run(self) -> Done {
        let replay = self.replay.as_deref().map(crate::round::Recording::load).transpose()?;
        let level = self.changes.apply(super::options::source_of(self.level.as_deref(), replay.as_ref())?)?;
        let seed = self.changes.seed.or(replay.as_ref().map(|replay| replay.seed));
        Ok(crate::app::run(crate::app::Launch { level, seed, intro: !self.no_intro, record: self.record, replay })?)
    }

    #[cfg(not(feature = "window"))]
    pub fn run(self) -> Done {
        Err(String::from("this build has no window; use `jaywalk run LEVEL`, or build with the default features")
            .into())
    }
}
