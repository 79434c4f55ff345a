//! Comparisons give an answer, and pages show what happened.

use base64::Engine;
use serde_json::Value;

use crate::{desk::*, support::*};

/// The footage that is packed into a page.
fn stage(page: &str) -> Value {
    let packed = page.split_once(r#"type="application/gzip">"#).unwrap().1.split_once('<').unwrap().0;
    let bytes = base64::engine::general_purpose::STANDARD.decode(packed).unwrap();
    serde_json::from_reader(flate2::read::GzDecoder::new(&bytes[..])).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn differing(answer: &Value) -> Vec<&str> {
    list(&answer["differences"]).iter().map(|found| found["figure"].as_str().unwrap()).collect()
}

fn mixed_town() -> Desk {
    Desk::with(&(grid(2) + &traffic("safe", 4) + &traffic("reckless", 2)))
}

#[test]
fn a_comparison_opens_with_the_largest_difference_and_folds_the_rest_away() {
    let desk = town();
    let (status, text, _) = desk.call("compare a.toml --seconds 15 --report c.html");
    let claim = "Motion is jerkier in kinematic and naive mode.";
    assert!(status == 0 && text.contains("5 seeds") && text.contains(&format!("1. {claim}")), "{text}");
    assert!(text.contains('▲') && !text.contains("red_lights_run"), "{text}");
    assert!(desk.call("compare a.toml --seconds 1 --all").1.contains("red_lights_run"));
    let page = desk.read("c.html");
    let places =
        [claim, "class=\"map", "class=\"higher", "<details>", "red_lights_run"].map(|part| page.find(part).unwrap());
    assert!(places.is_sorted() && !page.contains("src=") && !page.contains("href=\"http"), "{places:?}");
}

#[test]
fn other_seeds_are_no_difference_but_a_lower_speed_is() {
    let (desk, line) = (mixed_town(), "compare a.toml --seconds 20 --seeds 5 --against");
    assert_eq!(differing(&desk.json(&format!("{line} seed=100"))), [""; 0]);
    assert!(differing(&desk.json(&format!("{line} profiles.safe.max_speed=3"))).contains(&"safe.mean_speed"));
    let slower = desk.call(&format!("{line} profiles.safe.max_speed=3")).1;
    assert!(slower.contains("Bodies go slower with max_speed=3, for safe."), "{slower}");
    assert!(desk.call("compare a.toml a.toml --seconds 2").1.contains("exactly the same"));
}

#[test]
fn what_never_happens_on_one_side_is_a_difference() {
    let answer = town().json("compare overshoot --seconds 10 --modes force,naive");
    let never = list(&answer["differences"]).iter().find(|found| found["figure"] == "force.time_to_settle").unwrap();
    assert!(never["from"].is_number() && never["to"].is_null());
}

#[test]
fn each_side_is_the_run_that_its_name_says() {
    let desk = mixed_town();
    desk.write("b.toml", &(grid(3) + &traffic("safe", 3)));
    let (slow, fast) = ("profiles.safe.max_speed=3", "profiles.safe.max_speed=7");
    for (options, side, single) in [
        ("--group Safe".into(), "/modes/kinematic", "a.toml --set traffic.0.mode=kinematic".to_owned()),
        ("--group safe --mode naive".into(), "/modes/force", "a.toml --set traffic.1.mode=naive".into()),
        ("--mode naive".into(), "/modes/kinematic", "a.toml --mode kinematic".into()),
        ("b.toml --mode naive".into(), "/variants/b.toml", "b.toml --mode naive".into()),
        (format!("--set {slow} --against {fast}"), "/variants/max_speed=3", format!("a.toml --set {slow}")),
        (format!("--set {slow} --against {fast}"), "/variants/max_speed=7", format!("a.toml --set {fast}")),
        (format!("--against {fast}"), "/variants/original", "a.toml".into()),
    ] {
        let compared = desk.json(&format!("compare a.toml {options} --seconds 3"));
        let hash = &desk.json(&format!("run {single} --seconds 3"))["state_hash"];
        assert_eq!(&compared.pointer(side).unwrap()["state_hash"], hash, "{options}");
    }
}

#[test]
fn a_comparison_that_cannot_be_made_says_why() {
    for (line, cause) in [
        ("a.toml --group saef", "did you mean `safe`"),
        ("slimes --group worker", "move as the level does"),
        ("a.toml --modes force,force", "at least two"),
        ("a.toml --against rate=0", "`rate`"),
    ] {
        let (status, _, errors) = town().call(&format!("compare {line}"));
        assert!(status == 1 && errors.contains(cause), "{line}: {errors}");
    }
}

#[test]
fn a_page_has_every_body_where_the_trace_has_it_also_once_frames_are_dropped() {
    let desk = Desk::with("[[crowd]]\ncount = 200\narea = [[0, 0], [40, 40]]\ntarget = [90, 9]\nmode = 'naive'");
    desk.json("run a.toml --steps 402 --seeds 2 --every 201 --trace t.csv --report r.html");
    let (take, trace) = (&stage(&desk.read("r.html"))["takes"][0], desk.read("t.csv"));
    assert_near(take["frame_time"].as_f64().unwrap(), 3.0 / 60.0, 1e-9);
    assert_eq!((list(&take["tracks"]).len(), trace.lines().count()), (200, 601));
    for row in
        trace.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap_or(0.0)).collect::<Vec<f64>>())
    {
        for (part, metres) in [row[5], row[6]].into_iter().enumerate() {
            let changes = &list(&take["tracks"][row[2] as usize]["poses"][part])[..=row[0] as usize / 3];
            assert_near(changes.iter().filter_map(Value::as_f64).sum::<f64>() / 100.0, metres, 0.0051);
        }
    }
}

#[test]
fn a_page_shows_bodies_that_appear_later_and_a_sample_of_very_many() {
    let desk = Desk::with(
        "mode = 'naive'\ncrowd = [{ count = 9000, area = [[0, 0], [400, 400]] }, { name = 'one', places = [[1, 1]] }]",
    );
    desk.json("compare slimes --seconds 40 --report s.html");
    for take in list(&stage(&desk.read("s.html"))["takes"]) {
        assert!(take["tracks"][0]["first"].as_u64() > Some(0) && take["moments"][0][1] == "wave");
    }
    desk.json("run a.toml --steps 2 --report r.html");
    let (page, shown) = (desk.read("r.html"), stage(&desk.read("r.html")));
    let tracks = list(&shown["takes"][0]["tracks"]);
    assert!((1500..=2000).contains(&tracks.len()) && tracks.iter().any(|track| track["group"] == "one"));
    assert!(page.contains("an even sample"));
}

#[test]
fn a_recording_becomes_a_page_with_its_tuning_marked() {
    let desk = town();
    desk.write("r.json", include_str!("../released/0.1.0/retuned.recording.json"));
    desk.json("run --replay r.json --report r.html");
    assert!(list(&stage(&desk.read("r.html"))["takes"][0]["moments"]).iter().any(|moment| moment[1] == "tuning"));
}

#[test]
fn a_sweeps_page_says_how_it_was_made_what_is_best_and_why_a_figure_is_empty() {
    let desk = town();
    let line = "sweep a.toml --seconds 5 --seeds 2 --seed 4 --mode kinematic --set rate=30 --report s.html";
    desk.json(&format!("{line} --vary profiles.safe.max_speed=2,6,4 --show safe.mean_speed --show safe.lap_time"));
    let page = desk.read("s.html");
    for part in
        ["kinematic mode", "rate=30", "2 seeds from 4", "<code>profiles.safe.max_speed=6", "every row: on some seed"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!(page.matches("<td class=\"star\"").count(), 1);
    desk.json(&format!("{line} --vary profiles.safe.max_speed=2,6 --vary traffic.0.count=1,2,3 --vary name=a,b,c"));
    assert!(desk.read("s.html").contains("traffic.0.count=3, name=c"));
}

#[test]
fn the_page_of_a_sweep_that_was_stopped_says_so() {
    use jaywalk::lab::{Experiment, Metric, report::of_sweep, sweep::Sweep};
    let base = Experiment::new(level(&(grid(2) + &traffic("safe", 2))), 1, 1.0);
    let mut sweep = Sweep::run(&base, vec!["rate=20,30,60".parse().unwrap()], 1, &false.into(), || ()).unwrap();
    let page = |sweep: &Sweep| of_sweep(&base, sweep, &sweep.figures(&[Metric::MeanSpeed])).unwrap();
    assert!(!page(&sweep).contains("stopped early"));
    sweep.rows.pop();
    assert!(page(&sweep).contains("stopped early, after 2 of its 3 rows"));
}
