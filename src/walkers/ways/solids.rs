//! What a way must keep clear of, in a tree that answers in any scale.

use glam::{Vec2, Vec4, Vec4Swizzles};
use rapier2d::parry::{
    bounding_volume::{Aabb, BoundingVolume},
    partitioning::{Bvh, BvhBuildStrategy, BvhNode},
};

use crate::steering::Shape;

/// The share of a distance that rounding may eat. It goes by the distance, so that a line that keeps
/// a wide clearance keeps every narrower one too.
const ROUNDING: f32 = 1e-3;
/// The box round a circle is larger by this share, to hold the polygon that is drawn round it.
const POLYGON_ROOM: f32 = 0.01;

/// Shapes that stand still.
pub struct Solids {
    shapes: Vec<Shape>,
    /// How many of them, from the first on, are firm.
    firm: u32,
    tree: Bvh,
}

#[inline]
fn box_round(shape: &Shape) -> Aabb {
    let extent = shape.extent() * if shape.round { 1.0 + POLYGON_ROOM } else { 1.0 };
    Aabb::new(shape.centre - extent, shape.centre + extent)
}

/// The middle of a node's box, and half its size with `margin` metres added.
#[inline]
fn bounds(node: &BvhNode, margin: f32) -> (Vec2, Vec2) {
    (node.mins().midpoint(node.maxs()), (node.maxs() - node.mins()) / 2.0 + margin)
}

/// Whether a line, given by its middle and half its stride, meets the upright box round the origin.
#[inline]
fn meets_box(middle: Vec2, half_stride: Vec2, half: Vec2) -> bool {
    middle.abs().cmple(half + half_stride.abs()).all()
        && half_stride.perp_dot(middle).abs() <= half.dot(half_stride.perp().abs())
}

/// Metres from `point` to the line between `from` and `to`.
#[inline]
pub fn distance_to_line(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let stride = to - from;
    let share = ((point - from).dot(stride) / stride.length_squared().max(1e-20)).clamp(0.0, 1.0);
    point.distance(from + stride * share)
}

/// Metres from `point` to the outline of `shape`, negative inside, and the direction of the shape.
#[inline]
pub fn gap_to(point: Vec2, shape: &Shape) -> (f32, Vec2) {
    Shape::circle(point, 0.0).gap(shape)
}

/// Whether the line from `from` to `to` comes within `clearance` metres of `shape`.
///
/// An end that is nearer than that already only must not be outdone, and a shape that holds an
/// end never counts. So a walker can leave a wall that it leans on, and go up to a fountain.
#[inline]
pub fn obstructs(shape: &Shape, from: Vec2, to: Vec2, clearance: f32) -> bool {
    let nearest = if shape.round {
        distance_to_line(shape.centre, from, to) - shape.half.x
    } else {
        let [from, to] = [from, to].map(|end| Vec2::new(shape.axis.x, -shape.axis.y).rotate(end - shape.centre));
        if meets_box(from.midpoint(to), (to - from) / 2.0, shape.half) {
            0.0
        } else {
            Shape::CORNERS
                .into_iter()
                .map(|signs| distance_to_line(shape.half * signs, from, to))
                .fold(f32::MAX, f32::min)
        }
    };
    let spare = |room: f32| nearest.max(0.0) < room * (1.0 - ROUNDING);
    spare(clearance) && spare(gap_to(from, shape).0) && spare(gap_to(to, shape).0)
}

impl Solids {
    pub fn new(mut shapes: Vec<Shape>, verges: impl IntoIterator<Item = Shape>) -> Self {
        let firm = shapes.len() as u32;
        shapes.extend(verges);
        let boxes = shapes.iter().map(box_round).enumerate();
        Self { tree: Bvh::from_iter(BvhBuildStrategy::Binned, boxes), shapes, firm }
    }

    #[inline]
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Those that may be in the box that reaches `extent` from `centre`, with their indices.
    #[inline]
    pub fn numbered_near(&self, centre: Vec2, extent: Vec2) -> impl Iterator<Item = (u32, &Shape)> {
        let (low, high) = (centre - extent, centre + extent);
        let indices = self.tree.leaves(move |node| node.mins().cmple(high).all() && node.maxs().cmpge(low).all());
        indices.map(|index| (index, &self.shapes[index as usize]))
    }

    /// The same for those that a walker does not step into even to get round somebody.
    #[inline]
    pub fn firm_near(&self, centre: Vec2, extent: Vec2) -> impl Iterator<Item = (u32, &Shape)> {
        self.numbered_near(centre, extent).filter(|found| found.0 < self.firm)
    }

    /// The same among those with some `indices`.
    #[inline]
    pub fn those_near(&self, indices: &[u32], centre: Vec2, extent: Vec2) -> impl Iterator<Item = Shape> {
        let within = Aabb::new(centre - extent, centre + extent);
        indices
            .iter()
            .map(|&index| self.shapes[index as usize])
            .filter(move |shape| box_round(shape).intersects(&within))
    }

    /// Whether `point` is at least `clearance` metres from all.
    pub fn has_room(&self, point: Vec2, clearance: f32) -> bool {
        self.numbered_near(point, Vec2::splat(clearance))
            .all(|(_, shape)| gap_to(point, shape).0 >= clearance * (1.0 - ROUNDING))
    }

    /// Whether none [`obstructs`] a line.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        // A box is one vector, measured from `from`: its least x and y, and its greatest.
        let (stride, origin) = (to - from, Vec4::from((from, from)));
        let low = Vec4::from((Vec2::MIN, stride.min(Vec2::ZERO) - clearance));
        let high = Vec4::from((stride.max(Vec2::ZERO) + clearance, Vec2::MAX));
        let (left, room) = (Vec4::from((stride.perp(), stride.perp())), clearance * stride.abs().element_sum());
        let mut beside = self.tree.leaves(|node| {
            let sides = Vec4::from((node.mins(), node.maxs())) - origin;
            (sides.cmpge(low) & sides.cmple(high)).all() && {
                // How far to the left of the line its two outermost corners are.
                let parts = sides * left;
                let (least, most) = (parts.min(parts.zwxy()), parts.max(parts.zwxy()));
                (least.x + least.y <= room) & (most.x + most.y >= -room)
            }
        });
        !beside.any(|index| obstructs(&self.shapes[index as usize], from, to, clearance))
    }

    /// Metres from `from` along the unit vector `direction` to the first that does not hold `from`.
    pub fn sight(&self, from: Vec2, direction: Vec2) -> f32 {
        let (eye, pace) = (Shape { axis: direction, ..Shape::circle(from, 0.0) }, (direction + 1e-20).recip());
        let entry = |node: &BvhNode, _| {
            let (one, other) = ((node.mins() - from) * pace, (node.maxs() - from) * pace);
            let (enter, leave) = (one.min(other).max_element().max(0.0), one.max(other).min_element());
            if enter <= leave { enter } else { f32::MAX }
        };
        let hit = |index: u32, limit| eye.sweep(limit, &self.shapes[index as usize]).filter(|&metres| metres > 0.0);
        self.tree.find_best(f32::MAX, entry, hit).map_or(f32::MAX, |found| found.1)
    }

    /// The nearest find within `range` metres of `from`, between the unit vectors `right` and
    /// `left`. `search` looks within `margin` metres of one solid for something nearer than it is told, for
    /// as long as it `has_hope`.
    pub fn nearest_in_cone<T>(
        &self,
        from: Vec2,
        [right, left]: [Vec2; 2],
        (range, margin): (f32, f32),
        has_hope: impl Fn() -> bool,
        search: impl Fn(u32, f32) -> Option<(f32, T)>,
    ) -> Option<T> {
        // The directions into the cone from its two sides and from behind, tested at once.
        let inward = [right.perp(), -left.perp(), right + left, Vec2::ZERO];
        let (x, y) = (Vec4::from(inward.map(|it| it.x)), Vec4::from(inward.map(|it| it.y)));
        let distance = |node: &BvhNode, _| {
            let (centre, half) = bounds(node, margin);
            let depths = (x * (centre.x - from.x) + y * (centre.y - from.y)) + (x.abs() * half.x + y.abs() * half.y);
            match depths.cmpge(Vec4::ZERO).all() && has_hope() {
                true => ((centre - from).abs() - half).max(Vec2::ZERO).length(),
                false => f32::MAX,
            }
        };
        self.tree.find_best(range, distance, search).map(|(_, (_, found))| found)
    }
}
