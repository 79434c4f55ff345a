//! Kinematic walkers on the user's transforms.

use bevy::prelude::*;

use super::{Streets, sensing::Senses};
use crate::{
    drivers::Sort,
    motion::hold_off_solids,
    steering::{Circle, Crowding, DEFAULT_STIFFNESS, Separator, Shape, WalkOptions, steer_towards},
};

/// Walks its entity's `Transform` to a target, apart from other walkers and out of walls and
/// colliders. It needs no rigid body. Drivers that brake for the player brake for walkers too.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Walker {
    /// Where it goes, in pixels. Without a target it stands.
    pub target: Option<Vec2>,
    /// Its size, in metres.
    pub radius: f32,
    /// Its speed and distances, in metres.
    pub options: WalkOptions,
    /// Whether it eases off when it presses on those ahead, which brings a large crowd to rest.
    pub gives_way: bool,
    crowding: Crowding,
    velocity: Vec2,
    has_arrived: bool,
}

impl Walker {
    /// A standing walker of this radius in metres, that walks at `speed` m/s.
    pub fn new(radius: f32, speed: f32) -> Self {
        let options = WalkOptions { speed, stop_distance: 0.0, slow_distance: 2.0 * radius };
        Self {
            target: None,
            radius,
            options,
            gives_way: true,
            crowding: Crowding::default(),
            velocity: Vec2::ZERO,
            has_arrived: true,
        }
    }

    /// The same on its way to a pixel position.
    pub fn going_to(self, target: Vec2) -> Self {
        Self { target: Some(target), has_arrived: false, ..self }
    }

    /// How it moved in the last step, in pixels a second.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Whether it was at its target in the last step.
    pub fn has_arrived(&self) -> bool {
        self.has_arrived
    }
}

pub(super) fn walk(
    (streets, senses, time): (Res<Streets>, Res<Senses>, Res<Time>),
    mut walkers: Query<(&mut Walker, &mut Transform)>,
    mut separator: Local<Separator>,
) {
    let (scale, dt, mut circles, mut headings) = (streets.scale, time.delta_secs(), Vec::new(), Vec::new());
    for (mut walker, transform) in &mut walkers {
        let mut position = transform.translation.truncate() / scale;
        let (target, options) = (walker.target.map_or(position, |target| target / scale), walker.options);
        walker.has_arrived = steer_towards(
            &mut position,
            target,
            dt,
            WalkOptions { speed: options.speed * walker.crowding.pace(), ..options },
        );
        circles.push(Circle::new(position, walker.radius));
        headings.push(if walker.gives_way && !walker.has_arrived {
            (target - position).normalize_or_zero()
        } else {
            Vec2::ZERO
        });
    }
    let pushes = separator.pushes(&circles, &headings, dt, DEFAULT_STIFFNESS);
    for (((mut walker, mut transform), circle), push) in walkers.iter_mut().zip(&circles).zip(pushes) {
        let from = transform.translation.truncate();
        let stride = push.crowding.settle(circle.position + push.shift - from / scale, walker.options.speed * dt);
        let mut shape = Shape::circle(from / scale + stride, circle.radius);
        senses.snapshot.body_grid.near(shape.centre, shape.half, |index| {
            let other = &senses.snapshot.bodies[index];
            if let (gap @ ..0.0, towards) = shape.gap(&other.shape)
                && (other.sort != Sort::Person || other.is_player)
            {
                shape.centre += towards * gap;
            }
        });
        let to = hold_off_solids(&shape, from / scale, &streets.town.ground, true) * scale;
        (walker.crowding, walker.velocity) = (push.crowding, (to - from) / dt);
        transform.translation = to.extend(transform.translation.z);
    }
}
