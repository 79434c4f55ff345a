//! The page of a comparison: the answer first, then the runs, then the figures.

use std::cmp::Ordering;

use maud::{Markup, html};

use super::{
    Drawn, css, margin_note, method, metric_name, page,
    player::{self, Take},
    side_colour, swatch,
};
use crate::lab::{
    Estimate, Figure,
    compare::{Comparison, Row},
    variant::listed,
};

/// A bar for each side.
fn bars(comparison: &Comparison, figure: &Figure) -> Markup {
    let means: Vec<_> = comparison.sides.iter().map(|side| figure.of(&side.summary).map(|found| found.mean)).collect();
    let longest = means.iter().flatten().fold(f64::MIN_POSITIVE, |longest, &mean| longest.max(mean));
    html! {
        div.bars { @for (index, (side, mean)) in comparison.sides.iter().zip(&means).enumerate() {
            span.name { (side.variant.name) }
            span { @if let Some(mean) = mean {
                i style=(format!("width: {:.1}%; background: {}", 100.0 * mean / longest, css(side_colour(index)))) {}
            } }
            span { (mean.map_or("–".into(), |mean| Estimate { mean, margin: None }.to_string())) }
        } }
    }
}

fn table(comparison: &Comparison, rows: &[Row], foot: Markup) -> Markup {
    let groups = rows.chunk_by(|a, b| a.figure.group == b.figure.group);
    html! {
        div.scrolls { table.sides {
            tr {
                th.word { "group" } th.word { "figure" }
                @for (index, side) in comparison.sides.iter().enumerate() {
                    th { (swatch(side_colour(index))) (side.variant.name) }
                }
            }
            @for group in groups { @for (index, row) in group.iter().enumerate() {
                tr.first[index == 0] {
                    th.word { @if index == 0 { (row.figure.group) } }
                    td.word { (metric_name(row.figure.metric)) }
                    @for (value, mark) in &row.cells {
                        td.higher[*mark == Some(Ordering::Greater)].lower[*mark == Some(Ordering::Less)] { (value) }
                    }
                }
            } }
            (foot)
        } }
    }
}

/// The page for `jaywalk compare`. `held` says what was the same on all sides, besides the level.
pub fn of_comparison(comparison: &Comparison, held: Option<String>) -> Drawn<String> {
    let (sides, first, seeds) = (&comparison.sides, &comparison.sides[0].variant, comparison.seeds());
    let takes = sides.iter().map(|side| Take {
        name: &side.variant.name,
        level: &side.variant.experiment.level,
        footage: &side.footage,
    });
    let (differing, rest): (Vec<_>, Vec<_>) = comparison.rows().into_iter().partition(Row::differs);
    let costs = html! { tr.first {
        th.word { "all" } td.word { "cost of a step (µs)" } @for cost in comparison.step_costs() { td { (cost) } }
    } };
    let body = html! {
        (method(&first.experiment, seeds, &first.experiment.level.source.sets, held))
        div.variants { @for (index, side) in sides.iter().enumerate() {
            p style=(format!("border-color: {}", css(side_colour(index)))) {
                b { (side.variant.name) } br; (side.variant.about)
            }
        } }
        p.lead { (comparison.lead()) }
        ol.findings { @for finding in comparison.findings() {
            li { p { b { (finding.claim) } br; (finding.evidence) } (bars(comparison, &finding.figure)) }
        } }
        p { (comparison.closing()) }
        (player::sections(&takes.collect::<Vec<_>>())?)
        h2 { "Figures" }
        p.note { (margin_note(seeds)) "▲ and ▼ mark what is higher and lower than " (first.name) "." }
        (table(comparison, &differing, costs))
        @if !rest.is_empty() {
            details {
                summary { "Figures with no clear difference: " (rest.len()) } (table(comparison, &rest, html! {}))
            }
        }
    };
    let others = listed(sides[1..].iter().map(|side| &side.variant.name));
    Ok(page(&format!("{}: {} against {others}", first.experiment.level.name(), first.name), body))
}
