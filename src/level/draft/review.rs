//! Checking a draft, and making the most of one that has errors.

use glam::Vec2;

use super::{Draft, Thing, pins::parsed};
use crate::{
    keys::{Node, Report, Severity, Span, Value},
    level::{Level, Source, edit},
};

/// The tables that a level can run without.
const SPARE_TABLES: [&str; 8] = ["obstacle", "lights", "crowd", "car", "player", "biscuits", "traffic", "pedestrians"];
/// Leaving one table out can break another, as the player does the biscuit run.
const MOST_TRIES: usize = 4;

/// What `check` has to say about one thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// How bad it is.
    pub severity: Severity,
    /// Its cause.
    pub message: String,
    /// The column and row that it is about, if any.
    pub place: Option<Vec2>,
}

/// A draft, checked.
#[derive(Clone, Debug)]
pub struct Review {
    /// The level without the things that have errors, unless the error is elsewhere.
    pub level: Option<Level>,
    /// The errors, then the warnings.
    pub faults: Vec<Fault>,
}

/// Whether `span` is in a table of the level's own text.
fn holds(table: &Node, span: &Span) -> bool {
    let is_in_entry = |entries: &indexmap::IndexMap<_, crate::keys::Entry>| {
        entries.values().any(|entry| entry.key_span == *span || holds(&entry.node, span))
    };
    table.span == *span
        || match &table.value {
            Value::Table(entries) => is_in_entry(entries),
            Value::List(items) => items.iter().any(|item| holds(item, span)),
            _ => false,
        }
}

/// `text` without the tables that have errors, if that is all of them.
fn without_errors(text: &str, report: &Report) -> Option<String> {
    let errors = || report.faults.iter().filter(|fault| fault.severity == Severity::Error);
    let root = parsed(text);
    let things = SPARE_TABLES.into_iter().flat_map(|table| Thing::all(&root, table));
    let broken =
        things.filter(|(_, table)| errors().filter_map(|fault| fault.span.as_ref()).any(|span| holds(table, span)));
    // From the last, so that the numbers of the others stay right.
    let rest = broken.rev().try_fold(text.to_owned(), |text, (thing, _)| edit::without(&text, &thing.path()));
    rest.ok().filter(|rest| rest != text)
}

impl Draft {
    /// Checks it as a changed form of `earlier`, with the files that that has read.
    pub fn review(&self, earlier: &Level) -> Review {
        let read = |text: &str| match text == earlier.source.text {
            true => Ok(earlier.clone()),
            false => earlier.revised(Source { text: text.to_owned(), path: None, ..earlier.source.clone() }),
        };
        let (mut text, mut outcome) = (self.text().to_owned(), read(self.text()));
        let faults = self.faults(outcome.as_ref().map_or_else(|report| report, |level| &level.warnings), earlier);
        for _ in 0..MOST_TRIES {
            let Some(rest) = outcome.as_ref().err().and_then(|report| without_errors(&text, report)) else { break };
            (outcome, text) = (read(&rest), rest);
        }
        Review { level: outcome.ok(), faults }
    }

    fn faults(&self, report: &Report, earlier: &Level) -> Vec<Fault> {
        let (root, pins) = (self.root(), self.pins(earlier.chart.tiled.as_deref()));
        let things: Vec<_> = SPARE_TABLES.into_iter().flat_map(|table| Thing::all(&root, table)).collect();
        let place_of = |span: &Span| {
            let of_thing = || {
                let (thing, _) = things.iter().find(|(_, table)| holds(table, span))?;
                pins.iter().find(|pin| pin.thing == *thing)
            };
            pins.iter().find(|pin| span.source == 0 && pin.bytes == span.bytes).or_else(of_thing).map(|pin| pin.place)
        };
        let mut faults: Vec<_> = (report.faults.iter())
            .map(|fault| Fault {
                severity: fault.severity,
                message: fault.message.clone(),
                place: fault.place.or_else(|| place_of(fault.span.as_ref()?)),
            })
            .collect();
        faults.sort_by_key(|fault| fault.severity != Severity::Error);
        faults
    }
}
