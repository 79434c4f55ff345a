//! Curves and heat maps, as SVG. Their keys are HTML beside them, and so cover nothing.

use std::{collections::HashMap, ops::Range};

use maud::{Markup, PreEscaped};
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{Drawn, side_colour};
use crate::lab::{
    Estimate, Figure,
    sweep::{Axis, Sweep, is_tied},
};

/// In pixels: a chart, the room for each axis, and about what a letter takes.
const SIZE: (u32, u32) = (440, 300);
const X_AXIS: u32 = 46;
const Y_AXIS: u32 = 64;
const LETTER: u32 = 8;
const FONT: (&str, u32) = ("sans-serif", 17);
/// The most labels on an axis, and the most letters in one.
const MOST_LABELS: usize = 10;
const LONGEST_LABEL: usize = 9;
/// The most columns and rows of a heat map whose cells have room for their numbers.
const MOST_LABELLED: [usize; 2] = [8, 12];
/// The colours of the lowest value and the highest, and of none.
pub(super) const HEAT: [[u8; 3]; 2] = [[255, 244, 224], [236, 122, 24]];
const EMPTY: RGBColor = RGBColor(222, 225, 234);
const INK: RGBColor = RGBColor(27, 31, 48);

/// A place along the first axis, and the figure there.
pub(super) type Curve = Vec<(f64, Option<Estimate>)>;

/// Where a key's values lie along an axis.
pub(super) struct Places<'a> {
    axis: &'a Axis,
    places: HashMap<&'a str, f64>,
    /// If not, they lie at 0, 1, 2 and so on.
    are_numbers: bool,
}

impl<'a> Places<'a> {
    /// Numbers lie at their value, and anything else in its order.
    pub fn of(axis: &'a Axis) -> Self {
        let number = |value: &'a String| Some((value.as_str(), value.parse().ok().filter(|it: &f64| it.is_finite())?));
        let places: Option<_> = axis.values.iter().map(number).collect();
        places.map_or_else(|| Self::in_order(axis), |places| Self { axis, places, are_numbers: true })
    }

    fn in_order(axis: &'a Axis) -> Self {
        let places = axis.values.iter().enumerate().map(|(index, value)| (value.as_str(), index as f64)).collect();
        Self { axis, places, are_numbers: false }
    }

    pub fn of_value(&self, value: &str) -> f64 {
        self.places.get(value).copied().unwrap_or_default()
    }

    fn range(&self) -> Range<f64> {
        let (low, high) =
            self.places.values().fold((f64::MAX, f64::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let room = if self.are_numbers && low < high { 0.05 * (high - low) } else { 0.5f64.max(low.abs() * 1e-6) };
        low - room..high + room
    }

    /// In letters.
    fn longest_label(&self) -> usize {
        self.axis.values.iter().map(|value| value.chars().count()).max().unwrap_or(0).clamp(3, LONGEST_LABEL)
    }

    /// How many labels fit side by side.
    fn room_for_labels(&self) -> usize {
        ((SIZE.0 - Y_AXIS) / LETTER) as usize / (self.longest_label() + 1)
    }

    fn label(&self, place: f64) -> String {
        if self.are_numbers {
            return number(&place);
        }
        let is_whole = place >= 0.0 && (place - place.round()).abs() < 1e-6;
        let word = self.axis.values.get(place.round() as usize).filter(|_| is_whole).map_or("", String::as_str);
        match word.chars().count() {
            ..=LONGEST_LABEL => word.to_owned(),
            _ => word.chars().take(LONGEST_LABEL - 1).chain(['…']).collect(),
        }
    }
}

fn number(value: &f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

fn colour([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

/// Lines with error bars, from 0 up to `top`, with a ring round each point that has the `best` value.
pub(super) fn curves<'a>(
    curves: impl Iterator<Item = &'a Curve>,
    across: &Places<'_>,
    unit: &str,
    top: f64,
    best: Option<f64>,
) -> Drawn<Markup> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(X_AXIS)
            .y_label_area_size(Y_AXIS)
            .build_cartesian_2d(across.range(), 0.0..if top > 0.0 { 1.08 * top } else { 1.0 })?;
        chart
            .configure_mesh()
            .x_desc(&across.axis.key)
            .y_desc(unit)
            .label_style(FONT)
            .x_label_formatter(&|&place| across.label(place))
            .y_label_formatter(&number)
            .x_labels(across.room_for_labels())
            .y_labels(6)
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.08))
            .draw()?;
        for (index, curve) in curves.enumerate() {
            let (paint, mut curve) = (colour(side_colour(index)), curve.clone());
            curve.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A line across an empty figure would make up a value for it.
            for stretch in curve.split(|point| point.1.is_none()) {
                let points =
                    || stretch.iter().filter_map(|&(x, found)| Some((x, found?.mean, found?.margin.unwrap_or(0.0))));
                chart.draw_series(LineSeries::new(points().map(|(x, y, _)| (x, y)), paint.stroke_width(2)))?;
                chart.draw_series(points().map(|(x, y, margin)| {
                    ErrorBar::new_vertical(x, (y - margin).max(0.0), y, y + margin, paint.filled(), 7)
                }))?;
                let winners = points().filter(|point| is_tied(Some(point.1), best));
                chart.draw_series(winners.map(|(x, y, _)| Circle::new((x, y), 9, INK.stroke_width(2))))?;
            }
        }
        area.present()?;
    }
    Ok(PreEscaped(svg))
}

/// A figure over two keys, whose values span `range`. The best cells are framed.
pub(super) fn heat_map(sweep: &Sweep, figure: &Figure, range: Range<f64>) -> Drawn<Markup> {
    let (mut svg, [across, up]) = (String::new(), [0, 1].map(|axis| Places::in_order(&sweep.axes[axis])));
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(X_AXIS)
            .y_label_area_size(Y_AXIS / 2 + LETTER * up.longest_label() as u32)
            .build_cartesian_2d(across.range(), up.range())?;
        chart
            .configure_mesh()
            .disable_mesh()
            .set_all_tick_mark_size(4)
            .x_desc(&across.axis.key)
            .y_desc(&up.axis.key)
            .label_style(FONT)
            .x_label_formatter(&|&place| across.label(place))
            .y_label_formatter(&|&place| up.label(place))
            .x_labels(across.room_for_labels().min(across.places.len()))
            .y_labels(MOST_LABELS.min(up.places.len()))
            .draw()?;
        let cells = || {
            sweep.rows.iter().map(|row| {
                (
                    across.of_value(&row.values[0]),
                    up.of_value(&row.values[1]),
                    figure.of(&row.summary).map(|found| found.mean),
                )
            })
        };
        let square =
            |x: f64, y: f64, style: ShapeStyle| Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], style);
        let heat = |mean: f64| {
            let share = (mean - range.start) / (range.end - range.start).max(f64::MIN_POSITIVE);
            let [cold, hot] = HEAT.map(|end| end.map(f64::from));
            colour([0, 1, 2].map(|channel| (cold[channel] + (hot[channel] - cold[channel]) * share) as u8))
        };
        chart.draw_series(cells().map(|(x, y, mean)| square(x, y, mean.map_or(EMPTY, heat).filled())))?;
        let best = sweep.best(figure);
        let winners = cells().filter(|cell| is_tied(cell.2, best));
        chart.draw_series(winners.map(|(x, y, _)| square(x, y, INK.stroke_width(2))))?;
        if across.places.len() <= MOST_LABELLED[0] && up.places.len() <= MOST_LABELLED[1] {
            let style = TextStyle::from(FONT).pos(Pos::new(HPos::Center, VPos::Center));
            let label =
                |mean: Option<f64>| mean.map_or("–".into(), |mean| Estimate { mean, margin: None }.to_string());
            chart.draw_series(cells().map(|(x, y, mean)| Text::new(label(mean), (x, y), style.clone())))?;
        }
        area.present()?;
    }
    Ok(PreEscaped(svg))
}
