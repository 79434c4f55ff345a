//! Levels that cannot work, or that are too heavy to run, and the defaults that keep a level working.

use jaywalk::{
    drivers::Profile,
    keys::Settings,
    level::{Level, Source},
    motion::Mode,
    round::{Action, Round},
};
use proptest::prelude::*;

use crate::support::*;

fn warnings(text: &str) -> String {
    level(text).warnings.to_string()
}

fn refusal(text: &str) -> String {
    Level::parse(text).map(drop).unwrap_err().to_string()
}

#[test]
fn a_level_that_cannot_work_is_told_from_its_nearest_neighbour_that_can() {
    let gate = [0.7, 1.3].map(|row| format!("[[obstacle]]\nat = [2, {row}]\nsize = [2, 3.9]\n")).concat();
    let cases = [
        (
            map(&["..."]) + &car("safe", [1.0, 1.25], "east", &[[3.0, 1.0]]) + &gate + "[profiles.safe]\nwidth = ?",
            ["2.6", "2.0"],
            "too narrow for a car 2.6 m wide",
        ),
        (
            car("safe", [0.0, 0.0], "east", &[[20.0, 0.0]]) + "[[obstacle]]\nat = [20, 0]\nsize = ?",
            ["[20, 20]", "[2, 2]"],
            "in an obstacle",
        ),
        (
            grid(2)
                + "[player]\nat = [1, 1]\n[biscuits]\nbakery = [2, 1]\ndoors = [[5, 1]]\ndoor_reach = ?\n\
                   [[obstacle]]\nat = [5, 0.7]\nradius = 2\n[[obstacle]]\nat = [5, 1]\nradius = 1.5",
            ["1", "3"],
            "in an obstacle",
        ),
        (grid(1) + "[[crowd]]\nplaces = [?]", ["[30, 30]", "[1, 1]"], "outside the map"),
        (grid(1) + "[[crowd]]\nplaces = [[1, 1], ?]", ["[3, 3]", "[1, 3]"], "inside a building"),
        (grid(1) + "[[crowd]]\ncount = 9\narea = [[1, 1], ?]", ["[30, 30]", "[3, 3]"], "outside the map"),
        (map(&[",,?,,"]) + "[[crowd]]\nplaces = [[1, 1]]\ntarget = [5, 1]", ["#", ","], "walled off"),
        (grid(3) + "[[traffic]]\ncount = ?", ["300", "60"], "will jam"),
        (
            grid(1) + &traffic("safe", 1) + "[[crowd]]\nplaces = [[1, 1]]\nname = '?'",
            ["Safe", "reckless"],
            "`Safe crowd`",
        ),
    ];
    for (text, [bad, good], cause) in cases {
        let [bad, good] = [bad, good].map(|value| warnings(&text.replace('?', value)));
        assert!(bad.contains(cause) && !good.contains(cause), "`{cause}`:\n{bad}\n{good}");
    }
}

#[test]
fn a_sight_range_follows_the_stopping_distance_unless_it_is_set() {
    for change in ["max_speed = 13.9", "max_speed = 20.0", "mass = 4000"] {
        let level = level(&format!("{}{}[profiles.safe]\n{change}", grid(2), traffic("safe", 2)));
        let safe = level.profile("safe").unwrap();
        assert!(level.warnings.faults.is_empty() && safe.sight_range >= safe.sight_needed(), "{change}");
    }
    let level = level(
        "[profiles.fast]\nmax_speed = 30\n[profiles.slow]\nextends = 'fast'\nmax_speed = 3\n\
         [profiles.blind]\nsight_range = 5\n[profiles.heir]\nextends = 'blind'\nmax_speed = 30",
    );
    assert_eq!(["slow", "heir"].map(|name| level.profile(name).unwrap().sight_range), [30.0, 5.0]);
}

#[test]
fn heaps_and_hosts_that_would_exhaust_the_memory_are_refused() {
    let on_one_spot = |count| format!("[[crowd]]\ncount = {count}\narea = [[0, 0], [0, 0]]\n");
    let parked = car("safe", [0.0, 0.0], "east", &[]);
    for text in [
        on_one_spot(1000),
        on_one_spot(100).repeat(10),
        parked.repeat(1000),
        format!("mode = 'kinematic'\n{}", on_one_spot(1000).repeat(20)),
    ] {
        assert!(refusal(&text).contains("on top of each other"));
    }
    assert!(refusal("[[crowd]]\ncount = 2000000\narea = [[0, 0], [2000, 2000]]").contains("at most 500000 walkers"));
    assert!(refusal(&"[[car]]\nat = [0, 0]\n".repeat(200_001)).contains("limit of 200000 cars"));
    after(&format!("mode = 'kinematic'\n{}", on_one_spot(1000)), 0.05);
}

#[test]
fn a_hundred_thousand_walkers_run_in_force_mode() {
    let mut round = Round::new(Level::new(Source::open("horde").unwrap().in_mode(Mode::Force)).unwrap(), 1);
    advance(&mut round, 1.0 / 30.0);
    assert_eq!(round.sim().rapier_bodies(), 100_000);
}

#[test]
fn a_heap_that_has_formed_is_not_handed_to_rapier() {
    let mut round = after("mode = 'naive'\n[[crowd]]\ncount = 1000\narea = [[0, 0], [9, 9]]\ntarget = [0, 0]", 10.0);
    assert!(round.act(&Action::Mode(Mode::Force)).is_err() && round.sim().mode() == Some(Mode::Naive));
    assert!(round.act(&Action::Mode(Mode::Kinematic)).is_ok());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn advice_stays_within_the_range_of_its_key(
        tile_size in 1.7..12.0f32, speed in 0.1..300.0f32, force in 0.0..5.0f32, radius in 0.5..6.0f32,
    ) {
        let said = warnings(&format!(
            "{}tile_size = {tile_size}\n{}[profiles.safe]\nwidth = 0.2\nlength = 0.2\nmax_speed = {speed}\n\
             max_force = {}\nturning_radius = {radius}",
            ring(), car("safe", [2.0, 1.0], "east", &[]), 10f32.powf(force),
        ));
        for key in Profile::KEYS {
            if let Some((_, rest)) = said.split_once(&format!("lower `{}` to ", key.name)) {
                prop_assert!(key.range.contains(&rest.split_whitespace().next().unwrap().parse().unwrap()), "{said}");
            }
        }
        prop_assert!(!said.contains("raise `sight_range`"), "{said}");
    }
}
