//! Figures over seeds, and wishes, as several commands print them.

use serde_json::{Map, Value, json};

use super::output::{Done, print_table};
use crate::lab::{Estimate, Figures, Outcome, Summary, tune::Wish};

pub(super) fn seeds_in_words(first: u64, count: u64) -> String {
    if count > 1 { format!("{count} seeds from {first}") } else { format!("seed {first}") }
}

/// The first seed's run as `jaywalk run` prints it, with the figures over all seeds.
pub(super) fn over_seeds(first: &Outcome, summary: &Summary) -> Value {
    let part = |pick: fn(Estimate) -> Option<f64>| {
        let groups = summary.groups.iter();
        groups
            .map(|(name, figures)| (name.clone(), json!(Figures::from_fn(|metric| pick(figures.get(metric)?)))))
            .collect::<Map<_, _>>()
            .into()
    };
    let mut object = json!(first);
    (object["seeds"], object["groups"], object["margins"]) =
        (summary.seeds.into(), part(|it| Some(it.mean)), part(|it| it.margin));
    object
}

pub(super) fn wishes_as_json(wishes: &[Wish], summary: &Summary) -> Value {
    let each =
        |wish: &Wish| json!({"wish": wish.to_string(), "found": wish.figure.of(summary), "met": wish.is_met(summary)});
    wishes.iter().map(each).collect()
}

pub(super) fn print_wishes(wishes: &[Wish], summary: &Summary, heading: String) -> Done {
    let row = |wish: &Wish| {
        let verdict = if wish.is_met(summary) { "met" } else { "not met" };
        vec![wish.to_string(), summary.cell(&wish.figure.group, wish.figure.metric), verdict.into()]
    };
    print_table(vec!["wish".into(), heading, String::new()], wishes.iter().map(row), 1)
}
