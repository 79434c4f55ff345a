//! Rapier's shapes and Bevy's transforms, as outlines in metres.

use bevy::prelude::*;
use bevy_rapier2d::{
    parry::shape::{Shape as RapierShape, SharedShape, TypedShape},
    rapier::{geometry::Collider, math::Pose},
};

use crate::{
    map::{Ground, Tile, TileMap},
    steering::Shape,
};

/// Metres across the outline of a line, and by which a collider may differ from the town's own solid.
const THIN: f32 = 0.05;
/// Metres to either side for which a half-space counts.
const HORIZON: f32 = 1e4;

/// The unit vector that a transform faces along.
pub(super) fn axis_of(transform: &Transform) -> Vec2 {
    transform.local_x().truncate().normalize_or(Vec2::X)
}

/// A transform at `centre`, in pixels, that faces along `axis`.
pub(super) fn facing(centre: Vec2, axis: Vec2) -> Transform {
    Transform::from_translation(centre.extend(0.0)).with_rotation(Quat::from_rotation_z(axis.to_angle()))
}

/// Calls `visit` with outlines that cover a collider: one for a simple shape, and one for each
/// part of a shape that could enclose the cars.
pub(super) fn outlines(shape: &dyn RapierShape, pose: &Pose, scale: f32, visit: &mut dyn FnMut(Shape)) {
    let block = |centre: Vec2, size: Vec2| {
        Shape::rectangle(*pose * centre / scale, Vec2::new(pose.rotation.re, pose.rotation.im), size / scale)
    };
    let mut edge = |from: Vec2, to: Vec2| {
        let (from, to) = (*pose * from / scale, *pose * to / scale);
        let size = Vec2::new(from.distance(to), THIN);
        visit(Shape::rectangle(from.midpoint(to), (to - from).normalize_or(Vec2::X), size));
    };
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => visit(Shape::circle(pose.translation / scale, ball.radius / scale)),
        TypedShape::Compound(parts) => {
            parts.shapes().iter().for_each(|(offset, part)| outlines(&**part, &(*pose * *offset), scale, visit))
        }
        TypedShape::Voxels(grid) => {
            let filled = grid.voxels().filter(|voxel| !voxel.state.is_empty());
            filled.for_each(|voxel| visit(block(voxel.center, grid.voxel_size())))
        }
        TypedShape::Segment(segment) => edge(segment.a, segment.b),
        TypedShape::Polyline(line) => line.segments().for_each(|segment| edge(segment.a, segment.b)),
        TypedShape::HeightField(field) => field.segments().for_each(|segment| edge(segment.a, segment.b)),
        TypedShape::TriMesh(mesh) => {
            mesh.triangles().flat_map(|triangle| triangle.edges()).for_each(|segment| edge(segment.a, segment.b))
        }
        TypedShape::HalfSpace(half) => {
            edge(half.normal.perp() * HORIZON * scale, half.normal.perp() * -HORIZON * scale)
        }
        _ => {
            let bounds = shape.compute_local_aabb();
            visit(block(bounds.center(), bounds.extents()));
        }
    }
}

/// Whether drivers know of `shape` already: it is one of the town's obstacles, or lies wholly in its buildings.
fn is_part_of(ground: &Ground, shape: &Shape) -> bool {
    let (tiles, mut is_obstacle) = (&ground.tiles, false);
    ground.obstacles_near(shape.centre, Vec2::ZERO, |known| {
        is_obstacle |= known.round == shape.round
            && [Vec2::X, Vec2::Y].map(|axis| shape.half * axis).into_iter().all(|end| {
                known.half.abs_diff_eq(shape.half, THIN) && known.point(end).abs_diff_eq(shape.point(end), THIN)
            });
    });
    let (first, last) = tiles.tiles_under(shape.centre, (shape.extent() - THIN).max(Vec2::ZERO));
    // Beyond the map every tile is alike.
    let [first, last] = [first, last].map(|tile| tile.clamp(IVec2::NEG_ONE, tiles.size()));
    is_obstacle || TileMap::between(first, last).all(|tile| tiles.get(tile) == Tile::Building)
}

/// What a collider that stands still adds to the town. Walls are many and seldom change, so this is kept.
pub(super) struct Fixture {
    pose: Pose,
    shape: SharedShape,
    pub outlines: Vec<Shape>,
}

impl Fixture {
    pub fn new(collider: &Collider, ground: &Ground, scale: f32) -> Self {
        let mut unknown = Vec::new();
        outlines(collider.shape(), collider.position(), scale, &mut |shape| {
            unknown.extend((!is_part_of(ground, &shape)).then_some(shape))
        });
        Self { pose: *collider.position(), shape: collider.shared_shape().clone(), outlines: unknown }
    }

    /// Whether it still describes `collider`.
    pub fn is_of(&self, collider: &Collider) -> bool {
        self.pose == *collider.position() && std::sync::Arc::ptr_eq(&self.shape.0, &collider.shared_shape().0)
    }
}
