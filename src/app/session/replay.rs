//! Watching a recording, and taking over from it.

use super::Session;
use crate::round::{Action, Input, Recording};

/// A recording that is being watched.
pub struct Replay {
    pub recording: Recording,
    /// The watcher has been told that the traffic differs.
    has_warned: bool,
}

impl Replay {
    pub fn new(recording: Recording) -> Self {
        Self { recording, has_warned: false }
    }
}

impl Session {
    /// The recording, if it has a step after this one.
    pub fn replaying(&self) -> Option<&Recording> {
        self.replay.as_ref().map(|replay| &replay.recording).filter(|recording| self.round().steps() < recording.steps)
    }

    /// The recording, if it is of this very round and holds what happened. The first run's timeline then holds it whole.
    pub(super) fn filmed_replay(&self) -> Option<&Recording> {
        let recording = self.replay.as_ref().map(|replay| &replay.recording);
        recording.filter(|recording| recording.has_film() && recording.is_of(&self.level().source, self.seed))
    }

    /// The recorded input of the next step, unless the recording has ended or the watcher takes over.
    pub(super) fn recorded_input(&mut self) -> Option<Input> {
        let (is_midway, steps) = (self.replaying().is_some(), self.round().steps());
        if self.replay.take_if(|_| !self.pending.is_empty() || self.keys.is_some()).is_some() {
            if !self.pending.iter().any(|action| matches!(action, Action::Retune(_))) {
                self.adopt_tuning();
            }
            if is_midway {
                self.tell("You have the keys");
            }
        }
        if self.replay.as_ref()?.recording.steps == steps && !self.round().game().is_over() {
            self.tell("The recording has ended; you have the keys");
        }
        Some(self.replaying()?.input_for(steps, &self.level().source))
    }

    /// Says so, once, if the round is no longer simulated as it was recorded.
    pub(super) fn check_replay(&mut self) {
        let Some(Replay { recording, has_warned: false }) = &self.replay else { return };
        let message = match recording.verify(self.round()) {
            _ if self.round().sim().is_staged() => {
                format!("Traffic has changed, so this is the round as Jaywalk {} stored it", recording.version)
            }
            Err(_) if recording.is_of(&self.level().source, self.seed) => {
                "The traffic now differs from the recording; its inputs play on".into()
            }
            _ => return,
        };
        self.replay.iter_mut().for_each(|replay| replay.has_warned = true);
        self.tell(message);
    }
}
