//! The one force and one torque with which a driver moves a car. Pure functions, with no engine in them.

use glam::Vec2;

use super::Pedals;
use crate::{
    drivers::{Intent, Profile},
    steering::{Agent, Shape, seek},
};

/// Seconds in which tyres take out a sideways slip, and in which the body takes up a new rate of turn.
const GRIP_TIME: f32 = 0.08;
const YAW_TIME: f32 = 0.03;
/// The share of the force that turning may take before braking gets any.
const TURNING_SHARE: f32 = 0.92;
/// Below this speed in m/s, and this spin in rad/s, a car that wants to stand is left to sleep.
const AT_REST: f32 = 1e-4;

/// What a driver does to its body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    /// In newtons, and never longer than `max_force`.
    pub force: Vec2,
    /// In newton-metres, anticlockwise.
    pub torque: f32,
    /// The force before its clamp.
    pub wanted: Vec2,
}

/// A car's body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chassis {
    /// Its outline.
    pub shape: Shape,
    /// In m/s.
    pub velocity: Vec2,
    /// In rad/s, anticlockwise.
    pub spin: f32,
}

impl Chassis {
    /// Its speed forwards and to the left.
    #[inline]
    fn local_velocity(&self) -> Vec2 {
        Vec2::new(self.velocity.dot(self.shape.axis), self.shape.axis.perp_dot(self.velocity))
    }

    /// Seek, as a car can do it: the force is `mass * (desired - velocity) / response_time`, with
    /// its sideways part limited by the turning radius, and tyre grip added before the clamp.
    ///
    /// `dt` only keeps a response that is quicker than the step from overshooting.
    #[inline]
    pub fn effort(&self, intent: &Intent, profile: &Profile, dt: f32) -> Effort {
        let Vec2 { x: speed, y: slip } = self.local_velocity();
        if intent.speed == 0.0 && speed.abs().max(slip.abs()).max(self.spin.abs()) < AT_REST {
            return Effort::default();
        }
        let (response, tightest) = (profile.response_time.max(dt), 1.0 / profile.turning_radius);
        let (desired_speed, curvature) = match intent.lock {
            Some(lock) => (intent.speed, lock),
            None => {
                let direction = seek(&Agent::at(self.shape.centre, 1.0), intent.target);
                let (ahead, left) = (direction.dot(self.shape.axis), self.shape.axis.perp_dot(direction));
                // A target behind it takes full lock: a car gets there by turning, not by stopping.
                let left = if ahead < 0.0 { left.signum() } else { left };
                (intent.speed * ahead.max(0.75), left / (response * speed.abs().max(0.1)))
            }
        };
        let turn_rate = curvature.clamp(-tightest, tightest) * speed;
        let push = (desired_speed - speed) / response;
        self.apply(profile, push, turn_rate, profile.max_force / profile.mass * TURNING_SHARE, dt)
    }

    /// The same for a car that the player drives.
    pub fn effort_by_hand(&self, pedals: &Pedals, profile: &Profile, dt: f32) -> Effort {
        /// The share of full force with which a car rolls out, and with which the handbrake drags.
        const COASTING: f32 = 0.14;
        const HANDBRAKE_DRAG: f32 = 0.3;
        /// The share of their grip that locked rear wheels leave.
        const HANDBRAKE_GRIP: f32 = 0.33;
        let (Vec2 { x: speed, y: slip }, full) = (self.local_velocity(), profile.max_force / profile.mass);
        let push = (pedals.intent(profile).speed - speed) / profile.response_time.max(dt);
        let most = full
            * match pedals {
                Pedals { handbrake: true, .. } => HANDBRAKE_DRAG,
                Pedals { throttle: 0.0, .. } => COASTING,
                _ => 1.0,
            };
        let lock = pedals.wheel * speed / profile.turning_radius;
        if pedals.handbrake {
            // The nose still bites, so the body turns further than its path does.
            let swing =
                pedals.wheel * speed.signum() * (self.velocity.length() / profile.turning_radius * 1.3).min(2.9);
            let effort = self.apply(profile, push.clamp(-most, most), 0.0, full * HANDBRAKE_GRIP, dt);
            return Effort { torque: self.torque_for(swing, profile, 0.15, dt), ..effort };
        }
        let held = 0.8 * full / speed.abs().max(0.1);
        let turn_rate = lock.clamp(-held, held);
        let effort = self.apply(profile, push.clamp(-most, most), turn_rate, full * TURNING_SHARE, dt);
        // In a slide it answers the wheel slowly, so a crash or a drift carries on for a moment.
        let answer = if slip.abs() > 2.0 { 0.25 } else { 0.08 };
        Effort { torque: self.torque_for(turn_rate, profile, answer, dt), ..effort }
    }

    /// Shares the force out: grip first, so that the car goes where it points, then `push` (m/s²).
    #[inline]
    fn apply(&self, profile: &Profile, push: f32, turn_rate: f32, grip: f32, dt: f32) -> Effort {
        let (Vec2 { x: speed, y: slip }, full) = (self.local_velocity(), profile.max_force / profile.mass);
        let wanted_side = turn_rate * speed - slip / GRIP_TIME.max(dt);
        let side = wanted_side.clamp(-grip, grip);
        let left_over = (full * full - side * side).max(0.0).sqrt();
        let most = if push * speed >= 0.0 { left_over.min(full * profile.engine_share) } else { left_over };
        let held = grip / speed.abs().max(0.1);
        let to_world = |forward, left| self.shape.axis.rotate(Vec2::new(forward, left)) * profile.mass;
        Effort {
            force: to_world(push.clamp(-most, most), side).clamp_length_max(profile.max_force),
            torque: self.torque_for(turn_rate.clamp(-held, held), profile, YAW_TIME, dt),
            wanted: to_world(push, wanted_side),
        }
    }

    /// The torque that brings the spin to `turn_rate` in `seconds`, within what the tyres can give.
    #[inline]
    fn torque_for(&self, turn_rate: f32, profile: &Profile, seconds: f32, dt: f32) -> f32 {
        let most = profile.max_force * profile.length / 2.0;
        (profile.inertia() * (turn_rate - self.spin) / seconds.max(dt)).clamp(-most, most)
    }
}
