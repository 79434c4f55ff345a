//! What a driver decides.

use glam::Vec2;

/// Where a body wants to go and how fast. It is the same in every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// The place that it seeks, in metres.
    pub target: Vec2,
    /// In m/s; negative in reverse.
    pub speed: f32,
    /// While manoeuvring it holds the wheel instead of seeking: the curvature in 1/m, positive
    /// with the wheel to the left.
    pub lock: Option<f32>,
}

/// What a body is doing, and so why it is as fast as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "`reason` describes each state")]
pub enum State {
    #[default]
    Cruising,
    Cornering,
    Following,
    Braking,
    Yielding,
    Blocked,
    Passing,
    Turning,
    Reversing,
    Hunting,
    Searching,
    Returning,
    Arriving,
    Parked,
    Driving,
    Sliding,
    Walking,
    Queueing,
    Standing,
}

impl State {
    /// The reason for the state, in a few words.
    pub fn reason(self) -> &'static str {
        match self {
            State::Cruising => "nothing holds it back",
            State::Cornering => "slowing for a corner, or in one",
            State::Following => "keeping its distance from the car in front",
            State::Braking => "it sees someone in or near its way",
            State::Yielding => "waiting for its turn, or for room on the other side",
            State::Blocked => "something stands in its way",
            State::Passing => "steering round something",
            State::Turning => "turning round, or pulling out of a tight spot",
            State::Reversing => "backing up to make room",
            State::Hunting => "it sees the player",
            State::Searching => "going to where it last saw the player",
            State::Returning => "finding its way back to the road",
            State::Arriving => "slowing for the end of its route or road",
            State::Parked => "it has nowhere to go",
            State::Driving => "the player is at the wheel",
            State::Sliding => "the handbrake is on",
            State::Walking => "on its way, on foot",
            State::Queueing => "giving way to the walkers ahead",
            State::Standing => "it has arrived, or has no target",
        }
    }
}
