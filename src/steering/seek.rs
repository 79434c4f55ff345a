use glam::Vec2;

use super::Agent;

/// The velocity that heads straight for `target` at full speed.
///
/// It never slows, so a body that reaches the target overshoots and circles it. Use
/// [`arrive`](super::arrive) to stop there.
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, seek}};
/// let car = Agent::at(Vec2::ZERO, 8.0);
/// assert_eq!(seek(&car, Vec2::new(0.0, 50.0)), Vec2::new(0.0, 8.0));
/// assert_eq!(seek(&car, car.position), Vec2::ZERO);
/// ```
#[inline]
pub fn seek(agent: &Agent, target: Vec2) -> Vec2 {
    (target - agent.position).normalize_or_zero() * agent.max_speed
}
