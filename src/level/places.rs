//! The keys of a level that hold places, and names from a Tiled map that stand for places.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    games::{
        biscuits::BiscuitRules,
        slimes::{MeadowSettings, TowerSettings},
    },
    keys::{Key, Kind, Node, Place, Report, Settings, Value, did_you_mean},
    map::ObstacleSettings,
    roads::LightSettings,
    sim::{CarSettings, CrowdSettings, PlayerSettings},
};

/// The tables that have places, by their dotted names.
pub(super) const PLACED_TABLES: [(&str, &[Key]); 8] = [
    ("obstacle", ObstacleSettings::KEYS),
    ("lights", LightSettings::KEYS),
    ("crowd", CrowdSettings::KEYS),
    ("car", CarSettings::KEYS),
    ("player", PlayerSettings::KEYS),
    ("biscuits", BiscuitRules::KEYS),
    ("slimes", MeadowSettings::KEYS),
    ("slimes.towers", TowerSettings::KEYS),
];

/// Whether a key takes a place or a list of them. A size is a pair too, but has a unit.
pub(super) fn takes_places(key: &Key) -> bool {
    key.kind == Kind::Pairs || key.kind == Kind::Pair && key.unit.is_empty()
}

fn child<'a>(table: &'a mut Node, key: &str) -> Option<&'a mut Node> {
    if let Value::Table(entries) = &mut table.value { Some(&mut entries.get_mut(key)?.node) } else { None }
}

/// Calls `visit` with the value of every key that takes places.
pub(super) fn visit_all(root: &mut Node, mut visit: impl FnMut(&Key, &mut Node)) {
    for (name, keys) in PLACED_TABLES {
        let tables = match name.split('.').try_fold(&mut *root, child) {
            Some(Node { value: Value::List(tables), .. }) => &mut tables[..],
            Some(table) => std::slice::from_mut(table),
            None => continue,
        };
        for table in tables {
            for key in keys.iter().filter(|key| takes_places(key)) {
                child(table, key.name).into_iter().for_each(|node| visit(key, node));
            }
        }
    }
}

/// The entries of a key that takes places: the items of a list of them, or else its one value.
pub(super) fn entries<'a>(key: &Key, node: &'a Node) -> &'a [Node] {
    match &node.value {
        Value::List(items) if key.kind == Kind::Pairs => items,
        _ => std::slice::from_ref(node),
    }
}

pub(super) fn name_in(node: &Node) -> Option<String> {
    if let Value::Text(name) = &node.value { Some(name.trim().to_lowercase()) } else { None }
}

/// The names that are written in place of places, in lower case.
pub(super) fn names(root: &mut Node) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    visit_all(root, |key, node| names.extend(entries(key, node).iter().filter_map(name_in)));
    names
}

/// Replaces each name by the places that it stands for.
pub(super) fn fill_in(root: &mut Node, landmarks: &BTreeMap<String, Vec<Place>>, report: &mut Report) {
    visit_all(root, |key, node| {
        let mut filled = Vec::new();
        for entry in entries(key, node) {
            let Some(name) = name_in(entry) else {
                filled.push(entry.clone());
                continue;
            };
            let places = landmarks.get(&name).map_or(&[][..], Vec::as_slice);
            if places.is_empty() {
                let hint = match landmarks.is_empty() {
                    true => "it has none with a name".into(),
                    false => did_you_mean(&name, landmarks.keys().take(200).map(String::as_str)),
                };
                report.error(&entry.span, format!("the map has no object `{name}`; {hint}"));
            } else if places.len() > 1 && key.kind == Kind::Pair {
                report.error(&entry.span, format!("`{name}` is {} places, and `{}` takes one", places.len(), key.name));
            }
            let at = |value| Node { value, span: entry.span.clone() };
            let pair =
                |place: &Place| at(Value::List(place.0.to_array().map(|part| at(Value::Number(part.into()))).into()));
            filled.extend(if places.is_empty() { &[Place(glam::Vec2::ZERO)][..] } else { places }.iter().map(pair));
        }
        node.value = if key.kind == Kind::Pairs { Value::List(filled) } else { filled.swap_remove(0).value };
    });
}
