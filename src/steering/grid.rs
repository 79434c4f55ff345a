use glam::Vec2;
use rayon::prelude::*;

use super::Circle;

/// With this few circles, looking at all of them beats sorting them.
const TOO_FEW_TO_SORT: usize = 24;
/// Circles in one task of sorting. One task's worth is not shared between threads.
pub(super) const SORTED_PER_TASK: usize = 16_384;

/// Finds the circles near a place.
///
/// Circles are sorted into one layer per doubling of radius, so a huge one does not coarsen the
/// cells of the rest. Cells wrap round a table sized by the count, so a far-away one costs nothing.
#[derive(Clone, Debug, Default)]
pub struct NeighbourGrid {
    pub(super) layers: Vec<Layer>,
}

/// A circle in a layer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub position: Vec2,
    pub radius: f32,
    /// The share of an overlap that the *other* circle gives up: a half, or all if this is fixed.
    pub share: f32,
    /// In the caller's list.
    pub index: u32,
}

impl Entry {
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.share == 1.0
    }
}

/// Circles of like size, in the order of their cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub entries: Vec<Entry>,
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
    /// In the caller's order: its index of each circle, and that circle's place among the `entries`.
    pub members: Vec<(u32, u32)>,
    /// The caller's index of each entry.
    order: Vec<u32>,
    /// For each member, how many come before it in its slot.
    ranks: Vec<u32>,
}

impl NeighbourGrid {
    /// Sorts `circles` into the grid. Cells are at least `least_cell` metres wide: pass about the
    /// size of a typical search, or 0 when looking only for overlaps. Circles without a radius are left out.
    pub fn rebuild(&mut self, circles: &[Circle], least_cell: f32) {
        // Positive floats are in the order of their bits, and integers can be compared several at a time.
        let radii = circles.iter().map(|circle| circle.radius.to_bits() as i32);
        let (least, most) = radii.fold((i32::MAX, 0), |(least, most), bits| (least.min(bits), most.max(bits)));
        let [least, most] = [least, most].map(|bits| f32::from_bits(bits as u32));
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

    #[inline]
    fn slot_at(&self, place: Vec2) -> u32 {
        self.slot(self.cell(place.x), self.cell(place.y))
    }

    /// Whether it has so few circles that they all share one cell.
    pub fn is_tiny(&self) -> bool {
        self.entries.len() <= TOO_FEW_TO_SORT
    }

    fn sort(&mut self, circles: &[Circle], least_cell: f32) {
        let count = self.members.len();
        self.entries.resize(count, Entry::default());
        if count == 0 {
            return;
        }
        let slots = if self.is_tiny() { 1 } else { (count + count / 4).next_power_of_two() };
        (self.mask, self.stride) = (slots as u32 - 1, slots.isqrt() as u32 | 1);
        self.table_size = Vec2::new(self.stride as f32, (self.mask / self.stride) as f32);
        self.cells_per_metre = 1.0 / (2.0 * self.largest).max(least_cell).max(1e-9);
        self.starts.clear();
        self.starts.resize(slots + 1, 0);
        let mut members = std::mem::take(&mut self.members);
        members.par_chunks_mut(SORTED_PER_TASK).for_each(|members| {
            members.iter_mut().for_each(|(index, slot)| *slot = self.slot_at(circles[*index as usize].position));
        });
        self.members = members;
        self.count_out();
        let tasks = (self.entries.par_chunks_mut(SORTED_PER_TASK), self.order.par_chunks(SORTED_PER_TASK));
        tasks.into_par_iter().for_each(|(entries, order)| {
            for (entry, &index) in entries.iter_mut().zip(order) {
                let Circle { position, radius, fixed } = circles[index as usize];
                *entry = Entry { position, radius, share: if fixed { 1.0 } else { 0.5 }, index };
            }
        });
    }

    /// A counting sort: it turns each member's slot into its place among the entries.
    fn count_out(&mut self) {
        self.order.resize(self.members.len(), 0);
        let (members, starts, order) = (&mut self.members, &mut self.starts[..], &mut self.order[..]);
        self.ranks.clear();
        self.ranks.extend(members.iter().map(|&(_, slot)| {
            let count = &mut starts[slot as usize + 1];
            std::mem::replace(count, *count + 1)
        }));
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        let tasks = (members.par_chunks_mut(SORTED_PER_TASK), self.ranks.par_chunks(SORTED_PER_TASK));
        tasks.into_par_iter().for_each(|(members, ranks)| {
            members.iter_mut().zip(ranks).for_each(|((_, slot), rank)| *slot = starts[*slot as usize] + rank);
        });
        members.iter().for_each(|&(index, place)| order[place as usize] = index);
    }

    /// How many circles a circle shares its slot with, itself included, going by a sample.
    pub fn company(&self) -> f32 {
        const SAMPLE: usize = 64;
        let sample = self.entries.iter().step_by(self.entries.len().div_ceil(SAMPLE).max(1));
        let counts = sample.map(|entry| self.in_slots(self.slot_at(entry.position), 1)[0].len());
        counts.clone().sum::<usize>() as f32 / counts.len().max(1) as f32
    }

    /// The circles in `count` slots from `first` on, in two parts because the table wraps round.
    #[inline(always)]
    fn in_slots(&self, first: u32, count: u32) -> [&[Entry]; 2] {
        let (first, start) = (first & self.mask, |slot: u32| self.starts[slot as usize] as usize);
        if first + count <= self.mask + 1 {
            [&self.entries[start(first)..start(first + count)], &[]]
        } else {
            [&self.entries[start(first)..], &self.entries[..start((first + count) & self.mask)]]
        }
    }

    /// The first few of `entries`, which follow each other in this layer, and runs of circles that between
    /// them hold, once each, all that may touch any of those few.
    #[inline(always)]
    pub fn group_and_runs<'a>(&'a self, mut entries: &'a [Entry]) -> (&'a [Entry], [[&'a [Entry]; 2]; 3]) {
        let (first, mut rows) = (self.slot_at(entries[0].position), [[&[][..]; 2]; 3]);
        if self.is_tiny() {
            rows[0][0] = &self.entries;
            return (entries, rows);
        }
        let width_for = |group: &[Entry]| self.slot_at(group[group.len() - 1].position) - first + 3;
        let mut width = width_for(entries);
        // The three rows must not reach round the table onto themselves.
        while 2 * self.stride + width > self.mask {
            entries = &entries[..entries.len() / 2];
            width = width_for(entries);
        }
        for (row, runs) in (0..).zip(&mut rows) {
            // In a thin crowd they are long enough to run into each other.
            let count = if row < 2 { width.min(self.stride) } else { width };
            *runs = self.in_slots(first.wrapping_sub(self.stride + 1).wrapping_add(row * self.stride), count);
        }
        (entries, rows)
    }

    /// Calls `visit` with runs of circles that between them hold, once each, all that may reach into the box.
    #[inline(always)]
    pub fn runs(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(&[Entry])) {
        if self.entries.is_empty() {
            return;
        }
        let (low, high) = (centre - extent - self.largest, centre + extent + self.largest);
        let across = (high * self.cells_per_metre - low * self.cells_per_metre) + 2.0;
        // A box that would wrap round the table onto itself takes in everything.
        let fits = across.cmplt(self.table_size).all();
        let (left, mut row) = (self.cell(low.x), self.cell(low.y));
        let columns = (self.cell(high.x).wrapping_sub(left) as u32).wrapping_add(1);
        let end_row = if fits { self.cell(high.y).wrapping_add(1) } else { row };
        let mut left_over = if fits { &[][..] } else { &self.entries };
        // With `visit` called in just one place it is inlined.
        while row != end_row || !left_over.is_empty() {
            let mut run = std::mem::take(&mut left_over);
            if run.is_empty() {
                [run, left_over] = self.in_slots(self.slot(left, row), columns);
                row = row.wrapping_add(1);
            }
            visit(run);
        }
    }
}
