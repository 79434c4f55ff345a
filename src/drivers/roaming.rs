//! Driving without a lane: after the player, back to the road, to a goal, or over open ground.

use glam::Vec2;

use super::{
    Driver, State,
    arcs::{Arc, free_on_arc, is_inside_turn},
    cruise::{SHARPEST_STEER, SIDE_MARGIN},
    driver::Task,
    itinerary::road_near,
    pace::{Arrival, Limit, Pace},
    scene::Scene,
    senses::Sort,
};
use crate::steering::{Agent, avoid_obstacles, seek, wander};

/// Metres from its goal within which a car is exactly there.
const ON_THE_SPOT: f32 = 0.35;
/// Metres of open ground in one swing of a wandering car.
const WANDER_LENGTH: f32 = 70.0;

impl Driver {
    /// Takes a lane if there is one here, and otherwise heads for the road or the goal.
    pub(super) fn roam(&mut self, scene: &mut Scene<'_>) {
        let (me, town) = (scene.me.shape, scene.town);
        let tiles = &town.ground.tiles;
        let road = road_near(town, me.centre).filter(|_| !self.progress.on_last_stretch);
        let Some(road) = road else { return self.go_to_places(scene) };
        let here = tiles.tile_at(me.centre);
        if (tiles.centre(road) - me.centre).abs().max_element() > (0.62 * tiles.tile_size()).max(2.0) {
            let is_visible = tiles.in_sight(me.centre, tiles.centre(road));
            let next = if is_visible { road } else { town.nodes.way_back(here).unwrap_or(road) };
            self.pace = Pace::free(scene.profile, State::Returning);
            return self.cross_to(scene, tiles.centre(next), false);
        }
        self.itinerary.start(&mut self.lane, town, road, &me, &mut self.whims);
        if !self.take_lane(scene) {
            self.go_to_places(scene);
        }
    }

    /// Lays the lane that has been started and follows it. False if its route leads no further.
    pub(super) fn take_lane(&mut self, scene: &Scene<'_>) -> bool {
        let started = self.lane.stops.len();
        self.itinerary.extend(&mut self.lane, scene.town, scene.profile, started + 3);
        if self.itinerary.complete && self.lane.stops.len() == started && (started < 2 || self.task != Task::Cruise) {
            self.itinerary.reached = self.lane.stops[started - 1].places_reached;
            self.progress.on_last_stretch = true;
            self.leave_lane();
            return false;
        }
        self.lane.lay(scene.town, &scene.profile.cornering());
        let (place, tiles) = (scene.me.shape.centre, &scene.town.ground.tiles);
        let apart = |stop: &&crate::roads::Stop| tiles.centre(stop.tile).distance_squared(place);
        let nearest = self.lane.stops.iter().take(2).min_by(|a, b| apart(a).total_cmp(&apart(b)));
        self.along = self.lane.locate(place, nearest.map_or(0.0, |stop| stop.middle)).0;
        self.progress.is_turning_round = false;
        (self.task, self.weave, self.progress.on_lane_for) = (Task::Cruise, (0.0, 0.0), 0.0);
        (self.pace, self.aim_ahead) = (Pace::free(scene.profile, State::Returning), 2.0 * scene.profile.turning_radius);
        true
    }

    /// Drives straight to each place that is left, and parks at the last.
    fn go_to_places(&mut self, scene: &mut Scene<'_>) {
        let (me, profile, errand) = (scene.me.shape, scene.profile, &self.itinerary.errand);
        self.pace = Pace::free(profile, State::Cruising);
        let Some(place) = errand.place(self.itinerary.reached) else {
            let agent = Agent { position: me.centre, velocity: me.axis, max_speed: 4.0 * profile.turning_radius };
            let turn = 0.25 * profile.response_time * (1.0 + 2.0 * profile.sway);
            return self.cross_to(
                scene,
                me.centre + wander(&agent, &self.sway, self.progress.odometer / WANDER_LENGTH, turn),
                false,
            );
        };
        let (offset, is_goal) = (place - me.centre, errand.goal(self.itinerary.reached).is_some());
        let is_near = offset.length() < 0.9 * profile.acceptance_radius;
        let gets_no_nearer =
            offset.dot(me.axis) < 0.2 * offset.length() || self.progress.still_for > 0.6 && self.intent.speed < 0.1;
        if is_goal && (offset.length() < ON_THE_SPOT || is_near && gets_no_nearer && scene.speed < 3.0) {
            self.task = Task::Parked;
            return;
        }
        if is_near && !is_goal {
            self.itinerary.reached += 1;
        }
        self.cross_to(scene, place, is_goal);
    }

    /// Goes for the player at full speed.
    pub(super) fn chase(&mut self, scene: &mut Scene<'_>, place: Vec2, state: State) {
        let me = scene.me.shape;
        (self.pace, self.progress.on_last_stretch) = (Pace::free(scene.profile, state), false);
        // Turning in now would only circle the player, so it runs on and comes round.
        let is_too_near =
            is_inside_turn(&me, place, 0.8 * scene.profile.corner_radius()) && scene.bearing(place).abs() > 0.6;
        let place = if is_too_near { me.point(Vec2::X * 2.0 * scene.profile.corner_radius()) } else { place };
        self.task = Task::Roam(self.way_round(scene, place, true));
    }

    /// Heads for `place`, turning round first if need be, and `stops` there or rolls through.
    fn cross_to(&mut self, scene: &mut Scene<'_>, place: Vec2, stops: bool) {
        let (me, profile) = (scene.me.shape, scene.profile);
        let is_roomy = scene.town.ground.tiles.is_open_ground() && !profile.gives_way;
        let is_too_near = is_inside_turn(&me, place, 0.95 * profile.turning_radius) && scene.bearing(place).abs() > 0.5;
        if is_too_near || scene.bearing(place).abs() > SHARPEST_STEER && scene.speed < 4.0 && !is_roomy {
            return self.turn_towards(scene, place);
        }
        let target = self.way_round(scene, place, false);
        self.task = Task::Roam(target);
        let along = -target.distance(me.centre);
        if stops {
            self.arrive_at(0.0, along, scene);
        } else if profile.slows_for_corners && !self.itinerary.wanders() {
            self.pace.arrive(
                Arrival { along: 0.0, floor: profile.arrival_speed, state: State::Cornering },
                along,
                profile,
            );
        }
        let bearing = scene.bearing(target);
        if bearing.abs() > 0.6 && (profile.slows_for_corners || stops) {
            self.pace.cap(profile.arrival_speed, State::Cornering);
        }
        if profile.gives_way || profile.brakes_for_player {
            let lock =
                (3.0 * bearing / -along.min(-1.0)).clamp(-1.0 / profile.turning_radius, 1.0 / profile.turning_radius);
            let range = (profile.stopping_distance(scene.speed) + 2.0).min(0.5 - along);
            scene.look_around(range);
            scene.near.retain(|other| profile.gives_way || other.sort == Sort::Person);
            if let (free, Some(other)) = free_on_arc(&me, Arc { lock, length: range }, scene.near) {
                let state = if other.sort == Sort::Person { State::Braking } else { State::Blocked };
                let cause = (other.sort != Sort::Fixed).then_some(other.id);
                self.pace.obey(Limit::stop(along + free - 0.5, profile, state, cause), along, profile);
            }
        }
    }

    /// A place as far off as `place`, in the nearest direction that is clear.
    fn way_round(&self, scene: &mut Scene<'_>, place: Vec2, rams_player: bool) -> Vec2 {
        let me = scene.me.shape;
        let distance = place.distance(me.centre);
        let reach = self.avoidance_range(scene).min(distance - me.half.x - SIDE_MARGIN).max(0.0);
        scene.look_around(reach);
        let agent = Agent::at(me.centre, distance);
        let straight = seek(&agent, place);
        let obstacles = scene
            .near
            .iter()
            .filter(|other| other.sort != Sort::Person && !(rams_player && other.is_player))
            .map(|other| other.shape);
        me.centre + avoid_obstacles(&me.grown(2.0 * SIDE_MARGIN), straight, reach, obstacles)
    }
}
