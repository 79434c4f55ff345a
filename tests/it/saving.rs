//! Writing values into a level's text.

use jaywalk::level::{Level, Source, edited, replace_file};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn interleaved_dotted_keys_stay_under_their_comments() {
    let text =
        "[profiles]\n# slow\nsafe.max_speed = 6\n# wild\nreckless.sway = 2  # m\n# light\nsafe.mass = 900\n# end\n";
    let sets = ["profiles.safe.mass=800", "profiles.reckless.mass=700"].map(String::from);
    assert_eq!(edited(text, &sets).unwrap(), text.replace("900", "800").replace("# m\n", "# m\nreckless.mass = 700\n"));
}

#[test]
fn a_new_key_goes_where_its_table_is_written() {
    for (text, expected) in [
        ("rate = 30\n", "rate = 30\n\n[profiles.safe]\nmass = 900\n"),
        ("[profiles.safe]  # mine\n[map]", "[profiles.safe]  # mine\nmass = 900\n[map]"),
        ("[profiles.van]\r\nsway = 1", "[profiles.van]\r\nsway = 1\r\n\r\n[profiles.safe]\r\nmass = 900"),
        ("profiles = { Safe = { sway = 1 } }", "profiles = { Safe = { sway = 1, mass = 900 } }"),
        ("profiles.van.sway = 1\nrate = 30\n", "profiles.van.sway = 1\nprofiles.safe.mass = 900\nrate = 30\n"),
    ] {
        assert_eq!(edited(text, &["profiles.safe.mass=900".into()]).unwrap(), expected);
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut permissions = file.as_file().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    file.as_file().set_permissions(permissions).unwrap();
    assert!(replace_file(file.path(), |file| file.write_all(b"new")).unwrap_err().to_string().contains("read-only"));
    assert_eq!(std::fs::read(file.path()).unwrap(), b"");
}

const LAYOUTS: [&str; 8] = [
    "",
    "#:schema level.json\n# cars\n[[car]]  # one\nat = [0, 0]",
    "# a\nprofiles.safe.sway = 1\n# b\nrate = 30\n# c\nprofiles.van.sway = 1\n",
    "[profiles]\n# a\nsafe.sway = 1\n# b\nvan = {}\n# c\nsafe.mass = 999\n",
    "profiles = { safe.sway = 1, van = { mass = 999 }, safe.mass = 999 }  # all\n",
    "[profiles.Safe]\n\n# next\n[profiles.van]\nmass = 999  # kg\n",
    "car = [{ at = [0, 0] }]\n[profiles.taxi]\nextends = '''\nsafe'''\n",
    "[[car]]\nat = [\n  0,\n  0,\n] # x\n[profiles]\n",
];
const SETS: [&str; 8] = [
    "rate=20",
    "mode=kinematic",
    "profiles.safe.mass=900",
    "profiles.van.sway=0.5",
    "profiles.taxi.colour=gold",
    "profiles.\"my bus\".length=9",
    "car.0.speed=3",
    "car.0.at=[4, 5]",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_saved_level_is_the_level_with_its_changes_and_keeps_its_comments_in_order(
        text in prop::sample::select(LAYOUTS.to_vec()),
        sets in prop::collection::vec(prop::sample::select(SETS.to_vec()), 1..5),
        line_end in prop::sample::select(vec!["\n", "\r\n"]),
    ) {
        let sets: Vec<_> = sets.into_iter().filter(|set| !set.starts_with("car") || text.contains("car")).map(String::from).collect();
        let text = text.replace('\n', line_end);
        let (saved, changed) = (edited(&text, &sets).unwrap(), Level::new(Source { sets, ..Source::from_text("a.toml", &text) }).unwrap());
        let reread = level(&saved);
        prop_assert_eq!((&reread.header, &reread.setup.cars), (&changed.header, &changed.setup.cars));
        prop_assert!(changed.setup.profiles.iter().all(|(name, profile)| reread.profile(name) == Some(profile)), "{saved}");
        let comments = |text: &str| text.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())).collect::<Vec<_>>();
        prop_assert_eq!(comments(&saved), comments(&text));
        prop_assert!(!text.contains('\r') || saved.matches('\n').count() == saved.matches("\r\n").count());
    }
}
