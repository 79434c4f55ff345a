//! Slow moves with the wheel held: three-point turns, and getting out of a tight spot.

use glam::Vec2;
use rand::RngExt;

use super::{
    Driver, Intent, Profile, Seen, Sort, State,
    driver::{Scene, Task},
    pace::Limit,
    signal::Stretch,
};
use crate::steering::Shape;

/// Metres kept from everything while manoeuvring.
const MARGIN: f32 = 0.22;
/// Metres of free arc that are not worth starting on.
const NO_ROOM: f32 = 0.35;
/// Radians from its aim within which a car can steer the rest.
const LINED_UP: f32 = 0.45;
/// Changes of gear after which a turn is given up.
const MOST_LEGS: u8 = 9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Purpose {
    /// To face this place, or with `None` its lane.
    Face(Option<Vec2>),
    /// To go this many metres, and think again.
    GetClear(f32),
}

/// One leg of a manoeuvre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Manoeuvre {
    purpose: Purpose,
    /// 1 forwards, -1 in reverse.
    gear: f32,
    /// Curvature in 1/m.
    lock: f32,
    /// Where the car was at the last thought, and the metres that were free from there.
    seen_from: Vec2,
    free: f32,
    legs: u8,
    /// Seconds on this leg.
    age: f32,
    /// It shoves whatever is in the way, having no other way out.
    shoves: bool,
}

impl Manoeuvre {
    fn new(purpose: Purpose, gear: f32, lock: f32, me: &Shape) -> Self {
        Self { purpose, gear, lock, seen_from: me.centre, free: 0.0, legs: 0, age: 0.0, shoves: false }
    }

    pub fn intent(&self, me: &Shape, profile: &Profile) -> (Intent, State) {
        let crawl = profile.max_speed.min(if profile.gives_way { 2.8 } else { 4.5 });
        let limit = Limit::stop(self.free + 0.15, profile, State::Turning, None);
        let speed = self.gear * crawl.min(limit.allows(me.centre.distance(self.seen_from), profile.planned_grip()));
        let intent = Intent { target: me.centre + me.axis * speed, speed, lock: Some(self.lock) };
        (intent, if self.gear < 0.0 { State::Reversing } else { State::Turning })
    }
}

/// Metres that `me` can go on an arc of curvature `lock`, up to `range` (negative: in reverse),
/// and what stops it. Things that are too near already stop it only if it comes nearer.
pub(super) fn free_on_arc<'a>(me: &Shape, lock: f32, range: f32, near: &'a [Seen]) -> (f32, Option<&'a Seen>) {
    let steps = (range.abs() / 0.2).ceil().clamp(1.0, 60.0);
    let step = range / steps;
    let half_turn = Vec2::from_angle(lock * step / 2.0);
    let mut nearest = (range.abs(), None);
    for other in near {
        let gap = me.gap(&other.shape).0;
        // The corners move faster than the centre.
        if gap > MARGIN + nearest.0 * (1.0 + lock.abs() * me.radius()) {
            continue;
        }
        let (mut ghost, mut gone, least) = (*me, 0.0, MARGIN.min(gap - 0.01));
        while gone < nearest.0 {
            let chord = half_turn.rotate(ghost.axis);
            (ghost.centre, ghost.axis) = (ghost.centre + chord * step, half_turn.rotate(chord));
            if ghost.gap(&other.shape).0 < least {
                nearest = (gone, Some(other));
            }
            gone += step.abs();
        }
    }
    nearest
}

/// Whether `place` lies inside the circle of `radius` that `me` would drive towards it.
pub(super) fn is_inside_turn(me: &Shape, place: Vec2, radius: f32) -> bool {
    let side = me.axis.perp_dot(place - me.centre).signum();
    me.point(Vec2::Y * side * radius).distance(place) < radius
}

impl Driver {
    fn aim_of(&self, place: Option<Vec2>, scene: &Scene<'_>) -> Vec2 {
        match place {
            Some(place) => place,
            None if self.lane.stops.is_empty() => scene.me.shape.point(Vec2::X),
            None => self.course().place(self.along + 1.8 * scene.profile.turning_radius, 0.0),
        }
    }

    /// Starts to turn until the car faces `place`, or its lane.
    pub(super) fn turn_towards(&mut self, scene: &mut Scene<'_>, place: Option<Vec2>) {
        let lock = scene.bearing(self.aim_of(place, scene)).signum() / scene.profile.turning_radius;
        self.begin(scene, Manoeuvre::new(Purpose::Face(place), 1.0, lock, &scene.me.shape));
    }

    /// Turns round onto the lane that leads back from stop `index`.
    pub(super) fn turn_round(&mut self, scene: &mut Scene<'_>, index: usize) {
        let (stop, back) = (self.lane.stops[index], -self.lane.step_into(index));
        self.leave_lane();
        self.lane.push(stop.tile, stop.places_reached);
        self.lane.push(stop.tile + back, stop.places_reached);
        self.take_lane(scene);
        self.turn_towards(scene, None);
    }

    /// Starts to back straight up.
    pub(super) fn back_up(&mut self, scene: &mut Scene<'_>, metres: f32) {
        self.begin(scene, Manoeuvre::new(Purpose::GetClear(metres), -1.0, 0.0, &scene.me.shape));
    }

    /// Starts on a random one of the arcs that are open. Chance is what ends a symmetric stand-off.
    pub(super) fn get_clear(&mut self, scene: &mut Scene<'_>) {
        let (me, profile) = (scene.me.shape, scene.profile);
        let metres = profile.length * self.whims.random_range(0.6..1.3);
        scene.look_around(metres);
        let was_reversing = self.intent.speed < 0.0;
        let mut best = (f32::MIN, 0.0, -1.0, 0.0);
        for gear in [-1.0, 1.0] {
            for lock in [-1.0, 0.0, 1.0].map(|side| side / profile.turning_radius) {
                let free = free_on_arc(&me, lock, gear * metres, scene.near).0;
                let undoes_it = (gear > 0.0) == was_reversing;
                let score = (free + 0.1) * self.whims.random_range(0.4..1.0) * if undoes_it { 1.0 } else { 0.6 };
                if score > best.0 {
                    best = (score, free, gear, lock);
                }
            }
        }
        let (_, free, gear, lock) = best;
        let is_wedged = || scene.near.iter().any(|other| other.sort != Sort::Person && me.gap(&other.shape).0 < 0.03);
        let minds_someone = scene.near.iter().any(|other| other.sort == Sort::Person);
        let shoves = free < NO_ROOM && !minds_someone && (!profile.gives_way || is_wedged());
        self.begin(scene, Manoeuvre { shoves, ..Manoeuvre::new(Purpose::GetClear(metres), gear, lock, &me) });
    }

    fn begin(&mut self, scene: &mut Scene<'_>, manoeuvre: Manoeuvre) {
        self.claim.release(f32::MIN);
        (self.detour, self.progress.strained_for, self.progress.still_for) = (None, 0.0, 0.0);
        self.task = Task::Manoeuvre(manoeuvre);
        self.look_along(scene, manoeuvre);
    }

    /// Measures the room on this leg, and shows the others that the car needs space.
    fn look_along(&mut self, scene: &mut Scene<'_>, mut leg: Manoeuvre) -> Manoeuvre {
        let (me, profile) = (scene.me.shape, scene.profile);
        let range = 2.0 * profile.turning_radius.max(2.5);
        scene.look_around(range);
        let (free, blocker) = free_on_arc(&me, leg.lock, leg.gear * range, scene.near);
        (leg.seen_from, leg.free) = (me.centre, if leg.shoves { range } else { free });
        if let Purpose::GetClear(left) = leg.purpose {
            leg.free = leg.free.min(left + 1.0);
        }
        self.signal.waits_for = blocker.filter(|other| other.sort != Sort::Fixed && free < 1.0).map(|other| other.id);
        self.signal.room = 0.0;
        let ends = |share: f32| me.point(Vec2::X * profile.length * (share - 0.5));
        self.signal.held = (self.progress.still_for < 1.5 && profile.gives_way)
            .then(|| Stretch::along(ends, profile.width, true, true));
        self.task = Task::Manoeuvre(leg);
        leg
    }

    pub(super) fn manoeuvre(&mut self, scene: &mut Scene<'_>, mut leg: Manoeuvre) {
        let me = scene.me.shape;
        leg.age += scene.elapsed;
        if let Purpose::GetClear(left) = &mut leg.purpose {
            *left -= (me.centre - leg.seen_from).dot(me.axis) * leg.gear;
        }
        let leg = self.look_along(scene, leg);
        let is_over = leg.free < NO_ROOM && leg.age > 0.4 && scene.me.forward_speed().abs() < 0.6
            || self.progress.strained_for > 0.6;
        match leg.purpose {
            Purpose::GetClear(left) if left <= 0.0 || is_over || leg.shoves && leg.age > 1.5 || leg.age > 8.0 => {
                self.resume(scene)
            }
            Purpose::GetClear(_) => {}
            Purpose::Face(place) => self.keep_turning(scene, leg, self.aim_of(place, scene), place.is_some(), is_over),
        }
    }

    fn keep_turning(&mut self, scene: &mut Scene<'_>, leg: Manoeuvre, aim: Vec2, must_touch: bool, is_over: bool) {
        let (me, radius) = (scene.me.shape, scene.profile.turning_radius);
        let bearing = scene.bearing(aim);
        // With its aim behind it either way round will do, so it keeps to the one that it began with.
        let side = if bearing.abs() > 2.0 { (leg.lock * leg.gear).signum() } else { bearing.signum() };
        let is_too_near = must_touch && is_inside_turn(&me, aim, if leg.gear < 0.0 { 1.15 } else { 0.95 } * radius);
        if bearing.abs() < LINED_UP && !is_too_near {
            return self.resume(scene);
        }
        let rest_of_turn = ((bearing.abs() - 0.2) * radius + 0.5).min(2.0 * radius);
        let can_finish = || leg.age > 0.5 && free_on_arc(&me, side / radius, rest_of_turn, scene.near).1.is_none();
        let changes_gear = is_over || if leg.gear > 0.0 { is_too_near } else { !is_too_near && can_finish() };
        if leg.legs >= MOST_LEGS
            || leg.age > 6.0 + 4.0 * radius / scene.profile.max_speed
            || self.progress.still_for > 2.5
        {
            return self.get_clear(scene);
        }
        let (gear, legs, age) =
            if changes_gear { (-leg.gear, leg.legs + 1, 0.0) } else { (leg.gear, leg.legs, leg.age) };
        let lock = side * gear / radius;
        if (gear, lock) != (leg.gear, leg.lock) {
            self.progress.strained_for = 0.0;
            self.look_along(scene, Manoeuvre { gear, lock, legs, age, ..leg });
        }
    }

    fn resume(&mut self, scene: &Scene<'_>) {
        (self.progress.strained_for, self.progress.still_for, self.signal.held) = (0.0, 0.0, None);
        self.task = if self.lane.stops.is_empty() { Task::Roam(scene.me.shape.centre) } else { Task::Cruise };
    }
}
