//! The places that a level's text has, and the things that they belong to.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::{Draft, canvas::spliced, written_pair};
use crate::{
    keys::{Field, Key, Kind, Node, Place, Report, Value},
    level::{
        edit,
        places::{self, PLACED_TABLES},
    },
    map::tiled::TiledMap,
};

/// A table of a level, such as the second `[[car]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thing {
    /// The dotted name of the table.
    pub table: &'static str,
    /// Which of them, if it is in a list.
    pub index: Option<usize>,
}

/// One place of a thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    /// Whose it is.
    pub thing: Thing,
    /// The key that it is under.
    pub key: &'static str,
    /// Its number, if that key has a list.
    pub item: Option<usize>,
    /// Its column and row.
    pub place: Vec2,
    /// The name that the level has for it, if it is an object of a Tiled map.
    pub landmark: Option<String>,
    pub(super) bytes: Range<usize>,
}

pub(super) fn parsed(text: &str) -> Node {
    Node::parse("", text, &mut Report::default())
}

impl Thing {
    /// The steps from the top of the level to its table.
    pub fn path(self) -> Vec<String> {
        self.table.split('.').map(String::from).chain(self.index.map(|index| index.to_string())).collect()
    }

    /// The steps to one of its keys.
    pub fn path_to(self, key: &str) -> Vec<String> {
        [self.path(), vec![key.to_owned()]].concat()
    }

    /// Every table called `table` in a level.
    pub fn all<'a>(root: &'a Node, table: &'static str) -> Vec<(Self, &'a Node)> {
        match table.split('.').try_fold(root, Node::get) {
            Some(Node { value: Value::List(tables), .. }) => {
                tables.iter().enumerate().map(|(index, node)| (Self { table, index: Some(index) }, node)).collect()
            }
            other => other.map(|node| (Self { table, index: None }, node)).into_iter().collect(),
        }
    }
}

impl Draft {
    /// The level's tables and values.
    pub fn root(&self) -> Node {
        parsed(self.text())
    }

    /// Every place in the level, thing by thing. `map` is its Tiled map, if it has one.
    pub fn pins(&self, map: Option<&TiledMap>) -> Vec<Pin> {
        let (root, landmarks, mut pins) = (self.root(), map.map(TiledMap::landmarks).unwrap_or_default(), Vec::new());
        for (table, keys) in PLACED_TABLES {
            for (thing, table) in Thing::all(&root, table) {
                for key in keys.iter().filter(|key| places::takes_places(key)) {
                    let Some(node) = table.get(key.name) else { continue };
                    let is_list = key.kind == Kind::Pairs && matches!(node.value, Value::List(_));
                    for (item, entry) in places::entries(key, node).iter().enumerate() {
                        let landmark = places::name_in(entry);
                        let named = landmark.iter().filter_map(|name| landmarks.get(name)).flatten().copied();
                        pins.extend(named.chain(Place::read(entry, &key.range).ok()).map(|Place(place)| Pin {
                            thing,
                            key: key.name,
                            item: is_list.then_some(item),
                            place,
                            landmark: landmark.clone(),
                            bytes: entry.span.bytes.clone(),
                        }));
                    }
                }
            }
        }
        pins
    }
}

impl Pin {
    fn path(&self) -> Vec<String> {
        self.thing.path_to(self.key).into_iter().chain(self.item.map(|item| item.to_string())).collect()
    }

    /// Whether it is the same entry as `other`, wherever each is.
    pub fn is(&self, other: &Self) -> bool {
        (self.thing, self.key, self.item) == (other.thing, other.key, other.item)
    }

    pub(super) fn moved(&self, text: &str, place: Vec2) -> Result<String, String> {
        match &self.landmark {
            Some(name) => Err(format!("this place is the map's `{name}`, so move it in Tiled")),
            None => edit::with_value(text, &self.path(), &written_pair(place)),
        }
    }

    pub(super) fn deleted(&self, text: &str) -> Result<String, String> {
        let root = parsed(text);
        let table = Thing::all(&root, self.thing.table).into_iter().find(|found| found.0 == self.thing);
        let others = match table.and_then(|(_, table)| table.get(self.key)) {
            Some(Node { value: Value::List(items), .. }) if self.item.is_some() => items.len().saturating_sub(1),
            _ => 0,
        };
        let text = match (self.key, others) {
            ("area", _) | ("at" | "bakery" | "castle", _) => return edit::without(text, &self.thing.path()),
            ("doors", _) => edit::without(text, &self.path())?,
            ("places", 0) if self.thing.table == "crowd" => return edit::without(text, &self.thing.path()),
            (_, 0) => edit::without(text, &self.thing.path_to(self.key))?,
            _ => edit::without(text, &self.path())?,
        };
        // A loop needs two places.
        if self.key == "route" && others < 2 { edit::without(&text, &self.thing.path_to("loop")) } else { Ok(text) }
    }
}

/// `text` with every place moved by so many columns and rows.
pub(super) fn shifted(text: &str, by: IVec2) -> String {
    let mut changes = Vec::new();
    places::visit_all(&mut parsed(text), |key: &Key, node| {
        for entry in places::entries(key, node) {
            let Value::List(parts) = &entry.value else { continue };
            for (part, by) in parts.iter().zip(by.to_array()).filter(|(_, by)| *by != 0) {
                let moved = match part.value {
                    Value::Whole(whole) => whole.saturating_add(by.into()).to_string(),
                    Value::Number(number) => {
                        // As many decimals as it had, and none that adding in binary would bring.
                        let decimals = number.to_string().split_once('.').map_or(1, |(_, digits)| digits.len());
                        format!("{:.decimals$}", number + f64::from(by))
                    }
                    _ => continue,
                };
                changes.push((part.span.bytes.clone(), moved));
            }
        }
    });
    changes.sort_by_key(|change| change.0.start);
    spliced(text, changes)
}
