//! Changes from outside the step: by games, and by someone experimenting in the window.

use glam::Vec2;

use super::{Group, Setup, Sim, Walker};
use crate::{
    drivers::{Driver, Seen},
    motion::{Mode, hold_off_solids},
    steering::Shape,
};

impl Sim {
    /// Switches every body to `mode`, where it is.
    pub fn set_mode(&mut self, mode: Mode) {
        self.bodies.iter_mut().for_each(|body| (body.mode, body.chassis.spin) = (mode, 0.0));
        self.crowd.groups_mut().iter_mut().for_each(|group| group.mode = mode);
        self.rebuild_physics();
    }

    /// Gives the cars, where they are, the profiles that `setup` has under the same names, and the crowds their speeds and behaviours.
    pub fn retune(&mut self, setup: &Setup) {
        let mut is_rebuilt = false;
        for (name, profile) in std::sync::Arc::make_mut(&mut self.profiles) {
            let Some((_, new)) = setup.profiles.iter().find(|new| new.0 == *name) else { continue };
            is_rebuilt |= (profile.size(), profile.mass, profile.bounce) != (new.size(), new.mass, new.bounce);
            profile.clone_from(new);
        }
        self.retune_crowds(setup);
        self.lights = setup.lights.clone();
        self.muster();
        if is_rebuilt {
            for body in self.bodies.iter_mut().filter(|body| !body.is_on_foot()) {
                body.chassis.shape.half = self.profiles[body.profile].1.size() / 2.0;
            }
            self.rebuild_physics();
            self.index_bodies();
        }
    }

    /// Pulls a car or the player to `place`, as far as the walls allow.
    pub fn drag(&mut self, id: u32, place: Vec2) {
        let Some(body) = self.bodies.get_mut(id as usize) else { return };
        let chassis = &mut body.chassis;
        chassis.shape.centre =
            hold_off_solids(&Shape { centre: place, ..chassis.shape }, chassis.shape.centre, &self.town.ground, true);
        (chassis.velocity, chassis.spin) = (Vec2::ZERO, 0.0);
        self.unseat(id as usize);
        self.minds.drivers.get_mut(id as usize).into_iter().for_each(|driver| driver.leave_lane());
        self.index_bodies();
    }

    /// Lets the driver of a parked car set off.
    pub(crate) fn unpark(&mut self, id: u32) {
        let Some(driver) = self.minds.drivers.get_mut(id as usize) else { return };
        *driver = Driver::new(self.seed, id, driver.errand().clone());
        self.muster();
    }

    /// Adds to `found` every body and walker that may be in the box that reaches `extent` from `centre`.
    pub(crate) fn seen_near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        self.index.near(centre, extent, found);
    }

    /// The walkers, to give them new targets. In force mode Rapier has the last word on where they are.
    pub fn walkers_mut(&mut self) -> &mut [Walker] {
        self.crowd.walkers_mut()
    }

    /// Adds a group with no walkers yet, and returns its index.
    pub fn add_group(&mut self, group: Group) -> u16 {
        let needs_physics = group.mode == Mode::Force && self.seating.is_none();
        let index = self.crowd.add_group(group);
        if needs_physics {
            self.rebuild_physics();
        }
        index
    }

    /// Changes a group's size and speed, but not its mode.
    pub fn retune_group(&mut self, index: u16, group: Group) {
        let known = &mut self.crowd.groups_mut()[usize::from(index)];
        let is_resized = known.radius != group.radius;
        *known = Group { mode: known.mode, ..group };
        if is_resized {
            self.rebuild_physics();
        }
    }

    /// Adds a standing walker after all the others.
    pub fn add_walker(&mut self, group: u16, position: Vec2) {
        self.crowd.add(group, position);
    }

    /// Takes out the walker at this index. Those after it move up.
    pub fn remove_walker(&mut self, index: usize) {
        self.crowd.retain(|other| other != index);
        if let Some(seating) = self.seating.as_mut().filter(|seating| index < seating.walkers.len()) {
            seating.physics.unseat(&mut seating.walkers.remove(index));
        }
        self.index_bodies();
    }
}
