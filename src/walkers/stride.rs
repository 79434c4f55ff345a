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
    steering::{Circle, Crowding, DEFAULT_STIFFNESS, Push, Shape, steer_naively, steer_towards},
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
        self.has_room(from, to, radius) || self.redraw(from, to, radius, ground)
    }

    /// The square of the metres from its centre to the further of two places.
    #[inline]
    fn strayed(&self, from: Vec2, to: Vec2) -> f32 {
        larger(from.distance_squared(self.centre), to.distance_squared(self.centre))
    }

    #[inline]
    fn has_room(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.radius > radius && self.strayed(from, to) < (self.radius - radius).powi(2)
    }

    #[cold]
    fn redraw(&mut self, from: Vec2, to: Vec2, radius: f32, ground: &Ground) -> bool {
        // One who leans on a wall would get the same answer at every step.
        if self.radius > radius || self.strayed(from, to) > radius * radius / 4.0 {
            let nearest = ground.nearest_solid(&Shape::circle(to, 0.0), WALL_LOOKOUT * radius);
            *self = Self { centre: to, radius: nearest.map_or(WALL_LOOKOUT * radius, |found| found.0) };
        }
        self.has_room(from, to, radius)
    }
}

impl Walker {
    /// Where its own legs take it in `dt` seconds, and its heading. In force mode the moving is left to Rapier.
    #[inline(always)]
    fn walk<'a>(&mut self, group: &Group, stance: impl FnOnce() -> Option<&'a Stance>, dt: f32) -> (Vec2, Vec2) {
        let mut place = self.position;
        // By itself, so that the heading and the step share one root and one division.
        if let (Drive::Straight, Mode::Kinematic, Some(target)) = (self.drive, group.mode, self.target) {
            let heading = self.heading();
            self.state = self.plain_state(steer_towards(&mut place, target, dt, self.options(group)));
            return (place, heading);
        }
        let heading = self.heading();
        match self.drive {
            Drive::Straight if group.mode == Mode::Force => {}
            Drive::Straight => {
                let has_arrived = self.target.is_none_or(|it| steer_naively(&mut place, it, dt, self.options(group)));
                self.state = self.plain_state(has_arrived);
            }
            Drive::Steered => {
                let wanted = stance().map_or(Vec2::ZERO, |stance| stance.wanted);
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

/// What a step is the same in for every walker.
#[derive(Clone, Copy)]
struct Stride<'a> {
    groups: &'a [Group],
    ground: &'a Ground,
    /// Whether there is any solid but round obstacles.
    has_walls: bool,
    /// In seconds.
    dt: f32,
}

impl Stride<'_> {
    /// Lets some `walkers` walk, and writes what separation has to know of them. There may be fewer `stances`.
    #[inline(never)]
    fn walk(self, walkers: &mut [Walker], stances: &[Stance], circles: &mut [Circle], headings: &mut [Vec2]) {
        for (index, ((walker, circle), heading)) in walkers.iter_mut().zip(circles).zip(headings).enumerate() {
            let group = &self.groups[usize::from(walker.group)];
            // One who has stopped thinking would keep its last gait for ever.
            if walker.drive == Drive::Steered && !group.thinks() {
                walker.drive = Drive::Straight;
            }
            let place;
            (place, *heading) = walker.walk(group, || stances.get(index), self.dt);
            if !group.give_way || walker.goes_first {
                *heading = Vec2::ZERO;
            }
            *circle = match group.mode {
                Mode::Kinematic => Circle::new(place, group.radius),
                Mode::Force if group.give_way => Circle::new(place, group.radius * PERSONAL_SPACE),
                Mode::Force => Circle::fixed(place, group.radius),
                Mode::Naive => Circle::fixed(place, 0.0),
            };
        }
    }

    /// Moves them on from their `circles` by their `pushes`, as far as the walls allow.
    #[inline(never)]
    fn part<'a>(
        self,
        walkers: &mut [Walker],
        circles: &[Circle],
        pushes: impl Iterator<Item = &'a Push>,
        clearings: &mut [Clearing],
    ) {
        let Self { groups, ground, has_walls, dt } = self;
        for (((walker, circle), &push), clearing) in walkers.iter_mut().zip(circles).zip(pushes).zip(clearings) {
            let (group, from) = (&groups[usize::from(walker.group)], walker.position);
            walker.crowding = if walker.drive == Drive::Fallen { Crowding::default() } else { push.crowding };
            walker.is_close = (push.shift.x != 0.0) | (push.shift.y != 0.0);
            if group.mode == Mode::Force {
                walker.shove = push.shift / dt;
                let reach = group.radius + (walker.velocity.length() + group.speed) * dt;
                walker.is_close |= !clearing.holds(from, from, reach, ground);
                continue;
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
        }
    }
}

impl Crowd {
    /// Everybody walks, then there is one separation, and then the walls have their say. A crowd that `thinks`
    /// is left sorted into the separator's grid.
    pub(super) fn stride(&mut self, scene: &Scene<'_>, thinks: bool) {
        const TASK: usize = WALKERS_PER_TASK;
        let (dt, ground, stances) = (scene.clock.dt, &scene.town.ground, &self.stances);
        let (circles, headings, walkers) = (&mut self.work.circles, &mut self.work.headings, &mut self.walkers);
        let has_walls = !ground.tiles.is_open_ground() || ground.obstacles().iter().any(|shape| !shape.round);
        let stride = Stride { groups: &self.groups, ground, has_walls, dt };

        circles.resize(walkers.len(), Circle::new(Vec2::ZERO, 0.0));
        headings.resize(walkers.len(), Vec2::ZERO);
        let tasks = (walkers.par_chunks_mut(TASK), circles.par_chunks_mut(TASK), headings.par_chunks_mut(TASK));
        tasks.into_par_iter().enumerate().for_each(|(task, (walkers, circles, headings))| {
            stride.walk(walkers, stances.get(task * TASK..).unwrap_or_default(), circles, headings);
        });
        let people = scene.others.iter().filter(|other| other.presence == Presence::Person).map(|other| &other.shape);
        let posts = ground.obstacles().iter().filter(|shape| shape.round);
        circles.extend(people.chain(posts).map(|shape| Circle::fixed(shape.centre, shape.half.x)));

        self.clearings.resize(walkers.len(), Clearing::default());
        let tasks = (walkers.par_chunks_mut(TASK), circles.par_chunks(TASK), self.clearings.par_chunks_mut(TASK));
        let (tasks, separator) = (tasks.into_par_iter(), &mut self.work.separator);
        if !thinks
            && let Some(pushes) = separator.listed_pushes(&mut self.roster, circles, headings, dt, DEFAULT_STIFFNESS)
        {
            return tasks.zip(pushes.par_chunks(TASK)).for_each(|((walkers, circles, clearings), pushes)| {
                stride.part(walkers, circles, pushes.iter(), clearings);
            });
        }
        let (pushes, places) = separator.sorted_pushes(circles, headings, dt, DEFAULT_STIFFNESS);
        tasks.zip(places.par_chunks(TASK)).for_each(|((walkers, circles, clearings), places)| {
            stride.part(walkers, circles, places.iter().map(|&place| &pushes[place as usize]), clearings);
        });
    }
}
