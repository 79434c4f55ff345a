use glam::Vec2;

use super::Agent;

/// The speed, in m/s, with `distance` metres left: it falls in proportion inside `radius`, but
/// not below `floor`.
#[inline]
pub fn arrival_speed(max_speed: f32, distance: f32, radius: f32, floor: f32) -> f32 {
    let share = if distance < radius { distance / radius } else { 1.0 };
    (max_speed * share).max(floor).min(max_speed)
}

/// The velocity that heads for `target` and slows down inside `radius`.
///
/// Start with a radius of `4 * max_speed * response_time`; a smaller one overshoots, as does a
/// body too heavy for its force. `floor` is the least speed: 0 stops on the target, and more
/// rolls through it, as at a corner.
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, arrive}};
/// let car = Agent::at(Vec2::ZERO, 8.0);
/// assert_eq!(arrive(&car, Vec2::new(5.0, 0.0), 10.0, 0.0).x, 4.0);
/// assert_eq!(arrive(&car, Vec2::new(1.0, 0.0), 10.0, 3.0).x, 3.0);
/// ```
#[inline]
pub fn arrive(agent: &Agent, target: Vec2, radius: f32, floor: f32) -> Vec2 {
    let (direction, distance) = (target - agent.position).normalize_and_length();
    direction * if distance > 0.0 { arrival_speed(agent.max_speed, distance, radius, floor) } else { 0.0 }
}
