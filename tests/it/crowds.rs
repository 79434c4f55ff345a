//! Walkers.

use jaywalk::{
    Vec2,
    drivers::random_stream,
    lab::Metric,
    map::Tile,
    round::{Action, Input, Round},
    steering::{Circle, NeighbourGrid},
};
use rand::RngExt;

use crate::support::*;

fn crowd(places: &[[f32; 2]], radius: f32, keys: &str) -> String {
    format!(
        "[[crowd]]\nplaces = {places:?}\nradius = {radius}\nspeed = {}\nslow_distance = {}\n{keys}\n",
        5.0 * radius,
        3.75 * radius
    )
}

fn kinematic(tables: &str) -> String {
    format!("mode = 'kinematic'\nrate = 30\n{tables}")
}

fn scattered(count: u32, spacing: f32, centre: f32) -> Vec<[f32; 2]> {
    let (mut rng, side) = (random_stream(1, "scatter", count), count.isqrt() + 1);
    let mut place = |index: u32| (index as f32 - side as f32 / 2.0 + rng.random::<f32>() / 3.0) * spacing;
    (0..count).map(|index| [place(index % side) + centre, place(index / side)]).collect()
}

fn places(round: &Round) -> Vec<Vec2> {
    round.sim().crowd().walkers().iter().map(|walker| walker.position).collect()
}

/// The longest last step and the nearest two centres, in radii.
fn unrest(round: &Round, radius: f32) -> (f32, f32) {
    let (circles, mut grid, mut nearest) = (
        places(round).into_iter().map(|place| Circle::new(place, radius)).collect::<Vec<_>>(),
        NeighbourGrid::default(),
        2.0f32,
    );
    grid.rebuild(&circles, 0.0);
    for (index, me) in circles.iter().enumerate() {
        grid.near(me.position, Vec2::splat(radius), |other| {
            nearest = if other == index {
                nearest
            } else {
                nearest.min(me.position.distance(circles[other].position) / radius)
            }
        });
    }
    (most(round.sim().crowd().walkers().iter().map(|walker| walker.velocity.length() / 30.0 / radius)), nearest)
}

#[test]
fn forty_bodies_come_to_rest_under_the_plain_rule() {
    let (moved, nearest) = unrest(
        &after(&kinematic(&crowd(&scattered(40, 60.0, 0.0), 8.0, "target = [0, 0]\ngive_way = false")), 30.0),
        8.0,
    );
    assert!(moved < 0.05 / 8.0 && nearest > 6.0 / 8.0, "{moved} {nearest}");
}

#[test]
fn crowds_of_any_size_and_scale_gather_tightly_and_rest() {
    for (count, radius, seconds) in [(40, 0.05, 30.0), (251, 100.0, 60.0), (2000, 0.4, 120.0), (10_000, 8.0, 240.0)] {
        let text = kinematic(&crowd(&scattered(count, 4.0 * radius, 0.0), radius, "target = [0, 0]"))
            .replace("speed = 500", "speed = 300");
        let round = after(&text, seconds);
        let ((moved, nearest), spread) = (
            unrest(&round, radius),
            most(places(&round).into_iter().map(Vec2::length)) / (radius * (count as f32 / 0.9).sqrt()),
        );
        println!(
            "{count} walkers: last move {moved:.4} radii, nearest centres {nearest:.2} radii, {spread:.2} times as wide as packed"
        );
        assert!(moved < 1.0 / 160.0 && nearest >= 1.5 && spread < 1.3, "{count}: {moved} {nearest} {spread}");
    }
}

#[test]
fn a_resting_crowd_flows_again_when_its_target_moves() {
    let mut round = after(&kinematic(&crowd(&scattered(300, 2.0, 0.0), 0.4, "target = [0, 0]")), 40.0);
    round.step(&Input { keys: None, actions: vec![Action::Target([60.0, 0.0])] });
    advance(&mut round, 80.0);
    let furthest = most(places(&round).into_iter().map(|place| place.distance(Vec2::X * 60.0)));
    assert!(furthest < 18.0, "{furthest}");
}

#[test]
fn walkers_and_crowds_that_meet_exactly_head_on_get_past() {
    for (mode, count) in [("kinematic", 1), ("kinematic", 200), ("force", 1), ("force", 60)] {
        let east = if count == 1 { vec![[-15.0, 0.0]] } else { scattered(count, 1.0, -15.0) };
        let west: Vec<_> = east.iter().map(|&[x, y]| [-x, y]).collect();
        let text = format!(
            "mode = '{mode}'\nrate = 30\n{}{}",
            crowd(&east, 0.4, "target = [40, 0]"),
            crowd(&west, 0.4, "target = [-40, 0]")
        );
        let places = places(&after(&text, 80.0));
        assert!(
            places[..east.len()].iter().all(|place| place.x > 25.0)
                && places[east.len()..].iter().all(|place| place.x < -25.0),
            "{count} in {mode} mode"
        );
    }
}

#[test]
fn a_force_walker_holds_its_speed_however_slow_that_is() {
    for speed in [0.05, 0.3, 1.4] {
        let mut round = after(&format!("[[crowd]]\nplaces = [[0, 0]]\ntarget = [50, 0]\nspeed = {speed}"), 2.0);
        for _ in 0..600 {
            round.step(&Input::default());
            assert_near(round.sim().crowd().walkers()[0].velocity.x / speed, 1.0, 1e-3);
        }
    }
}

#[test]
fn list_order_does_not_matter() {
    let mut start = scattered(200, 14.0, 0.0);
    let forwards = places(&after(&kinematic(&crowd(&start, 8.0, "target = [0, 0]")), 0.7));
    start.reverse();
    let backwards = places(&after(&kinematic(&crowd(&start, 8.0, "target = [0, 0]")), 0.7));
    assert!(forwards.iter().zip(backwards.iter().rev()).all(|(first, second)| first.distance(*second) < 0.01));
}

#[test]
fn bodies_on_one_point_part() {
    assert!(unrest(&after(&kinematic(&crowd(&[[5.0, 5.0]; 50], 10.0, "")), 30.0), 10.0).1 > 1.9);
}

#[test]
fn only_naive_walkers_shake() {
    let outcome = measure(include_str!("../../levels/overshoot.toml"), 1, 20.0);
    assert_near(figure(&outcome, "naive 1x", Metric::Shake), 8.0, 0.01);
    assert_near(figure(&outcome, "naive 3x", Metric::Shake), 24.0, 0.01);
    assert!(figure(&outcome, "kinematic", Metric::Shake) == 0.0 && figure(&outcome, "force", Metric::Shake) < 0.001);
}

#[test]
fn walls_and_obstacles_hold_walkers_of_mixed_sizes_in_every_mode() {
    for mode in ["force", "kinematic", "naive"] {
        let crowds = [0.3, 1.2]
            .map(|radius| {
                format!(
                    "[[crowd]]\ncount = 40\narea = [[1, 1], [9, 1]]\nradius = {radius}\nspeed = 6\ntarget = [5, 5]\n"
                )
            })
            .concat();
        let round =
            after(&format!("mode = '{mode}'\n{}{crowds}[[obstacle]]\nat = [5, 1.2]\nsize = [4, 4]", ring()), 20.0);
        let ground = &round.sim().town().ground;
        assert!(
            round.sim().inspect_all().all(|walker| ground.tiles.at(walker.shape.centre) != Tile::Building
                && ground.nearest_solid(&walker.shape, -0.15).is_none()),
            "{mode}"
        );
    }
}
