//! What a walker sees round it, and what of that it has to go round.

use glam::Vec2;

use super::{
    Other, Presence,
    aims::Aim,
    avoidance::{EDGE_TIME, Edge, Neighbour},
    caution::STANDING_CAR,
    census::Census,
    manners::Person,
    mind::Mind,
    skirting::{Skirter, Stander},
    thought::{Scratch, Thinker},
    ways::{gap_to, obstructs},
};
use crate::steering::{Crowding, Shape};

/// How far it looks for people, in radii: on its way, and when it can only queue or make way.
pub(super) const LOOKOUT: f32 = 14.0;
const ELBOW_ROOM: f32 = 3.0;
/// The room that it keeps from the side of a car, in radii. A car that pulls away swings its tail.
const CAR_BERTH: f32 = 1.0;
/// The gap, in radii, within which it keeps an eye on a car wherever that is going.
const CAR_WATCH: f32 = 4.0;
/// A wall hides someone if the line to them comes within this many radii of it.
const HIDING: f32 = 0.1;
/// Below this share of its speed a walker in one stream looks at who holds it up.
const CRAWLING: f32 = 0.25;

/// `other`, if it has stopped within `reach` metres of `place`.
#[inline]
fn stander(other: &Other<'_>, place: Vec2, reach: f32) -> Option<Stander> {
    let has_stopped = other.presence != Presence::Fixture && other.velocity.length() <= STANDING_CAR;
    (has_stopped && gap_to(place, &other.shape).0 < reach).then_some((other.id, other.shape))
}

impl<'a> Thinker<'a> {
    /// Fills `scratch` with the people, other bodies and walls round it, and says whether it is right by a wall.
    pub(super) fn look_around(&self, aim: &Aim, mind: &mut Mind, speed: f32, scratch: &mut Scratch<'a>) -> bool {
        let (Scratch { people, bodies, walls, edges, .. }, position, radius) =
            (scratch, self.walker.position, self.group.radius);
        let Census { is_one_stream, has_one_target, .. } = *self.world.census;
        let is_pressed = has_one_target && self.walker.crowding != Crowding::default();
        let is_hemmed_in = is_one_stream || is_pressed || self.stance.is_settled || aim.wish == Vec2::ZERO;
        let reach = radius * if is_hemmed_in { ELBOW_ROOM } else { LOOKOUT };
        bodies.clear();
        self.world.watch.bodies.near(self.world.scene.others, position, LOOKOUT * radius, |other| bodies.push(other));
        people.clear();
        let find = |people: &mut Vec<_>| {
            self.world.people_near(position, reach, |it| people.extend((it.walker.id != self.walker.id).then_some(it)));
        };
        let minds_people = !is_one_stream || self.walker.velocity.length() < CRAWLING * speed;
        if minds_people {
            find(people);
        }
        // Walls further off matter only if they may hide someone.
        let reach = if minds_people && people.is_empty() { reach.min(radius + speed * EDGE_TIME) } else { reach };
        walls.clear();
        if let Some(corners) = self.world.charts.corners(self.walker.group, mind.stroll.as_deref()) {
            mind.vicinity.firm_near(&corners.solids, position, reach, LOOKOUT * radius, walls);
        }
        edges.clear();
        edges.extend(walls.iter().filter_map(|wall| {
            let (distance, towards) = gap_to(position, wall);
            (distance > 0.0 && distance - radius < speed * EDGE_TIME)
                .then_some(Edge { towards, gap: distance - radius })
        }));
        if !minds_people && !edges.is_empty() {
            find(people);
        }
        people.retain(|it| !walls.iter().any(|wall| obstructs(wall, position, it.walker.position, HIDING * radius)));
        edges.iter().any(|edge| edge.gap < radius)
    }

    /// Calls `visit` with each car or person, other than a walker, that has stopped within `reach` metres of `place`.
    fn stopped_near(&self, place: Vec2, reach: f32, visit: &mut dyn FnMut(Stander)) {
        self.world.watch.bodies.near(self.world.scene.others, place, reach, |other| {
            stander(other, place, reach).into_iter().for_each(&mut *visit);
        });
    }

    fn is_taken(&self, place: Vec2) -> bool {
        let mut is_taken = false;
        self.stopped_near(place, 2.0 * self.group.radius, &mut |_| is_taken = true);
        is_taken
    }

    /// The place to make for instead, if a standing group or a stopped car is in the way.
    pub(super) fn skirt(
        &self,
        aim: &Aim,
        mind: &mut Mind,
        Scratch { people, bodies, .. }: &Scratch<'_>,
    ) -> Option<Vec2> {
        let (position, radius) = (self.walker.position, self.group.radius);
        let (place, goal) = aim.place.zip(mind.goal).filter(|_| !self.stance.is_settled)?;
        let side = std::mem::take(&mut mind.side);
        // People make way for one with a claim. Cars do not.
        let stands = |person: &Person<'_>| person.is_still() && !self.stance.claim.is_made();
        if bodies.is_empty() && !people.iter().any(stands) {
            return None;
        }
        // A bend that a car has stopped on is no place to make for.
        let is_bend = mind.way.corner() == Some(place);
        let place =
            if is_bend { mind.way.corners().find(|&corner| !self.is_taken(corner)).unwrap_or(goal) } else { place };
        let solids = self.corners(mind).map(|corners| &*corners.solids);
        let skirter = Skirter { position, radius, aim: place, stop: (goal, self.walker.stop_distance), solids };
        let standing = |person: &Person<'_>| (person.walker.id, Shape::circle(person.walker.position, person.radius));
        let mut first: Option<Stander> = None;
        let mut consider = |other: Stander| {
            let is_nearer = |known: Stander| gap_to(position, &other.1).0 < gap_to(position, &known.1).0;
            if first.is_none_or(is_nearer) && skirter.is_blocked_by(&other.1) {
                first = Some(other);
            }
        };
        people
            .iter()
            .filter(|person| stands(person) && !self.person().gathers_with(person))
            .map(standing)
            .chain(bodies.iter().filter_map(|other| stander(other, position, LOOKOUT * radius)))
            .for_each(&mut consider);
        let (place, side) = skirter.detour(first?, side, |shape, gap, visit| {
            self.stopped_near(shape.centre, shape.radius() + gap, visit);
            self.world.people_near(shape.centre, shape.radius() + gap, |person| {
                if stands(&person) && person.walker.id != self.walker.id {
                    visit(standing(&person));
                }
            });
        })?;
        mind.side = side;
        Some(place)
    }

    /// Adds people who are no walkers to the `neighbours`, and the sides of cars to the `edges`.
    /// It says whether any of them needs watching.
    pub(super) fn add_bodies(
        &self,
        wish: Vec2,
        bodies: &[&Other<'_>],
        neighbours: &mut Vec<Neighbour>,
        edges: &mut Vec<Edge>,
    ) -> bool {
        let (me, mut is_any) = (Shape::circle(self.walker.position, self.group.radius), false);
        let within = (CAR_WATCH * me.half.x).max(CAR_BERTH * me.half.x + self.group.speed * EDGE_TIME) + me.half.x;
        let is_near = |other: &Other<'_>| {
            other.shape.centre.distance_squared(me.centre) < (within + other.shape.half.element_sum()).powi(2)
        };
        for other in bodies.iter().filter(|other| other.presence == Presence::Person || is_near(other)) {
            let ((gap, towards), berth) = (me.gap(&other.shape), CAR_BERTH * me.half.x);
            is_any |= other.presence == Presence::Person
                || other.presence == Presence::Vehicle && gap < CAR_WATCH * me.half.x;
            match other.presence {
                Presence::Person if wish != Vec2::ZERO => {
                    let (offset, reach) = (other.shape.centre - me.centre, me.half.x + other.shape.half.x + berth);
                    neighbours.push(Neighbour { offset, velocity: other.velocity, reach, weight: 1.0 });
                }
                Presence::Vehicle if gap < berth + self.group.speed * EDGE_TIME => {
                    edges.push(Edge { towards, gap: gap - berth })
                }
                _ => {}
            }
        }
        is_any
    }
}
