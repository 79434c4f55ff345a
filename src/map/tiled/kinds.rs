//! `map.kinds`: what the names in a Tiled map stand for.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    ops::RangeInclusive,
};

use indexmap::IndexMap;

use super::{Layer, Object, TileId, TiledMap};
use crate::{
    keys::{Field, Kind, Node, Value, did_you_mean},
    map::{ImportFault, Tile},
};

/// The name of all tiles' collision shapes together.
pub(super) const COLLISIONS: &str = "collisions";

/// What something in a Tiled map stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// This kind of tile.
    Tile(Tile),
    /// Nothing: it is only drawn, and what lies under it counts.
    Scenery,
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tile(tile) => tile.fmt(f),
            Self::Scenery => f.write_str("scenery"),
        }
    }
}

/// What each name in a Tiled map stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileNames(IndexMap<String, Meaning>);

/// Names count without their letter case and the space round them.
pub(super) fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

impl TileNames {
    /// What the level says that `name` stands for.
    pub fn stated(&self, name: &str) -> Option<Meaning> {
        self.0.get(&folded(name)).copied()
    }

    /// What the shortest range that holds a tile, named as in `Town:4`, stands for.
    pub fn in_range(&self, tile: &str) -> Option<Meaning> {
        let tile = folded(tile);
        let (tileset, id) = numbered(&tile)?;
        let ranges = self.0.iter().filter_map(|(name, &meaning)| Some((numbered(name)?, meaning)));
        let holding = ranges.filter(|((own, ids), _)| *own == tileset && ids.contains(id.start()));
        holding.min_by_key(|((_, ids), _)| ids.end() - ids.start()).map(|found| found.1)
    }

    /// What the level says that `name` stands for, or else what a name such as `Roads` says by itself.
    pub fn get(&self, name: &str) -> Option<Meaning> {
        let name = folded(name);
        self.stated(&name).or_else(|| name.strip_suffix('s').unwrap_or(&name).parse().ok().map(Meaning::Tile))
    }
}

impl Field for TileNames {
    const KIND: Kind = Kind::Names;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        let Value::Table(entries) = &node.value else {
            return Err("must be a table, such as { Streets = \"road\" }".into());
        };
        let meaning = |node: &Node| match folded(&String::read(node, range)?) == Meaning::Scenery.to_string() {
            true => Ok(Meaning::Scenery),
            false => Tile::read(node, range).map(Meaning::Tile),
        };
        let pairs = entries.iter().map(|(name, entry)| Ok((folded(name), meaning(&entry.node)?)));
        pairs.collect::<Result<_, _>>().map(Self)
    }
    fn show(&self) -> serde_json::Value {
        self.0.iter().map(|(name, meaning)| (name.clone(), meaning.to_string())).collect()
    }
}

/// What a name is the name of. One that fits several means the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearer {
    LayerOrClass,
    Terrain,
    Tileset,
    Object,
}

/// A level's names, looked up in one map.
pub(super) struct Glossary<'a> {
    map: &'a TiledMap,
    names: &'a TileNames,
    bearers: HashMap<String, Bearer>,
}

/// Splits `Town:4-9`.
fn numbered(name: &str) -> Option<(&str, RangeInclusive<u32>)> {
    let (tileset, ids) = name.rsplit_once(':')?;
    let (first, last) = ids.split_once('-').unwrap_or((ids, ids));
    let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    Some((tileset.trim(), first.min(last)..=first.max(last)))
}

impl<'a> Glossary<'a> {
    /// It fails on a name that the map does not have.
    pub fn new(map: &'a TiledMap, names: &'a TileNames) -> Result<Self, ImportFault> {
        let mut known = BTreeMap::new();
        let mut note = |name: &'a str, bearer: Bearer| {
            let first = known.entry(name).or_insert(bearer);
            *first = bearer.min(*first);
        };
        let mut objects: Vec<&Object> = map.layers.iter().flat_map(Layer::objects).collect();
        map.layers.iter().flat_map(|layer| &layer.names).for_each(|name| note(name, Bearer::LayerOrClass));
        for tileset in &map.tilesets {
            note(&tileset.name, Bearer::Tileset);
            tileset.terrains.iter().for_each(|name| note(name, Bearer::Terrain));
            for tile in tileset.tiles.values() {
                note(&tile.class, Bearer::LayerOrClass);
                tile.shapes.first().into_iter().for_each(|_| note(COLLISIONS, Bearer::Object));
                objects.extend(&tile.shapes);
            }
        }
        objects.iter().flat_map(|object| [&object.name, &object.class]).for_each(|name| note(name, Bearer::Object));
        known.remove("");
        let mut bearers = HashMap::new();
        for (name, &bearer) in &known {
            let first = bearers.entry(folded(name)).or_insert(bearer);
            *first = bearer.min(*first);
        }
        for name in names.0.keys().filter(|name| !bearers.contains_key(*name)) {
            let checked = map.check_range(name, known.keys().copied());
            checked.map_err(|message| ImportFault { name: Some(name.clone()), message })?;
        }
        Ok(Self { map, names, bearers })
    }

    fn stated(&self, name: &str, bearer: Bearer) -> Option<Meaning> {
        self.names.stated(name).filter(|_| self.bearers.get(&folded(name)) == Some(&bearer))
    }

    /// By its number, class, terrain or tileset.
    pub fn tile(&self, tile: TileId) -> Option<Meaning> {
        let (tileset, facts) = (&self.map.tilesets[tile.tileset].name, self.map.facts(tile));
        let by_terrain = || {
            let terrains = facts?.main_terrains();
            let named =
                terrains.filter_map(|terrain| Some((self.stated(&terrain.name, Bearer::Terrain)?, terrain.corners)));
            // Where a road meets something else, the road's edge is still road.
            named.max_by_key(|&(meaning, corners)| (matches!(meaning, Meaning::Tile(tile) if tile.is_road()), corners))
        };
        (self.names.in_range(&format!("{tileset}:{}", tile.id)))
            .or_else(|| self.names.get(&facts?.class))
            .or_else(|| Some(by_terrain()?.0))
            .or_else(|| self.stated(tileset, Bearer::Tileset))
    }

    /// By its name or class, or those of its groups.
    pub fn layer(&self, layer: &Layer) -> Option<Meaning> {
        layer.names.iter().find_map(|name| self.names.get(name))
    }

    /// By its name, class or tile.
    pub fn object(&self, object: &Object) -> Option<Meaning> {
        (self.names.stated(&object.name))
            .or_else(|| self.names.get(&object.class))
            .or_else(|| self.tile(object.tile?.0))
    }

    /// What a tile's collision shape stands for, whatever the tile does.
    pub fn collision(&self, shape: &Object) -> Option<Meaning> {
        self.object(shape).or_else(|| self.stated(COLLISIONS, Bearer::Object))
    }
}

impl TiledMap {
    /// Whether a name that is none of those `known` is that of some tiles.
    fn check_range<'a>(&self, name: &str, known: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let hint = |usual: String| match self.missing.is_empty() {
            true => usual,
            false => format!("it may be in {}, which cannot be found", self.missing.join(" or ")),
        };
        let Some((wanted, ids)) = numbered(name) else {
            let hint = hint(did_you_mean(name, known.take(200)));
            return Err(format!("it has no layer, class, terrain, tileset or object `{name}`; {hint}"));
        };
        let tilesets = self.tilesets.iter().filter(|tileset| folded(&tileset.name) == wanted);
        match tilesets.map(|tileset| tileset.last_id.unwrap_or(u32::MAX)).max() {
            Some(last) if *ids.start() <= last => Ok(()),
            Some(last) => Err(format!("the tiles of `{wanted}` are numbered from 0 to {last}")),
            None => {
                let hint = hint(did_you_mean(wanted, self.tilesets.iter().map(|tileset| tileset.name.as_str())));
                Err(format!("it has no tileset `{wanted}`; {hint}"))
            }
        }
    }
}
