//! Playing the last seconds again, a picture at a time, for a GIF.
//!
//! Nothing is kept while the round is played, so that costs nothing. The round ends up exactly where it was.

use super::{Screen, Session};

/// Real seconds in a clip, and about how many pictures in each.
const CLIP_TIME: f32 = 6.0;
const PICTURE_RATE: f32 = 20.0;

/// A clip that is being played.
pub struct Clip {
    /// Its first step, and the one that the round was at.
    first: u64,
    last: u64,
    steps_per_picture: u64,
    /// Real seconds from one picture to the next.
    pub picture_time: f32,
    /// The number of the picture that this frame shows. There is none while the round is being wound back.
    pub picture: Option<u64>,
    /// The card that was up.
    screen: Screen,
}

impl Clip {
    pub fn pictures(&self) -> u64 {
        (self.last - self.first) / self.steps_per_picture + 1
    }
}

/// The pictures that have been asked for.
#[derive(Default)]
pub struct Capture {
    pub wants_screenshot: bool,
    pub clip: Option<Clip>,
}

impl Session {
    /// Asks for a picture of this frame.
    pub fn take_screenshot(&mut self) {
        (self.capture.wants_screenshot, self.toast) = (true, None);
    }

    /// Starts a clip of the seconds up to now, at the speed at which the round is being watched.
    pub fn take_clip(&mut self) {
        let (last, pace) = (self.round().steps(), self.round().sim().rate() as f32 * self.clock.speed);
        let steps_per_picture = (pace / PICTURE_RATE).round().max(1.0) as u64;
        let steps = ((CLIP_TIME * pace) as u64).min(last.saturating_sub(*self.reach().start()));
        if steps < steps_per_picture {
            return self.tell("There is nothing to make a GIF of yet");
        }
        let (first, picture_time) = (last - steps + steps % steps_per_picture, steps_per_picture as f32 / pace);
        let screen = std::mem::replace(&mut self.screen, Screen::Playing);
        self.capture.clip = Some(Clip { first, last, steps_per_picture, picture_time, picture: None, screen });
        self.toast = None;
    }

    /// Moves the clip on by one frame, if there is one. `has_time` limits the winding back.
    pub(super) fn play_clip(&mut self, has_time: impl Fn() -> bool) -> bool {
        let Some(mut clip) = self.capture.clip.take() else { return false };
        match clip.picture {
            None => {
                if self.panes.iter_mut().all(|pane| pane.timeline.seek(clip.first, &has_time)) {
                    self.panes.iter_mut().for_each(super::Pane::forget);
                    // The camera is to start where it was then, and not to glide there.
                    self.aim_camera(CLIP_TIME);
                    clip.picture = Some(0);
                }
            }
            Some(picture) if picture + 1 < clip.pictures() => {
                let (seen, trails) = self.sight();
                for pane in &mut self.panes {
                    (0..clip.steps_per_picture).for_each(|_| pane.step(None, self.tools.selected, seen, trails));
                }
                self.aim_camera(clip.picture_time);
                clip.picture = Some(picture + 1);
            }
            Some(_) => {
                // Closing the window may have put a question up meanwhile.
                if self.screen == Screen::Playing {
                    self.screen = clip.screen;
                }
                return true;
            }
        }
        self.capture.clip = Some(clip);
        true
    }
}
