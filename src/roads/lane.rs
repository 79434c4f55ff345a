//! The line that a car follows through a row of nodes: right-hand lanes joined by arcs.

use glam::{IVec2, Vec2};

use super::{Town, direction_of};

/// Metres of arc that one straight piece stands for.
const ARC_PIECE: f32 = 1.3;
/// Metres kept between a car's side and the corner that it turns round.
const CORNER_CLEARANCE: f32 = 0.75;

/// How one car takes corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cornering {
    /// The tightest arc that it can hold at its corner speed, in metres. If the lane has no room
    /// for that, it swings wide.
    pub least_radius: f32,
    /// Metres before a corner at which it likes to turn in.
    pub turn_in: f32,
    /// Half its width, in metres.
    pub half_width: f32,
    /// Metres that it needs in front of its centre to start turning round.
    pub turning_room: f32,
}

/// What the lane does at a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Turn {
    /// It runs on.
    #[default]
    Straight,
    /// It bends.
    Corner {
        /// In radians; positive to the left.
        angle: f32,
        /// In metres.
        radius: f32,
        /// Whether the car leaves its own half of the road.
        wide: bool,
    },
    /// It ends, and the car has to turn round.
    Back,
}

/// A node on a lane. Distances are metres along the lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stop {
    /// The node.
    pub tile: IVec2,
    /// What happens there.
    pub turn: Turn,
    /// Whether paths can cross there.
    pub is_junction: bool,
    /// Where the lane enters the tile.
    pub enter: f32,
    /// Where it passes the node.
    pub middle: f32,
    /// Where it leaves the tile.
    pub leave: f32,
    /// How many places of its route a car has reached once it is here.
    pub places_reached: u32,
}

impl Stop {
    /// Where the lane starts and stops bending, which may be outside the tile.
    pub fn bend(&self) -> std::ops::Range<f32> {
        let half = if let Turn::Corner { angle, radius, .. } = self.turn { radius * angle.abs() / 2.0 } else { 0.0 };
        self.middle - half..self.middle + half
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Point {
    at: Vec2,
    /// Towards the next point.
    direction: Vec2,
    along: f32,
}

/// A straight piece of a lane. The first and the last run on without end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Piece {
    /// Where the lane would begin if it were all this straight.
    origin: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    /// Metres along the lane at which it starts.
    pub from: f32,
    /// And at which it ends.
    pub until: f32,
}

impl Piece {
    /// Whether the place `along` metres from the start of the lane is on it.
    #[inline]
    pub fn holds(&self, along: f32) -> bool {
        (self.from..self.until).contains(&along)
    }

    /// The place `along` metres from the start of the lane, and `aside` metres to its left.
    #[inline]
    pub fn place(&self, along: f32, aside: f32) -> Vec2 {
        self.origin + self.direction.rotate(Vec2::new(along, aside))
    }

    /// How far `place` is along the lane, if it is beside this piece.
    #[inline]
    pub fn locate(&self, place: Vec2) -> Option<f32> {
        Some((place - self.origin).dot(self.direction)).filter(|&along| self.holds(along))
    }
}

/// The nodes just behind and well ahead of a car, and the line through them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lane {
    /// At least two once it is in use. Call [`lay`](Self::lay) after changing them.
    pub stops: Vec<Stop>,
    points: Vec<Point>,
    length: f32,
}

impl Lane {
    /// Adds a node at the far end.
    pub fn push(&mut self, tile: IVec2, places_reached: u32) {
        self.stops.push(Stop { tile, places_reached, ..Stop::default() });
    }

    /// The step between tiles by which the lane reaches stop `index`, or leaves the first.
    pub fn step_into(&self, index: usize) -> IVec2 {
        let index = index.clamp(1, self.stops.len() - 1);
        self.stops[index].tile - self.stops[index - 1].tile
    }

    /// Where the lanes into and out of stop `index` meet, `offset` metres right of the middle.
    fn vertex(&self, town: &Town, index: usize, offset: f32) -> Vec2 {
        let (into, out) = (direction_of(self.step_into(index)), direction_of(self.step_into(index + 1)));
        let mitre = (into + out).perp() / (1.0 + into.dot(out)).max(0.5);
        town.ground.tiles.centre(self.stops[index].tile) - mitre * offset
    }

    fn bends_at(&self, index: usize) -> bool {
        self.step_into(index) != self.step_into(index + 1)
    }

    fn add_point(&mut self, at: Vec2) -> f32 {
        let (mut direction, mut along) = (Vec2::X, 0.0);
        if let Some(last) = self.points.last_mut() {
            let (towards, length) = (at - last.at).normalize_and_length();
            if length < 0.05 {
                return last.along;
            }
            last.direction = towards;
            (direction, along) = (towards, last.along + length);
        }
        self.points.push(Point { at, direction, along });
        along
    }

    /// Works out the line, measured from the first stop.
    pub fn lay(&mut self, town: &Town, cornering: &Cornering) {
        self.points.clear();
        let (last, half_tile) = (self.stops.len() - 1, town.ground.tiles.tile_size() / 2.0);
        // Points up to here belong to an arc, and a later corner may not take them back.
        let mut settled = 1;
        for index in 0..=last {
            let stop = self.stops[index];
            if self.bends_at(index) {
                self.lay_corner(town, cornering, index, settled);
                settled = self.points.len();
                continue;
            }
            let (mut vertex, ahead) =
                (self.vertex(town, index, town.lane_offset()), direction_of(self.step_into(index)));
            let turns_back = index == last && stop.turn == Turn::Back;
            if turns_back {
                vertex += ahead * (half_tile - cornering.turning_room).min(0.0);
                while self.points.len() > settled
                    && self.points.last().is_some_and(|end| (vertex - end.at).dot(ahead) < 1.0)
                {
                    self.points.pop();
                }
            }
            let middle = match self.points.last() {
                // A wide arc has already carried the line past this node.
                Some(end) if (vertex - end.at).dot(ahead) < 3.0 && self.points.len() == settled && index < last => {
                    end.along + (vertex - end.at).dot(ahead)
                }
                Some(end) if (vertex - end.at).dot(ahead) < 0.5 => self.add_point(end.at + ahead * 0.5),
                _ => self.add_point(vertex),
            };
            let (turn, before) =
                if turns_back { (Turn::Back, cornering.turning_room) } else { (Turn::Straight, half_tile) };
            self.stops[index] = Stop { turn, enter: middle - before, middle, leave: middle + half_tile, ..stop };
        }
        self.stops.iter_mut().for_each(|stop| stop.is_junction = town.nodes.is_junction(stop.tile));
        // A whole street is one piece.
        self.length = self.points.last().map_or(0.0, |point| point.along);
        self.points.dedup_by(|next, kept| next.direction.distance_squared(kept.direction) < 1e-8);
    }

    fn lay_corner(&mut self, town: &Town, cornering: &Cornering, index: usize, settled: usize) {
        let (offset, half_tile) = (town.lane_offset(), town.ground.tiles.tile_size() / 2.0);
        let (into, out) = (direction_of(self.step_into(index)), direction_of(self.step_into(index + 1)));
        let angle = into.angle_to(out);
        let (sine, cosine) = (angle.abs() / 2.0).sin_cos();
        // An arc of radius r, `d` from the inner kerb on both roads, clears the corner by `r - (r - d) / cosine`.
        let (kerb, needed) = (half_tile + offset * angle.signum(), cornering.half_width + CORNER_CLEARANCE);
        let roomiest = (kerb - needed * cosine) / (1.0 - cosine);
        let radius = (cornering.turn_in * cosine / sine).min(roomiest).max(cornering.least_radius);
        let swing = ((radius - roomiest) * (1.0 - cosine)).clamp(0.0, (2.0 * half_tile - kerb - needed).max(0.0));
        let vertex = self.vertex(town, index, offset + swing * angle.signum());

        let mut tangent = radius * sine / cosine;
        if let Some(next) = (index + 1..self.stops.len() - 1).find(|&later| self.bends_at(later)) {
            tangent = tangent.min(vertex.distance(self.vertex(town, next, offset)) / 2.0);
        }
        let ahead_of = |point: &Point| (vertex - point.at).dot(into);
        while self.points.len() > settled
            && self.points.last().is_some_and(|end| ahead_of(end) < tangent + 4.0 * swing + 1.0)
        {
            self.points.pop();
        }
        let tangent = tangent.min(self.points.last().map_or(tangent, ahead_of)).max(0.2);
        let radius = tangent * cosine / sine;

        let start = vertex - into * tangent;
        let pivot = start + into.perp() * radius * angle.signum();
        let pieces = (radius * angle.abs() / ARC_PIECE).ceil().clamp(2.0, 12.0);
        let (rotation, mut spoke) = (Vec2::from_angle(angle / pieces), start - pivot);
        let from = self.add_point(start);
        let mut to = from;
        for _ in 0..pieces as u8 {
            spoke = rotation.rotate(spoke);
            to = self.add_point(pivot + spoke);
        }
        let centre = town.ground.tiles.centre(self.stops[index].tile);
        let stop = &mut self.stops[index];
        stop.turn = Turn::Corner { angle, radius, wide: swing > 0.4 || radius < 0.9 * cornering.least_radius };
        stop.enter = from - (half_tile - (centre - start).dot(into));
        stop.middle = from.midpoint(to);
        stop.leave = to + (half_tile - (pivot + spoke - centre).dot(out));
    }

    /// Metres from its start to its end.
    #[inline]
    pub fn length(&self) -> f32 {
        self.length
    }

    #[inline]
    fn piece_at(&self, along: f32) -> usize {
        self.points.partition_point(|point| point.along <= along).saturating_sub(1)
    }

    /// The place and direction `along` metres from the start. The line runs on straight at both ends.
    #[inline]
    pub fn at(&self, along: f32) -> (Vec2, Vec2) {
        let point = &self.points[self.piece_at(along)];
        (point.at + point.direction * (along - point.along), point.direction)
    }

    #[inline]
    fn piece_number(&self, index: usize) -> Piece {
        let Point { at, direction, along } = self.points[index];
        let from = if index == 0 { f32::NEG_INFINITY } else { along };
        let until = self.points.get(index + 1).map_or(f32::INFINITY, |next| next.along);
        Piece { origin: at - direction * along, direction, from, until }
    }

    /// The straight piece that is `along` metres from the start.
    #[inline]
    pub fn piece(&self, along: f32) -> Piece {
        self.piece_number(self.piece_at(along))
    }

    /// Like [`piece`](Self::piece), but quicker, for distances that start at `from` and never go back.
    #[inline]
    pub fn walk(&self, from: f32) -> impl FnMut(f32) -> Piece + '_ {
        let mut index = self.piece_at(from);
        move |along| {
            while self.points.get(index + 1).is_some_and(|next| next.along <= along) {
                index += 1;
            }
            self.piece_number(index)
        }
    }

    /// The first distance beyond `along` at which the line changes direction.
    #[inline]
    pub fn next_bend(&self, along: f32) -> f32 {
        self.piece(along).until
    }

    /// Metres along and to the left of the line, of a place that is somewhere near `guess` along it.
    #[inline]
    pub fn locate(&self, place: Vec2, guess: f32) -> (f32, f32) {
        let mut piece = self.piece_at(guess);
        let past = |piece: usize| (place - self.points[piece].at).dot(self.points[piece].direction);
        while piece > 0 && past(piece) < 0.0 {
            piece -= 1;
        }
        while piece + 1 < self.points.len() && self.points[piece].along + past(piece) > self.points[piece + 1].along {
            piece += 1;
        }
        let point = &self.points[piece];
        let past = if piece == 0 { past(piece) } else { past(piece).max(0.0) };
        (point.along + past, point.direction.perp_dot(place - point.at))
    }
}
