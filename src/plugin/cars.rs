//! Drivers on the user's rigid bodies.

use bevy::{ecs::entity::UniqueEntityVec, platform::collections::HashMap, prelude::*};
use bevy_rapier2d::prelude::*;

use super::{Streets, sensing::Senses};
use crate::{
    drivers::{Clock, Driver, Errand, Fleet, Host, Profile, Snapshot, State},
    motion::FRICTION,
    roads::{Lights, Town},
};

/// A driver. Its entity faces along its local x axis, and is moved only through `ExternalForce`.
///
/// An entity without a collider gets one from the profile. With your own, forces are scaled to
/// the body's real mass, so that it still drives as it was tuned. A `whom` in a profile's
/// `behaviours` means the entities with that `Name`.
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

/// The app as the host of a [`Fleet`].
struct Game<'a> {
    streets: &'a Streets,
    senses: &'a Senses,
    profiles: &'a [&'a Profile],
    /// By id.
    names: &'a HashMap<u32, &'a str>,
}

impl Host for Game<'_> {
    fn town(&self) -> &Town {
        &self.streets.town
    }
    fn lights(&self) -> &Lights {
        &self.streets.lights
    }
    fn snapshot(&self) -> &Snapshot {
        &self.senses.snapshot
    }
    fn profile(&self, index: usize) -> &Profile {
        self.profiles[index]
    }
    fn name_of(&self, id: u32) -> &str {
        self.names.get(&id).unwrap_or(&"")
    }
    fn player_is_spared(&self) -> bool {
        self.senses.player_is_spared
    }
}

pub(super) fn drive(
    (rapier, streets, senses, time): (ReadRapierContext, Res<Streets>, Res<Senses>, Res<Time>),
    mut cars: Query<(&mut Car, &RapierRigidBodyHandle, &mut ExternalForce)>,
    names: Query<(Entity, &Name)>,
    mut gone: RemovedComponents<Car>,
    (mut step, mut fleet): (Local<u64>, Local<Fleet>),
) -> Result {
    let (rapier, scale, clock) = (rapier.single()?, streets.scale, Clock { step: *step, dt: time.delta_secs() });
    *step += 1;
    gone.read().for_each(|entity| fleet.dismiss(entity.index_u32()));
    let (mut drivers, mut profiles, mut bodies) = (Vec::new(), Vec::new(), Vec::new());
    let entities = UniqueEntityVec::from_iter(senses.cars.iter().map(|car| car.0));
    for ((car, handle, applied), entity) in cars.iter_many_unique_mut(&entities).zip(&entities) {
        let Car { profile, route, looped, driver } = car.into_inner();
        let errand = || Errand { places: route.iter().map(|&place| place / scale).collect(), looped: *looped };
        drivers.push(driver.get_or_insert_with(|| Driver::new(streets.seed, entity.index_u32(), errand())));
        profiles.push(&*profile);
        bodies.push((&rapier.rigidbody_set.bodies[handle.0], applied));
    }
    let has_urges = profiles.iter().any(|profile| !profile.behaviours.is_empty());
    let names =
        names.iter().take_while(|_| has_urges).map(|(entity, name)| (entity.index_u32(), name.as_str())).collect();
    fleet.muster(profiles.iter().copied());
    fleet.step(
        &mut drivers,
        &Game { streets: &streets, senses: &senses, profiles: &profiles, names: &names },
        clock,
        |decisions| {
            for (((body, applied), (_, chassis)), (profile, decision)) in
                bodies.iter_mut().zip(&senses.cars).zip(profiles.iter().zip(decisions))
            {
                let effort = chassis.effort(&decision.intent, profile, clock.dt);
                let inertia = body.mass_properties().local_mprops.principal_inertia();
                applied.set_if_neq(ExternalForce {
                    force: effort.force * scale * body.mass() / profile.mass,
                    torque: effort.torque * inertia / profile.inertia(),
                });
            }
        },
    );
    Ok(())
}
