//! Changing the rows of `map.tiles` where they stand in the text.

use std::ops::Range;

use glam::IVec2;

use super::pins::parsed;
use crate::{
    keys::{Node, Value},
    map::{MAX_SIDE, Tile, parse_tiles},
};

const QUOTES: &str = "'''";

/// `text` with its tiles between `'''`, where a character is a tile, and the bytes of each row.
fn rows_of(text: &str) -> Result<(String, Vec<Range<usize>>), String> {
    let root = parsed(text);
    let Some(Node { value: Value::Text(tiles), span }) = root.get("map").and_then(|map| map.get("tiles")) else {
        return Err("only a map that is drawn in the level's `tiles` can be painted".into());
    };
    parse_tiles(tiles, 1.0).map_err(|faults| faults[0].to_string())?;
    let (mut text, mut bytes) = (text.to_owned(), span.bytes.clone());
    if !text[bytes.clone()].starts_with(QUOTES) || !text[bytes.clone()].contains('\n') {
        let lines: Vec<_> = [QUOTES].into_iter().chain(tiles.split_whitespace()).chain([QUOTES]).collect();
        let string = lines.join(line_end(&text));
        text.replace_range(bytes.clone(), &string);
        bytes.end = bytes.start + string.len();
    }
    let (mut start, mut rows) = (bytes.start + QUOTES.len(), Vec::new());
    for line in text[start..bytes.end - QUOTES.len()].split_inclusive('\n') {
        let row = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
        rows.extend((!row.is_empty()).then_some(row));
        start += line.len();
    }
    Ok((text, rows))
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

pub(super) fn painted(text: &str, tiles: &[IVec2], kind: Tile) -> Result<String, String> {
    let (text, rows) = rows_of(text)?;
    let mut bytes = text.into_bytes();
    let byte_of = |tile: &IVec2| rows.get(usize::try_from(tile.y).ok()?)?.clone().nth(usize::try_from(tile.x).ok()?);
    tiles.iter().filter_map(byte_of).for_each(|at| bytes[at] = kind.symbol() as u8);
    String::from_utf8(bytes).map_err(|error| error.to_string())
}

pub(super) fn grown(text: &str, side: IVec2, count: u32) -> Result<String, String> {
    let ((text, rows), count) = (rows_of(text)?, count as usize);
    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
    if count + if side.x == 0 { rows.len() } else { first.len() } > MAX_SIDE {
        return Err(format!("a map is at most {MAX_SIDE} tiles a side"));
    }
    let grass = Tile::Grass.symbol().to_string().repeat(if side.x == 0 { first.len() } else { count });
    let before = text[..last.start].rsplit('\n').next().unwrap_or_default();
    let new_line = line_end(&text).to_owned() + &before[..before.len() - before.trim_start().len()];
    let (places, added): (Vec<_>, _) = match (side.x, side.y) {
        (..0, _) => (rows.iter().map(|row| row.start).collect(), grass),
        (1.., _) => (rows.iter().map(|row| row.end).collect(), grass),
        (0, ..0) => (vec![first.start], (grass + &new_line).repeat(count)),
        (0, 0..) => (vec![last.end], (new_line + &grass).repeat(count)),
    };
    Ok(spliced(&text, places.into_iter().map(|at| (at..at, added.clone()))))
}

/// `text` with each range replaced. They come in order.
pub(super) fn spliced(text: &str, changes: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut new, mut kept_from) = (String::new(), 0);
    for (bytes, replacement) in changes {
        new += &text[kept_from..bytes.start];
        new += &replacement;
        kept_from = bytes.end;
    }
    new + &text[kept_from..]
}
