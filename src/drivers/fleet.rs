//! The drivers' part of a step, for any host: the sandbox, the Bevy plugin, or an engine of your own.

use std::borrow::BorrowMut;

use glam::Vec2;
use rayon::prelude::*;

use super::{Clock, Decision, Driver, Profile, Scratch, Seen, Signal, Snapshot, Surroundings, Tally};
use crate::{
    roads::{Build, Lights, RoadId, Town},
    steering::{Circle, NeighbourGrid},
};

/// Cars in one task of steering, and in one of thinking, which is slower. One task's worth is not shared between threads.
const STEERERS_PER_TASK: usize = 1024;
const THINKERS_PER_TASK: usize = 256;
/// Metres across a cell of the grid of claims.
const CLAIM_CELL: f32 = 60.0;
/// Marks the end of a road's list of cars.
const NOBODY: u32 = u32::MAX;

/// What a [`Fleet`] needs to know from its host.
pub trait Host: Sync {
    /// The tiles, obstacles and streets.
    fn town(&self) -> &Town;
    /// The traffic lights.
    fn lights(&self) -> &Lights;
    /// Where everything is.
    fn snapshot(&self) -> &Snapshot;
    /// The profile of the driver with this index.
    fn profile(&self, index: usize) -> &Profile;
    /// The name of the profile or crowd of the body with this id.
    fn name_of(&self, id: u32) -> &str;
    /// Whether hunters must leave the player alone for now.
    fn player_is_spared(&self) -> bool;
}

/// Something that a driver has just done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    /// It finished a lap of its looped route.
    Lap,
    /// It crossed a stop line at red, and entered the junction.
    RanRedLight,
    /// It pulled out to pass a moving car.
    Overtook,
}

/// Where a driver is with its thinking in this step.
#[derive(Clone, Copy, Default, PartialEq)]
enum Thought {
    #[default]
    NotDue,
    Due,
    Done,
}

/// What the drivers showed at the end of the last step, by id, and ways of finding them.
#[derive(Clone, Default)]
struct Board {
    signals: Vec<Option<Signal>>,
    /// For each road its first car, and for each car the next on the same road.
    first_on_road: Vec<u32>,
    next_on_road: Vec<u32>,
    /// By id: a circle round its claims, with no radius if it has none.
    claimed: Vec<Circle>,
    claims: NeighbourGrid,
    largest: Option<Build>,
    asking_distance: f32,
}

/// Steps any number of [`Driver`]s together. All decide from the same, unchanged world, so their
/// order and their threads do not matter.
#[derive(Clone, Default)]
pub struct Fleet {
    board: Board,
    /// By id: what has been announced.
    tallies: Vec<Tally>,
    news: Vec<(u32, News)>,
    /// Whether nobody has been dismissed since the last step.
    knows_all: bool,
    /// By driver, for the step that is being taken.
    thoughts: Vec<Thought>,
    decisions: Vec<Decision>,
    /// One for each task.
    scratch: Vec<Scratch>,
}

struct View<'a, H> {
    host: &'a H,
    board: &'a Board,
    player: Option<&'a Seen>,
}

impl<H: Host> Surroundings for View<'_, H> {
    fn town(&self) -> &Town {
        self.host.town()
    }
    fn bodies_near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        self.host.snapshot().near(centre, extent, found);
    }
    fn signal(&self, id: u32) -> Option<&Signal> {
        self.board.signals.get(id as usize)?.as_ref()
    }
    fn player(&self) -> Option<&Seen> {
        self.player
    }
    fn player_is_spared(&self) -> bool {
        self.host.player_is_spared()
    }
    fn asking_distance(&self) -> f32 {
        self.board.asking_distance
    }
    fn has_people(&self) -> bool {
        self.player.is_some() || !self.host.snapshot().walkers.is_empty()
    }
    fn has_walkers(&self) -> bool {
        !self.host.snapshot().walkers.is_empty()
    }
    fn is_claimed(&self, crosswalk: crate::roads::CrosswalkId) -> bool {
        self.host.snapshot().claimed_crosswalks.binary_search(&crosswalk).is_ok()
    }
    fn lights(&self) -> Option<&Lights> {
        Some(self.host.lights())
    }
    fn largest(&self) -> Option<Build> {
        self.board.largest
    }
    fn name_of(&self, id: u32) -> &str {
        self.host.name_of(id)
    }
    fn cars_on(&self, road: RoadId, visit: &mut dyn FnMut(u32, &Signal)) {
        self.board.cars_on(road).for_each(|id| self.signal(id).into_iter().for_each(|signal| visit(id, signal)));
    }
    fn claimants_near(&self, centre: Vec2, extent: Vec2, visit: &mut dyn FnMut(u32, &Signal)) {
        self.board
            .claims
            .near(centre, extent, |id| self.board.signals[id].iter().for_each(|signal| visit(id as u32, signal)));
    }
}

impl Board {
    fn cars_on(&self, road: RoadId) -> impl Iterator<Item = u32> {
        let present = |id: Option<&u32>| id.copied().filter(|&id| id != NOBODY);
        std::iter::successors(present(self.first_on_road.get(road.index())), move |&id| {
            present(self.next_on_road.get(id as usize))
        })
    }

    /// Shows `signal` for the car `id` in place of the one before.
    fn post(&mut self, id: u32, signal: Option<&Signal>) {
        let slot = id as usize;
        if slot >= self.signals.len() {
            self.signals.resize(slot + 1, None);
            self.next_on_road.resize(slot + 1, NOBODY);
            self.claimed.resize(slot + 1, Circle::new(Vec2::ZERO, 0.0));
        }
        let (before, now) = (self.signals[slot].as_ref().and_then(Signal::road), signal.and_then(Signal::road));
        if let Some(road) = before.filter(|_| before != now) {
            let ahead = self.cars_on(road).find(|&ahead| self.next_on_road[ahead as usize] == id);
            let next = self.next_on_road[slot];
            *ahead.map_or(&mut self.first_on_road[road.index()], |ahead| &mut self.next_on_road[ahead as usize]) = next;
        }
        if let Some(road) = now.filter(|_| before != now) {
            self.first_on_road.resize(self.first_on_road.len().max(road.index() + 1), NOBODY);
            self.next_on_road[slot] = std::mem::replace(&mut self.first_on_road[road.index()], id);
        }
        let bounds =
            signal.into_iter().flat_map(Signal::claims).map(|claim| claim.bounds).reduce(|one, other| one.with(other));
        self.claimed[slot] =
            bounds.map_or(Circle::new(Vec2::ZERO, 0.0), |it| Circle::new(it.centre(), it.extent().max_element()));
        match (&mut self.signals[slot], signal) {
            (Some(shown), Some(signal)) => shown.copy(signal),
            (shown, signal) => *shown = signal.cloned(),
        }
    }
}

impl Fleet {
    /// Whether so many drivers are worth sharing between threads.
    pub fn is_large(drivers: usize) -> bool {
        drivers > THINKERS_PER_TASK
    }

    /// Says what kinds of car there are, so that junctions keep room for the largest. Call it when they change.
    pub fn muster<'a>(&mut self, profiles: impl Iterator<Item = &'a Profile> + Clone) {
        let builds = profiles.clone().filter(|profile| profile.gives_way && profile.keeps_lane).map(Profile::build);
        let need = |build: &Build| build.sweep() - build.radius + build.radius / 4.0;
        self.board.largest = builds.max_by(|a, b| need(a).total_cmp(&need(b)));
        self.board.asking_distance = profiles.map(Profile::reach_at_junctions).fold(0.0, f32::max);
    }

    /// The car that needs the most room to turn. Stop lines are set back for it.
    pub fn largest(&self) -> Option<Build> {
        self.board.largest
    }

    /// Forgets the driver of the body with this id, who is gone or has given up the wheel.
    pub fn dismiss(&mut self, id: u32) {
        if self.board.signals.get(id as usize).is_some_and(Option::is_some) {
            self.board.post(id, None);
            self.knows_all = false;
        }
    }

    /// What the drivers did in the last step, with the ids of their cars.
    pub fn news(&self) -> &[(u32, News)] {
        &self.news
    }

    /// Every driver steers. Then the host moves the bodies by their decisions, in `act`, while the
    /// drivers whose turn it is think.
    pub fn step<D: BorrowMut<Driver> + Send>(
        &mut self,
        drivers: &mut [D],
        host: &impl Host,
        clock: Clock,
        act: impl FnOnce(&[Decision]) + Send,
    ) {
        let (cars, count) = (&host.snapshot().bodies, drivers.len());
        if !std::mem::replace(&mut self.knows_all, true) || count != self.thoughts.len() {
            // A new driver shows that its car has one, or others would take it for a wreck.
            drivers.iter().zip(cars).for_each(|(driver, car)| self.board.post(car.id, Some(driver.borrow().signal())));
        }
        self.thoughts.resize(count, Thought::NotDue);
        self.decisions.resize(count, Decision::default());
        self.scratch.resize_with(count.div_ceil(THINKERS_PER_TASK), Scratch::default);
        let world = View { host, board: &self.board, player: host.snapshot().player.map(|index| &cars[index]) };

        let each = (
            drivers.par_chunks_mut(STEERERS_PER_TASK),
            self.thoughts.par_chunks_mut(STEERERS_PER_TASK),
            self.decisions.par_chunks_mut(STEERERS_PER_TASK),
            &mut self.scratch,
        );
        each.into_par_iter().enumerate().for_each(|(task, (drivers, thoughts, decisions, scratch))| {
            for (((driver, thought), decision), index) in
                drivers.iter_mut().zip(thoughts).zip(decisions).zip(task * STEERERS_PER_TASK..)
            {
                let driver: &mut Driver = driver.borrow_mut();
                *thought = match driver.react(&cars[index], host.profile(index), &world, clock, scratch) {
                    true => Thought::Due,
                    false if driver.has_news() => Thought::Done,
                    false => Thought::NotDue,
                };
                *decision = *driver.decision();
            }
        });

        let mut think = || {
            let each = (
                drivers.par_chunks_mut(THINKERS_PER_TASK),
                self.thoughts.par_chunks(THINKERS_PER_TASK),
                &mut self.scratch,
            );
            each.into_par_iter().enumerate().for_each(|(task, (drivers, thoughts, scratch))| {
                let all = drivers.iter_mut().zip(thoughts).zip(task * THINKERS_PER_TASK..);
                for ((driver, _), index) in all.filter(|((_, thought), _)| **thought == Thought::Due) {
                    driver.borrow_mut().reflect(&cars[index], host.profile(index), &world, clock, scratch);
                }
            });
        };
        if Self::is_large(count) {
            rayon::join(|| act(&self.decisions), think);
        } else {
            think();
            act(&self.decisions);
        }
        self.publish(drivers, cars);
    }

    /// Shows what those who have thought have to show.
    fn publish<D: BorrowMut<Driver>>(&mut self, drivers: &[D], cars: &[Seen]) {
        self.news.clear();
        for index in (0..drivers.len()).filter(|&index| self.thoughts[index] != Thought::NotDue) {
            let (driver, id): (&Driver, _) = (drivers[index].borrow(), cars[index].id);
            self.board.post(id, Some(driver.signal()));
            self.tallies.resize(self.board.signals.len(), Tally::default());
            let (before, now) = (std::mem::replace(&mut self.tallies[id as usize], driver.tally()), driver.tally());
            let changes = [
                (News::Lap, now.laps > before.laps),
                (News::RanRedLight, now.red_lights_run > before.red_lights_run),
                (News::Overtook, now.overtakes > before.overtakes),
            ];
            self.news.extend(changes.into_iter().filter(|change| change.1).map(|change| (id, change.0)));
        }
        self.board.claims.rebuild(&self.board.claimed, CLAIM_CELL);
    }
}
