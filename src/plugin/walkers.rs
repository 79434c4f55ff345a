//! The component of someone on foot.

use bevy::prelude::*;

use super::Eased;
use crate::{drivers::State, steering::WalkOptions, urges::Urge, walkers::Group};

/// Walks its entity's `Transform` to a target: round walls, fixed colliders and other walkers, and
/// out of the way of cars. It needs no rigid body. Drivers that brake for the player brake for walkers too.
///
/// It may have a collider for your own queries. Make that a `Sensor`, unless cars should bounce off it.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component)]
#[require(Transform, Eased)]
pub struct Walker {
    /// Where it goes, in pixels. Without a target it stands.
    pub target: Option<Vec2>,
    /// Its size, in metres.
    pub radius: f32,
    /// Its speed and distances, in metres.
    pub options: WalkOptions,
    /// Whether it finds its way and minds others. If not, it walks straight, by the two plain rules.
    pub gives_way: bool,
    /// What it does besides going to its target. A `whom` means the entities with that `Name`, or `player`.
    pub behaviours: Vec<Urge>,
    /// For a pedestrian, who strolls about the town: the chance that it is one who crosses anywhere.
    pub jaywalk: Option<f32>,
    pub(super) velocity: Vec2,
    pub(super) state: State,
    /// The target at which it stands, in pixels.
    pub(super) reached: Option<Vec2>,
}

impl Walker {
    /// A standing walker of this radius in metres, that walks at `speed` m/s.
    pub fn new(radius: f32, speed: f32) -> Self {
        let options = WalkOptions { speed, stop_distance: 0.0, slow_distance: 2.0 * radius };
        Self {
            target: None,
            radius,
            options,
            gives_way: true,
            behaviours: Vec::new(),
            jaywalk: None,
            velocity: Vec2::ZERO,
            state: State::Standing,
            reached: None,
        }
    }

    /// A pedestrian, who strolls along the pavements and over the crosswalks. `jaywalk` is the chance,
    /// from 0 to 1, that it is one who crosses anywhere.
    pub fn pedestrian(jaywalk: f32) -> Self {
        Self::like(&Group { jaywalk: Some(jaywalk), ..Group::default() })
    }

    pub(super) fn like(group: &Group) -> Self {
        Self {
            options: WalkOptions { speed: group.speed, stop_distance: 0.0, slow_distance: group.slow_distance },
            gives_way: group.give_way,
            behaviours: group.behaviours.clone(),
            jaywalk: group.jaywalk,
            ..Self::new(group.radius, group.speed)
        }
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
        self.state == State::Standing && self.reached == self.target
    }

    /// What it is doing, to choose an animation by: [`State::Fallen`] after a car has hit it.
    pub fn state(&self) -> State {
        self.state
    }
}
