//! What the window is showing and doing, as plain data.

mod clip;
mod clock;
mod comparison;
mod cost;
#[cfg(feature = "cli")]
mod finder;
mod history;
mod keeping;
mod marks;
mod menu;
mod page;
mod painting;
mod pane;
mod pictures;
mod preferences;
mod replay;
mod scores;
mod shelf;
mod stepping;
mod store;
mod tuning;
mod watch;

pub use clock::{Clock, SPEEDS};
pub use comparison::{Comparison, Layout};
pub use cost::{FrameCost, Stopwatch};
#[cfg(feature = "cli")]
pub use finder::{Found, Quest};
pub use history::{PLOTTED_TIME, Reading};
pub use marks::Mark;
pub use menu::{Choice, Menu};
#[cfg(any(test, target_family = "wasm"))]
pub use page::Exhibit;
pub use page::Fetched;
pub use page::Page;
pub use pane::Pane;
pub use preferences::{FULL_VOLUME, Preferences, VOLUME_STEP};
pub use scores::Scores;
pub use shelf::Entry;
pub use tuning::Tuning;

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::Resource;
use bevy_egui::egui;
use rand::TryRng;

use super::{
    camera::Camera,
    draw::{Overlay, Overlays},
    input::Thumbs,
    painter::Painter,
};
use crate::{
    games::Game,
    level::Level,
    motion::Mode,
    round::{Action, Recording, Round},
    sim::Keys,
};

/// Seconds for which a message from the window itself stays up.
const TOAST_TIME: f32 = 4.0;
/// Seconds for which the end card ignores input, so that a click meant for the game cannot skip it.
pub const END_GUARD: f32 = 1.2;

/// What to open.
pub struct Launch {
    /// The level.
    pub level: Level,
    /// The first round's seed, in place of the level's own or a random one.
    pub seed: Option<u64>,
    /// Whether to show the title card.
    pub intro: bool,
    /// Where to store the round.
    pub record: Option<PathBuf>,
    /// A round to watch.
    pub replay: Option<Recording>,
}

/// The card that is up, if any.
#[derive(Clone, Debug, PartialEq)]
pub enum Screen {
    Title,
    Playing,
    Menu,
    Help,
    Levels,
    /// Seconds since the round ended, and whether its score is the best yet.
    Ended {
        age: f32,
        is_record: bool,
    },
    /// Asking what to do with unsaved changes.
    Unsaved(Leaving),
}

/// A way of leaving the level.
#[derive(Clone, Debug, PartialEq)]
pub enum Leaving {
    Quit,
    Open(String),
}

/// What was last played with. Cards name its keys or buttons, and a touch screen gets controls of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Device {
    #[default]
    Keyboard,
    Pad,
    Touch,
}

/// The panels for experimenting. All are hidden while one just plays.
#[derive(Default)]
pub struct Tools {
    pub timeline: bool,
    pub tuner: bool,
    pub legend: bool,
    pub overlays: Overlays,
    /// The id of the body being inspected.
    pub selected: Option<u32>,
    /// The id of the body being dragged.
    pub dragged: Option<u32>,
    /// Whether a text field has the keyboard.
    pub is_typing: bool,
}

impl Tools {
    /// Overlays are drawn only while their legend is up.
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.legend && self.overlays.shows(overlay)
    }
}

#[derive(Resource)]
pub struct Session {
    pub screen: Screen,
    pub tuning: Tuning,
    pub seed: u64,
    /// The run, and while comparing the other one.
    pub panes: Vec<Pane>,
    pub comparison: Option<Comparison>,
    pub clock: Clock,
    pub stopwatch: Stopwatch,
    pub camera: Camera,
    /// The part of the window that panels leave free, in points.
    pub stage: egui::Rect,
    /// The game's figures are in strips beside the stage, and not on plates over it.
    pub is_cramped: bool,
    /// Where a swipe or the wheel means something, and so must not scroll a page. In points.
    pub claimed: Vec<egui::Rect>,
    /// The web page that it is on, if it is not in a window.
    pub page: Option<Page>,
    pub device: Device,
    pub thumbs: Thumbs,
    pub tools: Tools,
    pub capture: clip::Capture,
    #[cfg(feature = "cli")]
    pub finder: finder::Finder,
    pub painter: Painter,
    painting: painting::Painting,
    pub pictures: pictures::Pictures,
    /// The movement keys, once somebody has touched them.
    pub keys: Option<Keys>,
    pub toast: Option<(String, f32)>,
    pub scores: Scores,
    pub preferences: Preferences,
    pub menu: Menu,
    pub has_quit: bool,
    /// Where copies of levels and saved rounds go. Empty for the working folder.
    pub folder: PathBuf,
    replay: Option<replay::Replay>,
    /// The round has been wound back, perhaps to before the tuning panel's last change.
    was_wound: bool,
    /// What happens in the next step.
    pending: Vec<Action>,
    /// Nothing has been tuned, dragged or wound back, so the score counts.
    is_fair: bool,
    /// The round that is running is only the backdrop of the title card.
    is_on_title: bool,
    record: Option<PathBuf>,
    watcher: watch::Watcher,
}

fn first_seed(level: &Level) -> u64 {
    // Short enough to read off the screen and type again.
    level.header.seed.unwrap_or_else(|| rand::rngs::SysRng.try_next_u64().unwrap_or_default() % 100_000)
}

impl Session {
    pub fn new(Launch { level, seed, intro, record, replay }: Launch) -> Self {
        let tuning = Tuning::new(level);
        let level = tuning.saved().clone();
        let mut session = Self {
            screen: Screen::Playing,
            seed: seed.unwrap_or_else(|| first_seed(&level)),
            watcher: watch::Watcher::new(level.source.paths()),
            tuning,
            painter: Painter::new(&level),
            painting: painting::Painting::new(&level),
            pictures: Default::default(),
            panes: Vec::new(),
            comparison: None,
            clock: Clock::default(),
            stopwatch: Stopwatch::default(),
            camera: Camera::default(),
            stage: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)),
            is_cramped: false,
            claimed: Vec::new(),
            page: None,
            device: Device::default(),
            thumbs: Thumbs::default(),
            tools: Tools::default(),
            capture: clip::Capture::default(),
            #[cfg(feature = "cli")]
            finder: finder::Finder::default(),
            keys: None,
            folder: PathBuf::new(),
            replay: replay.map(replay::Replay::new),
            was_wound: false,
            toast: None,
            scores: Scores::load(),
            preferences: Preferences::load(),
            menu: Menu::default(),
            has_quit: false,
            pending: Vec::new(),
            is_fair: true,
            is_on_title: false,
            record,
        };
        session.restart();
        if level.is_blank() && session.replay.is_none() {
            session.toggle_painter();
        } else if intro && session.replay.is_none() {
            session.screen = Screen::Title;
        }
        session
    }

    pub fn round(&self) -> &Round {
        self.panes[0].round()
    }

    /// The level, with the tuning panel's changes.
    pub fn level(&self) -> &Arc<Level> {
        self.tuning.level()
    }

    /// Does something to the round in its next step.
    pub fn act(&mut self, action: Action) {
        self.is_fair &= !matches!(action, Action::Drag(..) | Action::Retune(_) | Action::Mode(_));
        // Only the latest of a slider's or a pointer's many positions matters.
        let is_outdated = |old: &Action| {
            matches!((old, &action), (Action::Retune(_), Action::Retune(_)) | (Action::Drag(..), Action::Drag(..)))
        };
        self.pending.retain(|old| !is_outdated(old));
        self.pending.push(action);
    }

    pub fn tell(&mut self, message: impl Into<String>) {
        self.toast = Some((message.into(), TOAST_TIME));
    }

    /// Starts the level again on the same seed.
    pub fn restart(&mut self) {
        // After its end, the watcher has had the keys.
        if !self.panes.is_empty() && self.replaying().is_none() {
            self.replay = None;
        }
        self.panes = vec![Pane::new(Round::new(self.level().clone(), self.seed), self.filmed_replay().cloned())];
        if self.comparison.is_some() {
            self.fork();
        }
        let source = &self.level().source;
        self.is_fair = source.sets.is_empty() && source.mode.is_none() && self.replay.is_none();
        (self.screen, self.is_on_title, self.keys, self.clock.seeking) = (Screen::Playing, false, None, None);
        self.pending.clear();
        self.open_card();
    }

    /// Puts a card up over the level, or over its title card.
    pub fn show(&mut self, card: Screen) {
        self.is_on_title |= self.screen == Screen::Title;
        self.screen = card;
        self.open_card();
    }

    /// Takes that card down again.
    pub fn resume(&mut self) {
        self.screen = if self.is_on_title { Screen::Title } else { Screen::Playing };
    }

    /// Starts the round after this one.
    pub fn next_round(&mut self) {
        (self.seed, self.replay) = (self.seed.wrapping_add(1), None);
        self.restart();
    }

    /// Quits or opens another level, after a question if there are unsaved changes.
    pub fn leave(&mut self, leaving: Leaving) {
        if self.has_unsaved() {
            self.show(Screen::Unsaved(leaving));
        } else {
            self.leave_anyway(leaving);
        }
    }

    pub fn leave_anyway(&mut self, leaving: Leaving) {
        // A recording that cannot be written is worth one chance to read why.
        if let Err(problem) = self.store_recording() {
            (self.screen, self.record) = (Screen::Menu, None);
            return self.tell(problem);
        }
        let Leaving::Open(name) = leaving else { return (self.has_quit, self.record) = (true, None) };
        let start = |level| Self::new(Launch { level, seed: None, intro: true, record: None, replay: None });
        let exhibit = self.exhibit().filter(|exhibit| exhibit.source.name == name);
        match exhibit.map_or_else(|| Level::load(&name).map(start), |exhibit| exhibit.open(None, true)) {
            Ok(mut next) => {
                (next.stage, self.record) = (self.stage, None);
                std::mem::swap(&mut next.preferences, &mut self.preferences);
                (next.device, next.page) = (self.device, self.page.take());
                *self = next;
                self.remember_level();
            }
            Err(report) => self.tuning.error = Some(report.to_string()),
        }
    }

    /// Switches the running level to the next mode that it can take and that the second run does not have.
    pub fn switch_mode(&mut self) {
        let (sim, taken) = (self.round().sim(), self.comparison.and_then(|comparison| comparison.mode));
        let modes =
            std::iter::successors(Some(sim.mode().map_or_else(Mode::default, Mode::next)), |mode| Some(mode.next()));
        let Some(mode) = modes.take(2).find(|&mode| Some(mode) != taken && sim.can_switch_to(mode)) else {
            return self.tell("It is too crowded for another mode");
        };
        self.act(Action::Mode(mode));
        self.tell(format!("Mode: {mode}"));
    }

    /// The best score in this level.
    pub fn best_score(&self) -> Option<u32> {
        self.scores.best(&self.tuning.saved().source)
    }

    /// Calls the workers home, or sends them out.
    pub fn toggle_home(&mut self) {
        if let Game::Slimes(game) = self.round().game() {
            self.act(Action::Home(!game.home));
        }
    }

    /// Inspects and follows a body, or with `None` goes back to the player.
    pub fn select(&mut self, id: Option<u32>) {
        self.tools.selected = id;
        self.camera.is_free &= id.is_none();
        self.panes.iter_mut().for_each(|pane| pane.history.clear());
    }
}
