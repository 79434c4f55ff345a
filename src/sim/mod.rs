//! The fixed step: bodies, events and the state hash.
//!
//! A [`Sim`] is a plain value. Cloning it is a snapshot, and a clone stepped with the same input
//! stays identical to the bit.

mod body;
mod carry;
mod commands;
mod contacts;
mod crowd;
mod crowd_setup;
mod index;
mod inspect;
mod leeway;
mod load;
mod movement;
mod parties;
mod passage;
mod passers;
mod placement;
mod player;
mod seating;
mod sensing;
mod setup;
mod stage;

pub use body::{Body, Role};
pub use contacts::Contact;
pub use crowd_setup::{CrowdSettings, CrowdSetup, PedestrianSettings};
pub use inspect::Inspection;
pub(crate) use load::Overload;
pub use player::{Keys, PERSON_RADIUS};
pub use setup::{CarSettings, CarSetup, PlayerSettings, PlayerSetup, Setup, TrafficSettings, TrafficSetup};
pub(crate) use stage::Stage;
#[cfg(feature = "plugin")]
pub(crate) use {
    contacts::{PARTED, touching_gap},
    seating::PERSON_MASS,
};

use std::sync::Arc;

use glam::Vec2;
use xxhash_rust::xxh3::Xxh3;

pub use crate::walkers::{Crowd, Group, Walker};
use crate::{
    drivers::{Clock, Driver, Errand, Fleet, News, Profile, Snapshot},
    motion::{Mode, Roller},
    roads::{Lights, Town},
    steering::Shape,
};

/// Something that happened in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A car or the player began to touch something.
    Contact(Contact),
    /// This car finished a lap of its looped route.
    Lap(u32),
    /// This car entered a junction against a red light.
    RanRedLight(u32),
    /// This car pulled out to pass a moving one.
    Overtook(u32),
}

impl Event {
    fn of(id: u32, news: News) -> Self {
        match news {
            News::Lap => Event::Lap(id),
            News::RanRedLight => Event::RanRedLight(id),
            News::Overtook => Event::Overtook(id),
        }
    }
}

/// Everything that moves, and the town that it moves in.
///
/// Ids count up through the cars, the player, the van that the player may leave, and the walkers.
#[derive(Clone)]
pub struct Sim {
    town: Arc<Town>,
    lights: Arc<Lights>,
    profiles: Arc<[(String, Profile)]>,
    seed: u64,
    rate: u32,
    steps: u64,
    /// Indexed by id.
    bodies: Vec<Body>,
    minds: sensing::Minds,
    crowd_names: sensing::CrowdNames,
    player: Option<player::Player>,
    crowd: Crowd,
    /// The ids of the bodies that a small crowd can notice, among many.
    noticeable: Option<Vec<u32>>,
    leeways: leeway::Leeways,
    parties: parties::Parties,
    /// There only while something is in force mode.
    seating: Option<Box<seating::Seating>>,
    touching: Vec<Contact>,
    events: Vec<Event>,
    /// While a stored round is shown: which bodies are in it, by id.
    staged: Option<Vec<bool>>,
    /// Where everything stood when the last step ended. Its bodies are by id.
    index: Snapshot,
    work: Workspace,
}

/// Memory that a step reuses. It holds no state, so snapshots leave it out.
#[derive(Default)]
struct Workspace {
    /// The index before last, to be filled while the drivers still read the last.
    spare_index: Snapshot,
    passages: passage::Passages,
    passers: passers::Passers,
    roller: Roller,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Sim {
    /// Puts every body at its start.
    pub fn new(setup: &Setup, seed: u64) -> Self {
        let mut sim = Self {
            town: setup.town.clone(),
            lights: setup.lights.clone(),
            crowd_names: Default::default(),
            profiles: setup.profiles.as_slice().into(),
            seed,
            rate: setup.rate,
            steps: 0,
            bodies: Vec::new(),
            minds: sensing::Minds::default(),
            player: None,
            crowd: Crowd::default(),
            noticeable: None,
            leeways: Default::default(),
            parties: Default::default(),
            seating: None,
            touching: Vec::new(),
            events: Vec::new(),
            staged: None,
            index: Snapshot::default(),
            work: Workspace::default(),
        };
        for car in setup.cars.iter().cloned().chain(placement::place_traffic(setup, seed)) {
            let shape = setup.outline(&car);
            sim.add_driven(Body::new(Role::Car, car.profile, car.mode, shape, shape.axis * car.speed), car);
        }
        if let Some(player) = &setup.player {
            sim.add_player(player, setup);
        }
        sim.crowd = setup.crowd(
            seed,
            sim.bodies.len() as u32 + u32::from(setup.player.as_ref().is_some_and(|player| !player.on_foot)),
        );
        let first_ids = sim.crowd.walkers().chunk_by(|a, b| a.group == b.group).map(|group| &group[0]);
        sim.crowd_names = first_ids.map(|first| (first.id, sim.crowd.group_of(first).name.clone())).collect();
        if setup.cars.iter().any(|car| !car.is_parked && !car.errand.places.is_empty()) {
            sim.town.prepare_for_routes();
        }
        sim.muster();
        sim.rebuild_physics();
        sim.index_bodies();
        sim
    }

    fn add_driven(&mut self, body: Body, car: CarSetup) {
        let driver = Driver::new(self.seed, self.bodies.len() as u32, car.errand).waiting(car.wait);
        self.minds.add(if car.is_parked { driver.parked() } else { driver }, body.profile);
        self.bodies.push(body);
    }

    /// Takes one step: sense, decide, move, then find the contacts. With no `keys`, the player follows its route.
    pub fn step(&mut self, keys: Option<Keys>) {
        self.resume();
        let is_large =
            Fleet::is_large(self.minds.drivers.len()) || self.crowd.walkers().len() > crate::walkers::WALKERS_PER_TASK;
        let mut step = || {
            self.events.clear();
            self.read_keys(keys);
            self.drive();
            self.steps += 1;
        };
        // Handing work to the threads costs a wake-up, so a large level hands over the whole step at once.
        if is_large { rayon::scope(|_| step()) } else { step() }
    }

    /// A hash of the exact place and motion of every body.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        let mut feed = |numbers: &[f32]| numbers.iter().for_each(|number| hasher.update(&number.to_le_bytes()));
        for body in &self.bodies {
            let (Shape { centre, axis, .. }, velocity) = (body.chassis.shape, body.chassis.velocity);
            feed(&[centre.x, centre.y, axis.x, axis.y, velocity.x, velocity.y, body.chassis.spin]);
        }
        for Walker { position, velocity, .. } in self.crowd.walkers() {
            feed(&[position.x, position.y, velocity.x, velocity.y]);
        }
        hasher.digest()
    }

    /// The tiles, obstacles and streets.
    pub fn town(&self) -> &Arc<Town> {
        &self.town
    }

    /// The traffic lights.
    pub fn lights(&self) -> &Lights {
        &self.lights
    }

    /// What steps the drivers.
    pub fn fleet(&self) -> &Fleet {
        &self.minds.fleet
    }

    /// The profiles with their names; [`Body::profile`] indexes them.
    pub fn profiles(&self) -> &[(String, Profile)] {
        &self.profiles
    }

    /// The profile of a body.
    #[inline]
    pub fn profile_of(&self, body: &Body) -> &Profile {
        &self.profiles[body.profile].1
    }

    /// The cars, the player and its empty van, by id.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The driver of the body with this id, if it has one. In a stored round nobody drives.
    #[inline]
    pub fn driver(&self, id: u32) -> Option<&Driver> {
        self.minds.drivers.get(id as usize).filter(|_| !self.is_staged())
    }

    /// Where the car or player with this id has been sent.
    #[inline]
    pub fn errand(&self, id: u32) -> Option<&Errand> {
        self.minds.drivers.get(id as usize).map(Driver::errand)
    }

    /// The walkers.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Every contact that is going on.
    pub fn contacts(&self) -> &[Contact] {
        &self.touching
    }

    /// How many bodies Rapier has moved in the last step: none unless something is in force mode.
    pub fn rapier_bodies(&self) -> usize {
        self.seating.as_ref().map_or(0, |seating| seating.physics.bodies())
    }

    /// About how much memory a clone of Rapier's worlds takes.
    pub(crate) fn rapier_bytes(&self) -> usize {
        self.seating.as_ref().map_or(0, |seating| seating.physics.bytes())
    }

    /// The seed of every random choice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Steps taken, and their length.
    #[inline]
    pub fn clock(&self) -> Clock {
        Clock { step: self.steps, dt: 1.0 / self.rate as f32 }
    }

    /// Steps in a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.steps as f64 / f64::from(self.rate)
    }

    /// The mode of every body, or `None` if they differ or there are none.
    pub fn mode(&self) -> Option<Mode> {
        let mut modes =
            self.bodies.iter().map(|body| body.mode).chain(self.crowd.groups().iter().map(|group| group.mode));
        modes.next().filter(|&first| modes.all(|mode| mode == first))
    }

    /// Calls `visit` with the id of each car or player that may be in the box that reaches `extent` from `centre`.
    #[inline]
    pub fn bodies_near(&self, centre: Vec2, extent: Vec2, mut visit: impl FnMut(u32)) {
        self.index.body_grid.near(centre, extent, |id| visit(id as u32));
    }
}
