//! Giving a car the body that its profile and mode call for, and leaving alone what is the game's own.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use super::{Car, CarIntent, Streets};
use crate::{
    drivers::Profile,
    motion::{FRICTION, Mode},
};

/// What the plugin has done to a car's entity.
#[derive(Component, Default)]
pub(super) struct Fitted {
    /// What of the profile it was last fitted for.
    build: Option<Build>,
    /// The entity that got the profile's collider, unless the car has its own.
    hull: Option<Entity>,
    is_kinematic: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Build {
    /// In metres.
    size: Vec2,
    /// In kilograms.
    mass: f32,
    bounce: f32,
}

impl Build {
    pub fn of(profile: &Profile) -> Self {
        Self { size: profile.size(), mass: profile.mass, bounce: profile.bounce }
    }

    /// The size is in world pixels, whatever scale a sprite has given the entity.
    pub fn collider(self, scale: f32) -> impl Bundle {
        let half = self.size * scale / 2.0;
        (Collider::cuboid(half.x, half.y), ColliderScale::Absolute(Vec2::ONE))
    }

    pub fn material(self) -> (ColliderMassProperties, Restitution, Friction) {
        (
            ColliderMassProperties::Mass(self.mass),
            Restitution { coefficient: self.bounce, combine_rule: CoefficientCombineRule::Max },
            // The lower of two, so that it glances off the game's walls as off the sandbox's.
            Friction { coefficient: FRICTION, combine_rule: CoefficientCombineRule::Min },
        )
    }
}

/// Replaces a component, unless the game has made it something other than `old`.
fn renew<C: Component + PartialEq>(hull: &mut EntityWorldMut, old: C, new: C) {
    if hull.get::<C>() == Some(&old) {
        hull.insert(new);
    }
}

pub(super) fn fit_out(
    mut cars: Query<(Entity, &Car, &mut Fitted, &mut RigidBody)>,
    (children, colliders): (Query<&Children>, Query<Has<Sensor>, With<Collider>>),
    streets: Res<Streets>,
    mut commands: Commands,
) {
    for (entity, car, mut fitted, mut body) in &mut cars {
        let (build, is_kinematic) = (Build::of(&car.profile), car.mode != Mode::Force);
        if is_kinematic != fitted.is_kinematic {
            fitted.is_kinematic = is_kinematic;
            *body = if is_kinematic { RigidBody::KinematicPositionBased } else { RigidBody::Dynamic };
        }
        if fitted.build == Some(build) {
            continue;
        }
        let is_solid = |part: Entity| colliders.get(part) == Ok(false);
        match (fitted.build.replace(build), fitted.hull) {
            (None, _) if !is_solid(entity) && !children.iter_descendants(entity).any(is_solid) => {
                // An entity holds one collider, so beside a sensor the hull has to be a child.
                let hull = match colliders.contains(entity) {
                    true => commands.spawn((ChildOf(entity), Transform::default())).id(),
                    false => entity,
                };
                commands.entity(hull).try_insert(build.collider(streets.scale)).try_insert_if_new(build.material());
                fitted.hull = Some(hull);
            }
            (Some(old), Some(hull)) => {
                let (old, new, collider) = (old.material(), build.material(), build.collider(streets.scale));
                commands.entity(hull).queue_silenced(move |mut hull: EntityWorldMut| {
                    hull.insert(collider);
                    renew(&mut hull, old.0, new.0);
                    renew(&mut hull, old.1, new.1);
                });
            }
            _ => {}
        }
    }
}

/// A car without a driver has no throttle, and is a dynamic body whatever its mode was.
pub(super) fn let_go(
    removed: On<Remove, Car>,
    mut cars: Query<(&mut ExternalForce, &mut CarIntent, &mut Fitted, &mut RigidBody)>,
) {
    if let Ok((mut force, mut intent, mut fitted, mut body)) = cars.get_mut(removed.entity) {
        (*force, *intent) = default();
        if std::mem::take(&mut fitted.is_kinematic) {
            *body = RigidBody::Dynamic;
        }
    }
}
