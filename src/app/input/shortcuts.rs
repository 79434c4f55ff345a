//! The one table of shortcuts. The keyboard and gamepads act on it, and the cards list it.

use strum::VariantArray;

use super::pad::Button;
use crate::{
    app::session::{Screen, Session},
    games::{Rules, slimes::Item},
    round::Action,
};
use Heading::{Experiment, Play};

/// Every shortcut, in the order of the help card. Of two with the same key, the first that applies is taken.
#[rustfmt::skip]
const SHORTCUTS: &[Shortcut] = &[
    Play.line("W A S D", "drive or walk (or the arrows)").or_pad("Stick RT LT", "steer or walk, go, brake").only(has_player),
    Play.line("Space", "handbrake").or_button("A").only(has_van),
    Play.line("E", "get out, get in").or_button("X").only(has_van).does(|session, _| session.act(Action::Door)),
    Play.line("1 2 3 4", "buy").or_button("Left Up Right Down").only(is_siege).does(|session, key| session.act(Action::Buy(Item::VARIANTS[key]))),
    Play.line("H", "workers home or out").or_button("X").only(is_siege).does(|session, _| session.toggle_home()),
    Play.line("N", "next wave now").or_button("Y").only(is_siege).does(|session, _| session.act(Action::NextWave)),
    Play.line("F", "1× or 3× speed").or_button("RB").does(|session, _| session.clock.toggle_fast()),
    Play.line("V", "sound on or off").on_any_card().does(|session, _| session.toggle_mute()),
    Play.line("R", "restart").also_at_the_end().does(|session, _| session.restart()),
    Play.line("K", "keep the round as a recording").on_any_card().does(|session, _| session.keep_round()),
    Play.line("F12", "save a screenshot").only(is_window).on_any_card().does(|session, _| session.take_screenshot()),
    Play.line("G", "save a GIF of the last seconds").only(is_window).also_at_the_end().does(|session, _| session.take_clip()),
    Play.line("L", "levels").on_any_card().does(|session, _| session.show(Screen::Levels)),
    Play.line("F1", "this card").or_button("Back").on_any_card().does(|session, _| session.show(Screen::Help)),
    Play.line("Esc", "menu").or_button("Start").does(|session, _| session.show(Screen::Menu)),

    Experiment.line("Click", "inspect and follow a body"),
    Experiment.line("Drag", "move a body, or the camera"),
    Experiment.line("+ -", "zoom (or the wheel)").only(is_window).does(zoom),
    Experiment.line("+ -", "zoom (or Ctrl and the wheel)").only(|session| !is_window(session)).does(zoom),
    Experiment.line("0", "reset the camera").does(|session, _| session.camera.reset()),
    Experiment.line("M", "steering: force, kinematic, naive").does(|session, _| session.switch_mode()),
    Experiment.line("T", "tuning panel").does(|session, _| session.tools.tuner ^= true),
    Experiment.line("B", "build: paint the town").does(|session, _| session.toggle_painter()),
    Experiment.line("Ctrl+S", "save your changes").on_any_card().does(|session, _| save_changes(session)),
    Experiment.line("O", "overlays and their legend").does(|session, _| session.tools.legend ^= true),
    Experiment.line("C", "compare: split, ghost, off").does(|session, _| session.cycle_comparison()),
    Experiment.line("Tab", "timeline").only(is_window).also_at_the_end().does(toggle_timeline),
    Experiment.line("J", "timeline").only(|session| !is_window(session)).also_at_the_end().does(toggle_timeline),
    Experiment.line("< >", "previous, next mark").also_at_the_end().does(|session, key| session.jump(key == 1)),
    Experiment.line("P", "pause").does(|session, _| session.clock.is_paused ^= true),
    Experiment.line(".", "one step").does(|session, _| session.clock.step_once()),
    Experiment.line("[ ]", "slower, faster").does(|session, key| session.clock.shift([-1, 1][key])),
];

/// How many times as much one press of `-` shows.
const ZOOM: f32 = 1.5;

fn has_player(session: &Session) -> bool {
    session.level().setup.player.is_some()
}

fn has_van(session: &Session) -> bool {
    let sim = session.round().sim();
    sim.empty_van().is_some() || sim.player().is_some_and(|(_, player)| !player.is_on_foot())
}

fn is_siege(session: &Session) -> bool {
    matches!(session.level().rules, Rules::Slimes(_))
}

/// On a page, Tab and F12 are the browser's, and there is no thread to make a GIF on.
fn is_window(session: &Session) -> bool {
    session.page.is_none()
}

fn toggle_timeline(session: &mut Session, _: usize) {
    session.tools.timeline ^= true;
}

fn zoom(session: &mut Session, key: usize) {
    session.camera.zoom_by([1.0 / ZOOM, ZOOM][key]);
}

fn save_changes(session: &mut Session) {
    if session.has_unsaved() {
        session.save();
    }
}

/// A column of the help card.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
pub enum Heading {
    Play,
    Experiment,
}

/// One line of the help card, and what its keys do.
#[derive(Clone, Copy)]
pub struct Shortcut {
    pub heading: Heading,
    /// The names of its keys, with spaces between: capitals, signs, or such as `F12`, `Tab` and `Ctrl+S`.
    pub keys: &'static str,
    pub meaning: &'static str,
    /// The gamepad's buttons for the same, in the same order, and their meaning.
    pad: Option<(&'static str, &'static str)>,
    applies: fn(&Session) -> bool,
    is_heard_on: fn(&Screen) -> bool,
    /// It is told which of the keys was pressed, counted from 0.
    action: Option<fn(&mut Session, usize)>,
}

impl Heading {
    /// A line for every level, whose keys are heard while no card is up.
    const fn line(self, keys: &'static str, meaning: &'static str) -> Shortcut {
        let is_heard_on = |screen: &Screen| *screen == Screen::Playing;
        Shortcut { heading: self, keys, meaning, pad: None, applies: |_| true, is_heard_on, action: None }
    }
}

impl Shortcut {
    /// What to press, and what that does.
    pub fn wording(&self, is_on_pad: bool) -> (&'static str, &'static str) {
        self.pad.filter(|_| is_on_pad).unwrap_or((self.keys, self.meaning))
    }

    const fn or_button(self, buttons: &'static str) -> Self {
        self.or_pad(buttons, self.meaning)
    }

    const fn or_pad(self, buttons: &'static str, meaning: &'static str) -> Self {
        Self { pad: Some((buttons, meaning)), ..self }
    }

    const fn only(self, applies: fn(&Session) -> bool) -> Self {
        Self { applies, ..self }
    }

    const fn also_at_the_end(self) -> Self {
        Self { is_heard_on: |screen| matches!(screen, Screen::Playing | Screen::Ended { .. }), ..self }
    }

    const fn on_any_card(self) -> Self {
        Self { is_heard_on: |_| true, ..self }
    }

    const fn does(self, action: fn(&mut Session, usize)) -> Self {
        Self { action: Some(action), ..self }
    }
}

/// The shortcuts that mean something in the session's level.
pub fn shortcuts_of(session: &Session) -> impl Iterator<Item = &'static Shortcut> {
    SHORTCUTS.iter().filter(|shortcut| (shortcut.applies)(session))
}

/// Takes the shortcut of the key with this name, and says whether there is one.
pub(super) fn press(session: &mut Session, key: &str) -> bool {
    take(session, key, |shortcut| shortcut.keys)
}

/// The same for a gamepad's button.
pub(super) fn press_button(session: &mut Session, button: Button) -> bool {
    take(session, button.into(), |shortcut| shortcut.pad.unwrap_or_default().0)
}

fn take(session: &mut Session, key: &str, names_of: fn(&Shortcut) -> &'static str) -> bool {
    let found = shortcuts_of(session)
        .filter(|shortcut| (shortcut.is_heard_on)(&session.screen))
        .find_map(|shortcut| shortcut.action.zip(names_of(shortcut).split(' ').position(|name| name == key)));
    found.map(|(action, index)| action(session, index)).is_some()
}
