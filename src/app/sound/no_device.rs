//! In place of `device`, where a build has no sound.

use std::sync::{Arc, Mutex};

use super::Mixer;

/// Whether this build can sound.
pub const IS_BUILT: bool = false;

#[derive(Default)]
pub(super) struct Speaker;

impl Speaker {
    pub fn connect(&mut self, _: &Arc<Mutex<Mixer>>) {}
}
