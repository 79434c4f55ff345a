//! The one neighbour index of a step: where everything stood when the last step ended.

use super::Sim;
use crate::{
    drivers::{Seen, Sort},
    steering::Shape,
};

impl Sim {
    /// Brings the index up to date.
    pub(super) fn index_moves(&mut self) {
        let index = &mut self.index;
        index.bodies.clear();
        index.bodies.extend(self.bodies.iter().enumerate().map(|(id, body)| body.seen(id as u32)));
        index.walkers.clear();
        // Walkers are indexed only for the sake of cars and the player.
        if !self.bodies.is_empty() {
            index.walkers.extend(self.crowd.walkers().iter().map(|walker| {
                let shape = Shape::circle(walker.position, self.crowd.group_of(walker).radius);
                Seen { id: walker.id, sort: Sort::Person, is_player: false, shape, velocity: walker.velocity }
            }));
        }
        index.claimed_crosswalks.clear();
        index.claimed_crosswalks.extend(self.crowd.claimed_crosswalks());
        index.player = self.player.as_ref().map(|player| player.id as usize);
        index.sort();
    }

    /// The same after a change between steps, when nothing can be known to be out of reach.
    pub(super) fn index_bodies(&mut self) {
        (self.leeways, self.parties, self.noticeable) = Default::default();
        self.work.passers.forget();
        self.seating.iter_mut().for_each(|seating| seating.is_settled = false);
        self.index_moves();
        // In a stored round nothing moves.
        if !self.is_staged() {
            self.find_close_bodies();
        }
    }
}
