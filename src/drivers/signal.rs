//! What drivers show each other, as real ones do by indicators and eye contact.

use std::sync::Arc;

use glam::Vec2;

use super::{State, way::Leg};
use crate::{
    roads::{Bounds, LaneId, RoadId},
    steering::Shape,
};

/// A place in the order of going. The lowest goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    number: i64,
    /// The car's id, to break ties.
    owner: u32,
}

impl Ticket {
    /// Numbers between those of two steps, so that a car can be put between two others.
    const SPACING: i64 = 1 << 10;

    /// The ticket that a car takes in this step.
    pub fn new(step: u64, owner: u32) -> Self {
        Self { number: step as i64 * Self::SPACING, owner }
    }

    /// The step from which it dates.
    pub fn step(self) -> u64 {
        (self.number / Self::SPACING).max(0) as u64
    }

    /// One for `owner` that is so many numbers later; negative is earlier.
    pub fn moved(self, numbers: i64, owner: u32) -> Self {
        Self { number: self.number + numbers, owner }
    }
}

/// Ground that a car is about to drive over. Those with later tickets keep off what it has not yet passed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Claim {
    pub ticket: Ticket,
    pub legs: Arc<[Leg]>,
    /// Round all of them.
    pub bounds: Bounds,
    /// How far the car has come, in the measure of the legs.
    pub progress: f32,
    /// It leaves the car's own lane, so those who are only driving along must mind it too.
    pub is_off_lane: bool,
    /// How many cars go before it on the strength of one ticket.
    pub convoy: u8,
}

impl Claim {
    /// Claims `legs`, which are measured from where the car is.
    pub fn new(ticket: Ticket, legs: impl IntoIterator<Item = Leg>, is_off_lane: bool) -> Self {
        let (legs, mut bounds): (Arc<[Leg]>, _) = (legs.into_iter().collect(), Bounds::EMPTY);
        for swept in legs.iter().map(|leg| leg.swept_from(f32::MIN)) {
            bounds = bounds.with(Bounds { low: swept.centre - swept.extent(), high: swept.centre + swept.extent() });
        }
        Self { ticket, legs, bounds, progress: 0.0, is_off_lane, convoy: 0 }
    }

    /// Makes `own` the same as `other`, without counting references if it is that claim already.
    #[inline]
    pub fn copy(own: &mut Option<Claim>, other: Option<&Claim>) {
        match (own, other) {
            (Some(own), Some(other)) if Arc::ptr_eq(&own.legs, &other.legs) => {
                (own.ticket, own.progress) = (other.ticket, other.progress)
            }
            (own, other) => *own = other.cloned(),
        }
    }

    /// The ground that is still to be driven over, nearest to the car first.
    #[inline]
    pub fn ground(&self) -> impl Iterator<Item = Shape> + Clone {
        self.next(f32::INFINITY)
    }

    /// The next so many `metres` of that.
    #[inline]
    pub fn next(&self, metres: f32) -> impl Iterator<Item = Shape> + Clone {
        let (from, until) = (self.progress, self.progress + metres);
        let legs = self.legs.iter().filter(move |leg| leg.span[1] > from && leg.span[0] < until);
        legs.map(move |leg| leg.swept_between(from, until))
    }

    /// Whether any of that is within `margin` metres of `shape`.
    #[inline]
    pub fn comes_within(&self, margin: f32, shape: &Shape) -> bool {
        let reach = shape.extent() + margin;
        let is_near = |centre: Vec2, extent: Vec2| (centre - shape.centre).abs().cmplt(extent + reach).all();
        is_near(self.bounds.centre(), self.bounds.extent())
            && self.ground().any(|ground| is_near(ground.centre, ground.extent()) && ground.gap(shape).0 < margin)
    }
}

/// A car's place in the queue of the lane in which it may next have to wait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Berth {
    pub lane: LaneId,
    /// Where its centre is, in metres along the lane. Negative while it is still on its way in.
    pub along: f32,
    /// Where its centre stops, unless it is let go further.
    pub stop: f32,
    /// In metres.
    pub length: f32,
    /// The metres that it leaves to the car in front.
    pub gap: f32,
    /// The ticket that lets it in, until it is in.
    pub ticket: Option<Ticket>,
    /// The step in which it took that.
    pub let_in_at: u64,
}

impl Berth {
    /// Whether it comes before `other` in their lane.
    pub fn is_ahead_of(&self, other: &Berth) -> bool {
        match (self.ticket, other.ticket) {
            (Some(mine), Some(theirs)) if self.along.min(other.along) < 0.0 => mine < theirs,
            _ => self.along > other.along,
        }
    }
}

/// What other drivers can tell about a driver.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signal {
    /// What it is doing.
    pub state: State,
    /// The body that it is waiting for.
    pub waits_for: Option<u32>,
    /// It queues and takes turns.
    pub(super) is_careful: bool,
    /// It is parked, at a stop or in trouble, rather than in a queue, so it is worth going round.
    pub(super) stays: bool,
    /// It has got nowhere for so long that others had better take another street.
    pub(super) is_jammed: bool,
    /// It is trying to get free, and needs room for that.
    pub(super) is_struggling: bool,
    /// Its top speed in m/s, while nothing holds it back.
    pub(super) cruising_speed: Option<f32>,
    /// Seconds for which it has stood.
    pub(super) still_for: f32,
    /// In m/s.
    pub(super) velocity: Vec2,
    pub(super) berth: Option<Berth>,
    /// The lane in which it lacks room, and the step since which it has.
    pub(super) wants: Option<(LaneId, u64)>,
    /// The nearer one first.
    pub(super) claims: [Option<Claim>; 2],
}

impl Signal {
    /// The road that it is on, or has been let in to.
    #[inline]
    pub fn road(&self) -> Option<RoadId> {
        self.berth.map(|berth| berth.lane.road)
    }

    /// Whether it is so slow that it is simply waiting.
    #[inline]
    pub(super) fn is_waiting(&self) -> bool {
        /// In m/s.
        const ROLLING: f32 = 0.5;
        self.velocity.length() < ROLLING
    }

    #[inline]
    pub(super) fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().flatten()
    }

    /// Becomes `other`. Claims last many thoughts, so those that it has already are only brought up to date.
    #[inline]
    pub(super) fn copy(&mut self, other: &Signal) {
        let mut claims = std::mem::take(&mut self.claims);
        claims.iter_mut().zip(&other.claims).for_each(|(own, other)| Claim::copy(own, other.as_ref()));
        *self = Self { claims, ..*other };
    }
}
