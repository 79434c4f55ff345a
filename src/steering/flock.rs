use glam::Vec2;

use super::Agent;

/// How much keeping apart and keeping together count, where going the same way counts 1.
const SEPARATION: f32 = 1.5;
const COHESION: f32 = 0.6;
/// The distance from the middle of its mates, in spacings, at which the pull towards it is full.
const STRAGGLING: f32 = 3.0;

/// [`flock`] for mates that are found one at a time.
#[derive(Clone, Copy, Debug)]
pub struct Flock {
    agent: Agent,
    spacing: f32,
    mates: u32,
    /// Sums over the mates.
    offsets: Vec2,
    courses: Vec2,
    repulsion: Vec2,
}

impl Flock {
    /// An agent with no mates yet, that likes `spacing` metres between centres.
    pub fn around(agent: &Agent, spacing: f32) -> Self {
        Self { agent: *agent, spacing, mates: 0, offsets: Vec2::ZERO, courses: Vec2::ZERO, repulsion: Vec2::ZERO }
    }

    /// Counts one mate in.
    #[inline]
    pub fn meet(&mut self, mate: &Agent) {
        let offset = mate.position - self.agent.position;
        self.mates += 1;
        self.offsets += offset;
        self.courses += mate.velocity.normalize_or_zero();
        self.repulsion -= offset.normalize_or_zero() * (1.0 - offset.length() / self.spacing).max(0.0);
    }

    /// The velocity that the three rules ask for, or `None` if it has met nobody.
    pub fn velocity(&self) -> Option<Vec2> {
        let mates = (self.mates > 0).then_some(self.mates as f32)?;
        let own_course = self.agent.velocity.normalize_or_zero();
        let alignment = (self.courses + own_course).normalize_or(own_course);
        let cohesion = (self.offsets / (mates * STRAGGLING * self.spacing)).clamp_length_max(1.0);
        let course = alignment + cohesion * COHESION + self.repulsion.clamp_length_max(1.0) * SEPARATION;
        Some(course.clamp_length_max(1.0) * self.agent.max_speed)
    }
}

/// The velocity that goes the way of `mates`, towards their middle, and away from any that are
/// within `spacing` metres. Without mates it is the agent's own.
///
/// Start with a spacing of two body widths, and pass the mates within four spacings. With fewer
/// the flock falls into small bands; with all of them it turns as one block. It has no aim of its
/// own, so blend it with [`wander`](super::wander) or [`seek`](super::seek).
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, flock}};
/// let mate = Agent { velocity: Vec2::Y, ..Agent::at(Vec2::new(4.0, 0.0), 2.0) };
/// let velocity = flock(&Agent::at(Vec2::ZERO, 2.0), [mate], 1.5);
/// assert!(velocity.y > velocity.x && velocity.x > 0.0);
/// ```
pub fn flock(agent: &Agent, mates: impl IntoIterator<Item = Agent>, spacing: f32) -> Vec2 {
    let mut flock = Flock::around(agent, spacing);
    mates.into_iter().for_each(|mate| flock.meet(&mate));
    flock.velocity().unwrap_or(agent.velocity)
}
