use glam::Vec2;

use crate::quick::smaller;

/// Below this share of its speed a slowing body would never arrive.
const SLOWEST_SHARE: f32 = 0.1;

/// How a body walks to its target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub struct WalkOptions {
    /// In m/s.
    pub speed: f32,
    /// Metres from the target at which it has arrived. Bodies that share a target need room for
    /// all of them, or they keep each other out.
    pub stop_distance: f32,
    /// Metres before the stop over which it slows down.
    pub slow_distance: f32,
}

impl WalkOptions {
    /// The speed, in m/s, with `way_left` metres to the stop.
    #[inline]
    pub fn speed_with(&self, way_left: f32) -> f32 {
        if way_left < self.slow_distance {
            self.speed * (way_left / self.slow_distance).max(SLOWEST_SHARE)
        } else {
            self.speed
        }
    }
}

/// Moves `position` one step of `dt` seconds towards `target`, and says whether it has arrived.
///
/// A step is never longer than the way left, so the body stops exactly and does not shake.
///
/// ```
/// use jaywalk::{Vec2, steering::{WalkOptions, steer_towards}};
/// let options = WalkOptions { speed: 40.0, stop_distance: 5.0, slow_distance: 20.0 };
/// let mut position = Vec2::ZERO;
/// while !steer_towards(&mut position, Vec2::new(100.0, 0.0), 1.0 / 30.0, options) {}
/// assert_eq!(position, Vec2::new(95.0, 0.0));
/// ```
#[inline]
pub fn steer_towards(position: &mut Vec2, target: Vec2, dt: f32, options: WalkOptions) -> bool {
    let offset = target - *position;
    let distance = offset.length();
    let way_left = distance - options.stop_distance;
    if way_left <= 0.0 {
        return true;
    }
    let step = smaller(way_left, options.speed_with(way_left) * dt);
    *position += offset / distance * step;
    step >= way_left
}

/// The usual first attempt, `position += direction * speed * dt`, which overshoots and shakes.
///
/// It ignores `slow_distance`, and says whether the body was within `stop_distance` already.
#[inline]
pub fn steer_naively(position: &mut Vec2, target: Vec2, dt: f32, options: WalkOptions) -> bool {
    let (direction, distance) = (target - *position).normalize_and_length();
    let arrived = distance <= options.stop_distance;
    if !arrived {
        *position += direction * options.speed * dt;
    }
    arrived
}
