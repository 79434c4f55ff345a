//! Touches that are easy to miss.

use jaywalk::lab::Metric::*;

use crate::support::*;

/// A level of ten steps a second, with drivers who hold `speed` and swerve for nothing.
fn blind(mode: &str, speed: f32, tables: &str) -> String {
    format!("rate = 10\nmode = '{mode}'\n[profiles.reckless]\nmax_speed = {speed}\nsway = 0\nlook_ahead = 0\n{tables}")
}

fn rushing(from: f32, heading: &str, to: f32, speed: f32) -> String {
    car("reckless", [from, 2.25], heading, &[[to, 2.25]]) + &format!("speed = {speed}\n")
}

#[test]
fn a_head_on_crash_counts_once_wherever_in_the_step_it_falls() {
    for offset in 0..12u8 {
        let cars = rushing(9.0, "east", 20.0, 30.0) + &rushing(9.6 + 0.05 * f32::from(offset), "west", 1.0, 30.0);
        let outcome = measure(&blind("force", 30.0, &(street() + &cars)), 1, 0.4);
        assert_eq!(figure(&outcome, "reckless", Contacts), 1.0, "offset {offset}");
    }
}

#[test]
fn a_bounce_off_an_obstacle_counts_wherever_in_the_step_it_falls() {
    for offset in 0..6u8 {
        let wall = format!("[[obstacle]]\nat = [{}, 0]\nsize = [1, 40]\n", 4.0 + 0.5 * f32::from(offset));
        let text = car("reckless", [0.0, 0.0], "east", &[[200.0, 0.0]]) + "speed = 30\n" + &wall;
        assert_eq!(figure(&measure(&blind("force", 30.0, &text), 1, 0.3), "reckless", Contacts), 1.0, "{offset}");
    }
}

#[test]
fn a_car_that_jumps_over_a_walker_has_touched_it() {
    for offset in 0..10u8 {
        let walker = format!("[[crowd]]\nplaces = [[{}, 0]]", 30 + offset);
        let text = blind("naive", 100.0, &(car("reckless", [0.0, 0.0], "east", &[[900.0, 0.0]]) + &walker));
        let passed = tracks(&text, 2.0).swap_remove(0);
        assert!(end(&passed).place.x > 50.0 && passed.iter().all(|at| at.place.y.abs() < 0.5));
        assert_eq!(figure(&measure(&text, 1, 2.0), "crowd", Contacts), 1.0, "offset {offset}");
    }
}

#[test]
fn naive_walkers_do_not_walk_through_a_round_obstacle() {
    let text =
        "mode = 'naive'\n[[crowd]]\nplaces = [[0, 0.5]]\ntarget = [20, 0]\n[[obstacle]]\nat = [10, 0]\nradius = 3";
    let walk = track(text, 30.0);
    assert!(least(walk.iter().map(|at| at.place.distance([10.0, 0.0].into()))) > 3.39);
    assert_near(end(&walk).place.x, 20.0, 0.1);
}

#[test]
fn a_crash_is_the_same_whatever_the_speed_of_a_car_far_away() {
    let crash = |far_speed: f32| {
        let pair = rushing(0.0, "east", 200.0, 12.0) + &rushing(8.0, "west", -200.0, 12.0);
        let far = car("rocket", [0.0, 900.0], "east", &[[9000.0, 900.0]]) + &format!("speed = {far_speed}\n");
        let text =
            format!("[profiles.reckless]\nsway = 0\nlook_ahead = 0\n[profiles.rocket]\nmax_speed = 200\n{pair}{far}");
        let tracks = tracks(&text, 2.0);
        assert!(tracks[0].iter().any(|sample| sample.velocity.x < 0.0), "they have not crashed");
        [end(&tracks[0]).place, end(&tracks[1]).place]
    };
    assert_eq!(crash(1.0), crash(200.0));
}

#[test]
fn walkers_in_force_mode_never_sink_into_each_other_or_a_wall_at_any_rate() {
    for rate in [10, 30, 60] {
        let stream = |from: i32, to: i32| {
            format!("[[crowd]]\ncount = 40\narea = [[{from}, -3], [{}, 3]]\ntarget = [{to}, 0]\n", from + 12)
        };
        let wall = "[[obstacle]]\nat = [0, 2]\nsize = [0.2, 3]\n";
        let outcome = measure(&format!("rate = {rate}\n{}{}{wall}", stream(-20, 30), stream(8, -30)), 1, 25.0);
        assert!(worst(&outcome, Overlap) < 0.1, "{rate}: {outcome:?}");
    }
}
