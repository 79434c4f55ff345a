//! That the behaviours are what drives a car, and that they drive it smoothly.

use jaywalk::{
    drivers::{Behaviour, State},
    lab::{Experiment, Metric},
    round::Round,
};

use crate::support::*;

/// How often the push along the car changes between throttle and brake within half a second.
fn jolts(track: &[Sample]) -> usize {
    /// The newtons that count as a pedal, and the steps in half a second.
    const PEDAL: f32 = 1200.0;
    const SOON: usize = 30;
    let pushes = track.iter().map(|sample| sample.force.dot(sample.shape.axis)).enumerate();
    let pedals: Vec<_> = pushes.filter(|push| push.1.abs() > PEDAL).collect();
    let changes: Vec<_> = pedals.windows(2).filter(|pair| pair[0].1 * pair[1].1 < 0.0).map(|pair| pair[1].0).collect();
    changes.windows(2).filter(|pair| pair[1] - pair[0] < SOON).count()
}

#[test]
fn a_lone_car_never_jolts_however_quick_its_response() {
    for response_time in [0.2, 0.4, 0.8] {
        let text = grid(2) + &traffic("safe", 1) + &format!("[profiles.safe]\nresponse_time = {response_time}");
        assert_eq!(jolts(&track(&text, 120.0)), 0, "response_time = {response_time}");
    }
}

#[test]
fn in_traffic_a_car_jolts_at_most_twice_a_minute() {
    let tracks = tracks(&(grid(4) + &traffic("safe", 24)), 120.0);
    assert!(tracks.iter().map(|track| jolts(track)).sum::<usize>() <= 2 * 2 * 24);
}

#[test]
fn a_car_pushes_towards_its_desired_velocity_and_names_the_behaviour() {
    let mut behaviours = Vec::new();
    let check = |round: &Round| {
        let car = round.sim().inspect_all().next().unwrap();
        let lacking = (car.desired - car.velocity).dot(car.shape.axis);
        assert!(lacking.abs() < 0.5 || lacking * car.force.dot(car.shape.axis) > 0.0, "{car:?}");
        behaviours.push(car.behaviour);
        Ok(())
    };
    Experiment::new(level(&(ring() + &traffic("safe", 1))), 1, 60.0).run(check).unwrap();
    assert!(behaviours.contains(&Behaviour::Seek) && behaviours.contains(&Behaviour::Arrive));
}

#[test]
fn the_plain_driver_goes_from_tile_centre_to_tile_centre() {
    let text = map(&[".".repeat(30)]) + &car("safe", [2.0, 1.25], "east", &[]) + "[profiles.safe]\nkeeps_lane = false";
    let last = end(&track(&text, 20.0));
    assert!(last.place.x > 100.0 && (last.place.y + 10.0).abs() < 0.3, "{last:?}");
}

#[test]
fn a_goal_beside_the_lane_is_driven_to_and_not_only_drawn_level_with() {
    let text = map(&vec![".".repeat(20); 2]) + &car("safe", [2.0, 2.25], "east", &[[12.0, 1.75]]);
    let last = end(&track(&text, 40.0));
    assert!(last.state == State::Parked && last.place.distance([120.0, -17.5].into()) < 1.5, "{last:?}");
}

#[test]
fn in_the_chase_the_thief_flees_and_the_police_pin_nobody() {
    let text = include_str!("../../levels/chase.toml");
    let tracks = tracks(text, 120.0);
    let is_ever = |car: usize, state| tracks[car].iter().any(|sample| sample.state == state);
    assert!(is_ever(0, State::Fleeing) && is_ever(1, State::Hunting) && is_ever(2, State::Hunting));
    assert!(figure(&measure(text, 1, 300.0), "police", Metric::LongestStall) < 45.0);
}
