//! Keeping the gallery up with the level and with its picture files.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, Weak},
};

use super::{Fetched, Session, watch::Watcher};
use crate::{app::render::Gallery, level::Level};

#[derive(Default)]
pub struct Pictures {
    pub gallery: Gallery,
    /// On a page, the picture files of its own level.
    pub fetched: Arc<Fetched>,
    /// The level that was last looked at.
    seen: Weak<Level>,
    /// A hash of all in it that the gallery follows from, and a watch on its pictures.
    made_from: Option<(u64, Watcher)>,
}

impl Session {
    /// Loads the level's pictures, if it names others than before or they have been saved again.
    pub fn refresh_pictures(&mut self, seconds: f32) {
        let level = self.level().clone();
        let is_edited = self.pictures.made_from.as_mut().is_some_and(|(_, watcher)| watcher.has_changed(seconds));
        if !is_edited && self.pictures.seen.as_ptr() == Arc::as_ptr(&level) {
            return;
        }
        self.pictures.seen = Arc::downgrade(&level);
        let (mut hasher, map) = (DefaultHasher::new(), level.chart.tiled.as_ref());
        (level.pictures(), &level.source.files, level.chart.settings.art, map.map(|map| map.origin)).hash(&mut hasher);
        if !is_edited && self.pictures.made_from.as_ref().is_some_and(|made| made.0 == hasher.finish()) {
            return;
        }
        // A tuned level has let go of its path.
        let mut level = Level::clone(&level);
        level.source.path.clone_from(&self.tuning.saved().source.path);
        let watcher = Watcher::new(level.pictures().into_iter().filter_map(|path| level.source.locate(path)));
        self.pictures.gallery = Gallery::with(&level, &self.pictures.fetched);
        self.pictures.made_from = Some((hasher.finish(), watcher));
        if let Some(problem) = self.pictures.gallery.problems.first().cloned() {
            self.tell(problem);
        }
    }
}
