//! The ground: tiles, the walls that they make, fixed obstacles, and maps from other tools.

mod ground;
mod import;
mod outline;
mod plot;
mod text;
pub mod tiled;
mod tiles;

pub use ground::{Ground, ObstacleSettings, fixed_collider};
pub use import::{Fetch, ImportFault, Imported, import, is_map_file};
pub use text::{TextFault, parse_tiles};
pub use tiled::TileNames;
pub use tiles::{MAX_SIDE, MapSettings, Side, Tile, TileMap};
