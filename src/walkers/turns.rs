//! Whose turn it is at each crosswalk.

use rayon::prelude::*;

use super::{kerb::Kerb, mind::Stance};
use crate::roads::{CrosswalkId, Light};

/// While cars wait, people may step out for this many seconds after the first of them.
const PEOPLE_TURN: f64 = 5.0;
/// The most seconds that cars wait for the last of them. After that, drivers only mind whom they see.
const LONGEST_CLEARING: f64 = 25.0;
/// The most seconds for which cars then have the crosswalk to themselves.
const CAR_TURN: f64 = 12.0;
/// Crosswalks in one task. One task's worth is not shared between threads.
const CROSSWALKS_PER_TASK: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Turn {
    /// People are waiting for the cars to stop.
    Asked,
    /// They have been stepping out since this time.
    People(f64),
    /// The last of them have been getting across since this time.
    Clearing(f64),
    /// Cars have had it since this time.
    Cars(f64),
}

/// The crosswalks that are in use. In order. Any other is the cars' until somebody asks.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns(Vec<(CrosswalkId, Turn)>);

impl Turns {
    fn at(&self, crosswalk: CrosswalkId) -> Option<Turn> {
        self.0.binary_search_by_key(&crosswalk, |known| known.0).ok().map(|index| self.0[index].1)
    }

    /// Whether people may step onto a crosswalk, once no car is too near to stop.
    pub fn is_open(&self, crosswalk: CrosswalkId) -> bool {
        matches!(self.at(crosswalk), Some(Turn::Asked | Turn::People(_)))
    }

    /// The crosswalks before which drivers who yield must stop.
    pub fn claimed(&self) -> impl Iterator<Item = CrosswalkId> {
        self.0.iter().filter(|(_, turn)| !matches!(turn, Turn::Cars(_))).map(|&(crosswalk, _)| crosswalk)
    }

    /// Moves each turn on. `light_at` says what people are shown, and `has_traffic` says whether a car is at a crosswalk, or coming to it.
    pub fn update(
        &mut self,
        stances: &[Stance],
        now: f64,
        light_at: impl Fn(CrosswalkId) -> Option<Light> + Sync,
        has_traffic: impl Fn(CrosswalkId) -> bool + Sync,
    ) {
        // Each crosswalk, with whether somebody asks for it, and whether somebody is on it.
        let mut uses: Vec<_> = self.0.iter().map(|&(crosswalk, _)| (crosswalk, false, false)).collect();
        uses.extend(stances.iter().filter_map(|stance| match stance.kerb {
            Kerb::Waiting { asks_for, .. } => Some((asks_for?, true, false)),
            Kerb::Crossing { by } => Some((by?, false, true)),
            Kerb::Away => None,
        }));
        uses.sort_unstable_by_key(|one| one.0);
        uses.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            *kept = if is_same { (kept.0, kept.1 | next.1, kept.2 | next.2) } else { *kept };
            is_same
        });
        let next = |(crosswalk, is_asked, is_used)| {
            let light = light_at(crosswalk);
            let next = match self.at(crosswalk) {
                // Lights give out the turns themselves. At red, drivers only mind whom they see.
                _ if light == Some(Light::Green) => (is_asked || is_used).then_some(Turn::People(now)),
                Some(_) if light == Some(Light::Amber) && is_used => Some(Turn::Clearing(now)),
                _ if light.is_some() => None,
                Some(Turn::People(since)) if now - since > PEOPLE_TURN && has_traffic(crosswalk) => {
                    Some(Turn::Clearing(now))
                }
                Some(turn @ Turn::People(_)) if is_used || is_asked => Some(turn),
                Some(turn @ Turn::Clearing(since)) if is_used && now - since < LONGEST_CLEARING => {
                    Some(if has_traffic(crosswalk) { turn } else { Turn::People(now) })
                }
                Some(Turn::People(_) | Turn::Clearing(_)) => Some(Turn::Cars(now)),
                Some(turn @ Turn::Cars(since)) if now - since < CAR_TURN && has_traffic(crosswalk) => Some(turn),
                _ if is_used => Some(Turn::People(now)),
                _ => is_asked.then_some(Turn::Asked),
            };
            Some((crosswalk, next?))
        };
        self.0 = uses.into_par_iter().with_min_len(CROSSWALKS_PER_TASK).filter_map(next).collect();
    }
}
