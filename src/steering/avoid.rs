use glam::Vec2;

use super::Shape;

/// Radians between the directions that are tried.
const FAN_STEP: f32 = 0.2;
/// Directions tried on each side.
const FAN_SIDE: u8 = 8;

/// The velocity nearest to `desired` in which `body` can go `reach` metres without a collision.
///
/// Pass one to two seconds of speed as `reach`, and grow the body by the clearance that it should
/// keep. Ties go to the right, so two bodies that meet head-on pass. If every direction is
/// blocked, the most open one wins. It sees no further than `reach`, so it does not get out of a
/// U-shaped wall: plan a path for that.
///
/// ```
/// use jaywalk::{Vec2, steering::{Shape, avoid_obstacles}};
/// let body = Shape::circle(Vec2::ZERO, 0.5);
/// let tree = Shape::circle(Vec2::new(5.0, 0.5), 1.0);
/// assert!(avoid_obstacles(&body, Vec2::X * 4.0, 8.0, [tree]).y < 0.0);
/// assert_eq!(avoid_obstacles(&body, Vec2::Y, 8.0, [tree]), Vec2::Y);
/// ```
pub fn avoid_obstacles(
    body: &Shape,
    desired: Vec2,
    reach: f32,
    obstacles: impl IntoIterator<Item = Shape> + Clone,
) -> Vec2 {
    let Some(ahead) = desired.try_normalize() else { return desired };
    let turns = (1..=FAN_SIDE).flat_map(|n| [-1.0, 1.0].map(|side| side * f32::from(n) * FAN_STEP));
    let mut best = (f32::MIN, desired);
    for turn in [0.0].into_iter().chain(turns) {
        let rotation = Vec2::from_angle(turn);
        let probe = Shape { axis: rotation.rotate(ahead), ..*body };
        let hits = obstacles.clone().into_iter().filter_map(|obstacle| {
            // What it already touches blocks only the directions that lead further in.
            probe.sweep(reach, &obstacle).filter(|&at| at > 0.0 || probe.gap(&obstacle).1.dot(probe.axis) > 0.0)
        });
        match hits.reduce(f32::min) {
            None => return rotation.rotate(desired),
            Some(free) if free > best.0 => best = (free, rotation.rotate(desired)),
            Some(_) => {}
        }
    }
    best.1
}
