//! The rule of separation itself, for as many circles at a time as the processor has lanes.

use fearless_simd::{f32x4, prelude::*};
use glam::Vec2;

use super::{Crowding, Push, give_way, layer::Entry};

/// Lanes in a block. Numbers are quick to move only within one.
pub(super) const BLOCK: usize = 4;

/// A circle in each lane.
pub(super) struct Circles<S: Simd> {
    position: [S::f32s; 2],
    radius: S::f32s,
    share: S::f32s,
}

/// Circles, and what presses on them.
pub(super) struct Lanes<S: Simd> {
    own: Circles<S>,
    heading: [S::f32s; 2],
    shift: [S::f32s; 2],
    pressing: S::f32s,
    /// How many circles it has met on its very point.
    twins: <S::mask32s as SimdMask<S>>::Ints,
}

impl<S: Simd> Circles<S> {
    /// The `entry` of each lane.
    #[inline(always)]
    pub fn by_lane(simd: S, entry: impl Fn(usize) -> Entry) -> Self {
        Self {
            position: [
                S::f32s::from_fn(simd, |it| entry(it).position.x),
                S::f32s::from_fn(simd, |it| entry(it).position.y),
            ],
            radius: S::f32s::from_fn(simd, |lane| entry(lane).radius),
            share: S::f32s::from_fn(simd, |lane| entry(lane).share),
        }
    }

    /// The same for all lanes.
    #[inline(always)]
    fn by_all(simd: S, &Entry { position, radius, share, .. }: &Entry) -> Self {
        let all = |number: f32| S::f32s::splat(simd, number);
        Self { position: [all(position.x), all(position.y)], radius: all(radius), share: all(share) }
    }

    /// One for the lanes of the `low` half and one for the others. With only one block, the two must be the same.
    #[inline(always)]
    fn by_halves(simd: S, low: &Entry, high: &Entry) -> Self {
        let blocks = |it: &Entry| {
            S::f32s::block_splat(f32x4::from_slice(simd, &[it.position.x, it.position.y, it.radius, it.share]))
        };
        let is_low = S::mask32s::from_bitmask(simd, (1 << (S::f32s::LEN / 2)) - 1);
        let both = is_low.select(blocks(low), blocks(high));
        let spread = |number: usize| {
            let source = |byte: usize| (number * size_of::<f32>() + byte % size_of::<f32>()) as u8;
            both.swizzle_dyn_within_blocks(<S::f32s as Bytes>::Bytes::from_fn(simd, source))
        };
        Self { position: [spread(0), spread(1)], radius: spread(2), share: spread(3) }
    }
}

impl<S: Simd> Lanes<S> {
    /// The `entry` of each lane, with nothing pressing on it yet. `headings` is by index, and may be short.
    #[inline(always)]
    pub fn new(simd: S, entry: impl Fn(usize) -> Entry, headings: &[Vec2]) -> Self {
        let heading = |lane: usize| headings.get(entry(lane).index as usize).unwrap_or(&Vec2::ZERO);
        let zero = S::f32s::splat(simd, 0.0);
        Self {
            heading: [S::f32s::from_fn(simd, |lane| heading(lane).x), S::f32s::from_fn(simd, |lane| heading(lane).y)],
            own: Circles::by_lane(simd, entry),
            shift: [zero; 2],
            pressing: zero,
            twins: S::mask32s::splat(simd, false).to_vector(),
        }
    }

    /// From `other` to each lane, and the square of that, in metres.
    #[inline(always)]
    fn away_from(&self, other: &Circles<S>) -> ([S::f32s; 2], S::f32s) {
        let (x, y) = (self.own.position[0] - other.position[0], self.own.position[1] - other.position[1]);
        ([x, y], x * x + y * y)
    }

    /// The lanes in `mask` on whose very point `other` is. It counts them.
    #[inline(always)]
    pub fn count_twins(&mut self, other: &Circles<S>, mask: S::mask32s) -> S::mask32s {
        let coincide = self.away_from(other).1.simd_eq(0.0) & mask;
        self.twins -= coincide.to_vector();
        coincide
    }

    /// The rule: `overlap * its share * direction away from it`, for the lanes in `mask`.
    #[inline(always)]
    pub fn meet(&mut self, simd: S, other: &Circles<S>, mask: S::mask32s) {
        let (([x, y], squared), zero) = (self.away_from(other), S::f32s::splat(simd, 0.0));
        let distance = squared.sqrt();
        // By the square, so that the division need not wait for the root.
        let per_metre = distance * (S::f32s::splat(simd, 1.0) / (squared + 1e-30));
        let overlap = mask.select((self.own.radius + other.radius - distance).max(zero), zero);
        let moved = overlap * other.share * per_metre;
        self.shift = [self.shift[0] + x * moved, self.shift[1] + y * moved];
        self.pressing += overlap * give_way::weight::<S>(x * self.heading[0] + y * self.heading[1], per_metre);
    }

    /// Each half of the lanes meets all of its own run.
    #[inline(always)]
    pub fn meet_all(&mut self, simd: S, [low, high]: [&[Entry]; 2]) {
        let all = S::mask32s::splat(simd, true);
        for (low, high) in low.iter().zip(high) {
            let other = Circles::by_halves(simd, low, high);
            self.count_twins(&other, all);
            self.meet(simd, &other, all);
        }
    }

    /// The lanes in `mask` meet circles that are mostly out of reach.
    #[inline(always)]
    pub fn meet_few(&mut self, simd: S, others: &[Entry], mask: S::mask32s) {
        for other in others {
            let other = Circles::by_all(simd, other);
            let (touching, apart) = (self.own.radius + other.radius, !self.count_twins(&other, mask));
            if (self.away_from(&other).1.simd_lt(touching * touching) & apart & mask).any_true() {
                self.meet(simd, &other, mask);
            }
        }
    }

    /// Whether any has met more than so `many` circles on its very point.
    #[inline(always)]
    pub fn has_more_twins_than(&self, many: i32) -> bool {
        self.twins.simd_gt(many).any_true()
    }

    /// Adds a shift to each lane, in metres.
    #[inline(always)]
    pub fn shift_by(&mut self, simd: S, shifts: &[Vec2]) {
        self.shift[0] += S::f32s::from_fn(simd, |lane| shifts[lane].x);
        self.shift[1] += S::f32s::from_fn(simd, |lane| shifts[lane].y);
    }

    /// Writes the `pushes` of the first lanes, which take out this `share` of their overlaps.
    #[inline(always)]
    pub fn finish(self, simd: S, share: f32, pushes: &mut [Push]) {
        let Self { own, shift: [x, y], heading: [ahead_x, ahead_y], pressing, .. } = self;
        let crowding = pressing / own.radius;
        let slip = (ahead_x * y - ahead_y * x) * give_way::slip::<S>(crowding, share);
        let (x, y) = (x * share - ahead_y * slip, y * share + ahead_x * slip);
        let (is_fixed, zero) = (own.share.simd_eq(Entry::FIXED), S::f32s::splat(simd, 0.0));
        let (x, y, crowding) = (is_fixed.select(zero, x), is_fixed.select(zero, y), is_fixed.select(zero, crowding));
        for (lane, push) in pushes.iter_mut().enumerate() {
            *push = Push { shift: Vec2::new(x[lane], y[lane]), crowding: Crowding(crowding[lane]) };
        }
    }
}
