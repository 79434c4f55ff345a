//! A driver's plan, for overlays and gizmos.

use glam::Vec2;

use super::{Driver, tasks::Task};
use crate::{roads::Town, steering::Shape};

/// Points in each line of a plan.
const POINTS: u8 = 64;

/// What a driver has in mind, for drawing.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The line that it means to drive, in metres.
    pub line: Vec<Vec2>,
    /// The corners ahead, or the centres of the nodes for a driver that keeps no lane.
    pub nodes: Vec<Vec2>,
    /// The part of the line that it last checked for things in the way.
    pub probe: Vec<Vec2>,
    /// Where on it the car would have to stop.
    pub stop: Option<Vec2>,
    /// The ground that it has claimed, which later tickets keep off.
    pub claimed: Vec<Shape>,
}

impl Driver {
    /// What it has in mind, for a car that is at `place`.
    pub fn plan(&self, place: Vec2, town: &Town) -> Plan {
        let claimed = self.signal().claims().flat_map(|claim| claim.ground()).collect();
        let Task::Cruise(cruise) = &self.task else {
            let nodes = if let Task::Roam(roam) = &self.task {
                roam.trail.nodes.iter().take(POINTS.into()).collect()
            } else {
                Vec::new()
            };
            let nodes: Vec<_> = nodes.into_iter().map(|&node| town.ground.tiles.centre(node)).collect();
            let probe = vec![place, self.intent().target];
            return Plan {
                line: [&probe[..], nodes.get(1..).unwrap_or_default()].concat(),
                nodes,
                probe,
                stop: None,
                claimed,
            };
        };
        let course = &cruise.course;
        let at = |metres: f32| course.at(course.along + metres).place;
        let line = |metres: f32| (0..=POINTS).map(|point| at(metres * f32::from(point) / f32::from(POINTS))).collect();
        let length = (course.end() - course.along).clamp(0.0, 3.0 * cruise.probed);
        Plan {
            line: line(length),
            nodes: course
                .arcs(length)
                .map(|arc| arc.from.midpoint(arc.until))
                .filter(|&middle| middle > 0.0)
                .map(at)
                .collect(),
            probe: line(cruise.probed),
            stop: Some(self.mind.standstill).filter(|&metres| metres < cruise.probed).map(|metres| at(metres.max(0.0))),
            claimed,
        }
    }
}
