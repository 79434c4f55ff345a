//! Drivers on the user's rigid bodies.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use super::{Streets, sensing::Senses};
use crate::{
    drivers::{Clock, Driver, Errand, Profile, Scratch, Seen, Sort, State},
    motion::{Chassis, FRICTION},
    steering::Shape,
};

/// A driver. Its entity faces along its local x axis, and is moved only through `ExternalForce`.
///
/// An entity without a collider gets one from the profile. With your own, forces are scaled to
/// the body's real mass, so that it still drives as it was tuned.
#[derive(Component, Clone, Debug)]
#[require(Transform, RigidBody::Dynamic, ExternalForce, Velocity, GravityScale(0.0))]
pub struct Car {
    /// How it drives. Change it at any time.
    pub profile: Profile,
    /// In pixels.
    route: Vec<Vec2>,
    looped: bool,
    driver: Option<Driver>,
}

impl Car {
    /// A car that wanders the roads.
    pub fn new(profile: Profile) -> Self {
        Self { profile, route: Vec::new(), looped: false, driver: None }
    }

    /// Makes it drive to each pixel position in turn, and then park, or with `looped` start again.
    pub fn with_route(mut self, route: impl IntoIterator<Item = Vec2>, looped: bool) -> Self {
        self.set_route(route, looped);
        self
    }

    /// The same for a car that is under way. An empty route makes it wander.
    pub fn set_route(&mut self, route: impl IntoIterator<Item = Vec2>, looped: bool) {
        (self.route, self.looped, self.driver) = (route.into_iter().collect(), looped, None);
    }

    /// What it is doing, for brake lights and sounds.
    pub fn state(&self) -> State {
        self.driver.as_ref().map_or(State::Parked, |driver| driver.state().0)
    }

    /// Its mind, once it has taken a step: its plan, its intent and its laps.
    pub fn driver(&self) -> Option<&Driver> {
        self.driver.as_ref()
    }
}

/// Cars that are new and have no collider, not even on a child.
type Bare = (Added<Car>, Without<Collider>);

pub(super) fn fit_out(
    cars: Query<(Entity, &Car), Bare>,
    children: Query<&Children>,
    colliders: Query<(), With<Collider>>,
    streets: Res<Streets>,
    mut commands: Commands,
) {
    for (entity, Car { profile, .. }) in
        cars.iter().filter(|(entity, _)| !children.iter_descendants(*entity).any(|child| colliders.contains(child)))
    {
        let half = profile.size() * streets.scale / 2.0;
        let bounce = Restitution { coefficient: profile.bounce, combine_rule: CoefficientCombineRule::Max };
        // The size is in world pixels, whatever scale a sprite has given the entity.
        let collider = (Collider::cuboid(half.x, half.y), ColliderScale::Absolute(Vec2::ONE));
        commands.entity(entity).try_insert((
            collider,
            ColliderMassProperties::Mass(profile.mass),
            Friction::new(FRICTION),
            bounce,
        ));
    }
}

pub(super) fn drive(
    (rapier, streets, senses, time): (ReadRapierContext, Res<Streets>, Res<Senses>, Res<Time>),
    mut cars: Query<(Entity, &mut Car, &RapierRigidBodyHandle, &mut ExternalForce)>,
    (mut step, mut scratch): (Local<u64>, Local<Scratch>),
) -> Result {
    let (rapier, scale, clock) = (rapier.single()?, streets.scale, Clock { step: *step, dt: time.delta_secs() });
    *step += 1;
    for (entity, car, handle, mut applied) in &mut cars {
        let (Car { profile, route, looped, driver }, id) = (car.into_inner(), entity.index_u32());
        let Some(body) = rapier.rigidbody_set.bodies.get(handle.0) else { continue };
        let axis = Vec2::new(body.rotation().re, body.rotation().im);
        let chassis = Chassis {
            shape: Shape::rectangle(body.translation() / scale, axis, profile.size()),
            velocity: body.linvel() / scale,
            spin: body.angvel(),
        };
        let errand = || Errand { places: route.iter().map(|&place| place / scale).collect(), looped: *looped };
        let me = Seen { id, sort: Sort::Car, is_player: false, shape: chassis.shape, velocity: chassis.velocity };
        let intent = driver.get_or_insert_with(|| Driver::new(streets.seed, id, errand())).decide(
            &me,
            profile,
            &*senses,
            clock,
            &mut scratch,
        );
        let effort = chassis.effort(&intent, profile, clock.dt);
        let inertia = body.mass_properties().local_mprops.principal_inertia();
        applied.set_if_neq(ExternalForce {
            force: effort.force * scale * body.mass() / profile.mass,
            torque: effort.torque * inertia / profile.inertia(),
        });
    }
    Ok(())
}
