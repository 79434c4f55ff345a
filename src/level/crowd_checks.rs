//! Faults of crowds, pedestrians and `behaviours` that show only when keys are looked at together.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::{
    checks::{Checker, item_span},
    reach::Footing,
};
use crate::{
    drivers::random_stream,
    games::Rules,
    keys::{MAX_PLACE, Node, Report, did_you_mean},
    map::Tile,
    motion::Mode,
    sim::{CrowdSetup, Setup},
    urges::Urge,
    walkers::{footway_places, is_footway},
};

const MAX_WALKERS: usize = 2_000_000;
/// The share of the ground that a resting crowd covers, at the least.
const PACKING: f32 = 0.6;
/// How many deep a large crowd may start. Parting a heap costs the square of its depth.
const DEEPEST_HEAP: f32 = 1000.0;
/// The share of the footways that pedestrians can cover and still stroll.
const STROLLING_SHARE: f32 = 0.2;
/// Random starts that are tried, to see whether any has room.
const SAMPLE_STARTS: usize = 32;

/// What `whom` can name in a level, in lower case.
pub(super) fn names(setup: &Setup, rules: &Rules) -> BTreeSet<String> {
    let crowds = setup.crowds.iter().map(|crowd| crowd.group.name.clone());
    let units = match rules {
        Rules::Slimes(rules) => rules.groups().map(|group| group.name).collect(),
        _ => Vec::new(),
    };
    let profiles = setup.cars.iter().map(|car| car.profile).chain(setup.traffic.iter().map(|traffic| traffic.profile));
    let drivers = profiles.collect::<BTreeSet<_>>().into_iter().map(|profile| setup.profiles[profile].0.clone());
    let player = setup.player.iter().map(|_| "player".to_owned());
    crowds.chain(units).chain(drivers).chain(player).map(|name| name.trim().to_lowercase()).collect()
}

impl Checker<'_> {
    pub(super) fn crowds(&mut self, tables: &[&Node]) {
        let smallest = self.setup.crowds.iter().map(|crowd| crowd.group.radius).fold(f32::MAX, f32::min);
        let (mut total, mut footing) = (0, Footing::new(&self.setup.town.ground, smallest));
        // By target: the ground that all who go there cover, in square metres over pi, and their number.
        let mut gathered: BTreeMap<[u32; 2], (f32, usize)> = BTreeMap::new();
        let key = |target: Vec2| target.to_array().map(f32::to_bits);
        for crowd in &self.setup.crowds {
            let Some(target) = crowd.target else { continue };
            let (area, count) = gathered.entry(key(target)).or_default();
            (*area, *count) = (*area + crowd.count() as f32 * crowd.group.radius.powi(2), *count + crowd.count());
        }
        for (crowd, table) in self.setup.crowds.iter().zip(tables) {
            total += crowd.count();
            if total > MAX_WALKERS {
                return self.report.error(
                    table.span_of("count"),
                    format!("this takes the level over its limit of {MAX_WALKERS} walkers"),
                );
            }
            if crowd.group.strolls() {
                self.room_to_stroll(crowd, table);
                continue;
            }
            self.heap(crowd, table);
            if crowd.target.is_some_and(|target| !self.is_open(target, table.span_of("target"))) {
                continue;
            }
            self.crowd_places(crowd, table, &mut footing);
            let Some(target) = crowd.target else { continue };
            let (area, count) = gathered[&key(target)];
            let needed = (area / PACKING).sqrt();
            // A crowd that gives way, and is not told where to stop, simply gathers.
            let must_arrive =
                crowd.group.mode != Mode::Naive && (!crowd.group.give_way || table.get("stop_distance").is_some());
            if count > 1 && crowd.stop_distance + crowd.group.radius < needed && must_arrive {
                let message = format!(
                    "`stop_distance` leaves no room for all {count} walkers with this target to arrive; {:.1} would fit",
                    (needed * 10.0).ceil() / 10.0
                );
                self.report.warn(table.span_of("stop_distance"), message);
            }
        }
    }

    fn heap(&mut self, crowd: &CrowdSetup, table: &Node) {
        let corners = if crowd.places.is_empty() { &crowd.scatter.1[..] } else { &crowd.places };
        let (low, high) =
            corners.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &place| (low.min(place), high.max(place)));
        let room = ((high - low) / (2.0 * crowd.group.radius) + 1.0).element_product();
        if low.abs().max(high.abs()).max_element() > MAX_PLACE {
            self.report.error(&table.span, format!("this crowd is more than {MAX_PLACE} m from the origin"));
        } else if crowd.count() as f32 > (DEEPEST_HEAP * room).min(5.0 * DEEPEST_HEAP.max(2.0 * room)) {
            self.report.error(
                &table.span,
                format!("{} walkers start where about {room:.0} fit; spread them over a larger area", crowd.count()),
            );
        }
    }

    /// Figures are listed by name, so a crowd should not share one with cars or the player.
    pub(super) fn crowd_names(&mut self, tables: &[&Node], users: &BTreeMap<usize, &Node>) {
        let profiles = users.keys().map(|&profile| self.setup.profiles[profile].0.as_str());
        let taken: Vec<_> = profiles.chain(self.setup.player.as_ref().map(|_| "player")).collect();
        for (crowd, table) in self.setup.crowds.iter().zip(tables) {
            let name = &crowd.group.name;
            if taken.contains(&name.to_lowercase().as_str()) {
                let message =
                    format!("`{name}` names other bodies too, so this crowd's figures are under `{name} crowd`");
                self.report.warn(table.span_of("name"), message);
            }
        }
    }

    fn room_to_stroll(&mut self, people: &CrowdSetup, table: &Node) {
        let (tiles, radius, count) = (self.tiles, people.group.radius, people.count());
        if count == 0 {
            return;
        }
        let count_tiles = |counts: fn(Tile) -> bool| tiles.all().filter(|&tile| counts(tiles.get(tile))).count();
        let room = count_tiles(is_footway) as f32 * (tiles.tile_size() / (2.0 * radius)).powi(2);
        let mut starts =
            footway_places(&self.setup.town.ground, radius, random_stream(0, "check", 0)).take(SAMPLE_STARTS);
        if room == 0.0 {
            let message =
                "these pedestrians have nowhere to walk; they need a `[map]` with pavement (`,`) or grass (`\"`)";
            self.report.error(&table.span, message);
        } else if !starts.any(|(_, has_room)| has_room) {
            let message = format!(
                "these pedestrians have nowhere to walk: no pavement or grass has room for a `radius` of {radius} m"
            );
            self.report.error(table.span_of("radius"), message);
        } else if count as f32 > room {
            let message =
                format!("{count} pedestrians do not fit on the pavements and the grass, which hold about {room:.0}");
            self.report.error(table.span_of("count"), message);
        } else if count as f32 > (STROLLING_SHARE * room).ceil() {
            let message = format!(
                "{count} pedestrians will jam the pavements, on which about {:.0} can stroll",
                (STROLLING_SHARE * room).ceil()
            );
            self.report.warn(table.span_of("count"), message);
        }
    }

    /// Whether each `whom` names somebody.
    pub(super) fn behaviours(&mut self, tables: &[&Node], rules: &Rules) {
        let (setup, present) = (self.setup, names(self.setup, rules));
        for (crowd, table) in setup.crowds.iter().zip(tables) {
            self.whom(&crowd.group.behaviours, table, &present);
        }
        for (name, profile) in setup.profiles.iter().filter(|(name, _)| present.contains(name)) {
            let mut own = self.root.get("profiles").into_iter().flat_map(|all| all.entries(&mut Report::default()));
            let table = own.find(|own| own.0.trim().to_lowercase() == *name).map_or(self.root, |own| &own.1.node);
            self.whom(&profile.behaviours, table, &present);
        }
    }

    fn whom(&mut self, urges: &[Urge], table: &Node, present: &BTreeSet<String>) {
        let named = urges.iter().enumerate().filter_map(|(index, urge)| Some((index, urge.whom.as_deref()?)));
        for (index, whom) in named.filter(|(_, whom)| !present.contains(*whom)) {
            let span = item_span(table, "behaviours", index);
            if whom == "player" {
                self.report.warn(span, "this level has no `[player]`, so this behaviour does nothing");
            } else if self.setup.profiles.iter().any(|profile| profile.0 == whom) {
                self.report.warn(span, format!("no car has the profile `{whom}`, so this behaviour does nothing"));
            } else {
                let known = present.iter().map(String::as_str);
                self.report.error(
                    span,
                    format!(
                        "`whom` names nobody: there is no profile or crowd `{whom}`; {}",
                        did_you_mean(whom, known)
                    ),
                );
            }
        }
    }
}
