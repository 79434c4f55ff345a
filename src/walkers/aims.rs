//! Where a walker wants to go, before it minds anybody: its target, its stroll and its behaviours.

use std::cell::Cell;

use glam::Vec2;

use super::{
    company::Onlooker,
    footways::is_carriageway,
    mind::Mind,
    thought::Thinker,
    walker::RESPONSE_TIME,
    ways::{Corners, Way},
};
use crate::{
    drivers::Behaviour,
    steering::{Agent, Shape, WalkOptions, avoid_obstacles, seek},
    urges::{self, Mover, Verb},
};

/// How far a walker sees, in metres, and in radii if that is further.
const SIGHT: (f32, f32) = (30.0, 75.0);
/// Seconds in which one that wanders or flocks comes round to a new course.
const TURNING_TIME: f32 = 0.6;
/// Seconds of walking over which one without a way looks out for walls.
const WALL_LOOKOUT: f32 = 2.0;
/// A pedestrian has arrived within this many of its radii.
const NEAR_ENOUGH: f32 = 3.0;
/// How much a walker's target counts beside its behaviours.
const TARGET_WEIGHT: f32 = 1.0;

/// What a walker would do with nobody about.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// In m/s.
    pub wish: Vec2,
    /// The place that it makes for, if it has one.
    pub place: Option<Vec2>,
    /// Whether `steer_towards` its target would do the same.
    pub is_straight: bool,
    pub behaviour: Behaviour,
}

impl Aim {
    const IDLE: Self = Self { wish: Vec2::ZERO, place: None, is_straight: true, behaviour: Behaviour::Stand };
}

impl Thinker<'_> {
    pub(super) fn aim(&self, mind: &mut Mind, speed: f32) -> Aim {
        let own = match (&mind.stroll, self.walker.target) {
            (Some(_), _) => self.stroll(mind, speed),
            (None, Some(target)) => self.make_for(target, self.walker.stop_distance, mind, speed),
            (None, None) => Aim::IDLE,
        };
        if self.group.behaviours.is_empty() { own } else { self.follow_urges(own, mind, speed) }
    }

    /// The corners that this walker's way goes round, unless there is nothing to go round.
    pub(super) fn corners(&self, mind: &Mind) -> Option<&Corners> {
        self.world.charts.corners(self.walker.group, mind.stroll.as_deref())
    }

    /// Along its way to `goal`.
    fn make_for(&self, goal: Vec2, stop_distance: f32, mind: &mut Mind, speed: f32) -> Aim {
        let position = self.walker.position;
        mind.goal = Some(goal);
        if position.distance(goal) <= stop_distance + self.group.radius / 4.0 {
            mind.way = Way::default();
            return Aim::IDLE;
        }
        match self.corners(mind) {
            Some(corners) => mind.is_lost = !mind.way.follow_for(corners, position, goal, speed * mind.interval),
            None => mind.way = Way::default(),
        }
        let options = WalkOptions { speed, stop_distance, slow_distance: self.group.slow_distance };
        let (place, way_left) = (mind.way.corner().unwrap_or(goal), mind.way.length(position, goal) - stop_distance);
        let speed = options.speed_with(way_left).min(way_left.max(0.0) / (mind.interval + RESPONSE_TIME));
        let behaviour = if speed < options.speed { Behaviour::Arrive } else { Behaviour::Seek };
        Aim {
            wish: seek(&Agent::at(position, speed), place),
            place: Some(place),
            is_straight: mind.way.corner().is_none(),
            behaviour,
        }
    }

    fn stroll(&self, mind: &mut Mind, speed: f32) -> Aim {
        let (position, radius, now) = (self.walker.position, self.group.radius, self.world.scene.clock.time());
        let (ground, Some(stroll)) = (&self.world.scene.town.ground, &mut mind.stroll) else { return Aim::IDLE };
        let tile = ground.tiles.at(position);
        if !is_carriageway(tile) {
            stroll.last_footing = position;
        } else if !stroll.cuts_across {
            let place = stroll.last_footing;
            return Aim {
                wish: seek(&Agent::at(position, speed), place),
                place: Some(place),
                is_straight: false,
                behaviour: Behaviour::Seek,
            };
        }
        if let Some(goal) = mind.goal.filter(|_| !tile.is_road()) {
            let has_arrived = goal.distance(position) < NEAR_ENOUGH * radius;
            if has_arrived {
                stroll.arrive(now);
            }
            if has_arrived || mind.way.is_hopeless() || stroll.gives_up(mind.way.length(position, goal), now) {
                (mind.goal, mind.way) = (None, Way::default());
            }
        }
        let choose = || stroll.choose(ground, self.world.districts?, position, radius, now);
        let Some(goal) = mind.goal.or_else(choose) else { return Aim { is_straight: false, ..Aim::IDLE } };
        let aim = self.make_for(goal, 0.0, mind, speed);
        // The straight line may lead over the road, so it waits until it has been told its way.
        Aim {
            wish: if mind.is_lost { Vec2::ZERO } else { aim.wish },
            is_straight: false,
            behaviour: Behaviour::Wander,
            ..aim
        }
    }

    /// Blends the behaviours of its group with its `own` aim.
    fn follow_urges(&self, own: Aim, mind: &mut Mind, speed: f32) -> Aim {
        let (walker, radius, ground) = (self.walker, self.group.radius, &self.world.scene.town.ground);
        let agent = Agent { position: walker.position, velocity: mind.facing * speed, max_speed: speed };
        let (sway, seconds) = (mind.sway, self.world.scene.clock.time() as f32);
        let mover = Mover { agent, radius, sight: SIGHT.0.max(SIGHT.1 * radius), sway: &sway, seconds };
        let company = Onlooker { roll: self.world.roll, walker, tiles: &ground.tiles, found: Cell::new(None) };
        // It has one way, so only one behaviour can be led round things by it.
        let mut has_way = walker.target.is_some() || mind.stroll.is_some();
        let mut heaviest = 0.0f32;
        let wishes = self.group.behaviours.iter().filter_map(|urge| {
            let mut wish = urges::wish(urge, &mover, &company)?;
            if let (Verb::Pursue | Verb::Follow, Some(whom), false) = (urge.r#do, company.found.get(), has_way) {
                let led = self.make_for(whom, 0.0, mind, speed);
                wish = if led.is_straight { wish } else { led.wish };
                has_way = true;
            }
            heaviest = heaviest.max(urge.weight);
            Some((urge.r#do, wish, urge.weight))
        });
        // Going to a target is much like pursuing it.
        let own_wish = own.place.map(|_| (Verb::Pursue, own.wish, TARGET_WEIGHT));
        let blended = urges::blend(wishes.chain(own_wish), speed).filter(|_| heaviest > 0.0);
        if !has_way {
            (mind.goal, mind.way) = (None, Way::default());
        }
        let Some((mut wish, verb)) = blended else { return own };
        if matches!(verb, Verb::Wander | Verb::Flock) {
            let turn = mind.facing.angle_to(wish.normalize_or(mind.facing)) * (mind.interval / TURNING_TIME).min(1.0);
            wish = Vec2::from_angle(turn).rotate(mind.facing) * wish.length();
        }
        let is_led = mind.way.corner().is_some() && own.place.is_none();
        if let Some(corners) = self.corners(mind).filter(|_| !is_led) {
            let reach = wish.length() * WALL_LOOKOUT;
            let solids: Vec<_> = corners
                .solids
                .firm_near(walker.position, Vec2::splat(reach + 2.0 * radius))
                .map(|found| *found.1)
                .collect();
            let body = Shape::circle(walker.position, radius + corners.margin);
            wish = avoid_obstacles(&body, wish, reach, solids.iter().copied());
        }
        mind.facing = wish.normalize_or(mind.facing);
        let behaviour = if own_wish.is_some() && heaviest < TARGET_WEIGHT { own.behaviour } else { verb.into() };
        Aim { wish, place: None, is_straight: false, behaviour }
    }
}
