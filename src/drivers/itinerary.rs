//! Which roads a car takes: those of its route, or random turns.

use std::{collections::VecDeque, sync::Arc};

use glam::Vec2;
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{course::Course, scene::Scene};
use crate::roads::{LaneId, RoadId, Spot, Turn};

/// The most lanes that a car keeps in mind.
const MOST_STAGES: usize = 16;
/// Lengths of itself that a lane must have for a car to be sure that it can wait in it, and to change lanes in it.
const LONG_ENOUGH_TO_WAIT: f32 = 3.0;
const LONG_ENOUGH_TO_CHANGE: f32 = 9.0;
/// Metres that a car would rather drive than end its route across the street, than call at a stop
/// there, and than take a road that it shuns or that is too narrow.
const WRONG_SIDE: f32 = 40.0;
const WRONG_SIDE_AT_A_STOP: f32 = 1000.0;
const SHUNNED: f32 = 1000.0;
const NARROW: f32 = 200.0;

/// How likely a wanderer is to take a turn, where an ordinary one has 1.
mod odds {
    pub const INTO_DEAD_END: f64 = 0.15;
    /// From one dead end into another, where there is a way out.
    pub const DEAD_END_AGAIN: f64 = 1e-3;
    pub const JUST_TAKEN: f64 = 0.02;
    /// A third time round a small circle.
    pub const ROUND_AND_ROUND: f64 = 1e-22;
    pub const TOO_NARROW: f64 = 0.02;
    pub const FROM_WRONG_LANE: f64 = 0.02;
    /// A dead end that the car can hardly turn round in, and a turn that it cannot take in one go.
    pub const CRAMPED: f64 = 1e-18;
    pub const TOO_TIGHT: f64 = 1e-20;
    /// By [`Dislike`](super::Dislike).
    pub const SHUNNED: [f64; 3] = [1e-4, 1e-13, 1e-40];
    pub const NO_WAY_OUT: f64 = 1e-34;
    /// Beside a turn with these odds, going back is not thought of.
    pub const GOOD_ENOUGH: f64 = 1e-3;
    /// Back down the same street: in one go, and by going to and fro.
    pub const BACK: f64 = 1e-9;
    pub const BACK_AWKWARDLY: f64 = 1e-30;
    /// On top of that, for the dead end that it is just coming out of.
    pub const BACK_INTO_DEAD_END: f64 = 1e-30;
}

/// Where a car has to go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Errand {
    /// The places to visit in turn, in metres. With none, the car wanders.
    pub places: Arc<[Vec2]>,
    /// Whether it starts again after the last, rather than parking.
    pub looped: bool,
}

impl Errand {
    /// The place after `reached` others.
    pub fn place(&self, reached: u32) -> Option<Vec2> {
        let index = if self.looped { (reached as usize).checked_rem(self.places.len())? } else { reached as usize };
        self.places.get(index).copied()
    }

    /// The place to park at, if it is the one after `reached` others.
    pub fn goal(&self, reached: u32) -> Option<Vec2> {
        self.places.last().copied().filter(|_| !self.looped && reached as usize + 1 >= self.places.len())
    }
}

/// A road to keep out of for a while.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shunned {
    pub road: RoadId,
    pub until_step: u64,
    pub dislike: Dislike,
}

/// What a car would rather do than take a road.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dislike {
    /// Take any other.
    Mild,
    /// Turn back, if it can in one go.
    Strong,
    /// Turn round by going to and fro.
    Utter,
}

impl Dislike {
    /// For a road that it has waited for so many times its patience.
    pub fn after(patiences: f32) -> Self {
        match patiences {
            ..1.5 => Self::Mild,
            ..3.5 => Self::Strong,
            _ => Self::Utter,
        }
    }
}

/// Feeds lanes into a car's course.
#[derive(Clone, Debug)]
pub(super) struct Itinerary {
    pub errand: Errand,
    /// Seconds that it stands at each place.
    pub wait: f32,
    /// Places that the car itself has passed.
    pub reached: u32,
    pub shunned: [Option<Shunned>; 2],
    /// The direction in which a wanderer would like to go, if it cares.
    pub leaning: Vec2,
    /// Roads that are chosen, but not in the course yet, and the spot on the last of them.
    ahead: VecDeque<RoadId>,
    spot: Option<Spot>,
    /// The roads that a wanderer drew last, enough to notice that it is going round a building again and again.
    recent: [RoadId; 8],
    /// Used for nothing but turns, so that they are the same in every mode.
    pub turns: Pcg32,
}

impl Itinerary {
    pub fn new(errand: Errand, turns: Pcg32) -> Self {
        Self {
            errand,
            wait: 0.0,
            reached: 0,
            shunned: [None; 2],
            leaning: Vec2::ZERO,
            ahead: VecDeque::new(),
            spot: None,
            recent: [RoadId::end(); 8],
            turns,
        }
    }

    pub fn wanders(&self) -> bool {
        self.errand.places.is_empty()
    }

    /// The place that the car is bound for.
    pub fn next_place(&self) -> Option<Vec2> {
        self.errand.place(self.reached)
    }

    /// Whether the car parks at that place.
    pub fn is_on_last_leg(&self) -> bool {
        self.errand.goal(self.reached).is_some()
    }

    /// Forgets the roads that are not in the course.
    pub fn forget(&mut self) {
        self.ahead.clear();
        self.spot = None;
    }

    /// The same, when the last so many `roads` of the course are struck off too, and so will not have been taken.
    pub fn think_again(&mut self, roads: usize) {
        let count = (roads + self.ahead.len()).min(self.recent.len());
        self.recent[..count].fill(RoadId::end());
        self.recent.rotate_left(count);
        self.forget();
    }

    /// Takes back the roads after the first of `course`, so that a new course takes the same.
    pub fn take_back(&mut self, course: &Course) {
        match self.wanders() {
            true => course.stages[1..].iter().rev().for_each(|stage| self.ahead.push_front(stage.lane.road)),
            false => self.forget(),
        }
    }

    /// Keeps out of `road` for so many `seconds`.
    pub fn shun(&mut self, scene: &Scene<'_>, road: RoadId, seconds: f32, dislike: Dislike) {
        let shunned = Some(Shunned { road, until_step: scene.clock.step + (seconds / scene.clock.dt) as u64, dislike });
        self.shunned = [shunned, self.shunned.into_iter().flatten().find(|known| known.road != road)];
    }

    pub fn shuns(&self, scene: &Scene<'_>, road: RoadId) -> Option<Shunned> {
        self.shunned.into_iter().flatten().find(|it| it.road == road && it.until_step > scene.clock.step)
    }

    /// Adds lanes until the course reaches `metres` beyond the car and ends in one that is long
    /// enough to wait in, or can go no further. Says whether it changed.
    pub fn extend(&mut self, course: &mut Course, scene: &Scene<'_>, metres: f32) -> bool {
        let count = course.stages.len();
        while course.turning_round().is_none() && course.stages.len() < MOST_STAGES {
            // Whether a car can wait in a lane is known only once the turn at its end is.
            let is_far_enough = course.stages.iter().rev().nth(1).is_some_and(|stage| {
                stage.span.end > course.along + metres
                    && stage.span.end - stage.span.start > LONG_ENOUGH_TO_WAIT * scene.profile.length
            });
            if is_far_enough || !self.add_lane(course, scene) {
                break;
            }
        }
        course.stages.len() != count
    }

    fn add_lane(&mut self, course: &mut Course, scene: &Scene<'_>) -> bool {
        let from = course.last().lane;
        if !self.wanders() {
            self.plan_route(course, scene);
        } else {
            while self.ahead.len() < 2 {
                // It is too late to change lanes in the one that it is in.
                let lane = Some(from.number).filter(|_| self.ahead.is_empty() && course.stages.len() == 1);
                let Some(road) = self.draw(scene, self.ahead.back().copied().unwrap_or(from.road), lane) else { break };
                self.ahead.push_back(road);
            }
        }
        let Some(road) = self.ahead.pop_front() else { return false };
        let spot = self.spot.take_if(|_| self.ahead.is_empty());
        let lane = self.pick_lane(scene, from, road, spot);
        course.push(scene.town, lane, scene.passage(from, lane));
        course.stages.last_mut().into_iter().for_each(|stage| stage.calls.extend(spot.map(|spot| spot.along)));
        true
    }

    /// The lane of `road` to take after lane `from`: the one that the turn leads into, unless that is the wrong one for what comes next.
    fn pick_lane(&mut self, scene: &Scene<'_>, from: LaneId, road: RoadId, spot: Option<Spot>) -> LaneId {
        let (streets, count) = (&scene.town.streets, scene.town.streets.road(road).lanes.len());
        let Some(turn) = streets.turn(from.road, road).filter(|_| count > 1) else { return LaneId { road, number: 0 } };
        let usual = turn.leads_into(from.number, streets.road(from.road).lanes.len(), count);
        let proper = match (spot, self.ahead.front().and_then(|&next| streets.turn(road, next))) {
            (Some(spot), _) if spot.along < streets.road(road).length() => spot.lane.number..spot.lane.number + 1,
            (_, Some(next)) => next.lanes.clone(),
            _ => 0..count as u8,
        };
        let can_change = scene.is_careful && streets.road(road).length() > LONG_ENOUGH_TO_CHANGE * scene.profile.length;
        let number = match usual.clamp(proper.start, proper.end - 1) {
            _ if turn.is_back || turn.is_straight() && can_change => usual,
            // Those who come from a side street spread over the lanes.
            _ if streets.road(from.road).lanes.len() == 1 => self.turns.random_range(proper),
            nearest => nearest,
        };
        let lanes = [LaneId { road, number }].into_iter().chain(streets.lanes_of(road));
        lanes
            .into_iter()
            .find(|&to| scene.town.fits(from, to, &scene.profile.build()))
            .unwrap_or(LaneId { road, number })
    }

    /// A random road onward from `from`, for a car that has to stay in `lane` if one is given.
    fn draw(&mut self, scene: &Scene<'_>, from: RoadId, lane: Option<u8>) -> Option<RoadId> {
        let (turns, odds) = (|| scene.town.streets.turns(from), |to, turn| self.odds(scene, from, to, turn, lane));
        let mut options: Vec<_> =
            turns().map(|(to, turn)| (to, if turn.is_back { 0.0 } else { odds(to, turn) })).collect();
        // To find out whether a U-turn fits takes long, and it is drawn only for want of anything better.
        if options.iter().all(|option| option.1 < odds::GOOD_ENOUGH) {
            let backs = options.iter_mut().zip(turns()).filter(|(_, (_, turn))| turn.is_back);
            backs.for_each(|(option, (to, turn))| option.1 = odds(to, turn));
        }
        let drawn = options.choose_weighted(&mut self.turns, |option| option.1).ok().or(options.first())?.0;
        self.recent.rotate_right(1);
        self.recent[0] = drawn;
        Some(drawn)
    }

    fn odds(&self, scene: &Scene<'_>, from: RoadId, to: RoadId, turn: &Turn, lane: Option<u8>) -> f64 {
        /// How strongly a leaning counts: a road that goes its way is e to twice this as likely as the opposite.
        const KEENNESS: f32 = 4.0;
        let (streets, profile, shunned) = (&scene.town.streets, scene.profile, self.shuns(scene, to));
        let road = streets.road(to);
        let comes_out = streets.road(from).back.is_some_and(|back| streets.road(back).is_dead_end);
        let from_lane = LaneId { road: from, number: lane.unwrap_or(turn.lanes.start) };
        // Where there is no choice it does not matter.
        let fits = streets.turns(from).nth(1).is_none()
            || streets.lanes_of(to).any(|to| scene.town.fits(from_lane, to, &profile.build()));
        let factors = [
            (turn.is_back, if fits { odds::BACK } else { odds::BACK_AWKWARDLY }),
            (turn.is_back && streets.leads_inwards(to), odds::BACK_INTO_DEAD_END),
            (!road.is_on_circuit, odds::NO_WAY_OUT),
            (road.is_dead_end && !turn.is_back, if comes_out { odds::DEAD_END_AGAIN } else { odds::INTO_DEAD_END }),
            (self.recent[..4].contains(&to), odds::JUST_TAKEN),
            (self.goes_in_circles(scene, to), odds::ROUND_AND_ROUND),
            (road.section().is_too_narrow(2.0 * profile.width), odds::TOO_NARROW),
            (lane.is_some_and(|lane| !turn.lanes.contains(&lane)), odds::FROM_WRONG_LANE),
            (!turn.is_back && !fits, odds::TOO_TIGHT),
            (!turn.is_back && is_cramped(scene, to), odds::CRAMPED),
            (true, shunned.map_or(1.0, |shunned| odds::SHUNNED[shunned.dislike as usize])),
        ];
        let leaning = match self.leaning {
            Vec2::ZERO => 1.0,
            leaning => (KEENNESS * leaning.dot(road.lanes[0].at(0.0).direction)).exp(),
        };
        factors.into_iter().filter(|factor| factor.0).map(|factor| factor.1).product::<f64>() * f64::from(leaning)
    }

    /// Whether it has just taken `road` twice, without getting away from it in between.
    fn goes_in_circles(&self, scene: &Scene<'_>, road: RoadId) -> bool {
        /// In metres.
        const NEAR: f32 = 26.0;
        let end_of = |road: RoadId| Some(scene.town.streets.graph().node_weight(road)?.lanes[0].end().place);
        let is_near = |other: &&RoadId| end_of(**other).zip(end_of(road)).is_some_and(|(a, b)| a.distance(b) < NEAR);
        self.recent.contains(&road) && self.recent.iter().take_while(is_near).filter(|&&it| it == road).count() > 1
    }

    /// The spots for the place after `passed` others, each with the metres that it is worse than the best.
    fn goals(&self, scene: &Scene<'_>, passed: u32) -> Vec<(Spot, f32)> {
        let spots = self.errand.place(passed).map_or(Vec::new(), |place| scene.town.spots(place));
        let wrong_side = match self.errand.goal(passed) {
            _ if self.wait > 0.0 => WRONG_SIDE_AT_A_STOP,
            Some(_) => WRONG_SIDE,
            None => 0.0,
        };
        let nearest = spots.iter().map(|spot| spot.apart).fold(f32::MAX, f32::min);
        let is_across =
            |spot: &Spot| spot.apart > nearest + 1.0 && spot.along < scene.town.streets.lane(spot.lane).length();
        spots.iter().map(|spot| (*spot, f32::from(is_across(spot)) * wrong_side)).collect()
    }

    /// About how many metres a car `along` metres into `road` has to go to its next place.
    pub fn metres_to_go(&self, scene: &Scene<'_>, road: RoadId, along: f32) -> Option<f32> {
        let goals = Some(self.goals(scene, self.reached)).filter(|goals| !goals.is_empty())?;
        let shuns_any = self.shunned.iter().flatten().any(|it| it.until_step > scene.clock.step);
        match scene.town.rough_metres_to(road, &goals).filter(|_| !shuns_any) {
            Some(metres) => Some(scene.town.streets.road(road).length() - along + metres),
            None => self.route(scene, road, along, self.reached).map(|route| route.0),
        }
    }

    /// The metres, the further roads and the spot with which a car `along` metres into `road` gets
    /// to the place after `passed` others.
    fn route(&self, scene: &Scene<'_>, road: RoadId, along: f32, passed: u32) -> Option<(f32, Vec<RoadId>, Spot)> {
        let (streets, goals) = (&scene.town.streets, self.goals(scene, passed));
        let is_blocked = self.shuns(scene, road).is_some_and(|shunned| shunned.dislike == Dislike::Utter);
        let straight_on =
            goals.iter().find(|(spot, worse)| spot.lane.road == road && spot.along >= along && *worse <= WRONG_SIDE);
        if let Some(&(spot, worse)) = straight_on {
            return Some((spot.along - along + worse + f32::from(is_blocked) * SHUNNED, Vec::new(), spot));
        }
        let toll = |_, to: RoadId| {
            let is_narrow = streets.road(to).section().is_too_narrow(2.0 * scene.profile.width);
            f32::from(self.shuns(scene, to).is_some()) * SHUNNED + f32::from(is_narrow) * NARROW
        };
        let (metres, roads) = scene.town.roads_to(road, Some(&goals).filter(|goals| !goals.is_empty())?, toll)?;
        let spot = goals.iter().find(|goal| Some(&goal.0.lane.road) == roads.last())?.0;
        Some((streets.road(road).length() - along + metres + f32::from(is_blocked) * SHUNNED, roads, spot))
    }

    /// Finds the roads to the next place that the course does not reach yet. Places on its last lane,
    /// and those that no road leads to, become calls on that lane.
    fn plan_route(&mut self, course: &mut Course, scene: &Scene<'_>) {
        let mut passed = self.reached + course.stages.iter().map(|stage| stage.calls.len() as u32).sum::<u32>();
        let (along, Some(stage)) = (course.along, course.stages.last_mut()) else { return };
        while self.ahead.is_empty()
            && self.errand.place(passed).is_some()
            && stage.calls.len() <= self.errand.places.len()
        {
            let from =
                stage.calls.last().copied().unwrap_or(along - stage.span.start).min(stage.span.end - stage.span.start);
            match self.route(scene, stage.lane.road, from, passed) {
                Some((_, roads, spot)) if !roads.is_empty() => (self.ahead, self.spot) = (roads.into(), Some(spot)),
                found => stage.calls.push(found.map_or(from, |found| found.2.along)),
            }
            passed += 1;
        }
    }
}

/// Whether `road` leads, with no choice on the way, to a corner that the car cannot take in one go or
/// a dead end in which it can hardly turn round.
fn is_cramped(scene: &Scene<'_>, road: RoadId) -> bool {
    /// Diagonals of itself across which a car turns round in three or four moves.
    const ROOMY: f32 = 1.5;
    let (streets, build, roads) = (&scene.town.streets, scene.profile.build(), scene.town.streets.without_choice(road));
    let is_tight = |(from, to)| {
        !streets.lanes_of(from).any(|from| streets.lanes_of(to).any(|to| scene.town.fits(from, to, &build)))
    };
    let head = roads.clone().last().map(|last| streets.junction(streets.road(last).to)).filter(|head| head.arms == 1);
    head.is_some_and(|head| 2.0 * head.bounds.extent().max_element() < ROOMY * build.size.length())
        || roads.clone().zip(roads.skip(1)).any(is_tight)
}
