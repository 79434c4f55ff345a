//! How a watchful courier keeps the van out of trouble: it imagines the next second for a few
//! choices of wheel and pedal, and takes the nearest to its plan that ends well.

use glam::Vec2;

use crate::{
    drivers::{Intent, State},
    motion::{Mode, roll},
    sim::{Body, Role, Sim},
    steering::Shape,
};

/// Seconds in one imagined step, and how many there are.
const STEP: f32 = 0.1;
const STEPS: u8 = 15;

/// The steering lock (1/m) and speed (m/s) to use in place of the planned ones.
pub(super) fn dodge(sim: &Sim, van: &Body, planned: (f32, f32), hit_speed: f32) -> (f32, f32) {
    let (profile, mut traffic) = (sim.profile_of(van), Vec::new());
    sim.bodies_near(van.position(), Vec2::splat(35.0), |id| {
        traffic.extend(Some(&sim.bodies()[id as usize]).filter(|body| body.role == Role::Car))
    });
    if danger(sim, van, &traffic, planned, hit_speed, false) == 0.0 {
        return planned;
    }
    let locks = [0.0, 0.12, -0.12, 0.3, -0.3, 0.7, -0.7].map(|share| planned.0 + share / profile.turning_radius);
    let choices =
        locks.into_iter().flat_map(|lock| [planned.1, profile.max_speed, 0.0, -7.0].map(|speed| (lock, speed)));
    let cost = |choice: (f32, f32)| {
        danger(sim, van, &traffic, choice, hit_speed, true)
            + (choice.0 - planned.0).abs() * 4.0
            + (choice.1 - planned.1).abs() * 0.04
    };
    choices.map(|choice| (cost(choice), choice)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(planned, |best| best.1)
}

/// How badly holding `lock` and `wanted` speed would end: 0 if nothing is met.
fn danger(
    sim: &Sim,
    van: &Body,
    traffic: &[&Body],
    (lock, wanted): (f32, f32),
    hit_speed: f32,
    minds_walls: bool,
) -> f32 {
    let (profile, mut me) = (sim.profile_of(van), van.chassis.shape);
    let (mut speed, grip) = (van.chassis.velocity.dot(me.axis), 0.8 * profile.max_force / profile.mass);
    let mut others: Vec<_> = traffic.iter().map(|car| (car.chassis.shape, car.chassis.velocity)).collect();
    let mut bumps = 0.0f32;
    for left in (1..=STEPS).rev() {
        speed += (wanted - speed).clamp(-grip * STEP, grip * profile.engine_share * STEP);
        let tightest = (grip / (speed * speed).max(1.0)).min(1.0 / profile.turning_radius);
        me = roll(
            &me,
            &Intent { speed, lock: Some(lock.clamp(-tightest, tightest)), ..Intent::default() },
            Mode::Kinematic,
            STEP,
        );
        let soon = f32::from(left) / f32::from(STEPS);
        for ((shape, velocity), car) in others.iter_mut().zip(traffic) {
            if car.state == State::Hunting {
                *velocity = velocity.rotate_towards(me.centre - shape.centre, 1.5 * STEP);
            }
            *shape =
                Shape { centre: shape.centre + *velocity * STEP, axis: velocity.normalize_or(shape.axis), ..*shape };
            let (gap, towards) = me.gap(shape);
            let closing = (me.axis * speed - *velocity).dot(towards);
            if gap < 0.3 && closing > 0.75 * hit_speed {
                return 4.0 + closing / 2.0 + soon;
            }
            if gap < 0.1 && closing > 0.5 {
                bumps = bumps.max(0.6 + soon);
            }
        }
        if minds_walls && sim.town().ground.nearest_solid(&me, 0.0).is_some() {
            (bumps, speed) = (bumps.max(0.5 + 2.0 * soon), 0.0);
        }
    }
    bumps
}
