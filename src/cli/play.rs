//! `jaywalk play`.

use std::path::PathBuf;

use clap::Args;

use super::{options::Changes, output::Done};

#[derive(Args, Default)]
pub(super) struct Play {
    /// A level file, or the name of a bundled level [default: crosswalk]
    level: Option<String>,
    #[command(flatten)]
    changes: Changes,
    /// Store the round in this file, when it ends and when the program does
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
        let inputs: Vec<_> = level.source.paths().chain(self.replay).collect();
        let [record] = super::destination::claim([("--record", &self.record)], &inputs)?;
        if record.is_some_and(|to| !to.is_file()) && !self.record.as_deref().is_some_and(crate::level::is_stream) {
            return Err(
                String::from("--record needs a file of its own, as it is written again after each round").into()
            );
        }
        let seed = self.changes.seed.or(replay.as_ref().map(|replay| replay.seed));
        let launch = crate::app::Launch { level, seed, intro: !self.no_intro, record: self.record, replay };
        Ok(crate::app::run(launch, super::interruption()?)?)
    }

    #[cfg(not(feature = "window"))]
    pub fn run(self) -> Done {
        Err(String::from("this build has no window; use `jaywalk run LEVEL`, or build with the default features")
            .into())
    }
}
