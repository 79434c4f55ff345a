//! How many bodies, and how many of them on top of each other, a step can bear.

use glam::Vec2;

use super::{Crowd, Setup, Sim};
use crate::{
    motion::Mode,
    steering::{Circle, NeighbourGrid, Shape},
};

/// The most walkers in a level with a Rapier world, which takes about 3 kB for each.
const MOST_RAPIER_WALKERS: usize = 500_000;
/// The most overlapping pairs in a Rapier world, at about 2.4 kB each: a fixed allowance, and for
/// each body the three that it has in a packed crowd.
const RAPIER_PAIRS: usize = 100_000;
const RAPIER_PAIRS_EACH: usize = 3;
/// The most overlapping pairs without Rapier, where they take only time.
const SEPARATED_PAIRS: usize = 50_000_000;
/// Bodies whose overlaps are counted, to estimate those of all.
const SAMPLE: usize = 5000;

/// Why a step would take too much memory or time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Overload {
    #[error(
        "a level with anything in force mode can have at most {MOST_RAPIER_WALKERS} walkers; use `mode = \"kinematic\"`"
    )]
    Walkers,
    #[error("more than {limit} pairs of bodies start on top of each other; spread them over a larger area")]
    Heap {
        limit: usize,
        /// A body in the heap: its place among the cars and then the walkers.
        index: usize,
    },
}

fn weigh(cars: impl Iterator<Item = Shape>, crowd: &Crowd, uses_rapier: bool) -> Result<(), Overload> {
    let walkers = crowd.walkers().iter().map(|walker| Circle::new(walker.position, crowd.group_of(walker).radius));
    let circles: Vec<_> = cars.map(|car| Circle::new(car.centre, car.half.min_element())).chain(walkers).collect();
    let limit = if uses_rapier { RAPIER_PAIRS + RAPIER_PAIRS_EACH * circles.len() } else { SEPARATED_PAIRS };
    let (mut grid, stride, mut ends) = (NeighbourGrid::default(), circles.len().div_ceil(SAMPLE).max(1), 0);
    grid.rebuild(&circles, 0.0);
    for (index, me) in circles.iter().enumerate().step_by(stride) {
        // One huge body among many small ones must not stand for many huge ones, so each pair is counted from its smaller end.
        grid.near(me.position, Vec2::splat(me.radius), |other| {
            let radius = circles[other].radius;
            ends += stride * (usize::from(other != index && radius >= me.radius) + usize::from(radius > me.radius));
        });
        if ends / 2 > limit {
            return Err(Overload::Heap { limit, index });
        }
    }
    Ok(())
}

impl Setup {
    /// Whether its first step can be taken. Random traffic is left out, as it starts apart.
    pub(crate) fn check_load(&self) -> Result<(), Overload> {
        let cars = self.cars.iter().chain(self.player.iter().map(|player| &player.car)).map(|car| car.mode);
        let mut modes = cars
            .chain(self.traffic.iter().filter(|traffic| traffic.count > 0).map(|traffic| traffic.mode))
            .chain(self.crowds.iter().map(|crowd| crowd.group.mode));
        let uses_rapier = modes.any(|mode| mode == Mode::Force);
        if uses_rapier && self.crowds.iter().map(|crowd| crowd.count()).sum::<usize>() > MOST_RAPIER_WALKERS {
            return Err(Overload::Walkers);
        }
        weigh(self.cars.iter().map(|car| self.outline(car)), &self.crowd(0, 0), uses_rapier)
    }
}

impl Sim {
    /// Whether every body could be switched to `mode` where it is now.
    pub fn can_switch_to(&self, mode: Mode) -> bool {
        let (cars, uses_rapier) = (self.bodies.iter().map(|body| body.chassis.shape), mode == Mode::Force);
        let is_too_many = uses_rapier && self.crowd.walkers().len() > MOST_RAPIER_WALKERS;
        mode == Mode::Naive || !is_too_many && weigh(cars, &self.crowd, uses_rapier).is_ok()
    }
}
