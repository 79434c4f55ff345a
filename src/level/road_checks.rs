//! Streets that cannot work: for a profile, for the amount of traffic, or because of their arrows.

use glam::IVec2;
use petgraph::Direction;

use super::checks::{Checker, lowered};
use crate::{
    drivers::Profile,
    keys::{Node, Span},
    roads::{Line, Road},
};

/// The share of the lanes that traffic can fill, bumper to bumper, and still flow.
const FLOWING_SHARE: f32 = 0.3;
/// Metres that a lane needs beyond the width of its cars.
const LANE_ROOM: f32 = 1.0;
/// One-way faults that are listed.
const MOST_LISTED: usize = 5;

/// The largest arc, in metres, that fits round the corner of a street `width` metres wide with room to spare.
fn widest_turn(profile: &Profile, width: f32) -> f32 {
    use std::f32::consts::FRAC_1_SQRT_2;
    const KERB_GAP: f32 = 0.75;
    const USABLE: f32 = 0.6;
    let side = profile.width / 2.0 + KERB_GAP;
    (width - side - side * FRAC_1_SQRT_2) / (1.0 - FRAC_1_SQRT_2) * USABLE
}

impl Checker<'_> {
    fn middle_of(&self, line: &Line) -> IVec2 {
        self.tiles.tile_at(line.at(line.length() / 2.0).place)
    }

    /// Whether a profile's cars fit the lanes and the corners. `span` gives the place of the first of some keys that it sets.
    pub(super) fn profile_fits<'a>(&mut self, name: &str, profile: &Profile, span: impl Fn(&[&str]) -> &'a Span) {
        let streets = &self.setup.town.streets;
        let room = |road: &Road| {
            road.lane_width.min(if road.to_oncoming == 0.0 { road.lane_width / 2.0 } else { road.to_oncoming })
        };
        let Some(narrowest) = streets.graph().node_weights().min_by(|a, b| room(a).total_cmp(&room(b))) else { return };
        let (lane, needed) = (room(narrowest), profile.width + LANE_ROOM);
        if lane < needed - 0.01 {
            let cure = match narrowest.lanes.len() {
                1 => format!(
                    "it needs a `tile_size` of {:.1} or more, or a wider street",
                    (self.tiles.tile_size() * needed / lane * 10.0).ceil() / 10.0
                ),
                _ => format!("it needs a `lane_width` of {:.1} or more", (needed * 11.5).ceil() / 10.0),
            };
            let at = self.middle_of(&narrowest.lanes[0]);
            let message = format!("`{name}` is {} m wide, but a lane at {at} is {lane:.1} m; {cure}", profile.width);
            return self.report.warn_at(span(&["width"]), at, message);
        }
        let has_corner = |road| streets.turns(road).any(|(_, turn)| !turn.is_straight() && !turn.is_back);
        let cornered = streets.all().iter().filter(|street| street.roads.into_iter().flatten().any(has_corner));
        let widest = widest_turn(profile, cornered.map(|street| street.width).fold(f32::MAX, f32::min));
        if profile.corner_radius() <= widest {
            return;
        }
        let tightest = Profile { slows_for_corners: true, arrival_speed: 0.0, ..profile.clone() }.corner_radius();
        if tightest > widest {
            let cure = lowered("turning_radius", profile.turning_radius * widest / tightest - 0.05)
                .unwrap_or("raise `tile_size`".into());
            self.report
                .warn(span(&["turning_radius"]), format!("`{name}` cannot get round these corners in one go; {cure}"));
        } else {
            let key = if profile.slows_for_corners { "arrival_speed" } else { "max_speed" };
            let cure = lowered(key, profile.speed_for(widest)).map_or(String::new(), |cure| cure + " or ");
            let message = format!(
                "`{name}` is too fast for its force and will hit the walls at corners; {cure}raise `max_force`"
            );
            self.report.warn(span(&[key, "max_force", "mass"]), message);
        }
    }

    /// Whether all the traffic finds a place, and can then move.
    pub(super) fn traffic_fits(&mut self, tables: &[&Node]) {
        let wanted: usize = self.setup.traffic.iter().map(|traffic| traffic.count as usize).sum();
        let Some(table) = tables.last().filter(|_| wanted > 0) else { return };
        let (room, span) = (self.setup.room(), table.span_of("count"));
        if room.placed == 0 {
            self.report.error(span, "there is no road with room for this traffic");
        } else if room.placed < wanted {
            self.report
                .error(span, format!("this `count` makes {wanted} cars, but the roads have room for {}", room.placed));
        } else if room.filled > FLOWING_SHARE && wanted > 1 {
            let flowing = ((wanted as f32 * FLOWING_SHARE / room.filled) as usize).max(1);
            self.report.warn(span, format!("{wanted} cars will jam these roads, on which about {flowing} can flow"));
        }
    }

    /// Names the streets that arrows keep cars out of, or shut them in.
    pub(super) fn one_way_streets(&mut self, map: &Node) {
        let streets = &self.setup.town.streets;
        let has = |road, side| streets.graph().neighbors_directed(road, side).next().is_some();
        let is_left = |road| streets.turns(road).all(|turn| streets.road(turn.0).is_on_circuit);
        let faults = streets.all().iter().filter_map(|street| {
            let mut roads = street.roads.into_iter().flatten();
            let fault = match roads.clone().next() {
                None => "has arrows that point both ways, so nobody can drive along it",
                _ if roads.clone().any(|road| !has(road, Direction::Outgoing)) => "cannot be left",
                _ if roads.clone().all(|road| !has(road, Direction::Incoming)) => "cannot be entered",
                _ if roads.all(|road| !streets.road(road).is_on_circuit && is_left(road)) => {
                    "leads where there is no way back from"
                }
                _ => return None,
            };
            let at = self.middle_of(&street.middle);
            Some((at, format!("the street at {at} {fault}; turn an arrow round, or make it two-way with `.`")))
        });
        let faults: Vec<_> = faults.take(MOST_LISTED).collect();
        faults.into_iter().for_each(|(at, fault)| self.report.warn_at(&map.span, at, fault));
    }
}
