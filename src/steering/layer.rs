//! One layer of a [`NeighbourGrid`](super::NeighbourGrid): circles of like size, sorted by their cells.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec2;
use rayon::prelude::*;

use super::Circle;

/// With this few circles, looking at all of them beats sorting them.
const TOO_FEW_TO_SORT: usize = 24;
/// Circles in one task of sorting. One task's worth is not shared between threads.
pub(super) const SORTED_PER_TASK: usize = 8192;

/// A circle in a layer.
#[derive(Clone, Copy, Debug, Default)]
// In this order, so that its four numbers are fetched at once.
#[repr(C)]
pub(super) struct Entry {
    pub position: Vec2,
    pub radius: f32,
    /// The share of an overlap that the *other* circle gives up: a half, or all if this is fixed.
    pub share: f32,
    /// In the caller's list.
    pub index: u32,
}

impl Entry {
    /// The `share` of a fixed circle.
    pub const FIXED: f32 = 1.0;

    /// That of the circle with this `index`.
    #[inline(always)]
    pub fn of(circles: &[Circle], index: u32) -> Self {
        let Circle { position, radius, fixed } = circles[index as usize];
        Self { position, radius, share: [0.5, Self::FIXED][usize::from(fixed)], index }
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.share == Self::FIXED
    }
}

/// Slots that follow each other.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    first: u32,
    count: u32,
}

/// Circles of like size, in the order of their cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub entries: Vec<Entry>,
    /// The radius of the largest, in metres.
    pub largest: f32,
    cells_per_metre: f32,
    /// Columns and rows of cells that fit in the table.
    table_size: Vec2,
    /// Slots from one row of cells to the next.
    stride: u32,
    /// Slots in the table, less one.
    mask: u32,
    /// Where each slot's circles begin.
    starts: Vec<u32>,
    /// The caller's index of each of its circles, in order. It is empty if it has them all.
    pub members: Vec<u32>,
    /// For each of those: its slot, and in the end its place among the `entries`.
    pub places: Vec<u32>,
    /// How many come before it in its slot.
    ranks: Vec<u32>,
    order: Order,
}

/// Which member of a layer each entry is, while they are being sorted. Any task can write anywhere in it.
#[derive(Debug, Default)]
struct Order(Vec<AtomicU32>);

impl Clone for Order {
    fn clone(&self) -> Self {
        Self::default()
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

    /// Sorts its `count` members. `index_of` gives each one's index among the `circles`.
    pub fn sort(&mut self, circles: &[Circle], index_of: impl Fn(u32) -> u32 + Sync, count: usize, least_cell: f32) {
        let entry = |member: u32| Entry::of(circles, index_of(member));
        self.entries.resize(count, Entry::default());
        self.places.resize(count, 0);
        let slots = if self.is_tiny() { 1 } else { (count + count / 4).next_power_of_two() };
        (self.mask, self.stride) = (slots as u32 - 1, slots.isqrt() as u32 | 1);
        self.table_size = Vec2::new(self.stride as f32, (self.mask / self.stride) as f32);
        self.cells_per_metre = 1.0 / (2.0 * self.largest).max(least_cell).max(1e-9);
        self.starts.clear();
        if self.is_tiny() {
            self.starts.extend([0, count as u32]);
            let each = self.entries.iter_mut().zip(&mut self.places).zip(0..);
            return each.for_each(|((own, place), member)| (*own, *place) = (entry(member), member));
        }
        self.starts.resize(slots + 1, 0);
        let mut places = std::mem::take(&mut self.places);
        places.par_chunks_mut(SORTED_PER_TASK).enumerate().for_each(|(task, slots)| {
            self.find_slots(slots, (task * SORTED_PER_TASK) as u32, circles, &index_of);
        });
        self.places = places;
        self.count_out();
        let tasks = (self.entries.par_chunks_mut(SORTED_PER_TASK), self.order.0.par_chunks(SORTED_PER_TASK));
        tasks.into_par_iter().for_each(|(entries, order)| {
            entries.iter_mut().zip(order).for_each(|(own, member)| *own = entry(member.load(Relaxed)));
        });
    }

    /// Writes the `slots` of its members from the `first` on.
    #[inline(never)]
    fn find_slots(&self, slots: &mut [u32], first: u32, circles: &[Circle], index_of: impl Fn(u32) -> u32) {
        for (slot, member) in slots.iter_mut().zip(first..) {
            *slot = self.slot_at(circles[index_of(member) as usize].position);
        }
    }

    /// A counting sort: it turns each member's slot into its place among the entries.
    fn count_out(&mut self) {
        self.order.0.resize_with(self.places.len(), AtomicU32::default);
        let (places, starts, order) = (&mut self.places[..], &mut self.starts[..], &self.order.0[..]);
        let counts = &mut starts[1..];
        self.ranks.clear();
        self.ranks.extend(places.iter().map(|&slot| {
            let count = &mut counts[slot as usize];
            std::mem::replace(count, *count + 1)
        }));
        let mut total = 0;
        for start in counts {
            total += *start;
            *start = total;
        }
        let tasks = (places.par_chunks_mut(SORTED_PER_TASK), self.ranks.par_chunks(SORTED_PER_TASK));
        tasks.into_par_iter().enumerate().for_each(|(task, (slots, ranks))| {
            for ((slot, rank), member) in slots.iter_mut().zip(ranks).zip((task * SORTED_PER_TASK) as u32..) {
                *slot = starts[*slot as usize] + rank;
                order[*slot as usize].store(member, Relaxed);
            }
        });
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

    /// The first few of `entries`, which follow each other in this layer, and the slots that they are in.
    #[inline(always)]
    pub fn group<'a>(&self, mut entries: &'a [Entry]) -> (&'a [Entry], Slots) {
        let first = self.slot_at(entries[0].position);
        loop {
            let count = self.slot_at(entries[entries.len() - 1].position) - first + 1;
            // The three rows round them must not reach round the table onto themselves.
            if 2 * self.stride + count + 2 <= self.mask || self.is_tiny() {
                return (entries, Slots { first, count });
            }
            entries = &entries[..entries.len() / 2];
        }
    }

    /// Calls `visit` with runs of circles that between them hold, once each, all that may touch those of a [`group`](Self::group).
    #[inline(always)]
    pub fn runs_round(&self, Slots { first, count }: Slots, visit: impl FnMut(&[Entry])) {
        let corner = first.wrapping_sub(self.stride + 1);
        self.runs_in(Slots { first: corner, count: count + 2 }, Some(3).filter(|_| !self.is_tiny()), visit);
    }

    /// The same for each half of the `group`, in pairs of equally long runs, which are shorter than those of the
    /// whole. There are none where the table wraps round.
    #[inline(always)]
    pub fn runs_round_halves(&self, group: &[Entry], Slots { first, count }: Slots) -> Option<[[&[Entry]; 2]; 3]> {
        let (corner, columns) = (first.checked_sub(self.stride + 1)?, count + 2);
        if columns > self.stride || corner + 2 * self.stride + columns > self.mask {
            return None;
        }
        let column_of = |member: usize| self.slot_at(group[member].position) - first + 1;
        let (low_end, high_start) = (column_of(group.len() / 2 - 1) + 2, column_of(group.len() / 2) - 1);
        let mut pairs = [[&[][..]; 2]; 3];
        for (pair, row) in pairs.iter_mut().zip(0..) {
            let start = |column: u32| self.starts[(corner + row * self.stride + column) as usize] as usize;
            let (from, to) = (start(0), start(columns));
            let length = (start(low_end) - from).max(to - start(high_start));
            *pair = [&self.entries[from..from + length], &self.entries[to - length..to]];
        }
        Some(pairs)
    }

    /// Calls `visit` with runs that hold, once each, all that may reach into the box.
    #[inline(always)]
    pub fn runs(&self, centre: Vec2, extent: Vec2, visit: impl FnMut(&[Entry])) {
        if self.entries.is_empty() {
            return;
        }
        let (low, high) = (centre - extent - self.largest, centre + extent + self.largest);
        let across = (high * self.cells_per_metre - low * self.cells_per_metre) + 2.0;
        // A box that would wrap round the table onto itself takes in everything.
        let fits = across.cmplt(self.table_size).all();
        let cells = |from: f32, to: f32| (self.cell(to).wrapping_sub(self.cell(from)) as u32).wrapping_add(1);
        let lowest = Slots { first: self.slot_at(low), count: cells(low.x, high.x) };
        self.runs_in(lowest, fits.then_some(cells(low.y, high.y)), visit);
    }

    /// The same for so many `rows` of slots from the `lowest` up, or with no number for the whole table.
    #[inline(always)]
    fn runs_in(&self, lowest: Slots, rows: Option<u32>, mut visit: impl FnMut(&[Entry])) {
        let Slots { first: mut slot, count } = lowest;
        let (mut rows_left, mut left_over) = rows.map_or((0, &self.entries[..]), |rows| (rows, &[]));
        // With `visit` called in just one place it is inlined.
        while rows_left > 0 || !left_over.is_empty() {
            let mut run = std::mem::take(&mut left_over);
            if run.is_empty() {
                rows_left -= 1;
                // In a thin crowd the rows are long enough to run into each other.
                [run, left_over] = self.in_slots(slot, if rows_left > 0 { self.stride.min(count) } else { count });
                slot = slot.wrapping_add(self.stride);
            }
            visit(run);
        }
    }
}
