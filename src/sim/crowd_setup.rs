//! The walkers that a simulation starts with, and the level keys that say so.

use glam::Vec2;
use rand::RngExt;

use super::Setup;
use crate::{
    drivers::random_stream,
    keys::{Colour, Place, settings},
    map::{Ground, Tile},
    motion::Mode,
    steering::Shape,
    urges::Urge,
    walkers::{Crowd, Figure, Group, footway_places},
};

settings! {
    /// A `[[crowd]]` table: round walkers.
    pub struct CrowdSettings {
        /// What its figures are listed under, and what `whom` knows it by.
        name: String = "crowd".into();
        /// Where each walker starts. They may overlap anything.
        places: Vec<Place> = Vec::new();
        /// Instead of `places`: how many to scatter over `area`.
        count: Option<u32> = None, "walkers", 0.0..=2_000_000.0;
        /// Two opposite corners of the area for `count`.
        area: Vec<Place> = Vec::new();
        /// The size of each walker.
        radius: f32 = 0.4, "m", 0.01..=100.0;
        /// How fast they walk.
        speed: f32 = 1.4, "m/s", 0.0..=300.0;
        /// Where they walk to. Without it or `behaviours`, they stand.
        target: Option<Place> = None;
        /// How near the target a walker has arrived.
        stop_distance: f32 = 0.0, "m", 0.0..=1e6;
        /// How far before its stop it slows down.
        slow_distance: f32 = 0.0, "m", 0.0..=1e6;
        /// Whether they find their way and mind others. If not, they walk straight, by the two plain rules.
        give_way: bool = true;
        /// What they do besides going to their target, which counts with a weight of 1.
        behaviours: Vec<Urge> = Vec::new();
        /// The weight of each, in force mode.
        mass: f32 = 70.0, "kg", 0.1..=100_000.0;
        /// What they are drawn as.
        look: Figure = Figure::Person;
        /// Their colour, as in CSS. Without it, each crowd gets its own.
        colour: Option<Colour> = None;
        /// How they move, if not as the level does.
        mode: Option<Mode> = None;
    }
    topics {
        "Walking" => speed, behaviours;
        crate::keys::RESTARTING => count, radius, stop_distance, slow_distance, give_way, mass, look, colour;
    }
}

settings! {
    /// A `[[pedestrians]]` table: people who stroll about the town for ever.
    pub struct PedestrianSettings {
        /// What their figures are listed under, and what `whom` knows them by.
        name: String = "pedestrians".into();
        /// How many. They start at random on the pavements and the grass.
        count: u32 = 1, "walkers", 0.0..=2_000_000.0;
        /// The share who cross anywhere. The others keep to pavements, parks and crosswalks.
        jaywalk: f32 = 0.1, "", 0.0..=1.0;
        /// The size of each.
        radius: f32 = 0.4, "m", 0.01..=100.0;
        /// How fast they walk on average. Each has its own pace, up to a fifth more or less.
        speed: f32 = 1.4, "m/s", 0.0..=300.0;
        /// What they do besides strolling, which counts with a weight of 1.
        behaviours: Vec<Urge> = Vec::new();
        /// The colour of their clothes, as in CSS. Without it, each wears their own.
        colour: Option<Colour> = None;
        /// How they move, if not as the level does.
        mode: Option<Mode> = None;
    }
    topics {
        "Walking" => speed, behaviours;
        crate::keys::RESTARTING => count, jaywalk, radius;
    }
}

/// A group of walkers at the start. Places are in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct CrowdSetup {
    /// What they have in common.
    pub group: Group,
    /// Walkers that start exactly here.
    pub places: Vec<Vec2>,
    /// How many more to scatter, and between which corners. Pedestrians are scattered over the footways.
    pub scatter: (u32, [Vec2; 2]),
    /// Where they go.
    pub target: Option<Vec2>,
    /// Metres from there at which they have arrived.
    pub stop_distance: f32,
}

impl CrowdSetup {
    /// How many walkers there are.
    pub fn count(&self) -> usize {
        self.places.len() + self.scatter.0 as usize
    }

    /// Whether its walkers can carry on as `other`'s: the two differ only in speed and behaviours.
    pub fn can_become(&self, other: &Self) -> bool {
        Self { group: self.group.tuned_like(&other.group), ..self.clone() } == *other
    }

    /// Where those start who are scattered. `number` is its place among the crowds.
    fn scattered(&self, ground: &Ground, seed: u64, number: u32) -> Vec<Vec2> {
        let ((count, [from, to]), mut rng) = (self.scatter, random_stream(seed, "crowd", number));
        let mut places: Vec<_> = if self.group.strolls() {
            footway_places(ground, self.group.radius, rng).map(|(place, _)| place).take(count as usize).collect()
        } else {
            let is_walled_in = |place: Vec2| {
                let is_boxed_in = || ground.nearest_solid(&Shape::circle(place, 0.0), 0.0).is_some();
                ground.tiles.at(place) == Tile::Building || self.group.give_way && is_boxed_in()
            };
            let scatter = |_| {
                let tries = [(); 8].map(|()| from + (to - from) * Vec2::new(rng.random(), rng.random()));
                tries.into_iter().find(|&place| !is_walled_in(place)).unwrap_or(tries[0])
            };
            (0..count).map(scatter).collect()
        };
        // Neighbours on the ground become neighbours in memory.
        let row = |place: &Vec2| (place.y / (8.0 * self.group.radius)) as i64;
        places.sort_unstable_by(|a, b| row(a).cmp(&row(b)).then(a.x.total_cmp(&b.x)));
        places
    }
}

impl Setup {
    /// Every walker at its start, with ids from `first_id` on.
    pub(super) fn crowd(&self, seed: u64, first_id: u32) -> Crowd {
        let mut crowd = Crowd::new(seed, first_id);
        for start in &self.crowds {
            let group = crowd.add_group(start.group.clone());
            for &position in start.places.iter().chain(&start.scattered(&self.town.ground, seed, group.into())) {
                let walker = crowd.add(group, position);
                (walker.target, walker.stop_distance) = (start.target, start.stop_distance);
            }
        }
        crowd
    }
}
