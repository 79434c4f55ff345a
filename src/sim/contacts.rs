//! One geometric test for touching, the same in every mode.

use std::mem::take;

use glam::Vec2;
use rayon::prelude::*;

use super::{Body, Event, Sim, passage::earlier};
use crate::steering::Shape;

/// Cars in one task. One task's worth is not shared between threads.
const CARS_PER_TASK: usize = 1024;
/// Metres within which two outlines touch, and beyond which their encounter is over.
const TOUCH: f32 = 0.02;
pub(crate) const PARTED: f32 = 0.3;

/// Metres round a body within which its leeway is measured.
const WALL_LOOKOUT: f32 = 3.0;
const BODY_LOOKOUT: f32 = 8.0;

/// Metres by which the gaps round a body can still close before it needs another look.
#[derive(Clone, Copy, Default)]
pub(super) struct Leeway {
    walls: f32,
    bodies: f32,
}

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

impl Sim {
    /// Updates the contacts, with an event for each that is new. Walkers do not count each other.
    pub(super) fn find_contacts(&mut self) {
        let work = &mut self.work;
        let (mut now, mut found, mut leeway) =
            (take(&mut work.touching), take(&mut work.found), take(&mut work.leeway));
        leeway.resize(self.bodies.len(), Leeway::default());
        found.resize(self.bodies.len().div_ceil(CARS_PER_TASK), Vec::new());
        if !self.work.passage.is_empty() {
            // A body that bounced has gone there and back.
            for (id, (moved, body)) in self.index.moved.iter_mut().zip(&self.bodies).enumerate() {
                *moved += self.work.passage.furthest_from(id, body.position());
            }
        }
        let furthest = self.index.moved.iter().fold(0.0, |most, &moved| if moved > most { moved } else { most });
        (leeway.par_chunks_mut(CARS_PER_TASK), &mut found).into_par_iter().enumerate().for_each(
            |(task, (leeway, found))| {
                for (leeway, id) in leeway.iter_mut().zip(task * CARS_PER_TASK..) {
                    let moved = self.index.moved[id];
                    *leeway = Leeway { walls: leeway.walls - moved, bodies: leeway.bodies - moved - furthest };
                    if leeway.walls <= 0.0 || leeway.bodies <= 0.0 || !self.index.walkers.is_empty() {
                        let first = found.len();
                        let is_near_walls = leeway.walls <= 0.0;
                        self.contacts_of(id as u32, leeway, found);
                        if !self.work.passage.is_empty() {
                            self.contacts_on_the_way(id as u32, is_near_walls, moved + furthest, first, found);
                        }
                        found[first..].sort_unstable_by_key(|contact| contact.other);
                    }
                }
            },
        );
        now.clear();
        found.iter_mut().for_each(|found| now.append(found));
        (self.work.found, self.work.leeway) = (found, leeway);
        for &contact in &now {
            if !self.was_touching(contact.body, contact.other) {
                self.events.push(Event::Contact(contact));
            }
        }
        self.work.touching = std::mem::replace(&mut self.touching, now);
    }

    fn was_touching(&self, body: u32, other: Option<u32>) -> bool {
        self.touching.binary_search_by_key(&(body, other), |known| (known.body, known.other)).is_ok()
    }

    #[inline]
    fn touching_gap(&self, body: &Body) -> f32 {
        touching_gap(body.chassis.velocity - body.last_velocity, self.clock().dt)
    }

    /// Adds the contacts of one body with walls and with bodies of higher ids.
    #[inline]
    fn contacts_of(&self, id: u32, leeway: &mut Leeway, now: &mut Vec<Contact>) {
        let body = &self.bodies[id as usize];
        let (shape, touch) = (body.chassis.shape, self.touching_gap(body));
        let mut test = |other: Option<u32>, found: (f32, Vec2), its_velocity: Vec2| {
            if found.0 < touch || found.0 < PARTED && self.was_touching(id, other) {
                now.push(Contact::between(id, other, &shape, found, body.last_velocity - its_velocity));
            }
        };
        // Between corners a gap is measured short, by up to a factor of √2.
        let spare = |gap: f32| gap - 1.5 * PARTED;
        if leeway.walls <= 0.0 {
            let nearest = self.town.ground.nearest_solid(&shape, WALL_LOOKOUT);
            nearest.into_iter().for_each(|found| test(None, found, Vec2::ZERO));
            leeway.walls = spare(nearest.map_or(WALL_LOOKOUT, |found| found.0));
        }
        let (index, extent) = (&self.index, shape.extent());
        if leeway.bodies <= 0.0 {
            leeway.bodies = spare(BODY_LOOKOUT);
            index.body_grid.near(shape.centre, extent + BODY_LOOKOUT, |other| {
                if other as u32 > id {
                    let Body { chassis, last_velocity, .. } = &self.bodies[other];
                    let found = shape.gap(&chassis.shape);
                    leeway.bodies = leeway.bodies.min(spare(found.0));
                    test(Some(other as u32), found, *last_velocity);
                }
            });
        }
        index.walker_grid.near(shape.centre, extent + PARTED, |other| {
            let walker = &index.walkers[other];
            test(Some(walker.id), shape.gap(&walker.shape), walker.velocity);
        });
    }

    /// Adds the contacts that one body had in the course of the step, unless `now[first..]` has
    /// them already. No gap to another body has changed by more than `closing` metres.
    fn contacts_on_the_way(&self, id: u32, is_near_walls: bool, closing: f32, first: usize, now: &mut Vec<Contact>) {
        let (body, passage, index) = (&self.bodies[id as usize], &self.work.passage, &self.index);
        let (end, touch) = (body.chassis.shape, self.touching_gap(body));
        let mut test = |other: Option<u32>, shape: &Shape, found: (f32, Vec2), its_velocity: Vec2| {
            if found.0 < touch && now[first..].iter().all(|known| known.other != other) {
                now.push(Contact::between(id, other, shape, found, body.last_velocity - its_velocity));
            }
        };
        for (_, shape) in passage.of(id as usize).filter(|_| is_near_walls) {
            self.town
                .ground
                .nearest_solid(&shape, touch)
                .into_iter()
                .for_each(|found| test(None, &shape, found, Vec2::ZERO));
        }
        index.body_grid.near(end.centre, end.extent() + closing + touch, |other| {
            for ((_, mine), (_, its)) in passage.of(id as usize).zip(passage.of(other)).filter(|_| other as u32 > id) {
                test(Some(other as u32), &mine, mine.gap(&its), self.bodies[other].last_velocity);
            }
        });
        let stride = self.crowd.groups().iter().map(|group| group.speed * self.clock().dt).fold(0.0, f32::max);
        index.walker_grid.near(end.centre, end.extent() + closing + stride + touch, |other| {
            let walker = &index.walkers[other];
            for (left, mine) in passage.of(id as usize) {
                test(Some(walker.id), &mine, mine.gap(&earlier(walker.shape, walker.velocity, left)), walker.velocity);
            }
        });
    }
}
