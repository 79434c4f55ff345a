//! Skid marks, crumbs, trails and sounds. They only watch the round, and never change it.

use std::{
    collections::{BTreeMap, VecDeque},
    f32::consts::TAU,
};

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::{
    app::{
        render::{Art, Canvas, Paint, rgb},
        sound::Ear,
    },
    drivers::{State, random_stream},
    games::Highlight,
    motion::Mode,
    round::Round,
    sim::{Body, Event, Sim},
    steering::Shape,
};

const MOST_MARKS: usize = 3000;
const MOST_PARTICLES: usize = 1500;
/// With more bodies than this in view, marks would be too small to see, and trails a tangle.
const MOST_WATCHED: usize = 400;
/// Seconds that a skid mark and a trail last.
const MARK_TIME: f32 = 14.0;
const TRAIL_TIME: f32 = 6.0;
/// Seconds for which won points float.
const FLOAT_TIME: f32 = 1.3;

/// A piece of line that fades.
#[derive(Clone, Copy)]
pub(super) struct Streak {
    pub from: Vec2,
    pub to: Vec2,
    /// How dark a mark is, or a trail's share of top speed.
    pub strength: f32,
    born: f32,
}

struct Particle {
    place: Vec2,
    velocity: Vec2,
    radius: f32,
    art: Option<Art>,
    paint: Paint,
    /// Seconds left.
    life: f32,
}

/// How hard a car's tyres scrub, from 0 to 1.
pub fn skid_strength(sim: &Sim, body: &Body) -> f32 {
    let (shape, velocity) = (body.chassis.shape, body.chassis.velocity);
    let slip = shape.axis.perp_dot(velocity).abs() / 4.0 - 0.15;
    let strain = body.effort.force.length() / sim.profile_of(body).mass / 30.0 - 0.5;
    match body.state {
        _ if body.mode != Mode::Force || shape.round || velocity.length() < 2.0 => 0.0,
        State::Sliding => 0.9,
        _ => slip.max(strain).clamp(0.0, 1.0),
    }
}

pub struct Effects {
    pub ear: Ear,
    marks: VecDeque<Streak>,
    pub(super) trails: VecDeque<Streak>,
    trail_ends: BTreeMap<u32, Vec2>,
    particles: VecDeque<Particle>,
    /// Points won: where, how many, and the share of their time that is up.
    pub winnings: Vec<(Vec2, u32, f32)>,
    /// Metres by which the camera shakes.
    jolt: f32,
    time: f32,
    rng: Pcg32,
}

impl Default for Effects {
    fn default() -> Self {
        let (marks, trails, trail_ends, particles, winnings) = Default::default();
        Self {
            ear: Ear::default(),
            marks,
            trails,
            trail_ends,
            particles,
            winnings,
            jolt: 0.0,
            time: 0.0,
            rng: random_stream(0, "effects", 0),
        }
    }
}

impl Effects {
    /// Takes in a step, as far as it happened within `extent` of `centre`.
    pub fn observe(&mut self, round: &Round, centre: Vec2, extent: Vec2, keeps_trails: bool) {
        let (sim, dt) = (round.sim(), round.sim().clock().dt);
        self.age(dt);
        self.ear.listen(round, centre);
        let is_seen = |place: Vec2| (place - centre).abs().cmplt(extent).all();
        if extent.y < 150.0 {
            sim.bodies_near(centre, extent, |id| self.skid(sim, id));
        }
        if keeps_trails && sim.clock().step.is_multiple_of(u64::from(sim.rate() / 15).max(1)) {
            self.extend_trails(sim, is_seen);
        }
        for event in sim.events() {
            let Event::Contact(contact) = event else { continue };
            if contact.speed > 2.5 && is_seen(contact.place) {
                self.burst(
                    contact.place,
                    contact.speed.min(14.0) as u32,
                    contact.speed.min(12.0),
                    0.1,
                    None,
                    rgb(0xffe08a),
                );
                if sim.player().is_some_and(|(id, _)| contact.partner_of(id).is_some()) {
                    self.jolt = (0.05 * contact.speed).min(0.8);
                }
            }
        }
        for highlight in &round.news().highlights {
            match *highlight {
                Highlight::Earned(place, points) => {
                    self.winnings.push((place, points, 0.0));
                    self.burst(place, (points / 20).min(16), 9.0, 0.4, Some(Art::Coin), Paint::WHITE);
                }
                Highlight::Loaded(place) => self.burst(place, 6, 7.0, 0.5, Some(Art::Glow), Paint::WHITE),
                Highlight::Spilled(place, boxes) => {
                    self.burst(place, 4 + 5 * boxes, 13.0, 0.42, Some(Art::Biscuit), Paint::WHITE);
                    self.burst(place, 50, 15.0, 0.12, None, rgb(0xe3ad62));
                }
                Highlight::Fined(place, _) => self.burst(place, 8, 6.0, 0.16, None, rgb(0xff626e)),
                Highlight::CameOut(place) => self.burst(place, 10, 5.0, 0.9, Some(Art::Glow), rgb(0x3a3f4e)),
                Highlight::Refused => {}
                Highlight::Died(place, group) => {
                    self.burst(place, 7, 5.0, 0.17, None, sim.crowd().groups()[usize::from(group)].colour.into())
                }
            }
        }
    }

    fn age(&mut self, dt: f32) {
        self.time += dt;
        self.jolt *= (1.0 - 7.0 * dt).max(0.0);
        while self.marks.pop_front_if(|mark| mark.born < self.time - MARK_TIME).is_some() {}
        while self.trails.pop_front_if(|piece| piece.born < self.time - TRAIL_TIME).is_some() {}
        self.winnings.retain_mut(|(.., age)| {
            *age += dt / FLOAT_TIME;
            *age < 1.0
        });
        self.particles.retain_mut(|particle| {
            particle.place += particle.velocity * dt;
            particle.velocity *= (1.0 - 3.5 * dt).max(0.0);
            particle.life -= dt;
            particle.life > 0.0
        });
    }

    fn skid(&mut self, sim: &Sim, id: u32) {
        let (body, dt) = (&sim.bodies()[id as usize], sim.clock().dt);
        let (shape, velocity) = (body.chassis.shape, body.chassis.velocity);
        let strength = skid_strength(sim, body);
        if strength == 0.0 {
            return;
        }
        for wheel in [0.8, -0.8].map(|side| shape.point(shape.half * Vec2::new(-0.6, side))) {
            let moved = (velocity + (wheel - shape.centre).perp() * body.chassis.spin) * dt;
            self.marks.push_back(Streak { from: wheel - moved, to: wheel, strength, born: self.time });
        }
        self.marks.drain(..self.marks.len().saturating_sub(MOST_MARKS));
    }

    fn extend_trails(&mut self, sim: &Sim, is_seen: impl Fn(Vec2) -> bool) {
        let before = std::mem::take(&mut self.trail_ends);
        let cars = (0..)
            .zip(sim.bodies())
            .map(|(id, body)| (id, body.position(), body.chassis.velocity.length() / sim.profile_of(body).max_speed));
        let crowd = sim.crowd();
        let walkers = crowd.walkers().iter().map(|walker| {
            (walker.id, walker.position, walker.velocity.length() / crowd.group_of(walker).speed.max(0.01))
        });
        for (id, to, strength) in cars.chain(walkers).filter(|body| is_seen(body.1)).take(MOST_WATCHED) {
            self.trails.extend(before.get(&id).map(|&from| Streak { from, to, strength, born: self.time }));
            self.trail_ends.insert(id, to);
        }
    }

    fn burst(&mut self, place: Vec2, count: u32, speed: f32, radius: f32, art: Option<Art>, paint: Paint) {
        for _ in 0..count {
            let velocity = Vec2::from_angle(self.rng.random_range(0.0..TAU)) * speed * self.rng.random_range(0.25..1.0);
            let life = self.rng.random_range(0.4..0.8) * if speed > 12.5 { 6.0 } else { 1.0 };
            self.particles.push_back(Particle {
                place,
                velocity,
                radius: radius * self.rng.random_range(0.7..1.3),
                art,
                paint,
                life,
            });
        }
        self.particles.drain(..self.particles.len().saturating_sub(MOST_PARTICLES));
    }

    /// The camera's offset, in metres.
    pub fn shake(&self) -> Vec2 {
        Vec2::new((self.time * 71.0).sin(), (self.time * 59.0).cos()) * self.jolt
    }

    pub(super) fn draw_marks(&self, canvas: &mut Canvas<'_>) {
        for mark in &self.marks {
            let left = (1.0 - (self.time - mark.born) / MARK_TIME).min(0.6);
            canvas.line(mark.from, mark.to, 0.28, rgb(0x14161f).faded(mark.strength * left * 1.2));
        }
    }

    pub(super) fn draw_particles(&self, canvas: &mut Canvas<'_>, lag: f32) {
        for particle in &self.particles {
            let shape = Shape::circle(particle.place - particle.velocity * lag, particle.radius);
            let paint = particle.paint.faded((particle.life / 0.3).min(1.0));
            match particle.art {
                Some(art) => canvas.picture(art, &shape, paint),
                None => canvas.fill(&shape, paint),
            }
        }
    }
}
