//! Real time to fixed steps.

/// The speeds on offer, as multiples of real time.
pub const SPEEDS: [f32; 9] = [0.1, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 8.0, 16.0];
/// A frame longer than this many seconds is a hiccup, and is not caught up on.
const LONGEST_FRAME: f32 = 0.25;

pub struct Clock {
    pub speed: f32,
    pub is_paused: bool,
    /// Its page has been scrolled away from it, so time stands still.
    pub is_unwatched: bool,
    /// A step to wind the timeline to.
    pub seeking: Option<u64>,
    /// One step is wanted, though paused.
    pub steps_once: bool,
    /// Steps that are due; the fraction is how far the next one has come.
    owed: f32,
    /// The share of the wanted steps that has been taken of late.
    kept_up: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            speed: 1.0,
            is_paused: false,
            is_unwatched: false,
            seeking: None,
            steps_once: false,
            owed: 0.0,
            kept_up: 1.0,
        }
    }
}

impl Clock {
    /// How many steps at `rate` are due after a frame of `seconds`.
    pub fn due(&mut self, seconds: f32, rate: u32) -> u32 {
        self.owed += seconds.min(LONGEST_FRAME) * self.speed * rate as f32;
        let due = self.owed as u32;
        self.owed -= due as f32;
        due
    }

    /// Notes how many of the due steps there was time for. The rest are dropped, not owed.
    pub fn note(&mut self, taken: u32, due: u32, seconds: f32) {
        if due > 0 {
            self.kept_up += (taken as f32 / due as f32 - self.kept_up) * (2.0 * seconds).min(1.0);
        }
    }

    /// The speed that is really being reached, if it falls short.
    pub fn shortfall(&self) -> Option<f32> {
        (self.kept_up < 0.9 && !self.is_paused).then_some(self.kept_up * self.speed)
    }

    /// The share of a step by which bodies are drawn behind the simulation, so that they move smoothly.
    pub fn lag(&self) -> f32 {
        if self.is_paused { 0.0 } else { 1.0 - self.owed }
    }

    /// Goes `notches` up or down the speeds.
    pub fn shift(&mut self, notches: isize) {
        let now = SPEEDS.iter().position(|&speed| speed >= self.speed).unwrap_or(0);
        self.speed = SPEEDS[now.saturating_add_signed(notches).min(SPEEDS.len() - 1)];
    }

    pub fn toggle_fast(&mut self) {
        self.speed = if self.speed == 1.0 { 3.0 } else { 1.0 };
    }

    pub fn step_once(&mut self) {
        (self.is_paused, self.steps_once) = (true, true);
    }
}
