use glam::Vec2;

use super::{Agent, arrive, seek};

/// The velocity that follows the line through `points` and stops at the last.
///
/// The agent seeks a place `look_ahead` metres further along than itself. Start at one second of
/// its speed: less weaves, more cuts corners. It joins the nearest part of the line, so a path
/// that crosses itself must be given in pieces.
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, follow_path}};
/// let path = [Vec2::ZERO, Vec2::new(10.0, 0.0), Vec2::new(10.0, 10.0)];
/// let before_the_bend = Agent::at(Vec2::new(8.0, 0.0), 2.0);
/// let velocity = follow_path(&before_the_bend, &path, 4.0);
/// assert!(velocity.x > 0.0 && velocity.y > 0.0);
/// ```
pub fn follow_path(agent: &Agent, points: &[Vec2], look_ahead: f32) -> Vec2 {
    let Some(&end) = points.last() else { return Vec2::ZERO };
    let foot_on = |(index, leg): (usize, &[Vec2])| {
        let (direction, length) = (leg[1] - leg[0]).normalize_and_length();
        (index, leg[0] + direction * direction.dot(agent.position - leg[0]).clamp(0.0, length))
    };
    let apart = |foot: &(usize, Vec2)| foot.1.distance_squared(agent.position);
    let nearest = points.windows(2).enumerate().map(foot_on).min_by(|a, b| apart(a).total_cmp(&apart(b)));
    let (leg, mut place) = nearest.unwrap_or((0, end));
    let mut left = look_ahead;
    for &next in &points[leg + 1..] {
        let length = place.distance(next);
        if length > left {
            return seek(agent, place.move_towards(next, left));
        }
        (place, left) = (next, left - length);
    }
    arrive(agent, end, look_ahead, 0.0)
}
