//! What takes a driver off its task: trouble, or a quarry.

use glam::Vec2;
use rand::RngExt;

use super::{
    Behaviour, Driver, State,
    course::Course,
    driver::player_in_sight,
    itinerary::Dislike,
    quarry::Chase,
    recovery::{self, Remedy, Trouble},
    scene::Scene,
    tasks::{Aim, Goal, Task, Transition},
};

/// Seconds for which a road that was given up is avoided.
const GIVEN_UP_FOR: f32 = 25.0;
/// How often in a second a car in trouble acts, so that the cars in a jam do not all act at once.
const ACTS_A_SECOND: f32 = 5.0;

impl Driver {
    /// The remedy to start, if the car is in trouble.
    pub(super) fn recover(&mut self, scene: &Scene<'_>) -> Option<Transition> {
        /// Turning radii by which it backs up.
        const BACKS_UP: f32 = 1.6;
        let (mind, profile) = (&mut *self.mind, scene.profile);
        let course = if let Task::Cruise(cruise) = &self.task { Some(&cruise.course) } else { None };
        let is_waiting_to_pass = course.is_some_and(|course| course.swerve.is_some_and(|it| !it.is_cleared))
            && self.decision.state == State::Braking;
        if mind.progress.stood_for == 0.0 && mind.progress.strained_for == 0.0 || is_waiting_to_pass {
            return None;
        }
        let is_astray = self.task.is_astray(scene);
        let holdup = mind.progress.note_holdup(|| recovery::holdup(scene, &self.decision));
        let trouble = recovery::diagnose(&mind.progress, profile.patience, is_astray, holdup)?;
        let remedy = Some(recovery::remedy(trouble, mind.progress.tries, is_astray))
            .filter(|_| mind.whims.random::<f32>() < ACTS_A_SECOND * scene.elapsed)?;
        let then =
            if let Task::Roam(roam) = &self.task { Some(roam.aim).filter(|aim| *aim == Aim::Place) } else { None };
        let streets = &scene.town.streets;
        let leads_out = |course: &Course| {
            streets.road(course.stages[0].lane.road).back.is_some_and(|back| streets.leads_inwards(back))
        };
        let is_blocked_by_a_body = trouble == Trouble::Cornered && self.decision.waits_for.is_some();
        let goal = match (remedy, course) {
            (Remedy::BackUp, _) => Goal::BackUp(BACKS_UP * profile.turning_radius),
            // In a dead end the only way out of a jam, or round a tight corner, is outwards.
            (Remedy::GiveUpRoad, Some(course)) if is_blocked_by_a_body || !leads_out(course) => {
                let blocked = course.stages[course.stage_at(course.along + 2.0 * profile.length)].lane.road;
                mind.itinerary.shun(scene, blocked, GIVEN_UP_FOR, Dislike::Utter);
                Goal::LineUp
            }
            (Remedy::LineUp | Remedy::GiveUpRoad, _)
                if then.is_none() && profile.keeps_lane && !scene.town.streets.all().is_empty() =>
            {
                Goal::LineUp
            }
            _ => Goal::Shuffle,
        };
        Some(Transition::Manoeuvre(goal, then))
    }

    /// Leaves the lanes for a quarry, or comes back to them.
    pub(super) fn follow_urges(&mut self, scene: &Scene<'_>) -> Option<Transition> {
        /// The cosine within which its lane leads where it is drawn, so that it may as well stay in it.
        const ON_THE_WAY: f32 = -0.2;
        let (mind, me) = (&mut *self.mind, scene.me.shape);
        let chase = mind.hunt.after_player(scene, player_in_sight(scene.me, scene.profile, scene.world));
        let chase = chase.or_else(|| {
            (!scene.profile.behaviours.is_empty()).then(|| mind.hunt.by_urges(scene, &mind.sway, &mut mind.asked))?
        });
        let direction = chase.map_or(Vec2::ZERO, |chase| (chase.place - me.centre).normalize_or_zero());
        // One who flees, or has lost sight of its quarry, is quicker by the streets than across them.
        let is_by_streets = |chase: &Chase| {
            let is_hunter = scene.profile.hunts_player && chase.behaviour == Behaviour::Pursue;
            let is_in_lane = matches!(self.task, Task::Cruise(_));
            !is_hunter
                && (chase.state == State::Searching
                    || chase.state == State::Fleeing && is_in_lane && direction.dot(me.axis) > ON_THE_WAY)
        };
        mind.itinerary.leaning = direction;
        match (chase.filter(|chase| !is_by_streets(chase)), &mut self.task) {
            (Some(chase), Task::Roam(roam)) => roam.aim = Aim::Quarry(chase),
            (Some(chase), _) => return Some(Transition::Roam(Aim::Quarry(chase))),
            (None, Task::Roam(roam)) if matches!(roam.aim, Aim::Quarry(_)) => return Some(Transition::FindWay),
            (None, _) => {}
        }
        None
    }
}
