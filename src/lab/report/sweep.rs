//! The page of a sweep.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{
    Drawn, SIDE_COLOURS,
    charts::{self, Curve, HEAT},
    css, margin_note, method, metric_name, page, side_colour, swatch,
};
use crate::lab::{
    Estimate, Experiment, Figure,
    stats::sets_key,
    sweep::{Row, Sweep, is_tied},
    variant::{listed, modes_in_words},
};

/// The most charts of one figure. Each has as many curves as there are colours that can be told apart.
const MOST_CHARTS: usize = 12;
/// The most columns of figures in one table.
const MOST_COLUMNS: usize = 6;
const MOST_WARNINGS: usize = 5;

/// `key=value` for each axis from the `first` on.
fn sets(sweep: &Sweep, row: &Row, first: usize) -> String {
    let named = sweep.axes.iter().zip(&row.values).skip(first).map(|(axis, value)| format!("{}={value}", axis.key));
    named.collect::<Vec<_>>().join(", ")
}

fn rounded(mean: f64) -> String {
    Estimate { mean, margin: None }.to_string()
}

/// Whether either lies within the other's interval.
fn are_near(one: Estimate, other: Estimate) -> bool {
    let mut margins = [one.margin, other.margin].into_iter().flatten();
    is_tied(Some(one.mean), Some(other.mean)) || margins.any(|margin| (one.mean - other.mean).abs() <= margin)
}

/// Which row is best and how surely, and why any are empty.
fn verdict(sweep: &Sweep, figure: &Figure) -> Markup {
    let values = || sweep.rows.iter().filter_map(|row| Some((row, figure.of(&row.summary)?)));
    let best = sweep.best(figure);
    html! {
        @if let Some((row, best)) = values().find(|value| is_tied(Some(value.1.mean), best)) {
            @let near = values().filter(|other| are_near(other.1, best)).count() - 1;
            p {
                b.star { @if figure.metric.is_more_better() == Some(true) { "Highest: " } @else { "Lowest: " } (best) }
                " with " code { (sets(sweep, row, 0)) }
                @match near {
                    0 => ".", 1 => ". One other row is about as good.", _ => { ". " (near) " other rows are about as good." }
                }
            }
        } @else if let Some((_, first)) = values().next().filter(|_| !sweep.varies(figure)) {
            p { "It is " (rounded(first.mean)) " in every row." }
        }
        @if let Some(why) = sweep.why_empty(figure) { p.note { (why) } }
    }
}

/// The figure against the first key, with a curve for each combination of the others.
fn curves(sweep: &Sweep, figure: &Figure) -> Drawn<Markup> {
    let (axis, best) = (&sweep.axes[0], sweep.best(figure));
    let places = charts::Places::of(axis);
    let mut curves: IndexMap<String, Curve> = IndexMap::new();
    for row in &sweep.rows {
        curves.entry(sets(sweep, row, 1)).or_default().push((places.of_value(&row.values[0]), figure.of(&row.summary)));
    }
    let top = curves
        .values()
        .flatten()
        .filter_map(|point| point.1)
        .map(|it| it.mean + it.margin.unwrap_or(0.0))
        .fold(0.0, f64::max);
    let (count, room) = (curves.len(), MOST_CHARTS * SIDE_COLOURS.len());
    if count > room {
        curves.sort_by_cached_key(|_, curve| !curve.iter().any(|point| is_tied(point.1.map(|it| it.mean), best)));
    }
    let curves: Vec<_> = curves.into_iter().take(room).collect();
    Ok(html! {
        @for some in curves.chunks(SIDE_COLOURS.len()) {
            (charts::curves(some.iter().map(|curve| &curve.1), &places, figure.metric.definition().0, top, best)?)
            p.key.stacked { @for (index, (name, _)) in some.iter().enumerate().filter(|_| sweep.axes.len() > 1) {
                span { (swatch(side_colour(index))) (name) }
            } }
        }
        @if count > room { p.note { (room) " of " (count) " curves are drawn. The table has them all." } }
    })
}

fn heat_map(sweep: &Sweep, figure: &Figure) -> Drawn<Markup> {
    let means = sweep.rows.iter().filter_map(|row| Some(figure.of(&row.summary)?.mean));
    let (low, high) = means.fold((f64::MAX, f64::MIN), |(low, high), mean| (low.min(mean), high.max(mean)));
    Ok(html! {
        (charts::heat_map(sweep, figure, low..high)?)
        @if low < high { p.scale {
            (rounded(low)) i style=(format!("background: linear-gradient(to right, {}, {})", css(HEAT[0]), css(HEAT[1]))) {}
            (rounded(high)) " " (figure.metric.definition().0)
        } }
    })
}

fn table(sweep: &Sweep, figures: &[Figure]) -> Markup {
    let best: Vec<_> = figures.iter().map(|figure| sweep.best(figure)).collect();
    html! {
        div.scrolls { table.sweep {
            tr {
                @for axis in &sweep.axes { th.word { @for step in axis.key.split_inclusive('.') { (step) wbr; } } }
                @for figure in figures { th { (figure.group) br; (metric_name(figure.metric)) } }
            }
            @for row in &sweep.rows { tr {
                @for value in &row.values { td.word { (value) } }
                @for (figure, best) in figures.iter().zip(&best) {
                    @let is_best = is_tied(figure.of(&row.summary).map(|found| found.mean), *best);
                    td.star[is_best] { (row.summary.cell(&figure.group, figure.metric)) }
                }
            } }
        } }
    }
}

/// The page for `jaywalk sweep`: curves for one key, heat maps for two, and a curve for each combination beyond that.
pub fn of_sweep(experiment: &Experiment, sweep: &Sweep, figures: &[Figure]) -> Drawn<String> {
    let (level, seeds) = (&experiment.level, sweep.rows.first().ok_or("no row was finished")?.summary.seeds);
    let varies =
        |key: &str| sweep.axes.iter().any(|axis| sets_key(axis.key.rsplit('.').next().unwrap_or_default(), key));
    let mode =
        if varies("mode") && level.source.mode.is_none() { "modes as varied".into() } else { modes_in_words(level) };
    let chart = |figure: &Figure| if sweep.axes.len() == 2 { heat_map(sweep, figure) } else { curves(sweep, figure) };
    let (charted, plain): (Vec<_>, Vec<_>) = figures.iter().partition(|figure| sweep.varies(figure));
    let body = html! {
        (method(experiment, seeds, &level.source.sets, [mode]))
        @if sweep.rows.len() < sweep.planned_rows() {
            p.warning { "This sweep was stopped early, after " (sweep.rows.len()) " of its " (sweep.planned_rows()) " rows." }
        }
        @for key in sweep.idle_keys() { p.warning {
            code { (key) } " has no effect: all its values give the same figures."
        } }
        @for warning in sweep.warnings.iter().take(MOST_WARNINGS) { p.warning { "In some rows, " (warning) } }
        @if varies("seed") { p.note { "The seed is varied, so each row starts at its own." } }
        div.charts { @for figure in charted { figure {
            figcaption { b { (figure.group) ": " (metric_name(figure.metric)) } }
            (verdict(sweep, figure))
            (chart(figure)?)
        } } }
        ul.plain { @for figure in plain {
            li { b { (figure.group) ": " (metric_name(figure.metric)) ". " } (verdict(sweep, figure)) }
        } }
        h2 { "Figures" }
        p.note { (margin_note(seeds)) "★ marks the best of a column." }
        @for some in figures.chunks(MOST_COLUMNS) { (table(sweep, some)) }
    };
    Ok(page(&format!("{}: a sweep of {}", level.name(), listed(sweep.axes.iter().map(|axis| &axis.key))), body))
}
