//! Tiled maps: what is on their layers, and what a level's `kinds` make of that.
//!
//! Both of Tiled's formats are read into one model with serde. The `tiled` crate reads no JSON, needs
//! C for zstd, and refuses older tilesets.
//!
//! Positions here are in *squares*: x to the right and y down, from the top-left corner of the level's map.

mod cells;
mod format;
mod kinds;
mod landmarks;
mod load;
mod object;
mod survey;
mod tileset;
mod xml;

pub use kinds::{Meaning, TileNames};
pub use landmarks::Label;
pub use tileset::Sheet;

use std::path::Path;

use glam::{Affine2, IVec2, Mat2, UVec2, Vec2, Vec4};

use cells::Chunk;
use object::Object;
use tileset::{TileFacts, Tileset};

/// The top bits of a tile's number.
const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const TRANSPOSED: u32 = 1 << 29;
const FLIPS: u32 = 0xf << 28;

/// A map as Tiled saved it.
#[derive(Debug)]
pub struct TiledMap {
    /// Columns and rows.
    pub size: IVec2,
    /// Tiled's column and row of the level's top-left tile.
    pub origin: IVec2,
    /// Whether Tiled lets it grow.
    pub is_infinite: bool,
    /// Red, green, blue and opacity, from 0 to 1, of what lies under all layers.
    pub background: Option<Vec4>,
    /// From the bottom to the top. A group comes after its members.
    pub layers: Vec<Layer>,
    /// Pixels in a square.
    pub grid: Vec2,
    tilesets: Vec<Tileset>,
    /// The most squares that a tile reaches from its cell.
    reach: Vec2,
    /// The tilesets and templates that are not there.
    missing: Vec<String>,
}

/// One layer, with all that its groups do to it.
#[derive(Debug)]
pub struct Layer {
    /// As in Tiled.
    pub name: String,
    /// Whether Tiled shows it.
    pub is_visible: bool,
    /// What its red, green, blue and opacity are multiplied by.
    pub tint: Vec4,
    /// Its name and class, then those of its groups.
    names: Vec<String>,
    /// In pixels.
    offset: Vec2,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Tiles(Vec<Chunk>),
    Objects {
        objects: Vec<Object>,
        /// Those that are tiles, from the bottom to the top.
        drawn: Vec<usize>,
    },
    Picture(Sheet),
    Group,
}

/// A tile of one of a map's tilesets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileId {
    tileset: usize,
    id: u32,
}

impl TileId {
    /// Which tileset it is of, and its id in that.
    pub fn numbers(self) -> [u32; 2] {
        [self.tileset as u32, self.id]
    }
}

/// A tile where it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// Which.
    pub tile: TileId,
    /// From its picture, as 0 to 1 each way, to squares.
    pub frame: Affine2,
}

/// The path, from the level's folder, of a file that the file `within` names.
fn beside(within: &Path, name: &str) -> String {
    within.parent().unwrap_or(within).join(name).to_string_lossy().replace('\\', "/")
}

/// Tiled's `#AARRGGBB`, in which the `#` and the opacity can be left out.
fn colour(text: &Option<String>) -> Option<Vec4> {
    let digits = text.as_ref()?.trim_start_matches('#');
    let [opacity, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(Vec4::from([red, green, blue, if digits.len() > 6 { opacity } else { 255 }].map(f32::from)) / 255.0)
}

/// What the flip bits of a tile's number do to its picture.
fn flipping(number: u32) -> Affine2 {
    let signs = Vec2::from([FLIPPED_ACROSS, FLIPPED_DOWN].map(|bit| if number & bit == 0 { 1.0 } else { -1.0 }));
    let swap = if number & TRANSPOSED == 0 { Mat2::IDENTITY } else { Mat2::from_cols(Vec2::Y, Vec2::X) };
    Affine2::from_mat2_translation(Mat2::from_diagonal(signs) * swap, (1.0 - signs) / 2.0)
}

impl Layer {
    fn cells(&self, first: IVec2, last: IVec2) -> impl Iterator<Item = (IVec2, u32)> + '_ {
        let chunks = if let Content::Tiles(chunks) = &self.content { &chunks[..] } else { &[] };
        chunks.iter().flat_map(move |chunk| chunk.between(first, last))
    }

    fn objects(&self) -> &[Object] {
        if let Content::Objects { objects, .. } = &self.content { objects } else { &[] }
    }

    /// The picture of an image layer.
    pub fn picture(&self) -> Option<&Sheet> {
        if let Content::Picture(sheet) = &self.content { Some(sheet) } else { None }
    }

    /// Whether it has no content of its own, as a group has not.
    pub fn is_empty(&self) -> bool {
        self.cells(IVec2::MIN, IVec2::MAX).next().is_none() && self.objects().is_empty() && self.picture().is_none()
    }
}

impl TiledMap {
    fn tile_of(&self, number: u32) -> Option<TileId> {
        let number = number & !FLIPS;
        let tileset = self.tilesets.partition_point(|tileset| tileset.first_number <= number).checked_sub(1)?;
        Some(TileId { tileset, id: number - self.tilesets[tileset].first_number })
    }

    fn facts(&self, tile: TileId) -> Option<&TileFacts> {
        self.tilesets[tile.tileset].tiles.get(&tile.id)
    }

    fn pixels_of(&self, tile: TileId) -> Vec2 {
        self.tilesets[tile.tileset].size_of(tile.id).unwrap_or(self.grid)
    }

    /// From a layer's pixels to squares.
    pub fn frame_of(&self, layer: &Layer) -> Affine2 {
        Affine2::from_scale_angle_translation(self.grid.recip(), 0.0, layer.offset / self.grid - self.origin.as_vec2())
    }

    /// A tile stands on the bottom-left corner of its cell, however large it is.
    fn stamp(&self, layer: &Layer, cell: IVec2, number: u32) -> Option<Stamp> {
        let tile = self.tile_of(number)?;
        let (tileset, pixels) = (&self.tilesets[tile.tileset], self.pixels_of(tile));
        let size = match (tileset.fits_grid, number & TRANSPOSED) {
            (true, _) => Vec2::ONE,
            (false, 0) => pixels / self.grid,
            (false, _) => Vec2::new(pixels.y, pixels.x) / self.grid,
        };
        let foot = (cell - self.origin + IVec2::Y).as_vec2() + (layer.offset + tileset.offset) / self.grid;
        let upright = Affine2::from_mat2_translation(Mat2::from_diagonal(size), foot - Vec2::Y * size.y);
        Some(Stamp { tile, frame: upright * flipping(number) })
    }

    fn object_stamp(&self, layer: &Layer, object: &Object) -> Option<Stamp> {
        let (tile, number) = object.tile?;
        let (tileset, pixels) = (&self.tilesets[tile.tileset], self.pixels_of(tile));
        let size = if object.size == Vec2::ZERO { pixels } else { object.size };
        let own = Affine2::from_scale_angle_translation(size, 0.0, (tileset.offset / pixels - tileset.anchor) * size);
        Some(Stamp { tile, frame: self.frame_of(layer) * object.frame * own * flipping(number) })
    }

    /// The tiles of a tile layer that may show between two corners, from the bottom to the top.
    pub fn tiles_between<'a>(&'a self, layer: &'a Layer, low: Vec2, high: Vec2) -> impl Iterator<Item = Stamp> + 'a {
        let [first, last] = [low - self.reach, high + self.reach]
            .map(|corner| (corner - self.frame_of(layer).translation).floor().as_ivec2());
        layer.cells(first, last).filter_map(move |(cell, number)| self.stamp(layer, cell, number))
    }

    /// The tile objects that a layer shows, from the bottom to the top.
    pub fn tile_objects<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = Stamp> + 'a {
        let drawn = if let Content::Objects { drawn, .. } = &layer.content { &drawn[..] } else { &[] };
        let objects = drawn.iter().map(|&index| &layer.objects()[index]).filter(|object| object.is_visible);
        objects.filter_map(move |object| self.object_stamp(layer, object))
    }

    /// The picture file that a tile is in.
    pub fn sheet_of(&self, tile: TileId) -> Option<&Sheet> {
        self.tilesets[tile.tileset].sheet_of(tile.id)
    }

    /// A tile's corner and size in that file, if it lies within its `sheet_size`. All are in pixels.
    pub fn cut_out(&self, tile: TileId, sheet_size: UVec2) -> Option<(UVec2, UVec2)> {
        self.tilesets[tile.tileset].cut_out(tile.id, sheet_size)
    }

    /// Every picture file that it names.
    pub fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        self.tilesets.iter().flat_map(Tileset::sheets).chain(self.layers.iter().filter_map(Layer::picture))
    }
}
