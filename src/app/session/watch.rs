//! Noticing that a level has been saved.

use std::{path::PathBuf, time::SystemTime};

/// Seconds between looks at the files.
const LOOK_EVERY: f32 = 0.08;

type Stamps = Vec<Option<(SystemTime, u64)>>;

/// Looks at paths rather than listening to files, so editors that save by renaming are no special case.
pub struct Watcher {
    paths: Vec<PathBuf>,
    loaded: Stamps,
    last_seen: Stamps,
    since_look: f32,
}

fn stamps(paths: &[PathBuf]) -> Stamps {
    paths.iter().map(|path| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()).collect()
}

impl Watcher {
    pub fn new(paths: impl Iterator<Item = PathBuf>) -> Self {
        let paths: Vec<_> = paths.collect();
        let loaded = stamps(&paths);
        Self { last_seen: loaded.clone(), loaded, paths, since_look: 0.0 }
    }

    /// Whether the files have changed and then stayed the same for a moment, so that a save in progress is not read.
    pub fn has_changed(&mut self, seconds: f32) -> bool {
        self.since_look += seconds;
        if self.since_look < LOOK_EVERY {
            return false;
        }
        self.since_look = 0.0;
        let before = std::mem::replace(&mut self.last_seen, stamps(&self.paths));
        before == self.last_seen && std::mem::replace(&mut self.loaded, before) != self.loaded
    }
}
