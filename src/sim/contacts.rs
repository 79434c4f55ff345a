//! One geometric test for touching, the same in every mode.

use glam::Vec2;
use rayon::prelude::*;

use super::{Body, Event, Sim, passage::earlier};
use crate::{
    drivers::Fleet,
    motion::{Home, substeps},
    steering::Shape,
};

/// Metres within which two outlines touch, and beyond which their encounter is over.
const TOUCH: f32 = 0.02;
pub(crate) const PARTED: f32 = 0.3;
/// Close bodies in one task, in a level that is shared between threads.
const TOUCHERS_PER_TASK: usize = 64;

/// A car or the player touching something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The id of the car or player.
    pub body: u32,
    /// The higher id of what it touches, or `None` for a wall or obstacle.
    pub other: Option<u32>,
    /// About where, in metres.
    pub place: Vec2,
    /// How fast they were closing before the step, in m/s.
    pub speed: f32,
    /// How deep they overlap, in metres.
    pub depth: f32,
}

impl Contact {
    /// `shape` is that of `body`, and `closing` its velocity less the other's.
    #[inline]
    pub(crate) fn between(
        body: u32,
        other: Option<u32>,
        shape: &Shape,
        (gap, towards): (f32, Vec2),
        closing: Vec2,
    ) -> Self {
        let place = shape.centre + towards * shape.reach(towards);
        Self { body, other, place, speed: closing.dot(towards).max(0.0), depth: (-gap).max(0.0) }
    }

    /// If `id` is one of the two: the id of the other, or `None` within for a wall or obstacle.
    pub fn partner_of(&self, id: u32) -> Option<Option<u32>> {
        (self.body == id).then_some(self.other).or((self.other == Some(id)).then_some(Some(self.body)))
    }
}

/// Metres within which a body touches. A bounce can be over within one Rapier step, so one whose velocity
/// has changed by `jolt` in the last `dt` seconds reaches a little further.
#[inline]
pub(crate) fn touching_gap(jolt: Vec2, dt: f32) -> f32 {
    (TOUCH + jolt.length() * dt / 2.0).min(PARTED)
}

/// One body, and where it has been in the last step.
struct Toucher<'a> {
    sim: &'a Sim,
    id: u32,
    body: &'a Body,
    /// The pieces in which the step is looked at.
    pieces: u8,
    /// Metres within which it touches.
    touch: f32,
}

impl<'a> Toucher<'a> {
    fn new(sim: &'a Sim, id: u32, pieces: u8) -> Self {
        let body = &sim.bodies[id as usize];
        Self { sim, id, body, pieces, touch: touching_gap(body.chassis.velocity - body.last_velocity, sim.clock().dt) }
    }

    fn passage(&self) -> impl Iterator<Item = (f32, Shape)> + use<'a> {
        self.sim.work.passages.of_body(self.id).of(self.id, self.body, self.pieces, self.sim.clock().dt)
    }

    /// Its contact with one thing, given the gap at the `end` of the step, and its own outlines and the gaps `before`.
    #[inline]
    fn contact(
        &self,
        (other, velocity): (Option<u32>, Vec2),
        end: Option<(f32, Vec2)>,
        mut before: impl Iterator<Item = (Shape, (f32, Vec2))>,
    ) -> Option<Contact> {
        let end = end.filter(|end| end.0 < self.touch || end.0 < PARTED && self.sim.was_touching(self.id, other));
        let (shape, found) =
            end.map(|end| (self.body.chassis.shape, end)).or_else(|| before.find(|(_, found)| found.0 < self.touch))?;
        Some(Contact::between(self.id, other, &shape, found, self.body.last_velocity - velocity))
    }

    /// Adds its contacts with solids, and with bodies of higher ids. None has moved more than `furthest` metres.
    fn meet_bodies(&self, furthest: f32, found: &mut Vec<Contact>) {
        let (ground, shape) = (&self.sim.town.ground, &self.body.chassis.shape);
        let before = self.passage().filter_map(|(_, shape)| Some((shape, ground.nearest_solid(&shape, self.touch)?)));
        found.extend(self.contact((None, Vec2::ZERO), ground.nearest_solid(shape, PARTED), before));
        // Between corners a gap is measured short, by up to a factor of √2.
        self.sim.index.body_grid.near(shape.centre, shape.extent() + 1.5 * PARTED + 2.0 * furthest, |other| {
            if other as u32 > self.id && self.sim.leeways.is_close(other) {
                let other = Self::new(self.sim, other as u32, self.pieces);
                let before = self.passage().zip(other.passage()).map(|((_, mine), (_, its))| (mine, mine.gap(&its)));
                let end = Some(shape.gap(&other.body.chassis.shape));
                found.extend(self.contact((Some(other.id), other.body.last_velocity), end, before));
            }
        });
    }

    /// Its contact with the walker at this index.
    fn meet_walker(&self, index: u32) -> Option<Contact> {
        let walker = &self.sim.index.walkers[index as usize];
        let before = self.passage().map(|(left, mine)| (mine, mine.gap(&earlier(walker.shape, walker.velocity, left))));
        self.contact((Some(walker.id), walker.velocity), Some(self.body.chassis.shape.gap(&walker.shape)), before)
    }
}

impl Sim {
    /// Updates the contacts, with an event for each that is new. Walkers do not count each other.
    pub(super) fn find_contacts(&mut self) {
        let (close, dt) = (self.leeways.close(), self.clock().dt);
        if close.is_empty() && self.work.passers.pairs.is_empty() && self.touching.is_empty() {
            return;
        }
        let [calm, fast] = [Home::Close, Home::Fast].map(|home| self.substeps(home, f32::MAX));
        let pieces = |id: u32| {
            let own = if self.parties.home_of(id) == Home::Fast { fast } else { calm };
            own.max(self.work.passages.of_body(id).pieces())
        };
        let strays = close.iter().filter(|&&id| pieces(id) > 1).flat_map(|&id| {
            let toucher = Toucher::new(self, id, pieces(id));
            toucher.passage().map(move |(_, shape)| shape.centre.distance(toucher.body.position()))
        });
        let furthest = strays.fold(0.0, f32::max);
        let per_task = if Fleet::is_large(self.bodies.len()) { TOUCHERS_PER_TASK } else { usize::MAX };
        let tasks = close.par_chunks(per_task).flat_map_iter(|ids| {
            let mut found = Vec::new();
            ids.iter().for_each(|&id| Toucher::new(self, id, pieces(id)).meet_bodies(furthest, &mut found));
            found
        });
        let mut now: Vec<_> = tasks.collect();
        now.extend(self.work.passers.pairs.iter().filter_map(|&(id, walker)| {
            let own = substeps([self.bodies[id as usize].chassis.half_widths_a_second()].into_iter(), dt, f32::MAX);
            Toucher::new(self, id, pieces(id).max(own)).meet_walker(walker)
        }));
        now.sort_unstable_by_key(|contact| (contact.body, contact.other));
        for &contact in &now {
            if !self.was_touching(contact.body, contact.other) {
                self.events.push(Event::Contact(contact));
            }
        }
        self.touching = now;
    }

    fn was_touching(&self, body: u32, other: Option<u32>) -> bool {
        self.touching.binary_search_by_key(&(body, other), |known| (known.body, known.other)).is_ok()
    }
}
