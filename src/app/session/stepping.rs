//! Moving a session on by one frame.

use glam::Vec2;
use web_time::{Duration, Instant};

use super::{Screen, Session};
use crate::{
    app::draw::Overlay,
    round::{Action, Input},
};

/// The longest that stepping may hold up a frame. Past that, the simulation slows down instead.
const FRAME_BUDGET: Duration = Duration::from_millis(28);
/// What a frame may spend besides on the timeline's marks.
const MARKS_BUDGET: Duration = Duration::from_millis(4);

fn within(budget: Duration) -> impl Fn() -> bool + Copy {
    let started = Instant::now();
    move || started.elapsed() < budget
}

impl Session {
    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f32) {
        if self.play_clip(within(FRAME_BUDGET)) {
            return;
        }
        #[cfg(feature = "cli")]
        self.check_search();
        self.toast.take_if(|(_, left)| {
            *left -= seconds;
            *left <= 0.0
        });
        if self.watcher.has_changed(seconds) {
            self.reload();
        }
        self.follow_the_level();
        let started = Instant::now();
        match self.clock.seeking {
            Some(step) => self.seek(step, started),
            None => self.run(seconds, started),
        }
        self.stopwatch.count_as_simulating(started.elapsed());
        self.serve_panels(started);
        self.notice_the_end(seconds);
        self.aim_camera(seconds);
    }

    /// Works out what the panels show of other times than the present.
    fn serve_panels(&mut self, started: Instant) {
        if let Some(id) = self.tools.selected.filter(|_| self.clock.is_paused && self.clock.seeking.is_none()) {
            let has_time = within(FRAME_BUDGET.saturating_sub(started.elapsed()));
            self.panes.iter_mut().for_each(|pane| pane.history.fill(&pane.timeline, id, has_time));
        }
        if self.tools.timeline {
            self.panes[0].look_ahead(within(MARKS_BUDGET));
        }
    }

    /// The middle and extent of the ground on which effects are made, and whether trails are kept.
    pub(super) fn sight(&self) -> ((Vec2, Vec2), bool) {
        let view = self.views()[0];
        ((view.centre, view.extent() * 1.3), self.tools.shows(Overlay::Trails))
    }

    fn seek(&mut self, step: u64, started: Instant) {
        let (has_time, mut is_there) = (|| started.elapsed() < FRAME_BUDGET, true);
        let known = self.panes.iter().map(|pane| *pane.timeline.range().end()).fold(step, u64::min);
        for pane in &mut self.panes {
            is_there &= pane.timeline.seek(known, has_time);
        }
        // What lies beyond has not been run yet, but a recording says how it goes.
        while is_there && self.round().steps() < step && self.replaying().is_some() {
            self.step();
            is_there = has_time();
        }
        self.panes.iter_mut().for_each(super::Pane::forget);
        (self.is_fair, self.was_wound) = (false, true);
        self.clock.seeking.take_if(|_| is_there);
        // A large level may have let go of the snapshot at which the figures began.
        let mut starts = self.panes.iter().map(|pane| pane.board().figures.as_ref().map(|figures| figures.1));
        if is_there && self.comparison.is_some() && starts.next() != starts.next() {
            self.panes.iter_mut().for_each(|pane| pane.measure(true));
        }
    }

    fn run(&mut self, seconds: f32, started: Instant) {
        let is_live = matches!(self.screen, Screen::Playing | Screen::Title | Screen::Ended { .. });
        let due = if is_live && !self.clock.is_paused && !self.clock.is_unwatched {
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
        let recorded = self.recorded_input();
        let is_on_timeline = recorded.is_some() && self.filmed_replay().is_some();
        let input = recorded.unwrap_or_else(|| self.live_input());
        let (seen, trails) = self.sight();
        self.panes[0].step((!is_on_timeline).then_some(&input), self.tools.selected, seen, trails);
        if let (Some(comparison), Some(other)) = (self.comparison, self.panes.get_mut(1)) {
            let actions = input.actions.iter().filter_map(|action| comparison.mirror(action)).collect();
            other.step(Some(&Input { actions, ..input }), self.tools.selected, seen, trails);
            // The figures so far are those of the old mode.
            if input.actions.iter().any(|action| matches!(action, Action::Mode(_))) {
                self.fork();
            }
        }
        self.check_replay();
    }

    fn live_input(&mut self) -> Input {
        let was_wound = self.replay.is_none() && std::mem::take(&mut self.was_wound);
        if was_wound && !self.round().level().source.reads_as(&self.level().source) {
            self.retune();
        }
        // In the painter, the same keys move the view.
        Input { keys: self.keys.filter(|_| !self.painter.is_open), actions: std::mem::take(&mut self.pending) }
    }

    fn notice_the_end(&mut self, seconds: f32) {
        match (self.round().game().is_over(), &mut self.screen) {
            (true, Screen::Title) => {
                self.restart();
                self.screen = Screen::Title;
            }
            (true, Screen::Playing) => {
                let score = self.round().game().score().unwrap_or(0);
                let entered =
                    if self.is_fair { self.scores.enter(&self.tuning.saved().source, score) } else { Ok(false) };
                self.screen =
                    Screen::Ended { age: 0.0, is_record: entered.map_err(|problem| self.tell(problem)) == Ok(true) };
                if let Err(problem) = self.store_recording() {
                    self.tell(problem);
                }
            }
            (true, Screen::Ended { age, .. }) => *age += seconds,
            (false, Screen::Ended { .. }) => self.screen = Screen::Playing,
            _ => {}
        }
    }
}
