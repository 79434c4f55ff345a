//! One measured, headless run.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use web_time::{Duration, Instant};

use super::{Figures, Meter};
use crate::{
    level::Level,
    round::{Divergence, Input, Projector, Recording, Round},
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
    /// The player's inputs.
    pub replay: Option<Arc<Recording>>,
    /// Whether the film of `replay` is shown, in place of simulating its inputs.
    pub shows_film: bool,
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
        Self { level: level.into(), seed, seconds, replay: None, shows_film: false }
    }

    /// The same with another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    /// How many steps it takes.
    pub fn steps(&self) -> u64 {
        (self.seconds * f64::from(self.level.setup.rate)).round() as u64
    }

    /// Where the run stops matching `replay`, if that is of this very level and seed. It is simulated that far.
    pub fn divergence(&self) -> Option<Divergence> {
        let replay = self.replay.as_ref().filter(|replay| replay.is_of(&self.level.source, self.seed))?;
        let mut round = Round::new(self.level.clone(), self.seed);
        while round.steps() < self.steps().min(replay.steps) && replay.verify(&round).is_ok() {
            round.step(&replay.input(round.steps()));
        }
        replay.verify(&round).err()
    }

    /// Runs it. `watch` sees the round at the start and after every step, and stops the run by failing.
    pub fn run(&self, mut watch: impl FnMut(&Round) -> Result<(), String>) -> Result<Outcome, String> {
        let mut round = Round::new(self.level.clone(), self.seed);
        let (film, mut projector) = (self.replay.as_ref().filter(|_| self.shows_film), Projector::default());
        film.inspect(|film| film.show(&mut round, &mut projector));
        let (mut meter, mut spent, source) = (Meter::new(round.sim()), Duration::ZERO, &self.level.source);
        watch(&round)?;
        for step in 0..self.steps() {
            let input = self.replay.as_ref().map_or_else(Input::default, |replay| replay.input_for(step, source));
            let started = Instant::now();
            match film {
                Some(film) => film.play(&mut round, &mut projector),
                None => round.step(&input),
            }
            spent += started.elapsed();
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
            // Figures of only some of the bodies would be wrong.
            groups: if film.is_none_or(|film| film.has_whole_film()) { meter.figures() } else { IndexMap::new() },
        })
    }
}
