//! Tiled maps.

use std::{collections::BTreeSet, io::Read, path::Path};

use base64::Engine;

use super::{MAX_SIDE, Tile, TileMap, TileNames};

/// How many tiles a `<data>` element holds, counting no further than just past `most`.
fn stored_tiles(data: roxmltree::Node<'_, '_>, most: usize) -> Option<usize> {
    let text = data.text().unwrap_or_default().trim();
    if data.attribute("encoding")? == "csv" {
        return Some(text.split(',').count());
    }
    let bytes = base64::engine::general_purpose::STANDARD.decode(text).ok()?;
    let unpacked: Box<dyn Read> = match data.attribute("compression") {
        None => Box::new(&bytes[..]),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&bytes[..])),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&bytes[..])),
        Some(_) => return None,
    };
    Some(std::io::copy(&mut unpacked.take(4 * most as u64 + 4), &mut std::io::sink()).ok()? as usize / 4)
}

/// The `tiled` crate trusts the sizes that a file states: it sets memory aside by them, and
/// indexes by them. So they are checked first.
fn check_sizes(text: &str) -> Result<(), String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| error.to_string())?;
    let is_infinite = document.root_element().attribute("infinite") == Some("1");
    for element in document.descendants().filter(|node| matches!(node.tag_name().name(), "map" | "layer" | "chunk")) {
        let fault = |problem: String| format!("line {}: {problem}", document.text_pos_at(element.range().start).row);
        let side = |name| {
            let side =
                element.attribute(name).and_then(|side| side.parse().ok()).filter(|side| (1..=MAX_SIDE).contains(side));
            side.ok_or_else(|| fault(format!("the {name} must be from 1 to {MAX_SIDE} tiles")))
        };
        let stated = side("width")? * side("height")?;
        let stored = match element.tag_name().name() {
            "layer" if !is_infinite => element
                .children()
                .rfind(|child| child.has_tag_name("data"))
                .map_or(Some(0), |data| stored_tiles(data, stated)),
            _ => None,
        };
        if stored.is_some_and(|stored| stored != stated) {
            return Err(fault(format!("this layer does not hold the {stated} tiles of its width and height")));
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

/// Reads the map at `path`, whose `text` has been fetched. `read` fetches its tilesets.
pub(super) fn read_tmx(
    text: &str,
    path: &Path,
    tile_size: f32,
    names: &TileNames,
    read: &dyn Fn(&Path) -> std::io::Result<String>,
) -> Result<TileMap, String> {
    check_sizes(text)?;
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
