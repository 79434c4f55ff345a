//! What kind of driver someone is, and what they drive.

use glam::Vec2;

use crate::{
    keys::{Colour, choice_field, settings},
    quick::larger,
    roads::Build,
    steering::Engine,
    urges::Urge,
};

/// The share of its force that a driver plans with. The rest is for surprises.
const PLANNED_SHARE: f32 = 0.6;
/// The share with which it brakes when it has to, and with which one that never brakes takes corners.
const UTMOST_SHARE: f32 = 0.85;
/// Seconds between a driver's thoughts, while the player is not in sight.
pub(super) const THINK_EVERY: f32 = 0.1;

/// How a car is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub enum Look {
    /// Round and mild.
    Hatchback,
    /// Low, with stripes and a wing.
    Racer,
    /// Square, with a spiked ram.
    Bruiser,
    /// A saloon with a roof sign.
    Taxi,
    /// The biscuit van.
    Van,
    /// Long, with a flat roof.
    Bus,
    /// A saloon with a light bar, which flashes in a chase.
    Police,
}
choice_field!(Look);

settings! {
    /// A `[profiles.NAME]` table. The defaults are those of the safe driver.
    #[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
    pub struct Profile {
        /// The speed that the driver wants on a free road.
        max_speed: f32 = 8.0, "m/s", 0.1..=300.0;
        /// The longest force, shared between braking, turning and speeding up.
        max_force: f32 = 9000.0, "N", 1.0..=1e7;
        /// The share of `max_force` that can be used to speed up.
        engine_share: f32 = 0.7, "share", 0.01..=1.0;
        /// How soon it tries to reach the velocity that it wants: less is twitchy, more is floaty.
        response_time: f32 = 0.3, "s", 0.02..=10.0;
        /// A heavier car does less with the same force, and wins crashes.
        mass: f32 = 1200.0, "kg", 10.0..=100_000.0;
        /// From bumper to bumper.
        length: f32 = 4.2, "m", 0.2..=100.0;
        /// From side to side.
        width: f32 = 1.8, "m", 0.2..=100.0;
        /// The tightest circle that its centre can drive.
        turning_radius: f32 = 4.0, "m", 0.5..=100.0;
        /// How near a node counts as there: it turns in this early, and parks this far off if it can get no nearer.
        acceptance_radius: f32 = 6.0, "m", 0.1..=100.0;
        /// How far before a corner or its goal it starts to slow.
        arrival_radius: f32 = 12.0, "m", 0.0..=1000.0;
        /// The speed at which it rolls through a right-angled corner.
        arrival_speed: f32 = 3.0, "m/s", 0.1..=300.0;
        /// How far it sees the player and walkers. Unless it is set, it grows to the distance that the car needs to stop.
        sight_range: f32 = 30.0, "m", 0.0..=1000.0;
        /// The whole width of its cone of sight.
        sight_angle: f32 = 140.0, "degrees", 0.0..=360.0;
        /// Whether it slows before corners.
        slows_for_corners: bool = true;
        /// Whether it brakes for the player and for walkers.
        brakes_for_player: bool = true;
        /// Whether it leaves its route to run down a player whom it sees.
        hunts_player: bool = false;
        /// Whether it keeps its distance, takes turns at junctions and passes only when that is safe.
        gives_way: bool = true;
        /// Whether it drives in lanes. If not, it seeks one tile centre after another.
        keeps_lane: bool = true;
        /// Whether it stops at red, and at amber when it can.
        obeys_lights: bool = true;
        /// Whether it passes slower cars: by another lane, or by the oncoming one when that is clear.
        overtakes: bool = true;
        /// More behaviours, such as `[{ do = "pursue", whom = "thief" }]`.
        behaviours: Vec<Urge> = Vec::new();
        /// How far it weaves to each side of its lane.
        sway: f32 = 0.16, "m", 0.0..=10.0;
        /// How far ahead, in time, it starts to steer round things.
        look_ahead: f32 = 2.5, "s", 0.0..=10.0;
        /// The time that it keeps to the car in front, beyond what it needs to react.
        following_gap: f32 = 0.4, "s", 0.0..=10.0;
        /// The gap that it leaves in a standing queue.
        standing_gap: f32 = 1.8, "m", 0.5..=20.0;
        /// How long it waits at a blocked road before it goes round or tries another way.
        patience: f32 = 6.0, "s", 1.0..=600.0;
        /// How far ahead of a moving player a hunter aims.
        hunt_lead: f32 = 0.8, "s", 0.0..=5.0;
        /// How long a hunter chases and searches before it gives up.
        hunt_time: f32 = 9.0, "s", 0.5..=600.0;
        /// How long a hunter leaves the player alone after a hit or a chase.
        hunt_rest: f32 = 6.0, "s", 0.0..=600.0;
        /// How much of its speed a crash gives back.
        bounce: f32 = 0.2, "share", 0.0..=1.0;
        /// Its paint, as a CSS colour.
        colour: Colour = Colour([0x4f, 0xa8, 0xe0]);
        /// The shape in which it is drawn.
        look: Look = Look::Hatchback;
        /// Instead of `look`: a PNG, JPEG or SVG file, relative to the level, with the car's nose to the right or, if it is upright, at the top.
        picture: Option<String> = None;
    }
    topics {
        "Speed and feel" => max_speed, max_force, response_time, mass, engine_share, sway;
        "Corners" => slows_for_corners, arrival_speed, arrival_radius, turning_radius, acceptance_radius;
        "Traffic" => gives_way, obeys_lights, overtakes, keeps_lane, following_gap, standing_gap, patience;
        "Seeing" => brakes_for_player, sight_range, sight_angle, look_ahead;
        "Hunting and behaviours" => hunts_player, hunt_lead, hunt_time, hunt_rest, behaviours;
        "The car" => length, width, bounce, colour, look;
    }
}

impl Profile {
    /// Whether it hunts or pursues the player.
    pub fn goes_for_player(&self) -> bool {
        self.hunts_player || self.behaviours.iter().any(Urge::pursues_player)
    }

    /// Moderate speed. Slows for corners, brakes for the player and gives way.
    pub fn safe() -> Self {
        Self::default()
    }

    /// A little faster, and never brakes.
    pub fn reckless() -> Self {
        Self {
            max_speed: 10.0,
            max_force: 27_000.0,
            engine_share: 0.3,
            response_time: 0.2,
            turning_radius: 4.2,
            slows_for_corners: false,
            brakes_for_player: false,
            gives_way: false,
            obeys_lights: false,
            sway: 0.95,
            look_ahead: 1.5,
            patience: 2.0,
            bounce: 0.35,
            colour: Colour([0xf7, 0xa8, 0x23]),
            look: Look::Racer,
            ..Self::safe()
        }
    }

    /// Fastest, never brakes, and hunts the player.
    pub fn murderous() -> Self {
        Self {
            max_speed: 13.0,
            max_force: 36_000.0,
            engine_share: 0.25,
            response_time: 0.17,
            turning_radius: 4.5,
            sight_range: 45.0,
            sight_angle: 120.0,
            hunts_player: true,
            colour: Colour([0xd9, 0x2f, 0x3c]),
            look: Look::Bruiser,
            ..Self::reckless()
        }
    }

    /// The player's van. Left to itself it drives like a safe car.
    pub fn van() -> Self {
        Self {
            max_speed: 16.0,
            max_force: 34_000.0,
            engine_share: 0.42,
            response_time: 0.22,
            mass: 1700.0,
            length: 4.6,
            width: 2.0,
            arrival_radius: 16.0,
            arrival_speed: 5.0,
            sight_range: 40.0,
            bounce: 0.3,
            colour: Colour([0xff, 0xf3, 0xd9]),
            look: Look::Van,
            ..Self::safe()
        }
    }

    /// The built-in profiles with their names.
    pub fn built_in() -> [(&'static str, Self); 4] {
        [("safe", Self::safe()), ("reckless", Self::reckless()), ("murderous", Self::murderous()), ("van", Self::van())]
    }

    /// Length and width, in metres.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.length, self.width)
    }

    /// Its moment of inertia, in kg m².
    #[inline]
    pub fn inertia(&self) -> f32 {
        self.mass * self.size().length_squared() / 12.0
    }

    /// Seconds in which any body takes up a new rate of turn, as far as its tyres let it.
    pub(crate) const YAW_TIME: f32 = 0.03;

    /// The most that its tyres can turn it with, in newton-metres.
    #[inline]
    pub(crate) fn most_torque(&self) -> f32 {
        self.max_force * self.length / 2.0
    }

    /// Its mass, force and response time.
    #[inline]
    pub fn engine(&self) -> Engine {
        Engine { mass: self.mass, max_force: self.max_force, response_time: self.response_time }
    }

    /// The acceleration, in m/s², with which it plans to brake and turn.
    #[inline]
    pub fn planned_grip(&self) -> f32 {
        PLANNED_SHARE * self.max_force / self.mass
    }

    /// Seconds of travel that it allows for easing into a stop without overshooting.
    #[inline]
    pub fn easing_time(&self) -> f32 {
        /// However quick its response, a pedal takes time to press.
        const LEAST: f32 = 0.6;
        (3.0 * self.response_time).max(LEAST)
    }

    /// Metres in which it plans to stop from `speed`.
    #[inline]
    pub fn stopping_distance(&self, speed: f32) -> f32 {
        speed * (self.easing_time() + speed / (2.0 * self.planned_grip()))
    }

    /// Metres that it has to see, from its centre, to stop from its top speed.
    pub fn sight_needed(&self) -> f32 {
        self.stopping_distance(self.max_speed) + self.length / 2.0
    }

    /// Metres in which it can stop from `speed` if it has to.
    #[inline]
    pub fn emergency_distance(&self, speed: f32) -> f32 {
        speed * (self.response_time + speed * self.mass / (2.0 * UTMOST_SHARE * self.max_force))
    }

    /// Metres before its line at which it asks for its turn, when going at `speed`. That is just
    /// before it would have to ease off for the line.
    #[inline]
    pub fn asking_distance(&self, speed: f32) -> f32 {
        /// The m/s that it may be about to gain, and the thoughts that asking can take.
        const GAIN: f32 = 3.0;
        const THOUGHTS: f32 = 2.0;
        let speed = (speed + GAIN).min(self.max_speed.max(speed));
        self.stopping_distance(speed) + THOUGHTS * THINK_EVERY * speed + self.standing_gap / 2.0
    }

    /// Metres from a junction at which its centre can be when it asks; 0 if it never does.
    pub fn reach_at_junctions(&self) -> f32 {
        if self.gives_way { self.asking_distance(self.max_speed) + self.length / 2.0 } else { 0.0 }
    }

    /// The tightest arc, in metres, that it can hold at the speed at which it corners.
    #[inline]
    pub fn corner_radius(&self) -> f32 {
        let speed = if self.slows_for_corners { self.arrival_speed.min(self.max_speed) } else { self.max_speed };
        (speed * speed * self.mass / (UTMOST_SHARE * self.max_force)).max(self.crawling_radius())
    }

    /// The tightest arc, in metres, that it plans at any speed.
    #[inline]
    pub(super) fn crawling_radius(&self) -> f32 {
        /// A little short of full lock, so that it can still correct its line.
        const SPARE_LOCK: f32 = 1.08;
        SPARE_LOCK * self.turning_radius
    }

    /// The speed in m/s at which one that never brakes can just hold an arc of `radius` metres.
    pub fn speed_for(&self, radius: f32) -> f32 {
        (radius * UTMOST_SHARE * self.max_force / self.mass).sqrt()
    }

    /// Metres of road in which it takes up a new direction, at `speed`.
    #[inline]
    pub fn steering_reach(&self, speed: f32, dt: f32) -> f32 {
        /// In turning radii. Any less, and a slow car would saw at the wheel.
        const LEAST: f32 = 0.2;
        larger(self.response(dt) * speed.abs(), LEAST * self.turning_radius)
    }

    /// Its `response_time`, which cannot be shorter than a step of `dt` seconds.
    #[inline]
    pub(crate) fn response(&self, dt: f32) -> f32 {
        larger(self.response_time, dt)
    }

    /// The curvature in 1/m with which a car that faces along `axis` turns towards `direction`, in a
    /// lane that has `bend`. It is the sideways part of seek, within the turning radius.
    #[inline]
    pub fn lock_towards(&self, axis: Vec2, direction: Vec2, bend: f32, reach: f32) -> f32 {
        // A target behind it takes full lock: a car gets there by turning, not by stopping.
        let left = if axis.dot(direction) < 0.0 { axis.perp_dot(direction).signum() } else { axis.perp_dot(direction) };
        (bend + left / reach).clamp(-1.0 / self.turning_radius, 1.0 / self.turning_radius)
    }

    /// What a turn needs to know to fit this car.
    #[inline]
    pub fn build(&self) -> Build {
        Build { size: self.size(), radius: self.corner_radius(), turn_in: self.acceptance_radius }
    }
}
