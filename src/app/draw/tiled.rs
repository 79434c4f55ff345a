//! A Tiled map in its own pictures.

use glam::{Affine2, IVec2, Vec2, Vec4};

use super::{ground::OUTSIDE, scatter};
use crate::{
    app::render::{Canvas, Gallery, Paint, rgb},
    map::{
        TileMap,
        tiled::{Layer, Stamp, TileId, TiledMap},
    },
    steering::Shape,
};

/// Points across a tile below which a large map is drawn as its overview.
const LEAST_TILE: f32 = 5.0;
/// What shows where a map has no tile and no colour of its own.
const BARE: Paint = rgb(0x2b2e3a);

fn paint_of(colour: Vec4) -> Paint {
    Paint((colour * 255.0).round().to_array().map(|part| part as u8))
}

/// The rectangle that `frame` makes of a picture. A mirrored one has a negative width.
fn outline(frame: Affine2) -> Shape {
    let (axis, length) = frame.x_axis.normalize_and_length();
    Shape::rectangle(frame.transform_point2(Vec2::splat(0.5)), axis, Vec2::new(length, -axis.perp_dot(frame.y_axis)))
}

/// A colour by which to tell a tile from others, where there is no picture of it.
pub fn stand_in(tile: TileId) -> Paint {
    let [red, green, blue] =
        [0, 1, 2].map(|part| 70 + (scatter(IVec2::from(tile.numbers().map(|it| it as i32)), part) % 150) as u8);
    Paint([red, green, blue, 255])
}

/// The tiles and tile objects of a layer that are in view. From afar, those of a large map are only its objects.
fn in_view<'a>(
    canvas: &Canvas<'_>,
    map: &'a TiledMap,
    layer: &'a Layer,
    tiles: &TileMap,
    with_tiles: bool,
) -> impl Iterator<Item = (TileId, Shape)> + use<'a> {
    let (view, to_metres) = (canvas.view, tiles.squares_to_metres());
    let [low, high] = [-1.0, 1.0]
        .map(|side| to_metres.inverse().transform_point2(view.centre + view.extent() * Vec2::new(side, -side)));
    let stamps =
        with_tiles.then(|| map.tiles_between(layer, low, high)).into_iter().flatten().chain(map.tile_objects(layer));
    let placed = stamps.map(move |Stamp { tile, frame }| (tile, outline(to_metres * frame)));
    placed.filter(move |(_, shape)| view.shows(shape.centre, shape.half.abs().element_sum()))
}

fn is_near(canvas: &Canvas<'_>, tiles: &TileMap) -> bool {
    tiles.tile_size() * canvas.view.scale >= LEAST_TILE
}

/// Draws what the gallery has of the map. With `stand_ins`, tiles that it lacks are flat colours.
pub(super) fn draw(canvas: &mut Canvas<'_>, map: &TiledMap, tiles: &TileMap, gallery: &Gallery, stand_ins: bool) {
    let whole = tiles.block(IVec2::ZERO, tiles.size() - 1);
    if gallery.covers_map {
        canvas.tile(
            &Shape::rectangle(canvas.view.centre, Vec2::X, canvas.view.extent() * 2.0 + canvas.points(4.0)),
            OUTSIDE,
        );
        canvas.tile(&whole, map.background.map_or(BARE, paint_of));
    } else if !stand_ins && gallery.tiles.is_empty() && gallery.backdrops.is_empty() {
        return;
    }
    let mut overview = gallery.overview.filter(|_| !is_near(canvas, tiles));
    let with_tiles = is_near(canvas, tiles) || overview.is_none() && Gallery::is_small(map);
    for layer in map.layers.iter().filter(|layer| layer.is_visible) {
        let tint = paint_of(layer.tint);
        if let Some(&(sprite, pixels)) = layer.picture().and_then(|sheet| gallery.backdrops.get(sheet)) {
            canvas.sprite(
                sprite,
                &outline(tiles.squares_to_metres() * map.frame_of(layer) * Affine2::from_scale(pixels)),
                tint,
            );
        } else if let Some(sprite) = overview.take() {
            canvas.sprite(sprite, &whole, Paint::WHITE);
        }
        for (tile, shape) in in_view(canvas, map, layer, tiles, with_tiles) {
            match gallery.tiles.get(&tile) {
                Some(&sprite) => canvas.sprite(sprite, &shape, tint),
                None if stand_ins => canvas.tile(&Shape { half: shape.half.abs(), ..shape }, stand_in(tile)),
                None => {}
            }
        }
    }
}

/// Lights up every use of a tile.
pub(super) fn highlight(canvas: &mut Canvas<'_>, map: &TiledMap, tiles: &TileMap, wanted: TileId, paint: Paint) {
    let with_tiles = is_near(canvas, tiles) || Gallery::is_small(map);
    for layer in &map.layers {
        for (_, shape) in in_view(canvas, map, layer, tiles, with_tiles).filter(|found| found.0 == wanted) {
            canvas.tile(&Shape { half: shape.half.abs(), ..shape }, paint);
        }
    }
}
