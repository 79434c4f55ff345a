//! The user's colliders, as drivers see them.

use bevy::prelude::*;
use bevy_rapier2d::{
    parry::shape::{Shape as RapierShape, TypedShape},
    prelude::*,
    rapier::math::Pose,
};

use super::{Car, Player, Streets, Walker};
use crate::{
    drivers::{Seen, Snapshot, Sort},
    map::Tile,
    motion::Chassis,
    steering::Shape,
};

/// The world at the start of a step, in metres.
#[derive(Resource, Default)]
pub(super) struct Senses {
    pub snapshot: Snapshot,
    /// The cars that come first in it.
    pub cars: Vec<(Entity, Chassis)>,
    pub player_is_spared: bool,
}

/// Calls `visit` with outlines that cover a collider: one for a simple shape, and one for each
/// part of a shape that could enclose the cars.
fn outlines(shape: &dyn RapierShape, pose: &Pose, scale: f32, visit: &mut dyn FnMut(Shape)) {
    let mut edge = |from: Vec2, to: Vec2| {
        let (from, to) = (*pose * from / scale, *pose * to / scale);
        visit(Shape::rectangle(
            from.midpoint(to),
            (to - from).normalize_or(Vec2::X),
            Vec2::new(from.distance(to), 0.05),
        ));
    };
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => visit(Shape::circle(pose.translation / scale, ball.radius / scale)),
        TypedShape::Compound(parts) => {
            parts.shapes().iter().for_each(|(offset, part)| outlines(&**part, &(*pose * *offset), scale, visit))
        }
        TypedShape::Segment(segment) => edge(segment.a, segment.b),
        TypedShape::Polyline(line) => line.segments().for_each(|segment| edge(segment.a, segment.b)),
        TypedShape::HeightField(field) => field.segments().for_each(|segment| edge(segment.a, segment.b)),
        TypedShape::TriMesh(mesh) => {
            mesh.triangles().flat_map(|triangle| triangle.edges()).for_each(|segment| edge(segment.a, segment.b))
        }
        TypedShape::HalfSpace(half) => edge(half.normal.perp() * 1e4 * scale, half.normal.perp() * -1e4 * scale),
        _ => {
            let bounds = shape.compute_local_aabb();
            visit(Shape::rectangle(
                *pose * bounds.center() / scale,
                Vec2::new(pose.rotation.re, pose.rotation.im),
                bounds.extents() / scale,
            ));
        }
    }
}

pub(super) fn look(
    (rapier, streets): (ReadRapierContext, Res<Streets>),
    cars: Query<(Entity, &Car, &RapierRigidBodyHandle)>,
    players: Query<&Player>,
    walkers: Query<(Entity, &Walker, &Transform)>,
    senses: ResMut<Senses>,
) -> Result {
    let (rapier, Senses { snapshot, cars: driven, player_is_spared }, scale) =
        (rapier.single()?, senses.into_inner(), streets.scale);
    driven.clear();
    driven.extend(cars.iter().filter_map(|(entity, car, handle)| {
        let body = rapier.rigidbody_set.bodies.get(handle.0)?;
        let shape = Shape::rectangle(
            body.translation() / scale,
            Vec2::new(body.rotation().re, body.rotation().im),
            car.profile.size(),
        );
        Some((entity, Chassis { shape, velocity: body.linvel() / scale, spin: body.angvel() }))
    }));
    snapshot.player = None;
    snapshot.bodies.clear();
    snapshot.bodies.extend(driven.iter().map(|&(entity, Chassis { shape, velocity, .. })| Seen {
        id: entity.index_u32(),
        sort: Sort::Car,
        is_player: false,
        shape,
        velocity,
    }));
    for (_, collider) in
        rapier.colliders.colliders.iter().filter(|(_, collider)| collider.is_enabled() && !collider.is_sensor())
    {
        let body = collider.parent().and_then(|handle| rapier.rigidbody_set.bodies.get(handle));
        let entity = Entity::from_bits(body.map_or(collider.user_data, |body| body.user_data) as u64);
        let (player, moves) = (players.get(entity).ok(), body.is_some_and(|body| !body.is_fixed()));
        let velocity = body.map_or(Vec2::ZERO, |body| body.linvel() / scale);
        let own_size = cars.get(entity).map(|(_, car, _)| car.profile.size());
        outlines(collider.shape(), collider.position(), scale, &mut |shape| {
            let sort = if player.is_some() && shape.round { Sort::Person } else { Sort::Car };
            let seen = Seen { id: entity.index_u32(), sort, is_player: player.is_some(), shape, velocity };
            if let Some(player) = player {
                (snapshot.player, *player_is_spared) = (Some(snapshot.bodies.len()), player.is_spared);
                snapshot.bodies.push(seen);
            } else if moves {
                // A car is there already, unless its collider is another size.
                let is_known =
                    own_size.is_ok_and(|size| size.abs_diff_eq(2.0 * shape.half, 0.01)) || walkers.contains(entity);
                snapshot.bodies.extend((!is_known).then_some(seen));
            } else if streets.town.ground.tiles.at(shape.centre) != Tile::Building {
                // The town's own walls are known to drivers already.
                snapshot.bodies.push(Seen::fixed(shape));
            }
        });
    }
    snapshot.walkers.clear();
    snapshot.walkers.extend(walkers.iter().map(|(entity, walker, transform)| {
        let shape = Shape::circle(transform.translation.truncate() / scale, walker.radius);
        Seen {
            id: entity.index_u32(),
            sort: Sort::Person,
            is_player: false,
            shape,
            velocity: walker.velocity() / scale,
        }
    }));
    snapshot.sort();
    Ok(())
}
