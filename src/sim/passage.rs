//! Where bodies were in the course of a step, so that a crash that is over by its end still counts.

use glam::Vec2;

use super::Body;
use crate::{
    motion::{Home, Mode},
    steering::Shape,
};

/// One for each world with colliders.
#[derive(Default)]
pub(super) struct Passages {
    close: Passage,
    fast: Passage,
}

impl Passages {
    pub fn clear(&mut self) {
        self.close.clear();
        self.fast.clear();
    }

    pub fn in_world(&mut self, home: Home) -> &mut Passage {
        if home == Home::Fast { &mut self.fast } else { &mut self.close }
    }

    /// The one that knows about the body with this id, if any does.
    #[inline]
    pub fn of_body(&self, id: u32) -> &Passage {
        if self.fast.ids.binary_search(&id).is_ok() { &self.fast } else { &self.close }
    }
}

/// The outlines of the bodies in one world after each of its substeps but the last.
#[derive(Default)]
pub(super) struct Passage {
    /// In order.
    ids: Vec<u32>,
    /// Moment by moment, in the order of the ids.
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
    fn clear(&mut self) {
        self.ids.clear();
        self.shapes.clear();
        self.lefts.clear();
    }

    /// The pieces in which its world took the step.
    pub fn pieces(&self) -> u8 {
        self.lefts.len() as u8 + 1
    }

    /// Notes the bodies with these `ids` at the moment `left` seconds before the end of the step.
    pub fn note(&mut self, bodies: &[Body], ids: &[u32], left: f32) {
        ids.clone_into(&mut self.ids);
        self.lefts.push(left);
        self.shapes.extend(ids.iter().map(|&id| bodies[id as usize].chassis.shape));
    }

    /// The seconds left and the outline of a body, between each two of so many `pieces` of a step of
    /// `dt` seconds. One that cannot have bounced has gone straight.
    pub fn of<'a>(&'a self, id: u32, body: &'a Body, pieces: u8, dt: f32) -> impl Iterator<Item = (f32, Shape)> + 'a {
        let slot = self.ids.binary_search(&id).ok().filter(|_| body.mode == Mode::Force);
        (1..pieces).map(move |piece| {
            let left = dt * f32::from(pieces - piece) / f32::from(pieces);
            let moment = usize::from(piece - 1) * self.lefts.len() / usize::from(pieces - 1);
            match slot {
                Some(slot) => (self.lefts[moment], self.shapes[moment * self.ids.len() + slot]),
                None => (left, earlier(body.chassis.shape, body.chassis.velocity, left)),
            }
        })
    }
}
