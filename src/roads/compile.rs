//! From the surveyed shape of the roads to lanes and turns.

use std::{collections::HashMap, f32::consts::PI};

use glam::{IVec2, Vec2};
use petgraph::{Direction, visit::EdgeRef};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Junction, JunctionId, LaneId, Line, NodeMap, Road, RoadId, RoadRules, Street, Streets, Turn,
    curve::LONGEST_LEAD,
    direction_of,
    node_map::CAR_WIDTH,
    survey::{Middle, Survey},
};
use crate::{
    map::{Ground, TileMap},
    steering::Circle,
};

/// A street narrower than this many metres has one track for both ways.
const NARROWEST_TWO_WAY: f32 = 2.0 * CAR_WIDTH + 1.0;
/// The share of a lane by which a road may fall short of holding one more. Slanting roads measure a little narrow.
const LANE_SLACK: f32 = 0.12;
/// Metres of street that one circle of the search grid covers.
const COVERED: f32 = 40.0;

pub(super) fn streets(ground: &Ground, nodes: &NodeMap, rules: RoadRules) -> Streets {
    if nodes.graph().edge_count() == 0 {
        return Streets::default();
    }
    let (tiles, survey) = (&ground.tiles, Survey::new(ground, nodes, rules));
    let arrows = Arrows::new(tiles);
    let junction = |(&bounds, id): (&super::Bounds, u32)| {
        let (first, last) = tiles.tiles_under(bounds.centre(), bounds.extent() - 0.01);
        let inside = TileMap::between(first, last).filter(|_| arrows.are_any);
        Junction {
            bounds,
            entries: Vec::new(),
            exits: Vec::new(),
            arms: 0,
            has_arrows: inside.clone().any(|tile| tiles.get(tile).arrow() != IVec2::ZERO),
            has_ring: inside.clone().any(|tile| arrows.is_on_ring(tile)),
            model: JunctionId(id),
        }
    };
    let junctions = survey.junctions.iter().zip(0..).map(junction).collect();
    let mut streets = Streets { junctions, clearances: survey.clearances, ..Streets::default() };
    for (middle, ends) in survey.streets {
        let lanes = divide(&middle, &arrows, rules);
        streets.add_street(middle, ends, lanes, &arrows);
    }
    let first_loop = streets.graph.node_count();
    for (middle, junction) in survey.loops {
        // Where the square has arrows, they say how to drive in it.
        if !streets.junctions[junction].has_arrows {
            streets.add_street(middle, [junction; 2], (rules.lane_width, [vec![0.0], Vec::new()]), &arrows);
            // It is no crossroads: a street and its way back, like a corner.
            streets.junctions[junction].arms = 2;
        }
    }
    (0..streets.junctions.len() as u32).for_each(|id| streets.add_turns(JunctionId(id), tiles, nodes, rules));
    // Once round a square is enough.
    streets.graph.retain_edges(|graph, turn| {
        graph.edge_endpoints(turn).is_some_and(|(from, to)| from != to || from.index() < first_loop)
    });
    streets.mark_where_roads_lead();
    streets.find_models(ground);
    streets.cover();
    streets
}

/// The one-way tiles of a map.
struct Arrows<'a> {
    tiles: &'a TileMap,
    are_any: bool,
    /// By tile: whether following the arrows from it leads back to it.
    on_ring: Vec<bool>,
}

impl<'a> Arrows<'a> {
    fn new(tiles: &'a TileMap) -> Self {
        let is_arrow = |tile: &IVec2| tiles.get(*tile).arrow() != IVec2::ZERO;
        let are_any = tiles.all().any(|tile| is_arrow(&tile));
        let count = if are_any { tiles.size().element_product() as usize } else { 0 };
        let (mut on_ring, mut is_seen) = (vec![false; count], vec![false; count]);
        for start in tiles.all().take(count).filter(is_arrow) {
            let (mut trail, mut tile) = (Vec::new(), start);
            while let Some(index) = tiles.index(tile).filter(|&index| !is_seen[index] && is_arrow(&tile)) {
                is_seen[index] = true;
                trail.push(index);
                tile += tiles.get(tile).arrow();
            }
            let ring =
                trail.iter().position(|&index| Some(index) == tiles.index(tile)).map_or(&[][..], |at| &trail[at..]);
            // Two arrows that point at each other are no ring.
            ring.iter().for_each(|&index| on_ring[index] = ring.len() > 2);
        }
        Self { tiles, are_any, on_ring }
    }

    fn is_on_ring(&self, tile: IVec2) -> bool {
        self.are_any && self.tiles.index(tile).is_some_and(|index| self.on_ring[index])
    }

    /// Whether the line `aside` metres left of `middle` may be driven along it, and against it.
    fn allow(&self, middle: &Line, aside: f32) -> [bool; 2] {
        /// The cosine within which an arrow is along a street, rather than across it.
        const ALONG: f32 = 0.6;
        let mut allowed = [true; 2];
        for (along, _) in middle.poses(self.tiles.tile_size() / 2.0).take_while(|_| self.are_any) {
            let pose = middle.at(along.clamp(0.05, middle.length() - 0.05));
            let arrow = self.tiles.at(pose.aside(aside)).arrow();
            let agrees = if arrow == IVec2::ZERO { 0.0 } else { direction_of(arrow).dot(pose.direction) };
            allowed = [allowed[0] && agrees > -ALONG, allowed[1] && agrees < ALONG];
        }
        allowed
    }
}

/// Metres across each lane of a street, and for each way the offsets of its lanes to the left of the middle.
type Lanes = (f32, [Vec<f32>; 2]);

fn divide(middle: &Middle, arrows: &Arrows<'_>, rules: RoadRules) -> Lanes {
    let (width, kerb) = (2.0 * middle.half_width, rules.drive_on.sign());
    let as_many_as_fit = |metres: f32| (metres / rules.lane_width + LANE_SLACK).clamp(1.0, 32.0) as u8;
    let across = |count: u8| (0..count).map(move |lane| ((f32::from(lane) + 0.5) / f32::from(count) - 0.5) * width);
    let each_way = if width < 1.01 * arrows.tiles.tile_size() { 1 } else { as_many_as_fit(width / 2.0) };
    let mut ways = [Vec::new(), Vec::new()];
    for aside in across(2 * each_way) {
        let (usual, allowed) = (usize::from(aside * kerb < 0.0), arrows.allow(&middle.line, aside));
        [usual, 1 - usual].into_iter().find(|&way| allowed[way]).into_iter().for_each(|way| ways[way].push(aside));
    }
    let mut lane_width = width / f32::from(2 * each_way);
    if let Some(way) = ways.iter_mut().find(|way| way.len() == 2 * usize::from(each_way)) {
        *way = across(as_many_as_fit(width)).collect();
        lane_width = width / way.len() as f32;
    } else if width < NARROWEST_TWO_WAY {
        ways.iter_mut().for_each(|way| *way = way.iter().take(1).map(|_| 0.0).collect());
        lane_width = width;
    }
    ways[usize::from(kerb < 0.0)].reverse();
    (lane_width, ways)
}

impl Streets {
    fn add_street(&mut self, middle: Middle, ends: [usize; 2], (lane_width, ways): Lanes, arrows: &Arrows<'_>) {
        let ends = ends.map(|end| JunctionId(end as u32));
        let apart = ways[0].iter().flat_map(|one| ways[1].iter().map(move |other| (one - other).abs()));
        let to_oncoming = apart.fold(f32::INFINITY, f32::min);
        let roads = [0, 1].map(|way| {
            let lane = |&aside: &f32| {
                Some(middle.line.beside(aside)).map(|line| if way == 0 { line } else { line.reversed() })
            };
            let lanes: Vec<_> = ways[way].iter().filter_map(lane).collect();
            let is_ring =
                lanes.iter().any(|lane| arrows.is_on_ring(arrows.tiles.tile_at(lane.at(lane.length() / 2.0).place)));
            let (from, to) = (ends[way], ends[1 - way]);
            let road = Road {
                lanes,
                lane_width,
                from,
                to,
                back: None,
                to_oncoming,
                is_ring,
                is_dead_end: false,
                is_on_circuit: false,
            };
            let id = (!road.lanes.is_empty()).then(|| self.graph.add_node(road))?;
            self.junctions[from.0 as usize].exits.push(id);
            self.junctions[to.0 as usize].entries.push(id);
            Some(id)
        });
        if let [Some(one), Some(other)] = roads {
            (self.graph[one].back, self.graph[other].back) = (Some(other), Some(one));
        }
        ends.into_iter().for_each(|end| self.junctions[end.0 as usize].arms += 1);
        self.streets.push(Street { middle: middle.line, width: 2.0 * middle.half_width, roads });
    }

    fn add_turns(&mut self, id: JunctionId, tiles: &TileMap, nodes: &NodeMap, rules: RoadRules) {
        let (junction, mut turns) = (self.junction(id).clone(), Vec::new());
        for &from in &junction.entries {
            let (road, lane) = (self.road(from), |road| LaneId { road, number: 0 });
            let (count, direction) = (road.lanes.len() as u8, road.lanes[0].end().direction);
            let is_open =
                |to: RoadId| !junction.has_arrows || self.nodes_across(tiles, nodes, lane(from), lane(to)).is_some();
            turns.extend(junction.exits.iter().filter(|&&to| is_open(to)).map(|&to| {
                let (start, is_back) = (self.road(to).lanes[0].at(0.0), road.back == Some(to));
                let mut angle = direction.angle_to(start.direction);
                // Into a street that runs the other way, only its place says which way round the turn goes.
                if angle.abs() > 0.9 * PI {
                    angle = angle.abs().copysign(road.lanes[0].end().sees(start.place).y);
                }
                (
                    to,
                    Turn {
                        to_kerb: if is_back { -PI } else { angle * rules.drive_on.sign() },
                        lanes: 0..count,
                        is_back,
                    },
                )
            }));
            let has_choice = turns.iter().filter(|turn| !turn.1.is_back).count() > 1;
            let turning_lanes = if turns.iter().any(|turn| turn.1.is_straight()) { 1 } else { count.div_ceil(2) };
            for (to, mut turn) in turns.drain(..) {
                if turn.is_back {
                    turn.lanes = count - 1..count;
                } else if has_choice && !turn.is_straight() {
                    turn.lanes = if turn.to_kerb > 0.0 { 0..turning_lanes } else { count - turning_lanes..count };
                }
                self.graph.add_edge(from, to, turn);
            }
        }
    }

    fn mark_where_roads_lead(&mut self) {
        for circuit in petgraph::algo::kosaraju_scc(&self.graph) {
            let goes_round = circuit.len() > 1 || self.graph.contains_edge(circuit[0], circuit[0]);
            circuit.into_iter().for_each(|road| self.graph[road].is_on_circuit = goes_round);
        }
        // Works inwards from every road that has no way on but back.
        let ways_on = |road| self.ways_on(road).count();
        let mut open: Vec<_> = self.graph.node_indices().map(ways_on).collect();
        let mut closed: Vec<_> = self.graph.node_indices().filter(|road| open[road.index()] == 0).collect();
        while let Some(road) = closed.pop() {
            self.graph[road].is_dead_end = true;
            for turn in self.graph.edges_directed(road, Direction::Incoming).filter(|turn| !turn.weight().is_back) {
                open[turn.source().index()] -= 1;
                closed.extend(Some(turn.source()).filter(|source| open[source.index()] == 0));
            }
        }
    }

    /// Gives each junction the first one that has the same lanes, tiles and obstacles.
    fn find_models(&mut self, ground: &Ground) {
        const CENTIMETRES: f32 = 100.0;
        let (tiles, mut models, mut shape) = (&ground.tiles, HashMap::new(), Vec::new());
        for index in 0..self.junctions.len() {
            let Junction { bounds, entries, exits, model, .. } = &self.junctions[index];
            let mut note =
                |pair: Vec2| shape.extend((pair * CENTIMETRES).round().as_ivec2().to_array().map(i32::to_le_bytes));
            for (roads, side) in [(entries, -1.0), (exits, 1.0)] {
                for road in roads.iter().map(|&road| self.road(road)) {
                    let (lane, reach) = (&road.lanes[0], road.length().min(LONGEST_LEAD * 2.1));
                    let mouth = if side < 0.0 { lane.length() } else { 0.0 };
                    [0.0, 0.1, 0.5, 1.0]
                        .into_iter()
                        .for_each(|share| note(lane.at(mouth + side * share * reach).place - bounds.low));
                    note(Vec2::new(road.lanes.len() as f32 * side, road.lane_width));
                }
            }
            ground.obstacles_near(bounds.centre(), bounds.extent(), |it| {
                [it.centre - bounds.low, it.half, it.axis * it.radius()].into_iter().for_each(&mut note)
            });
            let (first, last) = tiles.tiles_under(bounds.centre(), bounds.extent() + 2.0 * CAR_WIDTH);
            note(tiles.centre(first) - bounds.low);
            let kind = |tile| {
                [
                    u8::from(tiles.get(tile).is_road()),
                    tiles.get(tile).arrow().x as u8,
                    tiles.get(tile).arrow().y as u8,
                    0,
                ]
            };
            shape.extend(TileMap::between(first, last).map(kind));
            self.junctions[index].model = *models.entry(xxh3_64(shape.as_flattened())).or_insert(*model);
            shape.clear();
        }
    }

    fn cover(&mut self) {
        let mut circles = Vec::new();
        for (Street { middle, width, .. }, street) in self.streets.iter().zip(0..) {
            let parts = (middle.length() / COVERED).ceil();
            let each = middle.length() / parts;
            circles.extend(
                (0..parts as u32)
                    .map(|part| Circle::new(middle.at((part as f32 + 0.5) * each).place, each.hypot(*width) / 2.0)),
            );
            self.covered.resize(circles.len(), street);
        }
        self.grid.rebuild(&circles, COVERED);
    }
}
