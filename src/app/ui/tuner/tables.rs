//! The tables of a level that the tuning panel offers, and their keys in groups.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    games::Rules,
    keys::{Key, Settings},
    level::{Level, key_step},
    sim::{CrowdSettings, CrowdSetup, PedestrianSettings},
};

/// The most crowds, and the most lights, that get a tab.
const MOST_OF_A_KIND: usize = 100;

/// Keys under one heading, each with its value.
pub(super) struct Topic {
    pub title: &'static str,
    pub keys: Vec<(&'static Key, Value)>,
}

/// One table of the level.
pub(super) struct Table<'a> {
    /// Its dotted name.
    pub path: String,
    /// On its tab.
    pub name: String,
    /// Only one table is open at a time, so only its values are worked out.
    read: Box<dyn Fn() -> Vec<Topic> + 'a>,
}

impl<'a> Table<'a> {
    fn new<T: Settings>(path: impl Into<String>, name: impl Into<String>, settings: &'a T) -> Self {
        Self { path: path.into(), name: name.into(), read: Box::new(|| topics(settings, true)) }
    }

    pub fn topics(&self) -> Vec<Topic> {
        (self.read)()
    }

    pub fn path_of(&self, key: &Key) -> String {
        format!("{}.{}", self.path, key.name)
    }
}

/// The keys as they are grouped where they are declared, and `with_the_rest` those that are in no group.
fn topics<T: Settings>(settings: &T, with_the_rest: bool) -> Vec<Topic> {
    let mut rest: Vec<_> = T::KEYS.iter().zip(settings.values()).filter(|key| !key.1.is_null()).collect();
    let mut take = |name: &&str| Some(rest.remove(rest.iter().position(|key| key.0.name == *name)?));
    let named =
        T::TOPICS.iter().map(|(title, names)| Topic { title, keys: names.iter().filter_map(&mut take).collect() });
    let mut topics: Vec<_> = named.collect();
    topics.extend(with_the_rest.then(|| Topic { title: if T::TOPICS.is_empty() { "" } else { "More" }, keys: rest }));
    topics.retain(|topic| !topic.keys.is_empty());
    topics
}

/// What a crowd's table says, apart from its places.
fn crowd_topics(crowd: &CrowdSetup) -> Vec<Topic> {
    let (group, behaviours, colour) = (&crowd.group, crowd.group.behaviours.clone(), Some(crowd.group.colour));
    let (speed, radius, count) = (group.speed, group.radius, crowd.scatter.0);
    let Some(jaywalk) = group.jaywalk else {
        let settings = CrowdSettings {
            count: crowd.places.is_empty().then_some(count),
            stop_distance: crowd.stop_distance,
            slow_distance: group.slow_distance,
            give_way: group.give_way,
            mass: group.mass,
            look: group.figure,
            speed,
            radius,
            behaviours,
            colour,
            ..CrowdSettings::default()
        };
        return topics(&settings, false);
    };
    topics(&PedestrianSettings { count, jaywalk, radius, speed, behaviours, ..PedestrianSettings::default() }, false)
}

pub(super) fn profile_path(name: &str) -> String {
    format!("profiles.{}", key_step(name))
}

pub(super) fn crowd_path(crowds: &[CrowdSetup], index: usize) -> Option<String> {
    let strolls = crowds.get(index)?.group.strolls();
    let number = crowds[..index].iter().filter(|other| other.group.strolls() == strolls).count();
    Some(format!("{}.{number}", if strolls { "pedestrians" } else { "crowd" }))
}

/// The profiles of the cars, then the crowds, the player's van, the game and the lights.
pub(super) fn of(level: &Level) -> Vec<Table<'_>> {
    let setup = &level.setup;
    let traffic = setup.traffic.iter().filter(|cars| cars.count > 0).map(|cars| cars.profile);
    let driven: BTreeSet<_> = setup.cars.iter().map(|car| car.profile).chain(traffic).collect();
    let van = setup.player.iter().filter(|player| !player.on_foot).map(|player| player.car.profile);
    let profile = |index: usize| {
        let (name, profile) = &setup.profiles[index];
        Table::new(profile_path(name), name, profile)
    };
    let mut tables: Vec<_> = driven.iter().copied().map(profile).collect();
    tables.extend(setup.crowds.iter().enumerate().take(MOST_OF_A_KIND).filter_map(|(index, crowd)| {
        let (path, name) = (crowd_path(&setup.crowds, index)?, crowd.group.name.clone());
        Some(Table { path, name, read: Box::new(|| crowd_topics(crowd)) })
    }));
    tables.extend(van.filter(|van| !driven.contains(van)).map(profile));
    match &level.rules {
        Rules::Sandbox => {}
        Rules::Biscuits(rules) => tables.push(Table::new("biscuits", "biscuits", rules)),
        Rules::Slimes(rules) => {
            tables.extend([
                Table::new("slimes", "slimes", &rules.meadow),
                Table::new("slimes.towers", "towers", &rules.towers),
                Table::new("slimes.worker", "worker", &rules.worker),
                Table::new("slimes.swordsman", "swordsman", &rules.swordsman),
            ]);
            let kinds = rules.kinds.iter();
            tables.extend(kinds.map(|(name, kind)| Table::new(format!("slimes.kinds.{}", key_step(name)), name, kind)));
        }
    }
    let lights = setup.lights.as_written().enumerate().take(MOST_OF_A_KIND);
    tables
        .extend(lights.map(|(index, timing)| Table::new(format!("lights.{index}"), format!("lights {index}"), timing)));
    tables
}

/// The keys of the table at `path` in `level`, with their values.
pub(super) fn values_in(level: &Level, path: &str) -> Vec<(&'static Key, Value)> {
    let table = of(level).into_iter().find(|table| table.path == path);
    table.into_iter().flat_map(|table| table.topics()).flat_map(|topic| topic.keys).collect()
}
