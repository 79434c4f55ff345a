//! How the town turns on the player: the calm at the start, wild drivers who come out, and fines.

use std::sync::Arc;

use super::{BiscuitRun, RUN_OVER_SPEED};
use crate::{
    drivers::{Driver, State},
    games::{Highlight, News},
    sim::{Role, Sim},
    steering::Shape,
};

/// Metres from the van, beyond its travel in one step, within which someone who falls was hit by it.
const BLAMED_WITHIN: f32 = 0.3;

/// The ids of the parked cars whose drivers are not safe, in the order of the level file.
pub(super) fn parked_wild_cars(sim: &Sim) -> Arc<[u32]> {
    let is_wild = |&id: &u32| {
        let body = &sim.bodies()[id as usize];
        let profile = sim.profile_of(body);
        body.role == Role::Car
            && sim.driver(id).is_some_and(Driver::is_parked)
            && (!profile.brakes_for_player || !profile.gives_way || profile.goes_for_player())
    };
    (0..sim.bodies().len() as u32).filter(is_wild).collect()
}

impl BiscuitRun {
    /// Seconds for which mistakes are still free.
    pub fn calm_left(&self, sim: &Sim) -> f32 {
        (self.rules.calm - sim.time() as f32).max(0.0)
    }

    /// Sends out the wild drivers who are due, by the score and by the time since the calm.
    pub(super) fn let_wild_drivers_out(&self, sim: &mut Sim, news: &mut News) {
        let by_score = self.rules.wild_points.map(|points| self.score as f32 / points as f32);
        let by_time = self.rules.wild_time.map(|seconds| (sim.time() as f32 - self.rules.calm) / seconds);
        let Some(due) = by_score.into_iter().chain(by_time).reduce(|sum, more| sum + more) else { return };
        let due = if self.calm_left(sim) > 0.0 { 0 } else { (1.0 + due) as usize };
        for &id in self.wild_cars.iter().take(due) {
            if sim.driver(id).is_some_and(Driver::is_parked) {
                sim.unpark(id);
                let car = &sim.bodies()[id as usize];
                news.highlights.push(Highlight::CameOut(car.position()));
                news.say(format!("Look out: the {} driver is loose!", sim.profiles()[car.profile].0));
            }
        }
    }

    /// Fines the player for each walker whom the van has just knocked over.
    pub(super) fn fine_knocks(&mut self, sim: &Sim, news: &mut News) {
        let (crowd, were_down) = (sim.crowd(), std::mem::take(&mut self.down));
        let van = sim.player().map(|(_, body)| body).filter(|body| !body.is_on_foot());
        for walker in crowd.walkers().iter().filter(|walker| walker.state == State::Fallen) {
            self.down.push(walker.id);
            let shape = Shape::circle(walker.position, crowd.group_of(walker).radius);
            let is_to_blame = van.is_some_and(|van| {
                let speed = van.chassis.velocity.length();
                speed > RUN_OVER_SPEED && van.chassis.shape.gap(&shape).0 < BLAMED_WITHIN + speed * sim.clock().dt
            });
            if !is_to_blame || were_down.binary_search(&walker.id).is_ok() {
                continue;
            }
            self.knocked_over += 1;
            let (points, seconds) = (self.rules.fine.min(self.score), self.rules.fine_time);
            if self.rules.fine == 0 && seconds == 0.0 {
                continue;
            }
            if self.calm_left(sim) > 0.0 {
                news.say("Mind the people! Soon that costs a fine");
                continue;
            }
            (self.score, self.time_left) = (self.score - points, (self.time_left - seconds).max(0.0));
            news.highlights.push(Highlight::Fined(walker.position, points));
            let costs = [(points > 0, format!("{points} points")), (seconds > 0.0, format!("{seconds} s"))];
            let costs: Vec<_> = costs.into_iter().filter_map(|(is_due, cost)| is_due.then_some(cost)).collect();
            news.say(if costs.is_empty() {
                "Mind the people!".into()
            } else {
                format!("Mind the people! Fined {}", costs.join(" and "))
            });
        }
    }
}
