//! Following one body from step to step.

use glam::Vec2;

use super::tally::Tally;
use crate::{
    drivers::State,
    quick::larger,
    sim::{Body, Role, Sim, Walker},
};

/// Speeds in m/s below which a body is stalled, and at rest.
const STALLED: f32 = 0.2;
const AT_REST: f32 = 0.05;
/// Metres that end a stall.
const FURTHER: f32 = 15.0;
/// Steps between looks at a car's lane.
pub(super) const LANE_EVERY: u64 = 8;
/// A contact jolts the step that it is found in and the next, and jerk lags by one more.
const JOLT_STEPS: u8 = 3;

/// What is remembered of one body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Track {
    position: Vec2,
    velocity: Vec2,
    /// Its last change of velocity.
    change: Vec2,
    /// The direction in which it came up to its stop.
    approach: Vec2,
    was_sent: bool,
    has_arrived: bool,
    /// The goal at which it has arrived, for as long as that is its goal.
    reached: Option<Vec2>,
    /// It was parked or had arrived.
    was_idle: bool,
    /// Steps, this one included, in which a contact still shows in its jerk.
    jolted_for: u8,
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
    /// Its target, how far short of that it stops, and how near counts as there.
    goal: Option<(Vec2, f32, f32)>,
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
        let goal = errand.places.last().filter(|_| !errand.looped).map(|&goal| (goal, 0.0, 0.0));
        // A car also parks where the road gives out, and the player waits before setting off.
        let has_parked = matches!(body.state, State::Parked | State::Standing)
            && sim.driver(id).is_none_or(|driver| errand.goal(driver.places_reached()).is_some())
            && goal.is_some_and(|(goal, ..)| {
                let reach = if body.is_on_foot() { 0.0 } else { sim.profile_of(body).acceptance_radius };
                goal.distance(position) <= reach + 2.0 * body.chassis.shape.half.x
            });
        Some(Self { position, velocity: body.chassis.velocity, state: body.state, goal, has_parked })
    }

    #[inline]
    pub fn of_walker(walker: &Walker, radius: f32) -> Self {
        let goal = walker.target.map(|target| (target, walker.stop_distance, radius / 2.0));
        Self { position: walker.position, velocity: walker.velocity, state: walker.state, goal, has_parked: false }
    }

    /// Adds it to its `track`, which it starts if need be, and to the `tally`, after a step up to `time`, of which there are `rate` in a second.
    #[inline(always)]
    pub fn add_to(&self, track: &mut Option<Track>, tally: &mut Tally, time: f64, rate: f32) {
        if let Some(track) = track {
            return track.follow(self, tally, time, rate);
        }
        let (&Self { position, velocity, .. }, was_sent) = (self, self.goal.is_some());
        (tally.count, tally.sent) = (tally.count + 1, tally.sent + u64::from(was_sent));
        *track = Some(Track { position, velocity, was_sent, was_idle: true, ..Track::default() });
    }
}

impl Track {
    /// Notes that it touches something in this step.
    pub fn jolt(&mut self) {
        self.jolted_for = JOLT_STEPS;
    }

    #[inline(always)]
    fn follow(&mut self, now: &Sample, tally: &mut Tally, time: f64, rate: f32) {
        let (speed, change) = (now.position.distance(self.position) * rate, now.velocity - self.velocity);
        let (acceleration, jerk) = (change.length_squared(), (change - self.change).length_squared());
        tally.peak_acceleration = larger(tally.peak_acceleration, acceleration);
        tally.peak_jerk = larger(tally.peak_jerk, jerk);
        if self.jolted_for <= 1 {
            tally.acceleration.add(acceleration);
        }
        if self.jolted_for == 0 {
            tally.jerk.add(jerk);
        }
        self.jolted_for = self.jolted_for.saturating_sub(1);
        tally.stalled_steps += u64::from(speed < STALLED && !is_idle(now.state));
        self.reached = self.reached.filter(|&reached| now.goal.is_some_and(|goal| goal.0 == reached));
        if let Some((target, stop_distance, near_enough)) = now.goal {
            let offset = target - now.position;
            tally.sent += u64::from(!std::mem::replace(&mut self.was_sent, true));
            if self.reached.is_none() {
                let before = target - self.position;
                // A naive body can jump right over its stop.
                let is_near =
                    offset.dot(before) < 0.0 || offset.length_squared() <= (stop_distance + near_enough).powi(2);
                self.reached = (now.has_parked || near_enough > 0.0 && is_near).then_some(target);
                if self.reached.is_some() && !std::mem::replace(&mut self.has_arrived, true) {
                    self.approach = if near_enough > 0.0 { before } else { self.velocity }.normalize_or_zero();
                    tally.time_to_arrive.add(time);
                }
            }
            if self.has_arrived {
                tally.overshoot = larger(tally.overshoot, stop_distance - offset.dot(self.approach));
            }
            if self.has_arrived || now.state == State::Queueing {
                tally.shake[0].add(speed);
            }
            tally.last_moved = if speed > AT_REST { Some(time) } else { tally.last_moved.or(Some(0.0)) };
        }
        // The steps in which it sets off and arrives count.
        let idles = is_idle(now.state) || self.reached.is_some() && now.state != State::Driving;
        if !(std::mem::replace(&mut self.was_idle, idles) && idles) {
            tally.speed.add(speed);
        }
        (self.position, self.velocity, self.change) = (now.position, now.velocity, change);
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
