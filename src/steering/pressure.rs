//! Separation for circles that have been sorted into a grid.
//!
//! Each circle adds up its neighbours in the same order whoever shares its group, so the result does not go by the processor.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::{
    NeighbourGrid, Push,
    lanes::{BLOCK, Lanes},
    layer::{Entry, Layer, Slots},
};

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
        let (entry, all) = (|lane: usize| group[lane.min(group.len() - 1)], S::mask32s::splat(simd, true));
        let mut lanes = Lanes::new(simd, entry, self.headings);
        let can_halve = group.len() == S::f32s::LEN && S::f32s::LEN > BLOCK;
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
        // Each has met itself.
        if lanes.has_more_twins_than(1) {
            let parted: Vec<_> = (0..S::f32s::LEN).map(|lane| part_twins(self.grid, &entry(lane))).collect();
            lanes.shift_by(simd, &parted);
        }
        lanes.finish(simd, self.share, &mut pushes[..group.len()]);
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
