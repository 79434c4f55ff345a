//! The line that a car of some size takes across a junction.
//!
//! It starts as the plainest polygon from one lane to the other, with rounded corners. If the car
//! would then turn too tightly or touch a kerb, the corners are nudged until it does not. That is
//! what makes a bus swing wide.

use glam::{IVec2, Vec2};

use super::{Bounds, LaneId, Line, Pose, Town, direction_of};
use crate::{map::TileMap, steering::Shape};

/// The most metres before a junction at which a car leaves the middle of its lane.
pub(super) const LONGEST_LEAD: f32 = 30.0;
/// Metres that a car likes to keep from the kerb in a turn, and the least with which the turn fits.
const KERB_GAP: f32 = 0.7;
const LEAST_KERB_GAP: f32 = 0.15;
/// The tightness that the spare lock of any car takes up.
const LEAST_TIGHTNESS: f32 = 0.05;
/// What a flaw costs, where moving a corner by a metre costs 1: each square metre too near a kerb
/// or too tight, each square metre off the radius that was wanted, and bending in a roundabout.
const FLAW_COST: f32 = 100.0;
const RADIUS_COST: f32 = 0.02;
const BENDING_COST: f32 = 40.0;
/// Metres by which corners are nudged, at first and at last, and the most polygons that are tried.
const FIRST_NUDGE: f32 = 1.6;
const LAST_NUDGE: f32 = 0.09;
const MOST_TRIED: usize = 1200;
/// The share of its cost that a round of nudges must get a polygon below, for another of that size.
const WORTHWHILE: f32 = 0.9;
/// The radius in metres of a corner that is hardly one.
const WIDEST_RADIUS: f32 = 60.0;

/// What a turn has to know about a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    /// Its length and width, in metres.
    pub size: Vec2,
    /// The tightest arc that it can hold at the speed at which it corners, in metres.
    pub radius: f32,
    /// Metres before a corner at which it likes to turn in.
    pub turn_in: f32,
}

impl Build {
    /// Metres from the middle of its tightest circle to its outer corners.
    pub fn sweep(&self) -> f32 {
        (self.size / 2.0 + Vec2::Y * self.radius).length()
    }

    /// Its outline at `pose`.
    #[inline]
    pub fn at(&self, pose: &Pose) -> Shape {
        Shape::rectangle(pose.place, pose.direction, self.size)
    }
}

/// The line of a turn, which takes the place of the end of one lane and the start of the next.
#[derive(Debug)]
pub(super) struct Curve {
    pub line: Line,
    /// Metres before the end of the first lane at which it starts, and into the next at which it ends.
    pub leads: [f32; 2],
    pub fit: Fit,
}

/// How well a car gets round a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    Clear,
    /// It is too tight, or touches a kerb.
    Tight,
    /// It ends in the junction, where the car has to go to and fro.
    TurnsRound,
}

#[derive(Clone, Copy, PartialEq)]
struct Corner {
    place: Vec2,
    radius: f32,
}

struct Fitter<'a> {
    build: &'a Build,
    /// Two places on the first lane, and two on the next.
    ends: [Vec2; 4],
    wanted: Vec<Corner>,
    kerbs: &'a [Shape],
    kerb_gap: f32,
    bending_cost: f32,
}

/// Works out the line from the end of lane `from` to the start of lane `to`.
pub(super) fn fit(town: &Town, from: LaneId, to: LaneId, build: &Build) -> Curve {
    /// The share of a lane that a turn at one end may use, and the share of that in which the car is off its middle.
    const OF_LANE: f32 = 0.48;
    const SWINGING: f32 = 0.85;
    let (streets, lanes) = (&town.streets, [from, to].map(|lane| town.streets.lane(lane)));
    let (road, junction) = (streets.road(from.road), streets.junction(streets.road(from.road).to));
    let leads = lanes.map(|lane| (build.size.x + build.radius).min(OF_LANE * lane.length()).min(LONGEST_LEAD));
    let before = [1.0, SWINGING].map(|share| lanes[0].at(lanes[0].length() - share * leads[0]).place);
    let after = [SWINGING, 1.0].map(|share| lanes[1].at(share * leads[1]).place);
    let (entry, exit) = (lanes[0].end(), lanes[1].at(0.0));

    let mut bounds = junction.bounds;
    before.into_iter().chain(after).for_each(|place| bounds.cover(place, 0.0));
    let mut kerbs = kerbs_within(&town.ground.tiles, &bounds, build.size.x / 2.0 + road.lane_width);
    town.ground.obstacles_near(junction.bounds.centre(), junction.bounds.extent(), |obstacle| {
        kerbs.extend(Some(obstacle).filter(|obstacle| junction.bounds.holds(obstacle.centre, 0.0)));
    });
    let narrowest = road.lane_width.min(streets.road(to.road).lane_width);
    let fitted = |wanted: Vec<Corner>| {
        let fitter = Fitter {
            build,
            ends: [before[0], before[1], after[0], after[1]],
            wanted,
            kerbs: &kerbs,
            kerb_gap: ((narrowest - build.size.y) / 2.0 - 0.05).clamp(LEAST_KERB_GAP + 0.05, KERB_GAP),
            bending_cost: if junction.has_ring { BENDING_COST } else { 0.0 },
        };
        let line = fitter.line(&fitter.nudged());
        let is_clear = fitter.gaps(&line).all(|gap| gap > LEAST_KERB_GAP) && fitter.tightness(&line) < LEAST_TIGHTNESS;
        Curve { fit: if is_clear { Fit::Clear } else { Fit::Tight }, line, leads }
    };
    let is_open = |corners: &Vec<Corner>| {
        let polygon: Vec<_> =
            [entry.place].into_iter().chain(corners.iter().map(|it| it.place)).chain([exit.place]).collect();
        let turns_back = polygon
            .array_windows()
            .any(|&[a, b, c]| (b - a).normalize_or(entry.direction).dot((c - b).normalize_or(exit.direction)) < -0.99);
        !turns_back && polygon.array_windows().all(|&[from, to]| is_drivable(town, from, to, 0.0))
    };
    let direct = direct_corners(&entry, &exit, build, road.lane_width * town.rules.drive_on.sign());
    let by_nodes = || {
        streets
            .nodes_across(&town.ground.tiles, &town.nodes, from, to)
            .map(|it| corners_along(town, &it, &entry, &exit, build))
    };
    let by_loop = || {
        Some(loop_corners(&entry, &exit, build, junction.bounds.centre())).filter(|it| !it.is_empty() && is_open(it))
    };
    let starts: [&dyn Fn() -> Option<Vec<Corner>>; 3] = [&|| Some(direct.clone()).filter(is_open), &by_nodes, &by_loop];
    let mut curves = starts.into_iter().filter_map(|start| start()).map(&fitted);
    let first = curves.next().unwrap_or_else(|| fitted(direct.clone()));
    if first.fit == Fit::Clear { first } else { curves.find(|curve| curve.fit == Fit::Clear).unwrap_or(first) }
}

/// For a U that is tighter than the car can turn: the corners of a loop that bulges out round `middle`.
fn loop_corners(entry: &Pose, exit: &Pose, build: &Build, middle: Vec2) -> Vec<Corner> {
    /// Half the loop's width, in turning radii, and the cosine beyond which two lanes make a U.
    const BULGE: f32 = 1.15;
    const OPPOSITE: f32 = -0.7;
    let (half, side) = (BULGE * build.radius, entry.sees(exit.place).y.signum());
    let middle = Pose { place: middle, ..*entry };
    let places = [(-0.6, -1.0), (1.0, -1.0), (1.0, 1.0), (-0.6, 1.0)]
        .map(|(ahead, aside)| middle.after(ahead * half).aside(aside * side * half));
    let places = [&[entry.place], &places[..], &[exit.place]].concat();
    if entry.direction.dot(exit.direction) < OPPOSITE { with_radii(&places, entry, exit, build) } else { Vec::new() }
}

/// One corner where the two lanes' lines meet in the junction, and otherwise two, for an S or a U.
/// The next lane towards the kerb would be `to_kerb` metres to the left.
fn direct_corners(entry: &Pose, exit: &Pose, build: &Build, to_kerb: f32) -> Vec<Corner> {
    /// Radians between which lines are neither parallel nor opposite.
    const CROSSING: std::ops::Range<f32> = 0.2..2.4;
    /// Lane widths by which a U across a square keeps off its side, so that those along the far side are clear of it.
    const DEEPEST_U: f32 = 2.5;
    let (offset, angle) = (exit.place - entry.place, entry.direction.angle_to(exit.direction).abs());
    let [ahead, behind] = [offset.perp_dot(exit.direction), entry.direction.perp_dot(offset)]
        .map(|across| across / entry.direction.perp_dot(exit.direction));
    if CROSSING.contains(&angle) && ahead.min(behind) > -1.0 {
        let radius = ahead.min(behind).max(build.turn_in) / (angle / 2.0).tan();
        return vec![Corner { place: entry.place + entry.direction * ahead, radius: radius.max(build.radius) }];
    }
    let depths = [entry.direction.dot(offset), exit.direction.dot(offset)].map(|metres| metres.max(0.0));
    let across = entry.sees(exit.place).y;
    let deepest = DEEPEST_U * to_kerb.abs() - to_kerb * across.signum() / 2.0;
    let depths = match angle < CROSSING.end {
        true => depths.map(|depth| (depth / 4.0).min(build.turn_in)),
        false => depths.map(|depth| depth + build.radius.max((across.abs() / 2.0).min(deepest))),
    };
    let places = [entry.place + entry.direction * depths[0], exit.place - exit.direction * depths[1]];
    with_radii(&places, entry, exit, build)
}

/// Corners whose arcs reach half way to each other.
fn with_radii(places: &[Vec2], entry: &Pose, exit: &Pose, build: &Build) -> Vec<Corner> {
    let reach = 2.0 * build.turn_in;
    let (first, last) = (entry.place - entry.direction * reach, exit.place + exit.direction * reach);
    let corner = |&[before, place, after]: &[Vec2; 3]| {
        let slope = ((place - before).angle_to(after - place).abs() / 2.0).tan();
        let radius = place.distance(before).min(place.distance(after)) / 2.0 / slope;
        Corner { place, radius: radius.min(WIDEST_RADIUS).max(build.radius) }
    };
    let mut polygon = [&[first], places, &[last]].concat();
    polygon.dedup_by(|next, kept| next.distance(*kept) < 0.1);
    polygon.array_windows().map(corner).collect()
}

/// Whether the straight between two places is road, with the arrows, clear of obstacles, and `room` metres from the kerb.
fn is_drivable(town: &Town, from: Vec2, to: Vec2, room: f32) -> bool {
    /// The cosine beyond which a direction is against an arrow.
    const AGAINST: f32 = -0.3;
    let tiles = &town.ground.tiles;
    Line::straight(from, to).poses(tiles.tile_size().min(2.0) / 2.0).all(|(_, pose)| {
        let (tile, mut is_clear) = (tiles.at(pose.place), true);
        town.ground
            .obstacles_near(pose.place, Vec2::ONE, |it| is_clear &= it.gap(&Shape::circle(pose.place, 1.0)).0 > 0.0);
        let is_allowed = tile.arrow() == IVec2::ZERO || direction_of(tile.arrow()).dot(pose.direction) > AGAINST;
        is_clear
            && is_allowed
            && [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().all(|side| tiles.at(pose.aside(side * room)).is_road())
    })
}

/// Corners that follow a row of nodes, pulled tight and moved over to the side that traffic keeps to.
fn corners_along(town: &Town, nodes: &[IVec2], entry: &Pose, exit: &Pose, build: &Build) -> Vec<Corner> {
    let (tiles, room) = (&town.ground.tiles, |tile| town.streets.elbow_room(&town.ground.tiles, tile));
    let mut kept = vec![0];
    for next in 2..nodes.len() {
        let last = kept[kept.len() - 1];
        let least = nodes[last..=next].iter().map(|&tile| room(tile)).fold(f32::MAX, f32::min);
        if !is_drivable(town, tiles.centre(nodes[last]), tiles.centre(nodes[next]), 0.6 * least) {
            kept.push(next - 1);
        }
    }
    kept.push(nodes.len() - 1);
    let moved_over = |&[before, here, after]: &[usize; 3]| {
        let [into, out] = [nodes[here] - nodes[before], nodes[after] - nodes[here]].map(direction_of);
        let mitre = (into + out).perp() / (1.0 + into.dot(out)).max(0.5);
        let is_two_way = tiles.get(nodes[here]).arrow() == IVec2::ZERO;
        tiles.centre(nodes[here]) + mitre * f32::from(is_two_way) * town.rules.drive_on.sign() * room(nodes[here]) / 2.0
    };
    let mut places: Vec<_> = kept.array_windows().map(moved_over).collect();
    // The lanes' own lines are kept up to the mouths, unless the first or last corner is on them anyway.
    if places.first().is_none_or(|&first| entry.sees(first).y.abs() > entry.sees(first).x / 2.0) {
        places.insert(0, entry.after(1.0).place);
    }
    if places.last().is_none_or(|&last| exit.sees(last).y.abs() > -exit.sees(last).x / 2.0) {
        places.push(exit.after(-1.0).place);
    }
    with_radii(&places, entry, exit, build)
}

/// All that is not road within `margin` metres of `bounds`, as few rectangles.
fn kerbs_within(tiles: &TileMap, bounds: &Bounds, margin: f32) -> Vec<Shape> {
    let (first, last) = tiles.tiles_under(bounds.centre(), bounds.extent() + margin);
    tiles.blocks(first, last, |tile| !tile.is_road())
}

impl Fitter<'_> {
    fn line(&self, corners: &[Corner]) -> Line {
        let places = corners.iter().map(|corner| corner.place);
        let mut polygon: Vec<_> =
            self.ends[..2].iter().copied().chain(places).chain(self.ends[2..].iter().copied()).collect();
        // Two corners on one spot would have no direction between them.
        for at in 1..polygon.len() - 1 {
            let is_same = polygon[at] == polygon[at - 1];
            polygon[at] += Vec2::splat(0.01) * f32::from(is_same);
        }
        Line::rounded(&polygon, |index| {
            corners.get(index.wrapping_sub(2)).map_or(2.0 * self.build.radius, |it| it.radius)
        })
    }

    /// For each kerb, how near the car comes to it, in metres.
    fn gaps(&self, line: &Line) -> impl Iterator<Item = f32> {
        let step = (self.build.size.x / 6.0).max(line.length() / 120.0);
        let mut outlines = Vec::with_capacity(32);
        for piece in line.pieces() {
            let mut add = |outline: Shape| outlines.push((outline, outline.extent() + KERB_GAP));
            if piece.start.bend == 0.0 {
                // On a straight it sweeps one rectangle.
                let outline = self.build.at(&piece.start.after(piece.length() / 2.0));
                add(Shape { half: outline.half + Vec2::X * piece.length() / 2.0, ..outline });
            } else {
                let parts = (piece.length() / step).ceil();
                (0..=parts as u16)
                    .for_each(|part| add(self.build.at(&piece.start.after(piece.length() * f32::from(part) / parts))));
            }
        }
        self.kerbs.iter().map(move |kerb| {
            let extent = kerb.extent();
            let near =
                outlines.iter().filter(|(it, reach)| (it.centre - kerb.centre).abs().cmplt(extent + reach).all());
            near.map(|(outline, _)| outline.gap(kerb).0).fold(f32::MAX, f32::min)
        })
    }

    /// The square metres by which its arcs are too tight, each times its angle.
    fn tightness(&self, line: &Line) -> f32 {
        let arcs = line.pieces().iter().map(|piece| (piece.start.bend.abs(), piece.length())).filter(|arc| arc.0 > 0.0);
        // A corner that turns right back has no room for any arc.
        let kinks = line
            .pieces()
            .array_windows()
            .filter(|[one, next]| one.at(one.until).direction.dot(next.start.direction) < 0.0);
        let too_tight = arcs.map(|(bend, length)| (self.build.radius - 1.0 / bend).max(0.0).powi(2) * bend * length);
        too_tight.sum::<f32>() + kinks.count() as f32 * self.build.radius.powi(2) * std::f32::consts::PI
    }

    /// What is wrong with `corners`, if that is less than `limit`. The dearest parts are worked out last.
    fn cost_below(&self, corners: &[Corner], limit: f32) -> Option<f32> {
        let changed = |(now, wanted): (&Corner, &Corner)| {
            now.place.distance(wanted.place)
                + RADIUS_COST * (wanted.radius - now.radius).max(0.0).powi(2).min(FLAW_COST)
        };
        let changes = Some(corners.iter().zip(&self.wanted).map(changed).sum::<f32>()).filter(|&cost| cost < limit)?;
        let line = self.line(corners);
        let bending: f32 = line.pieces().iter().map(|piece| piece.start.bend.powi(2) * piece.length()).sum();
        let cost = changes + FLAW_COST * self.tightness(&line) + self.bending_cost * bending;
        let cost = Some(cost).filter(|&cost| cost < limit)?;
        self.gaps(&line).try_fold(cost, |cost, gap| {
            Some(cost + FLAW_COST * (self.kerb_gap - gap).max(0.0).powi(2)).filter(|&cost| cost < limit)
        })
    }

    /// A pattern search: it keeps every nudge that helps, and halves them when they hardly do.
    fn nudged(&self) -> Vec<Corner> {
        let (mut corners, mut nudge, mut tried) = (self.wanted.clone(), FIRST_NUDGE, 0);
        let mut least = self.cost_below(&corners, f32::MAX).unwrap_or(f32::MAX);
        let moves = super::node_map::STEPS.map(|step| (direction_of(step), 0.0));
        while least > 0.01 && nudge > LAST_NUDGE && tried < MOST_TRIED {
            let before = least;
            for index in 0..corners.len() {
                for (shift, growth) in [(Vec2::ZERO, -1.0), (Vec2::ZERO, 1.0)].into_iter().chain(moves) {
                    let known @ Corner { place, radius } = corners[index];
                    let radius = (radius * (1.0 + growth * nudge / FIRST_NUDGE / 4.0)).max(self.build.radius);
                    corners[index] = Corner { place: place + shift * nudge, radius };
                    match self.cost_below(&corners, least) {
                        Some(cost) => least = cost,
                        None => corners[index] = known,
                    }
                    tried += 1;
                }
            }
            nudge /= if least < WORTHWHILE * before { 1.0 } else { 2.0 };
        }
        corners
    }
}
