//! When and where slimes come.

use std::f32::consts::TAU;

use glam::Vec2;
use rand::RngExt;

use super::{Job, SlimeDefence};
use crate::{games::News, sim::Sim};

/// The most slimes that can be waiting, so that a level with huge waves stays within memory.
const LONGEST_QUEUE: usize = 100_000;

/// A slime that has not come in yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// Simulated seconds.
    due: f64,
    kind: u16,
    /// What its kind's health and bite are multiplied by.
    strength: f32,
    /// In radians from the castle.
    bearing: f32,
}

impl SlimeDefence {
    /// The gold that waiting for the next wave would bring, unless there are still slimes to fight.
    pub fn gold_for_calling_wave(&self) -> Option<u32> {
        let income = if self.home { 0.0 } else { self.rules.meadow.taxes + self.workers_income() };
        (self.slimes_left() == 0).then_some((income * self.next_wave_in) as u32)
    }

    /// Skips the wait for the next wave, at no loss of gold or of healing. The error says why not, for the player to read.
    pub fn call_wave(&mut self) -> Result<(), &'static str> {
        // The score is the wave, so calling one after another would win any medal.
        self.gold += f64::from(self.gold_for_calling_wave().ok_or("Beat this wave first")?);
        let healed = self.rules.swordsman.healing * std::mem::take(&mut self.next_wave_in);
        for unit in self.units.iter_mut().filter(|unit| matches!(unit.job, Job::Swordsman { .. })) {
            unit.health = (unit.health + healed).min(unit.full_health);
        }
        Ok(())
    }

    pub(super) fn bring_waves(&mut self, sim: &mut Sim, news: &mut News) {
        self.next_wave_in -= sim.clock().dt;
        if self.next_wave_in <= 0.0 {
            self.next_wave_in += self.rules.meadow.wave_time;
            self.wave += 1;
            self.queue_wave(sim.time());
            news.say(format!("Wave {}", self.wave));
        }
        // Room is kept for everyone whom the player could still buy or let out.
        let kept = 1 + self.towers.len() + (self.rules.worker.most + self.rules.swordsman.most) as usize;
        let room = (self.rules.meadow.max_bodies as usize).saturating_sub(kept).max(1);
        while self.slimes_left() - self.waiting.len() < room
            && let Some(Arrival { kind, strength, bearing, .. }) =
                self.waiting.pop_front_if(|next| next.due <= sim.time())
        {
            let place = self.castle.centre + Vec2::from_angle(bearing) * self.rules.meadow.spawn_radius;
            self.add(
                sim,
                Job::Slime { kind, strength },
                self.rules.kinds[usize::from(kind)].1.health * strength,
                place,
            );
        }
    }

    /// Makes [`slimes_left`](Self::slimes_left) this many. Any that are added to the queue are of the first kind.
    pub(super) fn expect_slimes(&mut self, count: usize) {
        let waiting = count.saturating_sub(self.slimes_left() - self.waiting.len()).min(LONGEST_QUEUE);
        let rng = &mut self.rng;
        self.waiting.resize_with(waiting, || Arrival {
            due: 0.0,
            kind: 0,
            strength: 1.0,
            bearing: rng.random_range(0.0..TAU),
        });
    }

    /// A wave comes from two sides, and its size varies a little.
    fn queue_wave(&mut self, now: f64) {
        let sides: [f32; 2] = [(); 2].map(|()| self.rng.random_range(0.0..TAU));
        let mut wave = Vec::new();
        for (index, (_, kind)) in (0..).zip(&self.rules.kinds) {
            let Some(age) = self.wave.checked_sub(kind.from_wave) else { continue };
            let count = (kind.count + kind.count_step * age as f32) * self.rng.random_range(0.85..1.15)
                + self.rng.random::<f32>();
            for _ in 0..(count as usize).min(LONGEST_QUEUE.saturating_sub(self.waiting.len() + wave.len())) {
                wave.push(Arrival {
                    due: now + f64::from(self.rng.random::<f32>() * self.rules.meadow.wave_length),
                    kind: index,
                    strength: kind.growth.powi(age as i32).min(1e9),
                    bearing: sides[usize::from(self.rng.random::<bool>())] + self.rng.random_range(-0.6..0.6),
                });
            }
        }
        wave.sort_by(|a, b| a.due.total_cmp(&b.due));
        self.waiting.extend(wave);
    }
}
