//! Medals for scores.

use crate::keys::settings;

settings! {
    /// The `[medals]` table: the scores that win each, in points or waves.
    pub struct Medals {
        /// The score that wins a bronze medal.
        bronze: u32, "", 1.0..=1e9;
        /// The score that wins a silver one.
        silver: u32, "", 1.0..=1e9;
        /// The score that wins a gold one.
        gold: u32, "", 1.0..=1e9;
    }
}

/// A prize for a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[allow(missing_docs, reason = "they are what they are called")]
pub enum Medal {
    Bronze,
    Silver,
    Gold,
}

impl Medals {
    /// Each medal with its score, the least first.
    pub fn all(&self) -> [(Medal, u32); 3] {
        [(Medal::Bronze, self.bronze), (Medal::Silver, self.silver), (Medal::Gold, self.gold)]
    }

    /// The best medal that `score` wins.
    pub fn won_by(&self, score: u32) -> Option<Medal> {
        self.all().into_iter().rfind(|&(_, needed)| score >= needed).map(|(medal, _)| medal)
    }

    /// The first medal that `score` falls short of, and the score that wins it.
    pub fn next_after(&self, score: u32) -> Option<(Medal, u32)> {
        self.all().into_iter().find(|&(_, needed)| score < needed)
    }
}
