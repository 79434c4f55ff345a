//! Jaywalk's drivers and walkers on your own `bevy_rapier2d` bodies.
//!
//! Add [`JaywalkPlugin`], put a [`Car`] on an entity, and mark your player with [`Player`]. The
//! drivers are the sandbox's own, so a profile tuned there drives the same here.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use jaywalk::{drivers::Profile, map::parse_tiles, plugin::*};
//!
//! let tiles = parse_tiles("
//!     .......
//!     .##.##.
//!     .......", 10.0).unwrap();
//! App::new()
//!     .add_plugins((DefaultPlugins, JaywalkPlugin::from_tiles(tiles).pixels_per_metre(16.0)))
//!     .add_systems(Startup, |mut commands: Commands, streets: Res<Streets>| {
//!         commands.spawn_batch(streets.colliders());
//!         commands.spawn((Car::new(Profile::reckless()), streets.place([1.0, 0.25], 0.0)));
//!     })
//!     .run();
//! ```
//!
//! Profiles and walkers are in metres. Everything that is Bevy's or Rapier's, such as a
//! `Transform`, a route or a target, is in pixels.

mod cars;
mod gizmos;
mod sensing;
mod streets;
mod walkers;

pub use cars::Car;
pub use gizmos::DebugGizmos;
pub use streets::Streets;
pub use walkers::Walker;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use crate::{
    level::Level,
    map::{Ground, TileMap},
    roads::Town,
};

/// Marks the entity that safe drivers brake for and murderous ones hunt. It needs a collider:
/// with a ball it is on foot, and with any other shape it is a vehicle.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Player {
    /// Set this to make hunters look away, as after a respawn.
    pub is_spared: bool,
}

/// The systems in `FixedUpdate` that sense, decide, and set forces. They run before Rapier's.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Steering;

/// Drives every [`Car`] and [`Walker`].
///
/// Unless the app has Rapier already, this adds it, without gravity and on Bevy's fixed timestep.
/// To set Rapier up yourself, add it first, with `in_fixed_schedule()`, `TimestepMode::Fixed` and
/// the same pixels per metre.
#[derive(Clone)]
pub struct JaywalkPlugin {
    streets: Streets,
}

impl Default for JaywalkPlugin {
    /// Open ground with no roads, at one pixel to the metre.
    fn default() -> Self {
        Self::from_tiles(TileMap::default())
    }
}

impl JaywalkPlugin {
    /// Traffic on a tile map, whose top-left tile has its centre at the origin.
    pub fn from_tiles(tiles: TileMap) -> Self {
        Self { streets: Streets::new(Arc::new(Town::new(Ground::new(tiles, Vec::new()))), 0) }
    }

    /// Traffic on a level's map, with its obstacles, lights and seed. Its cars are not spawned:
    /// take their profiles from [`Level::profile`].
    pub fn from_level(level: &Level) -> Self {
        let streets = Streets::new(level.setup.town.clone(), level.header.seed.unwrap_or(0));
        Self { streets: Streets { lights: level.setup.lights.clone(), ..streets } }
    }

    /// Sets the scale of your world. The default is 1.
    pub fn pixels_per_metre(mut self, pixels: f32) -> Self {
        self.streets.scale = pixels;
        self
    }

    /// Sets the seed of the drivers' random choices.
    pub fn seed(mut self, seed: u64) -> Self {
        self.streets.seed = seed;
        self
    }
}

impl Plugin for JaywalkPlugin {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<TimestepMode>() && !app.is_plugin_added::<RapierPhysicsPlugin<NoUserData>>()
        {
            app.insert_resource(TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 1 })
                .add_plugins(
                    RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(self.streets.scale).in_fixed_schedule(),
                )
                .add_systems(FixedUpdate, keep_rapier_in_step.in_set(Steering));
        }
        app.insert_resource(self.streets.clone())
            .init_resource::<sensing::Senses>()
            .configure_sets(FixedUpdate, Steering.before(PhysicsSet::SyncBackend))
            .add_systems(
                FixedUpdate,
                (cars::fit_out, sensing::look, cars::drive, walkers::walk).chain().in_set(Steering),
            )
            .add_systems(Update, gizmos::draw.run_if(resource_exists::<DebugGizmos>));
    }
}

fn keep_rapier_in_step(
    time: Res<Time>,
    mut mode: ResMut<TimestepMode>,
    mut new: Query<&mut RapierConfiguration, Added<RapierConfiguration>>,
) {
    // Crashes between fast cars need steps of about a sixtieth of a second.
    *mode = TimestepMode::Fixed { dt: time.delta_secs(), substeps: (time.delta_secs() * 45.0).ceil() as usize };
    new.iter_mut().for_each(|configuration| configuration.into_inner().gravity = Vec2::ZERO);
}
