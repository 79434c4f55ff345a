//! Crosswalks: where they are, which way traffic runs over them, and which lights they go by.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::{JunctionId, RoadId, Streets, passage::End};
use crate::{
    map::{Tile, TileMap},
    steering::{Circle, NeighbourGrid, Shape},
};

/// The most metres of road that people use to cross. A longer crosswalk has a verge at each end.
const WIDEST_PASSAGE: f32 = 6.0;
/// A crosswalk belongs to a junction that is within this many metres of it.
const NEAR_JUNCTION: f32 = 6.0;
/// Metres across a cell of the grid of crosswalks.
const CELL: f32 = 30.0;

/// Names a [`Crosswalk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CrosswalkId(u32);

/// A rectangle of crosswalk tiles.
#[derive(Clone, Copy, Debug)]
pub struct Crosswalk {
    /// All of its tiles. It faces along the traffic.
    pub outline: Shape,
    /// The part that people walk on, and that cars keep clear.
    pub passage: Shape,
    /// The junction whose lights it goes by, if that has any.
    pub junction: Option<JunctionId>,
}

impl Crosswalk {
    fn new(block: Shape, tiles: &TileMap, streets: &Streets) -> Self {
        let beyond =
            |axis: Vec2| [axis, -axis].map(|way| tiles.at(block.centre + way * (block.half + tiles.tile_size() / 2.0)));
        let traffic =
            |axis: Vec2| beyond(axis).iter().filter(|tile| tile.is_road() && **tile != Tile::Crosswalk).count();
        let axis = if traffic(Vec2::Y) > traffic(Vec2::X) { Vec2::Y } else { Vec2::X };
        let outline = Shape { axis, half: Vec2::new(block.reach(axis), block.reach(axis.perp())), ..block };
        // One that is a corner, or joins others, is walked all over.
        let is_plain = traffic(axis) == 2 && beyond(axis.perp()).iter().all(|tile| !tile.is_road());
        let half_length = if is_plain { outline.half.x.min(WIDEST_PASSAGE / 2.0) } else { outline.half.x };
        let passage = Shape { half: outline.half.with_x(half_length), ..outline };
        Self { outline, passage, junction: streets.junction_at(block.centre, outline.half.x + NEAR_JUNCTION) }
    }

    /// The ends of roads that it lies across at its junction, each with the metres from there to its far side.
    fn depths(&self, streets: &Streets) -> impl Iterator<Item = ((RoadId, End), f32)> {
        let junction = self.junction.map(|id| streets.junction(id)).into_iter();
        let ends = junction.flat_map(|it| {
            it.entries.iter().map(|&road| (road, End::Finish)).chain(it.exits.iter().map(|&road| (road, End::Start)))
        });
        ends.filter_map(|(road, end)| {
            let (lane, Shape { centre, half, .. }) = (&streets.road(road).lanes[0], self.passage);
            let at = lane.nearest(centre);
            let metres = if end == End::Start { at.x } else { lane.length() - at.x };
            let is_across =
                at.y.abs() < half.y && (0.0..=(half.x + NEAR_JUNCTION).min(lane.length() / 2.0)).contains(&metres);
            is_across.then_some(((road, end), metres + half.x))
        })
    }

    /// Whether `place` is on it.
    #[inline]
    pub fn holds(&self, place: Vec2) -> bool {
        (place - self.outline.centre).abs().cmple(self.outline.extent()).all()
    }

    /// What is left of it at each end of the passage.
    pub fn verges(&self) -> impl Iterator<Item = Shape> {
        let length = self.outline.half.x - self.passage.half.x;
        let verge = move |side: f32| Shape {
            centre: self.outline.point(Vec2::X * side * (self.passage.half.x + length / 2.0)),
            half: self.outline.half.with_x(length / 2.0),
            ..self.outline
        };
        [1.0, -1.0].into_iter().filter(move |_| length > 0.0).map(verge)
    }
}

/// The crosswalks of a town.
#[derive(Clone, Debug, Default)]
pub struct Crosswalks {
    all: Vec<Crosswalk>,
    grid: NeighbourGrid,
    /// For each end of a road that has one: metres from its junction to the far side of the passage.
    depths: BTreeMap<(RoadId, End), f32>,
}

impl Crosswalks {
    pub(super) fn new(tiles: &TileMap, streets: &Streets) -> Self {
        if tiles.is_open_ground() {
            return Self::default();
        }
        let blocks = tiles.blocks(IVec2::ZERO, tiles.size() - 1, |tile| tile == Tile::Crosswalk);
        let (circles, mut grid): (Vec<_>, _) = (
            blocks.iter().map(|block| Circle::fixed(block.centre, block.radius())).collect(),
            NeighbourGrid::default(),
        );
        grid.rebuild(&circles, CELL);
        let all: Vec<_> = blocks.into_iter().map(|block| Crosswalk::new(block, tiles, streets)).collect();
        Self { depths: all.iter().flat_map(|crosswalk| crosswalk.depths(streets)).collect(), all, grid }
    }

    /// Metres from one end of a road within which a car would stand on the crosswalk of the junction there.
    #[inline]
    pub(super) fn depth(&self, road: RoadId, end: End) -> Option<f32> {
        self.depths.get(&(road, end)).copied()
    }

    /// Every crosswalk.
    pub fn all(&self) -> &[Crosswalk] {
        &self.all
    }

    /// The crosswalk with this id.
    #[inline]
    pub fn get(&self, id: CrosswalkId) -> &Crosswalk {
        &self.all[id.0 as usize]
    }

    /// Calls `visit` with each that may reach into the box that reaches `extent` from `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(CrosswalkId, &Crosswalk)) {
        self.grid.near(centre, extent, |index| visit(CrosswalkId(index as u32), &self.all[index]));
    }

    /// The one under `place`.
    pub fn at(&self, place: Vec2) -> Option<CrosswalkId> {
        let mut found = None;
        self.near(place, Vec2::ZERO, |id, crosswalk| {
            found = found.or(crosswalk.holds(place).then_some(id));
        });
        found
    }
}
