//! How long the work of a frame takes.

use web_time::{Duration, Instant};

/// Seconds over which the figures are averaged.
const PERIOD: f32 = 1.0;

/// Milliseconds a frame.
#[derive(Clone, Copy, Default)]
pub struct FrameCost {
    pub simulating: f32,
    /// Input, drawing and panels, without the renderer's own work.
    pub rest: f32,
}

#[derive(Default)]
pub struct Stopwatch {
    /// The mean of the last whole period.
    pub mean: FrameCost,
    frame_began: Option<Instant>,
    simulating: Duration,
    working: Duration,
    frames: u32,
    seconds: f32,
}

impl Stopwatch {
    pub fn begin_frame(&mut self) {
        self.frame_began = Some(Instant::now());
    }

    pub fn count_as_simulating(&mut self, time: Duration) {
        self.simulating += time;
    }

    /// Ends the work of a frame that came `seconds` after the one before.
    pub fn end_frame(&mut self, seconds: f32) {
        self.working += self.frame_began.map(|began| began.elapsed()).unwrap_or_default();
        (self.frames, self.seconds) = (self.frames + 1, self.seconds + seconds);
        if self.seconds >= PERIOD {
            let each = |total: Duration| total.as_secs_f32() * 1000.0 / self.frames as f32;
            let rest = self.working.saturating_sub(self.simulating);
            *self = Self { mean: FrameCost { simulating: each(self.simulating), rest: each(rest) }, ..Self::default() };
        }
    }
}
