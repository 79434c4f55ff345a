//! Rules that act on a simulation through its commands and events.

pub mod biscuits;
mod medals;
pub mod slimes;

pub use medals::{Medal, Medals};

use glam::Vec2;

use crate::sim::Sim;
use biscuits::{BiscuitRules, BiscuitRun};
use slimes::{SlimeDefence, SlimeRules};

/// Seconds for which a notice stays up.
const NOTICE_TIME: f32 = 2.5;

/// Which game a level is, with all of its numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rules {
    /// None.
    #[default]
    Sandbox,
    /// The biscuit run.
    Biscuits(BiscuitRules),
    /// Slime defence.
    Slimes(Box<SlimeRules>),
}

/// The state of a level's game.
#[derive(Clone, Debug)]
pub enum Game {
    /// There are no rules.
    Sandbox,
    /// The biscuit run.
    Biscuits(Box<BiscuitRun>),
    /// Slime defence.
    Slimes(Box<SlimeDefence>),
}

/// A moment that deserves a flourish on screen. Places are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Highlight {
    /// Points or gold were won here.
    Earned(Vec2, u32),
    /// A box went into the van.
    Loaded(Vec2),
    /// The player was hit here, and spilled this many boxes.
    Spilled(Vec2, u32),
    /// A body of this group of the crowd died here.
    Died(Vec2, u16),
    /// The van knocked someone over here, which cost this many points.
    Fined(Vec2, u32),
    /// A wild driver set off from here.
    CameOut(Vec2),
    /// The player asked for something that cannot be done.
    Refused,
}

/// What a game has to tell the player.
#[derive(Clone, Debug, Default)]
pub struct News {
    /// A short message, and the seconds for which it is still shown.
    pub notice: Option<(String, f32)>,
    /// The highlights of the last step.
    pub highlights: Vec<Highlight>,
}

impl News {
    /// Puts a notice up.
    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), NOTICE_TIME));
    }

    /// Lets `dt` seconds pass.
    pub fn age(&mut self, dt: f32) {
        self.highlights.clear();
        self.notice.take_if(|(_, left)| {
            *left -= dt;
            *left <= 0.0
        });
    }
}

impl Game {
    /// Starts the game in a simulation that has not been stepped.
    pub fn new(rules: &Rules, sim: &mut Sim) -> Self {
        match rules {
            Rules::Sandbox => Game::Sandbox,
            Rules::Biscuits(rules) => Game::Biscuits(Box::new(BiscuitRun::new(rules.clone(), sim))),
            Rules::Slimes(rules) => Game::Slimes(Box::new(SlimeDefence::new(rules, sim))),
        }
    }

    /// Applies the rules to the step that `sim` has just taken.
    pub fn rule(&mut self, sim: &mut Sim, news: &mut News) {
        match self {
            _ if self.is_over() => {}
            Game::Sandbox => {}
            Game::Biscuits(game) => game.rule(sim, news),
            Game::Slimes(game) => game.rule(sim, news),
        }
    }

    /// Carries on with other numbers.
    pub fn retune(&mut self, rules: &Rules, sim: &mut Sim) {
        match (self, rules) {
            (Game::Biscuits(game), Rules::Biscuits(rules)) if game.rules.doors == rules.doors => {
                game.rules.clone_from(rules)
            }
            (Game::Slimes(game), Rules::Slimes(rules)) => game.retune(rules, sim),
            _ => {}
        }
    }

    /// Whether the round has been won or lost.
    pub fn is_over(&self) -> bool {
        match self {
            Game::Sandbox => false,
            Game::Biscuits(game) => game.is_over(),
            Game::Slimes(game) => game.is_over(),
        }
    }

    /// A hash of what the player has, besides the score.
    pub(crate) fn standing(&self) -> u64 {
        let numbers = match self {
            Game::Sandbox => [0; 4],
            Game::Biscuits(game) => [game.time_left.to_bits(), game.lives, game.load, game.door as u32],
            Game::Slimes(game) => {
                [game.next_wave_in, game.castle_health, game.gold as f32, game.kills as f32].map(f32::to_bits)
            }
        };
        xxhash_rust::xxh3::xxh3_64(numbers.map(u32::to_le_bytes).as_flattened())
    }

    /// Points in the biscuit run, and the wave in slime defence.
    pub fn score(&self) -> Option<u32> {
        match self {
            Game::Sandbox => None,
            Game::Biscuits(game) => Some(game.score),
            Game::Slimes(game) => Some(game.wave),
        }
    }
}
