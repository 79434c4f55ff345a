//! The Rapier worlds behind force mode.
//!
//! Few bodies touch anything in any one step. Those that may are in the *close* world, with their
//! colliders and the walls. The rest are in *open* worlds, without colliders, which step side by
//! side and take no substeps for anybody's crash. A body moves between the two with its pose and velocity.

use rapier2d::prelude::RigidBodyHandle;

use super::world::{Make, World};
use crate::map::Ground;

/// Bodies in one open world: few enough for Rapier's passes over them to stay in the cache.
pub(crate) const BODIES_PER_WORLD: usize = 256;

/// Names a world. Open ones are numbered, apart for cars and for walkers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Close,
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
    /// It keeps this while it is in the close world, so that the bodies of an open one stay in the order of their ids.
    open: Option<(Home, RigidBodyHandle)>,
    close: Option<RigidBodyHandle>,
}

impl Seat {
    #[inline]
    fn taken(self) -> Option<(Home, RigidBodyHandle)> {
        self.close.map(|handle| (Home::Close, handle)).or(self.open)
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

    /// Its handle, if the close world does.
    #[inline]
    pub fn close(self) -> Option<RigidBodyHandle> {
        self.close
    }
}

#[derive(Clone)]
pub(crate) struct Physics {
    pub close: World,
    pub cars: Vec<World>,
    pub walkers: Vec<World>,
}

impl Physics {
    /// Holds the walls and obstacles of `ground`, and none yet of about so many `bodies`.
    pub fn new(ground: &Ground, bodies: usize) -> Self {
        Self { close: World::with_solids(ground, bodies), cars: Vec::new(), walkers: Vec::new() }
    }

    fn world(&mut self, home: Home) -> &mut World {
        let (worlds, number) = match home {
            Home::Close => return &mut self.close,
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
        open.into_iter().for_each(|(home, handle)| self.world(home).remove(handle));
        close.into_iter().for_each(|handle| self.close.remove(handle));
    }

    /// Moves the body in `seat` to `home`, or out of Rapier, unless it is there already.
    #[inline]
    pub fn seat(&mut self, seat: &mut Seat, home: Option<Home>, make: impl FnOnce() -> Make) {
        match (home, seat.open) {
            _ if home == seat.home() => {}
            (Some(Home::Close), open) => {
                open.into_iter().for_each(|(home, handle)| self.world(home).suspend(handle));
                seat.close = Some(self.close.insert(&make(), true));
            }
            (Some(home), Some((kept, handle))) if home == kept => {
                seat.close.take().into_iter().for_each(|handle| self.close.remove(handle));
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
        self.cars.iter().chain(&self.walkers).chain([&self.close]).map(World::bodies).sum()
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        const BODY_BYTES: usize = 500;
        const COLLIDER_BYTES: usize = 1500;
        (self.bodies() + self.close.bodies()) * BODY_BYTES + self.close.colliders() * COLLIDER_BYTES
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::{
        motion::{Chassis, Material},
        steering::Shape,
    };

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
        let moved = path(|step| if step % 7 < 3 { Home::Close } else { Home::Cars(2) });
        assert!(stayed.shape.centre.x > 5.0 && stayed.spin > 0.5, "{stayed:?}");
        assert!(stayed.shape.centre.distance(moved.shape.centre) < 1e-4 && (stayed.spin - moved.spin).abs() < 1e-5);
    }
}
