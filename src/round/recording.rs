//! A round as its level, seed and inputs, and as a film of what happened.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Action, Input, Projector, Round, film::Film, revision::Revision};
use crate::{
    level::{MAX_FILE_BYTES, Source, read_text, replace_file},
    sim::Keys,
};

/// The format that is written. Format 1 has no version, platform or film, and whole levels for `tune`.
const FORMAT: u32 = 2;
/// Hexadecimal digits kept of each step's hash. A run that has gone wrong stays wrong, so short
/// hashes find it as surely as long ones.
const DIGITS: usize = 4;
/// Above this many bodies, hashing every step would slow the game.
const MOST_BODIES_HASHED_EVERY_STEP: usize = 2000;
/// They are then hashed once a second, and no level has more steps in one.
const MOST_STEPS_BETWEEN_HASHES: u64 = 1000;

/// An [`Action`] as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Deed {
    Tune(Revision),
    #[serde(untagged)]
    Other(Action),
}

/// An [`Input`] as it is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    keys: Option<Keys>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actions: Vec<Deed>,
}

/// All that is needed to play a round again, and to show it where it no longer plays the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    format: u32,
    /// The version of Jaywalk that made it.
    #[serde(default)]
    pub version: String,
    /// The processor and system that it ran on.
    #[serde(default)]
    pub platform: String,
    /// The level at the start.
    pub level: Source,
    /// The seed.
    pub seed: u64,
    /// How long it is.
    pub steps: u64,
    /// The input from each of these steps on. Actions happen only in the first.
    inputs: Vec<(u64, Entry)>,
    /// The hash before the first step.
    #[serde(default)]
    first_hash: String,
    /// Steps from one hash to the next.
    hash_every: u64,
    hashes: String,
    #[serde(default)]
    film: Film,
    /// It began in the middle of a round, and keeps only the inputs since.
    #[serde(skip)]
    is_partial: bool,
}

/// A replay has stopped matching its recording, at this step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the traffic differs from the recording from step {0} on")]
pub struct Divergence(pub u64);

impl Recording {
    /// An empty recording of a round. Only that of a round that has not been stepped can be saved.
    pub fn new(round: &Round) -> Self {
        let bodies = round.sim().bodies().len() + round.sim().crowd().walkers().len();
        let mut recording = Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            platform: format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS),
            level: round.level().source.clone(),
            seed: round.sim().seed(),
            steps: round.steps(),
            inputs: Vec::new(),
            first_hash: String::new(),
            hash_every: if bodies > MOST_BODIES_HASHED_EVERY_STEP { round.sim().rate().into() } else { 1 },
            hashes: String::new(),
            film: Film::default(),
            is_partial: round.steps() > 0,
        };
        recording.first_hash = recording.short_hash(round);
        recording.film.shoot(round);
        recording
    }

    fn short_hash(&self, round: &Round) -> String {
        // Rules can change as well as drivers. Format 1 would notice that only in the score.
        let standing = if self.format > 1 { round.game().standing() } else { 0 };
        format!("{:0DIGITS$x}", (round.state_hash() ^ standing) >> (64 - 4 * DIGITS))
    }

    /// Steps `round` and notes it down, in place of anything recorded from that step on.
    pub fn step(&mut self, round: &mut Round, input: &Input) {
        let step = round.steps();
        self.inputs.truncate(self.inputs.partition_point(|entry| entry.0 < step));
        if self.input(step) != *input {
            let deed = |action: &Action| match action {
                Action::Retune(source) => Deed::Tune(Revision::between(&self.level, source)),
                other => Deed::Other(other.clone()),
            };
            self.inputs.push((step, Entry { keys: input.keys, actions: input.actions.iter().map(deed).collect() }));
        }
        round.step(input);
        self.steps = step + 1;
        if !self.is_partial {
            self.hashes.truncate((step / self.hash_every) as usize * DIGITS);
            let hash = self.steps.is_multiple_of(self.hash_every).then(|| self.short_hash(round));
            self.hashes.extend(hash);
            self.film.shoot(round);
        }
    }

    /// The input of a step.
    pub fn input(&self, step: u64) -> Input {
        let action = |deed: &Deed| match deed {
            Deed::Tune(revision) => Action::Retune(Box::new(revision.applied_to(&self.level))),
            Deed::Other(action) => action.clone(),
        };
        match self.inputs[..self.inputs.partition_point(|entry| entry.0 <= step)].last() {
            Some((from, entry)) => Input {
                keys: entry.keys,
                actions: entry.actions.iter().filter(|_| *from == step).map(action).collect(),
            },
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

    /// Whether this is a recording of that very level and seed, so that a replay should match it.
    pub fn is_of(&self, source: &Source, seed: u64) -> bool {
        self.seed == seed && self.level.reads_as(source)
    }

    /// Whether `round` is still what was recorded.
    pub fn verify(&self, round: &Round) -> Result<(), Divergence> {
        let step = round.steps();
        let end = (step / self.hash_every) as usize * DIGITS;
        let recorded = match step {
            0 => Some(self.first_hash.as_str()).filter(|hash| !hash.is_empty()),
            _ => self.hashes.get(end.saturating_sub(DIGITS)..end).filter(|_| step.is_multiple_of(self.hash_every)),
        };
        if recorded.is_some_and(|recorded| recorded != self.short_hash(round)) { Err(Divergence(step)) } else { Ok(()) }
    }

    /// Whether it holds what happened. One of format 1 holds only the inputs.
    pub fn has_film(&self) -> bool {
        self.film.end() > 0
    }

    /// Whether its film has every body at every step.
    pub fn has_whole_film(&self) -> bool {
        self.film.end() > self.steps && self.film.is_whole()
    }

    /// Makes all that has been filmed so far ready to be shown.
    pub(super) fn close_film(&mut self) {
        self.film.close();
    }

    /// Sets `round`, which is of this recording, to the film's picture of the step that it is at.
    /// From then on [`play`](Self::play) shows the film.
    pub fn show(&self, round: &mut Round, projector: &mut Projector) {
        projector.show(&self.film, round, round.steps());
    }

    /// Takes `round`, which is of this recording, one step on: by simulating for as long as that
    /// gives what was recorded, and from then on by the film, if there is one.
    pub fn play(&self, round: &mut Round, projector: &mut Projector) {
        let (input, next) = (self.input(round.steps()), round.steps() + 1);
        if round.sim().is_staged() && projector.can_show(&self.film, next) {
            for action in &input.actions {
                // A change that is refused now was refused then.
                let _ = if let Action::Retune(source) = action { round.retune(source) } else { Ok(()) };
            }
            return projector.show(&self.film, round, next);
        }
        round.step(&input);
        if self.verify(round).is_err() {
            self.show(round, projector);
        }
    }

    /// Writes it as JSON.
    pub fn save(&self, path: &Path) -> Result<(), String> {
        let write = |json: Vec<u8>| replace_file(path, |file| file.write_all(&json)).map_err(|error| error.to_string());
        self.to_json().and_then(write).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    /// What [`save`](Self::save) writes.
    pub fn to_json(&self) -> Result<Vec<u8>, String> {
        let json = serde_json::to_vec(self).map_err(|error| error.to_string())?;
        match json.len() as u64 {
            _ if self.is_partial => Err("the recording began in the middle of a round".into()),
            ..=MAX_FILE_BYTES => Ok(json),
            _ => Err(format!("the round is over the limit of {} MiB", MAX_FILE_BYTES >> 20)),
        }
    }

    /// Reads what [`save`](Self::save) wrote, in this version or an earlier one.
    pub fn load(path: &Path) -> Result<Self, String> {
        let shown = path.display().to_string();
        Self::from_json(&shown, &read_text(path).map_err(|error| format!("cannot read {shown}: {error}"))?)
    }

    /// The same for the text of a file, which errors call `shown`.
    pub fn from_json(shown: &str, text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let malformed = |error: serde_json::Error| {
            format!("{shown}:{}:{}: this is not a Jaywalk recording: {error}", error.line(), error.column())
        };
        let Version { format } = serde_json::from_str(text).map_err(malformed)?;
        if format > FORMAT {
            return Err(format!("{shown} has format {format}, which needs a newer Jaywalk"));
        }
        let recording: Self = serde_json::from_str(text).map_err(malformed)?;
        recording.damage().map_or(Ok(recording), |damage| Err(format!("{shown} is damaged: {damage}")))
    }

    fn damage(&self) -> Option<String> {
        let hashed = self.steps.checked_div(self.hash_every).and_then(|hashes| hashes.checked_mul(DIGITS as u64));
        if hashed != Some(self.hashes.len() as u64)
            || self.hash_every > MOST_STEPS_BETWEEN_HASHES
            || !self.hashes.is_ascii()
            || !self.inputs.is_sorted_by_key(|entry| entry.0)
        {
            return Some("its steps, inputs and hashes do not agree".into());
        }
        let is_unfit = |deed: &Deed| matches!(deed, Deed::Tune(revision) if !revision.fits(&self.level));
        let unfit = self.inputs.iter().find(|entry| entry.1.actions.iter().any(is_unfit));
        let unfit = unfit.map(|(step, _)| format!("the change at step {step} does not fit its level"));
        unfit.or_else(|| self.film.damage().map(|step| format!("its film cannot be read from step {step} on")))
    }
}
