//! Letting those walkers think whose turn it is.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Crowd, Group, Presence, Scene, WALKERS_PER_TASK, Walker,
    census::Census,
    company::Roll,
    footways::Districts,
    mind::{Mind, Stance},
    thought::{ALERT, Decision, Scratch, Thinker, World},
    walker::{Drive, FULLY_RESTED},
};
use crate::quick::{prefetch, preparing};

/// Metres from a crosswalk within which a car counts as waiting for it, or coming to it.
const CROSSWALK_APPROACH: f32 = 12.0;

/// The share of its rest that a walker keeps through a thought in which it is free to move.
const WAKING: f32 = 0.6;

/// The share of its pause that a walker takes the first time, so that not all think in one step.
/// It goes by place, so that the order of the list does not matter.
fn stagger(walker: &Walker) -> f32 {
    let bits = u64::from(walker.position.x.to_bits()) << 32 | u64::from(walker.position.y.to_bits());
    f32::from(xxhash_rust::xxh3::xxh3_64(&bits.to_le_bytes()) as u8) / f32::from(u8::MAX)
}

impl Walker {
    /// Counts down its pause, and says whether that is over.
    #[inline]
    fn is_due(&mut self, group: &Group) -> bool {
        let is_awake = self.drive != Drive::Fallen && group.thinks();
        let is_due = is_awake && self.pause == 0;
        self.pause -= u16::from(is_awake && !is_due);
        is_due
    }

    /// Acts on a `decision` until its next thought. A step takes `dt` seconds.
    #[inline]
    fn take_up(&mut self, decision: &Decision, mind: &mut Mind, dt: f32) {
        let is_first_thought = !mind.has_thought;
        let steps = mind.interval / dt * if is_first_thought { stagger(self) } else { 1.0 };
        self.pause = (steps.round() as u16).saturating_sub(1);
        mind.interval = f32::from(self.pause + 1) * dt;
        mind.has_thought = !(is_first_thought && mind.is_lost);
        if (self.drive, decision.drive) == (Drive::Straight, Drive::Steered) {
            self.gait = self.velocity.clamp_length_max(decision.stance.speed);
        }
        (self.drive, self.state, self.goes_first) = (decision.drive, decision.state, decision.goes_first);
        let is_resting = decision.stance.is_settled;
        self.rested = if is_resting { (self.rested + mind.interval).min(FULLY_RESTED) } else { self.rested * WAKING };
    }
}

impl Crowd {
    /// Takes stock of the ground and the targets, and says whether anything could come of thinking in this step.
    pub(super) fn has_to_think(&mut self, scene: &Scene<'_>) -> bool {
        if !self.groups.iter().any(|group| group.thinks()) {
            return false;
        }
        if self.charts.update(scene, &self.groups) {
            self.minds.iter_mut().for_each(|mind| mind.way.doubt());
        }
        let census = self.work.census.get_or_insert_with(|| Census::take(&self.groups, &self.walkers));
        let is_one_stream = census.is_one_stream && scene.others.is_empty();
        // An earlier thought may have to be taken back.
        !is_one_stream || self.charts.solids().is_some() || !self.minds.is_empty()
    }

    /// Lets those think whose turn it is, once it [has to](Self::has_to_think).
    pub(super) fn think(&mut self, scene: &Scene<'_>) {
        let newcomers = self.walkers[self.minds.len()..].iter();
        self.minds
            .extend(newcomers.map(|walker| Mind::new(walker, &self.groups[usize::from(walker.group)], self.seed)));
        self.stances.resize(self.walkers.len(), Stance::default());
        self.watch.update(scene);
        if self.groups.iter().any(|group| group.strolls()) {
            self.districts.get_or_insert_with(|| Arc::new(Districts::new(&scene.town.ground.tiles)));
        }
        if self.districts.is_some() || !scene.others.is_empty() {
            self.take_turns(scene);
        }

        let decisions = self.decide(scene);
        let tasks = (
            self.walkers.par_chunks_mut(WALKERS_PER_TASK),
            self.minds.par_chunks_mut(WALKERS_PER_TASK),
            self.stances.par_chunks_mut(WALKERS_PER_TASK),
            &decisions,
        );
        let lost = tasks.into_par_iter().flat_map_iter(|(walkers, minds, stances, decisions)| {
            decisions.iter().filter_map(move |(index, decision)| {
                let own = index % WALKERS_PER_TASK;
                walkers[own].take_up(decision, &mut minds[own], scene.clock.dt);
                stances[own] = decision.stance;
                minds[own].is_lost.then_some(*index)
            })
        });
        let lost: Vec<_> = lost.collect();
        for (index, way) in self.charts.ways_for(&lost, &self.walkers, &self.minds) {
            // It acts on its new way at once.
            (self.minds[index].way, self.minds[index].is_lost, self.walkers[index].pause) = (way, false, 0);
        }
    }

    /// The decisions of those whose pause is over, with their indices, task by task.
    fn decide(&mut self, scene: &Scene<'_>) -> Vec<Vec<(usize, Decision)>> {
        let (groups, due) = (&self.groups, &mut self.work.due);
        let walkers = self.walkers.par_iter_mut().with_min_len(WALKERS_PER_TASK);
        walkers.map(|walker| walker.is_due(&groups[usize::from(walker.group)])).collect_into_vec(due);
        let Some(census) = &self.work.census else { return Vec::new() };
        let world = World {
            scene,
            groups,
            walkers: &self.walkers,
            stances: &self.stances,
            census,
            grid: self.work.separator.grid(),
            watch: &self.watch,
            roll: &Roll::call(groups, &self.walkers, scene),
            charts: &self.charts,
            districts: self.districts.as_deref(),
            turns: &self.turns,
        };
        let tasks = self.minds.par_chunks_mut(WALKERS_PER_TASK).zip(due.par_chunks(WALKERS_PER_TASK)).enumerate();
        let is_large = world.walkers.len() > WALKERS_PER_TASK;
        let decide = |(task, (minds, due)): (usize, (&mut [Mind], &[bool]))| {
            let mut scratch = Scratch::default();
            let thinkers = (task * WALKERS_PER_TASK..).zip(minds).zip(due).filter(|(_, is_due)| **is_due);
            let think = |((index, mind), _): ((usize, &mut Mind), _)| {
                let (walker, stance) = (&world.walkers[index], &world.stances[index]);
                let (group, gathering) = (&groups[usize::from(walker.group)], census.gatherings[index]);
                let thinker = Thinker { world: &world, walker, group, stance, gathering };
                (index, thinker.think(mind, &mut scratch))
            };
            let thinkers = preparing(thinkers, is_large, |((index, mind), _)| {
                prefetch(&**mind);
                prefetch(&world.walkers[*index]);
                prefetch(&world.stances[*index]);
            });
            let thinkers = preparing(thinkers, is_large, |((_, mind), _)| {
                mind.way.prefetch();
                mind.stroll.as_deref().into_iter().for_each(prefetch);
            });
            thinkers.map(think).collect::<Vec<_>>()
        };
        tasks.map(decide).collect()
    }

    /// Moves the turns at crosswalks on.
    fn take_turns(&mut self, scene: &Scene<'_>) {
        if !scene.clock.is_every(ALERT) {
            return;
        }
        let light_at = |id| scene.lights.shown_to_walkers(scene.town.crosswalks().get(id), scene.clock.time());
        self.turns.update(&self.stances, scene.clock.time(), light_at, |id| {
            let (crosswalk, mut is_any) = (scene.town.crosswalks().get(id), false);
            self.watch.bodies.near(
                scene.others,
                crosswalk.passage.centre,
                crosswalk.passage.radius() + CROSSWALK_APPROACH,
                |car| {
                    let (gap, towards) = car.shape.gap(&crosswalk.passage);
                    let is_facing = gap < 0.0 || towards.dot(car.shape.axis) > 0.0;
                    is_any |= car.presence == Presence::Vehicle && gap < CROSSWALK_APPROACH && is_facing;
                },
            );
            is_any
        });
    }
}
