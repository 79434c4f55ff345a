//! What a driver decides.

use glam::Vec2;

use crate::{map::Side, urges::Verb};

/// Where a body wants to go and how fast. It is the same in every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub struct Intent {
    /// The place that it seeks, in metres.
    pub target: Vec2,
    /// The velocity that seeks it, before any rule has had its say, in m/s.
    pub wish: Vec2,
    /// What the rules leave of that, in m/s; negative in reverse.
    pub speed: f32,
    /// The part of `speed` that a body with momentum leaves out for now, so that its force does not jump.
    /// In a manoeuvre it has the other sign, so that the car answers sooner.
    pub eased_off: f32,
    /// The curvature of its lane in 1/m, positive to the left. A body with momentum steers that much besides.
    /// In a manoeuvre it is the change of `lock` that is just about to come.
    pub bend: f32,
    /// While manoeuvring it holds the wheel instead of seeking: the curvature in 1/m, positive
    /// with the wheel to the left.
    pub lock: Option<f32>,
}

impl Intent {
    /// Standing still, with the wheel straight.
    pub const STILL: Self =
        Self { target: Vec2::ZERO, wish: Vec2::ZERO, speed: 0.0, eased_off: 0.0, bend: 0.0, lock: Some(0.0) };

    /// The velocity that a body which faces along `axis` wants, in m/s.
    #[inline]
    pub fn velocity(&self, axis: Vec2) -> Vec2 {
        self.speed * if self.lock.is_some() { axis } else { self.wish.normalize_or_zero() }
    }
}

/// What a driver has decided for one step, and why.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    /// Where to go and how fast.
    pub intent: Intent,
    /// What it is doing.
    pub state: State,
    /// The behaviour that decided it.
    pub behaviour: Behaviour,
    /// The side on which it is indicating.
    pub indicator: Option<Side>,
    /// The id of the body that it is slow for.
    pub waits_for: Option<u32>,
}

/// Something that asks for a velocity.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::IntoStaticStr,
    strum::Display,
    strum::EnumString,
    strum::EnumCount,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Behaviour {
    /// Heads for a point ahead at full speed.
    #[default]
    Seek,
    /// Weaves about its lane, or ambles over open ground.
    Wander,
    /// Cuts someone off.
    Pursue,
    /// Runs from someone.
    Flee,
    /// Keeps a little way behind someone.
    Follow,
    /// Keeps with others of its name.
    Flock,
    /// Slows for a corner, and stops at the goal.
    Arrive,
    /// Steers round what stands in the way, or stops short of it.
    Avoid,
    /// Passes a slower car.
    Overtake,
    /// Stays behind the car in front.
    KeepDistance,
    /// Slows and stops for people.
    MindPeople,
    /// Waits for its turn.
    GiveWay,
    /// Stops at red.
    ObeyLights,
    /// Stops before a crosswalk.
    MindCrosswalks,
    /// On foot: gets out of the way of a car.
    Dodge,
    /// Goes to and fro with the wheel held.
    Manoeuvre,
    /// Stands still.
    Stand,
    /// The player is at the keys.
    Keys,
}

impl From<Verb> for Behaviour {
    fn from(verb: Verb) -> Self {
        match verb {
            Verb::Pursue => Self::Pursue,
            Verb::Flee => Self::Flee,
            Verb::Follow => Self::Follow,
            Verb::Wander => Self::Wander,
            Verb::Flock => Self::Flock,
        }
    }
}

/// What a body is doing, and so why it is as fast as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "`reason` describes each state")]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub enum State {
    #[default]
    Cruising,
    Cornering,
    Following,
    Braking,
    Yielding,
    Red,
    Blocked,
    Passing,
    Turning,
    Reversing,
    Hunting,
    Searching,
    Fleeing,
    Returning,
    Arriving,
    Calling,
    Parked,
    Driving,
    Sliding,
    Walking,
    Queueing,
    Standing,
    Waiting,
    Crossing,
    Dodging,
    Fallen,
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
            State::Red => "waiting for the light to change",
            State::Blocked => "something stands in its way",
            State::Passing => "steering round something",
            State::Turning => "turning round, or pulling out of a tight spot",
            State::Reversing => "backing up to make room",
            State::Hunting => "it sees the one that it is after",
            State::Searching => "going to where it last saw them",
            State::Fleeing => "running from someone",
            State::Returning => "finding its way back to the road",
            State::Arriving => "slowing for the end of its route or road",
            State::Calling => "standing at a stop on its route",
            State::Parked => "it has nowhere to go",
            State::Driving => "the player is at the wheel",
            State::Sliding => "the handbrake is on",
            State::Walking => "on its way, on foot",
            State::Queueing => "giving way to the walkers ahead",
            State::Standing => "it has arrived, or has no target",
            State::Waiting => "waiting for a gap in the traffic, or for its turn at the crosswalk",
            State::Crossing => "crossing the road",
            State::Dodging => "getting out of the way of a car",
            State::Fallen => "a car has knocked it over",
        }
    }
}
