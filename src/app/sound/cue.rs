//! The short sounds, each written as a few notes.

use Wave::{Bell, Hiss, Pure, Reed};

/// The colour of a note.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wave {
    /// A sine.
    Pure,
    /// A sine with a faint high partial.
    Bell,
    /// The first few harmonics of a sawtooth: horns and engines.
    Reed,
    /// Noise, of which little is above the note's pitch.
    Hiss,
}

/// One part of a cue. It slides from one pitch to another, and dies away.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub wave: Wave,
    /// In Hz, at its start and at its end.
    pub pitch: [f32; 2],
    /// Seconds from the start of the cue, and for which it sounds.
    pub start: f32,
    pub length: f32,
    /// The share of full scale that it peaks at.
    pub level: f32,
    /// Whether it keeps its level to the end, as a horn does.
    pub is_held: bool,
}

const fn slide(wave: Wave, pitch: [f32; 2], length: f32, level: f32) -> Note {
    Note { wave, pitch, start: 0.0, length, level, is_held: false }
}

const fn chime(pitch: f32, start: f32, length: f32) -> Note {
    Note { start, ..slide(Bell, [pitch; 2], length, 0.26) }
}

const fn blow(pitch: [f32; 2], start: f32, length: f32) -> Note {
    Note { start, is_held: true, ..slide(Reed, pitch, length, 0.16) }
}

// Pitches in Hz.
const G3: f32 = 196.0;
const C4: f32 = 261.6;
const E4: f32 = 329.6;
const G4: f32 = 392.0;
const C5: f32 = 523.3;
const E5: f32 = 659.3;
const G5: f32 = 784.0;
const C6: f32 = 1046.5;
const E6: f32 = 1318.5;
const G6: f32 = 1568.0;

/// Something that is heard once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub enum Cue {
    Crash,
    /// A car meets someone on foot.
    Thud,
    Horn,
    /// A wild driver starts up.
    Rev,
    Door,
    Load,
    Delivery,
    Coin,
    Spill,
    /// The whistle for a fine.
    Whistle,
    /// One of the clock's last seconds.
    Tick,
    Purchase,
    Refusal,
    Wave,
    Shot,
    Swing,
    Bite,
    Splat,
    Medal,
    End,
}

impl Cue {
    #[rustfmt::skip]
    pub fn notes(self) -> &'static [Note] {
        match self {
            Cue::Crash => const { &[
                slide(Hiss, [3800.0, 500.0], 0.45, 0.7), slide(Pure, [130.0, 45.0], 0.3, 0.6),
                slide(Bell, [690.0, 610.0], 0.25, 0.12), slide(Bell, [1130.0, 1040.0], 0.35, 0.08),
            ] },
            Cue::Thud => const { &[slide(Pure, [190.0, 70.0], 0.16, 0.55), slide(Hiss, [700.0, 250.0], 0.1, 0.3)] },
            Cue::Horn => const { &[
                blow([400.0; 2], 0.0, 0.13), blow([500.0; 2], 0.0, 0.13), blow([400.0; 2], 0.19, 0.36), blow([500.0; 2], 0.19, 0.36),
            ] },
            Cue::Rev => const { &[blow([60.0, 150.0], 0.0, 0.3), blow([70.0, 220.0], 0.36, 0.6)] },
            Cue::Door => const { &[slide(Hiss, [1500.0, 400.0], 0.07, 0.35), slide(Pure, [150.0, 90.0], 0.1, 0.35)] },
            Cue::Load => const { &[slide(Pure, [C4, C5], 0.09, 0.35), chime(C5, 0.06, 0.18)] },
            Cue::Delivery => const { &[chime(E5, 0.0, 0.2), chime(G5, 0.08, 0.2), chime(C6, 0.16, 0.25), chime(E6, 0.24, 0.6)] },
            Cue::Coin => const { &[chime(E6, 0.0, 0.08), chime(G6, 0.06, 0.25)] },
            Cue::Spill => const { &[
                slide(Hiss, [6000.0, 1500.0], 0.7, 0.25),
                blow([E4, 310.0], 0.1, 0.2), blow([294.0, 277.0], 0.33, 0.2), blow([C4, G3], 0.56, 0.5),
            ] },
            Cue::Whistle => const { &[
                Note { wave: Pure, ..blow([2350.0, 2500.0], 0.1, 0.4) }, Note { wave: Pure, ..blow([2380.0, 2530.0], 0.1, 0.4) },
            ] },
            Cue::Tick => const { &[chime(G5, 0.0, 0.07)] },
            Cue::Purchase => const { &[slide(Hiss, [5000.0; 2], 0.05, 0.2), chime(C6, 0.04, 0.12), chime(G6, 0.11, 0.45)] },
            Cue::Refusal => const { &[blow([150.0; 2], 0.0, 0.09), blow([115.0; 2], 0.12, 0.16)] },
            Cue::Wave => const { &[blow([G3; 2], 0.0, 0.22), blow([C4; 2], 0.25, 0.7), blow([G4; 2], 0.25, 0.7)] },
            Cue::Shot => const { &[slide(Bell, [1300.0, 350.0], 0.13, 0.14)] },
            Cue::Swing => const { &[slide(Hiss, [1500.0, 6000.0], 0.12, 0.2)] },
            Cue::Bite => const { &[slide(Hiss, [900.0, 200.0], 0.1, 0.35), slide(Pure, [110.0, 65.0], 0.12, 0.3)] },
            Cue::Splat => const { &[slide(Pure, [520.0, 110.0], 0.14, 0.3), slide(Hiss, [2200.0, 300.0], 0.16, 0.2)] },
            Cue::Medal => const { &[
                chime(C5, 0.4, 0.2), chime(E5, 0.52, 0.2), chime(G5, 0.64, 0.2), chime(C6, 0.76, 0.9), chime(G6, 0.76, 0.9),
            ] },
            Cue::End => const { &[chime(G4, 0.3, 0.4), chime(E4, 0.6, 0.4), chime(C4, 0.9, 1.2), chime(G3, 0.9, 1.2)] },
        }
    }
}
