//! Keeping the streets round the player busy.

use bevy::prelude::*;
use bevy_rapier2d::prelude::RapierContextEntityLink;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Car, Lanes, lanes::PITCH};
use crate::{
    drivers::{Profile, random_stream},
    motion::Mode,
};

/// Steps from one count of the cars to the next.
const COUNT_EVERY: u64 = 16;
/// How much further than `reach` a car goes before it leaves, so that none comes and goes at the edge.
const LINGER: f32 = 1.1;

/// Insert this resource to keep cars round the [`Player`](super::Player). They appear and leave out of sight.
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource, Default)]
pub struct Traffic {
    /// Each new car gets one of these at random. List one twice to make it twice as common.
    pub profiles: Vec<Profile>,
    /// Cars for each kilometre of lane within `reach`. Your own and the level's count too.
    pub cars_per_km: f32,
    /// Metres from the player within which no car appears or leaves: half the diagonal of your view.
    pub sight: f32,
    /// Metres from the player within which there is traffic. It should be a street or two more than `sight`.
    pub reach: f32,
    /// How they move.
    pub mode: Mode,
}

impl Default for Traffic {
    fn default() -> Self {
        Self { profiles: vec![Profile::safe()], cars_per_km: 12.0, sight: 80.0, reach: 150.0, mode: Mode::Force }
    }
}

/// Marks a car that [`Traffic`] spawned and will despawn. Remove it, or the [`Car`], to keep the entity.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Ambient;

pub(super) fn keep_up(
    traffic: Res<Traffic>,
    mut lanes: Lanes,
    ambient: Query<(), (With<Ambient>, With<Car>)>,
    mut commands: Commands,
) {
    let (step, seed) = (lanes.streets.clock.step, lanes.streets.seed);
    let found = lanes.districts.running().find_map(|district| Some((district, district.senses.player()?.1)));
    let Some((district, player)) = found.filter(|_| step % COUNT_EVERY == 1) else { return };
    let (centre, context, senses) = (player.shape.centre, district.context, &district.senses);
    let mut places = lanes.places(centre, traffic.reach);
    let wanted = (places.len() as f32 * PITCH / 1000.0 * traffic.cars_per_km).round() as usize;

    let mut cars: Vec<_> = (senses.cars.iter().zip(senses.driven()))
        .map(|(car, &entity)| (car.chassis.shape.centre.distance(centre), car.chassis.shape.radius(), entity))
        .filter(|&(metres, _, entity)| metres <= traffic.reach * LINGER || ambient.contains(entity))
        .collect();
    cars.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut count = cars.len();
    for (metres, radius, entity) in cars {
        let is_spare = metres > traffic.reach * LINGER || count as f32 > wanted as f32 * LINGER;
        if is_spare && metres - radius > traffic.sight && ambient.contains(entity) {
            commands.entity(entity).try_despawn();
            count -= 1;
        }
    }

    let mut rng = random_stream(seed, "traffic", step as u32);
    places.shuffle(&mut rng);
    for place in places {
        let Some(profile) = traffic.profiles.choose(&mut rng).filter(|_| count < wanted) else { break };
        let is_hidden = place.0.place.distance(centre) - profile.size().length() / 2.0 > traffic.sight;
        if let Some(transform) = is_hidden.then(|| lanes.take(place, profile)).flatten() {
            let car = Car::new(profile.clone()).in_mode(traffic.mode);
            commands.spawn((Ambient, car, transform, RapierContextEntityLink(context)));
            count += 1;
        }
    }
}
