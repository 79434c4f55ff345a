//! A crowd that gathers and comes to rest, on plain data and with no engine.
//!
//! `cargo run --example crowd --no-default-features`

use jaywalk::{
    Vec2,
    steering::{Circle, Crowding, DEFAULT_STIFFNESS, Separator, WalkOptions, steer_towards},
};

fn main() {
    let (target, dt) = (Vec2::ZERO, 1.0 / 30.0);
    let on_spiral = |index: u16| Vec2::from_angle(f32::from(index) * 2.4) * (10.0 + f32::from(index) * 0.05);
    let mut bodies: Vec<_> = (0..500).map(|index| Circle::new(on_spiral(index), 0.4)).collect();
    let (mut crowding, mut separator) = (vec![Crowding::default(); bodies.len()], Separator::default());

    for step in 1..=1800 {
        let before = bodies.clone();
        // Everybody walks, less the harder they press on those ahead...
        for (body, crowding) in bodies.iter_mut().zip(&crowding) {
            let options = WalkOptions { speed: 2.0 * crowding.pace(), stop_distance: 0.0, slow_distance: 1.5 };
            steer_towards(&mut body.position, target, dt, options);
        }
        // ...and then there is one separation. A small crowd needs only `separate_bodies` here.
        let headings: Vec<_> = bodies.iter().map(|body| (target - body.position).normalize_or_zero()).collect();
        let pushes = separator.pushes(&bodies, &headings, dt, DEFAULT_STIFFNESS);
        for (((body, then), crowding), push) in bodies.iter_mut().zip(&before).zip(&mut crowding).zip(pushes) {
            body.position = then.position + push.crowding.settle(body.position + push.shift - then.position, 2.0 * dt);
            *crowding = push.crowding;
        }
        if step % 300 == 0 {
            let fastest = bodies
                .iter()
                .zip(&before)
                .map(|(now, then)| now.position.distance(then.position) / dt)
                .fold(0.0, f32::max);
            let furthest = bodies.iter().map(|body| body.position.length()).fold(0.0, f32::max);
            println!(
                "{:2} s: the crowd reaches {furthest:4.1} m out, and its fastest walker moves {fastest:.3} m/s",
                step / 30
            );
        }
    }
}
