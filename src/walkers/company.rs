//! Who is around, by name, for the behaviours in a level file.

use std::{cell::Cell, collections::BTreeMap};

use glam::Vec2;

use super::{Group, Scene, Walker};
use crate::{
    map::TileMap,
    steering::{Agent, Circle, NeighbourGrid},
    urges::{Company, Verb},
};

/// Metres across a cell of the grid, and from a walker at which a search begins.
const FIRST_LOOK: f32 = 3.0;
/// A walker looks no further for its flock once it has found this many.
const ENOUGH_MATES: usize = 24;

/// All who go by one name.
#[derive(Default)]
struct Namesakes {
    members: Vec<(u32, Agent)>,
    grid: NeighbourGrid,
}

impl Namesakes {
    /// Visits those other than `me` in ever wider rings, until `visit` has said yes to `enough`.
    fn search(&self, me: u32, place: Vec2, within: f32, enough: usize, mut visit: impl FnMut(&Agent) -> bool) {
        let (mut inner, mut found) = (-1.0, 0);
        while inner < within && found < enough {
            let outer = (2.0 * inner).max(FIRST_LOOK).min(within);
            self.grid.near(place, Vec2::splat(outer), |index| {
                let (id, agent) = &self.members[index];
                let distance = agent.position.distance(place);
                found += usize::from(*id != me && distance > inner && distance <= outer && visit(agent));
            });
            inner = outer;
        }
    }
}

/// Everybody whom some behaviour asks after.
#[derive(Default)]
pub(super) struct Roll {
    by_name: BTreeMap<String, Namesakes>,
    /// Of the groups, in lower case.
    names: Vec<String>,
}

impl Roll {
    pub fn call(groups: &[Group], walkers: &[Walker], scene: &Scene<'_>) -> Self {
        if groups.iter().all(|group| group.behaviours.is_empty()) {
            return Self::default();
        }
        let names: Vec<_> = groups.iter().map(|group| group.name.trim().to_lowercase()).collect();
        let mut by_name: BTreeMap<String, Namesakes> = BTreeMap::new();
        for (group, own) in groups.iter().zip(&names) {
            let asked = group
                .behaviours
                .iter()
                .filter_map(|urge| urge.whom.as_ref().or((urge.r#do == Verb::Flock).then_some(own)));
            by_name.extend(asked.map(|name| (name.clone(), Namesakes::default())));
        }
        let walkers = walkers
            .iter()
            .map(|walker| (walker.id, names[usize::from(walker.group)].as_str(), walker.position, walker.velocity));
        let others = scene.others.iter().map(|other| (other.id, other.name, other.shape.centre, other.velocity));
        for (id, name, position, velocity) in walkers.chain(others) {
            if let Some(namesakes) = by_name.get_mut(name) {
                namesakes.members.push((id, Agent { position, velocity, max_speed: velocity.length() }));
            }
        }
        for Namesakes { members, grid } in by_name.values_mut() {
            let points: Vec<_> = members.iter().map(|member| Circle::new(member.1.position, 1e-3)).collect();
            grid.rebuild(&points, FIRST_LOOK);
        }
        Self { by_name, names }
    }
}

/// The roll as one walker sees it.
pub(super) struct Onlooker<'a> {
    pub roll: &'a Roll,
    pub walker: &'a Walker,
    pub tiles: &'a TileMap,
    /// Where the one is whom it found last.
    pub found: Cell<Option<Vec2>>,
}

impl Company for Onlooker<'_> {
    fn nearest(&self, whom: &str, within: f32) -> Option<Agent> {
        let (place, mut nearest) = (self.walker.position, None::<Agent>);
        self.roll.by_name.get(whom)?.search(self.walker.id, place, within, 1, |other| {
            let is_nearer = nearest.is_none_or(|known| other.position.distance(place) < known.position.distance(place));
            let is_found = is_nearer && self.tiles.in_sight(place, other.position);
            nearest = if is_found { Some(*other) } else { nearest };
            is_found
        });
        self.found.set(nearest.map(|agent| agent.position));
        nearest
    }

    fn mates(&self, within: f32, visit: &mut dyn FnMut(Agent)) {
        let Some(mates) = self.roll.by_name.get(&self.roll.names[usize::from(self.walker.group)]) else { return };
        mates.search(self.walker.id, self.walker.position, within, ENOUGH_MATES, |mate| {
            let is_seen = self.tiles.in_sight(self.walker.position, mate.position);
            is_seen.then(|| visit(*mate)).is_some()
        });
    }
}
