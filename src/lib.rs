//! Steering for 2D games.

pub mod drivers;
pub mod games;
pub mod keys;
pub mod lab;
pub mod level;
pub mod map;
pub mod motion;
pub mod roads;
pub mod round;
pub mod sim;
pub mod steering;

#[cfg(feature = "plugin")]
pub mod plugin;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "window")]
#[doc(hidden)]
pub mod app;

pub use glam::{IVec2, Vec2};
