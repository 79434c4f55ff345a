//! Maps made with other tools: Tiled and the MovingAI benchmarks.

use std::{ops::RangeInclusive, path::Path};

use indexmap::IndexMap;

use super::{Tile, TileMap, text::parse_rows, tmx::read_tmx};
use crate::keys::{Field, Kind, Node, Value};

/// Which kind of tile a Tiled layer name or tile class stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileNames(pub(super) IndexMap<String, Tile>);

impl TileNames {
    pub(super) fn get(&self, name: &str) -> Option<Tile> {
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
        Some(extension) if extension == "tmx" => {
            read_tmx(&text()?, path, tile_size, names, read).map_err(|problem| format!("{shown}: {problem}"))
        }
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
