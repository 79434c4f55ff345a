//! What is measured.

use serde::{Serialize, ser::SerializeMap};
use strum::{EnumCount, VariantArray};

/// One figure about a group of bodies.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::EnumCount,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[allow(missing_docs, reason = "`definition` describes each metric")]
pub enum Metric {
    Count,
    MeanSpeed,
    CornerSpeed,
    PeakAcceleration,
    PeakJerk,
    RmsAcceleration,
    RmsJerk,
    LaneDistance,
    LapTime,
    Overshoot,
    Arrived,
    TimeToArrive,
    TimeToSettle,
    Shake,
    Overlap,
    Contacts,
    PlayerHits,
    TimeStalled,
    LongestStall,
    TimeAtJunctions,
    RedLightsRun,
    Overtakes,
}

impl Metric {
    /// Its unit and what it means.
    pub fn definition(self) -> (&'static str, &'static str) {
        match self {
            Metric::Count => ("", "Bodies in the group, over the whole run."),
            Metric::MeanSpeed => ("m/s", "Distance covered over time, without the time spent parked or arrived."),
            Metric::CornerSpeed => ("m/s", "Mean speed while on a bend of the lane."),
            Metric::PeakAcceleration => ("m/s²", "The largest change of velocity in one step, over the step's length."),
            Metric::PeakJerk => ("m/s³", "The largest change of acceleration in one step, over the step's length."),
            Metric::RmsAcceleration => {
                ("m/s²", "Root mean square of acceleration, over all steps but those of a contact.")
            }
            Metric::RmsJerk => ("m/s³", "Root mean square of jerk, over all steps but those of a contact."),
            Metric::LaneDistance => ("m", "Mean distance from the middle of the lane, while following one."),
            Metric::LapTime => ("s", "Mean time from the end of one lap of a looped route to the end of the next."),
            Metric::Overshoot => ("m", "The furthest that any body went past its stop."),
            Metric::Arrived => ("", "Bodies that parked at their goal, or came within half a radius of their stop."),
            Metric::TimeToArrive => ("s", "Mean time to arrive. Empty until every body with a goal has."),
            Metric::TimeToSettle => {
                ("s", "When the last body with a goal dropped below 0.05 m/s for good. Empty if one never did.")
            }
            Metric::Shake => ("m/s", "Mean speed in the last second, of bodies that have arrived or are queueing."),
            Metric::Overlap => {
                ("m", "The deepest overlap with a body, wall or obstacle. Walkers are sampled once a second.")
            }
            Metric::Contacts => ("", "Encounters between a car or the player and anything, for the groups of both."),
            Metric::PlayerHits => ("", "Contacts between the player and a car."),
            Metric::TimeStalled => ("s", "Time under 0.2 m/s with somewhere to go, per body."),
            Metric::LongestStall => ("s", "The longest that any car with somewhere to go took to get 15 m further."),
            Metric::TimeAtJunctions => {
                ("s", "Time standing at a light, for its turn, or in the queue for either, per car.")
            }
            Metric::RedLightsRun => ("", "Times that a car crossed the stop line at red and entered the junction."),
            Metric::Overtakes => ("", "Times that a car pulled out to pass a moving one."),
        }
    }

    /// Whether it is empty when something did not happen in time, so that a mean without such runs would flatter.
    pub fn is_empty_on_failure(self) -> bool {
        matches!(self, Metric::TimeToArrive | Metric::TimeToSettle | Metric::LapTime)
    }

    /// When it has no value.
    pub fn why_empty(self) -> &'static str {
        use Metric::*;
        match self {
            CornerSpeed => "no car of the group drove round a bend of its lane",
            LaneDistance => "no car of the group followed a lane",
            LapTime => "on some seed, no car of the group got to the end of a looped route twice",
            Overshoot => "no body of the group arrived at a goal",
            Arrived => "no body of the group has a goal",
            TimeToArrive => "the group has no goal, or on some seed not all of it arrived in time",
            TimeToSettle => "the group has no goal, or on some seed it was still moving at the end",
            Shake => "no body of the group had arrived or was queueing at the end",
            PlayerHits => "the level has no player",
            LongestStall | TimeAtJunctions | RedLightsRun | Overtakes => "the group has no cars",
            RmsAcceleration | RmsJerk => "the group took no step without a contact",
            Count | MeanSpeed | PeakAcceleration | PeakJerk | Overlap | Contacts | TimeStalled => {
                "the group has no bodies"
            }
        }
    }

    /// Whether more of it is better, if either more or less is.
    pub fn is_more_better(self) -> Option<bool> {
        match self {
            Metric::Count | Metric::Overtakes => None,
            metric => Some(matches!(metric, Metric::MeanSpeed | Metric::CornerSpeed | Metric::Arrived)),
        }
    }

    /// The least difference that anybody would notice, in its unit.
    pub fn least_noticed(self) -> f64 {
        use Metric::*;
        match self {
            Shake | LaneDistance | Overshoot => 0.02,
            MeanSpeed | CornerSpeed | Overlap => 0.05,
            LapTime | TimeToArrive | TimeToSettle => 0.1,
            Count | Arrived | Contacts | PlayerHits | RedLightsRun | Overtakes => 0.5,
            RmsAcceleration | TimeStalled | LongestStall | TimeAtJunctions => 0.5,
            PeakAcceleration | RmsJerk => 5.0,
            PeakJerk => 300.0,
        }
    }

    /// Whether a recording's film, with its rounded places and no drivers, is enough to work it out.
    pub fn is_in_film(self) -> bool {
        use Metric::*;
        matches!(
            self,
            Count
                | MeanSpeed
                | LapTime
                | Arrived
                | TimeToArrive
                | Contacts
                | PlayerHits
                | LongestStall
                | RedLightsRun
                | Overtakes
        )
    }

    /// Its name with its unit.
    pub fn label(self) -> String {
        match self.definition().0 {
            "" => self.to_string(),
            unit => format!("{self} ({unit})"),
        }
    }
}

/// A value for each metric that applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures<T = f64>([Option<T>; Metric::COUNT]);

impl<T: Copy> Figures<T> {
    /// Asks `value` for each.
    pub fn from_fn(mut value: impl FnMut(Metric) -> Option<T>) -> Self {
        Self(std::array::from_fn(|index| value(Metric::VARIANTS[index])))
    }

    /// The value of one.
    pub fn get(&self, metric: Metric) -> Option<T> {
        self.0[metric as usize]
    }
}

impl<T: Copy + Serialize> Serialize for Figures<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        Metric::VARIANTS.iter().try_for_each(|&metric| map.serialize_entry(&metric.to_string(), &self.get(metric)))?;
        map.end()
    }
}
