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
        (MeanSpeed, 2.0),
        (Arrived, 1.0),
        // It starts and stops, in 100 steps.
        (RmsAcceleration, 20.0 * 0.02f64.sqrt()),
        (RmsJerk, 200.0 * 0.04f64.sqrt()),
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
        &(street()
            + &car("safe", [1.0, 2.25], "east", &[])
            + "[player]\nat = [1.4, 2.25]\non_foot = true\n[profiles.safe]\npatience = 60"),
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

#[test]
fn time_to_arrive_is_empty_until_all_have_and_parked_time_slows_nobody() {
    let far = [[13.0, 13.0], [1.0, 13.0], [13.0, 1.0]];
    let text = grid(3) + &car("safe", [2.0, 1.25], "east", &[[4.0, 1.25]]) + &car("safe", [2.0, 5.25], "east", &far);
    let [early, late, later] = [20.0, 300.0, 600.0].map(|seconds| measure(&text, 1, seconds).groups["safe"]);
    assert_eq!([early.get(Arrived), early.get(TimeToArrive), late.get(Arrived)], [Some(1.0), None, Some(2.0)]);
    assert!(late.get(TimeToArrive) > Some(20.0) && late.get(MeanSpeed) == later.get(MeanSpeed));
    assert_eq!(measure(&(grid(1) + &traffic("safe", 1)), 1, 1.0).groups["safe"].get(Arrived), None);
}

#[test]
fn standing_still_far_from_the_goal_is_not_arriving() {
    let waiting = street() + "[player]\nat = [2, 2.25]\nroute = [[15, 2.25]]\nwait = 100";
    let cut_off = map(&["....#...."]) + &car("safe", [1.0, 1.25], "east", &[[9.0, 1.0]]);
    for text in [waiting, cut_off] {
        assert_eq!(measure(&text, 1, 30.0).groups[0].get(Arrived), Some(0.0));
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_seed_on_which_somebody_did_not_arrive_is_not_left_out_of_the_mean() {
    let runs = [9.0, 1.0].map(|seconds| measure("[[crowd]]\nplaces = [[0, 0]]\ntarget = [5, 0]", 1, seconds));
    let arrival = |runs| jaywalk::lab::Summary::of(runs).get("crowd", TimeToArrive);
    assert!(arrival(&runs[..1]).is_some() && arrival(&runs).is_none());
}

#[test]
fn a_crowd_is_not_pooled_with_cars_or_the_player_of_the_same_name() {
    let crowds =
        ["Safe", "player", "van"].map(|name| format!("[[crowd]]\nname = '{name}'\nplaces = [[1, 1]]\n")).concat();
    let outcome = measure(&(grid(2) + &traffic("safe", 4) + &crowds + "[player]\nat = [5, 5]"), 1, 0.1);
    let counts = ["safe", "Safe crowd", "player", "player crowd", "van"].map(|group| figure(&outcome, group, Count));
    assert_eq!(counts, [4.0, 1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn a_walker_that_presses_into_an_obstacle_overlaps_it() {
    let text = "mode = 'kinematic'\n[[crowd]]\nplaces = [[0, 0]]\ntarget = [9, 0]\ngive_way = false\n[[obstacle]]\nat = [5, 0]\nradius = 2";
    // Each step adds 1.4 / 60 m, and separation takes a tenth of the whole.
    assert_near(figure(&measure(text, 1, 9.0), "crowd", Overlap), 9.0 * 1.4 / 60.0, 0.005);
}

#[test]
fn a_crash_shows_in_the_peaks_but_not_in_the_root_mean_squares() {
    let crash = car("reckless", [0.0, 0.0], "east", &[[99.0, 0.0]])
        + "speed = 10\n[profiles.reckless]\nlook_ahead = 0\nsway = 0\n[[obstacle]]\nat = [4, 0]\nsize = [1, 40]";
    let outcome = measure(&crash, 1, 1.0);
    let engine = 27_000.0 / 1200.0;
    assert!(figure(&outcome, "reckless", PeakAcceleration) > 10.0 * engine);
    assert!(figure(&outcome, "reckless", RmsAcceleration) < engine);
}

#[test]
fn force_is_smoother_than_kinematic_among_the_crashes_of_the_crosswalk_level() {
    let jerk = |mode| {
        let outcome = measure(&format!("mode = '{mode}'\n{}", include_str!("../../levels/crosswalk.toml")), 1, 60.0);
        figure(&outcome, "safe", RmsJerk)
    };
    assert!(jerk("kinematic") > 3.0 * jerk("force"));
}
