//! Everything that never moves.

use glam::Vec2;
use rapier2d::prelude::ColliderBuilder;

use super::TileMap;
use crate::{
    keys::{Heading, Place, Size, settings},
    steering::{Circle, NeighbourGrid, Shape},
};

/// Metres across the cells in which obstacles are looked up.
const OBSTACLE_CELL: f32 = 12.0;

settings! {
    /// An `[[obstacle]]` table: something fixed that is not a building.
    pub struct ObstacleSettings {
        /// Its centre.
        at: Place;
        /// A box of this size along x and y.
        size: Option<Size> = None, "m", 0.01..=10_000.0;
        /// Where the box's x points: east, north, west, south, or degrees anticlockwise from east.
        heading: Heading = Heading(0.0);
        /// Instead of `size`: a circle.
        radius: Option<f32> = None, "m", 0.01..=10_000.0;
    }
}

/// The tiles and the fixed obstacles on them.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    /// The tiles.
    pub tiles: TileMap,
    obstacles: Vec<Shape>,
    grid: NeighbourGrid,
}

impl Ground {
    /// Puts obstacles on tiles.
    pub fn new(tiles: TileMap, obstacles: Vec<Shape>) -> Self {
        let circles: Vec<_> = obstacles.iter().map(|shape| Circle::fixed(shape.centre, shape.radius())).collect();
        let mut grid = NeighbourGrid::default();
        grid.rebuild(&circles, OBSTACLE_CELL);
        Self { tiles, obstacles, grid }
    }

    /// The obstacles, in file order.
    pub fn obstacles(&self) -> &[Shape] {
        &self.obstacles
    }

    /// Calls `visit` with each obstacle that may be in the box that reaches `extent` from `centre`.
    #[inline]
    pub fn obstacles_near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(Shape)) {
        self.grid.near(centre, extent, |index| visit(self.obstacles[index]));
    }

    /// The same with each one's index in [`obstacles`](Self::obstacles).
    pub fn numbered_obstacles_near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(usize, Shape)) {
        self.grid.near(centre, extent, |index| visit(index, self.obstacles[index]));
    }

    /// The same for obstacles and walls together.
    #[inline]
    pub fn solids_near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(Shape)) {
        self.obstacles_near(centre, extent, &mut visit);
        self.tiles.walls_near(centre, extent, visit);
    }

    /// The gap in metres to the nearest wall or obstacle and its direction, if it is under `within`.
    #[inline]
    pub fn nearest_solid(&self, shape: &Shape, within: f32) -> Option<(f32, Vec2)> {
        let mut nearest = None;
        self.solids_near(shape.centre, shape.extent() + within, |solid| {
            let found = shape.gap(&solid);
            if found.0 < nearest.map_or(within, |(gap, _)| gap) {
                nearest = Some(found);
            }
        });
        nearest
    }

    /// Every wall and obstacle, as few shapes.
    pub fn solids(&self) -> impl Iterator<Item = Shape> + '_ {
        self.tiles.wall_shapes().into_iter().chain(self.obstacles.iter().copied())
    }
}

/// A Rapier collider that stands where `shape` is.
pub fn fixed_collider(shape: &Shape) -> ColliderBuilder {
    let Shape { centre, axis, half, round } = *shape;
    let collider = if round { ColliderBuilder::ball(half.x) } else { ColliderBuilder::cuboid(half.x, half.y) };
    collider.translation(centre).rotation(axis.to_angle())
}
