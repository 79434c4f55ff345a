//! Smooth lines, made of straights and arcs.

use std::ops::Range;

use glam::Vec2;

/// Radians below which a corner is no corner, and metres below which a piece is no piece.
const NO_ANGLE: f32 = 1e-3;
const NO_LENGTH: f32 = 1e-3;
/// Guesses that bring a search for the nearest point to within a millimetre or so.
const MOST_GUESSES: u8 = 6;

/// A point of a [`Line`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In metres.
    pub place: Vec2,
    /// The unit vector along the line.
    pub direction: Vec2,
    /// Its curvature in 1/m, positive to the left.
    pub bend: f32,
}

/// For an arc that turns through twice `angle`: the unit vector of `angle`, and the length of its chord as a share of its own.
#[inline]
fn half_turn(angle: f32) -> (Vec2, f32) {
    /// Up to these radians the series is exact to the last digit or two, and much quicker than a call.
    const SMALL: f32 = 0.8;
    if angle.abs() > SMALL {
        let turn = Vec2::from_angle(angle);
        return (turn, turn.y / angle);
    }
    let (square, fourth) = (angle * angle, angle.powi(4));
    let series = |[a, b, c, d]: [f32; 4]| 1.0 - square * (a - square * b) - fourth * square * (c - square * d);
    let share = series([6.0, 120.0, 5040.0, 362_880.0].map(f32::recip));
    (Vec2::new(series([2.0, 24.0, 720.0, 40_320.0].map(f32::recip)), angle * share), share)
}

impl Pose {
    /// The pose `metres` further on, at the same bend.
    #[inline]
    pub fn after(&self, metres: f32) -> Self {
        if self.bend == 0.0 {
            return Self { place: self.place + self.direction * metres, ..*self };
        }
        let (half_turn, chord_share) = half_turn(self.bend * metres / 2.0);
        let chord = half_turn.rotate(self.direction);
        Self { place: self.place + chord * (metres * chord_share), direction: half_turn.rotate(chord), ..*self }
    }

    /// Metres ahead of it and to its left at which `place` lies.
    #[inline]
    pub fn sees(&self, place: Vec2) -> Vec2 {
        Vec2::new(self.direction.dot(place - self.place), self.direction.perp_dot(place - self.place))
    }

    /// The place `metres` to its left.
    #[inline]
    pub fn aside(&self, metres: f32) -> Vec2 {
        self.place + self.direction.perp() * metres
    }
}

/// One straight or arc of a [`Line`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Piece {
    /// Where it starts.
    pub start: Pose,
    /// Metres along the line at which it starts.
    pub from: f32,
    /// And at which it ends.
    pub until: f32,
}

impl Piece {
    /// In metres.
    #[inline]
    pub fn length(&self) -> f32 {
        self.until - self.from
    }

    /// Its pose `along` metres along the line.
    #[inline]
    pub fn at(&self, along: f32) -> Pose {
        self.start.after(along - self.from)
    }
}

/// A line that is measured in metres along it. It runs on straight beyond both ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pieces: Vec<Piece>,
}

impl Line {
    /// The straight line between two places.
    pub fn straight(from: Vec2, to: Vec2) -> Self {
        let (direction, length) = (to - from).normalize_and_length();
        Self { pieces: vec![Piece { start: Pose { place: from, direction, bend: 0.0 }, from: 0.0, until: length }] }
    }

    /// The arc of so many `metres` from `start`.
    pub fn arc(start: Pose, metres: f32) -> Self {
        /// The most radians in one piece. The nearest point of a longer one is not found from its middle.
        const WIDEST: f32 = 1.0;
        let (mut line, parts) = (Self::default(), (metres * start.bend.abs() / WIDEST).ceil().max(1.0));
        (0..parts as u16).for_each(|part| line.push(start.after(metres * f32::from(part) / parts), metres / parts));
        line
    }

    /// The line through two or more `points`, with each corner rounded to the radius that
    /// `radius_at` gives for its index, or as near to that as its neighbours leave room for.
    pub fn rounded(points: &[Vec2], radius_at: impl Fn(usize) -> f32) -> Self {
        let sides: Vec<_> = points.windows(2).map(|pair| (pair[1] - pair[0]).normalize_and_length()).collect();
        let angle_at = |corner: usize| match corner.checked_sub(1).zip(sides.get(corner)) {
            Some((before, after)) => Some(sides[before].0.angle_to(after.0)).filter(|angle| angle.abs() > NO_ANGLE),
            None => None,
        };
        let angles: Vec<_> = (0..points.len()).map(|corner| angle_at(corner).unwrap_or(0.0)).collect();
        // Metres before each corner at which its arc would like to begin. Two arcs share the side between them.
        let slope = |corner: usize| (angles[corner].abs() / 2.0).tan().clamp(0.0, 1e3);
        let wanted: Vec<_> = (0..points.len()).map(|corner| radius_at(corner).min(1e6) * slope(corner)).collect();
        let share = |side: usize| (sides[side].1 / (wanted[side] + wanted[side + 1]).max(NO_LENGTH)).min(1.0);
        let lead = |corner: usize| match wanted[corner] {
            0.0 => 0.0,
            wanted => wanted * share(corner - 1).min(share(corner)),
        };
        let mut line = Self::default();
        for (side, &(direction, length)) in sides.iter().enumerate() {
            let (before, after) = (lead(side), lead(side + 1));
            line.push(Pose { place: points[side] + direction * before, direction, bend: 0.0 }, length - before - after);
            if after > 0.0 {
                let (angle, radius) = (angles[side + 1], after / slope(side + 1));
                let place = points[side + 1] - direction * after;
                line.push(Pose { place, direction, bend: angle.signum() / radius }, radius * angle.abs());
            }
        }
        if line.pieces.is_empty() { Self::straight(points[0], points[points.len() - 1]) } else { line }
    }

    fn push(&mut self, start: Pose, length: f32) {
        match self.pieces.last_mut() {
            _ if length < NO_LENGTH => {}
            Some(last) if last.start.bend == 0.0 && start.bend == 0.0 && last.start.direction == start.direction => {
                last.until += length;
            }
            last => {
                let from = last.map_or(0.0, |last| last.until);
                self.pieces.push(Piece { start, from, until: from + length });
            }
        }
    }

    /// Adds the part `span` of `other`, moved by `shift`, to its end.
    pub fn extend(&mut self, other: &Line, span: Range<f32>, shift: Vec2) {
        for piece in other.pieces_over(span.clone()) {
            let from = piece.from.max(span.start);
            let start = piece.at(from);
            self.push(Pose { place: start.place + shift, ..start }, piece.until.min(span.end) - from);
        }
    }

    /// Takes everything out, to be extended anew.
    pub fn clear(&mut self) {
        self.pieces.clear();
    }

    /// The line that runs `metres` to its left, which must be less than the radius of its arcs.
    pub fn beside(&self, metres: f32) -> Self {
        let mut line = Self { pieces: Vec::with_capacity(self.pieces.len()) };
        for piece @ Piece { start, .. } in &self.pieces {
            let stretch = (1.0 - start.bend * metres).max(0.05);
            let start = Pose { place: start.aside(metres), bend: start.bend / stretch, ..*start };
            line.push(start, piece.length() * stretch);
        }
        line
    }

    /// The same line from its other end.
    pub fn reversed(&self) -> Self {
        let mut line = Self { pieces: Vec::with_capacity(self.pieces.len()) };
        for piece in self.pieces.iter().rev() {
            let Pose { place, direction, bend } = piece.at(piece.until);
            line.push(Pose { place, direction: 0.0 - direction, bend: 0.0 - bend }, piece.length());
        }
        line
    }

    /// In metres.
    #[inline]
    pub fn length(&self) -> f32 {
        self.pieces.last().map_or(0.0, |last| last.until)
    }

    /// Its straights and arcs, in order.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Those that reach into `span`.
    #[inline]
    pub fn pieces_over(&self, span: Range<f32>) -> impl Iterator<Item = &Piece> + Clone {
        let first = self.pieces.partition_point(|piece| piece.until <= span.start);
        self.pieces[first..].iter().take_while(move |piece| piece.from < span.end)
    }

    /// The piece at `along`. Beyond its ends, that is a straight which reaches a little past `along`.
    #[inline]
    pub fn piece_at(&self, along: f32) -> Piece {
        const REACH: f32 = 50.0;
        let straight_on = |end: Pose, at: f32, from: f32, until: f32| Piece {
            start: Pose { bend: 0.0, ..end }.after(from - at),
            from,
            until,
        };
        match self.pieces.get(self.pieces.partition_point(|piece| piece.until <= along)) {
            Some(first) if along < 0.0 => straight_on(first.start, 0.0, along - REACH, 0.0),
            Some(piece) => *piece,
            None => {
                let last = self.pieces.last().copied().unwrap_or_default();
                straight_on(last.at(last.until), last.until, last.until, along + REACH)
            }
        }
    }

    /// Its pose `along` metres from its start.
    #[inline]
    pub fn at(&self, along: f32) -> Pose {
        self.piece_at(along).at(along)
    }

    /// Its pose at its far end.
    pub fn end(&self) -> Pose {
        self.at(self.length())
    }

    /// Metres along it and to its left of a place that is somewhere near `guess` along it.
    #[inline]
    pub fn locate(&self, place: Vec2, guess: f32) -> Vec2 {
        let mut found = Vec2::new(guess, 0.0);
        for _ in 0..MOST_GUESSES {
            let pose = self.at(found.x);
            let offset = pose.sees(place);
            // On the outside of an arc, a metre of line spans more than a metre of ground.
            found = Vec2::new(found.x + offset.x / (1.0 - pose.bend * offset.y).max(0.7), offset.y);
            if offset.x.abs() < 0.02 {
                break;
            }
        }
        found
    }

    /// The same for a place that may be anywhere.
    pub fn nearest(&self, place: Vec2) -> Vec2 {
        let foot = |piece: &Piece| {
            let middle = piece.from.midpoint(piece.until);
            let along = (middle + piece.at(middle).sees(place).x).clamp(piece.from, piece.until);
            (piece.at(along).place.distance_squared(place), along)
        };
        self.locate(place, self.pieces.iter().map(foot).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |foot| foot.1))
    }

    /// Evenly spread poses, at most `step` metres apart, from one end to the other.
    pub fn poses(&self, step: f32) -> impl Iterator<Item = (f32, Pose)> + Clone {
        let count = (self.length() / step).ceil().max(1.0);
        (0..=count as u32).map(move |index| self.length() * index as f32 / count).map(|along| (along, self.at(along)))
    }

    /// The radius of its tightest arc, in metres.
    pub fn least_radius(&self) -> f32 {
        self.pieces.iter().map(|piece| piece.start.bend.abs()).fold(0.0, f32::max).recip()
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use rand::{RngExt, SeedableRng};

    use super::*;

    fn random_line(seed: u64) -> Line {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
        let (mut place, mut heading) = (Vec2::ZERO, 0.0);
        let mut next = |_| {
            heading += rng.random_range(-1.2..1.2);
            place += Vec2::from_angle(heading) * rng.random_range(12.0..30.0);
            place
        };
        Line::rounded(&[(); 6].map(&mut next), |_| 8.0)
    }

    #[test]
    fn the_series_for_an_arc_agrees_with_the_sine() {
        for angle in (-1000..=1000i16).map(|thousandths| f32::from(thousandths) / 1000.0) {
            let (turn, share) = half_turn(angle);
            assert!(turn.distance(Vec2::from_angle(angle)) < 3e-7 && (share * angle - angle.sin()).abs() < 3e-7);
        }
    }

    #[test]
    fn a_rounded_corner_has_the_length_and_radius_of_its_arithmetic() {
        let line = Line::rounded(&[Vec2::ZERO, Vec2::X * 10.0, Vec2::splat(10.0)], |_| 4.0);
        assert!((line.length() - (12.0 + 4.0 * FRAC_PI_2)).abs() < 1e-4 && (line.least_radius() - 4.0).abs() < 1e-4);
        assert!(line.end().place.distance(Vec2::splat(10.0)) < 1e-4);
    }

    #[test]
    fn a_line_has_no_jump_or_kink_and_neither_have_its_neighbours() {
        for line in (0..50).map(random_line).flat_map(|line| [line.beside(2.5), line.reversed(), line]) {
            for [before, after] in line.pieces().array_windows() {
                let end = before.at(before.until);
                assert!(end.place.distance(after.start.place) < 0.01);
                assert!(end.direction.distance(after.start.direction) < 0.01);
            }
        }
    }

    #[test]
    fn a_place_beside_a_line_is_found_again_also_beyond_its_ends() {
        for line in (0..50).map(random_line) {
            for along in (-2..=22i8).map(|twentieths| line.length() * f32::from(twentieths) / 20.0) {
                let found = line.locate(line.at(along).aside(1.5), along + 2.0);
                assert!(found.distance(Vec2::new(along, 1.5)) < 0.02, "{found} for {along}");
            }
        }
    }
}
