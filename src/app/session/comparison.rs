//! A second run beside the first.

use super::{Pane, Session};
use crate::{
    level::Source,
    motion::Mode,
    round::{Action, Round},
};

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
    /// What the second run makes of something done to the first.
    pub(super) fn mirror(&self, action: &Action) -> Option<Action> {
        match (action, self.mode) {
            (Action::Mode(_), Some(_)) | (Action::Retune(_), None) => None,
            _ => Some(action.clone()),
        }
    }
}

impl Session {
    /// Goes from one run to a split view, to a ghost view, and back.
    pub fn cycle_comparison(&mut self) {
        let other = if self.round().sim().mode().is_none_or(|mode| mode == Mode::Force) {
            Mode::Kinematic
        } else {
            Mode::Force
        };
        self.compare(match self.comparison {
            None => Some(Comparison { layout: Layout::Split, mode: (!self.tuning.has_changes()).then_some(other) }),
            Some(split) if split.layout == Layout::Split => Some(Comparison { layout: Layout::Ghost, ..split }),
            Some(_) => None,
        });
    }

    /// A new kind of second run forks from the first as that is now. The first goes on undisturbed.
    pub fn compare(&mut self, comparison: Option<Comparison>) {
        let before = std::mem::replace(&mut self.comparison, comparison);
        if before.map(|before| before.mode) != comparison.map(|now| now.mode) {
            self.fork();
        }
    }

    /// Makes the second run anew, if there is to be one, and starts the figures of both.
    pub(super) fn fork(&mut self) {
        self.panes.truncate(1);
        match self.comparison.map(|comparison| self.second_round(comparison)) {
            Some(Ok(round)) => self.panes.push(Pane::new(round, None)),
            Some(Err(refusal)) => {
                self.comparison = None;
                self.tell(refusal);
            }
            None => {}
        }
        let is_measured = self.comparison.is_some();
        self.panes.iter_mut().for_each(|pane| pane.measure(is_measured));
    }

    fn second_round(&self, comparison: Comparison) -> Result<Round, &'static str> {
        let (mut round, saved) = (self.round().clone(), self.tuning.saved());
        match comparison.mode {
            Some(mode) => round.act(&Action::Mode(mode))?,
            // At the start it can also differ in what cannot be changed on the way.
            None if round.steps() == 0 => round = Round::new(saved.clone(), self.seed),
            None => round.act(&Action::Retune(Box::new(Source { path: None, ..saved.source.clone() })))?,
        }
        Ok(round)
    }

    /// What to call a run.
    pub fn pane_name(&self, index: usize) -> String {
        match self.comparison {
            Some(Comparison { mode: None, .. }) => ["tuned", "saved"][index].into(),
            _ => self.panes[index].mode_name(),
        }
    }
}
