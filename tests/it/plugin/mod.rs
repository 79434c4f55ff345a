//! The plugin, in a Bevy app without a window.

mod bodies;
mod game;
mod levels;
mod set_up;

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_rapier2d::prelude::*;
use jaywalk::{
    drivers::{Profile, State},
    lab::Metric,
    plugin::*,
};

use crate::support::*;

fn bare_app(frames_a_second: f64) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / frames_a_second)));
    app
}

/// An app on a level's streets, with its walls and nothing else.
fn app(map: &str, pixels_per_metre: f32, frames_a_second: f64) -> (App, Streets) {
    let mut app = bare_app(frames_a_second);
    app.add_plugins(JaywalkPlugin::from_level(&level(map)).pixels_per_metre(pixels_per_metre));
    let streets = app.world().resource::<Streets>().clone();
    app.world_mut().spawn_batch(streets.colliders());
    app.finish();
    (app, streets)
}

/// An app in which a whole level has been spawned, at 10 pixels to the metre and at the sandbox's rate.
fn spawned(text: &str) -> (App, Streets) {
    let mut app = bare_app(30.0);
    app.add_plugins(JaywalkPlugin::default().pixels_per_metre(10.0).seed(5))
        .insert_resource(Time::<Fixed>::from_hz(60.0));
    app.finish();
    SpawnLevel(level(text)).apply(app.world_mut());
    let streets = app.world().resource::<Streets>().clone();
    (app, streets)
}

fn all<C: Component>(app: &mut App) -> Vec<Entity> {
    app.world_mut().query_filtered::<Entity, With<C>>().iter(app.world()).collect()
}

#[derive(Resource)]
struct Heard<M>(Vec<M>);

/// Keeps every message of a type, for [`heard`].
fn listen<M: Message + Copy>(app: &mut App) {
    let keep = |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.0.extend(messages.read());
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(Update, keep);
}

fn heard<M: Message>(app: &App) -> &[M] {
    &app.world().resource::<Heard<M>>().0
}

fn run(app: &mut App, seconds: f64) {
    run_until(app, seconds, |_| false);
}

/// In m/s.
fn speed(world: &World, entity: Entity) -> f32 {
    world.get::<Velocity>(entity).unwrap().linear.length() / world.resource::<Streets>().pixels_per_metre()
}

/// Runs until `is_done`, for at most `seconds` more, and says when that was.
fn run_until(app: &mut App, seconds: f64, mut is_done: impl FnMut(&World) -> bool) -> Option<f64> {
    let now = |app: &App| app.world().resource::<Time<Fixed>>().elapsed_secs_f64();
    let end = now(app) + seconds;
    while now(app) < end {
        app.update();
        if is_done(app.world()) {
            return Some(now(app));
        }
    }
    None
}

fn metres(world: &World, entity: Entity) -> Vec2 {
    world.get::<Transform>(entity).unwrap().translation.truncate() / world.resource::<Streets>().pixels_per_metre()
}

#[test]
fn a_profile_laps_in_the_same_time_as_in_the_sandbox_at_any_scale_and_frame_rate() {
    let corners = [[9.0, 1.0], [9.0, 5.0], [1.0, 5.0], [1.0, 1.0]];
    for (name, profile) in Profile::built_in() {
        let expected = figure(
            &measure(&(ring() + &car(name, [2.0, 1.25], "east", &corners) + "loop = true"), 1, 80.0),
            name,
            Metric::LapTime,
        );
        for (scale, frames) in [(1.0, 30.0), (1.0, 144.0), (100.0, 30.0), (100.0, 144.0)] {
            let (mut app, streets) = app(&ring(), scale, frames);
            let car = Car::new(profile.clone()).with_route(corners.map(|corner| streets.position(corner)), true);
            let car = app.world_mut().spawn((car, streets.place([2.0, 1.25], 0.0))).id();
            let mut end_of = |lap| {
                run_until(&mut app, 60.0, |world| {
                    world.get::<Car>(car).unwrap().driver().is_some_and(|driver| driver.laps() == lap)
                })
                .unwrap()
            };
            assert_near(-end_of(1) + end_of(2), expected, 0.05 * expected);
        }
    }
}

#[test]
fn a_car_with_the_users_own_collider_passes_their_obstacle_and_waits_for_their_player() {
    let (mut app, streets) = app(&street(), 20.0, 60.0);
    let car =
        Car::new(Profile { patience: 60.0, ..Profile::safe() }).with_route([streets.position([19.0, 2.25])], false);
    let car = app.world_mut().spawn((car, Collider::cuboid(42.0, 18.0), streets.place([1.0, 2.25], 0.0))).id();
    app.world_mut().spawn((Collider::cuboid(40.0, 20.0), streets.place([6.0, 2.25], 0.0)));
    let player = app.world_mut().spawn((Player::default(), Collider::ball(8.0), streets.place([12.0, 2.25], 0.0))).id();
    let is_touching =
        |world: &World| (metres(world, car) - Vec2::new(60.0, -22.5)).abs().cmplt(Vec2::new(4.0, 2.0)).all();
    assert_eq!(run_until(&mut app, 30.0, is_touching), None);
    assert!(
        (110.0..118.0).contains(&metres(app.world(), car).x)
            && app.world().get::<Car>(car).unwrap().state() == State::Braking
    );
    app.world_mut().despawn(player);
    assert!(run_until(&mut app, 30.0, |world| metres(world, car).x > 189.0).is_some());
}

#[test]
fn a_hunter_that_comes_late_finds_the_player_while_other_cars_go() {
    let (mut app, streets) = app(&street(), 8.0, 60.0);
    let early = app.world_mut().spawn((Car::new(Profile::safe()), streets.place([3.0, 2.25], 0.0))).id();
    let player = app
        .world_mut()
        .spawn((Player::default(), RigidBody::Dynamic, Collider::ball(4.0), streets.place([11.0, 3.1], 0.0)))
        .id();
    run_until(&mut app, 2.0, |_| false);
    app.world_mut().despawn(early);
    let hunter = app.world_mut().spawn((Car::new(Profile::murderous()), streets.place([1.0, 2.25], 0.0))).id();
    assert!(run_until(&mut app, 15.0, |world| metres(world, hunter).distance(metres(world, player)) < 3.0).is_some());
}

#[test]
fn walkers_gather_round_a_collider_and_come_to_rest() {
    let (mut app, _) = app("", 50.0, 60.0);
    app.world_mut().spawn((Collider::ball(100.0), Transform::default()));
    let walker = |index: u8| {
        (
            Walker::new(0.4, 2.0).going_to(Vec2::ZERO),
            Transform::from_translation((Vec2::from_angle(f32::from(index)) * 500.0).extend(0.0)),
        )
    };
    let walkers: Vec<_> = app.world_mut().spawn_batch((0..60).map(walker)).collect();
    run_until(&mut app, 30.0, |_| false);
    assert!(walkers.iter().all(|&walker| (2.39..5.5).contains(&metres(app.world(), walker).length())));
    assert!(most(walkers.iter().map(|&walker| app.world().get::<Walker>(walker).unwrap().velocity().length())) < 5.0);
}

#[test]
fn a_walker_finds_its_way_round_a_collider_while_others_come_and_go() {
    let (mut app, _) = app("", 50.0, 60.0);
    app.world_mut().spawn((Collider::cuboid(10.0, 200.0), Transform::from_rotation(Quat::from_rotation_z(0.2))));
    let walker = |y: f32| (Walker::new(0.4, 2.0).going_to(Vec2::new(250.0, y)), Transform::from_xyz(-250.0, y, 0.0));
    let [leaves, stays] = [100.0, 0.0].map(|y| app.world_mut().spawn(walker(y)).id());
    run_until(&mut app, 1.0, |_| false);
    app.world_mut().despawn(leaves);
    app.world_mut().spawn(walker(-100.0));
    assert!(run_until(&mut app, 9.0, |world| world.get::<Walker>(stays).unwrap().has_arrived()).is_some());
    assert!(metres(app.world(), stays).distance(Vec2::X * 5.0) < 0.11);
}
