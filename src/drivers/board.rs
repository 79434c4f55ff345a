//! What the drivers show each other, and ways of finding it.

use glam::Vec2;

use super::{Fleet, Signal};
use crate::{
    quick::prefetch,
    roads::{Build, RoadId},
    steering::{Circle, NeighbourGrid},
};

/// Metres across a cell of the grid of claims.
const CLAIM_CELL: f32 = 60.0;
/// Marks the end of a road's list of cars.
const NOBODY: u32 = u32::MAX;

/// What the drivers showed at the end of the last step, by id, and ways of finding them.
#[derive(Clone, Default)]
pub(super) struct Board {
    signals: Vec<Option<Signal>>,
    /// For each road its first car, and for each car the next on the same road.
    first_on_road: Vec<u32>,
    next_on_road: Vec<u32>,
    /// By id: a circle round its claims, with no radius if it has none.
    claimed: Vec<Circle>,
    claims: NeighbourGrid,
    /// Whether a circle has changed since they were sorted.
    is_unsorted: bool,
    pub largest: Option<Build>,
    pub asking_distance: f32,
}

impl Board {
    #[inline]
    pub fn signal(&self, id: u32) -> Option<&Signal> {
        self.signals.get(id as usize)?.as_ref()
    }

    #[inline]
    pub fn claimants_near(&self, centre: Vec2, extent: Vec2, visit: &mut dyn FnMut(u32, &Signal)) {
        let mut visit = |id: usize| self.signals[id].iter().for_each(|signal| visit(id as u32, signal));
        // All are asked for first, so that the waits for memory overlap.
        let (mut ids, mut count) = ([0; 16], 0);
        self.claims.near(centre, extent, |id| {
            if count == ids.len() {
                ids.into_iter().for_each(&mut visit);
                count = 0;
            }
            self.prefetch(id as u32);
            (ids[count], count) = (id, count + 1);
        });
        ids[..count].iter().copied().for_each(visit);
    }

    /// Starts to bring a signal into the cache, unless they are so few that all are there.
    #[inline]
    pub fn prefetch(&self, id: u32) {
        self.signals.get(id as usize).filter(|_| Fleet::is_large(self.signals.len())).into_iter().for_each(prefetch);
    }

    /// Lets the claims that have been posted be found.
    pub fn sort_claims(&mut self) {
        if std::mem::take(&mut self.is_unsorted) {
            self.claims.rebuild(&self.claimed, CLAIM_CELL);
        }
    }

    #[inline]
    pub fn cars_on(&self, road: RoadId) -> impl Iterator<Item = u32> {
        let present = |id: Option<&u32>| id.copied().filter(|&id| id != NOBODY);
        std::iter::successors(present(self.first_on_road.get(road.index())), move |&id| {
            present(self.next_on_road.get(id as usize))
        })
    }

    /// Shows `signal` for the car `id` in place of the one before.
    pub fn post(&mut self, id: u32, signal: Option<&Signal>) {
        let slot = id as usize;
        if slot >= self.signals.len() {
            self.signals.resize(slot + 1, None);
            self.next_on_road.resize(slot + 1, NOBODY);
            self.claimed.resize(slot + 1, Circle::new(Vec2::ZERO, 0.0));
        }
        let (before, now) = (self.signals[slot].as_ref().and_then(Signal::road), signal.and_then(Signal::road));
        if let Some(road) = before.filter(|_| before != now) {
            let ahead = self.cars_on(road).find(|&ahead| self.next_on_road[ahead as usize] == id);
            let next = self.next_on_road[slot];
            *ahead.map_or(&mut self.first_on_road[road.index()], |ahead| &mut self.next_on_road[ahead as usize]) = next;
        }
        if let Some(road) = now.filter(|_| before != now) {
            self.first_on_road.resize(self.first_on_road.len().max(road.index() + 1), NOBODY);
            self.next_on_road[slot] = std::mem::replace(&mut self.first_on_road[road.index()], id);
        }
        let bounds =
            signal.into_iter().flat_map(Signal::claims).map(|claim| claim.bounds).reduce(|one, other| one.with(other));
        let claimed =
            bounds.map_or(Circle::new(Vec2::ZERO, 0.0), |it| Circle::new(it.centre(), it.extent().max_element()));
        self.is_unsorted |= std::mem::replace(&mut self.claimed[slot], claimed) != claimed;
        match (&mut self.signals[slot], signal) {
            (Some(shown), Some(signal)) => shown.copy(signal),
            (shown, signal) => *shown = signal.cloned(),
        }
    }
}
