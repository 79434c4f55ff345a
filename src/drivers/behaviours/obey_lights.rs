//! Obey lights: stop at red, and at amber unless it is easier and safe to go on.

use super::{Gate, Outlook};
use crate::{
    drivers::{State, pace::Ask, scene::Scene, tickets::INSIDE},
    roads::Light,
};

/// Seconds before red by which a car that goes on at amber must be in the junction.
const SPARE_TIME: f32 = 0.8;
/// The share of its usual stopping distance in which a car still stops without a jolt.
const BRISK_STOP: f32 = 0.75;

/// Whether the car stops for this light.
pub(in crate::drivers) fn stops_at(scene: &Scene<'_>, gate: &Gate) -> bool {
    let (profile, speed) = (scene.profile, scene.speed);
    let can_stop = profile.emergency_distance(speed) < gate.hold + INSIDE;
    let stops_easily = BRISK_STOP * profile.stopping_distance(speed) < gate.hold;
    let is_in_time = gate.mouth < speed * (gate.time_left - SPARE_TIME);
    profile.obeys_lights && gate.light != Light::Green && can_stop && (stops_easily || !is_in_time)
}

pub(super) fn stop_at_red(scene: &Scene<'_>, outlook: &Outlook<'_>) -> Option<Ask> {
    let gate = outlook.gate?;
    // Waiting for somebody with only its nose in the junction, it could be caught there by the red.
    let would_be_caught = outlook.cause.is_some()
        && (gate.hold..gate.mouth + INSIDE).contains(&outlook.standstill)
        && gate.hold > -INSIDE;
    match stops_at(scene, &gate) {
        true => Some(Ask::stop(scene, gate.hold, State::Red)),
        false => would_be_caught.then(|| Ask::stop(scene, gate.hold, State::Yielding).because(outlook.cause)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Profile, fixture::Fixture};

    fn stops(profile: Profile, speed: f32, hold: f32, light: Light, time_left: f32) -> bool {
        Fixture::new(profile, speed).ask(|scene| stops_at(scene, &Gate { hold, mouth: hold + 3.0, light, time_left }))
    }

    #[test]
    fn a_car_that_keeps_behind_its_line_at_green_still_says_whom_it_waits_for() {
        let gate = Some(Gate { hold: 1.0, mouth: 6.0, light: Light::Green, time_left: 9.0 });
        let outlook = Outlook { gate, standstill: 4.0, cause: Some(7), ..Outlook::default() };
        let ask = Fixture::new(Profile::safe(), 0.0).ask(|scene| stop_at_red(scene, &outlook)).unwrap();
        assert_eq!((ask.standstill, ask.cause), (1.0, Some(7)));
    }

    #[test]
    fn it_stops_at_red_and_goes_at_green() {
        assert!(
            stops(Profile::safe(), 8.0, 20.0, Light::Red, 0.0) && !stops(Profile::safe(), 8.0, 20.0, Light::Green, 9.0)
        );
    }

    #[test]
    fn at_amber_it_goes_on_only_if_stopping_is_hard_and_it_will_be_in_time() {
        let at_amber = |speed, hold, time_left| stops(Profile::safe(), speed, hold, Light::Amber, time_left);
        assert_eq!(
            [at_amber(8.0, 20.0, 3.0), at_amber(8.0, 8.0, 3.0), at_amber(8.0, 8.0, 1.0), at_amber(0.0, 0.1, 3.0)],
            [true, false, true, true]
        );
    }

    #[test]
    fn a_wild_driver_runs_the_light() {
        assert!(!stops(Profile::reckless(), 8.0, 20.0, Light::Red, 0.0));
    }
}
