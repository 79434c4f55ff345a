//! Carrying out every intent: first the bodies that Rapier moves, then the rest.

use glam::Vec2;
use rayon::prelude::*;

use super::{Body, Sim, Walker, Workspace, crowd::force_on_foot, passage::earlier};
use crate::{
    motion::{Chassis, Effort, Material, Mode, Physics, hold_off_solids, roll},
    steering::{Agent, Circle, Crowding, DEFAULT_STIFFNESS, Shape, WalkOptions},
};

/// The weight of the player on foot, in kilograms.
const PERSON_MASS: f32 = 80.0;
/// The longest Rapier step in seconds, and the most of them in one step.
const LONGEST_SUBSTEP: f32 = 1.0 / 45.0;
const MOST_SUBSTEPS: f32 = 64.0;
/// Rigid balls never overlap, so in force mode walkers feel crowded at this multiple of their radius.
const PERSONAL_SPACE: f32 = 1.1;
/// Walkers per task. One task's worth is not shared between threads.
pub(super) const WALKERS_PER_TASK: usize = 2048;

impl Sim {
    /// Makes a Rapier world that matches the bodies as they are, if any of them needs one.
    pub(super) fn rebuild_physics(&mut self) {
        let modes = || self.bodies.iter().map(|body| body.mode).chain(self.crowd.groups.iter().map(|group| group.mode));
        let half_widths =
            self.bodies.iter().filter(|body| !body.is_on_foot()).map(|body| body.chassis.shape.half.min_element());
        // Cars keep apart, so wide margins cost them little. In a crowd they would make many more pairs.
        let margin = if self.crowd.groups.is_empty() { 0.75 * half_widths.fold(1.0, f32::min) } else { 0.0 };
        self.physics = modes().any(|mode| mode == Mode::Force).then(|| Physics::with_margin(&self.town.ground, margin));
        self.crowd.handles.clear();
        (0..self.bodies.len()).for_each(|id| self.add_to_physics(id));
        (0..self.crowd.walkers.len()).for_each(|index| self.add_walker_to_physics(index));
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

    pub(super) fn add_walker_to_physics(&mut self, index: usize) {
        let (Some(physics), walker) = (&mut self.physics, &self.crowd.walkers[index]) else { return };
        let group = self.crowd.group_of(walker);
        let chassis =
            Chassis { shape: Shape::circle(walker.position, group.radius), velocity: walker.velocity, spin: 0.0 };
        let handle =
            physics.add(&chassis, (group.mode == Mode::Force).then_some(Material { mass: group.mass, bounce: 0.0 }));
        self.crowd.handles.push(handle);
    }

    pub(super) fn move_bodies(&mut self) {
        self.bodies.iter_mut().for_each(|body| body.last_velocity = body.chassis.velocity);
        self.work.passage.clear();
        if self.bodies.iter().any(|body| body.mode != Mode::Force) || !self.crowd.walkers.is_empty() {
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
        if let Some(player) = &self.player {
            let Body { chassis, intent, .. } = &mut self.bodies[player.id as usize];
            if chassis.shape.round && intent.speed > 0.0 {
                chassis.shape.axis = (intent.target - chassis.shape.centre).normalize_or(chassis.shape.axis);
            }
        }
    }

    /// Two fast bodies are never swept against each other, so none may move far in one Rapier
    /// step, or between two looks for contacts. Nor may one take more than `longest` seconds.
    fn substeps(&self, longest: f32) -> u8 {
        let cars = self.bodies.iter().map(|body| {
            body.chassis.velocity.length_squared() / body.chassis.shape.half.min_element().max(0.6).powi(2)
        });
        let walkers = self.crowd.groups.iter().map(|group| (group.speed / group.radius).powi(2) / 4.0);
        let half_widths_a_second = cars.chain(walkers).fold(0.0, f32::max).sqrt();
        (self.clock().dt * (2.0 * half_widths_a_second).max(1.0 / longest)).ceil().clamp(1.0, MOST_SUBSTEPS) as u8
    }

    fn move_by_force(&mut self, physics: &mut Physics) {
        let substeps = self.substeps(LONGEST_SUBSTEP);
        let dt = self.clock().dt / f32::from(substeps);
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
                        let agent = Agent {
                            position: body.position(),
                            velocity: chassis.velocity,
                            max_speed: body.intent.speed,
                        };
                        let options = WalkOptions {
                            speed: self.player.as_ref().map_or(0.0, |player| player.walk_speed),
                            ..WalkOptions::default()
                        };
                        let force = force_on_foot(&agent, body.intent.target, options, PERSON_MASS, dt);
                        Effort { force, torque: 0.0, wanted: force, desired: Vec2::ZERO }
                    }
                    Some((player, pedals)) if player == id && body.state != crate::drivers::State::Parked => {
                        chassis.effort_by_hand(&pedals, profile, dt)
                    }
                    _ => chassis.effort(&body.intent, profile, dt),
                };
                physics.push(body.handle, body.effort.force, body.effort.torque);
            }
            for (walker, &handle) in self.crowd.walkers.iter().zip(&self.crowd.handles) {
                match self.crowd.group_of(walker) {
                    group if group.mode == Mode::Force => physics.push(handle, walker.force(group, dt), 0.0),
                    group => physics
                        .carry(handle, &on_the_way(Shape::circle(walker.position, group.radius), walker.velocity)),
                }
            }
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
        for (walker, &handle) in self.crowd.walkers.iter_mut().zip(&self.crowd.handles) {
            let group = &self.crowd.groups[usize::from(walker.group)];
            if group.mode == Mode::Force {
                let mut chassis = Chassis { shape: Shape::circle(Vec2::ZERO, 0.0), velocity: Vec2::ZERO, spin: 0.0 };
                physics.read(handle, &mut chassis);
                (walker.position, walker.velocity) = (chassis.shape.centre, chassis.velocity);
                walker.note_state(walker.way_left() < group.radius / 4.0);
            }
        }
    }

    /// Everybody walks, then there is one separation, and then the walls have their say.
    fn move_kinematically(&mut self) {
        let (dt, ground, groups) = (self.clock().dt, &self.town.ground, &self.crowd.groups);
        let (Workspace { separator, circles, headings, .. }, walkers) = (&mut self.work, &mut self.crowd.walkers);
        let group_of = |walker: &Walker| &groups[usize::from(walker.group)];

        // Until the end of this function, `velocity` holds where a moved body came from.
        circles.resize(walkers.len(), Circle::new(Vec2::ZERO, 0.0));
        headings.resize(walkers.len(), Vec2::ZERO);
        let each = (&mut *walkers, &mut *circles, &mut *headings).into_par_iter().with_min_len(WALKERS_PER_TASK);
        each.for_each(|(walker, circle, heading)| {
            let group = group_of(walker);
            *heading = if group.give_way { walker.heading() } else { Vec2::ZERO };
            if group.mode != Mode::Force {
                walker.velocity = walker.position;
                walker.walk(group, dt);
            }
            *circle = match group.mode {
                Mode::Kinematic => Circle::new(walker.position, group.radius),
                Mode::Force if group.give_way => Circle::new(walker.position, group.radius * PERSONAL_SPACE),
                Mode::Force => Circle::fixed(walker.position, group.radius),
                Mode::Naive => Circle::fixed(walker.position, 0.0),
            };
        });
        for body in &mut self.bodies {
            let chassis = &mut body.chassis;
            if body.mode != Mode::Force {
                let rolled = roll(&chassis.shape, &body.intent, body.mode, dt);
                *chassis = Chassis {
                    shape: rolled,
                    velocity: chassis.shape.centre,
                    spin: chassis.shape.axis.perp_dot(rolled.axis) / dt,
                };
            }
            if body.mode != Mode::Naive {
                let (centres, radius) = chassis.shape.circles();
                circles.extend(centres.map(|position| Circle { position, radius, fixed: body.mode == Mode::Force }));
            }
        }
        circles.extend(
            ground
                .obstacles()
                .iter()
                .filter(|shape| shape.round)
                .map(|shape| Circle::fixed(shape.centre, shape.half.x)),
        );

        let pushes = separator.pushes(circles, headings, dt, DEFAULT_STIFFNESS);
        let mut rest = pushes[walkers.len()..].iter();
        for Body { chassis, mode, effort, .. } in &mut self.bodies {
            if *mode != Mode::Naive {
                // The pushes between one car's own circles cancel.
                chassis.shape.centre +=
                    rest.by_ref().take(chassis.shape.circles().0.len()).map(|push| push.shift).sum::<Vec2>();
            }
            if *mode != Mode::Force {
                chassis.shape.centre = hold_off_solids(&chassis.shape, chassis.velocity, ground, true);
                (chassis.velocity, *effort) = ((chassis.shape.centre - chassis.velocity) / dt, Effort::default());
            }
        }
        let has_walls = !ground.tiles.is_open_ground() || ground.obstacles().iter().any(|shape| !shape.round);
        (&mut *walkers, pushes).into_par_iter().with_min_len(WALKERS_PER_TASK).for_each(|(walker, push)| {
            let group = group_of(walker);
            walker.crowding = push.crowding;
            if group.mode != Mode::Force {
                walker.position += push.shift;
                if group.give_way {
                    walker.position =
                        walker.velocity + walker.crowding.settle(walker.position - walker.velocity, group.speed * dt);
                }
                // Round obstacles hold walkers off by separation, in which naive ones take no part.
                let is_naive = group.mode == Mode::Naive;
                if has_walls || is_naive && !ground.obstacles().is_empty() {
                    walker.position = hold_off_solids(
                        &Shape::circle(walker.position, group.radius),
                        walker.velocity,
                        ground,
                        is_naive,
                    );
                }
                walker.velocity = (walker.position - walker.velocity) / dt;
            }
        });
        if groups.len() > 1
            && groups.iter().any(|group| group.give_way)
            && walkers.iter().any(|walker| walker.target != walkers[0].target)
        {
            self.step_round_oncoming();
        }
    }

    /// A walker that presses on someone bound elsewhere, who is not going its way, steps to its
    /// right. So does the other, and so do those behind each, which is how whole crowds get past.
    fn step_round_oncoming(&mut self) {
        let (grid, circles, walkers) = (self.work.separator.grid(), &self.work.circles, &self.crowd.walkers);
        let straight =
            |walker: &Walker| (walker.target.unwrap_or(walker.position) - walker.position).normalize_or_zero();
        let must_step_aside = |(me, circle): (&Walker, &Circle)| {
            let mut meets = false;
            if me.sidesteps || me.crowding != Crowding::default() {
                grid.near(circle.position, Vec2::splat(circle.radius), |other| {
                    let Some(them) = walkers.get(other).filter(|them| them.sidesteps || them.target != me.target)
                    else {
                        return;
                    };
                    let (towards, distance) = (circles[other].position - circle.position).normalize_and_length();
                    let is_ahead = distance > 0.0
                        && distance < circle.radius + circles[other].radius
                        && towards.dot(straight(me)) > 0.3;
                    meets |= is_ahead && (them.sidesteps || straight(them).dot(straight(me)) < 0.3);
                });
            }
            meets
        };
        let sidesteps = &mut self.work.sidesteps;
        (walkers, circles)
            .into_par_iter()
            .with_min_len(WALKERS_PER_TASK)
            .map(must_step_aside)
            .collect_into_vec(sidesteps);
        self.crowd.walkers.iter_mut().zip(sidesteps).for_each(|(walker, sidesteps)| walker.sidesteps = *sidesteps);
    }
}
