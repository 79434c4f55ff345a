//! Carrying out every intent: first the bodies that Rapier moves, then the rest.

use glam::Vec2;

use super::{Body, Sim, passage::earlier};
use crate::{
    motion::{Effort, LONGEST_SUBSTEP, MOST_SUBSTEPS, Material, Mode, Physics, substeps},
    steering::{Shape, WalkOptions},
    walkers::{arrive_on_foot, force_on_foot},
};

/// The weight of the player on foot, in kilograms.
pub(crate) const PERSON_MASS: f32 = 80.0;

impl Sim {
    /// Makes a Rapier world that matches the bodies as they are, if any of them needs one.
    pub(super) fn rebuild_physics(&mut self) {
        let modes =
            || self.bodies.iter().map(|body| body.mode).chain(self.crowd.groups().iter().map(|group| group.mode));
        let half_widths =
            self.bodies.iter().filter(|body| !body.is_on_foot()).map(|body| body.chassis.shape.half.min_element());
        // Cars keep apart, so wide margins cost them little. In a crowd they would make many more pairs.
        let margin = if self.crowd.groups().is_empty() { 0.75 * half_widths.fold(1.0, f32::min) } else { 0.0 };
        let count = self.bodies.len() + self.crowd.walkers().len();
        self.physics =
            modes().any(|mode| mode == Mode::Force).then(|| Physics::with_margin(&self.town.ground, margin, count));
        self.walker_handles.clear();
        (0..self.bodies.len()).for_each(|id| self.add_to_physics(id));
        (0..self.crowd.walkers().len()).for_each(|index| self.add_walker_to_physics(index));
    }

    pub(super) fn add_to_physics(&mut self, id: usize) {
        let (Some(physics), body) = (&mut self.physics, &mut self.bodies[id]) else { return };
        let profile = &self.profiles[body.profile].1;
        let material = if body.is_on_foot() {
            Material { mass: PERSON_MASS, bounce: 0.0 }
        } else {
            Material { mass: profile.mass, bounce: profile.bounce }
        };
        body.handle = physics.add(&body.chassis, (body.mode == Mode::Force).then_some(material));
    }

    pub(super) fn move_bodies(&mut self) {
        self.walk_crowd();
        self.bodies.iter_mut().for_each(|body| body.last_velocity = body.chassis.velocity);
        self.work.passage.clear();
        if self.bodies.iter().any(|body| body.mode != Mode::Force) {
            self.move_kinematically();
        }
        if let Some(mut physics) = self.physics.take() {
            self.move_by_force(&mut physics);
            self.physics = Some(physics);
        } else if !self.bodies.is_empty() {
            let (pieces, dt) = (self.substeps(f32::MAX), self.clock().dt);
            (1..pieces)
                .rev()
                .for_each(|left| self.work.passage.note(&self.bodies, dt * f32::from(left) / f32::from(pieces)));
        }
        self.knock_walkers();
        if let Some(player) = &self.player {
            let Body { chassis, intent, .. } = &mut self.bodies[player.id as usize];
            if chassis.shape.round && intent.speed > 0.0 {
                chassis.shape.axis = (intent.target - chassis.shape.centre).normalize_or(chassis.shape.axis);
            }
        }
    }

    fn substeps(&self, longest: f32) -> u8 {
        let walkers = self.crowd.groups().iter().map(|group| group.speed / group.radius / 2.0);
        let cars = self.bodies.iter().map(|body| body.chassis.half_widths_a_second());
        substeps(cars.chain(walkers), self.clock().dt, longest)
    }

    fn move_by_force(&mut self, physics: &mut Physics) {
        let substeps = self.substeps(LONGEST_SUBSTEP);
        let dt = self.clock().dt / f32::from(substeps);
        physics.sweep_fast_bodies(f32::from(substeps) == MOST_SUBSTEPS || !self.walker_handles.is_empty());
        let by_hand = self.player.as_ref().and_then(|player| Some((player.id as usize, player.pedals?)));
        for left in (0..substeps).rev() {
            // Kinematic bodies have taken their whole step already, and are shown on their way there.
            let on_the_way = |shape: Shape, velocity: Vec2| earlier(shape, velocity * dt, f32::from(left));
            for (id, body) in self.bodies.iter_mut().enumerate() {
                let (chassis, profile) = (&body.chassis, &self.profiles[body.profile].1);
                if body.mode != Mode::Force {
                    physics.carry(body.handle, &on_the_way(chassis.shape, chassis.velocity));
                    continue;
                }
                body.effort = match by_hand {
                    _ if body.is_on_foot() => {
                        let options = WalkOptions { speed: body.intent.speed, ..WalkOptions::default() };
                        let desired = arrive_on_foot(body.position(), body.intent.target, options, dt);
                        let top_speed = self.player.as_ref().map_or(0.0, |player| player.walk_speed);
                        let force = force_on_foot(chassis.velocity, desired, top_speed, PERSON_MASS, dt);
                        Effort { force, torque: 0.0, wanted: force, desired }
                    }
                    Some((player, pedals)) if player == id && body.state != crate::drivers::State::Parked => {
                        chassis.effort_by_hand(&pedals, profile, dt)
                    }
                    _ => chassis.effort(&body.intent, profile, dt),
                };
                physics.push(body.handle, body.effort.force, body.effort.torque);
            }
            self.push_walkers(physics, dt, dt * f32::from(left));
            physics.step(dt);
            self.read_back(physics);
            if left > 0 {
                self.work.passage.note(&self.bodies, dt * f32::from(left));
            }
        }
    }

    fn read_back(&mut self, physics: &Physics) {
        self.bodies
            .iter_mut()
            .filter(|body| body.mode == Mode::Force)
            .for_each(|body| physics.read(body.handle, &mut body.chassis));
        self.crowd.move_by_force(|index| physics.motion(self.walker_handles[index]));
    }

    fn move_kinematically(&mut self) {
        let dt = self.clock().dt;
        self.work.roller.step(
            &mut self.bodies,
            |body| (&mut body.chassis, &body.intent, body.mode),
            &self.town.ground,
            dt,
        );
        self.bodies.iter_mut().filter(|body| body.mode != Mode::Force).for_each(|body| body.effort = Effort::default());
    }
}
