//! Going back and forth in a round: a snapshot, plus the inputs since.

use std::collections::VecDeque;

use super::{Input, Projector, Recording, Round};

/// Seconds that can always be gone back.
const SPAN: u64 = 120;
/// Bytes that the snapshots of one round may take. Only one that is larger than this by itself exceeds it.
const BUDGET: usize = 256 << 20;
/// Seconds between the newest snapshots of a large level. Taking one holds up a frame.
const LARGE_SPACING: u64 = 5;
/// About what a snapshot takes for each car.
const CAR_BYTES: usize = 2000;

/// Something that keeps count of a round, and is wound back with it.
pub trait Onlooker: Clone {
    /// Takes in the step that `round` has just taken.
    fn observe(&mut self, round: &Round);
}

impl Onlooker for () {
    fn observe(&mut self, _: &Round) {}
}

/// A round that remembers its past.
pub struct Timeline<O = ()> {
    round: Round,
    onlooker: O,
    recording: Recording,
    projector: Projector,
    /// In the order of their steps. The first is as far back as it goes.
    snapshots: VecDeque<(Round, O)>,
    /// How many of the oldest snapshots are kept however old they are.
    pinned: usize,
}

/// Which of the snapshots at `steps` to drop; never the first or last. What is left is dense near the
/// present and sparse in the past, so the wait to go back is in proportion to how far.
fn least_missed(steps: &[u64], spacing: u64) -> usize {
    let age = |index: usize| (steps[steps.len() - 1] - steps[index] + spacing) as f32;
    let gap_left = |index: usize| age(index - 1) / age(index + 1);
    (1..steps.len() - 1).min_by(|&a, &b| gap_left(a).total_cmp(&gap_left(b))).unwrap_or(1)
}

impl Timeline {
    /// Starts on a round as it is.
    pub fn new(round: Round) -> Self {
        Self::watched(round, |_| ())
    }
}

impl<O: Onlooker> Timeline<O> {
    /// The same, with an onlooker.
    pub fn watched(round: Round, onlooker: impl FnOnce(&Round) -> O) -> Self {
        let (recording, onlooker, projector) = (Recording::new(&round), onlooker(&round), Projector::default());
        let snapshots = VecDeque::from([(round.clone(), onlooker.clone())]);
        Self { round, onlooker, recording, projector, snapshots, pinned: 0 }
    }

    /// Starts on the round of `recording`, before its first step. All of that can be sought.
    pub fn replaying(mut round: Round, recording: Recording, onlooker: impl FnOnce(&Round) -> O) -> Self {
        if recording.verify(&round).is_err() {
            recording.show(&mut round, &mut Projector::default());
        }
        Self { recording, pinned: 1, ..Self::watched(round, onlooker) }
    }

    /// The onlooker as it is now.
    pub fn onlooker(&self) -> &O {
        &self.onlooker
    }

    /// Changes the onlooker from this step on.
    pub fn brief(&mut self, change: impl FnOnce(&mut O)) {
        change(&mut self.onlooker);
        self.snapshots.retain(|snapshot| snapshot.0.steps() < self.round.steps());
        self.snapshots.push_back((self.round.clone(), self.onlooker.clone()));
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
        self.snapshots[0].0.steps()..=self.recording.steps
    }

    /// The latest snapshot at or before `step`, or else the first. Its recording plays a copy on from there.
    pub fn snapshot_before(&self, step: u64) -> &Round {
        &self.snapshots[self.index_before(step)].0
    }

    fn index_before(&self, step: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.0.steps() <= step).saturating_sub(1)
    }

    /// Takes a step. If the round had been wound back, what came after is forgotten.
    pub fn step(&mut self, input: &Input) {
        self.snapshots.retain(|snapshot| snapshot.0.steps() <= self.round.steps());
        self.recording.step(&mut self.round, input);
        self.remember();
    }

    /// Takes the next step as it was recorded.
    pub fn play(&mut self) {
        self.recording.close_film();
        self.recording.play(&mut self.round, &mut self.projector);
        self.remember();
    }

    /// Takes in the step that has just been taken.
    fn remember(&mut self) {
        self.onlooker.observe(&self.round);
        let (now, rate) = (self.round.steps(), u64::from(self.round.sim().rate()));
        // A large level keeps fewer snapshots, so going back in it takes longer but no more memory.
        let most = BUDGET / self.snapshot_bytes();
        let seconds = match most as u64 {
            ..3 => SPAN,
            3..=SPAN => LARGE_SPACING,
            _ => 1,
        };
        if most > 1 && self.snapshots.back().is_some_and(|last| now >= last.0.steps() + seconds * rate) {
            while self.snapshots.len() >= most.max(3) {
                let steps: Vec<_> = self.snapshots.iter().map(|snapshot| snapshot.0.steps()).chain([now]).collect();
                self.snapshots.remove(least_missed(&steps, seconds * rate));
            }
            self.snapshots.push_back((self.round.clone(), self.onlooker.clone()));
        }
        while self.snapshots.get(self.pinned + 1).is_some_and(|next| next.0.steps() + SPAN * rate <= now) {
            self.snapshots.remove(self.pinned);
        }
    }

    fn snapshot_bytes(&self) -> usize {
        let sim = self.round.sim();
        let (cars, walker_bytes) = (sim.bodies().len(), sim.crowd().bytes());
        1 + cars * CAR_BYTES + walker_bytes + sim.rapier_bytes()
    }

    /// Goes towards a step in [`range`](Self::range), backwards or forwards, for as long as
    /// `has_time` says so. Says whether it is there; if not, call it again.
    pub fn seek(&mut self, step: u64, mut has_time: impl FnMut() -> bool) -> bool {
        let step = step.clamp(*self.range().start(), *self.range().end());
        let snapshot = &self.snapshots[self.index_before(step)];
        if !(snapshot.0.steps()..=step).contains(&self.round.steps()) {
            (self.round, self.onlooker) = snapshot.clone();
        }
        while self.round.steps() < step {
            self.play();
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
