//! The components of a car.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use super::{Eased, Streets, fitting::Fitted};
use crate::{
    drivers::{Driver, Errand, Intent, Profile, State},
    motion::Mode,
};

/// A driver. Its entity faces along its local x axis, and must have no parent.
///
/// An entity without a solid collider gets one from the profile. With your own, forces are scaled to
/// the body's real mass, so that it still drives as it was tuned. A `whom` in a profile's
/// `behaviours` means the entities with that `Name`. Remove the component, and the body rolls on without a driver.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component)]
#[require(Transform, RigidBody::Dynamic, ExternalForce, Velocity, GravityScale(0.0), CarIntent, Eased, Fitted)]
pub struct Car {
    /// How it drives. Change it at any time.
    pub profile: Profile,
    /// Whether it is moved through `ExternalForce`, or by its `Transform` on a kinematic body. Change it at any time.
    pub mode: Mode,
    /// In pixels.
    route: Vec<Vec2>,
    looped: bool,
    /// Seconds at each place of the route.
    wait: f32,
    is_parked: bool,
    is_route_new: bool,
    pub(super) state: State,
    pub(super) sees_player: bool,
    /// In m/s, as of the last step.
    #[reflect(ignore)]
    pub(super) velocity: Vec2,
    #[reflect(ignore)]
    pub(super) driver: Option<Driver>,
    /// The edition of the streets that the driver knows.
    #[reflect(ignore)]
    pub(super) edition: u32,
}

impl Car {
    /// A car that wanders the roads.
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            mode: Mode::Force,
            route: Vec::new(),
            looped: false,
            wait: 0.0,
            is_parked: false,
            is_route_new: false,
            state: State::Parked,
            sees_player: false,
            velocity: Vec2::ZERO,
            driver: None,
            edition: 0,
        }
    }

    /// A car with a driver from the sandbox, who will make the same random choices here.
    pub(super) fn with_driver(profile: Profile, driver: &Driver, streets: &Streets) -> Self {
        Self {
            route: driver.errand().places.iter().map(|&place| place * streets.scale).collect(),
            looped: driver.errand().looped,
            wait: driver.wait(),
            is_parked: driver.is_parked(),
            driver: Some(driver.clone()),
            edition: streets.edition,
            ..Self::new(profile)
        }
    }

    /// The same in another [`mode`](Self::mode).
    pub fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Makes it start parked, until it is given a route.
    pub fn parked(self) -> Self {
        Self { is_parked: true, ..self }
    }

    /// Makes it stand for so many seconds at each place of its route, as a bus does.
    pub fn waiting(self, seconds: f32) -> Self {
        Self { wait: seconds, ..self }
    }

    /// Makes it drive to each pixel position in turn, and then park, or with `looped` start again.
    pub fn with_route(mut self, route: impl IntoIterator<Item = Vec2>, looped: bool) -> Self {
        self.set_route(route, looped);
        self
    }

    /// The same for a car that is under way. It first crosses any junction at which it has been given
    /// its turn. An empty route makes it wander.
    pub fn set_route(&mut self, route: impl IntoIterator<Item = Vec2>, looped: bool) {
        (self.route, self.looped) = (route.into_iter().collect(), looped);
        (self.is_parked, self.is_route_new) = (false, true);
    }

    /// What it is doing, for brake lights and sounds.
    pub fn state(&self) -> State {
        self.state
    }

    /// Whether the player is within its profile's sight, with no building between.
    pub fn sees_player(&self) -> bool {
        self.sees_player
    }

    /// Its mind, once it has taken a step: its plan, its intent and its laps.
    pub fn driver(&self) -> Option<&Driver> {
        self.driver.as_ref()
    }

    /// Gives it a driver who knows these streets and its route, and says whether that is a new one.
    pub(super) fn brief(&mut self, id: u32, streets: &Streets) -> bool {
        let is_route_new = std::mem::take(&mut self.is_route_new);
        let errand =
            || Errand { places: self.route.iter().map(|&place| place / streets.scale).collect(), looped: self.looped };
        match &mut self.driver {
            Some(driver) if self.edition == streets.edition => {
                if is_route_new {
                    driver.reroute(errand(), &streets.town);
                }
                false
            }
            _ => {
                let driver = Driver::new(streets.seed, id, errand()).waiting(self.wait);
                self.driver = Some(if self.is_parked { driver.parked() } else { driver });
                self.edition = streets.edition;
                true
            }
        }
    }
}

/// What a car is about to do, in metres. [`Decide`](super::Decide) writes it afresh in every step and
/// [`Apply`](super::Apply) carries it out, so a system between them has the last word.
///
/// ```
/// # use {bevy::prelude::*, jaywalk::plugin::*};
/// #[derive(Component)]
/// struct PulledOver;
///
/// fn hold(mut cars: Query<&mut CarIntent, With<PulledOver>>) {
///     cars.iter_mut().for_each(|mut intent| intent.hold());
/// }
/// App::new().add_systems(FixedUpdate, hold.after(Decide).before(Apply));
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct CarIntent(pub Intent);

impl CarIntent {
    /// Brakes along its way, and stands.
    pub fn hold(&mut self) {
        self.limit(0.0);
    }

    /// Goes no faster than `speed` m/s.
    pub fn limit(&mut self, speed: f32) {
        let speed = speed.max(0.0);
        if self.speed.abs() > speed {
            let eased = (self.speed - self.eased_off).clamp(-speed, speed);
            self.speed = speed.copysign(self.speed);
            self.eased_off = self.speed - eased;
        }
    }

    /// Drives from `position` straight at `target`, both in metres, at `speed` m/s, whatever is in the way.
    pub fn seek(&mut self, position: Vec2, target: Vec2, speed: f32) {
        self.0 = Intent { target, wish: (target - position).normalize_or_zero() * speed, speed, ..Intent::default() };
    }
}
