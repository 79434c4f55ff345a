use glam::Vec2;
use rayon::prelude::*;
use wide::f32x4;

use super::{
    Crowding, NeighbourGrid, give_way,
    grid::{Entry, Layer},
};

/// The stiffness that parts a crowd firmly without jitter, per second.
pub const DEFAULT_STIFFNESS: f32 = 6.0;
/// Circles per task. One task's worth is not shared between threads.
const CIRCLES_PER_TASK: usize = 2048;
/// Circles that are pushed at once.
const LANES: usize = 4;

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
    /// In the order of one layer of the grid.
    sorted: Vec<Push>,
    pushes: Vec<Push>,
}

impl Separator {
    /// The push on each circle. `headings` holds the unit vector along which each of the first
    /// circles wants to walk; the others, and those with a zero heading, feel no crowding.
    pub fn pushes(&mut self, circles: &[Circle], headings: &[Vec2], dt: f32, stiffness: f32) -> &[Push] {
        self.grid.rebuild(circles, 0.0);
        self.pushes.clear();
        self.pushes.resize(circles.len(), Push::default());
        let (grid, share) = (&self.grid, (stiffness * dt).min(1.0));
        for layer in grid.layers.iter().filter(|layer| layer.entries.iter().any(|entry| !entry.is_fixed())) {
            self.sorted.resize(layer.entries.len(), Push::default());
            let tasks = layer.entries.par_chunks(CIRCLES_PER_TASK).zip(self.sorted.par_chunks_mut(CIRCLES_PER_TASK));
            tasks.for_each(|(entries, pushes)| {
                for (group, pushes) in entries.chunks(LANES).zip(pushes.chunks_mut(LANES)) {
                    push_group(grid, layer, group, headings, share, pushes);
                }
            });
            for (entry, push) in layer.entries.iter().zip(&self.sorted).filter(|pair| !pair.0.is_fixed()) {
                self.pushes[entry.index as usize] = *push;
            }
        }
        &self.pushes
    }

    /// The circles of the last call to [`pushes`](Self::pushes).
    pub fn grid(&self) -> &NeighbourGrid {
        &self.grid
    }
}

/// Circles that lie next to each other in the grid, one in each SIMD lane, and what presses on them.
#[derive(Default)]
struct Lanes {
    x: f32x4,
    y: f32x4,
    radius: f32x4,
    heading_x: f32x4,
    heading_y: f32x4,
    shift_x: f32x4,
    shift_y: f32x4,
    pressing: f32x4,
    on_my_point: f32x4,
}

impl Lanes {
    /// The rule itself: `overlap * its share * direction away from it`, for the lanes in `mask`.
    #[inline(always)]
    fn meet(&mut self, other: &Entry, mask: f32x4) {
        let (away_x, away_y) = (self.x - other.position.x, self.y - other.position.y);
        let distance = (away_x * away_x + away_y * away_y).sqrt();
        let overlap = (self.radius + other.radius - distance).fast_max(f32x4::ZERO) & mask;
        let per_metre = f32x4::ONE / (distance + 1e-20);
        let (unit_x, unit_y) = (away_x * per_metre, away_y * per_metre);
        self.shift_x += unit_x * (overlap * other.share);
        self.shift_y += unit_y * (overlap * other.share);
        self.pressing += give_way::pressing(overlap, -(unit_x * self.heading_x + unit_y * self.heading_y));
        self.on_my_point += f32x4::ONE & distance.simd_eq(f32x4::ZERO) & mask;
    }

    /// The same for circles of another size, which are mostly out of reach.
    #[inline(always)]
    fn meet_strangers(&mut self, others: &[Entry], mask: f32x4) {
        for other in others {
            let (away_x, away_y) = (self.x - other.position.x, self.y - other.position.y);
            let reach = self.radius + other.radius;
            if ((away_x * away_x + away_y * away_y).simd_lt(reach * reach) & mask).any() {
                self.meet(other, mask);
            }
        }
    }
}

/// Works out the `pushes` on a `group` of circles from `home`, their layer of the grid.
#[inline]
fn push_group(grid: &NeighbourGrid, home: &Layer, group: &[Entry], headings: &[Vec2], share: f32, pushes: &mut [Push]) {
    let four: [_; LANES] = std::array::from_fn(|lane| &group[lane.min(group.len() - 1)]);
    let headings = four.map(|entry| headings.get(entry.index as usize).copied().unwrap_or_default());
    let mut lanes = Lanes {
        x: four.map(|entry| entry.position.x).into(),
        y: four.map(|entry| entry.position.y).into(),
        radius: four.map(|entry| entry.radius).into(),
        heading_x: headings.map(|heading| heading.x).into(),
        heading_y: headings.map(|heading| heading.y).into(),
        ..Lanes::default()
    };
    let all = !f32x4::ZERO;
    for run in home.runs_around(group).as_flattened() {
        run.iter().for_each(|other| lanes.meet(other, all));
    }
    for layer in grid.layers.iter().filter(|&layer| !std::ptr::eq(layer, home)) {
        if layer.is_tiny() {
            lanes.meet_strangers(&layer.entries, all);
            continue;
        }
        for (lane, me) in (0u8..).zip(group) {
            let only_me = f32x4::from([0.0, 1.0, 2.0, 3.0]).simd_eq(f32x4::splat(lane.into()));
            layer.runs(me.position, Vec2::splat(me.radius), |run| lanes.meet_strangers(run, only_me));
        }
    }
    let [shift_x, shift_y, crowding, on_my_point] =
        [lanes.shift_x, lanes.shift_y, lanes.pressing / lanes.radius, lanes.on_my_point].map(f32x4::to_array);
    for (lane, push) in (0..LANES).zip(pushes) {
        let (mut shift, crowding) = (Vec2::new(shift_x[lane], shift_y[lane]), Crowding(crowding[lane]));
        // A circle always finds itself.
        if on_my_point[lane] > 1.5 {
            shift += grid.layers.iter().map(|layer| part_twins(layer, four[lane])).sum::<Vec2>();
        }
        *push = Push { shift: shift * share + crowding.slip(shift, headings[lane], share), crowding };
    }
}

/// The push from circles on the very same point, which have no direction between them.
#[cold]
fn part_twins(layer: &Layer, me: &Entry) -> Vec2 {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let mut shift = Vec2::ZERO;
    layer.runs(me.position, Vec2::ZERO, |run| {
        for other in
            run.iter().filter(|other| other.index != me.index && other.position.distance_squared(me.position) == 0.0)
        {
            let angle = (f64::from(me.index + other.index) * GOLDEN_ANGLE % std::f64::consts::TAU) as f32;
            let side = if me.index < other.index { -1.0 } else { 1.0 };
            shift += Vec2::from_angle(angle) * side * (me.radius + other.radius) * other.share;
        }
    });
    shift
}
