//! Tiles drawn as characters.

use strum::VariantArray;

use super::{MAX_SIDE, Tile, TileMap};

/// What is wrong with a drawn map, and where.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct TextFault {
    /// The line of the text, from 0.
    pub line: usize,
    /// The byte in that line, from 0.
    pub byte: usize,
    /// The cause.
    pub message: String,
}

impl Tile {
    /// Its character in a level file.
    pub fn symbol(self) -> char {
        match self {
            Tile::Building => '#',
            Tile::Road => '.',
            Tile::Crosswalk => '=',
            Tile::Pavement => ',',
            Tile::Grass => '"',
            Tile::Eastbound => '>',
            Tile::Northbound => '^',
            Tile::Westbound => '<',
            Tile::Southbound => 'v',
        }
    }
}

/// Reads tiles as they are drawn in a level file. Blank lines, and space round a row, do not count.
///
/// ```
/// let map = jaywalk::map::parse_tiles("#####\n#...#\n#####", 10.0).unwrap();
/// assert_eq!(map.size().to_array(), [5, 3]);
/// ```
pub fn parse_tiles(text: &str, tile_size: f32) -> Result<TileMap, Vec<TextFault>> {
    let tile_of =
        |symbol: char| Tile::VARIANTS.iter().copied().find(|tile| tile.symbol() == symbol.to_ascii_lowercase());
    let legend = "`#` building, `.` road, `>` `<` `^` `v` one-way road, `=` crosswalk, `,` pavement or `\"` grass";
    parse_rows(text.lines().enumerate(), tile_size, tile_of, legend)
}

/// Reads numbered lines with one character a tile.
pub(super) fn parse_rows<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    tile_size: f32,
    tile_of: impl Fn(char) -> Option<Tile>,
    legend: &str,
) -> Result<TileMap, Vec<TextFault>> {
    let rows: Vec<_> = lines.filter(|(_, row)| !row.trim().is_empty()).collect();
    let mut widths: Vec<_> = rows.iter().map(|(_, row)| row.trim().chars().count()).collect();
    widths.sort_unstable();
    // The odd one out is the mistake, even if it is the first row.
    let usual = widths.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0]);
    let whole_map =
        |message: String| Err(vec![TextFault { line: rows.first().map_or(0, |row| row.0), byte: 0, message }]);
    if rows.is_empty() {
        return whole_map("the map has no tiles".into());
    }
    if usual.max(rows.len()) > MAX_SIDE {
        return whole_map(format!("the map is {usual} by {} tiles; the most is {MAX_SIDE} a side", rows.len()));
    }
    let (mut tiles, mut faults) = (Vec::with_capacity(usual * rows.len()), Vec::new());
    for &(line, row) in &rows {
        let (indent, before) = (row.len() - row.trim_start().len(), tiles.len());
        let read = row.trim().char_indices().try_for_each(|(byte, symbol)| {
            tiles.push(tile_of(symbol).ok_or_else(|| (byte, format!("{symbol:?} is not a tile; use {legend}")))?);
            Ok(())
        });
        let width = tiles.len() - before;
        let uneven =
            || (width != usual).then(|| (0, format!("this row has {width} tiles, but the others have {usual}")));
        faults.extend(read.err().or_else(uneven).map(|(byte, message)| TextFault {
            line,
            byte: indent + byte,
            message,
        }));
    }
    if faults.is_empty() { Ok(TileMap::new(usual, tiles, tile_size)) } else { Err(faults) }
}
