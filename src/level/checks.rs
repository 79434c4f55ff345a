//! Faults that show only when keys are looked at together.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{IVec2, Vec2};

use super::bodies::Tables;
use crate::{
    drivers::Profile,
    games::{Rules, biscuits::BiscuitRules},
    keys::{MAX_PLACE, Node, Report, Span, Value, did_you_mean},
    map::{Ground, Tile, TileMap},
    motion::{Mode, hold_off_solids},
    sim::{CarSetup, CrowdSetup, PERSON_RADIUS, Setup, first_lane_slots},
    steering::Shape,
};

const MAX_CARS: usize = 200_000;
const MAX_WALKERS: usize = 2_000_000;
/// The share of the ground that a resting crowd covers, at the least.
const PACKING: f32 = 0.6;
/// How many deep a large crowd may start. Parting a heap costs the square of its depth.
const DEEPEST_HEAP: f32 = 1000.0;

struct Checker<'a> {
    root: &'a Node,
    setup: &'a Setup,
    tiles: &'a TileMap,
    report: &'a mut Report,
}

pub(super) fn check(root: &Node, tables: &Tables<'_>, setup: &Setup, rules: &Rules, report: &mut Report) {
    let mut checker = Checker { root, setup, tiles: &setup.town.ground.tiles, report };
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
    if let (Rules::Biscuits(rules), Some(table)) = (rules, root.get("biscuits")) {
        checker.doors(rules, table);
    }
}

/// The place of item `index` in the list under `key`.
fn item_span<'a>(table: &'a Node, key: &str, index: usize) -> &'a Span {
    match table.get(key) {
        Some(Node { value: Value::List(items), .. }) if index < items.len() => &items[index].span,
        _ => table.span_of(key),
    }
}

impl Checker<'_> {
    /// Reports a place that nobody can be at, and says whether it is fine.
    fn is_open(&mut self, place: Vec2, span: &Span) -> bool {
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

    fn district(&self, place: Vec2) -> Option<usize> {
        let nodes = &self.setup.town.nodes;
        nodes.district(nodes.nearest_road(self.tiles.tile_at(place))?)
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
            let span = item_span(table, "route", index);
            if self.is_open(place, span) && !outline.round && self.district(place) != self.district(car.position) {
                self.report.warn(span, "no road leads from the car to this place");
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
        let stopping = profile.stopping_distance(profile.max_speed) + profile.length / 2.0;
        if profile.brakes_for_player && stopping > profile.sight_range {
            let message = format!(
                "`{name}` needs {stopping:.0} m to stop but sees only {} m; raise `sight_range` or `max_force`, or lower `max_speed`",
                profile.sight_range
            );
            self.report.warn(span(&["sight_range", "max_speed", "max_force", "mass"]), message);
        }
        let (nodes, road) = (&self.setup.town.nodes, self.tiles.tile_size());
        let streets =
            || nodes.graph().node_weights().copied().filter(|&tile| nodes.is_linked(tile) && !nodes.is_wide(tile));
        if streets().next().is_some() && profile.width + 0.6 > road / 2.0 {
            let message = format!(
                "`{name}` is {} m wide, but a lane is {} m; it needs a `tile_size` of {:.1} or more",
                profile.width,
                road / 2.0,
                2.0 * profile.width + 1.2
            );
            return self.report.warn(span(&["width"]), message);
        }
        let turns =
            |tile: IVec2| nodes.steps(tile).any(|step| step.x == 0) && nodes.steps(tile).any(|step| step.y == 0);
        let widest = widest_turn(profile, road);
        if profile.corner_radius() > widest && streets().any(turns) {
            let (key, fastest) = (
                if profile.slows_for_corners { "arrival_speed" } else { "max_speed" },
                (widest * 0.85 * profile.max_force / profile.mass).sqrt(),
            );
            if profile.turning_radius * 1.08 > widest {
                let message = format!(
                    "`{name}` cannot get round these corners in one go; lower `turning_radius` to {:.1}",
                    widest / 1.1
                );
                self.report.warn(span(&["turning_radius"]), message);
            } else {
                let message = format!(
                    "`{name}` is too fast for its force and will hit the walls at corners; lower `{key}` to {:.0} or raise `max_force`",
                    fastest.floor()
                );
                self.report.warn(span(&[key, "max_force", "mass"]), message);
            }
        }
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
        let in_all = self.setup.traffic.iter().map(|traffic| traffic.count as usize).sum();
        let room: usize = first_lane_slots(self.setup, in_all).iter().map(Vec::len).sum();
        let mut wanted = 0;
        for (traffic, table) in self.setup.traffic.iter().zip(tables) {
            wanted += traffic.count as usize;
            let problem = match room {
                _ if wanted + self.setup.cars.len() > MAX_CARS => {
                    format!("this `count` takes the level over its limit of {MAX_CARS} cars")
                }
                0 if wanted > 0 => "there is no road with room for this traffic".into(),
                _ if wanted > room => format!("this `count` makes {wanted} cars, but the roads have room for {room}"),
                _ => continue,
            };
            return self.report.error(table.span_of("count"), problem);
        }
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
        let mut total = 0;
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
            let Some(target) = crowd.target.filter(|&target| self.is_open(target, table.span_of("target"))) else {
                continue;
            };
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

    /// Whether the player can walk to the bakery and to each door.
    fn doors(&mut self, rules: &BiscuitRules, table: &Node) {
        let Some(player) = &self.setup.player else { return };
        let (ground, start) = (&self.setup.town.ground, self.tiles.tile_at(player.car.position));
        let (mut reached, mut shore) = (BTreeSet::from([start.to_array()]), VecDeque::from([start]));
        while let Some(tile) = shore.pop_front().filter(|_| !self.tiles.is_open_ground()) {
            for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                // Any gap along the edge between the two tiles will do.
                let (edge, along) =
                    (self.tiles.centre(tile).midpoint(self.tiles.centre(tile + step)), self.tiles.centre(step.perp()));
                let fits = |share: i8| {
                    ground
                        .nearest_solid(&Shape::circle(edge + along * f32::from(share) / 20.0, PERSON_RADIUS), 0.0)
                        .is_none()
                };
                if self.tiles.get(tile + step) != Tile::Building
                    && (-9..=9).any(fits)
                    && reached.insert((tile + step).to_array())
                {
                    shore.push_back(tile + step);
                }
            }
        }
        let doors = rules.doors.iter().enumerate().map(|(index, &door)| (door, item_span(table, "doors", index)));
        for (place, span) in doors.chain([(rules.bakery, table.span_of("bakery"))]) {
            let place = self.tiles.world(place);
            if self.is_open(place, span)
                && !self.tiles.is_open_ground()
                && !reached.contains(&self.tiles.tile_at(place).to_array())
            {
                self.report.warn(span, "the player cannot get here, not even on foot");
            }
        }
    }
}

/// The largest arc, in metres, that fits round the corner of a road `road` metres wide.
fn widest_turn(profile: &Profile, road: f32) -> f32 {
    let side = profile.width / 2.0 + 0.75;
    (road - side - side * std::f32::consts::FRAC_1_SQRT_2) / (1.0 - std::f32::consts::FRAC_1_SQRT_2) * 0.6
}
