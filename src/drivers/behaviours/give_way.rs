//! Give way: wait at the line without a ticket, and keep off ground that an earlier ticket has claimed.
//!
//! A driver that does not give way (`gives_way = false`) takes no ticket and minds none, which is
//! where the crashes come from.

use glam::Vec2;

use super::Outlook;
use crate::drivers::{
    Signal, State,
    clearance::cannot_stop_within,
    pace::Ask,
    scene::{SIDE_MARGIN, Scene},
    signal::Claim,
};

/// Metres kept from claimed ground to the side, and in front on top of that.
const CLAIM_MARGIN: f32 = 0.42;
const SHORT_OF_CLAIM: f32 = 0.7;
/// The cosine within which claimed ground runs the same way, so that the car simply follows.
const MERGING: f32 = 0.8;

pub(in crate::drivers) fn wait_for_turn(scene: &Scene<'_>, outlook: &Outlook<'_>) -> Option<Ask> {
    let mut slowest = outlook.hold.map(|hold| Ask::stop(scene, hold.metres, hold.state).because(hold.cause));
    let (centre, extent) = scene.way.bounds(CLAIM_MARGIN);
    scene.world.claimants_near(centre, extent, &mut |id, signal| {
        for ask in
            signal.claims().filter(|_| id != scene.me.id).filter_map(|claim| keep_off(scene, outlook, claim, signal))
        {
            let ask = ask.because(Some(id));
            slowest = Some(slowest.map_or(ask, |slowest| slowest.and(ask)));
        }
    });
    slowest
}

fn keep_off(scene: &Scene<'_>, outlook: &Outlook<'_>, claim: &Claim, owner: &Signal) -> Option<Ask> {
    // It is no use waiting for one who is stopped by this car. Off the lanes it is slow and watchful,
    // and need not wait for one who is held up by anybody.
    let is_held_up = match owner.waits_for {
        Some(id) if id == scene.me.id => owner.state == State::Blocked,
        cause => cause.is_some() && outlook.course.is_none() && owner.is_waiting(),
    };
    if is_held_up {
        return None;
    }
    let tickets = outlook.precedence.iter().flatten();
    // Up to here this car goes first, and from the end of its last ticket a line holds it back anyway.
    let from = tickets.clone().take_while(|own| own.0 < claim.ticket).last().map_or(0.0, |own| own.1.max(0.0));
    let to = if claim.is_off_lane || outlook.is_off_lane { f32::MAX } else { tickets.last()?.1 };
    let to = to.min(scene.braking_range());
    if from >= to {
        return None;
    }
    let here = if from > 0.0 { scene.way.outline_at(from)? } else { scene.me.shape };
    let (centre, extent) = scene.way.bounds(CLAIM_MARGIN);
    let meets_way = |middle: Vec2, reach: Vec2| ((middle - centre).abs() - reach).cmple(extent).all();
    if !meets_way(claim.bounds.centre(), claim.bounds.extent()) {
        return None;
    }
    // The first meeting with the next so many metres of the claim, unless the car is on them already.
    let meeting = |metres: f32| {
        let mut first = None;
        for (index, ground) in claim.next(metres).enumerate().filter(|(_, it)| meets_way(it.centre, it.extent())) {
            let is_near = here.may_be_within(CLAIM_MARGIN, &ground);
            let gap = Some(if is_near { here.gap(&ground).0 } else { f32::MAX }).filter(|&gap| gap >= SIDE_MARGIN)?;
            let until = first.map_or(to, |(metres, _)| metres);
            if let Some(hit) = scene.way.hit_between([from, until], CLAIM_MARGIN.min(gap - 0.05), &ground) {
                let merges =
                    index == 0 && hit.direction.dot(ground.axis) > MERGING && hit.is_from_behind(scene.way, &ground);
                first = Some((hit.metres, merges.then_some(hit.direction)));
            }
        }
        Some(first)
    };
    // A car that is in the way already helps most by driving on, and the other one stops for it. But it
    // must not drive on to where that could not.
    let committed =
        || meeting(scene.profile.stopping_distance(owner.velocity.length())).filter(|_| !owner.is_waiting());
    let (metres, merges_along) = meeting(f32::INFINITY).or_else(committed)??;
    if claim.is_off_lane && owner.state == State::Yielding && metres < cannot_stop_within(scene, scene.speed) {
        return None;
    }
    Some(match merges_along {
        Some(direction) => Ask::follow(
            scene,
            metres - scene.profile.standing_gap + CLAIM_MARGIN,
            owner.velocity.dot(direction).max(0.0),
            State::Following,
        ),
        None => Ask::stop(scene, metres - SHORT_OF_CLAIM, State::Yielding),
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::drivers::{Profile, fixture::Fixture, signal::Ticket};

    #[test]
    fn a_car_on_the_far_end_of_a_claim_still_keeps_off_the_part_in_which_its_owner_cannot_stop() {
        let fixture =
            Fixture::new(Profile::safe(), 3.0).with_car(Vec2::X * 25.0, Vec2::NEG_X, 6.0).claiming(5, 30.0, 0.0);
        let outlook = Outlook { precedence: [Some((Ticket::new(9, 0), 30.0)), None], ..Outlook::default() };
        assert!(fixture.ask(|scene| wait_for_turn(scene, &outlook)).is_some_and(|ask| ask.standstill < 12.0));
    }

    /// A car that crosses from the right, `ahead` metres on, with ticket 5.
    fn with_crossing_car(ahead: f32, progress: f32, own_ticket: u64) -> Option<Ask> {
        let fixture = Fixture::new(Profile::safe(), 5.0)
            .with_car(Vec2::new(ahead, -10.0), Vec2::Y, 5.0)
            .claiming(5, 20.0, progress);
        let outlook = Outlook { precedence: [Some((Ticket::new(own_ticket, 0), 30.0)), None], ..Outlook::default() };
        fixture.ask(|scene| wait_for_turn(scene, &outlook))
    }

    #[test]
    fn a_later_ticket_stops_short_of_the_claim_and_an_earlier_one_does_not() {
        let ask = with_crossing_car(10.0, 0.0, 6).unwrap();
        assert!((5.5..7.0).contains(&ask.standstill) && ask.state == State::Yielding && ask.cause == Some(1));
        assert_eq!(with_crossing_car(10.0, 0.0, 4), None);
    }

    #[test]
    fn ground_is_free_as_soon_as_its_owner_has_passed() {
        assert_eq!(with_crossing_car(10.0, 14.0, 6), None);
    }

    #[test]
    fn a_car_that_is_in_the_way_already_drives_on() {
        assert_eq!(with_crossing_car(1.0, 0.0, 6), None);
    }
}
