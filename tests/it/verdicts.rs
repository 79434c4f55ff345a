//! What a command says is found, met or wrong is so.

use jaywalk::{
    level::Level,
    round::{Input, Round, Timeline},
};

use crate::{desk::*, support::*};

const SEARCH: &str = "tune a.toml --seconds 30 --seeds 2 --vary profiles.safe.max_speed=2..9 --want safe.mean_speed=4";

#[test]
fn what_tune_writes_is_what_it_tried() {
    let desk = town();
    let found = desk.json(&format!("{SEARCH} --set profiles.safe.arrival_speed=1.5 --write"));
    let rerun = desk.json("run a.toml --seconds 30 --seed 2 --seeds 4");
    assert_eq!(rerun["groups"]["safe"]["mean_speed"], found["wishes"][0]["found"]["mean"]);
    let before = desk.files();
    assert!(
        desk.call(&format!("{SEARCH} --mode naive --write")).2.contains("--set mode=naive") && desk.files() == before
    );
}

#[test]
fn tune_refuses_a_key_that_has_no_effect() {
    for (key, cause) in [
        ("profiles.saef.max_speed=4..14", "did you mean `safe`"),
        ("profiles.reckless.max_speed=4..14", "`profiles.reckless.max_speed` has no effect"),
        ("profiles.safe.hunt_time=4..14", "has no effect"),
        ("seed=1..99", "cannot be tuned"),
    ] {
        let (status, _, errors) =
            town().call(&format!("tune a.toml --seconds 5 --vary {key} --want safe.mean_speed>=1"));
        assert!(status == 1 && errors.contains(cause), "{key}: {errors}");
    }
}

#[test]
fn tune_and_sweep_show_the_warnings_that_their_values_bring() {
    let level = "a.toml --seconds 5 --seeds 1 --set profiles.safe.sight_range=20 --vary profiles.safe.max_speed";
    for line in [format!("tune {level}=14..16 --want safe.mean_speed>=1"), format!("sweep {level}=6,15")] {
        let (status, _, errors) = town().call(&line);
        assert!(status == 0 && errors.contains("to stop but sees only 20 m"), "{errors}");
    }
}

#[test]
fn a_sweep_over_the_seed_runs_those_seeds() {
    let desk = town();
    let rows = desk.json("sweep a.toml --seconds 9 --seeds 1 --seed 7 --vary seed=1,2,3")["rows"].clone();
    for seed in 1..=3 {
        let single = desk.json(&format!("run a.toml --seconds 9 --seed {seed}"));
        assert_eq!(rows[seed - 1]["groups"]["safe"]["mean_speed"]["mean"], single["groups"]["safe"]["mean_speed"]);
    }
}

#[test]
fn a_sweep_names_just_the_keys_that_have_no_effect() {
    let line = "sweep a.toml --seconds 5 --mode force --vary mode=naive,kinematic --vary rate=30,60 --vary profiles.van.mass=900,999";
    let errors = town().call(line).2;
    assert_eq!(["`mode`", "`rate`", "`profiles.van.mass`"].map(|key| errors.contains(key)), [true, false, true]);
}

#[test]
fn wishes_and_denied_warnings_decide_the_exit_status() {
    let desk = town();
    for (wishes, status) in [
        ("safe.mean_speed>=1 --want safe.count=4", 0),
        ("safe.mean_speed>=1 --want safe.mean_speed>=30", 1),
        ("saef.contacts=0", 1),
        ("safe.lap_time<=60", 1),
    ] {
        assert_eq!(desk.call(&format!("run a.toml --seconds 9 --seeds 2 --want {wishes}")).0, status, "{wishes}");
    }
    let lines =
        ["--deny-warnings", "--set profiles.safe.sight_range=1", "--set profiles.safe.sight_range=1 --deny-warnings"];
    assert_eq!(lines.map(|options| desk.call(&format!("check a.toml {options}")).0), [0, 0, 1]);
}

#[test]
fn every_command_says_in_one_line_that_a_replay_differs_and_goes_on() {
    let desk = town();
    let mut timeline = Timeline::new(Round::new(Level::parse(&desk.read("a.toml")).unwrap(), 1));
    (0..120).for_each(|_| timeline.step(&Input::default()));
    timeline.recording().save(&desk.path("same.json")).unwrap();
    desk.write("new.json", &desk.read("same.json").replace("\"seed\":1", "\"seed\":2"));
    desk.write(
        "old.json",
        &include_str!("../released/0.1.0/retuned.recording.json").replace("\"seed\":1", "\"seed\":2"),
    );
    for command in ["run", "compare", "sweep --seeds 1 --vary profiles.safe.max_speed=2,3"] {
        for (name, notes) in [("same", 0), ("new", 1), ("old", 1)] {
            let (status, _, errors) = desk.call(&format!("{command} --replay {name}.json"));
            assert!(status == 0 && errors.lines().count() == notes, "{command} {name}: {errors}");
            assert_eq!(errors.matches("the traffic differs").count(), notes);
        }
    }
    let speed =
        |name| desk.json(&format!("run --replay {name}.json"))["groups"]["safe"]["mean_speed"].as_f64().unwrap();
    assert_near(speed("new"), speed("same"), 0.05);
    assert_eq!(desk.json("run --replay old.json")["steps"], 368);
}
