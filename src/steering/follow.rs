use glam::Vec2;

use super::{Agent, arrive};

/// The velocity that keeps `distance` metres from `leader`, centre to centre, and in step with it.
///
/// It closes up as [`arrive`] does, slowing over `slowing` metres; start at two seconds of its own
/// speed. It never backs away, so a leader who turns round can walk up to it. Followers do not
/// mind each other: add separation when there are several.
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, follow}};
/// let guide = Agent { velocity: Vec2::X, ..Agent::at(Vec2::new(3.0, 0.0), 1.0) };
/// assert_eq!(follow(&Agent::at(Vec2::ZERO, 2.0), &guide, 3.0, 4.0), Vec2::X);
/// assert_eq!(follow(&Agent::at(Vec2::new(-9.0, 0.0), 2.0), &guide, 3.0, 4.0), 2.0 * Vec2::X);
/// ```
pub fn follow(agent: &Agent, leader: &Agent, distance: f32, slowing: f32) -> Vec2 {
    let (towards, apart) = (leader.position - agent.position).normalize_and_length();
    let closing = arrive(agent, leader.position.move_towards(agent.position, distance), slowing, 0.0);
    // Too near, it lets the leader draw away.
    let share = if apart < distance { (2.0 * apart / distance - 1.0).max(0.0) } else { 1.0 };
    let in_step = towards * leader.velocity.dot(towards).max(0.0) * share;
    (closing + in_step).clamp_length_max(agent.max_speed)
}
