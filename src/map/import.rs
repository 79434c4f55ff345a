//! Maps made with other tools: Tiled and the MovingAI benchmarks.

use std::{collections::BTreeSet, ops::RangeInclusive, path::Path};

use indexmap::IndexMap;

use super::{MAX_SIDE, Tile, TileMap, text::parse_rows};
use crate::keys::{Field, Kind, Node, Value};

/// Which kind of tile a Tiled layer name or tile class stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileNames(IndexMap<String, Tile>);

impl TileNames {
    fn get(&self, name: &str) -> Option<Tile> {
        let name = name.trim().to_lowercase();
        self.0.get(&name).copied().or_else(|| name.strip_suffix('s').unwrap_or(&name).parse().ok())
    }
}

impl Field for TileNames {
    const KIND: Kind = Kind::Names;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        let Value::Table(entries) = &node.value else {
            return Err("must be a table, such as { Streets = \"road\" }".into());
        };
        let pairs =
            entries.iter().map(|(name, entry)| Ok((name.trim().to_lowercase(), Tile::read(&entry.node, range)?)));
        pairs.collect::<Result<_, _>>().map(Self)
    }
    fn show(&self) -> serde_json::Value {
        self.0.iter().map(|(name, tile)| (name.clone(), tile.show())).collect()
    }
}

/// Reads the Tiled or MovingAI map at `path`. `read` fetches it, and any tileset that it names.
pub fn import(
    path: &Path,
    tile_size: f32,
    names: &TileNames,
    read: &dyn Fn(&Path) -> std::io::Result<String>,
) -> Result<TileMap, String> {
    let shown = path.display();
    let text = || read(path).map_err(|error| format!("cannot read {shown}: {error}"));
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "map" => {
            moving_ai(&text()?, tile_size).map_err(|problem| format!("{shown}:{problem}"))
        }
        Some(extension) if extension == "tmx" => check_tiled_size(&text()?)
            .and_then(|()| from_tiled(path, tile_size, names, read))
            .map_err(|problem| format!("{shown}: {problem}")),
        _ => Err(format!("{shown} is neither a Tiled .tmx nor a MovingAI .map file")),
    }
}

/// An error starts with `line:column:`.
fn moving_ai(text: &str, tile_size: f32) -> Result<TileMap, String> {
    let start = text.lines().position(|line| line.trim().eq_ignore_ascii_case("map"));
    let start = start.ok_or("1:1: the header does not end with a line that says `map`")?;
    let tile_of = |symbol: char| match symbol.to_ascii_uppercase() {
        '.' | 'G' | 'S' => Some(Tile::Road),
        '@' | 'O' | 'T' | 'W' => Some(Tile::Building),
        _ => None,
    };
    let map = parse_rows(text.lines().enumerate().skip(start + 1), tile_size, tile_of, "one of . G S @ O T W")
        .map_err(|faults| format!("{}:{}: {}", faults[0].line + 1, faults[0].byte + 1, faults[0]))?;
    for (line, header) in text.lines().take(start).enumerate() {
        let (word, stated) = header.trim().split_once(char::is_whitespace).unwrap_or_default();
        let found = match word.to_lowercase().as_str() {
            "width" => map.size().x,
            "height" => map.size().y,
            _ => continue,
        };
        if stated.trim().parse() != Ok(found) {
            return Err(format!(
                "{}:1: the header says `{}`, but the tiles have a {word} of {found}",
                line + 1,
                header.trim()
            ));
        }
    }
    Ok(map)
}

/// The `tiled` crate sets memory aside by the stated sizes, so they are looked at first.
fn check_tiled_size(text: &str) -> Result<(), String> {
    let document = roxmltree::Document::parse_with_options(
        text,
        roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() },
    );
    let document = document.map_err(|error| error.to_string())?;
    for element in document.descendants().filter(|node| matches!(node.tag_name().name(), "map" | "layer" | "chunk")) {
        for side in ["width", "height"].into_iter().filter_map(|name| element.attribute(name)) {
            if !side.parse().is_ok_and(|side: usize| side <= MAX_SIDE) {
                let line = document.text_pos_at(element.range().start).row;
                return Err(format!("line {line} gives a side of {side} tiles; the most is {MAX_SIDE}"));
            }
        }
    }
    Ok(())
}

/// The tile layers from bottom to top, each with the kind that it or its group stands for.
fn tile_layers<'a>(
    layers: Vec<tiled::Layer<'a>>,
    group: Option<Tile>,
    names: &TileNames,
    found: &mut Vec<(tiled::TileLayer<'a>, Option<Tile>)>,
    seen: &mut BTreeSet<String>,
) {
    for layer in layers {
        let kind = names.get(&layer.name).or(names.get(&layer.user_type)).or(group);
        seen.insert(layer.name.clone());
        match layer.layer_type() {
            tiled::LayerType::Tiles(tiles) => found.push((tiles, kind)),
            tiled::LayerType::Group(members) => tile_layers(members.layers().collect(), kind, names, found, seen),
            _ => {}
        }
    }
}

/// The first and last column and row that an infinite map has drawn on.
fn drawn_bounds(layers: &[(tiled::TileLayer<'_>, Option<Tile>)]) -> Option<(glam::I64Vec2, glam::I64Vec2)> {
    let side = i64::from(tiled::ChunkData::WIDTH);
    let mut bounds = None;
    for (layer, _) in layers {
        let tiled::TileLayer::Infinite(layer) = layer else { continue };
        for ((x, y), chunk) in layer.chunks() {
            let inside = TileMap::between(glam::IVec2::ZERO, glam::IVec2::splat(side as i32 - 1));
            for at in inside.filter(|at| chunk.get_tile(at.x, at.y).is_some()) {
                let at = glam::I64Vec2::new(x.into(), y.into()) * side + at.as_i64vec2();
                bounds = Some(bounds.map_or((at, at), |(first, last)| (at.min(first), at.max(last))));
            }
        }
    }
    bounds
}

fn from_tiled(
    path: &Path,
    tile_size: f32,
    names: &TileNames,
    read: &dyn Fn(&Path) -> std::io::Result<String>,
) -> Result<TileMap, String> {
    let reader = |path: &Path| read(path).map(std::io::Cursor::new);
    let map = tiled::Loader::with_reader(reader).load_tmx_map(path).map_err(|error| error.to_string())?;
    if map.orientation != tiled::Orientation::Orthogonal {
        return Err(format!("it is {}, and only orthogonal maps have square tiles", map.orientation));
    }
    let (mut layers, mut seen) = (Vec::new(), BTreeSet::new());
    tile_layers(map.layers().collect(), None, names, &mut layers, &mut seen);
    let stated = (glam::I64Vec2::ZERO, glam::I64Vec2::new(map.width.into(), map.height.into()) - 1);
    let (first, last) = drawn_bounds(&layers).unwrap_or(stated);
    let size = last - first + 1;
    if size.max_element() > MAX_SIDE as i64 {
        return Err(format!("it is {} by {} tiles; the most is {MAX_SIDE} a side", size.x, size.y));
    }
    let mut classes: Vec<std::collections::HashMap<u32, Tile>> = Vec::new();
    for tileset in map.tilesets() {
        seen.extend(tileset.tiles().map(|(_, tile)| tile.user_type.clone()).filter(|class| !class.is_empty()));
        classes.push(tileset.tiles().filter_map(|(id, tile)| Some((id, names.get(&tile.user_type)?))).collect());
    }
    let kind_at = |at: glam::IVec2| {
        let topmost = layers.iter().rev().find_map(|(layer, layer_kind)| {
            let tile = layer.get_tile(at.x, at.y)?;
            classes[tile.tileset_index()].get(&tile.id()).copied().or(*layer_kind)
        });
        topmost.unwrap_or(Tile::Grass)
    };
    let tiles: Vec<_> = TileMap::between(first.as_ivec2(), last.as_ivec2()).map(kind_at).collect();
    let known = || seen.iter().map(String::as_str);
    if let Some(name) = names.0.keys().find(|name| !known().any(|seen| seen.trim().to_lowercase() == **name)) {
        return Err(format!("it has no layer or tile class `{name}`; {}", crate::keys::did_you_mean(name, known())));
    }
    if tiles.iter().all(|&tile| tile == Tile::Grass) {
        let known = known().collect::<Vec<_>>().join(", ");
        return Err(format!(
            "nothing in it is marked as road or building; say in `[map.kinds]` what these stand for: {known}"
        ));
    }
    Ok(TileMap::new(size.x as usize, tiles, tile_size))
}
