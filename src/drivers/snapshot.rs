//! Where everything stood when the last step ended.

use glam::Vec2;

use super::{Fleet, Seen};
use crate::{
    quick::refill,
    roads::CrosswalkId,
    steering::{Circle, NeighbourGrid},
};

/// Metres across a cell of the grid of bodies, and of that of walkers.
const CELL: f32 = 20.0;
const WALKER_CELL: f32 = 5.0;
/// In a large town, fewer walkers than this get cells as wide as the bodies'.
const FEW_WALKERS: usize = 256;

/// The bodies that drivers can notice. They read this copy, so they can think while the bodies themselves move.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// The driven cars first, in the order of their drivers, and then whatever else is not a walker.
    pub bodies: Vec<Seen>,
    /// The walkers, who are smaller and can be many more.
    pub walkers: Vec<Seen>,
    /// The crosswalks at which it is the walkers' turn, in order.
    pub claimed_crosswalks: Vec<CrosswalkId>,
    /// The player's index in `bodies`.
    pub player: Option<usize>,
    /// Finds indices of `bodies`.
    pub body_grid: NeighbourGrid,
    /// Finds indices of `walkers`.
    pub walker_grid: NeighbourGrid,
    circles: Vec<Circle>,
}

impl Snapshot {
    /// Sorts the bodies and walkers into their grids. Call it after changing them.
    pub fn sort(&mut self) {
        // A few walkers get a small table, and a search through small cells would take in all of it.
        let are_few = Fleet::is_large(self.bodies.len()) && self.walkers.len() < FEW_WALKERS;
        let walker_cell = if are_few { CELL } else { WALKER_CELL };
        for (all, grid, cell) in
            [(&self.bodies, &mut self.body_grid, CELL), (&self.walkers, &mut self.walker_grid, walker_cell)]
        {
            refill(&mut self.circles, all, |seen| Circle::new(seen.shape.centre, seen.shape.radius()));
            grid.rebuild(&self.circles, cell);
        }
    }

    /// Adds to `found` every body and walker that may be in the box that reaches `extent` from `centre`.
    #[inline]
    pub fn near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        self.body_grid.near(centre, extent, |index| found.push(self.bodies[index]));
        self.walker_grid.near(centre, extent, |index| found.push(self.walkers[index]));
    }
}
