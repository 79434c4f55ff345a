//! A search for a key's value, on other threads while the round goes on.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread::JoinHandle,
};

use super::Session;
use crate::{
    keys::{Report, Severity},
    lab::{
        Experiment,
        tune::{Range, Search, USUAL_SEEDS, Wish},
    },
    motion::Mode,
};

/// What to search for.
pub struct Quest {
    pub range: Range,
    pub wish: Wish,
    /// The length of each run.
    pub seconds: f64,
}

/// The best value of a search.
pub struct Found {
    pub key: String,
    pub value: String,
    /// In words, what the wish's figure is with it.
    pub figure: String,
    pub is_met: bool,
}

/// What the window and a search tell each other.
#[derive(Default)]
struct Signals {
    stop: AtomicBool,
    runs: AtomicU64,
}

struct Job {
    signals: Arc<Signals>,
    most_runs: u64,
    thread: JoinHandle<Result<Found, String>>,
}

/// The search that is going on, or what the last one came to.
#[derive(Default)]
pub struct Finder {
    job: Option<Job>,
    found: Option<Result<Found, String>>,
}

impl Quest {
    fn search<'a>(&'a self, base: &'a Experiment, tick: &'a (dyn Fn() + Sync)) -> Search<'a> {
        let (ranges, wishes) = (std::slice::from_ref(&self.range), std::slice::from_ref(&self.wish));
        Search { base, ranges, wishes, seeds: USUAL_SEEDS, tick }
    }

    fn run(&self, mut base: Experiment, mode: Option<Mode>, signals: &Signals) -> Result<Found, Report> {
        if let Some(mode) = mode {
            let source = crate::level::Source { path: None, ..base.level.source.clone() };
            base.level = base.level.revised(source.in_mode(mode))?.into();
        }
        // One core is left to the window.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().max(2) - 1).build();
        let tick = || _ = signals.runs.fetch_add(1, Ordering::Relaxed);
        let pool = pool.map_err(|error| Report::of(error.to_string()))?;
        let finding = pool.install(|| self.search(&base, &tick).run_until(&signals.stop))?;
        let (summary, figure) = (&finding.confirmation, &self.wish.figure);
        let why_empty = || Report::of(format!("{figure} is empty: {}", figure.metric.why_empty()));
        let (found, unit) = (figure.of(summary).ok_or_else(why_empty)?, figure.metric.definition().0);
        Ok(Found {
            key: self.range.key.clone(),
            value: finding.sets.concat().rsplit('=').next().unwrap_or_default().to_owned(),
            figure: format!("{figure} {} on {} fresh seeds", format!("{found} {unit}").trim_end(), summary.seeds),
            is_met: self.wish.is_met(summary),
        })
    }
}

impl Finder {
    /// The runs that have been made and the most that it can take, while a search is going on.
    pub fn progress(&self) -> Option<[u64; 2]> {
        self.job.as_ref().map(|job| [job.signals.runs.load(Ordering::Relaxed).min(job.most_runs), job.most_runs])
    }

    pub fn found(&self) -> Option<&Result<Found, String>> {
        self.found.as_ref()
    }

    /// The search ends by itself within a step, and nobody waits for that.
    pub fn cancel(&mut self) {
        self.job.take().inspect(|job| job.signals.stop.store(true, Ordering::Relaxed));
    }
}

impl Drop for Finder {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Session {
    /// Starts a search on the level as it is tuned now, in the mode that is running.
    pub fn find(&mut self, quest: Quest) {
        let (base, mode) = (Experiment::new(self.level().clone(), self.seed, quest.seconds), self.round().sim().mode());
        let (signals, most_runs) = (Arc::<Signals>::default(), quest.search(&base, &|| ()).most_runs());
        let shared = signals.clone();
        let errors = |report: Report| {
            let errors = report.faults.iter().filter(|fault| fault.severity == Severity::Error);
            errors.map(|fault| fault.message.as_str()).collect::<Vec<_>>().join("\n")
        };
        let thread = std::thread::spawn(move || quest.run(base, mode, &shared).map_err(errors));
        self.finder = Finder { job: Some(Job { signals, most_runs, thread }), found: None };
    }

    /// Takes in the result of a search that has ended.
    pub(super) fn check_search(&mut self) {
        let Some(job) = self.finder.job.take_if(|job| job.thread.is_finished()) else { return };
        self.finder.found = Some(job.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        if !self.tools.tuner {
            self.tell("The search has ended; T shows its result");
        }
    }

    pub fn use_found_value(&mut self) {
        if let Some(Ok(Found { key, value, .. })) = self.finder.found.take() {
            self.tune(&key, Some(value));
        }
    }
}
