//! The running totals of one group, and the figures that come of them.

use glam::{DVec4, Vec4};

use super::Metric;

/// The speed in m/s below which a body is at rest.
const AT_REST: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    sum: f64,
    pub count: u64,
}

impl Mean {
    #[inline]
    pub fn add(&mut self, value: impl Into<f64>) {
        (self.sum, self.count) = (self.sum + value.into(), self.count + 1);
    }

    fn absorb(&mut self, other: Self) {
        (self.sum, self.count) = (self.sum + other.sum, self.count + other.count);
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// What some bodies' motion comes to in one step. It is apart from a [`Tally`] so that it can stay in registers.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    /// Each is of four figures: speed, acceleration, jerk and shake.
    sums: DVec4,
    counts: Vec4,
    peaks: Vec4,
    pub stalled_steps: u64,
    /// In m/s; negative if none has a goal.
    pub fastest_with_goal: f32,
}

impl Default for Motion {
    fn default() -> Self {
        Self { sums: DVec4::ZERO, counts: Vec4::ZERO, peaks: Vec4::ZERO, stalled_steps: 0, fastest_with_goal: -1.0 }
    }
}

impl Motion {
    /// Adds one body's four `figures`. Those for which `counts` is 0, not 1, go only into the peaks.
    #[inline(always)]
    pub fn add(&mut self, figures: Vec4, counts: Vec4) {
        self.sums += (figures * counts).as_dvec4();
        (self.counts, self.peaks) = (self.counts + counts, self.peaks.max(figures));
    }
}

/// The running totals of one group. Acceleration and jerk are squared changes per step.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub count: u32,
    pub speed: Mean,
    pub corner_speed: Mean,
    pub peak_acceleration: f32,
    pub peak_jerk: f32,
    pub acceleration: Mean,
    pub jerk: Mean,
    pub lane_distance: Mean,
    pub lap_time: Mean,
    pub overshoot: f32,
    /// How many have had a goal.
    pub sent: u64,
    pub time_to_arrive: Mean,
    /// When a body with a goal last moved, in seconds.
    pub last_moved: Option<f64>,
    /// The second that is ending and the one before it.
    pub shake: [Mean; 2],
    pub overlap: f32,
    pub contacts: u32,
    pub player_hits: u32,
    pub stalled_steps: u64,
    /// Only cars have one, and the figures below.
    pub longest_stall: Option<f64>,
    pub queued_steps: u64,
    pub red_lights_run: u32,
    pub overtakes: u32,
}

impl Tally {
    /// Adds what some bodies have come to in the step up to `time`. Events are counted straight into the whole.
    #[inline]
    pub fn absorb(&mut self, motion: &Motion, part: &Self, time: f64) {
        let means = [&mut self.speed, &mut self.acceleration, &mut self.jerk, &mut self.shake[0]];
        for (figure, mean) in means.into_iter().enumerate() {
            mean.absorb(Mean { sum: motion.sums[figure], count: motion.counts[figure] as u64 });
        }
        self.stalled_steps += motion.stalled_steps;
        self.peak_acceleration = self.peak_acceleration.max(motion.peaks.y);
        self.peak_jerk = self.peak_jerk.max(motion.peaks.z);
        if motion.fastest_with_goal >= 0.0 {
            self.last_moved =
                if motion.fastest_with_goal > AT_REST { Some(time) } else { self.last_moved.or(Some(0.0)) };
        }
        self.corner_speed.absorb(part.corner_speed);
        self.lane_distance.absorb(part.lane_distance);
        self.time_to_arrive.absorb(part.time_to_arrive);
        self.count += part.count;
        self.sent += part.sent;
        self.queued_steps += part.queued_steps;
        self.overshoot = self.overshoot.max(part.overshoot);
        if part.longest_stall > self.longest_stall {
            self.longest_stall = part.longest_stall;
        }
    }

    /// One figure, `time` seconds into a run with steps of `dt` seconds.
    pub fn value(&self, metric: Metric, time: f64, dt: f64) -> Option<f64> {
        match metric {
            Metric::Count => Some(self.count.into()),
            Metric::MeanSpeed => self.speed.get().or(Some(0.0)),
            Metric::CornerSpeed => self.corner_speed.get(),
            Metric::PeakAcceleration => Some(f64::from(self.peak_acceleration).sqrt() / dt),
            Metric::PeakJerk => Some(f64::from(self.peak_jerk).sqrt() / (dt * dt)),
            Metric::RmsAcceleration => self.acceleration.get().map(|square| square.sqrt() / dt),
            Metric::RmsJerk => self.jerk.get().map(|square| square.sqrt() / (dt * dt)),
            Metric::LaneDistance => self.lane_distance.get(),
            Metric::LapTime => self.lap_time.get(),
            Metric::Overshoot => self.time_to_arrive.get().map(|_| self.overshoot.into()),
            Metric::Arrived => (self.sent > 0).then_some(self.time_to_arrive.count as f64),
            Metric::TimeToArrive => self.time_to_arrive.get().filter(|_| self.time_to_arrive.count == self.sent),
            Metric::TimeToSettle => self.last_moved.filter(|&moved| moved < time - 0.5),
            Metric::Shake => self
                .shake
                .into_iter()
                .max_by_key(|second| second.count + u64::from(second.count == self.shake[0].count))?
                .get(),
            Metric::Overlap => Some(self.overlap.into()),
            Metric::Contacts => Some(self.contacts.into()),
            Metric::PlayerHits => Some(self.player_hits.into()),
            Metric::TimeStalled => Some(self.stalled_steps as f64 * dt / f64::from(self.count)),
            Metric::LongestStall => self.longest_stall,
            Metric::TimeAtJunctions => {
                self.longest_stall.map(|_| self.queued_steps as f64 * dt / f64::from(self.count))
            }
            Metric::RedLightsRun => self.longest_stall.map(|_| self.red_lights_run.into()),
            Metric::Overtakes => self.longest_stall.map(|_| self.overtakes.into()),
        }
    }
}
