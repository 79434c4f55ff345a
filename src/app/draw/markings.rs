//! What is painted on the roads, and their kerbs. It comes from the street network, so it looks the
//! same at any size of tile.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::{ground::tiles_in_view, scatter};
use crate::{
    app::render::{Canvas, Paint, rgb},
    drivers::Profile,
    map::{Tile, TileMap},
    roads::{LaneId, Line, Pose, RoadId, Street, Town, direction_of},
    sim::Sim,
    steering::Shape,
};

const KERB: Paint = rgb(0xb9b3a8);
const WHITE: Paint = rgb(0xf2eee2);
const WORN: Paint = WHITE.faded(0.7);
/// Points to the metre below which nothing is painted.
const LEAST_SCALE: f32 = 1.6;
/// In metres: the width of a line and of a kerb, a dash with its gap, and a zebra's stripe with its gap.
const LINE: f32 = 0.22;
const KERB_WIDTH: f32 = 0.5;
const DASH_PITCH: f32 = 5.0;
const STRIPE_PITCH: f32 = 1.2;
/// The longest stripe of a zebra, in metres.
const LONGEST_STRIPE: f32 = 4.8;
/// Metres between the arrows of a one-way lane.
const ARROW_PITCH: f32 = 22.0;

pub(super) fn are_shown(canvas: &Canvas<'_>) -> bool {
    canvas.view.scale >= LEAST_SCALE
}

/// Draws the part `span` of a line.
pub(super) fn stroke(canvas: &mut Canvas<'_>, line: &Line, span: Range<f32>, width: f32, paint: Paint) {
    for piece in line.pieces_over(span.clone()) {
        let (from, to) = (piece.from.max(span.start), piece.until.min(span.end));
        let parts = ((to - from) * piece.start.bend.abs() / 0.15).ceil().max(1.0);
        let at = |part: u16| piece.at(from + (to - from) * f32::from(part) / parts).place;
        (0..parts as u16).for_each(|part| canvas.line(at(part), at(part + 1), width, paint));
    }
}

/// Metres before the end of a road at which its lanes have their stop line.
pub(super) fn stop_line(sim: &Sim, road: RoadId) -> f32 {
    let usual = Profile::safe().build();
    let setback = |lane| sim.town().stop_line(lane, usual.size.y, &sim.fleet().largest().unwrap_or(usual));
    setback(LaneId { road, number: sim.town().streets.road(road).lanes.len() as u8 - 1 })
}

pub(super) fn draw(canvas: &mut Canvas<'_>, sim: &Sim) {
    let (town, view) = (sim.town(), canvas.view);
    if town.ground.tiles.is_open_ground() || !are_shown(canvas) {
        return;
    }
    for street in town.streets.near(view.centre, view.extent()) {
        lane_marks(canvas, town, street);
        street.roads.into_iter().flatten().for_each(|road| road_end(canvas, sim, road));
    }
    let tiles = &town.ground.tiles;
    let (first, last) = tiles_in_view(canvas, tiles, 30.0);
    if first.cmple(last).all() {
        town.crosswalks().near(view.centre, view.extent(), |_, crosswalk| zebra(canvas, &crosswalk.outline));
        let is_shown = |tile: &IVec2| tiles.get(*tile).is_road() && view.shows(tiles.centre(*tile), tiles.tile_size());
        TileMap::between(first, last).filter(is_shown).for_each(|tile| tile_marks(canvas, town, tile));
    }
}

fn is_on_zebra(tiles: &TileMap, pose: &Pose) -> bool {
    [-1.2, 0.0, 1.2].into_iter().any(|metres| tiles.at(pose.after(metres).place) == Tile::Crosswalk)
}

/// Dashes between lanes, a double line between the two ways of a wide road, and one-way arrows.
fn lane_marks(canvas: &mut Canvas<'_>, town: &Town, street: &Street) {
    let (tiles, outwards) = (&town.ground.tiles, -town.rules.drive_on.sign());
    let dashed = |canvas: &mut Canvas<'_>, line: &Line, aside: f32| {
        let count = (line.length() / DASH_PITCH).round().max(1.0);
        for middle in (0..count as u32).map(|dash| line.at((dash as f32 + 0.5) * line.length() / count)) {
            if !is_on_zebra(tiles, &middle) {
                let [from, to] = [-0.25, 0.25].map(|share| middle.after(share * DASH_PITCH).aside(aside));
                canvas.line(from, to, LINE, WORN);
            }
        }
    };
    for (index, road) in street.roads.into_iter().flatten().map(|road| town.streets.road(road)).enumerate() {
        let (edge, (outermost, inner)) =
            (outwards * road.lane_width / 2.0, road.lanes.split_last().unwrap_or((&street.middle, &[])));
        inner.iter().for_each(|lane| dashed(canvas, lane, edge));
        match road.back {
            None => road.lanes.iter().for_each(|lane| {
                let count = (lane.length() / ARROW_PITCH).round().max(1.0);
                let poses = (0..count as u32).map(|arrow| lane.at((arrow as f32 + 0.5) * lane.length() / count));
                poses.filter(|pose| !is_on_zebra(tiles, pose)).for_each(|pose| arrow(canvas, &pose, &[0.0]));
            }),
            Some(_) if !inner.is_empty() => {
                let line = outermost.beside(edge - outwards * LINE);
                let clear = line
                    .poses(1.0)
                    .map(|(along, pose)| (along, tiles.at(pose.place) != Tile::Crosswalk))
                    .collect::<Vec<_>>();
                for run in clear.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
                    stroke(canvas, &line, run[0].0..run[run.len() - 1].0, LINE * 0.8, WORN);
                }
            }
            Some(_) if index == 0 && road.to_oncoming > 0.0 => dashed(canvas, outermost, edge),
            Some(_) => {}
        }
    }
    let drain = street.middle.at(street.middle.length() * 0.4).aside(street.width / 5.0);
    if scatter(drain.as_ivec2(), 2).is_multiple_of(3) && tiles.at(drain) == Tile::Road {
        canvas.disc(drain, 0.6, rgb(0x3b3f4c));
        canvas.disc(drain, 0.45, rgb(0x565b6b));
    }
}

/// An arrow with a head for each of `turns`, which are 1 for left, 0 for straight on and -1 for right.
fn arrow(canvas: &mut Canvas<'_>, pose: &Pose, turns: &[f32]) {
    let at = |ahead: f32, left: f32| pose.place + pose.direction.rotate(Vec2::new(ahead, left));
    let paint = rgb(0xc2c1bf);
    canvas.line(at(-2.2, 0.0), at(-0.7, 0.0), 0.3, paint);
    for &turn in turns {
        let (neck, tip) =
            if turn == 0.0 { (at(0.7, 0.0), at(2.0, 0.0)) } else { (at(-0.1, 0.95 * turn), at(0.5, 1.85 * turn)) };
        canvas.line(at(-0.75, 0.0), neck, 0.3, paint);
        canvas.wedge(tip, neck, 0.5, paint);
    }
}

/// The stop line or give-way marks at the end of a road, and arrows that say which lane is for which turn.
fn road_end(canvas: &mut Canvas<'_>, sim: &Sim, id: RoadId) {
    /// Metres before the line at which the arrows are.
    const ARROWS_AT: f32 = 7.0;
    let (town, streets) = (sim.town(), &sim.town().streets);
    let (road, has_lights) = (streets.road(id), sim.lights().shown(streets, id, 0.0).is_some());
    let junction = streets.junction(road.to);
    if junction.entries.len() < 2
        || junction.arms < 3 && !has_lights
        || road.is_ring && !has_lights
        || !canvas.view.shows(road.lanes[0].end().place, 60.0)
    {
        return;
    }
    let setback = stop_line(sim, id);
    for (lane, number) in road.lanes.iter().zip(0..) {
        let line = lane.at(lane.length() - setback + LINE);
        if junction.has_ring && !has_lights {
            let count = (road.lane_width / 1.0) as u8;
            for aside in (0..count).map(|tooth| f32::from(tooth) - f32::from(count - 1) / 2.0).map(|tooth| tooth * 0.9)
            {
                canvas.wedge(line.after(-1.0).aside(aside), line.aside(aside), 0.33, WHITE);
            }
        } else {
            let half = road.lane_width / 2.0 - if road.lanes.len() == 1 { 0.3 } else { 0.0 };
            canvas.line(
                line.aside(half),
                line.aside(-half),
                if has_lights { 0.55 } else { 0.44 },
                if has_lights { WHITE } else { WORN },
            );
        }
        let pose = lane.at(lane.length() - setback - ARROWS_AT);
        if road.lanes.len() > 1
            && road.back.is_some()
            && lane.length() > setback + 2.0 * ARROWS_AT
            && !is_on_zebra(&town.ground.tiles, &pose)
        {
            let open = streets.turns(id).filter(|(_, turn)| !turn.is_back && turn.lanes.contains(&number));
            let sides: Vec<_> = open
                .map(|(_, turn)| f32::from(!turn.is_straight()) * turn.to_kerb.signum() * town.rules.drive_on.sign())
                .collect();
            arrow(canvas, &pose, &sides);
        }
    }
}

/// Stripes that lie along the traffic.
fn zebra(canvas: &mut Canvas<'_>, block: &Shape) {
    let (along, length, width) = (block.axis, (1.8 * block.half.x).min(LONGEST_STRIPE), 2.0 * block.half.y);
    let count = (width / STRIPE_PITCH - 0.9).round().max(1.0);
    for aside in (0..count as u16).map(|stripe| (f32::from(stripe) - (count - 1.0) / 2.0) * STRIPE_PITCH) {
        let middle = block.centre + along.perp() * aside;
        canvas.line(middle - along * length / 2.0, middle + along * length / 2.0, 0.55 * STRIPE_PITCH, WHITE);
    }
}

/// The kerbs round a road tile, and its arrow if it is one-way and in a junction, where no lane shows that.
fn tile_marks(canvas: &mut Canvas<'_>, town: &Town, tile: IVec2) {
    const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let tiles = &town.ground.tiles;
    let (centre, size, is_road) =
        (tiles.centre(tile), tiles.tile_size(), |step: IVec2| tiles.get(tile + step).is_road());
    let width = KERB_WIDTH.min(size / 2.0);
    for side in SIDES {
        let (out, across) = (direction_of(side), direction_of(side.perp()));
        if !is_road(side) {
            let middle = centre + out * (size - width) / 2.0;
            canvas.fill(
                &Shape::rectangle(middle - out * width * 0.7, across, Vec2::new(size, width * 0.5)),
                Paint::SHADOW.faded(0.5),
            );
            canvas.tile(&Shape::rectangle(middle, across, Vec2::new(size, width)), KERB);
        } else if is_road(side.perp()) && !is_road(side + side.perp()) {
            canvas.disc(centre + (out + across) * (size - width) / 2.0, width / 2.0, KERB);
            for (wide, deep) in [(out, across), (across, out)] {
                let middle = centre + wide * (size - width) / 2.0 + deep * (size - width / 2.0) / 2.0;
                canvas.tile(&Shape::rectangle(middle, wide, Vec2::new(width, width / 2.0)), KERB);
            }
        }
    }
    let (step, every) = (tiles.get(tile).arrow(), (DASH_PITCH / size).ceil() as i32);
    if step != IVec2::ZERO
        && tile % every == IVec2::splat(every / 2)
        && town.streets.junction_at(centre, -1.0).is_some()
    {
        arrow(canvas, &Pose { place: centre, direction: direction_of(step), bend: 0.0 }, &[0.0]);
    }
}
