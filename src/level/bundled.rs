//! The levels that are built into the program.

use super::{Header, TABLES};
use crate::{
    games::Medals,
    keys::{Node, Report, Severity, read_over},
};

macro_rules! bundle {
    ($extension:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../levels/", $name, $extension)))),*]
    };
}

/// The name and text of each bundled level.
pub const BUNDLED: &[(&str, &str)] = bundle!(".toml":
    "crosswalk", "market", "bypass", "slimes", "downtown", "chase", "test-track", "rush-hour", "plain",
    "crowd", "overshoot", "crossing", "evacuation", "flock",
    "seek", "arrive", "wander", "avoid", "hunt", "tiled", "metropolis", "horde",
);

/// Files that bundled levels name.
pub(super) const BUNDLED_FILES: &[(&str, &str)] = bundle!("": "village.tmx", "village.tsx");
pub(super) const BUNDLED_PICTURES: &[(&str, &[u8])] = &[("village.png", include_bytes!("../../levels/village.png"))];

/// The commented level that `jaywalk new` starts from.
pub const TEMPLATE: &str = include_str!("template.toml");

/// The name and top keys of each bundled level, without the cost of building it.
pub fn catalogue() -> impl Iterator<Item = (&'static str, Header)> {
    BUNDLED.iter().filter_map(|&(name, text)| Some((name, Blurb::of(text)?.header)))
}

/// What a list of levels says of one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blurb {
    /// Its top keys.
    pub header: Header,
    /// Whether it has a game.
    pub is_game: bool,
    /// The scores that win medals in that.
    pub medals: Option<Medals>,
}

impl Blurb {
    /// Reads a level's text without building it. Other TOML, such as a file of profiles, has no blurb.
    pub fn of(text: &str) -> Option<Self> {
        let (mut header, mut report) = (Header::default(), Report::default());
        let root = Node::parse("", text, &mut report);
        read_over(&mut header, &root, &TABLES, &mut report);
        let has = |table: &&str| root.get(table).is_some();
        let is_level =
            report.count(Severity::Error) == 0 && TABLES.iter().filter(|&&table| table != "profiles").any(has);
        let (is_game, medals) = (["biscuits", "slimes"].iter().any(has), super::games::medals(&root, &mut report));
        is_level.then_some(Self { header, is_game, medals })
    }
}
