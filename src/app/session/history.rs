//! The inspected body's past, for its plots.

use std::collections::BTreeMap;

use crate::round::{Onlooker, Projector, Round, Timeline};

/// Seconds that the plots go back, and that readings are kept.
pub const PLOTTED_TIME: u64 = 10;
const KEPT_TIME: u64 = 120;

/// The inspected body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub time: f64,
    /// In m/s and newtons.
    pub speed: f32,
    pub force: f32,
}

/// Readings are taken as the round runs. Those from before the body was picked, or from a time that
/// was skipped, come from playing that stretch again on a copy.
#[derive(Default)]
pub struct History {
    /// By step. There is none for a step in which the body was not there.
    readings: BTreeMap<u64, Option<Reading>>,
    copy: Option<(Round, Projector)>,
}

impl Reading {
    /// Of the body with this id, if it is there.
    pub fn of(round: &Round, id: u32) -> Option<Self> {
        let body = round.sim().inspect(id)?;
        Some(Self { time: round.sim().time(), speed: body.velocity.length(), force: body.force.length() })
    }
}

/// The step so many `seconds` before that of `round`.
fn step_before(round: &Round, seconds: u64) -> u64 {
    round.steps().saturating_sub(seconds * u64::from(round.sim().rate()))
}

impl History {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// What there is of the seconds up to `round`, oldest first.
    pub fn up_to(&self, round: &Round) -> impl Iterator<Item = &Reading> {
        self.readings.range(step_before(round, PLOTTED_TIME)..=round.steps()).filter_map(|entry| entry.1.as_ref())
    }

    /// Takes in the step that `round` has just taken. Whatever was known of later steps may no longer be true.
    pub(super) fn observe(&mut self, round: &Round, id: u32) {
        self.readings.split_off(&round.steps());
        self.readings.insert(round.steps(), Reading::of(round, id));
        while self.readings.first_key_value().is_some_and(|oldest| *oldest.0 < step_before(round, KEPT_TIME)) {
            self.readings.pop_first();
        }
        self.copy = None;
    }

    /// Works on what is missing from the plots, for as long as `has_time` says so.
    pub(super) fn fill<O: Onlooker>(&mut self, timeline: &Timeline<O>, id: u32, has_time: impl Fn() -> bool) {
        let now = timeline.round();
        let mut plotted = step_before(now, PLOTTED_TIME).max(*timeline.range().start())..=now.steps();
        let Some(missing) = plotted.find(|step| !self.readings.contains_key(step)) else { return self.copy = None };
        let snapshot = timeline.snapshot_before(missing);
        self.copy.take_if(|copy| !(snapshot.steps()..=missing).contains(&copy.0.steps()));
        let (round, projector) = self.copy.get_or_insert_with(|| (snapshot.clone(), Projector::default()));
        self.readings.insert(round.steps(), Reading::of(round, id));
        while round.steps() < now.steps() {
            timeline.recording().play(round, projector);
            self.readings.insert(round.steps(), Reading::of(round, id));
            if !has_time() || round.steps() >= missing && self.readings.contains_key(&(round.steps() + 1)) {
                break;
            }
        }
    }
}
