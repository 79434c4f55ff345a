//! The picture files that a level names. They change nothing in a round, so recordings leave them out.

use std::{borrow::Cow, collections::BTreeSet, io};

use super::{
    Level, Source,
    bundled::{BUNDLED_FILES, BUNDLED_PICTURES},
    source::read_bytes,
};
use crate::{
    drivers::Profile,
    keys::{Node, Report},
};

impl Level {
    /// The pictures of its map and its profiles, by their paths from its folder.
    pub fn pictures(&self) -> BTreeSet<&str> {
        let of_map = self.chart.tiled.iter().flat_map(|map| map.sheets()).map(|sheet| sheet.path.as_str());
        of_map.chain(self.setup.profiles.iter().filter_map(|(_, profile)| profile.picture.as_deref())).collect()
    }
}

impl Source {
    /// The bytes of a picture that the level names.
    pub fn picture(&self, relative: &str) -> io::Result<Cow<'static, [u8]>> {
        if let Some(path) = self.locate(relative) {
            return read_bytes(&path).map(Cow::Owned);
        }
        let is_bundled = BUNDLED_FILES.iter().all(|&(name, text)| self.files.get(name).is_some_and(|own| own == text));
        let bundled = BUNDLED_PICTURES.iter().find(|picture| is_bundled && picture.0 == relative);
        bundled.map(|picture| Cow::Borrowed(picture.1)).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Warns of a profile's picture that is not there.
pub(super) fn check(root: &Node, profiles: &[(String, Profile)], source: &Source, report: &mut Report) {
    let mut seen = BTreeSet::new();
    for (name, picture) in profiles.iter().filter_map(|(name, profile)| Some((name, profile.picture.as_ref()?))) {
        if seen.insert(picture) && source.locate(picture).is_some_and(|path| !path.is_file()) {
            let table = root.get("profiles").and_then(|all| all.get(name));
            let span = table.map_or(root.span_of("profiles_from"), |table| table.span_of("picture"));
            report.warn(span, format!("{picture} cannot be found, so `{name}` is drawn by its `look`"));
        }
    }
}
