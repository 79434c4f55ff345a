//! The biscuit run: deliver boxes across town before the clock runs out.

mod chaos;
mod courier;
mod dodge;
mod rut;

pub use courier::{Courier, Nerve};

use std::sync::Arc;

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::{Highlight, News};
use crate::{
    drivers::random_stream,
    keys::{Place, settings},
    sim::{Event, Role, Sim},
};

/// The speeds in m/s below which boxes can be loaded, and handed over.
const LOADING_SPEED: f32 = 1.5;
const HANDOVER_SPEED: f32 = 6.0;
/// The speed in m/s at which a car that touches someone on foot has run them over.
const RUN_OVER_SPEED: f32 = 2.0;

settings! {
    /// The `[biscuits]` table, which turns the biscuit run on.
    pub struct BiscuitRules {
        /// Where boxes are loaded.
        bakery: Place;
        /// Where they are wanted, in random order.
        doors: Vec<Place>;
        /// The time on the clock at the start.
        clock: f32 = 120.0, "s", 1.0..=100_000.0;
        /// The time that each delivery puts back on the clock.
        time_bonus: f32 = 6.0, "s", 0.0..=1000.0;
        /// How many hits end the round.
        lives: u32 = 3, "lives", 1.0..=99.0;
        /// The most boxes in one load. Each pays once for every box that the load began with.
        max_load: u32 = 5, "boxes", 1.0..=20.0;
        /// How long one box takes to load.
        load_time: f32 = 0.7, "s", 0.05..=60.0;
        /// What a box pays when it is carried alone.
        pay: u32 = 100, "points", 0.0..=100_000.0;
        /// How near the bakery the player has to be.
        bakery_reach: f32 = 6.0, "m", 0.5..=100.0;
        /// How near a door the player has to be.
        door_reach: f32 = 4.5, "m", 0.5..=100.0;
        /// The closing speed from which a bump between the van and a car is a hit.
        hit_speed: f32 = 7.0, "m/s", 0.0..=300.0;
        /// How long the player cannot be hit or hunted, at the start and after a hit.
        grace: f32 = 5.0, "s", 0.0..=600.0;
        /// How close a car has to come for a near miss.
        near_miss_gap: f32 = 1.6, "m", 0.0..=20.0;
        /// How fast it has to go past.
        near_miss_speed: f32 = 6.0, "m/s", 0.0..=300.0;
        /// What a near miss pays, times the multiplier.
        near_miss_pay: u32 = 15, "points", 0.0..=100_000.0;
        /// What knocking someone over takes off the score.
        fine: u32 = 0, "points", 0.0..=100_000.0;
        /// What it takes off the clock.
        fine_time: f32 = 0.0, "s", 0.0..=1000.0;
        /// The time at the start in which hits and fines are only warnings, and wild drivers stay parked.
        calm: f32 = 0.0, "s", 0.0..=600.0;
        /// Wild drivers in parked cars come out in file order: one after the calm, and one more for each so many points.
        wild_points: Option<u32> = None, "points", 1.0..=100_000.0;
        /// One more also comes out each time that so long has passed. With neither key, all stay parked.
        wild_time: Option<f32> = None, "s", 1.0..=3600.0;
    }
    topics {
        "The round" => clock, time_bonus, lives, pay, max_load, load_time;
        "Danger" => hit_speed, grace, calm, wild_points, wild_time, fine, fine_time;
        "Near misses" => near_miss_pay, near_miss_gap, near_miss_speed;
        "Stops" => bakery, bakery_reach, door_reach;
        crate::keys::RESTARTING => doors;
    }
}

/// A round of the biscuit run.
#[derive(Clone, Debug)]
pub struct BiscuitRun {
    /// Its numbers.
    pub rules: BiscuitRules,
    /// Seconds on the clock.
    pub time_left: f32,
    /// Points so far.
    pub score: u32,
    /// Lives left.
    pub lives: u32,
    /// Boxes being carried.
    pub load: u32,
    /// Boxes that the load began with, which is what pay is multiplied by.
    pub multiplier: u32,
    /// How far the next box is loaded, from 0 to 1.
    pub loading: f32,
    /// Boxes delivered.
    pub delivered: u32,
    /// Boxes lost to hits.
    pub spilled: u32,
    /// Times that the player was hit.
    pub hits: u32,
    /// Cars that only just missed.
    pub near_misses: u32,
    /// Walkers whom the van has knocked over.
    pub knocked_over: u32,
    /// The index of the door that is next.
    pub door: usize,
    /// Cars that are close now, and whether each has stayed clear.
    close: Vec<(u32, bool)>,
    /// The ids of the cars that are to come out, in their order.
    wild_cars: Arc<[u32]>,
    /// The ids of the walkers who lay on the ground after the last step, in order.
    down: Vec<u32>,
    orders: Pcg32,
}

impl BiscuitRun {
    pub(super) fn new(rules: BiscuitRules, sim: &mut Sim) -> Self {
        let mut orders = random_stream(sim.seed(), "orders", 0);
        sim.spare_player(rules.grace);
        Self {
            time_left: rules.clock,
            score: 0,
            lives: rules.lives,
            load: 0,
            multiplier: 0,
            loading: 0.0,
            delivered: 0,
            spilled: 0,
            hits: 0,
            near_misses: 0,
            knocked_over: 0,
            door: orders.random_range(0..rules.doors.len() as u32) as usize,
            close: Vec::new(),
            wild_cars: chaos::parked_wild_cars(sim),
            down: Vec::new(),
            orders,
            rules,
        }
    }

    /// Whether the clock or the lives have run out.
    pub fn is_over(&self) -> bool {
        self.time_left <= 0.0 || self.lives == 0
    }

    /// Where to go next, in metres, and how near counts as there.
    pub fn next_stop(&self, sim: &Sim) -> (Vec2, f32) {
        let (place, reach) = if self.load == 0 {
            (self.rules.bakery, self.rules.bakery_reach)
        } else {
            (self.rules.doors[self.door], self.rules.door_reach)
        };
        (sim.town().ground.tiles.world(place), reach)
    }

    /// Whether the player is in the bakery's loading bay.
    pub fn is_at_bakery(&self, sim: &Sim) -> bool {
        let bakery = sim.town().ground.tiles.world(self.rules.bakery);
        sim.player().is_some_and(|(_, player)| player.position().distance(bakery) < self.rules.bakery_reach)
    }

    pub(super) fn rule(&mut self, sim: &mut Sim, news: &mut News) {
        self.time_left = (self.time_left - sim.clock().dt).max(0.0);
        self.take_hits(sim, news);
        self.reward_near_misses(sim, news);
        self.fine_knocks(sim, news);
        self.let_wild_drivers_out(sim, news);
        let Some((_, player)) = sim.player() else { return };
        let speed = player.chassis.velocity.length();
        let (stop, reach) = self.next_stop(sim);
        if speed < LOADING_SPEED && self.is_at_bakery(sim) && self.load < self.rules.max_load {
            self.loading += sim.clock().dt / self.rules.load_time;
            if self.loading >= 1.0 {
                (self.loading, self.load, self.multiplier) = (0.0, self.load + 1, self.load + 1);
                news.highlights.push(Highlight::Loaded(player.position()));
                news.say(if self.load == self.rules.max_load {
                    format!("Full load! Every box pays ×{}", self.load)
                } else {
                    format!("Pay ×{}. Go, or wait for more", self.load)
                });
            }
            return;
        }
        self.loading = 0.0;
        if speed < HANDOVER_SPEED && self.load > 0 && player.position().distance(stop) < reach {
            self.deliver(stop, news);
        }
    }

    fn deliver(&mut self, door: Vec2, news: &mut News) {
        let (pay, doors) = (self.rules.pay * self.multiplier, self.rules.doors.len() as u32);
        (self.score, self.load, self.delivered) = (self.score.saturating_add(pay), self.load - 1, self.delivered + 1);
        self.time_left += self.rules.time_bonus;
        self.door = (self.door + self.orders.random_range(1..doors.max(2)) as usize) % doors as usize;
        news.highlights.push(Highlight::Earned(door, pay));
        news.say(if self.load == 0 {
            "Delivered! Back to the bakery".into()
        } else {
            format!("Delivered! {} to go", self.load)
        });
        self.multiplier *= u32::from(self.load > 0);
    }

    fn take_hits(&mut self, sim: &mut Sim, news: &mut News) {
        let Some((id, player)) = sim.player().filter(|_| sim.player_spared_for() == 0.0) else { return };
        let hit = sim.events().iter().find_map(|event| {
            let Event::Contact(contact) = event else { return None };
            let car = sim.bodies().get(contact.partner_of(id)?? as usize).filter(|body| body.role == Role::Car)?;
            let hurts = if player.is_on_foot() {
                car.last_velocity.length() > RUN_OVER_SPEED
            } else {
                contact.speed > self.rules.hit_speed
            };
            hurts.then_some(player.position())
        });
        let Some(place) = hit else { return };
        if self.calm_left(sim) > 0.0 {
            return news.say("Careful! Soon that costs a life and the load");
        }
        news.highlights.push(Highlight::Spilled(place, self.load));
        news.say(if self.load > 0 { "Crumbs! The whole load is gone" } else { "Ouch! That cost a life" });
        (self.lives, self.hits, self.spilled) = (self.lives - 1, self.hits + 1, self.spilled + self.load);
        (self.load, self.multiplier) = (0, 0);
        sim.spare_player(self.rules.grace);
    }

    fn reward_near_misses(&mut self, sim: &Sim, news: &mut News) {
        let Some((id, player)) = sim.player() else { return };
        let (me, rules) = (player.chassis, &self.rules);
        let gap_to = |car: u32| me.shape.gap(&sim.bodies()[car as usize].chassis.shape).0;
        sim.bodies_near(me.shape.centre, me.shape.extent() + rules.near_miss_gap, |car| {
            let body = &sim.bodies()[car as usize];
            let is_fast = body.chassis.velocity.length() > 1.0
                && body.chassis.velocity.distance(me.velocity) > rules.near_miss_speed;
            if body.role == Role::Car
                && is_fast
                && gap_to(car) < rules.near_miss_gap
                && self.close.iter().all(|known| known.0 != car)
            {
                self.close.push((car, true));
            }
        });
        for (car, is_clear) in &mut self.close {
            *is_clear &= !sim.contacts().iter().any(|contact| contact.partner_of(id) == Some(Some(*car)));
        }
        for _ in self.close.extract_if(.., |known| gap_to(known.0) > rules.near_miss_gap + 1.0).filter(|known| known.1)
        {
            let pay = rules.near_miss_pay * self.multiplier.max(1);
            (self.score, self.near_misses) = (self.score.saturating_add(pay), self.near_misses + 1);
            news.highlights.push(Highlight::Earned(me.shape.centre, pay));
            news.say("Near miss!");
        }
    }
}
