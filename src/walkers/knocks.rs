//! What a car does to a walker. A walker does nothing to a car.

use rayon::prelude::*;

use super::{Crowd, Group, Other, Presence, Scene, WALKERS_PER_TASK, Walker, caution::STANDING_CAR, walker::Drive};
use crate::{
    drivers::State,
    map::Ground,
    motion::{Mode, hold_off_solids},
    steering::Shape,
};

/// A car that comes at a walker faster than this, in m/s, knocks it over. A slower one nudges it.
const KNOCKING_SPEED: f32 = 1.5;
/// A walker is thrown aside at this speed in m/s, and at this share of the car's both aside and onwards.
const LEAST_THROW: f32 = 2.0;
const THROWN_SHARE: f32 = 0.2;
/// In m/s.
const FASTEST_THROW: f32 = 7.0;
/// However it is jostled, one who minds others keeps this many radii from a standing car.
const HANDS_OFF: f32 = 0.15;
/// Seconds for which it lies.
const LYING_TIME: f32 = 2.5;

impl Walker {
    /// Gets it out of `car`, and says whether it had to.
    fn meet(&mut self, group: &Group, car: &Other<'_>, ground: &Ground, dt: f32) -> bool {
        let radius = group.radius;
        let (me, (course, speed)) = (Shape::circle(self.position, radius), car.velocity.normalize_and_length());
        // A fast car may have gone right through it within the step.
        let before = Shape { centre: car.shape.centre - car.velocity * dt, ..car.shape };
        let swept = Shape { axis: -course, ..me };
        let (gap, away) = car.shape.gap(&me);
        let gap = if group.give_way && speed < STANDING_CAR { gap - HANDS_OFF * radius } else { gap };
        let is_run_through = speed * dt > radius && swept.sweep(speed * dt, &before).is_some_and(|metres| metres > 0.0);
        if gap >= 0.0 && !is_run_through || car.presence == Presence::Person {
            return false;
        }
        let outside = Shape::circle(me.centre - away * gap.min(0.0), radius);
        self.position = hold_off_solids(&outside, me.centre, ground, true);
        let blow = car.velocity.dot(before.gap(&me).1);
        if car.presence == Presence::Vehicle && blow > KNOCKING_SPEED {
            let aside = course.perp() * course.perp_dot(me.centre - car.shape.centre).signum();
            let throw = aside * LEAST_THROW + (aside + course) * THROWN_SHARE * speed;
            (self.drive, self.state, self.pause) = (Drive::Fallen, State::Fallen, (LYING_TIME / dt).ceil() as u16);
            self.gait = throw.clamp_length_max(FASTEST_THROW);
            self.velocity = self.gait;
        } else {
            self.velocity += away * (car.velocity - self.velocity).dot(away).max(0.0);
        }
        true
    }
}

impl Crowd {
    /// [`meet_cars`](Self::meet_cars) for one car and the walker at `index`. Says whether that was moved.
    pub(crate) fn meet_car(&mut self, index: usize, car: &Other<'_>, ground: &Ground, dt: f32) -> bool {
        let walker = &mut self.walkers[index];
        walker.meet(&self.groups[usize::from(walker.group)], car, ground, dt)
    }

    /// Puts walkers out of the cars in `scene`, and knocks over those who are hit. Call it once the cars have moved.
    ///
    /// It returns the indices of the walkers in force mode whose bodies must be given their new place and velocity.
    pub fn meet_cars(&mut self, scene: &Scene<'_>) -> Vec<usize> {
        if scene.others.iter().all(|other| other.presence == Presence::Person) {
            return Vec::new();
        }
        let (index, dt, groups) = (&mut self.work.others, scene.clock.dt, &self.groups);
        index.rebuild(scene.others, 0.0, |_| dt);
        let meet = |(number, walker): (usize, &mut Walker)| {
            let (group, from, mut is_moved) = (&groups[usize::from(walker.group)], walker.position, false);
            index.near(scene.others, from, group.radius * (1.0 + HANDS_OFF), |other| {
                is_moved |= walker.meet(group, other, &scene.town.ground, dt);
            });
            (is_moved && group.mode == Mode::Force).then_some(number)
        };
        self.walkers.par_iter_mut().enumerate().with_min_len(WALKERS_PER_TASK).filter_map(meet).collect()
    }
}
