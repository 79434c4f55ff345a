//! Watching out for cars.

use glam::Vec2;

use super::{Other, avoidance::Edge};

/// Below this speed, in m/s, a car is something to walk round.
pub(super) const STANDING_CAR: f32 = 0.5;
/// Metres that a walker keeps from the side of a moving car.
pub(super) const BERTH: f32 = 0.6;
/// Seconds that it wants between itself and a car that comes after it, and one that has gone by.
const LEAD: f32 = 1.5;
const LAG: f32 = 0.3;
/// Seconds before a car would hit at which it jumps, on the road and off it, and by which it wants to be clear.
const ALARM: f32 = 2.0;
const ALARM_OFF_ROAD: f32 = 0.7;
const SPARE_TIME: f32 = 0.6;
/// Seconds before they would meet at which one who walks along a car's path leaves it.
const STEPPING_ASIDE: f32 = 5.0;
/// How many times its walking speed it can jump.
const SPRINT: f32 = 2.8;
/// The braking, in m/s², that a walker expects of a driver who yields.
const GENTLE_BRAKING: f32 = 2.5;

/// A walker and a moving car, seen along the car's path.
pub(super) struct Approach<'a> {
    car: &'a Other<'a>,
    /// The unit vector in which the car moves, and its speed in m/s.
    course: Vec2,
    speed: f32,
    /// Metres that the walker is ahead of the car's centre, and to its left.
    place: Vec2,
    /// Half the length and width of the box round that centre that the walker must keep out of.
    half: Vec2,
}

/// The seconds between which something at `place`, changing at `rate`, is within `half` of zero.
fn window(place: f32, rate: f32, half: f32) -> Option<(f32, f32)> {
    if rate.abs() < 1e-3 {
        return (place.abs() < half).then_some((0.0, f32::INFINITY));
    }
    let (middle, spread) = (-place / rate, half / rate.abs());
    (middle + spread > 0.0).then_some(((middle - spread).max(0.0), middle + spread))
}

impl<'a> Approach<'a> {
    /// There is none if the car stands.
    pub fn of(car: &'a Other<'a>, position: Vec2, radius: f32) -> Option<Self> {
        let ((course, speed), offset) = (car.velocity.normalize_and_length(), position - car.shape.centre);
        let half = Vec2::new(car.shape.reach(course), car.shape.reach(course.perp())) + radius + BERTH;
        (speed > STANDING_CAR).then(|| Self { car, course, speed, place: Self::along(course, offset), half })
    }

    fn along(course: Vec2, vector: Vec2) -> Vec2 {
        Vec2::new(course.dot(vector), course.perp_dot(vector))
    }

    /// Whether the car is braking hard enough to stop before the walker. At a crosswalk it is
    /// enough that its driver yields and still can.
    fn will_stop(&self, has_right_of_way: bool) -> bool {
        let expected = if has_right_of_way && self.car.yields { GENTLE_BRAKING } else { 0.0 };
        self.speed * self.speed < 2.0 * self.car.braking.max(expected) * (self.place.x - self.half.x + BERTH)
    }

    /// Whether walking at `velocity` would take it into the car's path within `seconds`, with the car too near.
    pub fn forbids(&self, velocity: Vec2, seconds: f32, has_right_of_way: bool) -> bool {
        let own = Self::along(self.course, velocity);
        let (in_path, abreast) =
            (window(self.place.y, own.y, self.half.y), window(self.place.x, own.x - self.speed, self.half.x));
        in_path.zip(abreast).is_some_and(|((enters, leaves), (comes, goes))| {
            enters < seconds && comes < leaves.min(seconds + STEPPING_ASIDE) + LEAD && enters < goes + LAG
        }) && !self.will_stop(has_right_of_way)
    }

    /// The side of the car's path, unless the walker is in it.
    pub fn edge(&self) -> Option<Edge> {
        let gap = self.place.y.abs() - self.half.y;
        (gap > -BERTH / 2.0).then(|| Edge { towards: -self.course.perp() * self.place.y.signum(), gap })
    }

    /// Whether one who walks at `velocity` is going along the path, not across it.
    pub fn is_along(&self, velocity: Vec2) -> bool {
        let own = Self::along(self.course, velocity);
        own.x.abs() > 2.0 * own.y.abs()
    }

    /// The velocity that gets a walker out of the path in time, if `wish` does not, and the seconds
    /// that it has. `has_room` says whether it can go so far in a straight line.
    pub fn escape(&self, wish: Vec2, footing: Footing, has_room: impl Fn(Vec2) -> bool) -> Option<(Vec2, f32)> {
        let (own, is_along) = (Self::along(self.course, wish), self.is_along(wish));
        let closing = self.speed - own.x;
        if self.place.y.abs() > self.half.y - BERTH / 2.0 || self.place.x < 0.0 || closing <= 0.0 {
            return None;
        }
        let seconds = (self.place.x - self.half.x + BERTH).max(0.0) / closing;
        let alarm = match () {
            () if footing.is_off_road => ALARM_OFF_ROAD,
            () if is_along => STEPPING_ASIDE,
            () if self.will_stop(footing.has_right_of_way) => return None,
            () => ALARM,
        };
        let time_left = (seconds - SPARE_TIME).max(0.05);
        if seconds > alarm || (self.place.y + own.y * time_left).abs() > self.half.y {
            return None;
        }
        // Onwards is easier than back, and with nothing to choose it goes to its own right.
        let leaning = self.place.y + own.y * SPARE_TIME - 1e-3 * own.x.signum();
        let leap = |side: f32| self.course.perp() * (side * self.half.y - self.place.y);
        let leap = [leaning.signum(), -leaning.signum()].map(leap).into_iter().find(|&leap| has_room(leap))?;
        let onwards = if is_along && seconds > ALARM { wish } else { Vec2::ZERO };
        let velocity = (leap / time_left).clamp_length(footing.speed, SPRINT * footing.speed) + onwards;
        Some((if onwards == Vec2::ZERO { velocity } else { velocity.clamp_length_max(footing.speed) }, seconds))
    }
}

/// How a walker stands towards traffic.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    /// Its walking speed, in m/s.
    pub speed: f32,
    /// It is on a pavement or on grass and the car is on the road, where it will probably stay.
    pub is_off_road: bool,
    /// It is on a crosswalk, in its turn.
    pub has_right_of_way: bool,
}
