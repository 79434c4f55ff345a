//! The one neighbour index of a step: where everything stood when the last step ended.

use glam::Vec2;

use super::Sim;
use crate::{
    drivers::{Seen, Sort},
    steering::{Circle, NeighbourGrid, Shape},
};

/// Metres across a cell of the grid of cars.
const CELL: f32 = 20.0;

/// Drivers read this rather than the bodies, so they can think while the bodies are being moved.
#[derive(Clone, Default)]
pub(super) struct Index {
    /// By id.
    pub bodies: Vec<Seen>,
    /// For each body, the most metres that any part of it has moved since it was indexed before.
    pub moved: Vec<f32>,
    pub walkers: Vec<Seen>,
    pub body_grid: NeighbourGrid,
    pub walker_grid: NeighbourGrid,
}

impl Index {
    /// Adds to `found` every body and walker that may be in the box that reaches `extent` from `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        self.body_grid.near(centre, extent, |id| found.push(self.bodies[id]));
        self.walker_grid.near(centre, extent, |index| found.push(self.walkers[index]));
    }
}

/// No less than the metres that any part of an outline has moved.
#[inline]
fn furthest_move(from: &Shape, to: &Shape) -> f32 {
    let turned = (to.axis - from.axis).abs() * to.half.element_sum();
    ((to.centre - from.centre).abs() + turned + (to.half - from.half).abs()).element_sum()
}

impl Sim {
    /// Brings the index up to date. After a step, `find_contacts` must follow.
    pub(super) fn index_moves(&mut self) {
        // Walkers are indexed only for the sake of cars and the player.
        if self.bodies.is_empty() {
            return;
        }
        let (index, circles) = (&mut self.index, &mut self.work.circles);
        index.moved.clear();
        index.moved.extend(
            index.bodies.iter().zip(&self.bodies).map(|(old, new)| furthest_move(&old.shape, &new.chassis.shape)),
        );
        index.bodies.clear();
        index.bodies.extend(self.bodies.iter().enumerate().map(|(id, body)| body.seen(id as u32)));
        index.walkers.clear();
        index.walkers.extend(self.crowd.walkers().iter().map(|walker| {
            let shape = Shape::circle(walker.position, self.crowd.group_of(walker).radius);
            Seen { id: walker.id, sort: Sort::Person, is_player: false, shape, velocity: walker.velocity }
        }));
        for (all, grid, cell) in
            [(&index.bodies, &mut index.body_grid, CELL), (&index.walkers, &mut index.walker_grid, CELL / 4.0)]
        {
            circles.clear();
            circles.extend(all.iter().map(|seen| Circle::new(seen.shape.centre, seen.shape.radius())));
            grid.rebuild(circles, cell);
        }
    }

    /// The same after a change between steps, when nothing can be known to be out of reach.
    pub(super) fn index_bodies(&mut self) {
        self.work.leeway.clear();
        self.index_moves();
    }
}
