//! Calling at the places of a route, and coming to the end of a line.

use super::{Cruise, ON_THE_SPOT};
use crate::drivers::{
    State,
    mind::Mind,
    scene::Scene,
    tasks::{Aim, Goal, Transition},
};

impl Cruise {
    /// Ticks off the places that it passes, and returns the metres to where it next has to come to rest.
    pub(super) fn next_halt(&mut self, scene: &Scene<'_>, mind: &mut Mind) -> Result<Option<(f32, State)>, Transition> {
        /// Metres before the end of its line at which it starts to turn round, and below which speed in m/s.
        const TURNS_WITHIN: f32 = 1.2;
        const TURNS_BELOW: f32 = 4.0;
        /// Metres of road in which it pulls over by a metre, and the most.
        const PULLING_OVER: f32 = 3.0;
        const LONGEST_PULL: f32 = 20.0;
        let (course, profile) = (&mut self.course, scene.profile);
        let (to_end, turning) = (course.end() - course.along, course.turning_round());
        // One that has been shoved right past the place has no ticket left to ask for.
        let is_its_turn = || mind.tickets.until() > course.end() || course.zone_after(course.along, scene).is_none();
        let turns_now = turning.is_some()
            && to_end < TURNS_WITHIN
            && scene.speed < TURNS_BELOW
            && (!scene.is_careful || is_its_turn());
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
        let is_trapped = course.last().calls.is_empty() && !course.last().has_way_on;
        Ok(turning
            .map(|_| to_end + TURNS_WITHIN)
            .or(is_trapped.then_some(to_end))
            .map(|metres| (metres, State::Arriving)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Errand, Profile, fixture::Fixture};

    #[test]
    fn a_car_needs_its_ticket_to_turn_round_unless_it_was_shoved_past_the_place() {
        let turns = |metres_past: f32| {
            Fixture::new(Profile { turning_radius: 9.0, ..Profile::safe() }, 0.0).on_lane(|course, scene| {
                let (mind, stage) = (&mut Mind::new(1, 0, Errand::default()), &course.stages[0]);
                let mut cruise = Cruise::new(scene, mind, stage.lane, stage.span.end - 1.0);
                cruise.keep_course_laid(scene, mind);
                (cruise.course.along, cruise.course.swerve) = (cruise.course.end() + metres_past, None);
                cruise.next_halt(scene, mind) == Err(Transition::Manoeuvre(Goal::LineUp, None))
            })
        };
        assert_eq!([0.0, 4.3].map(turns), [false, true]);
    }
}
