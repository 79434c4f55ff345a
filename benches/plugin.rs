//! A step of plugin cars against one of as many plain moving boxes on `bevy_rapier2d`, among the same walls.
//!
//! `cargo bench --bench plugin`

use std::time::Instant;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_rapier2d::prelude::*;
use jaywalk::{drivers::Profile, level::Level, plugin::*, sim::Sim};

const HEATS: usize = 9;
const STEPS_PER_HEAT: u32 = 60;

/// A grid of streets 40 m apart, with about two cars to a junction.
fn town(cars: usize) -> Level {
    let side = 0..(cars / 2).isqrt() * 4 + 1;
    let tile = |row: usize, column: usize| if row.is_multiple_of(4) || column.is_multiple_of(4) { '.' } else { '#' };
    let rows: Vec<String> = side.clone().map(|row| side.clone().map(|column| tile(row, column)).collect()).collect();
    Level::parse(&format!("[map]\ntiles = '''\n{}\n'''\n[[traffic]]\ncount = {cars}\n", rows.join("\n"))).unwrap()
}

/// An app that takes one fixed step in each update.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()));
    app
}

fn traffic(level: &Level) -> App {
    let mut app = app();
    app.add_plugins(JaywalkPlugin::default()).finish();
    SpawnLevel(level.clone()).apply(app.world_mut());
    app
}

/// Boxes start where the cars do, and go to and fro along their lanes by their `Velocity`.
fn boxes(level: &Level, streets: &Streets) -> App {
    /// In m/s, and in radians a second.
    const TOP_SPEED: f32 = 4.0;
    const SWING: f32 = 2.0;
    let shuttle = |time: Res<Time>, mut boxes: Query<(&Transform, &mut Velocity)>| {
        let speed = TOP_SPEED * (time.elapsed_secs() * SWING).cos();
        boxes.iter_mut().for_each(|(place, mut velocity)| velocity.linear = place.local_x().truncate() * speed);
    };
    let (mut app, half) = (app(), Profile::safe().size() / 2.0);
    app.insert_resource(TimestepMode::Fixed { dt: Time::<Fixed>::default().timestep().as_secs_f32(), substeps: 1 })
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule())
        .add_systems(FixedUpdate, shuttle.before(PhysicsSet::SyncBackend))
        .finish();
    app.world_mut().spawn_batch(streets.colliders());
    for shape in Sim::new(&level.setup, 0).bodies().iter().map(|body| body.chassis.shape) {
        let place = Transform::from_translation(shape.centre.extend(0.0))
            .with_rotation(Quat::from_rotation_z(shape.axis.to_angle()));
        let body = (RigidBody::Dynamic, Velocity::zero(), GravityScale(0.0));
        app.world_mut().spawn((body, Collider::cuboid(half.x, half.y), place));
    }
    app
}

fn main() {
    println!("cars  plugin ms  boxes ms  ratio");
    for cars in [200, 2000, 8000] {
        let level = town(cars);
        let traffic = traffic(&level);
        let mut apps = [boxes(&level, traffic.world().resource()), traffic].map(|app| (app, Vec::new()));
        // They take turns, so that noise falls on both alike.
        for _ in 0..HEATS {
            for (app, heats) in &mut apps {
                let started = Instant::now();
                (0..STEPS_PER_HEAT).for_each(|_| app.update());
                heats.push(started.elapsed().as_secs_f64() * 1e3 / f64::from(STEPS_PER_HEAT));
            }
        }
        let [boxes, plugin] = apps.map(|(_, mut heats)| *heats.select_nth_unstable_by(HEATS / 2, f64::total_cmp).1);
        println!("{cars:4} {plugin:10.2} {boxes:9.2} {:6.2}", plugin / boxes);
    }
}
