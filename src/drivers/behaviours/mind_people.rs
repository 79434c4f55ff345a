//! Mind people: stop for someone who is in the way or stepping into it, and slow down for the
//! player near the road.
//!
//! It acts only on what the driver sees, so a `sight_range` shorter than the stopping distance, or a
//! narrow `sight_angle`, gets people run over.

use glam::Vec2;

use super::Outlook;
use crate::{
    drivers::{Seen, Sort, State, pace::Ask, scene::Scene, sees},
    steering::Shape,
};

/// Metres from its way within which the player makes a careful driver slow down: on foot, and at the wheel.
pub(in crate::drivers) const NEAR_ROAD: f32 = 5.7;
const NEAR_LANE: f32 = 1.1;
/// The same for anybody else on foot.
const NEAR_CAR: f32 = 1.5;
/// Metres that it keeps from anybody whom it drives past.
const BERTH: f32 = 0.75;
/// The same for one on the pavement, below this speed in m/s.
const KERB_BERTH: f32 = 0.3;
const CREEP: f32 = 2.5;
/// Seconds for which a person is expected to keep walking as they are.
const STEPPING_TIME: f32 = 1.5;
/// The share of its top speed at which it passes someone.
const WARY_SHARE: f32 = 0.5;

pub(super) fn slow_or_stop(scene: &Scene<'_>, _: &Outlook<'_>) -> Option<Ask> {
    let counts = |other: &&Seen| {
        other.sort == Sort::Person
            || other.is_player && sees(&scene.me.shape, scene.profile, other.shape.centre, scene.world)
    };
    scene
        .near
        .iter()
        .filter(counts)
        .filter_map(|person| stop_for(scene, person).or_else(|| slow_for(scene, person)))
        .reduce(Ask::and)
}

/// The ground that someone is about to tread.
pub(in crate::drivers) fn stride_of(person: &Seen) -> Shape {
    let (axis, stride) = (person.velocity * STEPPING_TIME).normalize_and_length();
    Shape {
        centre: person.shape.centre + axis * stride / 2.0,
        axis,
        half: person.shape.half + Vec2::X * stride / 2.0,
        round: stride == 0.0,
    }
}

fn stop_for(scene: &Scene<'_>, person: &Seen) -> Option<Ask> {
    // A walker stops at the kerb, so a car can creep past any number of them.
    let is_at_kerb =
        !person.is_player && scene.speed < CREEP && !scene.town.ground.tiles.at(person.shape.centre).is_road();
    let (berth, ground) = if is_at_kerb { (KERB_BERTH, person.shape) } else { (BERTH, stride_of(person)) };
    let hit = scene.way.hit(&scene.me.shape, berth, &ground).filter(|_| person.sort == Sort::Person)?;
    Some(Ask::stop(scene, hit.metres - scene.profile.standing_gap, State::Braking).because(Some(person.id)))
}

fn slow_for(scene: &Scene<'_>, person: &Seen) -> Option<Ask> {
    let wary = WARY_SHARE * scene.profile.max_speed;
    let near = match (person.sort, person.is_player) {
        (Sort::Person, true) => NEAR_ROAD,
        (Sort::Person, false) => NEAR_CAR,
        _ => NEAR_LANE,
    };
    let is_ahead = scene.pose().sees(person.shape.centre).x > 0.0 && person.velocity.dot(scene.me.shape.axis) < wary;
    let hit = scene.way.hit_between([0.0, f32::MAX], near, &person.shape).filter(|_| is_ahead)?;
    Some(Ask::slow(scene, hit.metres, wary, State::Braking))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Profile, fixture::Fixture};

    fn ask(place: Vec2, velocity: Vec2, is_player: bool) -> Option<f32> {
        let fixture = Fixture::new(Profile::safe(), 8.0).with_person(place, velocity, is_player);
        fixture.ask(|scene| slow_or_stop(scene, &Outlook::default())).map(|ask| ask.speeds[0])
    }

    #[test]
    fn it_stops_for_someone_in_the_way_or_stepping_into_it() {
        assert_eq!(ask(Vec2::X * 5.0, Vec2::ZERO, false), Some(0.0));
        assert_eq!(ask(Vec2::new(5.0, 3.5), Vec2::NEG_Y * 1.4, false), Some(0.0));
    }

    #[test]
    fn it_slows_for_the_player_on_the_kerb_but_not_for_every_passer_by() {
        assert_eq!([true, false].map(|is_player| ask(Vec2::new(8.0, 4.5), Vec2::ZERO, is_player)), [Some(4.0), None]);
    }

    #[test]
    fn it_does_not_react_to_someone_behind_it() {
        assert_eq!(ask(Vec2::X * -3.0, Vec2::X, true), None);
    }
}
