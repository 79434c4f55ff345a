//! Cars, the player and walkers, as they are stored.

use std::borrow::Cow;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::sheet::Row;
use crate::{
    drivers::{Intent, State},
    keys::MAX_PLACE,
    map::Side,
    motion::{Effort, Mode},
    sim::{Body, Crowd, Stage},
    steering::Shape,
};

/// By how many metres, m/s and radians a body may be off before it gets a new row.
const PLACE_TOLERANCE: f32 = 0.03;
const SPEED_TOLERANCE: f32 = 0.3;
const HEADING_TOLERANCE: f32 = 0.015;
/// The same for where a walker is going, in metres.
const TARGET_TOLERANCE: f32 = 0.5;
/// Seconds for which a car's force and wishes may be out of date.
const DETAIL_TIME: f32 = 0.3;
/// In m/s. No body is faster, whatever a damaged file says.
const FASTEST: f32 = 1000.0;

/// `value` in whole hundredths.
pub(super) fn centi(value: f32) -> i32 {
    (value * 100.0).round() as i32
}

/// A vector from whole hundredths.
pub(super) fn vector(x: i32, y: i32) -> Vec2 {
    (Vec2::new(x as f32, y as f32) / 100.0).clamp(Vec2::splat(-MAX_PLACE), Vec2::splat(MAX_PLACE))
}

/// A word that this version does not know reads as the usual state.
fn state_named(word: &str) -> State {
    State::iter().find(|&state| <&str>::from(state) == word).unwrap_or_default()
}

/// Where something is and how it moves, in cm, cm/s and dm/s².
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Course {
    x: i32,
    y: i32,
    vx: i32,
    vy: i32,
    ax: i32,
    ay: i32,
}

impl Course {
    fn new(place: Vec2, velocity: Vec2, acceleration: Vec2) -> Self {
        let [[x, y], [vx, vy], [ax, ay]] =
            [place, velocity, acceleration / 10.0].map(|pair| pair.to_array().map(centi));
        Self { x, y, vx, vy, ax, ay }
    }

    fn acceleration(&self) -> Vec2 {
        vector(self.ax, self.ay) * 10.0
    }

    /// The place and velocity `seconds` later.
    fn after(&self, seconds: f32) -> (Vec2, Vec2) {
        let first = vector(self.vx, self.vy).clamp_length_max(FASTEST);
        let last = (first + self.acceleration() * seconds).clamp_length_max(FASTEST);
        let place = vector(self.x, self.y) + first.midpoint(last) * seconds;
        (place.clamp(Vec2::splat(-MAX_PLACE), Vec2::splat(MAX_PLACE)), last)
    }

    fn tells(&self, now: &Self, seconds: f32) -> bool {
        let (expected, found) = (self.after(seconds), now.after(0.0));
        expected.0.distance(found.0) < PLACE_TOLERANCE && expected.1.distance(found.1) < SPEED_TOLERANCE
    }
}

/// A car, the player or its van. Its role and profile follow from its id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct BodyRow {
    #[serde(flatten)]
    course: Course,
    /// In mrad anticlockwise from east, and in hundredths of a radian a second.
    heading: i32,
    spin: i32,
    /// In hundreds of newtons.
    force_x: i32,
    force_y: i32,
    /// The velocity that it wants: its speed in dm/s, and in hundredths of a radian to the left of its heading.
    wanted_speed: i32,
    wanted_turn: i32,
    behaviour: Cow<'static, str>,
    #[serde(flatten)]
    looks: Looks,
}

/// What has to be right at every step. A new thing to show of a body goes here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Looks {
    /// In cm.
    length: i32,
    width: i32,
    on_foot: bool,
    mode: Mode,
    state: Cow<'static, str>,
    waits_for: Option<u32>,
    /// 1 for left and -1 for right.
    indicator: i8,
}

impl BodyRow {
    /// `dt` is the length of a step, in seconds.
    pub fn of(body: &Body, dt: f32) -> Self {
        let (shape, velocity, intent) = (body.chassis.shape, body.chassis.velocity, body.intent);
        let aim = (intent.target - shape.centre).try_normalize().filter(|_| intent.lock.is_none());
        let [force_x, force_y] = (body.effort.force / 1e4).to_array().map(centi);
        Self {
            course: Course::new(shape.centre, velocity, (velocity - body.last_velocity) / dt),
            heading: centi(10.0 * shape.axis.to_angle()),
            spin: centi(body.chassis.spin),
            force_x,
            force_y,
            wanted_speed: centi(intent.speed / 10.0),
            wanted_turn: centi(aim.map_or(0.0, |aim| shape.axis.angle_to(aim))),
            behaviour: <&str>::from(body.behaviour).into(),
            looks: Looks {
                length: centi(2.0 * shape.half.x),
                width: centi(2.0 * shape.half.y),
                on_foot: shape.round,
                mode: body.mode,
                state: <&str>::from(body.state).into(),
                waits_for: body.waits_for,
                indicator: body.indicator.map_or(0, |side| side.sign() as i8),
            },
        }
    }

    fn spin(&self) -> f32 {
        (self.spin as f32 / 100.0).clamp(-FASTEST, FASTEST)
    }

    fn axis_after(&self, seconds: f32) -> Vec2 {
        Vec2::from_angle(self.heading as f32 / 1000.0 + self.spin() * seconds)
    }

    /// Puts the body where it is `seconds` after this row.
    pub fn stage(&self, stage: &mut Stage<'_>, id: u32, seconds: f32, dt: f32) {
        let (looks, (centre, velocity), axis) = (&self.looks, self.course.after(seconds), self.axis_after(seconds));
        let half = vector(looks.length, looks.width).clamp(Vec2::splat(0.2), Vec2::splat(100.0)) / 2.0;
        let Some(body) = stage.body(id, Shape { centre, axis, half, round: looks.on_foot }) else { return };
        (body.chassis.velocity, body.chassis.spin) = (velocity, self.spin());
        body.last_velocity = velocity - self.course.acceleration() * dt;
        (body.mode, body.state, body.waits_for) = (looks.mode, state_named(&looks.state), looks.waits_for);
        body.behaviour = self.behaviour.parse().unwrap_or_default();
        body.indicator = [Side::Left, Side::Right].into_iter().find(|side| side.sign() as i8 == looks.indicator);
        let force = vector(self.force_x, self.force_y) * 1e4;
        let aim = Vec2::from_angle(self.wanted_turn as f32 / 100.0).rotate(axis);
        let speed = (self.wanted_speed as f32 / 10.0).clamp(-FASTEST, FASTEST);
        body.effort = Effort { force, wanted: force, desired: aim * speed, torque: 0.0 };
        body.intent = Intent { target: centre + aim * speed.abs().max(1.0), wish: aim, speed, ..Intent::default() };
    }
}

impl Row for BodyRow {
    fn tells(&self, now: &Self, seconds: f32) -> bool {
        self.looks == now.looks
            && (seconds < DETAIL_TIME || self == now)
            && self.course.tells(&now.course, seconds)
            && self.axis_after(seconds).distance(now.axis_after(0.0)) < HEADING_TOLERANCE
    }
}

/// A walker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct WalkerRow {
    /// Counted through the level's crowds in file order, and then the game's.
    group: u16,
    mode: Mode,
    state: Cow<'static, str>,
    waits_for: Option<u32>,
    #[serde(flatten)]
    course: Course,
    /// In cm.
    has_target: bool,
    target_x: i32,
    target_y: i32,
    stop_distance: i32,
}

impl WalkerRow {
    pub fn of(crowd: &Crowd, index: usize) -> Self {
        let walker = &crowd.walkers()[index];
        let [target_x, target_y] = walker.target.unwrap_or_default().to_array().map(centi);
        Self {
            group: walker.group,
            mode: crowd.group_of(walker).mode,
            waits_for: crowd.reasons_of(index).waits_for,
            state: <&str>::from(walker.state).into(),
            course: Course::new(walker.position, walker.velocity, Vec2::ZERO),
            has_target: walker.target.is_some(),
            target_x,
            target_y,
            stop_distance: centi(walker.stop_distance),
        }
    }

    fn target(&self) -> Vec2 {
        vector(self.target_x, self.target_y)
    }

    /// Puts the walker where it is `seconds` after this row.
    pub fn stage(&self, stage: &mut Stage<'_>, id: u32, seconds: f32) {
        let (place, velocity) = self.course.after(seconds);
        let Some(walker) = stage.walker(id, self.group, place, self.waits_for) else { return };
        (walker.velocity, walker.state) = (velocity, state_named(&self.state));
        (walker.target, walker.stop_distance) =
            (self.has_target.then(|| self.target()), self.stop_distance as f32 / 100.0);
        stage.groups()[usize::from(self.group)].mode = self.mode;
    }
}

impl Row for WalkerRow {
    fn tells(&self, now: &Self, seconds: f32) -> bool {
        let same = |row: &Self| (row.mode, row.waits_for, row.has_target, row.stop_distance);
        (same(self), &self.state) == (same(now), &now.state)
            && self.target().distance(now.target()) < TARGET_TOLERANCE
            && self.course.after(seconds).0.distance(now.course.after(0.0).0) < PLACE_TOLERANCE
    }
}
