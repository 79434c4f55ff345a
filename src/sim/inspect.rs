//! Any body, car or walker, in one form for traces and tools.

use glam::Vec2;

use super::{Body, Sim, Walker};
use crate::{
    drivers::{Behaviour, State},
    motion::Mode,
    steering::Shape,
};

/// One body as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inspection<'a> {
    /// Its id.
    pub id: u32,
    /// `car`, `player`, `van`, `walker`, or a game's own word.
    pub kind: &'static str,
    /// The name of its profile or crowd.
    pub name: &'a str,
    /// How it moves.
    pub mode: Mode,
    /// Its outline, in metres. A walker faces where it moves.
    pub shape: Shape,
    /// In m/s.
    pub velocity: Vec2,
    /// The force that it applies, in newtons.
    pub force: Vec2,
    /// The velocity from which its last step was worked out, in m/s.
    pub desired: Vec2,
    /// The behaviour that decided that.
    pub behaviour: Behaviour,
    /// What it is doing.
    pub state: State,
    /// The id of the body that it is slow for.
    pub waits_for: Option<u32>,
}

impl Sim {
    /// The body with this id.
    pub fn inspect(&self, id: u32) -> Option<Inspection<'_>> {
        let walker = || self.crowd.index_of(id).map(|index| self.inspect_walker(index));
        let body = self.bodies.get(id as usize).filter(|_| self.is_shown(id));
        body.map(|body| self.inspect_body(id, body)).or_else(walker)
    }

    /// Every body, in the order of their ids.
    pub fn inspect_all(&self) -> impl Iterator<Item = Inspection<'_>> {
        let bodies =
            (0..).zip(&self.bodies).filter(|&(id, _)| self.is_shown(id)).map(|(id, body)| self.inspect_body(id, body));
        bodies.chain((0..self.crowd.walkers().len()).map(|index| self.inspect_walker(index)))
    }

    fn inspect_body(&self, id: u32, body: &Body) -> Inspection<'_> {
        let Body { chassis, mode, state, waits_for, .. } = *body;
        let (kind, name) = (body.role.into(), self.profiles[body.profile].0.as_str());
        Inspection {
            id,
            kind,
            name,
            mode,
            shape: chassis.shape,
            velocity: chassis.velocity,
            force: body.effort.force,
            desired: body.desired_velocity(),
            behaviour: body.behaviour,
            state,
            waits_for,
        }
    }

    fn inspect_walker(&self, index: usize) -> Inspection<'_> {
        let (walker, reasons) = (&self.crowd.walkers()[index], self.crowd.reasons_of(index));
        let (&Walker { id, velocity, state, .. }, group) = (walker, self.crowd.group_of(walker));
        let shape = Shape { axis: velocity.normalize_or(Vec2::X), ..Shape::circle(walker.position, group.radius) };
        let force = if group.mode == Mode::Force { walker.force(group, self.clock().dt) } else { Vec2::ZERO };
        Inspection {
            id,
            kind: group.kind,
            name: &group.name,
            mode: group.mode,
            shape,
            velocity,
            force,
            desired: walker.desired_velocity(group, self.clock().dt),
            behaviour: reasons.behaviour,
            state,
            waits_for: reasons.waits_for,
        }
    }
}
