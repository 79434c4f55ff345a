//! A whole game: fetch five parcels on foot before the traffic hits you three times.
//! The arrow keys run, space holds the cars near you, and R starts again.
//!
//! `cargo run --example courier`

use bevy::prelude::*;
use bevy_rapier2d::prelude::Velocity;
use jaywalk::{map::Tile, plugin::*, roads::Light};

/// Pixels to the metre.
const SCALE: f32 = 7.0;
/// In m/s: how fast you run, and how fast a car has to be to hurt.
const RUN: f32 = 7.0;
const HURTS: f32 = 3.0;
/// Metres within which you pick a parcel up, and within which drivers heed your raised hand.
const REACH: f32 = 2.5;
const HEEDED: f32 = 15.0;
const PARCELS: [[f32; 2]; 5] = [[3.0, 7.0], [12.0, 2.0], [2.0, 2.0], [12.0, 8.0], [7.0, 8.0]];
const LIVES: usize = 3;

#[derive(Component, Default)]
struct Round {
    hits: usize,
    near_misses: usize,
}

#[derive(Component)]
struct Parcel;

fn main() {
    let assets = AssetPlugin { file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), JaywalkPlugin::default().pixels_per_metre(SCALE)))
        .add_systems(Startup, start)
        .add_systems(Update, (set_the_scene, dress, run, keep_score, start.run_if(wants_another)))
        .add_systems(FixedUpdate, raise_hand.after(Decide).before(Apply))
        .run();
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(CurrentLevel(assets.load("courier.toml")));
}

fn wants_another(keys: Res<ButtonInput<KeyCode>>) -> bool {
    keys.just_pressed(KeyCode::KeyR)
}

fn block(metres: Vec2, [red, green, blue]: [u8; 3]) -> Sprite {
    Sprite::from_color(Color::srgb_u8(red, green, blue), metres * SCALE)
}

/// Runs when the level has been spawned. All that is `FromLevel` goes with it.
fn set_the_scene(player: Single<Entity, Added<Player>>, streets: Res<Streets>, mut commands: Commands) {
    commands.entity(*player).insert((Round::default(), block(Vec2::splat(1.5), [255; 3])));
    commands.spawn((FromLevel, Camera2d, streets.place([7.0, 5.0], 0.0)));
    let tiles = &streets.town().ground.tiles;
    for tile in tiles.all() {
        let colour = match tiles.get(tile) {
            Tile::Grass => [70, 120, 76],
            Tile::Crosswalk => [74, 77, 86],
            kind if kind.is_road() => [52, 55, 64],
            _ => [120, 120, 126],
        };
        let place = Transform::from_translation((tiles.centre(tile) * SCALE).extend(-1.0));
        commands.spawn((FromLevel, block(Vec2::splat(tiles.tile_size()), colour), place));
    }
    for place in PARCELS {
        commands.spawn((FromLevel, Parcel, block(Vec2::splat(2.0), [255, 200, 60]), streets.place(place, 45.0)));
    }
}

fn dress(
    cars: Query<(Entity, &Car), Added<Car>>,
    walls: Query<(Entity, &Wall), Added<Wall>>,
    walkers: Query<Entity, Added<Walker>>,
    lights: Query<(Entity, &TrafficLight), Changed<TrafficLight>>,
    mut commands: Commands,
) {
    let lamp = |light: &TrafficLight| match light.shows {
        Light::Green => [60, 220, 110],
        Light::Amber => [250, 180, 40],
        Light::Red => [240, 60, 60],
    };
    let sprites = (cars.iter().map(|(entity, car)| (entity, block(car.profile.size(), car.profile.colour.0))))
        .chain(walls.iter().map(|(entity, wall)| (entity, block(wall.size / SCALE, [30, 34, 52]))))
        .chain(walkers.iter().map(|entity| (entity, block(Vec2::splat(0.8), [230, 170, 200]))))
        .chain(lights.iter().map(|(entity, light)| (entity, block(Vec2::new(0.8, 2.0), lamp(light)))));
    commands.insert_batch(sprites.collect::<Vec<_>>());
}

fn run(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut Velocity, With<Player>>) {
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let stick = Vec2::new(axis(KeyCode::ArrowRight, KeyCode::ArrowLeft), axis(KeyCode::ArrowUp, KeyCode::ArrowDown));
    player.linear = stick.normalize_or_zero() * RUN * SCALE;
}

fn raise_hand(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<&Transform, With<Player>>,
    mut cars: Query<(&Car, &Transform, &mut CarIntent)>,
) {
    for (car, place, mut intent) in cars.iter_mut().filter(|_| keys.pressed(KeyCode::Space)) {
        if car.sees_player() && place.translation.distance(player.translation) < HEEDED * SCALE {
            intent.hold();
        }
    }
}

fn keep_score(
    (mut crashes, mut near_misses): (MessageReader<Crashed>, MessageReader<NearMiss>),
    player: Single<(Entity, &Transform, &mut Round)>,
    parcels: Query<(Entity, &Transform), With<Parcel>>,
    cars: Query<&Car>,
    mut window: Single<&mut Window>,
    mut commands: Commands,
) {
    let (player, place, mut round) = player.into_inner();
    let is_hit = |crash: &&Crashed| crash.involves(player) && cars.contains(crash.entity) && crash.speed > HURTS;
    round.hits += crashes.read().filter(is_hit).count();
    round.near_misses += near_misses.read().count();
    for (parcel, _) in parcels.iter().filter(|(_, it)| it.translation.distance(place.translation) < REACH * SCALE) {
        commands.entity(parcel).despawn();
    }
    let (left, lives) = (parcels.count(), LIVES.saturating_sub(round.hits));
    window.title = match (left, lives) {
        (0, _) => format!("All fetched, with {} near misses! R plays again", round.near_misses),
        (_, 0) => "Run over. R plays again".into(),
        _ => format!("Parcels to fetch: {left}. Lives: {lives}"),
    };
    if left == 0 || lives == 0 {
        commands.entity(player).remove::<(Player, Round)>().insert(Velocity::zero());
    }
}
