//! Level files as people save, mistype and edit them.

use jaywalk::{
    drivers::Profile,
    keys::{Kind, Report, Settings},
    level::{self, BUNDLED, Level, Source, edited, save_changes},
    round::Round,
    sim::CrowdSettings,
};
use proptest::prelude::*;

use crate::support::*;

fn clean() -> String {
    format!(
        "name = 'Ring'\n{}[profiles.safe]\nmax_speed = 7.0\n{}{}",
        ring(),
        car("safe", [2.0, 1.25], "east", &[]),
        traffic("reckless", 2)
    )
}

fn faults(report: &Report) -> Vec<(usize, &str)> {
    report
        .faults
        .iter()
        .map(|fault| (report.position(fault.span.as_ref().unwrap()).1, fault.message.as_str()))
        .collect()
}

fn line_of(text: &str, part: &str) -> usize {
    text[..text.find(part).unwrap()].matches('\n').count() + 1
}

/// Places to cut, how much, and what to put there.
pub fn damage() -> impl Strategy<Value = Vec<(usize, usize, String)>> {
    let words = [
        "",
        "-",
        "0",
        "1e30",
        "nan",
        "99999999999999999999",
        "4294967295",
        "[",
        "]",
        "\"",
        "'''",
        "\n",
        "=",
        ".",
        "é",
        "\r",
        "<",
        ">",
        "{}",
        "[]",
        "\u{feff}",
    ];
    prop::collection::vec(
        (any::<usize>(), 0..6usize, prop_oneof![prop::sample::select(words.to_vec()).prop_map(String::from), ".{0,3}"]),
        1..4,
    )
}

pub fn damaged(text: &str, damage: &[(usize, usize, String)]) -> String {
    damage.iter().fold(text.to_owned(), |mut text, (at, cut, insert)| {
        let start = text.floor_char_boundary(at % (text.len() + 1));
        text.replace_range(start..text.floor_char_boundary(start + cut), insert);
        text
    })
}

#[test]
fn every_bundled_level_and_the_template_are_free_of_faults() {
    for level in BUNDLED.iter().map(|bundled| Level::load(bundled.0)).chain([Level::parse(level::TEMPLATE)]) {
        assert_eq!(level.unwrap().warnings.to_string(), "");
    }
}

#[test]
fn the_reference_page_is_up_to_date() {
    assert_eq!(
        include_str!("../../docs/keys.md").replace("\r\n", "\n"),
        level::reference_page(),
        "run: jaywalk schema --markdown > docs/keys.md"
    );
}

#[test]
fn ordinary_spellings_give_the_same_run() {
    let (clean, hash) = (clean(), |text: &str| after(text, 5.0).state_hash());
    let spellings = [
        ("\n", "\r\n"),
        ("name", "\u{feff}name"),
        ("\n#", "\n \t#"),
        ("#\n", "#  \n"),
        ("'''\n#", "'''\n\n#"),
        ("7.0", "7"),
        ("'safe'", "'Safe'"),
        ("'east'", "'EAST'"),
        ("'east'", "0"),
        ("profiles.safe", "profiles.Safe"),
        ("Ring", "Straße <b>東</b>"),
    ];
    for (old, new) in spellings {
        assert_eq!(hash(&clean.replace(old, new)), hash(&clean), "{new:?}");
    }
}

#[test]
fn a_set_is_the_same_as_an_edit() {
    let sets = ["profiles.SAFE.max_speed=5", "traffic.0.count=4", "mode=kinematic", "profiles.reckless.sway = 0.1"]
        .map(String::from)
        .to_vec();
    let mut round =
        Round::new(Level::new(Source { sets: sets.clone(), ..Source::from_text("a.toml", &clean()) }).unwrap(), 1);
    advance(&mut round, 5.0);
    assert_eq!(round.state_hash(), after(&edited(&clean(), &sets).unwrap(), 5.0).state_hash());
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let mistakes = [
        ("max_speed = 7.0", "max_sped = 7.0", "did you mean `max_speed`"),
        ("max_speed = 7.0", "max_speed = -7.0", "must be from 0.1 to 300"),
        ("max_speed = 7.0", "max_speed = nan", "`max_speed`"),
        ("max_speed = 7.0", "max_speed = 7,5", "point"),
        ("max_speed = 7.0", "max_speed = '7'", "without quotes"),
        ("max_speed = 7.0", "extends = 'safe'", "circle"),
        ("max_speed = 7.0", "colour = 'blurple'", "colour"),
        ("'reckless'", "'wreckless'", "did you mean `reckless`"),
        ("'east'", "'eats'", "did you mean `east`"),
        ("[2.0, 1.25]", "[4, 3]", "building"),
        ("[2.0, 1.25]", "[40, 3]", "outside the map"),
        ("count = 2", "count = 4000000000", "`count`"),
        ("count = 2", "count = 500", "room for"),
        ("[[traffic]]", "[traffic]", "double brackets"),
        ("#.#######.#", "#.###?###.#", "not a tile"),
        ("#.#######.#", "#.######.#", "row has 10"),
        ("count = 2", "count = ten", "`ten` is not a value: write a number in digits"),
        ("count = 2", "count = fifty  # cars", "`fifty` is not a value"),
        ("'east'", "east", "text in quotes, as \"east\""),
        ("[2.0, 1.25]", "6,3", "a place as [6, 3]"),
        ("[2.0, 1.25]", "6.5, 3", "a place in square brackets: [6.5, 3]"),
        ("[2.0, 1.25]", "(6, 3)", "square brackets: [6, 3]"),
        ("route = []", "route = [(6, 1), (7, 1)]", "square brackets: [[6, 1], [7, 1]]"),
        ("7.0", "8 m/s", "without `m/s`"),
        ("7.0", "30km/h", "without `km/h`"),
        ("'Ring'", "“Ring road”", "straight quotes"),
        ("'east'", "‘east’", "straight quotes"),
        ("name = 'Ring'", "format = 2", "newer"),
    ];
    for (old, new, cause) in mistakes {
        let text = clean().replacen(old, new, 1);
        let report = Level::parse(&text).unwrap_err();
        assert!(
            matches!(faults(&report)[..], [(line, message)] if line == line_of(&text, new) && message.contains(cause)),
            "{report}"
        );
    }
}

#[test]
fn grass_that_ends_a_map_in_double_quotes_is_named_as_the_cause() {
    for rows in ["#\"\"\".#\n#....#", "\"\"\"###\n#....#", "#..\"\"\"\n#....#", "\"\"\"\"\"\"\n......"] {
        let report =
            Level::parse(&format!("[map]\ntiles = \"\"\"\n{rows}\n\"\"\"\n\n[player]\nat = [1, 1]")).unwrap_err();
        assert!(matches!(faults(&report)[..], [(2, message)] if message.contains("'''")), "{report}");
    }
    let elsewhere = Level::parse("[map]\ntiles = \"\"\"\n#\".#\n\"\"\"\n[player]\nat = ]").unwrap_err();
    assert_eq!(faults(&elsewhere)[0].0, 6);
}

#[test]
fn all_faults_are_listed_at_once() {
    let report = Level::parse(
        &clean().replace("max_speed", "speed").replace("'reckless'", "'rash'").replace("[2.0, 1.25]", "[4, 3]"),
    )
    .unwrap_err();
    assert_eq!(report.faults.len(), 3, "{report}");
}

#[test]
fn what_is_legal_but_will_not_work_gets_a_warning() {
    let walled_door = "[player]\nat = [1, 1]\n[biscuits]\nbakery = [1, 1]\ndoors = [[3, 1]]";
    let cases = [
        (clean().replace("max_speed = 7.0", "width = 4.8"), "wide"),
        (clean() + "[profiles.reckless]\nmax_speed = 30", "too fast for its force"),
        (clean().replace("7.0", "20\nsight_range = 30"), "to stop but sees only"),
        (clean() + "[profiles.reckles]\nsway = 0", "did you mean `reckless`"),
        (map(&["...#..."]), "2 separate parts"),
        (map(&[",#,"]) + walled_door, "not even on foot"),
        (
            "[[crowd]]\ncount = 100\narea = [[0, 0], [20, 20]]\ntarget = [0, 0]\nstop_distance = 1".into(),
            "5.2 would fit",
        ),
    ];
    for (text, cause) in cases {
        let warnings = level(&text).warnings.to_string();
        assert!(warnings.contains(cause), "no `{cause}` in {warnings}");
    }
}

#[test]
fn the_stop_distance_that_a_warning_suggests_lets_everyone_arrive() {
    for give_way in [true, false] {
        let text = format!(
            "mode = 'kinematic'\n[[crowd]]\ncount = 100\narea = [[-20, -20], [20, 20]]\ntarget = [0, 0]\nstop_distance = 5.2\ngive_way = {give_way}"
        );
        assert!(most(after(&text, 120.0).sim().crowd().walkers().iter().map(|walker| walker.way_left())) < 0.1);
    }
}

#[test]
fn a_profile_extends_another_as_the_level_has_it_and_a_shared_file_lies_below() {
    let text = "profiles_from = 'all.toml'\n[profiles.taxi]\nsway = 2\n[profiles.reckless]\nmax_speed = 12";
    let files = [("all.toml".into(), "[profiles.taxi]\nextends = 'reckless'\nsway = 1\nmass = 999".into())].into();
    let level = Level::new(Source { files, ..Source::from_text("a.toml", text) }).unwrap();
    assert_eq!(
        *level.profile("Taxi").unwrap(),
        Profile { max_speed: 12.0, sway: 2.0, mass: 999.0, ..Profile::reckless() }
    );
}

#[test]
fn writing_back_keeps_comments_order_and_line_ends() {
    let text = "\u{feff}# Mine\r\n[profiles.Safe]  # slow\r\nmax_speed   =  7.0  # m/s\r\nsway = 1\r\n\r\n[map]\r\ntiles = '''\r\n...\r\n'''\r\n";
    let sets = ["profiles.safe.max_speed=6.5", "profiles.safe.mass=900"].map(String::from);
    assert_eq!(
        edited(text, &sets).unwrap(),
        text.replace("7.0", "6.5").replace("sway = 1\r\n", "sway = 1\r\nmass = 900\r\n")
    );
    assert_eq!(edited("a = 1\r\nb = 2\nc = 3\r\n", &["a=4".into()]).unwrap(), "a = 4\r\nb = 2\nc = 3\r\n");
}

#[test]
fn saving_never_overwrites_an_edit_made_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, clean()).unwrap();
    let source = Source::open(path.to_str().unwrap()).unwrap();
    std::fs::write(&path, "# theirs").unwrap();
    assert!(save_changes(&source, &["rate=30".into()]).unwrap_err().contains("meanwhile"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "# theirs");
}

/// A line for each number and switch of `T`: left out, at either end of its range, or anywhere within.
fn any_values<T: Settings>() -> impl Strategy<Value = String> {
    prop::collection::vec((0..6u8, 0.0..1.0f64), T::KEYS.len()).prop_map(|picks| {
        let line = |(key, (pick, share)): (&jaywalk::keys::Key, (u8, f64))| {
            let (low, high) = (*key.range.start(), *key.range.end());
            match (key.kind, pick) {
                (Kind::Flag, _) => format!("{} = {}\n", key.name, share < 0.5),
                (Kind::Number, 0..3) => {
                    format!("{} = {:?}\n", key.name, [low, high, low + (high - low) * share.powi(4)][usize::from(pick)])
                }
                _ => String::new(),
            }
        };
        T::KEYS.iter().zip(picks).map(line).collect()
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_values_within_the_limits_run_without_a_panic_or_nan(
        profile in any_values::<Profile>(),
        crowd in any_values::<CrowdSettings>(),
        mode in prop::sample::select(vec!["force", "kinematic", "naive"]),
        (rate, tile_size) in (prop::sample::select(vec![10, 60, 1000]), prop::sample::select(vec![0.1, 3.0, 10.0, 10.0, 1000.0])),
    ) {
        let cars = car("odd", [1.0, 1.0], "east", &[]) + &car("odd", [5.0, 5.0], "north", &[[9.0, 9.0], [1.0, 5.0]]) + &car("safe", [5.0, 3.0], "south", &[]);
        let others = format!("[player]\nat = [3, 1]\nprofile = 'odd'\nroute = [[9, 1]]\n[[crowd]]\nplaces = [[2, 1], [2, 1]]\ntarget = [5, 5]\n{crowd}");
        let level = Level::parse(&format!("mode = '{mode}'\nrate = {rate}\n{}tile_size = {tile_size}\n{cars}{others}[profiles.odd]\n{profile}", grid(2)));
        prop_assume!(!level.as_ref().is_err_and(|report| report.to_string().contains("no room for it here")));
        let mut round = Round::new(level.unwrap(), 1);
        advance(&mut round, 400.0 / f64::from(rate));
        prop_assert!(round.sim().inspect_all().all(|body| body.shape.centre.is_finite() && body.shape.axis.is_finite() && body.velocity.is_finite() && body.force.is_finite()));
    }

    #[test]
    fn a_damaged_level_runs_or_is_refused_but_never_panics(name in prop::sample::select(vec!["crosswalk", "slimes", "test-track", "overshoot", "tiled"]), damage in damage()) {
        let source = Source::open(name).unwrap();
        match Level::new(Source { text: damaged(&source.text, &damage), ..source }) {
            Ok(level) => {
                let mut round = Round::new(level, 1);
                advance(&mut round, 0.1);
                prop_assert!(round.sim().inspect_all().all(|body| body.shape.centre.is_finite()));
            }
            Err(report) => prop_assert!(report.to_string().contains(".toml:")),
        }
    }
}
