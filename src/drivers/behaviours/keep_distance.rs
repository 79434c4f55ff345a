//! Keep distance: stay able to stop behind any car on the way.
//!
//! `standing_gap` is the space in a queue, and `following_gap` the time on top of that. At 0 the
//! car still stops in time, but brakes hard whenever the one in front does.

use super::Outlook;
use crate::drivers::{
    Seen, Sort, State,
    pace::Ask,
    scene::{SIDE_MARGIN, Scene},
    sees,
};

/// Turning radii that it leaves on top of that before a car which is not simply queueing.
const ROOM: f32 = 0.7;

pub(super) fn stay_behind(scene: &Scene<'_>, _: &Outlook<'_>) -> Option<Ask> {
    let is_seen_player =
        |other: &Seen| other.is_player && sees(&scene.me.shape, scene.profile, other.shape.centre, scene.world);
    let cars = scene.near.iter().filter(|other| other.sort == Sort::Car && (scene.is_careful || is_seen_player(other)));
    cars.filter_map(|other| behind(scene, other)).reduce(Ask::and)
}

/// Whether `other` may have to go to and fro, or has no driver and may have to be driven round.
fn needs_room(scene: &Scene<'_>, other: &Seen) -> bool {
    let Some(signal) = scene.signal_of(other) else { return other.is_standing() };
    // Within a wreck, that would only keep everybody from moving.
    (signal.is_struggling || signal.state == State::Blocked)
        && scene.world.signal(scene.me.id).is_some_and(|own| !own.is_struggling)
}

fn behind(scene: &Scene<'_>, other: &Seen) -> Option<Ask> {
    let hit = scene.way.hit(&scene.me.shape, SIDE_MARGIN, &other.shape)?;
    let (gap, onward) = (hit.metres + SIDE_MARGIN - scene.profile.standing_gap, other.velocity.dot(hit.direction));
    let gap = gap - if needs_room(scene, other) { ROOM * scene.profile.turning_radius } else { 0.0 };
    let ask = match hit.is_from_behind(scene.way, &other.shape) {
        true if onward >= 0.0 || other.is_standing() => Ask::follow(scene, gap, onward.max(0.0), State::Following),
        _ if other.is_standing() => Ask::stop(scene, gap, State::Blocked),
        // Where both are closing, each has only its share of the gap.
        _ => Ask::stop(
            scene,
            gap.min(gap * (scene.speed + 1.0) / (scene.speed + 1.0 - onward.min(0.0))),
            State::Yielding,
        ),
    };
    Some(ask.because(Some(other.id)))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::drivers::{Profile, fixture::Fixture};

    fn ask(place: Vec2, axis: Vec2, speed: f32) -> Option<Ask> {
        Fixture::new(Profile::safe(), 5.0)
            .with_car(place, axis, speed)
            .ask(|scene| stay_behind(scene, &Outlook::default()))
    }

    #[test]
    fn it_stands_at_its_standing_gap_and_ignores_the_next_lane() {
        assert_eq!(ask(Vec2::X * 6.0, Vec2::X, 0.0).map(|ask| (ask.speeds[0], ask.cause)), Some((0.0, Some(1))));
        assert_eq!(ask(Vec2::new(6.0, 5.0), Vec2::NEG_X, 8.0), None);
    }

    #[test]
    fn it_may_go_faster_behind_a_car_that_draws_away_and_slower_towards_one_that_comes() {
        let [leaving, standing, coming] = [(Vec2::X, 6.0), (Vec2::X, 0.0), (Vec2::NEG_X, 6.0)]
            .map(|(axis, speed)| ask(Vec2::X * 15.0, axis, speed).unwrap().speeds[0]);
        assert!(leaving > standing && standing > coming);
    }
}
