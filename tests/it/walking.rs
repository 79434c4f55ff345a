//! Walkers who find their way, share doors, and meet cars.

use jaywalk::{
    Vec2,
    drivers::State,
    round::{Action, Input, Round},
};

use crate::support::*;

const MODES: [&str; 2] = ["kinematic", "force"];
const SLIM: &str = "radius = 0.25\nspeed = 1.34";

fn block(at: [f32; 2], size: [f32; 2]) -> String {
    format!("[[obstacle]]\nat = {at:?}\nsize = {size:?}\n")
}

fn post(at: [f32; 2], radius: f32) -> String {
    format!("[[obstacle]]\nat = {at:?}\nradius = {radius}\n")
}

/// A wall along x = 0, `depth` metres thick, with a gap in its middle.
fn passage(width: f32, depth: f32) -> String {
    [1.0, -1.0].map(|side| block([0.0, side * (50.0 + width / 2.0)], [depth, 100.0])).concat()
}

fn walker(at: [f32; 2], target: [f32; 2], keys: &str) -> String {
    format!("[[crowd]]\nplaces = [{at:?}]\ntarget = {target:?}\n{keys}\n")
}

fn crowd(count: u32, area: [[f32; 2]; 2], target: [f32; 2], keys: &str) -> String {
    format!("[[crowd]]\ncount = {count}\narea = {area:?}\ntarget = {target:?}\n{keys}\n")
}

/// Two crowds that start `from` metres to either side of x = 0, and change sides.
fn two_streams(count: u32, from: f32, keys: &str) -> String {
    let stream = |side: f32| {
        crowd(count, [[-side * (from + 7.0), -4.0], [-side * from, 4.0]], [side * (from + 20.0), 0.0], keys)
    };
    stream(1.0) + &stream(-1.0)
}

fn in_mode(mode: &str, tables: &str) -> String {
    format!("mode = '{mode}'\n{tables}")
}

/// Seconds until the track is `metres` beyond x = 0, on the side where it did not start.
fn time_through(track: &[Sample], metres: f32) -> f32 {
    let step = track.iter().position(|sample| -sample.place.x * track[0].place.x.signum() > metres);
    step.map_or(f32::INFINITY, |step| step as f32 / 60.0)
}

fn last_through(text: &str, metres: f32, seconds: f64) -> f32 {
    most(tracks(text, seconds).iter().map(|track| time_through(track, metres)))
}

#[test]
fn a_walker_goes_round_what_is_in_its_way_by_a_short_path_without_touching() {
    let cup =
        (-4..=4).map(|y| [2.0, y as f32 * 0.9]).chain((0..8).map(|n| [1.1 - (n / 2) as f32 * 0.9, [3.6, -3.6][n % 2]]));
    let scenes = [
        ("a post", post([0.0, 0.0], 0.15), 20.2),
        ("a pond", post([0.0, 0.0], 4.0), 22.5),
        (
            "a trap",
            block([2.0, 0.0], [0.4, 8.0]) + &block([-1.0, 4.0], [6.0, 0.4]) + &block([-1.0, -4.0], [6.0, 0.4]),
            23.5,
        ),
        ("a parked car", car("safe", [0.0, 0.0], "north", &[[0.0, 0.0]]), 21.2),
        ("a resting group", crowd(40, [[-3.0, -3.0], [3.0, 3.0]], [0.0, 0.0], ""), 23.0),
        ("people who stand in a cup", format!("[[crowd]]\nplaces = {:?}\n", cup.collect::<Vec<_>>()), 26.5),
        ("a slow walker", walker([-7.0, 0.0], [30.0, 0.0], "speed = 0.3"), 20.5),
        ("someone coming the other way", walker([10.0, 0.0], [-10.0, 0.0], ""), 20.5),
        ("someone crossing", walker([0.0, -10.0], [0.0, 10.0], ""), 21.0),
    ];
    for (mode, (name, tables, longest)) in MODES.iter().flat_map(|mode| scenes.iter().map(move |scene| (mode, scene))) {
        let text = in_mode(mode, &(walker([-10.0, 0.0], [10.0, 0.0], "") + tables));
        let (mut others, ground) = (tracks(&text, 21.0), level(&text).setup.town.ground.clone());
        let track = others.remove(others.iter().position(|track| track[0].shape.round).unwrap());
        assert!(
            end(&track).place.distance(Vec2::X * 10.0) < 0.1 && length(&track) < *longest,
            "{mode}, {name}: {} m",
            length(&track)
        );
        for (step, sample) in track.iter().enumerate() {
            let touches = others.iter().any(|other| sample.shape.gap(&other[step].shape).0 < 0.0);
            assert!(
                !touches && ground.nearest_solid(&sample.shape, 0.02).is_none(),
                "{mode}, {name}: at {}",
                sample.place
            );
        }
    }
}

#[test]
fn a_crowd_that_does_not_give_way_walks_straight() {
    let text =
        in_mode("kinematic", &(walker([-10.0, 0.0], [10.0, 0.0], "give_way = false") + &block([0.0, 0.0], [0.4, 3.0])));
    assert!(end(&track(&text, 20.0)).place.distance(Vec2::X * -0.6) < 0.01);
}

#[test]
fn a_crowd_finds_its_way_through_a_maze_and_back_when_its_target_moves() {
    let maze = map(&[",#,,,#,", ",#,#,#,", ",,,#,,,"]).replace("[map]", "[map]\ntile_size = 2.0");
    for mode in MODES {
        let mut round =
            after(&in_mode(mode, &(maze.clone() + &crowd(6, [[0.8, 1.0], [1.2, 3.0]], [7.0, 1.0], ""))), 35.0);
        let furthest = |round: &Round, target: Vec2| {
            most(round.sim().inspect_all().map(|walker| walker.shape.centre.distance(target)))
        };
        assert!(furthest(&round, Vec2::new(14.0, -2.0)) < 3.0, "{mode}");
        round.step(&Input { keys: None, actions: vec![Action::Target([2.0, -2.0])] });
        advance(&mut round, 35.0);
        assert!(furthest(&round, Vec2::new(2.0, -2.0)) < 3.0, "{mode}");
    }
}

#[test]
fn a_walker_takes_another_door_when_a_parked_car_shuts_the_near_one() {
    let walls = block([0.0, -51.0], [0.4, 100.0]) + &block([0.0, 4.0], [0.4, 6.0]) + &block([0.0, 59.0], [0.4, 100.0]);
    let text = in_mode(
        "kinematic",
        &(walls + &car("safe", [1.2, 0.0], "north", &[[1.2, 0.0]]) + &walker([-8.0, 0.0], [8.0, 0.0], "")),
    );
    assert!(end(&tracks(&text, 22.0)[1]).place.distance(Vec2::X * 8.0) < 0.1);
}

#[test]
fn a_gap_that_is_just_wide_enough_is_used_and_one_that_is_not_is_gone_round() {
    for (gap, is_used) in [(0.86, true), (0.7, false)] {
        let posts = [1.0, -1.0].map(|side| post([0.0, side * (3.0 + gap / 2.0)], 3.0)).concat();
        let track = track(&in_mode("kinematic", &(posts + &walker([-8.0, 1.0], [8.0, 1.0], ""))), 20.0);
        assert!(
            end(&track).state == State::Standing && (length(&track) < 17.0) == is_used,
            "{gap}: {} m",
            length(&track)
        );
    }
}

#[test]
fn people_flow_through_a_door_about_as_fast_as_real_ones() {
    for (mode, width) in MODES.iter().flat_map(|mode| [(mode, 1.2), (mode, 2.4)]) {
        let text = in_mode(mode, &(passage(width, 0.4) + &crowd(100, [[-14.0, -7.0], [-2.0, 7.0]], [25.0, 0.0], SLIM)));
        let tracks = tracks(&text, 65.0);
        let mut times: Vec<_> = tracks.iter().map(|track| time_through(track, 0.2)).collect();
        times.sort_by(f32::total_cmp);
        let (flow, last) =
            (80.0 / (times[90] - times[10]) / width, most(tracks.iter().map(|track| time_through(track, 9.0))));
        println!("{mode}, {width} m: {flow:.2} people a metre and second; the last is 9 m beyond after {last:.1} s");
        assert!((1.6..2.5).contains(&flow) && last < 60.0, "{mode}, {width} m: {flow}, {last} s");
    }
}

#[test]
fn nobody_wedges_however_symmetric_the_start() {
    let rows: Vec<_> = (0..24).map(|n| [-2.0 - (n / 6) as f32, (n % 6) as f32 - 2.5]).collect();
    let scenes = [
        (passage(1.2, 0.4) + &walker([-4.0, 1.0], [12.0, 0.0], "") + &walker([-4.0, -1.0], [12.0, 0.0], ""), 12.0),
        (passage(1.0, 0.4) + &format!("[[crowd]]\nplaces = {rows:?}\ntarget = [20, 0]"), 45.0),
        (passage(1.1, 6.0) + &walker([-8.0, 0.0], [8.0, 0.0], "") + &walker([8.0, 0.0], [-8.0, 0.0], ""), 22.0),
    ];
    for (mode, (scene, (tables, seconds))) in
        MODES.iter().flat_map(|mode| scenes.iter().enumerate().map(move |scene| (mode, scene)))
    {
        assert!(last_through(&in_mode(mode, tables), 5.0, *seconds).is_finite(), "{mode}, scene {scene}");
    }
}

#[test]
fn someone_who_stands_in_a_door_makes_way() {
    for mode in MODES {
        let text =
            in_mode(mode, &(passage(1.2, 0.4) + &walker([-6.0, 0.0], [6.0, 0.0], "") + "[[crowd]]\nplaces = [[0, 0]]"));
        assert!(time_through(&track(&text, 14.0), 5.0).is_finite(), "{mode}");
    }
}

#[test]
fn two_streams_share_a_door_even_one_at_a_time() {
    for (mode, width) in MODES.iter().flat_map(|mode| [(mode, 2.0), (mode, 1.2)]) {
        let seconds = last_through(&in_mode(mode, &(passage(width, 0.4) + &two_streams(20, 3.0, ""))), 9.0, 60.0);
        println!("{mode}, {width} m: {seconds:.1} s");
        assert!(seconds.is_finite(), "{mode}, {width} m");
    }
}

#[test]
fn two_streams_in_a_corridor_form_lanes_and_keep_right() {
    for mode in MODES {
        let tracks = tracks(&in_mode(mode, &(passage(4.0, 20.0) + &two_streams(50, 13.0, SLIM))), 45.0);
        let keeps_right =
            |track: &&Vec<Sample>| track[(time_through(track, 0.0) * 60.0) as usize].place.y * track[0].place.x > 0.0;
        assert!(tracks.iter().all(|track| time_through(track, 10.0).is_finite()), "{mode}");
        let count = tracks.iter().filter(keeps_right).count();
        assert!(count >= 75, "{mode}: {count} of 100");
    }
}

#[test]
fn a_ring_of_walkers_changes_sides() {
    let opposite = |n: u8| Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / 30.0) * 10.0;
    let ring: String = (0..30).map(|n| walker(opposite(n).to_array(), (-opposite(n)).to_array(), "")).collect();
    for mode in MODES {
        assert!(
            tracks(&in_mode(mode, &ring), 30.0).iter().all(|track| (end(track).place + track[0].place).length() < 0.1),
            "{mode}"
        );
    }
}

#[test]
fn crowds_come_to_rest_among_walls_and_in_each_other() {
    let scenes = [
        block([3.0, 0.0], [0.4, 20.0])
            + &block([-6.0, 0.0], [0.4, 5.0])
            + &crowd(150, [[-25.0, -8.0], [-8.0, 8.0]], [1.0, 0.0], ""),
        [-2.0, 2.0].map(|x| crowd(100, [[-15.0, -8.0], [15.0, 8.0]], [x, 0.0], "")).concat(),
    ];
    for (mode, tables) in MODES.iter().flat_map(|mode| scenes.iter().map(move |scene| (mode, scene))) {
        let fastest =
            most(after(&in_mode(mode, tables), 150.0).sim().inspect_all().map(|walker| walker.velocity.length()));
        assert!(fastest < 0.075, "{mode}: {fastest} m/s");
    }
}

#[test]
fn a_walker_cannot_move_a_car() {
    for (mode, give_way) in ["kinematic", "force", "naive"].iter().flat_map(|mode| [(mode, true), (mode, false)]) {
        let pusher =
            crowd(20, [[-1.0, -6.0], [1.0, -3.0]], [0.0, 0.0], &format!("mode = '{mode}'\ngive_way = {give_way}"));
        for level_mode in MODES {
            let tracks = tracks(&in_mode(level_mode, &(car("safe", [0.0, 0.0], "east", &[[0.0, 0.0]]) + &pusher)), 8.0);
            assert_eq!(length(&tracks[0]), 0.0, "{mode} walkers, a {level_mode} car");
            assert!(tracks[1..].iter().all(|track| end(track).shape.gap(&end(&tracks[0]).shape).0 > -0.01));
        }
    }
}

/// A car that goes blindly along y = 0, and someone who stands in its way.
fn blind_car_and(speed: f32, keys: &str) -> String {
    let profile = format!("[profiles.reckless]\nsway = 0\nlook_ahead = 0\nmax_speed = {speed}\n");
    format!(
        "{}speed = {speed}\n{profile}[[crowd]]\nplaces = [[40, 0.1]]\n{keys}",
        car("reckless", [0.0, 0.0], "east", &[[2000.0, 0.0]])
    )
}

#[test]
fn one_who_is_hit_is_knocked_aside_lies_and_gets_up_and_the_car_feels_nothing() {
    for (mode, speed) in ["kinematic", "force", "naive"].iter().flat_map(|mode| [(mode, 16.0), (mode, 90.0)]) {
        let tracks = tracks(&blind_car_and(speed, &format!("mode = '{mode}'\ngive_way = false")), 7.0);
        let (lying, last) = (tracks[1].iter().filter(|sample| sample.state == State::Fallen).count(), end(&tracks[1]));
        assert!(least(tracks[0].iter().map(|sample| sample.speed)) > speed - 0.01, "{mode}");
        assert!((140..200).contains(&lying) && last.state == State::Standing, "{mode}, {speed} m/s: {lying} steps");
        assert!(
            last.place.y.abs() > 1.3 && last.place.x < 55.0 && last.speed < 0.01,
            "{mode}, {speed} m/s: {}",
            last.place
        );
    }
}

#[test]
fn a_walker_jumps_clear_of_a_car_that_is_not_going_to_stop() {
    for mode in MODES {
        let tracks = tracks(&blind_car_and(16.0, &format!("mode = '{mode}'")), 4.0);
        assert!(tracks[1].iter().any(|sample| sample.state == State::Dodging), "{mode}");
        assert!(tracks[0].iter().zip(&tracks[1]).all(|(car, walker)| car.shape.gap(&walker.shape).0 > 0.1), "{mode}");
    }
}

#[test]
fn a_walker_looks_before_it_steps_in_front_of_a_car() {
    for mode in MODES {
        let text =
            blind_car_and(10.0, &format!("mode = '{mode}'\ntarget = [40, -5]")).replace("[[40, 0.1]]", "[[40, 5.5]]");
        let tracks = tracks(&text, 12.0);
        let has_been = |state| tracks[1].iter().any(|sample| sample.state == state);
        assert!(has_been(State::Waiting) && !has_been(State::Dodging) && !has_been(State::Fallen), "{mode}");
        assert_eq!(end(&tracks[1]).state, State::Standing);
    }
}

#[test]
fn sending_one_crowd_leaves_the_other_its_target() {
    let mut round = after(&two_streams(2, 3.0, ""), 0.0);
    round.step(&Input { keys: None, actions: vec![Action::Send(1, [0.0, 9.0])] });
    let targets: Vec<_> = round.sim().crowd().walkers().iter().map(|walker| walker.target.unwrap()).collect();
    assert_eq!(targets, [Vec2::X * 23.0, Vec2::X * 23.0, Vec2::Y * 9.0, Vec2::Y * 9.0]);
}

#[test]
fn a_large_crowd_that_routes_repeats_on_any_thread_count_and_from_a_snapshot() {
    let text = in_mode(
        "kinematic",
        &(passage(3.0, 2.0)
            + &[1.0, -1.0]
                .map(|side| crowd(2500, [[side * 5.0, -40.0], [side * 70.0, 40.0]], [-side * 80.0, 0.0], ""))
                .concat()),
    );
    let on_threads =
        |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| after(&text, 1.0));
    let (mut one, mut three) = (on_threads(1), on_threads(3).clone());
    advance(&mut one, 1.0);
    advance(&mut three, 1.0);
    assert_eq!(one.state_hash(), three.state_hash());
}

#[test]
fn a_crowd_comes_to_rest_round_a_target_that_nobody_can_stand_on() {
    let walls = [([0.8, -1.0], [0.2, 4.6]), ([1.2, 1.9], [0.4, 7.6])]
        .map(|(at, size)| format!("[[obstacle]]\nat = {at:?}\nsize = {size:?}\n"));
    for mode in ["kinematic", "force"] {
        let crowd = "[[crowd]]\ncount = 60\nradius = 0.25\narea = [[-22, -5], [-12, 5]]\ntarget = [1.1, -1.7]";
        let tracks = tracks(&format!("mode = '{mode}'\n{}{crowd}", walls.concat()), 100.0);
        assert!(tracks.iter().all(|track| length(&track[track.len() - 300..]) < 0.05), "{mode}");
    }
}
