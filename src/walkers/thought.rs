//! One thought of one walker: aim, go round groups, mind the traffic, and mind the others.

use glam::Vec2;

use super::{
    Group, Other, Scene, Walker,
    aims::Aim,
    avoidance::{self, Edge, Neighbour, Preference},
    census::Census,
    charts::Charts,
    company::Roll,
    footways::Districts,
    kerb::{Caution, Habit, Kerb},
    lookout::LOOKOUT,
    manners::{Encounter, Person},
    mind::{Mind, Stance},
    others::Watch,
    turns::Turns,
    walker::{Drive, FULLY_RESTED},
    ways::Solids,
};
use crate::{
    drivers::{Behaviour, State},
    steering::{NeighbourGrid, Shape},
};

/// Seconds between thoughts, with something to mind, without, and at rest.
pub(super) const ALERT: f32 = 0.1;
pub(super) const CALM: f32 = 0.4;
const DROWSY: f32 = 0.8;
/// A walker thinks at least once for every so many radii that it walks.
const RADII_PER_THOUGHT: f32 = 3.0;
/// The most radians by which it bears right in the face of a stream.
const VEER: f32 = 0.4;
/// It goes straight again once its gait is off by less than this share of its speed.
const STRAIGHT_ENOUGH: f32 = 0.05;

/// All that a thought reads. None of it changes while walkers think, so their order and their threads do not matter.
pub(super) struct World<'a> {
    pub scene: &'a Scene<'a>,
    pub groups: &'a [Group],
    pub walkers: &'a [Walker],
    pub stances: &'a [Stance],
    pub census: &'a Census,
    /// Of the walkers.
    pub grid: &'a NeighbourGrid,
    pub watch: &'a Watch,
    pub roll: &'a Roll,
    pub charts: &'a Charts,
    pub districts: Option<&'a Districts>,
    pub turns: &'a Turns,
}

impl<'a> World<'a> {
    pub fn solids(&self) -> Option<&Solids> {
        self.charts.solids()
    }

    /// Calls `visit` with each walker that may be within `reach` metres of `place`.
    #[inline]
    pub fn people_near(&self, place: Vec2, reach: f32, mut visit: impl FnMut(Person<'a>)) {
        self.grid.near(place, Vec2::splat(reach), |index| {
            if let Some(walker) = self.walkers.get(index) {
                let radius = self.groups[usize::from(walker.group)].radius;
                visit(Person {
                    walker,
                    stance: &self.stances[index],
                    radius,
                    gathering: self.census.gatherings[index],
                });
            }
        });
    }
}

/// Memory that thoughts reuse.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    pub people: Vec<Person<'a>>,
    pub bodies: Vec<&'a Other<'a>>,
    pub neighbours: Vec<Neighbour>,
    pub walls: Vec<Shape>,
    pub edges: Vec<Edge>,
}

/// What comes of a thought.
pub(super) struct Decision {
    pub stance: Stance,
    pub drive: Drive,
    pub state: State,
    pub goes_first: bool,
}

/// One walker, thinking.
pub(super) struct Thinker<'a> {
    pub world: &'a World<'a>,
    pub walker: &'a Walker,
    pub group: &'a Group,
    pub stance: &'a Stance,
    pub gathering: f32,
}

impl<'a> Thinker<'a> {
    pub fn think(&self, mind: &mut Mind, scratch: &mut Scratch<'a>) -> Decision {
        let (walker, radius) = (self.walker, self.group.radius);
        let speed = self.group.speed * mind.stroll.as_ref().map_or(1.0, |stroll| stroll.pace);
        let aim = self.aim(mind, speed);
        let mut decision = Decision {
            stance: Stance {
                wanted: aim.wish,
                course: aim.wish.normalize_or_zero(),
                speed,
                behaviour: aim.behaviour,
                ..Stance::default()
            },
            drive: Drive::Steered,
            state: walker.plain_state(aim.wish == Vec2::ZERO),
            goes_first: false,
        };
        let is_alert = self.group.give_way && self.mind_others(&aim, mind, &mut decision, scratch);

        let wanted = decision.stance.wanted;
        let is_on_course = walker.drive == Drive::Straight
            || walker.gait.distance(wanted) < STRAIGHT_ENOUGH * speed
            || walker.way_left() < speed * CALM;
        if aim.is_straight && wanted == aim.wish && is_on_course {
            decision.drive = Drive::Straight;
        }
        let to_corner = mind.way.corner().map_or(f32::MAX, |corner| corner.distance(walker.position) / 2.0);
        let is_turning = !aim.is_straight && aim.place.is_none() || aim.is_straight && decision.drive == Drive::Steered;
        let longest = if is_alert || is_turning || mind.is_lost { ALERT } else { CALM };
        mind.interval = longest.min(to_corner.clamp(radius / 2.0, RADII_PER_THOUGHT * radius) / speed.max(1e-6));
        if !is_alert && walker.rested > 0.0 && decision.stance.is_settled {
            mind.interval = DROWSY;
        }
        decision
    }

    pub fn person(&self) -> Person<'a> {
        Person { walker: self.walker, stance: self.stance, radius: self.group.radius, gathering: self.gathering }
    }

    /// What is left of its wish once it has gone round those who stand and minded the traffic, and whether that needs watching.
    fn mind_groups_and_cars(
        &self,
        aim: &Aim,
        mind: &mut Mind,
        decision: &mut Decision,
        scratch: &mut Scratch<'a>,
    ) -> (Vec2, bool) {
        let (world, walker, stance) = (self.world, self.walker, &mut decision.stance);
        let mut wish = aim.wish;
        if let Some(place) = self.skirt(aim, mind, scratch) {
            (wish, stance.behaviour) =
                ((place - walker.position).normalize_or_zero() * wish.length(), Behaviour::Avoid);
        }
        let mut caution = Caution { wish, kerb: Kerb::Away, reaction: None, is_watchful: false };
        if !world.scene.others.is_empty() || mind.stroll.is_some() {
            let habit = match &mind.stroll {
                _ if aim.behaviour == Behaviour::Flee => Habit::Bolts,
                Some(stroll) if stroll.is_jaywalker => Habit::Jaywalks,
                _ => Habit::Waits,
            };
            caution = self.mind_traffic(wish, stance.speed, habit, &mut scratch.edges);
        }
        (wish, stance.kerb) = (caution.wish, caution.kerb);
        if let Some((state, car)) = caution.reaction {
            (decision.state, stance.waits_for) = (state, car);
            stance.behaviour = match state {
                State::Crossing => stance.behaviour,
                State::Dodging => Behaviour::Dodge,
                State::Red => Behaviour::ObeyLights,
                _ => Behaviour::GiveWay,
            };
        }
        (wish, caution.is_watchful)
    }

    /// Bends the `decision` round everything that moves, and says whether any of that needs watching.
    fn mind_others(&self, aim: &Aim, mind: &mut Mind, decision: &mut Decision, scratch: &mut Scratch<'a>) -> bool {
        let (world, walker, radius) = (self.world, self.walker, self.group.radius);
        let is_by_a_wall = self.look_around(aim, mind, decision.stance.speed, scratch);
        let wall_edges = scratch.edges.len();

        let (wish, is_watchful) = self.mind_groups_and_cars(aim, mind, decision, scratch);
        let Scratch { people, bodies, neighbours, edges, .. } = scratch;
        let stance = &mut decision.stance;
        if decision.state == State::Dodging {
            (stance.wanted, decision.goes_first) = (wish, true);
            return true;
        }

        let beyond = mind.goal.map(|goal| mind.way.place_beyond(walker.position, LOOKOUT * radius, goal));
        stance.onward = beyond.map_or(stance.course, |place| (place - walker.position).normalize_or_zero());
        let next = mind.way.corner().or(mind.goal).unwrap_or(walker.position);
        stance.next = (next, mind.goal.map_or(0.0, |goal| mind.way.length(next, goal)));
        let Stance { kerb, speed, course, onward, next, .. } = *stance;
        let me = Person { stance: &Stance { kerb, speed, course, onward, next, ..*self.stance }, ..self.person() };
        let encounter = Encounter { me, wish, sees_target: aim.is_straight };
        encounter.keep_count(people, &mut mind.standoff, world.scene.clock.time(), mind.interval);
        let verdict = encounter.judge(people, &mind.standoff, neighbours);
        let has_bodies_near = self.add_bodies(wish, bodies, neighbours, edges);
        stance.veer = if verdict.is_settled { 0.0 } else { encounter.veer(people) };
        let is_open = |wish: Vec2| avoidance::slide(wish, edges) == wish;
        let round_the_rim = (verdict.is_settled && walker.rested < FULLY_RESTED)
            .then(|| encounter.way_round_the_rim(people, is_open))
            .flatten();
        let wish = round_the_rim.unwrap_or(wish);
        let wish = if wall_edges > 0 { wish * encounter.headway(people) } else { wish };
        let wish = match stance.veer {
            0.0 => avoidance::slide(wish, &edges[wall_edges..]),
            veer => avoidance::slide(Vec2::from_angle(-VEER * veer).rotate(wish), edges),
        };
        let preference =
            Preference { wish, last: self.stance.wanted, speed: stance.speed, keeps_right: verdict.keeps_right };
        stance.wanted = avoidance::choose(&preference, neighbours, edges);
        (stance.claim, stance.is_settled, decision.goes_first) =
            (verdict.claim, verdict.is_settled, verdict.goes_first);
        stance.is_wedged = verdict.is_wedged;
        if let Some((id, claim)) = verdict.gives_way_to.filter(|_| stance.wanted != wish) {
            (stance.makes_way, stance.claim, stance.waits_for) = (true, claim.passed_on(), Some(id));
            (decision.state, stance.behaviour) = (State::Yielding, Behaviour::GiveWay);
        } else if stance.wanted != wish {
            stance.behaviour = Behaviour::Avoid;
        }
        if decision.state == State::Queueing || stance.wanted.length() < wish.length() / 2.0 && !stance.makes_way {
            (decision.state, stance.waits_for) = (State::Queueing, verdict.is_behind);
        }
        let is_in_traffic = matches!(stance.kerb, Kerb::Waiting { .. }) || is_watchful || has_bodies_near;
        let is_a_worry = |other: &Neighbour| {
            let could_close = (stance.speed + other.velocity.length()) * CALM;
            other.offset.length() < other.reach + could_close || other.danger(wish) > 0.0
        };
        neighbours.iter().any(is_a_worry)
            || stance.veer > 0.0
            || is_in_traffic
            || round_the_rim.is_some()
            || !stance.is_settled
                && (is_by_a_wall || mind.standoff.stuck_for > 0.0 || stance.behaviour == Behaviour::Avoid)
    }
}
