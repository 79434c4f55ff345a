//! A scripted player for the biscuit run. It presses the same keys as a person.

use std::sync::Arc;

use glam::Vec2;

use super::{BiscuitRun, dodge::dodge};
use crate::{
    drivers::{Driver, Errand, Profile, Scratch, Seen, Signal, Sort, State, Surroundings},
    motion::Pedals,
    roads::Town,
    sim::{Body, Keys, Role, Sim},
    steering::{Shape, avoid_obstacles},
};

/// Boxes that it waits for at the bakery.
const LOAD: u32 = 2;

/// How a courier treats the traffic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Nerve {
    /// It drives and walks as if the town were empty.
    IgnoresTraffic,
    /// It brakes and swerves, and on foot it keeps out of the path of cars.
    WatchesTraffic,
}

/// Plays the biscuit run.
#[derive(Clone, Debug)]
pub struct Courier {
    nerve: Nerve,
    /// The stop that it is driving to, and the driver that knows the way.
    leg: Option<(Vec2, Driver)>,
    scratch: Scratch,
}

/// The town without its traffic.
struct Deserted<'a>(&'a Town);

impl Surroundings for Deserted<'_> {
    fn town(&self) -> &Town {
        self.0
    }
    fn bodies_near(&self, _: Vec2, _: Vec2, _: &mut Vec<Seen>) {}
    fn signal(&self, _: u32) -> Option<&Signal> {
        None
    }
    fn player(&self) -> Option<&Seen> {
        None
    }
}

impl Courier {
    /// A courier at the start of a round.
    pub fn new(nerve: Nerve) -> Self {
        Self { nerve, leg: None, scratch: Scratch::default() }
    }

    /// The keys to hold in the next step, and whether to use the van's door.
    pub fn play(&mut self, sim: &Sim, game: &BiscuitRun) -> (Keys, bool) {
        let Some((id, me)) = sim.player() else { return Default::default() };
        let (stop, reach) = game.next_stop(sim);
        if game.is_at_bakery(sim) && game.load < LOAD.min(game.rules.max_load) {
            return (self.keys_for(sim, game, me, (0.0, 0.0)), false);
        }
        let tiles = &sim.town().ground.tiles;
        let road = sim.town().nodes.nearest_road(tiles.tile_at(stop)).map_or(stop, |tile| tiles.centre(tile));
        if me.is_on_foot() {
            let van = sim.empty_van().filter(|_| self.leg.as_ref().is_none_or(|leg| leg.0 != stop));
            let gets_in = van.is_some_and(|van| van.chassis.shape.gap(&me.chassis.shape).0 < 1.5);
            return (self.walk(sim, me, van.map_or(stop, Body::position)), gets_in);
        }
        if self.leg.as_ref().is_none_or(|leg| leg.0 != stop) {
            // It pulls over as far towards the stop as the kerb.
            let kerb =
                road.move_towards(stop, (road.distance(stop) - 0.5 * reach).clamp(0.0, 0.62 * tiles.tile_size()));
            self.leg = Some((stop, Driver::new(sim.seed(), id, Errand { places: Arc::new([kerb]), looped: false })));
        }
        self.drive(sim, id, me, game)
    }

    fn drive(&mut self, sim: &Sim, id: u32, me: &Body, game: &BiscuitRun) -> (Keys, bool) {
        let Some((_, driver)) = &mut self.leg else { return Default::default() };
        let van = sim.profile_of(me);
        let style = Profile { max_speed: 0.85 * van.max_speed, acceptance_radius: 4.5, patience: 2.0, ..van.clone() };
        let intent = driver.decide(&me.seen(id), &style, &Deserted(sim.town()), sim.clock(), &mut self.scratch);
        if driver.state().0 == State::Parked {
            return (self.keys_for(sim, game, me, (0.0, 0.0)), me.chassis.velocity.length() < 0.5);
        }
        // The wheel takes a moment to follow the keys, so it steers as if it were slower to respond.
        let (axis, reach) =
            (me.chassis.shape.axis, 1.5 * van.steering_reach(me.chassis.velocity.length(), sim.clock().dt));
        let lock =
            intent.lock.unwrap_or_else(|| van.lock_towards(axis, intent.wish.normalize_or(axis), intent.bend, reach));
        let planned = (lock, intent.speed);
        (self.keys_for(sim, game, me, planned), false)
    }

    /// The keys for a steering lock (1/m) and speed (m/s), or for something safer if it is watching.
    fn keys_for(&self, sim: &Sim, game: &BiscuitRun, me: &Body, planned: (f32, f32)) -> Keys {
        let van = sim.profile_of(me);
        let (lock, speed) = match self.nerve {
            _ if me.is_on_foot() => return Keys::default(),
            Nerve::WatchesTraffic => dodge(sim, me, planned, game.rules.hit_speed),
            Nerve::IgnoresTraffic => planned,
        };
        // With no pedal down the van would only roll out.
        let up = if speed < 0.0 {
            speed / van.max_speed / Pedals::REVERSE_SHARE
        } else {
            (speed / van.max_speed).max(0.001)
        };
        Keys { right: -lock * van.turning_radius, up, handbrake: false }
    }

    fn walk(&self, sim: &Sim, me: &Body, to: Vec2) -> Keys {
        let (shape, reach) = (me.chassis.shape, to.distance(me.position()).min(6.0));
        let mut obstacles = Vec::new();
        sim.town().ground.solids_near(shape.centre, Vec2::splat(reach), |solid| obstacles.push(solid));
        obstacles.extend(sim.empty_van().filter(|van| van.position() != to).map(|van| van.chassis.shape));
        let mut heading = avoid_obstacles(&shape.grown(0.1), (to - shape.centre).normalize_or_zero(), reach, obstacles);
        if self.nerve == Nerve::WatchesTraffic {
            sim.bodies_near(shape.centre, Vec2::splat(15.0), |car| {
                let body = &sim.bodies()[car as usize];
                let (car, is_traffic) = (body.seen(car), body.role == Role::Car);
                let lane = Shape { half: car.shape.half + 0.8, ..car.shape };
                if is_traffic
                    && car.sort == Sort::Car
                    && car.forward_speed() > 2.0
                    && lane.sweep(1.2 * car.forward_speed(), &shape).is_some()
                {
                    heading = car.shape.axis.perp() * car.shape.axis.perp_dot(shape.centre - car.shape.centre).signum();
                }
            });
        }
        Keys { right: heading.x, up: heading.y, handbrake: false }
    }
}
