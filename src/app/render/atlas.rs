//! Many pictures in one texture.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use super::Bitmap;

/// Levels of detail. Pictures lie on a grid on which none shares a texel with another, even at the last.
const LEVELS: u32 = 5;
const GRID: u32 = 1 << (LEVELS - 1);
const SIDES: [u32; 4] = [512, 1024, 2048, 4096];
/// The most pictures that are sure to fit.
pub const CAPACITY: usize = (SIDES[3] / GRID).pow(2) as usize;
/// Pictures in a row of the table that says where each is.
const TABLE_WIDTH: usize = 256;

/// One of an atlas's pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sprite(pub(super) u32);

#[derive(Default)]
pub struct Atlas {
    pictures: Vec<Bitmap>,
}

/// The corner of each picture, on shelves of like height, if all fit in a square of `side`.
fn shelve(pictures: &[Bitmap], side: u32) -> Option<Vec<UVec2>> {
    let mut order: Vec<_> = (0..pictures.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(pictures[index].size.y));
    let (mut corners, mut next, mut bottom) = (vec![UVec2::ZERO; pictures.len()], UVec2::ZERO, 0);
    for index in order {
        let size = padded(&pictures[index]);
        if next.x + size.x > side {
            next = UVec2::new(0, bottom);
        }
        corners[index] = Some(next).filter(|&corner| (corner + size).max_element() <= side)?;
        (next.x, bottom) = (next.x + size.x, bottom.max(next.y + size.y));
    }
    Some(corners)
}

fn padded(picture: &Bitmap) -> UVec2 {
    picture.size.map(|side| side.next_multiple_of(GRID))
}

impl Atlas {
    /// Takes a picture in, unless it is full.
    pub fn add(&mut self, picture: Bitmap) -> Option<Sprite> {
        (self.pictures.len() < CAPACITY).then(|| {
            self.pictures.push(picture.within(SIDES[3]));
            Sprite(self.pictures.len() as u32 - 1)
        })
    }

    pub fn picture(&self, sprite: Sprite) -> &Bitmap {
        &self.pictures[sprite.0 as usize]
    }

    /// All pictures side by side, and the corner and size of each. If they do not fit, the largest are halved.
    fn packed(&self) -> (Bitmap, Vec<[u32; 4]>) {
        let mut pictures = self.pictures.clone();
        let (side, corners) = loop {
            if let Some(fit) = SIDES.into_iter().find_map(|side| Some((side, shelve(&pictures, side)?))) {
                break fit;
            }
            let longest = pictures.iter().map(|picture| picture.size.max_element()).max().unwrap_or(0);
            pictures = pictures.into_iter().map(|picture| picture.within(longest.div_ceil(2).max(GRID))).collect();
        };
        let height = corners.iter().zip(&pictures).map(|(corner, it)| corner.y + padded(it).y).fold(GRID, u32::max);
        let mut sheet = Bitmap { size: UVec2::new(side, height), pixels: vec![[0; 4]; (side * height) as usize] };
        for (picture, corner) in pictures.iter().zip(&corners) {
            let size = padded(picture);
            for (y, row) in (corner.y..).zip(picture.part(UVec2::ZERO, size).pixels.chunks(size.x as usize)) {
                sheet.pixels[(y * side + corner.x) as usize..][..row.len()].copy_from_slice(row);
            }
        }
        (sheet, corners.iter().zip(&pictures).map(|(corner, it)| [corner.x, corner.y, it.size.x, it.size.y]).collect())
    }

    /// The texture of the pictures, and that of the table of where they are.
    pub(super) fn textures(&self) -> [Image; 2] {
        let (sheet, mut places) = self.packed();
        let texture = |size: UVec2, format, data| {
            let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
            Image {
                data: Some(data),
                ..Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD)
            }
        };
        let size = sheet.size;
        let levels = std::iter::successors(Some(sheet), |level| Some(level.halved())).take(LEVELS as usize);
        let mut image = texture(
            size,
            TextureFormat::Rgba8Unorm,
            levels.map(|level| level.pixels.into_flattened()).collect::<Vec<_>>().concat(),
        );
        (image.texture_descriptor.mip_level_count, image.sampler) = (LEVELS, ImageSampler::linear());
        places.resize(places.len().max(1).next_multiple_of(TABLE_WIDTH), [0; 4]);
        let size = UVec2::new(TABLE_WIDTH as u32, (places.len() / TABLE_WIDTH) as u32);
        [
            image,
            texture(
                size,
                TextureFormat::Rgba32Uint,
                places.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
            ),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_picture_is_where_the_table_says_and_one_too_many_makes_the_largest_smaller() {
        let mut atlas = Atlas::default();
        let sizes = [[4096, 4000], [31, 31], [200, 300], [1, 1], [500, 3]].map(UVec2::from);
        for (shade, size) in (1..).zip(sizes) {
            atlas.add(Bitmap { size, pixels: vec![[shade; 4]; size.element_product() as usize] });
        }
        let (sheet, places) = atlas.packed();
        assert_eq!((places[0][2], places[2][3]), (2048, 300));
        for (shade, [x, y, width, height]) in (1..).zip(places) {
            assert!(sheet.part(UVec2::new(x, y), UVec2::new(width, height)).pixels.iter().all(|&it| it == [shade; 4]));
        }
    }
}
