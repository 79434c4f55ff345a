//! The town, in the user's pixels.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier2d::prelude::Collider;

use crate::{
    keys::Place,
    roads::{Lights, Town},
    steering::Shape,
};

/// The town that the plugin was given, with helpers to build your world to match.
#[derive(Resource, Clone)]
pub struct Streets {
    pub(super) town: Arc<Town>,
    pub(super) lights: Arc<Lights>,
    /// Pixels to the metre.
    pub(super) scale: f32,
    pub(super) seed: u64,
}

impl Streets {
    pub(super) fn new(town: Arc<Town>, seed: u64) -> Self {
        Self { town, lights: Arc::default(), scale: 1.0, seed }
    }

    /// Its tiles, obstacles and streets, in metres.
    pub fn town(&self) -> &Town {
        &self.town
    }

    /// The scale of your world.
    pub fn pixels_per_metre(&self) -> f32 {
        self.scale
    }

    /// The pixel position of a `[column, row]` place, as in a level file.
    pub fn position(&self, place: [f32; 2]) -> Vec2 {
        self.town.ground.tiles.world(Place(place.into())) * self.scale
    }

    /// A transform at a `[column, row]` place that faces `degrees` anticlockwise from east.
    pub fn place(&self, place: [f32; 2], degrees: f32) -> Transform {
        Transform::from_translation(self.position(place).extend(0.0))
            .with_rotation(Quat::from_rotation_z(degrees.to_radians()))
    }

    /// Every wall and obstacle, with a frame round the map, in pixels.
    pub fn solids(&self) -> impl Iterator<Item = Shape> + '_ {
        self.town.ground.solids().map(|solid| Shape {
            centre: solid.centre * self.scale,
            half: solid.half * self.scale,
            ..solid
        })
    }

    /// Those as fixed colliders to spawn, if your game has none of its own.
    pub fn colliders(&self) -> Vec<(Collider, Transform)> {
        let collider = |solid: &Shape| {
            if solid.round { Collider::ball(solid.half.x) } else { Collider::cuboid(solid.half.x, solid.half.y) }
        };
        let pose = |solid: &Shape| {
            Transform::from_translation(solid.centre.extend(0.0))
                .with_rotation(Quat::from_rotation_z(solid.axis.to_angle()))
        };
        self.solids().map(|solid| (collider(&solid), pose(&solid))).collect()
    }
}
