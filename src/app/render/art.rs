//! The pictures in `assets/`, built into the program and drawn into textures at start-up.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

/// Pixels along the side of a picture in the texture array.
const SIDE: u32 = 256;

macro_rules! pictures {
    ($($name:ident: $file:literal,)*) => {
        /// A picture. What it draws in `currentColor` takes the paint that it is drawn with.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Art { $($name,)* }

        impl Art {
            pub(super) const ALL: &[Art] = &[$(Art::$name,)*];
        }

        const SOURCES: &[&str] = &[$(include_str!(concat!("../../../assets/", $file, ".svg")),)*];
    };
}

pictures! {
    Awning: "awning",
    Barrel: "barrel",
    Biscuit: "biscuit",
    Parcel: "box",
    Bruiser: "bruiser",
    Bus: "bus",
    Cap: "cap",
    Castle: "castle",
    Coin: "coin",
    Courier: "courier",
    Face: "face",
    Fountain: "fountain",
    Glow: "glow",
    Gold: "gold",
    HairLong: "hair-long",
    HairShort: "hair-short",
    Hatchback: "hatchback",
    Heart: "heart",
    Hide: "hide",
    Logo: "logo",
    Medal: "medal",
    Paving: "paving",
    Pointer: "pointer",
    Police: "police",
    Racer: "racer",
    RoofFlat: "roof-flat",
    RoofGable: "roof-gable",
    RoofHip: "roof-hip",
    Sheep: "sheep",
    Shoulders: "shoulders",
    Skip: "skip",
    Slime: "slime",
    Stall: "stall",
    Sword: "sword",
    Swordsman: "swordsman",
    Taxi: "taxi",
    Tower: "tower",
    Tree: "tree",
    Tufts: "tufts",
    Van: "van",
    Worker: "worker",
}

fn parse(source: &str, [red, green, blue]: [u8; 3]) -> usvg::Tree {
    let painted = source.replace("currentColor", &format!("rgb({red},{green},{blue})"));
    usvg::Tree::from_str(&painted, &usvg::Options::default(), &usvg::Resolvers::default())
        .expect("the bundled art is valid SVG")
}

/// Premultiplied RGBA, stretched to `size`.
pub(super) fn pixels(tree: &usvg::Tree, size: UVec2) -> Vec<u8> {
    let mut pixmap = tiny_skia::Pixmap::new(size.x, size.y).expect("pictures are not empty");
    let stretch =
        tiny_skia::Transform::from_scale(size.x as f32 / tree.size().width(), size.y as f32 / tree.size().height());
    resvg::render(tree, stretch, &mut pixmap.as_mut());
    pixmap.take()
}

impl Art {
    /// It as premultiplied RGBA that is `width` pixels wide, and its size.
    pub fn render(self, paint: [u8; 3], width: u32) -> (Vec<u8>, UVec2) {
        let tree = parse(SOURCES[self as usize], paint);
        let size = UVec2::new(width, (width as f32 * tree.size().height() / tree.size().width()) as u32);
        (pixels(&tree, size), size)
    }
}

/// Two layers for each picture, with black paint and with white, at every level of detail.
pub(super) fn texture_array() -> Image {
    let levels = SIDE.ilog2() - 1;
    let layers = |source: &&str| {
        let trees = [0, 255].map(|shade| parse(source, [shade; 3]));
        trees
            .iter()
            .flat_map(|tree| (0..levels).map(|level| pixels(tree, UVec2::splat(SIDE >> level))))
            .collect::<Vec<_>>()
            .concat()
    };
    // One layer is spare, because WebGL takes square layers that come in sixes for cube maps.
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 2 * SOURCES.len() as u32 + 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    let mut pairs: Vec<_> = SOURCES.par_iter().map(layers).collect();
    pairs.push(vec![0; pairs[0].len() / 2]);
    image.data = Some(pairs.concat());
    image.texture_descriptor.mip_level_count = levels;
    image.sampler = ImageSampler::linear();
    image
}
