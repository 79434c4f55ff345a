//! Faults that show only when keys are looked at together.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::{
    bodies::{MAX_CARS, Tables},
    reach::{Clearances, Footing},
};
use crate::{
    drivers::Profile,
    games::Rules,
    keys::{MAX_PLACE, Node, Report, Severity, Span, Value, did_you_mean, range_of},
    map::{Ground, Tile, TileMap},
    motion::{Mode, hold_off_solids},
    sim::{CarSetup, CrowdSetup, Overload, Setup},
    steering::Shape,
};

const MAX_WALKERS: usize = 2_000_000;
/// The share of the ground that a resting crowd covers, at the least.
const PACKING: f32 = 0.6;
/// How many deep a large crowd may start. Parting a heap costs the square of its depth.
const DEEPEST_HEAP: f32 = 1000.0;

pub(super) struct Checker<'a> {
    root: &'a Node,
    pub setup: &'a Setup,
    pub tiles: &'a TileMap,
    pub clearances: Clearances,
    pub report: &'a mut Report,
}

pub(super) fn check(root: &Node, tables: &Tables<'_>, setup: &Setup, rules: &Rules, report: &mut Report) {
    let mut checker = Checker { root, setup, tiles: &setup.town.ground.tiles, clearances: Clearances::new(), report };
    let mut users = BTreeMap::new();
    for (car, &table) in setup.cars.iter().zip(&tables.cars) {
        checker.car(car, setup.outline(car), table);
        users.entry(car.profile).or_insert(table);
    }
    users.extend(setup.traffic.iter().zip(&tables.traffic).map(|(traffic, &table)| (traffic.profile, table)));
    if let (Some(player), Some(table)) = (&setup.player, root.get("player")) {
        checker.car(&player.car, setup.player_outline(player), table);
    }
    users.iter().for_each(|(&profile, table)| checker.profile(profile, table));
    checker.misspelt_profiles(&users);
    checker.overlaps(&tables.cars);
    checker.room_for_traffic(&tables.traffic);
    checker.crowds(&tables.crowds);
    checker.crowd_names(&tables.crowds, &users);
    checker.load(tables);
    if let (Rules::Biscuits(rules), Some(table)) = (rules, root.get("biscuits")) {
        checker.doors(rules, table);
    }
}

/// The place of item `index` in the list under `key`.
pub(super) fn item_span<'a>(table: &'a Node, key: &str, index: usize) -> &'a Span {
    match table.get(key) {
        Some(Node { value: Value::List(items), .. }) if index < items.len() => &items[index].span,
        _ => table.span_of(key),
    }
}

impl Checker<'_> {
    /// Reports a place that nobody can be at, and says whether it is fine.
    pub(super) fn is_open(&mut self, place: Vec2, span: &Span) -> bool {
        let problem = match self.tiles.at(place) {
            _ if place.abs().max_element() > MAX_PLACE => {
                format!("this place is more than {MAX_PLACE} m from the origin")
            }
            Tile::Building if self.tiles.index(self.tiles.tile_at(place)).is_some() => {
                "this place is inside a building".into()
            }
            Tile::Building => format!("this place is outside the map, which ends at {}", self.tiles.size() - 1),
            _ => return true,
        };
        self.report.error(span, problem);
        false
    }

    fn car(&mut self, car: &CarSetup, outline: Shape, table: &Node) {
        let (at, ground) = (table.span_of("at"), &self.setup.town.ground);
        if self.is_open(car.position, at) && ground.nearest_solid(&outline, -0.05).is_some() {
            // Pushed out of one wall, it must not be in the next.
            let freed = Shape { centre: hold_off_solids(&outline, outline.centre, ground, true), ..outline };
            match ground.nearest_solid(&freed, -0.05) {
                Some(_) => self.report.error(at, "there is no room for it here, between the buildings and obstacles"),
                None => self.report.warn(at, "it starts partly inside a building or obstacle, and will be pushed out"),
            }
        }
        for (index, &place) in car.errand.places.iter().enumerate() {
            if self.is_open(place, item_span(table, "route", index)) {
                self.route_place(car, &outline, index, table);
            }
        }
    }

    fn overlaps(&mut self, tables: &[&Node]) {
        let cars = Ground::new(TileMap::default(), self.setup.cars.iter().map(|car| self.setup.outline(car)).collect());
        for (outline, table) in cars.obstacles().iter().zip(tables) {
            let mut overlapped = 0;
            cars.obstacles_near(outline.centre, outline.extent(), |other| {
                overlapped += usize::from(outline.gap(&other).0 < -0.05)
            });
            if overlapped > 1 {
                return self.report.warn(table.span_of("at"), "this car starts on top of another");
            }
        }
    }

    /// Whether a profile that is in use can drive this map. `user` is a table that uses it.
    fn profile(&mut self, index: usize, user: &Node) {
        let (name, profile) = &self.setup.profiles[index];
        let table = self
            .root
            .get("profiles")
            .and_then(|all| all.entries(&mut Report::default()).find(|own| own.0.to_lowercase() == *name));
        let span = |keys: &[&str]| {
            let own = table.and_then(|(_, entry)| keys.iter().find_map(|key| entry.node.get(key)));
            own.map_or(user.span_of("profile"), |node| &node.span)
        };
        let stopping = profile.sight_needed();
        if profile.brakes_for_player && stopping > profile.sight_range {
            let can_see_so_far = range_of::<Profile>("sight_range").contains(&stopping);
            let message = format!(
                "`{name}` needs {stopping:.0} m to stop but sees only {} m; raise {}`max_force`, or lower `max_speed`",
                profile.sight_range,
                if can_see_so_far { "`sight_range` or " } else { "" }
            );
            self.report.warn(span(&["sight_range", "max_speed", "max_force", "mass"]), message);
        }
        self.profile_fits(name, profile, span);
    }

    /// A table that nothing uses, with a name very like a built-in one, was meant to change that one.
    fn misspelt_profiles(&mut self, users: &BTreeMap<usize, &Node>) {
        let Some(all) = self.root.get("profiles") else { return };
        let built_in = Profile::built_in().map(|known| known.0);
        for (name, entry) in all.entries(&mut Report::default()).filter(|own| own.1.node.get("extends").is_none()) {
            let index = self.setup.profiles.iter().position(|known| known.0 == name.to_lowercase()).unwrap_or(0);
            let is_used = users.contains_key(&index)
                || self.setup.player.as_ref().is_some_and(|player| player.car.profile == index);
            let hint = did_you_mean(name, built_in);
            if index >= built_in.len() && !is_used && hint.ends_with('?') {
                self.report.warn(&entry.key_span, format!("no car has the profile `{name}`; {hint}"));
            }
        }
    }

    fn room_for_traffic(&mut self, tables: &[&Node]) {
        let mut cars = self.setup.cars.len();
        for (traffic, table) in self.setup.traffic.iter().zip(tables) {
            cars += traffic.count as usize;
            if cars > MAX_CARS {
                let problem = format!("this `count` takes the level over its limit of {MAX_CARS} cars");
                return self.report.error(table.span_of("count"), problem);
            }
        }
        self.traffic_fits(tables);
        self.root.get("map").into_iter().for_each(|map| self.one_way_streets(map));
        let nodes = &self.setup.town.nodes;
        let mut districts: BTreeMap<_, (usize, IVec2)> = BTreeMap::new();
        nodes
            .graph()
            .node_weights()
            .filter(|&&tile| nodes.is_linked(tile))
            .for_each(|&tile| districts.entry(nodes.district(tile)).or_insert((0, tile)).0 += 1);
        if let (Some((count, first)), Some(map), 2..) =
            (districts.values().min_by_key(|district| district.0), self.root.get("map"), districts.len())
        {
            let message = format!(
                "the roads are in {} separate parts; the smallest, with {count} tiles, is at {first}",
                districts.len()
            );
            self.report.warn(&map.span, message);
        }
    }

    fn crowds(&mut self, tables: &[&Node]) {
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
    fn crowd_names(&mut self, tables: &[&Node], users: &BTreeMap<usize, &Node>) {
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

    /// Whether all the bodies together are more than a step can bear.
    fn load(&mut self, tables: &Tables<'_>) {
        // Weighing places every walker, so the plainer limits have to hold first.
        if self.report.count(Severity::Error) > 0 {
            return;
        }
        let Err(overload) = self.setup.check_load() else { return };
        let crowds = self.setup.crowds.iter().zip(&tables.crowds);
        let mut bodies =
            tables.cars.iter().chain(crowds.flat_map(|(crowd, table)| (0..crowd.count()).map(move |_| table)));
        let table = match overload {
            Overload::Walkers => tables.crowds.last(),
            Overload::Heap { index, .. } => bodies.nth(index),
        };
        self.report.error(&table.unwrap_or(&self.root).span, overload.to_string());
    }
}

/// The advice to lower a profile's key to at most `value`, unless the key cannot be that low.
pub(super) fn lowered(key: &str, value: f32) -> Option<String> {
    let value = (value * 10.0).floor() / 10.0;
    range_of::<Profile>(key).contains(&value).then(|| format!("lower `{key}` to {value}"))
}
