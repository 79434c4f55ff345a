//! The node map, the lanes along it, and the ways that cars take through it.

mod choice;
mod lane;
mod node_map;

pub use lane::{Cornering, Lane, Piece, Stop, Turn};
pub use node_map::{NodeMap, Route};

use glam::{IVec2, Vec2};

use crate::map::Ground;

/// The ground together with its node map: all that is worked out when a level loads.
#[derive(Clone, Debug, Default)]
pub struct Town {
    /// Tiles and obstacles.
    pub ground: Ground,
    /// The roads on them.
    pub nodes: NodeMap,
}

impl Town {
    /// Builds the node map of `ground`.
    pub fn new(ground: Ground) -> Self {
        Self { nodes: NodeMap::new(&ground), ground }
    }

    /// Metres from the middle of a road to the middle of its right-hand lane.
    #[inline]
    pub fn lane_offset(&self) -> f32 {
        self.ground.tiles.tile_size() / 4.0
    }

    /// The middle of the lane that leaves `tile` by `step`, and its direction.
    pub fn lane_at(&self, tile: IVec2, step: IVec2) -> (Vec2, Vec2) {
        let direction = direction_of(step);
        (self.ground.tiles.centre(tile) - direction.perp() * self.lane_offset(), direction)
    }
}

/// The unit vector in the world of a step between tiles.
#[inline]
pub fn direction_of(step: IVec2) -> Vec2 {
    Vec2::new(step.x as f32, -step.y as f32).normalize_or(Vec2::X)
}
