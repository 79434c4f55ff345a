use wide::f32x4;

/// The overlap with those ahead, in radii, at which a walker stops walking altogether.
const FULL_STOP: f32 = 0.18;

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
}

/// How much an overlap counts, given the cosine between the walker's heading and the neighbour.
/// Those at its shoulders count in full, or walkers would wedge each other apart.
#[inline]
pub(super) fn pressing(overlap: f32x4, ahead: f32x4) -> f32x4 {
    overlap * (ahead * 3.0).fast_max(f32x4::ZERO).fast_min(f32x4::ONE)
}
