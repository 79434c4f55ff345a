//! Where pedestrians may walk: pavements, parks and crosswalks.

use glam::{IVec2, Vec2};
use rand::{Rng, RngExt};

use crate::{
    map::{Ground, Tile, TileMap},
    steering::Shape,
};

/// Random places that are tried for one pedestrian, before it takes one that is not free.
const TRIES: usize = 32;

/// Whether pedestrians may stand about on a tile.
pub fn is_footway(tile: Tile) -> bool {
    tile != Tile::Building && !tile.is_road()
}

/// Whether a tile is road that only jaywalkers cross.
pub(super) fn is_carriageway(tile: Tile) -> bool {
    tile.is_road() && tile != Tile::Crosswalk
}

/// The buildings and the carriageways, which are all the same to a pedestrian, as few shapes.
pub(super) fn off_limits(tiles: &TileMap) -> Vec<Shape> {
    let closed = |tile| if is_carriageway(tiles.get(tile)) { Tile::Building } else { tiles.get(tile) };
    TileMap::new(tiles.size().x as usize, tiles.all().map(closed).collect(), tiles.tile_size()).wall_shapes()
}

/// The parts of a town between which a pedestrian cannot get without jaywalking.
pub(super) struct Districts {
    /// For each tile, one more than the index of the first tile of its district, or 0.
    labels: Vec<u32>,
}

impl Districts {
    pub fn new(tiles: &TileMap) -> Self {
        let is_open = |tile: IVec2| tiles.get(tile) != Tile::Building && !is_carriageway(tiles.get(tile));
        let mut labels = vec![0; tiles.size().element_product() as usize];
        for (label, first) in (1..).zip(tiles.all()) {
            let mut claim = |tile: &IVec2| {
                let index = tiles.index(*tile).filter(|&index| labels[index] == 0 && is_open(*tile));
                index.map(|index| labels[index] = label).is_some()
            };
            let mut shore: Vec<_> = Some(first).filter(&mut claim).into_iter().collect();
            while let Some(tile) = shore.pop() {
                shore.extend(
                    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                        .map(|step| tile + step)
                        .into_iter()
                        .filter(&mut claim),
                );
            }
        }
        Self { labels }
    }

    /// A number that all places of one district share.
    pub fn at(&self, tiles: &TileMap, place: Vec2) -> Option<u32> {
        self.labels.get(tiles.index(tiles.tile_at(place))?)?.checked_sub(1)
    }
}

/// Whether a pedestrian of this radius can stand at `place`, clear of the road and of all solids.
pub(super) fn can_stand(ground: &Ground, place: Vec2, radius: f32) -> bool {
    let (first, last) = ground.tiles.tiles_under(place, Vec2::splat(radius));
    TileMap::between(first, last).all(|tile| is_footway(ground.tiles.get(tile)))
        && ground.nearest_solid(&Shape::circle(place, radius), 0.0).is_none()
}

/// Random places on the pavements and the grass, with room for this radius wherever some is found.
/// There are none if the map has neither.
pub fn footway_places(ground: &Ground, radius: f32, mut rng: impl Rng) -> impl Iterator<Item = (Vec2, bool)> {
    let tiles = &ground.tiles;
    let footway: Vec<_> = tiles.all().filter(|&tile| is_footway(tiles.get(tile))).collect();
    std::iter::from_fn(move || {
        let mut last = None;
        for _ in (0..TRIES).take_while(|_| !footway.is_empty()) {
            let within = (Vec2::new(rng.random(), rng.random()) - 0.5) * tiles.tile_size();
            let place = tiles.centre(footway[rng.random_range(0..footway.len())]) + within;
            last = Some((place, can_stand(ground, place, radius)));
            if last.is_some_and(|(_, has_room)| has_room) {
                break;
            }
        }
        last
    })
}
