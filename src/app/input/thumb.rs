//! Driving and walking with a thumb. The stick points where the player is to go, as the map never turns.

use bevy::prelude::Vec2;

use super::pad::notched;
use crate::{
    app::session::Session,
    sim::{Body, Keys},
};

/// The share of the stick's travel that does nothing.
const DEAD_ZONE: f32 = 0.15;
/// Radians off course from which the wheel is at full lock, and from which the van backs up to turn.
const FULL_LOCK_ANGLE: f32 = 0.6;
const BEHIND: f32 = 2.2;
/// The share of the throttle that is given up in the sharpest turn.
const EASING_OFF: f32 = 0.7;
/// The throttle asks for a speed, so this little of it against the motion brakes fully.
const BRAKE: f32 = 0.05;
/// The speed in m/s below which the van counts as stopped.
const STOPPED: f32 = 1.0;

/// The controls on the screen, as they are held.
#[derive(Default)]
pub struct Thumbs {
    /// Of at most length 1, with north positive. `None` while no thumb is on it.
    pub stick: Option<Vec2>,
    pub handbrake: bool,
    /// The stick has driven the van, which has not stopped since.
    is_under_way: bool,
}

impl Session {
    pub(super) fn thumb_keys(&mut self) -> Keys {
        self.panes[0].round().sim().player().map_or_else(Keys::default, |(_, player)| self.thumbs.keys(player))
    }
}

impl Thumbs {
    /// The keys that take `player` where the stick points. Letting go of it brakes.
    fn keys(&mut self, player: &Body) -> Keys {
        let wish = self.stick.filter(|stick| stick.length() > DEAD_ZONE);
        let nose = player.chassis.shape.axis;
        let speed = player.chassis.velocity.dot(nose);
        self.is_under_way = wish.is_some() || self.is_under_way && speed.abs() > STOPPED;
        if player.is_on_foot() {
            return notched(wish.unwrap_or_default(), false);
        }
        let axes = match wish.map(|wish| (nose.angle_to(wish), wish.length())) {
            None if self.is_under_way => Vec2::new(0.0, -BRAKE * speed.signum()),
            None => Vec2::ZERO,
            Some((leftwards, push)) => {
                let throttle =
                    if leftwards.abs() > BEHIND { -1.0 } else { 1.0 - EASING_OFF * leftwards.abs() / BEHIND };
                // Rolling backwards, the wheel swings the nose the other way.
                let wheel = (-leftwards / FULL_LOCK_ANGLE).clamp(-1.0, 1.0) * if speed < 0.0 { -1.0 } else { 1.0 };
                Vec2::new(wheel, push * throttle)
            }
        };
        notched(axes, self.handbrake)
    }
}
