//! How far every point of the road is from its edge.
//!
//! The lattice is the node map at twice the density: its points are the centres of tiles, the
//! middles of the links between them, and the corners. The middle line of any straight street lies
//! exactly on it, and so does the nearest edge of the road.

use glam::{I16Vec2, IVec2, Vec2};

use crate::{
    map::{Ground, TileMap},
    roads::NodeMap,
    steering::Shape,
};

/// Metres round an obstacle within which a way past it must be found.
const WAY_ROUND: f32 = 12.0;
/// An obstacle that is this many metres across is an island, which streets go round.
const ISLAND: f32 = 6.0;

pub(super) struct Lattice {
    pub size: IVec2,
    /// Metres between points.
    pub spacing: f32,
    /// From each point to the nearest one that is not inside the road.
    to_edge: Vec<I16Vec2>,
}

impl Lattice {
    /// Measures the roads of `ground`. What is more than `deepest` metres from their edge is left
    /// out, so that traffic goes round a vast open space as it would round a block.
    pub fn new(ground: &Ground, nodes: &NodeMap, deepest: f32) -> Self {
        let tiles = &ground.tiles;
        let mut lattice = Self { size: tiles.size() * 2 + 1, spacing: tiles.tile_size() / 2.0, to_edge: Vec::new() };
        let mut open = vec![true; lattice.size.element_product() as usize];
        for tile in TileMap::between(IVec2::NEG_ONE, tiles.size()).filter(|&tile| !tiles.get(tile).is_road()) {
            let (first, last) = ((tile * 2).max(IVec2::ZERO), (tile * 2 + 2).min(lattice.size - 1));
            for row in first.y..=last.y {
                open[lattice.index(first.with_y(row))..=lattice.index(last.with_y(row))].fill(false);
            }
        }
        for obstacle in ground.obstacles() {
            let (first, last) = tiles.tiles_under(obstacle.centre, obstacle.extent() + tiles.tile_size() / 2.0 + 1.0);
            let (first, last) = (first.max(IVec2::ZERO), last.min(tiles.size() - 1));
            let is_island = 2.0 * obstacle.half.min_element() >= ISLAND;
            let is_barrier = nodes.is_cut_within(tiles, first, last, (WAY_ROUND / tiles.tile_size()).ceil() as i32);
            for point in TileMap::between(first * 2, last * 2 + 2).filter(|_| is_island || is_barrier) {
                let is_under = obstacle.gap(&Shape::circle(lattice.place(point), 0.0)).0 <= 0.0;
                open[lattice.index(point)] &= !is_under && (!is_barrier || is_on_links(nodes, point));
            }
        }
        lattice.measure(&open);
        let deepest = (deepest / lattice.spacing).round().powi(2) as i32;
        if (0..open.len()).any(|index| lattice.depth_squared(index) > deepest) {
            open.iter_mut().enumerate().for_each(|(index, open)| *open &= lattice.depth_squared(index) < deepest);
            lattice.measure(&open);
        }
        lattice
    }

    /// The exact distance transform: down each column, then along each row by the lower envelope of parabolas.
    fn measure(&mut self, open: &[bool]) {
        let columns = self.size.x as usize;
        let mut rise = vec![0i16; open.len()];
        for index in (columns..open.len()).filter(|&index| open[index]) {
            rise[index] = rise[index - columns] - 1;
        }
        for index in (0..open.len() - columns).rev().filter(|&index| open[index]) {
            if (0..-rise[index] - 1).contains(&rise[index + columns]) {
                rise[index] = rise[index + columns] + 1;
            }
        }
        self.to_edge = vec![I16Vec2::ZERO; open.len()];
        // Columns that are the nearest for some part of the row, each with where that part begins.
        let mut envelope: Vec<(i32, i32)> = Vec::new();
        for (rise, to_edge) in rise.chunks(columns).zip(self.to_edge.chunks_mut(columns)) {
            let height = |column: i32| i32::from(rise[column as usize]).pow(2) + column * column;
            envelope.clear();
            for column in 0..columns as i32 {
                let overtakes =
                    |earlier: i32| (height(column) - height(earlier)).div_euclid(2 * (column - earlier)) + 1;
                while envelope.pop_if(|&mut (earlier, from)| overtakes(earlier) <= from).is_some() {}
                envelope.push((column, envelope.last().map_or(0, |last| overtakes(last.0))));
            }
            for (column, to_edge) in (0..columns as i32).zip(to_edge).rev() {
                while envelope.pop_if(|last| last.1 > column).is_some() {}
                let nearest = envelope.last().map_or(column, |last| last.0);
                *to_edge = I16Vec2::new((nearest - column) as i16, rise[nearest as usize]);
            }
        }
    }

    pub fn points(&self) -> usize {
        self.to_edge.len()
    }

    #[inline]
    pub fn index(&self, point: IVec2) -> usize {
        (point.y * self.size.x + point.x) as usize
    }

    #[inline]
    pub fn point(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// Where a point is, in metres.
    #[inline]
    pub fn place(&self, point: IVec2) -> Vec2 {
        IVec2::new(point.x - 1, 1 - point.y).as_vec2() * self.spacing
    }

    /// Steps from a point to the edge of the road.
    #[inline]
    pub fn to_edge(&self, point: IVec2) -> IVec2 {
        self.to_edge[self.index(point.clamp(IVec2::ZERO, self.size - 1))].into()
    }

    /// The square of their number.
    #[inline]
    pub fn depth_squared(&self, index: usize) -> i32 {
        IVec2::from(self.to_edge[index]).length_squared()
    }

    /// Metres from a point to the edge of the road.
    #[inline]
    pub fn clearance(&self, point: IVec2) -> f32 {
        self.to_edge(point).as_vec2().length() * self.spacing
    }

    /// The same for any place. Beside a straight edge it is exact only abreast of a point.
    pub fn clearance_at(&self, place: Vec2) -> f32 {
        let corner = (Vec2::new(place.x, -place.y) / self.spacing + 1.0).floor().as_ivec2();
        let edges = TileMap::between(corner, corner + 1).map(|point| self.place(point + self.to_edge(point)));
        edges.map(|edge| edge.distance(place)).fold(f32::MAX, f32::min)
    }
}

/// Whether the node, link or four links that a point stands for are in the node map.
fn is_on_links(nodes: &NodeMap, point: IVec2) -> bool {
    let (first, last) = ((point - 1).div_euclid(IVec2::splat(2)), point / 2);
    match last - first {
        IVec2::ZERO => nodes.is_linked(first),
        IVec2::ONE => nodes.has_link(first, IVec2::ONE) && nodes.has_link(first + IVec2::Y, IVec2::new(1, -1)),
        step => nodes.has_link(first, step),
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::map::Tile;

    #[test]
    fn every_point_knows_the_nearest_edge_that_trying_all_does() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..20 {
            let tiles = (0..88).map(|_| if rng.random_bool(0.9) { Tile::Road } else { Tile::Grass }).collect();
            let ground = Ground::new(TileMap::new(11, tiles, 4.0), Vec::new());
            let lattice = Lattice::new(&ground, &NodeMap::new(&ground), 100.0);
            let edges = || (0..lattice.points()).filter(|&index| lattice.depth_squared(index) == 0);
            for index in 0..lattice.points() {
                let nearest = edges().map(|edge| lattice.point(edge).distance_squared(lattice.point(index))).min();
                assert_eq!(Some(lattice.depth_squared(index)), nearest);
            }
        }
    }
}
