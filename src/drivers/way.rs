//! The ground that a car is about to drive over, as straight legs along which its outline can be swept.

use glam::Vec2;

use crate::{
    roads::{Bounds, Pose},
    steering::Shape,
};

/// Metres by which the corners of a car on a leg may be off where they are on the real arc.
const SLACK: f32 = 0.14;
/// The same for a driver who only swerves, and does not stop short of things.
const ROUGH_SLACK: f32 = 0.4;
/// The shortest leg in metres, and the most legs in a way.
const SHORTEST_LEG: f32 = 0.4;
const MOST_LEGS: usize = 256;

/// A straight part of a way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leg {
    /// The car at its start.
    pub outline: Shape,
    /// In metres.
    pub length: f32,
    /// How far the car has come at its start and at its end, in metres.
    pub span: [f32; 2],
}

impl Leg {
    /// Metres of it that are behind a car which has come `metres`.
    #[inline]
    fn gone_by(&self, metres: f32) -> f32 {
        match self.span {
            [from, _] if metres <= from => 0.0,
            [_, to] if metres >= to => self.length,
            [from, to] => (metres - from) / (to - from) * self.length,
        }
    }

    /// All that the car covers on it, from when it has come `metres`.
    #[inline]
    pub fn swept_from(&self, metres: f32) -> Shape {
        self.swept_between(metres, f32::MAX)
    }

    /// The same up to when it has come `until` metres.
    #[inline]
    pub fn swept_between(&self, metres: f32, until: f32) -> Shape {
        let [gone, end] = [metres, until].map(|metres| self.gone_by(metres));
        let Shape { centre, axis, half, .. } = self.outline;
        let half = half + Vec2::X * (end - gone) / 2.0;
        Shape { centre: centre + axis * (end + gone) / 2.0, half, ..self.outline }
    }
}

/// Where a car's outline first meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hit {
    /// How far the car has come by then.
    pub metres: f32,
    /// In which it is going there.
    pub direction: Vec2,
}

impl Hit {
    /// Whether it is the car's nose that meets the tail of `other`, rather than one's side the other's.
    #[inline]
    pub fn is_from_behind(&self, way: &Way, other: &Shape) -> bool {
        /// The cosine within which the two point the same way, and metres by which they may be abreast.
        const IN_LINE: f32 = 0.5;
        const ABREAST: f32 = 0.8;
        let is_behind =
            |car: Shape| (other.centre - car.centre).dot(self.direction) > car.half.x + other.half.x - ABREAST;
        other.axis.dot(self.direction) > IN_LINE && way.outline_at(self.metres).is_some_and(is_behind)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Way {
    legs: Vec<Leg>,
    /// Round the car's centre all along it.
    bounds: Bounds,
    half: Vec2,
    slack: f32,
    last: (Vec2, f32),
}

impl Default for Way {
    fn default() -> Self {
        Self { legs: Vec::new(), bounds: Bounds::EMPTY, half: Vec2::ZERO, slack: SLACK, last: Default::default() }
    }
}

impl Way {
    /// Starts anew, for a car of this outline at this place.
    pub fn start(&mut self, car: &Shape) {
        self.legs.clear();
        self.slack = SLACK;
        (self.bounds, self.half, self.last) =
            (Bounds { low: car.centre, high: car.centre }, car.half, (car.centre, 0.0));
    }

    /// Lets it follow arcs with fewer legs.
    pub fn roughen(&mut self) {
        self.slack = ROUGH_SLACK;
    }

    /// Metres of an arc with this `bend` that one leg can stand for.
    #[inline]
    pub fn leg_on(&self, bend: f32) -> f32 {
        (2.0 * self.slack / (self.half.x * bend.abs())).max(SHORTEST_LEG)
    }

    /// Adds a leg up to `place`, by which the car has come `metres`. Says whether there is room for more.
    #[inline]
    pub fn lead_to(&mut self, place: Vec2, metres: f32) -> bool {
        let (from, before) = self.last;
        let (axis, length) = (place - from).normalize_and_length();
        if length > 0.0 && metres > before {
            let outline = Shape { centre: from, axis, half: self.half, round: false };
            self.legs.push(Leg { outline, length, span: [before, metres] });
            self.bounds.cover(place, 0.0);
            self.last = (place, metres);
        }
        self.has_room()
    }

    /// Whether it can take another leg.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.legs.len() < MOST_LEGS
    }

    /// Adds the arc of `metres` that starts at `pose`, and returns its end. Negative metres are in reverse.
    pub fn follow_arc(&mut self, mut pose: Pose, metres: f32) -> Pose {
        let (parts, before) = ((metres.abs() / self.leg_on(pose.bend)).ceil().max(1.0), self.length());
        // Every leg is the first one, turned, so one sine does for all.
        let leg = Pose { place: Vec2::ZERO, direction: Vec2::X, ..pose }.after(metres / parts);
        for share in (1..=parts as u16).map(|part| f32::from(part) / parts) {
            pose.place += pose.direction.rotate(leg.place);
            pose.direction = pose.direction.rotate(leg.direction);
            if !self.lead_to(pose.place, before + metres.abs() * share) {
                break;
            }
        }
        pose
    }

    /// How far the car has come at its end, in metres.
    #[inline]
    pub fn length(&self) -> f32 {
        self.last.1
    }

    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// The centre and extent of the box round all that the car covers, grown by `margin`.
    #[inline]
    pub fn bounds(&self, margin: f32) -> (Vec2, Vec2) {
        (self.bounds.centre(), self.bounds.extent() + self.half.length() + margin)
    }

    /// The outline of the car when it has come `metres`.
    pub fn outline_at(&self, metres: f32) -> Option<Shape> {
        let leg = self.legs.iter().find(|leg| leg.span[1] >= metres).or(self.legs.last())?;
        Some(Shape { centre: leg.outline.point(Vec2::X * leg.gone_by(metres)), ..leg.outline })
    }

    /// Where the car first comes within `margin` of `other`. For something that `me` is that near
    /// already, it is where it comes nearer still.
    #[inline]
    pub fn hit(&self, me: &Shape, margin: f32, other: &Shape) -> Option<Hit> {
        /// The share of a small gap that must be left, less a few centimetres for the tail's swing.
        const KEPT: f32 = 0.7;
        const SWING: f32 = 0.03;
        let is_close = me.may_be_within(margin, other);
        let margin = if is_close { margin.min(KEPT * me.gap(other).0 - SWING) } else { margin };
        self.hit_between([0.0, f32::MAX], margin, other)
    }

    /// How far the car has come when its front half is first within `margin` of `other`.
    pub fn nose_hit(&self, margin: f32, other: &Shape) -> Option<f32> {
        let half = (self.half * Vec2::new(0.5, 1.0) + margin).max(Vec2::splat(0.01));
        self.legs.iter().find_map(|&Leg { outline, length, span: [from, to] }| {
            let nose = Shape { centre: outline.point(Vec2::X * self.half.x / 2.0), half, ..outline };
            Some(from + nose.sweep(length, other)? / length * (to - from))
        })
    }

    /// Where the car is first within `margin` of `other`, on the legs that reach into `span`.
    #[inline]
    pub fn hit_between(&self, span: [f32; 2], margin: f32, other: &Shape) -> Option<Hit> {
        let half = (self.half + margin).max(Vec2::splat(0.01));
        let reach = half.length() + other.half.length();
        for leg @ &Leg { ref outline, length, span: [from, to] } in &self.legs {
            if from >= span[1] {
                break;
            }
            if (to <= span[0]) | (outline.centre.distance_squared(other.centre) >= (reach + length).powi(2)) {
                continue;
            }
            let skipped = leg.gone_by(span[0]);
            let start = Shape { centre: outline.point(Vec2::X * skipped), half, round: false, ..*outline };
            let metres = start.sweep(length - skipped, other).map(|met| from + (skipped + met) / length * (to - from));
            if let Some(metres) = metres.filter(|&metres| metres < span[1]) {
                return Some(Hit { metres, direction: outline.axis });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quarter_turn() -> (Shape, Way) {
        let (car, mut way) = (Shape::rectangle(Vec2::ZERO, Vec2::X, Vec2::new(4.0, 2.0)), Way::default());
        way.start(&car);
        let pose = way.follow_arc(Pose { place: Vec2::ZERO, direction: Vec2::X, bend: 0.0 }, 10.0);
        way.follow_arc(Pose { bend: 0.1, ..pose }, 5.0 * std::f32::consts::PI);
        (car, way)
    }

    #[test]
    fn a_way_meets_what_is_on_it_and_not_what_is_straight_on() {
        let (car, way) = quarter_turn();
        assert_eq!(way.hit(&car, 0.5, &Shape::circle(Vec2::X * 8.0, 1.0)).map(|hit| hit.metres), Some(4.5));
        assert!(
            way.hit(&car, 0.5, &Shape::circle(Vec2::new(20.0, 10.0), 1.0)).is_some_and(|hit| hit.direction.y > 0.8)
        );
        assert_eq!(way.hit(&car, 0.5, &Shape::circle(Vec2::X * 22.0, 1.0)), None);
    }

    #[test]
    fn something_close_alongside_does_not_stop_a_car_that_only_drives_past() {
        let (car, way) = quarter_turn();
        assert_eq!(way.hit(&car, 0.5, &Shape::rectangle(Vec2::Y * -2.2, Vec2::X, Vec2::new(4.0, 2.0))), None);
    }
}
