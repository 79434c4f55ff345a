//! How finely a step has to be cut for fast bodies.

use super::Chassis;

/// The longest Rapier step in seconds, and the most of them in one step.
pub(crate) const LONGEST_SUBSTEP: f32 = 1.0 / 45.0;
pub(crate) const MOST_SUBSTEPS: f32 = 64.0;

impl Chassis {
    /// Its speed, measured by its own size.
    #[inline]
    pub(crate) fn half_widths_a_second(&self) -> f32 {
        /// Metres of half width below which a body counts as no thinner.
        const THINNEST: f32 = 0.6;
        self.velocity.length() / self.shape.half.min_element().max(THINNEST)
    }
}

/// The pieces in which to take a step of `dt` seconds. Two fast bodies are never swept against each other,
/// so none may move far in one Rapier step, or between two looks for contacts. Nor may one take more than
/// `longest` seconds.
pub(crate) fn substeps(half_widths_a_second: impl Iterator<Item = f32>, dt: f32, longest: f32) -> u8 {
    let fastest = half_widths_a_second.fold(0.0, f32::max);
    (dt * (2.0 * fastest).max(1.0 / longest)).ceil().clamp(1.0, MOST_SUBSTEPS) as u8
}
