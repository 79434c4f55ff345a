//! The one neighbour index of a step: where everything stood when the last step ended.

use super::Sim;
use crate::{
    drivers::{Seen, Snapshot, Sort},
    steering::Shape,
};

/// The drivers' snapshot, in which bodies are by id. The search for contacts uses it too.
#[derive(Clone, Default)]
pub(super) struct Index {
    pub snapshot: Snapshot,
    /// For each body, the most metres that any part of it has moved since it was indexed before.
    pub moved: Vec<f32>,
}

impl std::ops::Deref for Index {
    type Target = Snapshot;
    fn deref(&self) -> &Snapshot {
        &self.snapshot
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
        let Index { snapshot: index, moved } = &mut self.index;
        moved.clear();
        moved.extend(
            index.bodies.iter().zip(&self.bodies).map(|(old, new)| furthest_move(&old.shape, &new.chassis.shape)),
        );
        index.bodies.clear();
        index.bodies.extend(self.bodies.iter().enumerate().map(|(id, body)| body.seen(id as u32)));
        index.walkers.clear();
        index.walkers.extend(self.crowd.walkers().iter().map(|walker| {
            let shape = Shape::circle(walker.position, self.crowd.group_of(walker).radius);
            Seen { id: walker.id, sort: Sort::Person, is_player: false, shape, velocity: walker.velocity }
        }));
        index.claimed_crosswalks.clear();
        index.claimed_crosswalks.extend(self.crowd.claimed_crosswalks());
        index.player = self.player.as_ref().map(|player| player.id as usize);
        index.sort();
    }

    /// The same after a change between steps, when nothing can be known to be out of reach.
    pub(super) fn index_bodies(&mut self) {
        self.work.leeway.clear();
        self.index_moves();
    }
}
