//! Many cars, and the ways in which they could get stuck.

use jaywalk::{
    Vec2,
    drivers::State,
    lab::{Experiment, Metric},
    map::Tile,
    round::Round,
    sim::Event,
};
use rayon::prelude::*;

use crate::{support::*, towns::random_town};

/// The length of the long runs in minutes, and the number of random towns. `JAYWALK_SOAK=1` gives the full ones.
fn effort() -> (f64, u32) {
    if std::env::var_os("JAYWALK_SOAK").is_some() { (60.0, 100) } else { (10.0, 12) }
}

fn assert_all_arrive_untouched(text: &str, seconds: f64) {
    let round = after(text, seconds);
    for (body, start) in round.sim().bodies().iter().zip(&round.level().setup.cars) {
        assert!(body.position().distance(start.errand.places[start.errand.places.len() - 1]) < 6.0, "{body:?}");
    }
    assert_eq!(worst(&measure(text, 1, seconds), Metric::Contacts), 0.0);
}

#[test]
fn safe_traffic_flows_untouched() {
    for (count, longest_stall, least_speed) in [(24, 30.0, 4.0), (60, 60.0, 2.5)] {
        let outcome = measure(&(grid(4) + &traffic("safe", count)), 5, effort().0 * 60.0);
        assert!(
            worst(&outcome, Metric::LongestStall) <= longest_stall && worst(&outcome, Metric::MeanSpeed) >= least_speed,
            "{outcome:?}"
        );
        assert_eq!(worst(&outcome, Metric::Contacts), 0.0);
    }
}

#[test]
fn chaos_crashes_and_untangles_itself() {
    let outcome = measure(&(grid(4) + &DRIVERS.map(|driver| traffic(driver.0, 8)).concat()), 5, effort().0 * 60.0);
    assert!(
        worst(&outcome, Metric::LongestStall) <= 30.0 && figure(&outcome, "safe", Metric::MeanSpeed) >= 5.0,
        "{outcome:?}"
    );
    assert!(worst(&outcome, Metric::Contacts) > 50.0 && worst(&outcome, Metric::Overlap) < 0.6, "{outcome:?}");
}

#[test]
fn the_contact_search_finds_every_overlap_that_trying_all_pairs_does() {
    let wild = traffic("reckless", 12) + &traffic("murderous", 12) + "[profiles.murderous]\nmax_speed = 40";
    let mut overlaps = 0;
    let check = |round: &Round| {
        let sim = round.sim();
        for car in sim.inspect_all() {
            let wall = sim.town().ground.nearest_solid(&car.shape, 1.0).map(|wall| (None, wall.0));
            let later = sim.inspect_all().filter(|other| other.id > car.id);
            let gaps = later.map(|other| (Some(other.id), car.shape.gap(&other.shape).0)).chain(wall);
            for (other, _) in gaps.filter(|gap| gap.1 < 0.0) {
                overlaps += 1;
                assert!(sim.contacts().iter().any(|contact| (contact.body, contact.other) == (car.id, other)));
            }
        }
        Ok(())
    };
    Experiment::new(level(&(grid(2) + &wild)), 1, 120.0).run(check).unwrap();
    assert!(overlaps > 100);
}

fn crossroads(turn: usize) -> String {
    let starts = [([1.0, 5.25], "east"), ([5.25, 9.0], "north"), ([9.0, 4.75], "west"), ([4.75, 1.0], "south")];
    let exits = [[8.0, 5.25], [5.25, 2.0], [2.0, 4.75], [4.75, 8.0]];
    let cars =
        starts.iter().enumerate().map(|(index, &(at, heading))| car("safe", at, heading, &[exits[(index + turn) % 4]]));
    map(&[&["####.####"; 4][..], &["........."], &["####.####"; 4]].concat()) + &cars.collect::<String>()
}

#[test]
fn four_cars_that_arrive_together_all_get_through() {
    [0, 1, 3].into_iter().for_each(|turn| assert_all_arrive_untouched(&crossroads(turn), 45.0));
}

#[test]
fn paths_that_do_not_cross_go_at_once() {
    assert!(tracks(&crossroads(3), 12.0).iter().flatten().all(|sample| sample.state != State::Yielding));
}

#[test]
fn a_waiting_car_says_whom_it_waits_for() {
    let round = after(&crossroads(0), 6.5);
    assert!(
        round
            .sim()
            .inspect_all()
            .any(|car| car.state == State::Yielding && car.waits_for.is_some_and(|other| other != car.id))
    );
}

#[test]
fn the_gap_to_the_car_in_front_grows_with_speed() {
    let gap = |speed: f32| {
        let cars = car("leader", [3.0, 1.25], "east", &[]) + &car("safe", [1.0, 1.25], "east", &[]);
        let round = after(
            &format!(
                "{}{cars}[profiles.safe]\novertakes = false\n[profiles.leader]\nmax_speed = {speed}",
                map(&[".".repeat(60)])
            ),
            50.0,
        );
        round.sim().bodies()[0].position().x - round.sim().bodies()[1].position().x
    };
    assert_near(gap(6.0) - gap(2.0), 4.0, 1.0);
}

#[test]
fn cars_that_meet_exactly_head_on_pass() {
    for (profile, _) in DRIVERS {
        let cars =
            car(profile, [4.0, 1.0], "east", &[[11.0, 1.25]]) + &car(profile, [9.0, 1.0], "west", &[[2.0, 0.75]]);
        assert_all_arrive_untouched(&(map(&[".".repeat(12)]) + &cars), 30.0);
    }
}

#[test]
fn cars_turn_round_in_dead_ends_by_reversing() {
    for (profile, _) in DRIVERS {
        let text = map(&["......."]) + &car(profile, [3.0, 1.25], "east", &[]);
        let (outcome, track) = (measure(&text, 1, 180.0), track(&text, 180.0));
        assert!(
            worst(&outcome, Metric::LongestStall) < 25.0 && track.iter().any(|sample| sample.state == State::Reversing),
            "{profile}"
        );
        if profile == "safe" {
            assert_eq!(worst(&outcome, Metric::Contacts), 0.0);
            assert_car_like(&track);
        }
    }
}

#[test]
fn a_long_car_does_not_shuttle_between_two_junctions() {
    let town = map(&["####.#.", "####.#.", ".......", "######.", "######."]) + &car("bus", [6.0, 3.25], "east", &[]);
    let outcome = measure(&(town + "[profiles.bus]\nlength = 7\nwidth = 2.3\nturning_radius = 5.5"), 1, 200.0);
    assert!(worst(&outcome, Metric::LongestStall) < 45.0, "{outcome:?}");
}

#[test]
fn a_wanderer_does_not_go_round_and_round_one_building() {
    // Every way off the loop is a dead end, which cars seldom try.
    let track = track(&(map(&[".........", "###.#.###", "###...###"]) + &car("safe", [4.0, 2.0], "north", &[])), 200.0);
    assert!(track.chunks_exact(2400).all(|part| part.iter().any(|sample| (sample.place.x - 50.0).abs() > 20.0)));
}

#[test]
fn safe_cars_that_manoeuvre_on_a_wide_road_seldom_bump_at_more_than_walking_pace() {
    let town = map(&[&["..........."; 2][..], &[".##..##.###"; 4]].concat()) + &traffic("safe", 9);
    let is_bump = |event: &&Event| matches!(event, Event::Contact(hit) if hit.other.is_some() && hit.speed > 1.5);
    let mut bumps = 0;
    for seed in 1..=6 {
        let mut round = Round::new(level(&town), seed);
        for _ in 0..600 * 60 {
            round.step(&Default::default());
            bumps += round.sim().events().iter().filter(is_bump).count();
        }
    }
    assert!(bumps <= 3, "{bumps} in an hour");
}

#[test]
fn a_route_whose_goal_is_the_node_just_behind_a_dead_end_is_finished() {
    assert_all_arrive_untouched(
        &(map(&["....."]) + &car("safe", [2.0, 1.25], "east", &[[5.0, 1.0], [4.0, 0.75]])),
        60.0,
    );
}

#[test]
fn a_goal_inside_the_turning_circle_is_reached_and_held() {
    for (profile, _) in DRIVERS {
        let cars = car(profile, [4.0, 4.0], "east", &[[4.0, 4.3]]);
        let track =
            track(&format!("{}{cars}[profiles.{profile}]\nacceptance_radius = 1.5", map(&["......."; 7])), 40.0);
        assert!(
            end(&track).place.distance(Vec2::new(40.0, -43.0)) < 1.6 && length(&track[track.len() - 300..]) < 0.01,
            "{profile}"
        );
    }
}

#[test]
fn a_queue_passes_a_parked_car_between_oncoming_ones() {
    let queue = [0.0, 1.0, 2.0, 3.0].map(|n| car("safe", [5.0 - n, 1.25], "east", &[[23.0 - n, 1.25]])).concat();
    let oncoming = [0.0, 1.0, 2.0].map(|n| car("safe", [18.0 + 2.0 * n, 0.75], "west", &[[2.0 + n, 0.75]])).concat();
    assert_all_arrive_untouched(
        &(map(&[".".repeat(24)]) + &car("safe", [12.0, 1.25], "east", &[[12.0, 1.25]]) + &queue + &oncoming),
        90.0,
    );
}

#[test]
fn a_road_that_stays_blocked_is_given_up_for_another() {
    let wall = [0.65, 1.0, 1.35].map(|row| car("safe", [6.0, row], "east", &[[6.0, row]])).concat();
    assert_all_arrive_untouched(&(ring() + &car("safe", [2.0, 1.25], "east", &[[9.25, 3.0]]) + &wall), 150.0);
}

#[test]
fn every_driver_gets_off_a_wall_and_out_of_a_park() {
    for (profile, _) in DRIVERS {
        for (at, heading) in [([5.0, 2.72], "north"), ([5.0, 0.72], "north"), ([9.0, 4.41], "east")] {
            let text = map(&[".........", ".###\"###.", "\"\"\"\"\"\"\"\"\"", "\"\"\"\"\"\"\"\"\""])
                + &car(profile, at, heading, &[]);
            let track = track(&text, 40.0);
            assert!(
                track[600..]
                    .iter()
                    .any(|sample| sample.state == State::Cruising && sample.speed > 7.0 && sample.place.y > -15.0),
                "{profile} from {at:?}"
            );
        }
    }
}

#[test]
fn nothing_tunnels_through_a_wall_at_any_speed_or_rate() {
    for (mode, rate) in [("force", 10), ("force", 240), ("kinematic", 10), ("naive", 10)] {
        let text = format!(
            "mode = '{mode}'\nrate = {rate}\n{}{}[profiles.reckless]\nmax_speed = 300\nmax_force = 1e7",
            grid(2),
            traffic("reckless", 6)
        );
        let is_outside = |round: &Round| {
            round
                .sim()
                .bodies()
                .iter()
                .all(|body| round.sim().town().ground.tiles.at(body.position()) != Tile::Building)
        };
        Experiment::new(level(&text), 1, 60.0)
            .run(|round| is_outside(round).then_some(()).ok_or(format!("in a wall in {mode} mode")))
            .unwrap();
    }
}

#[test]
fn in_a_random_town_no_car_stalls_for_long_and_safe_cars_never_touch() {
    let run = |number| {
        let (town, are_safe) = random_town(number);
        let outcome = measure(&town, 1, 600.0);
        (worst(&outcome, Metric::LongestStall), number, if are_safe { worst(&outcome, Metric::Contacts) } else { 0.0 })
    };
    let mut towns: Vec<_> = (0..effort().1).into_par_iter().map(run).collect();
    towns.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("longest stalls, their towns and contacts: {:.0?}; median {:.0} s", &towns[..8], towns[towns.len() / 2].0);
    assert!(towns[0].0 <= 45.0, "{}", random_town(towns[0].1).0);
    assert_eq!(towns.iter().find(|town| town.2 > 0.0), None);
}

#[test]
fn a_car_that_stands_across_a_corner_with_inches_to_spare_gets_out() {
    let across = "[[car]]\nprofile = 'safe'\nat = [6.208, 1.2424]\nheading = -147.46\n";
    let text = map(&["......"]) + "tile_size = 8\n" + across;
    assert!(track(&text, 30.0).iter().any(|sample| sample.place.x < 30.0));
}

#[test]
fn a_car_beside_a_wall_in_a_narrow_dead_end_turns_round_whatever_the_gap() {
    for gap in [0.28, 0.35, 0.45, 0.6] {
        let text = map(&["......"]) + "tile_size = 8\n" + &car("safe", [5.9, 1.5 - (0.9 + gap) / 8.0], "east", &[]);
        let is_out = |sample: &Sample| sample.place.x < 25.0 && sample.state == State::Cruising;
        assert!(track(&text, 30.0).iter().any(is_out), "{gap} m");
    }
}
