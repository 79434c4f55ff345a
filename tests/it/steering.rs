//! The maths.

use jaywalk::{Vec2, drivers::random_stream, steering::*};
use proptest::prelude::*;

use crate::support::*;

const DT: f32 = 1.0 / 30.0;

fn point(reach: f32) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(Vec2::from)
}

fn shape() -> impl Strategy<Value = Shape> {
    (point(8.0), -4.0..4.0f32, 0.2..5.0f32, 0.2..5.0f32, any::<bool>()).prop_map(
        |(centre, angle, length, width, round)| match round {
            true => Shape::circle(centre, length),
            false => Shape::rectangle(centre, Vec2::from_angle(angle), Vec2::new(length, width)),
        },
    )
}

/// Mostly small and close, with the odd huge or far-away one.
fn circles() -> impl Strategy<Value = Vec<Circle>> {
    let circle = (
        prop_oneof![20 => point(25.0), 1 => point(1e6)],
        prop_oneof![20 => 0.3..2.0f32, 1 => 10.0..100.0f32],
        prop::bool::weighted(0.1),
    );
    prop::collection::vec(circle.prop_map(|(position, radius, fixed)| Circle { position, radius, fixed }), 0..300)
}

#[test]
fn a_fixed_body_takes_none_of_the_push() {
    let mut bodies = [Circle::new(Vec2::X * 40.0, 10.0), Circle::fixed(Vec2::ZERO, 50.0)];
    separate_bodies(&mut bodies, DT, DEFAULT_STIFFNESS);
    assert_near(bodies[0].position.x, 44.0, 1e-5);
    assert_eq!(bodies[1].position, Vec2::ZERO);
}

#[test]
fn twins_part_equally_and_oppositely() {
    let mut bodies = [Circle::new(Vec2::ZERO, 10.0); 2];
    separate_bodies(&mut bodies, DT, DEFAULT_STIFFNESS);
    assert_near(bodies[0].position.length(), 2.0, 1e-5);
    assert_eq!(bodies[0].position, -bodies[1].position);
}

#[test]
fn a_large_crowd_is_parted_by_the_plain_rule_whether_it_is_thin_packed_or_in_far_clumps() {
    use rand::RngExt;
    let mut rng = random_stream(1, "test", 0);
    for (count, side, clumps_apart) in [(40_000, 600.0, 0.0), (40_000, 200.0, 0.0), (3000, 40.0, 5000.0)] {
        let mut place = |index: u32| Vec2::new(rng.random(), rng.random()) * side + clumps_apart * (index % 3) as f32;
        let bodies: Vec<_> = (0..count).map(|index| Circle::new(place(index), 0.5)).collect();
        let (mut separator, mut pushed) = (Separator::default(), 0);
        for (me, push) in bodies.iter().zip(separator.pushes(&bodies, &[], DT, DEFAULT_STIFFNESS)).step_by(97) {
            let aways = bodies.iter().map(|other| me.position - other.position).filter(|away| away.length() < 1.0);
            let expected: Vec2 = aways.map(|away| away.normalize_or_zero() * (1.0 - away.length()) * 0.1).sum();
            assert!(push.shift.distance(expected) < 1e-5, "{} is not {expected}", push.shift);
            pushed += u32::from(expected != Vec2::ZERO);
        }
        assert!(pushed > 10);
    }
}

#[test]
fn a_body_on_its_target_stays_there_in_both_walks() {
    for walk in [steer_towards, steer_naively] {
        let mut position = Vec2::ONE;
        assert!(walk(&mut position, Vec2::ONE, DT, WalkOptions { speed: 5.0, ..WalkOptions::default() }));
        assert_eq!(position, Vec2::ONE);
    }
}

#[test]
fn a_path_is_followed_to_its_end() {
    let (path, mut agent) = ([Vec2::ZERO, Vec2::X * 20.0, Vec2::splat(20.0)], Agent::at(Vec2::Y * 3.0, 4.0));
    (0..600).for_each(|_| agent.position += follow_path(&agent, &path, 2.0) * DT);
    assert!(agent.position.distance(path[2]) < 0.01);
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn separation_agrees_with_all_pairs(bodies in circles()) {
        let mut separator = Separator::default();
        for (me, push) in bodies.iter().zip(separator.pushes(&bodies, &[], DT, DEFAULT_STIFFNESS)) {
            let from = |other: &Circle| {
                let away = me.position - other.position;
                away.normalize_or_zero() * (me.radius + other.radius - away.length()).max(0.0) * if other.fixed { 0.2 } else { 0.1 }
            };
            let expected = if me.fixed { Vec2::ZERO } else { bodies.iter().map(from).sum() };
            prop_assert!(push.shift.distance(expected) < 2e-3, "{} is not {expected}", push.shift);
        }
    }

    #[test]
    fn the_grid_finds_each_circle_in_a_box_once(bodies in circles(), centre in point(30.0), extent in point(40.0), cell in 0.0..20.0f32) {
        let (mut grid, mut found, extent) = (NeighbourGrid::default(), Vec::new(), extent.abs());
        grid.rebuild(&bodies, cell);
        grid.near(centre, extent, |index| found.push(index));
        found.sort_unstable();
        let reaches = |index: &usize| ((bodies[*index].position - centre).abs() - extent).max_element() <= bodies[*index].radius;
        prop_assert_eq!(found, (0..bodies.len()).filter(reaches).collect::<Vec<_>>());
    }

    #[test]
    fn a_walk_never_passes_its_stop_and_always_ends(target in point(50.0), speed in 1.0..300.0f32, stop in 0.0..20.0f32, slow in 0.0..30.0f32) {
        let (options, mut position) = (WalkOptions { speed, stop_distance: stop, slow_distance: slow }, Vec2::ZERO);
        prop_assert!((0..20_000).any(|_| steer_towards(&mut position, target, DT, options)));
        prop_assert!((position.distance(target) - stop.min(target.length())).abs() < 1e-3);
    }

    #[test]
    fn no_behaviour_wants_more_than_top_speed(position in point(9.0), velocity in point(9.0), other in point(9.0), max_speed in 0.1..30.0f32) {
        let (me, it) = (Agent { position, velocity, max_speed }, Agent { position: other, velocity: -velocity, max_speed });
        let sway = Sway::new(&mut random_stream(1, "test", 0));
        let wishes = [
            seek(&me, other), arrive(&me, other, 5.0, 1.0), flee(&me, other, 9.0), pursue(&me, &it, 1.0), evade(&me, &it, 1.0, 9.0),
            wander(&me, &sway, other.x, 0.5), follow_path(&me, &[other, other, -other], 2.0), seek(&me, position), flee(&me, position, 1.0),
        ];
        prop_assert!(wishes.iter().all(|wish| wish.length() <= max_speed * 1.0001), "{wishes:?}");
    }

    #[test]
    fn blends_stay_within_the_budget(forces in prop::collection::vec(point(100.0), 0..6), budget in 0.0..150.0f32) {
        prop_assert!(blend_by_priority(forces.clone(), budget).length() <= budget + 1e-3);
        prop_assert!(blend_by_weight(forces.into_iter().map(|force| (force, 0.7)), budget).length() <= budget + 1e-3);
    }

    #[test]
    fn a_gap_is_the_same_from_both_sides(first in shape(), second in shape()) {
        prop_assert!((first.gap(&second).0 - second.gap(&first).0).abs() < 1e-4);
    }

    #[test]
    fn a_sweep_stops_before_any_overlap(mover in shape(), other in shape()) {
        let free = mover.sweep(20.0, &other).unwrap_or(20.0);
        for metres in (0..200u8).map(|tenths| f32::from(tenths) / 10.0).filter(|&metres| metres < free) {
            let moved = Shape { centre: mover.point(Vec2::X * metres), ..mover };
            prop_assert!(moved.gap(&other).0 > -1e-3);
        }
    }
}
