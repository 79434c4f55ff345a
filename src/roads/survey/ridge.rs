//! The ridge of the distance to the road's edge: a web of paths, one point thick, with the same
//! loops and dead ends as the road.

use glam::IVec2;

use super::lattice::Lattice;
use crate::roads::node_map::{CAR_WIDTH, STEPS};

/// Metres by which a dead end must reach beyond the road that it leaves. Less is only a bay.
const SHORTEST_DEAD_END: f32 = 11.0;

/// The points of the ridge from one fork or end to the next.
pub(super) type Path = Vec<IVec2>;

struct Ridge<'a> {
    lattice: &'a Lattice,
    is_on: Vec<bool>,
    /// From a point's index to those of its neighbours, in the order of [`STEPS`].
    strides: [isize; 8],
}

/// Finds the ridge. A loop with no fork starts and ends at any one of its points.
pub(super) fn find(lattice: &Lattice) -> Vec<Path> {
    let least = (CAR_WIDTH / 2.0 / lattice.spacing).powi(2) as i32;
    let mut ridge = Ridge {
        lattice,
        is_on: (0..lattice.points()).map(|index| lattice.depth_squared(index) > least).collect(),
        strides: STEPS.map(|step| (step.y * lattice.size.x + step.x) as isize),
    };
    ridge.thin(|ridge, index| ridge.is_between_edges(index));
    let mut paths = Vec::new();
    // Cutting bays off can leave a new one, where a street ended in two.
    for _ in 0..3 {
        ridge.thin(|ridge, index| ridge.ring(index).count_ones() < 2);
        paths = ridge.trace();
        let bays: Vec<_> = paths.iter().filter_map(|path| ridge.bay(path)).flatten().collect();
        if bays.is_empty() {
            break;
        }
        paths.clear();
        bays.into_iter().for_each(|point| ridge.is_on[lattice.index(point)] = false);
    }
    if paths.is_empty() { ridge.trace() } else { paths }
}

impl Ridge<'_> {
    fn all(&self) -> impl Iterator<Item = usize> {
        self.is_on.iter().enumerate().filter(|point| *point.1).map(|point| point.0)
    }

    /// The lattice has a rim that is never road, so every point of the ridge has all its neighbours.
    #[inline]
    fn beside(&self, index: usize, way: u32) -> usize {
        index.wrapping_add_signed(self.strides[way as usize])
    }

    /// One bit for each neighbour that is on the ridge.
    #[inline]
    fn ring(&self, index: usize) -> u8 {
        (0..8).fold(0, |ring, way| ring | u8::from(self.is_on[self.beside(index, way)]) << way)
    }

    /// The same without the diagonal ones that can be reached by two straight steps.
    #[inline]
    fn links(&self, index: usize) -> u8 {
        let ring = self.ring(index);
        let straight = ring & 0b0101_0101;
        ring & !(straight.rotate_left(1) | straight.rotate_right(1))
    }

    /// Whether taking a point away neither parts the ridge nor opens a loop.
    #[inline]
    fn is_spare(&self, index: usize) -> bool {
        let ring = self.ring(index);
        (!ring & (ring.rotate_right(1) | ring.rotate_right(2)) & 0b0101_0101).count_ones() == 1
    }

    /// Whether the road has an edge on the far side too, as near as the nearest. That is so in the
    /// middle of a street, and not on the way into the corner of one.
    fn is_between_edges(&self, index: usize) -> bool {
        let point = self.lattice.point(index);
        let to_edge = self.lattice.to_edge(point);
        // The middle of a slanting street falls between points.
        self.lattice.to_edge(point - to_edge).length_squared() <= i32::from(to_edge.length_squared() >= 9)
    }

    /// Takes away every spare point but those that `stays`, from the edge inwards.
    fn thin(&mut self, stays: impl Fn(&Self, usize) -> bool) {
        let rank = |index: usize| (self.lattice.depth_squared(index), index);
        let mut order: Vec<_> = self.all().filter(|&index| !stays(self, index)).collect();
        order.sort_by_key(|&index| rank(index).0);
        let mut doubtful = Vec::new();
        for next in order {
            doubtful.push(next);
            while let Some(index) = doubtful.pop() {
                if self.is_on[index] && self.is_spare(index) && !stays(self, index) {
                    self.is_on[index] = false;
                    doubtful.extend((0..8).map(|way| self.beside(index, way)).filter(|&it| rank(it) < rank(next)));
                }
            }
        }
    }

    fn trace(&self) -> Vec<Path> {
        let (mut paths, mut is_traced) = (Vec::new(), vec![false; self.is_on.len()]);
        let is_fork = |index: usize| self.links(index).count_ones() != 2;
        // Forks and ends come first, so that what is left after them is a bare loop.
        for start in self.all().filter(|&index| is_fork(index)).chain(self.all()) {
            if std::mem::replace(&mut is_traced[start], true) {
                continue;
            }
            for mut way in (0..8).filter(|way| self.links(start) >> way & 1 == 1) {
                let (mut index, mut path) = (self.beside(start, way), vec![self.lattice.point(start)]);
                if is_traced[index] {
                    continue;
                }
                while index != start && !is_fork(index) {
                    is_traced[index] = true;
                    path.push(self.lattice.point(index));
                    way = (self.links(index) & !(1 << ((way + 4) % 8))).trailing_zeros();
                    index = self.beside(index, way);
                }
                path.push(self.lattice.point(index));
                paths.push(path);
            }
        }
        paths
    }

    /// The points to take away, if `path` leads only into a bay.
    fn bay(&self, path: &Path) -> Option<Vec<IVec2>> {
        let is_end = |point: IVec2| self.links(self.lattice.index(point)).count_ones() == 1;
        let (fork, end) = match (path[0], path[path.len() - 1]) {
            (first, last) if is_end(first) == is_end(last) => return None,
            (first, last) if is_end(first) => (last, first),
            ends => ends,
        };
        let steps: f32 = path.array_windows().map(|&[from, to]| (to - from).as_vec2().length()).sum();
        let mouth = self.lattice.clearance(fork);
        let reach = steps * self.lattice.spacing + self.lattice.clearance(end) - mouth;
        (reach < SHORTEST_DEAD_END).then(|| path.iter().copied().filter(|&point| point != fork).collect())
    }
}
