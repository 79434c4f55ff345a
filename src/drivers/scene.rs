//! What one thought of a driver has to go on.

use glam::Vec2;

use super::{Clock, Profile, Seen, Signal, Sort, Surroundings, sees, way::Way};
use crate::{
    roads::{Build, LaneId, Light, Passage, Pose, RoadId, Town},
    steering::Shape,
};

/// Metres that a careful driver keeps from whatever it drives past.
pub(super) const SIDE_MARGIN: f32 = 0.3;

/// Metres by which a car may come nearer to what is too near already.
pub(super) const SLACK: f32 = 0.02;

/// The cosine of the angle from its nose within which something is beside a car.
pub(super) const ABREAST: f32 = 0.35;

/// Metres from `other` to the middle of the car's nearer side.
pub(super) fn flank_gap(me: &Shape, other: &Shape) -> f32 {
    Shape { half: me.half * Vec2::Y, ..*me }.gap(other).0
}

/// Whether a car has its side so near to `other` that it cannot turn away sharply. To one that
/// `is_careful`, a corner alone does not count, because at a slant it has other ways out.
pub(super) fn lies_against(me: &Shape, other: &Shape, is_careful: bool) -> bool {
    /// In metres.
    const NEAR: f32 = 0.28;
    let (gap, towards) = me.gap(other);
    gap < NEAR && towards.dot(me.axis).abs() < ABREAST && (!is_careful || flank_gap(me, other) < NEAR)
}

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
    /// Whether it queues and takes turns: by its profile, or for a while to get out of trouble.
    pub is_careful: bool,
    /// What it has noticed.
    pub near: &'a mut Vec<Seen>,
    /// Where it is about to drive.
    pub way: &'a mut Way,
}

impl<'a> Scene<'a> {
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

    /// The same for all within `margin` metres of its way.
    pub fn look_along_way(&mut self, margin: f32) {
        let (centre, extent) = self.way.bounds(margin);
        self.look(centre, extent);
    }

    /// The same for all within `range` of the car's outline, walls included.
    pub fn look_around(&mut self, range: f32) {
        let (centre, extent) = (self.me.shape.centre, Vec2::splat(range + self.me.shape.radius()));
        self.look(centre, extent);
        self.near.extend(self.town.ground.tiles.walls_within(centre, extent).into_iter().map(Seen::fixed));
    }

    /// Adds the cars that are further off, but so fast that they will be within `range` in so many `seconds`.
    pub fn look_for_traffic(&mut self, range: f32, seconds: f32) {
        /// The fastest that is looked for, in m/s.
        const FASTEST: f32 = 25.0;
        let (me, known) = (self.me, self.near.len());
        self.world.bodies_near(me.shape.centre, Vec2::splat(range + FASTEST * seconds), self.near);
        let more = self.near.split_off(known);
        let comes =
            |other: &Seen| other.shape.centre.distance(me.shape.centre) < range + other.velocity.length() * seconds;
        for other in more.into_iter().filter(|other| other.sort == Sort::Car && other.id != me.id && comes(other)) {
            if !self.near.contains(&other) {
                self.near.push(other);
            }
        }
    }

    /// How far the car gets on its way before it is within `margin` of a building, in metres.
    pub fn wall_on_way(&self, margin: f32) -> Option<f32> {
        let ((centre, extent), me) = (self.way.bounds(margin), &self.me.shape);
        let hit = |wall: &Shape| match lies_against(me, wall, self.profile.gives_way) {
            // Its tail cannot help swinging towards a wall that it turns away from.
            true => self.way.nose_hit(margin.min(me.gap(wall).0 - SLACK), wall),
            false => self.way.hit(me, margin, wall).map(|hit| hit.metres),
        };
        self.town.ground.tiles.walls_within(centre, extent).iter().filter_map(hit).reduce(f32::min)
    }

    /// What the driver of `other` shows, if it has one.
    #[inline]
    pub fn signal_of(&self, other: &Seen) -> Option<&'a Signal> {
        self.world.signal(other.blame()?)
    }

    /// What the lights show at the end of `road`, and the seconds until they turn red, if there are any.
    #[inline]
    pub fn light_at(&self, road: RoadId) -> Option<(Light, f32)> {
        self.world.lights()?.shown(&self.town.streets, road, self.clock.time())
    }

    /// The car's place and direction.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose { place: self.me.shape.centre, direction: self.me.shape.axis, bend: 0.0 }
    }

    /// Radians from straight ahead to `place`, positive to the left.
    pub fn bearing(&self, place: Vec2) -> f32 {
        self.pose().sees(place).to_angle()
    }

    /// Metres of road in which it takes up a new direction.
    #[inline]
    pub fn steering_reach(&self) -> f32 {
        self.profile.steering_reach(self.speed, self.clock.dt)
    }

    /// Metres ahead within which something can make it brake.
    #[inline]
    pub fn braking_range(&self) -> f32 {
        /// The m/s that it may gain before it looks again, and metres to spare.
        const GAIN: f32 = 1.0;
        const SPARE: f32 = 4.0;
        let profile = self.profile;
        profile.stopping_distance(self.speed + GAIN) + profile.following_gap * self.speed + profile.standing_gap + SPARE
    }

    /// Metres ahead within which it plans to steer round things.
    #[inline]
    pub fn avoiding_range(&self) -> f32 {
        /// Turning radii that a careful driver needs to pull out in, once it has stopped.
        const PULLING_OUT: f32 = 2.0;
        let profile = self.profile;
        let pulling_out = if self.is_careful { PULLING_OUT * profile.turning_radius } else { 0.0 };
        profile.look_ahead * self.speed.max(profile.max_speed / 2.0) + pulling_out
    }

    /// The car's way from one lane to the next. Where none fits its speed, it is the one to take at a crawl.
    pub fn passage(&self, from: LaneId, to: LaneId) -> Passage {
        let passage_of = |build: Build| self.town.passage(from, to, &build, &self.world.largest().unwrap_or(build));
        let (usual, radius) = (self.profile.build(), self.profile.crawling_radius());
        let passage = passage_of(usual);
        if passage.fits() || usual.radius <= radius { passage } else { passage_of(Build { radius, ..usual }) }
    }
}
