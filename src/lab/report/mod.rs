//! Self-contained HTML pages: of a run, a comparison and a sweep.

mod charts;
mod comparison;
mod ground;
mod player;
mod run;
mod sweep;

pub use comparison::of_comparison;
pub use run::of_run;
pub use sweep::of_sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use strum::VariantArray;

use super::{Experiment, Metric};

type Drawn<T> = Result<T, Box<dyn std::error::Error>>;

/// The colours of runs and curves that are shown together.
const SIDE_COLOURS: [[u8; 3]; 6] =
    [[240, 140, 20], [30, 140, 235], [165, 100, 220], [40, 160, 95], [215, 60, 100], [90, 98, 120]];

fn side_colour(index: usize) -> [u8; 3] {
    SIDE_COLOURS[index % SIDE_COLOURS.len()]
}

fn css([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn swatch(colour: [u8; 3]) -> Markup {
    html! { i.swatch style=(format!("background: {}", css(colour))) {} }
}

/// The head of a row or column of figures, which tells its meaning to a pointer that rests on it.
fn metric_name(metric: Metric) -> Markup {
    html! { span title=(metric.definition().1) { (metric.label()) } }
}

/// How the runs were made. `more` is what only some pages have to say.
fn method(experiment: &Experiment, seeds: usize, sets: &[String], more: impl IntoIterator<Item = String>) -> Markup {
    let Experiment { level, seed, seconds, replay, shows_film } = experiment;
    html! {
        ul.method {
            li { (level.source.name) }
            @for fact in more { li { (fact) } }
            li { ((seconds * 10.0).round() / 10.0) " simulated seconds" }
            li { @if seeds > 1 { (seeds) " seeds from " } @else { "seed " } (seed) }
            @if let Some(replay) = replay {
                @if *shows_film { li { "a recording, as Jaywalk " (replay.version) " stored it" } }
                @else { li { "the inputs of a recording" } }
            }
            @for set in sets { li { code { (set) } } }
        }
    }
}

/// Explains the sign, if figures over so many `seeds` have it.
fn margin_note(seeds: usize) -> &'static str {
    if seeds > 1 { "± is half of a 95% confidence interval. " } else { "" }
}

fn page(title: &str, body: Markup) -> String {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                (body)
                details {
                    summary { "What the figures mean, and when they are empty" }
                    dl { @for metric in Metric::VARIANTS {
                        dt { (metric.label()) }
                        dd { (metric.definition().1) " A dash means that " (metric.why_empty()) "." }
                    } }
                }
                footer.note { "Made by Jaywalk " (env!("CARGO_PKG_VERSION")) }
            }
        }
    }
    .into_string()
}
