//! What differs on a web page, which has downloads in place of files and a level of its own.

use std::{collections::BTreeMap, sync::Arc};

use super::{Launch, Session};
use crate::{
    keys::Report,
    level::{Level, Source, edited},
    round::Recording,
};

/// Picture files by their paths from the level, or why they could not be fetched.
pub type Fetched = BTreeMap<String, Result<Vec<u8>, String>>;

/// What the page's author has put into it.
#[derive(Default)]
pub struct Exhibit {
    pub source: Source,
    /// A recording of that level.
    pub replay: Option<Recording>,
    pub pictures: Arc<Fetched>,
}

/// Hands the reader a file, by its name and bytes.
pub type Download = Box<dyn Fn(&str, &[u8]) + Send + Sync>;

/// The page that a session is shown on.
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the embed and its tests make one"))]
pub struct Page {
    /// `None` if it shows a bundled level.
    pub exhibit: Option<Exhibit>,
    pub download: Download,
}

impl Exhibit {
    /// A session of it, for [`Session::page`] to be set on.
    pub fn open(&self, seed: Option<u64>, intro: bool) -> Result<Session, Report> {
        let (level, replay) = (Level::new(self.source.clone())?, self.replay.clone());
        let seed = seed.or(replay.as_ref().map(|replay| replay.seed));
        let mut session = Session::new(Launch { level, seed, intro, record: None, replay });
        session.pictures.fetched = self.pictures.clone();
        Ok(session)
    }
}

impl Page {
    /// Hands over `level` with `sets` written into it, and returns it as that file has it.
    pub(super) fn download_level(&self, level: &Level, sets: &[String]) -> Result<Level, String> {
        let name = format!("my-{}.toml", level.source.stem().trim_start_matches("my-"));
        // A recording's level may have sets of its own.
        let text = edited(&level.source.text, &[&level.source.sets, sets].concat())?;
        let source = Source { name, text, sets: Vec::new(), ..level.source.clone() };
        let copy = level.revised(source).map_err(|report| report.to_string())?;
        (self.download)(&copy.source.name, copy.source.text.as_bytes());
        Ok(copy)
    }
}

impl Session {
    /// The page's own level, if it has one.
    pub(super) fn exhibit(&self) -> Option<&Exhibit> {
        self.page.as_ref()?.exhibit.as_ref()
    }

    /// Says where a level has been saved. A download is only the level's own file.
    pub(super) fn tell_saved(&mut self, source: &Source) {
        let needed: Vec<_> = source.files.keys().filter(|_| self.page.is_some()).map(String::as_str).collect();
        let beside = if needed.is_empty() { String::new() } else { format!(", which needs {}", needed.join(", ")) };
        self.tell(format!("Saved {}{beside}", source.name));
    }
}
