//! The app as the host of a [`Fleet`](crate::drivers::Fleet): deciding, and carrying that out.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_rapier2d::prelude::*;

use super::{
    Arrived, Car, CarIntent, StateChanged, Streets,
    outlines::facing,
    sensing::{District, Districts, Senses, chassis_of},
};
use crate::{
    drivers::{Host, Intent, Profile, Snapshot, Sort},
    motion::{Chassis, Mode},
    roads::{Lights, Town},
};

/// A car that the game keeps below this speed, in m/s, is being held.
const HELD_BELOW: f32 = 1.0;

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
        &self.streets.lights.shown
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

pub(super) fn decide(
    (streets, time, mut districts): (Res<Streets>, Res<Time>, ResMut<Districts>),
    mut cars: Query<(&mut Car, &mut CarIntent)>,
    names: Query<&Name>,
    (mut arrivals, mut changes): (MessageWriter<Arrived>, MessageWriter<StateChanged>),
) {
    for District { senses, fleet, roster, .. } in districts.running_mut() {
        if !senses.driven().iter().all(|&entity| cars.contains(entity)) {
            senses.drop_cars(|entity| cars.contains(entity), fleet);
        }
        if !roster.iter().eq(senses.driven()) {
            *roster = senses.driven().iter().copied().collect();
        }
        let count = roster.len();
        let (mut drivers, mut profiles, mut outputs) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        for ((car, intent), entity) in cars.iter_many_unique_mut(&*roster).zip(senses.driven()) {
            let car = car.into_inner();
            if car.brief(entity.index_u32(), &streets) {
                fleet.dismiss(entity.index_u32());
            }
            let Car { profile, driver: Some(driver), state, .. } = car else { unreachable!("it has been briefed") };
            outputs.push((*entity, intent, state, driver.is_parked()));
            drivers.push(driver);
            profiles.push(&*profile);
        }
        let mut named = HashMap::new();
        if profiles.iter().any(|profile| !profile.behaviours.is_empty()) {
            let all = senses.owners.iter().chain(&senses.walkers);
            named.extend(all.filter_map(|&entity| Some((entity.index_u32(), names.get(entity).ok()?.as_str()))));
        }
        let moving = profiles.iter().zip(&outputs).filter(|(_, (.., is_parked))| !is_parked);
        fleet.muster(moving.map(|(profile, _)| *profile));
        let game = Game { streets: &streets, senses, profiles: &profiles, names: &named };
        fleet.step(&mut drivers, &game, streets.clock(&time), |decisions| {
            outputs.iter_mut().zip(decisions).for_each(|((_, intent, ..), decision)| intent.0 = decision.intent);
        });
        for ((entity, _, state, was_parked), driver) in outputs.into_iter().zip(drivers) {
            let from = std::mem::replace(state, driver.state().0);
            if from != *state {
                changes.write(StateChanged { entity, from, to: *state });
            }
            if driver.is_parked() && !was_parked && !driver.errand().places.is_empty() {
                arrivals.write(Arrived { entity });
            }
        }
    }
}

/// Sets the forces on the cars in force mode.
pub(super) fn push(
    (streets, time, districts): (Res<Streets>, Res<Time>, Res<Districts>),
    mut cars: Query<(&mut Car, &CarIntent, &mut ExternalForce)>,
) {
    for District { senses, .. } in districts.running() {
        for (driven, &entity) in senses.cars.iter().zip(&senses.owners) {
            let Ok((car, intent, mut applied)) = cars.get_mut(entity) else { continue };
            let Car { profile, driver, .. } = car.into_inner();
            let is_held = |own: Intent| intent.speed.abs() < HELD_BELOW && intent.speed != own.speed;
            driver.iter_mut().filter(|driver| is_held(driver.intent())).for_each(|driver| driver.excuse_standing());
            let effort = match driven.mode {
                Mode::Force => driven.chassis.effort(intent, profile, time.delta_secs()),
                _ => default(),
            };
            applied.set_if_neq(ExternalForce {
                force: effort.force * streets.scale * driven.mass / profile.mass,
                torque: effort.torque * driven.inertia / profile.inertia(),
            });
        }
    }
}

/// Moves the cars in the other modes.
pub(super) fn roll(
    (streets, time, mut districts): (Res<Streets>, Res<Time>, ResMut<Districts>),
    mut cars: Query<(&mut Car, &CarIntent, &mut Transform)>,
) {
    for District { senses, roller, .. } in districts.running_mut() {
        if senses.cars.iter().all(|car| car.mode == Mode::Force) {
            continue;
        }
        let intent_of = |entity: Entity| cars.get(entity).map_or(Intent::STILL, |car| car.1.0);
        let driven = senses.cars.iter().zip(&senses.owners).map(|(car, &it)| (car.chassis, intent_of(it), car.mode));
        let loose = senses.snapshot.bodies[senses.cars.len()..].iter().zip(&senses.owners[senses.cars.len()..]);
        let loose = loose.filter(|(seen, owner)| seen.sort != Sort::Fixed && !cars.contains(**owner));
        let mut bodies: Vec<(Chassis, Intent, Mode)> =
            driven.chain(loose.map(|(seen, _)| (chassis_of(seen), Intent::STILL, Mode::Force))).collect();
        roller.step(&mut bodies, |body| (&mut body.0, &body.1, body.2), &streets.town.ground, time.delta_secs());
        for ((Chassis { shape, velocity, .. }, _, mode), &entity) in bodies.into_iter().zip(senses.driven()) {
            if let (Ok((mut car, _, mut transform)), false) = (cars.get_mut(entity), mode == Mode::Force) {
                let moved = facing(shape.centre * streets.scale, shape.axis);
                transform.translation = moved.translation.with_z(transform.translation.z);
                (transform.rotation, car.velocity) = (moved.rotation, velocity);
            }
        }
    }
}
