//! The moments that the timeline marks, and jumping between them.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::Session;
use crate::{
    lab::{Moment, Standing},
    round::{Projector, Recording, Round},
};

/// Enough for hours, as moments that follow closely share a mark.
const MOST_MARKS: usize = 20_000;

/// Something that happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub step: u64,
    pub moment: Moment,
    /// The id of the body that it happened to.
    pub body: Option<u32>,
}

type Notes = BTreeMap<(u64, Moment), Option<u32>>;

/// Notes a round's moments. Its copies write into the same notes, so those outlast winding back.
#[derive(Clone)]
pub struct Marks {
    standing: Standing,
    notes: Arc<Mutex<Notes>>,
}

impl Marks {
    pub(super) fn new(round: &Round) -> Self {
        Self { standing: Standing::of(round), notes: Arc::default() }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn observe(&mut self, round: &Round) {
        let (step, length) = (round.steps(), (Moment::LENGTH * round.sim().rate() as f32) as u64);
        for moment in self.standing.advance(round) {
            let mut notes = self.notes();
            if notes.range((step.saturating_sub(length), Moment::Crash)..=(step, moment)).all(|old| old.0.1 != moment) {
                notes.insert((step, moment), moment.subject(round));
            }
            if notes.len() > MOST_MARKS {
                notes.pop_first();
            }
        }
    }

    /// Drops those of a future that is about to be played anew.
    pub(super) fn forget_after(&self, step: u64) {
        self.notes().split_off(&(step + 1, Moment::Crash));
    }

    pub fn within(&self, steps: &RangeInclusive<u64>) -> Vec<Mark> {
        let notes = self.notes();
        let marks =
            notes.range((*steps.start(), Moment::Crash)..).map(|(&(step, moment), &body)| Mark { step, moment, body });
        marks.take_while(|mark| mark.step <= *steps.end()).collect()
    }
}

/// Plays a recording ahead of its watcher, so that the marks are there before they are reached.
pub(super) struct Scout {
    round: Round,
    projector: Projector,
    marks: Marks,
}

impl Scout {
    pub fn new(round: &Round, marks: &Marks) -> Self {
        Self { round: round.clone(), projector: Projector::default(), marks: marks.clone() }
    }

    /// Goes on for as long as `has_time` says so, and says whether it is at the end.
    pub fn go_on(&mut self, recording: &Recording, has_time: impl Fn() -> bool) -> bool {
        while self.round.steps() < recording.steps && has_time() {
            recording.play(&mut self.round, &mut self.projector);
            self.marks.observe(&self.round);
        }
        self.round.steps() >= recording.steps
    }
}

impl Session {
    /// The steps that the timeline can go to.
    pub fn reach(&self) -> RangeInclusive<u64> {
        let starts = self.panes.iter().map(|pane| *pane.timeline.range().start());
        let recorded = self.replaying().map_or(0, |recording| recording.steps);
        starts.max().unwrap_or(0)..=recorded.max(*self.panes[0].timeline.range().end())
    }

    /// The first run's marks within that.
    pub fn marks(&self) -> Vec<Mark> {
        self.panes[0].board().marks.within(&self.reach())
    }

    /// The nearest mark after the present, or before it.
    pub fn next_mark(&self, is_later: bool) -> Option<Mark> {
        let (now, mut marks) = (self.clock.seeking.unwrap_or(self.round().steps()), self.marks().into_iter());
        if is_later { marks.find(|mark| mark.step > now) } else { marks.rfind(|mark| mark.step < now) }
    }

    pub fn jump(&mut self, is_later: bool) {
        self.jump_to(self.next_mark(is_later));
    }

    /// Pauses at a mark, with the body that it is about in view.
    pub fn jump_to(&mut self, mark: Option<Mark>) {
        self.tools.timeline = true;
        let Some(Mark { step, body, .. }) = mark else { return };
        (self.clock.seeking, self.clock.is_paused) = (Some(step), true);
        if body.is_some() && body != self.tools.selected {
            self.select(body);
        }
    }
}
