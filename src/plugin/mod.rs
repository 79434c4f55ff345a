//! The sandbox's traffic in your own Bevy game, on `bevy_rapier2d` bodies.
//!
//! Add [`JaywalkPlugin`], name a level, and give sprites to what appears:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use jaywalk::plugin::*;
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, JaywalkPlugin::default().pixels_per_metre(8.0)))
//!     .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
//!         commands.spawn(Camera2d);
//!         commands.insert_resource(CurrentLevel(assets.load("town.toml")));
//!     })
//!     .add_observer(|added: On<Add, Car>, cars: Query<&Car>, mut commands: Commands| {
//!         let size = cars.get(added.entity).unwrap().profile.size() * 8.0;
//!         commands.entity(added.entity).insert(Sprite::from_color(Color::WHITE, size));
//!     })
//!     .run();
//! ```
//!
//! | to | use |
//! |---|---|
//! | spawn a level | [`CurrentLevel`], or [`SpawnLevel`] without assets |
//! | add bodies of your own | [`Car`], [`Walker`], [`Player`], with [`Streets`] and [`Lanes`] for places |
//! | keep the streets round the player busy | [`Traffic`] |
//! | hear what happens | [`Arrived`], [`Crashed`], [`NearMiss`], [`SawPlayer`], [`LostPlayer`], [`StateChanged`] |
//! | hold a car, or steer it | [`CarIntent`], between [`Decide`] and [`Apply`] |
//! | read and switch lights | [`TrafficLight`], [`Streets::switch_lights`] |
//! | see what drivers plan | [`DebugGizmos`] |
//!
//! Profiles, walkers and intents are in metres. Everything that is Bevy's or Rapier's, such as a
//! `Transform`, a route or a target, is in pixels.

mod asset;
mod cars;
mod driving;
mod easing;
mod encounters;
mod fitting;
mod gizmos;
mod lanes;
mod lights;
mod messages;
mod outlines;
mod physics;
mod sensing;
mod spawning;
mod streets;
mod traffic;
mod walkers;
mod walking;

pub use asset::{CurrentLevel, LevelAsset};
pub use cars::{Car, CarIntent};
pub use easing::Eased;
pub use gizmos::DebugGizmos;
pub use lanes::Lanes;
pub use lights::{Phase, TrafficLight};
pub use messages::{Arrived, Crashed, LostPlayer, NearMiss, SawPlayer, StateChanged};
pub use physics::SetupError;
pub use spawning::{FromLevel, SpawnLevel, Wall};
pub use streets::Streets;
pub use traffic::{Ambient, Traffic};
pub use walkers::Walker;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use crate::{
    level::Level,
    map::{Ground, TileMap},
    roads::Town,
};

/// Marks the entity that safe drivers brake for and murderous ones hunt: a body, a collider, or the
/// parent of one. With a ball or no collider it is on foot, and with any other shape it is a vehicle.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Player {
    /// Set this to make hunters look away, as after a respawn.
    pub is_spared: bool,
}

/// [`Sense`], [`Decide`] and [`Apply`] together. They run in that order in `FixedUpdate`, before Rapier.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Steering;

/// The systems that note where everything is, and report crashes and sightings.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sense;

/// The systems in which each driver writes its [`CarIntent`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decide;

/// The systems that carry out each [`CarIntent`], and move each [`Walker`] towards its target.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Apply;

/// Drives every [`Car`] and [`Walker`].
///
/// Unless the app has Rapier already, this adds it, without gravity and on Bevy's fixed timestep.
/// To set Rapier up yourself, add it first, with `in_fixed_schedule()` and the same pixels per metre.
/// Another schedule or scale is reported as a [`SetupError`]. Bevy itself refuses a Rapier that is added second.
#[derive(Clone)]
pub struct JaywalkPlugin {
    streets: Streets,
}

impl Default for JaywalkPlugin {
    /// Open ground with no roads until a level is spawned, at one pixel to the metre.
    fn default() -> Self {
        Self::from_tiles(TileMap::default())
    }
}

impl JaywalkPlugin {
    /// Traffic on a tile map, whose top-left tile has its centre at the origin.
    pub fn from_tiles(tiles: TileMap) -> Self {
        Self { streets: Streets::new(Arc::new(Town::new(Ground::new(tiles, Vec::new())))) }
    }

    /// Traffic on a level's map, with its obstacles, lights and seed. Nothing is spawned: take
    /// profiles from [`Level::profile`], or use [`SpawnLevel`].
    pub fn from_level(level: &Level) -> Self {
        let mut streets = Streets::new(level.setup.town.clone());
        streets.adopt(level);
        Self { streets }
    }

    /// Sets the scale of your world. The default is 1.
    pub fn pixels_per_metre(mut self, pixels: f32) -> Self {
        self.streets.scale = pixels;
        self
    }

    /// Sets the seed of all random choices, until a level is spawned that has its own.
    pub fn seed(mut self, seed: u64) -> Self {
        self.streets.seed = seed;
        self
    }
}

impl Plugin for JaywalkPlugin {
    fn build(&self, app: &mut App) {
        physics::set_up(app, self.streets.scale);
        let sense = (
            (fitting::fit_out, sensing::look, encounters::report).chain(),
            (lights::show, traffic::keep_up.run_if(resource_exists::<Traffic>)),
        );
        app.insert_resource(self.streets.clone())
            .init_resource::<sensing::Districts>()
            .init_resource::<lanes::Promised>()
            .add_message::<Arrived>()
            .add_message::<Crashed>()
            .add_message::<NearMiss>()
            .add_message::<SawPlayer>()
            .add_message::<LostPlayer>()
            .add_message::<StateChanged>()
            .register_type::<Car>()
            .register_type::<CarIntent>()
            .register_type::<Walker>()
            .register_type::<Player>()
            .register_type::<Eased>()
            .register_type::<TrafficLight>()
            .register_type::<Wall>()
            .register_type::<FromLevel>()
            .register_type::<Ambient>()
            .register_type::<Traffic>()
            .add_observer(fitting::let_go)
            .configure_sets(FixedUpdate, Steering.before(PhysicsSet::SyncBackend))
            .configure_sets(FixedUpdate, (Sense, Decide, Apply).chain().in_set(Steering))
            .add_systems(
                FixedUpdate,
                (
                    sense.chain().in_set(Sense),
                    driving::decide.in_set(Decide),
                    (driving::push, driving::roll, walking::walk, streets::tick).chain().in_set(Apply),
                ),
            )
            .add_systems(FixedFirst, easing::note_start)
            .add_systems(
                RunFixedMainLoop,
                (
                    easing::put_back.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                    easing::ease.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
                ),
            )
            .add_systems(Update, gizmos::draw.run_if(resource_exists::<DebugGizmos>));
    }

    fn finish(&self, app: &mut App) {
        asset::set_up(app);
    }
}
