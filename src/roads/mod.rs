//! The node map, and the network of streets that is compiled from it.
//!
//! ```text
//! tiles -> NodeMap -> survey (middle lines, junctions) -> Streets (lanes, turns) -> Passage (one car's way through a turn)
//! ```
//!
//! All of it is fixed once a level has loaded, and shared by every car.

mod compile;
mod crosswalks;
mod curve;
mod lights;
mod line;
mod node_map;
mod passage;
mod routing;
mod signposts;
mod streets;
mod survey;

pub use crosswalks::{Crosswalk, CrosswalkId, Crosswalks};
pub use curve::Build;
pub use lights::{Light, LightSettings, Lights};
pub use line::{Line, Piece, Pose};
pub use node_map::{NodeMap, Route};
pub use passage::Passage;
pub use routing::Spot;
pub use streets::{Junction, JunctionId, LaneId, Road, RoadId, Section, Street, Streets, Turn};
pub use survey::Bounds;

use glam::{IVec2, Vec2};

use crate::map::{Ground, MapSettings, Side};

/// How a town's roads are divided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoadRules {
    /// The side that traffic keeps to.
    pub drive_on: Side,
    /// Metres for each lane of a road that is wider than one tile.
    pub lane_width: f32,
}

impl From<&MapSettings> for RoadRules {
    fn from(map: &MapSettings) -> Self {
        Self { drive_on: map.drive_on, lane_width: map.lane_width }
    }
}

impl Default for RoadRules {
    fn default() -> Self {
        (&MapSettings::default()).into()
    }
}

/// The ground together with its node map and streets: all that is worked out when a level loads.
#[derive(Clone, Debug, Default)]
pub struct Town {
    /// Tiles and obstacles.
    pub ground: Ground,
    /// The road tiles, and how they are linked.
    pub nodes: NodeMap,
    /// The lanes and junctions that those make.
    pub streets: Streets,
    /// How they were divided.
    pub rules: RoadRules,
    passages: std::sync::Arc<passage::Memory>,
    crosswalks: std::sync::OnceLock<Crosswalks>,
    signposts: std::sync::OnceLock<signposts::Signposts>,
}

impl Town {
    /// Builds the node map and streets of `ground`, for traffic that keeps right.
    pub fn new(ground: Ground) -> Self {
        Self::with_rules(ground, RoadRules::default())
    }

    /// The same under other rules.
    pub fn with_rules(ground: Ground, rules: RoadRules) -> Self {
        let nodes = NodeMap::new(&ground);
        Self {
            streets: compile::streets(&ground, &nodes, rules),
            nodes,
            ground,
            rules,
            passages: Default::default(),
            crosswalks: Default::default(),
            signposts: Default::default(),
        }
    }

    /// Its crosswalks, which are found when they are first asked for.
    #[inline]
    pub fn crosswalks(&self) -> &Crosswalks {
        self.crosswalks.get_or_init(|| Crosswalks::new(&self.ground.tiles, &self.streets))
    }
}

/// The unit vector in the world of a step between tiles.
#[inline]
pub fn direction_of(step: IVec2) -> Vec2 {
    Vec2::new(step.x as f32, -step.y as f32).normalize_or(Vec2::X)
}
