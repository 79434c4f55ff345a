//! Everything that a player can do to a round. Nothing else changes one, which is what makes replays exact.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{games::slimes::Item, keys::MAX_PLACE, level::Source, motion::Mode, sim::Keys};

/// What the player does in one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The keys being held. With nobody at the keys, the player follows its route.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<Keys>,
    /// What happens once, before the step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

/// Something done once. Places are x and y in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Get out of the van, or into it.
    Door,
    /// Buy something in slime defence.
    Buy(Item),
    /// Call the workers home, or send them out.
    Home(bool),
    /// Bring the next wave of slimes now.
    NextWave,
    /// Switch every body to this mode.
    Mode(Mode),
    /// Pull the body with this id to a place.
    Drag(u32, [f32; 2]),
    /// Send the level's crowds to a place.
    Target([f32; 2]),
    /// Send only the crowd with this number, counted from 0 in file order.
    Send(u16, [f32; 2]),
    /// Take over the profiles and game numbers of this form of the level.
    Retune(Box<Source>),
}

/// A place from a recording may be anything.
pub(super) fn checked(place: [f32; 2]) -> Vec2 {
    Vec2::from(place).clamp(Vec2::splat(-MAX_PLACE), Vec2::splat(MAX_PLACE))
}
