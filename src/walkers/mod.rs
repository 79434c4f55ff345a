//! Walkers who find their way, mind each other and watch out for cars, with no engine.
//!
//! A host fills a [`Crowd`], and in each step calls [`Crowd::step`], moves its own bodies, and calls
//! [`Crowd::meet_cars`]. Walkers in force mode do not move themselves: the host applies
//! [`Walker::force`] and reports back with [`Crowd::move_by_force`].
//!
//! ```
//! use jaywalk::{Vec2, drivers::Clock, map::{Ground, TileMap}, roads::Town, steering::Shape, walkers::*};
//!
//! let wall = Shape::rectangle(Vec2::ZERO, Vec2::X, Vec2::new(0.4, 6.0));
//! let town = Town::new(Ground::new(TileMap::default(), vec![wall]));
//! let mut crowd = Crowd::new(1, 0);
//! let people = crowd.add_group(Group::default());
//! crowd.add(people, Vec2::new(-5.0, 0.0)).target = Some(Vec2::new(5.0, 0.0));
//! for step in 0..300 {
//!     crowd.step(&Scene { town: &town, lights: &Default::default(), others: &[], clock: Clock { step, dt: 1.0 / 30.0 } });
//! }
//! assert_eq!(crowd.walkers()[0].way_left(), 0.0);
//! ```

mod aims;
mod avoidance;
mod caution;
mod census;
mod charts;
mod company;
mod footways;
mod kerb;
mod knocks;
mod lookout;
mod manners;
mod mind;
mod others;
mod scene;
mod skirting;
mod stride;
mod strolling;
mod thinking;
mod thought;
mod turns;
mod walker;
mod ways;

pub(crate) use footways::{footway_places, is_footway};
pub use scene::{Other, Presence, Scene};
pub use walker::{Figure, Group, Walker};
pub(crate) use walker::{arrive_on_foot, force_on_foot};

use std::sync::Arc;

use glam::Vec2;

use crate::{
    drivers::Behaviour,
    roads::CrosswalkId,
    steering::{Circle, Roster, Separator},
};

/// Walkers per task. One task's worth is not shared between threads.
pub(crate) const WALKERS_PER_TASK: usize = 2048;

/// All walkers, in the order of their ids. It is a plain value: a clone is a snapshot.
#[derive(Clone, Default)]
pub struct Crowd {
    seed: u64,
    pub(crate) next_id: u32,
    groups: Vec<Group>,
    walkers: Vec<Walker>,
    /// One of each for every walker that was there at the last thought. A crowd with nothing to think about has none.
    stances: Vec<mind::Stance>,
    minds: Vec<mind::Mind>,
    clearings: Vec<stride::Clearing>,
    roster: Roster,
    charts: charts::Charts,
    /// Found once there are pedestrians.
    districts: Option<Arc<footways::Districts>>,
    turns: turns::Turns,
    watch: others::Watch,
    /// Whether its host has changed any walker or group since the last step.
    is_changed: bool,
    work: Workspace,
}

/// Memory that a step reuses. It holds no state, so snapshots leave it out.
#[derive(Default)]
struct Workspace {
    separator: Separator,
    circles: Vec<Circle>,
    headings: Vec<Vec2>,
    due: Vec<bool>,
    /// For meeting cars.
    others: others::OtherIndex,
    /// Unknown whenever targets or groups may have changed.
    census: Option<census::Census>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Why a walker moves as it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reasons {
    /// The behaviour that decided its velocity.
    pub behaviour: Behaviour,
    /// The id of the car or walker that it is slow for.
    pub waits_for: Option<u32>,
    /// Whether it is a pedestrian who crosses anywhere.
    pub is_jaywalker: bool,
}

impl Crowd {
    /// Nobody yet. `seed` is that of all their random choices, and ids count up from `first_id`.
    pub fn new(seed: u64, first_id: u32) -> Self {
        Self { seed, next_id: first_id, ..Self::default() }
    }

    /// Moves every walker that is not in force mode, and lets those think whose turn it is.
    pub fn step(&mut self, scene: &Scene<'_>) {
        self.is_changed = false;
        if self.walkers.is_empty() {
            return;
        }
        let thinks = self.has_to_think(scene);
        self.stride(scene, thinks);
        if thinks {
            self.think(scene);
        }
    }

    fn note_change(&mut self) {
        (self.is_changed, self.work.census) = (true, None);
    }

    /// Whether any walker or group may have been changed from outside since the last step.
    pub(crate) fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// Adds a group with no walkers yet, and returns its index.
    pub fn add_group(&mut self, group: Group) -> u16 {
        self.note_change();
        self.groups.push(group);
        self.groups.len() as u16 - 1
    }

    /// Adds a standing walker of a group, after all the others.
    pub fn add(&mut self, group: u16, position: Vec2) -> &mut Walker {
        self.note_change();
        self.next_id += 1;
        self.walkers.push_mut(Walker::new(self.next_id - 1, group, position))
    }

    /// The same for one from a stored round, which knows the id of the body that it was slow for.
    pub(crate) fn add_waiting(&mut self, group: u16, position: Vec2, waits_for: Option<u32>) -> &mut Walker {
        if waits_for.is_some() {
            self.stances.resize(self.walkers.len(), mind::Stance::default());
            self.stances.push(mind::Stance { waits_for, ..mind::Stance::default() });
        }
        self.add(group, position)
    }

    /// Keeps only the walkers whose indices `keeps` accepts.
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        fn sift<T>(list: &mut Vec<T>, keeps: impl Fn(usize) -> bool) {
            let mut indices = 0..;
            list.retain(|_| indices.next().is_some_and(&keeps));
        }
        self.note_change();
        sift(&mut self.walkers, &keeps);
        sift(&mut self.minds, &keeps);
        sift(&mut self.stances, &keeps);
    }

    /// Takes out every walker, but keeps the groups.
    pub fn clear(&mut self) {
        (self.walkers, self.minds, self.stances, self.turns) = Default::default();
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.walkers)
            + size_of_val(&*self.stances)
            + size_of_val(&*self.minds)
            + size_of_val(&*self.clearings)
            + self.roster.bytes()
    }

    /// The groups.
    #[inline]
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The groups, to change them.
    pub fn groups_mut(&mut self) -> &mut [Group] {
        self.note_change();
        self.charts.forget_groups();
        &mut self.groups
    }

    /// The walkers.
    #[inline]
    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// The walkers, to give them new targets or places.
    pub fn walkers_mut(&mut self) -> &mut [Walker] {
        self.note_change();
        &mut self.walkers
    }

    /// Tells the walkers in force mode where their forces have taken them. `motion` gives the place
    /// and the velocity for an index.
    pub fn move_by_force(&mut self, motion: impl Fn(usize) -> (Vec2, Vec2)) {
        for (index, walker) in self.walkers.iter_mut().enumerate() {
            walker.move_by_force(&self.groups[usize::from(walker.group)], || motion(index));
        }
    }

    /// The groups and the walkers, for a host that moves those in force mode a few at a time.
    pub(crate) fn for_forces(&mut self) -> (&[Group], &mut [Walker]) {
        (&self.groups, &mut self.walkers)
    }

    /// The index of the walker with this id.
    pub fn index_of(&self, id: u32) -> Option<usize> {
        self.walkers.binary_search_by_key(&id, |walker| walker.id).ok()
    }

    /// The walker with this id.
    pub fn find(&self, id: u32) -> Option<&Walker> {
        self.index_of(id).map(|index| &self.walkers[index])
    }

    /// The group of a walker.
    #[inline]
    pub fn group_of(&self, walker: &Walker) -> &Group {
        &self.groups[usize::from(walker.group)]
    }

    /// The bends still ahead of the walker at this index, and then the place that it is going to.
    pub fn way_of(&self, index: usize) -> impl Iterator<Item = Vec2> {
        let mind = self.minds.get(index);
        let end = self.walkers[index].target.or(mind.and_then(|mind| mind.goal));
        mind.into_iter().flat_map(|mind| mind.way.corners()).chain(end)
    }

    /// The unit vector in which the walker at this index wants to go, even while it waits; zero if it has arrived.
    pub fn course_of(&self, index: usize) -> Vec2 {
        let walker = &self.walkers[index];
        self.stances
            .get(index)
            .filter(|_| walker.drive == walker::Drive::Steered)
            .map_or(walker.heading(), |stance| stance.course)
    }

    /// Why the walker at this index moves as it does.
    pub fn reasons_of(&self, index: usize) -> Reasons {
        let (walker, stance) = (&self.walkers[index], self.stances.get(index));
        let behaviour = match (walker.drive, stance) {
            (walker::Drive::Fallen, _) => Behaviour::Stand,
            (walker::Drive::Steered, Some(stance)) => stance.behaviour,
            _ if walker.target.is_none() => Behaviour::Stand,
            _ if walker.way_left() <= self.group_of(walker).slow_distance => Behaviour::Arrive,
            _ => Behaviour::Seek,
        };
        let stroll = self.minds.get(index).and_then(|mind| mind.stroll.as_ref());
        let is_jaywalker = stroll.is_some_and(|stroll| stroll.is_jaywalker);
        Reasons { behaviour, waits_for: stance.and_then(|stance| stance.waits_for), is_jaywalker }
    }

    /// The crosswalks at which it is the walkers' turn, in order. Drivers who yield stop before them.
    pub fn claimed_crosswalks(&self) -> impl Iterator<Item = CrosswalkId> {
        self.turns.claimed()
    }
}
