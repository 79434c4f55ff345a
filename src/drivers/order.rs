//! When a car may have an earlier ticket than its turn: in a convoy, or past one that cannot go yet anyway.
//!
//! Strictly first come, first served would start and stop for every car, and leave a wide junction
//! idle. Any order is safe, as long as those who are passed can stop, and are not shut in.

use super::{
    Signal, Sort,
    scene::{SIDE_MARGIN, Scene},
    signal::{Claim, Ticket},
};
use crate::roads::LaneId;

/// Cars of one lane that go in a row before the others have their turn.
const LONGEST_CONVOY: u8 = 4;
/// Metres from a claim within which another car is as good as on it.
const ON_IT: f32 = 0.55;
/// Seconds that another car must be from the ground, for a car to slip across before it.
const SLIPPING_TIME: f32 = 2.5;
/// The speed in m/s that a car which stands would soon have.
const SETTING_OFF: f32 = 5.0;
/// Metres beyond which even a car that must not be kept waiting is too far off to mind.
const FAR_OFF: f32 = 25.0;

/// The ticket of the car just ahead, and this car's place in its convoy, if that has room for one more.
pub(super) fn convoy_ahead(scene: &Scene<'_>) -> Option<(Ticket, u8)> {
    let me = &scene.me.shape;
    let cars = scene.near.iter().filter(|other| other.sort == Sort::Car && other.shape.axis.dot(me.axis) > 0.0);
    let hits = cars.filter_map(|other| Some((scene.way.hit(me, SIDE_MARGIN, &other.shape)?.metres, other)));
    let claim = scene.signal_of(hits.min_by(|a, b| a.0.total_cmp(&b.0))?.1)?.claims().last()?;
    (claim.convoy + 1 < LONGEST_CONVOY).then_some((claim.ticket, claim.convoy + 1))
}

/// Metres that `other` must be from the ground of a convoy, for that to go before it. It does not
/// pass one that has stood through a red light.
pub(super) fn convoy_headway(scene: &Scene<'_>, other: &Signal) -> f32 {
    let has_waited = |claim: &Claim| scene.clock.since(claim.ticket.step()) > scene.profile.patience;
    if other.velocity.length() < SETTING_OFF && other.claims().any(has_waited) { FAR_OFF } else { 0.0 }
}

/// Metres that `other` must be from the ground of a car that has stood for `still_for` seconds and
/// wants to go before it. One that has stood longer is let go as soon as it is near.
pub(super) fn headway(other: &Signal, still_for: f32) -> f32 {
    SLIPPING_TIME * other.velocity.length().max(if other.still_for >= still_for { SETTING_OFF } else { 0.0 })
}

/// The first ticket after `wanted`, and no later than its own, with which `claim` goes before
/// nobody who is within their stopping distance and `headway` of it, or who would be shut in behind
/// this car in the lane `exit`.
pub(super) fn earliest_ticket(
    scene: &Scene<'_>,
    claim: &Claim,
    exit: LaneId,
    mut wanted: Ticket,
    headway: impl Fn(&Signal) -> f32,
) -> Ticket {
    let berth = claim.legs.last().map(|last| last.swept_from(last.span[1]));
    scene.world.claimants_near(claim.bounds.centre(), claim.bounds.extent(), &mut |id, signal| {
        let needs = scene.profile.stopping_distance(signal.velocity.length()) + headway(signal) + ON_IT;
        let goes_further = signal.berth.is_none_or(|berth| berth.lane != exit);
        let is_shut_in =
            || goes_further && berth.is_some_and(|it| signal.claims().any(|other| other.comes_within(0.0, &it)));
        for other in signal.claims().filter(|other| id != scene.me.id && other.ticket < claim.ticket) {
            let mut committed = other.next(needs + if other.is_off_lane { FAR_OFF } else { 0.0 });
            if other.ticket > wanted && (committed.any(|theirs| claim.comes_within(ON_IT, &theirs)) || is_shut_in()) {
                wanted = other.ticket;
            }
        }
    });
    wanted.moved(1, scene.me.id).min(claim.ticket)
}

/// The first ticket from `wanted` on, and no later than its own, with which `claim` goes before nobody who is
/// driving up to it.
pub(super) fn earliest_for_manoeuvre(scene: &Scene<'_>, claim: &Claim, mut wanted: Ticket) -> Ticket {
    scene.world.claimants_near(claim.bounds.centre(), claim.bounds.extent(), &mut |id, signal| {
        let speed = signal.velocity.length();
        let needs = scene.profile.stopping_distance(speed) + SLIPPING_TIME / 2.0 * speed;
        let is_upon_it = |other: &&Claim| other.next(needs).any(|theirs| claim.comes_within(ON_IT, &theirs));
        for other in signal.claims().filter(|_| id != scene.me.id && !signal.is_waiting()).filter(is_upon_it) {
            wanted = wanted.max(other.ticket.moved(1, scene.me.id));
        }
    });
    wanted.min(claim.ticket)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::drivers::{Profile, fixture::Fixture};

    /// Whether a car gets before one with ticket 5 that crosses its way from so many metres to the right.
    fn gets_before(metres: f32, speed: f32) -> bool {
        let fixture = Fixture::new(Profile::safe(), 0.0)
            .with_car(Vec2::new(10.0, -metres), Vec2::Y, speed)
            .claiming(5, 60.0, 0.0);
        fixture.ask(|scene| {
            let claim = Claim::new(Ticket::new(9, 0), scene.way.legs().iter().copied(), false);
            earliest_ticket(scene, &claim, LaneId::default(), Ticket::new(1, 0), |_| 0.0) < Ticket::new(5, 1)
        })
    }

    #[test]
    fn a_manoeuvre_goes_before_one_who_waits_or_is_far_off_but_not_before_one_who_is_upon_it() {
        let goes_first = |(metres, speed): (f32, f32)| {
            let fixture = Fixture::new(Profile::safe(), 0.0).with_car(Vec2::new(10.0, -metres), Vec2::Y, speed);
            fixture.claiming(5, 60.0, 0.0).ask(|scene| {
                let claim = Claim::new(Ticket::new(9, 0), scene.way.legs().iter().copied(), true);
                earliest_for_manoeuvre(scene, &claim, Ticket::new(1, 0)) < Ticket::new(5, 1)
            })
        };
        assert_eq!([(4.0, 0.0), (40.0, 8.0), (20.0, 8.0)].map(goes_first), [true, true, false]);
    }

    #[test]
    fn a_car_may_go_before_one_that_stands_or_is_far_off_but_not_before_one_that_could_not_stop() {
        assert_eq!([gets_before(5.0, 0.0), gets_before(30.0, 8.0), gets_before(10.0, 8.0)], [true, true, false]);
    }
}
