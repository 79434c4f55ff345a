//! Self-contained HTML pages of a comparison and of a sweep.

mod charts;
mod maps;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use strum::VariantArray;

use super::{
    Experiment, Figure, Metric,
    compare::{self, Side},
    sweep::Sweep,
};

type Drawn<T> = Result<T, Box<dyn std::error::Error>>;

fn page(title: &str, experiment: &Experiment, seeds: usize, body: Markup) -> String {
    let Experiment { level, seed, seconds, .. } = experiment;
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { (level.name()) ": " (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (level.name()) ": " (title) }
                p.note {
                    (format!("{seconds:.0} simulated seconds, "))
                    @if seeds > 1 { (seeds) " seeds from " (seed) ". ± is a 95% confidence interval." } @else { "seed " (seed) "." }
                    @for set in &level.source.sets { " " code { (set) } }
                }
                (body)
                h2 { "What the figures mean" }
                dl { @for metric in Metric::VARIANTS { dt { (metric.label()) } dd { (metric.definition().1) } } }
            }
        }
    }
    .into_string()
}

fn table((header, rows): (Vec<String>, Vec<Vec<String>>), text_columns: usize) -> Markup {
    html! {
        table {
            tr { @for (column, name) in header.iter().enumerate() { th.word[column < text_columns] { (name) } } }
            @for row in &rows { tr { @for (column, cell) in row.iter().enumerate() { td.word[column < text_columns] { (cell) } } } }
        }
    }
}

/// The page for `jaywalk compare`.
pub fn of_comparison(experiment: &Experiment, sides: &[Side]) -> Drawn<String> {
    let (level, first) = (&experiment.level, sides.first().ok_or("there is nothing to compare")?);
    let subject = first.footage.paths.first().map_or(String::new(), |(id, name, _)| format!(" of body {id} ({name})"));
    let over_time = |column: usize, label: &str| {
        let curve = |side: &Side| {
            charts::Curve::plain(
                side.mode.to_string(),
                side.footage.readings.iter().map(|reading| (reading[0], reading[column])),
            )
        };
        charts::curves(&sides.iter().map(curve).collect::<Vec<_>>(), "time (s)", label, (1100, 260), None)
    };
    let body = html! {
        h2 { "Paths" }
        p.note { "On the first seed. Cars are drawn in their profile's colour." }
        div.row { @for side in sides { figure { (PreEscaped(maps::paths(level, sides, side)?)) figcaption { (side.mode) } } } }
        h2 { "Speed and force" (subject) }
        (PreEscaped(over_time(1, "speed (m/s)")?))
        (PreEscaped(over_time(2, "force (N)")?))
        h2 { "Where things touch" }
        p.note { "One dot for each contact, larger for a harder one." }
        div.row {
            @for side in sides {
                figure { (PreEscaped(maps::crashes(level, sides, side)?)) figcaption { (side.mode) ": " (side.footage.crashes.len()) } }
            }
        }
        h2 { "Figures" }
        (table(compare::table(sides), 2))
    };
    Ok(page("one intent, three ways to move", experiment, first.summary.seeds, body))
}

/// The page for `jaywalk sweep`: curves for one key, heat maps for two, and a curve for each combination beyond that.
pub fn of_sweep(experiment: &Experiment, sweep: &Sweep, figures: &[Figure]) -> Drawn<String> {
    let chart = |figure| {
        if sweep.axes.len() == 2 { charts::heat_map(sweep, figure) } else { charts::sweep_curves(sweep, figure) }
    };
    let body = html! {
        div.row { @for shown in figures { figure { (PreEscaped(chart(shown)?)) figcaption { (shown.group) ": " (shown.metric.label()) } } } }
        h2 { "Figures" }
        (table(sweep.table(figures), sweep.axes.len()))
    };
    Ok(page("sweep", experiment, sweep.rows.first().map_or(0, |row| row.summary.seeds), body))
}
