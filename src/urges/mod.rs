//! The behaviours that a level file can give to cars and walkers alike.
//!
//! Each [`Urge`] makes a [`wish`], and [`blend`] makes one velocity of them all.

mod keys;

pub use keys::{MOST_URGES, Urge, Verb};

use glam::Vec2;

use crate::steering::{Agent, Flock, Sway, blend_by_weight, flee, follow, pursue, wander};

/// The most seconds by which pursuer and quarry guess where the other is going.
const LEAD: f32 = 1.0;
/// A follower keeps this many of its own radii from the leader's centre, and this many seconds more.
const FOLLOWING_RADII: f32 = 3.5;
const FOLLOWING_TIME: f32 = 0.5;
/// Seconds of its top speed over which a follower closes up.
const CLOSING_TIME: f32 = 2.0;
/// Seconds in one swing of a wanderer, and the most radians that it aims off its course.
const WANDER_PERIOD: f32 = 9.0;
const WANDER_TURN: f32 = 0.4;
/// The room that a flock likes between centres, and how far it looks for mates, in radii.
const FLOCK_SPACING: f32 = 4.0;
const FLOCK_RANGE: f32 = 20.0;

/// Who is around a body, as its host knows it.
pub trait Company {
    /// The nearest one in sight, within so many metres, that goes by this lower-case name. Never oneself.
    fn nearest(&self, whom: &str, within: f32) -> Option<Agent>;
    /// Calls `visit` with others of one's own name within so many metres.
    fn mates(&self, within: f32, visit: &mut dyn FnMut(Agent));
}

/// The body that has the urges.
#[derive(Clone, Copy, Debug)]
pub struct Mover<'a> {
    /// Its place and motion. A wanderer turns from its velocity, so give one that stands a slight one along its heading.
    pub agent: Agent,
    /// Of the circle that holds it, in metres.
    pub radius: f32,
    /// Metres that stand in for an unset `within`.
    pub sight: f32,
    /// Its own wobble.
    pub sway: &'a Sway,
    /// The time on the clock.
    pub seconds: f32,
}

/// The velocity that `urge` asks for, in m/s, or `None` if it has nothing to act on.
pub fn wish(urge: &Urge, me: &Mover, company: &dyn Company) -> Option<Vec2> {
    let agent = &me.agent;
    let other = || company.nearest(urge.whom.as_deref()?, urge.within.unwrap_or(me.sight));
    match urge.r#do {
        Verb::Pursue => other().map(|quarry| pursue(agent, &quarry, LEAD)),
        Verb::Flee => other().map(|threat| flee(agent, menace(agent, &threat), f32::INFINITY)),
        Verb::Follow => other().map(|leader| {
            let distance = FOLLOWING_RADII * me.radius + FOLLOWING_TIME * leader.velocity.length();
            follow(agent, &leader, distance, CLOSING_TIME * agent.max_speed)
        }),
        Verb::Wander => Some(wander(agent, me.sway, me.seconds / WANDER_PERIOD, WANDER_TURN)),
        Verb::Flock => {
            let mut flock = Flock::around(agent, FLOCK_SPACING * me.radius);
            company.mates(urge.within.unwrap_or(me.sight.min(FLOCK_RANGE * me.radius)), &mut |mate| flock.meet(&mate));
            flock.velocity()
        }
    }
}

/// The place to run from: where `threat` will soon be, but always short of the agent, who would
/// otherwise run towards a fast one.
fn menace(agent: &Agent, threat: &Agent) -> Vec2 {
    const MOST_OF_THE_WAY: f32 = 0.7;
    threat.position
        + (threat.velocity * LEAD).clamp_length_max(MOST_OF_THE_WAY * agent.position.distance(threat.position))
}

/// One velocity from `(verb, velocity, weight)` wishes, with the verb of the heaviest. It is `None`
/// if none has any weight.
///
/// Direction and speed are averaged apart, so wishes that disagree turn a body without slowing it.
pub fn blend(wishes: impl IntoIterator<Item = (Verb, Vec2, f32)>, max_speed: f32) -> Option<(Vec2, Verb)> {
    let (mut weights, mut speeds, mut heaviest) = (0.0, 0.0, None::<(Verb, Vec2, f32)>);
    let weighed = wishes.into_iter().filter(|wish| wish.2 > 0.0).map(|(verb, velocity, weight)| {
        (weights, speeds) = (weights + weight, speeds + weight * velocity.length());
        // Wandering is what a body does for want of anything else, so it loses a tie.
        if heaviest.is_none_or(|(known, _, most)| weight > most || weight == most && known == Verb::Wander) {
            heaviest = Some((verb, velocity, weight));
        }
        (velocity, weight)
    });
    let sum = blend_by_weight(weighed, f32::INFINITY);
    let (verb, velocity, _) = heaviest?;
    Some((sum.normalize_or(velocity.normalize_or_zero()) * (speeds / weights).min(max_speed), verb))
}
