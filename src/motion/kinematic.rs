//! Moving without physics.

use glam::Vec2;

use super::{Chassis, Mode};
use crate::{
    drivers::Intent,
    map::Ground,
    steering::{Circle, DEFAULT_STIFFNESS, Separator, Shape, WalkOptions, steer_naively, steer_towards},
};

/// Moves all the bodies that are not in force mode. It holds only memory to reuse.
#[derive(Default)]
pub(crate) struct Roller {
    separator: Separator,
    circles: Vec<Circle>,
}

impl Roller {
    /// Each rolls, then there is one separation, and then the walls have their say. Those in force mode only stand in the way.
    pub fn step<B>(
        &mut self,
        bodies: &mut [B],
        parts: impl Fn(&mut B) -> (&mut Chassis, &Intent, Mode),
        ground: &Ground,
        dt: f32,
    ) {
        let Self { separator, circles } = self;
        circles.clear();
        let mut starts = Vec::with_capacity(bodies.len());
        for (chassis, intent, mode) in bodies.iter_mut().map(&parts) {
            starts.push(chassis.shape.centre);
            if mode != Mode::Force {
                let rolled = roll(&chassis.shape, intent, mode, dt);
                (chassis.spin, chassis.shape) = (chassis.shape.axis.perp_dot(rolled.axis) / dt, rolled);
            }
            if mode != Mode::Naive {
                let (centres, radius) = chassis.shape.circles();
                circles.extend(centres.map(|position| Circle { position, radius, fixed: mode == Mode::Force }));
            }
        }
        let posts = ground.obstacles().iter().filter(|shape| shape.round);
        circles.extend(posts.map(|shape| Circle::fixed(shape.centre, shape.half.x)));

        let mut pushes = separator.pushes(circles, &[], dt, DEFAULT_STIFFNESS).iter();
        for ((chassis, _, mode), start) in bodies.iter_mut().map(&parts).zip(starts) {
            if mode != Mode::Naive {
                // The pushes between one car's own circles cancel.
                chassis.shape.centre +=
                    pushes.by_ref().take(chassis.shape.circles().0.len()).map(|push| push.shift).sum::<Vec2>();
            }
            if mode != Mode::Force {
                chassis.shape.centre = hold_off_solids(&chassis.shape, start, ground, true);
                chassis.velocity = (chassis.shape.centre - start) / dt;
            }
        }
    }
}

/// Where a car is after one step on `intent`. It has no momentum, and at once faces where it goes.
#[inline]
pub fn roll(shape: &Shape, intent: &Intent, mode: Mode, dt: f32) -> Shape {
    if let Some(lock) = intent.lock {
        let rolled = shape.after_arc(Vec2::from_angle(lock * intent.speed * dt / 2.0), intent.speed * dt);
        return Shape { axis: rolled.axis.normalize(), ..rolled };
    }
    let (mut centre, options) = (shape.centre, WalkOptions { speed: intent.speed, ..WalkOptions::default() });
    let step = if mode == Mode::Naive { steer_naively } else { steer_towards };
    step(&mut centre, intent.target, dt, options);
    let axis = if intent.speed > 0.0 { (intent.target - shape.centre).normalize_or(shape.axis) } else { shape.axis };
    Shape { centre, axis, ..*shape }
}

/// Where the centre of `shape` ends up, having come from `from`, once walls and obstacles have
/// had their say. Long moves are taken in pieces, so that nothing gets through a wall.
///
/// Round obstacles are left out unless `all_solids` is set, because separation sees to those.
#[inline(never)]
pub fn hold_off_solids(shape: &Shape, from: Vec2, ground: &Ground, all_solids: bool) -> Vec2 {
    let (stride, mut is_near) = (shape.centre - from, false);
    ground.solids_near(from + stride / 2.0, stride.abs() / 2.0 + shape.extent(), |_| is_near = true);
    if !is_near {
        return shape.centre;
    }
    let pieces = (stride.length() / shape.half.min_element()).ceil().clamp(1.0, 512.0);
    let mut body = Shape { centre: from, ..*shape };
    for _ in 0..pieces as u16 {
        body.centre += stride / pieces;
        // Deepest first, so that the seam between two wall tiles does not catch it.
        for _ in 0..3 {
            let mut deepest = (-1e-4, Vec2::ZERO);
            ground.solids_near(body.centre, body.extent(), |solid| {
                let found = body.gap(&solid);
                if found.0 < deepest.0 && (all_solids || !solid.round) {
                    deepest = found;
                }
            });
            if deepest.1 == Vec2::ZERO {
                break;
            }
            body.centre += deepest.1 * deepest.0;
        }
    }
    // Squeezed between solids it may have been pushed into a building; then it stays where it was.
    let is_walled_in = |place| ground.tiles.at(place) == crate::map::Tile::Building;
    if is_walled_in(body.centre) && !is_walled_in(from) { from } else { body.centre }
}
