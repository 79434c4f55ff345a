//! The sounds that go on: engines, a hunter and tyres.

use glam::Vec2;

use super::{
    Listener,
    ear::EARSHOT,
    mixer::{Drone, Drones},
};
use crate::{
    app::draw::skid_strength,
    drivers::State,
    sim::{Body, Role, Sim},
};

/// An engine's pitch in Hz at rest and at its top speed, and its level at each.
const ENGINE_PITCH: [f32; 2] = [46.0, 135.0];
const ENGINE_LEVEL: [f32; 2] = [0.07, 0.17];
/// The pitch in Hz and the level of a car that goes by at `FAST` m/s.
const PASSING_PITCH: f32 = 110.0;
const PASSING_LEVEL: f32 = 0.05;
const FAST: f32 = 14.0;
/// A hunter's pitch in Hz, throbs in a second and level: out of earshot, and when it is upon the player.
const HUNTER_PITCH: [f32; 2] = [70.0, 150.0];
const HUNTER_THROB: [f32; 2] = [2.0, 9.0];
const HUNTER_LEVEL: [f32; 2] = [0.15, 0.4];
/// The tyres' pitch in Hz in the slightest and the hardest skid, their flutter in Hz, and their level.
const TYRE_PITCH: [f32; 2] = [820.0, 1080.0];
const TYRE_FLUTTER: f32 = 31.0;
const TYRE_LEVEL: f32 = 0.09;

fn between([low, high]: [f32; 2], share: f32) -> f32 {
    low + (high - low) * share.clamp(0.0, 1.0)
}

/// The loudest of each kind. The engine is that of the inspected car, or else the player's.
pub(super) fn of(sim: &Sim, listener: Listener, inspected: Option<u32>) -> Drones {
    let own = inspected.or(sim.player().map(|(id, _)| id));
    let mut drones = Drones::default();
    sim.bodies_near(listener.centre, Vec2::splat(EARSHOT), |id| {
        let body = &sim.bodies()[id as usize];
        if body.is_on_foot() || body.role != Role::Player && body.state == State::Parked {
            return;
        }
        let is_own = own == Some(id);
        let its = [
            is_own.then(|| engine(sim, body)),
            (!is_own).then(|| passing(body)),
            hunter(sim, body),
            Some(tyres(sim, body)),
        ];
        let placed = listener.levels(body.position());
        for (loudest, drone) in drones.iter_mut().zip(its) {
            let drone = drone.map(|drone| Drone { levels: drone.levels * placed, ..drone }).unwrap_or_default();
            if drone.levels.length_squared() > loudest.levels.length_squared() {
                *loudest = drone;
            }
        }
    });
    drones
}

fn engine(sim: &Sim, car: &Body) -> Drone {
    let share = car.chassis.velocity.length() / sim.profile_of(car).max_speed;
    let pitch = between(ENGINE_PITCH, share);
    // A four-stroke fires once in four turns of this note.
    Drone { levels: Vec2::splat(between(ENGINE_LEVEL, share)), pitch, throb: pitch / 4.0 }
}

fn passing(car: &Body) -> Drone {
    let share = (car.chassis.velocity.length() / FAST).min(1.0);
    Drone { levels: Vec2::splat(PASSING_LEVEL * share), pitch: PASSING_PITCH * (1.0 + share) / 2.0, throb: 0.0 }
}

fn hunter(sim: &Sim, car: &Body) -> Option<Drone> {
    let is_hunting = matches!(car.state, State::Hunting | State::Searching) && sim.profile_of(car).goes_for_player();
    let (_, player) = sim.player().filter(|_| is_hunting)?;
    let nearness = 1.0 - car.position().distance(player.position()) / sim.profile_of(car).sight_range.max(1.0);
    let [level, pitch, throb] = [HUNTER_LEVEL, HUNTER_PITCH, HUNTER_THROB].map(|range| between(range, nearness));
    Some(Drone { levels: Vec2::splat(level), pitch, throb })
}

fn tyres(sim: &Sim, car: &Body) -> Drone {
    let skid = skid_strength(sim, car);
    Drone { levels: Vec2::splat(TYRE_LEVEL * skid), pitch: between(TYRE_PITCH, skid), throb: TYRE_FLUTTER }
}
