//! What the window remembers from one day to the next, besides scores.

use std::{io, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{Session, store};

/// The volume at its highest, and the step by which a key changes it.
pub const FULL_VOLUME: u8 = 100;
pub const VOLUME_STEP: u8 = 10;
const MOST_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    /// In per cent.
    pub volume: u8,
    pub muted: bool,
    /// The full paths of level files, the last one played first.
    pub recent: Vec<String>,
}

impl Default for Kept {
    fn default() -> Self {
        Self { volume: 70, muted: false, recent: Vec::new() }
    }
}

pub struct Preferences {
    path: Option<PathBuf>,
    pub kept: Kept,
    /// The volume has just been set, and the user should hear it.
    pub wants_sample: bool,
}

impl Preferences {
    pub fn load() -> Self {
        Self::at(store::path_of("preferences.json"))
    }

    pub fn at(path: Option<PathBuf>) -> Self {
        Self { kept: store::read(path.as_deref()).ok().flatten().unwrap_or_default(), path, wants_sample: false }
    }

    /// What samples are multiplied by. The square of the volume makes its steps sound about even.
    pub fn gain(&self) -> f32 {
        if self.kept.muted {
            0.0
        } else {
            (f32::from(self.kept.volume.min(FULL_VOLUME)) / f32::from(FULL_VOLUME)).powi(2)
        }
    }

    /// Makes a change, here and in the file as another window may have left it. One that cannot be read is left alone.
    fn change(&mut self, change: impl Fn(&mut Kept)) -> io::Result<()> {
        change(&mut self.kept);
        let mut stored = store::read(self.path.as_deref())?.unwrap_or_default();
        change(&mut stored);
        store::write(self.path.as_deref(), stored)
    }
}

impl Session {
    /// Sets the volume, in per cent, and turns the sound on.
    pub fn set_volume(&mut self, volume: u8) {
        self.preferences.wants_sample = true;
        self.prefer(|kept| (kept.volume, kept.muted) = (volume.min(FULL_VOLUME), false));
    }

    pub fn toggle_mute(&mut self) {
        let muted = !self.preferences.kept.muted;
        self.tell(if muted { "Sound off" } else { "Sound on" });
        self.prefer(|kept| kept.muted = muted);
    }

    fn prefer(&mut self, change: impl Fn(&mut Kept)) {
        if let (Err(error), Some(path)) = (self.preferences.change(change), &self.preferences.path) {
            self.tell(format!("That was not kept in {}: {error}", path.display()));
        }
    }

    /// Puts the level, if it is a file, first among the recent ones.
    pub fn remember_level(&mut self) {
        let path = self.level().source.path.as_ref().and_then(|path| std::fs::canonicalize(path).ok());
        let Some(path) = path.and_then(|path| path.into_os_string().into_string().ok()) else { return };
        // Nobody asked for this, so nobody is told if it fails.
        let _ = self.preferences.change(|kept| {
            kept.recent.retain(|other| *other != path);
            kept.recent.insert(0, path.clone());
            kept.recent.truncate(MOST_RECENT);
        });
    }
}
