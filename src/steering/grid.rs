use glam::Vec2;
use rayon::prelude::*;

use super::{
    Circle,
    layer::{Layer, SORTED_PER_TASK},
};
use crate::quick::{larger, smaller};

/// Finds the circles near a place.
///
/// Circles are sorted into one layer per doubling of radius, so a huge one does not coarsen the
/// cells of the rest. Cells wrap round a table sized by the count, so a far-away one costs nothing.
#[derive(Clone, Debug, Default)]
pub struct NeighbourGrid {
    pub(super) layers: Vec<Layer>,
    /// Whether the first layer has every circle.
    is_one_layer: bool,
    /// The answer of [`places`](Self::places), if not.
    places: Vec<u32>,
}

fn least_and_most_radius(circles: &[Circle]) -> [f32; 2] {
    // Positive floats are in the order of their bits, and integers are quicker to compare.
    let of_task = |circles: &[Circle]| {
        let (mut least, mut most) = (i32::MAX, 0);
        for bits in circles.iter().map(|circle| circle.radius.to_bits() as i32) {
            (least, most) = (least.min(bits), most.max(bits));
        }
        [least, most]
    };
    let both = |one: [i32; 2], other: [i32; 2]| [one[0].min(other[0]), one[1].max(other[1])];
    let bits = circles.par_chunks(SORTED_PER_TASK).map(of_task).reduce(|| [i32::MAX, 0], both);
    bits.map(|bits| f32::from_bits(bits as u32))
}

impl NeighbourGrid {
    /// Sorts `circles` into the grid. Cells are at least `least_cell` metres wide: pass about the
    /// size of a typical search, or 0 when looking only for overlaps. Circles without a radius are left out.
    pub fn rebuild(&mut self, circles: &[Circle], least_cell: f32) {
        self.layers.resize_with(self.layers.len().max(1), Layer::default);
        for layer in &mut self.layers {
            layer.members.clear();
            layer.largest = 0.0;
        }
        let [least, most] = least_and_most_radius(circles);
        self.is_one_layer = least > 0.0 && most < 2.0 * least.max(least_cell / 4.0);
        if self.is_one_layer {
            self.layers.truncate(1);
            self.layers[0].largest = most;
            return self.layers[0].sort(circles, |member| member, circles.len(), least_cell);
        }
        self.share_out(circles, least_cell);
        for layer in &mut self.layers {
            let members = std::mem::take(&mut layer.members);
            layer.sort(circles, |member| members[member as usize], members.len(), least_cell);
            layer.members = members;
        }
    }

    /// The place of each of the `count` circles among the entries of all layers, or just after those if it is left out.
    pub(super) fn places(&mut self, count: usize) -> &[u32] {
        if self.is_one_layer {
            return &self.layers[0].places;
        }
        self.places.clear();
        self.places.resize(count, self.layers.iter().map(|layer| layer.entries.len() as u32).sum());
        let mut before = 0;
        for layer in &self.layers {
            layer
                .members
                .iter()
                .zip(&layer.places)
                .for_each(|(&index, place)| self.places[index as usize] = before + place);
            before += layer.entries.len() as u32;
        }
        &self.places
    }

    /// Gives each circle to the layer for its size.
    fn share_out(&mut self, circles: &[Circle], least_cell: f32) {
        // Without a branch, which would often be guessed wrong.
        let (mut sized, mut count) = (std::mem::take(&mut self.layers[0].members), 0);
        sized.resize(circles.len(), 0);
        for (circle, index) in circles.iter().zip(0..) {
            sized[count] = index;
            count += usize::from(circle.radius > 0.0);
        }
        sized.truncate(count);
        let radius_of = |&index: &u32| circles[index as usize].radius;
        let scale = 1.0 / sized.iter().map(radius_of).fold(f32::MAX, smaller).max(least_cell / 4.0).max(1e-9);
        sized.retain(|index| {
            let doublings = ((radius_of(index) * scale) as u32).max(1).ilog2() as usize;
            if doublings >= self.layers.len() {
                self.layers.resize_with(doublings + 1, Layer::default);
            }
            let layer = &mut self.layers[doublings];
            layer.largest = larger(layer.largest, radius_of(index));
            if doublings > 0 {
                layer.members.push(*index);
            }
            doublings == 0
        });
        self.layers[0].members = sized;
    }

    /// Calls `visit` once with the index of each circle whose bounding square meets the box that
    /// reaches `extent` from `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(usize)) {
        for layer in &self.layers {
            layer.runs(centre, extent, |run| {
                for entry in run {
                    let beyond = (entry.position - centre).abs() - extent;
                    if (beyond.x <= entry.radius) & (beyond.y <= entry.radius) {
                        visit(entry.index as usize);
                    }
                }
            });
        }
    }
}
