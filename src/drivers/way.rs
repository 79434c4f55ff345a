//! The line that a car will really take: its lane, bent round whatever it is passing.

use glam::Vec2;

use crate::{roads::Lane, steering::Shape};

/// A sideways swerve. Distances are metres along the lane, and offsets metres to its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Detour {
    /// Where it starts to pull out, is fully out, starts to pull in, and is back.
    pub marks: [f32; 4],
    pub start_offset: f32,
    pub offset: f32,
}

impl Detour {
    #[inline]
    fn offset_at(&self, along: f32) -> f32 {
        let ease = |from: f32, to: f32| {
            let share = ((along - from) / (to - from).max(0.01)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        };
        let [start, out, back, end] = self.marks;
        (self.start_offset + (self.offset - self.start_offset) * ease(start, out)) * (1.0 - ease(back, end))
    }
}

/// A lane and the detour on it.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub lane: &'a Lane,
    pub detour: Option<Detour>,
}

impl Course<'_> {
    #[inline]
    pub fn offset_at(&self, along: f32) -> f32 {
        self.detour.map_or(0.0, |detour| detour.offset_at(along))
    }

    /// The place `along` the course, and `aside` metres further left.
    #[inline]
    pub fn place(&self, along: f32, aside: f32) -> Vec2 {
        let (place, direction) = self.lane.at(along);
        place + direction.perp() * (self.offset_at(along) + aside)
    }
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    from: Vec2,
    direction: Vec2,
    length: f32,
    along: f32,
    /// Metres of lane per metre of leg.
    stretch: f32,
}

/// Where a car's outline first meets something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    /// Of the car's centre, along its lane.
    pub along: f32,
    /// In which it is going there.
    pub direction: Vec2,
}

/// A course cut into straight legs, so that a car's outline can be swept along it.
#[derive(Clone, Debug, Default)]
pub(super) struct Way {
    legs: Vec<Leg>,
    low: Vec2,
    high: Vec2,
}

impl Way {
    /// Traces `course` over `span` for a car that is `error` metres left of it and closing in.
    pub fn trace(&mut self, course: Course<'_>, span: std::ops::Range<f32>, error: f32) {
        let rejoined = span.start + 6.0 + 2.0 * error.abs();
        let (closing, mut piece_at) = (error / (rejoined - span.start), course.lane.walk(span.start));
        let mut place = |along: f32| {
            let piece = piece_at(along);
            (piece.place(along, course.offset_at(along) + closing * (rejoined - along).max(0.0)), piece.until)
        };
        let (mut along, (mut from, mut next_bend)) = (span.start, place(span.start));
        let shortest = 1.0f32.max((span.end - span.start) / 200.0);
        self.legs.clear();
        (self.low, self.high) = (from, from);
        while along < span.end && self.legs.len() < 256 {
            let mut next = next_bend.min(span.end);
            if along < rejoined && error.abs() > 0.25 {
                next = next.min(rejoined);
            }
            if let Some(Detour { marks: [start, .., end], .. }) = course.detour.filter(|detour| along < detour.marks[3])
            {
                next = next.min(start.max(along + 2.0).min(end));
            }
            next = next.max(along + shortest);
            let to;
            (to, next_bend) = place(next);
            let (direction, length) = (to - from).normalize_and_length();
            self.legs.push(Leg { from, direction, length, along, stretch: (next - along) / length.max(0.01) });
            (self.low, self.high) = (self.low.min(to), self.high.max(to));
            (along, from) = (next, to);
        }
    }

    /// The centre and extent of the box round it, grown by `margin`.
    pub fn bounds(&self, margin: f32) -> (Vec2, Vec2) {
        (self.low.midpoint(self.high), (self.high - self.low) / 2.0 + margin)
    }

    /// Where `me`, going this way, first comes within `margin` of `other`. For something that is
    /// that near already, it is where `me` comes nearer still.
    #[inline]
    pub fn hit(&self, me: &Shape, margin: f32, other: &Shape) -> Option<Hit> {
        let within_reach = me.half.element_sum() + other.half.element_sum() + margin;
        let is_close = me.centre.distance_squared(other.centre) < within_reach * within_reach;
        let margin = if is_close { margin.min(0.7 * me.gap(other).0 - 0.03) } else { margin };
        let half = (me.half + margin).max(Vec2::splat(0.01));
        self.legs.iter().find_map(|leg| {
            let metres =
                Shape { centre: leg.from, axis: leg.direction, half, round: false }.sweep(leg.length, other)?;
            Some(Hit { along: leg.along + metres * leg.stretch, direction: leg.direction })
        })
    }
}
