//! Traffic lights. They follow the clock, and so hold no state.

use super::{Crosswalk, JunctionId, RoadId, Streets};
use crate::keys::{Place, settings};

settings! {
    /// A `[[lights]]` table: traffic lights on one junction.
    pub struct LightSettings {
        /// Any tile of the junction.
        at: Place;
        /// How long each direction has green.
        green: f32 = 12.0, "s", 1.0..=600.0;
        /// How long amber follows that.
        amber: f32 = 3.0, "s", 0.0..=60.0;
        /// How long both directions then have red.
        all_red: f32 = 1.0, "s", 0.0..=60.0;
        /// When east-west turns green. North-south follows its amber and all red.
        offset: f32 = 0.0, "s", -3600.0..=3600.0;
    }
}

/// What a signal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub enum Light {
    /// Go.
    Green,
    /// Stop if you can.
    Amber,
    /// Stop.
    Red,
}

impl LightSettings {
    /// What one direction is shown `time` seconds into the round, and the seconds until it next turns red.
    pub fn shown(&self, is_east_west: bool, time: f64) -> (Light, f32) {
        let turn = f64::from(self.green + self.amber + self.all_red);
        let phase =
            (time - f64::from(self.offset) - if is_east_west { 0.0 } else { turn }).rem_euclid(2.0 * turn) as f32;
        match self.green + self.amber - phase {
            left if phase < self.green => (Light::Green, left),
            left if left > 0.0 => (Light::Amber, left),
            _ => (Light::Red, 0.0),
        }
    }
}

/// The lights of a town.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lights {
    /// In the order in which they were added.
    timings: Vec<LightSettings>,
    /// In the order of the junctions, each with its index in `timings`.
    lit: Vec<(JunctionId, usize)>,
}

impl Lights {
    /// Puts lights on a junction, unless it has some already. Says whether it did.
    pub fn add(&mut self, junction: JunctionId, timing: LightSettings) -> bool {
        let Err(at) = self.lit.binary_search_by_key(&junction, |lit| lit.0) else { return false };
        self.lit.insert(at, (junction, self.timings.len()));
        self.timings.push(timing);
        true
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lit.is_empty()
    }

    /// Their timings, in the order in which they were added.
    pub fn as_written(&self) -> impl Iterator<Item = &LightSettings> {
        self.timings.iter()
    }

    #[inline]
    fn timing_at(&self, junction: JunctionId) -> Option<&LightSettings> {
        Some(&self.timings[self.lit[self.lit.binary_search_by_key(&junction, |lit| lit.0).ok()?].1])
    }

    /// What the people at `crosswalk` are shown, if it has lights. They go with the traffic beside them,
    /// a moment before it. Amber is for finishing: it comes so early that cars can turn after them.
    pub fn shown_to_walkers(&self, crosswalk: &Crosswalk, time: f64) -> Option<Light> {
        /// In seconds: their head start, the least for which they may start, and what turning cars need.
        const HEAD_START: f32 = 0.5;
        const LEAST_WALK: f32 = 3.0;
        const TURNING_TIME: f32 = 5.0;
        /// In m/s.
        const SLOW_WALK: f32 = 1.1;
        let timing = self.timing_at(crosswalk.junction?)?;
        let time = time + f64::from(timing.all_red.min(HEAD_START));
        let (light, left) = timing.shown(crosswalk.outline.axis.x == 0.0, time);
        let spare = timing.green - 2.0 * crosswalk.outline.half.y / SLOW_WALK - TURNING_TIME;
        let is_walk = timing.green + timing.amber - left < spare.max(LEAST_WALK).min(timing.green / 2.0);
        Some(if light == Light::Green && !is_walk { Light::Amber } else { light })
    }

    /// What is shown at the end of `road`, and the seconds until it next turns red, if there are lights.
    #[inline]
    pub fn shown(&self, streets: &Streets, road: RoadId, time: f64) -> Option<(Light, f32)> {
        let road = streets.road(road);
        let timing = self.timing_at(road.to)?;
        // Turned a little, so that the two streets of an X fall on different sides.
        let direction = road.lanes[0].end().direction.rotate(glam::Vec2::new(1.0, 0.1)).abs();
        Some(timing.shown(direction.x > direction.y, time))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_directions_take_turns_and_never_go_together() {
        let timing = LightSettings { green: 10.0, offset: 5.0, ..LightSettings::default() };
        let east_west = [4.9, 5.1, 14.9, 15.1, 18.1, 33.1].map(|time| timing.shown(true, time).0);
        assert_eq!(east_west, [Light::Red, Light::Green, Light::Green, Light::Amber, Light::Red, Light::Green]);
        assert_eq!([18.9, 19.1].map(|time| timing.shown(false, time).0), [Light::Red, Light::Green]);
        assert!((0..1000).all(|tenths| {
            [true, false].iter().any(|&way| timing.shown(way, f64::from(tenths) / 10.0).0 == Light::Red)
        }));
    }
}
