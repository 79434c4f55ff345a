//! Best scores, kept in the user's data folder.

use std::{collections::BTreeMap, io, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::level::{read_text, replace_file};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// By the name of the level's file.
    best: BTreeMap<String, u32>,
}

#[derive(Default)]
pub struct Scores {
    path: Option<PathBuf>,
    best: BTreeMap<String, u32>,
}

impl Scores {
    pub fn load() -> Self {
        let folders = directories::ProjectDirs::from("", "", "jaywalk").filter(|_| !cfg!(test));
        Self::at(folders.map(|folders| folders.data_dir().join("scores.json")))
    }

    pub fn at(path: Option<PathBuf>) -> Self {
        let scores = Self { path, best: BTreeMap::new() };
        Self { best: scores.stored().unwrap_or_default(), ..scores }
    }

    fn stored(&self) -> io::Result<BTreeMap<String, u32>> {
        let Some(path) = self.path.as_ref().filter(|path| path.exists()) else { return Ok(self.best.clone()) };
        match serde_json::from_str(&read_text(path)?)? {
            Stored { format: ..=FORMAT, best } => Ok(best),
            _ => Err(io::Error::other("it is from a newer Jaywalk")),
        }
    }

    pub fn best(&self, level: &str) -> Option<u32> {
        self.best.get(level).copied()
    }

    /// Keeps `score` if it is the best yet, and says whether it is. A file that cannot be read is left alone.
    pub fn enter(&mut self, level: &str, score: u32) -> Result<bool, String> {
        let mut store = || -> io::Result<bool> {
            // Another window may have written meanwhile.
            self.best = self.stored()?;
            if score <= self.best(level).unwrap_or(0) {
                return Ok(false);
            }
            self.best.insert(level.to_owned(), score);
            let Some(path) = &self.path else { return Ok(true) };
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            replace_file(path, |file| {
                Ok(serde_json::to_writer_pretty(file, &Stored { format: FORMAT, best: self.best.clone() })?)
            })
            .map(|()| true)
        };
        store().map_err(|error| {
            format!("The score was not kept in {}: {error}", self.path.clone().unwrap_or_default().display())
        })
    }
}
