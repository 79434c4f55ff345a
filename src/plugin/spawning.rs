//! Turning a level into entities.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use super::{Car, Eased, Player, Streets, Walker, fitting::Build, lanes::Promised, outlines::facing};
use crate::{
    level::Level,
    motion::FRICTION,
    sim::{PERSON_MASS, Role, Sim},
};

/// Marks what goes when the next level is spawned. Add it to your own scenery, or remove it from what should stay.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct FromLevel;

/// A building, an obstacle or the frame round the map, spawned from a level with its collider.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct Wall {
    /// In pixels.
    pub size: Vec2,
    /// Whether it is a circle.
    pub is_round: bool,
}

/// The index of a car's profile, or of a walker's crowd, in the level.
#[derive(Component)]
struct Origin(usize);

/// A command that replaces the present level: `commands.queue(SpawnLevel(level))`.
///
/// It spawns each [`Wall`], [`TrafficLight`](super::TrafficLight), [`Car`] and [`Walker`] where the sandbox
/// starts it, and the [`Player`] as a dynamic body for you to move. Cars and walkers get the `Name` of their
/// profile or crowd. Nothing has a sprite.
pub struct SpawnLevel(pub Level);

impl Command for SpawnLevel {
    type Out = ();

    fn apply(self, world: &mut World) {
        let old: Vec<_> =
            world.query_filtered::<Entity, Or<(With<FromLevel>, With<super::Ambient>)>>().iter(world).collect();
        for entity in old {
            // It may have gone with its parent.
            world.try_despawn(entity).ok();
        }
        world.insert_resource(Promised::default());
        world.resource_mut::<Streets>().adopt(&self.0);
        let streets = world.resource::<Streets>().clone();
        let (sim, scale) = (Sim::new(&self.0.setup, streets.seed), streets.scale);
        for (solid, collider) in streets.solids().zip(streets.colliders()) {
            let wall = Wall { size: solid.half * 2.0, is_round: solid.round };
            world.spawn((FromLevel, wall, collider, Friction::new(FRICTION)));
        }
        for light in streets.traffic_lights() {
            world.spawn((FromLevel, light));
        }
        for (id, body) in (0..).zip(sim.bodies()) {
            let ((name, profile), shape) = (&sim.profiles()[body.profile], body.chassis.shape);
            let start =
                (FromLevel, facing(shape.centre * scale, shape.axis), Velocity::linear(body.chassis.velocity * scale));
            world.resource_mut::<Promised>().add(shape, &streets);
            if let Some(driver) = sim.driver(id).filter(|_| body.role == Role::Car) {
                let car = Car::with_driver(profile.clone(), driver, &streets).in_mode(body.mode);
                world.spawn((start, car, Name::new(name.clone()), Origin(body.profile)));
                continue;
            }
            let player = (
                start,
                Player::default(),
                Name::new("player"),
                RigidBody::Dynamic,
                GravityScale(0.0),
                Eased::default(),
            );
            if shape.round {
                let ball = (Collider::ball(shape.half.x * scale), ColliderMassProperties::Mass(PERSON_MASS));
                world.spawn((player, ball, LockedAxes::ROTATION_LOCKED));
            } else {
                world.spawn((player, Build::of(profile).collider(scale), Build::of(profile).material()));
            }
        }
        for own in sim.crowd().walkers() {
            let group = sim.crowd().group_of(own);
            let mut walker = Walker::like(group);
            (walker.target, walker.options.stop_distance) = (own.target.map(|it| it * scale), own.stop_distance);
            let start = (FromLevel, facing(own.position * scale, Vec2::X), Origin(own.group.into()));
            world.spawn((start, walker, Name::new(group.name.clone())));
        }
    }
}

/// Gives what has been spawned the profiles, lights and crowds of `level`, which the present one can become.
pub(super) fn retune(world: &mut World, level: &Level) {
    let setup = &level.setup;
    for (mut car, origin) in world.query_filtered::<(&mut Car, &Origin), With<FromLevel>>().iter_mut(world) {
        setup.profiles.get(origin.0).into_iter().for_each(|(_, profile)| car.profile.clone_from(profile));
    }
    for (mut walker, origin) in world.query_filtered::<(&mut Walker, &Origin), With<FromLevel>>().iter_mut(world) {
        if let Some(crowd) = setup.crowds.get(origin.0) {
            (walker.options.speed, walker.behaviours) = (crowd.group.speed, crowd.group.behaviours.clone());
        }
    }
    let mut streets = world.resource_mut::<Streets>();
    streets.lights.timed = setup.lights.clone();
    streets.rewire_lights();
}
