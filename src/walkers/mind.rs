//! What a walker remembers, and what others can tell by looking at it.

use glam::Vec2;
use rand::RngExt;

use super::{
    Group, Walker,
    kerb::Kerb,
    strolling::Stroll,
    ways::{Vicinity, Way},
};
use crate::{
    drivers::{Behaviour, random_stream},
    steering::Sway,
};

/// A right to go first, where two block each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    /// The time at which it was made. The earlier of two wins.
    pub since: f64,
    /// The time until which others of the same stream can share it.
    pub until: f64,
}

impl Claim {
    pub const NONE: Self = Self { since: f64::INFINITY, until: 0.0 };

    pub fn is_made(self) -> bool {
        self.since.is_finite()
    }

    pub fn beats(self, other: Self) -> bool {
        self.since < other.since
    }

    /// The same, for one who clears a path for its holder.
    pub fn passed_on(self) -> Self {
        Self { since: self.since.next_up(), until: 0.0 }
    }
}

impl Default for Claim {
    fn default() -> Self {
        Self::NONE
    }
}

/// What a walker decided when it last thought. Others read it, so it changes only between thoughts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stance {
    /// The velocity that it has chosen, in m/s.
    pub wanted: Vec2,
    /// The unit vector along its way; zero with nowhere to go.
    pub course: Vec2,
    /// The unit vector towards a place further along its way.
    pub onward: Vec2,
    /// The next place on its way, and the metres from there to the end.
    pub next: (Vec2, f32),
    /// How far it bears right, from 0 to 1.
    pub veer: f32,
    /// How fast it would go with nobody about, in m/s.
    pub speed: f32,
    /// Its own, or that of the one for whom it makes way.
    pub claim: Claim,
    /// It is stepping aside or back for someone who goes first.
    pub makes_way: bool,
    /// It goes first, but those beside it hold it fast.
    pub is_wedged: bool,
    /// It has come to rest: at its target, behind those who have, or for want of one.
    pub is_settled: bool,
    pub kerb: Kerb,
    /// The id of the body that it is slow for.
    pub waits_for: Option<u32>,
    /// The behaviour that decided.
    pub behaviour: Behaviour,
}

impl Default for Stance {
    fn default() -> Self {
        Self {
            wanted: Vec2::ZERO,
            course: Vec2::ZERO,
            onward: Vec2::ZERO,
            next: (Vec2::ZERO, 0.0),
            veer: 0.0,
            speed: 0.0,
            claim: Claim::NONE,
            makes_way: false,
            is_wedged: false,
            is_settled: false,
            kerb: Kerb::Away,
            waits_for: None,
            behaviour: Behaviour::Seek,
        }
    }
}

/// How a walker's encounter with those in its way stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standoff {
    /// Its own claim to go first.
    pub claim: Claim,
    /// Seconds for which strangers have held it up, it has gone first in vain, and it has walked freely.
    pub held_for: f32,
    pub stuck_for: f32,
    pub free_for: f32,
    /// The metres of its way that were left when it last got further, and the seconds since.
    pub way_left: f32,
    pub no_nearer_for: f32,
}

/// All that only a walker's own thoughts need.
#[derive(Clone)]
pub(super) struct Mind {
    /// Where its way leads: its target, the place that it strolls to, or whom it is after.
    pub goal: Option<Vec2>,
    pub way: Way,
    pub vicinity: Vicinity,
    /// Its way no longer holds.
    pub is_lost: bool,
    /// The side on which it is going round something: 1 for left, -1 for right.
    pub side: f32,
    pub standoff: Standoff,
    /// The unit vector that its behaviours turn.
    pub facing: Vec2,
    pub sway: Sway,
    pub stroll: Option<Box<Stroll>>,
    /// Seconds between its last thought and its next.
    pub interval: f32,
    pub has_thought: bool,
}

impl Mind {
    pub fn new(walker: &Walker, group: &Group, seed: u64) -> Self {
        let mut rng = random_stream(seed, "walker", walker.id);
        Self {
            goal: None,
            way: Way::default(),
            vicinity: Vicinity::default(),
            is_lost: false,
            side: 0.0,
            standoff: Standoff::default(),
            facing: Vec2::from_angle(rng.random_range(0.0..std::f32::consts::TAU)),
            sway: Sway::new(&mut rng),
            stroll: group.jaywalk.map(|share| Box::new(Stroll::new(rng, share, walker.position))),
            interval: 0.0,
            has_thought: false,
        }
    }
}
