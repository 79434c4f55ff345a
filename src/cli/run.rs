//! `jaywalk run`.

use std::{
    io,
    path::PathBuf,
    sync::{Mutex, PoisonError, atomic::Ordering},
};

use clap::Args;

use super::{
    destination::{Destination, as_io, claim},
    figures::{over_seeds, print_wishes, seeds_in_words, wishes_as_json},
    options::{Trial, seed_count},
    output::{Done, Progress, note, print, print_json, print_table},
};
use crate::{
    lab::{Experiment, Footage, Outcome, Summary, Trace, report, tune::Wish},
    round::Round,
};

#[derive(Args)]
pub(super) struct Run {
    #[command(flatten)]
    trial: Trial,
    /// Run this many seeds, and give means with 95% confidence intervals
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seed_count())]
    seeds: u64,
    /// Exit with 1 unless a figure is so: safe.contacts<=0, or with >= or = (repeatable)
    #[arg(long = "want", value_name = "GROUP.METRIC<=VALUE")]
    wishes: Vec<Wish>,
    /// Write every body's state to this CSV file, or with - to standard output. Of several seeds, the first
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Trace only every Nth step, and the last
    #[arg(long, value_name = "N", default_value_t = 1, requires = "trace", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Write a page that plays the run in any browser. Of several seeds, the first
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Run {
    pub fn run(self) -> Done {
        let mut experiment = self.trial.experiment()?;
        let [trace, page] =
            claim([("--trace", &self.trace), ("--report", &self.report)], &self.trial.inputs(&experiment))?;
        // Wishes and further seeds ask about today's drivers, and not about the round that was.
        super::options::check_replay(&mut experiment, self.seeds == 1 && self.wishes.is_empty());
        let progress = Progress::new(self.seeds * experiment.steps(), "steps");
        let footage = Mutex::new(Footage::default());
        let watch = |round: &Round| {
            progress.tick(round.steps());
            if page.is_some() && round.sim().seed() == experiment.seed {
                footage.lock().unwrap_or_else(PoisonError::into_inner).watch(round);
            }
        };
        let traced = trace.as_ref().map(|to| self.trace(&experiment, to, watch)).transpose()?;
        if matches!(traced, Some(None)) && self.wishes.is_empty() && page.is_none() {
            return Ok(());
        }
        let mut outcomes = Vec::from_iter(traced.flatten());
        let rest = experiment.with_seed(experiment.seed.wrapping_add(outcomes.len() as u64));
        outcomes.extend(rest.outcomes(self.seeds - outcomes.len() as u64, watch)?);
        drop(progress);

        let summary = Summary::of(&outcomes);
        if self.trial.json {
            self.print_json(&outcomes[0], &summary)?;
        } else {
            self.print_table(&outcomes[0], &summary, experiment.shows_film)?;
        }
        if let Some(to) = page {
            let footage = footage.into_inner().unwrap_or_else(PoisonError::into_inner);
            to.write_page(report::of_run(&experiment, &footage, &summary))?;
        }
        let unmet = self.wishes.iter().filter(|wish| !wish.is_met(&summary));
        unmet.clone().filter_map(|wish| wish.figure.check(&summary).err()).for_each(note);
        let unmet: Vec<_> = unmet.map(Wish::to_string).collect();
        if unmet.is_empty() { Ok(()) } else { Err(format!("not met: {}", unmet.join(", ")).into()) }
    }

    fn print_json(&self, first: &Outcome, summary: &Summary) -> Done {
        let mut object = if self.seeds > 1 { over_seeds(first, summary) } else { serde_json::json!(first) };
        if !self.wishes.is_empty() {
            object["met"] = self.wishes.iter().all(|wish| wish.is_met(summary)).into();
            object["wishes"] = wishes_as_json(&self.wishes, summary);
        }
        print_json(&object)
    }

    fn print_table(&self, first: &Outcome, summary: &Summary, is_film: bool) -> Done {
        let Outcome { level, seed, steps, seconds, state_hash, score, .. } = first;
        print(format_args!("{level}: {seconds:.1} s in {steps} steps, {}", seeds_in_words(*seed, self.seeds)))?;
        let groups = || summary.groups.keys();
        let rows = summary.metrics().map(|metric| {
            [metric.label()].into_iter().chain(groups().map(|group| summary.cell(group, metric))).collect()
        });
        if groups().len() > 0 {
            print_table([String::new()].into_iter().chain(groups().cloned()).collect(), rows, 1)?;
        }
        let cost = summary.step_cost.filter(|_| !is_film).map(|cost| format!("{:.1} µs a step", cost.mean));
        let score = score.filter(|_| self.seeds == 1).map(|score| format!("score {score}"));
        let hash = (self.seeds == 1 && !is_film).then(|| format!("state hash {state_hash}"));
        print([score, cost, hash].into_iter().flatten().collect::<Vec<_>>().join(", "))?;
        if self.wishes.is_empty() { Ok(()) } else { print_wishes(&self.wishes, summary, "found".into()) }
    }

    /// Runs the first seed into a trace. There is no outcome if its reader stopped early.
    fn trace(
        &self,
        experiment: &Experiment,
        to: &Destination,
        watch: impl Fn(&Round),
    ) -> Result<Option<Outcome>, String> {
        // Stopping in good order takes the draft away.
        let stop = if to.is_file() { super::interruption()? } else { Default::default() };
        to.write(|file| {
            let (mut trace, mut failure) = (Trace::new(file).map_err(as_io)?, None);
            let outcome = experiment.run(|round: &Round| {
                watch(round);
                if round.steps().is_multiple_of(self.every) || round.steps() == experiment.steps() {
                    failure = trace.write(round.sim()).err();
                }
                let goes_on = failure.is_none() && !stop.load(Ordering::Relaxed);
                goes_on.then_some(()).ok_or_else(|| format!("the run was stopped at step {}", round.steps()))
            });
            failure.map_or(Ok(()), |failure| Err(as_io(failure)))?;
            trace.finish().and(outcome.map_err(io::Error::other))
        })
    }
}
