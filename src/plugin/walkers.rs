//! Kinematic walkers on the user's transforms, moved by the sandbox's own [`Crowd`].

use bevy::{platform::collections::HashMap, prelude::*};

use super::{Car, Streets, sensing::Senses};
use crate::{
    drivers::{Clock, Seen, Sort, State},
    steering::WalkOptions,
    walkers::{Crowd, Group, Other, Presence, Scene},
};

/// Walkers' ids start here, well above those of entities.
const FIRST_ID: u32 = 1 << 31;
/// Groups that nobody is in any more may outnumber the walkers by this many before they are cleared out.
const SPARE_GROUPS: usize = 256;

/// Walks its entity's `Transform` to a target: round walls, fixed colliders and other walkers, and
/// out of the way of cars. It needs no rigid body. Drivers that brake for the player brake for walkers too.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Walker {
    /// Where it goes, in pixels. Without a target it stands.
    pub target: Option<Vec2>,
    /// Its size, in metres.
    pub radius: f32,
    /// Its speed and distances, in metres.
    pub options: WalkOptions,
    /// Whether it finds its way and minds others. If not, it walks straight, by the two plain rules.
    pub gives_way: bool,
    velocity: Vec2,
    state: State,
}

impl Walker {
    /// A standing walker of this radius in metres, that walks at `speed` m/s.
    pub fn new(radius: f32, speed: f32) -> Self {
        let options = WalkOptions { speed, stop_distance: 0.0, slow_distance: 2.0 * radius };
        Self { target: None, radius, options, gives_way: true, velocity: Vec2::ZERO, state: State::Standing }
    }

    /// The same on its way to a pixel position.
    pub fn going_to(self, target: Vec2) -> Self {
        Self { target: Some(target), state: State::Walking, ..self }
    }

    /// How it moved in the last step, in pixels a second.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Whether it was at its target in the last step.
    pub fn has_arrived(&self) -> bool {
        self.state == State::Standing
    }

    /// What it is doing, to choose an animation by: [`State::Fallen`] after a car has hit it.
    pub fn state(&self) -> State {
        self.state
    }
}

/// The crowd behind the [`Walker`]s.
#[derive(Default)]
pub(super) struct Host {
    crowd: Crowd,
    /// One for each of the crowd's walkers.
    entities: Vec<Entity>,
    indices: HashMap<Entity, usize>,
    /// The group for each set of a walker's settings.
    groups: HashMap<([u32; 3], bool), u16>,
}

impl Host {
    fn group_for(&mut self, walker: &Walker) -> u16 {
        let (radius, WalkOptions { speed, slow_distance, .. }, give_way) =
            (walker.radius, walker.options, walker.gives_way);
        // Settings within half a percent share a group, so that random ones do not use up all there can be.
        let key = [radius, speed, slow_distance].map(|number| number.to_bits() >> 15);
        let (crowd, group) = (&mut self.crowd, || Group { radius, speed, slow_distance, give_way, ..Group::default() });
        *self.groups.entry((key, give_way)).or_insert_with(|| match crowd.groups().len() {
            count if count < usize::from(u16::MAX) => crowd.add_group(group()),
            _ => u16::MAX - 1,
        })
    }

    /// Makes the crowd match the entities, whose users may have moved, changed or despawned them.
    fn take_in(&mut self, walkers: &Query<(Entity, &mut Walker, &mut Transform)>, streets: &Streets) {
        if self.entities.is_empty() || self.groups.len() > self.entities.len() + SPARE_GROUPS {
            *self = Self { crowd: Crowd::new(streets.seed, FIRST_ID), ..Self::default() };
        }
        if !self.entities.iter().all(|&entity| walkers.contains(entity)) {
            self.crowd.retain(|index| walkers.contains(self.entities[index]));
            self.entities.retain(|&entity| walkers.contains(entity));
            self.indices = self.entities.iter().copied().zip(0..).collect();
        }
        for (entity, walker, transform) in walkers {
            let (group, position) = (self.group_for(walker), transform.translation.truncate() / streets.scale);
            let index = *self.indices.entry(entity).or_insert_with(|| {
                self.crowd.add(group, position);
                self.entities.push(entity);
                self.entities.len() - 1
            });
            let own = &mut self.crowd.walkers_mut()[index];
            (own.group, own.position, own.stop_distance) = (group, position, walker.options.stop_distance);
            own.target = walker.target.map(|target| target / streets.scale);
        }
    }
}

/// `driver` is what drives it, if Jaywalk does.
fn other(seen: &Seen, driver: Option<&Car>) -> Option<Other<'static>> {
    let presence = match seen.sort {
        Sort::Car if seen.is_standing() && driver.is_some_and(|car| car.state() == State::Parked) => Presence::Fixture,
        Sort::Car => Presence::Vehicle,
        Sort::Fixed => Presence::Fixture,
        Sort::Person if seen.is_player => Presence::Person,
        Sort::Person => return None,
    };
    Some(Other {
        id: seen.id,
        name: "",
        presence,
        shape: seen.shape,
        velocity: seen.velocity,
        braking: 0.0,
        yields: driver.is_some_and(|car| car.profile.brakes_for_player),
    })
}

pub(super) fn walk(
    (streets, mut senses, time): (Res<Streets>, ResMut<Senses>, Res<Time>),
    mut walkers: Query<(Entity, &mut Walker, &mut Transform)>,
    cars: Query<&Car>,
    (mut host, mut steps): (Local<Host>, Local<u64>),
) {
    // Counted as for the cars, so that both see the same lights.
    let step = *steps;
    *steps += 1;
    senses.snapshot.claimed_crosswalks.clear();
    if walkers.is_empty() {
        return;
    }
    host.take_in(&walkers, &streets);
    let driver = |index: usize| cars.get(senses.cars.get(index)?.0).ok();
    let others: Vec<_> =
        senses.snapshot.bodies.iter().enumerate().filter_map(|(index, seen)| other(seen, driver(index))).collect();
    let scene = Scene {
        town: &streets.town,
        lights: &streets.lights,
        others: &others,
        clock: Clock { step, dt: time.delta_secs() },
    };
    host.crowd.step(&scene);
    host.crowd.meet_cars(&scene);
    senses.snapshot.claimed_crosswalks.extend(host.crowd.claimed_crosswalks());
    for (own, &entity) in host.crowd.walkers().iter().zip(&host.entities) {
        if let Ok((_, mut walker, mut transform)) = walkers.get_mut(entity) {
            (walker.velocity, walker.state) = (own.velocity * streets.scale, own.state);
            transform.translation = (own.position * streets.scale).extend(transform.translation.z);
        }
    }
}
