//! A car, or the player.

use glam::Vec2;

use crate::{
    drivers::{Behaviour, Decision, Intent, Seen, Sort, State},
    map::Side,
    motion::{Chassis, Effort, Mode, Seat},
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
    /// The behaviour that decided its last step.
    pub behaviour: Behaviour,
    /// The side on which it is indicating.
    pub indicator: Option<Side>,
    /// Its index in [`Sim::profiles`](super::Sim::profiles).
    pub profile: usize,
    /// What it wanted in the last step.
    pub intent: Intent,
    /// What it did about that, in force mode.
    pub effort: Effort,
    /// Its velocity before the last step, in m/s.
    pub last_velocity: Vec2,
    pub(super) seat: Seat,
}

impl Body {
    pub(super) fn new(role: Role, profile: usize, mode: Mode, shape: Shape, velocity: Vec2) -> Self {
        Self {
            chassis: Chassis { shape, velocity, spin: 0.0 },
            role,
            mode,
            state: if role == Role::Car { State::Cruising } else { State::Parked },
            waits_for: None,
            behaviour: Behaviour::Stand,
            indicator: None,
            profile,
            intent: Intent::STILL,
            effort: Effort::default(),
            last_velocity: velocity,
            seat: Seat::default(),
        }
    }

    /// Takes up the `decision` of its driver, if it has one, before it moves.
    #[inline]
    pub(super) fn start_step(&mut self, decision: Option<&Decision>) {
        if let Some(&Decision { intent, state, behaviour, indicator, waits_for }) = decision {
            (self.intent, self.state, self.behaviour, self.indicator, self.waits_for) =
                (intent, state, behaviour, indicator, waits_for);
        }
        self.last_velocity = self.chassis.velocity;
    }

    /// The velocity from which its last step was worked out, in m/s.
    pub fn desired_velocity(&self) -> Vec2 {
        if self.mode == Mode::Force && !self.is_on_foot() {
            self.effort.desired
        } else {
            self.intent.velocity(self.chassis.shape.axis)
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
