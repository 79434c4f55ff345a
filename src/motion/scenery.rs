//! Only those walls and obstacles that a few bodies are near, for a world that could not afford them all.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rapier2d::prelude::ColliderHandle;

use super::world::World;
use crate::{
    map::Ground,
    steering::{Circle, NeighbourGrid, Shape},
};

/// Metres across the cells in which solids are looked up.
const CELL: f32 = 20.0;

#[derive(Clone, Default)]
pub(super) struct Scenery {
    /// Every solid and a grid of them, from when the first is wanted.
    stock: Option<Arc<(Vec<Shape>, NeighbourGrid)>>,
    /// Those that are in the world, by index.
    standing: BTreeMap<usize, ColliderHandle>,
}

impl Scenery {
    /// Puts the solids of `ground` that reach into some `areas` into `world`. If it `tidies`, it takes out the others.
    pub fn set_up(&mut self, world: &mut World, ground: &Ground, areas: impl Iterator<Item = Shape>, tidies: bool) {
        let mut wanted = BTreeSet::new();
        for area in areas {
            let (solids, grid) = &**self.stock.get_or_insert_with(|| Arc::new(stock_of(ground)));
            grid.near(area.centre, area.extent(), |index| {
                if area.overlaps(&solids[index]) {
                    wanted.insert(index);
                    self.standing.entry(index).or_insert_with(|| world.add_solid(&solids[index]));
                }
            });
        }
        let unwanted = self.standing.extract_if(.., |index, _| tidies && !wanted.contains(index));
        unwanted.for_each(|(_, handle)| world.remove_solid(handle));
    }
}

fn stock_of(ground: &Ground) -> (Vec<Shape>, NeighbourGrid) {
    let (solids, mut grid): (Vec<_>, _) = (ground.solids().collect(), NeighbourGrid::default());
    grid.rebuild(&solids.iter().map(|it| Circle::fixed(it.centre, it.radius())).collect::<Vec<_>>(), CELL);
    (solids, grid)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::map::TileMap;

    #[test]
    fn a_solid_is_put_up_once_when_something_comes_near_and_taken_down_only_in_tidying() {
        let posts = [0.0, 50.0, 100.0].map(|x| Shape::circle(Vec2::X * x, 1.0));
        let (ground, mut world, mut scenery) =
            (Ground::new(TileMap::default(), posts.into()), World::default(), Scenery::default());
        let counts = [(25.0, false), (2.0, false), (1.0, false), (49.0, false), (49.0, true), (25.0, true)].map(
            |(x, tidies)| {
                let area = Shape::rectangle(Vec2::X * x, Vec2::X, Vec2::splat(4.0));
                scenery.set_up(&mut world, &ground, [area].into_iter(), tidies);
                world.colliders()
            },
        );
        assert_eq!(counts, [0, 1, 1, 2, 1, 0]);
    }
}
