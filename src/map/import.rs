//! Maps made with other tools: Tiled and the MovingAI benchmarks.

use std::{path::Path, sync::Arc};

use super::{MapSettings, Tile, TileMap, text::parse_rows, tiled::TiledMap};
use crate::steering::Shape;

const TILED_EXTENSIONS: [&str; 4] = ["tmx", "tmj", "json", "xml"];
const MOVING_AI_EXTENSION: &str = "map";

/// Fetches the text of a file.
pub type Fetch<'a> = &'a dyn Fn(&Path) -> std::io::Result<String>;

/// What a map file gives a level.
#[derive(Debug, Default)]
pub struct Imported {
    /// Its tiles.
    pub tiles: TileMap,
    /// What is solid in a shape of its own, in metres.
    pub solids: Vec<Shape>,
    /// What it has that is not used.
    pub warnings: Vec<String>,
    /// The map itself, if it is Tiled's.
    pub tiled: Option<Arc<TiledMap>>,
}

impl From<TileMap> for Imported {
    fn from(tiles: TileMap) -> Self {
        Self { tiles, ..Self::default() }
    }
}

/// Why a map file cannot be used.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ImportFault {
    /// The name in `kinds` that is to blame, if one is, in lower case.
    pub name: Option<String>,
    /// The cause.
    pub message: String,
}

impl From<String> for ImportFault {
    fn from(message: String) -> Self {
        Self { name: None, message }
    }
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Whether a file is a map that [`import`] reads, by its name.
pub fn is_map_file(path: &Path) -> bool {
    has_extension(path, &TILED_EXTENSIONS) || has_extension(path, &[MOVING_AI_EXTENSION])
}

/// Reads the Tiled or MovingAI map at `path`. `read` fetches it, and the files that it names.
/// `is_placed` says whether the level takes a place from a name in the map.
pub fn import(
    path: &Path,
    settings: &MapSettings,
    is_placed: &dyn Fn(&str) -> bool,
    read: Fetch<'_>,
) -> Result<Imported, ImportFault> {
    let shown = path.display();
    if !is_map_file(path) {
        return Err(format!("{shown} is neither a Tiled .tmx or .tmj nor a MovingAI .map file").into());
    }
    let text = read(path).map_err(|error| format!("cannot read {shown}: {error}"))?;
    if !has_extension(path, &TILED_EXTENSIONS) {
        return Ok(moving_ai(&text, settings.tile_size).map_err(|problem| format!("{shown}:{problem}"))?.into());
    }
    let map = TiledMap::load(&text, path, settings.origin.map(|origin| origin.0.round().as_ivec2()), read);
    let imported =
        map.map_err(ImportFault::from).and_then(|map| map.survey(settings.tile_size, &settings.kinds, is_placed));
    let mut imported = imported.map_err(|fault| ImportFault { message: format!("{shown}: {fault}"), ..fault })?;
    if let Some(map) = imported.tiled.as_ref().filter(|map| map.is_infinite && settings.origin.is_none()) {
        let cure = format!("add `origin = {}` to `[map]`", map.origin);
        imported.warnings.push(format!(
            "the map is infinite, so a tile drawn above or left of the rest would move every place; {cure}"
        ));
    }
    Ok(imported)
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
