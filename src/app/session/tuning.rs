//! The level as saved, the changes made to it in the panel, and edits that come from its file.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Screen, Session, watch::Watcher};
use crate::{
    keys::Report,
    level::{Level, Source, read_text, save_changes, write_copy, written_value},
    round::Action,
};

pub struct Tuning {
    /// The level as it was opened, which sets the scales of the sliders.
    pub opened: Arc<Level>,
    saved: Arc<Level>,
    /// `saved` with `changes`.
    level: Arc<Level>,
    /// From dotted key to TOML value.
    changes: IndexMap<String, String>,
    /// Why the last change, from wherever, was not taken.
    pub error: Option<String>,
}

impl Tuning {
    pub fn new(level: Level) -> Self {
        let saved = Arc::new(level);
        Self { opened: saved.clone(), level: saved.clone(), saved, changes: IndexMap::new(), error: None }
    }

    pub fn saved(&self) -> &Arc<Level> {
        &self.saved
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn changes(&self) -> &IndexMap<String, String> {
        &self.changes
    }

    fn sets(changes: &IndexMap<String, String>) -> Vec<String> {
        changes.iter().map(|(key, value)| format!("{key}={value}")).collect()
    }

    /// The state with another saved level or other changes, if that can run.
    fn with(saved: Arc<Level>, changes: IndexMap<String, String>) -> Result<Self, Report> {
        let source =
            Source { sets: [saved.source.sets.clone(), Self::sets(&changes)].concat(), ..saved.source.clone() };
        // Without its path the level uses the files that it has read, so a slider touches no disk.
        let level =
            if changes.is_empty() { saved.clone() } else { Arc::new(saved.revised(Source { path: None, ..source })?) };
        Ok(Self { opened: saved.clone(), saved, level, changes, error: None })
    }

    /// Takes on a later state of the same level, and returns the level as it was.
    fn go_on_as(&mut self, later: Self) -> Arc<Level> {
        let opened = self.opened.clone();
        std::mem::replace(self, Self { opened, ..later }).level
    }
}

impl Session {
    /// Changes a key in the running level, or with `None` puts it back as it is saved.
    pub fn tune(&mut self, key: &str, value: Option<String>) {
        let mut changes = self.tuning.changes.clone();
        match value {
            Some(value) => changes.insert(key.to_owned(), value),
            None => changes.shift_remove(key),
        };
        self.take_over(Tuning::with(self.tuning.saved.clone(), changes));
    }

    pub fn reset_tuning(&mut self) {
        self.take_over(Tuning::with(self.tuning.saved.clone(), IndexMap::new()));
    }

    /// Gives the round the panel's values, in its next step.
    pub(super) fn retune(&mut self) {
        self.act(Action::Retune(Box::new(Source { path: None, ..self.level().source.clone() })));
    }

    /// Makes the changes that a recording has made to the round the panel's own, so that the two agree from now on.
    pub(super) fn adopt_tuning(&mut self) {
        let (mut saved, running) = (self.tuning.saved.clone(), &self.round().level().source);
        let sets = running.sets.iter().filter(|set| !saved.source.sets.contains(set));
        let changes =
            sets.filter_map(|set| set.split_once('=')).map(|(key, value)| (key.into(), value.into())).collect();
        // A level that is on disk stays as it is there.
        if saved.source.path.is_none() {
            saved =
                saved.revised(Source { sets: saved.source.sets.clone(), ..running.clone() }).map_or(saved, Arc::new);
        }
        if let Ok(tuning) = Tuning::with(saved, changes) {
            self.tuning.go_on_as(tuning);
        }
        self.was_wound = true;
    }

    /// The level whose values the cars have, or will have in the next step.
    pub fn running_level(&self) -> &Arc<Level> {
        if self.replay.is_some() && self.pending.is_empty() { self.round().level() } else { self.level() }
    }

    /// Runs a changed level: on the cars where they are if it can, and else from the start.
    fn take_over(&mut self, tuning: Result<Tuning, Report>) {
        let before = match tuning {
            Ok(tuning) => self.tuning.go_on_as(tuning),
            Err(report) => return self.tuning.error = Some(report.to_string()),
        };
        if before.can_become(self.level()) {
            return self.retune();
        }
        if before.header.seed != self.level().header.seed {
            self.seed = self.level().header.seed.unwrap_or(self.seed);
        }
        let was_on_title = self.screen == Screen::Title;
        self.restart();
        self.select(None);
        if was_on_title {
            self.screen = Screen::Title;
        }
    }

    /// Takes in the level's files as they are on disk now.
    pub(super) fn reload(&mut self) {
        let old = self.tuning.saved.clone();
        let Some(path) = &old.source.path else { return };
        let text = read_text(path).map_err(|error| Report::of(format!("cannot read {}: {error}", old.source.name)));
        let tuning = text.and_then(|text| {
            // Where the file and the panel have both changed a key, the later one, the file, wins.
            let mut changes = self.tuning.changes.clone();
            changes.retain(|key, _| written_value(&text, key) == written_value(&old.source.text, key));
            Tuning::with(Arc::new(old.revised(Source { text, ..old.source.clone() })?), changes)
        });
        match &tuning {
            Ok(tuning) => {
                self.watcher = Watcher::new(tuning.saved.source.paths());
                self.tell(format!("Reloaded {}", old.source.name));
            }
            // The cure may be made in a file that only the broken level names.
            Err(report) => {
                let named = report.missing_files.iter().chain(&report.read_files);
                self.watcher = Watcher::new(old.source.paths().chain(named.filter_map(|file| old.source.locate(file))));
            }
        }
        self.take_over(tuning);
    }

    /// Writes the changes into the level's file, or a bundled level into a copy. Says whether that worked.
    pub fn save(&mut self) -> bool {
        if self.is_painted() {
            return self.save_painting();
        }
        let sets = Tuning::sets(&self.tuning.changes);
        let reopened = match &self.page {
            Some(page) => page.download_level(&self.tuning.saved, &sets).map_err(Report::of),
            None => self.write_changes(&sets),
        };
        if let Ok(level) = &reopened {
            self.watcher = Watcher::new(level.source.paths());
            self.tell_saved(&level.source);
        }
        let is_saved = reopened.is_ok();
        self.take_over(reopened.map(Tuning::new));
        is_saved
    }

    /// Puts `sets` on disk, and returns the level as it is there.
    fn write_changes(&self, sets: &[String]) -> Result<Level, Report> {
        let saved = &self.tuning.saved;
        let written = match &saved.source.path {
            Some(path) => save_changes(&saved.source, sets).map(|()| path.clone()),
            None => {
                let path = self.free_name(&format!("my-{}", saved.source.stem()), "toml");
                write_copy(saved, sets, &path).map(|()| path)
            }
        };
        written.map_err(Report::of).and_then(|path| {
            // A `--set` of a key that has just been saved would hide the saved value.
            let is_kept = |set: &&String| {
                set.split_once('=').is_none_or(|(key, _)| !self.tuning.changes.contains_key(key.trim()))
            };
            let sets = saved.source.sets.iter().filter(is_kept).cloned().collect();
            saved.revised(Source { sets, mode: saved.source.mode, ..Source::open(&path.to_string_lossy())? })
        })
    }
}
