//! The two games as they are stored: all that the screen shows of them.

use serde::{Deserialize, Serialize};

use super::{
    bodies::{centi, vector},
    sheet::{Row, Sheet, Time},
};
use crate::{
    games::{
        Game,
        biscuits::BiscuitRun,
        slimes::{Job, SlimeDefence, Unit},
    },
    sim::Sim,
};

/// The most shots that are stored at a time.
const MOST_SHOTS: usize = 200;

/// `value` in whole thousandths, rounded up so that a little does not become nothing.
fn milli(value: f32) -> i64 {
    (f64::from(value) * 1000.0).ceil() as i64
}

fn from_milli(value: i64) -> f32 {
    (value as f64 / 1000.0) as f32
}

/// The step at which something happened `ago` seconds before `now`, if it did.
fn step_of(ago: f32, now: Time) -> Option<u64> {
    now.step.checked_sub((ago / now.dt).round() as u64)
}

fn seconds_since(step: Option<u64>, now: Time) -> f32 {
    step.map_or(f32::MAX, |step| now.step.saturating_sub(step) as f32 * now.dt)
}

/// Times are in ms, and `loading` in thousandths.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct BiscuitRow {
    time_left: i64,
    spared_for: i64,
    loading: i64,
    score: u32,
    lives: u8,
    load: u8,
    multiplier: u8,
    delivered: u16,
    spilled: u16,
    hits: u16,
    near_misses: u16,
    knocked_over: u16,
    door: usize,
}

impl Row for BiscuitRow {}

impl BiscuitRow {
    fn of(game: &BiscuitRun, sim: &Sim) -> Self {
        let count = |count: u32| count.try_into().unwrap_or(u16::MAX);
        Self {
            time_left: milli(game.time_left),
            spared_for: milli(sim.player_spared_for()),
            loading: milli(game.loading),
            score: game.score,
            lives: game.lives as u8,
            load: game.load as u8,
            multiplier: game.multiplier as u8,
            delivered: count(game.delivered),
            spilled: count(game.spilled),
            hits: count(game.hits),
            near_misses: count(game.near_misses),
            knocked_over: count(game.knocked_over),
            door: game.door,
        }
    }

    fn stage(&self, game: &mut BiscuitRun, sim: &mut Sim) {
        sim.spare_player(from_milli(self.spared_for));
        (game.time_left, game.loading) = (from_milli(self.time_left), from_milli(self.loading).clamp(0.0, 1.0));
        (game.score, game.door) = (self.score, self.door % game.rules.doors.len());
        [game.lives, game.load, game.multiplier] = [self.lives, self.load, self.multiplier].map(u32::from);
        [game.delivered, game.spilled, game.hits, game.near_misses, game.knocked_over] =
            [self.delivered, self.spilled, self.hits, self.near_misses, self.knocked_over].map(u32::from);
    }
}

/// `next_wave_in` is in ms, and `castle_health` in thousandths.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SiegeRow {
    castle_health: i64,
    castle_hurt_at: Option<u64>,
    gold: u64,
    wave: u32,
    next_wave_in: i64,
    home: bool,
    sheltered: u16,
    rate_level: u32,
    power_level: u32,
    kills: u32,
    slimes_left: usize,
}

impl Row for SiegeRow {}

impl SiegeRow {
    fn of(game: &SlimeDefence, now: Time) -> Self {
        Self {
            castle_health: milli(game.castle_health),
            castle_hurt_at: step_of(game.castle_hurt_ago, now),
            gold: game.gold as u64,
            wave: game.wave,
            next_wave_in: milli(game.next_wave_in),
            home: game.home,
            sheltered: game.sheltered as u16,
            rate_level: game.rate_level,
            power_level: game.power_level,
            kills: game.kills,
            slimes_left: game.slimes_left(),
        }
    }

    fn stage(&self, game: &mut SlimeDefence, now: Time) {
        (game.castle_health, game.castle_hurt_ago) =
            (from_milli(self.castle_health), seconds_since(self.castle_hurt_at, now));
        (game.gold, game.next_wave_in) = (self.gold as f64, from_milli(self.next_wave_in));
        (game.home, game.sheltered) = (self.home, self.sheltered.into());
        // With room left to count on.
        [game.wave, game.rate_level, game.power_level, game.kills] =
            [self.wave, self.rate_level, self.power_level, self.kills].map(|count| count.min(1 << 30));
    }
}

/// A worker, swordsman or slime, under the id of its walker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct UnitRow {
    /// In thousandths, and in per cent of that.
    full_health: i64,
    health: u8,
    hurt_at: Option<u64>,
    struck_at: Option<u64>,
    /// A worker's coin spot or a swordsman's post, in cm.
    x: i32,
    y: i32,
    /// How full a worker's sack is, in tenths.
    dug: u8,
    /// A slime's, in thousandths.
    strength: i64,
}

impl Row for UnitRow {}

impl UnitRow {
    fn of(unit: &Unit, now: Time) -> Self {
        let row = Self {
            full_health: milli(unit.full_health),
            health: ((unit.health / unit.full_health * 100.0) as u8).max(1),
            hurt_at: step_of(unit.hurt_ago, now),
            struck_at: step_of(unit.struck_ago, now),
            ..Self::default()
        };
        match unit.job {
            Job::Worker { spot, dug } => {
                Self { x: centi(spot.x), y: centi(spot.y), dug: ((10.0 * dug) as u8).max((dug > 0.0).into()), ..row }
            }
            Job::Swordsman { post } => Self { x: centi(post.x), y: centi(post.y), ..row },
            Job::Slime { strength, .. } => Self { strength: milli(strength), ..row },
        }
    }

    fn stage(&self, unit: &mut Unit, now: Time) {
        unit.full_health = from_milli(self.full_health.max(1));
        unit.health = unit.full_health * (f32::from(self.health) / 100.0);
        (unit.hurt_ago, unit.struck_ago) = (seconds_since(self.hurt_at, now), seconds_since(self.struck_at, now));
        match &mut unit.job {
            Job::Worker { spot, dug } => (*spot, *dug) = (vector(self.x, self.y), f32::from(self.dug) / 10.0),
            Job::Swordsman { post } => *post = vector(self.x, self.y),
            Job::Slime { strength, .. } => *strength = from_milli(self.strength),
        }
    }
}

/// A bolt: its place in cm, and the id of its slime.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ShotRow {
    x: i32,
    y: i32,
    target: u32,
}

impl Row for ShotRow {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct GameSheets {
    biscuits: Sheet<BiscuitRow>,
    siege: Sheet<SiegeRow>,
    units: Sheet<UnitRow>,
    shots: Sheet<ShotRow>,
}

impl GameSheets {
    /// Takes in a step, with the walkers at these indices. Returns how many rows that took.
    pub fn write(&mut self, game: &Game, sim: &Sim, cast: &[usize]) -> usize {
        let (now, walkers) = (sim.clock(), sim.crowd().walkers());
        match game {
            Game::Sandbox => 0,
            Game::Biscuits(game) => self.biscuits.write(now, [(0, BiscuitRow::of(game, sim))]),
            Game::Slimes(game) => {
                let units = cast.iter().filter_map(|&index| {
                    Some((walkers[index].id, UnitRow::of(&game.units[index.checked_sub(game.first_walker)?], now)))
                });
                let shots = game.shots.iter().take(MOST_SHOTS).map(|shot| ShotRow {
                    x: centi(shot.position.x),
                    y: centi(shot.position.y),
                    target: walkers[game.first_walker + shot.target].id,
                });
                self.siege.write(now, [(0, SiegeRow::of(game, now))])
                    + self.units.write(now, units)
                    + self.shots.write(now, (0..).zip(shots))
            }
        }
    }

    /// Sets `game` to the step that `sim` has been staged at.
    pub fn stage(&self, game: &mut Game, sim: &mut Sim) {
        let now = sim.clock();
        match game {
            Game::Sandbox => {}
            Game::Biscuits(game) => self.biscuits.read(now).for_each(|(_, row, _)| row.stage(game, sim)),
            Game::Slimes(game) => {
                let siege = self.siege.read(now).next().map(|(_, row, _)| row.clone()).unwrap_or_default();
                siege.stage(game, now);
                let shots = self.shots.read(now).map(|(_, shot, _)| (vector(shot.x, shot.y), shot.target));
                game.stage(sim, siege.slimes_left, shots);
                for (id, row, _) in self.units.read(now) {
                    game.unit_of(sim, id).into_iter().for_each(|index| row.stage(&mut game.units[index], now));
                }
            }
        }
    }
}
