//! The ways of a crowd: which solids each walker goes round, and finding a way for those who are lost.

use std::{collections::BTreeMap, sync::Arc};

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

    /// How many searches a crowd of this size may make in a step, so that a new target does not hold up a frame.
    pub fn searches_for(walkers: usize) -> usize {
        SEARCHES.0 + walkers / SEARCHES.1
    }

    /// Finds the way for one who is lost, unless the `searches` of this step are used up.
    pub fn guide(&mut self, walker: &Walker, mind: &mut Mind, searches: &mut usize) {
        let (atlas, corners) = match mind.stroll.as_deref() {
            Some(stroll) if !stroll.cuts_across => {
                (&mut self.footways, self.by_berth.get(&(walker.group, stroll.berth.to_bits())))
            }
            _ => (&mut self.anywhere, self.by_group[usize::from(walker.group)].as_ref()),
        };
        let way = match (atlas, corners, mind.goal) {
            (Some(atlas), Some(corners), Some(goal)) => atlas.way(corners, walker.position, goal, searches),
            _ => Some(Way::default()),
        };
        if let Some(way) = way {
            (mind.way, mind.is_lost) = (way, false);
        }
    }
}
