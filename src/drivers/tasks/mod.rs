//! What a driver's hands are busy with. Each task thinks in its own file, and either gives a
//! verdict or asks for a [`Transition`], which only [`Task::think`] applies.

mod arcs;
mod cruise;
mod hazard;
mod join;
mod manoeuvre;
mod plans;
mod roam;
mod trail;
mod transition;

pub(super) use cruise::Cruise;
use manoeuvre::Manoeuvre;
use roam::Roam;
pub(super) use transition::{Aim, Goal, Transition};

use super::{Behaviour, State, mind::Mind, pace::Verdict, scene::Scene};

/// Transitions in one thought. Then the car stands until the next.
const MOST_TRANSITIONS: u8 = 4;

#[derive(Clone, Debug)]
pub(super) enum Task {
    /// Following lanes.
    Cruise(Cruise),
    /// Seeking a place, with no lane.
    Roam(Roam),
    /// Going to and fro with the wheel held.
    Manoeuvre(Manoeuvre),
    /// About to work out where it is.
    Lost,
    Parked,
}

impl Task {
    /// Thinks, after the `transition` that something else has asked for.
    pub fn think(&mut self, scene: &mut Scene<'_>, mind: &mut Mind, mut transition: Option<Transition>) -> Verdict {
        for _ in 0..=MOST_TRANSITIONS {
            if let Some(transition) = transition {
                *self = self.after(transition, scene, mind);
            }
            let thought = match self {
                Task::Cruise(cruise) => cruise.think(scene, mind),
                Task::Roam(roam) => roam.think(scene, mind),
                Task::Manoeuvre(manoeuvre) => manoeuvre.think(scene, mind),
                Task::Lost => Err(join::find_way(scene, mind)),
                Task::Parked => Ok(Verdict::of(Behaviour::Stand, 0.0, State::Parked)),
            };
            match thought {
                Ok(verdict) => return verdict,
                Err(next) => transition = Some(next),
            }
        }
        *self = Task::Lost;
        Verdict::of(Behaviour::Stand, 0.0, State::Blocked)
    }

    /// Whether the car is anywhere but in its lane.
    pub fn is_astray(&self, scene: &Scene<'_>) -> bool {
        let Task::Cruise(Cruise { course, .. }) = self else { return true };
        course.is_astray(scene) || course.swerve.is_some_and(|it| it.is_cleared)
    }

    fn after(&self, transition: Transition, scene: &mut Scene<'_>, mind: &mut Mind) -> Task {
        if let Task::Cruise(_) = self {
            mind.itinerary.forget();
            mind.tickets.leave_course(mind.bound_for.is_some());
        }
        if !matches!(transition, Transition::Manoeuvre(..) | Transition::FindWay) || mind.bound_for.is_none() {
            mind.signal.berth = None;
        }
        (mind.signal.claims, mind.signal.wants, mind.indicator) = Default::default();
        match transition {
            Transition::FindWay => Task::Lost,
            Transition::Cruise(lane, along) => Task::Cruise(Cruise::new(scene, mind, lane, along)),
            Transition::Roam(aim) => Task::Roam(Roam::new(aim)),
            Transition::Manoeuvre(goal, then) => Task::Manoeuvre(Manoeuvre::new(scene, mind, goal, then)),
            Transition::Park => Task::Parked,
        }
    }
}
