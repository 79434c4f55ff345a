//! Carrying out every intent: the walkers' own step, the bodies that roll, and then all that Rapier moves.

use rapier2d::prelude::RigidBodyHandle;
use rayon::prelude::*;

use super::{
    Body, Sim,
    leeway::BODIES_PER_TASK,
    passage::earlier,
    player::Player,
    seating::{PERSON_MASS, Seating},
};
use crate::{
    drivers::{Decision, Profile, State},
    motion::{BODIES_PER_WORLD, Effort, Home, LONGEST_SUBSTEP, MOST_SUBSTEPS, Mode, World, substeps},
    steering::{Shape, WalkOptions},
    walkers::{Group, Walker, arrive_on_foot, force_on_foot},
};

impl Body {
    /// Gives Rapier the body's force for a step of `dt` seconds. `player` is there if this body is theirs.
    #[inline]
    fn push(
        &mut self,
        world: &mut World,
        handle: RigidBodyHandle,
        profile: &Profile,
        player: Option<&Player>,
        dt: f32,
    ) {
        self.effort = match player {
            Some(player) if self.is_on_foot() => {
                let options = WalkOptions { speed: self.intent.speed, ..WalkOptions::default() };
                let desired = arrive_on_foot(self.position(), self.intent.target, options, dt);
                let force = force_on_foot(self.chassis.velocity, desired, player.walk_speed, PERSON_MASS, dt);
                Effort { force, torque: 0.0, wanted: force, desired }
            }
            Some(Player { pedals: Some(pedals), .. }) if self.state != State::Parked => {
                self.chassis.effort_by_hand(pedals, profile, dt)
            }
            _ => self.chassis.effort(&self.intent, profile, dt),
        };
        world.push(handle, self.effort.force, self.effort.torque);
    }
}

/// The same for a walker. One that is not moved by force has taken its whole step already, and is
/// shown on its way there, `left` seconds before the end.
#[inline]
fn push_walker(walker: &Walker, group: &Group, world: &mut World, handle: RigidBodyHandle, dt: f32, left: f32) {
    match group.mode {
        Mode::Force => world.push(handle, walker.force(group, dt), 0.0),
        _ => world.carry(handle, &earlier(Shape::circle(walker.position, group.radius), walker.velocity, left)),
    }
}

/// Starts the step of some `bodies`, whose ids count up from `first`.
#[inline]
fn take(bodies: &mut [Body], decisions: &[Decision], first: usize) {
    for (body, id) in bodies.iter_mut().zip(first..) {
        decisions.get(id).into_iter().for_each(|decision| body.take(decision));
        body.last_velocity = body.chassis.velocity;
    }
}

impl Sim {
    /// Moves everything, the first bodies by the `decisions` of their drivers.
    pub(super) fn move_bodies(&mut self, decisions: &[Decision]) {
        self.walk_crowd();
        self.seat_bodies();
        self.seat_walkers();
        // If nothing rolls, the bodies take their decisions with their forces, and are fetched from memory once.
        let rolls = self.seating.as_ref().is_none_or(|seating| !seating.is_all_force);
        if rolls && !self.bodies.is_empty() {
            let tasks = self.bodies.par_chunks_mut(BODIES_PER_TASK).enumerate();
            tasks.for_each(|(task, bodies)| take(bodies, decisions, task * BODIES_PER_TASK));
            self.move_kinematically();
        }
        self.work.passages.clear();
        if let Some(mut seating) = self.seating.take() {
            self.move_in_the_open(&mut seating, Some(decisions).filter(|_| !rolls));
            self.move_close_by(&mut seating, Home::Close);
            self.move_close_by(&mut seating, Home::Fast);
            self.seating = Some(seating);
        }
        if let Some(player) = &self.player {
            let Body { chassis, intent, .. } = &mut self.bodies[player.id as usize];
            if chassis.shape.round && intent.speed > 0.0 {
                chassis.shape.axis = (intent.target - chassis.shape.centre).normalize_or(chassis.shape.axis);
            }
        }
    }

    /// The pieces that a step has to be cut into for the close or the fast world, none over `longest` seconds.
    pub(super) fn substeps(&self, home: Home, longest: f32) -> u8 {
        let walkers = self.crowd.groups().iter().map(Group::half_widths_a_second);
        let cars = self.parties.at(home).iter().map(|&id| self.bodies[id as usize].chassis.half_widths_a_second());
        substeps(cars.chain(walkers), self.clock().dt, longest)
    }

    /// Steps the open worlds, side by side. With `decisions`, all bodies first take those.
    fn move_in_the_open(
        &mut self,
        Seating { physics, walkers: seats, .. }: &mut Seating,
        decisions: Option<&[Decision]>,
    ) {
        let pieces = substeps(std::iter::empty(), self.clock().dt, LONGEST_SUBSTEP);
        let (dt, profiles, player) = (self.clock().dt / f32::from(pieces), &self.profiles, self.player.as_ref());
        physics.cars.resize_with(self.bodies.len().div_ceil(BODIES_PER_WORLD), World::default);
        let worlds = (self.bodies.par_chunks_mut(BODIES_PER_WORLD), &mut physics.cars).into_par_iter().enumerate();
        worlds.for_each(|(number, (bodies, world))| {
            decisions.into_iter().for_each(|decisions| take(bodies, decisions, number * BODIES_PER_WORLD));
            for _ in 0..pieces {
                for (body, id) in bodies.iter_mut().zip(number * BODIES_PER_WORLD..) {
                    if let Some(handle) = body.seat.open() {
                        let player = player.filter(|player| player.id as usize == id);
                        body.push(world, handle, &profiles[body.profile].1, player, dt);
                    }
                }
                world.step(dt);
                for body in &mut *bodies {
                    body.seat.open().into_iter().for_each(|handle| world.read(handle, &mut body.chassis));
                }
            }
        });
        let (groups, walkers) = self.crowd.for_forces();
        let each = (walkers.par_chunks_mut(BODIES_PER_WORLD), seats.par_chunks(BODIES_PER_WORLD), &mut physics.walkers);
        each.into_par_iter().for_each(|(walkers, seats, world)| {
            let open = || seats.iter().enumerate().filter_map(|(index, seat)| Some((index, seat.open()?)));
            for _ in 0..pieces {
                for (index, handle) in open() {
                    push_walker(&walkers[index], &groups[usize::from(walkers[index].group)], world, handle, dt, 0.0);
                }
                world.step(dt);
                for (index, handle) in open() {
                    let walker = &mut walkers[index];
                    walker.move_by_force(&groups[usize::from(walker.group)], || world.motion(handle));
                }
            }
        });
    }

    /// Steps the close or the fast world, in as many pieces as its fastest body needs.
    fn move_close_by(&mut self, Seating { physics, walkers: seats, close_walkers, .. }: &mut Seating, home: Home) {
        let (close, close_walkers) =
            (self.parties.at(home), if home == Home::Close { &close_walkers[..] } else { &[] });
        if close.is_empty() && close_walkers.is_empty() {
            return;
        }
        let (world, pieces) = (physics.world(home), self.substeps(home, LONGEST_SUBSTEP));
        let dt = self.clock().dt / f32::from(pieces);
        world.sweep_fast_bodies(f32::from(pieces) == MOST_SUBSTEPS || !close_walkers.is_empty());
        let (groups, walkers) = self.crowd.for_forces();
        let seated = || close_walkers.iter().filter_map(|&at| Some((at as usize, seats[at as usize].close()?)));
        for left in (0..pieces).rev().map(|left| dt * f32::from(left)) {
            for &id in close {
                let body = &mut self.bodies[id as usize];
                let Some(handle) = body.seat.close() else { continue };
                if body.mode == Mode::Force {
                    let player = self.player.as_ref().filter(|player| player.id == id);
                    body.push(world, handle, &self.profiles[body.profile].1, player, dt);
                } else {
                    world.carry(handle, &earlier(body.chassis.shape, body.chassis.velocity, left));
                }
            }
            for (index, handle) in seated() {
                push_walker(&walkers[index], &groups[usize::from(walkers[index].group)], world, handle, dt, left);
            }
            world.step(dt);
            for &id in close {
                let body = &mut self.bodies[id as usize];
                if let Some(handle) = body.seat.close().filter(|_| body.mode == Mode::Force) {
                    world.read(handle, &mut body.chassis);
                }
            }
            for (index, handle) in seated() {
                let walker = &mut walkers[index];
                walker.move_by_force(&groups[usize::from(walker.group)], || world.motion(handle));
            }
            if left > 0.0 {
                self.work.passages.in_world(home).note(&self.bodies, close, left);
            }
        }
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
