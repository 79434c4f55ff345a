//! The program, as a user calls it.

use serde_json::Value;

use crate::{desk::*, support::*};

#[test]
fn the_exit_status_tells_bad_input_from_wrong_usage() {
    let desk = Desk::with("rate = 1");
    for (line, status, cause) in [
        ("run a.toml", 1, "a.toml:1:8"),
        ("check a.toml crosswalk", 1, "a.toml:1:8"),
        ("run crosswak", 1, "`crosswalk`"),
        ("run seek --set rat=30", 1, "`rate`"),
        ("run seek --seconds nan", 2, "number"),
        ("bots seek", 1, "sandbox"),
        ("run --replay a.toml", 1, "not a Jaywalk recording"),
    ] {
        let (found, _, errors) = desk.call(line);
        assert!(found == status && errors.contains(cause), "`{line}` gave {found}: {errors}");
    }
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn without_a_display_it_names_the_headless_commands() {
    let (status, _, errors) = town().call("play");
    assert!(
        status == 1 && errors.contains("no display") && errors.contains("jaywalk run") && !errors.contains("panicked"),
        "{errors}"
    );
}

#[test]
fn a_trace_has_the_first_every_nth_and_the_last_step_and_reads_back_exactly() {
    let desk = town();
    desk.json("run a.toml --seed 1 --steps 25 --every 10 --trace t.csv");
    let trace = desk.read("t.csv");
    let rows: Vec<Vec<_>> = trace.lines().map(|row| row.split(',').collect()).collect();
    assert!(trace.starts_with("step,time,id,kind,profile,x,y,heading,vx,vy,force_x,force_y,state"));
    assert_eq!(rows[1..].iter().step_by(4).map(|row| row[0]).collect::<Vec<_>>(), ["0", "10", "20", "25"]);
    assert_eq!(
        rows[16][5].parse::<f32>().unwrap(),
        after(&desk.read("a.toml"), 25.0 / 60.0).sim().bodies()[3].position().x
    );
}

#[test]
fn a_route_is_printed_or_said_to_be_impossible() {
    let desk = town();
    assert_eq!(
        desk.json("route a.toml --from 1,1 --to 3,1"),
        serde_json::json!({"length": 20.0, "tiles": [[1, 1], [2, 1], [3, 1]]})
    );
    assert!(desk.call("route a.toml --from 1,1 --to 2,2").2.contains("building"));
}

#[test]
fn a_new_level_checks_clean_and_replaces_nothing() {
    let desk = town();
    assert_eq!(["new b.toml", "new sub/c.toml --from tiled", "new a.toml"].map(|line| desk.call(line).0), [0, 0, 1]);
    assert_eq!(desk.call("check a.toml b.toml sub/c.toml").1.matches(": ok").count(), 3);
}

#[test]
fn the_schema_has_each_keys_range_and_help() {
    let schema: Value = serde_json::from_str(&town().call("schema").1).unwrap();
    let key = &schema["properties"]["profiles"]["additionalProperties"]["properties"]["max_speed"];
    assert!(key["maximum"] == 300.0 && key["default"] == 8.0 && key["description"].as_str().unwrap().contains("m/s"));
}

#[test]
fn compare_agrees_with_single_runs() {
    let desk = town();
    let modes = desk.json("compare a.toml --seconds 5");
    for mode in ["force", "kinematic", "naive"] {
        let single = desk.json(&format!("run a.toml --seconds 5 --mode {mode}"));
        assert_eq!(
            [&modes["modes"][mode]["state_hash"], &modes["modes"][mode]["groups"]],
            [&single["state_hash"], &single["groups"]]
        );
    }
}

#[test]
fn a_users_text_stays_text_in_reports_and_csv() {
    let name = "=<script>";
    let desk = Desk::with(&format!("name = '{name}'\n{}{}[profiles.'{name}']", ring(), traffic(name, 2)));
    desk.json("compare a.toml --seconds 2 --report c.html");
    desk.json(
        "sweep a.toml --seconds 2 --vary name==<script>,b --vary rate=30,60 --seeds 2 --csv s.csv --report s.html",
    );
    desk.json("run a.toml --steps 1 --trace t.csv");
    for page in [desk.read("c.html"), desk.read("s.html")] {
        assert!(page.contains("<svg") && page.contains("&lt;script&gt;") && !page.contains("<script>"));
    }
    for table in [desk.read("s.csv"), desk.read("t.csv")] {
        assert!(table.contains(name) && table.split([',', '\n']).all(|cell| !cell.starts_with('=')));
    }
}

#[test]
fn a_sweep_has_a_row_for_each_combination_with_its_interval() {
    let rows =
        town()
            .json("sweep a.toml --seconds 20 --vary profiles.safe.max_speed=3,6 --vary traffic.0.count=2,5 --seeds 3")
            ["rows"]
            .clone();
    let speed = |row: usize, part: &str| rows[row]["groups"]["safe"]["mean_speed"][part].as_f64().unwrap();
    assert_eq!(rows[1]["values"], serde_json::json!(["3", "5"]));
    assert!(speed(0, "mean") < 3.0 && speed(2, "mean") > 4.0 && speed(3, "margin") > 0.0);
}

#[cfg(unix)]
#[test]
fn an_interrupted_sweep_keeps_its_finished_rows() {
    let desk = Desk::with(&(grid(30) + &traffic("safe", 0)));
    let line = "sweep a.toml --threads 1 --seeds 1 --steps 100000 --vary traffic.0.count=1,3000 --csv s.csv";
    let mut sweep =
        desk.command(line).stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(8));
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", sweep.id())]).status().unwrap();
    assert_eq!((sweep.wait().unwrap().code(), desk.read("s.csv").lines().count()), (Some(1), 2));
}

#[test]
fn tune_finds_and_writes_values_or_says_that_there_are_none() {
    let (desk, search) = (
        town(),
        "tune a.toml --seconds 40 --seeds 3 --vary profiles.safe.max_speed=2..9 --write --want safe.contacts<=0 --want safe.mean_speed=",
    );
    let (before, (status, output, _)) = (desk.read("a.toml"), desk.call(&format!("{search}20")));
    assert!(status == 1 && output.contains("nearest") && desk.read("a.toml") == before);
    assert_eq!(desk.json(&format!("{search}3"))["met"], true);
    assert_near(desk.json("run a.toml --seconds 40")["groups"]["safe"]["mean_speed"].as_f64().unwrap(), 3.0, 0.2);
}
