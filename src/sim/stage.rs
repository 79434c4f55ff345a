//! Showing a stored round: bodies are put where they were, and nobody drives.

use glam::Vec2;

use super::{Body, Contact, Event, Role, Sim, Walker};
use crate::{
    drivers::{Driver, State},
    steering::Shape,
};

/// A simulation that is being set to one moment. Whatever is not put on it is out of sight.
pub(crate) struct Stage<'a> {
    sim: &'a mut Sim,
    /// By id.
    shown: Vec<bool>,
}

impl Stage<'_> {
    /// Shows the car, player or van with this id, unless the level has none. The caller fills in the rest.
    pub fn body(&mut self, id: u32, shape: Shape) -> Option<&mut Body> {
        let bodies = &mut self.sim.bodies;
        if let Some(player) = bodies.last().filter(|last| last.role == Role::Player && id as usize == bodies.len()) {
            bodies.push(Body::new(Role::Van, player.profile, player.mode, shape, Vec2::ZERO));
        }
        let body = bodies.get_mut(id as usize)?;
        body.chassis.shape = Shape { round: shape.round && body.role == Role::Player, ..shape };
        self.shown[id as usize] = true;
        Some(body)
    }

    /// Shows a walker, unless the level has no such group. Walkers come after all bodies, in the order of their ids.
    pub fn walker(&mut self, id: u32, group: u16, position: Vec2, waits_for: Option<u32>) -> Option<&mut Walker> {
        let crowd = &mut self.sim.crowd;
        let least = crowd.walkers().last().map_or(self.sim.bodies.len() as u32, |last| last.id + 1);
        if id < least || id == u32::MAX || usize::from(group) >= crowd.groups().len() {
            return None;
        }
        crowd.next_id = id;
        Some(crowd.add_waiting(group, position, waits_for))
    }

    /// Adds an event of this step, unless it names a car that is not there.
    pub fn event(&mut self, event: Event) {
        let (Event::Contact(Contact { body, .. })
        | Event::Lap(body)
        | Event::RanRedLight(body)
        | Event::Overtook(body)) = event;
        if self.shown.get(body as usize) == Some(&true) {
            self.sim.events.push(event);
        }
    }

    /// The groups of walkers, to give them the mode that they were in.
    pub fn groups(&mut self) -> &mut [super::Group] {
        self.sim.crowd.groups_mut()
    }
}

impl Sim {
    /// Goes to `step` without simulating: `arrange` says where everything is. The next
    /// [`step`](Self::step) carries on from there with fresh drivers.
    pub(crate) fn stage(&mut self, step: u64, arrange: impl FnOnce(&mut Stage<'_>)) {
        (self.steps, self.seating) = (step, None);
        self.bodies.pop_if(|body| body.role == Role::Van);
        // What has no size is left out of the index, and so is not drawn.
        self.bodies.iter_mut().for_each(|body| body.chassis.shape.half = Vec2::ZERO);
        self.crowd.clear();
        self.touching.clear();
        self.events.clear();
        let next_id = self.crowd.next_id;
        let mut stage = Stage { shown: vec![false; self.bodies.len() + 1], sim: self };
        arrange(&mut stage);
        self.staged = Some(stage.shown);
        self.crowd.next_id = self.crowd.next_id.max(next_id);
        self.index_bodies();
    }

    /// Whether it shows a stored round, rather than one that is being simulated.
    #[inline]
    pub fn is_staged(&self) -> bool {
        self.staged.is_some()
    }

    /// Whether a car or the player is to be seen. The recording of a large level leaves some out.
    #[inline]
    pub fn is_shown(&self, id: u32) -> bool {
        self.staged.as_ref().is_none_or(|shown| shown.get(id as usize) == Some(&true))
    }

    /// Hands a staged simulation back to its drivers, who take their routes from the start.
    pub(crate) fn resume(&mut self) {
        let Some(shown) = self.staged.take() else { return };
        for (body, _) in self.bodies.iter_mut().zip(shown).filter(|(_, is_shown)| !is_shown) {
            (body.chassis.shape.half, body.chassis.shape.round) = (self.profiles[body.profile].1.size() / 2.0, false);
        }
        for (id, old) in (0..).zip(std::mem::take(&mut self.minds).drivers) {
            let (body, driver) =
                (&self.bodies[id as usize], Driver::new(self.seed, id, old.errand().clone()).waiting(old.wait()));
            let is_parked = body.role == Role::Car && body.state == State::Parked;
            self.minds.add(if is_parked { driver.parked() } else { driver }, body.profile);
        }
        self.muster();
        self.rebuild_physics();
        self.index_bodies();
    }
}
