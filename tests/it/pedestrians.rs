//! People who stroll about a town.

use jaywalk::{
    Vec2,
    drivers::State,
    level::Level,
    map::Tile,
    round::{Input, Round},
};

use crate::support::*;

/// Two blocks with a street between them, which has a crosswalk.
fn two_blocks() -> String {
    map(&[".........", ".,,,.,,,.", ".,#,=,\",.", ".,,,.,,,.", "........."])
}

#[derive(Debug, Default)]
struct StreetLife {
    /// Steps that somebody spent more than half a metre into the carriageway.
    astray: u32,
    crossings: u32,
    contacts: usize,
    /// Of each walker, in m/s.
    mean_speeds: Vec<f32>,
    /// In seconds.
    longest_wait: f32,
    longest_car_stop: f32,
}

fn street_life(text: &str, seconds: f32) -> StreetLife {
    let mut round = Round::new(level(text), 1);
    let (cars, people) = (round.sim().bodies().len(), round.sim().crowd().walkers().len());
    let mut life = StreetLife { mean_speeds: vec![0.0; people], ..StreetLife::default() };
    let (mut waits, mut was_on_road) = (vec![0.0; cars + people], vec![false; people]);
    for _ in 0..(seconds * 60.0) as u32 {
        round.step(&Input::default());
        let (sim, tiles) = (round.sim(), &round.sim().town().ground.tiles);
        life.contacts += sim.contacts().len();
        for (wait, body) in waits.iter_mut().zip(sim.inspect_all()) {
            *wait = if body.velocity.length() < 0.2 { *wait + 1.0 / 60.0 } else { 0.0 };
            let longest = if body.kind == "car" { &mut life.longest_car_stop } else { &mut life.longest_wait };
            *longest = longest.max(*wait);
        }
        for (index, walker) in sim.crowd().walkers().iter().enumerate() {
            let around = [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), -Vec2::ONE.perp()]
                .map(|step| tiles.at(walker.position + step / 2.0));
            let is_on_road = tiles.at(walker.position).is_road();
            life.astray += u32::from(around.iter().all(|&tile| tile.is_road() && tile != Tile::Crosswalk));
            life.crossings += u32::from(!std::mem::replace(&mut was_on_road[index], is_on_road) && is_on_road);
            life.mean_speeds[index] += walker.velocity.length() / 60.0 / seconds;
        }
    }
    life
}

#[test]
fn pedestrians_keep_to_the_footways_and_neither_they_nor_drivers_starve() {
    for mode in ["kinematic", "force"] {
        let people = format!("[[pedestrians]]\ncount = 60\njaywalk = 0\nmode = '{mode}'");
        let life = street_life(&(two_blocks() + &traffic("safe", 8) + &people), 240.0);
        assert!(life.astray == 0 && life.contacts == 0 && life.crossings > 60, "{mode}: {life:?}");
        assert!(life.longest_wait < 45.0 && life.longest_car_stop < 45.0, "{mode}: {life:?}");
        assert!(least(life.mean_speeds.iter().copied()) > 0.5, "{mode}: {life:?}");
    }
}

#[test]
fn jaywalkers_cross_where_there_is_no_crosswalk_and_are_not_hit() {
    let town = two_blocks().replace(",=,", ",.,") + &traffic("safe", 6);
    let [obedient, wild] =
        [0, 1].map(|share| street_life(&format!("{town}[[pedestrians]]\ncount = 20\njaywalk = {share}"), 180.0));
    assert_eq!(obedient.crossings, 0);
    assert!(wild.crossings > 20 && wild.contacts == 0 && wild.longest_car_stop < 45.0, "{wild:?}");
}

#[test]
fn each_pedestrian_has_its_own_pace() {
    let tracks = tracks(&(two_blocks() + "[[pedestrians]]\ncount = 20\nspeed = 1.5\nmode = 'kinematic'"), 40.0);
    let median = |track: &Vec<Sample>| {
        let mut speeds: Vec<_> =
            track.iter().filter(|sample| sample.state == State::Walking).map(|sample| sample.speed).collect();
        speeds.sort_by(f32::total_cmp);
        speeds[speeds.len() / 2]
    };
    let paces: Vec<_> = tracks.iter().map(median).collect();
    assert!(
        (1.0..1.35).contains(&least(paces.iter().copied())) && (1.65..1.81).contains(&most(paces.iter().copied())),
        "{paces:?}"
    );
}

#[test]
fn a_level_with_nowhere_to_walk_is_refused() {
    let narrow = map(&["...", ".,.", "..."]).replace("[map]", "[map]\ntile_size = 0.5");
    for town in [String::new(), ring(), narrow] {
        let report = Level::parse(&(town + "[[pedestrians]]\ncount = 3")).unwrap_err().to_string();
        assert!(report.contains("nowhere to walk"), "{report}");
    }
    assert!(
        Level::parse(&(two_blocks() + "[[pedestrians]]\ncount = 9000")).unwrap_err().to_string().contains("do not fit")
    );
}

/// The bundled crossroads with lights, and nobody who ignores them.
fn lawful_crossing() -> String {
    include_str!("../../levels/crossing.toml").replace("jaywalk = 0.06", "jaywalk = 0")
}

#[test]
fn at_lights_people_step_out_only_while_the_traffic_that_they_cross_has_red() {
    let mut round = Round::new(level(&lawful_crossing()), 1);
    let (mut was_on_road, mut crossings, mut waits) = (vec![false; round.sim().crowd().walkers().len()], 0, 0);
    for _ in 0..200 * 60 {
        round.step(&Input::default());
        let (sim, timing) = (round.sim(), round.sim().lights().as_written().next().unwrap());
        for (walker, was_on_road) in sim.crowd().walkers().iter().zip(&mut was_on_road) {
            waits += u32::from(walker.state == State::Red);
            let crosswalk = sim.town().crosswalks().at(walker.position).map(|id| sim.town().crosswalks().get(id));
            // Half a metre in, so that being jostled at the kerb does not count.
            let crosswalk = crosswalk.filter(|it| {
                *was_on_road
                    || it.outline.axis.perp_dot(walker.position - it.outline.centre).abs() < it.outline.half.y - 0.5
            });
            if let (Some(crosswalk), false) = (crosswalk, std::mem::replace(was_on_road, crosswalk.is_some())) {
                crossings += 1;
                assert_eq!(
                    timing.shown(crosswalk.outline.axis.x != 0.0, sim.time()).0,
                    jaywalk::roads::Light::Red,
                    "at {} s",
                    sim.time()
                );
            }
        }
    }
    assert!(crossings > 100 && waits > 1000, "{crossings} crossings, {waits} steps at red");
}

#[test]
fn a_busy_crossing_with_lights_keeps_everybody_moving() {
    let life = street_life(&lawful_crossing(), 300.0);
    assert!(
        life.contacts == 0 && life.astray == 0 && life.longest_wait < 60.0 && life.longest_car_stop < 45.0,
        "{life:?}"
    );
}

#[test]
fn a_safe_driver_stops_for_someone_at_a_crosswalk_and_a_reckless_one_does_not() {
    let street = map(&[",".repeat(12), "......=.....".into(), ",".repeat(12)]);
    for (profile, start, yields) in [("safe", 2.0, true), ("reckless", 3.2, false)] {
        let walker = "[[crowd]]\nplaces = [[7, 2.9]]\ntarget = [7, 1.2]\nmode = 'kinematic'";
        let tracks = tracks(&(street.clone() + &car(profile, [start, 2.25], "east", &[[12.0, 2.25]]) + walker), 25.0);
        let car_passes = tracks[0].iter().position(|sample| sample.place.x > 70.0).unwrap();
        assert_eq!(tracks[1][car_passes].place.y > -21.0, yields, "{profile}");
        assert_eq!(tracks[0].iter().any(|sample| sample.state == State::Waiting), yields, "{profile}");
        assert_eq!(end(&tracks[1]).state, State::Standing, "{profile}");
    }
}
