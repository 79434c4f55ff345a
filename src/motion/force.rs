//! The one force and one torque with which a driver moves a car. Pure functions, with no engine in them.

use glam::Vec2;

use super::Pedals;
use crate::{
    drivers::{Intent, Profile},
    quick::{larger, smaller},
    steering::{Engine, Shape},
};

/// Seconds in which tyres take out a sideways slip.
const GRIP_TIME: f32 = 0.08;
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
    /// The velocity from which that was worked out, in m/s.
    pub desired: Vec2,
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

    /// The steering force, as a car can apply it: `mass * (desired - velocity) / response_time`, with
    /// its sideways part limited by the turning radius, and tyre grip added before the clamp.
    ///
    /// `dt` only keeps a response that is quicker than the step from overshooting.
    #[inline]
    pub fn effort(&self, intent: &Intent, profile: &Profile, dt: f32) -> Effort {
        let Vec2 { x: speed, y: slip } = self.local_velocity();
        if intent.speed == 0.0 && [speed, slip, self.spin].iter().all(|it| it.abs() < AT_REST) {
            return Effort::default();
        }
        /// The least share of its speed that a car keeps while its target is off to one side.
        const KEPT_IN_A_TURN: f32 = 0.75;
        let (axis, engine) = (self.shape.axis, Engine { response_time: profile.response(dt), ..profile.engine() });
        let (ahead, lock) = match intent.lock {
            Some(lock) => (
                intent.speed - intent.eased_off,
                (lock + intent.bend).clamp(-1.0 / profile.turning_radius, 1.0 / profile.turning_radius),
            ),
            None => {
                let direction = intent.wish.normalize_or(axis);
                let lock = profile.lock_towards(axis, direction, intent.bend, profile.steering_reach(speed, dt));
                ((intent.speed - intent.eased_off) * direction.dot(axis).max(KEPT_IN_A_TURN), lock)
            }
        };
        // A car cannot go sideways: all that it can want there is what its wheels turn it to.
        let desired = Vec2::new(ahead, lock * speed * speed * engine.response_time);
        let push = engine.wanted_force(Vec2::X * speed, desired).x / profile.mass;
        let effort = self.apply(profile, push, lock * speed, profile.max_force / profile.mass * TURNING_SHARE, dt);
        Effort { desired: axis.rotate(desired), ..effort }
    }

    /// The same for a car that the player drives.
    pub fn effort_by_hand(&self, pedals: &Pedals, profile: &Profile, dt: f32) -> Effort {
        /// The share of full force with which a car rolls out, and with which the handbrake drags.
        const COASTING: f32 = 0.14;
        const HANDBRAKE_DRAG: f32 = 0.3;
        /// The share of their grip that locked rear wheels leave.
        const HANDBRAKE_GRIP: f32 = 0.33;
        let (Vec2 { x: speed, y: slip }, full) = (self.local_velocity(), profile.max_force / profile.mass);
        let push = (pedals.intent(profile).speed - speed) / profile.response(dt);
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
    #[inline(always)]
    fn apply(&self, profile: &Profile, push: f32, turn_rate: f32, grip: f32, dt: f32) -> Effort {
        let (Vec2 { x: speed, y: slip }, full) = (self.local_velocity(), profile.max_force / profile.mass);
        let wanted_side = turn_rate * speed - slip / GRIP_TIME.max(dt);
        let side = wanted_side.clamp(-grip, grip);
        let left_over = (full * full - side * side).max(0.0).sqrt();
        let most = if push * speed >= 0.0 { smaller(left_over, full * profile.engine_share) } else { left_over };
        let held = grip / speed.abs().max(0.1);
        let to_world = |forward, left| self.shape.axis.rotate(Vec2::new(forward, left)) * profile.mass;
        Effort {
            force: to_world(push.clamp(-most, most), side).clamp_length_max(profile.max_force),
            torque: self.torque_for(turn_rate.clamp(-held, held), profile, Profile::YAW_TIME, dt),
            wanted: to_world(push, wanted_side),
            desired: self.shape.axis * (speed + push * profile.response(dt)),
        }
    }

    /// The torque that brings the spin to `turn_rate` in `seconds`, within what the tyres can give.
    #[inline]
    fn torque_for(&self, turn_rate: f32, profile: &Profile, seconds: f32, dt: f32) -> f32 {
        let most = profile.most_torque();
        (profile.inertia() * (turn_rate - self.spin) / larger(seconds, dt)).clamp(-most, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_car_that_eases_away_from_rest_is_not_pushed_backwards_wherever_its_target_lies() {
        let profile = Profile::safe();
        let car =
            Chassis { shape: Shape::rectangle(Vec2::ZERO, Vec2::X, profile.size()), velocity: Vec2::ZERO, spin: 0.0 };
        for wish in (0..16u8).map(|step| Vec2::from_angle(f32::from(step) * 0.4)) {
            let intent = Intent { wish, speed: 8.0, eased_off: 7.9, ..Intent::default() };
            assert!(car.effort(&intent, &profile, 1.0 / 60.0).force.x > 0.0, "{wish}");
        }
    }
}
