//! Sound. All of it is synthesised, and only `device` needs a sound card.

mod cue;
#[cfg_attr(not(any(feature = "sound", windows, target_os = "macos", target_family = "wasm")), path = "no_device.rs")]
mod device;
mod drones;
mod ear;
mod mixer;

pub use device::IS_BUILT;
pub use ear::Ear;
pub use mixer::Mixer;

use std::{
    f32::consts::{FRAC_PI_4, SQRT_2},
    sync::{Arc, Mutex},
};

use bevy::prelude::*;

use super::{
    Frame,
    session::{Screen, Session},
};
use device::Speaker;

/// Metres at which a sound is half as strong.
const HALF_HEARD: f32 = 28.0;
/// How far to one side something at the edge of the view is heard, where 1 is by one ear alone.
const WIDEST: f32 = 0.8;

/// The share of a sound that is left after so many metres.
fn carry(metres: f32) -> f32 {
    if metres < ear::EARSHOT { 1.0 / (1.0 + (metres / HALF_HEARD).powi(2)) } else { 0.0 }
}

/// Whoever looks at the screen.
#[derive(Clone, Copy)]
struct Listener {
    centre: Vec2,
    /// Metres from the middle of the view to its side.
    half_width: f32,
}

impl Listener {
    /// The shares of a sound at `place` that reach the left ear and the right.
    fn levels(&self, place: Vec2) -> Vec2 {
        let side = WIDEST * ((place.x - self.centre.x) / self.half_width).clamp(-1.0, 1.0);
        // Round a quarter circle, so that the power is the same on any side.
        Vec2::from_angle(FRAC_PI_4 * (1.0 + side)) * SQRT_2 * carry(place.distance(self.centre))
    }
}

/// Tells the mixer what there is to hear in this frame.
pub fn conduct(session: &mut Session, mixer: &mut Mixer) {
    let view = session.views()[0];
    let listener = Listener { centre: view.centre, half_width: view.extent().x.max(1.0) };
    let is_heard = session.screen != Screen::Title && session.clock.seeking.is_none();
    let is_running = is_heard && session.screen == Screen::Playing && !session.clock.is_paused;
    mixer.gain = if is_heard { session.preferences.gain() } else { 0.0 };
    mixer.drones =
        if is_running { drones::of(session.round().sim(), listener, session.tools.selected) } else { default() };
    let has_ended = session.round().game().is_over();
    for heard in session.panes[0].effects.ear.take().filter(|_| is_heard) {
        // The town goes on behind the end card, but quietly.
        if !has_ended || heard.place.is_none() || matches!(session.screen, Screen::Ended { age: 0.0, .. }) {
            let levels = heard.place.map_or(Vec2::ONE, |place| listener.levels(place));
            mixer.play(heard.cue, levels * heard.strength, heard.tuning);
        }
    }
    // The volume is set in the menu, where nothing else sounds.
    if std::mem::take(&mut session.preferences.wants_sample) {
        mixer.gain = session.preferences.gain();
        mixer.play(cue::Cue::Coin, Vec2::ONE, 1.0);
    }
}

pub fn plugin(app: &mut App) {
    app.init_non_send::<Output>().add_systems(Update, sound.in_set(Frame::Draw));
}

#[derive(Default)]
struct Output {
    mixer: Arc<Mutex<Mixer>>,
    speaker: Speaker,
}

fn sound(mut session: ResMut<Session>, mut output: NonSendMut<Output>) {
    let Output { mixer, speaker } = &mut *output;
    // A browser lets a page sound only after a key or a click.
    if session.screen != Screen::Title {
        speaker.connect(mixer);
    }
    if let Ok(mut mixer) = mixer.lock() {
        conduct(&mut session, &mut mixer);
    }
}
