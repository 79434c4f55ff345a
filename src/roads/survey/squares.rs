//! A square that only one street leads to. Cars drive round it, as they do round a turning circle.

use std::f32::consts::{FRAC_PI_3, PI};

use super::middle::{Crest, Middle};
use crate::roads::{Line, Pose, RoadRules};

/// How many times as wide as its street a square is, at the least. Less is only the head of a wide dead end.
const WIDER: f32 = 1.4;
/// The least radius of the lane round it, in metres.
const LEAST_RADIUS: f32 = 8.0;
/// Metres between that lane and the kerb.
const VERGE: f32 = 0.5;

/// The lane round the widest part of a square, if there is room for one. It is open towards
/// `mouth`, where a street of `half_width` metres comes in.
pub(super) fn lane_round(widest: &Crest, mouth: &Pose, half_width: f32, rules: RoadRules) -> Option<Middle> {
    let radius = widest.clearance - rules.lane_width / 2.0 - VERGE;
    let (outwards, distance) = (mouth.place - widest.place).normalize_and_length();
    if widest.clearance < WIDER * half_width || radius < LEAST_RADIUS || distance < radius {
        return None;
    }
    // It starts where a car that comes straight from the mouth touches it.
    let (opening, left) = ((radius / distance).acos().max(FRAC_PI_3), -rules.drive_on.sign());
    let spoke = glam::Vec2::from_angle(left * opening).rotate(outwards);
    let start = Pose { place: widest.place + spoke * radius, direction: spoke.perp() * left, bend: left / radius };
    Some(Middle { line: Line::arc(start, 2.0 * (PI - opening) * radius), half_width: rules.lane_width / 2.0 })
}
