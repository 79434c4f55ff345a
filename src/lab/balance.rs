//! Scripted players, to see whether a game is fair.

use std::sync::Arc;

use glam::Vec2;
use serde::Serialize;

use crate::{
    games::{
        Game,
        biscuits::{Courier, Nerve},
        slimes::Bot,
    },
    level::Level,
    round::{Action, Input, Round},
    sim::Event,
};

/// Seconds between a slime bot's decisions, about as often as a person clicks.
const CLICK_EVERY: f64 = 0.5;
/// A level whose castle cannot fall, or whose clock never runs out, is given up after this many simulated seconds.
const GIVE_UP_AFTER: f64 = 6.0 * 3600.0;
/// Metres from the courier within which a crash is on screen.
const ON_SCREEN: f32 = 40.0;
/// A courier that stays within so many metres for so many seconds is stuck.
const STUCK_WITHIN: f32 = 10.0;
const STUCK_FOR: f64 = 60.0;

fn endless() -> String {
    format!("a round was still going after {} simulated hours, so this level has no end", GIVE_UP_AFTER / 3600.0)
}

/// Plays one round of slime defence through the player's own actions, and returns the wave at which the castle fell.
pub fn defend(level: &Arc<Level>, bot: Bot, seed: u64) -> Result<u32, String> {
    let mut round = Round::new(level.clone(), seed);
    let every = (CLICK_EVERY * f64::from(level.setup.rate)) as u64;
    while let Game::Slimes(game) = round.game() {
        if game.is_over() {
            return Ok(game.wave);
        }
        let mut input = Input::default();
        if round.steps().is_multiple_of(every) {
            if round.sim().time() > GIVE_UP_AFTER {
                break;
            }
            let home = bot.wants_home(game, round.sim());
            input.actions.extend(
                bot.purchase(game)
                    .map(Action::Buy)
                    .into_iter()
                    .chain((home != game.home).then_some(Action::Home(home))),
            );
        }
        round.step(&input);
    }
    Err(endless())
}

/// How far one bot got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Waves {
    /// In its worst round.
    pub min_wave: u32,
    /// A tenth of its rounds ended by this one.
    pub low_wave: u32,
    /// Half of them did.
    pub median_wave: u32,
    /// Nine tenths did.
    pub high_wave: u32,
    /// In its best round.
    pub max_wave: u32,
}

impl Waves {
    /// Of at least one round.
    pub fn of(mut waves: Vec<u32>) -> Self {
        waves.sort_unstable();
        let at = |share: f64| waves[((waves.len() - 1) as f64 * share).round() as usize];
        Self { min_wave: at(0.0), low_wave: at(0.1), median_wave: at(0.5), high_wave: at(0.9), max_wave: at(1.0) }
    }
}

/// How one round of the biscuit run went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    /// How long it lasted.
    pub seconds: f64,
    /// Points.
    pub score: u32,
    /// Times that the courier was hit.
    pub hits: u32,
    /// Boxes delivered.
    pub delivered: u32,
    /// Boxes lost to hits.
    pub spilled: u32,
    /// Near misses, and crashes between cars on screen.
    pub scares: u32,
    /// People whom it knocked over.
    pub knocked_over: u32,
    /// Whether it got nowhere for a minute.
    pub was_stuck: bool,
}

/// Plays one round of the biscuit run through the player's own keys.
pub fn deliver(level: &Arc<Level>, nerve: Nerve, seed: u64) -> Result<Shift, String> {
    let (mut round, mut courier, mut crashes) = (Round::new(level.clone(), seed), Courier::new(nerve), 0);
    let (mut last_seen, mut was_stuck) = ((Vec2::MAX, 0.0), false);
    while let (Game::Biscuits(game), Some((_, player)), ..GIVE_UP_AFTER) =
        (round.game(), round.sim().player(), round.sim().time())
    {
        let is_crash = |event: &&Event| matches!(event, Event::Contact(contact) if contact.other.is_some() && contact.speed > 3.0 && contact.place.distance(player.position()) < ON_SCREEN);
        crashes += round.sim().events().iter().filter(is_crash).count() as u32;
        if player.position().distance(last_seen.0) > STUCK_WITHIN {
            last_seen = (player.position(), round.sim().time());
        }
        was_stuck |= round.sim().time() - last_seen.1 > STUCK_FOR;
        if game.is_over() {
            let (score, hits, delivered, spilled) = (game.score, game.hits, game.delivered, game.spilled);
            return Ok(Shift {
                seconds: round.sim().time(),
                score,
                hits,
                delivered,
                spilled,
                scares: crashes + game.near_misses,
                knocked_over: game.knocked_over,
                was_stuck,
            });
        }
        let (keys, uses_door) = courier.play(round.sim(), game);
        round.step(&Input { keys: Some(keys), actions: uses_door.then_some(Action::Door).into_iter().collect() });
    }
    Err(endless())
}

/// How one courier fared over many rounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shifts {
    /// The share of rounds in which it was hit.
    pub rounds_hit: f64,
    /// Boxes delivered in a round.
    pub deliveries: f64,
    /// The share of boxes that were delivered rather than spilled.
    pub delivered_share: f64,
    /// Near misses and crashes on screen, in a minute.
    pub scares_a_minute: f64,
    /// Points in a round.
    pub mean_score: f64,
    /// How long a round lasted.
    pub mean_seconds: f64,
    /// People knocked over in a round.
    pub knocked_over: f64,
    /// The share of rounds in which it got nowhere for a minute.
    pub rounds_stuck: f64,
}

impl Shifts {
    /// Of at least one round.
    pub fn of(shifts: &[Shift]) -> Self {
        let mean = |value: fn(&Shift) -> f64| shifts.iter().map(value).sum::<f64>() / shifts.len() as f64;
        let deliveries = mean(|shift| shift.delivered.into());
        Self {
            rounds_hit: mean(|shift| (shift.hits > 0).into()),
            deliveries,
            delivered_share: deliveries / (deliveries + mean(|shift| shift.spilled.into())).max(f64::MIN_POSITIVE),
            scares_a_minute: 60.0 * mean(|shift| shift.scares.into()) / mean(|shift| shift.seconds),
            mean_score: mean(|shift| shift.score.into()),
            mean_seconds: mean(|shift| shift.seconds),
            knocked_over: mean(|shift| shift.knocked_over.into()),
            rounds_stuck: mean(|shift| shift.was_stuck.into()),
        }
    }
}
