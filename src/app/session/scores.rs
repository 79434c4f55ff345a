//! Best scores, kept in the user's data folder.

use std::{collections::BTreeMap, io, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::store;
use crate::level::Source;

#[derive(Serialize, Deserialize)]
struct Stored {
    /// By [`key_of`] the level.
    best: BTreeMap<String, u32>,
}

#[derive(Default)]
pub struct Scores {
    path: Option<PathBuf>,
    best: BTreeMap<String, u32>,
}

/// A bundled level's name, or a file's full path. Any other level, such as a recording's, is known by its text.
fn key_of(level: &Source) -> String {
    match &level.path {
        Some(path) => std::fs::canonicalize(path).unwrap_or_else(|_| path.clone()).display().to_string(),
        None if Source::bundled(level.stem()).is_some_and(|bundled| bundled.text == level.text) => level.stem().into(),
        None => format!("{}#{:016x}", level.stem(), xxhash_rust::xxh3::xxh3_64(level.text.as_bytes())),
    }
}

impl Scores {
    pub fn load() -> Self {
        Self::at(store::path_of("scores.json"))
    }

    pub fn at(path: Option<PathBuf>) -> Self {
        let scores = Self { path, best: BTreeMap::new() };
        Self { best: scores.stored().unwrap_or_default(), ..scores }
    }

    fn stored(&self) -> io::Result<BTreeMap<String, u32>> {
        Ok(store::read::<Stored>(self.path.as_deref())?.map_or_else(|| self.best.clone(), |stored| stored.best))
    }

    pub fn best(&self, level: &Source) -> Option<u32> {
        // Version 0.1.0 kept a file's score under its bare name. Those of bundled levels stay theirs.
        let by_name = || self.best.get(level.stem()).filter(|_| Source::bundled(level.stem()).is_none());
        self.best.get(&key_of(level)).or_else(by_name).copied()
    }

    /// Keeps `score` if it is the best yet, and says whether it is. A file that cannot be read is left alone.
    pub fn enter(&mut self, level: &Source, score: u32) -> Result<bool, String> {
        let mut keep = || -> io::Result<bool> {
            // Another window may have written meanwhile.
            self.best = self.stored()?;
            if score <= self.best(level).unwrap_or(0) {
                return Ok(false);
            }
            self.best.insert(key_of(level), score);
            store::write(self.path.as_deref(), Stored { best: self.best.clone() }).map(|()| true)
        };
        keep().map_err(|error| {
            format!("The score was not kept in {}: {error}", self.path.clone().unwrap_or_default().display())
        })
    }
}
