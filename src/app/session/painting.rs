//! How what is painted reaches the running level and its file.
//!
//! The painted level takes the place of the saved one in [`Tuning`], so the rest of the window needs to know nothing of it.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::{Pane, Screen, Session, Tuning, watch::Watcher};
use crate::{
    games::Rules,
    keys::Place,
    level::{
        Level, Source,
        draft::{Edit, Review},
        edited, save_text, write_copy,
    },
    round::Round,
};

/// How much more than the whole map the camera shows when the painter opens.
const MARGIN: f32 = 1.14;

pub(super) struct Painting {
    /// The level as its file has it.
    on_disk: Arc<Level>,
    /// What the painter last gave to the tuning. Anything else there has come from the file.
    given: Arc<Level>,
    /// While it is open: the level of its round, and the draft's shift when that was made.
    running: Option<(Arc<Level>, IVec2)>,
    /// The round that was being played, for going back to if nothing is changed.
    pub interrupted: Option<(Pane, Arc<Level>)>,
}

impl Painting {
    pub fn new(level: &Arc<Level>) -> Self {
        Self { on_disk: level.clone(), given: level.clone(), running: None, interrupted: None }
    }
}

impl Session {
    /// Whether anything has been painted that the file does not have.
    pub fn is_painted(&self) -> bool {
        self.painter.draft.text() != self.painting.on_disk.source.text
    }

    pub fn has_unsaved(&self) -> bool {
        self.is_painted() || self.tuning.has_changes()
    }

    pub fn toggle_painter(&mut self) {
        self.painter.is_open ^= true;
        self.select(None);
        self.camera.reset();
        (self.screen, self.is_on_title, self.keys) = (Screen::Playing, false, None);
        if !self.painter.is_open {
            self.painting.running = None;
            match self.painting.interrupted.take() {
                Some((pane, level)) if Arc::ptr_eq(&level, self.level()) && pane.round().steps() > 0 => {
                    self.panes = vec![pane]
                }
                _ => self.restart(),
            }
            let error = self.painter.first_error().map(|error| format!("Left out for now: {}", error.message));
            return error.into_iter().for_each(|error| self.tell(error));
        }
        self.camera.zoom_by(MARGIN);
        (self.comparison, self.replay, self.clock.seeking) = (None, None, None);
        let stand_in = Pane::new(self.round().clone(), None);
        let played = std::mem::replace(&mut self.panes, vec![stand_in]).swap_remove(0);
        self.painting.interrupted = Some((played, self.level().clone()));
        let faults = self.painter.draft.review(&self.painting.given).faults;
        self.painter.refresh(self.tuning.level(), faults);
        self.carry_traffic();
    }

    /// Makes an edit, or tells why not.
    pub fn paint(&mut self, edit: &Edit) {
        match self.take_in_tuning().and_then(|()| self.painter.draft.apply(edit)) {
            Ok(()) => self.run_draft(),
            Err(problem) => self.tell(format!("Not done: {problem}")),
        }
    }

    pub fn undo_painting(&mut self) {
        if self.take_in_tuning().is_ok() {
            self.painter.draft.undo();
            self.run_draft();
        }
    }

    pub fn redo_painting(&mut self) {
        if self.take_in_tuning().is_ok() {
            self.painter.draft.redo();
            self.run_draft();
        }
    }

    /// Writes the tuning panel's changes into the draft, because they name things by numbers that painting changes.
    fn take_in_tuning(&mut self) -> Result<(), String> {
        let sets: Vec<_> = self.tuning.changes().iter().map(|(key, value)| format!("{key}={value}")).collect();
        let text = edited(self.painter.draft.text(), &sets)?;
        self.painter.draft.apply(&Edit::Rewrite(text))
    }

    /// Checks the draft, and runs as much of it as can run.
    fn run_draft(&mut self) {
        let given = &self.painting.given;
        if self.painter.draft.text() == given.source.text
            && self.painter.first_error().is_none()
            && !self.tuning.has_changes()
        {
            return;
        }
        let Review { level, faults } = self.painter.draft.review(given);
        if let Some(mut level) = level {
            level.source.path.clone_from(&self.painting.on_disk.source.path);
            self.tuning = Tuning::new(level);
            self.painting.given = self.tuning.saved().clone();
            if self.painter.is_open { self.carry_traffic() } else { self.restart() }
        }
        self.painter.refresh(self.tuning.level(), faults);
    }

    /// Lets the traffic go on in the level as it is now. No game is played meanwhile.
    fn carry_traffic(&mut self) {
        let (level, shift) =
            (Arc::new(Level { rules: Rules::Sandbox, ..Level::clone(self.level()) }), self.painter.draft.shift());
        let (tiles, old_tiles) = (&level.setup.town.ground.tiles, &self.round().sim().town().ground.tiles);
        let before = self.painting.running.as_ref().filter(|running| Arc::ptr_eq(&running.0, self.round().level()));
        let moved = before.map_or(Vec2::ZERO, |before| tiles.world(Place((shift - before.1).as_vec2())));
        let round = match tiles.tile_size() == old_tiles.tile_size() {
            true => self.round().carried_into(level.clone(), moved),
            false => Round::new(level.clone(), self.seed),
        };
        self.camera.shift(moved);
        (self.panes, self.painting.running, self.was_wound) =
            (vec![Pane::new(round, None)], Some((level, shift)), false);
        self.pending.clear();
    }

    /// Notices that the level has been read from its file again, or that the round has been started again.
    pub(super) fn follow_the_level(&mut self) {
        let saved = self.tuning.saved().clone();
        if !Arc::ptr_eq(&saved, &self.painting.given) {
            let (is_new, was_painted) = (saved.source.text != self.painting.on_disk.source.text, self.is_painted());
            if is_new {
                // Rewriting cannot fail.
                let _ = self.painter.draft.apply(&Edit::Rewrite(saved.source.text.clone()));
            }
            if is_new && was_painted {
                self.tell(format!("Reloaded {}. Undo in the painter brings back your painting", saved.source.name));
            }
            (self.painting.on_disk, self.painting.given) = (saved.clone(), saved.clone());
            if self.is_painted() {
                self.run_draft();
            } else if self.painter.is_open || was_painted {
                let faults = self.painter.draft.review(&saved).faults;
                self.painter.refresh(&saved, faults);
                self.painting.running = None;
            }
        }
        let is_own =
            self.painting.running.as_ref().is_some_and(|running| Arc::ptr_eq(&running.0, self.round().level()));
        if self.painter.is_open && !is_own {
            self.carry_traffic();
        }
    }

    /// Writes what has been painted and tuned into the level's file, or a bundled level into a copy. Says whether that worked.
    pub(super) fn save_painting(&mut self) -> bool {
        match self.write_painting() {
            Ok(level) => {
                self.watcher = Watcher::new(level.source.paths());
                self.tell_saved(&level.source);
                self.tuning = Tuning::new(level);
                (self.painting.on_disk, self.painting.given) =
                    (self.tuning.saved().clone(), self.tuning.saved().clone());
                true
            }
            Err(problem) => {
                self.tell(problem);
                false
            }
        }
    }

    fn write_painting(&mut self) -> Result<Level, String> {
        self.take_in_tuning()?;
        if let Some(error) = self.painter.first_error() {
            return Err(format!("Not saved: {}", error.message));
        }
        let (old, text) = (&self.painting.on_disk.source, self.painter.draft.text());
        // A `--set` of a key that has just been tuned would hide the saved value.
        let is_kept =
            |set: &&String| set.split_once('=').is_none_or(|(key, _)| !self.tuning.changes().contains_key(key.trim()));
        let source =
            Source { text: text.to_owned(), sets: old.sets.iter().filter(is_kept).cloned().collect(), ..old.clone() };
        let mut level = self.level().revised(source).map_err(|report| report.faults[0].message.clone())?;
        if let Some(page) = &self.page {
            return page.download_level(&level, &[]);
        }
        if old.path.is_some() {
            return save_text(old, text).map(|()| level);
        }
        let path = self.free_name(&format!("my-{}", old.stem()), "toml");
        write_copy(&level, &[], &path)?;
        (level.source.name, level.source.path) = (path.to_string_lossy().into_owned(), Some(path));
        Ok(level)
    }
}
