//! Walkers: who they are, and how each takes its step.

use glam::Vec2;
use rand::RngExt;
use rapier2d::prelude::RigidBodyHandle;

use super::Setup;
use crate::{
    drivers::{State, random_stream},
    keys::Colour,
    map::Tile,
    motion::Mode,
    steering::{Agent, Crowding, Engine, WalkOptions, arrive, steer_naively, steer_towards},
};

/// Seconds in which someone on foot reaches the velocity that they want, in force mode.
const RESPONSE_TIME: f32 = 0.15;
/// Radians to its right that a walker turns to get round one that it meets.
const SIDESTEP: f32 = -1.3;

/// What the walkers of one group have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// What its figures are listed under.
    pub name: String,
    /// Its word in the trace's `kind` column.
    pub kind: &'static str,
    /// In metres.
    pub radius: f32,
    /// In m/s.
    pub speed: f32,
    /// Metres before its stop at which a walker slows.
    pub slow_distance: f32,
    /// Whether they give way, rather than follow the plain rule.
    pub give_way: bool,
    /// In kilograms.
    pub mass: f32,
    /// How they are drawn.
    pub colour: Colour,
    /// How they move.
    pub mode: Mode,
}

/// One round body on foot.
#[derive(Clone, Debug)]
pub struct Walker {
    /// Never used again for another.
    pub id: u32,
    /// Its index in [`Crowd::groups`].
    pub group: u16,
    /// What it is doing.
    pub state: State,
    /// Someone is coming the other way.
    pub(super) sidesteps: bool,
    /// In metres.
    pub position: Vec2,
    /// In m/s.
    pub velocity: Vec2,
    /// Where it is going, if anywhere.
    pub target: Option<Vec2>,
    /// Metres from there at which it has arrived.
    pub stop_distance: f32,
    pub(super) crowding: Crowding,
}

/// The force, in newtons, with which someone on foot arrives `stop_distance` short of `target`.
pub(super) fn force_on_foot(agent: &Agent, target: Vec2, options: WalkOptions, mass: f32, dt: f32) -> Vec2 {
    let response_time = RESPONSE_TIME.max(dt);
    let stop = target.move_towards(agent.position, options.stop_distance);
    // Any smaller radius would overshoot.
    let desired = arrive(agent, stop, options.slow_distance.max(4.0 * agent.max_speed * response_time), 0.0);
    let is_at_rest = desired.length_squared().max(agent.velocity.length_squared()) < 1e-8;
    let engine = Engine { mass, max_force: mass * options.speed.max(1.0) / RESPONSE_TIME, response_time };
    if is_at_rest { Vec2::ZERO } else { engine.force(agent.velocity, desired) }
}

impl Walker {
    /// The unit vector in which it wants to walk; zero if it has arrived.
    #[inline]
    pub(super) fn heading(&self) -> Vec2 {
        let offset = self.target.unwrap_or(self.position) - self.position;
        let distance = offset.length();
        match distance > self.stop_distance.max(0.0) {
            true if self.sidesteps => Vec2::from_angle(SIDESTEP).rotate(offset / distance),
            true => offset / distance,
            false => Vec2::ZERO,
        }
    }

    /// Where it walks in this step and how, once it has given way.
    #[inline]
    fn wish(&self, group: &Group) -> (Vec2, WalkOptions) {
        let options = WalkOptions {
            speed: group.speed * self.crowding.pace(),
            stop_distance: self.stop_distance,
            slow_distance: group.slow_distance,
        };
        let target = self.target.unwrap_or(self.position);
        if self.sidesteps {
            (self.position + self.heading() * target.distance(self.position), options)
        } else {
            (target, options)
        }
    }

    /// Takes one step without physics.
    #[inline]
    pub(super) fn walk(&mut self, group: &Group, dt: f32) {
        let (target, options) = self.wish(group);
        let arrived = match group.mode {
            Mode::Naive => steer_naively(&mut self.position, target, dt, options),
            _ => steer_towards(&mut self.position, target, dt, options),
        };
        self.note_state(arrived);
    }

    /// The force with which it walks in force mode, in newtons.
    pub fn force(&self, group: &Group, dt: f32) -> Vec2 {
        let (target, options) = self.wish(group);
        let agent = Agent { position: self.position, velocity: self.velocity, max_speed: options.speed };
        force_on_foot(&agent, target, WalkOptions { speed: group.speed, ..options }, group.mass, dt)
    }

    /// Metres to where it will stop; zero or less once it is there.
    #[inline]
    pub fn way_left(&self) -> f32 {
        self.target.map_or(0.0, |target| target.distance(self.position) - self.stop_distance)
    }

    #[inline]
    pub(super) fn note_state(&mut self, arrived: bool) {
        self.state = match arrived {
            true => State::Standing,
            false if self.crowding.pace() < 0.2 => State::Queueing,
            false => State::Walking,
        };
    }
}

/// All walkers, in the order of their ids.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    pub(super) groups: Vec<Group>,
    pub(super) walkers: Vec<Walker>,
    /// One for each walker while there is a Rapier world, and otherwise none.
    pub(super) handles: Vec<RigidBodyHandle>,
    pub(super) next_id: u32,
}

impl Crowd {
    pub(super) fn new(setup: &Setup, seed: u64, first_id: u32) -> Self {
        let mut crowd = Self { next_id: first_id, ..Self::default() };
        for (group, start) in (0..).zip(&setup.crowds) {
            crowd.groups.push(start.group.clone());
            let ((count, [from, to]), mut rng) = (start.scatter, random_stream(seed, "crowd", group.into()));
            let mut scatter = |_| {
                let tries = [(); 8].map(|()| from + (to - from) * Vec2::new(rng.random(), rng.random()));
                tries.into_iter().find(|&place| setup.town.ground.tiles.at(place) != Tile::Building).unwrap_or(tries[0])
            };
            let mut scattered: Vec<_> = (0..count).map(&mut scatter).collect();
            // Neighbours on the ground become neighbours in memory.
            let row = |place: &Vec2| (place.y / (8.0 * start.group.radius)) as i64;
            scattered.sort_unstable_by(|a, b| row(a).cmp(&row(b)).then(a.x.total_cmp(&b.x)));
            for &position in start.places.iter().chain(&scattered) {
                let walker = crowd.add(group, position);
                (walker.target, walker.stop_distance) = (start.target, start.stop_distance);
            }
        }
        crowd
    }

    pub(super) fn add(&mut self, group: u16, position: Vec2) -> &mut Walker {
        let (id, state, crowding) = (self.next_id, State::Standing, Crowding::default());
        self.next_id += 1;
        self.walkers.push_mut(Walker {
            id,
            group,
            state,
            sidesteps: false,
            position,
            velocity: Vec2::ZERO,
            target: None,
            stop_distance: 0.0,
            crowding,
        })
    }

    /// The groups.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The walkers.
    #[inline]
    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// The walker with this id.
    pub fn find(&self, id: u32) -> Option<&Walker> {
        self.walkers.binary_search_by_key(&id, |walker| walker.id).ok().map(|index| &self.walkers[index])
    }

    /// The group of a walker.
    #[inline]
    pub fn group_of(&self, walker: &Walker) -> &Group {
        &self.groups[usize::from(walker.group)]
    }
}
