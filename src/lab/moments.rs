//! The moments of a round that are worth going back to.

use std::sync::Arc;

use crate::{
    games::Game,
    level::Level,
    round::Round,
    sim::{Contact, Event},
};

/// The closing speed in m/s from which a contact is a crash.
const CRASH_SPEED: f32 = 4.0;

/// What happened at one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Moment {
    /// Something ran hard into something.
    Crash,
    /// The player lost a life.
    Hit,
    /// A box reached its door.
    Delivery,
    /// A wave of slimes began.
    Wave,
    /// The level's numbers were changed.
    Tuning,
}

/// The contacts of the last step that were crashes.
fn crashes(round: &Round) -> impl Iterator<Item = &Contact> {
    round.sim().events().iter().filter_map(|event| match event {
        Event::Contact(contact) if contact.speed >= CRASH_SPEED => Some(contact),
        _ => None,
    })
}

impl Moment {
    /// Seconds within which another of the same kind counts as the same one.
    pub const LENGTH: f32 = 1.0;

    /// The id of the body that it has just happened to in `round`.
    pub fn subject(self, round: &Round) -> Option<u32> {
        let player = round.sim().player().map(|player| player.0);
        match self {
            Moment::Crash => player
                .filter(|&id| crashes(round).any(|crash| crash.partner_of(id).is_some()))
                .or_else(|| crashes(round).max_by(|a, b| a.speed.total_cmp(&b.speed)).map(|crash| crash.body)),
            Moment::Hit | Moment::Delivery => player,
            Moment::Wave | Moment::Tuning => None,
        }
    }

    /// Its colour, wherever it is marked.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Moment::Crash => [0xf5, 0x9a, 0x3c],
            Moment::Hit => [0xf0, 0x45, 0x5a],
            Moment::Delivery => [0x3f, 0xbf, 0x7a],
            Moment::Wave => [0xb0, 0x7b, 0xe8],
            Moment::Tuning => [0x4f, 0xb3, 0xf0],
        }
    }
}

/// What has to be known of a round before a step, to tell that step's moments.
#[derive(Clone, Debug)]
pub struct Standing {
    level: Arc<Level>,
    hits: u32,
    deliveries: u32,
    waves: u32,
}

impl Standing {
    /// Of `round` as it is now.
    pub fn of(round: &Round) -> Self {
        let (hits, deliveries, waves) = match round.game() {
            Game::Biscuits(game) => (game.hits, game.delivered, 0),
            Game::Slimes(game) => (0, 0, game.wave),
            Game::Sandbox => (0, 0, 0),
        };
        Self { level: round.level().clone(), hits, deliveries, waves }
    }

    /// The moments of the step that `round` has just taken, which it then takes in.
    pub fn advance(&mut self, round: &Round) -> impl Iterator<Item = Moment> + use<> {
        let before = std::mem::replace(self, Self::of(round));
        let moments = [
            (crashes(round).next().is_some(), Moment::Crash),
            (self.hits > before.hits, Moment::Hit),
            (self.deliveries > before.deliveries, Moment::Delivery),
            (self.waves > before.waves, Moment::Wave),
            (!Arc::ptr_eq(&self.level, &before.level), Moment::Tuning),
        ];
        moments.into_iter().filter_map(|(has_happened, moment)| has_happened.then_some(moment))
    }
}
