//! How a courier notices that it is getting nowhere, and gets out of that.

use std::f32::consts::TAU;

use glam::Vec2;
use rand::RngExt;

use super::dodge::Choice;
use crate::{
    drivers::{Profile, random_stream},
    sim::{Body, Sim},
};

/// It is in a rut when it has stayed within so many metres for so many seconds.
const HEADWAY: f32 = 2.5;
const PATIENCE: f64 = 3.0;
/// Seconds for which it backs up, and for which it then pulls away.
const BACKING: f64 = 1.0;
const PULLING_AWAY: f64 = 1.0;
/// The speed of both, in m/s.
const ESCAPE_SPEED: f32 = 5.0;

/// Where a courier last made headway, and when.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rut {
    since: Option<(Vec2, f64)>,
    /// The second at which its last escape began, and that escape's direction.
    escaping: Option<(f64, Vec2)>,
}

/// A way out, chosen at random so that no rut holds it for good.
#[derive(Clone, Copy)]
pub(super) struct Escape {
    /// Where to walk. In the van, its x says how far to turn the wheel.
    pub direction: Vec2,
    is_backing: bool,
}

impl Escape {
    /// The van swings its nose to one side while it backs up, and drives off that way.
    pub fn choice(&self, van: &Profile) -> Choice {
        let lock = self.direction.x / van.turning_radius;
        if self.is_backing { Choice { lock, speed: -ESCAPE_SPEED } } else { Choice { lock: 0.0, speed: ESCAPE_SPEED } }
    }
}

impl Rut {
    /// What to do in this step in place of its plan, if anything.
    pub fn escape(&mut self, sim: &Sim, me: &Body) -> Option<Escape> {
        let (now, place) = (sim.time(), me.position());
        self.escaping.take_if(|(began, _)| now - *began > BACKING + PULLING_AWAY);
        self.since.take_if(|(from, _)| self.escaping.is_some() || from.distance(place) > HEADWAY);
        if now - self.since.get_or_insert((place, now)).1 > PATIENCE {
            let angle = random_stream(sim.seed(), "escapes", sim.clock().step as u32).random_range(0.0..TAU);
            self.escaping = Some((now, Vec2::from_angle(angle)));
        }
        self.escaping.map(|(began, direction)| Escape { direction, is_backing: now - began < BACKING })
    }
}
