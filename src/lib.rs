//! Steering for 2D games: cars moved by clamped forces on Rapier bodies, and crowds that walk
//! kinematically and stop without shaking.
//!
//! Start with the part that you need:
//!
//! | you want | use | features |
//! |---|---|---|
//! | seek, arrive, flee, separation and so on, on your own data | [`steering`] | none |
//! | a driver tuned in the sandbox, on your own `bevy_rapier2d` bodies | `plugin` | `plugin` |
//! | a whole level, stepped without a window | [`level`], [`round`], [`lab`] | none |
//! | the drivers in another engine | [`drivers`] and [`motion::Chassis`] | none |
//!
//! Turn the default features off, because they build the window and the command line too.
//!
//! ```
//! use jaywalk::{Vec2, steering::{Agent, Engine, arrive}};
//!
//! let engine = Engine { mass: 1200.0, max_force: 9000.0, response_time: 0.3 };
//! let (mut car, goal, dt) = (Agent::at(Vec2::ZERO, 8.0), Vec2::new(40.0, 0.0), 1.0 / 60.0);
//! for _ in 0..900 {
//!     let force = engine.force(car.velocity, arrive(&car, goal, 12.0, 0.0));
//!     car.velocity += force / engine.mass * dt;
//!     car.position += car.velocity * dt;
//! }
//! assert!(car.position.distance(goal) < 0.05);
//! ```
//!
//! Units are metres, seconds, kilograms and newtons, and y is up.

pub mod drivers;
pub mod games;
pub mod keys;
pub mod lab;
pub mod level;
pub mod map;
pub mod motion;
mod quick;
pub mod roads;
pub mod round;
pub mod sim;
pub mod steering;
pub mod urges;
pub mod walkers;

#[cfg(feature = "plugin")]
pub mod plugin;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "window")]
#[doc(hidden)]
pub mod app;

pub use glam::{IVec2, Vec2};
