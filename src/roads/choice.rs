//! Which way a wandering car goes next.

use glam::IVec2;
use rand::{Rng, RngExt};

use super::{Lane, NodeMap};

impl NodeMap {
    /// A random step onward from the end of `lane`, among those that `allowed` accepts. It never
    /// turns back, so there is none at a dead end.
    ///
    /// On streets every way is as likely as any other, except that few cars try a dead end. On wide
    /// roads and squares, where every tile has eight, cars favour those that a driver would take.
    pub fn wander(&self, lane: &Lane, allowed: impl Fn(IVec2) -> bool, rng: &mut impl Rng) -> Option<IVec2> {
        let (tile, last) = (lane.stops.last()?.tile, lane.stops.len() - 1);
        let came = if last > 0 { [last - 1, last].map(|stop| lane.step_into(stop)) } else { [IVec2::ZERO; 2] };
        let mut options = [(IVec2::ZERO, 0.0); 8];
        let (mut count, mut total) = (0, 0.0);
        for step in self.steps(tile).filter(|&step| step != -came[1] && allowed(step)) {
            let circles = self.is_wide(tile) && lane.stops.iter().any(|stop| stop.tile == tile + step);
            total += self.appeal(tile, came, step) * if circles { 1e-7 } else { 1.0 };
            options[count] = (step, total);
            count += 1;
        }
        // No number is drawn where there is no choice, so a car's turns do not depend on the length of streets.
        let drawn = if count > 1 { rng.random::<f32>() * total } else { 0.0 };
        options[..count].iter().find(|option| drawn <= option.1).map(|option| option.0)
    }

    fn appeal(&self, tile: IVec2, [earlier, came]: [IVec2; 2], step: IVec2) -> f32 {
        let leads_somewhere = match (self.is_dead_end(tile, step), self.is_dead_end(tile, -came)) {
            (false, _) => 1.0,
            (true, false) if self.is_wide(tile) => 0.01,
            (true, false) => 0.15,
            (true, true) => 1e-9,
        };
        if !self.is_wide(tile) {
            return leads_somewhere;
        }
        let next = tile + step;
        let runs_on =
            !self.is_wide(next) || self.has_link(next, step) && (step == came || self.has_link(next + step, step));
        let factors = [
            (step == came, 3.0),
            (step.dot(came) < 0, 1e-6),
            (step.x != 0 && step.y != 0, 0.002),
            (!runs_on, 0.01),
            // Leaving by a street is how a car gets out of a square.
            (!self.is_wide(next), 12.0),
            // Two right turns in a row are tighter than a car can drive.
            (earlier.perp_dot(came) > 0 && came.perp_dot(step) > 0, 1e-7),
            (self.is_wrong_side(tile, step) && self.is_wrong_side(next, step), 0.01),
        ];
        factors.into_iter().filter(|factor| factor.0).map(|factor| factor.1).product::<f32>() * leads_somewhere
    }

    /// Whether this link runs along the left edge of a wide road, where oncoming traffic belongs.
    pub fn is_wrong_side(&self, tile: IVec2, step: IVec2) -> bool {
        // Rows run downwards, so this is the right-hand side.
        let right = step.perp();
        let runs_beside = |side| self.has_link(tile, side) && self.has_link(tile + side, step);
        runs_beside(right) && !runs_beside(-right)
    }
}
