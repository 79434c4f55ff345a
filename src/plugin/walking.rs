//! The app as the host of a [`Crowd`].

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    Arrived, Car, StateChanged, Streets, Walker,
    sensing::{District, Districts, Senses},
};
use crate::{
    drivers::{Sort, State},
    walkers::{Crowd, Group, Other, Presence, Scene},
};

/// Walkers' ids start here, well above those of entities.
const FIRST_ID: u32 = 1 << 31;
/// Groups that nobody is in any more may outnumber the walkers by this many before they are cleared out.
const SPARE_GROUPS: usize = 256;

type Walkers<'w, 's> = Query<'w, 's, (&'static mut Walker, &'static mut Transform, Option<&'static Name>)>;

/// A walker's numbers. Those within half a percent count as the same, so that random ones do not use up all the groups there can be.
type Gait = ([u32; 4], bool);

fn gait_of(walker: &Walker) -> Gait {
    let numbers = [walker.radius, walker.options.speed, walker.options.slow_distance, walker.jaywalk.unwrap_or(-1.0)];
    (numbers.map(|number| number.to_bits() >> 15), walker.gives_way)
}

/// The crowd behind the [`Walker`]s.
#[derive(Default)]
pub(super) struct Throng {
    crowd: Crowd,
    /// One for each of the crowd's walkers.
    entities: Vec<Entity>,
    indices: EntityHashMap<usize>,
    /// The groups for each gait and hash of a name. They differ in their behaviours.
    groups: HashMap<(Gait, u64), Vec<u16>>,
    /// Whether any walker has behaviours, without which names do not matter.
    has_urges: bool,
}

impl Throng {
    fn group_for(&mut self, walker: &Walker, name: &str) -> u16 {
        let alike = self.groups.entry((gait_of(walker), xxhash_rust::xxh3::xxh3_64(name.as_bytes()))).or_default();
        let groups = self.crowd.groups();
        match alike.iter().find(|&&group| groups[usize::from(group)].behaviours == walker.behaviours) {
            Some(&group) => group,
            None if groups.len() >= usize::from(u16::MAX) => u16::MAX - 1,
            None => *alike.push_mut(self.crowd.add_group(Group {
                name: name.to_lowercase(),
                radius: walker.radius,
                speed: walker.options.speed,
                slow_distance: walker.options.slow_distance,
                give_way: walker.gives_way,
                behaviours: walker.behaviours.clone(),
                jaywalk: walker.jaywalk,
                ..Group::default()
            })),
        }
    }

    /// Makes the crowd match the `present` entities, which the game may have moved, changed or despawned.
    fn take_in(&mut self, present: &[Entity], walkers: &Walkers, streets: &Streets) {
        if self.entities.is_empty() || self.crowd.groups().len() > self.entities.len() + SPARE_GROUPS {
            *self = Self { crowd: Crowd::new(streets.seed, FIRST_ID), ..Self::default() };
        }
        self.has_urges = walkers.iter_many(present).any(|(walker, ..)| !walker.behaviours.is_empty());
        let mut count = 0;
        for (&entity, (walker, transform, name)) in present.iter().filter_map(|it| Some((it, walkers.get(*it).ok()?))) {
            let group = self.group_for(walker, name.filter(|_| self.has_urges).map_or("", Name::as_str));
            let pixels = transform.translation.truncate();
            let index = *self.indices.entry(entity).or_insert_with(|| {
                self.crowd.add(group, pixels / streets.scale);
                self.entities.push(entity);
                self.entities.len() - 1
            });
            let own = &mut self.crowd.walkers_mut()[index];
            if own.position * streets.scale != pixels {
                own.position = pixels / streets.scale;
            }
            (own.group, own.stop_distance) = (group, walker.options.stop_distance);
            own.target = walker.target.map(|target| target / streets.scale);
            count += 1;
        }
        if count < self.entities.len() {
            let kept: EntityHashSet = present.iter().copied().filter(|&entity| walkers.contains(entity)).collect();
            self.crowd.retain(|index| kept.contains(&self.entities[index]));
            self.entities.retain(|entity| kept.contains(entity));
            self.indices = self.entities.iter().copied().zip(0..).collect();
        }
    }
}

/// The body at `index`, as walkers know it. `car` is what drives it, if Jaywalk does.
fn other<'a>(senses: &Senses, index: usize, car: Option<&Car>, name: &'a str) -> Other<'a> {
    let seen = &senses.snapshot.bodies[index];
    let presence = match seen.sort {
        Sort::Car if seen.is_standing() && car.is_some_and(|car| car.state() == State::Parked) => Presence::Fixture,
        Sort::Car => Presence::Vehicle,
        Sort::Fixed => Presence::Fixture,
        Sort::Person => Presence::Person,
    };
    Other {
        id: seen.id,
        name: if seen.is_player { "player" } else { name },
        presence,
        shape: seen.shape,
        velocity: seen.velocity,
        braking: senses.cars.get(index).map_or(0.0, |car| car.braking),
        yields: car.is_some_and(|car| car.profile.brakes_for_player),
    }
}

pub(super) fn walk(
    (streets, time, mut districts): (Res<Streets>, Res<Time>, ResMut<Districts>),
    (mut walkers, cars, names): (Walkers, Query<&Car>, Query<&Name>),
    (mut arrivals, mut changes): (MessageWriter<Arrived>, MessageWriter<StateChanged>),
) {
    for District { senses, throng, .. } in districts.running_mut() {
        senses.snapshot.claimed_crosswalks.clear();
        if senses.walkers.is_empty() {
            continue;
        }
        throng.take_in(&senses.walkers, &walkers, &streets);
        let name_of = |&owner: &Entity| names.get(owner).map(|name| name.to_lowercase()).unwrap_or_default();
        let named: Vec<_> = senses.owners.iter().take_while(|_| throng.has_urges).map(name_of).collect();
        // A player who is a walker does not step aside for themselves.
        let others: Vec<_> = (senses.owners.iter().enumerate())
            .filter(|(_, owner)| !walkers.contains(**owner))
            .map(|(index, &owner)| other(senses, index, cars.get(owner).ok(), named.get(index).map_or("", |it| it)))
            .collect();
        let scene =
            Scene { town: &streets.town, lights: &streets.lights.shown, others: &others, clock: streets.clock(&time) };
        let stood: Vec<_> = throng.crowd.walkers().iter().map(|own| own.state == State::Standing).collect();
        throng.crowd.step(&scene);
        throng.crowd.meet_cars(&scene);
        senses.snapshot.claimed_crosswalks.extend(throng.crowd.claimed_crosswalks());
        for ((own, &entity), stood) in throng.crowd.walkers().iter().zip(&throng.entities).zip(stood) {
            let Ok((mut walker, mut transform, _)) = walkers.get_mut(entity) else { continue };
            let from = std::mem::replace(&mut walker.state, own.state);
            if from != own.state {
                changes.write(StateChanged { entity, from, to: own.state });
            }
            // One who has yet to think about a new target stands too. In a crowd it may have to stop short.
            let (is_near, was_there) = (own.way_left() <= walker.radius, walker.reached == walker.target);
            let has_stopped = own.state == State::Standing && (is_near || !stood);
            // Shuffling on the spot is not a second arrival.
            let stays = was_there && (is_near || own.state == State::Standing);
            let reached = walker.target.filter(|_| has_stopped || stays);
            if std::mem::replace(&mut walker.reached, reached).is_none() && reached.is_some() {
                arrivals.write(Arrived { entity });
            }
            walker.velocity = own.velocity * streets.scale;
            transform.translation = (own.position * streets.scale).extend(transform.translation.z);
        }
    }
}
