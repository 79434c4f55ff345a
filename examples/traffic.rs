//! A whole traffic scene on your own Bevy entities. The arrow keys move the white ball.
//!
//! `cargo run --example traffic`

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use jaywalk::{drivers::Profile, map::parse_tiles, plugin::*};

const PIXELS_PER_METRE: f32 = 10.0;
const TOWN: &str = "
    ...........
    .####.####.
    .####.####.
    ...........
    .####.####.
    ...........";

fn main() {
    let tiles = parse_tiles(TOWN, 10.0).expect("the town is drawn correctly");
    App::new()
        .add_plugins((DefaultPlugins, JaywalkPlugin::from_tiles(tiles).pixels_per_metre(PIXELS_PER_METRE)))
        .insert_resource(DebugGizmos)
        .add_systems(Startup, spawn)
        .add_systems(Update, steer_player)
        .run();
}

fn block(size: Vec2, [red, green, blue]: [u8; 3]) -> Sprite {
    Sprite::from_color(Color::srgb_u8(red, green, blue), size)
}

fn spawn(mut commands: Commands, streets: Res<Streets>) {
    commands.spawn((Camera2d, streets.place([5.0, 2.5], 0.0)));
    for (solid, collider) in streets.solids().zip(streets.colliders()) {
        commands.spawn((collider, block(solid.half * 2.0, [90, 96, 120])));
    }
    let drivers = [Profile::safe(), Profile::safe(), Profile::safe(), Profile::reckless(), Profile::murderous()];
    for (column, profile) in [1.0, 3.0, 4.0, 7.0, 9.0].into_iter().zip(drivers) {
        let sprite = block(profile.size() * PIXELS_PER_METRE, profile.colour.0);
        commands.spawn((Car::new(profile), sprite, streets.place([column, 0.25], 0.0)));
    }
    // Any collider of yours is something to steer round.
    commands.spawn((
        Collider::cuboid(15.0, 10.0),
        block(Vec2::new(30.0, 20.0), [230, 120, 40]),
        streets.place([7.5, 3.25], 0.0),
    ));
    let body = (RigidBody::Dynamic, Collider::ball(5.0), Velocity::zero());
    commands.spawn((Player::default(), body, block(Vec2::splat(10.0), [255; 3]), streets.place([2.5, 3.0], 0.0)));
}

fn steer_player(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut Velocity, With<Player>>) {
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let stick = Vec2::new(axis(KeyCode::ArrowRight, KeyCode::ArrowLeft), axis(KeyCode::ArrowUp, KeyCode::ArrowDown));
    player.linear = stick.normalize_or_zero() * 5.0 * PIXELS_PER_METRE;
}
