//! One car's way through a turn, and where it has to wait so that others can take theirs.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, PoisonError, RwLock},
};

use glam::Vec2;

use super::{
    Build, Junction, LaneId, Line, RoadId, Town,
    curve::{self, Curve, Fit, LONGEST_LEAD},
};
use crate::steering::Shape;

/// Metres between a stop line and the junction, at the least.
const LINE_SETBACK: f32 = 0.5;
/// Metres between the nose of a waiting car and its line.
const NOSE_GAP: f32 = 0.4;
/// Metres that a turning car keeps from one that waits.
const PASSING_GAP: f32 = 0.5;
/// Metres from the middle of its lane beyond which a car has started to swing.
const SWUNG: f32 = 0.35;
/// The turns to so many of the nearest streets are the sharp ones, which may need room in this one.
const SHARP_TURNS: usize = 3;
/// Lengths of itself that a car needs behind the place at which it starts to turn round.
const TURNING_LENGTHS: f32 = 1.3;
/// Answers of one kind that are kept. Only long tuning of a car's size comes near it.
const MOST_KEPT: usize = 200_000;

/// The way of one build of car from the end of one lane to the start of another.
#[derive(Clone, Debug)]
pub struct Passage {
    curve: Arc<Curve>,
    /// From the junction that the curve was worked out for, to this one, in metres.
    shift: Vec2,
    /// Metres before the end of the first lane at which the car's centre waits.
    pub hold: f32,
    /// Metres into the next lane from which its centre is out of everybody's way.
    pub clear: f32,
    /// Where it has to turn round by going to and fro: the ground that it needs. The line then ends there.
    pub turning_space: Option<Shape>,
}

impl Passage {
    /// Metres before the end of the first lane at which its line starts, and into the next at which it ends.
    pub fn leads(&self) -> [f32; 2] {
        self.curve.leads
    }

    /// Metres of its line from the end of the first lane to the start of the next.
    pub fn length(&self) -> f32 {
        self.curve.line.length() - self.curve.leads[0] - self.curve.leads[1]
    }

    /// Whether the car gets through without a manoeuvre.
    pub fn fits(&self) -> bool {
        self.curve.fit == Fit::Clear
    }

    /// Adds its line to the end of `line`.
    pub fn extend(&self, line: &mut Line) {
        line.extend(&self.curve.line, 0.0..self.curve.line.length(), self.shift);
    }
}

/// The answers of a pure function, so that they do not depend on who asked first.
#[derive(Debug)]
struct Answers<Question, Answer>(RwLock<HashMap<Question, Answer>>);

impl<Question, Answer> Default for Answers<Question, Answer> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<Question: Hash + Eq, Answer: Clone> Answers<Question, Answer> {
    fn get(&self, question: Question, work_out: impl FnOnce() -> Answer) -> Answer {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&question).cloned();
        known.unwrap_or_else(|| {
            let answer = work_out();
            let mut answers = self.0.write().unwrap_or_else(PoisonError::into_inner);
            if answers.len() >= MOST_KEPT {
                answers.clear();
            }
            answers.insert(question, answer.clone());
            answer
        })
    }
}

/// What has been worked out for a town's model junctions. Turns are fitted when a car first takes them.
#[derive(Debug, Default)]
pub(super) struct Memory {
    curves: Answers<(LaneId, LaneId, [u32; 4]), Arc<Curve>>,
    depths: Answers<(LaneId, End, [u32; 4], u32), f32>,
    passages: Answers<(LaneId, LaneId, [[u32; 4]; 2]), Passage>,
}

/// One end of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum End {
    Start,
    Finish,
}

fn bits(build: &Build) -> [u32; 4] {
    [build.size.x, build.size.y, build.radius, build.turn_in].map(f32::to_bits)
}

impl Town {
    /// The way of a car of `build` from one lane to the next, in a town whose most unwieldy car is `largest`.
    pub fn passage(&self, from: LaneId, to: LaneId, build: &Build, largest: &Build) -> Passage {
        let own = self.junction_of(from, End::Finish);
        let shift = own.bounds.low - self.streets.junction(own.model).bounds.low;
        let [before, beyond] = [(from, End::Finish), (to, End::Start)]
            .map(|(lane, end)| self.off_crosswalk(lane, end) + build.size.x / 2.0);
        let (from, to) = (self.in_model(from, End::Finish), self.in_model(to, End::Start));
        let question = (from, to, [build, largest].map(bits));
        let passage = self.passages.passages.get(question, || self.new_passage(from, to, build, largest));
        let turning_space = passage.turning_space.map(|space| Shape { centre: space.centre + shift, ..space });
        let (hold, clear) = (passage.hold.max(before + NOSE_GAP), passage.clear.max(beyond));
        Passage { shift, turning_space, hold, clear, ..passage }
    }

    /// Whether a car of `build` gets from one lane to the next without a manoeuvre.
    pub fn fits(&self, from: LaneId, to: LaneId, build: &Build) -> bool {
        self.curve(self.in_model(from, End::Finish), self.in_model(to, End::Start), build).fit == Fit::Clear
    }

    /// Metres before the end of a lane at which a car of `width` has its stop line. That is further
    /// back where the `largest` car needs the room to turn, and before a crosswalk.
    pub fn stop_line(&self, lane: LaneId, width: f32, largest: &Build) -> f32 {
        let depth = self.depth(self.in_model(lane, End::Finish), End::Finish, largest, width);
        depth.max(LINE_SETBACK).max(self.off_crosswalk(lane, End::Finish))
    }

    /// Metres from one end of a lane beyond which a car keeps clear of the crosswalk there; 0 without one.
    fn off_crosswalk(&self, lane: LaneId, end: End) -> f32 {
        self.crosswalks().depth(lane.road, end).map_or(0.0, |depth| depth + LINE_SETBACK)
    }

    fn junction_of(&self, lane: LaneId, end: End) -> &Junction {
        let road = self.streets.road(lane.road);
        self.streets.junction(if end == End::Start { road.from } else { road.to })
    }

    /// The lane that is to the model junction what `lane` is to the one at its `end`.
    fn in_model(&self, lane: LaneId, end: End) -> LaneId {
        let own = self.junction_of(lane, end);
        let [own, model] =
            [own, self.streets.junction(own.model)].map(|it| if end == End::Start { &it.exits } else { &it.entries });
        LaneId {
            road: own.iter().zip(model).find(|pair| *pair.0 == lane.road).map_or(lane.road, |pair| *pair.1),
            ..lane
        }
    }

    fn curve(&self, from: LaneId, to: LaneId, build: &Build) -> Arc<Curve> {
        self.passages.curves.get((from, to, bits(build)), || {
            let curve = curve::fit(self, from, to, build);
            let is_back = self.streets.road(from.road).back == Some(to.road);
            Arc::new(if is_back && curve.fit != Fit::Clear { self.run_in(from, build) } else { curve })
        })
    }

    /// The line up to where a car starts to turn round by going to and fro. It has no lead into the next lane.
    fn run_in(&self, from: LaneId, build: &Build) -> Curve {
        let (lane, bounds) = (self.streets.lane(from), self.junction_of(from, End::Finish).bounds);
        let mouth = lane.end();
        let is_road = |metres: &u8| self.ground.tiles.at(mouth.after(f32::from(*metres) + 0.5).place).is_road();
        let free = (0..100).take_while(is_road).count() as f32;
        let depth = (free - build.sweep() - PASSING_GAP).min(mouth.sees(bounds.centre()).x).max(-lane.length() / 3.0);
        let lead = (-depth).max(0.0) + 0.1;
        let line =
            Line::straight(lane.at(lane.length() - lead).place, lane.at(lane.length() + depth.max(-lead + 0.1)).place);
        Curve { line, leads: [lead, 0.0], fit: Fit::TurnsRound }
    }

    fn turning_space(&self, from: LaneId, curve: &Curve, build: &Build) -> Option<Shape> {
        let (junction, stop) = (self.junction_of(from, End::Finish), curve.line.end());
        let mut bounds = junction.bounds;
        // Junctions keep their stop lines: a car seldom turns round in one, and has more room there.
        let behind = if junction.arms == 1 { TURNING_LENGTHS * build.size.x } else { 0.0 };
        let depth = self.streets.lane(from).end().sees(stop.place).x.min(0.0) - behind;
        let across = self.streets.road(from.road).back.into_iter().flat_map(|back| self.streets.lanes_of(back));
        across.for_each(|lane| bounds.cover(self.streets.lane(lane).at(-depth).place, 0.0));
        bounds.cover(self.streets.lane(from).end().after(depth).place, 0.0);
        (curve.fit == Fit::TurnsRound).then(|| Shape::rectangle(bounds.centre(), Vec2::X, 2.0 * bounds.extent()))
    }

    fn new_passage(&self, from: LaneId, to: LaneId, build: &Build, largest: &Build) -> Passage {
        let (curve, half_length) = (self.curve(from, to, build), build.size.x / 2.0);
        let depth = |lane, end| {
            [build, largest].map(|turner| self.depth(lane, end, turner, build.size.y)).into_iter().fold(0.0, f32::max)
        };
        // Where the line is off the lane at one end, in metres along that lane.
        let swings = |lane: LaneId, guess: f32| {
            let lane = self.streets.lane(lane);
            curve.line.poses(1.0).map(move |(along, pose)| lane.locate(pose.place, guess + along))
        };
        let length = self.streets.lane(from).length();
        let swings_from = swings(from, length - curve.leads[0]).find(|at| at.y.abs() > SWUNG).map_or(length, |at| at.x);
        let turning_space = self.turning_space(from, &curve, build);
        let swings_until = match turning_space {
            Some(_) => 0.0,
            None => swings(to, curve.leads[1] - curve.line.length())
                .filter(|at| at.y.abs() > SWUNG)
                .last()
                .map_or(0.0, |at| at.x),
        };
        Passage {
            hold: (depth(from, End::Finish).max(LINE_SETBACK) + NOSE_GAP + half_length).max(length - swings_from),
            clear: (depth(to, End::Start) + half_length).max(swings_until.min(LONGEST_LEAD)),
            turning_space,
            curve,
            shift: Vec2::ZERO,
        }
    }

    /// Metres from one end of a lane within which a car of `width` is in the way of a `turner`'s turns.
    fn depth(&self, lane: LaneId, end: End, turner: &Build, width: f32) -> f32 {
        const STEP: f32 = 0.25;
        self.passages.depths.get((lane, end, bits(turner), width.to_bits()), || {
            let mut swept = Vec::new();
            for (from, to) in self.sharp_turns(lane, end) {
                let curve = self.curve(from, to, turner);
                let space = self.turning_space(from, &curve, turner);
                swept.extend(space.filter(|_| self.junction_of(lane, end).arms == 1));
                // A turn that does not fit is shunned, so it is not worth keeping room for.
                if ![from, to].contains(&lane) && curve.fit == Fit::Clear {
                    swept.extend(curve.line.poses(2.0 * STEP).map(|(_, pose)| turner.at(&pose)));
                }
            }
            let line = self.streets.lane(lane);
            let is_swept = |depth: &f32| {
                let pose = line.at(if end == End::Start { *depth } else { line.length() - depth });
                let slice = Shape::rectangle(pose.place, pose.direction, Vec2::new(STEP, width));
                swept.iter().any(|outline| outline.is_within(PASSING_GAP, &slice))
            };
            let steps = (line.length().min(LONGEST_LEAD) / STEP) as u16;
            (0..=steps).rev().map(|step| f32::from(step) * STEP).find(is_swept).unwrap_or(0.0)
        })
    }

    /// The turns between the street of `lane` and those nearest to it, from the lanes that they should be taken from.
    fn sharp_turns(&self, lane: LaneId, end: End) -> Vec<(LaneId, LaneId)> {
        let (streets, junction) = (&self.streets, self.junction_of(lane, end));
        let is_own = |road: RoadId| road == lane.road || Some(road) == streets.road(lane.road).back;
        let turns =
            junction.entries.iter().flat_map(|&from| streets.turns(from).map(move |(to, turn)| (from, to, turn)));
        let mut turns: Vec<_> = turns
            .filter(|(from, to, turn)| (is_own(*from) || is_own(*to)) && (!turn.is_back || junction.arms == 1))
            .collect();
        let span = |&(from, to, _): &(RoadId, RoadId, _)| {
            streets.road(from).lanes[0].end().place.distance(streets.road(to).lanes[0].at(0.0).place)
        };
        turns.sort_by(|a, b| span(a).total_cmp(&span(b)));
        let lanes = |(from, to, turn): (RoadId, RoadId, &super::Turn)| {
            let number = if turn.to_kerb > 0.0 { turn.lanes.start } else { turn.lanes.end - 1 };
            let into = turn.leads_into(number, streets.road(from).lanes.len(), streets.road(to).lanes.len());
            (LaneId { road: from, number }, LaneId { road: to, number: into })
        };
        turns.into_iter().take(2 * SHARP_TURNS).map(lanes).collect()
    }
}
