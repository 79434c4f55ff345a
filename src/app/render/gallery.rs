//! A level's own pictures: the tiles that its Tiled map uses, and its profiles' cars.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::{UVec2, Vec2, Vec4};

use super::{Atlas, Bitmap, Sprite};
use crate::{
    app::session::Fetched,
    level::Level,
    map::tiled::{Layer, Sheet, Stamp, TileId, TiledMap},
};

/// Pixels along a car's picture.
const CAR_SIDE: u32 = 256;
/// The most tiles along a side of a small map.
const SMALL_MAP: i32 = 128;
/// The most pixels along a side of the overview of a larger one.
const OVERVIEW_SIDE: u32 = 1024;

#[derive(Default)]
pub struct Gallery {
    pub atlas: Atlas,
    /// No two galleries with pictures have the same.
    pub edition: u64,
    pub tiles: HashMap<TileId, Sprite>,
    /// Of each image layer, with its size in pixels.
    pub backdrops: BTreeMap<Sheet, (Sprite, Vec2)>,
    /// By the profile's `picture`.
    pub cars: BTreeMap<String, Sprite>,
    /// All tile layers of a large map, with at most a pixel a tile.
    pub overview: Option<Sprite>,
    /// Whether it has all that the map shows, so that nothing else need be drawn.
    pub covers_map: bool,
    /// Why pictures are not shown.
    pub problems: BTreeSet<String>,
    fetched: Arc<Fetched>,
}

fn shown(map: &TiledMap) -> impl Iterator<Item = &Layer> {
    map.layers.iter().filter(|layer| layer.is_visible)
}

fn all_tiles<'a>(map: &'a TiledMap, layer: &'a Layer) -> impl Iterator<Item = Stamp> + 'a {
    map.tiles_between(layer, Vec2::MIN, Vec2::MAX)
}

impl Gallery {
    /// The level's pictures, from among those `fetched` for it or else from its own files.
    pub fn with(level: &Level, fetched: &Arc<Fetched>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let edition = MADE.fetch_add(1, Ordering::Relaxed);
        let mut gallery = Self { edition, fetched: fetched.clone(), ..Self::default() };
        for path in
            level.setup.profiles.iter().filter_map(|(_, profile)| profile.picture.as_ref()).collect::<BTreeSet<_>>()
        {
            let Some(car) = gallery.read(level, path, CAR_SIDE).map(|car| car.within(2 * CAR_SIDE)) else { continue };
            let sprite = gallery.atlas.add(if car.size.y > car.size.x { car.turned() } else { car });
            gallery.cars.extend(sprite.map(|sprite| (path.clone(), sprite)));
        }
        if let Some(map) = level.chart.tiled.as_ref().filter(|_| level.chart.settings.art) {
            gallery.add_map(level, map);
        }
        gallery
    }

    /// Whether a map is drawn tile by tile from any distance.
    pub fn is_small(map: &TiledMap) -> bool {
        map.size.max_element() <= SMALL_MAP
    }

    fn read(&mut self, level: &Level, path: &str, least_side: u32) -> Option<Bitmap> {
        let bytes = match self.fetched.get(path) {
            Some(Ok(bytes)) => Ok(bytes.into()),
            Some(Err(problem)) => level.source.picture(path).map_err(|_| problem.as_str().into()),
            None => level.source.picture(path).map_err(Into::into),
        };
        let bitmap = bytes.and_then(|bytes: Cow<[u8]>| Bitmap::decode(path, &bytes, least_side));
        let name = path.rsplit('/').next().unwrap_or(path);
        bitmap.map_err(|error| self.problems.insert(format!("Cannot show {name}: {error}"))).ok()
    }

    fn read_sheet(&mut self, level: &Level, sheet: &Sheet) -> Option<Bitmap> {
        let mut bitmap = self.read(level, &sheet.path, 1)?;
        if let Some([red, green, blue]) = sheet.clear_colour {
            bitmap
                .pixels
                .iter_mut()
                .filter(|pixel| **pixel == [red, green, blue, 255])
                .for_each(|pixel| *pixel = [0; 4]);
        }
        Some(bitmap)
    }

    fn add_map(&mut self, level: &Level, map: &TiledMap) {
        let (mut used, mut last) = (BTreeMap::<_, BTreeSet<_>>::new(), None);
        let stamps = shown(map).flat_map(|layer| all_tiles(map, layer).chain(map.tile_objects(layer)));
        for Stamp { tile, .. } in stamps.filter(|stamp| last.replace(stamp.tile) != Some(stamp.tile)) {
            used.entry(map.sheet_of(tile)).or_default().insert(tile);
        }
        self.covers_map = !used.is_empty() || shown(map).any(|layer| layer.picture().is_some());
        for (sheet, tiles) in used {
            let bitmap = sheet.and_then(|sheet| self.read_sheet(level, sheet));
            self.covers_map &= bitmap.is_some();
            let cut = |tile| {
                bitmap.as_ref().and_then(|it| map.cut_out(tile, it.size).map(|(corner, size)| it.part(corner, size)))
            };
            self.tiles.extend(tiles.into_iter().filter_map(|tile| Some((tile, self.atlas.add(cut(tile)?)?))));
        }
        for sheet in shown(map).filter_map(Layer::picture) {
            let backdrop = self.read_sheet(level, sheet).and_then(|it| Some((it.size.as_vec2(), self.atlas.add(it)?)));
            self.covers_map &= backdrop.is_some();
            self.backdrops.extend(backdrop.map(|(size, sprite)| (sheet.clone(), (sprite, size))));
        }
        if !Self::is_small(map) && !self.tiles.is_empty() {
            self.overview = self.atlas.add(self.overview_of(map));
        }
    }

    fn overview_of(&self, map: &TiledMap) -> Bitmap {
        let colour = |pixel: [u8; 4]| Vec4::from(pixel.map(f32::from));
        let means: HashMap<_, _> =
            self.tiles.iter().map(|(tile, &it)| (tile, colour(self.atlas.picture(it).mean()))).collect();
        let size = map.size.as_uvec2().min(UVec2::splat(OVERVIEW_SIDE));
        let mut overview = Bitmap::from_fn(size, |_| [0; 4]);
        for (layer, stamp) in shown(map).flat_map(|layer| all_tiles(map, layer).map(move |stamp| (layer, stamp))) {
            let share = stamp.frame.transform_point2(Vec2::splat(0.5)) / map.size.as_vec2();
            let Some(mean) = means.get(&stamp.tile).filter(|_| share.min_element() >= 0.0 && share.max_element() < 1.0)
            else {
                continue;
            };
            let place = (share * size.as_vec2()).as_uvec2().min(size - 1);
            let (over, pixel) = (
                mean * layer.tint.with_w(1.0) * layer.tint.w,
                &mut overview.pixels[(place.y * size.x + place.x) as usize],
            );
            *pixel = (over + colour(*pixel) * (1.0 - over.w / 255.0)).to_array().map(|part| part as u8);
        }
        overview
    }
}
