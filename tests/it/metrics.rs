//! Each metric against a case with a known answer.

use jaywalk::lab::Metric::{self, *};

use crate::support::*;

fn walk(mode: &str, keys: &str, metric: Metric) -> Option<f64> {
    measure(&format!("mode = '{mode}'\nrate = 10\n[[crowd]]\nspeed = 2\nradius = 0.01\n{keys}"), 1, 10.0).groups["crowd"].get(metric)
}

#[test]
fn a_straight_walk_has_the_figures_of_its_arithmetic() {
    // 10 m at 2 m/s in steps of 0.1 s, then standing for as long again.
    let expected = [
        (Count, 1.0),
        (MeanSpeed, 1.0),
        (PeakAcceleration, 20.0),
        (PeakJerk, 200.0),
        (TimeToArrive, 5.0),
        (TimeToSettle, 5.0),
        (Overshoot, 0.0),
        (Shake, 0.0),
        (TimeStalled, 0.0),
    ];
    for (metric, value) in expected {
        assert_near(walk("kinematic", "places = [[0, 0]]\ntarget = [10, 0]", metric).unwrap(), value, 0.01);
    }
}

#[test]
fn a_naive_walk_overshoots_by_the_rest_of_its_step_and_never_settles() {
    let figure = |metric| walk("naive", "places = [[0, 0]]\ntarget = [10.05, 0]", metric);
    assert_near(figure(Overshoot).unwrap(), 0.15, 1e-3);
    assert_near(figure(Shake).unwrap(), 2.0, 1e-3);
    assert_eq!(figure(TimeToSettle), None);
}

#[test]
fn overlap_is_the_depth_of_the_deepest_pair() {
    assert_near(walk("naive", "places = [[0, 0], [0.005, 0], [9, 9]]", Overlap).unwrap(), 0.015, 1e-6);
}

#[test]
fn a_contact_counts_once_for_each_encounter_in_every_mode() {
    for mode in ["force", "kinematic", "naive"] {
        let player = "[player]\nat = [5, 2.25]\non_foot = true\n[profiles.reckless]\nsway = 0";
        let outcome = measure(
            &format!("mode = '{mode}'\n{}{}{player}", street(), car("reckless", [1.0, 2.25], "east", &[])),
            1,
            4.8,
        );
        assert_eq!([Contacts, PlayerHits].map(|metric| figure(&outcome, "reckless", metric)), [1.0; 2], "{mode}");
    }
}

#[test]
fn a_car_that_is_held_up_throughout_is_stalled_throughout() {
    let outcome = measure(
        &(street() + &car("safe", [1.0, 2.25], "east", &[]) + "[player]\nat = [1.4, 2.25]\non_foot = true"),
        1,
        20.0,
    );
    assert_near(figure(&outcome, "safe", TimeStalled), 20.0, 0.05);
    assert_near(figure(&outcome, "safe", LongestStall), 20.0, 0.2);
}

#[test]
fn lane_distance_is_the_offset_of_a_car_that_barely_moves() {
    let outcome =
        measure(&(street() + &car("safe", [3.0, 2.1], "east", &[]) + "[profiles.safe]\nmax_speed = 0.1"), 1, 1.0);
    assert_near(figure(&outcome, "safe", LaneDistance), 1.5, 0.02);
}

#[test]
fn a_steady_car_has_its_own_speed_in_corners_and_the_lap_time_of_its_lane() {
    let route = car("safe", [2.0, 1.25], "east", &[[9.0, 1.0], [9.0, 5.0], [1.0, 5.0], [1.0, 1.0]]);
    let outcome = measure(
        &format!("mode = 'kinematic'\n{}{route}loop = true\n[profiles.safe]\nmax_speed = 2\nsway = 0", ring()),
        1,
        400.0,
    );
    // The inner lane is 75 by 35 m, with corners rounded to about 4.6 m.
    assert_near(figure(&outcome, "safe", LapTime), (220.0 - (8.0 - std::f64::consts::TAU) * 4.6) / 2.0, 1.5);
    assert_near(figure(&outcome, "safe", CornerSpeed), 2.0, 0.01);
}

#[cfg(feature = "cli")]
#[test]
fn a_confidence_interval_follows_students_t() {
    let estimate = jaywalk::lab::Estimate::of([1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
    assert_near(estimate.mean, 3.0, 1e-12);
    assert_near(estimate.margin.unwrap(), 2.776 * 0.5f64.sqrt(), 1e-3);
}
