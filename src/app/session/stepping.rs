//! Moving a session on by one frame.

use web_time::{Duration, Instant};

use super::{Screen, Session};
use crate::{app::draw::Overlay, round::Input};

/// The longest that stepping may hold up a frame. Past that, the simulation slows down instead.
const FRAME_BUDGET: Duration = Duration::from_millis(28);

impl Session {
    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f32) {
        self.toast.take_if(|(_, left)| {
            *left -= seconds;
            *left <= 0.0
        });
        if self.watcher.has_changed(seconds) {
            self.reload();
        }
        let started = Instant::now();
        match self.clock.seeking {
            Some(step) => self.seek(step, started),
            None => self.run(seconds, started),
        }
        self.stopwatch.count_as_simulating(started.elapsed());
        self.notice_the_end(seconds);
        self.aim_camera(seconds);
    }

    fn seek(&mut self, step: u64, started: Instant) {
        let mut is_there = true;
        for pane in &mut self.panes {
            is_there &= pane.timeline.seek(step, || started.elapsed() < FRAME_BUDGET);
            pane.forget();
        }
        self.is_fair = false;
        self.clock.seeking.take_if(|_| is_there);
    }

    fn run(&mut self, seconds: f32, started: Instant) {
        let is_live = matches!(self.screen, Screen::Playing | Screen::Title | Screen::Ended { .. });
        let due = if is_live && !self.clock.is_paused {
            self.clock.due(seconds, self.round().sim().rate())
        } else {
            // Something done while paused takes one step to show.
            u32::from(std::mem::take(&mut self.clock.steps_once) || !self.pending.is_empty())
        };
        let mut taken = 0;
        while taken < due && (taken == 0 || started.elapsed() < FRAME_BUDGET) {
            self.step();
            taken += 1;
        }
        self.clock.note(taken, due, seconds);
    }

    fn step(&mut self) {
        let (step, actions) = (self.round().steps(), std::mem::take(&mut self.pending));
        if self.replay.take_if(|replay| step >= replay.steps || !actions.is_empty() || self.keys.is_some()).is_some() {
            self.tell("The recording has ended; you have the keys");
        }
        let input = match &self.replay {
            Some(replay) => replay.input_for(step, &self.level().source),
            None => Input { keys: self.keys, actions },
        };
        let (view, trails) = (self.views()[0], self.tools.shows(Overlay::Trails));
        let seen = (view.centre, view.extent() * 1.3);
        self.panes[0].step(&input, self.tools.selected, seen, trails);
        if let (Some(comparison), Some(other)) = (self.comparison, self.panes.get_mut(1)) {
            let actions = input.actions.iter().filter_map(|action| comparison.mirror(action)).collect();
            other.step(&Input { actions, ..input }, self.tools.selected, seen, trails);
        }
        let exact =
            self.replay.as_ref().filter(|replay| replay.is_of(&self.panes[0].timeline.recording().level, self.seed));
        if let Some(Err(divergence)) = exact.map(|replay| replay.verify(self.round())) {
            (self.replay, self.clock.is_paused, self.tuning.error) = (None, true, Some(divergence.to_string()));
        }
    }

    fn notice_the_end(&mut self, seconds: f32) {
        match (self.round().game().is_over(), &mut self.screen) {
            (true, Screen::Title) => {
                self.restart();
                self.screen = Screen::Title;
            }
            (true, Screen::Playing) => {
                let (name, score) = (self.level().source.stem().to_owned(), self.round().game().score().unwrap_or(0));
                let entered = if self.is_fair { self.scores.enter(&name, score) } else { Ok(false) };
                self.screen =
                    Screen::Ended { age: 0.0, is_record: entered.map_err(|problem| self.tell(problem)) == Ok(true) };
                self.store_recording();
            }
            (true, Screen::Ended { age, .. }) => *age += seconds,
            (false, Screen::Ended { .. }) => self.screen = Screen::Playing,
            _ => {}
        }
    }
}
