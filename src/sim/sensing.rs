//! Letting every driver look and decide.
//!
//! All decide from the same, unchanged world, so their order and their threads do not matter.

use glam::Vec2;
use rayon::prelude::*;

use super::{Event, Role, Sim, index::Index};
use crate::{
    drivers::{Driver, Scratch, Seen, Signal, Surroundings},
    roads::Town,
};

/// Cars in one task of steering or of finding contacts, and in one of thinking, which is slower.
/// One task's worth is not shared between threads.
pub(super) const CARS_PER_TASK: usize = 1024;
pub(super) const THINKERS_PER_TASK: usize = 256;

/// The drivers of the cars and of the player, by id.
#[derive(Clone, Default)]
pub(super) struct Minds {
    pub drivers: Vec<Driver>,
    /// What each showed at the end of the last step.
    signals: Vec<Signal>,
    /// The laps of each that have been announced.
    laps: Vec<u32>,
    asking_distance: f32,
}

impl Minds {
    pub fn add(&mut self, driver: Driver) {
        self.drivers.push(driver);
        self.signals.push(Signal::default());
        self.laps.push(0);
    }
}

/// Where a driver is with its thinking in this step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Thought {
    #[default]
    NotDue,
    Due {
        profile: u32,
    },
    Done,
}

/// The simulation as drivers see it.
#[derive(Clone, Copy)]
struct View<'a> {
    town: &'a Town,
    index: &'a Index,
    signals: &'a [Signal],
    player: Option<&'a Seen>,
    player_is_spared: bool,
    asking_distance: f32,
}

impl Surroundings for View<'_> {
    fn town(&self) -> &Town {
        self.town
    }

    fn bodies_near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        self.index.near(centre, extent, found);
    }

    fn signal(&self, id: u32) -> Option<&Signal> {
        self.signals.get(id as usize).filter(|_| self.player.is_none_or(|player| player.id != id))
    }

    fn player(&self) -> Option<&Seen> {
        self.player
    }

    fn asking_distance(&self) -> f32 {
        self.asking_distance
    }

    fn player_is_spared(&self) -> bool {
        self.player_is_spared
    }
}

impl Sim {
    pub(super) fn note_asking_distance(&mut self) {
        let cars = self.bodies.iter().filter(|body| body.role == Role::Car);
        self.minds.asking_distance = cars.map(|body| self.profile_of(body).reach_at_junctions()).fold(0.0, f32::max);
    }

    /// Every driver steers. Then the bodies move, while those drivers whose turn it is think.
    pub(super) fn drive(&mut self) {
        let (mut minds, index) = (std::mem::take(&mut self.minds), std::mem::take(&mut self.index));
        let (mut thoughts, mut scratch) =
            (std::mem::take(&mut self.work.thoughts), std::mem::take(&mut self.work.scratch));
        let (town, profiles, clock) = (self.town.clone(), self.profiles.clone(), self.clock());
        let count = minds.drivers.len() - usize::from(self.player.as_ref().is_some_and(|player| !player.on_autopilot));
        thoughts.resize(count, Thought::NotDue);
        scratch.resize_with(count.div_ceil(THINKERS_PER_TASK), Scratch::default);
        let world = View {
            town: &town,
            index: &index,
            signals: &minds.signals,
            player: self.player.as_ref().map(|player| &index.bodies[player.id as usize]),
            player_is_spared: self.player_spared_for() > 0.0,
            asking_distance: minds.asking_distance,
        };

        let (drivers, bodies) = (&mut minds.drivers, &mut self.bodies);
        let tasks = (
            drivers.par_chunks_mut(CARS_PER_TASK),
            thoughts.par_chunks_mut(CARS_PER_TASK),
            bodies.par_chunks_mut(CARS_PER_TASK),
            &mut scratch,
        );
        tasks.into_par_iter().enumerate().for_each(|(task, (drivers, thoughts, bodies, scratch))| {
            let seen = &index.bodies[task * CARS_PER_TASK..];
            for (((driver, thought), body), me) in drivers.iter_mut().zip(thoughts).zip(bodies).zip(seen) {
                *thought = match driver.react(me, &profiles[body.profile].1, &world, clock, scratch) {
                    true => Thought::Due { profile: body.profile as u32 },
                    false if driver.has_news() => Thought::Done,
                    false => Thought::NotDue,
                };
                (body.intent, (body.state, body.waits_for)) = (driver.intent(), driver.state());
            }
        });

        let mut think = || {
            let tasks = (
                drivers.par_chunks_mut(THINKERS_PER_TASK),
                thoughts.par_chunks(THINKERS_PER_TASK),
                index.bodies.par_chunks(THINKERS_PER_TASK),
                &mut scratch,
            );
            tasks.into_par_iter().for_each(|(drivers, thoughts, seen, scratch)| {
                for ((driver, thought), me) in drivers.iter_mut().zip(thoughts).zip(seen) {
                    if let Thought::Due { profile } = *thought {
                        driver.reflect(me, &profiles[profile as usize].1, &world, clock, scratch);
                    }
                }
            });
        };
        if count > THINKERS_PER_TASK {
            rayon::join(|| self.move_bodies(), think);
        } else {
            think();
            self.move_bodies();
        }

        for (id, _) in thoughts.iter().enumerate().filter(|thought| *thought.1 != Thought::NotDue) {
            let driver = &minds.drivers[id];
            minds.signals[id].clone_from(driver.signal());
            if std::mem::replace(&mut minds.laps[id], driver.laps()) < driver.laps() {
                self.events.push(Event::Lap(id as u32));
            }
        }
        (self.minds, self.index, self.work.thoughts, self.work.scratch) = (minds, index, thoughts, scratch);
    }
}
