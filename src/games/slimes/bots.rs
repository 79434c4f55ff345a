//! Scripted players for slime defence. They know only what is on the screen.

use super::{Item, SlimeDefence};
use crate::sim::Sim;

/// Metres beyond the furthest worker at which a slime makes a careful player call them home.
const ALARM: f32 = 9.0;

/// A way of spending gold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Bot {
    /// Buys nothing.
    Nothing,
    /// Only tower upgrades.
    Towers,
    /// Only swordsmen.
    Swordsmen,
    /// Workers and tower upgrades.
    WorkersTowers,
    /// Workers and swordsmen.
    WorkersSwordsmen,
    /// Workers first, then everything, calling home in time.
    Everything,
}

impl Bot {
    /// What it buys now, if anything: the cheapest thing on its list that it can afford.
    pub fn purchase(self, game: &SlimeDefence) -> Option<Item> {
        use Item::*;
        let list: &[Item] = match self {
            Bot::Nothing => &[],
            Bot::Towers => &[TowerRate, TowerPower],
            Bot::Swordsmen => &[Swordsman],
            Bot::WorkersTowers => &[Worker, TowerRate, TowerPower],
            Bot::WorkersSwordsmen => &[Worker, Swordsman],
            Bot::Everything => &[Worker, Swordsman, TowerRate, TowerPower],
        };
        // Workers pay for themselves, so they are worth more than their price.
        let appeal = |&(item, price): &(Item, u32)| if item == Worker { price / 2 } else { price };
        let (item, price) = list.iter().filter_map(|&item| Some((item, game.price(item)?))).min_by_key(appeal)?;
        (f64::from(price) <= game.gold).then_some(item)
    }

    /// Whether it wants the workers at home now.
    pub fn wants_home(self, game: &SlimeDefence, sim: &Sim) -> bool {
        let from_castle = |place: glam::Vec2| place.distance(game.castle.centre);
        let spots = game.rules.meadow.coin_spots.iter().map(|&spot| from_castle(sim.town().ground.tiles.world(spot)));
        let danger = spots.fold(0.0, f32::max) + ALARM;
        let mut units = game.units.iter().zip(&sim.crowd().walkers()[game.first_walker..]);
        self == Bot::Everything
            && game.wave > 3
            && units.any(|(unit, walker)| unit.kind_of_slime().is_some() && from_castle(walker.position) < danger)
    }
}
