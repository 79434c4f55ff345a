//! Putting each body and walker into the Rapier world that it needs.

use rayon::prelude::*;

use super::{Body, Sim, leeway::REVIEW_EVERY, passage::earlier};
use crate::{
    motion::{Chassis, Home, LONGEST_SUBSTEP, Make, Material, Mode, Physics, Seat, substeps},
    steering::Shape,
    walkers::{Group, WALKERS_PER_TASK, Walker},
};

/// The weight of the player on foot, in kilograms.
pub(crate) const PERSON_MASS: f32 = 80.0;
/// Metres from the player on foot within which a walker can be in their way.
const WITHIN_REACH: f32 = 2.0;

/// Rapier's worlds, and who is where in them. Bodies know their own seats.
#[derive(Clone)]
pub(super) struct Seating {
    pub physics: Physics,
    /// By index. It is empty while no walker can touch anything that Rapier moves.
    pub walkers: Vec<Seat>,
    /// The indices of the walkers in the close world.
    pub close_walkers: Vec<u32>,
    /// Whether every body has been given a seat since the last change between steps.
    pub is_settled: bool,
    /// Whether all were in force mode then.
    pub is_all_force: bool,
}

/// Whether the walkers of a group say in time that they are about to touch someone.
fn gives_warning(group: &Group, dt: f32) -> bool {
    let pieces = substeps([group.half_widths_a_second()].into_iter(), dt, LONGEST_SUBSTEP);
    // Rapier itself would notice a touch one substep late.
    let unseen = 2.0 * group.speed * (dt - dt / f32::from(pieces));
    group.warning_gap().is_some_and(|gap| unseen <= gap)
}

impl Sim {
    /// Starts Rapier afresh, if anything is in force mode. The next step seats everybody.
    pub(super) fn rebuild_physics(&mut self) {
        let mut modes =
            self.bodies.iter().map(|body| body.mode).chain(self.crowd.groups().iter().map(|group| group.mode));
        self.seating = modes.any(|mode| mode == Mode::Force).then(|| {
            let physics = Physics::new(&self.town.ground, self.bodies.len() + self.crowd.walkers().len());
            Box::new(Seating {
                physics,
                walkers: Vec::new(),
                close_walkers: Vec::new(),
                is_settled: false,
                is_all_force: false,
            })
        });
        self.bodies.iter_mut().for_each(|body| body.seat = Seat::default());
    }

    /// Takes a body out of Rapier, because it is about to be changed. `index_bodies` must follow.
    pub(super) fn unseat(&mut self, id: usize) {
        if let Some(seating) = &mut self.seating {
            seating.physics.unseat(&mut self.bodies[id].seat);
        }
    }

    /// Seats the bodies by their leeways.
    pub(super) fn seat_bodies(&mut self) {
        let Some(seating) = &mut self.seating else { return };
        if !seating.is_settled {
            seating.is_all_force = self.bodies.iter().all(|body| body.mode == Mode::Force);
        }
        let seats_all = !std::mem::replace(&mut seating.is_settled, true) || self.leeways.has_let_go();
        let mut seat = |id: usize, body: &mut Body| {
            let (profile, is_force) = (&self.profiles[body.profile].1, body.mode == Mode::Force);
            let home = if self.leeways.is_close(id) {
                Some(self.parties.home_of(id as u32))
            } else {
                is_force.then(|| Home::of_car(id))
            };
            let (mass, bounce) = if body.is_on_foot() { (PERSON_MASS, 0.0) } else { (profile.mass, profile.bounce) };
            let material = is_force.then_some(Material { mass, bounce });
            seating.physics.seat(&mut body.seat, home, || Make { chassis: body.chassis, material, is_walker: false });
        };
        match seats_all {
            true => self.bodies.iter_mut().enumerate().for_each(|(id, body)| seat(id, body)),
            false => self.leeways.close().iter().for_each(|&id| seat(id as usize, &mut self.bodies[id as usize])),
        }
        let (fast, dt) = (&self.parties.fast, 1.0 / self.rate as f32);
        // A crash can throw a body beyond its leeway, at up to twice the speed of what hits it.
        let thrown =
            2.0 * dt * fast.iter().map(|&id| self.bodies[id as usize].chassis.velocity.length()).fold(0.0, f32::max);
        let areas = fast.iter().map(|&id| self.leeways.ground(id).grown(thrown));
        seating.physics.furnish_fast_world(&self.town.ground, areas, seats_all);
    }

    /// Seats the walkers, once they have taken their own step and so know what they are close to.
    pub(super) fn seat_walkers(&mut self) {
        let (clock, groups) = (self.clock(), self.crowd.groups());
        let player = self.player().map(|player| player.1).filter(|it| it.is_on_foot() && it.mode == Mode::Force);
        let (player, has_force) = (player.map(Body::position), groups.iter().any(|group| group.mode == Mode::Force));
        let Some(Seating { physics, walkers: seats, close_walkers, .. }) = self.seating.as_deref_mut() else { return };
        close_walkers.clear();
        if !has_force && player.is_none() {
            return seats.drain(..).for_each(|mut seat| physics.unseat(&mut seat));
        }
        let (warns, reviews): (Vec<_>, _) =
            (groups.iter().map(|group| gives_warning(group, clock.dt)).collect(), clock.is_every(REVIEW_EVERY));
        seats.resize(self.crowd.walkers().len(), Seat::default());
        let walkers = self.crowd.walkers();
        let place = |(index, (walker, seat)): (usize, (&Walker, &Seat))| {
            let (group, stays) = (&groups[usize::from(walker.group)], !reviews && seat.close().is_some());
            let reach = WITHIN_REACH + group.radius + group.speed * clock.dt;
            let is_close = stays
                || has_force && (walker.is_close || !warns[usize::from(walker.group)])
                || player.is_some_and(|player| player.distance_squared(walker.position) < reach * reach);
            let open = (group.mode == Mode::Force).then(|| Home::of_walker(index));
            let home = if is_close { Some(Home::Close) } else { open };
            (is_close || home != seat.home()).then_some((index, home))
        };
        let each = (walkers, &*seats).into_par_iter().with_min_len(WALKERS_PER_TASK).enumerate();
        for (index, home) in each.filter_map(place).collect::<Vec<_>>() {
            let (walker, seat) = (&walkers[index], &mut seats[index]);
            let group = &groups[usize::from(walker.group)];
            let is_force = group.mode == Mode::Force;
            physics.seat(seat, home, || {
                // One who is not moved by force has taken its step already.
                let shape = Shape::circle(walker.position, group.radius);
                let shape = if is_force { shape } else { earlier(shape, walker.velocity, clock.dt) };
                let material = is_force.then_some(Material { mass: group.mass, bounce: 0.0 });
                Make { chassis: Chassis { shape, velocity: walker.velocity, spin: 0.0 }, material, is_walker: true }
            });
            close_walkers.extend(seat.close().map(|_| index as u32));
        }
    }
}
