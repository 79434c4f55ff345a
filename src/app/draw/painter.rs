//! What the painter draws on the world: the grid, the stroke that is under way, and the pins.

use glam::{IVec2, Vec2};

use super::{
    bodies::art_of,
    ground::{tile_paint, tiles_in_view},
    tiled,
};
use crate::{
    app::{
        painter::{Gesture, Item, Painter, Tool},
        render::{Art, Canvas, Paint, rgb},
    },
    keys::Place,
    level::{Level, draft::Pin},
    map::{Tile, TileMap, tiled::TiledMap},
    roads::direction_of,
    steering::Shape,
};

const PICKED: Paint = rgb(0xffc857);
const MARK: Paint = rgb(0xfff3d9);
const DARK: Paint = rgb(0x1b1f30);
/// Points across a tile below which there is no grid, and no tint.
const LEAST_GRID: f32 = 14.0;
const LEAST_TINT: f32 = 3.0;
/// The most tiles of a stroke that are shown before it is made.
const MOST_PREVIEWED: usize = 40_000;
/// In points: the radius of a pin, and the width of a line.
const PIN: f32 = 8.0;
const LINE: f32 = 2.0;

/// The colours by which kinds are told apart over any art.
fn tint(kind: Tile) -> Option<Paint> {
    match kind {
        Tile::Grass => None,
        Tile::Building => Some(rgb(0xff4d5e)),
        Tile::Pavement => Some(rgb(0xfff3d9)),
        Tile::Crosswalk => Some(rgb(0xffe14d)),
        _ => Some(rgb(0x2f7bff)),
    }
}

fn arrow(canvas: &mut Canvas<'_>, square: &Shape, kind: Tile) {
    if kind.arrow() != IVec2::ZERO {
        let along = direction_of(kind.arrow()) * square.half.x;
        canvas.arrow(square.centre - along / 2.0, along, square.half.x / 7.0, PICKED.faded(0.55));
    }
}

/// What lies under the cars.
pub(super) fn below(canvas: &mut Canvas<'_>, painter: &Painter, level: &Level) {
    let (ground, tiles) = (&level.setup.town.ground, &level.setup.town.ground.tiles);
    let (first, last) = tiles_in_view(canvas, tiles, 0.0);
    let points = tiles.tile_size() * canvas.view.scale;
    if tiles.is_open_ground() || first.cmpgt(last).any() || points < LEAST_TINT {
        return;
    }
    let is_tinted = level.chart.tiled.is_some() && painter.shows_kinds && painter.tool == Tool::Name;
    for tile in TileMap::between(first, last) {
        let (kind, square) = (tiles.get(tile), tiles.block(tile, tile));
        tint(kind).filter(|_| is_tinted).into_iter().for_each(|paint| canvas.tile(&square, paint.faded(0.42)));
        arrow(canvas, &square, kind);
    }
    if is_tinted {
        let paint = tint(Tile::Building).unwrap_or(MARK).faded(0.7);
        ground.obstacles_near(canvas.view.centre, canvas.view.extent(), |solid| canvas.fill(&solid, paint));
    }
}

fn grid(canvas: &mut Canvas<'_>, tiles: &TileMap) {
    let (first, last) = tiles_in_view(canvas, tiles, 0.0);
    let corner = |x: i32, y: i32| tiles.world(Place(IVec2::new(x, y).as_vec2() - 0.5));
    let (width, paint) = (canvas.points(1.0), DARK.faded(0.24));
    if tiles.tile_size() * canvas.view.scale >= LEAST_GRID && first.cmple(last).all() {
        (first.x..=last.x + 1).for_each(|x| canvas.line(corner(x, first.y), corner(x, last.y + 1), width, paint));
        (first.y..=last.y + 1).for_each(|y| canvas.line(corner(first.x, y), corner(last.x + 1, y), width, paint));
    }
}

pub(super) fn above(canvas: &mut Canvas<'_>, painter: &Painter, level: &Level) {
    let tiles = &level.setup.town.ground.tiles;
    grid(canvas, tiles);
    if let Some(map) = level.chart.tiled.as_ref().filter(|_| painter.tool == Tool::Name) {
        objects(canvas, map, tiles);
        painter
            .lit_tile
            .into_iter()
            .for_each(|tile| tiled::highlight(canvas, map, tiles, tile, Paint::WHITE.faded(0.6)));
    }
    painter.gesture.iter().for_each(|gesture| under_way(canvas, painter, gesture, level));
    let place_of = |pin: &Pin| {
        tiles
            .world(Place(painter.gesture.as_ref().map_or(pin.place, |gesture| painter.dragged_to(pin, gesture, tiles))))
    };
    for pins in painter.pins.chunk_by(|a, b| a.thing == b.thing) {
        let is_picked = painter.picked.as_ref().is_some_and(|picked| picked.thing == pins[0].thing);
        links(canvas, pins, &place_of, is_picked, is_picked && painter.value(pins[0].thing, "loop") == Some(true));
        for pin in pins.iter().filter(|pin| is_picked || pin.key != "route") {
            if canvas.view.shows(place_of(pin), tiles.tile_size()) {
                mark(canvas, level, pin, place_of(pin), painter.picked.as_ref() == Some(pin));
            }
        }
    }
    let is_on_tiles = painter.tool.paints_tiles() || matches!(painter.tool, Tool::Name | Tool::Put(Item::Lights));
    let under =
        painter.pointer.filter(|_| is_on_tiles).into_iter().chain(painter.probe.filter(|_| painter.tool == Tool::Name));
    for tile in under.map(|place| place.round().as_ivec2()).filter(|&tile| tiles.index(tile).is_some()) {
        canvas.outline(&tiles.block(tile, tile), canvas.points(LINE), PICKED);
    }
}

/// Most objects have no picture, and could not be clicked without this.
fn objects(canvas: &mut Canvas<'_>, map: &TiledMap, tiles: &TileMap) {
    for mut border in map.borders() {
        border.iter_mut().for_each(|point| *point = tiles.squares_to_metres().transform_point2(*point));
        match border[..] {
            [point] => canvas.disc(point, canvas.points(2.0 * LINE), MARK),
            _ => canvas.path(&border, canvas.points(LINE / 2.0), MARK.faded(0.8)),
        }
    }
}

fn under_way(canvas: &mut Canvas<'_>, painter: &Painter, gesture: &Gesture, level: &Level) {
    let tiles = &level.setup.town.ground.tiles;
    let ([from, to], width) = ([gesture.from, gesture.to].map(|place| tiles.world(Place(place))), canvas.points(LINE));
    let spanned = Shape::rectangle(from.midpoint(to), Vec2::X, (to - from).abs());
    match painter.tool {
        Tool::Put(Item::Box | Item::Crowd) => canvas.outline(&spanned, width, PICKED),
        Tool::Put(Item::Round) => canvas.outline(&Shape::circle(from, from.distance(to)), width, PICKED),
        Tool::Put(Item::Car | Item::Player) => canvas.arrow(from, to - from, 1.5 * width, PICKED),
        Tool::Rectangle if (gesture.to - gesture.from).abs().element_product() > MOST_PREVIEWED as f32 => {
            canvas.outline(&spanned, width, PICKED)
        }
        Tool::Brush | Tool::Line | Tool::Rectangle => {
            for (tile, kind) in painter.stroke(gesture, level) {
                canvas.tile(&tiles.block(tile, tile), tile_paint(kind).faded(0.85));
                arrow(canvas, &tiles.block(tile, tile), kind);
            }
        }
        _ => {}
    }
}

/// A thing's route, its area, and the way to its target.
fn links(canvas: &mut Canvas<'_>, pins: &[Pin], place_of: &dyn Fn(&Pin) -> Vec2, is_picked: bool, is_looped: bool) {
    let under = |keys: &[&str]| pins.iter().filter(|pin| keys.contains(&pin.key)).map(place_of).collect::<Vec<_>>();
    let (width, paint) = (canvas.points(LINE), if is_picked { PICKED } else { MARK.faded(0.6) });
    if let [from, to] = under(&["area"])[..] {
        canvas.outline(&Shape::rectangle(from.midpoint(to), Vec2::X, (to - from).abs()), width, paint);
        under(&["target"]).into_iter().for_each(|target| canvas.line(from.midpoint(to), target, width, paint));
    }
    if is_picked {
        let mut route = under(&["at", "route"]);
        route.extend(route.get(1).copied().filter(|_| is_looped));
        canvas.path(&route, width, paint);
    }
}

fn mark(canvas: &mut Canvas<'_>, level: &Level, pin: &Pin, place: Vec2, is_picked: bool) {
    let (radius, ring) = (canvas.points(PIN), if is_picked { PICKED } else { MARK });
    let (setup, home) = (&level.setup, level.setup.town.ground.tiles.world(Place(pin.place)));
    // Things with errors are not in the level, so the rest are found by their places.
    let car = match (pin.thing.table, pin.key) {
        ("car", "at") => {
            pin.thing.index.and_then(|index| setup.cars.iter().take(index + 1).rfind(|car| car.position == home))
        }
        ("player", "at") => setup.player.as_ref().map(|player| &player.car),
        _ => None,
    };
    if let Some(car) = car {
        let (profile, outline) = (&setup.profiles[car.profile].1, Shape { centre: place, ..setup.outline(car) });
        canvas.picture(art_of(profile.look), &outline, Paint::from(profile.colour).faded(0.6));
        canvas.outline(&outline.grown(radius / 3.0), canvas.points(LINE), ring);
        let nose = outline.half.x + radius / 2.0;
        return canvas.wedge(
            outline.point(Vec2::X * (nose + radius)),
            outline.point(Vec2::X * nose),
            radius * 0.7,
            ring,
        );
    }
    let icon = match pin.key {
        "bakery" => Some(Art::Biscuit),
        "doors" => Some(Art::Parcel),
        _ => None,
    };
    let radius = match (icon, pin.key) {
        (Some(_), _) => 1.7 * radius,
        (_, "route" | "target") => radius,
        _ => 0.6 * radius,
    };
    canvas.disc(place, radius + canvas.points(1.5), DARK);
    canvas.disc(place, radius, ring);
    icon.into_iter().for_each(|art| canvas.icon(art, place, 0.72 * radius, Paint::WHITE));
}
