//! A behaviour of your own, blended with a built-in one.
//!
//! `cargo run --example custom_behaviour --no-default-features`

use jaywalk::{
    Vec2,
    steering::{Agent, Engine, blend_by_priority, flee},
};

/// Circles `centre` anticlockwise at `radius` metres. Like every behaviour, it returns the velocity that it wants.
fn orbit(agent: &Agent, centre: Vec2, radius: f32) -> Vec2 {
    let (outwards, distance) = (agent.position - centre).normalize_and_length();
    (outwards.perp() + outwards * (radius - distance) / 2.0).normalize_or_zero() * agent.max_speed
}

fn main() {
    let (engine, dt) = (Engine { mass: 30.0, max_force: 400.0, response_time: 0.3 }, 1.0 / 60.0);
    let (flock, bull) = (Vec2::ZERO, Vec2::new(-7.0, 0.0));
    let mut dog = Agent::at(Vec2::new(20.0, 0.0), 5.0);

    for step in 1..=900 {
        // Keeping away from the bull comes first, and the orbit gets what is left of the force.
        let away = flee(&dog, bull, 4.0);
        let dodge = if away == Vec2::ZERO { Vec2::ZERO } else { engine.wanted_force(dog.velocity, away) / 2.0 };
        let force =
            blend_by_priority([dodge, engine.wanted_force(dog.velocity, orbit(&dog, flock, 10.0))], engine.max_force);
        dog.velocity += force / engine.mass * dt;
        dog.position += dog.velocity * dt;
        if step % 60 == 0 {
            println!(
                "{:2} s: {:4.1} m from the flock, {:4.1} m from the bull",
                step / 60,
                dog.position.distance(flock),
                dog.position.distance(bull)
            );
        }
    }
}
