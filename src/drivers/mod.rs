//! From a profile and what a car sees, to an intent.
//!
//! A [`Driver`] thinks ten times a second, and at every step while it sees the player. In between
//! it only steers along what it has planned. It knows the world through [`Surroundings`] and never
//! moves anything: the same intent is carried out by forces or kinematically.

mod arcs;
mod cruise;
mod driver;
mod hunting;
mod intent;
mod itinerary;
mod manoeuvre;
mod pace;
mod passing;
mod plan;
mod profile;
mod recovery;
mod right_of_way;
mod roaming;
mod scene;
mod senses;
mod signal;
mod way;

pub use driver::Driver;
pub use intent::{Intent, State};
pub use itinerary::Errand;
pub use plan::Plan;
pub use profile::{Look, Profile};
pub use scene::Scratch;
pub use senses::{Clock, Seen, Sort, Surroundings, sees};
pub use signal::Signal;

use rand::SeedableRng;
use rand_pcg::Pcg32;

/// The random stream that `owner` uses for `purpose`. Streams are independent, so that one body's
/// draws never shift another's.
pub fn random_stream(seed: u64, purpose: &str, owner: u32) -> Pcg32 {
    let key = xxhash_rust::xxh3::xxh3_64_with_seed(purpose.as_bytes(), seed);
    Pcg32::seed_from_u64(xxhash_rust::xxh3::xxh3_64_with_seed(&owner.to_le_bytes(), key))
}
