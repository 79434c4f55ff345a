//! Letting every driver look and decide.

use glam::Vec2;
use rayon::prelude::*;

use super::{Body, Crowd, Event, Role, Sim};
use crate::{
    drivers::{Driver, Intent, Scratch, Seen, Signal, Sort, State, Surroundings},
    roads::Town,
    steering::{Circle, NeighbourGrid, Shape},
};

/// Metres across a cell of the grids that drivers search.
const CELL: f32 = 20.0;
/// Cars per task. Fewer than two tasks' worth are not shared between threads.
pub(super) const CARS_PER_TASK: usize = 256;

/// What one driver has decided, set aside until all have.
#[derive(Clone, Copy, Default)]
pub(super) struct Decision {
    intent: Intent,
    state: (State, Option<u32>),
    /// There only if it has thought in this step.
    laps: Option<u32>,
}

/// The simulation as drivers see it.
struct View<'a> {
    town: &'a Town,
    bodies: &'a [Body],
    signals: &'a [Signal],
    crowd: &'a Crowd,
    body_grid: &'a NeighbourGrid,
    walker_grid: &'a NeighbourGrid,
    player: Option<Seen>,
    player_is_spared: bool,
    asking_distance: f32,
}

impl Surroundings for View<'_> {
    fn town(&self) -> &Town {
        self.town
    }

    fn bodies_near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        self.body_grid.near(centre, extent, |id| found.push(self.bodies[id].seen(id as u32)));
        self.walker_grid.near(centre, extent, |index| {
            let walker = &self.crowd.walkers()[index];
            let shape = Shape::circle(walker.position, self.crowd.group_of(walker).radius);
            found.push(Seen { id: walker.id, sort: Sort::Person, is_player: false, shape, velocity: walker.velocity });
        });
    }

    fn signal(&self, id: u32) -> Option<&Signal> {
        self.signals.get(id as usize).filter(|_| self.player.is_none_or(|player| player.id != id))
    }

    fn player(&self) -> Option<&Seen> {
        self.player.as_ref()
    }

    fn asking_distance(&self) -> f32 {
        self.asking_distance
    }

    fn player_is_spared(&self) -> bool {
        self.player_is_spared
    }
}

impl Sim {
    fn surroundings(&self) -> impl Surroundings + '_ {
        let Self { town, bodies, signals, crowd, body_grid, walker_grid, .. } = self;
        let player = self.player().map(|(id, body)| body.seen(id));
        View {
            town,
            bodies,
            signals,
            crowd,
            body_grid,
            walker_grid,
            player,
            player_is_spared: self.player_spared_for() > 0.0,
            asking_distance: self.asking_distance,
        }
    }

    pub(super) fn note_asking_distance(&mut self) {
        let cars = self.bodies.iter().filter(|body| body.role == Role::Car);
        self.asking_distance = cars.map(|body| self.profile_of(body).reach_at_junctions()).fold(0.0, f32::max);
    }

    pub(super) fn index_bodies(&mut self) {
        // Walkers are indexed only for the sake of cars and the player.
        if self.bodies.is_empty() {
            return;
        }
        let circles = &mut self.work.circles;
        circles.clear();
        circles.extend(self.bodies.iter().map(|body| Circle::new(body.position(), body.chassis.shape.radius())));
        self.body_grid.rebuild(circles, CELL);
        circles.clear();
        circles.extend(
            self.crowd.walkers().iter().map(|walker| Circle::new(walker.position, self.crowd.group_of(walker).radius)),
        );
        self.walker_grid.rebuild(circles, CELL / 4.0);
    }

    /// Every driver decides from the same, unchanged world, so their order and threads do not matter.
    pub(super) fn decide(&mut self) {
        let (mut drivers, mut work) = (std::mem::take(&mut self.drivers), std::mem::take(&mut self.work));
        let count = drivers.len() - usize::from(self.player.as_ref().is_some_and(|player| !player.on_autopilot));
        work.decisions.resize(count, Decision::default());
        {
            let (world, clock) = (self.surroundings(), self.clock());
            let task =
                |scratch: &mut Scratch, (task, (drivers, decisions)): (usize, (&mut [Driver], &mut [Decision]))| {
                    for ((driver, decision), id) in drivers.iter_mut().zip(decisions).zip(task * CARS_PER_TASK..) {
                        let body = &self.bodies[id];
                        let intent =
                            driver.decide(&body.seen(id as u32), self.profile_of(body), &world, clock, scratch);
                        *decision =
                            Decision { intent, state: driver.state(), laps: driver.has_news().then(|| driver.laps()) };
                    }
                };
            if count < 2 * CARS_PER_TASK {
                task(&mut work.thinking, (0, (&mut drivers, &mut work.decisions)));
            } else {
                let tasks = drivers.par_chunks_mut(CARS_PER_TASK).zip(work.decisions.par_chunks_mut(CARS_PER_TASK));
                tasks.enumerate().for_each_init(Scratch::default, task);
            }
        }
        for (id, (decision, body)) in work.decisions.iter().zip(&mut self.bodies).enumerate() {
            (body.intent, (body.state, body.waits_for)) = (decision.intent, decision.state);
            let Some(laps) = decision.laps else { continue };
            self.signals[id].clone_from(drivers[id].signal());
            if std::mem::replace(&mut body.laps, laps) < laps {
                self.events.push(Event::Lap(id as u32));
            }
        }
        (self.drivers, self.work) = (drivers, work);
    }
}
