//! What a tileset says of its tiles.

use std::{collections::BTreeMap, path::Path};

use glam::{UVec2, Vec2};

use super::{Object, beside, colour, format};

/// A picture file that a map names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sheet {
    /// Its path from the level's folder.
    pub path: String,
    /// Red, green and blue of the colour that stands for nothing.
    pub clear_colour: Option<[u8; 3]>,
}

impl Sheet {
    /// The picture that the file `within` names as `image`, if it names one.
    pub(super) fn named(image: &str, clear_colour: &Option<String>, within: &Path) -> Option<Self> {
        let clear_colour =
            colour(clear_colour).map(|colour| colour.truncate().to_array().map(|part| (part * 255.0).round() as u8));
        (!image.is_empty()).then(|| Self { path: beside(within, image), clear_colour })
    }
}

/// A tile's part in a terrain.
#[derive(Debug)]
pub(super) struct Terrain {
    pub name: String,
    /// How many of the tile's corners, and of its edges, have it.
    pub corners: u8,
    pub edges: u8,
}

#[derive(Debug, Default)]
pub(super) struct TileFacts {
    pub class: String,
    pub terrains: Vec<Terrain>,
    /// Its collision shapes, in its own pixels.
    pub shapes: Vec<Object>,
    /// In a collection of pictures: its own, and its corner and size in that.
    picture: Option<(Sheet, UVec2, UVec2)>,
}

#[derive(Debug, Default)]
pub(super) struct Tileset {
    pub name: String,
    /// The file that it is in, unless it is in the map.
    pub path: Option<String>,
    pub first_number: u32,
    /// The highest id, where the file says.
    pub last_id: Option<u32>,
    pub terrains: Vec<String>,
    pub tiles: BTreeMap<u32, TileFacts>,
    /// Pixels by which its tiles are drawn aside.
    pub offset: Vec2,
    /// The point of a tile object, from 0 to 1 each way, that its position is that of.
    pub anchor: Vec2,
    /// Whether its tiles are stretched to the map's grid.
    pub fits_grid: bool,
    tile_size: UVec2,
    margin: u32,
    spacing: u32,
    sheet: Option<Sheet>,
}

impl Tileset {
    /// `within` is the file that it is written in.
    pub fn new(file: format::Tileset, within: &Path) -> Self {
        let alignment = file.objectalignment.replace("unspecified", "");
        let alignment = if alignment.is_empty() { "bottomleft" } else { &alignment };
        let share = |low, high| 0.5 + (f32::from(alignment.contains(high)) - f32::from(alignment.contains(low))) / 2.0;
        let sheet = Sheet::named(&file.image, &file.transparentcolor, within);
        let mut tileset = Self {
            name: file.name,
            last_id: file.tilecount.filter(|_| sheet.is_some()).and_then(|count| count.checked_sub(1)),
            terrains: file.terrains.iter().map(|terrain| terrain.name.clone()).collect(),
            offset: file.tileoffset.into(),
            anchor: Vec2::new(share("left", "right"), share("top", "bottom")),
            fits_grid: file.tilerendersize == "grid",
            tile_size: UVec2::new(file.tilewidth, file.tileheight),
            margin: file.margin,
            spacing: file.spacing,
            sheet,
            ..Self::default()
        };
        for tile in file.tiles.into_list() {
            let width = tile.width.or(tile.imagewidth).unwrap_or(file.tilewidth);
            let size = UVec2::new(width, tile.height.or(tile.imageheight).unwrap_or(file.tileheight));
            let mut facts = TileFacts {
                class: tile.class.or(tile.r#type).unwrap_or_default(),
                terrains: Vec::new(),
                shapes: tile.objectgroup.objects.into_iter().map(|shape| Object::new(shape, None)).collect(),
                picture: Sheet::named(&tile.image, &None, within)
                    .map(|sheet| (sheet, UVec2::new(tile.x, tile.y), size)),
            };
            tile.terrain.iter().take(4).for_each(|&index| facts.count(&file.terrains, index, true));
            tileset.tiles.insert(tile.id, facts);
        }
        for set in file.wangsets {
            for tile in &set.wangtiles {
                let facts = tileset.tiles.entry(tile.tileid).or_default();
                for (slot, &colour) in (0..8).zip(&tile.wangid) {
                    facts.count(&set.colors, colour.saturating_sub(1), slot % 2 == 1);
                }
            }
            tileset.terrains.extend(set.colors.into_iter().map(|colour| colour.name));
        }
        tileset
    }

    /// Stands in for one whose file is not there. Its tiles are as large as the map's.
    pub fn missing(path: &Path) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self::new(format::Tileset { name, ..Default::default() }, path)
    }

    /// The pixels of a tile, where they are known.
    pub fn size_of(&self, id: u32) -> Option<Vec2> {
        let size = self.own_picture(id).map_or(self.tile_size, |picture| picture.2);
        (size.min_element() > 0).then(|| size.as_vec2())
    }

    fn own_picture(&self, id: u32) -> Option<&(Sheet, UVec2, UVec2)> {
        self.tiles.get(&id).filter(|_| self.sheet.is_none())?.picture.as_ref()
    }

    pub fn sheet_of(&self, id: u32) -> Option<&Sheet> {
        self.sheet.as_ref().or_else(|| Some(&self.own_picture(id)?.0))
    }

    pub fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        self.sheet.iter().chain(self.tiles.values().filter_map(|tile| Some(&tile.picture.as_ref()?.0)))
    }

    /// The corner and size of a tile in its sheet. Older tilesets do not say how many columns they have.
    pub fn cut_out(&self, id: u32, sheet_size: UVec2) -> Option<(UVec2, UVec2)> {
        let (corner, size) = self.own_picture(id).map(|picture| (picture.1, picture.2)).or_else(|| {
            let pitch = self.tile_size.saturating_add(UVec2::splat(self.spacing));
            let columns = sheet_size.x.saturating_add(self.spacing).checked_sub(self.margin)?.checked_div(pitch.x)?;
            let corner = UVec2::new(id.checked_rem(columns)?, id / columns).saturating_mul(pitch);
            Some((corner.saturating_add(UVec2::splat(self.margin)), self.tile_size))
        })?;
        (size.min_element() > 0 && corner.saturating_add(size).cmple(sheet_size).all()).then_some((corner, size))
    }

    /// The most pixels that any of its tiles reaches from its cell.
    pub fn reach(&self) -> f32 {
        let own = self.tiles.values().filter_map(|tile| Some(tile.picture.as_ref()?.2));
        own.fold(self.tile_size, UVec2::max).max_element() as f32 + self.offset.abs().max_element()
    }
}

impl TileFacts {
    /// Notes that a corner or an edge has the terrain at `index` of `known`, if there is one.
    fn count(&mut self, known: &[format::Named], index: i64, is_corner: bool) {
        let Some(format::Named { name }) = usize::try_from(index).ok().and_then(|index| known.get(index)) else {
            return;
        };
        let at = self.terrains.iter().position(|terrain| terrain.name == *name).unwrap_or_else(|| {
            self.terrains.push(Terrain { name: name.clone(), corners: 0, edges: 0 });
            self.terrains.len() - 1
        });
        let count = if is_corner { &mut self.terrains[at].corners } else { &mut self.terrains[at].edges };
        *count = count.saturating_add(1);
    }

    /// The terrains that it counts as: those with half its corners, or with an edge, as a path has.
    pub fn main_terrains(&self) -> impl Iterator<Item = &Terrain> {
        self.terrains.iter().filter(|terrain| terrain.corners >= 2 || terrain.edges > 0 && terrain.corners == 0)
    }
}
