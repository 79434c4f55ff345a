//! Steering maths on plain vectors, for use with any engine or none.
//!
//! A *behaviour* ([`seek`], [`arrive`], [`flee`], [`pursue`], [`evade`], [`wander`], [`follow`],
//! [`flock`], [`follow_path`], [`avoid_obstacles`]) takes an [`Agent`] and returns the velocity that it
//! would like to have. [`Engine::force`] turns that wish into a clamped force, and
//! [`blend_by_weight`] and [`blend_by_priority`] combine several forces within one budget.
//!
//! Kinematic movement needs no forces: [`steer_towards`] walks, [`separate_bodies`] parts what
//! overlaps, and [`Crowding`] makes large crowds give way.
//!
//! Units are metres, seconds, kilograms and newtons, though any consistent set works.

mod arrive;
mod avoid;
mod blend;
mod flee;
mod flock;
mod follow;
mod force;
mod give_way;
mod grid;
mod kinematic;
mod lanes;
mod layer;
mod path;
mod pressure;
mod pursue;
mod roster;
mod seek;
mod separation;
mod shape;
mod wander;

pub use arrive::{arrival_speed, arrive};
pub use avoid::avoid_obstacles;
pub use blend::{blend_by_priority, blend_by_weight};
pub use flee::flee;
pub use flock::{Flock, flock};
pub use follow::follow;
pub use force::Engine;
pub use give_way::Crowding;
pub use grid::NeighbourGrid;
pub use kinematic::{WalkOptions, steer_naively, steer_towards};
pub use path::follow_path;
pub use pursue::{evade, intercept, pursue};
pub(crate) use roster::Roster;
pub use seek::seek;
pub use separation::{Circle, DEFAULT_STIFFNESS, Push, Separator, separate_bodies};
pub use shape::Shape;
pub use wander::{Sway, wander};

use glam::Vec2;

/// What a behaviour needs to know about the body that it steers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// Where it is, in metres.
    pub position: Vec2,
    /// How it moves, in m/s.
    pub velocity: Vec2,
    /// The speed that it wants when nothing holds it back, in m/s.
    pub max_speed: f32,
}

impl Agent {
    /// An agent that stands still.
    pub fn at(position: Vec2, max_speed: f32) -> Self {
        Self { position, velocity: Vec2::ZERO, max_speed }
    }
}
