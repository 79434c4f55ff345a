//! What one thought of a driver has to go on.

use glam::Vec2;

use super::{Clock, Profile, Seen, Sort, Surroundings, sees, way::Way};
use crate::roads::Town;

/// Working memory that any number of drivers can share, one after the other.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub(super) near: Vec<Seen>,
    pub(super) way: Way,
}

/// All that one thought has to go on.
pub(super) struct Scene<'a> {
    pub me: &'a Seen,
    pub profile: &'a Profile,
    pub world: &'a dyn Surroundings,
    pub town: &'a Town,
    pub clock: Clock,
    /// Seconds since the last thought.
    pub elapsed: f32,
    /// Forwards, in m/s; never negative.
    pub speed: f32,
    pub near: &'a mut Vec<Seen>,
    pub way: &'a mut Way,
}

impl Scene<'_> {
    /// Fills `near` with the bodies and obstacles in a box. People count only if the driver brakes
    /// for them and sees them.
    pub fn look(&mut self, centre: Vec2, extent: Vec2) {
        let Self { me, profile, world, .. } = *self;
        self.near.clear();
        world.bodies_near(centre, extent, self.near);
        self.near.retain(|other| match other.sort {
            Sort::Person => profile.brakes_for_player && sees(&me.shape, profile, other.shape.centre, world),
            _ => other.id != me.id,
        });
        self.town.ground.obstacles_near(centre, extent, |shape| self.near.push(Seen::fixed(shape)));
    }

    /// The same for all within `range` of the car's outline, walls included.
    pub fn look_around(&mut self, range: f32) {
        let (centre, extent) = (self.me.shape.centre, Vec2::splat(range + self.me.shape.radius()));
        self.look(centre, extent);
        self.town.ground.tiles.walls_near(centre, extent, |wall| self.near.push(Seen::fixed(wall)));
    }

    /// Radians from straight ahead to `place`, positive to the left.
    pub fn bearing(&self, place: Vec2) -> f32 {
        let (offset, axis) = (place - self.me.shape.centre, self.me.shape.axis);
        axis.perp_dot(offset).atan2(axis.dot(offset))
    }
}
