//! Curves and heat maps, as SVG.

use indexmap::IndexMap;
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::Drawn;
use crate::lab::{Figure, sweep::Sweep};

const SMALL: (u32, u32) = (440, 320);
const LINES: [RGBColor; 6] = [
    RGBColor(226, 125, 20),
    RGBColor(30, 132, 214),
    RGBColor(150, 156, 175),
    RGBColor(46, 160, 98),
    RGBColor(200, 62, 96),
    RGBColor(134, 94, 200),
];
const FONT: (&str, u32) = ("sans-serif", 17);

pub(super) struct Curve {
    name: String,
    /// x, y and the half-width of y's interval.
    points: Vec<(f64, f64, f64)>,
}

impl Curve {
    pub fn plain(name: String, points: impl Iterator<Item = (f64, f64)>) -> Self {
        Self { name, points: points.map(|(x, y)| (x, y, 0.0)).collect() }
    }
}

/// A range that holds all `values`, and is never empty.
fn span(values: impl Iterator<Item = f64>) -> std::ops::Range<f64> {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if low > high { 0.0..1.0 } else { low..high + 0.04 * (high - low) + f64::from(low == high) }
}

/// The word at a whole-numbered place on an axis of words.
fn word_at(words: &[String], place: f64) -> String {
    words
        .get(place.round() as usize)
        .filter(|_| place >= 0.0 && (place - place.round()).abs() < 1e-6)
        .cloned()
        .unwrap_or_default()
}

/// Lines with error bars. With `words`, x counts through those.
pub(super) fn curves(
    curves: &[Curve],
    x_label: &str,
    y_label: &str,
    size: (u32, u32),
    words: Option<&[String]>,
) -> Drawn<String> {
    let (mut svg, points) = (String::new(), || curves.iter().flat_map(|curve| &curve.points));
    {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let (across, up) =
            (span(points().map(|point| point.0)), span(points().map(|point| point.1 + point.2).chain([0.0])));
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(66)
            .build_cartesian_2d(across, up)?;
        let number = |value: &f64| format!("{}", (value * 1e6).round() / 1e6);
        let x_text = |x: &f64| words.map_or_else(|| number(x), |words| word_at(words, *x));
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(x_label)
            .y_desc(y_label)
            .label_style(FONT)
            .x_label_formatter(&x_text)
            .y_label_formatter(&number)
            .x_labels(8)
            .y_labels(6);
        mesh.light_line_style(TRANSPARENT).bold_line_style(BLACK.mix(0.08)).draw()?;
        for (curve, colour) in curves.iter().zip(LINES.iter().cycle()).collect::<Vec<_>>().into_iter().rev() {
            let line = chart.draw_series(LineSeries::new(
                curve.points.iter().map(|point| (point.0, point.1)),
                colour.stroke_width(2),
            ))?;
            line.label(&curve.name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
            let bars = curve.points.iter().filter(|_| size == SMALL);
            chart.draw_series(bars.map(|&(x, y, margin)| {
                ErrorBar::new_vertical(x, (y - margin).max(0.0), y, y + margin, colour.filled(), 7)
            }))?;
        }
        if curves.len() > 1 {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::LowerRight)
                .label_font(FONT)
                .background_style(WHITE.mix(0.85))
                .draw()?;
        }
        area.present()?;
    }
    Ok(svg)
}

/// A figure against the first key, with one curve for each combination of the others.
pub(super) fn sweep_curves(sweep: &Sweep, figure: &Figure) -> Drawn<String> {
    let axis = sweep.axes.first().ok_or("nothing was varied")?;
    let numbers: Option<Vec<f64>> = axis.values.iter().map(|value| value.parse().ok()).collect();
    let mut lines: IndexMap<String, Vec<_>> = IndexMap::new();
    for row in &sweep.rows {
        let index = axis.values.iter().position(|value| *value == row.values[0]).unwrap_or(0);
        let x = numbers.as_ref().map_or(index as f64, |numbers| numbers[index]);
        lines
            .entry(row.values[1..].join(", "))
            .or_default()
            .extend(figure.of(&row.summary).map(|found| (x, found.mean, found.margin.unwrap_or(0.0))));
    }
    lines.values_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let lines: Vec<_> = lines.into_iter().map(|(name, points)| Curve { name, points }).collect();
    curves(&lines, &axis.key, figure.metric.definition().0, SMALL, numbers.is_none().then_some(&axis.values))
}

/// A figure over two keys.
pub(super) fn heat_map(sweep: &Sweep, figure: &Figure) -> Drawn<String> {
    let (mut svg, [across, up]) = (String::new(), [&sweep.axes[0], &sweep.axes[1]]);
    {
        let area = SVGBackend::with_string(&mut svg, SMALL).into_drawing_area();
        let [x_range, y_range] = [across, up].map(|axis| -0.5..axis.values.len() as f64 - 0.5);
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(80)
            .build_cartesian_2d(x_range, y_range)?;
        let (x_text, y_text) = (|x: &f64| word_at(&across.values, *x), |y: &f64| word_at(&up.values, *y));
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh()
            .set_all_tick_mark_size(4)
            .x_desc(&across.key)
            .y_desc(&up.key)
            .label_style(FONT)
            .x_label_formatter(&x_text)
            .y_label_formatter(&y_text)
            .draw()?;
        let range = span(sweep.rows.iter().filter_map(|row| Some(figure.of(&row.summary)?.mean)));
        for row in &sweep.rows {
            let Some(found) = figure.of(&row.summary) else { continue };
            let [x, y] = [0, 1].map(|axis| {
                sweep.axes[axis].values.iter().position(|value| *value == row.values[axis]).unwrap_or(0) as f64
            });
            let heat = LINES[0].mix(0.08 + 0.85 * (found.mean - range.start) / (range.end - range.start));
            chart.draw_series([Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], heat.filled())])?;
            if across.values.len() <= 8 && up.values.len() <= 12 {
                let label = crate::lab::Estimate { margin: None, ..found }.to_string();
                chart.draw_series([Text::new(
                    label,
                    (x, y),
                    TextStyle::from(FONT).pos(Pos::new(HPos::Center, VPos::Center)),
                )])?;
            }
        }
        area.present()?;
    }
    Ok(svg)
}
