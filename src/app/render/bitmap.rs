//! The user's picture files, as pixels.

use glam::{UVec2, Vec2};
use resvg::{tiny_skia::Pixmap, usvg};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

/// The most pixels along a side of a picture file.
const MAX_SIDE: u32 = 8192;
/// Pixels along the longer side of an SVG file that says it is larger.
const LARGEST_SVG: f32 = 4096.0;

/// Premultiplied RGBA, top row first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bitmap {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    pub fn from_fn(size: UVec2, pixel: impl Fn(UVec2) -> [u8; 4]) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, pixels: places.map(pixel).collect() }
    }

    fn from_bytes(size: UVec2, bytes: &[u8]) -> Self {
        Self { size, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// Reads the file at `path`, whose `bytes` have been fetched. An SVG file gets at least `least_side` pixels along its longer side.
    pub fn decode(path: &str, bytes: &[u8], least_side: u32) -> Result<Self, Box<dyn std::error::Error>> {
        match path.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "png" => {
                // The decoder sets memory aside by the width and height in the header.
                let sides = bytes.get(16..24).filter(|_| bytes.starts_with(b"\x89PNG")).unwrap_or_default();
                if sides.as_chunks().0.iter().any(|&side| u32::from_be_bytes(side) > MAX_SIDE) {
                    return Err(format!("it is over {MAX_SIDE} pixels a side").into());
                }
                let pixmap = Pixmap::decode_png(bytes)?;
                Ok(Self::from_bytes(UVec2::new(pixmap.width(), pixmap.height()), pixmap.data()))
            }
            "jpg" | "jpeg" => {
                let options =
                    DecoderOptions::default().set_max_width(MAX_SIDE as usize).set_max_height(MAX_SIDE as usize);
                let mut decoder = JpegDecoder::new_with_options(
                    ZCursor::new(bytes),
                    options.jpeg_set_out_colorspace(ColorSpace::RGBA),
                );
                let (pixels, info) = (decoder.decode()?, decoder.info().ok_or("it has no header")?);
                let bitmap = Self::from_bytes(UVec2::new(info.width.into(), info.height.into()), &pixels);
                Ok(Some(bitmap)
                    .filter(|it| it.pixels.len() as u32 == it.size.element_product())
                    .ok_or("its colours are of an unknown sort")?)
            }
            "svg" => {
                let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &usvg::Resolvers::default())?;
                let own = Vec2::new(tree.size().width(), tree.size().height());
                let side = own.max_element().clamp(least_side as f32, LARGEST_SVG);
                let size = (own * side / own.max_element()).round().as_uvec2().max(UVec2::ONE);
                Ok(Self::from_bytes(size, &super::art::pixels(&tree, size)))
            }
            _ => Err("it is not PNG, JPEG or SVG".into()),
        }
    }

    /// The pixel at a place, or beyond the edge the nearest one.
    #[inline]
    pub fn at(&self, place: UVec2) -> [u8; 4] {
        let place = place.min(self.size - 1);
        self.pixels[(place.y * self.size.x + place.x) as usize]
    }

    pub fn part(&self, corner: UVec2, size: UVec2) -> Self {
        Self::from_fn(size, |place| self.at(corner + place))
    }

    /// Turned a quarter clockwise.
    pub fn turned(&self) -> Self {
        Self::from_fn(UVec2::new(self.size.y, self.size.x), |place| {
            self.at(UVec2::new(place.y, self.size.y - 1 - place.x))
        })
    }

    pub fn halved(&self) -> Self {
        let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
        Self::from_fn((self.size + 1) / 2, |place| mean(&four.map(|step| self.at(place * 2 + step))))
    }

    /// Halved until no side is longer than `most`.
    pub fn within(mut self, most: u32) -> Self {
        while self.size.max_element() > most {
            self = self.halved();
        }
        self
    }

    pub fn mean(&self) -> [u8; 4] {
        mean(&self.pixels)
    }
}

#[inline]
fn mean(pixels: &[[u8; 4]]) -> [u8; 4] {
    let count = pixels.len().max(1) as u64;
    std::array::from_fn(|part| {
        ((pixels.iter().map(|pixel| u64::from(pixel[part])).sum::<u64>() + count / 2) / count) as u8
    })
}
