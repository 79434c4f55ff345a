//! From a profile and what a car sees, to the velocity that it wants.
//!
//! **What a car does** is the list in [`behaviours`]: it seeks a point ahead, wanders a little to
//! either side, and then each rule (arrive, avoid, keep distance, mind people, give way, obey lights)
//! may ask it to go slower. The slowest decides, and [`Chassis::effort`](crate::motion::Chassis::effort)
//! turns the result into a clamped force.
//!
//! | module | its job |
//! |---|---|
//! | [`behaviours`] | the list: aims that call `seek` and `wander`, and rules that call `arrive` or brake |
//! | `tasks` | where the point ahead comes from: a lane, open ground, a manoeuvre, or nowhere |
//! | `course`, `itinerary`, `jams` | the lanes and turns ahead, and how they are chosen |
//! | `tickets`, `order` | who goes first |
//! | `recovery` | noticing that the car is stuck, and the remedies |
//! | [`Driver`], [`Fleet`] | one car's thought, and the step of all of them |
//!
//! A driver thinks ten times a second: half as often while it has nothing to mind, and at every step
//! while it sees the player. In between it
//! only steers. It knows the world through [`Surroundings`] and never moves anything: the same
//! [`Intent`] is carried out by forces or kinematically.

pub mod behaviours;
mod board;
mod clearance;
mod course;
mod driver;
#[cfg(test)]
mod fixture;
mod fleet;
mod intent;
mod interruptions;
mod itinerary;
mod jams;
mod mind;
mod order;
mod pace;
mod passers_by;
mod plan;
mod profile;
mod quarry;
mod recovery;
mod scene;
mod senses;
mod signal;
mod snapshot;
mod swerve;
mod tasks;
mod tickets;
mod way;

pub use driver::Driver;
pub use fleet::{Fleet, Host, News};
pub use intent::{Behaviour, Decision, Intent, State};
pub use itinerary::Errand;
pub use mind::Tally;
pub use plan::Plan;
pub use profile::{Look, Profile};
pub use scene::Scratch;
pub use senses::{Clock, Seen, Sort, Surroundings, sees};
pub use signal::Signal;
pub use snapshot::Snapshot;

use rand::SeedableRng;
use rand_pcg::Pcg32;

/// The random stream that `owner` uses for `purpose`. Streams are independent, so that one body's
/// draws never shift another's.
pub fn random_stream(seed: u64, purpose: &str, owner: u32) -> Pcg32 {
    let key = xxhash_rust::xxh3::xxh3_64_with_seed(purpose.as_bytes(), seed);
    Pcg32::seed_from_u64(xxhash_rust::xxh3::xxh3_64_with_seed(&owner.to_le_bytes(), key))
}
