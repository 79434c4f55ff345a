//! Finding things in a Tiled map: places by name, and names by place.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{
    Layer, Stamp, TileId, TiledMap,
    kinds::{COLLISIONS, folded},
};
use crate::{keys::Place, map::outline::Outline};

/// Squares from a line or a point within which a place is on it.
const NEAR: f32 = 0.3;

/// A name that `map.kinds` can give a meaning to.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// What it is the name of, such as `terrain`.
    pub sort: &'static str,
    /// As `kinds` takes it.
    pub name: String,
}

impl TiledMap {
    /// The places that each name stands for, in lower case: those of the objects with that name, or
    /// else with that class, or else on that layer. A line gives its points, and anything else its middle.
    pub fn landmarks(&self) -> BTreeMap<String, Vec<Place>> {
        let mut by_sort: [BTreeMap<String, Vec<Place>>; 3] = Default::default();
        for (layer, object) in self.layers.iter().flat_map(|layer| layer.objects().iter().map(move |it| (layer, it))) {
            let points = match self.outline_of(layer, object) {
                Outline::Line(points) => points,
                area => vec![area.middle()],
            };
            for (sort, name) in by_sort.iter_mut().zip([&layer.name, &object.class, &object.name]) {
                sort.entry(folded(name)).or_default().extend(points.iter().map(|&point| Place(point - 0.5)));
            }
        }
        by_sort.into_iter().flatten().filter(|(name, _)| !name.is_empty()).collect()
    }

    /// The border of every object, as a line through squares. That of a point is one long.
    pub fn borders(&self) -> impl Iterator<Item = Vec<Vec2>> {
        let objects = self.layers.iter().flat_map(|layer| layer.objects().iter().map(move |it| (layer, it)));
        objects.map(|(layer, object)| match self.outline_of(layer, object) {
            Outline::Line(points) => points,
            area => {
                let mut corners = area.points(NEAR / 10.0);
                corners.extend(corners.first().copied());
                corners
            }
        })
    }

    /// Whether any tile has a collision shape, and if so the name that `kinds` has for them all.
    pub fn collisions(&self) -> Option<&'static str> {
        let mut tiles = self.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        tiles.any(|tile| !tile.shapes.is_empty()).then_some(COLLISIONS)
    }

    /// What a layer has at a point: its topmost tile there if any, and the names of that or of the
    /// object, from the narrowest to the widest.
    pub fn labels_at(&self, layer: &Layer, point: Vec2) -> Option<(Option<TileId>, Vec<Label>)> {
        let is_under = |stamp: &Stamp| Outline::square().moved(stamp.frame).touches(point, 0.0);
        let object = layer.objects().iter().rfind(|object| self.outline_of(layer, object).touches(point, NEAR));
        let tile = match object {
            Some(object) => object.tile.map(|tile| tile.0),
            None => Some(self.tiles_between(layer, point, point).filter(is_under).last()?.tile),
        };
        let mut labels = Vec::new();
        let mut add = |sort, name: &str| labels.extend((!name.is_empty()).then(|| Label { sort, name: name.into() }));
        if let Some(object) = object {
            add("object", &object.name);
            add("class", &object.class);
        }
        if let Some(tile) = tile {
            let tileset = &self.tilesets[tile.tileset].name;
            add("tile", &format!("{tileset}:{}", tile.id));
            if let Some(facts) = self.facts(tile) {
                add("class", &facts.class);
                facts.main_terrains().for_each(|terrain| add("terrain", &terrain.name));
            }
        }
        add("layer", &layer.name);
        Some((tile, labels))
    }
}
