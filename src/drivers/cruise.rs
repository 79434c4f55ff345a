//! Driving along a lane: corners, the car in front, people, and the end of the road.

use std::f32::consts::FRAC_PI_2;

use super::{
    Driver, Seen, Sort, State,
    arcs::{Arc, free_on_arc},
    driver::{THINK_EVERY, Task},
    itinerary::MOST_STOPS,
    pace::{Arrival, Limit, Pace},
    scene::Scene,
    sees,
};
use crate::{roads::Turn, steering::Shape};

/// Metres that a careful driver keeps from whatever it drives past.
pub(super) const SIDE_MARGIN: f32 = 0.3;
/// With its lane further round than this, in radians, a car manoeuvres rather than steers.
pub(super) const SHARPEST_STEER: f32 = 1.25;
/// Metres from its lane within which a person makes a careful driver slow down.
const NEAR_ROAD: f32 = 7.0;
/// Metres of road in one swing of the sway.
const SWAY_LENGTH: f32 = 32.0;
/// Seconds for which a person is expected to keep walking as they are.
const STEPPING_TIME: f32 = 1.5;

impl Driver {
    pub(super) fn cruise(&mut self, scene: &mut Scene<'_>) {
        let (me, profile) = (scene.me.shape, scene.profile);
        let braking = profile.stopping_distance(scene.speed + 1.0)
            + profile.following_gap * scene.speed
            + profile.standing_gap
            + 4.0;
        let minds_others = profile.gives_way || profile.brakes_for_player;
        let range = self.avoidance_range(scene).max(if minds_others { braking } else { 0.0 });
        self.keep_lane_laid(scene, range.max(profile.stopping_distance(profile.max_speed)).max(profile.arrival_radius));

        let aside = self.lane.locate(me.centre, self.along).1;
        let error = aside - self.course().offset_at(self.along);
        self.pace = Pace::free(
            profile,
            if self.course().offset_at(self.along + 2.0) == 0.0 { State::Cruising } else { State::Passing },
        );
        self.choose_aim(scene, error);
        if !self.is_on_lane(scene, error) || !self.mind_the_end(scene) {
            return;
        }

        let zone_end = self.zone_ahead(scene).map_or(f32::MIN, |zone| zone.to).max(self.claim.until);
        let to =
            (self.along + range).max(if profile.gives_way { zone_end + 2.0 * profile.length + 4.0 } else { f32::MIN });
        let span = self.along..to.min(self.lane.length() + profile.length).max(self.along + 1.0);
        self.probed = span.end - span.start;
        scene.way.trace(self.course(), span.clone(), error);
        // Wide enough for the other lane and the pavement, and for a car that means to pass in this lane.
        let (centre, extent) = scene.way.bounds(NEAR_ROAD + me.radius());
        scene.look(centre, extent);

        self.plan_passing(scene, span.clone(), aside);
        self.slow_for_corners(scene);
        let room = if minds_others { self.keep_distance(scene) } else { f32::MAX };
        if profile.gives_way {
            self.take_turns(scene, room.min(span.end - self.along + 1.0));
            self.watch_the_nose(scene, error);
        }
    }

    /// Drops the nodes behind and draws new ones, so that the lane reaches well past `range`.
    fn keep_lane_laid(&mut self, scene: &Scene<'_>, range: f32) {
        let stops = &mut self.lane.stops;
        let behind =
            stops.iter().take_while(|stop| stop.leave.max(stop.bend().end) < self.along - scene.profile.length).count();
        if let Some(stop) = stops.iter().take_while(|stop| stop.middle <= self.along).last() {
            self.itinerary.reached = self.itinerary.reached.max(stop.places_reached);
        }
        // Two stay behind, so that the line under the car keeps its shape.
        let dropped = behind.saturating_sub(2);
        let wanted =
            behind - dropped + 6 + (range / scene.town.ground.tiles.tile_size()).min(MOST_STOPS as f32) as usize;
        if stops.len() - dropped >= wanted && dropped < 3 {
            return;
        }
        stops.drain(..dropped);
        // Drawn a few at a time, so that the line is laid less often.
        if self.itinerary.extend(&mut self.lane, scene.town, scene.profile, wanted + 2) || dropped > 0 {
            self.relay(scene);
        }
    }

    /// Lays the lane anew, and moves all that is measured along it to the new scale.
    pub(super) fn relay(&mut self, scene: &Scene<'_>) {
        let (stops, place) = (&self.lane.stops, scene.me.shape.centre);
        let known =
            stops.iter().take_while(|stop| stop.middle <= self.along && stop.leave != stop.enter).count().max(1) - 1;
        let past = self.along - stops[known].middle;
        self.lane.lay(scene.town, &scene.profile.cornering());
        let shift = self.lane.locate(place, self.lane.stops[known].middle + past).0 - self.along;
        self.along += shift;
        self.claim.shift(shift);
        self.detour.iter_mut().flat_map(|detour| &mut detour.marks).for_each(|mark| *mark += shift);
    }

    fn choose_aim(&mut self, scene: &Scene<'_>, error: f32) {
        let profile = scene.profile;
        // Seeking a point twice the response time ahead turns the car just as much as the lane bends.
        let ideal = 2.0 * scene.speed * profile.response_time.max(scene.clock.dt);
        let bends = self.lane.stops.iter().filter(|stop| stop.turn != Turn::Straight).map(|stop| stop.bend());
        let to_bend = bends.filter(|bend| bend.end > self.along).map(|bend| (bend.start - self.along).max(0.0)).next();
        let to_bend = to_bend.unwrap_or(f32::MAX);
        let astray = (error.abs() - profile.sway - 0.3).max(0.0);
        self.aim_ahead = ideal.min(to_bend + profile.corner_radius()).max(profile.turning_radius / 2.0) + 1.5 * astray;

        let lane_room = scene.town.lane_offset() - profile.width / 2.0 - 0.4;
        let calm = if self.detour.is_some() { 0.0 } else { ((to_bend - self.aim_ahead) / 10.0).clamp(0.0, 1.0) };
        let wanted = self.sway.at(self.progress.odometer / SWAY_LENGTH) * profile.sway * calm;
        let wanted = wanted.max(-lane_room.max(0.0));
        let steepest = 0.25 * scene.speed;
        self.weave.1 = ((wanted - self.weave.0) / THINK_EVERY.max(scene.clock.dt)).clamp(-steepest, steepest);
    }

    /// Whether the car can reach its lane by steering. If not, it starts on something else.
    fn is_on_lane(&mut self, scene: &mut Scene<'_>, error: f32) -> bool {
        let me = scene.me.shape;
        let ahead =
            (self.course().place(self.along + self.aim_ahead, 0.0) - me.centre).normalize_or(me.axis).dot(me.axis);
        let is_far = error.abs() > (0.7 * scene.town.ground.tiles.tile_size()).max(4.0) + scene.profile.sway;
        let is_spun = self.lane.at(self.along).1.dot(me.axis) < -0.4
            && self.itinerary.wanders()
            && !self.progress.is_turning_round;
        if (is_far || is_spun) && self.progress.on_lane_for > 0.0 {
            self.leave_lane();
            self.roam(scene);
            return false;
        }
        self.progress.on_lane_for += scene.elapsed;
        self.progress.is_turning_round &= self.lane.at(self.along).1.dot(me.axis) < 0.7;
        if ahead < SHARPEST_STEER.cos() || self.progress.is_turning_round {
            self.line_up(scene);
        }
        self.task == Task::Cruise
    }

    /// Metres to the tile in which its lane ends and it has to turn round, if it does.
    pub(super) fn metres_to_turn_round(&self) -> f32 {
        self.lane.stops.last().filter(|stop| stop.turn == Turn::Back).map_or(f32::MAX, |stop| stop.enter - self.along)
    }

    /// Slows for a dead end or the goal. Says whether the car is still following its lane.
    fn mind_the_end(&mut self, scene: &mut Scene<'_>) -> bool {
        let (profile, length) = (scene.profile, self.lane.length());
        let Some(&last) = self.lane.stops.last() else { return false };
        if last.turn == Turn::Back {
            if self.along > length - 1.5 && self.may_turn_round(scene) {
                self.turn_round(scene, self.lane.stops.len() - 1);
                return false;
            }
            self.pace.obey(Limit::stop(length + 1.0, profile, State::Arriving, None), self.along, profile);
        } else if self.itinerary.complete {
            let goal = self.itinerary.errand.goal(last.places_reached).unwrap_or(self.lane.at(length).0);
            let (along, aside) = self.lane.locate(goal, length);
            let is_in_lane = aside.abs() < 0.3 && along > self.along;
            let tile_size = scene.town.ground.tiles.tile_size();
            if self.along > along.min(length) - if is_in_lane { 2.0 } else { tile_size.min(3.0 * aside.abs() + 2.0) } {
                self.itinerary.reached = last.places_reached;
                self.progress.on_last_stretch = true;
                self.leave_lane();
                self.roam(scene);
                return false;
            }
            self.arrive_at(along + aside.abs(), self.along, scene);
        }
        true
    }

    /// Slows to a stop at `goal`, for a car that is at `along`.
    pub(super) fn arrive_at(&mut self, goal: f32, along: f32, scene: &Scene<'_>) {
        self.pace.arrive(Arrival { along: goal, floor: 1.0, state: State::Arriving }, along, scene.profile);
        self.pace.obey(Limit::stop(goal, scene.profile, State::Arriving, None), along, scene.profile);
    }

    fn slow_for_corners(&mut self, scene: &Scene<'_>) {
        let (profile, along) = (scene.profile, self.along);
        if !profile.slows_for_corners {
            return;
        }
        let grip = profile.planned_grip();
        let mut hold_arc = |radius: f32, start: f32, state| {
            let to_go = (start - along - scene.speed * (profile.response_time + THINK_EVERY)).max(0.0);
            self.pace.cap(((grip * radius).max(profile.arrival_speed.powi(2)) + 2.0 * grip * to_go).sqrt(), state);
        };
        if let Some(detour) = self.detour {
            hold_arc(1.5 * profile.turning_radius, detour.marks[0], State::Passing);
        }
        let corners = self.lane.stops.iter().filter_map(|stop| match stop.turn {
            Turn::Corner { angle, radius, .. } if stop.bend().end > along => Some((stop, angle, radius)),
            _ => None,
        });
        corners.clone().for_each(|(stop, _, radius)| hold_arc(radius, stop.bend().start, State::Cornering));
        for (stop, angle, _) in corners.filter(|corner| corner.0.middle > along) {
            let gentleness = (1.0 - angle.abs() / FRAC_PI_2).max(0.0);
            let floor = profile.arrival_speed + (profile.max_speed - profile.arrival_speed) * gentleness;
            self.pace.arrive(Arrival { along: stop.middle, floor, state: State::Cornering }, along, profile);
        }
    }

    /// Brakes for whatever is on the way, and returns the metres that the car can expect to get on.
    fn keep_distance(&mut self, scene: &Scene<'_>) -> f32 {
        let (me, profile, along) = (&scene.me.shape, scene.profile, self.along);
        let mut room = f32::MAX;
        for other in scene.near.iter() {
            let is_person = other.sort == Sort::Person
                || other.is_player && profile.brakes_for_player && sees(me, profile, other.shape.centre, scene.world);
            if is_person {
                room = room.min(self.mind_person(scene, other));
            }
            if other.sort == Sort::Person || !(profile.gives_way || is_person) {
                continue;
            }
            let Some(hit) = scene.way.hit(me, SIDE_MARGIN, &other.shape) else { continue };
            let (onward, in_line) = (other.velocity.dot(hit.direction), other.shape.axis.dot(hit.direction) > 0.5);
            let signal = scene.world.signal(other.id);
            let mut limit = Limit::stop(hit.along - profile.standing_gap + SIDE_MARGIN, profile, State::Blocked, None);
            limit.cause = (other.sort == Sort::Car).then_some(other.id);
            if in_line && other.sort == Sort::Car {
                limit.speed = onward.max(0.0);
                limit.lag = 2.0 * profile.response_time + profile.following_gap.max(THINK_EVERY);
                limit.state = State::Following;
            } else if onward < -0.5 {
                // Both are closing, so each has only part of the gap.
                limit.along -= (limit.along - along).max(0.0) * onward / (onward - scene.speed - 1.0);
            }
            if !in_line && other.velocity.length_squared() > 0.25 {
                limit.state = State::Yielding;
            }
            self.pace.obey(limit, along, profile);
            let is_under_way =
                other.velocity.length_squared() > 0.25 || signal.is_some_and(|signal| signal.held.is_some());
            let is_crossing = !in_line && is_under_way && other.shape.axis.dot(hit.direction) > -0.9;
            if !is_crossing {
                let its_room = signal.map_or(onward, |signal| signal.room);
                room = room.min(limit.along - along + if in_line { its_room.max(0.0) } else { 0.0 });
            }
        }
        room
    }

    /// Stops for someone who is in the way or stepping into it, and slows for someone near it.
    fn mind_person(&mut self, scene: &Scene<'_>, person: &Seen) -> f32 {
        let (me, profile, along) = (&scene.me.shape, scene.profile, self.along);
        if person.sort == Sort::Person {
            let (direction, stride) = (person.velocity * STEPPING_TIME).normalize_and_length();
            let centre = person.shape.centre + direction * stride / 2.0;
            let path = Shape {
                centre,
                axis: direction,
                half: person.shape.half + glam::Vec2::X * stride / 2.0,
                round: stride == 0.0,
            };
            if let Some(hit) = scene.way.hit(me, 2.5 * SIDE_MARGIN, &path) {
                let limit = Limit::stop(hit.along - profile.standing_gap, profile, State::Braking, Some(person.id));
                self.pace.obey(limit, along, profile);
                return limit.along - along;
            }
        }
        let (their_along, aside) = self.lane.locate(person.shape.centre, along);
        let near_road = if person.sort == Sort::Person { NEAR_ROAD } else { 3.0 };
        if their_along > along && aside.abs() < near_road && person.velocity.dot(me.axis) < profile.max_speed / 2.0 {
            let to_go = (their_along - along - profile.length - scene.speed).max(0.0);
            self.pace.cap((profile.max_speed.powi(2) / 4.0 + profile.planned_grip() * to_go).sqrt(), State::Braking);
        }
        f32::MAX
    }

    /// A car that is askew does not go where its lane does, so it checks the arc that it is on.
    fn watch_the_nose(&mut self, scene: &mut Scene<'_>, error: f32) {
        let (me, profile) = (scene.me.shape, scene.profile);
        let is_tight = |stop: &crate::roads::Stop| {
            matches!(stop.turn, Turn::Corner { wide: true, .. }) && stop.bend().contains(&self.along)
        };
        let is_askew = self.course().offset_at(self.along + 2.0) != 0.0
            || error.abs() > 0.6 + profile.sway
            || self.lane.at(self.along).1.dot(me.axis) < 0.96;
        if !is_askew && !self.lane.stops.iter().any(is_tight) {
            return;
        }
        let aim = self.course().place(self.along + self.aim_ahead, 0.0) - me.centre;
        let lock = (2.0 * me.axis.perp_dot(aim) / aim.length_squared().max(0.01))
            .clamp(-1.0 / profile.turning_radius, 1.0 / profile.turning_radius);
        let range = (self.aim_ahead + 0.5).min(6.0);
        scene.look_around(range);
        if let (free, Some(blocker)) = free_on_arc(&me, Arc { lock, length: range }, scene.near) {
            let cause = (blocker.sort != Sort::Fixed).then_some(blocker.id);
            self.pace.obey(Limit::stop(self.along + free - 0.1, profile, State::Blocked, cause), self.along, profile);
            if cause.is_none() && scene.speed < 2.5 && free < 1.5 {
                self.line_up(scene);
            }
        }
    }
}
