//! Reading `[biscuits]`, `[slimes]` and `[medals]`.

use crate::{
    games::{
        Medals, Rules,
        biscuits::BiscuitRules,
        slimes::{SlimeKind, SlimeRules},
    },
    keys::{self, Node, Report, Settings, read_over},
    motion::Mode,
};

/// The most kinds of slime in one level.
const MAX_KINDS: usize = 100;

pub(super) fn read(root: &Node, mode: Mode, report: &mut Report) -> Rules {
    match (root.get("biscuits"), root.get("slimes")) {
        (None, None) => None,
        (Some(table), None) => biscuits(root, table, report),
        (None, Some(table)) => slimes(table, mode, report),
        (Some(_), Some(second)) => {
            report.error(&second.span, "a level can have `[biscuits]` or `[slimes]`, but not both");
            None
        }
    }
    .unwrap_or_default()
}

pub(super) fn medals(root: &Node, report: &mut Report) -> Option<Medals> {
    let table = root.get("medals")?;
    let medals: Medals = keys::read(table, report)?;
    if root.get("biscuits").or(root.get("slimes")).is_none() {
        report.warn(&table.span, "`[medals]` has no effect without `[biscuits]` or `[slimes]`");
    }
    for (key, score, lesser, its_score) in
        [("silver", medals.silver, "bronze", medals.bronze), ("gold", medals.gold, "silver", medals.silver)]
    {
        if score <= its_score {
            report.error(table.span_of(key), format!("`{key}` must be more than `{lesser}`, which is {its_score}"));
        }
    }
    Some(medals)
}

fn biscuits(root: &Node, table: &Node, report: &mut Report) -> Option<Rules> {
    if root.get("player").is_none() {
        report.error(&table.span, "the biscuit run needs a `[player]` table");
    }
    let rules: BiscuitRules = keys::read(table, report)?;
    if rules.doors.is_empty() {
        report.error(table.span_of("doors"), "`doors` needs at least one place");
    }
    Some(Rules::Biscuits(rules))
}

fn slimes(table: &Node, mode: Mode, report: &mut Report) -> Option<Rules> {
    fn part<T: Settings>(table: &Node, key: &str, report: &mut Report) -> T {
        table.get(key).and_then(|table| keys::read(table, report)).unwrap_or_default()
    }
    let mut rules = SlimeRules {
        towers: part(table, "towers", report),
        worker: part(table, "worker", report),
        swordsman: part(table, "swordsman", report),
        mode,
        ..SlimeRules::default()
    };
    if let Some(kinds) = table.get("kinds") {
        let tables = kinds.entries(report);
        rules.kinds =
            tables.filter_map(|(name, entry)| Some((name.clone(), keys::read(&entry.node, report)?))).collect();
    }
    if rules.kinds.is_empty() {
        rules.kinds.push(("slime".into(), SlimeKind::default()));
    }
    if rules.kinds.len() > MAX_KINDS {
        report.error(table.span_of("kinds"), format!("a level can have at most {MAX_KINDS} kinds of slime"));
    }
    read_over(&mut rules.meadow, table, &["towers", "worker", "swordsman", "kinds"], report)
        .then(|| Rules::Slimes(Box::new(rules)))
}
