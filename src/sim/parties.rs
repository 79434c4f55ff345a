//! Which of the close bodies have to take substeps for a fast one.

use super::{Sim, leeway::REVIEW_EVERY};
use crate::motion::{Home, LONGEST_SUBSTEP, substeps};

/// With fewer close bodies than this, or than so many for each fast one, a second world costs more than it saves.
const FEWEST_TO_PART: usize = 64;
const CLOSE_PER_FAST: usize = 4;

/// The close bodies, in two parties that cannot touch each other.
#[derive(Clone, Default)]
pub(super) struct Parties {
    /// The ids, in order, of the fast bodies and of all that are linked to one by leeways that meet.
    pub fast: Vec<u32>,
    /// Those of the rest. They are all of them unless it `is_parted`.
    pub calm: Vec<u32>,
    is_parted: bool,
}

impl Parties {
    /// The world of the close body with this id.
    #[inline]
    pub fn home_of(&self, id: u32) -> Home {
        if self.fast.binary_search(&id).is_ok() { Home::Fast } else { Home::Close }
    }

    /// The ids of the bodies in that world.
    pub fn at(&self, home: Home) -> &[u32] {
        if home == Home::Fast { &self.fast } else { &self.calm }
    }
}

impl Sim {
    /// Shares out the close bodies. One leaves the fast party only at a review, as each move costs Rapier time.
    pub(super) fn form_parties(&mut self) {
        let (close, dt, reviews) = (self.leeways.close(), self.clock().dt, self.clock().is_every(REVIEW_EVERY));
        let Parties { mut fast, mut calm, mut is_parted } = std::mem::take(&mut self.parties);
        let usual = substeps(std::iter::empty(), dt, LONGEST_SUBSTEP);
        let is_fast = |id: &u32| {
            substeps([self.bodies[*id as usize].chassis.half_widths_a_second()].into_iter(), dt, LONGEST_SUBSTEP)
                > usual
        };
        if reviews {
            fast.clear();
            is_parted = close.len() >= FEWEST_TO_PART
                && close.len() >= CLOSE_PER_FAST * close.iter().copied().filter(is_fast).count();
        }
        if is_parted {
            fast = self.linked_to(fast.into_iter().chain(close.iter().copied().filter(is_fast)).collect());
        }
        // Walkers bump into the player on foot, and they are in the close world.
        if fast.iter().any(|&id| self.bodies[id as usize].is_on_foot()) {
            (fast, is_parted) = (Vec::new(), false);
        }
        calm.clear();
        calm.extend(close.iter().filter(|id| fast.binary_search(id).is_err()));
        self.parties = Parties { fast, calm, is_parted };
    }

    /// The ids, in order, of some bodies and of all the close ones that they are linked to.
    fn linked_to(&self, mut unvisited: Vec<u32>) -> Vec<u32> {
        let mut found = std::collections::BTreeSet::new();
        while let Some(id) = unvisited.pop() {
            if self.leeways.is_close(id as usize) && found.insert(id) {
                self.leeways_that_meet(id as usize, self.leeways.ground(id), &mut unvisited);
            }
        }
        found.into_iter().collect()
    }
}
