//! Distances that are worked out once for a town, so that a search for a far place heads straight for it.

use glam::Vec2;
use petgraph::{
    algo::dijkstra,
    graph::EdgeIndex,
    visit::{EdgeRef, Reversed},
};

use super::{RoadId, Streets};
use crate::steering::Shape;

/// Metres that a car would rather drive than turn round, and than turn a corner.
const TURNING_ROUND: f32 = 60.0;
const TURNING: f32 = 6.0;
/// Stands for the metres to a landmark that cannot be reached. Unlike infinity, it can be taken from itself.
pub(super) const OUT_OF_REACH: f32 = 1e12;

/// What stands at the end of a road.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signpost {
    /// In metres.
    pub place: Vec2,
    /// Metres by road to the landmark in each corner of the town.
    landmarks: [f32; Shape::CORNERS.len()],
}

impl Signpost {
    /// The way by road to `other` is at least so many metres, or else the way by it to a landmark would be a short cut.
    #[inline]
    pub fn at_least_to(&self, other: &Self) -> f32 {
        self.landmarks.iter().zip(&other.landmarks).fold(0.0, |most, (mine, its)| f32::max(most, mine - its))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Signposts {
    /// By turn: the metres from the end of one road to the end of the next, with the trouble of turning.
    turns: Vec<f32>,
    /// By road.
    posts: Vec<Signpost>,
}

impl Signposts {
    pub fn new(streets: &Streets) -> Self {
        let graph = streets.graph();
        let post = |place| Signpost { place, landmarks: [OUT_OF_REACH; Shape::CORNERS.len()] };
        let mut posts: Vec<_> = graph.node_weights().map(|road| post(road.lanes[0].end().place)).collect();
        let turns: Vec<_> = graph
            .edge_references()
            .map(|turn| {
                let next = streets.road(turn.target());
                let across = posts[turn.source().index()].place.distance(next.lanes[0].at(0.0).place);
                let trouble = match turn.weight() {
                    turn if turn.is_back => TURNING_ROUND,
                    turn => TURNING * f32::from(!turn.is_straight()),
                };
                across + next.length() + trouble
            })
            .collect();
        for (number, corner) in Shape::CORNERS.into_iter().enumerate() {
            let roads = graph.node_indices().filter(|&road| streets.road(road).is_on_circuit);
            let outwards = |road: &RoadId| posts[road.index()].place.dot(corner);
            let Some(landmark) = roads.max_by(|a, b| outwards(a).total_cmp(&outwards(b))) else { break };
            for (road, metres) in dijkstra(Reversed(graph), landmark, None, |turn| turns[turn.id().index()]) {
                posts[road.index()].landmarks[number] = metres;
            }
        }
        Self { turns, posts }
    }

    #[inline]
    pub fn metres(&self, turn: EdgeIndex) -> f32 {
        self.turns[turn.index()]
    }

    #[inline]
    pub fn at_end_of(&self, road: RoadId) -> &Signpost {
        &self.posts[road.index()]
    }
}
