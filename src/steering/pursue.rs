use glam::Vec2;

use super::{Agent, flee, seek};

/// Where `other` will be by the time that `agent` could reach it, at most `max_lead` seconds on.
pub fn intercept(agent: &Agent, other: &Agent, max_lead: f32) -> Vec2 {
    let seconds = agent.position.distance(other.position) / agent.max_speed;
    other.position + other.velocity * seconds.min(max_lead)
}

/// The velocity that cuts `quarry` off, by seeking the place that it is going to.
///
/// `max_lead` limits the guess, in seconds; start at 1. Much more, and a quarry that turns sends
/// the pursuer the wrong way. At 0 this is [`seek`].
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, pursue}};
/// let fox = Agent::at(Vec2::ZERO, 10.0);
/// let hare = Agent { velocity: Vec2::new(0.0, 5.0), ..Agent::at(Vec2::new(10.0, 0.0), 5.0) };
/// assert!(pursue(&fox, &hare, 1.0).y > 4.0);
/// ```
pub fn pursue(agent: &Agent, quarry: &Agent, max_lead: f32) -> Vec2 {
    seek(agent, intercept(agent, quarry, max_lead))
}

/// The velocity that runs from the place that `pursuer` is going to.
///
/// The parameters are those of [`pursue`] and [`flee`]. With a long lead, a pursuer that is much
/// faster is expected beyond the agent, which then runs towards it.
///
/// ```
/// use jaywalk::{Vec2, steering::{Agent, evade}};
/// let hare = Agent::at(Vec2::ZERO, 10.0);
/// let fox = Agent { velocity: Vec2::new(0.0, 5.0), ..Agent::at(Vec2::new(10.0, 0.0), 5.0) };
/// let away = evade(&hare, &fox, 1.0, 30.0);
/// assert!(away.x < 0.0 && away.y < 0.0);
/// ```
pub fn evade(agent: &Agent, pursuer: &Agent, max_lead: f32, safe_distance: f32) -> Vec2 {
    flee(agent, intercept(agent, pursuer, max_lead), safe_distance)
}
