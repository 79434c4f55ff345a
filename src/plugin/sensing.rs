//! The game's bodies, as drivers and walkers know them.

use bevy::{
    ecs::{entity::EntityIndexSet, system::SystemParam},
    prelude::*,
};
use bevy_rapier2d::prelude::*;

use super::{
    Car, Player, Streets, Walker,
    encounters::Encounters,
    outlines::{Fixture, axis_of, outlines},
    walking::Throng,
};
use crate::{
    drivers::{Fleet, Seen, Snapshot, Sort},
    motion::{Chassis, Mode, Roller},
    sim::PERSON_RADIUS,
    steering::Shape,
};

/// Faster than this, in m/s, a player without a body has been teleported.
const TELEPORT_SPEED: f32 = 100.0;
/// Metres by which a car's collider may differ from its profile's outline and count as that.
const SAME_SIZE: f32 = 0.01;

/// All that goes on in one Rapier context. Bodies in different ones pass through each other, so they mind nothing of each other.
pub(super) struct District {
    pub context: Entity,
    pub is_running: bool,
    pub senses: Senses,
    pub fleet: Fleet,
    /// Its cars as a set, so that they can be borrowed all at once.
    pub roster: EntityIndexSet,
    pub roller: Roller,
    pub throng: Throng,
    pub encounters: Encounters,
    /// The edition of the streets that all of that knows.
    edition: u32,
}

/// One for each Rapier context.
#[derive(Resource, Default)]
pub(super) struct Districts(pub Vec<District>);

impl Districts {
    pub fn running(&self) -> impl Iterator<Item = &District> {
        self.0.iter().filter(|district| district.is_running)
    }

    pub fn running_mut(&mut self) -> impl Iterator<Item = &mut District> {
        self.0.iter_mut().filter(|district| district.is_running)
    }

    fn of(&mut self, context: Entity, edition: u32) -> &mut District {
        let known = self.0.iter().position(|district| district.context == context).unwrap_or(self.0.len());
        if known == self.0.len() {
            let (is_running, senses, fleet, roster, roller, throng, encounters) = default();
            self.0.push(District { context, is_running, senses, fleet, roster, roller, throng, encounters, edition });
        }
        &mut self.0[known]
    }
}

/// A car that is driven in this step.
pub(super) struct Driven {
    pub chassis: Chassis,
    pub mode: Mode,
    /// Its body's mass and inertia, in Rapier's units.
    pub mass: f32,
    pub inertia: f32,
    /// How quickly it is slowing down, in m/s².
    pub braking: f32,
}

/// The world at the start of a step, in metres.
#[derive(Default)]
pub(super) struct Senses {
    pub snapshot: Snapshot,
    /// The entity of each of its bodies, and of each of its walkers.
    pub owners: Vec<Entity>,
    pub walkers: Vec<Entity>,
    /// The cars that come first among its bodies.
    pub cars: Vec<Driven>,
    pub player_is_spared: bool,
    /// By the index of a collider's handle.
    fixtures: Vec<Option<Fixture>>,
}

impl Senses {
    /// The entities of the cars.
    pub fn driven(&self) -> &[Entity] {
        &self.owners[..self.cars.len()]
    }

    pub fn player(&self) -> Option<(Entity, Seen)> {
        self.snapshot.player.map(|index| (self.owners[index], self.snapshot.bodies[index]))
    }

    /// The cars and the player.
    pub fn actors(&self) -> impl Iterator<Item = Chassis> {
        self.cars.iter().map(|car| car.chassis).chain(self.player().map(|(_, seen)| chassis_of(&seen)))
    }

    /// Forgets the cars that have gone since they were sensed.
    pub fn drop_cars(&mut self, keeps: impl Fn(Entity) -> bool, fleet: &mut Fleet) {
        for index in (0..self.cars.len()).rev() {
            if !keeps(self.owners[index]) {
                self.cars.remove(index);
                self.owners.remove(index);
                fleet.dismiss(self.snapshot.bodies.remove(index).id);
            }
        }
        self.snapshot.player = self.snapshot.bodies.iter().position(|seen| seen.is_player);
        self.snapshot.sort();
    }

    fn add(&mut self, entity: Entity, shape: Shape, velocity: Vec2, player: Option<&Player>) {
        if let Some(player) = player.filter(|_| self.snapshot.player.is_none()) {
            (self.snapshot.player, self.player_is_spared) = (Some(self.owners.len()), player.is_spared);
        }
        let sort = if player.is_some() && shape.round { Sort::Person } else { Sort::Car };
        self.snapshot.bodies.push(Seen { id: entity.index_u32(), sort, is_player: player.is_some(), shape, velocity });
        self.owners.push(entity);
    }
}

pub(super) fn chassis_of(seen: &Seen) -> Chassis {
    Chassis { shape: seen.shape, velocity: seen.velocity, spin: 0.0 }
}

type Link = Option<&'static RapierContextEntityLink>;
type CarParts = (Entity, &'static mut Car, &'static Transform, &'static RapierRigidBodyHandle, Link);

#[derive(SystemParam)]
pub(super) struct Eyes<'w, 's> {
    streets: Res<'w, Streets>,
    time: Res<'w, Time>,
    cars: Query<'w, 's, CarParts, Without<RigidBodyDisabled>>,
    walkers: Query<'w, 's, (Entity, &'static Walker, &'static Transform, Link), Without<RigidBodyDisabled>>,
    players: Query<'w, 's, (Entity, &'static Player, &'static GlobalTransform, Link), Without<RigidBodyDisabled>>,
    solids: Query<'w, 's, (), (With<Collider>, Without<Sensor>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
}

#[derive(bevy::ecs::query::QueryData)]
pub(super) struct Context {
    entity: Entity,
    bodies: &'static RapierRigidBodySet,
    colliders: &'static RapierContextColliders,
    configuration: &'static RapierConfiguration,
    is_default: Has<DefaultRapierContext>,
}

impl ContextItem<'_, '_> {
    fn holds(&self, link: Option<&RapierContextEntityLink>) -> bool {
        link.map_or(self.is_default, |link| link.0 == self.entity)
    }
}

impl Eyes<'_, '_> {
    fn cars(&mut self, context: &ContextItem, senses: &mut Senses) {
        let (scale, dt) = (self.streets.scale, self.time.delta_secs());
        for (entity, mut car, transform, handle, _) in self.cars.iter_mut().filter(|car| context.holds(car.4)) {
            let Some(body) = context.bodies.bodies.get(handle.0) else { continue };
            let (centre, axis, velocity) = match car.mode {
                Mode::Force => {
                    (body.translation(), Vec2::new(body.rotation().re, body.rotation().im), body.linvel() / scale)
                }
                _ => (transform.translation.truncate(), axis_of(transform), car.velocity),
            };
            let shape = Shape::rectangle(centre / scale, axis, car.profile.size());
            let before = std::mem::replace(&mut car.velocity, velocity);
            senses.cars.push(Driven {
                chassis: Chassis { shape, velocity, spin: body.angvel() },
                mode: car.mode,
                mass: body.mass(),
                inertia: body.mass_properties().local_mprops.principal_inertia(),
                braking: (before.length() - velocity.length()) / dt,
            });
            senses.add(entity, shape, velocity, self.players.get(entity).ok().map(|player| player.1));
        }
    }

    /// The velocity of a player whom Rapier does not move, from where they were a step ago.
    fn stride(&self, before: Option<Vec2>, now: Vec2) -> Vec2 {
        let velocity = before.map(|before| (now - before) / self.time.delta_secs());
        velocity.filter(|velocity| velocity.length() < TELEPORT_SPEED).unwrap_or_default()
    }

    fn colliders(&self, context: &ContextItem, player_was: Option<Vec2>, senses: &mut Senses) {
        let (scale, ground) = (self.streets.scale, &self.streets.town.ground);
        let solid = context.colliders.colliders.iter().filter(|(_, it)| it.is_enabled() && !it.is_sensor());
        for (handle, collider) in solid {
            let body = collider.parent().and_then(|handle| context.bodies.bodies.get(handle));
            let part = Entity::from_bits(collider.user_data as u64);
            let entity = body.map_or(part, |body| Entity::from_bits(body.user_data as u64));
            // A car is there already, unless its collider is another size.
            let own_size = self.cars.get(entity).ok().map(|car| car.1.profile.size() * scale / 2.0);
            let cuboid = collider.shape().as_cuboid().map(|cuboid| cuboid.half_extents);
            if own_size.zip(cuboid).is_some_and(|(own, half)| own.abs_diff_eq(half, SAME_SIZE * scale)) {
                if let Ok((_, player, ..)) = self.players.get(part)
                    && part != entity
                    && let Some(index) = senses.driven().iter().position(|&car| car == entity)
                {
                    senses.snapshot.bodies[index].is_player = true;
                    (senses.snapshot.player, senses.player_is_spared) = (Some(index), player.is_spared);
                }
                continue;
            }
            // Rapier hears only after this step of what has just been despawned.
            if !self.solids.contains(part) {
                continue;
            }
            let family = || [part].into_iter().chain(self.parents.iter_ancestors(part));
            let velocity = body.filter(|body| !body.is_fixed()).map(|body| body.linvel() / scale);
            if let Some((marked, player, ..)) = family().find_map(|member| self.players.get(member).ok()) {
                let (entity, mut velocity) = (if body.is_some() { entity } else { marked }, velocity);
                outlines(collider.shape(), collider.position(), scale, &mut |shape| {
                    let was = player_was.filter(|_| senses.snapshot.player.is_none());
                    let velocity = *velocity.get_or_insert_with(|| self.stride(was, shape.centre));
                    senses.add(entity, shape, velocity, Some(player));
                });
            } else if family().any(|member| self.walkers.contains(member)) {
                // It is known by its radius.
            } else if let Some(velocity) = velocity {
                outlines(collider.shape(), collider.position(), scale, &mut |it| {
                    senses.add(entity, it, velocity, None)
                });
            } else {
                let slot = handle.into_raw_parts().0 as usize;
                senses.fixtures.resize_with(senses.fixtures.len().max(slot + 1), || None);
                senses.fixtures[slot].take_if(|known| !known.is_of(collider));
                let fixture = senses.fixtures[slot].get_or_insert_with(|| Fixture::new(collider, ground, scale));
                senses.snapshot.bodies.extend(fixture.outlines.iter().copied().map(Seen::fixed));
                senses.owners.resize(senses.snapshot.bodies.len(), entity);
            }
        }
    }

    fn people(&self, context: &ContextItem, player_was: Option<Vec2>, senses: &mut Senses) {
        let scale = self.streets.scale;
        for (entity, player, transform, _) in self.players.iter().filter(|player| context.holds(player.3)) {
            let mut family = [entity].into_iter().chain(self.children.iter_descendants(entity));
            if !self.cars.contains(entity) && !family.any(|member| self.solids.contains(member)) {
                let place = transform.translation().truncate() / scale;
                senses.add(entity, Shape::circle(place, PERSON_RADIUS), self.stride(player_was, place), Some(player));
            }
        }
        for (entity, walker, transform, _) in self.walkers.iter().filter(|walker| context.holds(walker.3)) {
            senses.walkers.push(entity);
            senses.snapshot.walkers.push(Seen {
                id: entity.index_u32(),
                sort: Sort::Person,
                is_player: false,
                shape: Shape::circle(transform.translation.truncate() / scale, walker.radius),
                velocity: walker.velocity() / scale,
            });
        }
    }
}

pub(super) fn look(contexts: Query<Context>, mut eyes: Eyes, mut districts: ResMut<Districts>) {
    let edition = eyes.streets.edition;
    districts.0.retain(|district| district.edition == edition && contexts.contains(district.context));
    for context in &contexts {
        let District { senses, fleet, is_running, .. } = districts.of(context.entity, edition);
        *is_running = context.configuration.physics_pipeline_active;
        if !*is_running {
            continue;
        }
        let (driven, player_was) = (senses.driven().to_vec(), senses.player().map(|(_, seen)| seen.shape.centre));
        senses.snapshot.player = None;
        senses.snapshot.bodies.clear();
        senses.snapshot.walkers.clear();
        senses.owners.clear();
        senses.walkers.clear();
        senses.cars.clear();
        eyes.cars(&context, senses);
        eyes.colliders(&context, player_was, senses);
        eyes.people(&context, player_was, senses);
        senses.snapshot.sort();
        if driven != senses.driven() {
            let is_gone = |entity: &Entity| !eyes.cars.get(*entity).is_ok_and(|car| context.holds(car.4));
            driven.into_iter().filter(is_gone).for_each(|entity| fleet.dismiss(entity.index_u32()));
        }
    }
}
