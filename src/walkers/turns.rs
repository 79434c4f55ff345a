//! Whose turn it is at each crosswalk.

use std::collections::BTreeMap;

use super::{kerb::Kerb, mind::Stance};
use crate::roads::{CrosswalkId, Light};

/// While cars wait, people may step out for this many seconds after the first of them.
const PEOPLE_TURN: f64 = 5.0;
/// The most seconds that cars wait for the last of them. After that, drivers only mind whom they see.
const LONGEST_CLEARING: f64 = 25.0;
/// The most seconds for which cars then have the crosswalk to themselves.
const CAR_TURN: f64 = 12.0;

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

/// The crosswalks that are in use. Any other is the cars' until somebody asks.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns(BTreeMap<CrosswalkId, Turn>);

impl Turns {
    /// Whether people may step onto a crosswalk, once no car is too near to stop.
    pub fn is_open(&self, crosswalk: CrosswalkId) -> bool {
        matches!(self.0.get(&crosswalk), Some(Turn::Asked | Turn::People(_)))
    }

    /// The crosswalks before which drivers who yield must stop.
    pub fn claimed(&self) -> impl Iterator<Item = CrosswalkId> {
        self.0.iter().filter(|(_, turn)| !matches!(turn, Turn::Cars(_))).map(|(&crosswalk, _)| crosswalk)
    }

    /// Moves each turn on. `light_at` says what people are shown, and `has_traffic` says whether a car is at a crosswalk, or coming to it.
    pub fn update(
        &mut self,
        stances: &[Stance],
        now: f64,
        light_at: impl Fn(CrosswalkId) -> Option<Light>,
        has_traffic: impl Fn(CrosswalkId) -> bool,
    ) {
        // By crosswalk: whether anybody asks for it, and whether anybody is on it.
        let mut uses: BTreeMap<_, _> = self.0.keys().map(|&crosswalk| (crosswalk, (false, false))).collect();
        for stance in stances {
            match stance.kerb {
                Kerb::Waiting { asks_for: Some(crosswalk), .. } => uses.entry(crosswalk).or_default().0 = true,
                Kerb::Crossing { by: Some(crosswalk) } => uses.entry(crosswalk).or_default().1 = true,
                _ => {}
            }
        }
        for (crosswalk, (is_asked, is_used)) in uses {
            let light = light_at(crosswalk);
            let next = match self.0.get(&crosswalk).copied() {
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
            match next {
                Some(turn) => self.0.insert(crosswalk, turn),
                None => self.0.remove(&crosswalk),
            };
        }
    }
}
