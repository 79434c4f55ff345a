//! Slime defence: everything acts by itself, and the player only spends gold.

mod bots;
mod rules;
mod shop;
mod stage;
mod towers;
mod units;
mod waves;

pub use bots::Bot;
pub use rules::{MeadowSettings, SlimeKind, SlimeRules, SwordsmanSettings, TowerSettings, WorkerSettings};
pub use shop::Item;
pub use towers::Shot;
pub use units::{Job, Unit};

use std::collections::VecDeque;

use glam::Vec2;
use rand_pcg::Pcg32;

use super::{Highlight, News};
use crate::{
    drivers::random_stream,
    keys::Colour,
    map::TileMap,
    sim::{Group, Sim},
    steering::Shape,
};

impl SlimeRules {
    /// The castle, then the towers. They are the level's first obstacles.
    pub fn buildings(&self, tiles: &TileMap) -> Vec<Shape> {
        let towers = self.towers.places.iter().map(|&place| Shape::circle(tiles.world(place), self.towers.radius));
        [Shape::circle(tiles.world(self.meadow.castle), self.meadow.castle_radius)].into_iter().chain(towers).collect()
    }

    /// The crowd's groups: workers, swordsmen, then each kind of slime.
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group> {
        let group = |name: &str, kind, radius: f32, speed, colour| Group {
            name: name.to_owned(),
            kind,
            radius,
            speed,
            slow_distance: 1.5 * radius,
            give_way: self.meadow.give_way,
            mass: 250.0 * radius * radius,
            colour,
            mode: self.mode,
            ..Group::default()
        };
        let people = [
            group("worker", "worker", self.worker.radius, self.worker.speed, Colour([0xf2, 0xc1, 0x4e])),
            group("swordsman", "swordsman", self.swordsman.radius, self.swordsman.speed, Colour([0x4a, 0x78, 0xd8])),
        ];
        people.into_iter().chain(
            self.kinds.iter().map(move |(name, kind)| group(name, "slime", kind.radius, kind.speed, kind.colour)),
        )
    }
}

/// A round of slime defence.
#[derive(Clone, Debug)]
pub struct SlimeDefence {
    /// Its numbers.
    pub rules: SlimeRules,
    /// What the castle can still take.
    pub castle_health: f32,
    /// Seconds since it was last bitten.
    pub castle_hurt_ago: f32,
    /// Gold to spend.
    pub gold: f64,
    /// The last wave that has begun; 0 before the first.
    pub wave: u32,
    /// Seconds to the next.
    pub next_wave_in: f32,
    /// Whether the workers have been called home.
    pub home: bool,
    /// Workers inside the castle.
    pub sheltered: u32,
    /// Tower rate upgrades bought.
    pub rate_level: u32,
    /// Tower power upgrades bought.
    pub power_level: u32,
    /// Slimes killed.
    pub kills: u32,
    /// Shots in the air.
    pub shots: Vec<Shot>,
    /// One for each walker from [`first_walker`](Self::first_walker) on.
    pub units: Vec<Unit>,
    /// How many walkers belong to the level's own crowds.
    pub first_walker: usize,
    /// The castle's outline.
    pub castle: Shape,
    first_group: u16,
    /// How many of `units` are workers and swordsmen.
    workers_out: u32,
    swordsmen: u32,
    recruited: u32,
    /// Each tower's place, and how far it has reloaded from 0 to 1.
    towers: Vec<(Vec2, f32)>,
    waiting: VecDeque<waves::Arrival>,
    rng: Pcg32,
}

impl SlimeDefence {
    pub(super) fn new(rules: &SlimeRules, sim: &mut Sim) -> Self {
        let (first_group, buildings) = (sim.crowd().groups().len() as u16, rules.buildings(&sim.town().ground.tiles));
        for group in rules.groups() {
            sim.add_group(group);
        }
        Self {
            rules: rules.clone(),
            castle_health: rules.meadow.castle_health,
            castle_hurt_ago: f32::MAX,
            gold: rules.meadow.gold.into(),
            wave: 0,
            next_wave_in: rules.meadow.first_wave,
            home: false,
            sheltered: 0,
            rate_level: 0,
            power_level: 0,
            kills: 0,
            shots: Vec::new(),
            units: Vec::new(),
            first_walker: sim.crowd().walkers().len(),
            castle: buildings[0],
            first_group,
            workers_out: 0,
            swordsmen: 0,
            recruited: 0,
            towers: buildings[1..].iter().map(|tower| (tower.centre, 0.0)).collect(),
            waiting: VecDeque::new(),
            rng: random_stream(sim.seed(), "waves", 0),
        }
    }

    pub(super) fn retune(&mut self, rules: &SlimeRules, sim: &mut Sim) {
        if rules.kinds.len() == self.rules.kinds.len() {
            self.rules.clone_from(rules);
            (self.first_group..).zip(rules.groups()).for_each(|(index, group)| sim.retune_group(index, group));
        }
    }

    /// Whether the castle has fallen.
    pub fn is_over(&self) -> bool {
        self.castle_health <= 0.0
    }

    /// Slimes on the meadow, and those still to come in.
    pub fn slimes_left(&self) -> usize {
        self.units.len() - (self.workers_out + self.swordsmen) as usize + self.waiting.len()
    }

    pub(super) fn rule(&mut self, sim: &mut Sim, news: &mut News) {
        let dt = sim.clock().dt;
        self.castle_hurt_ago += dt;
        if !self.home {
            self.gold += f64::from(self.rules.meadow.taxes * dt);
            self.send_workers_out(sim);
        }
        self.bring_waves(sim, news);
        self.act(sim, news);
        self.shoot(sim);
        self.clear_away(sim, news);
    }

    /// Puts a unit on the meadow.
    fn add(&mut self, sim: &mut Sim, job: Job, health: f32, place: Vec2) {
        let group = match job {
            Job::Worker { .. } => 0,
            Job::Swordsman { .. } => 1,
            Job::Slime { kind, .. } => 2 + kind,
        };
        sim.add_walker(self.first_group + group, place);
        self.enlist(Unit::new(job, health, sim.crowd().groups()[usize::from(self.first_group + group)].radius));
    }

    fn enlist(&mut self, unit: Unit) {
        self.workers_out += u32::from(matches!(unit.job, Job::Worker { .. }));
        self.swordsmen += u32::from(matches!(unit.job, Job::Swordsman { .. }));
        self.units.push(unit);
    }

    /// Takes out the dead, and workers who have got home.
    fn clear_away(&mut self, sim: &mut Sim, news: &mut News) {
        while let Some(gone) = self.units.iter().rposition(|unit| unit.health <= 0.0 || unit.is_indoors) {
            let (unit, walker) = (self.units.remove(gone), &sim.crowd().walkers()[self.first_walker + gone]);
            match unit.job {
                Job::Worker { .. } => self.workers_out -= 1,
                Job::Swordsman { .. } => self.swordsmen -= 1,
                Job::Slime { .. } => self.kills += 1,
            }
            if unit.health > 0.0 {
                self.sheltered += 1;
            } else {
                news.highlights.push(Highlight::Died(walker.position, walker.group));
            }
            sim.remove_walker(self.first_walker + gone);
            let moved_up = |index: usize| (index != gone).then(|| index - usize::from(index > gone));
            self.units.iter_mut().for_each(|unit| unit.foe = unit.foe.and_then(moved_up));
            self.shots.retain_mut(|shot| moved_up(shot.target).inspect(|&target| shot.target = target).is_some());
        }
    }
}
