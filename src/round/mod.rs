//! A simulation plus its game: what gets stepped, cloned, hashed and recorded.
//!
//! ```
//! use jaywalk::{level::Level, round::{Input, Round}};
//! let mut round = Round::new(Level::load("crosswalk")?, 7);
//! let mut snapshot = round.clone();
//! for _ in 0..60 {
//!     round.step(&Input::default());
//!     snapshot.step(&Input::default());
//! }
//! assert_eq!(round.state_hash(), snapshot.state_hash());
//! # Ok::<(), jaywalk::keys::Report>(())
//! ```

mod film;
mod input;
mod recording;
mod revision;
mod timeline;

pub use film::Projector;
pub use input::{Action, Input};
pub use recording::{Divergence, Recording};
pub use timeline::{Onlooker, Timeline};

use std::sync::Arc;

use crate::{
    games::{Game, Highlight, News},
    level::{Level, Source},
    sim::Sim,
};

const TOO_CROWDED: &str = "It is too crowded for that mode";

/// One playing of a level. It is a plain value: a clone is a snapshot.
#[derive(Clone)]
pub struct Round {
    level: Arc<Level>,
    sim: Sim,
    game: Game,
    news: News,
}

impl Round {
    /// The level at its start.
    pub fn new(level: impl Into<Arc<Level>>, seed: u64) -> Self {
        let level = level.into();
        let mut sim = Sim::new(&level.setup, seed);
        Self { game: Game::new(&level.rules, &mut sim), level, sim, news: News::default() }
    }

    /// A round of `level`, a changed form of this one's, in which the traffic carries on from where it is.
    /// The map has grown so that every place is `shift` metres from where it was. It cannot be saved as a recording.
    pub fn carried_into(&self, level: impl Into<Arc<Level>>, shift: glam::Vec2) -> Self {
        let level = level.into();
        let mut sim = self.sim.carried_into(&self.level.setup, &level.setup, shift);
        Self { game: Game::new(&level.rules, &mut sim), level, sim, news: News::default() }
    }

    /// Takes one fixed step: input, then the simulation, then the rules.
    pub fn step(&mut self, input: &Input) {
        self.news.age(self.sim.clock().dt);
        for action in &input.actions {
            if let Err(refusal) = self.act(action) {
                self.news.say(refusal);
                self.news.highlights.push(Highlight::Refused);
            }
        }
        self.sim.step(input.keys.filter(|_| !self.game.is_over()));
        self.game.rule(&mut self.sim, &mut self.news);
    }

    /// Does something between steps. The error says why not, for the player to read.
    pub fn act(&mut self, action: &Action) -> Result<(), &'static str> {
        self.sim.resume();
        match (action, &mut self.game) {
            (Action::Door, _) => return self.sim.use_door(),
            (&Action::Buy(item), Game::Slimes(game)) if !game.is_over() => return game.buy(item, &mut self.sim),
            (&Action::Home(home), Game::Slimes(game)) => game.home = home,
            (Action::NextWave, Game::Slimes(game)) if !game.is_over() => return game.call_wave(),
            (Action::Buy(_) | Action::Home(_) | Action::NextWave, _) => {}
            (&Action::Mode(mode), _) if !self.sim.can_switch_to(mode) => return Err(TOO_CROWDED),
            (&Action::Mode(mode), _) => self.sim.set_mode(mode),
            (&Action::Drag(id, place), _) => self.sim.drag(id, input::checked(place)),
            (&Action::Target(place), _) => self.send(|_| true, place),
            (&Action::Send(crowd, place), _) => self.send(|group| group == crowd, place),
            (Action::Retune(source), _) => return self.retune(source),
        }
        Ok(())
    }

    /// Whether a group of walkers is one of the level's crowds, which can be sent to a place.
    pub fn can_send(&self, group: u16) -> bool {
        self.level.setup.crowds.get(usize::from(group)).is_some_and(|crowd| !crowd.group.strolls())
    }

    fn send(&mut self, is_meant: impl Fn(u16) -> bool, place: [f32; 2]) {
        let goes: Vec<_> =
            (0..self.sim.crowd().groups().len() as u16).map(|group| is_meant(group) && self.can_send(group)).collect();
        let walkers = self.sim.walkers_mut().iter_mut().filter(|walker| goes[usize::from(walker.group)]);
        walkers.for_each(|walker| walker.target = Some(input::checked(place)));
    }

    fn retune(&mut self, source: &Source) -> Result<(), &'static str> {
        let level = self.level.revised(source.clone()).map_err(|_| "The changed level has an error")?;
        self.sim.retune(&level.setup);
        self.game.retune(&level.rules, &mut self.sim);
        if self.level.can_become(&level) {
            self.level = Arc::new(level);
        }
        Ok(())
    }

    /// A hash of the exact state of every body, and of the score.
    pub fn state_hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&self.game.score().unwrap_or(0).to_le_bytes(), self.sim.state_hash())
    }

    /// The level being played.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The bodies and their town.
    pub fn sim(&self) -> &Sim {
        &self.sim
    }

    /// The game's state.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What the game has to tell the player.
    pub fn news(&self) -> &News {
        &self.news
    }

    /// Steps taken so far.
    pub fn steps(&self) -> u64 {
        self.sim.clock().step
    }
}
