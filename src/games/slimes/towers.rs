//! Towers and their shots.

use glam::Vec2;

use super::SlimeDefence;
use crate::{
    sim::Sim,
    steering::{WalkOptions, steer_towards},
};

/// A bolt on its way to a slime. It never misses.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// In metres.
    pub position: Vec2,
    /// The index of its slime among the units.
    pub target: usize,
    pub(super) damage: f32,
}

impl SlimeDefence {
    /// Shots a second from each tower.
    pub fn tower_rate(&self) -> f32 {
        let towers = &self.rules.towers;
        let boost = if self.home { towers.home_boost * self.sheltered as f32 } else { 0.0 };
        (towers.rate + towers.rate_step * self.rate_level as f32) * (1.0 + boost)
    }

    /// What one shot does.
    pub fn tower_damage(&self) -> f32 {
        self.rules.towers.damage + self.rules.towers.damage_step * self.power_level as f32
    }

    pub(super) fn shoot(&mut self, sim: &Sim) {
        let (dt, rate, damage) = (sim.clock().dt, self.tower_rate(), self.tower_damage());
        let (walkers, range) = (&sim.crowd().walkers()[self.first_walker..], self.rules.towers.range);
        for (place, reloaded) in &mut self.towers {
            *reloaded += rate * dt;
            if *reloaded < 1.0 {
                continue;
            }
            // Thick hides are what towers are for, and a slime that is as good as dead is left alone.
            let worth_it = self.units.iter().zip(walkers).enumerate().filter_map(|(index, (unit, walker))| {
                let hide = self.rules.kinds[usize::from(unit.kind_of_slime()?)].1.hide;
                let apart = walker.position.distance_squared(*place);
                (apart < range * range && unit.health > unit.incoming)
                    .then_some((apart - hide * 2.0 * range * range, index))
            });
            match worth_it.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, target)) => {
                    self.units[target].incoming += damage;
                    self.shots.push(Shot { position: *place, target, damage });
                    *reloaded = (*reloaded - 1.0).min(1.0);
                }
                // Looking again in a moment is as good as looking at every step.
                None => *reloaded = 1.0 - rate * 0.2,
            }
        }
        let flight = WalkOptions { speed: self.rules.towers.shot_speed, ..WalkOptions::default() };
        for shot in self
            .shots
            .extract_if(.., |shot| steer_towards(&mut shot.position, walkers[shot.target].position, dt, flight))
        {
            self.units[shot.target].incoming -= shot.damage;
            self.units[shot.target].hurt(shot.damage);
        }
    }
}
