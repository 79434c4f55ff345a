//! Coming up to a junction: its lights, asking for a ticket, and choosing another exit.

use super::Cruise;
use crate::drivers::{
    State,
    behaviours::{Gate, Hold, obey_lights},
    clearance::traffic_on,
    course::Zone,
    itinerary::Dislike,
    jams,
    mind::Mind,
    scene::Scene,
    tickets::{INSIDE, Refusal},
};

/// Seconds between a wanderer's looks for another exit, and for which it then keeps out of the first.
const DIVERTS_EVERY: f32 = 1.2;
const SHUNS_FOR: f32 = 4.0;

impl Cruise {
    /// The next lights, with the stage at whose end they are.
    pub(super) fn gate(&self, scene: &Scene<'_>) -> Option<(usize, Gate)> {
        let along = self.course.along;
        scene.world.lights().filter(|lights| !lights.is_empty())?;
        self.course.stages.iter().enumerate().filter(|(_, stage)| stage.span.end > along).find_map(|(index, stage)| {
            let ((light, time_left), mouth) = (scene.light_at(stage.lane.road)?, stage.span.end - along);
            Some((index, Gate { hold: mouth - stage.passage.as_ref()?.hold, mouth, light, time_left }))
        })
    }

    /// Asks for the next zone, and returns the line at which the car has to wait.
    pub(super) fn take_turns(
        &mut self,
        scene: &mut Scene<'_>,
        mind: &mut Mind,
        gate: Option<(usize, Gate)>,
    ) -> Option<Hold> {
        let along = self.course.along;
        let red = gate.filter(|(_, gate)| obey_lights::stops_at(scene, gate));
        red.inspect(|(stage, gate)| mind.tickets.stop_for_light(along + gate.mouth, self.course.stages[*stage].lane));
        mind.tickets.confirm(&self.course, scene);
        if let Some(rival) =
            mind.signal.waits_for.and_then(|id| scene.world.signal(id)).filter(|_| mind.signal.state == State::Yielding)
        {
            mind.tickets.go_before(scene, rival, mind.progress.still_for);
        }
        (mind.signal.wants, self.diverted_for) = (None, self.diverted_for + f32::from(red.is_none()) * scene.elapsed);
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
        mind.signal.wants = mind.tickets.wants(scene, &self.course, zone, refusal);
        let (state, cause, full) = match refusal {
            Refusal::TooEarly => (State::Cruising, None, None),
            Refusal::Light => (State::Red, None, None),
            Refusal::Crosswalk => (State::Waiting, None, Some(zone.stages.start + 1)),
            Refusal::Person(id) => (State::Braking, Some(id), None),
            Refusal::Traffic(id) => (State::Yielding, Some(id), None),
            Refusal::Behind(id) => {
                (State::Yielding, Some(id), Some(zone.stages.start + 1).filter(|_| waited > patience / 2.0))
            }
            Refusal::NoRoom(stage, last) => (State::Yielding, last, Some(stage)),
        };
        // Where every exit is full, it has to want one for long enough to be left room in it.
        let is_due = match mind.itinerary.wanders() {
            true if waited < patience => self.diverted_for > DIVERTS_EVERY,
            wanders => (wanders || waited > 2.0 * patience) && self.diverted_for > patience.max(DIVERTS_EVERY),
        };
        if let Some(full) = full.filter(|&full| is_due && full <= zone.stages.end) {
            self.divert(scene, mind, zone.stages.start, full, Dislike::after(waited / patience));
        }
        Hold { metres, state, cause }
    }

    /// Chooses anew all that comes after `stage`, keeping out of the road of stage `shunned`.
    fn divert(&mut self, scene: &Scene<'_>, mind: &mut Mind, stage: usize, shunned: usize, dislike: Dislike) {
        // The road to keep out of is the first from which there is no other way on.
        let (stages, streets) = (&self.course.stages, &scene.town.streets);
        let has_choice = |before: &usize| streets.ways_on(stages[*before].lane.road).count() > 1;
        let shunned = (stage..shunned).rfind(has_choice).unwrap_or(stage) + 1;
        mind.itinerary.shun(scene, stages[shunned].lane.road, SHUNS_FOR, dislike);
        mind.itinerary.think_again(self.course.stages.len() - 1 - stage);
        self.course.cut_after(stage);
        self.keep_course_laid(scene, mind);
        self.course.lay(scene.town);
        self.diverted_for = 0.0;
    }

    /// A wanderer looks down the street beyond the next junction, and picks another if it is jammed,
    /// because it would only add to the queue or the pile.
    pub(super) fn keep_out_of_jams(&mut self, scene: &mut Scene<'_>, mind: &mut Mind) {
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
}
