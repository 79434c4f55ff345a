//! Going back in a round: a snapshot, plus the inputs since.

use std::collections::VecDeque;

use super::{Input, Recording, Round};

/// Seconds that can always be gone back.
const SPAN: u64 = 120;
/// Bytes that the snapshots of one round may take. Only one that is larger than this by itself exceeds it.
const BUDGET: usize = 256 << 20;
/// About what a snapshot takes for each car, each walker, and each body that Rapier holds.
const CAR_BYTES: usize = 2000;
const WALKER_BYTES: usize = 48;
const RAPIER_BYTES: usize = 1500;

/// A round that remembers its past.
pub struct Timeline {
    round: Round,
    recording: Recording,
    /// In the order of their steps. The first is as far back as it goes.
    snapshots: VecDeque<Round>,
}

impl Timeline {
    /// Starts on a round that has not been stepped.
    pub fn new(round: Round) -> Self {
        Self { recording: Recording::new(&round), snapshots: VecDeque::from([round.clone()]), round }
    }

    /// The round as it is now.
    pub fn round(&self) -> &Round {
        &self.round
    }

    /// Everything from its start.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The steps that it can [`seek`](Self::seek).
    pub fn range(&self) -> std::ops::RangeInclusive<u64> {
        self.snapshots[0].steps()..=self.recording.steps
    }

    /// Takes a step. If the round had been wound back, what came after is forgotten.
    pub fn step(&mut self, input: &Input) {
        let (now, rate) = (self.round.steps(), u64::from(self.round.sim().rate()));
        self.snapshots.retain(|snapshot| snapshot.steps() <= now);
        self.recording.step(&mut self.round, input);
        // A large level keeps fewer snapshots, so going back in it takes longer but no more memory.
        let most = (BUDGET / self.snapshot_bytes()).clamp(1, SPAN as usize + 2) as u64;
        let spacing = SPAN.div_ceil(most.saturating_sub(1).max(1)) * rate;
        if most > 1 && self.snapshots.back().is_some_and(|last| now + 1 >= last.steps() + spacing) {
            self.snapshots.push_back(self.round.clone());
        }
        while self.snapshots.get(1).is_some_and(|second| second.steps() + SPAN * rate <= now + 1) {
            self.snapshots.pop_front();
        }
    }

    fn snapshot_bytes(&self) -> usize {
        let sim = self.round.sim();
        let (cars, walkers) = (sim.bodies().len(), sim.crowd().walkers().len());
        1 + cars * CAR_BYTES + walkers * WALKER_BYTES + sim.rapier_colliders() * RAPIER_BYTES
    }

    /// Goes towards a step in [`range`](Self::range), backwards or forwards, for as long as
    /// `has_time` says so. Says whether it is there; if not, call it again.
    pub fn seek(&mut self, step: u64, mut has_time: impl FnMut() -> bool) -> bool {
        let step = step.clamp(*self.range().start(), *self.range().end());
        let snapshot = &self.snapshots[self.snapshots.partition_point(|snapshot| snapshot.steps() <= step) - 1];
        if !(snapshot.steps()..=step).contains(&self.round.steps()) {
            self.round = snapshot.clone();
        }
        while self.round.steps() < step {
            self.round.step(&self.recording.input(self.round.steps()));
            if !has_time() {
                break;
            }
        }
        self.round.steps() == step
    }
}
