//! How fast to go: what a rule asks for, and how the driver's foot follows the slowest.

use super::{Behaviour, Profile, State, profile::THINK_EVERY, scene::Scene};

/// Metres from a standing stop within which a car no longer creeps closer.
pub(super) const CLOSE_ENOUGH: f32 = 0.2;
/// How fast throttle and brake can change, in m/s³, unless the car has to stop short.
const PEDAL_RATE: f32 = 24.0;
/// Seconds in which a driver answers with its pedals, at the most, where every centimetre counts.
pub(super) const SHARP: f32 = 0.1;

/// The same for this profile, and for steps of `dt` seconds.
#[inline]
pub(super) fn sharp_response(profile: &Profile, dt: f32) -> f32 {
    profile.response(dt).min(SHARP.max(2.0 * dt))
}

/// The highest speed that a rule allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ask {
    /// In m/s: now, and at the next thought.
    pub speeds: [f32; 2],
    pub state: State,
    /// The body that it is for.
    pub cause: Option<u32>,
    /// Metres within which the car has to stand still.
    pub standstill: f32,
}

/// The highest speed from which a car stops within `gap` metres. It solves `speed * lag + speed² / 2 grip = gap`.
#[inline]
pub(super) fn speed_to_stop(gap: f32, lag: f32, grip: f32) -> f32 {
    if gap < CLOSE_ENOUGH { 0.0 } else { 2.0 * gap / ((lag * lag + 2.0 * gap / grip).sqrt() + lag) }
}

impl Ask {
    /// Whatever `speed_after` allows once the car has gone so many metres in so many seconds.
    #[inline]
    pub fn by(scene: &Scene<'_>, state: State, speed_after: impl Fn(f32, f32) -> f32) -> Self {
        let speeds = [speed_after(0.0, 0.0), speed_after(scene.speed * THINK_EVERY, THINK_EVERY)];
        Self { speeds, state, cause: None, standstill: f32::MAX }
    }

    /// To be down to `speed` in so many `metres`.
    #[inline]
    pub fn slow(scene: &Scene<'_>, metres: f32, speed: f32, state: State) -> Self {
        let (early, grip) = (scene.speed * scene.profile.response_time, scene.profile.planned_grip());
        Self::by(scene, state, |gone, _| (speed * speed + 2.0 * grip * (metres - gone - early).max(0.0)).sqrt())
    }

    /// To stand still within so many `metres`.
    #[inline]
    pub fn stop(scene: &Scene<'_>, metres: f32, state: State) -> Self {
        let (lag, grip) = (scene.profile.easing_time(), scene.profile.planned_grip());
        Self { standstill: metres, ..Self::by(scene, state, |gone, _| speed_to_stop(metres - gone, lag, grip)) }
    }

    /// To stay able to stop behind something that is `metres` off and drawing away at `speed`.
    #[inline]
    pub fn follow(scene: &Scene<'_>, metres: f32, speed: f32, state: State) -> Self {
        let (profile, grip) = (scene.profile, scene.profile.planned_grip());
        let lag = profile.easing_time() * 2.0 / 3.0 + profile.following_gap.max(profile.easing_time() / 3.0);
        // It cannot stop at once either.
        let gap = metres + speed * speed / (2.0 * grip);
        let allowed = |gone: f32, seconds: f32| speed_to_stop(gap + speed * seconds - gone, lag, grip);
        Self { standstill: gap + speed * lag, ..Self::by(scene, state, allowed) }
    }

    /// The same, for the body with this id.
    #[inline]
    pub fn because(self, cause: Option<u32>) -> Self {
        Self { cause, ..self }
    }

    /// Whether it asks for less, by more than rounding.
    #[inline]
    pub fn is_slower_than(&self, other: &Self) -> bool {
        self.speeds[0] < other.speeds[0] * (1.0 - 1e-5)
    }

    /// Both at once, for the reason of the slower.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        let speeds = [0, 1].map(|when| self.speeds[when].min(other.speeds[when]));
        let slower = if other.is_slower_than(&self) { other } else { self };
        Self { speeds, standstill: self.standstill.min(other.standstill), ..slower }
    }
}

/// What came of the last thought.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Verdict {
    pub ask: Ask,
    /// Who asked for the slowest.
    pub behaviour: Behaviour,
    /// Whether nothing can need the driver before the thought after next.
    pub is_at_ease: bool,
}

impl Verdict {
    /// What an aim asks for, before any rule has had its say.
    pub fn of(behaviour: Behaviour, speed: f32, state: State) -> Self {
        Self { ask: Ask { speeds: [speed; 2], state, cause: None, standstill: f32::MAX }, behaviour, is_at_ease: false }
    }
}

/// A driver's foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pace {
    /// What it wanted at the last thought in m/s, and how that changes in m/s².
    speed: f32,
    trend: f32,
    /// The throttle, or negative the brake, in m/s².
    pedal: f32,
    is_urgent: bool,
    /// Whether it has run out of room before a wall or an obstacle. Easing into that stop would take another half metre.
    is_at_wall: bool,
}

impl Pace {
    pub fn take(&mut self, ask: &Ask, scene: &Scene<'_>) {
        /// Below this speed in m/s, easing off costs too little way to matter.
        const CRAWL: f32 = 1.5;
        (self.speed, self.trend) = (ask.speeds[0], (ask.speeds[1] - ask.speeds[0]) / THINK_EVERY);
        // A wild driver stamps on the pedal.
        let is_wild = !scene.profile.gives_way && !scene.profile.slows_for_corners;
        self.is_urgent = is_wild
            || scene.speed > CRAWL
                && ask.standstill + scene.profile.standing_gap / 2.0 < scene.profile.emergency_distance(scene.speed);
        self.is_at_wall = scene.profile.gives_way
            && (ask.state, ask.cause) == (State::Blocked, None)
            && ask.standstill < CLOSE_ENOUGH;
    }

    /// The speed that it wants `seconds` after the thought, and the part of that which is eased off
    /// for a car that goes at `speed`.
    #[inline]
    pub fn step(&mut self, seconds: f32, speed: f32, profile: &Profile, dt: f32) -> (f32, f32) {
        let wanted = (self.speed + self.trend * seconds.min(2.0 * THINK_EVERY)).clamp(0.0, profile.max_speed);
        let (response, full) = (profile.response(dt), profile.max_force / profile.mass);
        let pressed = ((wanted - speed) / response).clamp(-full, full * profile.engine_share);
        // No harder than it can be let go again by the time that the speed is reached.
        let most = (PEDAL_RATE * (wanted - speed).abs()).sqrt();
        let eased = pressed.clamp(-most, most).clamp(self.pedal - PEDAL_RATE * dt, self.pedal + PEDAL_RATE * dt);
        self.pedal = match self {
            Self { is_at_wall: true, .. } if speed > 0.0 => (-speed / sharp_response(profile, dt)).max(-full),
            Self { is_urgent: true, .. } => pressed,
            // Whatever the pedal was, braking never drives a car that stands backwards.
            _ => eased.max(-speed.max(0.0) / response),
        };
        (wanted, if self.pedal == pressed { 0.0 } else { wanted - speed - self.pedal * response })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::fixture::Fixture;

    #[test]
    fn the_speed_to_stop_uses_up_exactly_the_gap() {
        for gap in [0.3, 2.0, 14.0, 200.0] {
            let speed = speed_to_stop(gap, 0.9, 4.5);
            assert!((speed * 0.9 + speed * speed / 9.0 - gap).abs() < 1e-3 * gap);
        }
    }

    #[test]
    fn a_driver_who_has_run_out_of_room_before_a_wall_stops_sooner_than_for_anything_else() {
        let [wall, queue] = [State::Blocked, State::Following].map(|state| {
            let (profile, dt, mut pace) = (Profile::safe(), 1.0 / 60.0, Pace::default());
            Fixture::new(Profile::safe(), 2.0).ask(|scene| pace.take(&Ask::stop(scene, 0.0, state), scene));
            let speeds = std::iter::successors(Some(2.0), |&speed| {
                pace.step(0.0, speed, &profile, dt);
                Some(speed + pace.pedal * dt)
            });
            speeds.take(120).inspect(|&speed| assert!(speed >= 0.0)).sum::<f32>() * dt
        });
        assert!(wall < 0.7 * queue, "{wall} m, {queue} m");
    }

    #[test]
    fn the_pedal_never_jumps_and_the_speed_never_overshoots_at_any_response_time() {
        for response_time in [0.02, 0.1, 0.2, 0.3, 1.0] {
            let (profile, dt) = (Profile { response_time, ..Profile::safe() }, 1.0 / 60.0);
            let (mut pace, mut speed) = (Pace { speed: 6.0, ..Pace::default() }, 0.0);
            for _ in 0..900 {
                let before = pace.pedal;
                pace.step(0.0, speed, &profile, dt);
                speed += pace.pedal * dt;
                assert!((pace.pedal - before).abs() < 0.41 && speed < 6.02, "{response_time}");
            }
            assert!((speed - 6.0).abs() < 0.01);
        }
    }
}
