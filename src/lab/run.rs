//! One measured, headless run.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use web_time::{Duration, Instant};

use super::{Figures, Meter};
use crate::{
    level::Level,
    round::{Input, Recording, Round},
};

/// What to run.
#[derive(Clone)]
pub struct Experiment {
    /// The level.
    pub level: Arc<Level>,
    /// Its seed.
    pub seed: u64,
    /// For how long, in seconds.
    pub seconds: f64,
    /// The player's inputs. If the level and seed are the recorded ones, the run must match it.
    pub replay: Option<Arc<Recording>>,
}

/// What came of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// The level's title.
    pub level: String,
    /// The seed.
    pub seed: u64,
    /// Steps taken.
    pub steps: u64,
    /// Simulated seconds.
    pub seconds: f64,
    /// Over the exact final state of every body.
    pub state_hash: String,
    /// The game's score, if there is a game.
    pub score: Option<u32>,
    /// Wall-clock microseconds for one step, without the measuring.
    pub step_cost: f64,
    /// The figures of each profile, crowd, and the player.
    pub groups: IndexMap<String, Figures>,
}

impl Experiment {
    /// A run of `level` with nobody at the keys.
    pub fn new(level: impl Into<Arc<Level>>, seed: u64, seconds: f64) -> Self {
        Self { level: level.into(), seed, seconds, replay: None }
    }

    /// The same with another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    /// How many steps it takes.
    pub fn steps(&self) -> u64 {
        (self.seconds * f64::from(self.level.setup.rate)).round() as u64
    }

    /// Runs it. `watch` sees the round at the start and after every step, and stops the run by failing.
    pub fn run(&self, mut watch: impl FnMut(&Round) -> Result<(), String>) -> Result<Outcome, String> {
        let mut round = Round::new(self.level.clone(), self.seed);
        let (mut meter, mut spent, source) = (Meter::new(round.sim()), Duration::ZERO, &self.level.source);
        let must_match = self.replay.as_ref().filter(|replay| replay.is_of(source, self.seed));
        watch(&round)?;
        for step in 0..self.steps() {
            let input = self.replay.as_ref().map_or_else(Input::default, |replay| replay.input_for(step, source));
            let started = Instant::now();
            round.step(&input);
            spent += started.elapsed();
            must_match.map_or(Ok(()), |replay| replay.verify(&round)).map_err(|divergence| divergence.to_string())?;
            meter.observe(round.sim());
            watch(&round)?;
        }
        Ok(Outcome {
            level: self.level.name().to_owned(),
            seed: self.seed,
            steps: round.steps(),
            seconds: round.sim().time(),
            state_hash: format!("{:016x}", round.state_hash()),
            score: round.game().score(),
            step_cost: spent.as_secs_f64() * 1e6 / round.steps().max(1) as f64,
            groups: meter.figures(),
        })
    }
}
