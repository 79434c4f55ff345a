//! The tile grid and the questions that are asked of it.

use glam::{IVec2, Vec2};

use super::TileNames;
use crate::{
    keys::{Place, choice_field, settings},
    steering::Shape,
};

/// The most tiles along one side of a map.
pub const MAX_SIDE: usize = 4096;

settings! {
    /// The `[map]` table.
    pub struct MapSettings {
        /// The side of one tile. A road one tile wide has two lanes.
        tile_size: f32 = 10.0, "m", 0.1..=1000.0;
        /// The side of the road that traffic keeps to.
        drive_on: Side = Side::Right;
        /// A road wider than one tile has as many lanes of this width as fit.
        lane_width: f32 = 5.0, "m", 1.0..=100.0;
        /// One character a tile: `#` building, `.` road, `>` `<` `^` `v` one-way road, `=` crosswalk, `,` pavement, `"` grass.
        tiles: Option<String> = None;
        /// Instead of `tiles`: a Tiled `.tmx` or `.tmj`, or a MovingAI `.map` file, relative to the level.
        file: Option<String> = None;
        /// For a Tiled map: the kind of tile, or `scenery`, that each layer, class, terrain, tileset, object or `"Tileset:4-9"` stands for.
        kinds: TileNames = TileNames::default();
        /// For a Tiled map: Tiled's column and row of the top-left tile. Without it, an infinite map starts at its first drawn tile.
        origin: Option<Place> = None;
        /// For a Tiled map: whether the window shows its own pictures.
        art: bool = true;
    }
}

/// A side of the road, as a driver sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    /// As in most countries.
    #[default]
    Right,
    /// As in Britain and Japan.
    Left,
}
choice_field!(Side);

impl Side {
    /// 1 for left and -1 for right, as offsets and angles are counted.
    #[inline]
    pub fn sign(self) -> f32 {
        if self == Side::Left { 1.0 } else { -1.0 }
    }
}

/// What covers one square of the map.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantNames, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Tile {
    /// Solid, and blocks sight.
    Building,
    /// Carries a node.
    Road,
    /// A road with zebra stripes.
    Crosswalk,
    /// Open, but not part of the node map.
    Pavement,
    /// Like pavement, but green.
    Grass,
    /// One-way road, to the right of the screen.
    #[strum(to_string = "eastbound", serialize = ">")]
    Eastbound,
    /// One-way road, up the screen.
    #[strum(to_string = "northbound", serialize = "^")]
    Northbound,
    /// One-way road, to the left of the screen.
    #[strum(to_string = "westbound", serialize = "<")]
    Westbound,
    /// One-way road, down the screen.
    #[strum(to_string = "southbound", serialize = "v")]
    Southbound,
}
choice_field!(Tile);

impl Tile {
    /// Whether traffic drives here.
    #[inline]
    pub fn is_road(self) -> bool {
        !matches!(self, Tile::Building | Tile::Pavement | Tile::Grass)
    }

    /// The step to the next tile that a one-way road points at; zero for any other tile.
    #[inline]
    pub fn arrow(self) -> IVec2 {
        match self {
            Tile::Eastbound => IVec2::X,
            Tile::Northbound => IVec2::NEG_Y,
            Tile::Westbound => IVec2::NEG_X,
            Tile::Southbound => IVec2::Y,
            _ => IVec2::ZERO,
        }
    }
}

/// A grid of tiles with wall all round it, or endless open ground.
///
/// A tile is named by column and row. Rows run down the screen, while the world is y-up.
#[derive(Clone, Debug, PartialEq)]
pub struct TileMap {
    size: IVec2,
    tile_size: f32,
    tiles: Vec<Tile>,
}

impl Default for TileMap {
    /// Open ground, on which a place is in metres.
    fn default() -> Self {
        Self { size: IVec2::ZERO, tile_size: 1.0, tiles: Vec::new() }
    }
}

impl TileMap {
    /// A map of `columns` tiles a row, top row first, each `tile_size` metres wide.
    pub fn new(columns: usize, tiles: Vec<Tile>, tile_size: f32) -> Self {
        let rows = tiles.len() / columns.max(1);
        Self { size: IVec2::new(columns as i32, rows as i32), tile_size, tiles }
    }

    /// Columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The side of a tile, in metres.
    #[inline]
    pub fn tile_size(&self) -> f32 {
        self.tile_size
    }

    /// Whether this is open ground, with no tiles and no walls.
    #[inline]
    pub fn is_open_ground(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The number of a tile in row order, if it is on the map.
    #[inline]
    pub fn index(&self, tile: IVec2) -> Option<usize> {
        let inside = (tile.x as u32) < self.size.x as u32 && (tile.y as u32) < self.size.y as u32;
        inside.then(|| (tile.y * self.size.x + tile.x) as usize)
    }

    /// Every tile's column and row, in row order.
    pub fn all(&self) -> impl Iterator<Item = IVec2> + use<> {
        Self::between(IVec2::ZERO, self.size - 1)
    }

    /// The tiles from `first` to `last`, both included, in row order.
    pub fn between(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + Clone {
        (first.y..last.y + 1).flat_map(move |row| (first.x..last.x + 1).map(move |column| IVec2::new(column, row)))
    }

    /// What is on a tile.
    #[inline]
    pub fn get(&self, tile: IVec2) -> Tile {
        match self.index(tile) {
            Some(index) => self.tiles[index],
            None if self.is_open_ground() => Tile::Grass,
            None => Tile::Building,
        }
    }

    /// Changes a tile, if it is on the map.
    pub fn set(&mut self, tile: IVec2, kind: Tile) {
        self.index(tile).into_iter().for_each(|index| self.tiles[index] = kind);
    }

    /// A level file's place, in metres.
    #[inline]
    pub fn world(&self, place: Place) -> Vec2 {
        Vec2::new(place.0.x, 0.0 - place.0.y) * self.tile_size
    }

    /// A point in metres, as a level file's place.
    pub fn place_of(&self, point: Vec2) -> Place {
        Place(Vec2::new(point.x, 0.0 - point.y) / self.tile_size)
    }

    /// The middle of a tile, in metres.
    #[inline]
    pub fn centre(&self, tile: IVec2) -> Vec2 {
        self.world(Place(tile.as_vec2()))
    }

    /// The tile under a point. Points off the map give a tile off the map, but not a far one.
    #[inline]
    pub fn tile_at(&self, point: Vec2) -> IVec2 {
        // Shifted to be positive, so that cutting off the fraction rounds down.
        let shifted = Vec2::new(point.x, -point.y) / self.tile_size + 1.5;
        shifted.max(Vec2::ZERO).min(self.size.as_vec2() + 1.0).as_ivec2() - 1
    }

    /// What is under a point.
    #[inline]
    pub fn at(&self, point: Vec2) -> Tile {
        self.get(self.tile_at(point))
    }

    /// The top-left and bottom-right tiles of the box that reaches `extent` from `centre`.
    #[inline]
    pub fn tiles_under(&self, centre: Vec2, extent: Vec2) -> (IVec2, IVec2) {
        let to_top_left = Vec2::new(-extent.x, extent.y);
        (self.tile_at(centre + to_top_left), self.tile_at(centre - to_top_left))
    }

    /// Calls `visit` with the square of each building tile in the box that reaches `extent` from `centre`.
    #[inline]
    pub fn walls_near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(Shape)) {
        if self.is_open_ground() {
            return;
        }
        let (first, last) = self.tiles_under(centre, extent);
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                let tile = IVec2::new(column, row);
                if self.get(tile) == Tile::Building {
                    visit(self.block(tile, tile));
                }
            }
        }
    }

    /// The same buildings as few rectangles, which is less to test against where tiles are small.
    pub fn walls_within(&self, centre: Vec2, extent: Vec2) -> Vec<Shape> {
        let (first, last) = self.tiles_under(centre, extent);
        self.blocks(first, last, |tile| tile == Tile::Building)
    }

    /// The rectangle that covers the tiles from `first` to `last`.
    #[inline]
    pub fn block(&self, first: IVec2, last: IVec2) -> Shape {
        let size = (last - first + 1).as_vec2() * self.tile_size;
        Shape::rectangle(self.centre(first).midpoint(self.centre(last)), Vec2::X, size)
    }

    /// Few rectangles that cover those tiles from `low` to `high` that are `wanted`.
    pub fn blocks(&self, low: IVec2, high: IVec2, wanted: impl Fn(Tile) -> bool) -> Vec<Shape> {
        let slot = |tile: IVec2| ((tile.y - low.y) * (high.x - low.x + 1) + tile.x - low.x) as usize;
        let mut uncovered: Vec<_> = Self::between(low, high).map(|tile| wanted(self.get(tile))).collect();
        let mut blocks = Vec::new();
        for first in Self::between(low, high) {
            let is_free = |tile: IVec2| tile.cmple(high).all() && uncovered[slot(tile)];
            if !is_free(first) {
                continue;
            }
            let mut last = first;
            while is_free(last + IVec2::X) {
                last.x += 1;
            }
            while (first.x..=last.x).all(|column| is_free(IVec2::new(column, last.y + 1))) {
                last.y += 1;
            }
            Self::between(first, last).for_each(|tile| uncovered[slot(tile)] = false);
            blocks.push(self.block(first, last));
        }
        blocks
    }

    /// All walls as few rectangles, with a thick frame round the map.
    pub fn wall_shapes(&self) -> Vec<Shape> {
        if self.is_open_ground() {
            return Vec::new();
        }
        let mut walls = self.blocks(IVec2::ZERO, self.size - 1, |tile| tile == Tile::Building);
        let depth = (20.0 / self.tile_size).ceil() as i32;
        let (low, high) = (IVec2::splat(-depth), self.size - 1 + depth);
        let frame = [
            (low, high.with_y(-1)),
            (low, high.with_x(-1)),
            (low.with_y(self.size.y), high),
            (low.with_x(self.size.x), high),
        ];
        walls.extend(frame.map(|(first, last)| self.block(first, last)));
        walls
    }

    /// Metres from `from` along the unit vector `direction` to the first building, at most `range`.
    pub fn sight(&self, from: Vec2, direction: Vec2, range: f32) -> f32 {
        if self.is_open_ground() {
            return range;
        }
        let mut tile = self.tile_at(from);
        let edges = self.centre(tile) + direction.signum() * self.tile_size / 2.0;
        let pace = direction.abs().max(Vec2::splat(1e-9)).recip();
        let (mut next, mut seen) = ((edges - from).abs() * pace, 0.0);
        while seen < range && self.get(tile) != Tile::Building {
            seen = next.min_element();
            if next.x < next.y {
                tile.x += direction.x.signum() as i32;
                next.x += self.tile_size * pace.x;
            } else {
                tile.y -= direction.y.signum() as i32;
                next.y += self.tile_size * pace.y;
            }
        }
        seen.min(range)
    }

    /// Whether no building stands between two points.
    pub fn in_sight(&self, from: Vec2, to: Vec2) -> bool {
        let (direction, distance) = (to - from).normalize_and_length();
        self.sight(from, direction, distance) >= distance
    }
}
