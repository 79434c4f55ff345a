//! Putting the round into a file.

use std::path::PathBuf;

use super::{Screen, Session};
use crate::round::Recording;

impl Session {
    /// What has been played. The backdrop of the title card is no round.
    fn played(&self) -> Option<&Recording> {
        let recording =
            self.painting.interrupted.as_ref().map_or(&self.panes[0], |played| &played.0).timeline.recording();
        (self.screen != Screen::Title && !self.is_on_title && recording.steps > 0).then_some(recording)
    }

    /// Writes the round to the file that `--record` named, if it did.
    pub(super) fn store_recording(&self) -> Result<(), String> {
        self.record.as_ref().zip(self.played()).map_or(Ok(()), |(path, recording)| recording.save(path))
    }

    /// Writes the round to a new file in the working folder, or on a page to a download.
    pub fn keep_round(&mut self) {
        let Some(recording) = self.played() else { return };
        let path = self.free_name(&format!("{}-{}", recording.level.stem(), self.seed), "recording.json");
        let saved = match &self.page {
            Some(page) => recording.to_json().map(|json| (page.download)(&path.to_string_lossy(), &json)),
            None => recording.save(&path),
        };
        let saved = saved.map(|()| format!("Saved {}", path.display()));
        self.tell(saved.unwrap_or_else(|problem| problem));
    }

    /// A file name in the working folder that is not taken.
    pub fn free_name(&self, stem: &str, extension: &str) -> PathBuf {
        let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
        let names = [format!("{stem}.{extension}")].into_iter().chain(numbered);
        names.map(|name| self.folder.join(name)).find(|path| !path.exists()).unwrap_or_default()
    }
}

/// This is all that runs when macOS quits a program, and it also covers signals and panics.
impl Drop for Session {
    fn drop(&mut self) {
        if let Err(problem) = self.store_recording() {
            eprintln!("error: {problem}");
        }
    }
}
