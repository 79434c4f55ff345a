//! A car, or the player.

use glam::Vec2;
use rapier2d::prelude::RigidBodyHandle;

use crate::{
    drivers::{Intent, Seen, Sort, State},
    motion::{Chassis, Effort, Mode},
    steering::Shape,
};

/// Who controls a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// A driver.
    Car,
    /// The player, at the wheel or on foot.
    Player,
    /// Nobody: the player has got out of it.
    Van,
}

/// A car, or the player.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its outline and motion. The player on foot is round.
    pub chassis: Chassis,
    /// Who controls it.
    pub role: Role,
    /// How it moves.
    pub mode: Mode,
    /// What it is doing.
    pub state: State,
    /// The id of the body that it is slow for.
    pub waits_for: Option<u32>,
    /// Its index in [`Sim::profiles`](super::Sim::profiles).
    pub profile: usize,
    /// What it wanted in the last step.
    pub intent: Intent,
    /// What it did about that, in force mode.
    pub effort: Effort,
    /// Its velocity before the last step, in m/s.
    pub last_velocity: Vec2,
    pub(super) handle: RigidBodyHandle,
}

impl Body {
    pub(super) fn new(role: Role, profile: usize, mode: Mode, shape: Shape, velocity: Vec2) -> Self {
        Self {
            chassis: Chassis { shape, velocity, spin: 0.0 },
            role,
            mode,
            state: if role == Role::Car { State::Cruising } else { State::Parked },
            waits_for: None,
            profile,
            intent: Intent { lock: Some(0.0), ..Intent::default() },
            effort: Effort::default(),
            last_velocity: velocity,
            handle: RigidBodyHandle::invalid(),
        }
    }

    /// Its centre, in metres.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.chassis.shape.centre
    }

    /// Whether it is the player on foot.
    #[inline]
    pub fn is_on_foot(&self) -> bool {
        self.chassis.shape.round
    }

    /// It as drivers know it.
    #[inline]
    pub fn seen(&self, id: u32) -> Seen {
        let sort = if self.is_on_foot() { Sort::Person } else { Sort::Car };
        Seen {
            id,
            sort,
            is_player: self.role == Role::Player,
            shape: self.chassis.shape,
            velocity: self.chassis.velocity,
        }
    }
}
