//! The part of a step that every walker takes: walk, separate, and keep out of walls.

use glam::Vec2;
use rayon::prelude::*;

use super::{
    Crowd, Group, Presence, Scene, WALKERS_PER_TASK, Walker,
    mind::Stance,
    walker::{Drive, PERSONAL_SPACE, RESPONSE_TIME, SLIDING_FRICTION},
};
use crate::{
    map::Ground,
    motion::{Mode, hold_off_solids},
    quick::larger,
    steering::{Circle, Crowding, DEFAULT_STIFFNESS, Shape, steer_naively, steer_towards},
};

/// How far round a walker solids are looked for, in its radii.
const WALL_LOOKOUT: f32 = 6.0;

/// A circle with no solid in it. While a walker stays inside, the walls need not be looked up.
#[derive(Clone, Copy, Default)]
pub(super) struct Clearing {
    centre: Vec2,
    /// In metres.
    radius: f32,
}

impl Clearing {
    /// Whether a walker of this radius stays inside from one place to the other. If not, it is drawn afresh first.
    #[inline]
    fn holds(&mut self, from: Vec2, to: Vec2, radius: f32, ground: &Ground) -> bool {
        let strayed = |it: &Self| larger(from.distance_squared(it.centre), to.distance_squared(it.centre));
        let is_inside = |it: &Self| it.radius > radius && strayed(it) < (it.radius - radius).powi(2);
        if is_inside(self) {
            return true;
        }
        // One who leans on a wall would get the same answer at every step.
        if self.radius > radius || strayed(self) > radius * radius / 4.0 {
            let nearest = ground.nearest_solid(&Shape::circle(to, 0.0), WALL_LOOKOUT * radius);
            *self = Self { centre: to, radius: nearest.map_or(WALL_LOOKOUT * radius, |found| found.0) };
        }
        is_inside(self)
    }
}

impl Walker {
    /// Where its own legs take it in `dt` seconds, and its heading. In force mode the moving is left to Rapier.
    #[inline]
    fn walk(&mut self, group: &Group, stance: Option<&Stance>, dt: f32) -> (Vec2, Vec2) {
        let (mut place, heading) = (self.position, self.heading());
        match self.drive {
            Drive::Straight if group.mode == Mode::Force => {}
            Drive::Straight => {
                let (target, options) = (self.target.unwrap_or(place), self.options(group));
                let has_arrived = match group.mode {
                    Mode::Naive => steer_naively(&mut place, target, dt, options),
                    _ => steer_towards(&mut place, target, dt, options),
                };
                self.state = self.plain_state(has_arrived);
            }
            Drive::Steered => {
                let wanted = stance.map_or(Vec2::ZERO, |stance| stance.wanted);
                if group.mode == Mode::Force {
                    self.gait = wanted;
                } else {
                    // Never so slowly that it drifts by more than its own size.
                    let share = (dt / RESPONSE_TIME).max(dt * group.speed / group.radius);
                    let is_there = self.gait.distance_squared(wanted) < (1e-3 * group.speed).powi(2);
                    self.gait = if is_there { wanted } else { self.gait.lerp(wanted, share.min(1.0)) };
                    place += self.gait * (self.crowding.pace() * dt);
                }
            }
            Drive::Fallen => {
                (self.gait, self.pause) = (self.gait.move_towards(Vec2::ZERO, SLIDING_FRICTION * dt), self.pause - 1);
                place += if group.mode == Mode::Force { Vec2::ZERO } else { self.gait * dt };
                self.drive = if self.pause == 0 { Drive::Straight } else { Drive::Fallen };
            }
        }
        (place, heading)
    }
}

impl Crowd {
    /// Everybody walks, then there is one separation, and then the walls have their say.
    pub(super) fn stride(&mut self, scene: &Scene<'_>) {
        let (dt, ground, groups, stances) = (scene.clock.dt, &scene.town.ground, &self.groups, &self.stances);
        let (circles, headings, walkers) = (&mut self.work.circles, &mut self.work.headings, &mut self.walkers);
        let group_of = |walker: &Walker| &groups[usize::from(walker.group)];

        circles.resize(walkers.len(), Circle::new(Vec2::ZERO, 0.0));
        headings.resize(walkers.len(), Vec2::ZERO);
        let each = (&mut *walkers, &mut *circles, &mut *headings).into_par_iter().with_min_len(WALKERS_PER_TASK);
        each.enumerate().for_each(|(index, (walker, circle, heading))| {
            let group = group_of(walker);
            // One who has stopped thinking would keep its last gait for ever.
            if walker.drive == Drive::Steered && !group.thinks() {
                walker.drive = Drive::Straight;
            }
            let (place, towards) = walker.walk(group, stances.get(index), dt);
            *heading = if group.give_way && !walker.goes_first { towards } else { Vec2::ZERO };
            *circle = match group.mode {
                Mode::Kinematic => Circle::new(place, group.radius),
                Mode::Force if group.give_way => Circle::new(place, group.radius * PERSONAL_SPACE),
                Mode::Force => Circle::fixed(place, group.radius),
                Mode::Naive => Circle::fixed(place, 0.0),
            };
        });
        let people = scene.others.iter().filter(|other| other.presence == Presence::Person).map(|other| &other.shape);
        let posts = ground.obstacles().iter().filter(|shape| shape.round);
        circles.extend(people.chain(posts).map(|shape| Circle::fixed(shape.centre, shape.half.x)));

        let pushes = self.work.separator.pushes(circles, headings, dt, DEFAULT_STIFFNESS);
        let has_walls = !ground.tiles.is_open_ground() || ground.obstacles().iter().any(|shape| !shape.round);
        self.clearings.resize(walkers.len(), Clearing::default());
        let each = (walkers, &*circles, pushes, &mut self.clearings).into_par_iter().with_min_len(WALKERS_PER_TASK);
        each.for_each(|(walker, circle, push, clearing)| {
            let (group, from) = (group_of(walker), walker.position);
            walker.crowding = if walker.drive == Drive::Fallen { Crowding::default() } else { push.crowding };
            walker.is_close = push.shift != Vec2::ZERO;
            if group.mode == Mode::Force {
                walker.shove = push.shift / dt;
                let reach = group.radius + (walker.velocity.length() + group.speed) * dt;
                walker.is_close |= !clearing.holds(from, from, reach, ground);
                return;
            }
            let mut place = circle.position + push.shift;
            if group.give_way {
                place = from + walker.settle(place - from, group.speed * dt);
            }
            // Round obstacles hold walkers off by separation, in which naive ones take no part.
            let is_naive = group.mode == Mode::Naive;
            if (has_walls || is_naive && !ground.obstacles().is_empty())
                && !clearing.holds(from, place, group.radius, ground)
            {
                place = hold_off_solids(&Shape::circle(place, group.radius), from, ground, is_naive);
            }
            (walker.position, walker.velocity) = (place, (place - from) / dt);
        });
    }
}
