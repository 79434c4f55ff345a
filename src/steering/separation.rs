use glam::Vec2;
use rayon::prelude::*;

use super::{Crowding, NeighbourGrid, Roster, layer::SORTED_PER_TASK, pressure::Pressure};

/// The stiffness that parts a crowd firmly without jitter, per second.
pub const DEFAULT_STIFFNESS: f32 = 6.0;
/// Circles per task. One task's worth is not shared between threads.
pub(super) const CIRCLES_PER_TASK: usize = 2048;

/// A round body to keep apart from others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    /// Its centre, in metres.
    pub position: Vec2,
    /// In metres.
    pub radius: f32,
    /// A fixed body pushes, but is never moved.
    pub fixed: bool,
}

impl Circle {
    /// A body that can be pushed.
    pub fn new(position: Vec2, radius: f32) -> Self {
        Self { position, radius, fixed: false }
    }

    /// A body that never moves.
    pub fn fixed(position: Vec2, radius: f32) -> Self {
        Self { position, radius, fixed: true }
    }
}

/// Removes the share `min(1, stiffness * dt)` of every overlap: half from each body, or all from
/// the one that is not fixed.
///
/// Pushes are summed first and applied together, so list order does not matter. Bodies on the very
/// same point part in a direction worked out from their indices. Call it once a step, after
/// everybody has walked. A [`Separator`] does the same without allocating each time.
///
/// ```
/// use jaywalk::{Vec2, steering::{Circle, DEFAULT_STIFFNESS, separate_bodies}};
/// let mut pair = [Circle::new(Vec2::ZERO, 10.0), Circle::new(Vec2::new(10.0, 0.0), 10.0)];
/// separate_bodies(&mut pair, 1.0 / 30.0, DEFAULT_STIFFNESS);
/// assert!((pair[0].position.x + 1.0).abs() < 1e-6 && (pair[1].position.x - 11.0).abs() < 1e-6);
/// ```
pub fn separate_bodies(bodies: &mut [Circle], dt: f32, stiffness: f32) {
    let mut separator = Separator::default();
    let pushes = separator.pushes(bodies, &[], dt, stiffness);
    for (body, push) in bodies.iter_mut().zip(pushes) {
        body.position += push.shift;
    }
}

/// What its neighbours do to one circle in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Push {
    /// How far they move it, in metres.
    pub shift: Vec2,
    /// How hard it presses on those ahead of it.
    pub crowding: Crowding,
}

/// [`separate_bodies`] with its memory kept between steps, and with crowding measured on the way.
#[derive(Clone, Debug, Default)]
pub struct Separator {
    grid: NeighbourGrid,
    /// In the order of the grid, and then none, for the circles that are not in it.
    sorted: Vec<Push>,
    pushes: Vec<Push>,
}

impl Separator {
    /// The push on each circle. `headings` holds the unit vector along which each of the first
    /// circles wants to walk; the others, and those with a zero heading, feel no crowding.
    pub fn pushes(&mut self, circles: &[Circle], headings: &[Vec2], dt: f32, stiffness: f32) -> &[Push] {
        let mut pushes = std::mem::take(&mut self.pushes);
        let (sorted, places) = self.sorted_pushes(circles, headings, dt, stiffness);
        let each = places.par_iter().with_min_len(SORTED_PER_TASK).map(|&place| sorted[place as usize]);
        each.collect_into_vec(&mut pushes);
        self.pushes = pushes;
        &self.pushes
    }

    /// The same in an order of their own, and each circle's place in that. It saves a pass over a crowd.
    pub(crate) fn sorted_pushes(
        &mut self,
        circles: &[Circle],
        headings: &[Vec2],
        dt: f32,
        stiffness: f32,
    ) -> (&[Push], &[u32]) {
        let is_thin = sort_for_overlaps(&mut self.grid, circles, 0.0);
        let (grid, share) = (&self.grid, share_in(dt, stiffness));
        self.sorted.resize(grid.layers.iter().map(|layer| layer.entries.len()).sum::<usize>() + 1, Push::default());
        let mut rest = &mut self.sorted[..];
        for layer in &grid.layers {
            let pushes;
            (pushes, rest) = rest.split_at_mut(layer.entries.len());
            if layer.entries.iter().all(|entry| entry.is_fixed()) {
                pushes.fill(Push::default());
                continue;
            }
            let tasks = layer.entries.par_chunks(CIRCLES_PER_TASK).zip(pushes.par_chunks_mut(CIRCLES_PER_TASK));
            let pressure = Pressure { grid, home: layer, headings, share, is_thin };
            tasks.for_each(|(entries, pushes)| pressure.on(entries, pushes));
        }
        rest.fill(Push::default());
        (&self.sorted, self.grid.places(circles.len()))
    }

    /// The same as [`pushes`](Self::pushes) but for rounding, if the lists of `roster` pay. It leaves the
    /// [`grid`](Self::grid) out of date.
    pub(crate) fn listed_pushes(
        &mut self,
        roster: &mut Roster,
        circles: &[Circle],
        headings: &[Vec2],
        dt: f32,
        stiffness: f32,
    ) -> Option<&[Push]> {
        roster
            .press(circles, headings, share_in(dt, stiffness), &mut self.grid, &mut self.pushes)
            .then_some(&self.pushes)
    }

    /// The circles of the last call to [`pushes`](Self::pushes).
    pub fn grid(&self) -> &NeighbourGrid {
        &self.grid
    }
}

/// The share of an overlap that is taken out in `dt` seconds.
fn share_in(dt: f32, stiffness: f32) -> f32 {
    (stiffness * dt).min(1.0)
}

/// Sorts `circles` into cells of at least `least_cell` metres, and says whether they are thinly spread. If so
/// they get wide cells, since a search would have to go through many narrow ones.
pub(super) fn sort_for_overlaps(grid: &mut NeighbourGrid, circles: &[Circle], least_cell: f32) -> bool {
    /// With more circles in a wide cell, they are not thinly spread after all, but in clumps.
    const CLUMPED: f32 = 3.0;
    let is_thin = wide_cell(circles).is_some_and(|cell| {
        grid.rebuild(circles, cell);
        grid.layers.iter().all(|layer| layer.is_tiny() || layer.company() < CLUMPED)
    });
    if !is_thin {
        grid.rebuild(circles, least_cell);
    }
    is_thin
}

/// Metres across a cell that would hold about one of the `circles`, if that is much more than their size.
fn wide_cell(circles: &[Circle]) -> Option<f32> {
    /// Circles that tell how far all are spread, and the fewest that are worth asking.
    const SAMPLE: usize = 64;
    const FEWEST: usize = 1000;
    /// The widths of a wide cell, in radii.
    const WIDE: std::ops::Range<f32> = 5.0..16.0;
    let radius = circles.first().filter(|_| circles.len() >= FEWEST)?.radius;
    let sample = circles.iter().step_by(circles.len() / SAMPLE).map(|circle| circle.position);
    let (low, high) = sample.fold((Vec2::MAX, Vec2::MIN), |(low, high), place| (low.min(place), high.max(place)));
    let spacing = ((high - low).element_product() / circles.len() as f32).sqrt();
    (spacing > WIDE.start * radius).then(|| spacing.min(WIDE.end * radius))
}
