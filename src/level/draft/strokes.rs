//! The tiles under a line, a rectangle and a fill.

use glam::IVec2;

use crate::map::TileMap;

/// The tiles from one to another. Each shares a side with the last, so that a slanting road can be driven.
pub fn line(from: IVec2, to: IVec2) -> Vec<IVec2> {
    let (length, step) = ((to - from).abs().as_i64vec2(), (to - from).signum());
    let next = |&tile: &IVec2| {
        let halves = 2 * (tile - from).abs().as_i64vec2() + 1;
        let is_across = halves.x * length.y <= halves.y * length.x && tile.x != to.x;
        (tile != to).then(|| tile + if is_across { step.with_y(0) } else { step.with_x(0) })
    };
    std::iter::successors(Some(from), next).collect()
}

/// The tiles between two opposite corners, or if it is `hollow` only those on its edge.
pub fn rectangle(corner: IVec2, opposite: IVec2, is_hollow: bool) -> Vec<IVec2> {
    let (first, last) = (corner.min(opposite), corner.max(opposite));
    TileMap::between(first, last).filter(|tile| !is_hollow || (tile.cmpeq(first) | tile.cmpeq(last)).any()).collect()
}

/// The tiles of one kind that hang together with `start`.
pub fn flood(tiles: &TileMap, start: IVec2) -> Vec<IVec2> {
    let (mut is_taken, mut found, mut shore) =
        (vec![false; tiles.size().element_product() as usize], Vec::new(), vec![start]);
    while let Some(tile) = shore.pop() {
        let index = tiles.index(tile).filter(|_| tiles.get(tile) == tiles.get(start));
        if index.is_some_and(|index| !std::mem::replace(&mut is_taken[index], true)) {
            found.push(tile);
            shore.extend([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| tile + step));
        }
    }
    found
}
