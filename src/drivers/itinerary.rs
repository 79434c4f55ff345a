//! Which nodes a car visits: its route, or random turns.

use std::{collections::VecDeque, sync::Arc};

use glam::{IVec2, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::Profile;
use crate::{
    map::TileMap,
    roads::{Lane, Route, Town, Turn, direction_of},
    steering::Shape,
};

/// The most nodes that a car keeps in mind, however small the tiles.
pub(super) const MOST_STOPS: usize = 256;

/// Where a car has to go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Errand {
    /// The places to visit in turn, in metres. With none, the car wanders.
    pub places: Arc<[Vec2]>,
    /// Whether it starts again after the last, rather than parking.
    pub looped: bool,
}

impl Errand {
    /// The place after `reached` others.
    pub fn place(&self, reached: u32) -> Option<Vec2> {
        let index = if self.looped { (reached as usize).checked_rem(self.places.len())? } else { reached as usize };
        self.places.get(index).copied()
    }

    /// The place to park at, if it is the one after `reached` others.
    pub fn goal(&self, reached: u32) -> Option<Vec2> {
        self.places.last().copied().filter(|_| !self.looped && reached as usize + 1 >= self.places.len())
    }
}

/// The linked road tile for a place: its own, else the nearest beside it, else the nearest on foot.
pub(super) fn road_near(town: &Town, place: Vec2) -> Option<IVec2> {
    let (tiles, nodes) = (&town.ground.tiles, &town.nodes);
    let here = tiles.tile_at(place);
    if nodes.is_linked(here) {
        return Some(here);
    }
    let apart = |tile: &IVec2| tiles.centre(*tile).distance_squared(place);
    let beside = TileMap::between(here - 1, here + 1)
        .filter(|&tile| nodes.is_linked(tile) && tiles.in_sight(place, tiles.centre(tile)));
    beside.min_by(|a, b| apart(a).total_cmp(&apart(b))).or_else(|| nodes.nearest_road(here))
}

/// Feeds nodes into a car's lane.
#[derive(Clone, Debug)]
pub(super) struct Itinerary {
    pub errand: Errand,
    /// Places that the car itself has passed.
    pub reached: u32,
    /// The lane ends at the node of the goal, or as near as roads go.
    pub complete: bool,
    /// Nodes of the route that are not in the lane yet.
    ahead: VecDeque<IVec2>,
    /// A link found blocked, and the seconds for which it is still avoided.
    pub shunned: Option<(IVec2, IVec2, f32)>,
    /// The tiles that a wanderer drew last, enough to notice that it is going round a building.
    recent: [IVec2; 12],
    /// Used for nothing but turns, so that they are the same in every mode.
    turns: Pcg32,
}

impl Itinerary {
    pub fn new(errand: Errand, turns: Pcg32) -> Self {
        Self {
            errand,
            reached: 0,
            complete: false,
            ahead: VecDeque::new(),
            shunned: None,
            recent: [IVec2::MIN; 12],
            turns,
        }
    }

    pub fn wanders(&self) -> bool {
        self.errand.places.is_empty()
    }

    /// Forgets all that comes after the first `keep` stops of the lane.
    pub fn cut(&mut self, lane: &mut Lane, keep: usize) {
        lane.stops.truncate(keep);
        lane.stops.last_mut().into_iter().for_each(|stop| stop.turn = Turn::Straight);
        self.ahead.clear();
        self.complete = false;
    }

    /// Starts a lane through `tile` that suits where `me` is pointing.
    pub fn start(&mut self, lane: &mut Lane, town: &Town, tile: IVec2, me: &Shape, whims: &mut Pcg32) {
        self.cut(lane, 0);
        let nodes = &town.nodes;
        let fit = |step: IVec2| {
            let penalties = [(step.x != 0 && step.y != 0, 0.45), (nodes.is_wrong_side(tile, step), 0.05)];
            direction_of(step).dot(me.axis) - penalties.iter().filter(|rule| rule.0).map(|rule| rule.1).sum::<f32>()
        };
        let came = nodes
            .steps(tile)
            .map(|step| -step)
            .max_by(|&a, &b| fit(a).total_cmp(&fit(b)))
            .filter(|&step| fit(step) > 0.4);
        if let Some(came) = came {
            lane.push(tile - came, self.reached);
        }
        lane.push(tile, self.reached);
        if self.wanders() {
            let onward = nodes.steps(tile).filter(|&step| Some(-step) != came);
            let scored = onward.map(|step| {
                (fit(step) + whims.random_range(0.0..0.2) - f32::from(self.is_unwelcome(town, tile, step)) * 0.8, step)
            });
            if let Some((_, step)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
                lane.push(tile + step, 0);
                // It is too late to turn at a node that is nearly under the car.
                let is_late = (me.centre - town.ground.tiles.centre(tile)).dot(direction_of(step)) > 0.0;
                if is_late && nodes.has_link(tile + step, step) {
                    lane.push(tile + 2 * step, 0);
                }
            }
        }
    }

    /// The shortest way that avoids turning back, the wrong side of wide roads, and a blocked link.
    fn route(&self, town: &Town, from: IVec2, came: Option<IVec2>, to: IVec2) -> Option<Route> {
        let toll = |a: IVec2, b: IVec2| {
            let turns_back = a == from && Some(a - b) == came;
            let tiles = [(self.shuns(a, b - a), 1000.0), (turns_back, 4.0), (town.nodes.is_wrong_side(a, b - a), 1.0)];
            tiles.iter().filter(|toll| toll.0).map(|toll| toll.1 * town.ground.tiles.tile_size()).sum()
        };
        town.nodes.route_with(from, to, toll)
    }

    /// Whether a link was found blocked, or leads further into a dead end that has a way out.
    pub fn is_unwelcome(&self, town: &Town, tile: IVec2, step: IVec2) -> bool {
        self.shuns(tile, step) || town.nodes.leads_inwards(tile, step)
    }

    fn shuns(&self, tile: IVec2, step: IVec2) -> bool {
        self.shunned.is_some_and(|(from, to, _)| (from, to) == (tile, tile + step))
    }

    /// Adds stops until there are `wanted`, or the lane ends. Says whether it changed.
    pub fn extend(&mut self, lane: &mut Lane, town: &Town, profile: &Profile, wanted: usize) -> bool {
        let mut changed = false;
        while lane.stops.len() < wanted.min(MOST_STOPS) && !self.complete {
            let last = lane.stops.len() - 1;
            if lane.stops[last].turn == Turn::Back {
                break;
            }
            let (tile, came) = (lane.stops[last].tile, (last > 0).then(|| lane.step_into(last)));
            let next =
                if self.wanders() { self.next_turn(town, profile, lane) } else { self.next_on_route(town, lane, came) };
            match next {
                Some(next) if Some(tile - next) != came => {
                    self.ahead.pop_front();
                    lane.push(next, lane.stops[last].places_reached);
                }
                _ if self.complete => {}
                _ => lane.stops[last].turn = Turn::Back,
            }
            changed = true;
        }
        changed
    }

    fn next_turn(&mut self, town: &Town, profile: &Profile, lane: &Lane) -> Option<IVec2> {
        let (nodes, tile) = (&town.nodes, lane.stops.last()?.tile);
        let is_short = 1.5 * profile.size().length() < town.ground.tiles.tile_size();
        let mut turns = self.turns.clone();
        // A long car would rather turn round in a junction than at the end of a street, unless that
        // has it going to and fro between two.
        let takes_any = is_short || !nodes.is_junction(tile) || lane.stops.len() < 2 || self.recent.contains(&tile);
        let fits = |step| takes_any || !nodes.is_last_stretch(tile, step);
        let is_open = |step| fits(step) && !self.shuns(tile, step);
        let repeats =
            |step| !nodes.is_wide(tile) && self.recent.array_windows().any(|link| *link == [tile + step, tile]);
        let step = nodes
            .wander(lane, |step| is_open(step) && !repeats(step), &mut turns)
            .or_else(|| nodes.wander(lane, is_open, &mut turns))
            .or_else(|| nodes.wander(lane, fits, &mut turns));
        self.turns = turns;
        self.recent.rotate_right(1);
        self.recent[0] = tile;
        step.map(|step| tile + step)
    }

    /// The next node of the route, planning the way to the next place if need be.
    fn next_on_route(&mut self, town: &Town, lane: &mut Lane, came: Option<IVec2>) -> Option<IVec2> {
        let stop = lane.stops.last_mut()?;
        let from = stop.tile;
        // Places that are here already, or that no road leads to, are ticked off.
        for _ in 0..=self.errand.places.len() {
            if let Some(&next) = self.ahead.front() {
                return Some(next);
            }
            let to = self.errand.place(stop.places_reached).and_then(|place| road_near(town, place));
            let route = to.and_then(|to| self.route(town, from, came, to));
            self.ahead.extend(route.iter().flat_map(|route| &route.tiles[1..]));
            if self.ahead.is_empty() {
                if self.errand.goal(stop.places_reached).is_some() {
                    break;
                }
                stop.places_reached += 1;
            }
        }
        self.complete = true;
        None
    }
}
