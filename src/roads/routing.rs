//! Finding a place on the streets, and the roads that lead there.

use std::cell::RefCell;

use glam::Vec2;
use petgraph::{
    graph::EdgeReference,
    visit::{EdgeFiltered, EdgeRef, VisitMap, Visitable},
};

use super::{
    LaneId, RoadId, Town, Turn,
    signposts::{OUT_OF_REACH, Signposts},
};

/// A route of up to so many metres is the shortest. What is beyond may be longer than it need be
/// by this share, which spares the search the countless ways that are nearly as good.
const EXACT_WITHIN: f32 = 400.0;
const LATITUDE: f32 = 0.1;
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

struct Goal {
    road: RoadId,
    place: Vec2,
    /// The metres that it counts for beyond the end of its road.
    beyond: f32,
}

/// The ends that a route may have.
struct Goals<'a> {
    signposts: &'a Signposts,
    all: Vec<Goal>,
}

impl<'a> Goals<'a> {
    fn new(town: &'a Town, spots: &[(Spot, f32)]) -> Self {
        let streets = &town.streets;
        let goal = |&(Spot { lane, along, .. }, extra): &(Spot, f32)| Goal {
            road: lane.road,
            place: streets.lane(lane).at(along).place,
            beyond: along + extra - streets.road(lane.road).length(),
        };
        Self { signposts: town.signposts(), all: spots.iter().map(goal).collect() }
    }

    /// The least metres from the end of a road to any.
    #[inline]
    fn at_least_from(&self, road: RoadId) -> f32 {
        let post = self.signposts.at_end_of(road);
        let by_road = |goal: &Goal| post.at_least_to(self.signposts.at_end_of(goal.road)) + goal.beyond;
        self.all.iter().map(|goal| goal.place.distance(post.place).max(by_road(goal))).fold(f32::MAX, f32::min)
    }
}

impl Town {
    fn signposts(&self) -> &Signposts {
        self.signposts.get_or_init(|| Signposts::new(&self.streets))
    }

    /// Works out now what the first route would, which in a large town takes longer than a frame.
    pub(crate) fn prepare_for_routes(&self) {
        self.signposts();
    }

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

    /// For a road that is far from all `goals`: about the metres that [`roads_to`](Self::roads_to) would find, for a fraction of the work.
    pub fn rough_metres_to(&self, from: RoadId, goals: &[(Spot, f32)]) -> Option<f32> {
        let goals = Goals::new(self, goals);
        let is_far = |goal: &Goal| goal.place.distance(goals.signposts.at_end_of(from).place) > EXACT_WITHIN;
        goals.all.iter().all(is_far).then(|| goals.at_least_from(from)).filter(|&metres| metres < OUT_OF_REACH / 2.0)
    }

    /// The metres and the roads from the end of `from` to the cheapest of `goals`, which are each
    /// a spot and metres to add for it. `toll` adds metres to the turn between two roads.
    pub fn roads_to(
        &self,
        from: RoadId,
        goals: &[(Spot, f32)],
        toll: impl Fn(RoadId, RoadId) -> f32,
    ) -> Option<(f32, Vec<RoadId>)> {
        let (streets, goals) = (&self.streets, Goals::new(self, goals));
        let goal_on = |road: RoadId| goals.all.iter().find(|goal| goal.road == road);
        let cost = |turn: EdgeReference<'_, Turn>| {
            let to = turn.target();
            goals.signposts.metres(turn.id()) + goal_on(to).map_or(0.0, |goal| goal.beyond) + toll(turn.source(), to)
        };
        let estimate = |road: RoadId| {
            let metres = if goal_on(road).is_some() { 0.0 } else { goals.at_least_from(road) };
            metres + LATITUDE * (metres - EXACT_WITHIN).max(0.0)
        };
        let search = |start| {
            // With latitude, a search that went back to the roads that it has left would never be done.
            let left = RefCell::new(streets.graph.visit_map());
            let is_goal = |road| left.borrow_mut().visit(road) && goal_on(road).is_some();
            let onward = EdgeFiltered::from_fn(&streets.graph, |turn| !left.borrow().is_visited(&turn.target()));
            petgraph::algo::astar(&onward, start, is_goal, cost, estimate)
        };
        if goal_on(from).is_none() {
            return search(from).map(|(metres, mut roads)| (metres, roads.split_off(1)));
        }
        // The goal is behind the car, so the search must not end where it starts.
        let by =
            |turn: EdgeReference<'_, Turn>| search(turn.target()).map(|(metres, roads)| (metres + cost(turn), roads));
        streets.graph.edges(from).filter_map(by).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
