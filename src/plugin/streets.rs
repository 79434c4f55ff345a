//! The town, in the user's pixels.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier2d::prelude::Collider;

use super::{lights::Switchboard, outlines::facing, sensing::Districts};
use crate::{drivers::Clock, keys::Place, level::Level, roads::Town, steering::Shape};

/// The present town, with helpers to build your world to match.
#[derive(Resource, Clone)]
pub struct Streets {
    pub(super) town: Arc<Town>,
    pub(super) lights: Switchboard,
    /// Pixels to the metre.
    pub(super) scale: f32,
    pub(super) seed: u64,
    /// Counts the levels, since what a driver knows of one is nonsense in the next.
    pub(super) edition: u32,
    /// Steps since the level began, and their length in seconds.
    pub(super) clock: Clock,
}

/// Counts a step, unless all physics is paused.
pub(super) fn tick(mut streets: ResMut<Streets>, time: Res<Time>, districts: Res<Districts>) {
    let step = streets.clock.step + u64::from(districts.running().next().is_some());
    // A game may rebuild its scenery whenever the streets change.
    streets.bypass_change_detection().clock = Clock { step, dt: time.delta_secs() };
}

impl Streets {
    pub(super) fn new(town: Arc<Town>) -> Self {
        Self { town, lights: default(), scale: 1.0, seed: 0, edition: 0, clock: Clock { step: 0, dt: 0.0 } }
    }

    /// Starts afresh in a level's town.
    pub(super) fn adopt(&mut self, level: &Level) {
        (self.town, self.lights) = (level.setup.town.clone(), Switchboard::new(level.setup.lights.clone()));
        (self.seed, self.edition, self.clock.step) = (level.header.seed.unwrap_or(self.seed), self.edition + 1, 0);
    }

    /// The step that is being taken.
    pub(super) fn clock(&self, time: &Time) -> Clock {
        Clock { dt: time.delta_secs(), ..self.clock }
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
        self.solids().map(|solid| (collider(&solid), facing(solid.centre, solid.axis))).collect()
    }
}
