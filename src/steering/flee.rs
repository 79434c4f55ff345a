use glam::Vec2;

use super::Agent;

/// The velocity that runs straight away from `threat`, or zero once it is `safe_distance` away.
///
/// Without a safe distance (pass `f32::INFINITY`) the agent leaves the level. Start at three
/// seconds of the threat's speed. Fleeing ignores walls, so it ends in a corner unless it is
/// combined with [`avoid_obstacles`](super::avoid_obstacles).
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, flee}};
/// let hare = Agent::at(Vec2::ZERO, 5.0);
/// assert_eq!(flee(&hare, Vec2::new(2.0, 0.0), 10.0), Vec2::new(-5.0, 0.0));
/// assert_eq!(flee(&hare, Vec2::new(20.0, 0.0), 10.0), Vec2::ZERO);
/// ```
pub fn flee(agent: &Agent, threat: Vec2, safe_distance: f32) -> Vec2 {
    let away = agent.position - threat;
    if away.length() >= safe_distance {
        return Vec2::ZERO;
    }
    // Right on top of the threat any way out is better than none.
    away.normalize_or(Vec2::X) * agent.max_speed
}
