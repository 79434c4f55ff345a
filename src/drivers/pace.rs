//! How fast to go, given what lies ahead.

use super::{Profile, State};
use crate::steering::arrival_speed;

/// Metres from a standing stop within which a car no longer creeps closer.
pub(super) const CLOSE_ENOUGH: f32 = 0.2;

/// Something on the way that the car must be able to stop behind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limit {
    /// Where the car's centre would have to stop, in metres along its lane.
    pub along: f32,
    /// How fast that place moves on, in m/s.
    pub speed: f32,
    /// Seconds of travel kept in hand.
    pub lag: f32,
    pub state: State,
    pub cause: Option<u32>,
}

impl Limit {
    /// A place to stand still at.
    pub fn stop(along: f32, profile: &Profile, state: State, cause: Option<u32>) -> Self {
        Self { along, speed: 0.0, lag: profile.easing_time(), state, cause }
    }

    /// The highest speed at `along` from which the car still stops in time. It solves
    /// `speed * lag + speed² / 2 grip = gap + lead speed² / 2 grip`.
    #[inline]
    pub fn allows(&self, along: f32, grip: f32) -> f32 {
        let gap = self.along - along + self.speed * self.speed / (2.0 * grip);
        if gap < CLOSE_ENOUGH {
            return 0.0;
        }
        2.0 * gap / ((self.lag * self.lag + 2.0 * gap / grip).sqrt() + self.lag)
    }
}

/// A corner or goal to arrive at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Arrival {
    pub along: f32,
    /// The least speed, in m/s.
    pub floor: f32,
    pub state: State,
}

/// The tightest of each kind of limit, kept between thoughts so that speed changes smoothly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pace {
    cap: f32,
    cap_state: State,
    arrival: Option<Arrival>,
    pub limit: Option<Limit>,
}

impl Arrival {
    #[inline]
    fn allows(&self, along: f32, profile: &Profile) -> f32 {
        arrival_speed(profile.max_speed, (self.along - along).max(0.0), profile.arrival_radius, self.floor)
    }
}

impl Pace {
    pub fn free(profile: &Profile, state: State) -> Self {
        Self { cap: profile.max_speed, cap_state: state, arrival: None, limit: None }
    }

    pub fn cap(&mut self, speed: f32, state: State) {
        if speed < self.cap {
            (self.cap, self.cap_state) = (speed, state);
        }
    }

    pub fn arrive(&mut self, arrival: Arrival, along: f32, profile: &Profile) {
        if self.arrival.is_none_or(|known| arrival.allows(along, profile) < known.allows(along, profile)) {
            self.arrival = Some(arrival);
        }
    }

    pub fn obey(&mut self, limit: Limit, along: f32, profile: &Profile) {
        let grip = profile.planned_grip();
        if self.limit.is_none_or(|known| limit.allows(along, grip) < known.allows(along, grip)) {
            self.limit = Some(limit);
        }
    }

    /// The speed for a car at `along`, its reason, and whom it is slow for.
    #[inline]
    pub fn speed(&self, along: f32, profile: &Profile) -> (f32, State, Option<u32>) {
        let mut slowest = (self.cap, self.cap_state, None);
        let arrival = self.arrival.map(|arrival| (arrival.allows(along, profile), arrival.state, None));
        let limit = self.limit.map(|limit| (limit.allows(along, profile.planned_grip()), limit.state, limit.cause));
        for other in [arrival, limit].into_iter().flatten() {
            if other.0 < slowest.0 {
                slowest = other;
            }
        }
        slowest
    }
}
