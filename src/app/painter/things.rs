//! Placing, moving and turning what stands on the map.

use glam::Vec2;

use super::{Gesture, Painter, Tool};
use crate::{
    keys::{Heading, Place},
    level::{
        Level,
        draft::{Edit, Pin, Thing, written, written_pair},
    },
    map::TileMap,
};

/// Metres that places snap to, at most, and degrees that headings do.
const COARSEST_SNAP: f32 = 2.5;
const TURN_SNAP: f32 = 15.0;
/// Steps to a tile, where a place does not snap.
const FINEST_STEPS: f32 = 20.0;
/// Metres that the pointer has to be dragged to aim or size something.
const LEAST_DRAG: f32 = 2.5;
/// What a click gives, in metres: a box, a round obstacle's radius, and half the side of a crowd's area.
const BOX: Vec2 = Vec2::new(4.0, 2.0);
const ROUND: f32 = 1.0;
const CROWD_REACH: f32 = 5.0;
const CROWD_COUNT: u32 = 12;

/// What can be put on the map.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
pub enum Item {
    Car,
    Player,
    Lights,
    Crowd,
    Box,
    Round,
    Bakery,
    Door,
}

fn single(table: &'static str) -> Thing {
    Thing { table, index: None }
}

fn snapped(place: Vec2, gesture: &Gesture, tiles: &TileMap) -> Vec2 {
    let steps = if gesture.is_shifted {
        FINEST_STEPS
    } else {
        (tiles.tile_size() / COARSEST_SNAP).max(2.0).log2().ceil().exp2()
    };
    (place * steps).round() / steps
}

fn written_heading(degrees: f32) -> String {
    match degrees.round().rem_euclid(360.0) as usize {
        degrees if degrees.is_multiple_of(90) => format!("\"{}\"", Heading::WORDS[degrees / 90]),
        degrees => degrees.to_string(),
    }
}

/// The place and heading, in degrees, of the lane at a place on the road.
fn in_lane(place: Vec2, level: &Level) -> Option<(Vec2, f32)> {
    let (town, tiles) = (&level.setup.town, &level.setup.town.ground.tiles);
    let point = Some(tiles.world(Place(place))).filter(|&point| tiles.at(point).is_road())?;
    let spot = town.spots(point).into_iter().min_by(|a, b| a.apart.total_cmp(&b.apart))?;
    let pose = town.streets.lane(spot.lane).at(spot.along);
    let place = (tiles.place_of(pose.place).0 * FINEST_STEPS).round() / FINEST_STEPS;
    (spot.apart < town.rules.lane_width).then_some((place, pose.direction.to_angle().to_degrees()))
}

impl Item {
    pub fn hint(self) -> &'static str {
        match self {
            Item::Car | Item::Player => "Click on a lane, or drag to aim.",
            Item::Lights => "Click on a junction.",
            Item::Crowd => "Drag over the area that it starts in.",
            Item::Box | Item::Round => "Click, or drag out its size.",
            Item::Bakery => "Click where boxes are loaded.",
            Item::Door => "Click where boxes are wanted.",
        }
    }

    /// The table and key of the pin that it makes.
    pub fn pin(self) -> (&'static str, &'static str) {
        match self {
            Item::Car => ("car", "at"),
            Item::Player => ("player", "at"),
            Item::Lights => ("lights", "at"),
            Item::Crowd => ("crowd", "area"),
            Item::Box | Item::Round => ("obstacle", "at"),
            Item::Bakery => ("biscuits", "bakery"),
            Item::Door => ("biscuits", "doors"),
        }
    }

    pub(super) fn put(self, gesture: &Gesture, level: &Level, painter: &Painter) -> Edit {
        let (tiles, (table, key)) = (&level.setup.town.ground.tiles, self.pin());
        let [from, to] = [gesture.from, gesture.to].map(|place| snapped(place, gesture, tiles));
        let drag = Some(tiles.world(Place(gesture.to - gesture.from))).filter(|drag| drag.length() > LEAST_DRAG);
        let set = |key: &str, value: String| Edit::Set(single(table).path_to(key), Some(value));
        let pose = || match drag {
            Some(drag) => (from, (drag.to_angle().to_degrees() / TURN_SNAP).round() * TURN_SNAP),
            None => in_lane(gesture.from, level).filter(|_| !gesture.is_shifted).unwrap_or((from, 0.0)),
        };
        let keys = match self {
            Item::Player => {
                return Edit::All(vec![set(key, written_pair(pose().0)), set("heading", written_heading(pose().1))]);
            }
            Item::Bakery if painter.table(single(table)).is_none() => {
                return Edit::All(vec![set(key, written_pair(to)), set("doors", "[]".into())]);
            }
            Item::Bakery => return set(key, written_pair(to)),
            Item::Door => return Edit::Extend(single(table).path_to(key), to),
            Item::Car => {
                let mut keys = vec![(key, written_pair(pose().0)), ("heading", written_heading(pose().1))];
                // Like the last car that was picked, so that a row of them is quick.
                let like = painter.picked.as_ref().filter(|pin| pin.thing.table == table);
                let profile = like.and_then(|pin| painter.value::<String>(pin.thing, "profile"));
                keys.extend(profile.map(|name| ("profile", toml_edit::Value::from(name).to_string())));
                keys
            }
            Item::Lights => vec![(key, written_pair(gesture.to.round()))],
            Item::Box => match drag.map(|_| ((to - from).abs() * tiles.tile_size()).max(Vec2::splat(ROUND / 2.0))) {
                Some(size) => vec![(key, written_pair(from.midpoint(to))), ("size", written_pair(size))],
                None => vec![(key, written_pair(from)), ("size", written_pair(BOX))],
            },
            Item::Round => vec![
                (key, written_pair(from)),
                ("radius", written(drag.map_or(ROUND, |it| (it.length() * 2.0).round() / 2.0))),
            ],
            Item::Crowd => {
                let reach = CROWD_REACH / tiles.tile_size();
                let corners = if drag.is_some() { [from, to] } else { [from - reach, from + reach] };
                vec![("count", CROWD_COUNT.to_string()), (key, format!("[{}]", corners.map(written_pair).join(", ")))]
            }
        };
        Edit::Add(table, keys)
    }
}

impl Painter {
    /// Where a gesture of the move tool takes a pin.
    pub fn dragged_to(&self, pin: &Pin, gesture: &Gesture, tiles: &TileMap) -> Vec2 {
        let Some(picked) = self.picked.as_ref().filter(|_| self.tool == Tool::Move) else { return pin.place };
        let moved = snapped(gesture.to - gesture.from, gesture, tiles);
        // A crowd's first corner carries the whole area, and its second sizes it.
        let is_carried =
            picked.key == "area" && picked.item == Some(0) && (pin.thing, pin.key) == (picked.thing, picked.key);
        match (pin == picked || is_carried, pin.thing.table) {
            (false, _) => pin.place,
            (true, "lights") => pin.place + moved.round(),
            (true, _) => pin.place + moved,
        }
    }

    pub(super) fn moving(&self, gesture: &Gesture, level: &Level) -> Option<Edit> {
        let moved = self.pins.iter().map(|pin| (pin, self.dragged_to(pin, gesture, &level.setup.town.ground.tiles)));
        let moves: Vec<_> =
            moved.filter(|(pin, to)| pin.place != *to).map(|(pin, to)| Edit::Move(pin.clone(), to)).collect();
        (!moves.is_empty()).then_some(Edit::All(moves))
    }

    pub(super) fn sending(&self, gesture: &Gesture, level: &Level) -> Option<Edit> {
        let (thing, place) =
            (self.picked.as_ref()?.thing, snapped(gesture.to, gesture, &level.setup.town.ground.tiles));
        Some(match self.tool {
            Tool::Target => Edit::Set(thing.path_to("target"), Some(written_pair(place))),
            _ => Edit::Extend(thing.path_to("route"), place),
        })
    }

    /// Turns the picked thing anticlockwise, if it has a heading.
    pub fn turning(&self, degrees: f32) -> Option<Edit> {
        let thing = self.picked.as_ref()?.thing;
        let can_turn = matches!(thing.table, "car" | "player") || self.table(thing)?.get("size").is_some();
        let Heading(now) = self.value(thing, "heading").unwrap_or_default();
        can_turn.then(|| Edit::Set(thing.path_to("heading"), Some(written_heading(now + degrees))))
    }
}
