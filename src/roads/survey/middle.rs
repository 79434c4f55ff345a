//! From a stretch of the ridge to the smooth middle line of a street.

use glam::Vec2;

use super::lattice::Lattice;
use crate::roads::Line;

/// Lengths over which the ridge is smoothed, in half widths of the street, smoothest first.
const SMOOTHINGS: [f32; 3] = [4.0, 2.0, 1.0];
/// The share of the width that the most faithful line leaves, which a smoother one must leave too.
const ROOM_KEPT: f32 = 0.92;
/// Metres of radius that the inner kerb of a street has at the least. A tighter bend is a corner.
const GENTLEST_CORNER: f32 = 7.0;
/// How many times as wide as its narrowest part a street may be, beyond half a tile for rough edges.
const MOST_UNEVEN: f32 = 1.2;

/// So many short wide parts in a row are the steps of a slant.
const LEAST_STAIRS: usize = 3;

/// A point of the ridge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crest {
    pub place: Vec2,
    /// From it to the nearest edge of the road, in metres.
    pub to_edge: Vec2,
    /// The length of that.
    pub clearance: f32,
    /// Whether it is exactly in the middle of a street that runs along the tiles.
    pub is_square: bool,
    /// Metres along its path.
    pub along: f32,
}

/// A street of one width.
pub(in crate::roads) struct Middle {
    pub line: Line,
    /// In metres.
    pub half_width: f32,
}

/// The street along `crests`, or the place at which to part them because they are more than one.
pub(super) fn fit(crests: &[Crest], lattice: &Lattice) -> Result<Middle, Vec2> {
    let (first, last) = (crests[0], crests[crests.len() - 1]);
    let chord = Line::straight(first.place, last.place);
    let is_plain =
        |crest: &Crest| crest.clearance == first.clearance && crest.to_edge.dot(last.place - first.place) == 0.0;
    if (last.along - first.along - chord.length()).abs() < 0.01 && crests.iter().all(is_plain) {
        return Ok(Middle { line: chord, half_width: first.clearance });
    }
    let narrowest = crests.iter().map(|crest| crest.clearance).fold(f32::MAX, f32::min);
    let scale = narrowest.max(1.5 * lattice.spacing);
    let measured = |line: Line| {
        let widths: Vec<_> = line.poses(lattice.spacing / 2.0).map(|at| lattice.clearance_at(at.1.place)).collect();
        (Middle { line, half_width: widths.iter().copied().fold(f32::MAX, f32::min) }, widths)
    };
    let is_near_chord = crests.iter().all(|crest| chord.at(0.0).sees(crest.place).y.abs() <= crest.clearance);
    let chord = Some(chord).filter(|chord| is_near_chord && chord.length() > (last.along - first.along) / 2.0);
    let smoothed = SMOOTHINGS.map(|half_widths| smooth(crests, half_widths * scale));
    let mut tries: Vec<_> = chord.into_iter().chain(smoothed).map(measured).collect();
    let widest = tries.iter().map(|tried| tried.0.half_width).fold(0.0, f32::max);
    let chosen = tries.iter().position(|tried| tried.0.half_width >= ROOM_KEPT * widest).unwrap_or(0);
    let (middle, widths) = tries.swap_remove(chosen);

    let step = middle.line.length() / (widths.len() - 1) as f32;
    let window = ((2.0 * scale / step) as usize).clamp(1, widths.len());
    let steady: Vec<_> = widths.windows(window).map(|part| part.iter().copied().fold(f32::MAX, f32::min)).collect();
    let is_wider = |width: &f32| *width > MOST_UNEVEN * middle.half_width + lattice.spacing.min(1.0);
    let wider = steady.chunk_by(|a, b| is_wider(a) == is_wider(b)).filter(|part| is_wider(&part[0]));
    // A slanting street of large tiles widens a little at every one of its many steps.
    let is_stairs = wider.clone().count() >= LEAST_STAIRS && wider.clone().all(|part| part.len() <= 2 * window);
    let is_uneven = wider.count() > 0 && !is_stairs;
    let is_tight = middle.line.least_radius() < middle.half_width + GENTLEST_CORNER;
    let is_squeezed = middle.half_width < narrowest / 2.0;
    if !(is_uneven || is_tight || is_squeezed) {
        return Ok(middle);
    }
    Err(corner(crests).unwrap_or_else(|| {
        let change =
            |index: usize| (steady[(index + window).min(steady.len() - 1)] / steady[index].max(0.1)).ln().abs();
        let steepest = (0..steady.len()).max_by(|&a, &b| change(a).total_cmp(&change(b))).unwrap_or(0);
        middle.line.at((steepest + window) as f32 * step).place
    }))
}

/// The place at which the ridge turns most sharply within the width of the road, if it has a corner.
fn corner(crests: &[Crest]) -> Option<Vec2> {
    const LEAST_ANGLE: f32 = 0.55;
    let sharpness = |crest: &Crest| {
        let [before, after] = [-2.0, 2.0].map(|widths| place_at(crests, crest.along + widths * crest.clearance));
        ((crest.place - before).try_normalize()?.angle_to((after - crest.place).try_normalize()?).abs(), crest.place)
            .into()
    };
    let sharpest = crests.iter().filter_map(sharpness).max_by(|a: &(f32, Vec2), b| a.0.total_cmp(&b.0));
    sharpest.filter(|sharpest| sharpest.0 > LEAST_ANGLE).map(|sharpest| sharpest.1)
}

fn place_at(crests: &[Crest], along: f32) -> Vec2 {
    let next = crests.partition_point(|crest| crest.along < along).clamp(1, crests.len() - 1);
    let (before, after) = (crests[next - 1], crests[next]);
    before.place.lerp(after.place, ((along - before.along) / (after.along - before.along)).clamp(0.0, 1.0))
}

/// The ridge without its wobbles that are shorter than `metres`. Its ends stay where they are.
fn smooth(crests: &[Crest], metres: f32) -> Line {
    let (from, length) = (crests[0].along, crests[crests.len() - 1].along - crests[0].along);
    let count = (2.0 * length / metres).ceil().max(2.0);
    let rough: Vec<_> =
        (0..=count as u32).map(|index| place_at(crests, from + length * index as f32 / count)).collect();
    // Eight rounds spread each point over two steps to either side, which is `metres`.
    let blur = |mut points: Vec<Vec2>| {
        for _ in 0..8 {
            let mut before = points[0];
            for index in 1..points.len() - 1 {
                let blurred = points[index].midpoint(before.midpoint(points[index + 1]));
                before = std::mem::replace(&mut points[index], blurred);
            }
        }
        points
    };
    // Blurring cuts curves short. What it took off, blurred in turn, is put back.
    let blurred = blur(rough.clone());
    let lost = blur(rough.iter().zip(&blurred).map(|(rough, blurred)| rough - blurred).collect());
    let points: Vec<_> = blurred.iter().zip(lost).map(|(blurred, lost)| blurred + lost).collect();
    // The radius at which an arc reaches half way to the next point.
    let radius_at = |index: usize| match points.get(index.saturating_sub(1)..index + 2) {
        Some(&[before, here, after]) => {
            let half_angle = (here - before).angle_to(after - here).abs() / 2.0;
            here.distance(before).min(here.distance(after)) / 2.0 / half_angle.tan().max(1e-9)
        }
        _ => 0.0,
    };
    Line::rounded(&points, radius_at)
}
