//! Working the metrics out, step by step.

use glam::Vec2;
use indexmap::IndexMap;

use super::{Figures, Metric};
use crate::{
    drivers::State,
    sim::{Body, Event, Role, Sim},
    steering::{Circle, NeighbourGrid},
};

/// Speeds in m/s below which a body is stalled, and at rest.
const STALLED: f32 = 0.2;
const AT_REST: f32 = 0.05;
/// Metres that end a stall.
const FURTHER: f32 = 15.0;
/// Steps between looks at a car's lane.
const LANE_EVERY: u64 = 8;
/// The most walkers whose overlaps are looked at in one sample.
const OVERLAP_SAMPLE: usize = 500;

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    #[inline]
    fn add(&mut self, value: impl Into<f64>) {
        (self.sum, self.count) = (self.sum + value.into(), self.count + 1);
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// The running totals of one group. Peaks are squared changes per step.
#[derive(Clone, Debug, Default)]
struct Tally {
    count: u32,
    speed: Mean,
    corner_speed: Mean,
    peak_acceleration: f32,
    peak_jerk: f32,
    lane_distance: Mean,
    lap_time: Mean,
    overshoot: f32,
    time_to_arrive: Mean,
    /// When a body with a goal last moved, in seconds.
    last_moved: Option<f64>,
    /// The second that is ending and the one before it.
    shake: [Mean; 2],
    overlap: f32,
    contacts: u32,
    player_hits: u32,
    stalled_steps: u64,
    longest_stall: Option<f64>,
}

/// What is remembered of one body.
#[derive(Clone, Copy, Debug)]
struct Track {
    position: Vec2,
    velocity: Vec2,
    /// Its last change of velocity.
    change: Vec2,
    /// The direction in which it came up to its stop.
    approach: Vec2,
    has_arrived: bool,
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
        let (player_tally, crowd_tallies) =
            (tally("player"), sim.crowd().groups().iter().map(|group| tally(&group.name)).collect());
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
        self.time = sim.time();
        if is_new_second {
            self.tallies.values_mut().for_each(|tally| tally.shake = [Mean::default(), tally.shake[0]]);
        }
        for (id, body) in (0..).zip(sim.bodies()) {
            let (Some(driver), group) = (sim.driver(id), self.tally_of_body(body)) else { continue };
            let goal = driver.errand().goal(driver.places_reached()).map(|goal| (goal, 0.0, 0.0));
            self.follow(
                id,
                group,
                &Sample { position: body.position(), velocity: body.chassis.velocity, state: body.state, goal },
            );
            if (step + u64::from(id)).is_multiple_of(LANE_EVERY) {
                self.follow_car(id, group, body, driver.lane_position(body.position()));
            }
        }
        for walker in sim.crowd().walkers() {
            let goal =
                walker.target.map(|target| (target, walker.stop_distance, sim.crowd().group_of(walker).radius / 2.0));
            let sample = Sample { position: walker.position, velocity: walker.velocity, state: walker.state, goal };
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
            self.tracks[id as usize] = Some(Track {
                position: now.position,
                velocity: now.velocity,
                change: Vec2::ZERO,
                approach: Vec2::ZERO,
                has_arrived: false,
            });
            return;
        };
        let (speed, change) = (now.position.distance(track.position) / self.dt, now.velocity - track.velocity);
        tally.speed.add(speed);
        tally.peak_acceleration = tally.peak_acceleration.max(change.length_squared());
        tally.peak_jerk = tally.peak_jerk.max((change - track.change).length_squared());
        tally.stalled_steps += u64::from(speed < STALLED && !matches!(now.state, State::Parked | State::Standing));
        if let Some((target, stop_distance, near_enough)) = now.goal {
            let offset = target - now.position;
            if !track.has_arrived {
                let before = target - track.position;
                // A naive body can jump right over its stop.
                let has_crossed = near_enough > 0.0 && offset.dot(before) < 0.0;
                if now.state == State::Parked
                    || has_crossed
                    || offset.length_squared() <= (stop_distance + near_enough).powi(2)
                {
                    track.has_arrived = true;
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
        if body.state == State::Parked || anchor.0.distance(body.position()) > FURTHER {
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
        groups.map(|(name, tally)| (name.clone(), Figures::from_fn(|metric| self.value(tally, metric)))).collect()
    }

    fn value(&self, tally: &Tally, metric: Metric) -> Option<f64> {
        let dt = f64::from(self.dt);
        match metric {
            Metric::Count => Some(tally.count.into()),
            Metric::MeanSpeed => tally.speed.get().or(Some(0.0)),
            Metric::CornerSpeed => tally.corner_speed.get(),
            Metric::PeakAcceleration => Some(f64::from(tally.peak_acceleration).sqrt() / dt),
            Metric::PeakJerk => Some(f64::from(tally.peak_jerk).sqrt() / (dt * dt)),
            Metric::LaneDistance => tally.lane_distance.get(),
            Metric::LapTime => tally.lap_time.get(),
            Metric::Overshoot => tally.time_to_arrive.get().map(|_| tally.overshoot.into()),
            Metric::TimeToArrive => tally.time_to_arrive.get(),
            Metric::TimeToSettle => tally.last_moved.filter(|&moved| moved < self.time - 0.5),
            Metric::Shake => tally
                .shake
                .into_iter()
                .max_by_key(|second| second.count + u64::from(second.count == tally.shake[0].count))?
                .get(),
            Metric::Overlap => Some(tally.overlap.into()),
            Metric::Contacts => Some(tally.contacts.into()),
            Metric::PlayerHits => Some(tally.player_hits.into()).filter(|_| self.tallies[self.player_tally].count > 0),
            Metric::TimeStalled => Some(tally.stalled_steps as f64 * dt / f64::from(tally.count)),
            Metric::LongestStall => tally.longest_stall,
        }
    }
}
