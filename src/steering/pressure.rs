//! The rule of separation itself, for as many circles at a time as the processor has lanes.
//!
//! Each circle adds up its neighbours in the same order whoever shares its group, so the result does not go by the processor.

use fearless_simd::{Level, dispatch, f32x4, prelude::*};
use glam::Vec2;

use super::{
    Crowding, NeighbourGrid, Push, give_way,
    grid::{Entry, Layer, Slots},
};

/// Circles that lie next to each other in the grid, one in each lane, and what presses on them.
struct Lanes<S: Simd> {
    position: [S::f32s; 2],
    radius: S::f32s,
    heading: [S::f32s; 2],
    shift: [S::f32s; 2],
    pressing: S::f32s,
    /// How many circles are on its very point, itself included.
    twins: <S::mask32s as SimdMask<S>>::Ints,
}

/// The circle that each lane is meeting.
struct Met<S: Simd> {
    position: [S::f32s; 2],
    radius: S::f32s,
    share: S::f32s,
}

impl<S: Simd> Met<S> {
    /// Lanes in a block. Numbers are quick to move only within one.
    const BLOCK: usize = 4;

    /// The same for all lanes.
    #[inline(always)]
    fn by_all(simd: S, &Entry { position, radius, share, .. }: &Entry) -> Self {
        let all = |number: f32| S::f32s::splat(simd, number);
        Self { position: [all(position.x), all(position.y)], radius: all(radius), share: all(share) }
    }

    /// One for the lanes of the `low` half and one for the others. Within a block they must be the same.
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
    /// From `other` to each lane, and the square of that, in metres.
    #[inline(always)]
    fn away_from(&self, other: &Met<S>) -> ([S::f32s; 2], S::f32s) {
        let (x, y) = (self.position[0] - other.position[0], self.position[1] - other.position[1]);
        ([x, y], x * x + y * y)
    }

    /// The lanes in `mask` on whose very point `other` is. It counts them.
    #[inline(always)]
    fn count_twins(&mut self, other: &Met<S>, mask: S::mask32s) -> S::mask32s {
        let coincide = self.away_from(other).1.simd_eq(0.0) & mask;
        self.twins -= coincide.to_vector();
        coincide
    }

    /// The rule: `overlap * its share * direction away from it`, for the lanes in `mask`.
    #[inline(always)]
    fn meet(&mut self, simd: S, other: &Met<S>, mask: S::mask32s) {
        let (([x, y], squared), zero) = (self.away_from(other), S::f32s::splat(simd, 0.0));
        let distance = squared.sqrt();
        // By the square, so that the division need not wait for the root.
        let per_metre = distance * (S::f32s::splat(simd, 1.0) / (squared + 1e-30));
        let overlap = mask.select((self.radius + other.radius - distance).max(zero), zero);
        let moved = overlap * other.share * per_metre;
        self.shift = [self.shift[0] + x * moved, self.shift[1] + y * moved];
        self.pressing += overlap * give_way::weight::<S>(x * self.heading[0] + y * self.heading[1], per_metre);
    }

    /// Each half of the lanes meets all of its own run.
    #[inline(always)]
    fn meet_all(&mut self, simd: S, [low, high]: [&[Entry]; 2]) {
        let all = S::mask32s::splat(simd, true);
        for (low, high) in low.iter().zip(high) {
            let other = Met::by_halves(simd, low, high);
            self.count_twins(&other, all);
            self.meet(simd, &other, all);
        }
    }

    /// The lanes in `mask` meet circles that are mostly out of reach.
    #[inline(always)]
    fn meet_few(&mut self, simd: S, others: &[Entry], mask: S::mask32s) {
        for other in others {
            let other = Met::by_all(simd, other);
            let (touching, apart) = (self.radius + other.radius, !self.count_twins(&other, mask));
            if (self.away_from(&other).1.simd_lt(touching * touching) & apart & mask).any_true() {
                self.meet(simd, &other, mask);
            }
        }
    }
}

/// What the circles of one layer of a grid are pushed by.
pub(super) struct Pressure<'a> {
    pub grid: &'a NeighbourGrid,
    pub home: &'a Layer,
    pub headings: &'a [Vec2],
    /// Of an overlap, the share that is taken out in this step.
    pub share: f32,
    /// Whether few of them touch.
    pub is_thin: bool,
}

impl Pressure<'_> {
    /// Writes the `pushes` on some `entries` of its layer that follow each other.
    pub fn on(&self, entries: &[Entry], pushes: &mut [Push]) {
        dispatch!(Level::new(), simd => self.on_groups(simd, entries, pushes));
    }

    #[inline(always)]
    fn on_groups<S: Simd>(&self, simd: S, mut entries: &[Entry], mut pushes: &mut [Push]) {
        while !entries.is_empty() {
            let (group, slots) = self.home.group(&entries[..entries.len().min(S::f32s::LEN)]);
            // The same twice, so that a full group, which nearly all are, is compiled for its known size.
            if group.len() == S::f32s::LEN {
                self.on_group(simd, &group[..S::f32s::LEN], slots, &mut pushes[..S::f32s::LEN]);
            } else {
                self.on_group(simd, group, slots, pushes);
            }
            (entries, pushes) = (&entries[group.len()..], &mut pushes[group.len()..]);
        }
    }

    #[inline(always)]
    fn on_group<S: Simd>(&self, simd: S, group: &[Entry], slots: Slots, pushes: &mut [Push]) {
        let (zero, all) = (S::f32s::splat(simd, 0.0), S::mask32s::splat(simd, true));
        let entry = |lane: usize| &group[lane.min(group.len() - 1)];
        let heading = |lane: usize| self.headings.get(entry(lane).index as usize).unwrap_or(&Vec2::ZERO);
        let mut lanes = Lanes::<S> {
            position: [
                S::f32s::from_fn(simd, |lane| entry(lane).position.x),
                S::f32s::from_fn(simd, |lane| entry(lane).position.y),
            ],
            radius: S::f32s::from_fn(simd, |lane| entry(lane).radius),
            heading: [S::f32s::from_fn(simd, |lane| heading(lane).x), S::f32s::from_fn(simd, |lane| heading(lane).y)],
            shift: [zero; 2],
            pressing: zero,
            twins: (!all).to_vector(),
        };
        let can_halve = group.len() == S::f32s::LEN && S::f32s::LEN > Met::<S>::BLOCK;
        if self.is_thin {
            self.home.runs_round(
                slots,
                #[inline(always)]
                |run| lanes.meet_few(simd, run, all),
            );
        } else if can_halve && let Some(rows) = self.home.runs_round_halves(group, slots) {
            for runs in rows {
                lanes.meet_all(simd, runs);
            }
        } else {
            self.home.runs_round(
                slots,
                #[inline(always)]
                |run| lanes.meet_all(simd, [run; 2]),
            );
        }
        for layer in self.grid.layers.iter().filter(|&layer| !std::ptr::eq(layer, self.home)) {
            if layer.is_tiny() {
                lanes.meet_few(simd, &layer.entries, all);
                continue;
            }
            for (lane, me) in group.iter().enumerate() {
                let only_me = S::mask32s::from_bitmask(simd, 1 << lane);
                layer.runs(
                    me.position,
                    Vec2::splat(me.radius),
                    #[inline(always)]
                    |run| lanes.meet_few(simd, run, only_me),
                );
            }
        }
        let Lanes { shift: [mut x, mut y], heading: [ahead_x, ahead_y], pressing, radius, twins, .. } = lanes;
        if twins.simd_gt(1).any_true() {
            let parted: Vec<_> = (0..S::f32s::LEN).map(|lane| part_twins(self.grid, entry(lane))).collect();
            x += S::f32s::from_fn(simd, |lane| parted[lane].x);
            y += S::f32s::from_fn(simd, |lane| parted[lane].y);
        }
        let crowding = pressing / radius;
        let slip = (ahead_x * y - ahead_y * x) * give_way::slip::<S>(crowding, self.share);
        let (x, y) = (x * self.share - ahead_y * slip, y * self.share + ahead_x * slip);
        let is_fixed = S::f32s::from_fn(simd, |lane| entry(lane).share).simd_eq(Entry::FIXED);
        let (x, y, crowding) = (is_fixed.select(zero, x), is_fixed.select(zero, y), is_fixed.select(zero, crowding));
        for (lane, push) in pushes[..group.len()].iter_mut().enumerate() {
            *push = Push { shift: Vec2::new(x[lane], y[lane]), crowding: Crowding(crowding[lane]) };
        }
    }
}

/// The push from circles on the very same point, which have no direction between them.
#[cold]
fn part_twins(grid: &NeighbourGrid, me: &Entry) -> Vec2 {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let is_twin = |other: &&Entry| other.index != me.index && other.position.distance_squared(me.position) == 0.0;
    let mut shift = Vec2::ZERO;
    for layer in &grid.layers {
        layer.runs(me.position, Vec2::ZERO, |run| {
            for other in run.iter().filter(is_twin) {
                let angle = (f64::from(me.index + other.index) * GOLDEN_ANGLE % std::f64::consts::TAU) as f32;
                let side = if me.index < other.index { -1.0 } else { 1.0 };
                shift += Vec2::from_angle(angle) * side * (me.radius + other.radius) * other.share;
            }
        });
    }
    shift
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::steering::Circle;

    #[test]
    fn the_pushes_are_the_same_to_the_bit_with_few_lanes_and_with_many() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(7);
        for (count, side) in [(10, 2.0), (25, 2.0), (30, 5.0), (60, 3.0), (100, 30.0), (900, 20.0)] {
            let mut circle = |_| Circle::new(Vec2::new(rng.random(), rng.random()) * side, 0.4);
            let (circles, mut grid) = ((0..count).map(&mut circle).collect::<Vec<_>>(), NeighbourGrid::default());
            grid.rebuild(&circles, 0.0);
            let (home, headings) = (&grid.layers[0], vec![Vec2::X; count]);
            let pushes = |level: Level, is_thin| {
                let pressure = Pressure { grid: &grid, home, headings: &headings, share: 0.2, is_thin };
                let mut pushes = vec![Push::default(); count];
                dispatch!(level, simd => pressure.on_groups(simd, &home.entries, &mut pushes));
                pushes
            };
            let plain = pushes(Level::baseline(), false);
            assert!(plain.iter().any(|push| push.shift != Vec2::ZERO));
            assert!([false, true].into_iter().all(|is_thin| pushes(Level::new(), is_thin) == plain), "{count} circles");
        }
    }
}
