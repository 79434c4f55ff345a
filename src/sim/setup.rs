//! What a simulation starts from, and the level keys that say so.

use std::sync::Arc;

use glam::Vec2;

use super::{CrowdSetup, PERSON_RADIUS};
use crate::{
    drivers::{Errand, Profile},
    keys::{Heading, Place, settings},
    motion::Mode,
    roads::{Lights, Town},
    steering::Shape,
};

settings! {
    /// A `[[traffic]]` table: cars placed at random in lanes.
    pub struct TrafficSettings {
        /// The name of their profile.
        profile: String = "safe".into();
        /// How many.
        count: u32 = 1, "cars", 0.0..=200_000.0;
        /// How they move, if not as the level does.
        mode: Option<Mode> = None;
    }
}

settings! {
    /// A `[[car]]` table: one car, exactly here.
    pub struct CarSettings {
        /// The name of its profile.
        profile: String = "safe".into();
        /// Its centre.
        at: Place;
        /// Where it points: east, north, west, south, or degrees anticlockwise from east.
        heading: Heading = Heading(0.0);
        /// Places to drive to in turn by the node map, before parking. Without any, it wanders.
        route: Vec<Place> = Vec::new();
        /// Whether it starts the route again at its end.
        r#loop: bool = false;
        /// How long it stands at each place of its route, as a bus does.
        wait: f32 = 0.0, "s", 0.0..=1e6;
        /// Whether it stays exactly where it is put, on or off the road, until it is hit.
        parked: bool = false;
        /// Its speed at the start.
        speed: f32 = 0.0, "m/s", 0.0..=300.0;
        /// How it moves, if not as the level does.
        mode: Option<Mode> = None;
    }
}

settings! {
    /// The `[player]` table.
    pub struct PlayerSettings {
        /// Where the player starts.
        at: Place;
        /// Where the van points: east, north, west, south, or degrees anticlockwise from east.
        heading: Heading = Heading(0.0);
        /// The name of the profile to drive.
        profile: String = "van".into();
        /// Whether the player is on foot, and has no van.
        on_foot: bool = false;
        /// How fast the player walks.
        walk_speed: f32 = 4.5, "m/s", 0.1..=300.0;
        /// Places to go to while nobody is at the keys; on foot, in straight lines.
        route: Vec<Place> = Vec::new();
        /// Whether it starts the route again at its end.
        r#loop: bool = false;
        /// How long it waits before it sets off on the route.
        wait: f32 = 0.0, "s", 0.0..=1e6;
    }
}

/// One car at its start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CarSetup {
    /// Its index in [`Setup::profiles`].
    pub profile: usize,
    /// How it moves.
    pub mode: Mode,
    /// Its centre, in metres.
    pub position: Vec2,
    /// The unit vector that it faces along.
    pub axis: Vec2,
    /// In m/s.
    pub speed: f32,
    /// Where it goes.
    pub errand: Errand,
    /// Seconds that it stands at each place of that.
    pub wait: f32,
    /// Whether it goes nowhere.
    pub is_parked: bool,
}

/// Cars to place at random.
#[derive(Clone, Debug, PartialEq)]
pub struct TrafficSetup {
    /// Their index in [`Setup::profiles`].
    pub profile: usize,
    /// How they move.
    pub mode: Mode,
    /// How many.
    pub count: u32,
}

/// The player at the start.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSetup {
    /// The van, or only the place and route of a player on foot.
    pub car: CarSetup,
    /// Whether there is no van.
    pub on_foot: bool,
    /// In m/s.
    pub walk_speed: f32,
    /// Seconds before it sets off on its route.
    pub wait: f32,
}

/// All that a simulation starts from, but for the seed.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The tiles, obstacles and streets.
    pub town: Arc<Town>,
    /// The traffic lights.
    pub lights: Arc<Lights>,
    /// Steps in a second.
    pub rate: u32,
    /// The profiles, with their names in lower case.
    pub profiles: Vec<(String, Profile)>,
    /// Cars at given places.
    pub cars: Vec<CarSetup>,
    /// Cars at random places.
    pub traffic: Vec<TrafficSetup>,
    /// The player, if there is one.
    pub player: Option<PlayerSetup>,
    /// The walkers.
    pub crowds: Vec<CrowdSetup>,
}

impl Setup {
    /// The outline of a car at its start.
    pub fn outline(&self, car: &CarSetup) -> Shape {
        Shape::rectangle(car.position, car.axis, self.profiles[car.profile].1.size())
    }

    /// The outline of the player at the start.
    pub fn player_outline(&self, player: &PlayerSetup) -> Shape {
        let person = Shape { axis: player.car.axis, ..Shape::circle(player.car.position, PERSON_RADIUS) };
        if player.on_foot { person } else { self.outline(&player.car) }
    }
}
