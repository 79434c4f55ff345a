//! What a driver can find out about the world.

use glam::Vec2;

use super::{Profile, Signal};
use crate::{roads::Town, steering::Shape};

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
}

/// The world as it was at the end of the last step, in metres.
pub trait Surroundings: Sync {
    /// The tiles, obstacles and node map.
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
}

/// The fixed step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// Steps taken so far.
    pub step: u64,
    /// Seconds in one step.
    pub dt: f32,
}

/// Whether a driver at `me` sees `place`: in range, in its cone, and with no building between.
#[inline]
pub fn sees(me: &Shape, profile: &Profile, place: Vec2, world: &dyn Surroundings) -> bool {
    let offset = place - me.centre;
    offset.length_squared() <= profile.sight_range * profile.sight_range
        && offset.normalize_or(me.axis).dot(me.axis) >= (profile.sight_angle.to_radians() / 2.0).cos() - 1e-6
        && world.in_sight(me.centre, place)
}
