//! The levels that the picker offers.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use super::Session;
use crate::level::{BUNDLED, Blurb, Source};

/// The most files that are listed from the working folder, and the most bytes in one that is looked into.
const MOST_OWN: usize = 40;
const LARGEST_LISTED: u64 = 4 << 20;

/// A part of the picker, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Section {
    #[strum(serialize = "On this page")]
    Page,
    Games,
    Recent,
    #[strum(serialize = "In this folder")]
    Own,
    Demonstrations,
}

#[derive(Clone)]
pub struct Entry {
    pub section: Section,
    pub source: Source,
    pub blurb: Blurb,
    pub best: Option<u32>,
}

impl Entry {
    fn of(section: Section, source: Source) -> Option<Self> {
        Some(Self { section, blurb: Blurb::of(&source.text)?, source, best: None })
    }

    /// It is known to be a level, even if it has none of the tables that tell one from other TOML.
    fn of_page(source: Source) -> Self {
        Self { section: Section::Page, blurb: Blurb::of(&source.text).unwrap_or_default(), source, best: None }
    }

    fn of_file(section: Section, path: &Path) -> Option<Self> {
        fs::metadata(path).ok().filter(|found| found.is_file() && found.len() <= LARGEST_LISTED)?;
        Self::of(section, Source::open(path.to_str()?).ok()?)
    }

    pub fn title(&self) -> &str {
        self.blurb.header.name.as_deref().unwrap_or(self.source.stem())
    }

    /// What opens it: a path, the name of the page's file, or that of a bundled level.
    pub fn address(&self) -> &str {
        if self.source.path.is_some() || self.section == Section::Page { &self.source.name } else { self.source.stem() }
    }
}

static BUILT_IN: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entries = BUNDLED.iter().filter_map(|(name, _)| Entry::of(Section::Demonstrations, Source::bundled(name)?));
    entries.map(|entry| if entry.blurb.is_game { Entry { section: Section::Games, ..entry } } else { entry }).collect()
});

/// The full paths of the TOML files in a folder, the last one changed first.
fn toml_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_toml = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let mut paths: Vec<_> = paths.filter(is_toml).filter_map(|path| fs::canonicalize(path).ok()).collect();
    paths.sort_by_cached_key(|path| {
        (std::cmp::Reverse(fs::metadata(path).and_then(|found| found.modified()).ok()), path.clone())
    });
    paths
}

impl Session {
    /// Every level on offer, section by section.
    pub(super) fn stock_shelf(&self) -> Vec<Entry> {
        let recent: Vec<_> = self.preferences.kept.recent.iter().map(PathBuf::from).collect();
        let own = toml_files(&self.folder).into_iter().filter(|path| !recent.contains(path));
        let mut shelf = BUILT_IN.clone();
        shelf.extend(self.exhibit().map(|exhibit| Entry::of_page(exhibit.source.clone())));
        shelf.extend(recent.iter().filter_map(|path| Entry::of_file(Section::Recent, path)));
        shelf.extend(own.filter_map(|path| Entry::of_file(Section::Own, &path)).take(MOST_OWN));
        shelf.iter_mut().for_each(|entry| entry.best = self.scores.best(&entry.source));
        shelf.sort_by_key(|entry| entry.section);
        shelf
    }
}
