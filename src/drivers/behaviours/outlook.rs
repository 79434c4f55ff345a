//! What a task has found out about the way ahead, for the rules to judge. Distances are metres from the car.

use crate::{
    drivers::{State, course::Course, signal::Ticket},
    roads::Light,
};

/// A bend in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::drivers) struct Corner {
    /// Where it starts and ends.
    pub span: [f32; 2],
    /// In metres.
    pub radius: f32,
    /// Radians that it turns through.
    pub angle: f32,
}

/// The line at which a car waits until it has its ticket.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::drivers) struct Hold {
    pub metres: f32,
    pub state: State,
    pub cause: Option<u32>,
}

/// The mouth of a junction that has lights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::drivers) struct Gate {
    /// Where the car's centre waits, and where it enters the junction.
    pub hold: f32,
    pub mouth: f32,
    pub light: Light,
    /// Seconds until it turns red.
    pub time_left: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::drivers) struct Outlook<'a> {
    /// The lanes that it follows, whose arcs are corners too.
    pub course: Option<&'a Course>,
    pub corner: Option<Corner>,
    /// Where it is to come to rest, and what it is doing then.
    pub goal: Option<(f32, State)>,
    pub hold: Option<Hold>,
    pub gate: Option<Gate>,
    /// Its tickets, each with the end of what it is good for.
    pub precedence: [Option<(Ticket, f32)>; 2],
    /// Its way is not the middle of a lane that is known to fit it.
    pub is_off_lane: bool,
    /// Where the rules so far make it stand still.
    pub standstill: f32,
    /// The body that the slowest of them is for.
    pub cause: Option<u32>,
}
