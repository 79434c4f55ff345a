//! The Rapier worlds behind force mode.
//!
//! Few bodies touch anything in any one step. Those that may are in the *close* world, with their
//! colliders and the walls. The rest are in *open* worlds, without colliders, which step side by
//! side and take no substeps for anybody's crash. Among many close bodies, the fast ones and whatever they may
//! hit have a *fast* world to themselves. A body moves between worlds with its pose and velocity.

use rapier2d::prelude::RigidBodyHandle;

use super::{
    scenery::Scenery,
    world::{Make, World},
};
use crate::{map::Ground, steering::Shape};

/// Bodies in one open world: few enough for Rapier's passes over them to stay in the cache.
pub(crate) const BODIES_PER_WORLD: usize = 256;

/// Names a world. Open ones are numbered, apart for cars and for walkers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Close,
    Fast,
    Cars(u16),
    Walkers(u16),
}

impl Home {
    /// The open world of the car or player with this id.
    pub fn of_car(id: usize) -> Self {
        Self::Cars((id / BODIES_PER_WORLD) as u16)
    }

    /// The open world of the walker at this index.
    pub fn of_walker(index: usize) -> Self {
        Self::Walkers((index / BODIES_PER_WORLD) as u16)
    }
}

/// Where a body is in Rapier, if anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seat {
    /// It keeps this while it has a collider, so that the bodies of an open one stay in the order of their ids.
    open: Option<(Home, RigidBodyHandle)>,
    /// In the close or the fast world.
    close: Option<(Home, RigidBodyHandle)>,
}

impl Seat {
    #[inline]
    fn taken(self) -> Option<(Home, RigidBodyHandle)> {
        self.close.or(self.open)
    }

    /// The world that moves it.
    #[inline]
    pub fn home(self) -> Option<Home> {
        self.taken().map(|taken| taken.0)
    }

    /// Its handle, if an open world moves it.
    #[inline]
    pub fn open(self) -> Option<RigidBodyHandle> {
        self.open.filter(|_| self.close.is_none()).map(|open| open.1)
    }

    /// Its handle, if a world with colliders does.
    #[inline]
    pub fn close(self) -> Option<RigidBodyHandle> {
        self.close.map(|close| close.1)
    }
}

#[derive(Clone)]
pub(crate) struct Physics {
    close: World,
    fast: World,
    /// The solids of the fast world.
    scenery: Scenery,
    pub cars: Vec<World>,
    pub walkers: Vec<World>,
}

impl Physics {
    /// Holds the walls and obstacles of `ground`, and none yet of about so many `bodies`.
    pub fn new(ground: &Ground, bodies: usize) -> Self {
        let (close, fast) = (World::with_solids(ground, bodies), World::default());
        Self { close, fast, scenery: Scenery::default(), cars: Vec::new(), walkers: Vec::new() }
    }

    /// Gives the fast world the solids of `ground` that reach into some `areas`. If it `tidies`, the others go.
    pub fn furnish_fast_world(&mut self, ground: &Ground, areas: impl Iterator<Item = Shape>, tidies: bool) {
        self.scenery.set_up(&mut self.fast, ground, areas, tidies);
    }

    pub fn world(&mut self, home: Home) -> &mut World {
        let (worlds, number) = match home {
            Home::Close => return &mut self.close,
            Home::Fast => return &mut self.fast,
            Home::Cars(number) => (&mut self.cars, usize::from(number)),
            Home::Walkers(number) => (&mut self.walkers, usize::from(number)),
        };
        worlds.resize_with(worlds.len().max(number + 1), World::default);
        &mut worlds[number]
    }

    /// The world and the handle of the body in `seat`.
    pub fn find(&mut self, seat: Seat) -> Option<(&mut World, RigidBodyHandle)> {
        seat.taken().map(|(home, handle)| (self.world(home), handle))
    }

    /// Takes out the body in `seat`.
    pub fn unseat(&mut self, seat: &mut Seat) {
        let Seat { open, close } = std::mem::take(seat);
        open.into_iter().chain(close).for_each(|(home, handle)| self.world(home).remove(handle));
    }

    /// Moves the body in `seat` to `home`, or out of Rapier, unless it is there already.
    #[inline]
    pub fn seat(&mut self, seat: &mut Seat, home: Option<Home>, make: impl FnOnce() -> Make) {
        match (home, seat.open) {
            _ if home == seat.home() => {}
            (Some(home @ (Home::Close | Home::Fast)), open) => {
                match seat.close {
                    Some((left, handle)) => self.world(left).remove(handle),
                    None => open.into_iter().for_each(|(left, handle)| self.world(left).suspend(handle)),
                }
                seat.close = Some((home, self.world(home).insert(&make(), true)));
            }
            (Some(home), Some((kept, handle))) if home == kept => {
                seat.close.take().into_iter().for_each(|(left, handle)| self.world(left).remove(handle));
                self.world(home).resume(handle, &make().chassis);
            }
            _ => {
                self.unseat(seat);
                seat.open = home.map(|home| (home, self.world(home).insert(&make(), false)));
            }
        }
    }

    /// How many bodies there are in all worlds.
    pub fn bodies(&self) -> usize {
        self.cars.iter().chain(&self.walkers).chain([&self.close, &self.fast]).map(World::bodies).sum()
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        const BODY_BYTES: usize = 500;
        const COLLIDER_BYTES: usize = 1500;
        let with_colliders = |world: &World| world.bodies() * BODY_BYTES + world.colliders() * COLLIDER_BYTES;
        self.bodies() * BODY_BYTES + with_colliders(&self.close) + with_colliders(&self.fast)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::motion::{Chassis, Material};

    #[test]
    fn a_pushed_body_takes_the_same_path_whichever_worlds_it_passes_through() {
        let path = |home_at: fn(u8) -> Home| {
            let shape = Shape::rectangle(Vec2::ONE, Vec2::X, Vec2::new(4.0, 2.0));
            let mut chassis = Chassis { shape, velocity: Vec2::X, spin: 0.0 };
            let (mut physics, mut seat) = (Physics::new(&Ground::default(), 1), Seat::default());
            for step in 0..120 {
                let material = Some(Material { mass: 900.0, bounce: 0.2 });
                physics.seat(&mut seat, Some(home_at(step)), || Make { chassis, material, is_walker: false });
                let (world, handle) = physics.find(seat).unwrap();
                world.push(handle, chassis.shape.axis * 3000.0, 700.0);
                world.step(1.0 / 60.0);
                world.read(handle, &mut chassis);
            }
            assert_eq!(physics.bodies(), 1);
            chassis
        };
        let stayed = path(|_| Home::Close);
        let moved = path(|step| {
            [Home::Close, Home::Fast, Home::Close, Home::Cars(2), Home::Fast, Home::Cars(2)][usize::from(step / 2 % 6)]
        });
        assert!(stayed.shape.centre.x > 5.0 && stayed.spin > 0.5, "{stayed:?}");
        assert!(stayed.shape.centre.distance(moved.shape.centre) < 1e-4 && (stayed.spin - moved.spin).abs() < 1e-5);
    }
}
