//! The street network and its rules: tile sizes, lanes, arrows, lights, buses and parked cars.

use jaywalk::{Vec2, drivers::State, lab::Metric, level::Level};

use crate::support::*;

/// A town of 10 m tiles, drawn again with `split` tiles for each.
fn redrawn(rows: &[&str], split: usize) -> String {
    let finer = |row: &&str| vec![row.chars().flat_map(|tile| vec![tile; split]).collect::<String>(); split];
    map(&rows.iter().flat_map(finer).collect::<Vec<_>>()) + &format!("tile_size = {}\n", 10.0 / split as f32)
}

/// Runs five minutes, checks that nobody touched or stalled for so many seconds, and returns the mean speed.
fn assert_flows(text: &str, longest_stall: f64) -> f64 {
    let outcome = measure(text, 1, 300.0);
    assert_eq!(worst(&outcome, Metric::Contacts), 0.0, "{text}");
    assert!(worst(&outcome, Metric::LongestStall) < longest_stall, "{text}{outcome:?}");
    figure(&outcome, "safe", Metric::MeanSpeed)
}

fn parked(at: [f32; 2]) -> String {
    car("safe", at, "east", &[]) + "parked = true\n"
}

const FOUR_BLOCKS: [&str; 9] = [
    ".........",
    ".###.###.",
    ".###.###.",
    ".###.###.",
    ".........",
    ".###.###.",
    ".###.###.",
    ".###.###.",
    ".........",
];

#[test]
fn a_town_drives_alike_at_any_tile_size() {
    let speeds = [1, 2, 5, 10].map(|split| assert_flows(&(redrawn(&FOUR_BLOCKS, split) + &traffic("safe", 10)), 30.0));
    assert!(speeds.iter().all(|speed| (speed / speeds[0] - 1.0).abs() < 0.1), "{speeds:?}");
}

#[test]
fn a_boulevard_and_a_square_flow_untouched() {
    let mut boulevard = FOUR_BLOCKS;
    boulevard[3] = ".........";
    let mut square = FOUR_BLOCKS;
    (square[3], square[5]) = (".##...##.", ".##...##.");
    for town in [boulevard, square] {
        assert!(assert_flows(&(map(&town) + &traffic("safe", 12)), 40.0) > 4.5);
    }
}

#[test]
fn a_slanting_road_is_driven_at_speed_and_not_as_stairs() {
    let row = |row: i32| (0..90).map(|column: i32| if (column - 2 * row).abs() < 7 { '.' } else { '#' }).collect();
    let town = map(&(0..45).map(row).collect::<Vec<String>>()) + "tile_size = 2.0\n";
    let track = track(&(town + &car("safe", [10.0, 7.0], "east", &[])), 16.0);
    let steady = &track[track.len() / 2..];
    assert!(least(steady.iter().map(|sample| sample.speed)) > 7.0);
    assert!(steady.iter().all(|sample| sample.shape.axis.dot(Vec2::new(2.0, -1.0).normalize()) > 0.99));
}

#[test]
fn traffic_keeps_to_the_side_that_the_map_names() {
    for (side, y) in [("right", -12.5), ("left", -7.5)] {
        let town = map(&[".".repeat(30)]) + &format!("drive_on = '{side}'\n");
        assert_near(end(&track(&(town + &car("safe", [2.0, 1.0], "east", &[])), 15.0)).place.y, y, 0.5);
    }
}

#[test]
fn nobody_drives_against_an_arrow() {
    let mut town = FOUR_BLOCKS;
    town[4] = ".>>>.>>>.";
    let tracks = tracks(&(map(&town) + &traffic("safe", 10)), 200.0);
    let is_on_arrows = |place: Vec2| (place.y + 50.0).abs() < 5.0 && (18.0..42.0).contains(&place.x);
    let speeds: Vec<f32> =
        tracks.iter().flatten().filter(|it| is_on_arrows(it.place)).map(|it| it.velocity.x).collect();
    assert!(speeds.len() > 500 && least(speeds) > -0.1);
}

#[test]
fn a_roundabout_flows_untouched() {
    let mut town = FOUR_BLOCKS;
    (town[3], town[4], town[5]) = (".##v<<##.", "...v#^...", ".##>>^##.");
    assert_flows(&(map(&town) + &traffic("safe", 14)), 40.0);
}

#[test]
fn check_names_a_street_that_cannot_be_left() {
    let warnings = level(&map(&[".....", ".###.", ".....", "##v##", "##v##"])).warnings.to_string();
    assert!(warnings.contains("cannot be left"), "{warnings}");
}

#[test]
fn safe_drivers_stop_at_red_and_reckless_ones_run_it() {
    let town = map(&FOUR_BLOCKS) + "[[lights]]\nat = [5, 5]\n";
    let [safe, reckless] = ["safe", "reckless"].map(|name| measure(&(town.clone() + &traffic(name, 8)), 1, 300.0));
    assert_eq!([Metric::RedLightsRun, Metric::Contacts].map(|metric| worst(&safe, metric)), [0.0; 2]);
    assert!(worst(&reckless, Metric::RedLightsRun) > 5.0);
    let unlit = measure(&(map(&FOUR_BLOCKS) + &traffic("safe", 8)), 1, 300.0);
    assert!(worst(&safe, Metric::TimeAtJunctions) > worst(&unlit, Metric::TimeAtJunctions));
}

#[test]
fn a_slow_car_is_overtaken_only_by_those_who_overtake() {
    for (overtakes, lanes) in [(true, 1), (true, 2), (false, 1)] {
        let row = lanes as f32 * 1.0 + 0.25;
        let cars = car("slow", [5.0, row], "east", &[]) + &car("safe", [2.0, row], "east", &[]);
        let profiles = format!("[profiles.slow]\nmax_speed = 2.0\n[profiles.safe]\novertakes = {overtakes}");
        let text = map(&vec![".".repeat(60); lanes]) + &cars + &profiles;
        let tracks = tracks(&text, 40.0);
        assert_eq!(end(&tracks[1]).place.x > end(&tracks[0]).place.x, overtakes, "{lanes} tiles wide");
        let outcome = measure(&text, 1, 40.0);
        assert_eq!(figure(&outcome, "safe", Metric::Overtakes), f64::from(u8::from(overtakes)));
        assert_eq!(worst(&outcome, Metric::Contacts), 0.0);
    }
}

const BUS: &str = "[profiles.bus]\nlength = 12\nwidth = 2.5\nmass = 10000\nmax_force = 70000\nturning_radius = 7\n";

#[test]
fn buses_swing_wide_of_walls_and_cars() {
    assert_flows(&(grid(3) + BUS + &traffic("bus", 3) + &traffic("safe", 12)), 60.0);
}

#[test]
fn a_bus_with_its_nose_by_a_wall_gets_into_its_lane_without_a_touch() {
    for (gap, slant) in
        [0.15, 0.25, 0.5].into_iter().flat_map(|gap| [0.08, 0.13, 0.2, 0.3].map(|slant: f32| (gap, slant)))
    {
        let from_wall = gap + 6.0 * slant.sin() + 1.25 * slant.cos();
        for column in [2.0, 3.5, 4.0] {
            let place = format!("at = [{column}, {}]\nheading = {}\n", 1.5 - from_wall / 10.0, -slant.to_degrees());
            let outcome = measure(&format!("{}{BUS}[[car]]\nprofile = 'bus'\n{place}", grid(2)), 1, 30.0);
            let [contacts, stall] =
                [Metric::Contacts, Metric::LongestStall].map(|metric| figure(&outcome, "bus", metric));
            assert!(contacts == 0.0 && stall < 20.0, "{place}{contacts} contacts, {stall} s");
        }
    }
}

#[test]
fn a_car_stands_at_each_place_for_as_long_as_it_waits() {
    let text = map(&[".".repeat(30)]) + &car("safe", [2.0, 1.25], "east", &[[8.0, 1.25], [25.0, 1.25]]) + "wait = 6.0";
    let track = track(&text, 25.0);
    let calling: Vec<_> = track.iter().filter(|sample| sample.state == State::Calling).collect();
    assert_near(25.0 * calling.len() as f64 / track.len() as f64, 6.0, 0.5);
    assert!(calling.iter().all(|sample| (sample.place.x - 80.0).abs() < 1.0) && end(&track).place.x > 100.0);
}

#[test]
fn the_two_directions_take_turns_past_parked_cars_which_stay_put() {
    let row: String = (0..5u8).map(|nth| parked([4.0 + 0.6 * f32::from(nth), 1.25])).collect();
    let text = map(&["..........", ".########.", ".########.", ".........."]) + &row + &traffic("safe", 8);
    assert_flows(&text, 45.0);
    assert!(tracks(&text, 120.0)[..5].iter().all(|track| length(track) < 0.01));
}

#[test]
fn a_driver_waits_for_someone_in_the_road_and_then_goes_round() {
    let text =
        map(&[".".repeat(40)]) + &car("safe", [2.0, 1.25], "east", &[]) + "[player]\nat = [8, 1.25]\non_foot = true";
    let tracks = tracks(&text, 35.0);
    let track = tracks.iter().max_by(|a, b| length(a).total_cmp(&length(b))).unwrap();
    assert!(track.iter().any(|sample| sample.state == State::Braking && sample.speed < 0.1));
    assert!(end(track).place.x > 100.0 && worst(&measure(&text, 1, 35.0), Metric::PlayerHits) == 0.0);
}

#[test]
fn as_many_cars_as_check_says_can_flow_do() {
    let warnings = level(&(grid(2) + &traffic("safe", 50))).warnings.to_string();
    let advised =
        warnings.split("about ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok()).expect(&warnings);
    assert!(assert_flows(&(grid(2) + &traffic("safe", advised)), 60.0) > 3.0);
}

#[test]
fn downtown_flows_untouched_on_either_side_without_its_reckless_driver() {
    let text = include_str!("../../levels/downtown.toml").replace("\"reckless\"", "\"safe\"");
    for text in [text.clone(), text.replace("drive_on = \"right\"", "drive_on = \"left\"")] {
        assert!(Level::parse(&text).is_ok_and(|level| level.warnings.faults.is_empty()));
        assert_flows(&text, 60.0);
        assert_eq!(worst(&measure(&text, 1, 300.0), Metric::RedLightsRun), 0.0);
    }
}

#[test]
fn a_far_route_is_within_a_few_percent_of_the_shortest_in_a_town_with_streets_missing() {
    use petgraph::visit::EdgeRef;
    use rand::{RngExt, seq::IteratorRandom};
    let mut rng = jaywalk::drivers::random_stream(1, "missing streets", 0);
    let mut tile = |column: u32, row: u32| match [column % 4, row % 4] {
        [0, 2] | [2, 0] if rng.random_bool(0.12) => '#',
        [0, _] | [_, 0] => '.',
        _ => '#',
    };
    let rows: Vec<String> = (0..=120).map(|row| (0..=120).map(|column| tile(column, row)).collect()).collect();
    let town = level(&map(&rows)).setup.town;
    let (graph, mut worst) = (town.streets.graph(), 1.0f32);
    for _ in 0..40 {
        let roads = graph.node_indices().filter(|&road| graph[road].is_on_circuit).sample(&mut rng, 2);
        let lane = jaywalk::roads::LaneId { road: roads[1], number: 0 };
        let goal = [(jaywalk::roads::Spot { lane, along: 0.0, apart: 0.0 }, 0.0)];
        let gap = |from, to| {
            town.streets.road(from).lanes[0].end().place.distance(town.streets.road(to).lanes[0].at(0.0).place)
        };
        let metres = |from, to| gap(from, to) + town.streets.road(to).length();
        let turns = |turn: petgraph::graph::EdgeReference<'_, _>| metres(turn.source(), turn.target());
        let shortest = petgraph::algo::dijkstra(graph, roads[0], Some(roads[1]), turns)[&roads[1]];
        let route = [vec![roads[0]], town.roads_to(roads[0], &goal, |_, _| 0.0).unwrap().1].concat();
        assert!(route.windows(2).all(|pair| graph.contains_edge(pair[0], pair[1])) && route.last() == Some(&roads[1]));
        let length: f32 = route.windows(2).map(|pair| metres(pair[0], pair[1])).sum();
        worst = worst.max(if shortest > 600.0 { length / shortest } else { 1.0 });
    }
    assert!((1.0..1.1).contains(&worst), "{worst}");
}
