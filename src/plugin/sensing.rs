//! The user's colliders, as drivers see them.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_rapier2d::{
    parry::shape::{Shape as RapierShape, TypedShape},
    prelude::*,
    rapier::math::Pose,
};

use super::{Car, Player, Streets, Walker};
use crate::{
    drivers::{Seen, Signal, Sort, Surroundings},
    map::Tile,
    roads::Town,
    steering::{Circle, NeighbourGrid, Shape},
};

/// Metres across a cell of the grid that drivers search.
const CELL: f32 = 16.0;

/// The world at the start of a step, in metres.
#[derive(Resource, Default)]
pub(super) struct Senses {
    town: std::sync::Arc<Town>,
    pub bodies: Vec<Seen>,
    pub grid: NeighbourGrid,
    signals: HashMap<u32, Signal>,
    player: Option<Seen>,
    player_is_spared: bool,
    asking_distance: f32,
}

impl Surroundings for Senses {
    fn town(&self) -> &Town {
        &self.town
    }

    fn bodies_near(&self, centre: Vec2, extent: Vec2, found: &mut Vec<Seen>) {
        self.grid.near(centre, extent, |index| found.push(self.bodies[index]));
    }

    fn signal(&self, id: u32) -> Option<&Signal> {
        self.signals.get(&id)
    }

    fn player(&self) -> Option<&Seen> {
        self.player.as_ref()
    }

    fn player_is_spared(&self) -> bool {
        self.player_is_spared
    }

    fn asking_distance(&self) -> f32 {
        self.asking_distance
    }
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
    cars: Query<(Entity, &Car)>,
    players: Query<&Player>,
    walkers: Query<(Entity, &Walker, &Transform)>,
    senses: ResMut<Senses>,
) -> Result {
    let (rapier, senses, scale) = (rapier.single()?, senses.into_inner(), streets.scale);
    (senses.town, senses.player) = (streets.town.clone(), None);
    senses.bodies.clear();
    for (_, collider) in
        rapier.colliders.colliders.iter().filter(|(_, collider)| collider.is_enabled() && !collider.is_sensor())
    {
        let body = collider.parent().and_then(|handle| rapier.rigidbody_set.bodies.get(handle));
        let entity = Entity::from_bits(body.map_or(collider.user_data, |body| body.user_data) as u64);
        let (player, moves) = (players.get(entity).ok(), body.is_some_and(|body| !body.is_fixed()));
        let velocity = body.map_or(Vec2::ZERO, |body| body.linvel() / scale);
        outlines(collider.shape(), collider.position(), scale, &mut |shape| {
            let sort = if player.is_some() && shape.round { Sort::Person } else { Sort::Car };
            let seen = Seen { id: entity.index_u32(), sort, is_player: player.is_some(), shape, velocity };
            if let Some(player) = player {
                (senses.player, senses.player_is_spared) = (Some(seen), player.is_spared);
            }
            // The town's own walls are known to drivers already.
            let tiles = &streets.town.ground.tiles;
            if (moves || player.is_some()) && !walkers.contains(entity) {
                senses.bodies.push(seen);
            } else if !moves && player.is_none() && tiles.at(shape.centre) != Tile::Building {
                senses.bodies.push(Seen::fixed(shape));
            }
        });
    }
    senses.bodies.extend(walkers.iter().map(|(entity, walker, transform)| {
        let shape = Shape::circle(transform.translation.truncate() / scale, walker.radius);
        Seen {
            id: entity.index_u32(),
            sort: Sort::Person,
            is_player: false,
            shape,
            velocity: walker.velocity() / scale,
        }
    }));
    let circles: Vec<_> =
        senses.bodies.iter().map(|body| Circle::new(body.shape.centre, body.shape.radius())).collect();
    senses.grid.rebuild(&circles, CELL);
    senses.signals.clear();
    senses
        .signals
        .extend(cars.iter().filter_map(|(entity, car)| Some((entity.index_u32(), car.driver()?.signal().clone()))));
    senses.asking_distance = cars.iter().map(|(_, car)| car.profile.reach_at_junctions()).fold(0.0, f32::max);
    Ok(())
}
