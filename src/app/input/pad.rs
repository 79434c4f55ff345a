//! What a gamepad's sticks, triggers and buttons mean. Only `pad_device` needs a real one.

use bevy::prelude::{Resource, Vec2};

use super::{press, shortcuts};
use crate::{
    app::session::{Device, Screen, Session},
    sim::Keys,
};

/// The share of a stick's or a trigger's travel that does nothing, because none rests exactly at 0.
const DEAD_ZONE: f32 = 0.12;
/// The power to which the stick is raised for steering, so that small corrections are easy.
const STEERING_CURVE: f32 = 1.6;
/// How many positions count to each side. A trembling thumb would otherwise fill a recording.
const NOTCHES: f32 = 32.0;
/// The shares of its travel at which the stick moves through a menu, and within which it is ready to again.
const FLICK: f32 = 0.6;
const RETURNED: f32 = 0.3;

/// A button, by its name on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[allow(dead_code, reason = "on Linux, only the `gamepad` feature has a device to press them")]
pub enum Button {
    A,
    B,
    X,
    Y,
    #[strum(serialize = "LB")]
    LeftBumper,
    #[strum(serialize = "RB")]
    RightBumper,
    Back,
    Start,
    Up,
    Down,
    Left,
    Right,
}

/// The pad that was last touched, or one at rest.
#[derive(Resource, Default)]
pub struct Pad {
    /// The left stick, from -1 to 1, with up positive.
    pub stick: Vec2,
    /// The right and left triggers, from 0 to 1.
    pub throttle: f32,
    pub brake: f32,
    /// Whether A is held.
    pub handbrake: bool,
    /// The buttons that have gone down since the last frame.
    pub presses: Vec<Button>,
    is_flicked: bool,
}

/// From 0 at the edge of the dead zone to 1.
fn travel(raw: f32) -> f32 {
    ((raw - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

/// The keys for a stick's `axes`, to the nearest notch.
pub(super) fn notched(axes: Vec2, handbrake: bool) -> Keys {
    let Vec2 { x: right, y: up } = (axes * NOTCHES).round() / NOTCHES;
    Keys { right, up, handbrake }
}

impl Pad {
    /// On foot the stick walks. In the van it steers, and the triggers are the pedals.
    pub(super) fn keys(&self, is_on_foot: bool) -> Keys {
        let axes = if is_on_foot {
            self.stick.normalize_or_zero() * travel(self.stick.length())
        } else {
            let wheel = travel(self.stick.x.abs()).powf(STEERING_CURVE).copysign(self.stick.x);
            // The brake wins, as a finger may still rest on the throttle.
            Vec2::new(wheel, if travel(self.brake) > 0.0 { -travel(self.brake) } else { travel(self.throttle) })
        };
        notched(axes, self.handbrake && !is_on_foot)
    }

    /// Acts on the buttons that have gone down.
    pub(super) fn press_buttons(&mut self, session: &mut Session) {
        let flick = self.flick().filter(|_| session.screen != Screen::Playing);
        for button in self.presses.drain(..).chain(flick) {
            session.device = Device::Pad;
            match (&session.screen, button) {
                _ if session.capture.clip.is_some() => false,
                (Screen::Playing, _) => shortcuts::press_button(session, button),
                (Screen::Title | Screen::Ended { .. }, Button::Start) | (_, Button::A) => press(session, "Enter"),
                (_, Button::B | Button::Start) => press(session, "Esc"),
                (_, Button::Back) => press(session, "F1"),
                (_, Button::Up | Button::Down | Button::Left | Button::Right) => press(session, button.into()),
                _ => false,
            };
        }
    }

    /// The way in which the stick has just been pushed.
    fn flick(&mut self) -> Option<Button> {
        let was_flicked = self.is_flicked;
        self.is_flicked = self.stick.length() > if was_flicked { RETURNED } else { FLICK };
        let Vec2 { x, y } = self.stick;
        (self.is_flicked && !was_flicked).then_some(match (x.abs() > y.abs(), x > 0.0, y > 0.0) {
            (true, true, _) => Button::Right,
            (true, false, _) => Button::Left,
            (false, _, true) => Button::Up,
            (false, _, false) => Button::Down,
        })
    }
}
