//! Looking along the way, swerving round what is on it, and changing lanes.

use glam::Vec2;

use super::Cruise;
use crate::{
    drivers::{
        behaviours::{NEAR_ROAD, avoid, overtake},
        course::Course,
        mind::Mind,
        scene::{SIDE_MARGIN, Scene},
        swerve::{Purpose, Swerve},
    },
    roads::LaneId,
};

/// Metres for which it looks for oncoming traffic before it pulls out.
const ONCOMING_LOOKOUT: f32 = 60.0;

impl Cruise {
    /// Traces the way, fills the scene with what is near it, and bends it round what is worth passing.
    pub(super) fn look_and_swerve(&mut self, scene: &mut Scene<'_>, mind: &mut Mind) {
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

    pub(super) fn look(&self, scene: &mut Scene<'_>) {
        self.course.trace(scene, self.probed);
        let margin = match self.course.swerve {
            Some(Swerve { is_cleared: false, .. }) => ONCOMING_LOOKOUT,
            _ if !scene.is_careful || scene.profile.brakes_for_player && scene.world.has_people() => NEAR_ROAD,
            _ => SIDE_MARGIN,
        };
        scene.look_along_way(margin);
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
        let slow = scene.profile.overtakes.then(|| overtake::slow_car_ahead(scene)).flatten();
        if stage.section.lanes == 1 && slow.is_none() || course.is_astray(scene) {
            return false;
        }
        let road = streets.road(stage.lane.road);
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
}
