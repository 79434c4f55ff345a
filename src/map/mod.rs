//! The ground: tiles, the walls that they make, fixed obstacles, and maps from other tools.

mod ground;
mod import;
mod text;
mod tiles;
mod tmx;

pub use ground::{Ground, ObstacleSettings, fixed_collider};
pub use import::{TileNames, import};
pub use text::{TextFault, parse_tiles};
pub use tiles::{MAX_SIDE, MapSettings, Side, Tile, TileMap};
