use glam::Vec2;

/// How hard and how promptly a body can change its velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Engine {
    /// In kilograms.
    pub mass: f32,
    /// The longest force, in newtons.
    pub max_force: f32,
    /// Seconds in which the body tries to make up a difference in velocity. Start at 0.3: less
    /// is twitchy, more is floaty. Below the time step it overshoots.
    pub response_time: f32,
}

impl Engine {
    /// The force, in newtons, that the body would use if it had no limit.
    #[inline]
    pub fn wanted_force(&self, velocity: Vec2, desired: Vec2) -> Vec2 {
        (desired - velocity) * (self.mass / self.response_time)
    }

    /// The force, in newtons, that takes `velocity` towards `desired`.
    ///
    /// ```
    /// use jaywalk::{Vec2, steering::Engine};
    /// let engine = Engine { mass: 1200.0, max_force: 9000.0, response_time: 0.3 };
    /// assert!((engine.force(Vec2::ZERO, Vec2::X).x - 4000.0).abs() < 0.01);
    /// assert!((engine.force(Vec2::ZERO, 8.0 * Vec2::X).x - 9000.0).abs() < 0.01);
    /// ```
    #[inline]
    pub fn force(&self, velocity: Vec2, desired: Vec2) -> Vec2 {
        self.wanted_force(velocity, desired).clamp_length_max(self.max_force)
    }
}
