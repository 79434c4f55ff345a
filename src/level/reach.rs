//! Places that a body is sent to and cannot get to.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use petgraph::{unionfind::UnionFind, visit::EdgeRef};

use super::checks::{Checker, item_span};
use crate::{
    games::biscuits::BiscuitRules,
    keys::Node,
    map::{Ground, Tile},
    sim::{CarSetup, CrowdSetup, PERSON_RADIUS},
    steering::Shape,
};

/// `centre`, and places on rings round it out to `reach` metres.
fn places_around(centre: Vec2, reach: f32) -> impl Iterator<Item = Vec2> {
    let ring = move |share: f32| {
        (0..24u8).map(move |n| centre + Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / 24.0) * reach * share)
    };
    [centre].into_iter().chain([1.0, 0.75, 0.5, 0.25].into_iter().flat_map(ring))
}

/// Whether something `radius` metres across the middle has room within `reach` metres of `place`.
fn has_room_near(ground: &Ground, place: Vec2, reach: f32, radius: f32) -> bool {
    places_around(place, reach).any(|spot| ground.nearest_solid(&Shape::circle(spot, radius), 0.0).is_none())
}

/// The parts of a map between which nobody can walk, found as they are asked for.
pub(super) struct Footing<'a> {
    ground: &'a Ground,
    /// Of the walker, in metres.
    radius: f32,
    /// For each tile: one more than the index of the tile from which it was reached, or 0.
    regions: Vec<u32>,
}

impl<'a> Footing<'a> {
    pub fn new(ground: &'a Ground, radius: f32) -> Self {
        Self { ground, radius, regions: Vec::new() }
    }

    /// A number shared by all places that can be walked between. Buildings have none.
    fn region(&mut self, place: Vec2) -> Option<u32> {
        let tiles = &self.ground.tiles;
        if tiles.is_open_ground() {
            return Some(0);
        }
        let start = tiles.tile_at(place);
        let first = tiles.index(start).filter(|_| tiles.get(start) != Tile::Building)?;
        self.regions.resize(tiles.size().element_product() as usize, 0);
        let mut shore = Vec::new();
        if self.regions[first] == 0 {
            self.regions[first] = first as u32 + 1;
            shore.push(start);
        }
        while let Some(tile) = shore.pop() {
            for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                let is_new = |&next: &usize| self.regions[next] == 0 && tiles.get(tile + step) != Tile::Building;
                if let Some(next) = tiles.index(tile + step).filter(is_new).filter(|_| self.can_cross(tile, step)) {
                    self.regions[next] = first as u32 + 1;
                    shore.push(tile + step);
                }
            }
        }
        Some(self.regions[first])
    }

    /// Any gap along the edge between two tiles will do.
    fn can_cross(&self, tile: IVec2, step: IVec2) -> bool {
        let tiles = &self.ground.tiles;
        let (edge, along) = (tiles.centre(tile).midpoint(tiles.centre(tile + step)), tiles.centre(step.perp()));
        let spot = |share: i8| Shape::circle(edge + along * f32::from(share) / 20.0, self.radius);
        [0].into_iter().chain(-9..=9).any(|share| self.ground.nearest_solid(&spot(share), 0.0).is_none())
    }

    /// Whether a walk leads from `from` to within `reach` metres of `to`. One that starts in a building gets the benefit of the doubt.
    fn leads(&mut self, from: Vec2, to: Vec2, reach: f32) -> bool {
        let region = self.region(from);
        region.is_none() || from.distance(to) <= reach || places_around(to, reach).any(|to| self.region(to) == region)
    }
}

/// For each width of car, in bits: the road tiles that it can drive between, unless no gap holds it up.
pub(super) type Clearances = BTreeMap<u32, Option<BTreeMap<[i32; 2], usize>>>;

impl Checker<'_> {
    /// Whether a car or the player can get to place `index` of its route, which is not in a building.
    pub(super) fn route_place(&mut self, car: &CarSetup, outline: &Shape, index: usize, table: &Node) {
        let (place, span) = (car.errand.places[index], item_span(table, "route", index));
        let (ground, profile) = (&self.setup.town.ground, &self.setup.profiles[car.profile].1);
        let reach = if outline.round { PERSON_RADIUS } else { profile.acceptance_radius };
        if !outline.round && self.district(place) != self.district(car.position) {
            self.report.warn(span, "no road leads from the car to this place");
        } else if !has_room_near(ground, place, reach, outline.half.min_element()) {
            self.report.warn(span, format!("this place is in an obstacle, with no room to stand within {reach} m"));
        } else if !outline.round && !self.fits_through(profile.width, car.position, place) {
            let width = profile.width;
            self.report.warn(span, format!("every road to this place has a gap too narrow for a car {width} m wide"));
        }
    }

    fn road_at(&self, place: Vec2) -> Option<IVec2> {
        self.setup.town.nodes.nearest_road(self.tiles.tile_at(place))
    }

    fn district(&self, place: Vec2) -> Option<usize> {
        self.setup.town.nodes.district(self.road_at(place)?)
    }

    fn fits_through(&mut self, width: f32, from: Vec2, to: Vec2) -> bool {
        let [from, to] = [from, to].map(|place| self.road_at(place).unwrap_or_default().to_array());
        if !self.clearances.contains_key(&width.to_bits()) {
            self.clearances.insert(width.to_bits(), self.parts_for(width));
        }
        self.clearances[&width.to_bits()].as_ref().is_none_or(|parts| parts.get(&from) == parts.get(&to))
    }

    /// The node map's links are made for a car of the usual width. This cuts those that a wider one cannot pass.
    fn parts_for(&self, width: f32) -> Option<BTreeMap<[i32; 2], usize>> {
        let (ground, graph) = (&self.setup.town.ground, self.setup.town.nodes.graph());
        if ground.obstacles().is_empty() {
            return None;
        }
        let (mut parts, mut is_cut) = (UnionFind::new(graph.node_count()), false);
        for link in graph.edge_references() {
            let [from, to] = [link.source(), link.target()].map(|node| self.tiles.centre(graph[node]));
            let (axis, length) = (to - from).normalize_and_length();
            let is_clear = |twentieths: i8| {
                let middle = from.midpoint(to) + axis.perp() * length * f32::from(twentieths) / 20.0;
                ground.nearest_solid(&Shape::rectangle(middle, axis, Vec2::new(length, width)), -0.01).is_none()
            };
            let mut is_obstructed = false;
            ground.obstacles_near(from.midpoint(to), Vec2::splat(length + width), |_| is_obstructed = true);
            if !is_obstructed || [0].into_iter().chain(-10..=10).any(is_clear) {
                parts.union(link.source().index(), link.target().index());
            } else {
                is_cut = true;
            }
        }
        is_cut
            .then(|| graph.node_indices().map(|node| (graph[node].to_array(), parts.find_mut(node.index()))).collect())
    }

    /// Whether a crowd starts on the map, and can walk to its target.
    pub(super) fn crowd_places(&mut self, crowd: &CrowdSetup, table: &Node, footing: &mut Footing<'_>) {
        let (count, corners) = &crowd.scatter;
        let (key, starts) = if *count == 0 { ("places", &crowd.places[..]) } else { ("area", &corners[..]) };
        for (index, &start) in starts.iter().enumerate() {
            let is_on_map = self.tiles.index(self.tiles.tile_at(start)).is_some();
            let problem = match self.tiles.at(start) {
                Tile::Building if !is_on_map => format!("outside the map, which ends at {}", self.tiles.size() - 1),
                // Scattered walkers keep out of buildings by themselves.
                Tile::Building if *count == 0 => "inside a building".into(),
                _ if crowd.target.is_some_and(|target| !footing.leads(start, target, crowd.stop_distance)) => {
                    "walled off from their `target`".into()
                }
                _ => continue,
            };
            return self.report.warn(item_span(table, key, index), format!("walkers who start here are {problem}"));
        }
    }

    /// Whether the player can walk to the bakery and to each door.
    pub(super) fn doors(&mut self, rules: &BiscuitRules, table: &Node) {
        let Some(player) = &self.setup.player else { return };
        let ground = &self.setup.town.ground;
        let mut footing = Footing::new(ground, PERSON_RADIUS);
        let doors = (0..).zip(&rules.doors).map(|(n, &door)| (door, rules.door_reach, item_span(table, "doors", n)));
        for (place, reach, span) in doors.chain([(rules.bakery, rules.bakery_reach, table.span_of("bakery"))]) {
            let place = self.tiles.world(place);
            if !self.is_open(place, span) {
                continue;
            }
            if !footing.leads(player.car.position, place, 0.0) {
                self.report.warn(span, "the player cannot get here, not even on foot");
            } else if !has_room_near(ground, place, reach, PERSON_RADIUS) {
                self.report.warn(span, format!("this place is in an obstacle, with no room to stand within {reach} m"));
            }
        }
    }
}
