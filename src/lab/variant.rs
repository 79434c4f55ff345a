//! The forms of a level that are set side by side.

use std::collections::BTreeSet;

use super::Experiment;
use crate::{
    keys::{Report, did_you_mean},
    level::Level,
    motion::Mode,
    sim::Setup,
};

/// The most letters in a name that is made of `KEY=VALUE` changes.
const LONGEST_NAME: usize = 32;

/// One form of a level.
#[derive(Clone)]
pub struct Variant {
    /// A word or two, for the head of a column.
    pub name: String,
    /// A sentence on what it is.
    pub about: String,
    /// What to run.
    pub experiment: Experiment,
    /// What stands before and after its name in a sentence: "in", "mode".
    pub(super) frame: [String; 2],
}

/// "a, b and c".
pub(super) fn listed(words: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut words: Vec<String> = words.into_iter().map(Into::into).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}

fn in_words(mode: Mode) -> &'static str {
    match mode {
        Mode::Force => "A limited force pushes a body that has mass: momentum, curves and real crashes.",
        Mode::Kinematic => "A body is moved straight to where it wants to be, and overlaps are then eased apart.",
        Mode::Naive => "A body moves at full speed towards its aim. Nothing slows it or keeps it off others.",
    }
}

/// The mode of each of the level's tables, under the name that its figures are listed by.
fn modes_by_group(setup: &mut Setup) -> Vec<(String, &mut Mode)> {
    let Setup { profiles, cars, traffic, player, crowds, .. } = setup;
    let placed = cars.iter_mut().map(|car| (profiles[car.profile].0.clone(), &mut car.mode));
    let random = traffic.iter_mut().filter(|cars| cars.count > 0);
    let random = random.map(|cars| (profiles[cars.profile].0.clone(), &mut cars.mode));
    let player = player.iter_mut().map(|player| ("player".to_owned(), &mut player.car.mode));
    let mut all: Vec<_> = placed.chain(random).chain(player).collect();
    let taken: BTreeSet<_> = all.iter().map(|(name, _)| name.clone()).collect();
    all.extend(crowds.iter_mut().map(|crowd| {
        let name = crowd.group.name.to_lowercase();
        (if taken.contains(&name) { format!("{name} crowd") } else { name }, &mut crowd.group.mode)
    }));
    all
}

/// "force mode", or "force and kinematic mode" for a level that mixes them.
pub(super) fn modes_in_words(level: &Level) -> String {
    let own: BTreeSet<_> = modes_by_group(&mut level.setup.clone()).iter().map(|own| own.1.to_string()).collect();
    format!("{} mode", if own.is_empty() { level.header.mode.to_string() } else { listed(own) })
}

fn with_groups_in(level: &Level, groups: &[String], mode: Mode) -> Result<Level, Report> {
    let mut level = level.clone();
    let mut tables = modes_by_group(&mut level.setup);
    for group in groups {
        let wanted = group.trim().to_lowercase();
        if tables.iter().all(|table| table.0 != wanted) {
            let known: BTreeSet<_> = tables.iter().map(|table| table.0.as_str()).collect();
            let hint = match known.is_empty() {
                true => "a game's own units all move as the level does".to_owned(),
                false => did_you_mean(&wanted, known),
            };
            return Err(Report::of(format!("the level has no group `{group}` with a mode of its own; {hint}")));
        }
        tables.iter_mut().filter(|table| table.0 == wanted).for_each(|table| *table.1 = mode);
    }
    level.setup.check_load().map_err(|overload| Report::of(overload.to_string()))?;
    Ok(level)
}

fn key_of(set: &str) -> &str {
    set.split('=').next().unwrap_or_default().trim()
}

/// The last step of each key with its value, if that is short.
fn short_name<'a>(sets: impl Iterator<Item = &'a String>) -> Option<String> {
    let short = |set: &'a String| &set[key_of(set).rfind('.').map_or(0, |dot| dot + 1)..];
    let name = sets.map(short).collect::<Vec<_>>().join(", ");
    (1..=LONGEST_NAME).contains(&name.chars().count()).then_some(name)
}

impl Variant {
    /// `base` in each of `modes`. If there are `groups`, only those change, and the rest stay as they are.
    pub fn in_modes(base: &Experiment, modes: &[Mode], groups: &[String]) -> Result<Vec<Self>, Report> {
        let before = if groups.is_empty() { "in".to_owned() } else { format!("with {} in", listed(groups)) };
        let variant = |&mode: &Mode| {
            let level = match groups {
                [] => base.level.revised(base.level.source.clone().in_mode(mode))?,
                _ => with_groups_in(&base.level, groups, mode)?,
            };
            let (experiment, frame) =
                (Experiment { level: level.into(), ..base.clone() }, [before.clone(), "mode".into()]);
            Ok(Self { name: mode.to_string(), about: in_words(mode).into(), experiment, frame })
        };
        modes.iter().map(variant).collect()
    }

    /// `base`, and beside it the `other` level or else its own, with the `KEY=VALUE` changes of `sets`.
    pub fn pair(base: &Experiment, other: Option<Level>, sets: &[String]) -> Result<Vec<Self>, Report> {
        let has_two_files = other.is_some();
        let second = Experiment { level: other.map_or_else(|| base.level.clone(), Into::into), ..base.clone() };
        let second = if sets.is_empty() { second } else { second.with_sets(sets.iter().cloned())? };
        let replaced = || base.level.source.sets.iter().filter(|old| sets.iter().any(|new| key_of(new) == key_of(old)));
        let names = match has_two_files {
            true => [base, &second].map(|experiment| Some(experiment.level.source.name.clone())),
            false => [short_name(replaced()), short_name(sets.iter())],
        };
        let are_distinct = names[0] != names[1];
        let variant = |((name, unnamed), experiment): ((Option<String>, &str), Experiment)| {
            let (source, name) = (&experiment.level.source, name.filter(|_| are_distinct));
            let changes =
                if source.sets.is_empty() { "as written".into() } else { format!("with {}", listed(&source.sets)) };
            let before = name.as_ref().map_or("in the", |_| if has_two_files { "in" } else { "with" });
            Self {
                about: format!("{} {changes}, in {}.", source.name, modes_in_words(&experiment.level)),
                name: name.unwrap_or(unnamed.into()),
                frame: [before.into(), String::new()],
                experiment,
            }
        };
        Ok(names.into_iter().zip(["original", "variant"]).zip([base.clone(), second]).map(variant).collect())
    }

    /// "in kinematic and naive mode", or "with max_speed=6".
    pub(super) fn phrase(variants: &[&Self]) -> String {
        let Some([before, after]) = variants.first().map(|first| &first.frame) else { return String::new() };
        format!("{before} {} {after}", listed(variants.iter().map(|variant| &variant.name))).trim_end().to_owned()
    }
}
