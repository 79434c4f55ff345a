//! Faults that show only when keys are looked at together.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::{
    bodies::{MAX_CARS, Tables},
    reach::Clearances,
};
use crate::{
    drivers::Profile,
    games::Rules,
    keys::{MAX_PLACE, Node, Report, Severity, Span, Value, did_you_mean, range_of},
    map::{Ground, Tile, TileMap},
    motion::hold_off_solids,
    sim::{CarSetup, Overload, Setup},
    steering::Shape,
};

pub(super) struct Checker<'a> {
    pub root: &'a Node,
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
    checker.behaviours(&tables.crowds, rules);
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
            self.report.warn_at(&map.span, *first, message);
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
