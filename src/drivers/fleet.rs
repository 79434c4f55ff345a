//! The drivers' part of a step, for any host: the sandbox, the Bevy plugin, or an engine of your own.

use std::borrow::BorrowMut;

use glam::Vec2;
use rayon::prelude::*;

use super::{Clock, Decision, Driver, Profile, Scratch, Seen, Signal, Snapshot, Surroundings, Tally, board::Board};
use crate::{
    quick::{both, prefetch, preparing},
    roads::{Build, Lights, RoadId, Town},
};

/// Cars in one task, and the most that are not worth sharing between threads.
const DRIVERS_PER_TASK: usize = 128;
const SMALL_FLEET: usize = 256;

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

impl News {
    fn between(before: Tally, now: Tally) -> impl Iterator<Item = Self> {
        let changes = [
            (Self::Lap, now.laps > before.laps),
            (Self::RanRedLight, now.red_lights_run > before.red_lights_run),
            (Self::Overtook, now.overtakes > before.overtakes),
        ];
        changes.into_iter().filter(|change| change.1).map(|change| change.0)
    }
}

/// Where a driver is with its thinking in this step.
#[derive(Clone, Copy, Default, PartialEq)]
enum Thought {
    #[default]
    NotDue,
    Due,
    Done,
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
        let known = found.len();
        self.host.snapshot().near(centre, extent, found);
        found[known..].iter().for_each(|seen| self.board.prefetch(seen.id));
    }
    fn signal(&self, id: u32) -> Option<&Signal> {
        self.board.signal(id)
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
        self.board.claimants_near(centre, extent, visit);
    }
}

impl Fleet {
    /// Whether so many drivers are worth sharing between threads.
    pub fn is_large(drivers: usize) -> bool {
        drivers > SMALL_FLEET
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
        if self.board.signal(id).is_some() {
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
        self.decide(drivers, host, clock, act);
        self.publish(drivers, &host.snapshot().bodies);
    }

    /// The same, except that what they have thought is yet to be [published](Self::publish).
    pub(crate) fn decide<D: BorrowMut<Driver> + Send>(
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
        let is_large = Self::is_large(count);
        let per_task = if is_large { DRIVERS_PER_TASK } else { SMALL_FLEET };
        self.thoughts.resize(count, Thought::NotDue);
        self.decisions.resize(count, Decision::default());
        self.scratch.resize_with(count.div_ceil(per_task), Scratch::default);
        let player = host.snapshot().player.map(|index| &cars[index]);
        let world = View { host, board: &self.board, player };

        let each = (
            drivers.par_chunks_mut(per_task),
            self.thoughts.par_chunks_mut(per_task),
            self.decisions.par_chunks_mut(per_task),
            &mut self.scratch,
        );
        each.into_par_iter().enumerate().for_each(|(task, (drivers, thoughts, decisions, scratch))| {
            for (((driver, thought), decision), index) in
                drivers.iter_mut().zip(thoughts).zip(decisions).zip(task * per_task..)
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

        let (thoughts, scratch) = (&self.thoughts, &mut self.scratch);
        let think = || {
            let each = (drivers.par_chunks_mut(per_task), thoughts.par_chunks(per_task), &mut *scratch);
            each.into_par_iter().enumerate().for_each(|(task, (drivers, thoughts, scratch))| {
                let all = drivers.iter_mut().zip(thoughts).zip(task * per_task..);
                let due = all.filter(|((_, thought), _)| **thought == Thought::Due);
                // First the driver, and a turn later what it points to.
                let due = preparing(due, is_large, |((driver, _), _)| prefetch::<Driver>((**driver).borrow()));
                let due = preparing(due, is_large, |((driver, _), index)| {
                    (**driver).borrow().prefetch();
                    prefetch(&cars[*index]);
                });
                for ((driver, _), index) in due {
                    driver.borrow_mut().reflect(&cars[index], host.profile(index), &world, clock, scratch);
                }
            });
        };
        both(is_large, || act(&self.decisions), think);
    }

    /// Posts the signal of each driver who has thought, and gathers the news.
    pub(crate) fn publish<D: BorrowMut<Driver>>(&mut self, drivers: &[D], cars: &[Seen]) {
        let Self { board, tallies, news, thoughts, .. } = self;
        let thinkers = (0..drivers.len()).filter(|&index| thoughts[index] != Thought::NotDue);
        let thinkers = preparing(thinkers, Self::is_large(drivers.len()), |&index| {
            prefetch(&drivers[index].borrow().mind);
            prefetch(&cars[index].id);
        });
        let mut thinkers = thinkers.map(|index| (drivers[index].borrow(), cars[index].id)).peekable();
        news.clear();
        while let Some((driver, id)) = thinkers.next() {
            if let Some(&(next, next_id)) = thinkers.peek() {
                prefetch(next.signal());
                prefetch(&next.mind.tally);
                board.prefetch(next_id);
            }
            board.post(id, Some(driver.signal()));
            tallies.resize(tallies.len().max(id as usize + 1), Tally::default());
            let before = std::mem::replace(&mut tallies[id as usize], driver.tally());
            news.extend(News::between(before, driver.tally()).map(|news| (id, news)));
        }
        board.sort_claims();
    }
}
