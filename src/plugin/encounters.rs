//! Finding crashes, near misses and sightings. They go by outlines, so they are the same in every mode.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    Car, Crashed, LostPlayer, NearMiss, SawPlayer, Streets,
    sensing::{District, Districts, Senses},
};
use crate::{
    drivers::{Seen, Signal, Sort, Surroundings, sees},
    roads::Town,
    sim::{Contact, PARTED, touching_gap},
};

/// Metres round a car within which its leeway is measured.
const LOOKOUT: f32 = 4.0;
/// Two that touch with less than this between their velocities, in m/s, were put there and have not crashed.
const AT_REST: f32 = 0.01;
/// A near miss: the metres within which it begins and beyond which it is over, and the least speed between the two in m/s.
const NEAR: f32 = 1.6;
const CLEAR: f32 = 2.6;
const SCARY_SPEED: f32 = 6.0;

/// Two that touch, in order, or one and the town.
type Pair = (Option<Entity>, Option<Entity>);

fn pair(one: Entity, other: Option<Entity>) -> Pair {
    (Some(one).min(other), Some(one).max(other))
}

/// What is remembered of a body from the last step.
#[derive(Clone, Copy, Default)]
struct Trace {
    owner: Option<Entity>,
    /// In metres and m/s.
    centre: Vec2,
    velocity: Vec2,
    /// Metres by which the gaps round it can still close before it needs another look.
    leeway: f32,
}

#[derive(Default)]
pub(super) struct Encounters {
    /// By id.
    traces: Vec<Trace>,
    touching: HashSet<Pair>,
    /// The cars that are passing the player, and whether each has kept clear.
    passing: Vec<(Entity, bool)>,
}

impl Encounters {
    fn trace(&self, seen: &Seen, owner: Entity) -> Trace {
        let known = self.traces.get(seen.id as usize).filter(|trace| trace.owner == Some(owner));
        known.copied().unwrap_or(Trace {
            owner: Some(owner),
            centre: seen.shape.centre,
            velocity: seen.velocity,
            leeway: 0.0,
        })
    }

    fn find_crashes(
        &mut self,
        senses: &Senses,
        is_car: impl Fn(Entity) -> bool,
        streets: &Streets,
        dt: f32,
        crashes: &mut MessageWriter<Crashed>,
    ) {
        let (snapshot, count) = (&senses.snapshot, senses.cars.len());
        let everyone = snapshot.bodies.iter().chain(&snapshot.walkers);
        let furthest = everyone.map(|seen| seen.velocity.length_squared()).fold(0.0, f32::max).sqrt() * dt;
        let (mut touching, mut traces) = (HashSet::new(), Vec::with_capacity(count + 1));
        for (index, (me, &entity)) in snapshot.bodies.iter().zip(&senses.owners).enumerate() {
            if me.sort == Sort::Fixed {
                continue;
            }
            let before = self.trace(me, entity);
            // The player, and the collider of a car that is not its profile's, are looked at in every step.
            let mut leeway = senses.cars.get(index).map_or(0.0, |car| {
                let swing = car.chassis.spin.abs() * dt * me.shape.half.element_sum();
                before.leeway - before.centre.distance(me.shape.centre) - swing - furthest
            });
            if leeway <= 0.0 && (index < count || me.is_player || is_car(entity)) {
                let (touch, mut nearest) = (touching_gap(me.velocity - before.velocity, dt), LOOKOUT);
                let mut test = |other: Option<Entity>, found: (f32, Vec2), its_velocity: Vec2| {
                    nearest = nearest.min(found.0);
                    let was_touching = found.0 < PARTED && self.touching.contains(&pair(entity, other));
                    let is_first_look = (found.0 < touch || was_touching) && touching.insert(pair(entity, other));
                    if is_first_look && !was_touching && before.velocity.distance(its_velocity) > AT_REST {
                        let contact = Contact::between(me.id, None, &me.shape, found, before.velocity - its_velocity);
                        let position = contact.place * streets.scale;
                        crashes.write(Crashed { entity, other, position, speed: contact.speed });
                    }
                };
                if let Some(found) = streets.town.ground.nearest_solid(&me.shape, LOOKOUT) {
                    test(None, found, Vec2::ZERO);
                }
                let bodies = (&snapshot.body_grid, &snapshot.bodies, &senses.owners);
                for (grid, all, owners) in [bodies, (&snapshot.walker_grid, &snapshot.walkers, &senses.walkers)] {
                    grid.near(me.shape.centre, me.shape.extent() + LOOKOUT, |other| {
                        if owners[other] != entity {
                            let its_velocity = self.trace(&all[other], owners[other]).velocity;
                            test(Some(owners[other]), me.shape.gap(&all[other].shape), its_velocity);
                        }
                    });
                }
                // Between corners a gap is measured short, by up to a factor of √2.
                leeway = nearest - 1.5 * PARTED;
            }
            traces.push((me.id as usize, Trace { centre: me.shape.centre, velocity: me.velocity, leeway, ..before }));
        }
        // In reverse, so that of a body's outlines the first is remembered.
        for (id, trace) in traces.into_iter().rev() {
            self.traces.resize(self.traces.len().max(id + 1), Trace::default());
            self.traces[id] = trace;
        }
        self.touching = touching;
    }

    fn find_near_misses(&mut self, senses: &Senses, misses: &mut MessageWriter<NearMiss>) {
        let Some((player, me)) = senses.player() else { return self.passing.clear() };
        let mut around = Vec::new();
        senses.snapshot.body_grid.near(me.shape.centre, me.shape.extent() + CLEAR, |index| {
            let (seen, car) = (&senses.snapshot.bodies[index], senses.owners[index]);
            let gap = me.shape.gap(&seen.shape).0;
            if index < senses.cars.len() && car != player && gap < CLEAR {
                around.push(car);
                let is_fast = !seen.is_standing() && seen.velocity.distance(me.velocity) > SCARY_SPEED;
                if is_fast && gap < NEAR && self.passing.iter().all(|known| known.0 != car) {
                    self.passing.push((car, true));
                }
            }
        });
        for (car, is_clear) in &mut self.passing {
            *is_clear &= !self.touching.contains(&pair(player, Some(*car)));
        }
        let passed = self.passing.extract_if(.., |known| !around.contains(&known.0));
        misses.write_batch(
            passed
                .filter(|&(car, is_clear)| is_clear && senses.driven().contains(&car))
                .map(|(car, _)| NearMiss { car }),
        );
    }
}

/// All that sight depends on.
struct Buildings<'a>(&'a Town);

impl Surroundings for Buildings<'_> {
    fn town(&self) -> &Town {
        self.0
    }
    fn bodies_near(&self, _: Vec2, _: Vec2, _: &mut Vec<Seen>) {}
    fn signal(&self, _: u32) -> Option<&Signal> {
        None
    }
    fn player(&self) -> Option<&Seen> {
        None
    }
}

pub(super) fn report(
    (streets, time, mut districts): (Res<Streets>, Res<Time>, ResMut<Districts>),
    mut cars: Query<&mut Car>,
    (mut crashes, mut misses): (MessageWriter<Crashed>, MessageWriter<NearMiss>),
    (mut sightings, mut losses): (MessageWriter<SawPlayer>, MessageWriter<LostPlayer>),
) {
    for District { senses, encounters, .. } in districts.running_mut() {
        encounters.find_crashes(senses, |entity| cars.contains(entity), &streets, time.delta_secs(), &mut crashes);
        encounters.find_near_misses(senses, &mut misses);
        let player = senses.player().map(|(_, seen)| seen.shape.centre);
        for (me, &entity) in senses.snapshot.bodies.iter().zip(senses.driven()) {
            let Ok(mut car) = cars.get_mut(entity) else { continue };
            let is_in_sight = |place| !me.is_player && sees(&me.shape, &car.profile, place, &Buildings(&streets.town));
            let sees_player = player.is_some_and(is_in_sight);
            match (std::mem::replace(&mut car.sees_player, sees_player), sees_player) {
                (false, true) => _ = sightings.write(SawPlayer { car: entity }),
                (true, false) => _ = losses.write(LostPlayer { car: entity }),
                _ => {}
            }
        }
    }
}
