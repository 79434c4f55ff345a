use std::ops::Range;

use glam::Vec2;

use super::Circle;

/// With this few circles, looking at all of them beats sorting them.
const TOO_FEW_TO_SORT: usize = 24;
/// Spare entries after the last, so that SIMD loads never run off the end.
pub(super) const PADDING: usize = 8;

/// Finds the circles near a place.
///
/// Circles are sorted into one layer per doubling of radius, so a huge one does not coarsen the
/// cells of the rest. Cells wrap round a table sized by the count, so a far-away one costs nothing.
#[derive(Clone, Debug, Default)]
pub struct NeighbourGrid {
    pub(super) layers: Vec<Layer>,
}

/// Circles of like size, stored column-wise in the order of their cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub index: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub radius: Vec<f32>,
    /// The share of an overlap that the *other* circle gives up: a half, or all if this is fixed.
    pub share: Vec<f32>,
    largest: f32,
    cells_per_metre: f32,
    /// Columns and rows of cells that fit in the table.
    table_size: Vec2,
    /// Slots from one row of cells to the next.
    stride: u32,
    /// Slots in the table, less one.
    mask: u32,
    /// Where each slot's circles begin.
    starts: Vec<u32>,
    /// The caller's index and the slot of each circle, before sorting.
    members: Vec<(u32, u32)>,
}

impl NeighbourGrid {
    /// Sorts `circles` into the grid. Cells are at least `least_cell` metres wide: pass about the
    /// size of a typical search, or 0 when looking only for overlaps. Circles without a radius are left out.
    pub fn rebuild(&mut self, circles: &[Circle], least_cell: f32) {
        let (least, most) = circles.iter().fold((f32::MAX, 0.0), |(least, most), circle| {
            (
                if circle.radius < least { circle.radius } else { least },
                if circle.radius > most { circle.radius } else { most },
            )
        });
        self.layers.resize_with(self.layers.len().max(1), Layer::default);
        for layer in &mut self.layers {
            layer.members.clear();
            layer.largest = 0.0;
        }
        if least > 0.0 && most < 2.0 * least.max(least_cell / 4.0) {
            self.layers[0].members.extend((0..circles.len() as u32).map(|index| (index, 0)));
            self.layers[0].largest = most;
        } else {
            self.share_out(circles, least_cell);
        }
        for layer in &mut self.layers {
            layer.sort(circles, least_cell);
        }
    }

    /// Gives each circle to the layer for its size.
    fn share_out(&mut self, circles: &[Circle], least_cell: f32) {
        let sized = || (0..).zip(circles).filter(|entry: &(u32, &Circle)| entry.1.radius > 0.0);
        let smallest =
            sized().fold(f32::MAX, |least, (_, circle)| if circle.radius < least { circle.radius } else { least });
        let scale = 1.0 / smallest.max(least_cell / 4.0).max(1e-9);
        for (index, circle) in sized() {
            let doublings = ((circle.radius * scale) as u32).max(1).ilog2() as usize;
            if doublings >= self.layers.len() {
                self.layers.resize_with(doublings + 1, Layer::default);
            }
            let layer = &mut self.layers[doublings];
            layer.members.push((index, 0));
            layer.largest = layer.largest.max(circle.radius);
        }
    }

    /// Calls `visit` once with the index of each circle whose bounding square meets the box that
    /// reaches `extent` from `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(usize)) {
        for layer in &self.layers {
            layer.runs(centre, extent, |run| {
                for at in run {
                    let beyond = (Vec2::new(layer.x[at], layer.y[at]) - centre).abs() - extent;
                    if beyond.x.max(beyond.y) <= layer.radius[at] {
                        visit(layer.index[at] as usize);
                    }
                }
            });
        }
    }
}

impl Layer {
    /// Rounds by adding a number so large that the fraction drops off, because `round` is a library
    /// call on plain x86-64. Cells wrap round after 2^32, as the table does anyway.
    #[inline]
    fn cell(&self, metres: f32) -> i32 {
        const SHIFT: f64 = (3u64 << 51) as f64;
        (f64::from(metres * self.cells_per_metre) + SHIFT).to_bits() as i32
    }

    #[inline]
    fn slot(&self, column: i32, row: i32) -> u32 {
        (row as u32).wrapping_mul(self.stride).wrapping_add(column as u32) & self.mask
    }

    fn sort(&mut self, circles: &[Circle], least_cell: f32) {
        let count = self.members.len();
        if count == 0 {
            return;
        }
        let slots = if count <= TOO_FEW_TO_SORT { 1 } else { (count + count / 4).next_power_of_two() };
        (self.mask, self.stride) = (slots as u32 - 1, slots.isqrt() as u32 | 1);
        self.table_size = Vec2::new(self.stride as f32, (self.mask / self.stride) as f32);
        self.cells_per_metre = 1.0 / (2.0 * self.largest).max(least_cell).max(1e-9);
        self.starts.clear();
        self.starts.resize(slots + 2, 0);
        let mut members = std::mem::take(&mut self.members);
        for (index, slot) in &mut members {
            let at = circles[*index as usize].position;
            *slot = self.slot(self.cell(at.x), self.cell(at.y));
            self.starts[*slot as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.index.resize(count + PADDING, 0);
        for column in [&mut self.x, &mut self.y, &mut self.radius, &mut self.share] {
            column.resize(count + PADDING, 0.0);
        }
        // Filling a slot moves its start up to that of the next, which is why they were counted two on.
        for &(index, slot) in &members {
            let (next, circle) = (&mut self.starts[slot as usize + 1], &circles[index as usize]);
            let at = *next as usize;
            *next += 1;
            self.index[at] = index;
            (self.x[at], self.y[at], self.radius[at]) = (circle.position.x, circle.position.y, circle.radius);
            self.share[at] = if circle.fixed { 1.0 } else { 0.5 };
        }
        self.members = members;
    }

    /// Calls `visit` with stretches of the columns that between them hold, once each, all circles
    /// that may reach into the box.
    #[inline(always)]
    pub fn runs(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(Range<usize>)) {
        let count = self.members.len();
        if count == 0 {
            return;
        }
        let (low, high) = (centre - extent - self.largest, centre + extent + self.largest);
        let across = (high * self.cells_per_metre - low * self.cells_per_metre) + 2.0;
        // A box that would wrap round the table onto itself takes in everything.
        let fits = across.cmplt(self.table_size).all();
        let (left, mut row) = (self.cell(low.x), self.cell(low.y));
        let columns = (self.cell(high.x).wrapping_sub(left) as u32).wrapping_add(1);
        let end_row = if fits { self.cell(high.y).wrapping_add(1) } else { row };
        let start = |slot: u32| self.starts[slot as usize] as usize;
        let mut left_over = (!fits).then_some(0..count);
        // With `visit` called in just one place it is inlined, and its sums stay in registers.
        while row != end_row || left_over.is_some() {
            visit(left_over.take().unwrap_or_else(|| {
                let first = self.slot(left, row);
                row = row.wrapping_add(1);
                if first + columns <= self.mask + 1 {
                    return start(first)..start(first + columns);
                }
                left_over = Some(0..start((first + columns) & self.mask));
                start(first)..count
            }));
        }
    }
}
