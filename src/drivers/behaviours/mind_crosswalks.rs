//! Mind crosswalks: stop before one while it is the walkers' turn, and do not wait for a junction on one.
//!
//! A car that is on it already, or too near to stop, drives on. Walkers allow for that.

use super::{Outlook, obey_lights::stops_at};
use crate::{
    drivers::{State, pace::Ask, scene::Scene},
    steering::Shape,
};

/// Metres before the passage at which a car stops.
const SHORT_OF_IT: f32 = 0.8;

pub(super) fn stop_before(scene: &Scene<'_>, outlook: &Outlook<'_>) -> Option<Ask> {
    if !scene.world.has_walkers() {
        return None;
    }
    let ((centre, extent), mut slowest) = (scene.way.bounds(0.0), None::<Ask>);
    scene.town.crosswalks().near(centre, extent, |id, crosswalk| {
        if let Some(ask) = ask_for(scene, outlook, &crosswalk.passage, scene.world.is_claimed(id)) {
            slowest = Some(slowest.map_or(ask, |slowest| slowest.and(ask)));
        }
    });
    slowest
}

fn ask_for(scene: &Scene<'_>, outlook: &Outlook<'_>, passage: &Shape, is_claimed: bool) -> Option<Ask> {
    let line = outlook.hold.filter(|hold| hold.state != State::Cruising);
    if !is_claimed && line.is_none() && outlook.gate.is_none() {
        return None;
    }
    let metres = scene.way.hit_between([0.0, f32::MAX], 0.0, passage)?.metres;
    if scene.profile.emergency_distance(scene.speed) >= metres || scene.me.shape.gap(passage).0 < 0.0 {
        return None;
    }
    let on_it = metres..metres + 2.0 * passage.half.x + scene.profile.length;
    let red =
        outlook.gate.filter(|gate| on_it.contains(&gate.hold) && stops_at(scene, gate)).map(|_| (State::Red, None));
    let line = line.filter(|hold| on_it.contains(&hold.metres));
    let (state, cause) =
        red.or(is_claimed.then_some((State::Waiting, None))).or(line.map(|hold| (hold.state, hold.cause)))?;
    Some(Ask::stop(scene, metres - SHORT_OF_IT, state).because(cause))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::{
        drivers::{Profile, behaviours::Gate, fixture::Fixture},
        roads::Light,
    };

    fn standstill(ahead: f32, is_claimed: bool, gate: Option<Gate>) -> Option<f32> {
        Fixture::new(Profile::safe(), 8.0).ask(|scene| {
            let passage = Shape::rectangle(scene.me.shape.point(Vec2::X * ahead), Vec2::X, Vec2::new(6.0, 10.0));
            ask_for(scene, &Outlook { gate, ..Outlook::default() }, &passage, is_claimed)
                .map(|ask| ask.standstill.round())
        })
    }

    #[test]
    fn it_stops_before_a_claimed_crosswalk_unless_it_is_too_late() {
        assert_eq!([standstill(25.0, true, None), standstill(25.0, false, None)], [Some(19.0), None]);
        assert_eq!([standstill(6.0, true, None), standstill(2.0, true, None)], [None, None]);
    }

    #[test]
    fn it_waits_out_a_red_light_before_the_crosswalk_rather_than_on_it() {
        let gate = |light| Some(Gate { hold: 27.0, mouth: 30.0, light, time_left: 9.0 });
        assert_eq!([Light::Red, Light::Green].map(|light| standstill(25.0, false, gate(light))), [Some(19.0), None]);
    }
}
