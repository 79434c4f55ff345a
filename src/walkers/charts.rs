//! The ways of a crowd: which solids each walker goes round, and finding a way for those who are lost.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

use super::{
    Group, Presence, Scene, Walker, footways,
    mind::Mind,
    strolling::Stroll,
    ways::{Atlas, Corners, Solids, Way},
};
use crate::steering::Shape;

/// The room that a crowd keeps from corners, in its radii.
const MARGIN: f32 = 0.5;
/// Metres that a fixture can shift before ways are planned afresh.
const FIXTURE_PLAY: f32 = 0.15;
/// Fixtures are looked at once a second, or for every so many solids if there are more.
const SOLIDS_PER_SECOND: usize = 5000;
/// The searches in one step: a least number, and one more for every so many walkers.
const SEARCHES: (usize, usize) = (64, 200);

/// What stands still, as those see it who may go anywhere and those who keep off the carriageway.
#[derive(Clone, Default)]
pub(super) struct Charts {
    fixtures: Vec<Shape>,
    /// The time at which the fixtures are next looked at.
    due: f64,
    anywhere: Option<Atlas>,
    footways: Option<Atlas>,
    /// By group, for those who may go anywhere.
    by_group: Vec<Option<Arc<Corners>>>,
    /// By group and the bits of the berth, for those who keep to the footways.
    by_berth: BTreeMap<(u16, u32), Arc<Corners>>,
}

impl Charts {
    /// Every wall, obstacle and fixture, unless there are none.
    #[inline]
    pub fn solids(&self) -> Option<&Solids> {
        self.anywhere.as_ref().map(Atlas::solids).filter(|solids| !solids.shapes().is_empty())
    }

    #[inline]
    pub fn corners(&self, group: u16, stroll: Option<&Stroll>) -> Option<&Corners> {
        match stroll {
            Some(stroll) if !stroll.cuts_across => {
                self.by_berth.get(&(group, stroll.berth.to_bits())).map(|found| &**found)
            }
            _ => self.by_group.get(usize::from(group))?.as_deref(),
        }
    }

    /// Has the groups looked at again.
    pub fn forget_groups(&mut self) {
        self.by_group.clear();
    }

    /// Takes in new groups and parked cars, and says whether the ways so far are in doubt.
    pub fn update(&mut self, scene: &Scene<'_>, groups: &[Group]) -> bool {
        let mut is_changed = false;
        if scene.clock.time() >= self.due {
            let fixtures = scene.others.iter().filter(|other| other.presence == Presence::Fixture);
            let fixtures: Vec<_> = fixtures.map(|other| other.shape).collect();
            let is_same =
                |(old, new): (&Shape, &Shape)| old.point(old.half).distance(new.point(new.half)) < FIXTURE_PLAY;
            is_changed = fixtures.len() != self.fixtures.len() || !self.fixtures.iter().zip(&fixtures).all(is_same);
            if is_changed {
                *self = Self { fixtures, ..Self::default() };
            }
        }
        if self.by_group.len() != groups.len() {
            self.draw(scene, groups);
        }
        if scene.clock.time() >= self.due {
            let solids = self.solids().map_or(0, |solids| solids.shapes().len());
            self.due = scene.clock.time() + (1 + solids / SOLIDS_PER_SECOND) as f64;
        }
        is_changed
    }

    fn draw(&mut self, scene: &Scene<'_>, groups: &[Group]) {
        let (ground, fixtures) = (&scene.town.ground, self.fixtures.iter().copied());
        let anywhere =
            self.anywhere.get_or_insert_with(|| Atlas::new(ground.solids().chain(fixtures.clone()).collect(), []));
        let is_empty = anywhere.solids().shapes().is_empty();
        let corners = |group: &Group| {
            (group.give_way && !is_empty).then(|| anywhere.corners(group.radius, MARGIN * group.radius))
        };
        self.by_group = groups.iter().map(corners).collect();
        self.by_berth.clear();
        for (index, group) in (0..).zip(groups).filter(|(_, group)| group.strolls()) {
            let footways = self.footways.get_or_insert_with(|| {
                let others = ground.obstacles().iter().copied().chain(fixtures.clone());
                let verges = scene.town.crosswalks().all().iter().flat_map(|crosswalk| crosswalk.verges());
                Atlas::new(footways::off_limits(&ground.tiles).into_iter().chain(others).collect(), verges)
            });
            let corners = |berth: f32| ((index, berth.to_bits()), footways.corners(group.radius, berth));
            self.by_berth.extend(Stroll::BERTHS.map(corners));
        }
    }

    /// Ways for the `lost`, by index. Only so many are searched for in one step, so that a new target
    /// does not hold up a frame.
    pub fn ways_for(&mut self, lost: &[usize], walkers: &[Walker], minds: &[Mind]) -> Vec<(usize, Way)> {
        let mut searches = SEARCHES.0 + walkers.len() / SEARCHES.1;
        let (strollers, others): (Vec<_>, Vec<_>) = lost.iter().partition(|&&index| minds[index].stroll.is_some());
        // No two pedestrians have the same goal, so they have nothing to learn from each other's searches.
        let own_way = |&index: &usize| {
            let (walker, mind) = (&walkers[index], &minds[index]);
            let asked = self.corners(walker.group, mind.stroll.as_deref()).zip(mind.goal);
            (index, asked.map_or_else(Way::default, |(corners, goal)| Way::search(corners, walker.position, goal)))
        };
        // Outside the pool, as in a small level, waking it would cost more than a search.
        let per_task = if walkers.len() > super::WALKERS_PER_TASK { 1 } else { searches };
        let mut ways: Vec<_> = strollers.par_iter().take(searches).with_min_len(per_task).map(own_way).collect();
        ways.extend(others.into_iter().filter_map(|index: usize| {
            let (walker, corners) = (&walkers[index], self.by_group[usize::from(walkers[index].group)].as_ref());
            let way = match (&mut self.anywhere, corners, minds[index].goal) {
                (Some(atlas), Some(corners), Some(goal)) => atlas.way(corners, walker.position, goal, &mut searches)?,
                _ => Way::default(),
            };
            Some((index, way))
        }));
        ways
    }
}
