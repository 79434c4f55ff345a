//! One geometric test for touching, the same in every mode.

use glam::Vec2;

use rayon::prelude::*;

use super::{Event, Sim, sensing::CARS_PER_TASK};
use crate::steering::Shape;

/// Metres within which two outlines touch, and beyond which their encounter is over.
const TOUCH: f32 = 0.02;
const PARTED: f32 = 0.3;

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
    /// If `id` is one of the two: the id of the other, or `None` within for a wall or obstacle.
    pub fn partner_of(&self, id: u32) -> Option<Option<u32>> {
        (self.body == id).then_some(self.other).or((self.other == Some(id)).then_some(Some(self.body)))
    }
}

impl Sim {
    /// Updates the contacts, with an event for each that is new. Walkers do not count each other.
    pub(super) fn find_contacts(&mut self) {
        let mut now = std::mem::take(&mut self.work.touching);
        now.clear();
        let task = |first: usize, found: &mut Vec<Contact>| {
            (first..self.bodies.len().min(first + 4 * CARS_PER_TASK)).for_each(|id| self.contacts_of(id as u32, found))
        };
        if self.bodies.len() <= 4 * CARS_PER_TASK {
            task(0, &mut now);
        } else {
            let firsts = (0..self.bodies.len()).into_par_iter().step_by(4 * CARS_PER_TASK);
            now.par_extend(firsts.flat_map_iter(|first| {
                let mut found = Vec::new();
                task(first, &mut found);
                found
            }));
        }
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

    /// Adds the contacts of one body with walls and with bodies of higher ids, in order.
    #[inline]
    fn contacts_of(&self, id: u32, now: &mut Vec<Contact>) {
        let body = &self.bodies[id as usize];
        let (shape, first) = (body.chassis.shape, now.len());
        // A bounce can be over within one step, so a body that was jolted reaches a little further.
        let touch = (TOUCH + (body.chassis.velocity - body.last_velocity).length() * self.clock().dt / 2.0).min(PARTED);
        let mut test = |other: Option<u32>, (gap, towards): (f32, Vec2), its_velocity: Vec2| {
            if gap < touch || gap < PARTED && self.was_touching(id, other) {
                let (place, speed) =
                    (shape.centre + towards * shape.reach(towards), (body.last_velocity - its_velocity).dot(towards));
                now.push(Contact { body: id, other, place, speed: speed.max(0.0), depth: (-gap).max(0.0) });
            }
        };
        if let Some(found) = self.town.ground.nearest_solid(&shape, PARTED) {
            test(None, found, Vec2::ZERO);
        }
        let extent = shape.extent() + PARTED;
        self.body_grid.near(shape.centre, extent, |index| {
            if index as u32 > id {
                test(
                    Some(index as u32),
                    shape.gap(&self.bodies[index].chassis.shape),
                    self.bodies[index].last_velocity,
                );
            }
        });
        self.walker_grid.near(shape.centre, extent, |index| {
            let walker = &self.crowd.walkers()[index];
            test(
                Some(walker.id),
                shape.gap(&Shape::circle(walker.position, self.crowd.group_of(walker).radius)),
                walker.velocity,
            );
        });
        now[first..].sort_unstable_by_key(|contact| contact.other);
    }
}
