//! A scripted player for the biscuit run. It presses the same keys as a person.

use std::sync::Arc;

use glam::Vec2;

use super::{
    BiscuitRun,
    dodge::{Choice, dodge},
    rut::Rut,
};
use crate::{
    drivers::{Driver, Errand, Profile, Scratch, Seen, Signal, Sort, State, Surroundings},
    motion::Pedals,
    roads::Town,
    sim::{Body, Keys, Role, Sim},
    steering::{Shape, avoid_obstacles},
};

/// Boxes that it waits for at the bakery.
const LOAD: u32 = 3;
/// The share of the van's top speed at which it drives.
const PACE: f32 = 0.85;
/// Metres from the kerb within which it may park, and seconds for which it waits at a blocked road.
const PARKS_WITHIN: f32 = 4.5;
const PATIENCE: f32 = 2.0;
/// It leaves its lane for a ring that is within so many metres and this cosine of its heading, at so many m/s.
const PULLS_IN_FROM: f32 = 9.0;
const AHEAD: f32 = 0.5;
const PULLING_IN: f32 = 5.0;
/// The speed in m/s below which it gets out, and the metres within which it gets in.
const AT_REST: f32 = 0.5;
const VAN_REACH: f32 = 1.5;
/// Metres from where it meant to park within which it gets out and walks, if the van is held up.
const WALKS_FROM: f32 = 12.0;
/// Metres that it looks ahead on foot.
const WALKING_LOOK: f32 = 6.0;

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
    rut: Rut,
    scratch: Scratch,
}

/// The town without its traffic. To a courier who watches, cars that stand are obstacles in it.
struct Outlook<'a> {
    sim: &'a Sim,
    nerve: Nerve,
}

impl Surroundings for Outlook<'_> {
    fn town(&self) -> &Town {
        self.sim.town()
    }
    fn bodies_near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        if self.nerve == Nerve::WatchesTraffic {
            self.sim.bodies_near(centre, extent, |id| {
                let body = &self.sim.bodies()[id as usize];
                let is_obstacle = body.role == Role::Car && body.seen(id).is_standing();
                found.extend(is_obstacle.then(|| Seen::fixed(body.chassis.shape)));
            });
        }
    }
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
        Self { nerve, leg: None, rut: Rut::default(), scratch: Scratch::default() }
    }

    /// The keys to hold in the next step, and whether to use the van's door.
    pub fn play(&mut self, sim: &Sim, game: &BiscuitRun) -> (Keys, bool) {
        let Some((id, me)) = sim.player() else { return Default::default() };
        let (stop, reach) = game.next_stop(sim);
        if game.is_at_bakery(sim) && game.load < LOAD.min(game.rules.max_load) {
            self.rut = Rut::default();
            return (self.keys_for(sim, game, me, Choice::STOP), false);
        }
        let is_new_stop = self.leg.as_ref().is_none_or(|leg| leg.0 != stop);
        let escape = self.rut.escape(sim, me);
        if me.is_on_foot() {
            let van = sim.empty_van().filter(|_| is_new_stop);
            let gets_in = van.is_some_and(|van| van.chassis.shape.gap(&me.chassis.shape).0 < VAN_REACH);
            let aside = escape.map(|escape| me.position() + escape.direction * WALKING_LOOK);
            return (self.walk(sim, me, aside.unwrap_or(van.map_or(stop, Body::position))), gets_in);
        }
        if is_new_stop {
            let tiles = &sim.town().ground.tiles;
            let road = sim.town().nodes.nearest_road(tiles.tile_at(stop)).map_or(stop, |tile| tiles.centre(tile));
            // It pulls over as far towards the stop as the kerb.
            let kerb =
                road.move_towards(stop, (road.distance(stop) - 0.5 * reach).clamp(0.0, 0.62 * tiles.tile_size()));
            self.leg = Some((stop, Driver::new(sim.seed(), id, Errand { places: Arc::new([kerb]), looped: false })));
        }
        let Some((_, driver)) = &mut self.leg else { return Default::default() };
        let (van, speed) = (sim.profile_of(me), me.chassis.velocity.length());
        if let Some(escape) = escape {
            let is_nearly_there =
                driver.errand().place(0).is_some_and(|kerb| kerb.distance(me.position()) < WALKS_FROM);
            if is_nearly_there && game.load > 0 && speed < AT_REST {
                self.rut = Rut::default();
                return (Keys::default(), true);
            }
            driver.leave_lane();
            return (self.keys_for(sim, game, me, escape.choice(van)), false);
        }
        let style = Profile {
            max_speed: PACE * van.max_speed,
            acceptance_radius: PARKS_WITHIN,
            patience: PATIENCE,
            ..van.clone()
        };
        let outlook = Outlook { sim, nerve: self.nerve };
        let intent = driver.decide(&me.seen(id), &style, &outlook, sim.clock(), &mut self.scratch);
        let is_parked = driver.state().0 == State::Parked;
        // The wheel takes a moment to follow the keys, so it steers as if it were slower to respond.
        let (axis, lag) = (me.chassis.shape.axis, 1.5 * van.steering_reach(speed, sim.clock().dt));
        let lock_towards = |wish: Vec2, bend| van.lock_towards(axis, wish.normalize_or(axis), bend, lag);
        let planned = if is_in_reach_ahead(sim, me, stop, reach) {
            Choice { lock: lock_towards(stop - me.position(), 0.0), speed: PULLING_IN }
        } else if is_parked {
            return (self.keys_for(sim, game, me, Choice::STOP), speed < AT_REST);
        } else {
            Choice { lock: intent.lock.unwrap_or_else(|| lock_towards(intent.wish, intent.bend)), speed: intent.speed }
        };
        (self.keys_for(sim, game, me, planned), false)
    }

    /// The keys for what it has planned, or for something safer if it is watching.
    fn keys_for(&self, sim: &Sim, game: &BiscuitRun, me: &Body, planned: Choice) -> Keys {
        let van = sim.profile_of(me);
        let Choice { lock, speed } = match self.nerve {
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
        let (shape, reach) = (me.chassis.shape, to.distance(me.position()).min(WALKING_LOOK));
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

/// Whether the van can roll straight on into the ring round `stop`, which is close ahead.
fn is_in_reach_ahead(sim: &Sim, van: &Body, stop: Vec2, reach: f32) -> bool {
    let (shape, (direction, distance)) = (van.chassis.shape, (stop - van.position()).normalize_and_length());
    let way = (distance - reach).max(0.0);
    let swept = || {
        let size = 2.0 * shape.half + Vec2::X * way;
        Shape::rectangle(shape.centre + direction * way / 2.0, direction, size)
    };
    let is_free = |swept: Shape| {
        let mut is_free = sim.town().ground.nearest_solid(&swept, 0.0).is_none();
        sim.bodies_near(swept.centre, swept.extent(), |id| {
            let body = &sim.bodies()[id as usize];
            is_free &= body.role != Role::Car || !body.seen(id).is_standing() || body.chassis.shape.gap(&swept).0 > 0.0;
        });
        is_free
    };
    way < PULLS_IN_FROM && direction.dot(shape.axis) > AHEAD && is_free(swept())
}
