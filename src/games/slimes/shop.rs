//! What the player can do: buy things, and call the workers home.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Job, SlimeDefence};
use crate::sim::Sim;

/// Radians between one recruit's place and the next, which spreads any number of them evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Something in the shop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    /// Fetches gold.
    Worker,
    /// Hits every slime that he touches.
    Swordsman,
    /// Makes the towers shoot more often.
    TowerRate,
    /// Makes their shots hurt more.
    TowerPower,
}

impl SlimeDefence {
    /// How many the player has: living people, or upgrades.
    pub fn owned(&self, item: Item) -> u32 {
        match item {
            Item::Worker => self.workers_out + self.sheltered,
            Item::Swordsman => self.swordsmen,
            Item::TowerRate => self.rate_level,
            Item::TowerPower => self.power_level,
        }
    }

    /// The gold that the next one costs, unless there can be no more.
    pub fn price(&self, item: Item) -> Option<u32> {
        let (worker, swordsman, towers) = (&self.rules.worker, &self.rules.swordsman, &self.rules.towers);
        let (first, growth, most) = match item {
            Item::Worker => (worker.price, worker.price_growth, worker.most),
            Item::Swordsman => (swordsman.price, swordsman.price_growth, swordsman.most),
            Item::TowerRate => (towers.rate_price, towers.price_growth, u32::MAX),
            Item::TowerPower => (towers.power_price, towers.price_growth, u32::MAX),
        };
        (self.owned(item) < most).then(|| (first as f32 * growth.powi(self.owned(item) as i32)).round() as u32)
    }

    /// Buys one. The error says why not, for the player to read.
    pub fn buy(&mut self, item: Item, sim: &mut Sim) -> Result<(), &'static str> {
        let price = f64::from(self.price(item).ok_or("There is no room for more")?);
        if price > self.gold {
            return Err("Not enough gold");
        }
        self.gold -= price;
        match item {
            Item::Worker => self.sheltered += 1,
            Item::Swordsman => {
                let direction = self.next_gate();
                let post =
                    self.castle.centre + direction * (self.castle.half.x + self.rules.swordsman.guard_radius) / 2.0;
                self.add(
                    sim,
                    Job::Swordsman { post },
                    self.rules.swordsman.health,
                    self.castle.point(direction * self.castle.half.x),
                );
            }
            Item::TowerRate => self.rate_level += 1,
            Item::TowerPower => self.power_level += 1,
        }
        Ok(())
    }

    fn next_gate(&mut self) -> Vec2 {
        self.recruited += 1;
        Vec2::from_angle(self.recruited as f32 * GOLDEN_ANGLE)
    }

    /// Lets one sheltered worker out, towards the coin spot that has the fewest.
    pub(super) fn send_workers_out(&mut self, sim: &mut Sim) {
        if self.sheltered == 0 {
            return;
        }
        let diggers = |place: &Vec2| {
            self.units.iter().filter(|unit| matches!(unit.job, Job::Worker { spot, .. } if spot == *place)).count()
        };
        let spots = self.rules.meadow.coin_spots.iter().map(|&place| sim.town().ground.tiles.world(place));
        let Some(spot) = spots.min_by_key(diggers) else { return };
        let gate =
            self.castle.centre.move_towards(spot, self.castle.half.x) + self.next_gate() * self.rules.worker.radius;
        self.sheltered -= 1;
        self.add(sim, Job::Worker { spot, dug: 0.0 }, self.rules.worker.health, gate);
    }
}
