//! Following lanes: keeping the course laid, passing, taking turns, and calling at places.

use glam::Vec2;

use super::transition::{Aim, Goal, Transition};
use crate::{
    drivers::{
        Behaviour, Profile, Seen, State,
        behaviours::{self, Gate, Hold, NEAR_ROAD, Outlook, avoid, obey_lights, overtake},
        course::{Course, Zone, point_ahead},
        itinerary::Dislike,
        jams,
        mind::Mind,
        pace::Verdict,
        profile::THINK_EVERY,
        scene::{SIDE_MARGIN, Scene},
        swerve::{Purpose, Swerve},
        tickets::{INSIDE, Refusal, traffic_on},
    },
    map::Side,
    roads::{LaneId, RoadId},
};

/// Metres from its place within which a car is exactly there.
pub(super) const ON_THE_SPOT: f32 = 0.35;
/// The cosine beyond which a car has spun out of its lane, and the lane widths beyond which it has left it.
const SPUN: f32 = 0.15;
const LEFT_LANE: f32 = 1.6;
/// Seconds for which a car that something holds up keeps its tickets.
const LAPSES_AFTER: f32 = 1.5;
/// Seconds between a wanderer's looks for another exit, and for which it then keeps out of the first.
const DIVERTS_EVERY: f32 = 1.2;
const SHUNS_FOR: f32 = 4.0;
/// Seconds before a turn at which it indicates, and the least metres.
const INDICATES_FOR: f32 = 3.0;
const INDICATES_WITHIN: f32 = 14.0;
/// Metres for which it looks for oncoming traffic before it pulls out.
const ONCOMING_LOOKOUT: f32 = 60.0;

#[derive(Clone, Debug)]
#[repr(C)]
pub(in crate::drivers) struct Cruise {
    /// Its present sway in metres, and how fast that changes in m/s.
    weave: [f32; 2],
    pub course: Course,
    /// How far ahead it last looked for things in the way, in metres.
    pub probed: f32,
    /// Seconds for which it has stood at a stop, and since it last chose another exit.
    called_for: f32,
    diverted_for: f32,
    /// The last road whose end it has looked beyond for a jam.
    scouted: Option<RoadId>,
    is_new: bool,
}

impl Cruise {
    pub fn new(scene: &Scene<'_>, mind: &mut Mind, lane: LaneId, along: f32) -> Self {
        let mut course = Course::new(scene.town, lane, along);
        let length = scene.profile.length;
        if scene.is_careful && (course.is_astray(scene) || along < length / 2.0) {
            course.swerve = Some(merging(&course, scene));
        } else {
            mind.tickets.kept = None;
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
        Ok(behaviours::judge(scene, outlook, Verdict::of(behaviour, scene.profile.max_speed, state), &mut mind.asked))
    }

    fn has_left_lane(&self, scene: &Scene<'_>) -> bool {
        let (on, lane) = (self.course.at(self.course.along), self.course.stages[0].lane);
        let width = scene.town.streets.road(lane.road).lane_width.max(scene.profile.turning_radius);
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

    /// Ticks off the places that it passes, and returns the metres to where it next has to come to rest.
    fn next_halt(&mut self, scene: &Scene<'_>, mind: &mut Mind) -> Result<Option<(f32, State)>, Transition> {
        /// Metres before the end of its line at which it starts to turn round, and below which speed in m/s.
        const TURNS_WITHIN: f32 = 1.2;
        const TURNS_BELOW: f32 = 4.0;
        /// Metres of road in which it pulls over by a metre, and the most.
        const PULLING_OVER: f32 = 3.0;
        const LONGEST_PULL: f32 = 20.0;
        let (course, profile) = (&mut self.course, scene.profile);
        let (to_end, turning) = (course.end() - course.along, course.turning_round());
        let turns_now = turning.is_some()
            && to_end < TURNS_WITHIN
            && scene.speed < TURNS_BELOW
            && (mind.tickets.until() > course.end() || !scene.is_careful);
        while let Some(((stage, along), place)) = course.next_call().zip(mind.itinerary.next_place()) {
            let along =
                turning.map_or(along, |turning| if stage > turning.0 { f32::MAX } else { along.min(course.end()) });
            let (metres, apart) =
                (along - course.along, course.lane_at(along.min(course.end() + LONGEST_PULL)).place.distance(place));
            let is_last = mind.itinerary.is_on_last_leg();
            let is_remote = apart > 2.0 * scene.town.rules.lane_width + profile.acceptance_radius
                && scene.town.streets.junction_at(place, 0.0).is_none();
            let leaves_lane =
                is_last && apart > ON_THE_SPOT || is_remote && scene.town.ground.tiles.at(place).is_road();
            if leaves_lane
                && metres < (PULLING_OVER * apart + profile.length / 2.0).min(LONGEST_PULL)
                && along < f32::MAX
            {
                return Err(Transition::Roam(Aim::Place));
            }
            let is_there = metres < ON_THE_SPOT && scene.me.is_standing();
            if is_last && is_there {
                return Err(Transition::Park);
            }
            self.called_for += f32::from(metres < 1.0 && scene.speed < 0.1) * scene.elapsed;
            let stops = is_last || self.called_for < mind.itinerary.wait;
            mind.signal.stays |= self.called_for > 0.0 && mind.itinerary.wait - self.called_for > profile.patience;
            if stops && along < f32::MAX {
                let beyond = if leaves_lane { apart } else { 0.0 };
                return Ok(Some((
                    metres + beyond,
                    if self.called_for > 0.0 { State::Calling } else { State::Arriving },
                )));
            }
            if metres > 0.0 && self.called_for == 0.0 && !(turns_now && along < f32::MAX) {
                break;
            }
            course.stages[stage].calls.remove(0);
            self.called_for = 0.0;
            mind.tick_off_place();
        }
        if turns_now {
            mind.bound_for = Some(course.last().lane);
            return Err(Transition::Manoeuvre(Goal::LineUp, None));
        }
        let is_trapped =
            course.last().calls.is_empty() && scene.town.streets.turns(course.last().lane.road).next().is_none();
        Ok(turning
            .map(|_| to_end + TURNS_WITHIN)
            .or(is_trapped.then_some(to_end))
            .map(|metres| (metres, State::Arriving)))
    }

    /// The next lights, with the stage at whose end they are.
    fn gate(&self, scene: &Scene<'_>) -> Option<(usize, Gate)> {
        let along = self.course.along;
        scene.world.lights().filter(|lights| !lights.is_empty())?;
        self.course.stages.iter().enumerate().filter(|(_, stage)| stage.span.end > along).find_map(|(index, stage)| {
            let ((light, time_left), mouth) = (scene.light_at(stage.lane.road)?, stage.span.end - along);
            Some((index, Gate { hold: mouth - stage.passage.as_ref()?.hold, mouth, light, time_left }))
        })
    }

    /// Traces the way, fills the scene with what is near it, and bends it round what is worth passing.
    fn look_and_swerve(&mut self, scene: &mut Scene<'_>, mind: &mut Mind) {
        /// Metres by which a swerve may move before the ticket for it is void.
        const SAME: f32 = 0.6;
        let (before, along, profile) = (self.course.swerve, self.course.along, scene.profile);
        // Until it has pulled out, it is free to think again.
        let is_settled = |swerve: &Swerve| {
            swerve.purpose == Purpose::Merging
                || swerve.is_cleared && (scene.is_careful || swerve.marks[0] + SAME < along)
        };
        self.course.swerve = before.filter(|swerve| along < swerve.marks[3] && is_settled(swerve));
        let minds_others = scene.is_careful || profile.brakes_for_player;
        let zone = scene
            .is_careful
            .then(|| self.zone_ahead(scene, mind))
            .flatten()
            .filter(|zone| zone.span.start - along < profile.asking_distance(scene.speed));
        // It must know before it asks whether it will have to pull out just beyond the zone.
        let beyond_zone =
            zone.map_or(0.0, |zone| zone.span.end - along + profile.length + 2.0 * profile.turning_radius);
        let beyond_swerve = before.map_or(0.0, |swerve| swerve.marks[3] - along + profile.length);
        let range = scene.avoiding_range().max(beyond_zone).max(beyond_swerve);
        self.probed = range
            .max(if minds_others { scene.braking_range() } else { 0.0 })
            .min(self.course.end() - along + profile.length)
            .max(1.0);
        self.look(scene);
        let is_impatient =
            mind.progress.still_for > profile.patience / 2.0 || mind.progress.tries > 0 || before.is_some();
        let halt =
            self.course.next_call().filter(|_| mind.itinerary.is_on_last_leg()).map_or(f32::MAX, |call| call.1 - along);
        let mut is_stale = avoid::plan_swerve(&mut self.course, scene, range.min(halt), is_impatient);
        if self.course.swerve.is_none() && scene.is_careful && mind.tickets.first().is_none() && !is_stale {
            is_stale = self.change_lanes(scene, mind, halt);
        }
        let is_same = |(one, other): &(Swerve, Swerve)| {
            (one.offsets[1] - other.offsets[1]).abs() < SAME / 4.0 && (one.marks[3] - other.marks[3]).abs() < SAME
        };
        let (before, now) = (before.filter(|swerve| along < swerve.marks[3]), self.course.swerve);
        if let Some((same, _)) = before.zip(now).filter(is_same) {
            self.course.swerve = Some(same);
        } else if let Some(start) = before.iter().chain(&now).map(|swerve| swerve.marks[0]).reduce(f32::min) {
            mind.tickets.give_up_beyond(start);
            mind.tally.overtakes +=
                u32::from(now.is_some_and(|swerve| swerve.purpose == Purpose::Overtaking) && before.is_none());
        }
        if is_stale {
            self.probed = self.probed.max(now.map_or(0.0, |swerve| swerve.marks[3] - along + profile.length));
            self.look(scene);
        }
    }

    fn look(&self, scene: &mut Scene<'_>) {
        self.course.trace(scene, self.probed);
        let margin = match self.course.swerve {
            Some(Swerve { is_cleared: false, .. }) => ONCOMING_LOOKOUT,
            _ if !scene.is_careful || scene.profile.brakes_for_player && scene.world.has_people() => NEAR_ROAD,
            _ => SIDE_MARGIN,
        };
        scene.look_along_way(margin);
    }

    fn zone_ahead(&self, scene: &Scene<'_>, mind: &Mind) -> Option<Zone> {
        self.course.zone_after(mind.tickets.until().max(self.course.along), scene)
    }

    /// Gets into the lane for its next turn or stop, or else out from behind a slow car. Says
    /// whether it has looked round, in which case the way must be traced again.
    fn change_lanes(&mut self, scene: &mut Scene<'_>, mind: &mut Mind, halt: f32) -> bool {
        /// Seconds before its turn from which a car no longer leaves the right lane to overtake.
        const GETS_READY: f32 = 8.0;
        /// Metres on top of that before which it does not yet leave the kerb for its turn.
        const MOVES_OUT: f32 = 100.0;
        let (streets, course) = (&scene.town.streets, &self.course);
        let (stage, along) = (&course.stages[0], course.along - course.stages[0].span.start);
        let road = streets.road(stage.lane.road);
        let slow = scene.profile.overtakes.then(|| overtake::slow_car_ahead(scene)).flatten();
        if road.lanes.len() == 1 && slow.is_none() || course.is_astray(scene) {
            return false;
        }
        let metres = self.zone_ahead(scene, mind).map_or(course.end(), |zone| zone.span.start) - course.along;
        let metres = metres.min(halt).min(stage.span.end - course.along);
        if let (Some(slow), 1) = (slow, road.lanes.len()) {
            return road.back.is_some()
                && overtake::by_oncoming_lane(&mut self.course, scene, &slow, road.to_oncoming, metres);
        }
        let stops_at = mind
            .itinerary
            .next_place()
            .filter(|_| !stage.calls.is_empty() && (halt < f32::MAX || mind.itinerary.wait > 0.0));
        let apart = |lane: &LaneId, place: Vec2| streets.lane(*lane).locate(place, stage.calls[0]).y.abs();
        let proper =
            match (stops_at, course.stages.get(1).and_then(|next| streets.turn(stage.lane.road, next.lane.road))) {
                (Some(place), _) => {
                    let nearest =
                        streets.lanes_of(stage.lane.road).min_by(|a, b| apart(a, place).total_cmp(&apart(b, place)));
                    nearest.map_or(0..1, |lane| lane.number..lane.number + 1)
                }
                (_, Some(turn)) => turn.lanes.clone(),
                _ => 0..road.lanes.len() as u8,
            };
        let (number, has_time) = (stage.lane.number, metres > GETS_READY * scene.profile.max_speed);
        let choices = match slow {
            Some(_) if has_time || proper.contains(&number) => [number + 1, number.wrapping_sub(1)],
            _ if number < proper.start && metres < MOVES_OUT + GETS_READY * scene.profile.max_speed => [number + 1; 2],
            _ if number >= proper.end => [number - 1; 2],
            _ => return false,
        };
        let is_allowed = |to: &u8| {
            usize::from(*to) < road.lanes.len() && (has_time || !proper.contains(&number) || proper.contains(to))
        };
        let mut lanes = choices.into_iter().filter(is_allowed).map(|number| LaneId { number, ..stage.lane });
        let Some((lane, swerve)) =
            lanes.find_map(|lane| Some((lane, overtake::into_lane(scene, lane, along, metres, slow.is_some())?)))
        else {
            return true;
        };
        let calls = stage.calls.clone();
        mind.itinerary.take_back(course);
        self.course = Course::new(scene.town, lane, swerve.marks[0]);
        (self.course.swerve, self.course.stages[0].calls) = (Some(swerve), calls);
        self.keep_course_laid(scene, mind);
        true
    }

    /// Asks for the next zone, and returns the line at which the car has to wait.
    fn take_turns(&mut self, scene: &mut Scene<'_>, mind: &mut Mind, gate: Option<(usize, Gate)>) -> Option<Hold> {
        let along = self.course.along;
        let red = gate.filter(|(_, gate)| obey_lights::stops_at(scene, gate));
        red.inspect(|(stage, gate)| mind.tickets.stop_for_light(along + gate.mouth, self.course.stages[*stage].lane));
        mind.tickets.confirm(&self.course, scene);
        if let Some(rival) =
            mind.signal.waits_for.and_then(|id| scene.world.signal(id)).filter(|_| mind.signal.state == State::Yielding)
        {
            mind.tickets.go_before(scene, rival, mind.progress.still_for);
        }
        (mind.signal.wants, self.diverted_for) = (None, self.diverted_for + scene.elapsed);
        let mut hold = None;
        if let Some(zone) = self.zone_ahead(scene, mind) {
            let is_red = red.is_some_and(|(stage, _)| zone.stages.contains(&stage));
            // A swerve can have made the zone longer since it looked.
            if zone.span.end - along > self.probed
                && zone.span.start - along <= scene.profile.asking_distance(scene.speed)
            {
                self.probed = zone.span.end - along;
                self.look(scene);
            }
            hold = match mind.tickets.ask(&self.course, &zone, scene, is_red) {
                Ok(()) => self.zone_ahead(scene, mind).map(|next| Hold {
                    metres: next.span.start - along,
                    state: State::Cruising,
                    cause: None,
                }),
                Err(refusal) => Some(self.refused(scene, mind, &zone, refusal)),
            };
        }
        // With its ticket it still waits to pull out, until those who could not stop for it are by.
        let Some(swerve) =
            self.course.swerve.as_mut().filter(|it| !it.is_cleared && it.marks[3] <= mind.tickets.until() + INSIDE)
        else {
            return hold;
        };
        let span = [(swerve.marks[0] - along).max(0.0), swerve.marks[3] - along];
        let cause = traffic_on(scene, span, 0.0);
        swerve.is_cleared = cause.is_none() && span[0] < scene.profile.asking_distance(scene.speed);
        cause.map(|_| Hold { metres: span[0], state: State::Yielding, cause }).or(hold)
    }

    /// The line at which it waits. If it has no hope of the exit that it has chosen, it chooses again.
    fn refused(&mut self, scene: &Scene<'_>, mind: &mut Mind, zone: &Zone, refusal: Refusal) -> Hold {
        let (metres, waited, patience) =
            (zone.span.start - self.course.along, mind.tickets.waited(scene), scene.profile.patience);
        mind.signal.wants = mind.tickets.wants(&self.course, zone, refusal);
        let (state, cause, full) = match refusal {
            Refusal::TooEarly => (State::Cruising, None, None),
            Refusal::Light => (State::Red, None, None),
            Refusal::Person(id) => (State::Braking, Some(id), None),
            Refusal::Traffic(id) => (State::Yielding, Some(id), None),
            Refusal::Behind(id) => {
                (State::Yielding, Some(id), Some(zone.stages.start + 1).filter(|_| waited > patience / 2.0))
            }
            Refusal::NoRoom(stage, last) => (State::Yielding, last, Some(stage)),
        };
        let is_due = self.diverted_for > DIVERTS_EVERY
            && (mind.itinerary.wanders() || waited > 2.0 * patience && self.diverted_for > patience);
        if let Some(full) = full.filter(|&full| is_due && full <= zone.stages.end) {
            self.divert(scene, mind, zone.stages.start, full, Dislike::after(waited / patience));
        }
        Hold { metres, state, cause }
    }

    /// Chooses anew all that comes after `stage`, keeping out of the road of stage `shunned`.
    fn divert(&mut self, scene: &Scene<'_>, mind: &mut Mind, stage: usize, shunned: usize, dislike: Dislike) {
        mind.itinerary.shun(scene, self.course.stages[shunned].lane.road, SHUNS_FOR, dislike);
        mind.itinerary.forget();
        self.course.cut_after(stage);
        self.keep_course_laid(scene, mind);
        self.course.lay(scene.town);
        self.diverted_for = 0.0;
    }

    /// A wanderer looks down the street beyond the next junction, and picks another if it is jammed,
    /// because it would only add to the queue or the pile.
    fn keep_out_of_jams(&mut self, scene: &mut Scene<'_>, mind: &mut Mind) {
        /// Seconds before it has to commit itself to the turn.
        const NOTICE: f32 = 0.6;
        let stage = self.course.stage_at(self.course.along.max(mind.tickets.until()));
        let [here, next, ..] = &self.course.stages[stage..] else { return };
        let lead = here.passage.as_ref().map_or(0.0, |passage| passage.leads()[0].max(passage.hold));
        let asking = if scene.is_careful { scene.profile.asking_distance(scene.speed) } else { 0.0 };
        let is_time =
            (0.0..asking + NOTICE * scene.profile.max_speed).contains(&(here.span.end - lead - self.course.along));
        if !is_time || !mind.itinerary.wanders() || self.scouted.replace(here.lane.road) == Some(here.lane.road) {
            return;
        }
        if let Some(dislike) = jams::dislike_of(scene, next.lane) {
            self.divert(scene, mind, stage, stage + 1, dislike);
        }
    }

    /// Weaves about the lane, but not into a corner, a swerve or the kerb.
    fn sway(&mut self, scene: &Scene<'_>, mind: &mut Mind) {
        /// Metres before an arc over which the weaving dies down, and that it keeps from the kerb.
        const CALMING: f32 = 10.0;
        const KERB_GAP: f32 = 0.4;
        /// The most metres that it moves sideways for each that it drives.
        const STEEPEST: f32 = 0.25;
        let (profile, lead) = (scene.profile, 2.0 * scene.steering_reach());
        let is_sharp = |arc: &crate::roads::Piece| arc.start.bend.abs() * CALMING * 3.0 > 1.0;
        let to_arc = self.course.arcs(CALMING + lead).find(is_sharp).map_or(f32::MAX, |arc| arc.from);
        let calm = if self.course.swerve.is_some() { 0.0 } else { ((to_arc - lead) / CALMING).clamp(0.0, 1.0) };
        let lane_width = scene.town.streets.road(self.course.stages[0].lane.road).lane_width;
        let (room, kerb) = (((lane_width - profile.width) / 2.0 - KERB_GAP).max(0.0), scene.town.rules.drive_on.sign());
        let wanted = (behaviours::weave(&mind.sway, mind.progress.odometer, profile) * calm * kerb).min(room) * kerb;
        let steepest = STEEPEST * scene.speed;
        self.weave[1] = ((wanted - self.weave[0]) / THINK_EVERY.max(scene.clock.dt)).clamp(-steepest, steepest);
        mind.asked[Behaviour::Wander as usize] = (profile.sway > 0.0).then_some(profile.max_speed);
    }

    fn indicator(&self, scene: &Scene<'_>) -> Option<Side> {
        let (course, streets) = (&self.course, &scene.town.streets);
        let side = |left: f32| (left != 0.0).then_some(if left > 0.0 { Side::Left } else { Side::Right });
        let within = (INDICATES_FOR * scene.speed).max(INDICATES_WITHIN);
        if let Some(Swerve { marks, offsets, .. }) =
            course.swerve.filter(|swerve| scene.is_careful && swerve.marks[0] < course.along + within)
        {
            return side(if course.along < marks[1] {
                offsets[1] - offsets[0]
            } else {
                -offsets[1] * f32::from(course.along >= marks[2])
            });
        }
        let [here, next, ..] = &course.stages[course.stage_at(course.along)..] else { return None };
        let has_choice = || streets.junction(streets.road(here.lane.road).to).arms != 2;
        let turn = (scene.is_careful && here.span.end < course.along + within && has_choice())
            .then(|| streets.turn(here.lane.road, next.lane.road))??;
        side(f32::from(!turn.is_straight()) * turn.to_kerb * scene.town.rules.drive_on.sign())
    }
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
