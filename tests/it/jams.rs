//! Places where traffic could come to a stand, and does not.

use jaywalk::{Vec2, drivers::State, lab::Metric, map::Tile};

use crate::support::*;

fn reverses(track: &[Sample]) -> bool {
    track.iter().any(|sample| sample.state == State::Reversing)
}

/// A short street that ends in a square 40 m across.
fn dead_end_square() -> String {
    map(&["#####....", ".........", "#####....", "#####...."])
}

#[test]
fn cars_drive_round_a_square_at_a_dead_end_on_either_side() {
    for side in ["right", "left"] {
        let text = format!("{}drive_on = '{side}'\n{}", dead_end_square(), traffic("safe", 5));
        let outcome = measure(&text, 1, 200.0);
        assert!(
            worst(&outcome, Metric::Contacts) == 0.0 && worst(&outcome, Metric::LongestStall) < 30.0,
            "{outcome:?}"
        );
        assert!(tracks(&text, 60.0).iter().all(|track| track.iter().any(|sample| sample.place.x > 85.0)), "{side}");
    }
}

#[test]
fn a_car_that_is_parked_on_a_bend_is_passed_in_one_go() {
    let town = level(&dead_end_square()).setup.town;
    let bend =
        town.streets.graph().node_weights().find(|road| road.from == road.to).map(|road| &road.lanes[0]).unwrap();
    let pose = bend.at(bend.length() / 2.0);
    let (at, heading) = (pose.place * Vec2::new(0.1, -0.1), pose.direction.to_angle().to_degrees());
    let parked = format!("[[car]]\nparked = true\nat = {at}\nheading = {heading}\n");
    let track = track(&(dead_end_square() + &car("safe", [2.0, 2.25], "east", &[]) + &parked), 30.0);
    let passed = track.iter().position(|sample| sample.state == State::Passing).unwrap();
    let out = passed + track[passed..].iter().position(|sample| sample.place.x < 50.0).unwrap();
    assert!(!reverses(&track[..out]));
}

#[test]
fn a_queue_waits_out_a_long_red_light() {
    let town = map(&[".............", "######.######", "######.######", "######.######"])
        + "[[lights]]\nat = [7, 1]\ngreen = 80\noffset = 84\n";
    let queue = [2.0, 3.0, 4.0].map(|column| car("safe", [column, 1.25], "east", &[[9.0 + column, 1.25]])).concat();
    for track in tracks(&(town + &queue), 110.0) {
        assert!(!reverses(&track) && end(&track).place.x > 100.0);
    }
}

#[test]
fn a_bus_takes_a_green_light_also_where_the_turn_is_too_tight_for_it() {
    let town = map(&["......", "###.##", "###.##", "###.##"]) + "tile_size = 8\n[[lights]]\nat = [4, 1]\n";
    let bus = car("bus", [4.25, 4.0], "north", &[[6.0, 1.25]])
        + "[profiles.bus]\nlength = 9\nwidth = 2.4\nturning_radius = 8";
    assert!(track(&(town + &bus), 30.0).iter().any(|sample| sample.place.y > -16.0));
}

#[test]
fn a_van_left_in_the_road_is_passed_without_backing_up() {
    let cars = car("safe", [2.0, 1.25], "east", &[[14.0, 1.25]]) + "[player]\nat = [8, 1.25]\nheading = 'east'\n";
    let track = track(&(map(&[".".repeat(15)]) + &cars), 35.0);
    assert!(!reverses(&track) && end(&track).place.x > 130.0);
}

#[test]
fn nobody_waits_for_ever_behind_a_player_who_blocks_the_street() {
    let van = "[player]\nat = [6, 1]\nheading = 'north'\n[profiles.van]\nlength = 8\n";
    for seed in 1..=3 {
        let outcome = measure(&(grid(2) + &traffic("safe", 12) + van), seed, 400.0);
        assert!(figure(&outcome, "safe", Metric::LongestStall) < 70.0, "{outcome:?}");
    }
}

#[test]
fn a_wild_driver_does_not_shove_a_braked_car_down_the_street() {
    let load = car("load", [4.0, 1.25], "east", &[]) + "parked = true\n[profiles.load]\nmax_force = 20000\n";
    let shover = car("reckless", [3.5, 1.25], "east", &[]);
    let tracks = tracks(&format!("{}{shover}{load}[profiles.reckless]\nlook_ahead = 0", map(&[".".repeat(30)])), 4.0);
    assert!(reverses(&tracks[0]));
}

#[test]
fn at_a_red_light_cars_stand_before_the_crosswalk_and_not_on_it() {
    let text = include_str!("../../levels/crossing.toml").replace("count = 90", "count = 0");
    let (town, tracks) = (level(&text).setup.town, tracks(&text, 120.0));
    let at_red: Vec<_> = tracks.iter().flatten().filter(|it| it.state == State::Red && it.speed < 0.1).collect();
    assert!(at_red.len() > 1000);
    for Sample { shape, .. } in at_red {
        assert!(town.crosswalks().all().iter().all(|crosswalk| shape.gap(&crosswalk.passage).0 > 0.5));
        assert!(town.ground.tiles.at(shape.centre) == Tile::Road);
    }
}

#[test]
fn wanderers_do_not_take_a_parked_car_for_a_jam() {
    let parked = car("safe", [3.0, 9.38], "east", &[]) + "parked = true\n";
    let passes = |parked: &str| {
        let is_beside = |sample: &&Sample| sample.place.distance(Vec2::new(30.0, -90.0)) < 5.0 && sample.speed > 1.0;
        tracks(&(grid(2) + parked + &traffic("safe", 8)), 300.0).iter().flatten().filter(is_beside).count()
    };
    assert!(passes(&parked) > passes("") / 2);
}

#[test]
fn a_car_that_misses_the_tight_corner_out_of_a_dead_end_does_not_give_up_the_way_out() {
    let town = map(&[".......#.##.#", "#####..#.##.#", "#####........", "#####.....###", "#####..######"]);
    for heading in ["north", "south", "east"] {
        let text = format!("{town}tile_size = 8\n{}", car("murderous", [12.0, 2.0], heading, &[]));
        assert!(worst(&measure(&text, 1, 300.0), Metric::LongestStall) < 45.0, "{heading}");
    }
}
