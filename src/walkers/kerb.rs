//! Stopping at the kerb, and getting out of the way of cars.

use glam::Vec2;

use super::{
    Presence,
    avoidance::{Edge, slide},
    caution::{Approach, BERTH, Footing},
    footways::is_footway,
    others::OtherIndex,
    strolling::road_ahead,
    thought::{CALM, Thinker},
};
use crate::{
    drivers::State,
    roads::{CrosswalkId, Light},
    steering::Shape,
};

/// Metres from the road at which a walker waits, and the seconds of walking that it needs to stop.
const KERB_GAP: f32 = 0.5;
const STOPPING_TIME: f32 = 0.3;
/// The most metres of road that it looks across.
pub(super) const WIDEST_ROAD: f32 = 40.0;
/// Seconds of its own walk over which it minds cars, away from a kerb.
const GLANCE: f32 = 1.2;
/// Seconds after which one who waits for a gap right across makes do with one in the nearest lane.
const PATIENCE: f64 = 15.0;
const NEAREST_LANE: f32 = 5.0;

/// The sides on which a tile can have a kerb.
const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// Where a walker is with crossing a road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kerb {
    /// It is not about to.
    Away,
    /// At the kerb, since this time, perhaps asking for a crosswalk.
    Waiting { since: f64, asks_for: Option<CrosswalkId> },
    /// On the road, perhaps by a crosswalk.
    Crossing { by: Option<CrosswalkId> },
}

/// How a walker takes to a road.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Habit {
    /// It waits for its turn or a gap, and for the light.
    Waits,
    /// It takes a gap against the light too.
    Jaywalks,
    /// It is fleeing, and minds only a car that is upon it.
    Bolts,
}

/// What traffic leaves of a walker's wish.
pub(super) struct Caution {
    /// In m/s.
    pub wish: Vec2,
    pub kerb: Kerb,
    /// What it is doing on account of traffic, and the id of the car.
    pub reaction: Option<(State, Option<u32>)>,
    /// A kerb or a car is near enough to need another look soon.
    pub is_watchful: bool,
}

impl Thinker<'_> {
    /// Calls `visit` with each moving car that may come within `reach` metres of the walker.
    fn approaches(&self, cars: &OtherIndex, reach: f32, mut visit: impl FnMut(u32, &Shape, Approach<'_>)) {
        let (position, radius) = (self.walker.position, self.group.radius);
        cars.near(self.world.scene.others, position, reach, |car| {
            // Most cars pass far to one side.
            let aside = car.velocity.perp_dot(position - car.shape.centre);
            let within = reach + radius + BERTH + car.shape.half.element_sum();
            if aside * aside < within * within * car.velocity.length_squared()
                && car.presence == Presence::Vehicle
                && let Some(approach) = Approach::of(car, position, radius)
            {
                visit(car.id, &car.shape, approach);
            }
        });
    }

    /// Bends `wish` to the traffic, and adds the paths of cars to `edges`.
    pub(super) fn mind_traffic(&self, wish: Vec2, speed: f32, habit: Habit, edges: &mut Vec<Edge>) -> Caution {
        let (position, ground) = (self.walker.position, &self.world.scene.town.ground);
        let mut caution = self.at_the_kerb(wish, habit);
        // Until it may cross, it does not step off the kerb to make way for anybody.
        let is_road = |side: &Vec2| ground.tiles.at(position + *side * (self.group.radius + KERB_GAP)).is_road();
        if matches!(caution.kerb, Kerb::Waiting { .. }) {
            edges.extend(SIDES.into_iter().filter(is_road).map(|towards| Edge { towards, gap: 0.0 }));
        }
        let has_right_of_way = matches!(caution.kerb, Kerb::Crossing { by: Some(_) });
        let (is_on_road, mut soonest) = (ground.tiles.at(position).is_road(), None::<(Vec2, f32, u32)>);
        let has_room = |leap: Vec2| {
            self.world.solids().is_none_or(|solids| solids.is_clear(position, position + leap, self.group.radius))
        };
        let cars = if is_on_road || caution.kerb != Kerb::Away {
            &self.world.watch.from_road
        } else {
            &self.world.watch.from_pavement
        };
        self.approaches(cars, self.group.radius + speed * GLANCE, |id, car, approach| {
            let is_off_road = !is_on_road && ground.tiles.at(car.centre).is_road();
            caution.is_watchful |= !is_off_road || approach.edge().is_none_or(|edge| edge.gap < 0.0);
            if let Some((velocity, seconds)) =
                approach.escape(caution.wish, Footing { speed, is_off_road, has_right_of_way }, has_room)
            {
                soonest = soonest.filter(|known| known.1 <= seconds).or(Some((velocity, seconds, id)));
            } else if let Some(edge) = approach.edge().filter(|_| !is_off_road || caution.kerb != Kerb::Away)
                && approach.forbids(edge.towards * speed, GLANCE, has_right_of_way && !approach.is_along(wish))
            {
                let slid = slide(caution.wish, &[edge]);
                if slid.length() < caution.wish.length() / 2.0 {
                    caution.reaction = Some((State::Waiting, Some(id)));
                }
                caution.wish = slid;
                edges.push(edge);
            }
        });
        if let Some((velocity, _, id)) = soonest {
            (caution.wish, caution.reaction) = (velocity, Some((State::Dodging, Some(id))));
        }
        caution
    }

    /// Stops one who is about to step onto a road, until it is its turn and no car is too near.
    fn at_the_kerb(&self, wish: Vec2, habit: Habit) -> Caution {
        let (world, position, (course, speed)) = (self.world, self.walker.position, wish.normalize_and_length());
        let (tiles, now) = (&world.scene.town.ground.tiles, world.scene.clock.time());
        let known = match self.stance.kerb {
            Kerb::Waiting { asks_for: known, .. } | Kerb::Crossing { by: known } => known,
            Kerb::Away => None,
        };
        let crosswalks = world.scene.town.crosswalks();
        let crosswalk_at = |place| known.filter(|&id| crosswalks.get(id).holds(place)).or_else(|| crosswalks.at(place));
        let next_step = position + course * (self.group.radius + KERB_GAP + speed * STOPPING_TIME);
        let is_watchful = tiles.at(next_step + wish * CALM).is_road() != tiles.at(position).is_road();
        let goes = |kerb| Caution {
            is_watchful,
            wish,
            kerb,
            reaction: (kerb != Kerb::Away && speed > 0.0).then_some((State::Crossing, None)),
        };
        // One who has stopped for good on a crosswalk is not crossing it.
        if speed == 0.0 {
            return goes(Kerb::Away);
        }
        let (is_on_road, has_set_out) =
            (tiles.at(position).is_road(), matches!(self.stance.kerb, Kerb::Crossing { .. }));
        // One who has only been jostled off the kerb steps back.
        let is_kerb = |back: &Vec2| is_footway(tiles.at(position + *back * (self.group.radius + KERB_GAP)));
        let back = SIDES.into_iter().filter(|_| is_on_road && !has_set_out).find(is_kerb);
        if is_on_road && back.is_none() {
            return goes(Kerb::Crossing { by: crosswalk_at(position) });
        }
        if habit == Habit::Bolts || !tiles.at(next_step).is_road() {
            return goes(Kerb::Away);
        }
        let crosswalk = crosswalk_at(next_step);
        let since = match self.stance.kerb {
            Kerb::Crossing { by: None } if crosswalk.is_none() => return goes(self.stance.kerb),
            Kerb::Waiting { since, .. } => since,
            _ => now,
        };
        let has_green = crosswalk
            .and_then(|id| world.scene.lights.shown_to_walkers(crosswalks.get(id), now))
            .is_none_or(|light| light == Light::Green);
        let has_turn = has_green && crosswalk.is_some_and(|crosswalk| world.turns.is_open(crosswalk));
        let far_side = road_ahead(tiles, position, course, WIDEST_ROAD).map_or(NEAREST_LANE, |road| road.end);
        let metres = if now - since > PATIENCE && crosswalk.is_none() { far_side.min(NEAREST_LANE) } else { far_side };
        let mut threat = None;
        self.approaches(&world.watch.from_road, metres, |id, _, approach| {
            threat = threat.or(approach.forbids(wish, metres / speed, has_turn).then_some(id));
        });
        if threat.is_none() && (has_turn || crosswalk.is_none() || habit == Habit::Jaywalks && !has_green) {
            return goes(Kerb::Crossing { by: crosswalk });
        }
        let kerb = Kerb::Waiting { since, asks_for: crosswalk.filter(|_| has_green) };
        Caution {
            is_watchful,
            wish: back.unwrap_or_default() * speed,
            kerb,
            reaction: Some((if has_green { State::Waiting } else { State::Red }, threat)),
        }
    }
}
