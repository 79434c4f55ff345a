use glam::Vec2;

/// The sum of `(force, weight)` pairs, no longer than `max_force`.
///
/// Smooth, but opposite forces cancel, which can leave a body between two wishes. When one must
/// win, use [`blend_by_priority`].
///
/// ```
/// use jaywalk::{Vec2, steering::blend_by_weight};
/// let force = blend_by_weight([(Vec2::X * 10.0, 0.3), (Vec2::Y * 10.0, 0.4)], 100.0);
/// assert_eq!(force, Vec2::new(3.0, 4.0));
/// ```
pub fn blend_by_weight(forces: impl IntoIterator<Item = (Vec2, f32)>, max_force: f32) -> Vec2 {
    let sum: Vec2 = forces.into_iter().map(|(force, weight)| force * weight).sum();
    sum.clamp_length_max(max_force)
}

/// Spends `max_force` on the forces in order: each gets what the ones before it left over.
///
/// Put avoidance first. A force that always uses the whole budget starves those after it.
///
/// ```
/// use jaywalk::{Vec2, steering::blend_by_priority};
/// let force = blend_by_priority([Vec2::X * 6.0, Vec2::Y * 8.0], 10.0);
/// assert_eq!(force, Vec2::new(6.0, 4.0));
/// ```
pub fn blend_by_priority(forces: impl IntoIterator<Item = Vec2>, max_force: f32) -> Vec2 {
    let mut budget = max_force;
    let spend = |force: Vec2| {
        let granted = force.clamp_length_max(budget);
        budget = (budget - granted.length()).max(0.0);
        granted
    };
    forces.into_iter().map(spend).sum()
}
