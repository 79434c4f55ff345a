//! The page of one run.

use maud::html;

use super::{
    Drawn, margin_note, method, metric_name, page,
    player::{self, Take},
};
use crate::lab::{Experiment, Footage, Summary, variant::modes_in_words};

/// The page for `jaywalk run`. The `footage` is of its first seed.
pub fn of_run(experiment: &Experiment, footage: &Footage, summary: &Summary) -> Drawn<String> {
    let (level, modes) = (&*experiment.level, modes_in_words(&experiment.level));
    let body = html! {
        (method(experiment, summary.seeds, &level.source.sets, [modes]))
        (player::sections(&[Take { name: level.name(), level, footage }])?)
        @if !summary.groups.is_empty() {
            h2 { "Figures" }
            p.note { (margin_note(summary.seeds)) "A dash is a figure that does not apply." }
            div.scrolls { table {
                tr { th {} @for group in summary.groups.keys() { th { (group) } } }
                @for metric in summary.metrics() { tr {
                    td.word { (metric_name(metric)) }
                    @for group in summary.groups.keys() { td { (summary.cell(group, metric)) } }
                } }
            } }
        }
    };
    Ok(page(level.name(), body))
}
