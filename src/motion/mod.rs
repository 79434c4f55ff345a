//! From an intent to movement: by forces on a Rapier body, kinematically, or naively.

mod force;
mod kinematic;
mod physics;
mod scenery;
mod substeps;
mod world;

pub use force::{Chassis, Effort};
pub(crate) use kinematic::Roller;
pub use kinematic::{hold_off_solids, roll};
pub(crate) use physics::{BODIES_PER_WORLD, Home, Physics, Seat};
pub(crate) use substeps::{LONGEST_SUBSTEP, MOST_SUBSTEPS, substeps};
pub use world::{FRICTION, Material};
pub(crate) use world::{Make, World};

use serde::{Deserialize, Serialize};

use crate::{
    drivers::{Intent, Profile},
    keys::choice_field,
};

/// How an intent becomes motion.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::Display,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub enum Mode {
    /// A clamped steering force on a dynamic Rapier body: momentum, curves and real crashes.
    #[default]
    Force,
    /// `steer_towards`, then `separate_bodies`: exact stops and rigid turns, at low cost.
    Kinematic,
    /// `position += direction * speed * dt`, with no separation: shaking and heaps.
    Naive,
}
choice_field!(Mode);

impl Mode {
    /// The next one, round and round.
    pub fn next(self) -> Self {
        match self {
            Mode::Force => Mode::Kinematic,
            Mode::Kinematic => Mode::Naive,
            Mode::Naive => Mode::Force,
        }
    }
}

/// The player's hands and feet in a car.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pedals {
    /// From -1 (brake, then reverse) to 1 (full throttle).
    pub throttle: f32,
    /// From -1 (right) to 1 (left).
    pub wheel: f32,
    /// Locks the rear wheels, so that the tail slides out.
    pub handbrake: bool,
}

impl Pedals {
    /// The share of its top speed that a car has in reverse.
    pub const REVERSE_SHARE: f32 = 0.45;

    /// The speed and steering lock that they ask for.
    pub fn intent(&self, profile: &Profile) -> Intent {
        let top = profile.max_speed * if self.throttle < 0.0 { Self::REVERSE_SHARE } else { 1.0 };
        let speed = if self.handbrake { 0.0 } else { self.throttle * top };
        Intent { speed, lock: Some(self.wheel / profile.turning_radius), ..Intent::default() }
    }
}
