//! Roofs, and the wood round the town.

use glam::{IVec2, Vec2};

use super::{
    SUN,
    ground::{LEAST_DETAILED, tiles_in_view},
    scatter,
};
use crate::{
    app::render::{Art, Canvas, Paint, rgb},
    map::{Tile, TileMap},
    steering::Shape,
};

const TILED_ROOFS: [Paint; 6] =
    [rgb(0xcf7358), rgb(0xbd5f52), rgb(0xdb9460), rgb(0x74849f), rgb(0xa9705c), rgb(0x5f8f8e)];
const FLAT_ROOFS: [Paint; 3] = [rgb(0x9aa0ae), rgb(0xb5a794), rgb(0x8a9a9c)];
/// Tiles under this many metres are masonry rather than houses.
const SMALLEST_HOUSE: f32 = 1.5;
const WALL: Paint = rgb(0x6d6a7c);

pub(super) fn draw(canvas: &mut Canvas<'_>, tiles: &TileMap) {
    let size = tiles.tile_size();
    if tiles.is_open_ground() || size * canvas.view.scale < LEAST_DETAILED {
        return;
    }
    let is_building = |tile: IVec2| tiles.index(tile).is_some() && tiles.get(tile) == Tile::Building;
    let (first, last) = tiles_in_view(canvas, tiles, 2.0 * size);
    let buildings = || TileMap::between(first, last).filter(|&tile| is_building(tile));
    for tile in
        buildings().filter(|&tile| [IVec2::X, IVec2::Y, IVec2::ONE].iter().any(|&step| !is_building(tile + step)))
    {
        let square = tiles.block(tile, tile);
        canvas.tile(&Shape { centre: square.centre + SUN * 0.26 * size, ..square }, Paint::SHADOW);
    }
    for tile in buildings() {
        if size < SMALLEST_HOUSE {
            canvas.tile(&tiles.block(tile, tile), WALL);
            continue;
        }
        // Some squares of four tiles are one large building.
        let corner = tile - tile.rem_euclid(IVec2::splat(2));
        if scatter(corner, 3).is_multiple_of(2) && TileMap::between(corner, corner + 1).all(is_building) {
            if tile == corner {
                canvas.picture(
                    Art::RoofFlat,
                    &tiles.block(corner, corner + 1),
                    FLAT_ROOFS[scatter(tile, 4) % FLAT_ROOFS.len()],
                );
            }
            continue;
        }
        let (art, paints): (_, &[Paint]) = match scatter(tile, 5) % 7 {
            0 => (Art::RoofFlat, &FLAT_ROOFS),
            1..=3 => (Art::RoofHip, &TILED_ROOFS),
            _ => (Art::RoofGable, &TILED_ROOFS),
        };
        // Mirrored across the diagonal, a roof runs the other way but stays lit from the top left.
        let (square, turned) = (tiles.block(tile, tile), art != Art::RoofFlat && scatter(tile, 6).is_multiple_of(2));
        let roof = if turned {
            Shape { axis: Vec2::NEG_Y, half: square.half * Vec2::new(1.0, -1.0), ..square }
        } else {
            square
        };
        canvas.picture(art, &roof, paints[scatter(tile, 7) % paints.len()]);
    }
    wood(canvas, tiles);
}

/// Outside the map is wall, and this is what it looks like.
fn wood(canvas: &mut Canvas<'_>, tiles: &TileMap) {
    const SPACING: f32 = 6.5;
    let (map, view) = (tiles.block(IVec2::ZERO, tiles.size() - 1), canvas.view);
    let [first, last] =
        [-1.0, 1.0].map(|side| ((view.centre + (view.extent() + SPACING) * side) / SPACING).round().as_ivec2());
    for spot in TileMap::between(first, last).take(20_000) {
        let jitter = Vec2::new((scatter(spot, 8) % 30) as f32, (scatter(spot, 9) % 30) as f32) / 10.0 - 1.5;
        let place = spot.as_vec2() * SPACING + jitter;
        let outside = ((place - map.centre).abs() - map.half).max_element();
        if (2.5..26.0).contains(&outside) {
            let paint = rgb(0x4c9156).towards(rgb(0x2f5a41), outside / 26.0 + (scatter(spot, 10) % 4) as f32 / 14.0);
            canvas.icon(Art::Tree, place, 4.6, paint);
        }
    }
}
