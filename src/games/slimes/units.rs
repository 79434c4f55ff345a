//! What workers, swordsmen and slimes do.

use glam::Vec2;

use super::SlimeDefence;
use crate::{
    games::{Highlight, News},
    sim::{Sim, Walker},
};

/// Metres between two outlines that still count as touching.
const TOUCH: f32 = 0.3;
/// Seconds between looks for the nearest foe.
const LOOK_EVERY: f32 = 0.4;
/// Metres from a coin spot within which a worker can dig.
const DIGGING_ROOM: f32 = 1.5;

/// What a unit is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    /// Fetches gold.
    Worker {
        /// Where from.
        spot: Vec2,
        /// How full its sack is, from 0 to 1.
        dug: f32,
    },
    /// Guards the castle.
    Swordsman {
        /// Where he stands when there is nothing to do.
        post: Vec2,
    },
    /// Bites.
    Slime {
        /// Its index among the level's kinds.
        kind: u16,
        /// What that kind's health and bite are multiplied by.
        strength: f32,
    },
}

/// The game's side of a walker.
#[derive(Clone, Debug)]
pub struct Unit {
    /// What it is.
    pub job: Job,
    /// What it can still take.
    pub health: f32,
    /// What it could take at first.
    pub full_health: f32,
    /// Seconds since it was last hurt.
    pub hurt_ago: f32,
    /// Seconds since it last bit or swung.
    pub struck_ago: f32,
    radius: f32,
    /// The index of the unit that it is going for.
    pub(super) foe: Option<usize>,
    /// Damage from shots that are still in the air.
    pub(super) incoming: f32,
    pub(super) is_indoors: bool,
}

impl Unit {
    pub(super) fn new(job: Job, health: f32, radius: f32) -> Self {
        Self {
            job,
            health,
            full_health: health,
            hurt_ago: f32::MAX,
            struck_ago: f32::MAX,
            radius,
            foe: None,
            incoming: 0.0,
            is_indoors: false,
        }
    }

    #[inline]
    pub(super) fn kind_of_slime(&self) -> Option<u16> {
        if let Job::Slime { kind, .. } = self.job { Some(kind) } else { None }
    }

    pub(super) fn hurt(&mut self, damage: f32) {
        (self.health, self.hurt_ago) = (self.health - damage, 0.0);
    }
}

/// Sends a walker to `stop_distance` from `target`, and says whether it is touching already.
#[inline]
fn go_to(walker: &mut Walker, target: Vec2, stop_distance: f32) -> bool {
    (walker.target, walker.stop_distance) = (Some(target), stop_distance);
    walker.position.distance_squared(target) < (stop_distance + TOUCH).powi(2)
}

impl SlimeDefence {
    pub(super) fn act(&mut self, sim: &mut Sim, news: &mut News) {
        let clock = sim.clock();
        let walkers = &mut sim.walkers_mut()[self.first_walker..];
        if clock.step.is_multiple_of(((LOOK_EVERY / clock.dt) as u64).max(1)) {
            self.pick_foes(walkers);
        }
        for index in 0..self.units.len() {
            let unit = &mut self.units[index];
            (unit.hurt_ago, unit.struck_ago) = (unit.hurt_ago + clock.dt, unit.struck_ago + clock.dt);
            match unit.job {
                Job::Worker { spot, dug } => self.work(index, &mut walkers[index], spot, dug, clock.dt, news),
                Job::Swordsman { post } => self.guard(index, walkers, post, clock.dt),
                Job::Slime { kind, strength } => self.attack(index, walkers, kind, strength),
            }
        }
    }

    /// Slimes go for the nearest person in sight, and swordsmen for the nearest slime near the castle.
    fn pick_foes(&mut self, walkers: &[Walker]) {
        let placed = || {
            self.units
                .iter()
                .zip(walkers)
                .enumerate()
                .map(|(index, (unit, walker))| (index, unit.kind_of_slime(), walker.position))
        };
        let is_intruding =
            |place: Vec2| place.distance_squared(self.castle.centre) < self.rules.swordsman.guard_radius.powi(2);
        let people: Vec<_> = placed().filter(|unit| unit.1.is_none()).map(|unit| (unit.0, unit.2)).collect();
        let intruders: Vec<_> =
            placed().filter(|unit| unit.1.is_some() && is_intruding(unit.2)).map(|unit| (unit.0, unit.2)).collect();
        for (unit, walker) in self.units.iter_mut().zip(walkers) {
            let (others, sight) = match unit.job {
                Job::Worker { .. } => continue,
                Job::Swordsman { .. } => (&intruders, f32::MAX),
                Job::Slime { kind, .. } => (&people, self.rules.kinds[usize::from(kind)].1.sight),
            };
            let nearer = |best: (f32, Option<usize>), &(index, place): &(usize, Vec2)| {
                let apart = place.distance_squared(walker.position);
                if apart < best.0 { (apart, Some(index)) } else { best }
            };
            unit.foe = others.iter().fold((sight * sight, None), nearer).1;
        }
    }

    /// The gold in a second that the workers who are out bring in, if nothing gets in their way.
    pub(super) fn workers_income(&self) -> f32 {
        /// However near the gold, a trip takes this many seconds.
        const SHORTEST_TRIP: f32 = 0.1;
        let rules = &self.rules.worker;
        let income = |unit: &Unit| {
            let Job::Worker { spot, .. } = unit.job else { return 0.0 };
            let way = spot.distance(self.castle.centre) - self.castle.half.x - unit.radius - DIGGING_ROOM;
            rules.load as f32 / (2.0 * way.max(0.0) / rules.speed + rules.dig_time).max(SHORTEST_TRIP)
        };
        self.units.iter().map(income).sum()
    }

    fn work(&mut self, index: usize, walker: &mut Walker, spot: Vec2, mut dug: f32, dt: f32, news: &mut News) {
        let (unit, rules) = (&mut self.units[index], &self.rules.worker);
        if self.home || dug >= 1.0 {
            if go_to(walker, self.castle.centre, self.castle.half.x + unit.radius) {
                unit.is_indoors = self.home;
                if !self.home {
                    (self.gold, dug) = (self.gold + f64::from(rules.load), 0.0);
                    news.highlights.push(Highlight::Earned(walker.position, rules.load));
                }
            }
        } else if go_to(walker, spot, DIGGING_ROOM) {
            dug += dt / rules.dig_time.max(dt);
        }
        unit.job = Job::Worker { spot, dug };
    }

    fn guard(&mut self, index: usize, walkers: &mut [Walker], post: Vec2, dt: f32) {
        let (rules, me) = (&self.rules.swordsman, &mut self.units[index]);
        me.health = (me.health + rules.healing * dt).min(me.full_health);
        let (place, radius, is_ready) = (walkers[index].position, me.radius, me.struck_ago >= rules.cooldown);
        let Some(foe) = me.foe else {
            go_to(&mut walkers[index], post, 2.0 * radius);
            return;
        };
        let (target, reach) = (walkers[foe].position, radius + self.units[foe].radius);
        if go_to(&mut walkers[index], target, reach) && is_ready {
            self.units[index].struck_ago = 0.0;
            for (other, walker) in self.units.iter_mut().zip(&*walkers) {
                if let Some(kind) = other.kind_of_slime()
                    && walker.position.distance_squared(place) < (radius + other.radius + TOUCH).powi(2)
                {
                    other.hurt(rules.damage * (1.0 - self.rules.kinds[usize::from(kind)].1.hide));
                }
            }
        }
    }

    #[inline]
    fn attack(&mut self, index: usize, walkers: &mut [Walker], kind: u16, strength: f32) {
        let (kind, Unit { foe, radius, struck_ago, .. }) = (&self.rules.kinds[usize::from(kind)].1, &self.units[index]);
        let (target, its_radius) =
            foe.map_or((self.castle.centre, self.castle.half.x), |foe| (walkers[foe].position, self.units[foe].radius));
        if go_to(&mut walkers[index], target, radius + its_radius) && *struck_ago >= kind.cooldown {
            match *foe {
                Some(foe) => self.units[foe].hurt(kind.bite * strength),
                None => (self.castle_health, self.castle_hurt_ago) = (self.castle_health - kind.bite * strength, 0.0),
            }
            self.units[index].struck_ago = 0.0;
        }
    }
}
