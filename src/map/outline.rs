//! Free shapes, and the rectangles and circles that stand in for them.
//!
//! Drivers, walkers and contacts know only [`Shape`]. So a polygon is lined with rectangles, each with
//! one side on an edge and as deep as fits, which keeps its border exact and their tests fast.

use std::f32::consts::{PI, TAU};

use glam::{Affine2, Vec2};

use crate::steering::Shape;

/// Metres by which what stands in for an outline may differ from it.
pub(super) const TOLERANCE: f32 = 0.1;
/// Metres across the wall that a line makes.
const LINE_WIDTH: f32 = 0.4;
/// Corners of the polygon that stands in for an ellipse, and for the end of a capsule.
const ELLIPSE_CORNERS: std::ops::RangeInclusive<f32> = 12.0..=96.0;
const CAP_CORNERS: u8 = 9;

#[derive(Clone, Debug)]
pub(super) enum Outline {
    Polygon(Vec<Vec2>),
    /// What the unit circle becomes.
    Ellipse(Affine2),
    /// With one point, a point.
    Line(Vec<Vec2>),
}

pub(super) fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone + '_ {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Where the edges of a polygon cross the level line at `y`.
pub(super) fn crossings(corners: &[Vec2], y: f32) -> impl Iterator<Item = f32> + '_ {
    let crossing = edges(corners).filter(move |(from, to)| (from.y <= y) != (to.y <= y));
    crossing.map(move |(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y))
}

fn encloses(corners: &[Vec2], point: Vec2) -> bool {
    crossings(corners, point.y).filter(|&x| x < point.x).count() % 2 == 1
}

pub(super) fn bounds(points: &[Vec2]) -> (Vec2, Vec2) {
    points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &point| (low.min(point), high.max(point)))
}

impl Outline {
    /// From 0 to 1 each way.
    pub fn square() -> Self {
        Self::Polygon(vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y])
    }

    /// A box from the origin to `size`, with round ends.
    pub fn capsule(size: Vec2) -> Self {
        let (radius, axis) = (size.min_element() / 2.0, if size.x < size.y { Vec2::Y } else { Vec2::X });
        let cap = |axis: Vec2| {
            let centre = size / 2.0 + axis * (size.max_element() / 2.0 - radius);
            let turn = |corner: u8| Vec2::from_angle(PI * (f32::from(corner) / f32::from(CAP_CORNERS - 1) - 0.5));
            (0..CAP_CORNERS).map(move |corner| centre + turn(corner).rotate(axis) * radius)
        };
        Self::Polygon(cap(axis).chain(cap(-axis)).collect())
    }

    pub fn moved(&self, frame: Affine2) -> Self {
        let moved = |points: &[Vec2]| points.iter().map(|&point| frame.transform_point2(point)).collect();
        match self {
            Self::Polygon(corners) => Self::Polygon(moved(corners)),
            Self::Ellipse(own) => Self::Ellipse(frame * *own),
            Self::Line(points) => Self::Line(moved(points)),
        }
    }

    /// Its corners. Those of an ellipse keep within `tolerance` of it.
    pub fn points(&self, tolerance: f32) -> Vec<Vec2> {
        match self {
            Self::Polygon(points) | Self::Line(points) => points.clone(),
            Self::Ellipse(frame) => {
                let radius = frame.x_axis.length().max(frame.y_axis.length());
                let count = (PI * (radius / (2.0 * tolerance)).sqrt() / 4.0).ceil() * 4.0;
                let count = count.max(*ELLIPSE_CORNERS.start()).min(*ELLIPSE_CORNERS.end());
                (0..count as u8).map(|n| frame.transform_point2(Vec2::from_angle(TAU * f32::from(n) / count))).collect()
            }
        }
    }

    pub fn middle(&self) -> Vec2 {
        let (low, high) = bounds(&self.points(TOLERANCE));
        low.midpoint(high)
    }

    /// Whether it is the box from the origin to `size`, give or take `slack`.
    pub fn fills(&self, size: Vec2, slack: f32) -> bool {
        let Self::Polygon(corners) = self else { return false };
        let is_there = |wanted: &Vec2| corners.iter().any(|corner| corner.abs_diff_eq(*wanted, slack));
        corners.len() == 4 && [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)].iter().all(is_there)
    }

    /// Whether `point` is inside it, or within `reach` of a line.
    pub fn touches(&self, point: Vec2, reach: f32) -> bool {
        let Self::Line(points) = self else {
            return encloses(&self.points(TOLERANCE), point);
        };
        let near = Shape::circle(point, reach);
        points.iter().any(|own| own.distance(point) < reach) || walls(points, 0.0).any(|wall| wall.gap(&near).0 < 0.0)
    }

    /// The one rectangle or circle that it is, if it is. It must be in metres.
    pub fn as_shape(&self) -> Option<Shape> {
        match *self {
            Self::Ellipse(frame) => {
                let [x, y] = [frame.x_axis, frame.y_axis];
                let is_round = x.perp().distance(y).min(x.perp().distance(-y)) < TOLERANCE;
                is_round.then(|| Shape::circle(frame.translation, x.length().midpoint(y.length()).max(TOLERANCE)))
            }
            Self::Polygon(ref corners) => {
                let &[a, b, c, d] = &corners[..] else { return None };
                let (axis, length) = (b - a).normalize_and_length();
                let is_box = (a + c).distance(b + d).max(axis.dot(d - a).abs()) < TOLERANCE / 10.0;
                let size = Vec2::new(length, a.distance(d)).max(Vec2::splat(TOLERANCE));
                is_box.then(|| Shape::rectangle(a.midpoint(c), axis, size))
            }
            Self::Line(_) => None,
        }
    }

    /// Shapes that make its border solid, and its inside to a depth of `deepest`. It must be in metres.
    pub fn solids(&self, deepest: f32) -> Vec<Shape> {
        match (self, self.as_shape()) {
            (_, Some(shape)) => vec![shape],
            (Self::Line(points), _) => walls(points, LINE_WIDTH).collect(),
            _ => lining(self.points(TOLERANCE), deepest),
        }
    }
}

/// It reaches past its ends, so that no bend in a line has a notch.
fn wall(from: Vec2, to: Vec2, width: f32) -> Shape {
    let (axis, length) = (to - from).normalize_and_length();
    Shape::rectangle(from.midpoint(to), axis, Vec2::new(length + width, width))
}

fn walls(points: &[Vec2], width: f32) -> impl Iterator<Item = Shape> + '_ {
    points.windows(2).map(move |ends| wall(ends[0], ends[1], width))
}

fn lining(mut corners: Vec<Vec2>, deepest: f32) -> Vec<Shape> {
    if edges(&corners).map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum::<f32>() < 0.0 {
        corners.reverse();
    }
    let mut solids = Vec::new();
    for (index, (start, end)) in edges(&corners).enumerate().filter(|(_, (start, end))| start != end) {
        // Seen from the edge: x runs along it, and y inwards.
        let (axis, length) = (end - start).normalize_and_length();
        let local = |point: Vec2| Vec2::new(axis.dot(point - start), axis.perp_dot(point - start));
        let others = edges(&corners).enumerate().filter(|other| other.0 != index);
        let others: Vec<_> = (others.map(|(_, (from, to))| (local(from), local(to))))
            .filter(|(a, b)| a.x.max(b.x) > 0.0 && a.x.min(b.x) < length && a.y.min(b.y) < 2.0 * deepest)
            .collect();
        let mut spans = vec![(0.0, length)];
        while let Some((from, to)) = spans.pop() {
            let depth = headroom(&others, from, to).clamp(TOLERANCE, deepest.max(TOLERANCE));
            let middle = from.midpoint(to);
            // Reaching half way across is enough, because the other side does too.
            let is_short =
                |x: f32| (headroom(&others, x - TOLERANCE / 4.0, x + TOLERANCE / 4.0) / 2.0).min(deepest) > depth;
            if to - from > 2.0 * TOLERANCE
                && [from + TOLERANCE, middle, to - TOLERANCE].into_iter().any(is_short)
                && from < middle
                && middle < to
            {
                spans.extend([(from, middle), (middle, to)]);
            } else {
                // An edge of a spike with no width, or of a polygon that crosses itself, may face the outside.
                let centre = |depth: f32| start + axis.rotate(Vec2::new(middle, depth / 2.0));
                let depth = if encloses(&corners, centre(depth)) { depth } else { TOLERANCE };
                solids.push(Shape::rectangle(centre(depth), axis, Vec2::new(to - from, depth)));
            }
        }
    }
    solids.extend(plugs(&corners, deepest));
    solids
}

/// No edge faces the wedge behind a corner that points inwards, so each gets the largest circle that fits there.
fn plugs(corners: &[Vec2], deepest: f32) -> impl Iterator<Item = Shape> + '_ {
    const HALVINGS: u8 = 10;
    edges(corners).zip(edges(corners).cycle().skip(1)).filter_map(move |((before, corner), (_, after))| {
        let (arriving, leaving) = ((corner - before).try_normalize()?, (after - corner).try_normalize()?);
        let inwards = (arriving - leaving).try_normalize().filter(|_| arriving.perp_dot(leaving) < 0.0)?;
        let circle = |radius: f32| Shape::circle(corner + inwards * radius, radius);
        let fits =
            |radius| edges(corners).all(|(from, to)| wall(from, to, 0.0).gap(&circle(radius)).0 > -TOLERANCE / 2.0);
        let halve = |(fitting, too_large): (f32, f32), _| match fitting.midpoint(too_large) {
            radius if fits(radius) => (radius, too_large),
            radius => (fitting, radius),
        };
        Some(circle((0..HALVINGS).fold((0.0, deepest), halve).0))
            .filter(|plug| plug.half.x > TOLERANCE && encloses(corners, plug.centre))
    })
}

/// The least height above the x axis of any of `edges`, between two values of x.
fn headroom(edges: &[(Vec2, Vec2)], from: f32, to: f32) -> f32 {
    // A neighbour at a right angle stands on the very end, and is not in the way.
    let (from, to) = (from + TOLERANCE / 10.0, to - TOLERANCE / 10.0);
    let lowest = |&(a, b): &(Vec2, Vec2)| {
        let (left, right) = (a.x.min(b.x).max(from), a.x.max(b.x).min(to));
        let height = |x: f32| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
        let heights = if a.x == b.x { [a.y, b.y] } else { [height(left), height(right)] };
        (left <= right && heights[0].max(heights[1]) > 0.0).then(|| heights[0].min(heights[1]).max(0.0))
    };
    edges.iter().filter_map(lowest).fold(f32::MAX, f32::min)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_polygons_solids_close_its_border_and_keep_inside_it(radii in prop::collection::vec(2.0..30.0f32, 3..12), is_mirrored: bool) {
            let turn = if is_mirrored { -TAU } else { TAU } / radii.len() as f32;
            let corners: Vec<_> = (0u8..).zip(&radii).map(|(n, radius)| Vec2::from_angle(turn * f32::from(n)) * radius).collect();
            let polygon = Outline::Polygon(corners.clone());
            let border = Outline::Line(corners.iter().chain(&corners[..1]).copied().collect());
            let solids = polygon.solids(100.0);
            prop_assert!(solids.len() < 30 * corners.len());
            let gap = |point| solids.iter().map(|solid| solid.gap(&Shape::circle(point, 0.0)).0).fold(f32::MAX, f32::min);
            for (from, to) in edges(&corners) {
                prop_assert!((0..=20u8).all(|step| gap(from.lerp(to, f32::from(step) / 20.0)) < 0.001));
            }
            let samples = crate::map::TileMap::between(glam::IVec2::splat(-30), glam::IVec2::splat(30)).map(|at| at.as_vec2() + 0.013);
            let (inside, outside): (Vec<_>, Vec<_>) = samples.partition(|&point| polygon.touches(point, 0.0));
            prop_assert!(outside.iter().all(|&point| gap(point) > 0.0 || border.touches(point, 1.1 * TOLERANCE)));
            prop_assert!(inside.iter().filter(|&&point| gap(point) > 0.4).count() * 50 <= inside.len());
        }

        #[test]
        fn a_tangled_polygon_makes_nothing_solid_outside_itself(points in prop::collection::vec((0..5i8, 0..5i8), 2..8)) {
            let corners: Vec<_> = points.into_iter().map(|(x, y)| Vec2::new(x.into(), y.into()) * 10.0).collect();
            let (polygon, border) = (Outline::Polygon(corners.clone()), Outline::Line([&corners[..], &corners[..1]].concat()));
            for solid in polygon.solids(15.0) {
                let mut tips = [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), -Vec2::ONE.perp()].into_iter().map(|way| solid.point(way * solid.half * 0.7));
                prop_assert!(tips.all(|tip| polygon.touches(tip, 0.0) || border.touches(tip, 2.0 * TOLERANCE)), "{solid:?}");
            }
        }
    }
}
