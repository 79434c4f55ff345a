//! What a large level leaves out to be quick must not show.

use jaywalk::{Vec2, drivers::State, lab::Metric::*, round::Input};

use crate::support::*;

/// Pairs of parked cars, far to the south, each so near to the other that Rapier has to watch them.
fn car_park(pairs: u16) -> String {
    let parked = |x: f32, y: f32| format!("[[car]]\nat = [{x}, {y}]\nheading = 'east'\nparked = true\n");
    (0..pairs).map(|pair| f32::from(pair) * 10.0).map(|x| parked(x, -500.0) + &parked(x, -501.9)).collect()
}

const BLIND: &str = "[profiles.reckless]\nsway = 0\nlook_ahead = 0\n\
    [profiles.rocket]\nextends = 'reckless'\nmax_speed = 200\nsway = 0\nlook_ahead = 0\n";

fn rushing(profile: &str, from: [f32; 2], speed: f32) -> String {
    let (heading, goal) = if speed > 0.0 { ("east", 9000.0) } else { ("west", -9000.0) };
    car(profile, from, heading, &[[goal, from[1]]]) + &format!("speed = {}\n", speed.abs())
}

#[test]
fn among_many_cars_a_crash_is_the_same_whatever_the_speed_of_another() {
    let crash = |far_speed: f32| {
        let pair = rushing("reckless", [0.0, 0.0], 12.0) + &rushing("reckless", [8.0, 0.0], -12.0);
        let far = rushing("rocket", [0.0, 900.0], far_speed) + &rushing("rocket", [0.0, 901.9], far_speed);
        let tracks = tracks(&format!("{BLIND}{pair}{far}{}", car_park(40)), 2.0);
        assert!(tracks[0].iter().any(|sample| sample.velocity.x < 0.0), "they have not crashed");
        [end(&tracks[0]).place, end(&tracks[1]).place]
    };
    assert_eq!(crash(1.0), crash(200.0));
}

#[test]
fn among_many_cars_a_fast_one_goes_through_neither_a_car_nor_the_wall_behind_it() {
    for (offset, has_car) in (0..12u8).map(|n| (0.4 * f32::from(n / 2), n % 2 == 0)) {
        let wall = "[[obstacle]]\nat = [43, 0]\nsize = [0.2, 40]\n";
        let parked = if has_car { "[[car]]\nat = [40, 0]\nheading = 'east'\nparked = true\n" } else { "" };
        let text = format!("{BLIND}{}{parked}{}{wall}", rushing("rocket", [offset, 0.0], 150.0), car_park(40));
        let tracks = tracks(&text, 0.4);
        assert!(tracks[..2].iter().flatten().all(|at| at.place.x < 43.0), "offset {offset}");
        assert!(!has_car || tracks[0].iter().zip(&tracks[1]).all(|(fast, hit)| fast.place.x < hit.place.x));
        assert!(figure(&measure(&text, 1, 0.4), "rocket", Contacts) >= 1.0, "offset {offset}");
    }
}

#[test]
fn a_town_with_fast_cars_and_a_few_walkers_repeats_on_any_thread_count_and_from_a_snapshot() {
    let fast = "[profiles.fast]\nextends = 'reckless'\nmax_speed = 45\nmax_force = 40000\n[[pedestrians]]\ncount = 5\n";
    let text = grid(12).replacen("#.###.", "#.,,,.", 3) + &traffic("reckless", 600) + &traffic("fast", 20) + fast;
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut round = on(1).install(|| after(&text, 4.1));
    let mut snapshot = round.clone();
    advance(&mut round, 4.0);
    advance(&mut snapshot, 4.0);
    assert_eq!([snapshot.state_hash(), on(3).install(|| after(&text, 8.1)).state_hash()], [round.state_hash(); 2]);
}

#[test]
fn a_walker_among_many_cars_minds_one_that_comes_from_afar_as_if_it_were_the_only_one() {
    let walk = |others: u16| {
        let far: String = (0..others).map(|n| rushing("safe", [0.0, 2000.0 + 9.0 * f32::from(n)], 1.0)).collect();
        let walker = "[[crowd]]\nplaces = [[300, 0]]\nmode = 'kinematic'\n";
        let comer = rushing("safe", [0.0, 1000.0], 1.0) + &rushing("reckless", [100.0, 0.0], 10.0);
        tracks(&format!("{BLIND}{comer}{far}{walker}"), 22.0).pop().unwrap()
    };
    let (alone, among_many) = (walk(0), walk(300));
    assert!(alone.iter().any(|at| at.state == State::Dodging));
    assert!(alone.iter().zip(&among_many).all(|(one, other)| one.place == other.place));
}

#[test]
fn a_walker_who_is_put_before_one_of_many_cars_is_touched_at_once() {
    let cars: String = (0..300u16).map(|n| rushing("reckless", [0.0, 9.0 * f32::from(n)], 10.0)).collect();
    let mut round = after(&format!("{BLIND}{cars}[[crowd]]\nplaces = [[0, -900]]\nmode = 'kinematic'\n"), 0.1);
    let mut sim = round.sim().clone();
    sim.walkers_mut()[0].position = sim.bodies()[200].position() + Vec2::X * 2.5;
    sim.step(None);
    round.step(&Input::default());
    assert_eq!([round.sim().contacts().len(), sim.contacts().len()], [0, 1]);
}

#[test]
fn in_a_large_town_neighbours_think_at_once_but_never_touch_and_every_step_has_its_share() {
    let (cars, mut thoughts) = (3000, Vec::new());
    let mut round = after(&(grid(32) + &traffic("safe", cars as usize)), 1.0);
    for _ in 0..900 {
        round.step(&Input::default());
        assert_eq!(round.sim().contacts(), []);
        thoughts.push((0..cars).filter(|&id| round.sim().driver(id).unwrap().has_news()).count());
    }
    let by_turn = [0, 1, 2, 3, 4, 5].map(|turn| thoughts[turn..].iter().step_by(6).sum::<usize>() as f64);
    by_turn.iter().for_each(|&own| assert_near(own / by_turn[0], 1.0, 0.25));
}

#[test]
fn a_huge_plain_crowd_repeats_on_any_thread_count_and_from_a_snapshot_and_keeps_apart() {
    let text = "mode = 'kinematic'\n[[crowd]]\ncount = 12000\narea = [[-110, -110], [110, 110]]\ntarget = [0, 0]\n";
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut round = on(1).install(|| after(text, 4.1));
    let mut snapshot = round.clone();
    advance(&mut round, 4.0);
    advance(&mut snapshot, 4.0);
    assert_eq!([snapshot.state_hash(), on(3).install(|| after(text, 8.1)).state_hash()], [round.state_hash(); 2]);
    let places: Vec<_> = round.sim().crowd().walkers().iter().map(|walker| walker.position).collect();
    let is_apart = |one: usize| places[..one].iter().all(|other| other.distance_squared(places[one]) > 0.6 * 0.6);
    assert!((0..places.len()).all(is_apart));
}

/// `benches/peers.py` lets SUMO's drivers decide as seldom as this.
#[test]
fn safe_drivers_in_a_street_grid_think_at_every_tenth_step_or_so() {
    for (blocks, cars) in [(4, 24), (24, 1000)] {
        let (mut round, mut thoughts) = (after(&(grid(blocks) + &traffic("safe", cars as usize)), 0.0), 0);
        for _ in 0..1200 {
            round.step(&Input::default());
            thoughts += (0..cars).filter(|&id| round.sim().driver(id).unwrap().has_news()).count();
        }
        assert_near(f64::from(1200 * cars) / thoughts as f64, 10.0, 1.0);
    }
}
