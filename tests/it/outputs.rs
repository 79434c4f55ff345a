//! No command loses a file.

use crate::{desk::*, support::*};

/// Each would take hours, if it were not refused at once.
const LONG: &str = "--seconds 9999999";

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = Desk::with(&format!("profiles_from = 'p.toml'\n{}{}", grid(2), traffic("safe", 4)));
    desk.write("p.toml", "[profiles.safe]\nsway = 0");
    desk.write("r.json", include_str!("../released/0.1.0/retuned.recording.json"));
    let before = desk.files();
    for (line, cause) in [
        ("run a.toml --trace a.toml", "the input a.toml"),
        ("run a.toml --trace ./p.toml", "the input p.toml"),
        ("run --replay r.json --trace r.json", "the input r.json"),
        ("compare a.toml --report ./a.toml", "the input a.toml"),
        ("compare seek a.toml --against rate=30 --report p.toml", "the input p.toml"),
        ("run a.toml --report a.toml", "the input a.toml"),
        ("run a.toml --trace x --report x", "both name"),
        ("sweep a.toml --vary rate=30,60 --csv a.toml", "the input a.toml"),
        ("sweep a.toml --vary rate=30,60 --csv x --report ./x", "both name"),
        ("sweep a.toml --vary rate=30,60 --csv - --report -", "both name"),
    ] {
        let (status, _, errors) = desk.call(&format!("{line} {LONG}"));
        assert!(status == 1 && errors.contains(cause) && desk.files() == before, "`{line}`: {errors}");
    }
    #[cfg(feature = "window")]
    assert!(desk.call("play a.toml --record a.toml").2.contains("the input a.toml"));
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_that_input() {
    let desk = town();
    std::os::unix::fs::symlink("a.toml", desk.path("link")).unwrap();
    assert!(desk.call("run a.toml --trace link").2.contains("the input a.toml"));
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_run() {
    let desk = town();
    let mut permissions = desk.path("a.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("a.toml"), permissions).unwrap();
    let before = desk.files();
    let commands = ["run seek --trace", "compare seek --report", "sweep seek --vary rate=30,60 --csv"];
    let lines =
        commands.iter().flat_map(|command| ["a.toml", "no/such.csv", ".", "new/"].map(|to| format!("{command} {to}")));
    for line in lines.chain(["tune a.toml --vary rate=30..60 --want safe.mean_speed=1 --write".into()]) {
        let (status, _, errors) = desk.call(&format!("{line} {LONG}"));
        assert!(status == 1 && errors.contains("cannot write") && desk.files() == before, "`{line}`: {errors}");
    }
}

#[test]
fn standard_output_is_added_to_and_holds_only_the_trace() {
    let desk = town();
    for name in ["-", "log"].into_iter().chain(["/dev/stdout", "/dev/fd/1"].into_iter().filter(|_| cfg!(unix))) {
        desk.write("log", "precious\n");
        let log = std::fs::File::options().append(true).open(desk.path("log")).unwrap();
        let done = desk.command(&format!("run a.toml --steps 1 --trace {name}")).stdout(log).output().unwrap();
        assert!(done.status.success() && String::from_utf8(done.stderr).unwrap().contains("mean_speed"));
        assert!(
            desk.read("log").starts_with("precious\nstep,time") && desk.read("log").lines().count() == 10,
            "{name}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_no_excuse_for_a_missed_wish() {
    let desk = town();
    for (line, status) in [
        (format!("run a.toml --trace - {LONG}"), 0),
        ("run a.toml --trace - --want safe.mean_speed>=99".into(), 1),
        ("compare a.toml --report -".into(), 0),
        ("sweep a.toml --vary rate=30,60 --csv -".into(), 0),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let done = desk.command(&line).stdout(closed).output().unwrap();
        let errors = String::from_utf8(done.stderr).unwrap();
        assert!(done.status.code() == Some(status) && !errors.contains("cannot write"), "`{line}`: {errors}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_trace_leaves_the_folder_as_it_was() {
    for signal in ["INT", "TERM"] {
        let desk = town();
        desk.write("t.csv", "old");
        let before = desk.files();
        let mut run = desk
            .command(&format!("run a.toml --trace t.csv {LONG}"))
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        let has_rows = |file: std::io::Result<std::fs::DirEntry>| {
            file.and_then(|it| it.metadata()).is_ok_and(|it| it.len() > 9999)
        };
        while !std::fs::read_dir(desk.path("")).unwrap().any(has_rows) {
            assert!(run.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
        assert!(run.wait().unwrap().code() == Some(1) && desk.files() == before, "{signal}");
    }
}
