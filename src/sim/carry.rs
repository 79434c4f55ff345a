//! Carrying traffic over into a town that has been changed under it.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;

use super::{CarSetup, Setup, Sim, placement};
use crate::{
    drivers::Errand,
    map::{Ground, TileMap},
    steering::Shape,
};

/// Metres within which a place is the same after it has been shifted.
const SAME_PLACE: f32 = 0.01;

/// A running simulation, and how it lies in the changed town.
struct Earlier<'a> {
    sim: &'a Sim,
    setup: &'a Setup,
    /// Metres by which everything has moved.
    shift: Vec2,
}

impl Earlier<'_> {
    /// `car` where the body with this id is now, with what is left of that one's route, if there is room for it.
    fn resumed(&self, id: usize, car: &CarSetup, ground: &Ground) -> Option<CarSetup> {
        let (chassis, driver) = (&self.sim.bodies.get(id)?.chassis, self.sim.driver(id as u32)?);
        let shape = Shape { centre: chassis.shape.centre + self.shift, ..chassis.shape };
        let (errand, reached) = (driver.errand(), driver.places_reached());
        let left = (reached..reached + errand.places.len() as u32).map_while(|reached| errand.place(reached));
        let places: Vec<_> = left.map(|place| place + self.shift).collect();
        // Touching a wall is no reason to start again, but being inside a new one is.
        let has_room = ground.nearest_solid(&shape, -shape.half.y / 2.0).is_none();
        has_room.then(|| CarSetup {
            position: shape.centre,
            axis: shape.axis,
            speed: chassis.velocity.dot(shape.axis),
            is_parked: car.is_parked || places.is_empty() && !car.errand.places.is_empty(),
            errand: Errand { places: places.into(), looped: errand.looped },
            ..car.clone()
        })
    }

    /// The `[[car]]`s of `setup`. One that has been changed starts again.
    fn cars(&self, setup: &Setup) -> Vec<CarSetup> {
        let is_at = |old: &Vec2, new: &Vec2| (*old + self.shift).distance(*new) < SAME_PLACE;
        let is_same = |old: &CarSetup, new: &CarSetup| {
            is_at(&old.position, &new.position)
                && old.errand.places.len() == new.errand.places.len()
                && old.errand.places.iter().zip(&*new.errand.places).all(|(old, new)| is_at(old, new))
                && (old.axis, old.is_parked, old.errand.looped) == (new.axis, new.is_parked, new.errand.looped)
        };
        // After a deletion, the rest have moved up by one.
        let resumed = |(index, car): (usize, &CarSetup)| {
            let id = (index..index + 2).find(|&id| self.setup.cars.get(id).is_some_and(|old| is_same(old, car)));
            id.and_then(|id| self.resumed(id, car, &setup.town.ground)).unwrap_or_else(|| car.clone())
        };
        setup.cars.iter().enumerate().map(resumed).collect()
    }

    /// The `[[traffic]]` of `setup`. A car whose road has gone starts again, somewhere free.
    fn traffic(&self, setup: &Setup) -> Vec<CarSetup> {
        let (ground, mut ids) = (&setup.town.ground, BTreeMap::<_, VecDeque<_>>::new());
        let others = self.sim.bodies.iter().enumerate().skip(self.setup.cars.len());
        for (id, body) in others.filter(|(_, body)| body.role == super::Role::Car) {
            ids.entry(body.profile).or_default().push_back(id);
        }
        let fresh: Vec<_> = placement::place_traffic(setup, self.sim.seed).collect();
        let is_on_road = |car: &CarSetup| ground.tiles.at(car.position).is_road();
        let kept: Vec<_> = (fresh.iter())
            .map(|car| self.resumed(ids.get_mut(&car.profile)?.pop_front()?, car, ground).filter(is_on_road))
            .collect();
        let taken = Ground::new(TileMap::default(), kept.iter().flatten().map(|car| setup.outline(car)).collect());
        let mut free = fresh.iter().filter(|car| taken.nearest_solid(&setup.outline(car), 0.0).is_none());
        let mut anew = |car: &CarSetup| {
            let spot = free.next().unwrap_or(car);
            CarSetup { position: spot.position, axis: spot.axis, ..car.clone() }
        };
        kept.into_iter().zip(&fresh).map(|(kept, car)| kept.unwrap_or_else(|| anew(car))).collect()
    }

    /// Puts the walkers of each unchanged crowd where they were.
    fn walkers(&self, sim: &mut Sim, setup: &Setup) {
        let mut places = vec![VecDeque::new(); self.setup.crowds.len()];
        for walker in self.sim.crowd.walkers() {
            places.get_mut(usize::from(walker.group)).into_iter().for_each(|own| own.push_back(walker.position));
        }
        for walker in sim.crowd.walkers_mut() {
            let (group, crowd) = (usize::from(walker.group), &setup.crowds[usize::from(walker.group)]);
            // Growing the map moves all of a crowd's places, and changes nothing else.
            let may_differ = crowd.group.strolls() || self.shift != Vec2::ZERO;
            let is_same =
                self.setup.crowds.get(group).is_some_and(|old| old == crowd || may_differ && old.group == crowd.group);
            let place = places.get_mut(group).and_then(VecDeque::pop_front).map(|place| place + self.shift);
            let has_room = |place: &Vec2| setup.town.ground.nearest_solid(&Shape::circle(*place, 0.0), 0.0).is_none();
            walker.position = place.filter(|place| is_same && has_room(place)).unwrap_or(walker.position);
        }
    }
}

impl Sim {
    /// Starts on `setup`, which is a changed form of the `old` one that this runs, with the traffic and the
    /// clock as they are now. Everything has moved by `shift` metres. Drivers are fresh, and the player starts again.
    pub fn carried_into(&self, old: &Setup, setup: &Setup, shift: Vec2) -> Self {
        let earlier = Earlier { sim: self, setup: old, shift };
        let cars = [earlier.cars(setup), earlier.traffic(setup)].concat();
        let mut sim = Self::new(&Setup { cars, traffic: Vec::new(), ..setup.clone() }, self.seed);
        earlier.walkers(&mut sim, setup);
        sim.steps = self.steps;
        sim.rebuild_physics();
        sim.index_bodies();
        sim
    }
}
