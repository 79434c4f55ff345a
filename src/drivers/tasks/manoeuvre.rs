//! Slow moves with the wheel held: three-point turns, and getting out of a tight spot.

use glam::Vec2;
use rand::RngExt;

use super::{
    arcs::Arc,
    hazard::{DRIVING_BY, TAKEN_UP},
    plans::{self, random_arc, surrounds},
    transition::{Aim, Goal, Transition},
};
use crate::{
    drivers::{
        Behaviour, Intent, Profile, Seen, State,
        behaviours::{Outlook, give_way},
        mind::Mind,
        order,
        pace::{CLOSE_ENOUGH, SHARP, Verdict, sharp_response, speed_to_stop},
        scene::Scene,
        signal::{Claim, Ticket},
    },
    roads::Pose,
};

/// Metres of arc that are not worth driving.
const NO_ROOM: f32 = 0.1;
/// Metres of its arcs along which a car looks.
const LOOKOUT: f32 = 6.0;
/// A last arc that goes forwards runs on into ordinary driving.
const RUN_ON: Arc = Arc { lock: 0.0, length: 2.0 };
/// Seconds for which a car shoves, for which it waits for a body to clear its arc, and for an earlier ticket to pass.
const SHOVE_TIME: f32 = 1.5;
const WAIT_TIME: f32 = 0.4;
const YIELD_TIME: f32 = 1.5;
/// Seconds of pushing in vain that end a manoeuvre.
const FAILED_AFTER: f32 = 0.6;
/// So do these metres of being shoved back along its arcs, once it is below this speed in m/s.
const SHOVED_OFF: f32 = 1.5;
const SETTLED: f32 = 1.0;
/// The speed in m/s below which a car no longer rolls.
const ROLLING: f32 = 0.15;
/// Seconds without moving after which a car whose manoeuvre has failed may try something at random.
const HOPELESS_AFTER: f32 = 5.0;

/// Arcs that a car is driving.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::drivers) struct Manoeuvre {
    /// What is left of them, the present one last.
    arcs: Vec<Arc>,
    last_place: Vec2,
    /// Metres that are free on the arcs ahead.
    free: f32,
    blocked_for: f32,
    /// Metres that it has been moved against its gear, and has not made good.
    set_back: f32,
    /// Seconds for which it still shoves whatever is in the way, having no other way out.
    shoves_for: f32,
    then: Option<Aim>,
}

impl Manoeuvre {
    pub fn new(scene: &mut Scene<'_>, mind: &mut Mind, goal: Goal, then: Option<Aim>) -> Self {
        mind.progress.try_again();
        let mut arcs = plans::arcs_for(scene, mind, goal);
        let mut shoves_for = 0.0;
        if arcs.is_empty() {
            let (arc, shoves) = random_arc(scene, mind);
            (arcs, shoves_for) = (vec![arc], f32::from(shoves) * SHOVE_TIME);
        }
        arcs.reverse();
        Self { arcs, last_place: scene.me.shape.centre, shoves_for, then, ..Self::default() }
    }

    /// The arcs that it will drive before it next has to stop.
    fn in_gear(&self) -> impl Iterator<Item = Arc> {
        let gear = self.arcs.last().map_or(0.0, |arc| arc.length);
        self.arcs.iter().copied().rev().chain([RUN_ON]).take_while(move |next| next.length * gear > 0.0)
    }

    /// Counts off what the car has driven, and says how to go on.
    pub fn steer(&mut self, car: &Seen, profile: &Profile, dt: f32) -> (Intent, State) {
        /// Its fastest, in m/s and as a share of its top speed.
        const BRISK: f32 = 5.0;
        const BRISK_SHARE: f32 = 0.6;
        /// Its speed in m/s where it turns the wheel. The body lags behind that, and any faster it would stray from the plan.
        const TURNING_THE_WHEEL: f32 = 2.5;
        /// The m/s against its gear above which it keeps the wheel straight.
        const ROLLING_AWAY: f32 = 0.5;
        // With its usual response, each arc would end in a long crawl.
        let (me, usual, response) = (&car.shape, profile.response(dt), sharp_response(profile, dt));
        let moved = (me.centre - std::mem::replace(&mut self.last_place, me.centre)).dot(me.axis);
        if let Some(arc) = self.arcs.last_mut() {
            let gear = arc.length.signum();
            (arc.length, self.free) = (arc.length - moved, self.free - moved * gear);
            self.set_back = (self.set_back - moved * gear).max(0.0);
            if arc.length * gear < NO_ROOM / 2.0 {
                self.arcs.pop();
                self.free = self.free.max(3.0 * NO_ROOM);
            }
        }
        let arc = self.arcs.last().copied().unwrap_or_default();
        let to_stop = self.in_gear().map(|arc| arc.length.abs()).sum::<f32>().min(self.free);
        // It aims past the end, or it would come to rest just short of it and wait there for ever.
        let allowed =
            speed_to_stop(to_stop + CLOSE_ENOUGH - NO_ROOM / 4.0, 2.0 * response.max(SHARP), profile.planned_grip());
        let to_next_arc = if self.arcs.len() > 1 { arc.length.abs() } else { f32::MAX };
        let speed = allowed
            .min(TURNING_THE_WHEEL + speed_to_stop(to_next_arc.min(LOOKOUT), response, profile.planned_grip()))
            .min(BRISK)
            .min(profile.max_speed.min(1.0).max(BRISK_SHARE * profile.max_speed))
            .copysign(arc.length);
        let eased_off = (speed - car.forward_speed()) * (1.0 - usual / response);
        // Nobody has looked where the arc goes the other way.
        let lock = if car.forward_speed() * arc.length.signum() < -ROLLING_AWAY { 0.0 } else { arc.lock };
        let (target, bend) = (me.centre + me.axis * speed, self.coming_turn(car.forward_speed().abs(), profile, dt));
        let intent = Intent { target, speed, eased_off, bend, lock: Some(lock), ..Intent::default() };
        (intent, if arc.length < 0.0 { State::Reversing } else { State::Turning })
    }

    /// By how much the curvature is about to change, in 1/m. A body takes a moment to follow its
    /// wheel, in which the ends of a long one would swing into a wall, so it has to start early.
    fn coming_turn(&self, speed: f32, profile: &Profile, dt: f32) -> f32 {
        /// The share of the whole lag by which it starts early. The two parts of that overlap.
        const EARLY: f32 = 0.7;
        let mut arcs = self.in_gear();
        let Some((arc, next)) = arcs.next().zip(arcs.next()) else { return 0.0 };
        let turn = next.lock - arc.lock;
        // On average it is behind by half the time that its tyres need to change its spin.
        let lag = Profile::YAW_TIME + dt / 2.0 + turn.abs() * speed * profile.inertia() / (2.0 * profile.most_torque());
        if arc.length.abs() < EARLY * lag * speed { turn } else { 0.0 }
    }

    /// Measures the room on the arcs ahead, and ends the manoeuvre when it is done or gets nowhere.
    pub fn think(&mut self, scene: &mut Scene<'_>, mind: &mut Mind) -> Result<Verdict, Transition> {
        self.shoves_for -= scene.elapsed;
        scene.look_around(LOOKOUT);
        crate::drivers::passers_by::look_over_shoulder(scene, LOOKOUT);
        let is_careful = scene.is_careful;
        match is_careful {
            true => scene.look_for_traffic(LOOKOUT + scene.profile.length, TAKEN_UP),
            false => scene.near.retain(|other| other.velocity.length() < DRIVING_BY),
        }
        let (mut free, mut blocker, mut from) = (0.0, None, scene.me.shape);
        for next in self.in_gear() {
            let next = Arc { length: next.length.clamp(free - LOOKOUT, LOOKOUT - free), ..next };
            let (more, met) = surrounds(scene, mind).free_on(&from, next);
            (free, blocker, from) = (free + more, met, next.end(&from));
            if blocker.is_some() || free >= LOOKOUT - NO_ROOM {
                break;
            }
        }
        free *= blocker.map_or(1.0, |other| share_of_gap(scene.me, &other));
        self.free = if blocker.is_none() || self.shoves_for > 0.0 { free + LOOKOUT / 2.0 } else { free };
        let mut verdict = Verdict::of(Behaviour::Manoeuvre, 0.0, State::Turning);
        verdict.ask.cause = blocker.filter(|_| free < 1.0).and_then(|other| other.blame());
        let mut patience = if verdict.ask.cause.is_some() { WAIT_TIME } else { 0.0 };
        if let Some(ask) =
            is_careful.then(|| self.claim(scene, mind)).flatten().filter(|ask| ask.standstill < self.free)
        {
            (self.free, verdict.ask.cause, patience) = (ask.standstill, ask.cause, YIELD_TIME);
        }
        let is_blocked = self.free < 2.0 * NO_ROOM && scene.me.is_standing();
        self.blocked_for = if is_blocked { self.blocked_for + scene.elapsed } else { 0.0 };
        // It sees its last arc out, because ordinary driving brakes too gently to stop it rolling back.
        if self.arcs.is_empty() && scene.me.forward_speed() > -ROLLING
            || self.set_back > SHOVED_OFF && scene.me.velocity.length() < SETTLED
            || self.blocked_for > patience + scene.elapsed
            || mind.progress.strained_for > FAILED_AFTER
        {
            let has_failed = !self.arcs.is_empty();
            (mind.progress.strained_for, mind.progress.stood_for) = (0.0, 0.0);
            mind.tickets.kept = mind.tickets.kept.filter(|_| !has_failed || mind.bound_for.is_some());
            // Doing the same again would fail in the same way.
            return Err(match has_failed && mind.progress.still_for > HOPELESS_AFTER && mind.whims.random() {
                true => Transition::Manoeuvre(Goal::Shuffle, self.then),
                false => self.then.map_or(Transition::FindWay, Transition::Roam),
            });
        }
        Ok(verdict)
    }

    /// Claims the ground of all its arcs, and says where earlier tickets make it wait.
    fn claim(&self, scene: &mut Scene<'_>, mind: &mut Mind) -> Option<crate::drivers::pace::Ask> {
        let mut pose = scene.pose();
        scene.way.start(&scene.me.shape);
        for arc in self.arcs.iter().rev().chain([&RUN_ON]) {
            pose = scene.way.follow_arc(Pose { bend: arc.lock, ..pose }, arc.length);
        }
        let space = mind.tickets.turning_space.filter(|_| mind.bound_for.is_some());
        let fresh = Ticket::new(scene.clock.step, scene.me.id);
        let mut claim = Claim::new(fresh, scene.way.legs().iter().copied().chain(space), true);
        // It does not go before one who could not stop.
        let ticket = *mind
            .tickets
            .kept
            .get_or_insert_with(|| order::earliest_for_manoeuvre(scene, &claim, mind.progress.seniority(scene)));
        claim.ticket = ticket;
        mind.signal.claims[0] = Some(claim);
        let precedence = [Some((ticket, scene.way.length())), None];
        give_way::wait_for_turn(scene, &Outlook { precedence, is_off_lane: true, ..Outlook::default() })
    }
}

/// How much of the gap to `other` is `me`'s to use: all of it, unless the other is closing too.
fn share_of_gap(me: &Seen, other: &Seen) -> f32 {
    /// The m/s that either may gain before it looks again.
    const GAIN: f32 = 0.5;
    let closing = other.velocity.dot((me.shape.centre - other.shape.centre).normalize_or_zero());
    let own = me.velocity.length() + GAIN;
    if closing > ROLLING { own / (own + closing + GAIN) } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        drivers::{Errand, fixture::Fixture},
        steering::Shape,
    };

    #[test]
    fn two_cars_that_back_towards_each_other_share_the_gap() {
        let car = |x: f32, speed: f32| Seen {
            velocity: Vec2::X * speed,
            ..Seen::fixed(Shape::rectangle(Vec2::X * x, Vec2::X, Vec2::new(4.0, 2.0)))
        };
        let (one, other) = (car(0.0, 3.0), car(9.0, -1.0));
        assert!((share_of_gap(&one, &other) + share_of_gap(&other, &one) - 1.0).abs() < 1e-6);
        assert_eq!(share_of_gap(&one, &car(9.0, 1.0)), 1.0);
    }

    #[test]
    fn a_car_at_rest_drives_or_drops_whatever_is_left_of_an_arc() {
        let me = Shape { centre: Vec2::ZERO, axis: Vec2::X, half: Vec2::new(2.0, 1.0), round: false };
        for millimetres in 1..500u16 {
            let arcs = vec![Arc { lock: 0.0, length: f32::from(millimetres) / -1000.0 }];
            let mut manoeuvre = Manoeuvre { arcs, free: 3.0, ..Manoeuvre::default() };
            let speed = manoeuvre.steer(&Seen::fixed(me), &Profile::safe(), 1.0 / 60.0).0.speed;
            assert!(manoeuvre.arcs.is_empty() || speed < -0.01, "{millimetres} mm");
        }
    }

    /// How a car at `speed` steers with so many `metres` of a left turn to go, and then a right turn.
    fn intent_in_an_s_bend(metres: f32, speed: f32) -> Intent {
        let me = Shape::rectangle(Vec2::ZERO, Vec2::X, Profile::safe().size());
        let arcs = vec![Arc { lock: -0.25, length: 3.0 }, Arc { lock: 0.25, length: metres }];
        let car = Seen { velocity: Vec2::X * speed, ..Seen::fixed(me) };
        Manoeuvre { arcs, free: 9.0, ..Manoeuvre::default() }.steer(&car, &Profile::safe(), 1.0 / 60.0).0
    }

    #[test]
    fn the_faster_a_car_goes_the_earlier_it_turns_the_wheel_for_its_next_arc() {
        let bends = [(2.0, 4.0), (0.2, 4.0), (0.2, 1.0)].map(|(metres, speed)| intent_in_an_s_bend(metres, speed).bend);
        assert_eq!(bends, [0.0, -0.5, 0.0]);
    }

    #[test]
    fn a_car_that_still_rolls_the_other_way_keeps_its_wheel_straight() {
        assert_eq!([-2.0, 0.0].map(|speed| intent_in_an_s_bend(2.0, speed).lock), [Some(0.0), Some(0.25)]);
    }

    #[test]
    fn a_car_that_was_shoved_far_back_plans_anew_rather_than_drive_all_the_way_there_again() {
        let goes_on = |metres: f32| {
            Fixture::new(Profile::safe(), 0.0).on_lane(|_, scene| {
                let (arcs, last_place) = (vec![Arc { lock: 0.0, length: 1.0 }], scene.me.shape.point(Vec2::X * metres));
                let mut manoeuvre = Manoeuvre { arcs, last_place, ..Manoeuvre::default() };
                manoeuvre.steer(scene.me, scene.profile, scene.clock.dt);
                manoeuvre.think(scene, &mut Mind::new(1, 0, Errand::default())).is_ok()
            })
        };
        assert_eq!([0.5, 6.0].map(goes_on), [true, false]);
    }
}
