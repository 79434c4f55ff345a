//! Which bodies are close to something.
//!
//! Each body has a *leeway*: ground round it, stretched the way that it is going, which it keeps
//! until it is about to leave it. While that meets no wall and no other leeway, the body cannot touch
//! anything, so it needs no collider and no search for contacts.

use glam::Vec2;
use rayon::prelude::*;

use super::{Body, Sim};
use crate::{
    drivers::{Clock, Profile},
    motion::Chassis,
    quick::{larger, smaller},
    steering::Shape,
};

/// Bodies in one task. One task's worth is not shared between threads.
pub(super) const BODIES_PER_TASK: usize = 256;
/// Metres beyond its path that a body always needs, and that a new leeway has on top of that.
const LEAST_ROOM: f32 = 0.05;
const SPARE_ROOM: f32 = 0.3;
/// The same on top for one that would otherwise be close to something.
const TIGHT_ROOM: f32 = 0.08;
/// Seconds of travel by which a new leeway is stretched, and the most metres.
const STRETCH: f32 = 0.4;
const LONGEST_STRETCH: f32 = 3.0;
/// Seconds between looks at whether those who are close still are. Rapier refits its whole tree when a collider goes.
pub(super) const REVIEW_EVERY: f32 = 0.25;

#[derive(Clone, Copy)]
pub(super) struct Leeway {
    ground: Shape,
    /// It has just been drawn, and has yet to be compared with the others.
    is_new: bool,
    is_close: bool,
}

#[derive(Clone, Default)]
pub(super) struct Leeways {
    /// By id.
    all: Vec<Leeway>,
    /// The ids of the bodies that may touch a solid or each other, in order.
    close: Vec<u32>,
    /// The most metres that a leeway reaches beyond its body.
    pub overhang: f32,
    has_let_go: bool,
}

/// Metres that a body may reach beyond its outline in the last step and the next, forwards and to the side.
#[inline]
fn room_needed(body: &Body, profiles: &[(String, Profile)], dt: f32) -> Vec2 {
    let (Chassis { shape, velocity, spin }, profile) = (body.chassis, &profiles[body.profile].1);
    // The m/s by which its velocity can change in a step.
    let gain = smaller(profile.max_force / profile.mass * dt, 2.0 * profile.max_speed);
    let travel = Vec2::new(velocity.dot(shape.axis), velocity.perp_dot(shape.axis)).abs();
    (travel + gain) * dt + LEAST_ROOM + smaller(spin.abs() * dt, 1.0) * Vec2::new(shape.half.y, shape.half.x)
}

impl Leeway {
    fn drawn(Chassis { shape, velocity, .. }: &Chassis, room: Vec2) -> Self {
        let stretch = (velocity.dot(shape.axis) * STRETCH).clamp(-LONGEST_STRETCH, LONGEST_STRETCH) / 2.0;
        let half = shape.half + room + SPARE_ROOM + Vec2::X * stretch.abs();
        let ground = Shape { centre: shape.point(Vec2::X * stretch), axis: shape.axis, half, round: false };
        Self { ground, is_new: true, is_close: false }
    }

    /// The least that will do for a step or two.
    fn tight(shape: &Shape, room: Vec2) -> Shape {
        Shape { half: shape.half + room + TIGHT_ROOM, round: false, ..*shape }
    }

    /// Whether it holds `shape` with so much `room` round that.
    #[inline]
    fn holds(&self, shape: &Shape, room: Vec2) -> bool {
        let local = |vector: Vec2| Vec2::new(self.ground.axis.dot(vector), self.ground.axis.perp_dot(vector)).abs();
        let (turned, half) = (local(shape.axis), shape.half + room);
        let reach = Vec2::new(turned.dot(half), turned.dot(Vec2::new(half.y, half.x)));
        (local(shape.centre - self.ground.centre) + reach).cmple(self.ground.half).all()
    }
}

/// Draws a new leeway for each of some `bodies` that is leaving its own, and in a review for each that is close.
/// It returns their [`overhang`](Leeways::overhang).
pub(super) fn draw_leeways(
    leeways: &mut [Leeway],
    bodies: &[Body],
    profiles: &[(String, Profile)],
    clock: Clock,
) -> f32 {
    let reviews = clock.is_every(REVIEW_EVERY);
    let overhangs = leeways.iter_mut().zip(bodies).map(|(leeway, body)| {
        let (shape, room) = (&body.chassis.shape, room_needed(body, profiles, clock.dt));
        leeway.is_new = reviews && leeway.is_close || !leeway.holds(shape, room);
        if leeway.is_new {
            *leeway = Leeway { is_close: leeway.is_close, ..Leeway::drawn(&body.chassis, room) };
        }
        (leeway.ground.half - shape.half).element_sum()
    });
    2.0 * overhangs.fold(0.0, larger)
}

impl Leeways {
    /// Those of so many `bodies`, by id. That of a body which is new holds nothing.
    pub fn of_all(&mut self, bodies: usize) -> &mut [Leeway] {
        let nothing = Shape::circle(Vec2::ZERO, 0.0);
        self.all.resize(bodies, Leeway { ground: nothing, is_new: true, is_close: false });
        &mut self.all
    }

    pub fn close(&self) -> &[u32] {
        &self.close
    }

    /// Whether a body that was close before the last look may no longer be.
    pub fn has_let_go(&self) -> bool {
        self.has_let_go
    }

    /// The leeway of the body with this id.
    pub fn ground(&self, id: u32) -> &Shape {
        &self.all[id as usize].ground
    }

    pub fn is_close(&self, id: usize) -> bool {
        self.all[id].is_close
    }
}

impl Sim {
    /// Compares the leeways that have just been drawn with the others. The index must be sorted.
    pub(super) fn find_close_bodies(&mut self) {
        let (reviews, dt) = (self.clock().is_every(REVIEW_EVERY), self.clock().dt);
        let tasks = self.leeways.all.par_chunks(BODIES_PER_TASK).enumerate();
        let compare = |(task, leeways): (usize, &[Leeway])| {
            let (mut found, mut shrunk) = (Vec::new(), Vec::new());
            for (leeway, id) in leeways.iter().zip(task * BODIES_PER_TASK..).filter(|each| each.0.is_new) {
                let (body, known) = (&self.bodies[id], found.len());
                if self.meets(id, &leeway.ground, &mut found) {
                    let tight = Leeway::tight(&body.chassis.shape, room_needed(body, &self.profiles, dt));
                    // The others have gone by the larger one, which holds it.
                    found.truncate(known);
                    shrunk.push((id, tight));
                    if self.meets(id, &tight, &mut found) {
                        found.push(id as u32);
                    }
                }
            }
            (found, shrunk)
        };
        let results: Vec<_> = tasks.map(compare).collect();
        let Leeways { all, close, has_let_go, .. } = &mut self.leeways;
        results.iter().flat_map(|(_, shrunk)| shrunk).for_each(|&(id, tight)| all[id].ground = tight);
        *has_let_go = reviews && !close.is_empty();
        if reviews {
            close.drain(..).for_each(|id| all[id as usize].is_close = false);
        }
        // An encounter lasts until the two are well apart.
        let touching = self.touching.iter().flat_map(|contact| [Some(contact.body), contact.other]);
        let known = close.len();
        for id in results.into_iter().flat_map(|(found, _)| found).chain(touching.flatten()) {
            if all.get_mut(id as usize).is_some_and(|leeway| !std::mem::replace(&mut leeway.is_close, true)) {
                close.push(id);
            }
        }
        if close.len() > known {
            close.sort();
        }
        self.form_parties();
    }

    /// Whether the body `id` would be close to anything with this `ground`. The ids of the others that it meets are added to `found`.
    fn meets(&self, id: usize, ground: &Shape, found: &mut Vec<u32>) -> bool {
        let known = found.len();
        self.leeways_that_meet(id, ground, found);
        // Walkers bump into the player on foot.
        found.len() > known || self.bodies[id].is_on_foot() || self.town.ground.nearest_solid(ground, 0.0).is_some()
    }

    /// Adds to `found` the ids, other than `id`, of the bodies whose leeways meet `ground`.
    #[inline]
    pub(super) fn leeways_that_meet(&self, id: usize, ground: &Shape, found: &mut Vec<u32>) {
        let Leeways { all, overhang, .. } = &self.leeways;
        self.index.body_grid.near(ground.centre, ground.extent() + overhang, |other| {
            if other != id && ground.overlaps(&all[other].ground) {
                found.push(other as u32);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_leeway_holds_a_body_just_when_all_its_corners_are_inside(
            shift in [-3f32..3.0, -1f32..1.0], turn in -0.3f32..0.3, speed in -20f32..20.0,
        ) {
            let shape = Shape::rectangle(Vec2::new(30.0, -7.0), Vec2::from_angle(1.0), Vec2::new(4.2, 1.8));
            let leeway = Leeway::drawn(&Chassis { shape, velocity: shape.axis * speed, spin: 0.0 }, Vec2::splat(0.2));
            let moved = Shape { centre: shape.point(shift.into()), axis: Vec2::from_angle(1.0 + turn), ..shape };
            let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|it| moved.point(moved.half * Vec2::from(it)));
            let beyond = corners.map(|it| leeway.ground.gap(&Shape::circle(it, 0.0)).0).into_iter().fold(f32::MIN, f32::max);
            prop_assert!(beyond.abs() < 1e-4 || leeway.holds(&moved, Vec2::ZERO) == (beyond < 0.0));
        }
    }
}
