//! A changed level, stored as only what differs from the level at the start.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::{
    level::{MAX_FILE_BYTES, Source},
    motion::Mode,
};

/// Part of a changed text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// The bytes of the old text from here to there.
    Kept(usize, usize),
    New(String),
}

/// `new` as lines of `old` and lines of its own.
fn pieces(old: &str, new: &str) -> Vec<Piece> {
    if old == new {
        return vec![Piece::Kept(0, old.len())];
    }
    let mut starts = HashMap::new();
    old.split_inclusive('\n').fold(0, |start, line| {
        starts.entry(line).or_insert(start);
        start + line.len()
    });
    let mut pieces = Vec::new();
    for line in new.split_inclusive('\n') {
        match (pieces.last_mut(), starts.get(line)) {
            (Some(Piece::Kept(_, end)), _) if old[*end..].starts_with(line) => *end += line.len(),
            (_, Some(&start)) => pieces.push(Piece::Kept(start, start + line.len())),
            (Some(Piece::New(text)), None) => text.push_str(line),
            (_, None) => pieces.push(Piece::New(line.to_owned())),
        }
    }
    pieces
}

fn parts<'a>(old: &'a str, pieces: &'a [Piece]) -> impl Iterator<Item = Option<&'a str>> {
    pieces.iter().map(|piece| match piece {
        Piece::Kept(start, end) => old.get(*start..*end),
        Piece::New(text) => Some(text.as_str()),
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Revision {
    name: String,
    sets: Vec<String>,
    mode: Option<Mode>,
    text: Vec<Piece>,
    files: BTreeMap<String, Vec<Piece>>,
}

fn file<'a>(level: &'a Source, name: &str) -> &'a str {
    level.files.get(name).map_or("", String::as_str)
}

impl Revision {
    pub fn between(old: &Source, new: &Source) -> Self {
        let files = new.files.iter().map(|(name, text)| (name.clone(), pieces(file(old, name), text))).collect();
        Self {
            name: new.name.clone(),
            sets: new.sets.clone(),
            mode: new.mode,
            text: pieces(&old.text, &new.text),
            files,
        }
    }

    /// Whether it can be applied to `old`, and gives texts that are within the limit.
    pub fn fits(&self, old: &Source) -> bool {
        let files = self.files.iter().map(|(name, pieces)| (file(old, name), pieces));
        files.chain([(old.text.as_str(), &self.text)]).all(|(old, pieces)| {
            let bytes: Option<u64> = parts(old, pieces).map(|part| Some(part?.len() as u64)).sum();
            bytes.is_some_and(|bytes| bytes <= MAX_FILE_BYTES)
        })
    }

    pub fn applied_to(&self, old: &Source) -> Source {
        let text = |old, pieces| parts(old, pieces).flatten().collect();
        Source {
            name: self.name.clone(),
            text: text(&old.text, &self.text),
            sets: self.sets.clone(),
            mode: self.mode,
            files: self.files.iter().map(|(name, pieces)| (name.clone(), text(file(old, name), pieces))).collect(),
            path: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_revision_gives_back_the_changed_level(texts in prop::array::uniform4("[aé\n]{0,16}")) {
            let level = |text: &str, file: &str| Source { files: [("f".into(), file.into())].into(), ..Source::from_text("a", text) };
            let (old, new) = (level(&texts[0], &texts[1]), level(&texts[2], &texts[3]).with("rate=30"));
            let revision = Revision::between(&old, &new);
            prop_assert!(revision.fits(&old));
            prop_assert_eq!(revision.applied_to(&old), new);
        }
    }
}
