//! The player: keys, a route to fall back on, and getting in and out.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Body, PlayerSetup, Role, Setup, Sim};
use crate::{
    drivers::{Behaviour, Intent, State},
    motion::Pedals,
    steering::Shape,
};

/// The size of the player on foot, in metres.
pub const PERSON_RADIUS: f32 = 0.4;
/// Metres from the van within which the player can get in.
const DOOR_REACH: f32 = 2.5;
/// The speed in m/s above which the player cannot get out.
const TOO_FAST_TO_LEAVE: f32 = 4.0;

/// The movement keys or stick, as held during one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    /// From -1 to 1: steers right, or walks east.
    pub right: f32,
    /// From -1 to 1: the throttle, or walks north.
    pub up: f32,
    /// The handbrake.
    pub handbrake: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Player {
    pub id: u32,
    pub walk_speed: f32,
    /// Seconds left in which hunters look away.
    pub spared_for: f32,
    /// Set while the player drives by hand.
    pub pedals: Option<Pedals>,
    /// Set while its driver has the wheel.
    pub on_autopilot: bool,
    wait: f32,
    places_reached: u32,
    /// Where the wheel is. It takes a moment to turn, which makes on-off keys steer smoothly.
    wheel: f32,
}

impl Sim {
    pub(super) fn add_player(&mut self, player: &PlayerSetup, setup: &Setup) {
        let (id, PlayerSetup { car, walk_speed, wait, .. }) = (self.bodies.len() as u32, player.clone());
        self.add_driven(Body::new(Role::Player, car.profile, car.mode, setup.player_outline(player), Vec2::ZERO), car);
        self.player = Some(Player {
            id,
            walk_speed,
            spared_for: 0.0,
            pedals: None,
            on_autopilot: false,
            wait,
            places_reached: 0,
            wheel: 0.0,
        });
    }

    /// The player's id and body.
    #[inline]
    pub fn player(&self) -> Option<(u32, &Body)> {
        self.player.as_ref().map(|player| (player.id, &self.bodies[player.id as usize]))
    }

    /// The van, while the player is out of it.
    pub fn empty_van(&self) -> Option<&Body> {
        self.bodies.last().filter(|body| body.role == Role::Van)
    }

    /// Seconds for which hunters still leave the player alone.
    pub fn player_spared_for(&self) -> f32 {
        self.player.as_ref().map_or(0.0, |player| player.spared_for)
    }

    /// Makes hunters leave the player alone for a while.
    pub fn spare_player(&mut self, seconds: f32) {
        self.player.iter_mut().for_each(|player| player.spared_for = seconds);
    }

    /// Turns the keys, or the lack of them, into the player's intent.
    pub(super) fn read_keys(&mut self, keys: Option<Keys>) {
        let (dt, time) = (self.clock().dt, self.time() as f32);
        let Some(player) = &mut self.player else { return };
        let (body, driver) = (&mut self.bodies[player.id as usize], &mut self.minds.drivers[player.id as usize]);
        player.spared_for = (player.spared_for - dt).max(0.0);
        let place = driver.errand().place(player.places_reached).filter(|_| keys.is_none() && time >= player.wait);
        let Keys { right, up, handbrake } = keys.unwrap_or_default();
        let stick = Vec2::new(right, up).clamp(Vec2::NEG_ONE, Vec2::ONE);
        (player.pedals, player.on_autopilot) = (None, place.is_some() && !body.is_on_foot());
        (body.behaviour, body.indicator) = (
            if keys.is_some() {
                Behaviour::Keys
            } else if place.is_some() {
                Behaviour::Arrive
            } else {
                Behaviour::Stand
            },
            None,
        );
        if body.is_on_foot() {
            let (target, share) = place
                .map_or((body.position() + stick * player.walk_speed, stick.length().min(1.0)), |place| (place, 1.0));
            player.places_reached +=
                u32::from(place.is_some_and(|place| place.distance(body.position()) < PERSON_RADIUS));
            body.intent = Intent {
                target,
                wish: target - body.position(),
                speed: player.walk_speed * share,
                ..Intent::default()
            };
            body.state = if share > 0.0 { State::Walking } else { State::Standing };
        } else if !player.on_autopilot {
            const FULL_LOCK_TIME: f32 = 0.16;
            let is_by_force = body.mode == crate::motion::Mode::Force;
            let reach = if is_by_force { dt / FULL_LOCK_TIME } else { 2.0 };
            player.wheel += (-stick.x - player.wheel).clamp(-reach, reach);
            let pedals = Pedals { throttle: stick.y, wheel: player.wheel, handbrake };
            (player.pedals, body.intent) = (Some(pedals), pedals.intent(&self.profiles[body.profile].1));
            body.state = match keys {
                None => State::Parked,
                Some(_) if handbrake => State::Sliding,
                Some(_) => State::Driving,
            };
            driver.leave_lane();
        }
    }

    /// Gets out of the van or into it. The error says why not, for the player to read.
    pub fn use_door(&mut self) -> Result<(), &'static str> {
        let Some((id, body)) = self.player().map(|(id, body)| (id as usize, body.clone())) else { return Ok(()) };
        if body.is_on_foot() {
            let van = self.empty_van().ok_or("There is no van here")?;
            if van.chassis.shape.gap(&body.chassis.shape).0 > DOOR_REACH {
                return Err("Walk up to the van to get in");
            }
            self.unseat(id);
            self.bodies.swap_remove(id);
            self.bodies[id].role = Role::Player;
        } else {
            if body.chassis.velocity.length() > TOO_FAST_TO_LEAVE {
                return Err("Slow down to get out");
            }
            let person = self.room_beside(&body.chassis.shape).ok_or("There is no room to get out")?;
            self.unseat(id);
            self.bodies[id] = Body::new(Role::Player, body.profile, body.mode, person, Vec2::ZERO);
            self.bodies.push(Body::new(Role::Van, body.profile, body.mode, body.chassis.shape, body.chassis.velocity));
        }
        self.index_bodies();
        Ok(())
    }

    /// A free spot to stand on, the kerb side first.
    fn room_beside(&self, van: &Shape) -> Option<Shape> {
        let spots = [Vec2::NEG_Y, Vec2::Y, Vec2::NEG_X, Vec2::X]
            .map(|side| van.point(side * (van.half + PERSON_RADIUS + 0.25)));
        spots.into_iter().map(|spot| Shape { axis: van.axis, ..Shape::circle(spot, PERSON_RADIUS) }).find(|person| {
            let mut is_free = self.town.ground.nearest_solid(person, 0.05).is_none();
            self.bodies_near(person.centre, person.half, |id| {
                is_free &= self.bodies[id as usize].chassis.shape.gap(person).0 > 0.05
            });
            is_free
        })
    }
}
