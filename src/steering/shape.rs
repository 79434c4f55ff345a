use glam::{Vec2, Vec4};

/// A rectangle or a circle on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// Its middle, in metres.
    pub centre: Vec2,
    /// The unit vector that it faces along.
    pub axis: Vec2,
    /// Half its length and half its width, in metres. A circle has its radius in both.
    pub half: Vec2,
    /// Whether it is a circle.
    pub round: bool,
}

/// Four unit vectors, along which shapes are measured at once.
#[derive(Clone, Copy)]
struct Axes {
    x: Vec4,
    y: Vec4,
}

impl Axes {
    /// Two directions, each followed by the one to its left.
    #[inline(always)]
    fn of(one: Vec2, other: Vec2) -> Self {
        Self { x: Vec4::new(one.x, -one.y, other.x, -other.y), y: Vec4::new(one.y, one.x, other.y, other.x) }
    }

    #[inline(always)]
    fn dot(self, vector: Vec2) -> Vec4 {
        self.x * vector.x + self.y * vector.y
    }

    /// [`Shape::reach`] along each.
    #[inline(always)]
    fn reach(self, &Shape { axis, half, round, .. }: &Shape) -> Vec4 {
        if round { Vec4::splat(half.x) } else { half.x * self.dot(axis).abs() + half.y * self.dot(axis.perp()).abs() }
    }
}

impl Shape {
    /// The signs of a rectangle's corners, anticlockwise.
    pub(crate) const CORNERS: [Vec2; 4] =
        [Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0), Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0)];

    /// A rectangle of `size` (length, width) that faces along the unit vector `axis`.
    #[inline]
    pub fn rectangle(centre: Vec2, axis: Vec2, size: Vec2) -> Self {
        Self { centre, axis, half: size / 2.0, round: false }
    }

    /// A circle.
    #[inline]
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self { centre, axis: Vec2::X, half: Vec2::splat(radius), round: true }
    }

    /// The same shape with `margin` metres added all round.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { half: self.half + margin, ..self }
    }

    /// The radius of the smallest circle that holds it.
    #[inline]
    pub fn radius(&self) -> f32 {
        if self.round { self.half.x } else { self.half.length() }
    }

    /// How far it reaches from its centre along the unit vector `direction`.
    #[inline]
    pub fn reach(&self, direction: Vec2) -> f32 {
        if self.round {
            return self.half.x;
        }
        self.half.x * self.axis.dot(direction).abs() + self.half.y * self.axis.perp_dot(direction).abs()
    }

    /// Half the size of the upright box that holds it.
    #[inline]
    pub fn extent(&self) -> Vec2 {
        Vec2::new(self.reach(Vec2::X), self.reach(Vec2::Y))
    }

    /// The point that lies `local` (forwards, to the left) from its centre.
    #[inline]
    pub fn point(&self, local: Vec2) -> Vec2 {
        self.centre + self.axis.rotate(local)
    }

    /// Where it is after `length` metres on an arc. `half_turn` is the unit vector of half the angle that it turns through.
    #[inline]
    pub(crate) fn after_arc(&self, half_turn: Vec2, length: f32) -> Self {
        let chord = half_turn.rotate(self.axis);
        Self { centre: self.centre + chord * length, axis: half_turn.rotate(chord), ..*self }
    }

    /// The metres between two shapes, negative where they overlap, and the direction in which
    /// `other` lies. Between the corners of two rectangles it errs on the near side.
    #[inline(always)]
    pub fn gap(&self, other: &Shape) -> (f32, Vec2) {
        let offset = other.centre - self.centre;
        match (self.round, other.round) {
            (true, true) => (offset.length() - self.half.x - other.half.x, offset.normalize_or(Vec2::X)),
            (false, true) => self.gap_to_circle(offset, other.half.x),
            (true, false) => {
                let (gap, direction) = other.gap_to_circle(-offset, self.half.x);
                (gap, -direction)
            }
            (false, false) => {
                let axes = Axes::of(self.axis, other.axis);
                let apart = axes.dot(offset);
                let gaps = apart.abs() - axes.reach(self) - axes.reach(other);
                let gap = gaps.max_element();
                let widest = gaps.cmpeq(Vec4::splat(gap)).bitmask().trailing_zeros() as usize % 4;
                (gap, Vec2::new(axes.x[widest], axes.y[widest]) * apart[widest].signum())
            }
        }
    }

    /// A quick test that is false only if their outlines are more than so many `metres` apart.
    #[inline]
    pub(crate) fn may_be_within(&self, metres: f32, other: &Shape) -> bool {
        let reach = self.half.element_sum() + other.half.element_sum() + metres;
        self.centre.distance_squared(other.centre) <= reach * reach
    }

    /// Whether their [`gap`](Self::gap) is under so many `metres`. It is quicker where most are far apart.
    #[inline]
    pub(crate) fn is_within(&self, metres: f32, other: &Shape) -> bool {
        // Between corners a gap is measured short.
        self.may_be_within(2.0 * metres, other) && self.gap(other).0 < metres
    }

    /// Whether two rectangles overlap. It is quicker than asking for their [`gap`](Self::gap).
    #[inline]
    pub(crate) fn overlaps(&self, other: &Shape) -> bool {
        let (offset, cos, sin) =
            (other.centre - self.centre, self.axis.dot(other.axis).abs(), self.axis.perp_dot(other.axis).abs());
        let reaches = |one: &Shape, two: &Shape| {
            (one.axis.dot(offset).abs() < one.half.x + two.half.x * cos + two.half.y * sin)
                & (one.axis.perp_dot(offset).abs() < one.half.y + two.half.x * sin + two.half.y * cos)
        };
        reaches(self, other) & reaches(other, self)
    }

    fn gap_to_circle(&self, offset: Vec2, radius: f32) -> (f32, Vec2) {
        let local = Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset));
        let beyond = local.abs() - self.half;
        let (direction, distance) = match beyond.max(Vec2::ZERO).normalize_and_length() {
            (direction, distance) if distance > 0.0 => (direction, distance),
            _ if beyond.x > beyond.y => (Vec2::X, beyond.x),
            _ => (Vec2::Y, beyond.y),
        };
        (distance - radius, self.axis.rotate(direction * local.signum()))
    }

    /// How far it can go forwards before it meets `other`: 0 if they overlap, `None` if they do
    /// not meet within `length` metres. It errs on the near side for circles.
    #[inline]
    pub fn sweep(&self, length: f32, other: &Shape) -> Option<f32> {
        let offset = other.centre - self.centre;
        // Most things are simply beside the way.
        if self.axis.perp_dot(offset).abs() > self.half.y + other.reach(self.axis.perp()) {
            return None;
        }
        let facing = if other.round { offset.normalize_or(Vec2::X) } else { other.axis };
        let axes = Axes::of(self.axis, facing);
        let (apart, closing, reach) = (axes.dot(offset), axes.dot(self.axis), axes.reach(self) + axes.reach(other));
        let (middle, spread) = (apart / closing, reach / closing.abs());
        // Along an axis on which it does not move, they meet always or never. The second has been seen to.
        let moves = closing.abs().cmpgt(Vec4::splat(1e-6));
        let never = (!moves & apart.abs().cmpgt(reach)).bitmask() & !0b10 != 0;
        let enter = Vec4::select(moves, middle - spread, Vec4::ZERO).max_element();
        let leave = Vec4::select(moves, middle + spread, Vec4::splat(length)).min_element();
        (!never && enter <= leave).then_some(enter)
    }

    /// The row of circles, as centres and one radius, that stands in for it without Rapier.
    pub fn circles(&self) -> (impl ExactSizeIterator<Item = Vec2> + use<>, f32) {
        let radius = self.half.min_element();
        let long_axis = if self.half.x >= self.half.y { self.axis } else { self.axis.perp() };
        let span = long_axis * (self.half.max_element() - radius);
        let count = (self.half.max_element() / radius).ceil().min(32.0) as u8;
        let (first, step) = (self.centre - span, span * 2.0 / f32::from(count.max(2) - 1));
        ((0..count).map(move |n| first + step * f32::from(n)), radius)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn rectangles() -> impl Strategy<Value = Shape> {
        ([-6f32..6.0, -6f32..6.0], 0f32..7.0, [0.1f32..6.0, 0.1f32..3.0])
            .prop_map(|(centre, angle, size)| Shape::rectangle(centre.into(), Vec2::from_angle(angle), size.into()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn the_quick_tests_agree_with_the_gap(one in rectangles(), other in rectangles(), metres in 0f32..3.0) {
            let (gap, towards) = one.gap(&other);
            prop_assert!(((other.centre - one.centre).dot(towards) - one.reach(towards) - other.reach(towards) - gap).abs() < 1e-4);
            prop_assert_eq!(one.is_within(metres, &other), gap < metres);
            prop_assert!(gap.abs() < 1e-4 || one.overlaps(&other) == (gap < 0.0));
        }
    }
}
