//! From a Tiled map to tiles and solids. Layers are laid down from the bottom to the top.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine2, IVec2, Vec2};

use super::{
    Layer, Meaning, Object, Stamp, TileId, TileNames, TiledMap,
    kinds::{COLLISIONS, Glossary},
};
use crate::map::{ImportFault, Imported, Tile, outline::Outline, plot::Plot};

const SOLID: Meaning = Meaning::Tile(Tile::Building);
/// Pixels by which a collision box may miss the edges of its tile and still be the whole tile.
const HAND_SLIP: f32 = 0.6;
/// Names that one warning lists.
const MOST_LISTED: usize = 12;

/// What a tile stands for wherever it is.
#[derive(Clone, Copy)]
struct Reading {
    meaning: Option<Meaning>,
    /// Whether it has collision shapes that are less than all of it.
    is_shaped: bool,
    has_shapes: bool,
}

struct Survey<'a> {
    map: &'a TiledMap,
    glossary: Glossary<'a>,
    plot: Plot,
    readings: HashMap<TileId, Reading>,
    /// Neighbours are often the same tile.
    last_read: Option<(TileId, Reading)>,
    has_idle_collisions: bool,
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_at_checked(MOST_LISTED) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

impl TiledMap {
    /// The ground that `names` make of it. `is_placed` says whether the level takes a place from a name.
    pub(in crate::map) fn survey(
        self,
        tile_size: f32,
        names: &TileNames,
        is_placed: &dyn Fn(&str) -> bool,
    ) -> Result<Imported, ImportFault> {
        let mut survey = Survey {
            map: &self,
            glossary: Glossary::new(&self, names)?,
            plot: Plot::new(self.size, tile_size),
            readings: HashMap::new(),
            last_read: None,
            has_idle_collisions: false,
        };
        let (mut idle_layers, mut idle_objects) = (Vec::new(), Vec::new());
        for layer in self.layers.iter().filter(|layer| !layer.is_empty()) {
            let fault = |problem| format!("layer `{}`: {problem}", layer.name);
            let has_tiles = survey.tiles(layer).map_err(fault)?;
            let idle = survey.objects(layer, is_placed).map_err(fault)?;
            let is_scenery = survey.glossary.layer(layer) == Some(Meaning::Scenery);
            if !has_tiles && !is_scenery && idle == layer.objects().len() {
                idle_layers.push(layer.name.as_str());
            } else {
                idle_objects.extend(Some(layer.name.as_str()).filter(|_| idle > 0));
            }
        }
        let mut warnings = Vec::new();
        let mut warn = |applies: bool, message: String| warnings.extend(applies.then_some(message));
        let cure = "say in `[map.kinds]` what they stand for, or that they are \"scenery\"";
        warn(!idle_layers.is_empty(), format!("these layers are not used: {}; {cure}", listed(idle_layers)));
        warn(!idle_objects.is_empty(), format!("some objects on {} are not used; {cure}", listed(idle_objects)));
        warn(
            survey.has_idle_collisions,
            format!(
                "some tiles' collision shapes are not used; add `{COLLISIONS} = \"building\"` to `[map.kinds]`, or \"scenery\""
            ),
        );
        let missing = listed(self.missing.iter().map(String::as_str));
        warn(
            !missing.is_empty(),
            format!("{missing} cannot be found, so its classes, shapes and pictures are not used"),
        );
        if let Some(tile) = survey.plot.stray_road() {
            let tile = tile.saturating_add(self.origin);
            warn(true, format!("the road at Tiled's {tile} is not used, because the map starts at {}", self.origin));
        }
        let (tiles, solids) = survey.plot.finish();
        warn(
            solids.is_empty() && tiles.all().all(|tile| tiles.get(tile) == Tile::Grass),
            "nothing is marked as road or building; fill in `[map.kinds]`, or click on the map in the window".into(),
        );
        Ok(Imported { tiles, solids, warnings, tiled: Some(Arc::new(self)) })
    }

    /// An object's outline, in squares.
    pub(super) fn outline_of(&self, layer: &Layer, object: &Object) -> Outline {
        match self.object_stamp(layer, object) {
            Some(stamp) => Outline::square().moved(stamp.frame),
            None => object.outline.moved(self.frame_of(layer) * object.frame),
        }
    }

    fn collision_shapes(&self, tile: TileId) -> impl Iterator<Item = &Object> {
        self.facts(tile).into_iter().flat_map(|facts| &facts.shapes).filter(|shape| !shape.is_point())
    }
}

impl Survey<'_> {
    fn reading(&mut self, tile: TileId) -> Reading {
        if let Some((_, reading)) = self.last_read.filter(|last| last.0 == tile) {
            return reading;
        }
        let reading = *self.readings.entry(tile).or_insert_with(|| {
            let has_shapes = self.map.collision_shapes(tile).next().is_some();
            let is_whole = |shape: &Object| shape.outline.moved(shape.frame).fills(self.map.pixels_of(tile), HAND_SLIP);
            let is_shaped = has_shapes && !self.map.collision_shapes(tile).any(is_whole);
            Reading { meaning: self.glossary.tile(tile), is_shaped, has_shapes }
        });
        self.last_read = Some((tile, reading));
        reading
    }

    /// Lays down a layer's tiles, and says whether any stands for something.
    fn tiles(&mut self, layer: &Layer) -> Result<bool, String> {
        let (of_layer, mut is_used) = (self.glossary.layer(layer), false);
        for (cell, number) in layer.cells(IVec2::MIN, IVec2::MAX) {
            let Some(stamp) = self.map.stamp(layer, cell, number) else { continue };
            let reading = self.reading(stamp.tile);
            let meaning = reading.meaning.or(of_layer);
            if let Some(Meaning::Tile(kind)) = meaning.filter(|&meaning| meaning != SOLID || !reading.is_shaped) {
                self.plot.cover(
                    stamp.frame.transform_point2(Vec2::ZERO),
                    stamp.frame.transform_point2(Vec2::ONE),
                    kind,
                )?;
            }
            is_used |= meaning.is_some() | self.collisions(stamp, reading, meaning)?;
        }
        Ok(is_used)
    }

    /// Lays down a tile's collision shapes, and says whether any stands for something.
    fn collisions(&mut self, stamp: Stamp, reading: Reading, of_tile: Option<Meaning>) -> Result<bool, String> {
        let is_solid = of_tile == Some(SOLID);
        if !reading.has_shapes || is_solid && !reading.is_shaped {
            return Ok(false);
        }
        let (frame, mut is_used) = (stamp.frame * Affine2::from_scale(self.map.pixels_of(stamp.tile).recip()), false);
        for shape in self.map.collision_shapes(stamp.tile) {
            let own = self.glossary.object(shape).or(is_solid.then_some(SOLID));
            match own.or_else(|| self.glossary.collision(shape)) {
                Some(Meaning::Tile(kind)) => {
                    self.plot.lay(&shape.outline.moved(frame * shape.frame), kind)?;
                    is_used = true;
                }
                Some(Meaning::Scenery) => {}
                None => self.has_idle_collisions |= of_tile != Some(Meaning::Scenery),
            }
        }
        Ok(is_used)
    }

    /// Lays down a layer's objects, and counts those that stand for nothing and mark no place.
    fn objects(&mut self, layer: &Layer, is_placed: &dyn Fn(&str) -> bool) -> Result<usize, String> {
        let (of_layer, mut idle) = (self.glossary.layer(layer), 0);
        for object in layer.objects() {
            let own = self.glossary.object(object);
            // A route or a door on the layer of the walls is not a wall.
            let is_mark = [&object.name, &object.class].into_iter().any(|name| is_placed(name));
            let meaning = own.or(of_layer.filter(|_| !is_mark));
            let stamp = self.map.object_stamp(layer, object).map(|stamp| (stamp, self.reading(stamp.tile)));
            if let Some(Meaning::Tile(kind)) = meaning {
                if let Some(template) = &object.missing_template {
                    return Err(format!("the shape of an object is in {template}, which cannot be found"));
                }
                if !object.is_point() && !stamp.is_some_and(|(_, reading)| reading.is_shaped && kind == Tile::Building)
                {
                    self.plot.lay(&self.map.outline_of(layer, object), kind)?;
                }
            }
            let has_collisions =
                stamp.map_or(Ok(false), |(stamp, reading)| self.collisions(stamp, reading, meaning))?;
            if meaning.is_none() && !is_mark && !has_collisions && !layer.names.iter().any(|name| is_placed(name)) {
                idle += 1;
            }
        }
        Ok(idle)
    }
}
