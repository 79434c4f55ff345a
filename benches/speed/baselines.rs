//! What Jaywalk is measured against: the plain ways of doing the same jobs.

use std::hint::black_box;

use jaywalk::{
    IVec2, Vec2,
    drivers::random_stream,
    map::fixed_collider,
    sim::Sim,
    steering::{WalkOptions, steer_towards},
};
use rand::seq::IteratorRandom;
use rapier2d::prelude::*;
use rayon::prelude::*;

/// A world with Jaywalk's solver settings. The margin of its broad phase is three times Jaywalk's,
/// which is quicker for cars that seldom meet. That can be set only through the unit of length.
fn world() -> PhysicsWorld {
    const UNIT: f32 = 17.0;
    let usual = IntegrationParameters::default();
    let integration_parameters = IntegrationParameters {
        num_solver_iterations: 2,
        max_ccd_substeps: 0,
        length_unit: UNIT,
        normalized_allowed_linear_error: usual.allowed_linear_error() / UNIT,
        normalized_max_corrective_velocity: usual.max_corrective_velocity() / UNIT,
        normalized_prediction_distance: usual.prediction_distance() / UNIT,
        normalized_contact_recycle_distance: usual.contact_recycle_distance() / UNIT,
        ..usual
    };
    PhysicsWorld { gravity: Vec2::ZERO, integration_parameters, ..PhysicsWorld::new() }
}

fn add_car(world: &mut PhysicsWorld, place: Vec2, angle: f32) -> RigidBodyHandle {
    world
        .insert(
            RigidBodyBuilder::dynamic().translation(place).rotation(angle),
            ColliderBuilder::cuboid(2.1, 0.9).mass(1200.0),
        )
        .0
}

fn push(body: &mut RigidBody, desired: Vec2) {
    body.reset_forces(true);
    body.add_force(((desired - body.linvel()) * 1200.0 / 0.3).clamp_length_max(9000.0), true);
}

/// Moving boxes with a force each, and no contacts.
pub fn bare_rapier(count: u16) -> impl FnMut() {
    let mut world = world();
    let cars: Vec<_> = (0..count)
        .map(|n| add_car(&mut world, Vec2::new(f32::from(n % 100), f32::from(n / 100)) * 30.0, 0.0))
        .collect();
    move || {
        cars.iter().for_each(|&car| push(&mut world.bodies[car], Vec2::X * 8.0));
        world.step();
    }
}

/// The same bodies as Jaywalk holds those that are close to nothing: without colliders, in small worlds on every core.
pub fn without_colliders(count: usize) -> impl FnMut() {
    let small_world = |cars: &[()]| {
        let mut world = world();
        cars.iter().for_each(|()| _ = world.bodies.insert(RigidBodyBuilder::dynamic().additional_mass(1200.0)));
        world
    };
    let mut worlds: Vec<_> = vec![(); count].chunks(256).map(small_world).collect();
    move || {
        worlds.par_iter_mut().for_each(|world| {
            world.bodies.iter_mut().for_each(|(_, body)| push(body, Vec2::X * 8.0));
            world.step();
        })
    }
}

/// Cars that start where those of `sim` do, seek a random neighbouring node and cast three 8 m
/// rays, with no lanes and no right of way.
pub fn textbook_cars(sim: &Sim) -> impl FnMut() + use<> {
    let (town, mut rng) = (sim.town().clone(), random_stream(1, "textbook", 0));
    let mut world = world();
    for solid in town.ground.solids() {
        world.insert_collider(fixed_collider(&solid), None);
    }
    let start = |body: &jaywalk::sim::Body| {
        (
            add_car(&mut world, body.position(), body.chassis.shape.axis.to_angle()),
            town.ground.tiles.tile_at(body.position()),
            IVec2::ZERO,
        )
    };
    let mut cars: Vec<_> = sim.bodies().iter().map(start).collect();
    move || {
        let mut wishes = Vec::with_capacity(cars.len());
        for (handle, node, came) in &mut cars {
            let body = &world.bodies[*handle];
            if body.translation().distance(town.ground.tiles.centre(*node)) < 4.0 {
                *came = town.nodes.steps(*node).filter(|&step| step != -*came).choose(&mut rng).unwrap_or(-*came);
                *node += *came;
            }
            let mut desired = (town.ground.tiles.centre(*node) - body.translation()).normalize_or_zero() * 8.0;
            for angle in [-0.4, 0.0, 0.4] {
                let ray =
                    Ray::new(body.translation(), Vec2::from_angle(angle).rotate(body.linvel().normalize_or(Vec2::X)));
                if let Some((_, hit)) =
                    world.cast_ray_and_get_normal(&ray, 8.0, true, QueryFilter::new().exclude_rigid_body(*handle))
                {
                    desired += hit.normal * (8.0 - hit.time_of_impact) / 2.0;
                }
            }
            wishes.push(desired.clamp_length_max(8.0));
        }
        cars.iter().zip(wishes).for_each(|(car, desired)| push(&mut world.bodies[car.0], desired));
        world.step();
    }
}

/// The push on a body from one neighbour, by the plain rule at 30 steps a second.
#[inline]
fn part(me: Vec2, other: Vec2, reach: f32) -> Vec2 {
    let squared = me.distance_squared(other);
    if squared < reach * reach && squared > 0.0 {
        (me - other) * (reach / squared.sqrt() - 1.0) * 0.1
    } else {
        Vec2::ZERO
    }
}

/// One separation that looks at every pair once. The bodies stay where they are.
pub fn all_pairs(places: Vec<Vec2>, radius: f32) -> impl FnMut() {
    move || {
        let mut pushes = vec![Vec2::ZERO; places.len()];
        for (first, &me) in places.iter().enumerate() {
            for (second, &other) in places.iter().enumerate().take(first) {
                if me.distance_squared(other) < 4.0 * radius * radius {
                    let push = part(me, other, 2.0 * radius);
                    pushes[first] += push;
                    pushes[second] -= push;
                }
            }
        }
        black_box(pushes);
    }
}

/// The plain walk and one separation through a scalar counting-sort grid, on one thread. Every
/// step starts from the same `places`, because under the plain rule they would collapse into a heap.
pub fn scalar_grid(places: Vec<Vec2>, radius: f32, speed: f32) -> impl FnMut() {
    let (mut now, mut sorted, mut starts, mut cells) = (places.clone(), places.clone(), Vec::new(), Vec::new());
    move || {
        now.copy_from_slice(&places);
        let options = WalkOptions { speed, stop_distance: 0.0, slow_distance: 1.5 };
        now.iter_mut().for_each(|place| _ = steer_towards(place, Vec2::ZERO, 1.0 / 30.0, options));
        let (low, high) =
            now.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &place| (low.min(place), high.max(place)));
        let [columns, rows] = (((high - low) / (2.0 * radius)).as_uvec2() + 3).to_array().map(|side| side as usize);
        cells.clear();
        cells.extend(
            now.iter()
                .map(|&place| ((place - low) / (2.0 * radius)).as_uvec2() + 1)
                .map(|cell| cell.y as usize * columns + cell.x as usize),
        );
        starts.clear();
        starts.resize(columns * rows + 2, 0u32);
        cells.iter().for_each(|&cell| starts[cell + 2] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        for (&place, &cell) in now.iter().zip(&cells) {
            sorted[starts[cell + 1] as usize] = place;
            starts[cell + 1] += 1;
        }
        for (place, &cell) in now.iter_mut().zip(&cells) {
            let near = [cell - columns, cell, cell + columns]
                .map(|middle| &sorted[starts[middle - 1] as usize..starts[middle + 2] as usize]);
            *place += near.into_iter().flatten().map(|&other| part(*place, other, 2.0 * radius)).sum::<Vec2>();
        }
        black_box(&now);
    }
}
