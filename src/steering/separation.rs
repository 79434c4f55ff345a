use glam::Vec2;
use rayon::prelude::*;
use wide::f32x4;

use super::{NeighbourGrid, give_way, grid::Layer};

/// The stiffness that parts a crowd firmly without jitter, per second.
pub const DEFAULT_STIFFNESS: f32 = 6.0;
/// Circles per task. Fewer than two tasks' worth are not shared between threads.
const CIRCLES_PER_TASK: usize = 1024;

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
    pub crowding: super::Crowding,
}

/// [`separate_bodies`] with its memory kept between steps, and with crowding measured on the way.
#[derive(Clone, Debug, Default)]
pub struct Separator {
    grid: NeighbourGrid,
    pushes: Vec<Push>,
}

impl Separator {
    /// The push on each circle. `headings` holds the unit vector along which each of the first
    /// circles wants to walk; the others, and those with a zero heading, feel no crowding.
    pub fn pushes(&mut self, circles: &[Circle], headings: &[Vec2], dt: f32, stiffness: f32) -> &[Push] {
        self.grid.rebuild(circles, 0.0);
        self.pushes.resize(circles.len(), Push::default());
        let (grid, share) = (&self.grid, (stiffness * dt).min(1.0));
        let work = |(task, pushes): (usize, &mut [Push])| {
            for (push, index) in pushes.iter_mut().zip(task * CIRCLES_PER_TASK..) {
                let heading = headings.get(index).copied().unwrap_or_default();
                *push = push_on(grid, &circles[index], index, heading, share);
            }
        };
        if circles.len() < 2 * CIRCLES_PER_TASK {
            self.pushes.chunks_mut(CIRCLES_PER_TASK).enumerate().for_each(work);
        } else {
            self.pushes.par_chunks_mut(CIRCLES_PER_TASK).enumerate().for_each(work);
        }
        &self.pushes
    }

    /// The circles of the last call to [`pushes`](Self::pushes).
    pub fn grid(&self) -> &NeighbourGrid {
        &self.grid
    }
}

#[inline]
fn four(column: &[f32], from: usize) -> f32x4 {
    f32x4::from_array(*column[from..].first_chunk().expect("columns are padded"))
}

/// For each neighbour: `overlap * its share * direction away from it`, four at a time.
#[inline]
fn push_on(grid: &NeighbourGrid, circle: &Circle, index: usize, heading: Vec2, share: f32) -> Push {
    if circle.fixed {
        return Push::default();
    }
    let (zero, lanes) = (f32x4::ZERO, f32x4::from_array([0.0, 1.0, 2.0, 3.0]));
    let (mut shift_x, mut shift_y, mut pressing, mut on_my_point) = (zero, zero, zero, zero);
    for layer in &grid.layers {
        layer.runs(circle.position, Vec2::splat(circle.radius), |run| {
            let mut at = run.start;
            while at < run.end {
                let in_run = lanes.simd_lt(f32x4::splat((run.end - at) as i32 as f32));
                let (away_x, away_y) = (circle.position.x - four(&layer.x, at), circle.position.y - four(&layer.y, at));
                let distance = (away_x * away_x + away_y * away_y).sqrt();
                let overlap = (four(&layer.radius, at) + circle.radius - distance).fast_max(zero) & in_run;
                let per_metre = f32x4::ONE / distance.fast_max(f32x4::splat(1e-20));
                let (unit_x, unit_y) = (away_x * per_metre, away_y * per_metre);
                let mine = overlap * four(&layer.share, at);
                (shift_x, shift_y) = (shift_x + unit_x * mine, shift_y + unit_y * mine);
                pressing += give_way::pressing(overlap, -(unit_x * heading.x + unit_y * heading.y));
                on_my_point += f32x4::ONE & distance.simd_eq(zero) & in_run;
                at += 4;
            }
        });
    }
    let mut shift = Vec2::new(shift_x.reduce_add(), shift_y.reduce_add());
    // A circle always finds itself.
    if on_my_point.reduce_add() > 1.5 {
        shift += grid.layers.iter().map(|layer| part_twins(layer, circle, index)).sum::<Vec2>();
    }
    let crowding = super::Crowding(pressing.reduce_add() / circle.radius);
    Push { shift: shift * share + crowding.slip(shift, heading, share), crowding }
}

/// The push from circles on the very same point, which have no direction between them.
#[cold]
fn part_twins(layer: &Layer, circle: &Circle, index: usize) -> Vec2 {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let mut shift = Vec2::ZERO;
    layer.runs(circle.position, Vec2::ZERO, |run| {
        for at in run {
            let other = layer.index[at] as usize;
            if other != index && Vec2::new(layer.x[at], layer.y[at]).distance_squared(circle.position) == 0.0 {
                let angle = ((index + other) as f64 * GOLDEN_ANGLE % std::f64::consts::TAU) as f32;
                let side = if index < other { -1.0 } else { 1.0 };
                shift += Vec2::from_angle(angle) * side * (circle.radius + layer.radius[at]) * layer.share[at];
            }
        }
    });
    shift
}
