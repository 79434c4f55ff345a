//! The levels that are built into the program.

use super::{Header, TABLES};
use crate::keys::{Node, Report, read_over};

macro_rules! bundle {
    ($extension:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../levels/", $name, $extension)))),*]
    };
}

/// The name and text of each bundled level.
pub const BUNDLED: &[(&str, &str)] = bundle!(".toml":
    "crosswalk", "slimes", "downtown", "chase", "test-track", "rush-hour", "plain",
    "crowd", "overshoot", "crossing", "evacuation", "flock",
    "seek", "arrive", "wander", "avoid", "hunt", "tiled", "metropolis", "horde",
);

/// Files that bundled levels name.
pub(super) const BUNDLED_FILES: &[(&str, &str)] = bundle!("": "village.tmx", "village.tsx");

/// The commented level that `jaywalk new` starts from.
pub const TEMPLATE: &str = include_str!("template.toml");

/// The name and top keys of each bundled level, without the cost of building it.
pub fn catalogue() -> impl Iterator<Item = (&'static str, Header)> {
    BUNDLED.iter().map(|&(name, text)| {
        let (mut header, mut report) = (Header::default(), Report::default());
        read_over(&mut header, &Node::parse(name, text, &mut report), &TABLES, &mut report);
        (name, header)
    })
}
