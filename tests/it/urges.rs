//! `behaviours` in a level file, on crowds.

use jaywalk::{
    Vec2,
    keys::Report,
    level::{Level, Source},
    round::{Action, Input, Round},
    steering::{Agent, flock, follow},
    urges::{Verb, blend},
};
use proptest::prelude::*;

use crate::support::*;

fn herd(behaviours: &str) -> String {
    format!("[[crowd]]\nname = 'Herd'\ncount = 50\narea = [[-6, -6], [6, 6]]\nbehaviours = [{behaviours}]\n")
}

fn one(name: &str, x: f32, keys: &str) -> String {
    format!("[[crowd]]\nname = '{name}'\nplaces = [[{x}, 0]]\n{keys}\n")
}

/// 1 if all go the same way, and near 0 if each goes its own.
fn alignment(round: &Round) -> f32 {
    let velocities = || round.sim().crowd().walkers().iter().map(|walker| walker.velocity);
    velocities().sum::<Vec2>().length() / velocities().map(Vec2::length).sum::<f32>()
}

#[test]
fn wanderers_scatter_and_a_flock_goes_one_way() {
    for mode in ["kinematic", "force"] {
        let after = |behaviours| after(&format!("mode = '{mode}'\n{}", herd(behaviours)), 30.0);
        assert!(alignment(&after("{ do = 'wander' }")) < 0.4, "{mode}");
        assert!(alignment(&after("{ do = 'wander' }, { do = 'flock' }")) > 0.8, "{mode}");
    }
}

#[test]
fn a_flock_keeps_moving_between_walls() {
    let pen = map(&["\"\"\"", "\"#\"", "\"\"\""])
        + &herd("{ do = 'wander' }, { do = 'flock' }").replace("[[-6, -6], [6, 6]]", "[[1, 1], [3, 1]]");
    assert!(tracks(&pen, 90.0).iter().all(|track| length(&track[3600..]) > 20.0));
}

#[test]
fn a_pursuer_gets_round_a_trap_to_its_quarry() {
    let trap = "[[obstacle]]\nat = [0, 0]\nsize = [0.4, 12]\n[[obstacle]]\nat = [-3, 6]\nsize = [6, 0.4]\n[[obstacle]]\nat = [-3, -6]\nsize = [6, 0.4]\n";
    let fox = one("fox", -4.0, "speed = 3\nbehaviours = [{ do = 'pursue', whom = 'HARE' }]");
    let tracks = tracks(&(fox + &one("hare", 4.0, "speed = 0.5\ntarget = [40, 0]") + trap), 20.0);
    assert!(end(&tracks[0]).place.distance(end(&tracks[1]).place) < 1.2);
}

#[test]
fn a_follower_keeps_a_little_way_behind() {
    let tracks = tracks(
        &(one("dog", -9.0, "speed = 3\nbehaviours = [{ do = 'follow', whom = 'owner' }]")
            + &one("owner", 0.0, "target = [30, 20]")),
        35.0,
    );
    assert!(
        tracks[0]
            .iter()
            .zip(&tracks[1])
            .skip(600)
            .all(|(dog, owner)| (1.0..3.0).contains(&dog.place.distance(owner.place)))
    );
    assert!(end(&tracks[0]).speed < 0.05);
}

#[test]
fn one_flees_only_from_whom_it_sees_within_its_range() {
    let hare =
        one("hare", 2.0, "behaviours = [{ do = 'flee', whom = 'player', within = 25.0 }]").replace(", 0]]", ", 1]]");
    let fled =
        |row: &str| length(&tracks(&format!("{}[player]\nat = [4, 1]\non_foot = true\n{hare}", map(&[row])), 10.0)[1]);
    assert!((4.9..6.5).contains(&fled(",,,,")), "{}", fled(",,,,"));
    assert_eq!(fled(",,#,"), 0.0);
}

#[test]
fn the_bundled_flock_scatters_before_the_van() {
    let nearest = |set: &str| {
        let (mut round, mut close) = (Round::new(Level::new(Source::open("flock").unwrap().with(set)).unwrap(), 1), 0);
        for _ in 0..300 {
            round
                .step(&Input { keys: Some(jaywalk::sim::Keys { up: 0.4, ..Default::default() }), actions: Vec::new() });
            let van = round.sim().player().unwrap().1.position();
            close += round.sim().crowd().walkers().iter().filter(|sheep| sheep.position.distance(van) < 7.0).count();
        }
        close
    };
    let [fleeing, tame] = ["6", "0"].map(|weight| nearest(&format!("crowd.0.behaviours.2.weight={weight}")));
    assert!(2 * fleeing < tame, "{fleeing} against {tame}");
}

#[test]
fn behaviours_are_tuned_while_the_crowd_walks() {
    let mut round = after(&herd("{ do = 'wander' }"), 2.0);
    let source = round.level().source.clone().with("crowd.0.behaviours=[]");
    round.step(&Input { keys: None, actions: vec![Action::Retune(Box::new(source))] });
    advance(&mut round, 3.0);
    assert!(round.level().setup.crowds[0].group.behaviours.is_empty());
    assert!(round.sim().inspect_all().all(|walker| walker.velocity.length() < 0.05));
}

#[test]
fn a_faulty_entry_is_reported_on_its_own_line() {
    let first_fault = |report: &Report| {
        (report.position(report.faults[0].span.as_ref().unwrap()).1, report.faults[0].message.clone())
    };
    for (entry, cause, is_error) in [
        ("{ do = 'flea', whom = 'herd' }", "did you mean `flee`?", true),
        ("{ do = 'flee' }", "needs `whom`", true),
        ("{ do = 'wander', whom = 'herd' }", "takes no `whom`", true),
        ("{ do = 'flock', wieght = 2 }", "did you mean `weight`?", true),
        ("{ do = 'flock', weight = nan }", "from 0 to 100", true),
        ("'flock'", "must be a table", true),
        ("{ do = 'follow', whom = 'hurd' }", "did you mean `herd`?", true),
        ("{ do = 'flee', whom = 'player' }", "no `[player]`", false),
        ("{ do = 'flee', whom = 'reckless' }", "no car has the profile", false),
    ] {
        let read = Level::parse(&herd(&format!("{{ do = 'wander' }},\n{entry}")));
        assert_eq!(read.is_err(), is_error, "{entry}");
        let (line, message) = first_fault(&read.map_or_else(|report| report, |level| level.warnings));
        assert!(line == 6 && message.contains(cause), "{entry}: line {line}: {message}");
    }
}

#[test]
fn a_profile_that_pursues_nobody_is_refused() {
    let text = format!(
        "[profiles.safe]\nbehaviours = [{{ do = 'pursue', whom = 'theif' }}]\n[profiles.thief]\n{}",
        car("safe", [0.0, 0.0], "east", &[])
    );
    let report = Level::parse(&(text + &car("thief", [9.0, 0.0], "east", &[]))).unwrap_err().to_string();
    assert!(report.contains("did you mean `thief`?") && report.contains("level.toml:2"), "{report}");
}

fn vector(range: f32) -> impl Strategy<Value = Vec2> {
    prop_oneof![Just(Vec2::ZERO), (-range..range, -range..range).prop_map(Vec2::from)]
}

fn agent() -> impl Strategy<Value = Agent> {
    (vector(20.0), vector(5.0), 0.0..9.0f32).prop_map(|(position, velocity, max_speed)| Agent {
        position,
        velocity,
        max_speed,
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn following_and_flocking_never_ask_for_more_than_the_top_speed(me in agent(), others in prop::collection::vec(agent(), 1..6), room in 0.1..5.0f32) {
        prop_assert!(follow(&me, &others[0], room, room).length() <= me.max_speed * 1.0001);
        prop_assert!(flock(&me, others, room).length() <= me.max_speed * 1.0001);
    }

    #[test]
    fn a_blend_leans_to_the_heavier_wish_and_names_it(light in vector(5.0), heavy in vector(5.0), weight in 1.1..9.0f32) {
        let heavy = heavy.normalize_or(Vec2::X) * light.length().max(0.1);
        let (velocity, verb) = blend([(Verb::Wander, light, 1.0), (Verb::Flee, heavy, weight), (Verb::Flock, -heavy, 0.0)], 3.0).unwrap();
        prop_assert!(verb == Verb::Flee && velocity.length() <= 3.0001 && velocity.dot(heavy) >= velocity.dot(light) - 1e-4);
    }
}
