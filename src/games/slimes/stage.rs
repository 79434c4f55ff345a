//! Matching the game to the walkers of a stored round.

use glam::Vec2;

use super::{Job, Shot, SlimeDefence, Unit};
use crate::sim::Sim;

impl SlimeDefence {
    /// The index among the units of the walker with this id.
    pub(crate) fn unit_of(&self, sim: &Sim, id: u32) -> Option<usize> {
        sim.crowd().walkers()[self.first_walker..].binary_search_by_key(&id, |walker| walker.id).ok()
    }

    /// Gives each of the game's walkers in a staged `sim` a fresh unit, for the caller to fill in.
    /// A shot is its place and the id of its slime.
    pub(crate) fn stage(&mut self, sim: &Sim, slimes_left: usize, shots: impl Iterator<Item = (Vec2, u32)>) {
        let (crowd, centre) = (sim.crowd(), self.castle.centre);
        self.first_walker = crowd.walkers().iter().take_while(|walker| walker.group < self.first_group).count();
        (self.workers_out, self.swordsmen) = (0, 0);
        self.units.clear();
        for walker in &crowd.walkers()[self.first_walker..] {
            let job = match walker.group.saturating_sub(self.first_group) {
                0 => Job::Worker { spot: centre, dug: 0.0 },
                1 => Job::Swordsman { post: centre },
                group => Job::Slime { kind: group - 2, strength: 1.0 },
            };
            self.enlist(Unit::new(job, 1.0, crowd.group_of(walker).radius));
        }
        let shot = |(position, id)| Some(Shot { position, target: self.unit_of(sim, id)?, damage: 0.0 });
        self.shots = shots.filter_map(shot).collect();
        self.expect_slimes(slimes_left);
    }
}
