//! Working the metrics out, step by step.

use std::collections::HashSet;

use glam::Vec2;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::{
    Figures, Metric,
    tally::{Mean, Motion, Tally},
    track::{CarTrack, LANE_EVERY, Sample, Track},
};
use crate::{
    quick::refill,
    sim::{Body, Event, Role, Sim, Walker},
    steering::{Circle, NeighbourGrid, Shape},
};

/// The most walkers whose overlaps are looked at in one sample.
const OVERLAP_SAMPLE: usize = 500;
/// Bodies in one task. It does not go by the threads, so sums are added up in the same order on any number.
const BODIES_PER_TASK: usize = 512;
const WALKERS_PER_TASK: usize = 4096;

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
    /// Memory for sampling the walkers' overlaps.
    circles: Vec<Circle>,
    grid: NeighbourGrid,
}

/// What the bodies of one task add to the tally of one group in a step.
#[derive(Default)]
struct Part {
    group: usize,
    motion: Motion,
    tally: Tally,
}

/// Follows the `walkers` up to the first of another group, and takes them off the list. `tracks` begins with the id `first`.
#[inline(never)]
fn follow_group(
    walkers: &mut &[Walker],
    tracks: &mut [Option<Track>],
    first: u32,
    sim: &Sim,
    tally: &mut Tally,
) -> Motion {
    let (mut rest, mut motion, time, rate) = (*walkers, Motion::default(), sim.time(), sim.rate() as f32);
    let (group, radius) = (rest[0].group, sim.crowd().group_of(&rest[0]).radius);
    while let [walker, later @ ..] = rest
        && walker.group == group
    {
        Sample::of_walker(walker, radius).add_to(
            &mut tracks[(walker.id - first) as usize],
            &mut motion,
            tally,
            time,
            rate,
        );
        rest = later;
    }
    *walkers = rest;
    motion
}

#[inline]
fn tally_of_body(of_profiles: &[usize], of_player: usize, body: &Body) -> usize {
    if body.role == Role::Car { of_profiles[body.profile] } else { of_player }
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
        let cars = sim.bodies().iter().map(|body| CarTrack::new(body.position(), sim.time())).collect();
        meter = Self { profile_tallies, crowd_tallies, player_tally, cars, ..meter };
        meter.observe(sim);
        meter
    }

    fn tally_of(&self, sim: &Sim, id: u32) -> Option<usize> {
        let walker = || sim.crowd().find(id).map(|walker| self.crowd_tallies[usize::from(walker.group)]);
        sim.bodies()
            .get(id as usize)
            .map(|body| tally_of_body(&self.profile_tallies, self.player_tally, body))
            .or_else(walker)
    }

    /// Takes in the step that `sim` has just taken.
    pub fn observe(&mut self, sim: &Sim) {
        let (step, is_new_second) = (sim.clock().step, sim.clock().step % u64::from(sim.rate()) == 1);
        (self.time, self.saw_film) = (sim.time(), self.saw_film || sim.is_staged());
        if is_new_second {
            self.tallies.values_mut().for_each(|tally| tally.shake = [Mean::default(), tally.shake[0]]);
        }
        let ids = sim.crowd().walkers().last().map_or(sim.bodies().len(), |last| last.id as usize + 1);
        self.tracks.resize(self.tracks.len().max(ids), None);
        for id in sim.contacts().iter().flat_map(|contact| [Some(contact.body), contact.other]).flatten() {
            self.tracks.get_mut(id as usize).into_iter().flatten().for_each(Track::jolt);
        }
        for Part { group, motion, tally } in self.follow_bodies(sim).iter().chain(&self.follow_walkers(sim)).flatten() {
            self.tallies[*group].absorb(motion, tally, self.time);
        }
        self.count_events(sim);
        if step > 0 && step.is_multiple_of(sim.rate().into()) {
            self.sample_overlaps(sim);
        }
    }

    /// What the cars and the player add to each tally in this step, task by task.
    fn follow_bodies(&mut self, sim: &Sim) -> Vec<Vec<Part>> {
        let (step, time, rate) = (sim.clock().step, self.time, sim.rate() as f32);
        let group_of = |body: &Body| tally_of_body(&self.profile_tallies, self.player_tally, body);
        let tracks = (self.tracks.par_chunks_mut(BODIES_PER_TASK), self.cars.par_chunks_mut(BODIES_PER_TASK));
        let tasks = (sim.bodies().par_chunks(BODIES_PER_TASK), tracks).into_par_iter().enumerate();
        let parts = tasks.map(|(task, (bodies, (tracks, cars)))| {
            let mut parts: Vec<Part> = Vec::new();
            for (((body, track), car), id) in bodies.iter().zip(tracks).zip(cars).zip((task * BODIES_PER_TASK) as u32..)
            {
                let Some(sample) = Sample::of_body(sim, id, body) else { continue };
                let group = group_of(body);
                let Part { motion, tally, .. } = match parts.iter().position(|part| part.group == group) {
                    Some(known) => &mut parts[known],
                    None => parts.push_mut(Part { group, ..Part::default() }),
                };
                sample.add_to(track, motion, tally, time, rate);
                if (step + u64::from(id)).is_multiple_of(LANE_EVERY) {
                    car.follow(sim, id, body, tally);
                }
            }
            parts
        });
        parts.collect()
    }

    /// The same for the walkers.
    fn follow_walkers(&mut self, sim: &Sim) -> Vec<Vec<Part>> {
        let (mut rest, mut first_id) = (&mut self.tracks[..], 0);
        // Ids have gaps, so each task is cut the tracks up to its last.
        let tasks: Vec<_> = (sim.crowd().walkers().chunks(WALKERS_PER_TASK))
            .filter_map(|walkers| {
                let end = walkers.last()?.id + 1;
                let first = std::mem::replace(&mut first_id, end);
                Some((walkers, first, rest.split_off_mut(..(end - first) as usize)?))
            })
            .collect();
        let parts = tasks.into_par_iter().map(|(mut walkers, first, tracks)| {
            let next_part = || {
                let (group, mut tally) = (self.crowd_tallies[usize::from(walkers.first()?.group)], Tally::default());
                Some(Part { group, motion: follow_group(&mut walkers, tracks, first, sim, &mut tally), tally })
            };
            std::iter::from_fn(next_part).collect()
        });
        parts.collect()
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
        let (walkers, circles, grid) = (sim.crowd().walkers(), &mut self.circles, &mut self.grid);
        refill(circles, walkers, |walker| Circle::new(walker.position, sim.crowd().group_of(walker).radius));
        grid.rebuild(circles, 0.0);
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
