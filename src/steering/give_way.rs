use fearless_simd::prelude::*;
use glam::Vec2;

/// The overlap with those ahead, in radii, at which a walker stops walking altogether.
const FULL_STOP: f32 = 0.3;
/// How many times more readily a crowded walker yields sideways than backwards.
const SLIPPERINESS: f32 = 3.5;
/// The share of a full step that a crowded walker does not bother to move.
const FRICTION: f32 = 0.05;

/// How much a walker overlaps the bodies ahead of it, in its own radii.
///
/// Plain separation holds only for small crowds: everyone keeps walking, so the pressure in the
/// middle grows with the crowd until it boils. A walker that scales its step by
/// [`pace`](Self::pace) stops pressing instead, and walks on as soon as room opens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Crowding(pub f32);

impl Crowding {
    /// The share of its usual step that the walker should take, from 0 to 1.
    #[inline]
    pub fn pace(self) -> f32 {
        let room = (1.0 - self.0 / FULL_STOP).max(0.0);
        // Squared, so that it eases into the stop and does not chatter round it.
        room * room
    }

    /// What is left of `stride`, a walker's step and push together, once it stands its ground.
    /// Without this a packed crowd creeps, and now and then slips. `full_step` is its speed times
    /// the time step.
    #[inline]
    pub fn settle(self, stride: Vec2, full_step: f32) -> Vec2 {
        let held = FRICTION * full_step * (self.0 * 20.0).min(1.0);
        stride * (1.0 - held / stride.length().max(1e-20)).max(0.0)
    }
}

/// How much an overlap counts, given the metres by which the walker is past the neighbour, and one over
/// their distance. Those at its shoulders count in full, or walkers would wedge each other apart.
#[inline(always)]
pub(super) fn weight<S: Simd>(past: S::f32s, per_metre: S::f32s) -> S::f32s {
    (past * -3.0 * per_metre).max(0.0).min(1.0)
}

/// The share of a sideways overlap by which a walker with so much `crowding` slips aside, beyond the usual
/// `share`. It is what makes a crowd flow round those who have stopped, rather than queue behind them.
#[inline(always)]
pub(super) fn slip<S: Simd>(crowding: S::f32s, share: f32) -> S::f32s {
    (crowding * 8.0).min(1.0) * (SLIPPERINESS * share).min(0.9 - share).max(0.0)
}
