//! Options that several commands share.

use std::{path::PathBuf, sync::Arc};

use clap::{
    Args,
    builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser},
};
use strum::VariantNames;

use super::output::{Failure, note, show_faults};
use crate::{
    lab::Experiment,
    level::{Level, Source},
    motion::Mode,
    round::Recording,
};

/// Simulated seconds in a run, unless told otherwise, and at the most.
const USUAL_SECONDS: f64 = 60.0;
const MOST_SECONDS: f64 = 1e7;

/// Changes to a level.
#[derive(Args, Default)]
pub(super) struct Changes {
    /// Move every body in this mode
    #[arg(long, ignore_case = true, value_parser = mode())]
    pub mode: Option<Mode>,
    /// The seed, in place of the level's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change a level key, such as profiles.safe.max_speed=6 or traffic.0.count=20 (repeatable)
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
}

impl Changes {
    /// Reads the level with these changes, and shows its warnings.
    pub fn apply(&self, mut source: Source) -> Result<Level, Failure> {
        source.sets.extend(self.sets.iter().cloned());
        source.mode = self.mode.or(source.mode);
        let level = Level::new(source)?;
        show_faults(&level.warnings);
        Ok(level)
    }

    pub fn seed_for(&self, level: &Level) -> u64 {
        self.seed.or(level.header.seed).unwrap_or(0)
    }
}

/// A level, with changes, to run for some time.
#[derive(Args)]
pub(super) struct Trial {
    /// A level file, or the name of a bundled level
    #[arg(required_unless_present = "replay")]
    level: Option<String>,
    /// Repeat a recorded drive. With --set or --mode, it meets the changed traffic
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    pub changes: Changes,
    /// Simulated time [default: 60, or the whole recording]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Instead of --seconds: a number of steps
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(..=1_000_000_000))]
    steps: Option<u64>,
    /// Print JSON in place of a table
    #[arg(long)]
    pub json: bool,
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=MOST_SECONDS).contains(seconds))
        .ok_or(format!("expected a number from 0 to {MOST_SECONDS}"))
}

/// The level that was named, else the one in the recording.
pub(super) fn source_of(level: Option<&str>, replay: Option<&Recording>) -> Result<Source, Failure> {
    Ok(match (level, replay) {
        (None, Some(replay)) => replay.level.clone(),
        (Some(level), Some(replay)) => {
            Source { sets: replay.level.sets.clone(), mode: replay.level.mode, ..Source::open(level)? }
        }
        (level, None) => Source::open(level.unwrap_or("crosswalk"))?,
    })
}

impl Trial {
    pub fn experiment(&self) -> Result<Experiment, Failure> {
        let replay = self.replay.as_deref().map(Recording::load).transpose()?;
        let level = self.changes.apply(source_of(self.level.as_deref(), replay.as_ref())?)?;
        let seed =
            self.changes.seed.or(replay.as_ref().map(|replay| replay.seed)).unwrap_or(self.changes.seed_for(&level));
        let steps = self.steps.or(replay.as_ref().map(|replay| replay.steps));
        let seconds =
            self.seconds.or(steps.map(|steps| steps as f64 / f64::from(level.setup.rate))).unwrap_or(USUAL_SECONDS);
        Ok(Experiment { replay: replay.map(Arc::new), ..Experiment::new(level, seed, seconds) })
    }

    /// Another level, with the same changes and for the same recording as `first`.
    pub fn other_level(&self, name: &str, first: &Experiment) -> Result<Level, Failure> {
        self.changes.apply(source_of(Some(name), first.replay.as_deref())?)
    }

    /// The files that `experiment` was read from.
    pub fn inputs(&self, experiment: &Experiment) -> Vec<PathBuf> {
        experiment.level.source.paths().chain(self.replay.clone()).collect()
    }
}

/// Says in one line if a replay no longer matches its recording. It then shows the film, if it has one and `may_show_film`.
pub(super) fn check_replay(experiment: &mut Experiment, may_show_film: bool) {
    let (Some(divergence), Some(replay)) = (experiment.divergence(), &experiment.replay) else { return };
    experiment.shows_film = may_show_film && replay.has_film();
    let figures = if replay.has_whole_film() { "" } else { ", with only some bodies and so no figures" };
    note(match experiment.shows_film {
        true => format!(
            "note: {divergence}, so this is the round as Jaywalk {} stored it on {}{figures}",
            replay.version, replay.platform
        ),
        false => format!("note: {divergence}; its inputs are played all the same"),
    });
}

pub(super) fn mode() -> impl TypedValueParser<Value = Mode> {
    PossibleValuesParser::new(Mode::VARIANTS).try_map(|word| word.parse::<Mode>())
}

pub(super) fn seed_count() -> RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=1_000_000)
}
