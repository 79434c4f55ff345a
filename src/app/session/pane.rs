//! One run, and what the window remembers about it.

use std::collections::VecDeque;

use glam::Vec2;

use super::{
    history::History,
    marks::{Marks, Scout},
};
use crate::{
    app::draw::Effects,
    drivers::Look,
    lab::{Meter, Metric},
    round::{Input, Onlooker, Recording, Round, Timeline},
    sim::{Event, Role, Sim},
};

const LAPS_SHOWN: usize = 5;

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
    pub marks: Marks,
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
        Self { laps, figures: None, marks: Marks::new(round) }
    }
}

impl Onlooker for Board {
    fn observe(&mut self, round: &Round) {
        self.figures.iter_mut().for_each(|(meter, _)| meter.observe(round.sim()));
        self.laps.iter_mut().for_each(|laps| laps.observe(round.sim()));
        self.marks.observe(round);
    }
}

pub struct Pane {
    pub timeline: Timeline<Board>,
    pub effects: Effects,
    pub history: History,
    scout: Option<Scout>,
}

impl Pane {
    /// `future` is a recording of `round`, to be played.
    pub fn new(round: Round, future: Option<Recording>) -> Self {
        let timeline = match future {
            Some(recording) => Timeline::replaying(round, recording, Board::new),
            None => Timeline::watched(round, Board::new),
        };
        let has_future = *timeline.range().end() > timeline.round().steps();
        let scout = has_future.then(|| Scout::new(timeline.round(), &timeline.onlooker().marks));
        Self { timeline, effects: Effects::default(), history: History::default(), scout }
    }

    pub fn round(&self) -> &Round {
        self.timeline.round()
    }

    pub fn board(&self) -> &Board {
        self.timeline.onlooker()
    }

    pub fn mode_name(&self) -> String {
        self.round().sim().mode().map_or("mixed".into(), |mode| mode.to_string())
    }

    /// Looks for marks in the part of its recording that is still to come, for as long as `has_time` says so.
    pub(super) fn look_ahead(&mut self, has_time: impl Fn() -> bool) {
        self.scout.take_if(|scout| scout.go_on(self.timeline.recording(), has_time));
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
            Some(input) => {
                self.scout = None;
                self.board().marks.forget_after(self.round().steps());
                self.timeline.step(input);
            }
            None => self.timeline.play(),
        }
        let round = self.timeline.round();
        self.effects.observe(round, centre, extent, keeps_trails);
        selected.into_iter().for_each(|id| self.history.observe(round, id));
    }

    /// Drops what belonged to the time that has just been left.
    pub(super) fn forget(&mut self) {
        self.effects = Effects::default();
    }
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
