//! What a crowd is told about the world.

use glam::Vec2;

use crate::{
    drivers::Clock,
    roads::{Lights, Town},
    steering::Shape,
};

/// What a body that is no walker is to walkers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Something to watch out for.
    Vehicle,
    /// Something to plan a way round, such as a parked car.
    Fixture,
    /// Someone on foot.
    Person,
}

/// A body that is no walker. Walkers never move it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Other<'a> {
    /// Its id.
    pub id: u32,
    /// What `whom` knows it by, in lower case.
    pub name: &'a str,
    /// What it is.
    pub presence: Presence,
    /// Its outline, in metres.
    pub shape: Shape,
    /// In m/s.
    pub velocity: Vec2,
    /// How quickly it is slowing down, in m/s².
    pub braking: f32,
    /// Whether it stops for people at crosswalks.
    pub yields: bool,
}

/// The world round a crowd, in metres.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The tiles, obstacles and streets.
    pub town: &'a Town,
    /// The traffic lights.
    pub lights: &'a Lights,
    /// Every body but the walkers.
    pub others: &'a [Other<'a>],
    /// The step.
    pub clock: Clock,
}
