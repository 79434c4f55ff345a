//! Roads, pavements and grass. What is painted on them is in `markings`.

use glam::{IVec2, Vec2};

use super::{markings, scatter};
use crate::{
    app::render::{Art, Canvas, Paint, rgb},
    map::{Tile, TileMap},
    roads::Town,
    steering::Shape,
};

/// Points across a tile below which it is one flat colour.
pub(super) const LEAST_DETAILED: f32 = 22.0;
/// What lies round a map.
pub(super) const OUTSIDE: Paint = rgb(0x2c4a3b);
/// Metres across one patch of grass on open ground.
const PATCH: f32 = 10.0;

/// The colour of a tile from afar.
pub fn tile_paint(tile: Tile) -> Paint {
    match tile {
        Tile::Building => rgb(0xa8695a),
        Tile::Crosswalk => rgb(0x8d909a),
        Tile::Pavement => rgb(0xd9d1c2),
        Tile::Grass => rgb(0x79c068),
        Tile::Road | Tile::Eastbound | Tile::Northbound | Tile::Westbound | Tile::Southbound => rgb(0x4a4f5e),
    }
}

/// The first and last tile of the map that are in view.
pub(super) fn tiles_in_view(canvas: &Canvas<'_>, tiles: &TileMap, margin: f32) -> (IVec2, IVec2) {
    let (first, last) = tiles.tiles_under(canvas.view.centre, canvas.view.extent() + margin);
    (first.max(IVec2::ZERO), last.min(tiles.size() - 1))
}

pub(super) fn draw(canvas: &mut Canvas<'_>, town: &Town) {
    let (tiles, view) = (&town.ground.tiles, canvas.view);
    let screen = Shape::rectangle(view.centre, Vec2::X, view.extent() * 2.0 + canvas.points(4.0));
    if tiles.is_open_ground() {
        canvas.tile(&screen, tile_paint(Tile::Grass));
        return meadow(canvas, &screen);
    }
    let map = tiles.block(IVec2::ZERO, tiles.size() - 1);
    if ((view.centre - map.centre).abs() + screen.half).cmpgt(map.half).any() {
        canvas.tile(&screen, OUTSIDE);
    }
    let (first, last) = tiles_in_view(canvas, tiles, 0.0);
    if first.cmpgt(last).any() {
        return;
    }
    canvas.tile(&tiles.block(first, last), tile_paint(Tile::Road));
    if tiles.tile_size() * view.scale < LEAST_DETAILED {
        return from_afar(canvas, tiles, first, last);
    }
    for tile in TileMap::between(first, last) {
        let square = tiles.block(tile, tile);
        match tiles.get(tile) {
            Tile::Pavement => canvas.picture(Art::Paving, &square.grown(canvas.points(0.1)), Paint::WHITE),
            Tile::Grass => {
                canvas.tile(&square, tile_paint(Tile::Grass));
                tufts(canvas, tile, &square);
            }
            _ => {}
        }
    }
}

fn tufts(canvas: &mut Canvas<'_>, tile: IVec2, square: &Shape) {
    let mirror = if scatter(tile, 0).is_multiple_of(2) { -1.0 } else { 1.0 };
    canvas.picture(
        Art::Tufts,
        &Shape { axis: Vec2::X * mirror, half: square.half * Vec2::new(1.0, mirror), ..*square },
        Paint::WHITE,
    );
}

/// Mown stripes and tufts, which show scale and motion where there are no tiles.
fn meadow(canvas: &mut Canvas<'_>, screen: &Shape) {
    if PATCH * canvas.view.scale < 2.0 * LEAST_DETAILED {
        return;
    }
    let [first, last] = [-1.0, 1.0].map(|side| ((screen.centre + screen.half * side) / PATCH).round().as_ivec2());
    for column in (first.x..=last.x).filter(|column| column % 2 == 0) {
        let stripe = Shape::rectangle(
            screen.centre.with_x(column as f32 * PATCH),
            Vec2::X,
            Vec2::new(PATCH, 2.0 * screen.half.y),
        );
        canvas.tile(&stripe, rgb(0x7fc56d));
    }
    for patch in TileMap::between(first, last).filter(|&patch| !scatter(patch, 1).is_multiple_of(3)) {
        tufts(canvas, patch, &Shape::circle(patch.as_vec2() * PATCH, PATCH / 2.0));
    }
}

/// One bar for each run of like tiles, skipping tiles that are smaller than a point.
fn from_afar(canvas: &mut Canvas<'_>, tiles: &TileMap, first: IVec2, last: IVec2) {
    let stride = (canvas.points(1.5) / tiles.tile_size()).ceil() as i32;
    let mut row = first.y - first.y % stride;
    while row <= last.y {
        let mut start = first.x - first.x % stride;
        // Rows that are alike share their bars.
        let same_as = |other: i32| {
            (start..=last.x)
                .step_by(stride as usize)
                .all(|x| tiles.get(IVec2::new(x, row)) == tiles.get(IVec2::new(x, other)))
        };
        let next_row =
            (row + stride..=last.y).step_by(stride as usize).find(|&other| !same_as(other)).unwrap_or(last.y + 1);
        while start <= last.x {
            let kind = tiles.get(IVec2::new(start, row));
            let end = (start..=last.x)
                .step_by(stride as usize)
                .find(|&x| tiles.get(IVec2::new(x, row)) != kind)
                .unwrap_or(last.x + 1);
            if !kind.is_road() || kind == Tile::Crosswalk && !markings::are_shown(canvas) {
                canvas.tile(&tiles.block(IVec2::new(start, row), IVec2::new(end - 1, next_row - 1)), tile_paint(kind));
            }
            start = end;
        }
        row = next_row;
    }
}
