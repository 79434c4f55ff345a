//! Where a car can get by going backwards and forwards on arcs.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use glam::Vec2;

use super::hazard::{Care, Hazard};
use crate::{drivers::Seen, steering::Shape};

/// Metres kept from everything when planning, and when driving the plan. The difference is room for error.
const PLANNED_MARGIN: f32 = 0.3;
const MARGIN: f32 = 0.15;
/// Places tried before a search settles for the best so far.
const MOST_TRIED: usize = 1500;
/// Metres between looks along an arc.
const LOOK_EVERY: f32 = 0.15;
/// Strides in a turning radius, and the share of one that is tried where a whole one does not fit.
const STRIDES: f32 = 5.0;
const SHORT_STRIDE: f32 = 0.45;
/// Places count as one within this many parts of a stride, and of a unit vector.
const CELLS_PER_STRIDE: f32 = 2.5;
const CELLS_PER_AXIS: f32 = 12.0;
/// What a metre in reverse costs, and in strides what a change of gear and one of the wheel do.
const REVERSE_COST: f32 = 2.0;
const GEAR_COST: f32 = 6.0;
const WHEEL_COST: f32 = 0.4;
/// Leaning this much on the guess finds a fair plan much sooner than the best one.
const GREED: f32 = 1.6;

/// A stretch driven with the wheel held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Arc {
    /// Curvature in 1/m, positive to the left.
    pub lock: f32,
    /// In metres; negative in reverse.
    pub length: f32,
}

impl Arc {
    /// Where it takes `shape`.
    #[inline]
    pub fn end(self, shape: &Shape) -> Shape {
        shape.after_arc(self.half_turn(), self.length)
    }

    #[inline]
    fn half_turn(self) -> Vec2 {
        Vec2::from_angle(self.lock * self.length / 2.0)
    }
}

/// Whether `place` lies inside the circle of `radius` that `me` would drive towards it.
pub(super) fn is_inside_turn(me: &Shape, place: Vec2, radius: f32) -> bool {
    let side = me.axis.perp_dot(place - me.centre).signum();
    me.point(Vec2::Y * side * radius).distance(place) < radius
}

#[derive(Clone, Copy)]
struct Tried {
    shape: Shape,
    arc: Arc,
    from: usize,
    gone: f32,
    cost: f32,
    /// The guess at what is left from here.
    left: f32,
}

/// What a manoeuvre has to keep clear of.
pub(super) struct Surrounds<'a> {
    pub near: &'a [Seen],
    pub care: Care,
}

impl Surrounds<'_> {
    /// Metres of `arc` that `me` can drive, and what stops it.
    pub fn free_on(&self, me: &Shape, arc: Arc) -> (f32, Option<Seen>) {
        let steps = (arc.length.abs() / LOOK_EVERY).ceil().clamp(1.0, 60.0);
        let step = arc.length / steps;
        let half_turn = Vec2::from_angle(arc.lock * step / 2.0);
        let mut nearest = (arc.length.abs(), None);
        for other in self.near {
            let hazard = Hazard::new(me, other, MARGIN, self.care);
            // The corners move faster than the centre.
            if hazard.gap > hazard.least.max(MARGIN) + nearest.0 * (1.0 + arc.lock.abs() * me.radius()) {
                continue;
            }
            let (mut ghost, mut gone) = (*me, 0.0);
            while gone < nearest.0 {
                ghost = ghost.after_arc(half_turn, step);
                if hazard.stops(&ghost, step.signum(), gone) {
                    nearest = (gone, Some(*other));
                }
                gone += step.abs();
            }
        }
        nearest
    }

    /// Searches for arcs that bring `me` to where `remaining` is zero, with room ahead to drive off.
    ///
    /// `remaining` guesses the metres still to drive. If the search runs out, the arcs lead to the
    /// best place that it found, and there are none if that is no better than here. Petgraph's A*
    /// is no use here, because the places are made as they are reached.
    pub fn plan(&self, me: &Shape, radius: f32, remaining: impl Fn(&Shape) -> f32) -> Vec<Arc> {
        let hazards: Vec<_> = self.near.iter().map(|other| Hazard::new(me, other, PLANNED_MARGIN, self.care)).collect();
        let stride = radius / STRIDES;
        let can_drive_off = |at: &Tried| {
            let ahead = (1..=3u8).map(|n| Arc { lock: 0.0, length: stride * f32::from(n) }.end(&at.shape));
            !ahead.into_iter().any(|shape| hazards.iter().any(|hazard| hazard.stops(&shape, 1.0, at.gone)))
        };
        // For each gear and side, a full arc and a short one, which is tried only where that does not fit.
        let moves =
            [(1.0, 1.0), (1.0, -1.0), (1.0, 0.0), (-1.0, 1.0), (-1.0, -1.0), (-1.0, 0.0)].map(|(gear, side)| {
                let arcs = [1.0, SHORT_STRIDE].map(|share| Arc { lock: side / radius, length: gear * stride * share });
                (gear, arcs.map(|arc| (arc, arc.half_turn())))
            });
        let mut within_a_stride = Vec::new();

        let mut tried =
            vec![Tried { shape: *me, arc: Arc::default(), from: 0, gone: 0.0, cost: 0.0, left: remaining(me) }];
        let (mut queue, mut seen) =
            (BinaryHeap::from([Reverse((0, 0))]), HashSet::with_hasher(foldhash::fast::FixedState::default()));
        let mut best = (tried[0].left - stride, 0);
        for _ in 0..MOST_TRIED {
            let Some(Reverse((_, index))) = queue.pop() else { break };
            let here @ Tried { left, .. } = tried[index];
            if index > 0 && left <= 0.0 && can_drive_off(&here) {
                best = (0.0, index);
                break;
            }
            if left < best.0 {
                best = (left, index);
            }
            within_a_stride.clear();
            within_a_stride.extend(hazards.iter().filter(|it| here.shape.may_be_within(1.01 * stride, &it.shape)));
            for (gear, arcs) in moves {
                let mut ends =
                    arcs.into_iter().map(|(arc, half_turn)| (arc, here.shape.after_arc(half_turn, arc.length)));
                let is_free = |shape: &Shape| !within_a_stride.iter().any(|it| it.stops(shape, gear, here.gone));
                // A corner can fit between two strides. Later on that costs a new plan, but at the start it would be the same one.
                let can_start = |arc: Arc| index > 0 || self.free_on(me, arc).1.is_none();
                let Some((arc, shape)) = ends.find(|(arc, shape)| is_free(shape) && can_start(*arc)) else { continue };
                let cell = ((shape.centre - me.centre) * CELLS_PER_STRIDE / stride).round().as_ivec2();
                if seen.insert((cell, (shape.axis * CELLS_PER_AXIS).round().as_ivec2())) {
                    let changes = if here.arc.length * gear < 0.0 {
                        GEAR_COST
                    } else {
                        f32::from(here.arc.lock != arc.lock) * WHEEL_COST
                    };
                    let cost =
                        here.cost + arc.length.abs() * if gear < 0.0 { REVERSE_COST } else { 1.0 } + changes * stride;
                    let left = remaining(&shape);
                    queue.push(Reverse(((cost + GREED * left).to_bits(), tried.len())));
                    tried.push(Tried { shape, arc, from: index, gone: here.gone + arc.length.abs(), cost, left });
                }
            }
        }
        let mut arcs: Vec<_> = std::iter::successors(Some(best.1), |&at| Some(tried[at].from))
            .take_while(|&at| at > 0)
            .map(|at| tried[at].arc)
            .collect();
        arcs.reverse();
        arcs.dedup_by(|next, kept| {
            let joins = next.lock == kept.lock && next.length * kept.length > 0.0;
            kept.length += if joins { next.length } else { 0.0 };
            joins
        });
        arcs
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::drivers::random_stream;

    #[test]
    fn a_car_at_the_corner_of_a_building_can_start_whatever_it_plans() {
        let building = [Seen::fixed(Shape::rectangle(Vec2::splat(-10.0), Vec2::X, Vec2::splat(20.0)))];
        let (surrounds, mut random) = (Surrounds { near: &building, care: Care::Careful }, random_stream(1, "test", 0));
        let mut direction = || Vec2::from_angle(random.random_range(0.0..std::f32::consts::TAU));
        let mut plans = 0;
        for _ in 0..3000 {
            let (me, goal) = (Shape::rectangle(direction() * 2.4, direction(), Vec2::new(4.0, 1.8)), direction() * 4.0);
            if !(0.0..PLANNED_MARGIN).contains(&me.gap(&building[0].shape).0) {
                continue;
            }
            if let Some(&first) =
                surrounds.plan(&me, 4.0, |shape| shape.centre.distance(me.centre + goal) - 2.0).first()
            {
                assert!(surrounds.free_on(&me, first).0 > 2.0 * LOOK_EVERY - 1e-3, "{me:?} {first:?}");
                plans += 1;
            }
        }
        assert!(plans > 100);
    }
}
