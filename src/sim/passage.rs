//! Where bodies were in the course of a step, so that a crash that is over by its end still counts.

use glam::Vec2;

use super::Body;
use crate::{motion::Mode, steering::Shape};

/// The outlines of all bodies at even moments between the start of a step and its end, neither
/// included. While nothing is fast for the step rate there are none.
#[derive(Default)]
pub(super) struct Passage {
    /// Moment by moment, by id.
    shapes: Vec<Shape>,
    /// For each moment, the seconds from it to the end of the step.
    lefts: Vec<f32>,
}

/// A body that moves at a steady `velocity`, `seconds` ago.
#[inline]
pub(super) fn earlier(shape: Shape, velocity: Vec2, seconds: f32) -> Shape {
    Shape { centre: shape.centre - velocity * seconds, ..shape }
}

impl Passage {
    pub fn clear(&mut self) {
        self.shapes.clear();
        self.lefts.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lefts.is_empty()
    }

    /// Notes the moment `left` seconds before the end of the step. Bodies that are not moved by
    /// force have taken their whole step already.
    pub fn note(&mut self, bodies: &[Body], left: f32) {
        self.lefts.push(left);
        self.shapes.extend(bodies.iter().map(|Body { chassis, mode, .. }| {
            if *mode == Mode::Force { chassis.shape } else { earlier(chassis.shape, chassis.velocity, left) }
        }));
    }

    /// The seconds left of the step and the outline of one body, at each moment.
    pub fn of(&self, id: usize) -> impl Iterator<Item = (f32, Shape)> + '_ {
        let bodies = self.shapes.len() / self.lefts.len().max(1);
        self.lefts.iter().enumerate().map(move |(moment, &left)| (left, self.shapes[moment * bodies + id]))
    }

    /// The most metres that a body's centre was from where it ended.
    pub fn furthest_from(&self, id: usize, end: Vec2) -> f32 {
        self.of(id).map(|(_, shape)| shape.centre.distance_squared(end)).fold(0.0, f32::max).sqrt()
    }
}
