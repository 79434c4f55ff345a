//! The sound card. Without one, the game is silent and nothing else changes.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use cpal::{
    Device, FromSample, SampleFormat, SizedSample, Stream, StreamConfig, StreamError,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};

use super::Mixer;

/// Whether this build can sound.
pub const IS_BUILT: bool = true;

#[derive(Default)]
pub(super) struct Speaker {
    stream: Option<Stream>,
    /// It is cleared when the device goes, as when headphones are pulled out.
    has_tried: Arc<AtomicBool>,
}

impl Speaker {
    /// Plays `mixer` on the default device, unless that has been tried already.
    pub fn connect(&mut self, mixer: &Arc<Mutex<Mixer>>) {
        if !self.has_tried.load(Ordering::Relaxed) {
            self.stream = None;
            self.has_tried.store(true, Ordering::Relaxed);
            self.stream = self.open(mixer.clone()).filter(|stream| stream.play().is_ok());
        }
    }

    fn open(&self, mixer: Arc<Mutex<Mixer>>) -> Option<Stream> {
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?;
        match config.sample_format() {
            SampleFormat::I16 => self.stream::<i16>(&device, &config.into(), mixer),
            SampleFormat::I32 => self.stream::<i32>(&device, &config.into(), mixer),
            _ => self.stream::<f32>(&device, &config.into(), mixer),
        }
    }

    fn stream<Sample: SizedSample + FromSample<f32>>(
        &self,
        device: &Device,
        config: &StreamConfig,
        mixer: Arc<Mutex<Mixer>>,
    ) -> Option<Stream> {
        let (rate, channels, has_tried) =
            (config.sample_rate as f32, usize::from(config.channels), self.has_tried.clone());
        let fill = move |samples: &mut [Sample], _: &_| {
            samples.fill(Sample::EQUILIBRIUM);
            let Ok(mut mixer) = mixer.lock() else { return };
            for frame in samples.chunks_mut(channels) {
                let pair = mixer.next(rate);
                let sides = if channels == 1 { [pair.element_sum() / 2.0; 2] } else { pair.to_array() };
                frame.iter_mut().zip(sides).for_each(|(sample, side)| *sample = Sample::from_sample(side));
            }
        };
        let fail = move |error| {
            if matches!(error, StreamError::DeviceNotAvailable | StreamError::StreamInvalidated) {
                has_tried.store(false, Ordering::Relaxed);
            }
        };
        device.build_output_stream(config, fill, fail, None).ok()
    }
}
