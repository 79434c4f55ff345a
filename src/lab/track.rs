//! Following one body from step to step.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::tally::{Motion, Tally};
use crate::{
    drivers::State,
    quick::larger,
    sim::{Body, Role, Sim, Walker},
};

/// The speed in m/s below which a body is stalled.
const STALLED: f32 = 0.2;
/// Metres that end a stall.
const FURTHER: f32 = 15.0;
/// Steps between looks at a car's lane.
pub(super) const LANE_EVERY: u64 = 8;
/// A contact jolts the step that it is found in and the next, and jerk lags by one more.
const JOLT_STEPS: u8 = 3;

/// What is remembered of one body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Track {
    /// Its position and velocity, and the last change in both. Like this they are worked on at once.
    motion: [f32; 4],
    change: [f32; 4],
    /// The direction in which it came up to its stop.
    approach: Vec2,
    /// The goal at which it has arrived, for as long as that is its goal.
    reached: Option<Vec2>,
    journey: Journey,
    /// It was parked or had arrived.
    was_idle: bool,
    /// Steps, this one included, in which a contact still shows in its jerk.
    jolted_for: u8,
    routine: Routine,
}

/// Whether a body is simply under way: neither jolted nor idle, and yet to arrive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Routine {
    #[default]
    Broken,
    Aimless,
    ToGoal,
}

/// How far a body has ever got with a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Journey {
    #[default]
    NotSent,
    Underway,
    Arrived,
}

#[derive(Clone, Copy)]
struct Goal {
    target: Vec2,
    /// Metres short of that at which a body stops, and how near to its stop counts as there.
    stop_distance: f32,
    near_enough: f32,
}

/// What is remembered of a car besides.
#[derive(Clone, Copy, Debug)]
pub(super) struct CarTrack {
    anchor: (Vec2, f64),
    pub lap_ended: Option<f64>,
}

/// One body in one step.
pub(super) struct Sample {
    position: Vec2,
    velocity: Vec2,
    state: State,
    goal: Option<Goal>,
    /// It is a car or the player, and has stopped at its goal.
    has_parked: bool,
}

fn is_idle(state: State) -> bool {
    matches!(state, State::Parked | State::Calling | State::Standing)
}

/// Whether a car stands in a queue whose head waits for a light or for its turn.
fn is_queueing_at_junction(sim: &Sim, body: &Body) -> bool {
    const LONGEST_QUEUE: usize = 100;
    let ahead = |body: &&Body| sim.bodies().get(body.waits_for? as usize);
    let head =
        || std::iter::successors(Some(body), ahead).take(LONGEST_QUEUE).find(|body| body.state != State::Following);
    body.chassis.velocity.length_squared() < STALLED * STALLED
        && head().is_some_and(|head| matches!(head.state, State::Yielding | State::Red | State::Waiting))
}

impl Sample {
    /// A car or the player, unless it is an empty van or left out of a film.
    #[inline]
    pub fn of_body(sim: &Sim, id: u32, body: &Body) -> Option<Self> {
        let (errand, position) = (sim.errand(id).filter(|_| sim.is_shown(id))?, body.position());
        let goal = errand.places.last().filter(|_| !errand.looped).map(|&target| Goal {
            target,
            stop_distance: 0.0,
            near_enough: 0.0,
        });
        // A car also parks where the road gives out, and the player waits before setting off.
        let has_parked = matches!(body.state, State::Parked | State::Standing)
            && sim.driver(id).is_none_or(|driver| errand.goal(driver.places_reached()).is_some())
            && goal.is_some_and(|goal| {
                let reach = if body.is_on_foot() { 0.0 } else { sim.profile_of(body).acceptance_radius };
                goal.target.distance(position) <= reach + 2.0 * body.chassis.shape.half.x
            });
        Some(Self { position, velocity: body.chassis.velocity, state: body.state, goal, has_parked })
    }

    #[inline]
    pub fn of_walker(walker: &Walker, radius: f32) -> Self {
        let goal =
            walker.target.map(|target| Goal { target, stop_distance: walker.stop_distance, near_enough: radius / 2.0 });
        Self { position: walker.position, velocity: walker.velocity, state: walker.state, goal, has_parked: false }
    }

    /// Adds it to its `track`, which it starts if need be, after a step up to `time`, of which there are `rate` in
    /// a second. What any step brings goes into `motion`, and what seldom happens into the `tally`.
    #[inline(always)]
    pub fn add_to(self, track: &mut Option<Track>, motion: &mut Motion, tally: &mut Tally, time: f64, rate: f32) {
        match track {
            Some(track) => track.follow(self, motion, tally, time, rate),
            None => *track = Some(Track::start(self.motion(), self.goal.is_some(), tally)),
        }
    }

    #[inline(always)]
    fn motion(&self) -> Vec4 {
        (self.position, self.velocity).into()
    }
}

impl Goal {
    /// Metres from the target within which a body is there.
    #[inline(always)]
    fn reach(&self) -> f32 {
        self.stop_distance + self.near_enough
    }

    /// Whether a walker has got there in a move `from` one place `to` another.
    fn is_near(&self, from: Vec2, to: Vec2) -> bool {
        let offset = self.target - to;
        // A naive one can jump right over its stop.
        self.near_enough > 0.0
            && (offset.dot(self.target - from) < 0.0 || offset.length_squared() <= self.reach().powi(2))
    }
}

impl Track {
    #[cold]
    fn start(motion: Vec4, is_sent: bool, tally: &mut Tally) -> Self {
        (tally.count, tally.sent) = (tally.count + 1, tally.sent + u64::from(is_sent));
        let journey = if is_sent { Journey::Underway } else { Journey::NotSent };
        Self { motion: motion.into(), journey, was_idle: true, ..Self::default() }
    }

    /// Notes that it touches something in this step.
    pub fn jolt(&mut self) {
        (self.jolted_for, self.routine) = (JOLT_STEPS, Routine::Broken);
    }

    #[inline(always)]
    fn follow(&mut self, now: Sample, motion: &mut Motion, tally: &mut Tally, time: f64, rate: f32) {
        let change = now.motion() - Vec4::from(self.motion);
        let (jerk, to_goal) =
            (change - Vec4::from(self.change), now.goal.map_or(Vec2::ZERO, |it| it.target - now.position));
        // The squares of its move, acceleration, jerk and way to the goal.
        let (x, y) =
            (Vec4::new(change.x, change.z, jerk.z, to_goal.x), Vec4::new(change.y, change.w, jerk.w, to_goal.y));
        let squares = x * x + y * y;
        let (speed, idles) = (squares.x.sqrt() * rate, is_idle(now.state));
        let is_routine = match now.goal {
            Some(goal) => self.routine == Routine::ToGoal && squares.w > 2.0 * squares.x + goal.reach().powi(2),
            None => self.routine == Routine::Aimless,
        };
        let counts = match is_routine && !idles {
            true if now.goal.is_some() => [Vec4::ONE.with_w(0.0), Vec4::ONE][usize::from(now.state == State::Queueing)],
            true => Vec4::ONE.with_w(0.0),
            // A copy, or the sample would be kept in memory for the sake of this rare call.
            false => self.look_closer(Sample { ..now }, tally, time),
        };
        motion.add(Vec4::new(speed, squares.y, squares.z, speed), counts);
        motion.stalled_steps += u64::from((speed < STALLED) & !idles);
        if now.goal.is_some() {
            motion.fastest_with_goal = larger(motion.fastest_with_goal, speed);
        }
        (self.motion, self.change) = (now.motion().into(), change.into());
    }

    /// For a step that is no routine. It says which of the four figures of a [`Motion`] count.
    #[cold]
    fn look_closer(&mut self, now: Sample, tally: &mut Tally, time: f64) -> Vec4 {
        self.reached = self.reached.filter(|&reached| now.goal.is_some_and(|goal| goal.target == reached));
        if let Some(goal) = now.goal {
            let is_there = now.has_parked || goal.is_near(Vec4::from(self.motion).xy(), now.position);
            self.follow_journey(goal, now.position, is_there, tally, time);
        }
        let (idles, has_arrived) = (is_idle(now.state), self.journey == Journey::Arrived);
        let idles = idles || self.reached.is_some() && now.state != State::Driving;
        // The steps in which it sets off and arrives count.
        let goes = !(std::mem::replace(&mut self.was_idle, idles) && idles);
        let shakes = now.goal.is_some() && (has_arrived || now.state == State::Queueing);
        let counts = [goes, self.jolted_for <= 1, self.jolted_for == 0, shakes];
        self.jolted_for = self.jolted_for.saturating_sub(1);
        self.routine = match now.goal {
            _ if idles || has_arrived || self.jolted_for > 0 => Routine::Broken,
            Some(_) => Routine::ToGoal,
            None => Routine::Aimless,
        };
        counts.map(f32::from).into()
    }

    fn follow_journey(&mut self, goal: Goal, position: Vec2, is_there: bool, tally: &mut Tally, time: f64) {
        if self.journey == Journey::NotSent {
            (self.journey, tally.sent) = (Journey::Underway, tally.sent + 1);
        }
        if is_there {
            self.reached = Some(goal.target);
        }
        if is_there && self.journey == Journey::Underway {
            let before = Vec4::from(self.motion);
            let approach = if goal.near_enough > 0.0 { goal.target - before.xy() } else { before.zw() };
            (self.journey, self.approach) = (Journey::Arrived, approach.normalize_or_zero());
            tally.time_to_arrive.add(time);
        }
        if self.journey == Journey::Arrived {
            tally.overshoot = larger(tally.overshoot, goal.stop_distance - (goal.target - position).dot(self.approach));
        }
    }
}

impl CarTrack {
    pub fn new(place: Vec2, time: f64) -> Self {
        Self { anchor: (place, time), lap_ended: None }
    }

    /// Takes the look that is due every [`LANE_EVERY`] steps.
    pub fn follow(&mut self, sim: &Sim, id: u32, body: &Body, tally: &mut Tally) {
        let in_lane = sim.driver(id).and_then(|driver| driver.lane_position(body.position()));
        if let Some((distance, is_bend)) = in_lane.filter(|_| body.state != State::Parked) {
            tally.lane_distance.add(distance);
            if is_bend {
                tally.corner_speed.add(body.chassis.velocity.length());
            }
        }
        if body.role == Role::Car {
            tally.longest_stall = Some(tally.longest_stall.unwrap_or(0.0).max(sim.time() - self.anchor.1));
        }
        if matches!(body.state, State::Parked | State::Calling) || self.anchor.0.distance(body.position()) > FURTHER {
            self.anchor = (body.position(), sim.time());
        }
        tally.queued_steps += LANE_EVERY * u64::from(is_queueing_at_junction(sim, body));
    }
}
