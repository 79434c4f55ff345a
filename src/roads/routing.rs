//! Finding a place on the streets, and the roads that lead there.

use glam::Vec2;
use petgraph::visit::EdgeRef;

use super::{LaneId, RoadId, Town};

/// Metres that a car would rather drive than turn round, and than take any other turn.
const TURNING_ROUND: f32 = 60.0;
const TURNING: f32 = 4.0;
/// Metres from a place within which its street is sought at first, and at the most.
const FIRST_REACH: f32 = 20.0;
const LONGEST_REACH: f32 = 2000.0;

/// Where a lane passes a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The lane of its road that is nearest.
    pub lane: LaneId,
    /// Metres along it. Beyond its end, the place is in the junction there.
    pub along: f32,
    /// Metres from the lane to the place.
    pub apart: f32,
}

impl Town {
    /// Where each road that serves `place` passes it: those of its street, or all that enter its junction.
    pub fn spots(&self, place: Vec2) -> Vec<Spot> {
        let (streets, tiles) = (&self.streets, &self.ground.tiles);
        let spot_on = |road: RoadId, overrun: f32| {
            let on = |lane: LaneId| {
                let line = streets.lane(lane);
                let along = line.nearest(place).x.clamp(0.0, line.length() + overrun);
                Spot { lane, along, apart: line.at(along).place.distance(place) }
            };
            streets.lanes_of(road).map(on).min_by(|a, b| a.apart.total_cmp(&b.apart))
        };
        // A place off the road belongs to the road that is nearest on foot.
        let tile = tiles.tile_at(place);
        let Some(node) = self.nodes.nearest_road(tile) else { return Vec::new() };
        let on_road =
            place.clamp(tiles.centre(node) - 0.49 * tiles.tile_size(), tiles.centre(node) + 0.49 * tiles.tile_size());
        if let Some(junction) = streets.junction_at(on_road, 0.0).map(|id| streets.junction(id)) {
            let spots =
                junction.entries.iter().filter_map(|&road| spot_on(road, 2.0 * junction.bounds.extent().max_element()));
            return spots
                .map(|spot| Spot { along: spot.along.max(streets.lane(spot.lane).length()), ..spot })
                .collect();
        }
        let reaches =
            std::iter::successors(Some(FIRST_REACH), |reach| Some(reach * 3.0).filter(|&it| it < LONGEST_REACH));
        let nearest_within = |reach: f32| {
            let near = streets.near(on_road, Vec2::splat(reach)).filter_map(|street| {
                let foot = street.middle.at(street.middle.nearest(on_road).x.clamp(0.0, street.middle.length())).place;
                let is_joined =
                    self.nodes.district(tiles.tile_at(foot)).is_none_or(|it| Some(it) == self.nodes.district(node));
                let beyond_kerb = foot.distance(on_road) - street.width / 2.0;
                (is_joined && beyond_kerb < reach && tiles.in_sight(on_road, foot)).then_some((beyond_kerb, street))
            });
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
        };
        let street = reaches.into_iter().find_map(nearest_within);
        street.into_iter().flat_map(|street| street.roads).flatten().filter_map(|road| spot_on(road, 0.0)).collect()
    }

    /// The metres and the roads from the end of `from` to the cheapest of `goals`, which are each
    /// a spot and metres to add for it. `toll` adds metres to the turn between two roads.
    pub fn roads_to(
        &self,
        from: RoadId,
        goals: &[(Spot, f32)],
        toll: impl Fn(RoadId, RoadId) -> f32,
    ) -> Option<(f32, Vec<RoadId>)> {
        let streets = &self.streets;
        let goal_on = |road: RoadId| goals.iter().find(|goal| goal.0.lane.road == road);
        let end_of = |road: RoadId| streets.road(road).lanes[0].end().place;
        let cost = |from: RoadId, to: RoadId, is_back: bool| {
            let across = end_of(from).distance(streets.road(to).lanes[0].at(0.0).place);
            let along = goal_on(to).map_or(streets.road(to).length(), |(spot, extra)| spot.along + extra);
            across + along + toll(from, to) + if is_back { TURNING_ROUND } else { TURNING }
        };
        let places: Vec<_> = goals.iter().map(|(spot, _)| streets.lane(spot.lane).at(spot.along).place).collect();
        let at_least = |road: RoadId| match goal_on(road) {
            Some(_) => 0.0,
            None => places.iter().map(|place| place.distance(end_of(road))).fold(f32::MAX, f32::min),
        };
        let search = |start: RoadId| {
            let cost = |turn: petgraph::graph::EdgeReference<'_, super::Turn>| {
                cost(turn.source(), turn.target(), turn.weight().is_back)
            };
            petgraph::algo::astar(&streets.graph, start, |road| goal_on(road).is_some(), cost, at_least)
        };
        if goal_on(from).is_none() {
            return search(from).map(|(metres, mut roads)| (metres, roads.split_off(1)));
        }
        // The goal is behind the car, so the search must not end where it starts.
        let by = |(next, turn): (RoadId, &super::Turn)| {
            search(next).map(|(metres, roads)| (metres + cost(from, next, turn.is_back), roads))
        };
        streets.turns(from).filter_map(by).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
