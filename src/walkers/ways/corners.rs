//! The places at which a shortest way can bend, and which of them see each other.

use std::{
    cell::Cell,
    f32::consts::{PI, TAU},
    sync::{Arc, OnceLock},
};

use glam::Vec2;

use super::solids::{Solids, gap_to};
use crate::steering::Shape;

/// Each corner is linked to the nearest that it sees in each of this many directions.
const CONES: u8 = 24;
/// How much further than the walls at its edges a cone is searched, for the corner of a room.
const BEYOND_THE_WALLS: f32 = 1.4;
/// A corner within this many radii of a cone is in it, so that a row of corners serves the cones on both its sides.
const ON_THE_EDGE: f32 = 0.1;
/// A cone is given up after this many corners in it have turned out hidden.
const MOST_HIDDEN: u32 = 64;
/// The shares of the margin that a corner tries in turn, until it is nearest to its own solid.
const MARGIN_SHARES: [f32; 4] = [1.0, 0.6, 0.3, 0.05];
/// The fewest and the most corners round a circle.
const POLYGON_SIDES: (f32, f32) = (8.0, 32.0);
/// The share of the margin that a roomy line keeps, and the margins of detour that are worth it.
const ROOMY: f32 = 0.7;
const GRAZING_TOLL: f32 = 2.0;
/// A gap under this many radii gets a corner in its middle.
const NARROW_GAP: f32 = 3.0;

/// A corner's solid, and its place among that solid's corners.
pub type CornerId = (u32, u32);

struct Corner {
    place: Vec2,
    links: OnceLock<Box<[CornerId]>>,
}

/// The corners for walkers of one size. They are worked out as searches come to them, so a huge
/// map costs only where people walk.
pub struct Corners {
    pub solids: Arc<Solids>,
    /// Metres from a solid that a way must keep.
    pub radius: f32,
    /// Metres more that it keeps where there is room.
    pub margin: f32,
    by_solid: Vec<OnceLock<Box<[Corner]>>>,
}

impl Corners {
    pub fn new(solids: Arc<Solids>, radius: f32, margin: f32) -> Self {
        Self { by_solid: solids.shapes().iter().map(|_| OnceLock::new()).collect(), solids, radius, margin }
    }

    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.solids.is_clear(from, to, self.radius)
    }

    /// Whether a line keeps most of the margin too.
    #[inline]
    pub fn is_roomy(&self, from: Vec2, to: Vec2) -> bool {
        self.solids.is_clear(from, to, self.radius + ROOMY * self.margin)
    }

    /// The metres by which a clear line counts as longer than it is: some, if it grazes a solid.
    pub fn toll(&self, from: Vec2, to: Vec2) -> f32 {
        if self.is_roomy(from, to) { 0.0 } else { GRAZING_TOLL * self.margin }
    }

    #[inline]
    pub fn place(&self, (solid, index): CornerId) -> Vec2 {
        self.of(solid)[index as usize].place
    }

    /// The corners to which a way can go on from this one.
    pub fn links(&self, id: CornerId) -> &[CornerId] {
        let (own, Corner { place, links }) = (self.of(id.0), &self.of(id.0)[id.1 as usize]);
        links.get_or_init(|| {
            // The far end of a long, slanting passage is hidden from the edges of every cone.
            let along_the_side = [1, own.len() - 1].map(|step| (id.0, ((id.1 as usize + step) % own.len()) as u32));
            let mut links = self.seen_from(*place);
            links.extend(along_the_side.into_iter().filter(|&other| self.is_clear(*place, self.place(other))));
            links.sort_unstable();
            links.dedup();
            links.into()
        })
    }

    /// The nearest corner that can be walked to from `from`, in each direction.
    pub fn seen_from(&self, from: Vec2) -> Vec<CornerId> {
        let reach = 2.0 * (self.radius + self.margin);
        let edges: [_; CONES as usize] = std::array::from_fn(|index| {
            let direction = crate::keys::Heading(index as f32 * 360.0 / f32::from(CONES)).axis();
            (direction, self.solids.sight(from, direction))
        });
        let nearest = |index: usize| {
            let ((right, right_wall), (left, left_wall)) = (edges[index], edges[(index + 1) % edges.len()]);
            let range = (right_wall.max(left_wall) * BEYOND_THE_WALLS + reach).min(f32::MAX);
            let hidden = Cell::new(0);
            let has_hope = || hidden.get() < MOST_HIDDEN;
            self.solids.nearest_in_cone(from, [right, left], (range, reach), has_hope, |solid, mut limit| {
                let mut found = None;
                for (index, corner) in (0..).zip(self.of(solid)) {
                    let (offset, distance) = (corner.place - from, corner.place.distance(from));
                    let is_in_cone = distance > 0.0
                        && right.perp_dot(offset).min(-left.perp_dot(offset)) >= -ON_THE_EDGE * self.radius
                        && offset.dot(right + left) > 0.0;
                    if !is_in_cone || distance >= limit {
                        continue;
                    } else if self.is_clear(from, corner.place) {
                        (limit, found) = (distance, Some((distance, (solid, index))));
                    } else {
                        hidden.set(hidden.get() + 1);
                    }
                }
                found
            })
        };
        (0..edges.len()).filter_map(nearest).collect()
    }

    #[inline]
    fn of(&self, solid: u32) -> &[Corner] {
        self.by_solid[solid as usize].get_or_init(|| {
            let shape = &self.solids.shapes()[solid as usize];
            let mut places = if shape.round { self.round_circle(shape) } else { self.round_rectangle(shape) };
            places.extend(self.middles_of_gaps(solid, shape));
            places.into_iter().map(|place| Corner { place, links: OnceLock::new() }).collect()
        })
    }

    /// `place` at the widest clearance from `own` that crowds no other solid more.
    fn fitted(&self, own: &Shape, place: impl Fn(f32) -> Vec2) -> Option<Vec2> {
        let places = MARGIN_SHARES.map(|share| place(self.radius + share * self.margin));
        let roomy = places.into_iter().find(|&place| self.solids.has_room(place, gap_to(place, own).0));
        roomy.or(places.last().copied().filter(|&place| self.solids.has_room(place, self.radius)))
    }

    fn round_rectangle(&self, shape: &Shape) -> Vec<Vec2> {
        // Where another solid carries a side straight on there is only a seam.
        let juts_out = |signs: &Vec2| {
            let hair = 0.1 * self.radius.min(shape.half.min_element());
            let beside = [Vec2::new(hair, -hair), Vec2::new(-hair, hair)];
            beside.into_iter().all(|step| self.solids.has_room(shape.point((shape.half + step) * signs), 0.0))
        };
        let corner = |signs: Vec2| self.fitted(shape, |clearance| shape.point((shape.half + clearance) * signs));
        Shape::CORNERS.into_iter().filter(juts_out).filter_map(corner).collect()
    }

    fn round_circle(&self, shape: &Shape) -> Vec<Vec2> {
        // Enough sides for the corners to stand out by no more than the margin.
        let sides = PI / (1.0 - self.margin / (shape.half.x + self.radius + 2.0 * self.margin)).acos();
        let sides = sides.ceil().clamp(POLYGON_SIDES.0, POLYGON_SIDES.1);
        let corner = |index: u8| {
            let outward = Vec2::from_angle(f32::from(index) * TAU / sides) / (PI / sides).cos();
            self.fitted(shape, |clearance| shape.centre + outward * (shape.half.x + clearance))
        };
        (0..sides as u8).filter_map(corner).collect()
    }

    /// A tight gap between two corners or circles may be missed by every line between other corners.
    fn middles_of_gaps(&self, solid: u32, shape: &Shape) -> impl Iterator<Item = Vec2> {
        let nearest_on = |shape: &Shape, point: Vec2| {
            let (gap, towards) = gap_to(point, shape);
            point + towards * gap.max(0.0)
        };
        let others = self.solids.numbered_near(shape.centre, shape.extent() + NARROW_GAP * self.radius);
        others.filter(move |other| other.0 > solid).filter_map(move |(_, other)| {
            let mine = (0..2).fold(shape.centre, |mine, _| nearest_on(shape, nearest_on(other, mine)));
            let (its, narrow) = (nearest_on(other, mine), 2.0 * self.radius..NARROW_GAP * self.radius);
            (narrow.contains(&mine.distance(its)) && self.solids.has_room(mine.midpoint(its), self.radius))
                .then(|| mine.midpoint(its))
        })
    }
}
