//! Pictures as a looping GIF.

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

/// The one index that is no colour: it leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// About how many pixels the palette is learnt from.
const SAMPLES: usize = 400_000;
/// Bits of each channel by which a colour's place in the palette is remembered.
const BITS: u32 = 6;

pub(super) struct Picture {
    pub size: [u16; 2],
    /// Red, green and blue, row by row.
    pub pixels: Vec<u8>,
}

/// One palette for the whole clip, so that nothing flickers.
fn palette(pictures: &[Picture]) -> NeuQuant {
    let pixels = || pictures.iter().flat_map(|picture| picture.pixels.as_chunks::<3>().0.windows(2));
    // Flat ground would take most of the colours, so only pixels that differ from their neighbour count.
    let edges = || pixels().enumerate().filter(|(index, pair)| pair[0] != pair[1] || index % 16 == 0);
    let samples = edges().step_by(edges().count() / SAMPLES + 1);
    let samples: Vec<_> = samples.flat_map(|(_, pair)| [pair[0][0], pair[0][1], pair[0][2], u8::MAX]).collect();
    NeuQuant::new(1, UNCHANGED.into(), &samples)
}

/// All pictures have the size of the first, and each is shown for `picture_time` seconds.
pub(super) fn encode(pictures: &[Picture], picture_time: f32) -> Result<Vec<u8>, String> {
    let [width, height] = pictures.first().ok_or("the window gave no picture")?.size;
    let (palette, mut known) = (palette(pictures), vec![None; 1 << (3 * BITS)]);
    let mut index_of = |&[red, green, blue]: &[u8; 3]| {
        let slot = [red, green, blue].iter().fold(0, |slot, channel| slot << BITS | usize::from(channel >> (8 - BITS)));
        *known[slot].get_or_insert_with(|| palette.index_of(&[red, green, blue, u8::MAX]) as u8)
    };
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    let mut write = || {
        let mut encoder = Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
        encoder.set_repeat(Repeat::Infinite)?;
        for (number, picture) in pictures.iter().enumerate() {
            let change = |(pixel, shown): (&[u8; 3], &mut u8)| match index_of(pixel) {
                index if index == std::mem::replace(shown, index) => UNCHANGED,
                index => index,
            };
            let changes: Vec<_> = picture.pixels.as_chunks().0.iter().zip(&mut shown).map(change).collect();
            // Delays are whole hundredths of a second, so they take turns to be long and short.
            let [start, end] = [number, number + 1].map(|number| (number as f32 * picture_time * 100.0).round() as u16);
            let frame = Frame::from_indexed_pixels(width, height, changes, Some(UNCHANGED));
            encoder.write_frame(&Frame { delay: end - start, dispose: DisposalMethod::Keep, ..frame })?;
        }
        encoder.into_inner()
    };
    write().map_err(|error: gif::EncodingError| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gif_plays_back_as_its_pictures_and_takes_their_time() {
        let colour = |step: usize, at: usize| if (at % 64) / 8 == step { [230, 40, 60] } else { [74, 79, 94] };
        let pixels = |step| (0..64 * 64).flat_map(|at| colour(step, at)).collect();
        let pictures: Vec<_> = (0..6).map(|step| Picture { size: [64, 64], pixels: pixels(step) }).collect();
        let bytes = encode(&pictures, 1.0 / 15.0).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames: Vec<_> = options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
        assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum::<u16>()), (6, 40));
        let mut screen = vec![[0; 4]; 64 * 64];
        for (step, frame) in frames.iter().enumerate() {
            for (at, (shown, new)) in screen.iter_mut().zip(frame.buffer.as_chunks::<4>().0).enumerate() {
                *shown = if new[3] == 0 { *shown } else { *new };
                assert!(colour(step, at).iter().zip(*shown).all(|(wanted, found)| wanted.abs_diff(found) <= 4));
            }
        }
        assert!(encode(&[], 0.05).is_err());
    }
}
