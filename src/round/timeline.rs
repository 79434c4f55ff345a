//! Going back in a round: a snapshot, plus the inputs since.

use std::collections::VecDeque;

use super::{Input, Recording, Round};

/// Seconds that can always be gone back.
const SPAN: u64 = 120;
/// Bytes that the snapshots of one round may take. Only one that is larger than this by itself exceeds it.
const BUDGET: usize = 256 << 20;
/// Seconds between the newest snapshots of a large level. Taking one holds up a frame.
const LARGE_SPACING: u64 = 5;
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

/// Which of the snapshots at `steps` to drop; never the first or last. What is left is dense near the
/// present and sparse in the past, so the wait to go back is in proportion to how far.
fn least_missed(steps: &[u64], spacing: u64) -> usize {
    let age = |index: usize| (steps[steps.len() - 1] - steps[index] + spacing) as f32;
    let gap_left = |index: usize| age(index - 1) / age(index + 1);
    (1..steps.len() - 1).min_by(|&a, &b| gap_left(a).total_cmp(&gap_left(b))).unwrap_or(1)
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
        let most = BUDGET / self.snapshot_bytes();
        let seconds = match most as u64 {
            ..3 => SPAN,
            3..=SPAN => LARGE_SPACING,
            _ => 1,
        };
        if most > 1 && self.snapshots.back().is_some_and(|last| now + 1 >= last.steps() + seconds * rate) {
            while self.snapshots.len() >= most.max(3) {
                let steps: Vec<_> = self.snapshots.iter().map(Round::steps).chain([now + 1]).collect();
                self.snapshots.remove(least_missed(&steps, seconds * rate));
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_snapshots_span_two_minutes_and_stay_dense_near_the_present() {
        let mut kept = vec![0];
        for now in (LARGE_SPACING..3600).step_by(LARGE_SPACING as usize) {
            kept.push(now);
            if kept.len() > 6 {
                kept.remove(least_missed(&kept, LARGE_SPACING));
            }
            if kept[1] + SPAN <= now {
                kept.remove(0);
            }
            assert!(kept[0] <= now.saturating_sub(SPAN) && now - kept[0] < 4 * SPAN, "{kept:?}");
            let start = kept.iter().rfind(|&&second| second <= now.saturating_sub(8));
            assert!(start.is_some_and(|start| now - start <= 45), "{kept:?}");
        }
    }
}
