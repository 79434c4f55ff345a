//! A round as its level, seed and inputs.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Action, Input, Round};
use crate::level::{Source, read_text, replace_file};

/// The newest recording format that this version reads.
const FORMAT: u32 = 1;
/// Hexadecimal digits kept of each step's hash. A run that has gone wrong stays wrong, so short
/// hashes find it as surely as long ones.
const DIGITS: usize = 4;
/// Above this many bodies, hashing every step would slow the game.
const MOST_BODIES_HASHED_EVERY_STEP: usize = 2000;

/// All that is needed to play a round again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    format: u32,
    /// The level at the start.
    pub level: Source,
    /// The seed.
    pub seed: u64,
    /// How long it is.
    pub steps: u64,
    /// The input from each of these steps on. Actions happen only in the first.
    inputs: Vec<(u64, Input)>,
    /// Steps from one hash to the next.
    hash_every: u64,
    hashes: String,
}

/// A replay has stopped matching its recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the replay first differs from the recording at step {0}; it was made by another version or on another kind of machine\n\
     With any --set, such as `--set format=1`, its inputs are played without this check."
)]
pub struct Divergence(pub u64);

impl Recording {
    /// An empty recording of a round that has not been stepped.
    pub fn new(round: &Round) -> Self {
        let bodies = round.sim().bodies().len() + round.sim().crowd().walkers().len();
        let hash_every = if bodies > MOST_BODIES_HASHED_EVERY_STEP { round.sim().rate().into() } else { 1 };
        Self {
            format: FORMAT,
            level: round.level().source.clone(),
            seed: round.sim().seed(),
            steps: 0,
            inputs: Vec::new(),
            hash_every,
            hashes: String::new(),
        }
    }

    /// Steps `round` and notes it down, in place of anything recorded from that step on.
    pub fn step(&mut self, round: &mut Round, input: &Input) {
        let step = round.steps();
        self.inputs.truncate(self.inputs.partition_point(|entry| entry.0 < step));
        self.hashes.truncate((step / self.hash_every) as usize * DIGITS);
        if self.input(step) != *input {
            self.inputs.push((step, input.clone()));
        }
        round.step(input);
        self.steps = step + 1;
        self.hashes.extend(self.hash_of(round));
    }

    fn hash_of(&self, round: &Round) -> Option<String> {
        round
            .steps()
            .is_multiple_of(self.hash_every)
            .then(|| format!("{:0DIGITS$x}", round.state_hash() >> (64 - 4 * DIGITS)))
    }

    /// The input of a step.
    pub fn input(&self, step: u64) -> Input {
        match self.inputs[..self.inputs.partition_point(|entry| entry.0 <= step)].last() {
            Some((from, input)) if *from == step => input.clone(),
            Some((_, input)) => Input { keys: input.keys, actions: Vec::new() },
            None => Input::default(),
        }
    }

    /// The input of a step for a level with other `sets` or another mode, which stay in force throughout.
    pub fn input_for(&self, step: u64, changed: &Source) -> Input {
        let mut input = self.input(step);
        input.actions.retain(|action| !matches!(action, Action::Mode(_)) || changed.mode == self.level.mode);
        for action in &mut input.actions {
            if let Action::Retune(source) = action {
                source.sets.extend(changed.sets.iter().skip(self.level.sets.len()).cloned());
                source.mode = changed.mode;
            }
        }
        input
    }

    /// Whether this is a recording of that very level and seed, so that a replay must match it.
    pub fn is_of(&self, source: &Source, seed: u64) -> bool {
        let level = &self.level;
        (self.seed, &level.text, &level.sets, level.mode, &level.files)
            == (seed, &source.text, &source.sets, source.mode, &source.files)
    }

    /// Whether `round` is still what was recorded.
    pub fn verify(&self, round: &Round) -> Result<(), Divergence> {
        let end = (round.steps() / self.hash_every) as usize * DIGITS;
        match (self.hashes.get(end.saturating_sub(DIGITS)..end).filter(|_| end > 0), self.hash_of(round)) {
            (Some(recorded), Some(found)) if recorded != found => Err(Divergence(round.steps())),
            _ => Ok(()),
        }
    }

    /// Writes it as JSON.
    pub fn save(&self, path: &Path) -> Result<(), String> {
        replace_file(path, |file| Ok(serde_json::to_writer(file, self)?))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(path: &Path) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let shown = path.display();
        let text = read_text(path).map_err(|error| format!("cannot read {shown}: {error}"))?;
        let malformed = |error: serde_json::Error| {
            format!("{shown}:{}:{}: this is not a Jaywalk recording: {error}", error.line(), error.column())
        };
        let Version { format } = serde_json::from_str(&text).map_err(malformed)?;
        if format > FORMAT {
            return Err(format!("{shown} has format {format}, which needs a newer Jaywalk"));
        }
        let recording: Self = serde_json::from_str(&text).map_err(malformed)?;
        let hashed =
            recording.steps.checked_div(recording.hash_every).and_then(|hashes| hashes.checked_mul(DIGITS as u64));
        if hashed != Some(recording.hashes.len() as u64)
            || !recording.hashes.is_ascii()
            || !recording.inputs.is_sorted_by_key(|entry| entry.0)
        {
            return Err(format!("{shown} is damaged: its steps, inputs and hashes do not agree"));
        }
        Ok(recording)
    }
}
