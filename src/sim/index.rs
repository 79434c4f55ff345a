//! The one neighbour index of a step: where everything stood when the last step ended.

use rayon::prelude::*;

use super::{Body, Sim, leeway::draw_leeways};
use crate::{
    drivers::{Seen, Sort},
    motion::{BODIES_PER_WORLD, World},
    quick::{larger, refill},
    steering::Shape,
};

impl Sim {
    /// Goes through the bodies once, in blocks, one for each of the open `worlds`. `moves` is given each world with
    /// its bodies and their first id. While those are still in the cache, they are indexed and their leeways drawn.
    pub(super) fn move_and_index(
        &mut self,
        worlds: &mut [World],
        moves: impl Fn(&mut World, &mut [Body], usize) + Sync,
    ) {
        let (clock, count) = (self.clock(), self.bodies.len());
        let Self { bodies, index, leeways, profiles, .. } = self;
        index.bodies.resize(count, Seen::fixed(Shape::circle(Default::default(), 0.0)));
        let without_world = (worlds.len()..count.div_ceil(BODIES_PER_WORLD)).into_par_iter().map(|_| None);
        let blocks = (
            worlds.par_iter_mut().map(Some).chain(without_world),
            bodies.par_chunks_mut(BODIES_PER_WORLD),
            index.bodies.par_chunks_mut(BODIES_PER_WORLD),
            leeways.of_all(count).par_chunks_mut(BODIES_PER_WORLD),
        );
        let overhangs = blocks.into_par_iter().enumerate().map(|(number, (world, bodies, seen, leeways))| {
            let first = number * BODIES_PER_WORLD;
            world.into_iter().for_each(|world| moves(world, bodies, first));
            for ((seen, body), id) in seen.iter_mut().zip(&*bodies).zip(first as u32..) {
                *seen = body.seen(id);
            }
            draw_leeways(leeways, bodies, profiles, clock)
        });
        leeways.overhang = overhangs.reduce(|| 0.0, larger);
    }

    /// Adds the walkers to the index, and lets all in it be found.
    pub(super) fn sort_index(&mut self) {
        let Self { index, crowd, .. } = self;
        // Walkers are indexed only for the sake of cars and the player.
        refill(&mut index.walkers, if self.bodies.is_empty() { &[] } else { crowd.walkers() }, |walker| {
            let shape = Shape::circle(walker.position, crowd.group_of(walker).radius);
            Seen { id: walker.id, sort: Sort::Person, is_player: false, shape, velocity: walker.velocity }
        });
        index.claimed_crosswalks.clear();
        index.claimed_crosswalks.extend(crowd.claimed_crosswalks());
        index.player = self.player.as_ref().map(|player| player.id as usize);
        index.sort();
    }

    /// Brings the index up to date after a change between steps, when nothing can be known to be out of reach.
    pub(super) fn index_bodies(&mut self) {
        (self.leeways, self.parties, self.noticeable) = Default::default();
        self.work.passers.forget();
        self.seating.iter_mut().for_each(|seating| seating.is_settled = false);
        self.move_and_index(&mut [], |_, _, _| ());
        self.sort_index();
        // In a stored round nothing moves.
        if !self.is_staged() {
            self.find_close_bodies();
        }
    }
}
