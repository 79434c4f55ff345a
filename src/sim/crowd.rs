//! The simulation as the host of a [`Crowd`](crate::walkers::Crowd).

use super::{Body, Role, Setup, Sim};
use crate::{
    drivers::{Fleet, Profile, State},
    motion::{Chassis, Mode},
    walkers::{Other, Presence, Scene},
};

/// Below this speed, in m/s, a parked car has stopped sliding.
const AT_REST: f32 = 0.05;
/// With so many bodies to each walker, the crowd is shown only those near it. They are found every so many seconds.
const BODIES_PER_WALKER: usize = 16;
const NOTICING_EVERY: f32 = 0.5;

/// A car or the player, as walkers know it after a step of `dt` seconds.
#[inline]
fn other<'a>(id: u32, body: &Body, profiles: &'a [(String, Profile)], dt: f32) -> Other<'a> {
    let (Chassis { shape, velocity, .. }, (name, profile)) = (body.chassis, &profiles[body.profile]);
    let presence = match body.state {
        _ if body.is_on_foot() => Presence::Person,
        State::Parked if velocity.length() < AT_REST => Presence::Fixture,
        _ => Presence::Vehicle,
    };
    let name = if body.role == Role::Player { "player" } else { name.as_str() };
    let braking = (body.last_velocity.length() - velocity.length()) / dt;
    Other { id, name, presence, shape, velocity, braking, yields: body.role == Role::Car && profile.brakes_for_player }
}

impl Sim {
    /// The walkers' own step, before the bodies move.
    pub(super) fn walk_crowd(&mut self) {
        if !self.crowd.walkers().is_empty() {
            let clock = self.clock();
            if clock.is_every(NOTICING_EVERY) {
                self.notice(self.find_noticeable());
            } else if self.crowd.is_changed() {
                self.notice(None);
            }
            let other = |id: u32| other(id, &self.bodies[id as usize], &self.profiles, clock.dt);
            let others: Vec<_> = match &self.noticeable {
                Some(ids) => ids.iter().copied().map(other).collect(),
                None => (0..self.bodies.len() as u32).map(other).collect(),
            };
            self.crowd.step(&Scene { town: &self.town, lights: &self.lights, others: &others, clock });
        }
    }

    /// Shows the crowd only the bodies with these `ids`, or all.
    fn notice(&mut self, ids: Option<Vec<u32>>) {
        if ids != self.noticeable {
            self.noticeable = ids;
            self.work.passers.forget();
        }
    }

    /// The ids of the bodies that a walker may notice before the next look, if that is worth finding out.
    fn find_noticeable(&self) -> Option<Vec<u32>> {
        let walkers = self.crowd.walkers().len();
        if !Fleet::is_large(self.bodies.len()) || self.bodies.len() < BODIES_PER_WALKER * walkers {
            return None;
        }
        let may_notice = self.crowd.horizon(NOTICING_EVERY + self.clock().dt)?;
        let is_noticeable = |&(id, body): &(u32, &Body)| {
            let top_speed = self.profile_of(body).max_speed.max(body.chassis.velocity.length());
            // Ways lead round parked cars from afar. With no body at all, walkers would not wait at a kerb.
            id == 0
                || body.role != Role::Car
                || body.state == State::Parked
                || may_notice(&body.chassis.shape, top_speed)
        };
        Some((0..).zip(&self.bodies).filter(is_noticeable).map(|(id, _)| id).collect())
    }

    /// Lets the cars, which have moved, put the walkers within their reach out of their way.
    pub(super) fn knock_walkers(&mut self) {
        let dt = self.clock().dt;
        for (id, index) in self.work.passers.pairs.iter().map(|&(id, index)| (id, index as usize)) {
            let car = other(id, &self.bodies[id as usize], &self.profiles, dt);
            if !self.crowd.meet_car(index, &car, &self.town.ground, dt) {
                continue;
            }
            let (walker, seen) = (&self.crowd.walkers()[index], &mut self.index.walkers[index]);
            self.work.passers.nudge += seen.shape.centre.distance(walker.position);
            (seen.shape.centre, seen.velocity) = (walker.position, walker.velocity);
            let seating = self.seating.as_mut().filter(|_| self.crowd.group_of(walker).mode == Mode::Force);
            if let Some((world, handle)) = seating.and_then(|it| it.physics.find(it.walkers[index])) {
                world.put(handle, walker.position, walker.velocity);
            }
        }
    }

    /// Gives the crowds the speeds and behaviours that `setup` has under the same numbers and names.
    pub(super) fn retune_crowds(&mut self, setup: &Setup) {
        self.notice(None);
        for (index, new) in setup.crowds.iter().enumerate() {
            let old = self.crowd.groups().get(index).filter(|old| old.name == new.group.name);
            if let Some(tuned) = old.map(|old| old.tuned_like(&new.group)).filter(|tuned| Some(tuned) != old) {
                self.crowd.groups_mut()[index] = tuned;
            }
        }
    }
}
