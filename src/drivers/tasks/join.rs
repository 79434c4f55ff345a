//! Working out, from where a car is, what it should do: which lane to take, and how to get onto it.

use glam::Vec2;

use super::transition::{Aim, Goal, Transition};
use crate::{
    drivers::{Sort, course::Course, itinerary::Dislike, jams, mind::Mind, scene::Scene},
    roads::LaneId,
    steering::Shape,
};

/// Metres within which lanes are sought, one after the other.
const REACHES: [f32; 3] = [12.0, 50.0, 200.0];
/// Radians from a lane's direction within which a car is lined up, and within which it can still steer onto it.
const LINED_UP: f32 = 0.4;
pub(super) const SHARPEST_STEER: f32 = 1.25;
/// Turning radii that a car would rather manoeuvre than take a lane that it has given up, one that
/// leads further into a dead end, one in a jammed street, and one in which something stands.
const UNWANTED: f32 = 12.0;
const INWARDS: f32 = 4.0;
const JAMMED: f32 = 8.0;
const OBSTRUCTED: f32 = 0.8;
/// Metres of manoeuvring that a metre of route is worth.
const PER_ROUTE_METRE: f32 = 0.15;
/// The ease with which lanes are compared.
const SOME_EASE: f32 = 0.3;
/// The most lanes that a manoeuvre chooses between.
const MOST_CHOICES: usize = 6;

/// A lane that the car could take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    lane: LaneId,
    /// Metres along it and to its left at which the car is.
    at: Vec2,
    /// Metres of effort for taking it, beyond those for the best.
    toll: f32,
}

impl Choice {
    /// Whether it is not one that a car of this turning `radius` has given up. The best always is.
    pub fn is_welcome(&self, radius: f32) -> bool {
        self.toll <= INWARDS * radius
    }

    pub fn without_toll(self) -> Self {
        Self { toll: 0.0, ..self }
    }

    /// Metres of manoeuvring that a car at `shape` still needs to drive off along it. At an `ease`
    /// of 1 the middle of the road is good enough, and at 0 only the lane itself is.
    pub fn effort(&self, scene: &Scene<'_>, shape: &Shape, ease: f32) -> f32 {
        let (line, radius) = (scene.town.streets.lane(self.lane), scene.profile.turning_radius);
        let at = line.locate(shape.centre, self.at.x);
        let too_late = (at.x - line.length()).max(0.0);
        // In a junction it has the way to the lane's start in which to get across.
        let aside = (at.y.abs() - ease * (radius + (-at.x).max(0.0)) / 2.0).max(0.0);
        let askew = line.at(at.x + radius / 2.0).direction.angle_to(shape.axis).abs();
        (askew - LINED_UP * ease.sqrt()).max(0.0) * radius + aside + too_late + self.toll
    }
}

/// Metres of turning that `shape` needs to face along `direction`.
pub(super) fn off_course(shape: &Shape, direction: Vec2, radius: f32) -> f32 {
    (direction.angle_to(shape.axis).abs() - LINED_UP).max(0.0) * radius
}

/// The extra metres of effort for driving off from a shape in a direction, for a car that has been
/// `lost_for` so many seconds. It is no way out if something stands there that is not simply queueing.
pub(super) fn obstruction(scene: &mut Scene<'_>, lost_for: f32) -> impl Fn(&Shape, Vec2) -> f32 + use<> {
    /// Turning radii for which the way must be clear, and the cosine within which a car queues in it.
    const CLEAR_FOR: f32 = 2.5;
    const QUEUEING: f32 = 0.8;
    /// Seconds of getting nowhere after which it counts for as much again, in a junction, where there are other ways.
    const WARIER_EVERY: f32 = 4.0;
    let radius = scene.profile.turning_radius;
    scene.look_around((CLEAR_FOR + 1.0) * radius);
    let standing = scene.near.iter().filter(|other| other.sort == Sort::Car && other.is_standing());
    let waits_for_me = |other| scene.signal_of(other).is_some_and(|signal| signal.waits_for == Some(scene.me.id));
    let standing: Vec<_> = standing.map(|other| (other.shape, waits_for_me(other))).collect();
    let is_in_junction = lost_for > 0.0 && scene.town.streets.junction_at(scene.me.shape.centre, 0.0).is_some();
    let effort = OBSTRUCTED * radius * (1.0 + f32::from(is_in_junction) * lost_for / WARIER_EVERY);
    move |shape, direction| {
        let ghost = Shape { axis: direction, ..shape.grown(crate::drivers::scene::SIDE_MARGIN) };
        let blocks = |(other, waits_for_me): &(Shape, bool)| {
            (*waits_for_me || other.axis.dot(direction) < QUEUEING)
                && (other.centre - shape.centre).dot(direction) > 0.0
                && ghost.sweep(CLEAR_FOR * radius, other).is_some()
        };
        f32::from(standing.iter().any(blocks)) * effort
    }
}

/// The lanes that the car could take from here, the easiest first.
pub(super) fn choices(scene: &Scene<'_>, mind: &Mind) -> Vec<Choice> {
    let (me, streets, radius) = (&scene.me.shape, &scene.town.streets, scene.profile.turning_radius);
    let junction = streets.junction_at(me.centre, scene.profile.width);
    let choice = |lane: LaneId| {
        let (line, road) = (streets.lane(lane), streets.road(lane.road));
        let at = line.nearest(me.centre);
        let is_abreast = at.x < line.length() - 0.1 && (at.x > -radius || junction == Some(road.from));
        let leads_inwards = streets.leads_inwards(lane.road);
        let is_unwanted = mind.bound_for.is_some_and(|bound| bound.road != lane.road)
            || mind.itinerary.shuns(scene, lane.road).is_some_and(|it| it.dislike == Dislike::Utter);
        let is_in_trouble = mind.progress.tries > 0 || at.x < 0.0;
        let toll = f32::from(is_unwanted || !road.is_on_circuit) * UNWANTED
            + if at.x < 0.0 && mind.itinerary.wanders() { jams::share_jammed(scene, lane.road) * JAMMED } else { 0.0 }
            + f32::from(leads_inwards && is_in_trouble && mind.itinerary.wanders()) * INWARDS;
        (is_abreast && scene.world.in_sight(me.centre, line.at(at.x.max(0.0)).place)).then_some(Choice {
            lane,
            at,
            toll: toll * radius,
        })
    };
    let within = |reach: f32| {
        let mut roads: Vec<_> = streets
            .roads_near(me.centre, reach)
            .chain(junction.into_iter().flat_map(|it| streets.junction(it).exits.clone()))
            .collect();
        roads.sort_unstable();
        roads.dedup();
        Some(roads.into_iter().flat_map(|road| streets.lanes_of(road)).filter_map(choice).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    let mut choices = REACHES.into_iter().find_map(within).unwrap_or_default();
    let easiest_first =
        |choices: &mut Vec<Choice>| choices.sort_by_cached_key(|choice| choice.effort(scene, me, SOME_EASE).to_bits());
    easiest_first(&mut choices);
    choices.truncate(MOST_CHOICES);
    if let Some(place) = mind.itinerary.next_place() {
        // No route is shorter than the straight line, so most lanes need not be routed at all.
        let mut least = f32::MAX;
        choices.retain_mut(|choice| {
            let effort = choice.effort(scene, me, SOME_EASE);
            if effort + PER_ROUTE_METRE * place.distance(me.centre) > least {
                return false;
            }
            let metres = mind.itinerary.metres_to_go(scene, choice.lane.road, choice.at.x);
            let toll = metres.map_or(UNWANTED * radius, |metres| PER_ROUTE_METRE * metres);
            (choice.toll, least) = (choice.toll + toll, least.min(effort + toll));
            true
        });
        easiest_first(&mut choices);
    }
    let least = choices.iter().map(|choice| choice.toll).fold(f32::MAX, f32::min);
    choices.iter_mut().for_each(|choice| choice.toll -= least);
    choices
}

/// What to do from here.
pub(super) fn find_way(scene: &mut Scene<'_>, mind: &mut Mind) -> Transition {
    let (me, town) = (scene.me.shape, scene.town);
    let (tiles, tile) = (&town.ground.tiles, town.ground.tiles.tile_at(me.centre));
    let Some(road) = town.nodes.nearest_road(tile) else {
        return Transition::Roam(if mind.itinerary.wanders() { Aim::Nothing } else { Aim::Place });
    };
    if goes_directly(scene, mind) {
        return Transition::Roam(Aim::Place);
    }
    if let Some(transition) = scene.profile.keeps_lane.then(|| take_lane(scene, mind)).flatten() {
        return transition;
    }
    if tiles.centre(road).distance(me.centre) < tiles.tile_size().max(scene.profile.length) {
        return Transition::Roam(Aim::Nodes);
    }
    // As far along the way back to the road as it can see.
    let way_back = std::iter::successors(town.nodes.way_back(tile), |&tile| town.nodes.way_back(tile))
        .map(|tile| tiles.centre(tile));
    Transition::Roam(Aim::Road(
        way_back.take_while(|&place| tiles.in_sight(me.centre, place)).last().unwrap_or(tiles.centre(road)),
    ))
}

/// Whether the next place of the route is better reached straight than by any lane.
fn goes_directly(scene: &Scene<'_>, mind: &Mind) -> bool {
    /// Turning radii within which it is simply near.
    const NEAR: f32 = 2.5;
    let Some(place) = mind.itinerary.next_place().filter(|&place| scene.world.in_sight(scene.me.shape.centre, place))
    else {
        return false;
    };
    let (town, distance) = (scene.town, place.distance(scene.me.shape.centre));
    let is_remote = || {
        town.spots(place).iter().all(|spot| spot.apart > 2.0 * town.rules.lane_width + scene.profile.acceptance_radius)
    };
    let is_open_space =
        || town.ground.tiles.at(place).is_road() && town.streets.junction_at(place, 0.0).is_none() && is_remote();
    let is_straight_ahead = scene.bearing(place).abs() < LINED_UP && distance > scene.profile.length;
    mind.itinerary.is_on_last_leg() && distance < NEAR * scene.profile.turning_radius && !is_straight_ahead
        || scene.profile.keeps_lane && is_open_space()
}

/// How to get onto the best lane in sight, if there is one.
pub(super) fn take_lane(scene: &mut Scene<'_>, mind: &mut Mind) -> Option<Transition> {
    /// Lane widths beyond which a lane has to be driven to.
    const FAR: f32 = 1.5;
    /// Metres by which the way onto a lane must miss the walls.
    const WALL_GAP: f32 = 0.15;
    if mind.progress.tries > 4 {
        mind.bound_for = None;
    }
    let (me, streets, radius) = (scene.me.shape, &scene.town.streets, scene.profile.turning_radius);
    let obstructed = obstruction(scene, mind.progress.lost_for);
    let effort = |choice: &Choice| {
        choice.effort(scene, &me, SOME_EASE) + obstructed(&me, streets.lane(choice.lane).at(choice.at.x).direction)
    };
    let Choice { lane, at, .. } = choices(scene, mind).into_iter().min_by(|a, b| effort(a).total_cmp(&effort(b)))?;
    let line = streets.lane(lane);
    if at.y.abs() > FAR * streets.road(lane.road).lane_width.max(radius) {
        return Some(Transition::Roam(Aim::Road(line.at((at.x + at.y.abs() / 2.0).clamp(0.0, line.length())).place)));
    }
    Course::new(scene.town, lane, at.x).trace(scene, (2.0 * radius).max(-at.x).min(line.length() - at.x));
    let can_steer =
        line.at(at.x).direction.dot(me.axis) > SHARPEST_STEER.cos() && scene.wall_on_way(WALL_GAP).is_none();
    Some(if can_steer { Transition::Cruise(lane, at.x) } else { Transition::Manoeuvre(Goal::LineUp, None) })
}
