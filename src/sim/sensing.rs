//! The simulation as the host of a [`Fleet`].

use std::{
    mem::{replace, take},
    sync::Arc,
};

use super::{Event, Role, Sim};
use crate::{
    drivers::{Driver, Fleet, Host, Profile, Snapshot},
    quick::both,
    roads::{Lights, Town},
};

/// The drivers of the cars and of the player, by id.
#[derive(Clone, Default)]
pub(super) struct Minds {
    pub drivers: Vec<Driver>,
    pub fleet: Fleet,
    /// The index of each one's profile. The bodies know it too, but they move while the drivers think.
    profiles: Vec<u32>,
}

impl Minds {
    pub fn add(&mut self, driver: Driver, profile: usize) {
        self.drivers.push(driver);
        self.profiles.push(profile as u32);
    }
}

/// The first id of each of the level's crowds, and its name.
pub(super) type CrowdNames = Arc<[(u32, String)]>;

struct Sandbox<'a> {
    town: &'a Town,
    lights: &'a Lights,
    snapshot: &'a Snapshot,
    profiles: &'a [(String, Profile)],
    profile_of: &'a [u32],
    crowd_names: &'a [(u32, String)],
    player_is_spared: bool,
}

impl Host for Sandbox<'_> {
    fn town(&self) -> &Town {
        self.town
    }
    fn lights(&self) -> &Lights {
        self.lights
    }
    fn snapshot(&self) -> &Snapshot {
        self.snapshot
    }
    #[inline]
    fn profile(&self, index: usize) -> &Profile {
        &self.profiles[self.profile_of[index] as usize].1
    }
    fn name_of(&self, id: u32) -> &str {
        let crowd = || {
            self.crowd_names[..self.crowd_names.partition_point(|crowd| crowd.0 <= id)]
                .last()
                .map_or("", |crowd| &crowd.1)
        };
        self.profile_of.get(id as usize).map_or_else(crowd, |&profile| &self.profiles[profile as usize].0)
    }
    fn player_is_spared(&self) -> bool {
        self.player_is_spared
    }
}

impl Sim {
    /// Tells the fleet what kinds of car drive here.
    pub(super) fn muster(&mut self) {
        let driven = self
            .bodies
            .iter()
            .zip(&self.minds.drivers)
            .filter(|(body, driver)| body.role == Role::Car && !driver.is_parked());
        self.minds.fleet.muster(driven.map(|(body, _)| &self.profiles[body.profile].1));
    }

    /// Every driver steers. Then the bodies move while some drivers think, and their contacts are found.
    pub(super) fn drive(&mut self) {
        let (mut minds, snapshot) = (take(&mut self.minds), replace(&mut self.index, take(&mut self.work.spare_index)));
        let (town, lights, profiles, crowd_names) =
            (self.town.clone(), self.lights.clone(), self.profiles.clone(), self.crowd_names.clone());
        let host = Sandbox {
            town: &town,
            lights: &lights,
            snapshot: &snapshot,
            profiles: &profiles,
            profile_of: &minds.profiles,
            crowd_names: &crowd_names,
            player_is_spared: self.player_spared_for() > 0.0,
        };
        let by_hand = self.player.as_ref().filter(|player| !player.on_autopilot).map(|player| player.id);
        by_hand.into_iter().for_each(|id| minds.fleet.dismiss(id));
        let count = minds.drivers.len() - usize::from(by_hand.is_some());
        let (fleet, drivers) = (&mut minds.fleet, &mut minds.drivers[..count]);
        fleet.decide(drivers, &host, self.clock(), |decisions| self.move_bodies(decisions));
        // Neither of these two can keep many threads busy by itself.
        let find_meetings = || {
            self.sort_index();
            self.find_close_bodies();
            self.find_passers(&snapshot);
            self.knock_walkers();
            self.find_contacts();
        };
        both(Fleet::is_large(count), find_meetings, || fleet.publish(drivers, &snapshot.bodies));
        self.events.splice(..0, minds.fleet.news().iter().map(|&(id, news)| Event::of(id, news)));
        (self.minds, self.work.spare_index) = (minds, snapshot);
    }
}
