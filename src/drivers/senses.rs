//! What a driver can find out about the world.

use glam::Vec2;

use super::{Profile, Signal};
use crate::{
    roads::{Bounds, Build, CrosswalkId, Lights, RoadId, Town},
    steering::Shape,
};

/// What sort of thing a driver has noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A vehicle, driven or not.
    Car,
    /// Someone on foot. They are noticed only by sight.
    Person,
    /// An obstacle or a wall.
    Fixed,
}

/// A body as drivers know it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    /// Tells it from every other moving body.
    pub id: u32,
    /// What it is.
    pub sort: Sort,
    /// Whether it is the player, on foot or at the wheel.
    pub is_player: bool,
    /// Its outline, in metres.
    pub shape: Shape,
    /// In m/s.
    pub velocity: Vec2,
}

impl Seen {
    /// An obstacle or a wall.
    pub fn fixed(shape: Shape) -> Self {
        Self { id: u32::MAX, sort: Sort::Fixed, is_player: false, shape, velocity: Vec2::ZERO }
    }

    /// Its speed along its own axis, in m/s; negative in reverse.
    #[inline]
    pub fn forward_speed(&self) -> f32 {
        self.velocity.dot(self.shape.axis)
    }

    /// Whether it is slower than a stroll.
    #[inline]
    pub fn is_standing(&self) -> bool {
        const STROLL: f32 = 0.6;
        self.velocity.length_squared() < STROLL * STROLL
    }

    /// Its id, unless it is a wall or an obstacle.
    #[inline]
    pub fn blame(&self) -> Option<u32> {
        (self.sort != Sort::Fixed).then_some(self.id)
    }
}

/// The world as it was at the end of the last step, in metres.
///
/// A [`Fleet`](super::Fleet) is one, made from a snapshot. To drive cars without it, the first four methods are enough.
pub trait Surroundings: Sync {
    /// The tiles, obstacles and streets.
    fn town(&self) -> &Town;
    /// Adds to `found` every body, other than the town's own walls and obstacles, that may be in
    /// the box that reaches `extent` from `centre`.
    fn bodies_near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>);
    /// What the driver of a body showed at the end of the last step, if it has one.
    fn signal(&self, id: u32) -> Option<&Signal>;
    /// The player.
    fn player(&self) -> Option<&Seen>;
    /// Whether hunters must leave the player alone for now, as after a respawn.
    fn player_is_spared(&self) -> bool {
        false
    }
    /// Metres from which the fastest driver asks for a junction: the largest [`Profile::reach_at_junctions`].
    fn asking_distance(&self) -> f32 {
        30.0
    }
    /// Whether nothing blocks the view between two points.
    fn in_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.town().ground.tiles.in_sight(from, to)
    }
    /// Whether there may be a player or a walker to look out for.
    fn has_people(&self) -> bool {
        true
    }
    /// Whether there are walkers, who may want the crosswalks.
    fn has_walkers(&self) -> bool {
        false
    }
    /// Whether it is the walkers' turn at a crosswalk.
    fn is_claimed(&self, _crosswalk: CrosswalkId) -> bool {
        false
    }
    /// The traffic lights.
    fn lights(&self) -> Option<&Lights> {
        None
    }
    /// The car that needs the most room to turn, for which the others leave room at junctions.
    fn largest(&self) -> Option<Build> {
        None
    }
    /// What a body is called in a level's `behaviours`: the name of its profile or crowd.
    fn name_of(&self, _id: u32) -> &str {
        ""
    }
    /// Calls `visit` with each car that is on `road`, or has been let in to it.
    fn cars_on(&self, road: RoadId, visit: &mut dyn FnMut(u32, &Signal)) {
        let mut bounds = Bounds::EMPTY;
        let streets = &self.town().streets;
        streets.road(road).lanes[0]
            .poses(self.asking_distance().max(1.0))
            .for_each(|(_, pose)| bounds.cover(pose.place, 0.0));
        let bounds = bounds.with(streets.junction(streets.road(road).from).bounds);
        self.claimants_near(bounds.centre(), bounds.extent(), &mut |id, signal| {
            if signal.road() == Some(road) {
                visit(id, signal);
            }
        });
    }
    /// Calls `visit` with each car that may have claimed road in the box that reaches `extent` from `centre`.
    fn claimants_near(&self, centre: Vec2, extent: Vec2, visit: &mut dyn FnMut(u32, &Signal)) {
        let mut near = Vec::new();
        self.bodies_near(centre, extent + 2.0 * self.asking_distance(), &mut near);
        near.iter().filter_map(|car| Some((car.id, self.signal(car.id)?))).for_each(|(id, signal)| visit(id, signal));
    }
}

/// The fixed step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// Steps taken so far.
    pub step: u64,
    /// Seconds in one step.
    pub dt: f32,
}

impl Clock {
    /// Seconds so far.
    #[inline]
    pub fn time(&self) -> f64 {
        self.step as f64 * f64::from(self.dt)
    }

    /// Whether this step is one of those that come round every so many `seconds`.
    #[inline]
    pub(crate) fn is_every(&self, seconds: f32) -> bool {
        self.step.is_multiple_of((seconds / self.dt).ceil() as u64)
    }

    /// Seconds since `step`.
    #[inline]
    pub fn since(&self, step: u64) -> f32 {
        self.step.saturating_sub(step) as f32 * self.dt
    }
}

/// Whether a driver at `me` sees `place`: in range, in its cone, and with no building between.
#[inline]
pub fn sees(me: &Shape, profile: &Profile, place: Vec2, world: &dyn Surroundings) -> bool {
    let offset = place - me.centre;
    offset.length_squared() <= profile.sight_range * profile.sight_range
        && offset.normalize_or(me.axis).dot(me.axis) >= (profile.sight_angle.to_radians() / 2.0).cos() - 1e-6
        && world.in_sight(me.centre, place)
}
