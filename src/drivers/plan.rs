//! A driver's plan, for overlays and gizmos.

use glam::Vec2;

use super::{Driver, driver::Task};
use crate::roads::Town;

/// What a driver has in mind, for drawing.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The line that it means to drive, in metres.
    pub line: Vec<Vec2>,
    /// The centres of the nodes ahead.
    pub nodes: Vec<Vec2>,
    /// The part of the line that it last checked for things in the way.
    pub probe: Vec<Vec2>,
    /// Where on it the car would have to stop.
    pub stop: Option<Vec2>,
}

impl Driver {
    /// What it has in mind, for a car that is at `place`.
    pub fn plan(&self, place: Vec2, town: &Town) -> Plan {
        if self.task != Task::Cruise || self.lane.stops.is_empty() {
            let line = vec![place, self.intent.target];
            return Plan { probe: line.clone(), line, ..Plan::default() };
        }
        let line = |metres: f32| {
            (0..=48u8).map(|n| self.course().place(self.along + metres * f32::from(n) / 48.0, 0.0)).collect()
        };
        let ahead = self.lane.stops.iter().filter(|stop| stop.bend().start > self.along);
        Plan {
            line: line((self.lane.length() - self.along).max(0.0)),
            nodes: ahead.map(|stop| town.ground.tiles.centre(stop.tile)).collect(),
            probe: line(self.probed),
            stop: self
                .pace
                .limit
                .filter(|limit| limit.along < self.along + self.probed)
                .map(|limit| self.course().place(limit.along, 0.0)),
        }
    }
}
