//! How one task hands over to the next.

use glam::Vec2;

use crate::{drivers::quarry::Chase, roads::LaneId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::drivers) enum Transition {
    /// Work out from where the car is what to do.
    FindWay,
    /// Follow this lane, from so many metres along it.
    Cruise(LaneId, f32),
    Roam(Aim),
    /// Afterwards it goes on with this aim, or finds its way.
    Manoeuvre(Goal, Option<Aim>),
    Park,
}

/// What a car without a lane seeks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::drivers) enum Aim {
    /// This place, on its way back to the lanes.
    Road(Vec2),
    /// The next place of its route, directly.
    Place,
    /// One tile centre after another.
    Nodes,
    /// Nothing: it wanders over open ground.
    Nothing,
    Quarry(Chase),
}

/// What a manoeuvre is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::drivers) enum Goal {
    /// To be able to drive off along a lane.
    LineUp,
    /// To be able to drive off towards this place.
    Face(Vec2),
    /// To go so many metres straight back.
    BackUp(f32),
    /// To be somewhere else.
    Shuffle,
}
