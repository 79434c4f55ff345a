//! A level's map as SVG, in metres with y down. Its colours are in `report.css`.

use std::fmt::Write;

use glam::{IVec2, Vec2};
use maud::{Markup, html};

use crate::{
    games::Rules,
    keys::Place,
    level::Level,
    map::{Tile, TileMap},
    roads::{Line, Town},
    steering::Shape,
};

/// The most rectangles of tiles, and the most obstacles, streets or crosswalks, so that the page stays light.
const MOST_BLOCKS: usize = 100_000;
const MOST_DETAILS: usize = 5000;
/// Radians that a curve turns from one of its points to the next.
const CURVE_STEP: f32 = 0.2;
/// In metres: the longest stripe of a zebra, half the size of a one-way arrow, and the radius of a coin spot.
const LONGEST_STRIPE: f32 = 4.8;
const ARROW: f32 = 1.0;
const COIN_SPOT: f32 = 1.2;
/// What is drawn over the road.
const COVERS: [Tile; 3] = [Tile::Pavement, Tile::Grass, Tile::Building];

fn path(points: impl IntoIterator<Item = Vec2>) -> String {
    points.into_iter().enumerate().fold(String::new(), |mut path, (index, point)| {
        let _ = write!(path, "{}{:.2} {:.2}", if index == 0 { 'M' } else { 'L' }, point.x, -point.y);
        path
    })
}

fn along(line: &Line) -> String {
    let points = line.pieces().iter().flat_map(|piece| {
        let parts = (piece.length() * piece.start.bend.abs() / CURVE_STEP).ceil().max(1.0);
        (0..parts as u32).map(move |part| piece.at(piece.from + piece.length() * part as f32 / parts).place)
    });
    path(points.chain([line.end().place]))
}

/// The rectangles of each of [`COVERS`], in tiles of `stride` tiles. A very busy map is drawn coarser.
fn blocks(tiles: &TileMap, stride: i32) -> (i32, [Vec<Shape>; 3]) {
    let size = (tiles.size() + stride - 1) / stride;
    let kept = TileMap::between(IVec2::ZERO, size - 1).map(|tile| tiles.get(tile * stride)).collect();
    let coarse = TileMap::new(size.x as usize, kept, 1.0);
    let found = COVERS.map(|cover| coarse.blocks(IVec2::ZERO, size - 1, |tile| tile == cover));
    if found.iter().map(Vec::len).sum::<usize>() > MOST_BLOCKS { blocks(tiles, 2 * stride) } else { (stride, found) }
}

fn tiles(tiles: &TileMap) -> Markup {
    let ((stride, blocks), side) = (blocks(tiles, 1), tiles.tile_size());
    let rectangle = |block: &Shape| {
        let (left, top, size) =
            (block.centre.x - block.half.x + 0.5, 0.5 - block.centre.y - block.half.y, 2.0 * block.half);
        format!("M{left} {top}h{}v{}h-{}z", size.x, size.y, size.x)
    };
    html! {
        g.tiles transform=(format!("translate({0} {0}) scale({1})", -side / 2.0, side * stride as f32)) {
            rect.road width=(tiles.size().x / stride) height=(tiles.size().y / stride) {}
            @for (cover, blocks) in COVERS.iter().zip(&blocks) {
                path class=(cover) d=(blocks.iter().map(rectangle).collect::<String>()) {}
            }
        }
    }
}

fn markings(town: &Town) -> Markup {
    let (mut dashes, mut arrows) = (String::new(), String::new());
    for street in town.streets.all().iter().filter(|_| town.streets.all().len() <= MOST_DETAILS) {
        for road in street.roads.into_iter().flatten().map(|road| town.streets.road(road)) {
            let edge = -town.rules.drive_on.sign() * road.lane_width / 2.0;
            dashes.extend(road.lanes.iter().rev().skip(1).map(|lane| along(&lane.beside(edge))));
            arrows.extend(road.lanes.iter().filter(|_| road.back.is_none()).map(|lane| {
                let middle = lane.at(lane.length() / 2.0);
                path([middle.aside(ARROW), middle.after(ARROW).place, middle.aside(-ARROW)])
            }));
        }
        dashes.extend(street.roads.iter().all(Option::is_some).then(|| along(&street.middle)));
    }
    let zebras = town.crosswalks().all().iter().take(MOST_DETAILS).map(|crosswalk| crosswalk.outline);
    html! {
        path.dashes d=(dashes) {}
        path.arrows d=(arrows) {}
        @for Shape { centre, axis, half, .. } in zebras {
            path.crosswalk d=(path([-1.0, 1.0].map(|side| centre + axis.perp() * half.y * side)))
                stroke-width=((1.8 * half.x).min(LONGEST_STRIPE)) {}
        }
    }
}

/// The things on the ground, each with the word that is its class and its name in the key.
pub(super) fn things(level: &Level) -> Vec<(&'static str, Shape)> {
    let ground = &level.setup.town.ground;
    let spot = |name, place: &Place, radius| (name, Shape::circle(ground.tiles.world(*place), radius));
    let obstacles = ground.obstacles().iter().map(|&shape| ("obstacle", shape));
    let (own, obstacles_among_them): (Vec<_>, _) = match &level.rules {
        Rules::Sandbox => (Vec::new(), 0),
        Rules::Biscuits(rules) => {
            let doors = rules.doors.iter().map(|door| spot("door", door, rules.door_reach));
            (doors.chain([spot("bakery", &rules.bakery, rules.bakery_reach)]).collect(), 0)
        }
        Rules::Slimes(rules) => {
            let buildings = rules.buildings(&ground.tiles);
            let named = std::iter::once("castle").chain(std::iter::repeat("tower")).zip(buildings.iter().copied());
            (
                named.chain(rules.meadow.coin_spots.iter().map(|place| spot("gold", place, COIN_SPOT))).collect(),
                buildings.len(),
            )
        }
    };
    own.into_iter().chain(obstacles.skip(obstacles_among_them)).take(MOST_DETAILS).collect()
}

/// The classes of all that the map shows.
pub(super) fn key(level: &Level) -> impl Iterator<Item = String> {
    let tiles = &level.setup.town.ground.tiles;
    let has = |kind: &Tile| {
        tiles.all().any(|tile| tiles.get(tile) == *kind || *kind == Tile::Road && tiles.get(tile).is_road())
    };
    let kinds = [Tile::Road, Tile::Crosswalk].into_iter().chain(COVERS).filter(has);
    kinds
        .map(|kind| kind.to_string())
        .chain(things(level).into_iter().map(|thing| thing.0.to_owned()))
        .collect::<Vec<_>>()
        .into_iter()
}

/// Everything in `level` that does not move.
pub(super) fn draw(level: &Level) -> Markup {
    let town = &level.setup.town;
    html! {
        @if !town.ground.tiles.is_open_ground() { (tiles(&town.ground.tiles)) (markings(town)) }
        @for (name, shape @ Shape { centre, half, round, .. }) in things(level) {
            @if round {
                circle class=(name) cx=(centre.x) cy=(-centre.y) r=(half.x) {}
            } @else {
                @let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
                path class=(name) d=(path(corners.map(|corner| shape.point(half * Vec2::from(corner))))) {}
            }
        }
    }
}
