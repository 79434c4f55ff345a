//! The network of lanes, turns and junctions.

use std::ops::Range;

use glam::{IVec2, Vec2};
use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::EdgeRef,
};

use super::{Bounds, Line, NodeMap};
use crate::{map::TileMap, steering::NeighbourGrid};

/// Metres from the kerb that a way across a junction likes to keep.
const ELBOW_ROOM: f32 = 5.0;

/// Names a [`Road`].
pub type RoadId = NodeIndex;

/// Names a [`Junction`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JunctionId(pub(super) u32);

/// Names a lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LaneId {
    /// The road that it is part of.
    pub road: RoadId,
    /// Counted from the kerb.
    pub number: u8,
}

/// A stretch of one width between two junctions.
#[derive(Clone, Debug)]
pub struct Street {
    /// Its middle line.
    pub middle: Line,
    /// From kerb to kerb, in metres.
    pub width: f32,
    /// Its traffic along the middle line, and against it.
    pub roads: [Option<RoadId>; 2],
}

/// The lanes of a street that go one way.
#[derive(Clone, Debug)]
pub struct Road {
    /// Their middle lines, from the kerb outwards.
    pub lanes: Vec<Line>,
    /// In metres.
    pub lane_width: f32,
    /// Where it starts.
    pub from: JunctionId,
    /// Where it ends.
    pub to: JunctionId,
    /// The same street the other way.
    pub back: Option<RoadId>,
    /// Metres from the middle of its outermost lane to that of the oncoming one: 0 on a single
    /// track, and infinite on a one-way street.
    pub to_oncoming: f32,
    /// Whether it is part of a roundabout.
    pub is_ring: bool,
    /// Whether a car that takes it has to turn round sooner or later.
    pub is_dead_end: bool,
    /// Whether a car that takes it can ever come back to it.
    pub is_on_circuit: bool,
}

impl Road {
    /// Of the lane at the kerb, in metres.
    #[inline]
    pub fn length(&self) -> f32 {
        self.lanes[0].length()
    }

    /// How it is divided.
    #[inline]
    pub fn section(&self) -> Section {
        Section { lanes: self.lanes.len() as u8, lane_width: self.lane_width, to_oncoming: self.to_oncoming }
    }
}

/// A [`Road`] seen across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// How many it has.
    pub lanes: u8,
    /// In metres.
    pub lane_width: f32,
    /// As [`Road::to_oncoming`], in metres.
    pub to_oncoming: f32,
}

impl Section {
    /// Whether two cars whose widths add up to `widths` metres cannot pass each other on it.
    #[inline]
    pub fn is_too_narrow(&self, widths: f32) -> bool {
        const BETWEEN: f32 = 0.7;
        self.to_oncoming < widths / 2.0 + BETWEEN
    }
}

/// A way across a junction from one road to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// Radians towards the kerb, or negative across the oncoming traffic.
    pub to_kerb: f32,
    /// The lanes from which it should be taken.
    pub lanes: Range<u8>,
    /// Whether it leads back down the same street.
    pub is_back: bool,
}

impl Turn {
    /// Radians within which a turn is straight on.
    const STRAIGHT: f32 = 0.6;

    /// Whether it is more or less straight on.
    #[inline]
    pub fn is_straight(&self) -> bool {
        self.to_kerb.abs() < Self::STRAIGHT
    }

    /// The lane that it leads into from lane `number`, with so many lanes before and after it.
    pub fn leads_into(&self, number: u8, before: usize, after: usize) -> u8 {
        match self {
            Self { is_back: true, .. } => 0,
            _ if self.to_kerb < -Self::STRAIGHT => (after + usize::from(number)).saturating_sub(before) as u8,
            _ => number.min(after as u8 - 1),
        }
    }
}

/// Road on which paths cross or turn sharply: a crossroads, a corner, a square, or the head of a dead end.
#[derive(Clone, Debug)]
pub struct Junction {
    /// The box round it.
    pub bounds: Bounds,
    /// The roads that end here.
    pub entries: Vec<RoadId>,
    /// The roads that start here.
    pub exits: Vec<RoadId>,
    /// How many streets meet here.
    pub arms: u16,
    /// Whether any of it is one-way.
    pub has_arrows: bool,
    /// Whether it is a roundabout, or part of one.
    pub has_ring: bool,
    /// The first junction of the very same shape. They share their [`Passage`](super::Passage)s.
    pub(super) model: JunctionId,
}

/// A directed graph whose nodes are [`Road`]s, and whose edges are the [`Turn`]s that join them.
#[derive(Clone, Debug, Default)]
pub struct Streets {
    pub(super) graph: DiGraph<Road, Turn>,
    pub(super) streets: Vec<Street>,
    pub(super) junctions: Vec<Junction>,
    /// Circles that cover the streets, and the street of each.
    pub(super) grid: NeighbourGrid,
    pub(super) covered: Vec<u32>,
    /// For each tile, whole metres from its centre to the edge of the road.
    pub(super) clearances: Vec<u8>,
}

impl Streets {
    /// The graph itself.
    pub fn graph(&self) -> &DiGraph<Road, Turn> {
        &self.graph
    }

    /// Every street.
    pub fn all(&self) -> &[Street] {
        &self.streets
    }

    /// The road with this id.
    #[inline]
    pub fn road(&self, id: RoadId) -> &Road {
        &self.graph[id]
    }

    /// The middle line of a lane.
    #[inline]
    pub fn lane(&self, id: LaneId) -> &Line {
        &self.graph[id.road].lanes[usize::from(id.number)]
    }

    /// The lanes of a road, from the kerb outwards.
    pub fn lanes_of(&self, road: RoadId) -> impl DoubleEndedIterator<Item = LaneId> + Clone + use<> {
        (0..self.graph[road].lanes.len() as u8).map(move |number| LaneId { road, number })
    }

    /// The junction with this id.
    #[inline]
    pub fn junction(&self, id: JunctionId) -> &Junction {
        &self.junctions[id.0 as usize]
    }

    /// Whether `road` leads further into a dead end, while the other way leads out of it.
    pub fn leads_inwards(&self, id: RoadId) -> bool {
        let (road, ends) = (self.road(id), |road: &Road| self.junction(road.to).arms == 1);
        road.is_dead_end
            && road.back.map(|back| self.road(back)).is_some_and(|back| !back.is_dead_end || ends(road) && !ends(back))
    }

    /// `road`, and the first few after it that a car cannot help taking, short of turning back.
    pub fn without_choice(&self, road: RoadId) -> impl Iterator<Item = RoadId> + Clone {
        const FURTHEST: usize = 5;
        let only_way_on = |&road: &RoadId| {
            let mut ways = self.ways_on(road);
            ways.next().filter(|_| ways.next().is_none())
        };
        std::iter::successors(Some(road), only_way_on).take(FURTHEST)
    }

    /// The roads that can follow `road`, short of turning back.
    #[inline]
    pub fn ways_on(&self, road: RoadId) -> impl Iterator<Item = RoadId> + Clone {
        self.turns(road).filter(|turn| !turn.1.is_back).map(|turn| turn.0)
    }

    /// The turns at the end of a road, each with the road that it leads to.
    #[inline]
    pub fn turns(&self, from: RoadId) -> impl Iterator<Item = (RoadId, &Turn)> + Clone {
        self.graph.edges(from).map(|turn| (turn.target(), turn.weight()))
    }

    /// The turn between two roads, if there is one.
    #[inline]
    pub fn turn(&self, from: RoadId, to: RoadId) -> Option<&Turn> {
        self.graph.find_edge(from, to).map(|turn| &self.graph[turn])
    }

    /// The streets that may reach into the box that reaches `extent` from `centre`, in order.
    pub fn near(&self, centre: Vec2, extent: Vec2) -> impl Iterator<Item = &Street> + Clone {
        let mut found = Vec::new();
        self.grid.near(centre, extent, |circle| found.push(self.covered[circle]));
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|street| &self.streets[street as usize])
    }

    /// The roads of those streets.
    pub fn roads_near(&self, centre: Vec2, reach: f32) -> impl Iterator<Item = RoadId> + Clone {
        self.near(centre, Vec2::splat(reach)).flat_map(|street| street.roads).flatten()
    }

    /// The junction that `place` is in, or within `margin` metres of.
    pub fn junction_at(&self, place: Vec2, margin: f32) -> Option<JunctionId> {
        /// Metres from a place in a junction to the nearest of its streets, at the most.
        const REACH: f32 = 80.0;
        let apart = |id: &JunctionId| self.junction(*id).bounds.centre().distance_squared(place);
        let ends = self.roads_near(place, REACH + margin).flat_map(|road| [self.road(road).from, self.road(road).to]);
        ends.filter(|&id| self.junction(id).bounds.holds(place, margin)).min_by(|a, b| apart(a).total_cmp(&apart(b)))
    }

    /// Metres from the centre of a tile to the edge of the road, as far as a way across a junction cares.
    pub(super) fn elbow_room(&self, tiles: &TileMap, tile: IVec2) -> f32 {
        tiles.index(tile).map_or(0.0, |index| f32::from(self.clearances[index])).min(ELBOW_ROOM)
    }

    /// The nodes that lead across a junction from the end of one lane to the start of another, clear of the kerbs.
    pub(super) fn nodes_across(
        &self,
        tiles: &TileMap,
        nodes: &NodeMap,
        from: LaneId,
        to: LaneId,
    ) -> Option<Vec<IVec2>> {
        let bounds = self.junction(self.road(from.road).to).bounds;
        let (entry, exit) = (self.lane(from).end(), self.lane(to).at(0.0));
        let [first, last] =
            [entry.after(-0.05), exit.after(0.05)].map(|at| nodes.nearest_road(tiles.tile_at(at.place)));
        let (first, last) = (first?, last?);
        let is_inside = |tile: IVec2| bounds.holds(tiles.centre(tile), 0.6 * tiles.tile_size());
        let toll = |tile: IVec2| 1.0 + (ELBOW_ROOM - self.elbow_room(tiles, tile));
        let between =
            |from, to| nodes.route_with(from, to, |tile| tile == to || is_inside(tile), toll).map(|way| way.tiles);
        if self.road(from.road).back != Some(to.road) {
            return between(first, last);
        }
        // The way back down the same street leads round the far side.
        let (low, high) = tiles.tiles_under(bounds.centre(), bounds.extent());
        let arrows =
            TileMap::between(low, high).filter(|&tile| is_inside(tile) && tiles.get(tile).arrow() != IVec2::ZERO);
        let far_side = arrows.max_by_key(|tile| tile.distance_squared(first))?;
        Some([between(first, far_side)?, between(far_side, last)?.split_off(1)].concat())
    }
}
