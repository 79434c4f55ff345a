//! The simulation as the host of a [`Crowd`](crate::walkers::Crowd).

use super::{Body, Role, Setup, Sim, passage::earlier};
use crate::{
    drivers::{Profile, State},
    motion::{Chassis, Material, Mode, Physics},
    steering::Shape,
    walkers::{Other, Presence, Scene},
};

/// Below this speed, in m/s, a parked car has stopped sliding.
const AT_REST: f32 = 0.05;

/// The cars and the player, as walkers know them after a step of `dt` seconds.
fn others<'a>(bodies: &[Body], profiles: &'a [(String, Profile)], dt: f32) -> Vec<Other<'a>> {
    let other = |(id, body): (u32, &Body)| {
        let (Chassis { shape, velocity, .. }, (name, profile)) = (body.chassis, &profiles[body.profile]);
        let presence = match body.state {
            _ if body.is_on_foot() => Presence::Person,
            State::Parked if velocity.length() < AT_REST => Presence::Fixture,
            _ => Presence::Vehicle,
        };
        let name = if body.role == Role::Player { "player" } else { name.as_str() };
        let braking = (body.last_velocity.length() - velocity.length()) / dt;
        Other {
            id,
            name,
            presence,
            shape,
            velocity,
            braking,
            yields: body.role == Role::Car && profile.brakes_for_player,
        }
    };
    (0..).zip(bodies).map(other).collect()
}

impl Sim {
    /// The walkers' own step, before the bodies move.
    pub(super) fn walk_crowd(&mut self) {
        if !self.crowd.walkers().is_empty() {
            let clock = self.clock();
            self.crowd.step(&Scene {
                town: &self.town,
                lights: &self.lights,
                others: &others(&self.bodies, &self.profiles, clock.dt),
                clock,
            });
        }
    }

    /// Lets the cars, which have moved, put walkers out of their way.
    pub(super) fn knock_walkers(&mut self) {
        if self.crowd.walkers().is_empty() {
            return;
        }
        let (clock, others) = (self.clock(), others(&self.bodies, &self.profiles, self.clock().dt));
        for index in self.crowd.meet_cars(&Scene { town: &self.town, lights: &self.lights, others: &others, clock }) {
            let walker = &self.crowd.walkers()[index];
            self.physics
                .iter_mut()
                .for_each(|physics| physics.put(self.walker_handles[index], walker.position, walker.velocity));
        }
    }

    /// Gives the crowds the speeds and behaviours that `setup` has under the same numbers and names.
    pub(super) fn retune_crowds(&mut self, setup: &Setup) {
        for (index, new) in setup.crowds.iter().enumerate() {
            let old = self.crowd.groups().get(index).filter(|old| old.name == new.group.name);
            if let Some(tuned) = old.map(|old| old.tuned_like(&new.group)).filter(|tuned| Some(tuned) != old) {
                self.crowd.groups_mut()[index] = tuned;
            }
        }
    }

    pub(super) fn add_walker_to_physics(&mut self, index: usize) {
        let (Some(physics), walker) = (&mut self.physics, &self.crowd.walkers()[index]) else { return };
        let group = self.crowd.group_of(walker);
        let material = (group.mode == Mode::Force).then_some(Material { mass: group.mass, bounce: 0.0 });
        let shape = Shape::circle(walker.position, group.radius);
        self.walker_handles
            .push(physics.add_walker(&Chassis { shape, velocity: walker.velocity, spin: 0.0 }, material));
    }

    /// Readies the walkers for a Rapier step of `dt` seconds, after which `left` seconds of the whole step remain.
    pub(super) fn push_walkers(&self, physics: &mut Physics, dt: f32, left: f32) {
        for (walker, &handle) in self.crowd.walkers().iter().zip(&self.walker_handles) {
            match self.crowd.group_of(walker) {
                group if group.mode == Mode::Force => physics.push(handle, walker.force(group, dt), 0.0),
                group => {
                    physics.carry(handle, &earlier(Shape::circle(walker.position, group.radius), walker.velocity, left))
                }
            }
        }
    }
}
