//! Every behaviour in `jaywalk::steering` at once. The white ring follows the mouse.
//!
//! `cargo run --example behaviours`

use bevy::{color::palettes::css, prelude::*};
use jaywalk::{drivers::random_stream, steering::*};

const PIXELS_PER_METRE: f32 = 16.0;
const ENGINE: Engine = Engine { mass: 1.0, max_force: 25.0, response_time: 0.3 };
const PATH: [Vec2; 5] = [
    Vec2::new(-35.0, -18.0),
    Vec2::new(-15.0, 17.0),
    Vec2::new(0.0, -17.0),
    Vec2::new(18.0, 17.0),
    Vec2::new(35.0, -18.0),
];
const ROCKS: [Vec2; 3] = [Vec2::new(-22.0, -6.0), Vec2::new(5.0, 8.0), Vec2::new(21.0, -8.0)];

/// From the agent, the ring and the time, to the velocity that it wants.
type Behaviour = fn(&Agent, &Agent, f32) -> Vec2;

const CAST: [(&str, Srgba, Behaviour); 7] = [
    ("yellow seeks", css::YELLOW, |me, ring, _| seek(me, ring.position)),
    ("green arrives", css::LIME, |me, ring, _| arrive(me, ring.position, 10.0, 0.0)),
    ("red pursues", css::RED, |me, ring, _| pursue(me, ring, 1.0)),
    ("pink flees", css::HOT_PINK, |me, ring, _| flee(me, ring.position, 12.0)),
    ("orange evades", css::ORANGE, |me, ring, _| evade(me, ring, 1.0, 12.0)),
    ("violet wanders", css::VIOLET, |me, _, time| {
        wander(me, &Sway::new(&mut random_stream(1, "sway", 0)), time / 5.0, 0.5)
    }),
    ("blue follows the path", css::DEEP_SKY_BLUE, |me, _, _| follow_path(me, &PATH, 4.0)),
];

fn main() {
    let title = CAST.map(|actor| actor.0).join(", ");
    App::new()
        .add_plugins(
            DefaultPlugins.set(WindowPlugin { primary_window: Some(Window { title, ..default() }), ..default() }),
        )
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Camera2d, Transform::from_scale(Vec3::splat(1.0 / PIXELS_PER_METRE).with_z(1.0))));
        })
        .add_systems(Update, step)
        .run();
}

fn step(
    window: Single<&Window>,
    time: Res<Time>,
    mut agents: Local<Vec<Agent>>,
    mut last_mouse: Local<Vec2>,
    mut gizmos: Gizmos,
) {
    let dt = time.delta_secs().clamp(1e-4, 0.1);
    let mouse = window
        .cursor_position()
        .map_or(*last_mouse, |cursor| (cursor - window.size() / 2.0) * Vec2::new(1.0, -1.0) / PIXELS_PER_METRE);
    let ring =
        Agent { position: mouse, velocity: (mouse - std::mem::replace(&mut *last_mouse, mouse)) / dt, max_speed: 0.0 };
    agents.resize(CAST.len(), Agent::at(PATH[0], 8.0));
    let rocks = ROCKS.map(|rock| Shape::circle(rock, 3.0));
    for (agent, (_, colour, behaviour)) in agents.iter_mut().zip(CAST) {
        let desired = behaviour(agent, &ring, time.elapsed_secs());
        let clear = avoid_obstacles(&Shape::circle(agent.position, 1.0), desired, 6.0, rocks);
        // Weights blend the wish with a pull back on screen, and priority puts the rocks before both.
        let homewards = (agent.position.clamp(Vec2::new(-36.0, -19.0), Vec2::new(36.0, 19.0)) - agent.position) * 10.0;
        let usual =
            blend_by_weight([(ENGINE.wanted_force(agent.velocity, desired), 1.0), (homewards, 2.0)], ENGINE.max_force);
        agent.velocity +=
            blend_by_priority([ENGINE.wanted_force(desired, clear), usual], ENGINE.max_force) / ENGINE.mass * dt;
        agent.position += agent.velocity * dt;
        gizmos.circle_2d(agent.position, 0.6, colour);
        gizmos.arrow_2d(agent.position, agent.position + agent.velocity * 0.4, colour);
    }
    gizmos.circle_2d(mouse, 1.0, Color::WHITE);
    gizmos.linestrip_2d(PATH, css::DEEP_SKY_BLUE.with_alpha(0.2));
    ROCKS.into_iter().for_each(|rock| drop(gizmos.circle_2d(rock, 3.0, css::GRAY)));
}
