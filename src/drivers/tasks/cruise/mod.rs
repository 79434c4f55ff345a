//! Following lanes. [`Cruise::think`] is the order in which a driver sees to things.

mod halts;
mod junctions;
mod manner;
mod passing;

use glam::Vec2;

use super::transition::Transition;
use crate::{
    drivers::{
        Behaviour, Profile, Seen, Sort, State,
        behaviours::{self, Outlook},
        course::{Course, Zone, point_ahead},
        mind::Mind,
        pace::Verdict,
        profile::THINK_EVERY,
        scene::Scene,
        swerve::{Purpose, Swerve},
        tickets::INSIDE,
    },
    roads::{LaneId, RoadId},
};

/// Metres from its place within which a car is exactly there.
pub(super) const ON_THE_SPOT: f32 = 0.35;
/// The cosine beyond which a car has spun out of its lane, and the lane widths beyond which it has left it.
const SPUN: f32 = 0.15;
const LEFT_LANE: f32 = 1.6;
/// Seconds for which a car that something holds up keeps its tickets.
const LAPSES_AFTER: f32 = 1.5;

#[derive(Clone, Debug)]
#[repr(C)]
pub(in crate::drivers) struct Cruise {
    /// Its present sway in metres, and how fast that changes in m/s.
    weave: [f32; 2],
    pub course: Course,
    /// How far ahead it last looked for things in the way, in metres.
    pub probed: f32,
    /// Seconds for which it has stood at a stop, and since it last chose another exit, other than at red.
    called_for: f32,
    diverted_for: f32,
    /// The last road whose end it has looked beyond for a jam.
    scouted: Option<RoadId>,
    is_new: bool,
}

impl Cruise {
    pub fn new(scene: &Scene<'_>, mind: &mut Mind, lane: LaneId, along: f32) -> Self {
        /// Metres by which its slant may put its ends off the line. A long vehicle gets that far without being astray.
        const ENDS_OFF: f32 = 0.37;
        let (mut course, to_end) = (Course::new(scene.town, lane, along), scene.profile.length / 2.0);
        let is_aslant = course.at(along).direction.perp_dot(scene.me.shape.axis).abs() * to_end > ENDS_OFF;
        if scene.is_careful && (course.is_astray(scene) || is_aslant || along < to_end) {
            course.swerve = Some(merging(&course, scene));
        } else {
            mind.tickets.kept = None;
        }
        if mind.progress.tries > 0 {
            mind.tickets.backdate_next(mind.progress.seniority(scene));
        }
        mind.bound_for = None;
        Self { weave: [0.0; 2], course, probed: 0.0, called_for: 0.0, diverted_for: 0.0, scouted: None, is_new: true }
    }

    /// The point to seek in this step, and the bend of the lane.
    #[inline]
    pub fn steer(&mut self, me: &Seen, profile: &Profile, dt: f32) -> (Vec2, f32) {
        /// Seconds that a body takes to follow its wheel.
        const YAW_LAG: f32 = 0.06;
        let speed = me.forward_speed().abs();
        let on = self.course.track(me.shape.centre, (speed * (dt + YAW_LAG)).max(0.1));
        self.weave[0] += self.weave[1] * dt;
        (point_ahead(&on, me.shape.centre, profile.steering_reach(speed, dt), self.weave[0]), on.bend)
    }

    /// Whether the car is coming up to where it has to turn round.
    pub fn nears_dead_end(&self, profile: &Profile) -> bool {
        /// Metres before its end from which a dead end is one. A shorter one is from the junction before it.
        const LONG_DEAD_END: f32 = 45.0;
        let is_near = |(stage, _): (usize, _)| {
            self.course.stages[stage.saturating_sub(1)].span.end.max(self.course.stages[stage].span.end - LONG_DEAD_END)
                - self.course.along
                < profile.asking_distance(profile.max_speed) + 3.0 * profile.length
        };
        self.course.turning_round().is_some_and(is_near)
    }

    pub fn think(&mut self, scene: &mut Scene<'_>, mind: &mut Mind) -> Result<Verdict, Transition> {
        self.course.track(scene.me.shape.centre, 0.0);
        if !std::mem::take(&mut self.is_new) && self.has_left_lane(scene) || !scene.profile.keeps_lane {
            return Err(Transition::FindWay);
        }
        mind.tickets.advance(self.course.along);
        if !scene.is_careful || mind.progress.stood_for > LAPSES_AFTER && is_obstructed(scene, mind) {
            mind.tickets.give_up_beyond(f32::MIN);
        }
        self.keep_course_laid(scene, mind);
        self.keep_out_of_jams(scene, mind);
        let goal = self.next_halt(scene, mind)?;
        let gate = self.gate(scene);
        mind.note_gate(gate.map(|gate| gate.1), scene);
        self.look_and_swerve(scene, mind);
        let hold = scene.is_careful.then(|| self.take_turns(scene, mind, gate)).flatten();
        self.sway(scene, mind);
        mind.indicator = self.indicator(scene);
        let stop = hold.map_or(f32::MAX, |hold| hold.metres).min(goal.map_or(f32::MAX, |goal| goal.0));
        mind.tickets.show(&self.course, scene, self.course.along + stop, &mut mind.signal);

        let course = &self.course;
        let is_tight =
            || course.stages[course.stage_at(course.along)].passage.as_ref().is_some_and(|passage| !passage.fits());
        let outlook = Outlook {
            course: Some(course),
            goal,
            hold,
            gate: gate.map(|gate| gate.1),
            precedence: mind.tickets.precedence(course.along),
            is_off_lane: course.swerve.is_some() || course.is_astray(scene) || is_tight(),
            ..Outlook::default()
        };
        let (behaviour, state) = match course
            .swerve
            .filter(|swerve| swerve.is_cleared && swerve.marks[0] <= course.along)
            .map(|it| it.purpose)
        {
            Some(Purpose::Overtaking) => (Behaviour::Overtake, State::Passing),
            Some(Purpose::Passing | Purpose::PassingPerson(_)) => (Behaviour::Avoid, State::Passing),
            _ => (Behaviour::Seek, State::Cruising),
        };
        mind.asked[Behaviour::Seek as usize] = Some(scene.profile.max_speed);
        let verdict =
            behaviours::judge(scene, outlook, Verdict::of(behaviour, scene.profile.max_speed, state), &mut mind.asked);
        let next_stop = stop.min(verdict.ask.standstill).min(gate.map_or(f32::MAX, |gate| gate.1.hold));
        let is_at_ease = self.course.swerve.is_none()
            && matches!(verdict.ask.state, State::Cruising | State::Cornering)
            && has_nothing_to_mind(scene, mind, next_stop);
        Ok(Verdict { is_at_ease, ..verdict })
    }

    fn has_left_lane(&self, scene: &Scene<'_>) -> bool {
        let on = self.course.at(self.course.along);
        let width = self.course.stages[0].section.lane_width.max(scene.profile.turning_radius);
        on.direction.dot(scene.me.shape.axis) < SPUN
            || on.place.distance(scene.me.shape.centre) > LEFT_LANE * width + scene.profile.sway
    }

    /// Drops the lanes behind and adds new ones, so that the course reaches past all that can matter.
    fn keep_course_laid(&mut self, scene: &Scene<'_>, mind: &mut Mind) {
        let profile = scene.profile;
        let range = profile
            .stopping_distance(profile.max_speed)
            .max(profile.arrival_radius)
            .max(profile.look_ahead * profile.max_speed);
        let has_dropped = self.course.drop_behind();
        if mind.itinerary.extend(&mut self.course, scene, range) || has_dropped {
            self.course.lay(scene.town);
        }
        if mind.tickets.first().is_none() {
            self.course.recount();
        }
    }

    fn zone_ahead(&self, scene: &Scene<'_>, mind: &Mind) -> Option<Zone> {
        self.course.zone_after(mind.tickets.until().max(self.course.along), scene)
    }
}

/// Whether all that is near is traffic (for a careful driver, traffic that keeps its turn), and it
/// is still far from the `next_stop` that it may have to make.
fn has_nothing_to_mind(scene: &Scene<'_>, mind: &Mind, next_stop: f32) -> bool {
    let is_orderly = |other: &Seen| {
        scene.signal_of(other).is_some_and(|it| it.is_careful && !it.stays && it.claims().all(|it| !it.is_off_lane))
    };
    next_stop > scene.profile.asking_distance(scene.speed) + THINK_EVERY * scene.speed
        && !mind.tickets.is_fresh()
        && scene.profile.behaviours.is_empty()
        && scene
            .near
            .iter()
            .all(|other| if scene.is_careful { is_orderly(other) } else { other.sort == Sort::Car && !other.is_player })
}

/// The swerve by which a car gets into its lane.
fn merging(course: &Course, scene: &Scene<'_>) -> Swerve {
    /// The cosine within which it is parallel to the lane, and the least metres that its tail is given to swing.
    const PARALLEL: f32 = 0.99;
    const LEAST_SWING: f32 = 0.06;
    let (me, along, on) = (&scene.me.shape, course.along, course.lane_at(course.along));
    let (aside, is_parallel) = (on.sees(me.centre).y, on.direction.dot(me.axis) > PARALLEL);
    // Beside a wall it must peel off so gently that its tail clears that.
    let swing =
        scene.town.ground.nearest_solid(me, me.half.x).map_or(me.half.x, |wall| (wall.0 / 2.0).max(LEAST_SWING));
    let radius = (me.half.x * me.half.x / (2.0 * swing)).max(2.0 * scene.profile.corner_radius());
    let end = (along + Swerve::ramp(aside, radius) + if is_parallel { 0.0 } else { scene.profile.length })
        .max(scene.profile.length);
    let offsets = [if is_parallel { aside } else { 0.0 }; 2];
    Swerve {
        marks: [along - 2.0 * INSIDE, along, along, end],
        offsets,
        purpose: Purpose::Merging,
        is_cleared: !scene.me.is_standing(),
    }
}

/// Whether the car stands for something that is not simply waiting its own turn.
fn is_obstructed(scene: &Scene<'_>, mind: &Mind) -> bool {
    let has_ticket = |id| scene.world.signal(id).is_some_and(|signal| signal.claims().next().is_some());
    matches!(mind.signal.state, State::Following | State::Blocked | State::Braking)
        && !mind.signal.waits_for.is_some_and(has_ticket)
}
