//! The synthesiser: from notes and drones to stereo samples. It knows nothing of the game or of a device.

use std::f32::consts::TAU;

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::cue::{Cue, Note, Wave};
use crate::drivers::random_stream;

/// The most notes at a time. Further cues are left out.
const MOST_VOICES: usize = 48;
/// Seconds in which a note starts, and a held one stops, so that neither clicks.
const ATTACK: f32 = 0.004;
const RELEASE: f32 = 0.03;
/// Seconds in which a drone and the volume follow a change.
const EASING: f32 = 0.04;
/// A level that nobody hears.
const SILENT: f32 = 1e-4;
/// The harmonics of a reed.
const HARMONICS: u8 = 6;

/// A sound that goes on. Levels are shares of full scale, on the left and on the right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drone {
    pub levels: Vec2,
    /// In Hz.
    pub pitch: f32,
    /// How many times a second it throbs.
    pub throb: f32,
}

/// What goes on: the engine, another car going by, a hunter, and tyres.
pub type Drones = [Drone; 4];
/// The wave of each, how deeply it throbs, and how much noise is in it.
const DRONE_COLOURS: [(Wave, f32, f32); 4] =
    [(Wave::Reed, 0.45, 0.25), (Wave::Pure, 0.1, 2.5), (Wave::Reed, 0.9, 0.1), (Wave::Bell, 0.35, 1.2)];

#[derive(Clone, Copy, Default)]
struct Oscillator {
    /// From 0 to 1.
    phase: f32,
    /// The noise as it was last let through.
    hiss: f32,
}

impl Oscillator {
    /// The next sample. `cycle` is the share of a cycle in one, and `noise` is from -1 to 1.
    fn next(&mut self, wave: Wave, cycle: f32, noise: f32) -> f32 {
        self.phase = (self.phase + cycle).fract();
        // A harmonic that the sample rate cannot hold would come out at another pitch.
        let harmonic = |n: u8| if cycle * f32::from(n) < 0.5 { (TAU * self.phase * f32::from(n)).sin() } else { 0.0 };
        match wave {
            Wave::Pure => harmonic(1),
            Wave::Bell => 0.85 * harmonic(1) + 0.15 * harmonic(3),
            Wave::Reed => 0.6 * (1..=HARMONICS).map(|n| harmonic(n) / f32::from(n)).sum::<f32>(),
            Wave::Hiss => {
                let share = 1.0 - (-TAU * cycle).exp();
                self.hiss += (noise - self.hiss) * share;
                // Filtering takes power away, which is put back.
                0.7 * self.hiss * ((2.0 - share) / share.max(SILENT)).sqrt()
            }
        }
    }
}

struct Voice {
    note: Note,
    levels: Vec2,
    /// Seconds since it began; negative until then.
    age: f32,
    oscillator: Oscillator,
}

impl Voice {
    fn next(&mut self, dt: f32, noise: f32) -> Vec2 {
        self.age += dt;
        let Note { wave, pitch: [from, to], length, is_held, .. } = self.note;
        if !(0.0..length).contains(&self.age) {
            return Vec2::ZERO;
        }
        let done = self.age / length;
        let fall = if is_held { ((length - self.age) / RELEASE).min(1.0) } else { (1.0 - done).powi(2) };
        let sample = self.oscillator.next(wave, from * (to / from).powf(done) * dt, noise);
        self.levels * sample * fall * (self.age / ATTACK).min(1.0)
    }
}

#[derive(Clone, Copy, Default)]
struct Hum {
    now: Drone,
    /// Its tone, its throb and its noise.
    oscillators: [Oscillator; 3],
}

pub struct Mixer {
    pub drones: Drones,
    /// What everything is multiplied by, from 0 to 1.
    pub gain: f32,
    eased_gain: f32,
    voices: Vec<Voice>,
    hums: [Hum; 4],
    noise: Pcg32,
}

impl Default for Mixer {
    fn default() -> Self {
        let (drones, hums, voices) = (Drones::default(), Default::default(), Vec::with_capacity(MOST_VOICES));
        Self { drones, gain: 0.0, eased_gain: 0.0, voices, hums, noise: random_stream(0, "noise", 0) }
    }
}

impl Mixer {
    /// Starts a cue, with its notes' levels multiplied by `levels` and their pitches by `tuning`.
    pub fn play(&mut self, cue: Cue, levels: Vec2, tuning: f32) {
        if self.voices.len() + cue.notes().len() <= MOST_VOICES {
            self.voices.extend(cue.notes().iter().map(|&note| Voice {
                note: Note { pitch: note.pitch.map(|pitch| pitch * tuning), ..note },
                levels: levels * note.level,
                age: -note.start,
                oscillator: Oscillator::default(),
            }));
        }
    }

    /// The next left and right samples at `rate` a second, from -1 to 1.
    #[cfg_attr(not(test), allow(dead_code, reason = "on Linux, only the `sound` feature has a device to ask"))]
    pub fn next(&mut self, rate: f32) -> Vec2 {
        let (dt, noise) = (1.0 / rate, self.noise.random_range(-1.0..1.0));
        let ease = (dt / EASING).min(1.0);
        let mut sum: Vec2 = self.voices.iter_mut().map(|voice| voice.next(dt, noise)).sum();
        self.voices.retain(|voice| voice.age < voice.note.length);
        for ((hum, wanted), (wave, depth, roughness)) in self.hums.iter_mut().zip(self.drones).zip(DRONE_COLOURS) {
            let Hum { now, oscillators: [tone, throb, hiss] } = hum;
            if now.levels.max(wanted.levels).max_element() < SILENT {
                continue;
            }
            now.levels += (wanted.levels - now.levels) * ease;
            // One that is dying away keeps its pitch.
            if wanted.levels != Vec2::ZERO {
                now.pitch += (wanted.pitch - now.pitch) * ease;
                now.throb += (wanted.throb - now.throb) * ease;
            }
            let sample =
                tone.next(wave, now.pitch * dt, noise) + roughness * hiss.next(Wave::Hiss, 3.0 * now.pitch * dt, noise);
            sum += now.levels * sample * (1.0 - depth * (0.5 + 0.5 * throb.next(Wave::Pure, now.throb * dt, noise)));
        }
        self.eased_gain += (self.gain - self.eased_gain) * ease;
        if self.gain == 0.0 && self.eased_gain < SILENT {
            self.eased_gain = 0.0;
            self.voices.clear();
        }
        // A pile-up is squashed rather than clipped.
        sum.map(f32::tanh) * self.eased_gain
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    fn peak(mixer: &mut Mixer, rate: f32, seconds: f32) -> f32 {
        let samples = (0..(seconds * rate) as u32).map(|_| mixer.next(rate));
        samples
            .inspect(|sample| assert!(sample.is_finite()))
            .fold(0.0, |most, sample| sample.abs().max_element().max(most))
    }

    #[test]
    fn every_cue_is_heard_and_ends_at_any_sample_rate() {
        for (&cue, rate) in Cue::VARIANTS.iter().flat_map(|cue| [(cue, 8000.0), (cue, 48_000.0)]) {
            let mut mixer = Mixer { gain: 1.0, eased_gain: 1.0, ..Mixer::default() };
            mixer.play(cue, Vec2::ONE, 1.0);
            assert!(peak(&mut mixer, rate, 2.2) > 0.08 && mixer.voices.is_empty(), "{cue:?} at {rate}");
        }
    }

    #[test]
    fn a_pile_up_stays_within_full_scale_and_within_the_voices() {
        let mut mixer = Mixer { gain: 1.0, ..Mixer::default() };
        (0..1000).for_each(|_| mixer.play(Cue::Crash, Vec2::ONE, 1.0));
        assert!(mixer.voices.len() <= MOST_VOICES && (0.9..=1.0).contains(&peak(&mut mixer, 44_100.0, 0.5)));
    }
}
