//! Slow moves with the wheel held: three-point turns, and getting out of a tight spot.

use glam::{IVec2, Vec2};
use rand::RngExt;

use super::{
    Driver, Intent, Profile, Seen, Sort, State,
    arcs::{Arc, free_on_arc, is_inside_turn, plan_arcs},
    driver::Task,
    pace::{CLOSE_ENOUGH, Limit},
    scene::Scene,
    signal::Stretch,
};
use crate::{roads::Stop, steering::Shape};

/// Metres of arc that are not worth driving.
const NO_ROOM: f32 = 0.1;
/// Metres of its arcs along which a car looks.
const LOOKOUT: f32 = 6.0;
/// A last arc that goes forwards runs on into ordinary driving.
const RUN_ON: Arc = Arc { lock: 0.0, length: 2.0 };
/// Radians from its aim within which a car can steer the rest.
const LINED_UP: f32 = 0.45;
/// Seconds for which a car shoves, and for which it waits for its arc to clear.
const SHOVE_TIME: f32 = 1.5;
const WAIT_TIME: f32 = 0.25;

/// Arcs that a car is driving.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Manoeuvre {
    /// What is left of them, the present one last.
    arcs: Vec<Arc>,
    last_place: Vec2,
    /// Metres that are free on the arcs ahead.
    free: f32,
    blocked_for: f32,
    /// Seconds for which it still shoves whatever is in the way, having no other way out.
    shoves_for: f32,
}

impl Manoeuvre {
    /// The arcs that it will drive before it next has to stop.
    fn in_gear(&self) -> impl Iterator<Item = Arc> {
        let gear = self.arcs.last().map_or(0.0, |arc| arc.length);
        self.arcs.iter().copied().rev().chain([RUN_ON]).take_while(move |next| next.length * gear > 0.0)
    }

    /// Counts off what the car has driven, and says how to go on.
    pub fn intent(&mut self, me: &Shape, profile: &Profile) -> (Intent, State) {
        let moved = (me.centre - std::mem::replace(&mut self.last_place, me.centre)).dot(me.axis);
        if let Some(arc) = self.arcs.last_mut() {
            let gear = arc.length.signum();
            (arc.length, self.free) = (arc.length - moved, self.free - moved * gear);
            if arc.length * gear < NO_ROOM / 2.0 {
                self.arcs.pop();
                self.free = self.free.max(3.0 * NO_ROOM);
            }
        }
        let arc = self.arcs.last().copied().unwrap_or_default();
        let to_stop = self.in_gear().map(|arc| arc.length.abs()).sum::<f32>().min(self.free);
        // It aims past the end, or it would come to rest just short of it and wait there for ever.
        let stop = Limit::stop(to_stop + CLOSE_ENOUGH - NO_ROOM / 4.0, profile, State::Turning, None);
        let limit = Limit { lag: 1.9 * profile.response_time, ..stop };
        let crawl = profile.max_speed.min(0.55 * profile.max_speed + 0.3).min(5.0);
        let speed = crawl.min(limit.allows(0.0, profile.planned_grip())).copysign(arc.length);
        let intent = Intent { target: me.centre + me.axis * speed, speed, lock: Some(arc.lock) };
        (intent, if arc.length < 0.0 { State::Reversing } else { State::Turning })
    }
}

/// Metres of turning that `shape` needs to face along `direction`.
fn off_course(shape: &Shape, direction: Vec2, radius: f32) -> f32 {
    (direction.dot(shape.axis).clamp(-1.0, 1.0).acos() - LINED_UP).max(0.0) * radius
}

/// The metres of extra effort for driving off from a shape in a direction. A lane is no way out if
/// a car stands in it that is not simply queueing there.
fn obstruction(scene: &mut Scene<'_>) -> impl Fn(&Shape, Vec2) -> f32 + use<> {
    let radius = scene.profile.turning_radius;
    scene.look_around(3.0 * radius);
    let waits_for_me = |id| scene.world.signal(id).is_some_and(|signal| signal.waits_for == Some(scene.me.id));
    let standing = scene.near.iter().filter(|other| other.sort == Sort::Car && other.velocity.length_squared() < 1.0);
    let standing: Vec<_> = standing.map(|other| (other.shape, waits_for_me(other.id))).collect();
    move |shape, direction| {
        let ghost = Shape { axis: direction, ..shape.grown(0.3) };
        let blocks = |(other, waits_for_me): &(Shape, bool)| {
            (*waits_for_me || other.axis.dot(direction) < 0.8)
                && (other.centre - shape.centre).dot(direction) > 0.0
                && ghost.sweep(2.5 * radius, other).is_some()
        };
        f32::from(standing.iter().any(blocks)) * 0.6 * radius
    }
}

fn gear_changes(arcs: &[Arc]) -> usize {
    arcs.windows(2).filter(|pair| pair[0].length * pair[1].length < 0.0).count()
}

impl Driver {
    /// Starts to turn until the car can drive off towards `place`.
    pub(super) fn turn_towards(&mut self, scene: &mut Scene<'_>, place: Vec2) {
        let radius = scene.profile.turning_radius;
        self.follow_plan(scene, |_, shape| {
            let is_too_near = is_inside_turn(shape, place, 1.1 * radius) && place.distance(shape.centre) > 0.3;
            off_course(shape, (place - shape.centre).normalize_or(shape.axis), radius) + f32::from(is_too_near)
        });
    }

    /// Starts to turn until the car can drive off along a lane: its own if it has a reason to
    /// keep that, and otherwise whichever is quickest.
    pub(super) fn line_up(&mut self, scene: &mut Scene<'_>) {
        let (town, radius) = (scene.town, scene.profile.turning_radius);
        self.progress.tries = self.progress.tries.saturating_add(1);
        let tries = self.progress.tries;
        // The middle of the road is good enough for a first try, and the kerb never is.
        let (left, right) =
            (if tries > 1 { 0.45 } else { 1.3 } * town.lane_offset(), (0.5 * town.lane_offset()).max(1.0));
        let off_lane = |aside: f32| (aside - left).max(-aside - right).max(0.0);
        let obstructed = obstruction(scene);
        // Now and then it keeps its lane, or it could change its mind between two for ever.
        let keeps_lane = tries % 4 == 3 && self.task == Task::Cruise || self.progress.is_turning_round && tries < 4;
        if self.itinerary.wanders() && !keeps_lane {
            self.leave_lane();
            return self.follow_plan(scene, |driver, shape| {
                let tile = town.ground.tiles.tile_at(shape.centre);
                let effort = |step: IVec2| {
                    let (middle, direction) = town.lane_at(tile, step);
                    let offset = shape.centre - middle;
                    let is_late = !town.nodes.has_link(tile + step, step) && offset.dot(direction) > 0.0;
                    let is_unwelcome = driver.itinerary.is_unwelcome(town, tile, step);
                    off_course(shape, direction, radius)
                        + off_lane(direction.perp_dot(offset))
                        + obstructed(shape, direction)
                        + f32::from(is_late)
                        + f32::from(is_unwelcome) * 4.0 * radius
                        + f32::from(town.nodes.is_wrong_side(tile, step)) * 1.5 * radius
                };
                town.nodes.steps(tile).filter(|step| step.x * step.y == 0).map(effort).fold(10.0 * radius, f32::min)
            });
        }
        self.relay(scene);
        // Lining up before a corner that is too tight would only lead to the same spot again.
        let mut bends = self.lane.stops.iter().map(Stop::bend).filter(|bend| !bend.is_empty() && tries > 1);
        let past_corner = bends
            .find(|bend| (bend.start - 1.0..bend.end).contains(&self.along))
            .map_or(f32::MIN, |bend| bend.end - 1.0);
        self.follow_plan(scene, |driver, shape| {
            let (along, aside) = driver.lane.locate(shape.centre, driver.along);
            let direction = driver.lane.at(along + radius / 2.0).1;
            off_course(shape, direction, radius).max(past_corner - along)
                + off_lane(aside)
                + obstructed(shape, direction)
        });
    }

    /// Starts on arcs that bring `remaining`, a guess in metres, down to zero.
    fn follow_plan(&mut self, scene: &mut Scene<'_>, remaining: impl Fn(&Self, &Shape) -> f32) {
        let radius = scene.profile.turning_radius;
        scene.look_around(3.0 * radius);
        // What is driving by will be gone by the time that it matters.
        scene.near.retain(|other| other.velocity.length_squared() < 9.0);
        let plan = |near: &[Seen]| plan_arcs(&scene.me.shape, radius, near, |shape| remaining(self, shape));
        let mut arcs = plan(scene.near);
        if gear_changes(&arcs) > 3 {
            // Waiting for a car to move is quicker than a long shuffle to get round it.
            let fixed: Vec<_> = scene.near.iter().copied().filter(|other| other.sort == Sort::Fixed).collect();
            arcs = Some(plan(&fixed)).filter(|direct| gear_changes(direct) + 2 < gear_changes(&arcs)).unwrap_or(arcs);
        }
        match arcs {
            arcs if arcs.is_empty() => self.get_clear(scene),
            arcs => self.begin(scene, arcs, 0.0),
        }
    }

    /// Turns round onto the lane that leads back from stop `index`.
    pub(super) fn turn_round(&mut self, scene: &mut Scene<'_>, index: usize) {
        let (stop, back) = (self.lane.stops[index], -self.lane.step_into(index));
        self.leave_lane();
        self.lane.push(stop.tile, stop.places_reached);
        self.lane.push(stop.tile + back, stop.places_reached);
        if !self.take_lane(scene) {
            return self.roam(scene);
        }
        (self.progress.is_turning_round, self.progress.tries) = (true, 0);
        self.line_up(scene);
    }

    /// Starts to back straight up.
    pub(super) fn back_up(&mut self, scene: &mut Scene<'_>, metres: f32) {
        self.begin(scene, vec![Arc { lock: 0.0, length: -metres }], 0.0);
    }

    /// Starts on a random one of the arcs that are open. Chance is what ends a symmetric stand-off.
    pub(super) fn get_clear(&mut self, scene: &mut Scene<'_>) {
        let (me, profile) = (scene.me.shape, scene.profile);
        let metres = profile.length * self.whims.random_range(0.4..0.85);
        scene.look_around(metres);
        let mut best = (f32::MIN, 0.0, Arc::default());
        for (gear, liking) in [(-1.0, 1.0), (1.0, 0.7)] {
            for arc in [-1.0, 0.0, 1.0].map(|side| Arc { lock: side / profile.turning_radius, length: gear * metres }) {
                let free = free_on_arc(&me, arc, scene.near).0;
                let score = (free + 0.6) * self.whims.random_range(0.3..1.0) * liking;
                if score > best.0 {
                    best = (score, free, arc);
                }
            }
        }
        let is_wedged = || scene.near.iter().any(|other| me.gap(&other.shape).0 < 0.03);
        // A car that has got into a corner crosswise has to scrape its way out.
        let scrapes = self.progress.tries > 4
            && free_on_arc(&me, best.2, scene.near).1.is_some_and(|other| other.sort == Sort::Fixed);
        let shoves =
            best.1 < 0.8 && (is_wedged() || scrapes) && scene.near.iter().all(|other| other.sort != Sort::Person);
        self.begin(scene, vec![best.2], if shoves { SHOVE_TIME } else { 0.0 });
    }

    fn begin(&mut self, scene: &mut Scene<'_>, mut arcs: Vec<Arc>, shoves_for: f32) {
        arcs.reverse();
        self.claim.release(f32::MIN);
        (self.detour, self.progress.strained_for, self.progress.held_up_for) = (None, 0.0, 0.0);
        (self.task, self.manoeuvre) = (
            Task::Manoeuvre,
            Manoeuvre { arcs, last_place: scene.me.shape.centre, shoves_for, ..Manoeuvre::default() },
        );
        self.look_along(scene);
    }

    /// Measures the room on the arcs ahead, and shows the others that the car needs space.
    fn look_along(&mut self, scene: &mut Scene<'_>) {
        let (me, manoeuvre) = (scene.me.shape, &mut self.manoeuvre);
        let arc = manoeuvre.arcs.last().copied().unwrap_or_default();
        let arc = Arc { length: arc.length.clamp(-LOOKOUT, LOOKOUT), ..arc };
        scene.look_around(LOOKOUT);
        scene.near.retain(|other| scene.profile.gives_way || other.velocity.length_squared() < 9.0);
        let (mut free, mut blocker, mut from) = (0.0, None, me);
        for next in manoeuvre.in_gear() {
            let next = Arc { length: next.length.clamp(free - LOOKOUT, LOOKOUT - free), ..next };
            let (more, met) = free_on_arc(&from, next, scene.near);
            (free, blocker, from) = (free + more, met, next.end(&from));
            if blocker.is_some() || free >= LOOKOUT - NO_ROOM {
                break;
            }
        }
        manoeuvre.free = if blocker.is_none() || manoeuvre.shoves_for > 0.0 { free + 3.0 } else { free };
        self.signal.waits_for = blocker.filter(|other| other.sort != Sort::Fixed && free < 1.0).map(|other| other.id);
        self.signal.room = 0.0;
        let sweep = |share: f32| Arc { length: arc.length * share, ..arc }.end(&me).centre;
        self.signal.held = (self.progress.still_for < 1.5).then(|| Stretch::along(sweep, me.radius(), true, true));
    }

    /// Carries on with the manoeuvre, or ends it when it is done or gets nowhere.
    pub(super) fn keep_manoeuvring(&mut self, scene: &mut Scene<'_>) {
        self.manoeuvre.shoves_for -= scene.elapsed;
        self.look_along(scene);
        let manoeuvre = &mut self.manoeuvre;
        let is_blocked = manoeuvre.free < 2.0 * NO_ROOM && scene.me.forward_speed().abs() < 0.8;
        manoeuvre.blocked_for = if is_blocked { manoeuvre.blocked_for + scene.elapsed } else { 0.0 };
        let waits = if self.signal.waits_for.is_some() { WAIT_TIME } else { 0.0 };
        let has_failed = self.progress.strained_for > 0.6;
        if manoeuvre.arcs.is_empty() || manoeuvre.blocked_for > waits || has_failed {
            (self.progress.strained_for, self.progress.held_up_for, self.signal.held) = (0.0, 0.0, None);
            self.task = if self.lane.stops.is_empty() { Task::Roam(scene.me.shape.centre) } else { Task::Cruise };
            // Doing the same again would fail in the same way.
            if (self.progress.still_for > 1.5 || self.progress.tries > 6 && self.manoeuvre.blocked_for > 0.0)
                && self.whims.random()
            {
                self.get_clear(scene);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_car_at_rest_drives_or_drops_whatever_is_left_of_an_arc() {
        let me = Shape { centre: Vec2::ZERO, axis: Vec2::X, half: Vec2::new(2.0, 1.0), round: false };
        for millimetres in 1..500u16 {
            let arcs = vec![Arc { lock: 0.0, length: f32::from(millimetres) / -1000.0 }];
            let mut manoeuvre = Manoeuvre { arcs, free: 3.0, ..Manoeuvre::default() };
            let speed = manoeuvre.intent(&me, &Profile::safe()).0.speed;
            assert!(manoeuvre.arcs.is_empty() || speed < -0.01, "{millimetres} mm");
        }
    }
}
