//! A second run beside the first.

use std::sync::Arc;

use super::{Session, Tuning};
use crate::{level::Level, motion::Mode, round::Action};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Split,
    Ghost,
}

/// How the second run differs, and how it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    /// Its mode. Without one, it keeps the file's values while the first run takes the tuned ones.
    pub mode: Option<Mode>,
}

impl Comparison {
    pub(super) fn other_level(&self, tuning: &Tuning) -> Arc<Level> {
        let Some(mode) = self.mode else { return tuning.saved().clone() };
        let level = tuning.level();
        level.revised(level.source.clone().in_mode(mode)).map_or_else(|_| level.clone(), Arc::new)
    }

    /// What the second run makes of something done to the first.
    pub(super) fn mirror(&self, action: &Action) -> Option<Action> {
        match (action, self.mode) {
            (Action::Mode(_), Some(_)) | (Action::Retune(_), None) => None,
            (Action::Retune(source), Some(mode)) => Some(Action::Retune(Box::new((**source).clone().in_mode(mode)))),
            _ => Some(action.clone()),
        }
    }
}

impl Session {
    /// Goes from one run to a split view, to a ghost view, and back.
    pub fn cycle_comparison(&mut self) {
        let other = if self.level().header.mode == Mode::Force { Mode::Kinematic } else { Mode::Force };
        self.compare(match self.comparison {
            None => Some(Comparison { layout: Layout::Split, mode: (!self.tuning.has_changes()).then_some(other) }),
            Some(split) if split.layout == Layout::Split => Some(Comparison { layout: Layout::Ghost, ..split }),
            Some(_) => None,
        });
    }

    /// Two runs are comparable only from the start, so a new kind of second run restarts both.
    pub fn compare(&mut self, comparison: Option<Comparison>) {
        let before = std::mem::replace(&mut self.comparison, comparison);
        match comparison {
            None => self.panes.truncate(1),
            Some(now) if before.is_none_or(|before| before.mode != now.mode) => self.restart(),
            Some(_) => {}
        }
    }

    /// What to call a run.
    pub fn pane_name(&self, index: usize) -> String {
        match self.comparison {
            Some(Comparison { mode: None, .. }) => ["tuned", "saved"][index].into(),
            _ => self.panes[index].round().sim().mode().map_or("mixed".into(), |mode| mode.to_string()),
        }
    }
}
