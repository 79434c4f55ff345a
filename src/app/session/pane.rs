//! One run, and what the window remembers about it.

use std::collections::VecDeque;

use glam::Vec2;

use crate::{
    app::draw::Effects,
    drivers::Look,
    lab::{Meter, Metric},
    round::{Input, Onlooker, Recording, Round, Timeline},
    sim::{Event, Role, Sim},
};

/// Seconds that the inspector's plots go back.
const HISTORY_TIME: f64 = 10.0;
const LAPS_SHOWN: usize = 5;

/// The inspected body at one moment.
#[derive(Clone, Copy)]
pub struct Reading {
    pub time: f64,
    /// In m/s and newtons.
    pub speed: f32,
    pub force: f32,
}

/// The laps of the first car that has a looped route, unless it has stops or is a bus.
#[derive(Clone)]
pub struct Laps {
    pub car: u32,
    /// When the present lap began, unless the car has not yet reached the line.
    pub started: Option<f64>,
    /// Number, seconds and corner speed in m/s; the newest first.
    pub done: VecDeque<(u32, f64, Option<f64>)>,
    meter: Meter,
}

/// What is counted of a run. Winding the run back winds this back too.
#[derive(Clone)]
pub struct Board {
    pub laps: Option<Laps>,
    /// While comparing: the figures, and the second from which they count.
    pub figures: Option<(Meter, f64)>,
}

impl Board {
    fn new(round: &Round) -> Self {
        let sim = round.sim();
        let is_bus = |id: u32| {
            round
                .level()
                .setup
                .cars
                .get(id as usize)
                .is_some_and(|car| car.wait > 0.0 || sim.profiles()[car.profile].1.look == Look::Bus)
        };
        let laps_round = |id: &u32| {
            sim.bodies()[*id as usize].role == Role::Car
                && sim.errand(*id).is_some_and(|errand| errand.looped)
                && !is_bus(*id)
        };
        let laps = (0..sim.bodies().len() as u32).find(laps_round).map(|car| Laps {
            car,
            started: None,
            done: VecDeque::new(),
            meter: Meter::new(sim),
        });
        Self { laps, figures: None }
    }
}

impl Onlooker for Board {
    fn observe(&mut self, round: &Round) {
        self.figures.iter_mut().for_each(|(meter, _)| meter.observe(round.sim()));
        self.laps.iter_mut().for_each(|laps| laps.observe(round.sim()));
    }
}

pub struct Pane {
    pub timeline: Timeline<Board>,
    pub effects: Effects,
    pub history: VecDeque<Reading>,
}

impl Pane {
    /// `future` is a recording of `round`, to be played.
    pub fn new(round: Round, future: Option<Recording>) -> Self {
        let timeline = match future {
            Some(recording) => Timeline::replaying(round, recording, Board::new),
            None => Timeline::watched(round, Board::new),
        };
        Self { timeline, effects: Effects::default(), history: VecDeque::new() }
    }

    pub fn round(&self) -> &Round {
        self.timeline.round()
    }

    pub fn board(&self) -> &Board {
        self.timeline.onlooker()
    }

    /// Starts the figures afresh, or stops keeping them.
    pub(super) fn measure(&mut self, is_measured: bool) {
        let figures = is_measured.then(|| (Meter::new(self.round().sim()), self.round().sim().time()));
        self.timeline.brief(|board| board.figures = figures);
    }

    /// Takes a step; with no `input`, the one that its timeline holds. Effects are made only within `extent` of `centre`.
    pub(super) fn step(
        &mut self,
        input: Option<&Input>,
        selected: Option<u32>,
        (centre, extent): (Vec2, Vec2),
        keeps_trails: bool,
    ) {
        match input {
            Some(input) => self.timeline.step(input),
            None => self.timeline.play(),
        }
        let (round, sim) = (self.timeline.round(), self.timeline.round().sim());
        self.effects.observe(round, centre, extent, keeps_trails);
        self.history.extend(selected.and_then(|id| reading(sim, id)));
        while self.history.pop_front_if(|old| old.time < sim.time() - HISTORY_TIME).is_some() {}
    }

    /// Drops what belonged to the time that has just been left.
    pub(super) fn forget(&mut self) {
        self.effects = Effects::default();
        self.history.clear();
    }
}

fn reading(sim: &Sim, id: u32) -> Option<Reading> {
    let view = sim.inspect(id)?;
    Some(Reading { time: sim.time(), speed: view.velocity.length(), force: view.force.length() })
}

impl Laps {
    fn observe(&mut self, sim: &Sim) {
        self.meter.observe(sim);
        if !sim.events().contains(&Event::Lap(self.car)) {
            return;
        }
        if let Some(started) = self.started.replace(sim.time()) {
            let profile = &sim.profiles()[sim.bodies()[self.car as usize].profile].0;
            let corner_speed = self.meter.figures().get(profile).and_then(|figures| figures.get(Metric::CornerSpeed));
            self.done.push_front((self.done.front().map_or(1, |last| last.0 + 1), sim.time() - started, corner_speed));
            self.done.truncate(LAPS_SHOWN);
        }
        self.meter = Meter::new(sim);
    }
}
