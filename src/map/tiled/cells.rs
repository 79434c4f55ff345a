//! The tile numbers of a layer.

use std::io::Read;

use base64::Engine;
use glam::IVec2;

use super::format::Data;
use crate::map::{MAX_SIDE, TileMap};

/// How far from Tiled's origin a chunk may lie, in tiles.
const FARTHEST: u32 = 1 << 22;

/// A rectangle of a tile layer. The layer of a finite map is one.
#[derive(Debug)]
pub(super) struct Chunk {
    first: IVec2,
    size: IVec2,
    /// In row order, with Tiled's flip bits; 0 where there is no tile.
    numbers: Vec<u32>,
}

/// Columns and rows as a file states them, if they are within the limit.
pub(super) fn checked_size(width: i64, height: i64) -> Result<IVec2, String> {
    match [width, height].iter().all(|side| (1..=MAX_SIDE as i64).contains(side)) {
        true => Ok(IVec2::new(width as i32, height as i32)),
        false => Err(format!("it is {width} by {height} tiles; each side must be from 1 to {MAX_SIDE}")),
    }
}

impl Chunk {
    pub fn decode(first: IVec2, size: IVec2, data: Data, encoding: &str, compression: &str) -> Result<Self, String> {
        if first.x.unsigned_abs().max(first.y.unsigned_abs()) > FARTHEST {
            return Err(format!("it has tiles at {first}, over {FARTHEST} from the origin"));
        }
        let (count, text) = (size.element_product() as usize, data.text.trim());
        let number = |text: &str| text.trim().parse().map_err(|_| format!("`{:.20}` is no tile number", text.trim()));
        let numbers = match encoding {
            _ if text.is_empty() => data.numbers,
            "csv" => text.split_terminator(',').map(number).collect::<Result<_, _>>()?,
            "base64" => {
                unpack(text, compression, count).map_err(|error| format!("its tiles cannot be read: {error}"))?
            }
            _ => return Err(format!("its tiles have the unknown encoding `{encoding}`")),
        };
        if numbers.len() != count {
            return Err(format!("it does not hold the {count} tiles of its width and height"));
        }
        Ok(Self { first, size, numbers })
    }

    /// The column, row and number of each of its tiles from `first` to `last`.
    pub fn between(&self, first: IVec2, last: IVec2) -> impl Iterator<Item = (IVec2, u32)> + '_ {
        let (first, last) = (first.max(self.first), last.min(self.first + self.size - 1));
        let number =
            |cell: IVec2| self.numbers[((cell.y - self.first.y) * self.size.x + cell.x - self.first.x) as usize];
        TileMap::between(first, last).map(move |cell| (cell, number(cell))).filter(|tile| tile.1 != 0)
    }

    /// Chunks are drawn in this order.
    pub fn rank(&self) -> (i32, i32) {
        (self.first.y, self.first.x)
    }
}

/// It stops just past `count` numbers, however many are packed.
fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let packed = base64::engine::general_purpose::STANDARD.decode(text.split_whitespace().collect::<String>())?;
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        _ => return Err(format!("`{compression}` is not zlib, gzip or zstd").into()),
    };
    let mut bytes = Vec::new();
    stream.take(4 * (count as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&number| u32::from_le_bytes(number)).collect())
}
