use std::f32::consts::TAU;

use glam::Vec2;
use rand::{Rng, RngExt};

use super::Agent;

/// A smooth, seeded wobble between -1 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sway {
    /// Cycles per unit and phase in cycles, of a slow wave and a quick one.
    waves: [(f32, f32); 2],
}

impl Sway {
    /// Draws a wobble that swings about once per unit.
    pub fn new(rng: &mut impl Rng) -> Self {
        Self { waves: [0.7..0.9, 1.3..1.7].map(|pace| (rng.random_range(pace), rng.random())) }
    }

    /// Its value at `along`, which may be a time or a distance.
    pub fn at(&self, along: f32) -> f32 {
        let [slow, quick] = self.waves.map(|(pace, phase)| ((pace * along + phase).fract() * TAU).sin());
        0.65 * slow + 0.35 * quick
    }
}

/// The velocity that ambles: full speed, turned from the present course by a smooth random angle.
///
/// `along` is the place in the sway: pass seconds divided by 5 for a swing every five seconds.
/// `max_turn` is in radians; start at 0.4. Above about 1 the agent runs in circles.
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, Sway, wander}};
/// use rand::SeedableRng;
/// let sway = Sway::new(&mut rand_pcg::Pcg32::seed_from_u64(1));
/// let sheep = Agent { velocity: Vec2::X, ..Agent::at(Vec2::ZERO, 2.0) };
/// let velocity = wander(&sheep, &sway, 0.3, 0.4);
/// assert!((velocity.length() - 2.0).abs() < 1e-5 && velocity.to_angle().abs() <= 0.4);
/// ```
pub fn wander(agent: &Agent, sway: &Sway, along: f32, max_turn: f32) -> Vec2 {
    let course = agent.velocity.normalize_or(Vec2::X);
    Vec2::from_angle(sway.at(along) * max_turn).rotate(course) * agent.max_speed
}
