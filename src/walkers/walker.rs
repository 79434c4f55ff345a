//! One walker, and what the walkers of a group have in common.

use glam::Vec2;

use crate::{
    drivers::State,
    keys::{Colour, choice_field},
    motion::Mode,
    steering::{Agent, Crowding, Engine, WalkOptions, arrive},
    urges::Urge,
};

/// Seconds in which someone on foot reaches the velocity that they want.
pub(super) const RESPONSE_TIME: f32 = 0.15;
/// Rigid balls never overlap, so in force mode walkers feel crowded at this multiple of their radius.
pub(super) const PERSONAL_SPACE: f32 = 1.1;
/// How quickly one who has been knocked over slides to a stop, in m/s².
pub(super) const SLIDING_FRICTION: f32 = 7.0;
/// Seconds at rest for each time over that a walker stands its ground more firmly, and the most that count.
const STIFFENING_TIME: f32 = 6.0;
pub(super) const FULLY_RESTED: f32 = 30.0;
/// The share of its pace below which a walker is queueing.
const QUEUEING_PACE: f32 = 0.2;

/// What walkers are drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Figure {
    /// Little people.
    #[default]
    Person,
    /// Woolly.
    Sheep,
}
choice_field!(Figure);

/// What the walkers of one group have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// What its figures are listed under, and what `whom` knows it by.
    pub name: String,
    /// Its word in the trace's `kind` column.
    pub kind: &'static str,
    /// In metres.
    pub radius: f32,
    /// In m/s.
    pub speed: f32,
    /// Metres before its stop at which a walker slows.
    pub slow_distance: f32,
    /// Whether they find their way and mind others, rather than follow the plain rule.
    pub give_way: bool,
    /// In kilograms.
    pub mass: f32,
    /// What they are drawn as.
    pub figure: Figure,
    /// Of their clothes.
    pub colour: Colour,
    /// Whether each wears a colour of its own instead.
    pub is_motley: bool,
    /// How they move.
    pub mode: Mode,
    /// What they do besides going to their target.
    pub behaviours: Vec<Urge>,
    /// For pedestrians, who stroll about the town: the share of them who cross anywhere.
    pub jaywalk: Option<f32>,
}

impl Default for Group {
    /// People at a walk.
    fn default() -> Self {
        Self {
            name: "crowd".into(),
            kind: "walker",
            radius: 0.4,
            speed: 1.4,
            slow_distance: 0.0,
            give_way: true,
            mass: 70.0,
            colour: Colour([0xf4, 0xf1, 0xe8]),
            figure: Figure::Person,
            is_motley: false,
            mode: Mode::Kinematic,
            behaviours: Vec::new(),
            jaywalk: None,
        }
    }
}

impl Group {
    /// Whether they are pedestrians.
    #[inline]
    pub fn strolls(&self) -> bool {
        self.jaywalk.is_some()
    }

    /// It with those settings of `other` that can change while its walkers walk.
    pub fn tuned_like(&self, other: &Self) -> Self {
        Self { speed: other.speed, behaviours: other.behaviours.clone(), ..self.clone() }
    }

    /// Their speed, measured by their own size.
    pub(crate) fn half_widths_a_second(&self) -> f32 {
        self.speed / self.radius / 2.0
    }

    /// The gap in metres from which two of them know that they are close, if they notice at all.
    pub(crate) fn warning_gap(&self) -> Option<f32> {
        match self.mode {
            Mode::Force if self.give_way => Some(2.0 * (PERSONAL_SPACE - 1.0) * self.radius),
            Mode::Kinematic => Some(0.0),
            Mode::Force | Mode::Naive => None,
        }
    }

    /// Whether they do anything but walk straight at their target.
    #[inline]
    pub(super) fn thinks(&self) -> bool {
        self.give_way || !self.behaviours.is_empty()
    }
}

/// What moves a walker until its next thought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Drive {
    /// `steer_towards` its target.
    #[default]
    Straight,
    /// Its gait.
    Steered,
    /// What is left of a blow.
    Fallen,
}

/// One round body on foot.
#[derive(Clone, Debug)]
pub struct Walker {
    /// Never used again for another.
    pub id: u32,
    /// Its index in [`Crowd::groups`](super::Crowd::groups).
    pub group: u16,
    /// What it is doing.
    pub state: State,
    /// In metres.
    pub position: Vec2,
    /// In m/s.
    pub velocity: Vec2,
    /// Where it is going, if anywhere. Pedestrians choose for themselves.
    pub target: Option<Vec2>,
    /// Metres from there at which it has arrived.
    pub stop_distance: f32,
    /// It presses on someone, or in force mode is about to touch someone or something.
    pub(crate) is_close: bool,
    pub(super) crowding: Crowding,
    pub(super) drive: Drive,
    /// It goes first, so crowding does not hold it back.
    pub(super) goes_first: bool,
    /// Seconds for which it has been at rest in a crowd, up to a limit. The longer, the less it shuffles.
    pub(super) rested: f32,
    /// Steps until it thinks again, or gets up.
    pub(super) pause: u16,
    /// The velocity of its own legs, unless it goes straight, in m/s.
    pub(super) gait: Vec2,
    /// In force mode: the velocity with which it would like to get clear of its neighbours, in m/s.
    pub(super) shove: Vec2,
}

/// The force, in newtons, with which someone on foot who can do `top_speed` takes up the `desired` velocity.
pub(crate) fn force_on_foot(velocity: Vec2, desired: Vec2, top_speed: f32, mass: f32, dt: f32) -> Vec2 {
    /// In m/s: what counts as rest, and by how much one who walks briskly may be off. A slower one keeps
    /// pushing, or Rapier would take it for at rest and put it to sleep.
    const AT_REST: f32 = 1e-4;
    const NEAR_ENOUGH: f32 = 1e-3;
    const BRISK: f32 = 1.0;
    let is_at_rest = desired.length_squared().max(velocity.length_squared()) < AT_REST * AT_REST;
    let is_up_to_speed =
        desired.length_squared() > BRISK * BRISK && velocity.distance_squared(desired) < NEAR_ENOUGH * NEAR_ENOUGH;
    if is_at_rest || is_up_to_speed {
        return Vec2::ZERO;
    }
    let max_force = mass * top_speed.max(desired.length()).max(1.0) / RESPONSE_TIME;
    Engine { mass, max_force, response_time: RESPONSE_TIME.max(dt) }.force(velocity, desired)
}

/// The velocity with which someone on foot arrives `options.stop_distance` short of `target`, moved by force.
pub(crate) fn arrive_on_foot(position: Vec2, target: Vec2, options: WalkOptions, dt: f32) -> Vec2 {
    // Any smaller radius would overshoot.
    let radius = options.slow_distance.max(4.0 * options.speed * RESPONSE_TIME.max(dt));
    arrive(&Agent::at(position, options.speed), target.move_towards(position, options.stop_distance), radius, 0.0)
}

impl Walker {
    pub(super) fn new(id: u32, group: u16, position: Vec2) -> Self {
        Self {
            id,
            group,
            state: State::Standing,
            position,
            velocity: Vec2::ZERO,
            target: None,
            stop_distance: 0.0,
            is_close: false,
            crowding: Crowding::default(),
            drive: Drive::Straight,
            goes_first: false,
            rested: 0.0,
            pause: 0,
            gait: Vec2::ZERO,
            shove: Vec2::ZERO,
        }
    }

    /// The unit vector in which it wants to walk; zero if it has arrived.
    #[inline]
    pub fn heading(&self) -> Vec2 {
        if self.drive != Drive::Straight {
            return self.gait.normalize_or_zero();
        }
        let Some(target) = self.target else { return Vec2::ZERO };
        let (offset, distance) = (target - self.position, target.distance(self.position));
        if distance > self.stop_distance.max(0.0) { offset / distance } else { Vec2::ZERO }
    }

    /// How it goes straight to its target, once it has given way.
    #[inline]
    pub(super) fn options(&self, group: &Group) -> WalkOptions {
        let speed = group.speed * self.crowding.pace();
        WalkOptions { speed, stop_distance: self.stop_distance, slow_distance: group.slow_distance }
    }

    /// What is left of a move once it stands its ground; `full` is the same move at its full speed.
    #[inline]
    pub(super) fn settle(&self, stride: Vec2, full: f32) -> Vec2 {
        self.crowding.settle(stride, full * (1.0 + self.rested / STIFFENING_TIME))
    }

    /// The velocity that it is after in a step of `dt` seconds, in m/s.
    pub fn desired_velocity(&self, group: &Group, dt: f32) -> Vec2 {
        let options = self.options(group);
        let own = match (self.drive, group.mode) {
            (Drive::Fallen, _) => return Vec2::ZERO,
            (Drive::Steered, _) => self.gait * self.crowding.pace(),
            (Drive::Straight, Mode::Force) => {
                arrive_on_foot(self.position, self.target.unwrap_or(self.position), options, dt)
            }
            (Drive::Straight, Mode::Kinematic) => self.heading() * options.speed_with(self.way_left()),
            (Drive::Straight, Mode::Naive) => self.heading() * options.speed,
        };
        match group.mode == Mode::Force && group.give_way {
            true if self.crowding == Crowding::default() => own + self.shove,
            true => self.settle(own + self.shove, group.speed),
            false => own,
        }
    }

    /// The force that moves it in force mode, in newtons.
    pub fn force(&self, group: &Group, dt: f32) -> Vec2 {
        if self.drive == Drive::Fallen {
            return (-self.velocity / dt).clamp_length_max(SLIDING_FRICTION) * group.mass;
        }
        force_on_foot(self.velocity, self.desired_velocity(group, dt), group.speed, group.mass, dt)
    }

    /// In force mode: takes up the place and the velocity that `motion` gives.
    #[inline]
    pub(crate) fn move_by_force(&mut self, group: &Group, motion: impl FnOnce() -> (Vec2, Vec2)) {
        if group.mode == Mode::Force {
            (self.position, self.velocity) = motion();
            if self.drive == Drive::Straight {
                self.state = self.plain_state(self.way_left() < group.radius / 4.0);
            }
        }
    }

    /// Metres in a straight line to where it will stop; zero or less once it is there.
    #[inline]
    pub fn way_left(&self) -> f32 {
        self.target.map_or(0.0, |target| target.distance(self.position) - self.stop_distance)
    }

    #[inline]
    pub(super) fn plain_state(&self, has_arrived: bool) -> State {
        match has_arrived {
            true => State::Standing,
            false if self.crowding.pace() < QUEUEING_PACE => State::Queueing,
            false => State::Walking,
        }
    }
}
