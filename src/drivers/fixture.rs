//! A made-up scene for testing one rule: a car at the origin that drives east, in the right-hand lane of a long street.

use glam::Vec2;

use super::{
    Clock, Profile, Scratch, Seen, Signal, Sort, Surroundings,
    course::Course,
    scene::Scene,
    signal::{Claim, Ticket},
    way::Way,
};
use crate::{
    map::{Ground, parse_tiles},
    roads::{Pose, Town},
    steering::Shape,
};

/// Where the origin of a test is in its town, in metres.
const ORIGIN: Vec2 = Vec2::new(50.0, -12.5);

pub(super) struct Fixture {
    profile: Profile,
    town: Town,
    /// By id; the first is the car under test.
    bodies: Vec<Seen>,
    signals: Vec<Option<Signal>>,
}

impl Surroundings for Fixture {
    fn town(&self) -> &Town {
        &self.town
    }
    fn bodies_near(&self, _: Vec2, _: Vec2, found: &mut Vec<Seen>) {
        found.extend(&self.bodies);
    }
    fn signal(&self, id: u32) -> Option<&Signal> {
        self.signals.get(id as usize)?.as_ref()
    }
    fn player(&self) -> Option<&Seen> {
        self.bodies.iter().find(|body| body.is_player)
    }
}

impl Fixture {
    pub fn new(profile: Profile, speed: f32) -> Self {
        let rows = [",", ".", ","].map(|tile| tile.repeat(60)).join("\n");
        let town = Town::new(Ground::new(parse_tiles(&rows, 10.0).expect("the street is drawn correctly"), Vec::new()));
        Self { profile, town, bodies: Vec::new(), signals: Vec::new() }.with_car(Vec2::ZERO, Vec2::X, speed)
    }

    fn with(mut self, sort: Sort, is_player: bool, shape: Shape, velocity: Vec2) -> Self {
        let shape = Shape { centre: ORIGIN + shape.centre, ..shape };
        self.bodies.push(Seen { id: self.bodies.len() as u32, sort, is_player, shape, velocity });
        self.signals.push((sort == Sort::Car).then(|| Signal { is_careful: true, velocity, ..Signal::default() }));
        self
    }

    pub fn with_car(self, place: Vec2, axis: Vec2, speed: f32) -> Self {
        self.with(Sort::Car, false, Shape::rectangle(place, axis, Profile::safe().size()), axis * speed)
    }

    pub fn with_person(self, place: Vec2, velocity: Vec2, is_player: bool) -> Self {
        self.with(Sort::Person, is_player, Shape::circle(place, 0.4), velocity)
    }

    pub fn with_obstacles(self, obstacles: &[Shape]) -> Self {
        obstacles.iter().fold(self, |fixture, &shape| fixture.with(Sort::Fixed, false, shape, Vec2::ZERO))
    }

    /// Gives the last car a claim on the next `metres` straight ahead, of which it has driven `progress`.
    pub fn claiming(mut self, ticket: u64, metres: f32, progress: f32) -> Self {
        let (last, mut way) = (self.bodies.len() - 1, Way::default());
        let Seen { id, shape, .. } = self.bodies[last];
        way.start(&shape);
        way.follow_arc(Pose { place: shape.centre, direction: shape.axis, bend: 0.0 }, metres);
        let claim = Claim { progress, ..Claim::new(Ticket::new(ticket, id), way.legs().iter().copied(), false) };
        self.signals[last].iter_mut().for_each(|signal| signal.claims[0] = Some(claim.clone()));
        self
    }

    /// Calls `test` once the car has looked 40 m along its lane.
    pub fn on_lane<T>(&self, test: impl FnOnce(&mut Course, &mut Scene<'_>) -> T) -> T {
        let (Scratch { near, way }, me) = (&mut Scratch::default(), &self.bodies[0]);
        let (clock, speed, is_careful) =
            (Clock { step: 100, dt: 1.0 / 60.0 }, me.forward_speed(), self.profile.gives_way);
        let mut scene = Scene {
            me,
            profile: &self.profile,
            world: self,
            town: &self.town,
            clock,
            elapsed: 0.1,
            speed,
            is_careful,
            near,
            way,
        };
        let spot = self.town.spots(ORIGIN).into_iter().find(|spot| spot.apart < 0.1).expect("the origin is in a lane");
        let mut course = Course::new(&self.town, spot.lane, spot.along);
        course.trace(&mut scene, 40.0);
        scene.look_along_way(10.0);
        test(&mut course, &mut scene)
    }

    pub fn ask<T>(&self, rule: impl FnOnce(&Scene<'_>) -> T) -> T {
        self.on_lane(|_, scene| rule(scene))
    }
}
