//! What the plugin reports. Read each with a `MessageReader`.

use bevy::prelude::*;

use crate::drivers::State;

/// A car has parked at the end of its route, or a walker has come to its target.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Arrived {
    /// The car or walker.
    pub entity: Entity,
}

/// A car or the player has begun to touch something. Two that touch each other make one message.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Crashed {
    /// The car or the player.
    pub entity: Entity,
    /// The body or walker that it touches, or `None` for a wall or obstacle of the town.
    pub other: Option<Entity>,
    /// About where, in pixels.
    pub position: Vec2,
    /// How fast they were closing, in m/s.
    pub speed: f32,
}

impl Crashed {
    /// Whether `entity` is one of the two.
    pub fn involves(&self, entity: Entity) -> bool {
        self.entity == entity || self.other == Some(entity)
    }
}

/// A moving car has passed within 1.6 m of the player, at more than 6 m/s between them, without a touch.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct NearMiss {
    /// The car.
    pub car: Entity,
}

/// The player has come into a driver's sight, whether or not that one cares.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct SawPlayer {
    /// The driver's car.
    pub car: Entity,
}

/// The player has left a driver's sight.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct LostPlayer {
    /// The driver's car.
    pub car: Entity,
}

/// A car or walker has begun to do something else.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct StateChanged {
    /// The car or walker.
    pub entity: Entity,
    /// What it was doing.
    pub from: State,
    /// What it does now.
    pub to: State,
}
