//! Working the metrics out, step by step.

use std::collections::HashSet;

use glam::Vec2;
use indexmap::IndexMap;

use super::{
    Figures, Metric,
    tally::{Mean, Tally},
};
use crate::{
    drivers::State,
    sim::{Body, Event, Role, Sim},
    steering::{Circle, NeighbourGrid, Shape},
};

/// Speeds in m/s below which a body is stalled, and at rest.
const STALLED: f32 = 0.2;
const AT_REST: f32 = 0.05;
/// Metres that end a stall.
const FURTHER: f32 = 15.0;
/// Steps between looks at a car's lane.
const LANE_EVERY: u64 = 8;
/// A contact jolts the step that it is found in and the next, and jerk lags by one more.
const JOLT_STEPS: u8 = 3;
/// The most walkers whose overlaps are looked at in one sample.
const OVERLAP_SAMPLE: usize = 500;

/// What is remembered of one body.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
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
struct CarTrack {
    anchor: (Vec2, f64),
    lap_ended: Option<f64>,
}

/// One body in one step.
struct Sample {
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

/// Watches a simulation and keeps every [`Metric`] for each group: a profile, a crowd, or the player.
#[derive(Clone, Debug, Default)]
pub struct Meter {
    tallies: IndexMap<String, Tally>,
    /// Indices into `tallies`, by profile and by group of the crowd.
    profile_tallies: Vec<usize>,
    crowd_tallies: Vec<usize>,
    player_tally: usize,
    /// By id.
    tracks: Vec<Option<Track>>,
    cars: Vec<CarTrack>,
    time: f64,
    dt: f32,
    /// Some of what it has seen was a film.
    saw_film: bool,
}

impl Meter {
    /// Starts measuring from how `sim` is now.
    pub fn new(sim: &Sim) -> Self {
        let mut meter = Self { dt: sim.clock().dt, ..Self::default() };
        let mut tally = |name: &str| {
            let entry = meter.tallies.entry(name.to_owned());
            let index = entry.index();
            entry.or_default();
            index
        };
        let profile_tallies = sim.profiles().iter().map(|profile| tally(&profile.0)).collect();
        let player_tally = tally("player");
        let taken: HashSet<_> = sim
            .bodies()
            .iter()
            .map(|body| if body.role == Role::Car { &sim.profiles()[body.profile].0 } else { "player" })
            .collect();
        let mut crowd_tally = |name: &str| match taken.contains(name.to_lowercase().as_str()) {
            true => tally(&format!("{name} crowd")),
            false => tally(name),
        };
        let crowd_tallies = sim.crowd().groups().iter().map(|group| crowd_tally(&group.name)).collect();
        let cars = sim
            .bodies()
            .iter()
            .map(|body| CarTrack { anchor: (body.position(), sim.time()), lap_ended: None })
            .collect();
        meter = Self { profile_tallies, crowd_tallies, player_tally, cars, ..meter };
        meter.observe(sim);
        meter
    }

    fn tally_of_body(&self, body: &Body) -> usize {
        if body.role == Role::Car { self.profile_tallies[body.profile] } else { self.player_tally }
    }

    fn tally_of(&self, sim: &Sim, id: u32) -> Option<usize> {
        let walker = || sim.crowd().find(id).map(|walker| self.crowd_tallies[usize::from(walker.group)]);
        sim.bodies().get(id as usize).map(|body| self.tally_of_body(body)).or_else(walker)
    }

    /// Takes in the step that `sim` has just taken.
    pub fn observe(&mut self, sim: &Sim) {
        let (step, is_new_second) = (sim.clock().step, sim.clock().step % u64::from(sim.rate()) == 1);
        (self.time, self.saw_film) = (sim.time(), self.saw_film || sim.is_staged());
        if is_new_second {
            self.tallies.values_mut().for_each(|tally| tally.shake = [Mean::default(), tally.shake[0]]);
        }
        for id in sim.contacts().iter().flat_map(|contact| [Some(contact.body), contact.other]).flatten() {
            self.tracks.get_mut(id as usize).into_iter().flatten().for_each(|track| track.jolted_for = JOLT_STEPS);
        }
        for (id, body) in (0..).zip(sim.bodies()) {
            let Some(errand) = sim.errand(id).filter(|_| sim.is_shown(id)) else { continue };
            let (driver, group, position) = (sim.driver(id), self.tally_of_body(body), body.position());
            let goal = errand.places.last().filter(|_| !errand.looped).map(|&goal| (goal, 0.0, 0.0));
            // A car also parks where the road gives out, and the player waits before setting off.
            let has_parked = matches!(body.state, State::Parked | State::Standing)
                && driver.is_none_or(|driver| errand.goal(driver.places_reached()).is_some())
                && goal.is_some_and(|(goal, ..)| {
                    let reach = if body.is_on_foot() { 0.0 } else { sim.profile_of(body).acceptance_radius };
                    goal.distance(position) <= reach + 2.0 * body.chassis.shape.half.x
                });
            self.follow(
                id,
                group,
                &Sample { position, velocity: body.chassis.velocity, state: body.state, goal, has_parked },
            );
            if (step + u64::from(id)).is_multiple_of(LANE_EVERY) {
                self.follow_car(id, group, body, driver.and_then(|driver| driver.lane_position(position)));
                self.tallies[group].queued_steps += LANE_EVERY * u64::from(is_queueing_at_junction(sim, body));
            }
        }
        for walker in sim.crowd().walkers() {
            let goal =
                walker.target.map(|target| (target, walker.stop_distance, sim.crowd().group_of(walker).radius / 2.0));
            let sample = Sample {
                position: walker.position,
                velocity: walker.velocity,
                state: walker.state,
                goal,
                has_parked: false,
            };
            self.follow(walker.id, self.crowd_tallies[usize::from(walker.group)], &sample);
        }
        self.count_events(sim);
        if step > 0 && step.is_multiple_of(sim.rate().into()) {
            self.sample_overlaps(sim);
        }
    }

    #[inline]
    fn follow(&mut self, id: u32, group: usize, now: &Sample) {
        let tally = &mut self.tallies[group];
        if id as usize >= self.tracks.len() {
            self.tracks.resize(id as usize + 1, None);
        }
        let Some(track) = &mut self.tracks[id as usize] else {
            tally.count += 1;
            tally.sent += u64::from(now.goal.is_some());
            let (&Sample { position, velocity, .. }, was_sent) = (now, now.goal.is_some());
            self.tracks[id as usize] = Some(Track { position, velocity, was_sent, was_idle: true, ..Track::default() });
            return;
        };
        let (speed, change) = (now.position.distance(track.position) / self.dt, now.velocity - track.velocity);
        let (acceleration, jerk) = (change.length_squared(), (change - track.change).length_squared());
        tally.peak_acceleration = tally.peak_acceleration.max(acceleration);
        tally.peak_jerk = tally.peak_jerk.max(jerk);
        if track.jolted_for <= 1 {
            tally.acceleration.add(acceleration);
        }
        if track.jolted_for == 0 {
            tally.jerk.add(jerk);
        }
        track.jolted_for = track.jolted_for.saturating_sub(1);
        tally.stalled_steps += u64::from(speed < STALLED && !is_idle(now.state));
        track.reached = track.reached.filter(|&reached| now.goal.is_some_and(|goal| goal.0 == reached));
        if let Some((target, stop_distance, near_enough)) = now.goal {
            let offset = target - now.position;
            tally.sent += u64::from(!std::mem::replace(&mut track.was_sent, true));
            if track.reached.is_none() {
                let before = target - track.position;
                // A naive body can jump right over its stop.
                let is_near =
                    offset.dot(before) < 0.0 || offset.length_squared() <= (stop_distance + near_enough).powi(2);
                track.reached = (now.has_parked || near_enough > 0.0 && is_near).then_some(target);
                if track.reached.is_some() && !std::mem::replace(&mut track.has_arrived, true) {
                    track.approach = if near_enough > 0.0 { before } else { track.velocity }.normalize_or_zero();
                    tally.time_to_arrive.add(self.time);
                }
            }
            if track.has_arrived {
                tally.overshoot = tally.overshoot.max(stop_distance - offset.dot(track.approach));
            }
            if track.has_arrived || now.state == State::Queueing {
                tally.shake[0].add(speed);
            }
            tally.last_moved = if speed > AT_REST { Some(self.time) } else { tally.last_moved.or(Some(0.0)) };
        }
        // The steps in which it sets off and arrives count.
        let idles = is_idle(now.state) || track.reached.is_some() && now.state != State::Driving;
        if !(std::mem::replace(&mut track.was_idle, idles) && idles) {
            tally.speed.add(speed);
        }
        (track.position, track.velocity, track.change) = (now.position, now.velocity, change);
    }

    fn follow_car(&mut self, id: u32, group: usize, body: &Body, in_lane: Option<(f32, bool)>) {
        let (tally, anchor) = (&mut self.tallies[group], &mut self.cars[id as usize].anchor);
        if let Some((distance, is_bend)) = in_lane.filter(|_| body.state != State::Parked) {
            tally.lane_distance.add(distance);
            if is_bend {
                tally.corner_speed.add(body.chassis.velocity.length());
            }
        }
        if body.role == Role::Car {
            tally.longest_stall = Some(tally.longest_stall.unwrap_or(0.0).max(self.time - anchor.1));
        }
        if matches!(body.state, State::Parked | State::Calling) || anchor.0.distance(body.position()) > FURTHER {
            *anchor = (body.position(), self.time);
        }
    }

    fn count_events(&mut self, sim: &Sim) {
        let groups_of = |meter: &Self, contact: &crate::sim::Contact| {
            let first = meter.tally_of(sim, contact.body);
            [first, contact.other.and_then(|id| meter.tally_of(sim, id)).filter(|&second| Some(second) != first)]
                .into_iter()
                .flatten()
        };
        for contact in sim.contacts() {
            groups_of(self, contact)
                .for_each(|group| self.tallies[group].overlap = self.tallies[group].overlap.max(contact.depth));
        }
        for event in sim.events() {
            match *event {
                Event::Contact(contact) => {
                    let partner =
                        sim.player().and_then(|(player, _)| sim.bodies().get(contact.partner_of(player)?? as usize));
                    for group in groups_of(self, &contact) {
                        self.tallies[group].contacts += 1;
                        self.tallies[group].player_hits +=
                            u32::from(partner.is_some_and(|body| body.role == Role::Car));
                    }
                }
                Event::RanRedLight(id) => {
                    self.tally_of(sim, id).into_iter().for_each(|group| self.tallies[group].red_lights_run += 1)
                }
                Event::Overtook(id) => {
                    self.tally_of(sim, id).into_iter().for_each(|group| self.tallies[group].overtakes += 1)
                }
                Event::Lap(id) => {
                    if let (Some(before), Some(group)) =
                        (self.cars[id as usize].lap_ended.replace(self.time), self.tally_of(sim, id))
                    {
                        self.tallies[group].lap_time.add(self.time - before);
                    }
                }
            }
        }
    }

    fn sample_overlaps(&mut self, sim: &Sim) {
        let (walkers, mut grid) = (sim.crowd().walkers(), NeighbourGrid::default());
        let circles: Vec<_> =
            walkers.iter().map(|walker| Circle::new(walker.position, sim.crowd().group_of(walker).radius)).collect();
        grid.rebuild(&circles, 0.0);
        for (index, me) in circles.iter().enumerate().step_by(walkers.len().div_ceil(OVERLAP_SAMPLE).max(1)) {
            let deepest = &mut self.tallies[self.crowd_tallies[usize::from(walkers[index].group)]].overlap;
            let solid = sim.town().ground.nearest_solid(&Shape::circle(me.position, me.radius), 0.0);
            *deepest = deepest.max(solid.map_or(0.0, |(gap, _)| -gap));
            grid.near(me.position, Vec2::splat(me.radius), |other| {
                if other != index {
                    *deepest =
                        deepest.max(me.radius + circles[other].radius - me.position.distance(circles[other].position));
                }
            });
        }
    }

    /// The figures so far, for each group that has had any body.
    pub fn figures(&self) -> IndexMap<String, Figures> {
        let groups = self.tallies.iter().filter(|(_, tally)| tally.count > 0);
        let applies = |metric: Metric| match metric {
            Metric::PlayerHits => self.tallies[self.player_tally].count > 0,
            _ => !self.saw_film || metric.is_in_film(),
        };
        let figures = |tally: &Tally| {
            Figures::from_fn(|metric| tally.value(metric, self.time, self.dt.into()).filter(|_| applies(metric)))
        };
        groups.map(|(name, tally)| (name.clone(), figures(tally))).collect()
    }
}
