//! The levels that `jaywalk new` writes for an empty map, and for one made with another tool.

use std::{
    fmt::Write,
    fs,
    path::{Component, Path},
};

use super::{Level, Source, TEMPLATE, key_step, read_text};
use crate::{
    keys::Report,
    map::{MapSettings, tiled::TiledMap},
};

/// Columns and rows of an empty map.
const EMPTY_SIZE: (usize, usize) = (18, 12);
/// Metres across an imported map, as long as that leaves its tiles of a size in [`TILE_SIZES`].
const USUAL_SPAN: f32 = 200.0;
const TILE_SIZES: (f32, f32) = (4.0, 10.0);

/// The comments at the top of the template, and the keys that every new level has.
fn preamble(path: &Path) -> String {
    let comments: String = TEMPLATE.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect();
    let name = toml_edit::Value::from(&*path.file_stem().unwrap_or_default().to_string_lossy());
    format!("{comments}format = 1\nname = {name}\n")
}

fn level_at(path: &Path, text: &str) -> Result<Level, Report> {
    Level::new(Source { path: Some(path.to_owned()), ..Source::from_text(&path.to_string_lossy(), text) })
}

/// A level for the file `path` that is all grass.
pub fn empty_level(path: &Path) -> Result<Level, Report> {
    let rows = ("\"".repeat(EMPTY_SIZE.0) + "\n").repeat(EMPTY_SIZE.1);
    let legend = TEMPLATE.lines().find(|line| line.starts_with("# `#`")).unwrap_or_default();
    level_at(path, &format!("{}\n[map]\ntile_size = 10.0\n{legend}\ntiles = '''\n{rows}'''\n", preamble(path)))
}

/// The way from the folder of `level` to `map`, with forward slashes.
fn way_to(map: &Path, level: &Path) -> std::io::Result<String> {
    let folder = std::path::absolute(level)?.with_file_name("");
    let map = fs::canonicalize(map)?;
    fs::create_dir_all(&folder)?;
    let folder = fs::canonicalize(folder)?;
    let shared = folder.components().zip(map.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    // On another drive there is no way but the whole path.
    let way = if shared == 0 { map } else { up.chain(map.components().skip(shared)).collect() };
    Ok(way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// A level for the file `path` that names the Tiled or MovingAI `map` where it is.
pub fn level_for_map(path: &Path, map: &Path) -> Result<Level, Report> {
    let file = read_text(map).and_then(|_| way_to(map, path));
    let file = file.map_err(|error| Report::of(format!("cannot read {}: {error}", map.display())))?;
    let mut text = format!("{}\n[map]\nfile = {}\n", preamble(path), toml_edit::Value::from(file));
    let bare = level_at(path, &text)?;
    let side = bare.setup.town.ground.tiles.size().max_element() as f32;
    let tile_size = ((2.0 * USUAL_SPAN / side).round() / 2.0).clamp(TILE_SIZES.0, TILE_SIZES.1);
    let lanes = 2.0 * MapSettings::default().lane_width;
    let _ =
        writeln!(text, "tile_size = {tile_size:.1}   # a guess: a street of two lanes should come to about {lanes} m");
    text.extend(bare.chart.tiled.as_deref().map(|map| kinds_to_fill_in(map, &bare.chart.settings)));
    level_at(path, &text)
}

fn kinds_to_fill_in(map: &TiledMap, settings: &MapSettings) -> String {
    let mut text = String::new();
    if map.is_infinite {
        let _ = writeln!(
            text,
            "origin = {}   # Tiled's column and row of the place [0, 0]",
            map.origin.min(glam::IVec2::ZERO)
        );
    }
    text +=
        "\n# What is what. Click on the map in the window, or name a layer, class, terrain, tileset or tiles such as\n";
    text += "# \"Town:4-9\" here, as road, crosswalk, pavement, grass, building or scenery.\n[map.kinds]\n";
    if let Some(name) = map.collisions() {
        let _ = writeln!(text, "{name} = \"building\"   # the shapes from Tiled's collision editor");
    }
    for layer in map.layers.iter().filter(|layer| !layer.is_empty() && settings.kinds.get(&layer.name).is_none()) {
        let _ = writeln!(text, "# {} = \"scenery\"", key_step(&layer.name).replace(['\n', '\r'], " "));
    }
    text
}

impl Level {
    /// Whether it has a map with no road and nobody on it, so that there is nothing to do but make a town of it.
    pub fn is_blank(&self) -> bool {
        let (setup, town) = (&self.setup, &self.setup.town);
        let is_deserted = setup.cars.is_empty() && setup.player.is_none() && setup.crowds.is_empty();
        let has_no_road = !town.ground.tiles.is_open_ground() && town.nodes.graph().node_count() == 0;
        is_deserted && has_no_road && self.rules == crate::games::Rules::Sandbox
    }
}
