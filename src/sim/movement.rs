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

impl Sim {
    /// Moves everything, the first bodies by the `decisions` of their drivers, and indexes the bodies.
    pub(super) fn move_bodies(&mut self, decisions: &[Decision]) {
        self.walk_crowd();
        self.seat_bodies();
        self.seat_walkers();
        self.roll_bodies(decisions);
        self.work.passages.clear();
        let Some(mut seating) = self.seating.take() else {
            self.turn_player();
            return self.move_and_index(&mut [], |_, _, _| ());
        };
        // These two take one thread, so they come while the drivers' thoughts keep the others busy.
        self.move_close_by(&mut seating, Home::Close);
        self.move_close_by(&mut seating, Home::Fast);
        self.turn_player();
        self.move_cars_in_the_open(&mut seating.physics.cars, decisions);
        self.move_walkers_in_the_open(&mut seating);
        self.seating = Some(seating);
    }

    /// Starts the step of all bodies but those in the open worlds, and moves those that take no force.
    fn roll_bodies(&mut self, decisions: &[Decision]) {
        let dt = self.clock().dt;
        if self.seating.as_ref().is_some_and(|seating| seating.is_all_force) {
            let close = self.leeways.close().iter().map(|&id| id as usize);
            return close.for_each(|id| self.bodies[id].start_step(decisions.get(id)));
        }
        let bodies = self.bodies.par_iter_mut().with_min_len(BODIES_PER_TASK).enumerate();
        bodies.filter(|(_, body)| body.seat.open().is_none()).for_each(|(id, body)| {
            body.start_step(decisions.get(id));
            if body.mode != Mode::Force {
                body.effort = Effort::default();
            }
        });
        if !self.bodies.is_empty() {
            let (roller, ground) = (&mut self.work.roller, &self.town.ground);
            roller.step(&mut self.bodies, |body| (&mut body.chassis, &body.intent, body.mode), ground, dt);
        }
    }

    /// The player on foot faces where they are going.
    fn turn_player(&mut self) {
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

    /// The same for the open worlds, and the seconds in each.
    fn open_substeps(&self) -> (u8, f32) {
        let pieces = substeps(std::iter::empty(), self.clock().dt, LONGEST_SUBSTEP);
        (pieces, self.clock().dt / f32::from(pieces))
    }

    /// Steps the open `worlds` of the cars, side by side.
    fn move_cars_in_the_open(&mut self, worlds: &mut [World], decisions: &[Decision]) {
        // The pass has the whole simulation, so what the forces need is taken out of it meanwhile.
        let ((pieces, dt), profiles, player) = (self.open_substeps(), self.profiles.clone(), self.player.take());
        self.move_and_index(worlds, |world, bodies, first| {
            for piece in 0..pieces {
                for (body, id) in bodies.iter_mut().zip(first..) {
                    let Some(handle) = body.seat.open() else { continue };
                    if piece == 0 {
                        body.start_step(decisions.get(id));
                    }
                    let player = player.as_ref().filter(|player| player.id as usize == id);
                    body.push(world, handle, &profiles[body.profile].1, player, dt);
                }
                world.step(dt);
                for body in &mut *bodies {
                    body.seat.open().into_iter().for_each(|handle| world.read(handle, &mut body.chassis));
                }
            }
        });
        self.player = player;
    }

    /// The same for the walkers.
    fn move_walkers_in_the_open(&mut self, Seating { physics, walkers: seats, .. }: &mut Seating) {
        let (pieces, dt) = self.open_substeps();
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
}
