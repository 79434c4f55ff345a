//! Lap times, and the names and figures of two runs. They have strips of their own, and so cover no car.

use bevy_egui::egui::{self, Panel, Ui};

use super::theme::{CREAM, MUTED, bold, colour, text};
use crate::{
    app::{
        draw::RUN_PAINTS,
        session::{Layout, Session},
    },
    lab::Metric,
};

/// The figures in the lines that compare two runs.
const COMPARED: [Metric; 8] = [
    Metric::MeanSpeed,
    Metric::CornerSpeed,
    Metric::RmsJerk,
    Metric::LaneDistance,
    Metric::Overshoot,
    Metric::Shake,
    Metric::Overlap,
    Metric::Contacts,
];
/// In points: about what the names of the runs take, each figure, the running lap, and each lap that is done.
const NAMES_WIDTH: f32 = 130.0;
const FIGURE_WIDTH: f32 = 115.0;
const RUNNING_LAP_WIDTH: f32 = 160.0;
const LAP_WIDTH: f32 = 200.0;

/// A panel as high as its lines, whose content is cut off where it is too wide.
fn strip(ui: &mut Ui, panel: Panel, content: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(10, 7));
    panel.resizable(false).frame(frame).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::ScrollArea::horizontal()
            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
            .show(ui, content);
    });
}

pub(super) fn show(ui: &mut Ui, session: &Session) {
    let width = ui.available_width();
    if session.comparison.is_some() {
        strip(ui, Panel::bottom("two runs"), |ui| figures(ui, session, width));
    }
    if session.panes[0].board().laps.is_some() {
        let panel = Panel::bottom(egui::Id::new(("laps", session.panes.len())));
        strip(ui, panel, |ui| (0..session.panes.len()).for_each(|index| laps(ui, session, index, width)));
    }
    if session.comparison.is_some_and(|comparison| comparison.layout == Layout::Split) {
        let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(0, 2));
        Panel::top("names").resizable(false).frame(frame).show(ui, |ui| {
            ui.columns(2, |halves| {
                for (index, half) in halves.iter_mut().enumerate() {
                    half.vertical_centered(|ui| bold(ui, session.pane_name(index), 16.0, colour(RUN_PAINTS[index])));
                }
            });
        });
    }
}

fn laps(ui: &mut Ui, session: &Session, index: usize, width: f32) {
    let (pane, sim) = (&session.panes[index], session.panes[index].round().sim());
    let Some(laps) = &pane.board().laps else { return };
    let name = match session.comparison {
        Some(_) => session.pane_name(index),
        None => sim.inspect(laps.car).map_or("", |car| car.name).into(),
    };
    let lap = laps.started.map_or("out lap".into(), |started| format!("{:.1} s", sim.time() - started));
    ui.horizontal(|ui| {
        ui.horizontal(|ui| {
            ui.set_min_width(RUNNING_LAP_WIDTH);
            ui.label(text(format!("{name}: this lap").to_uppercase(), 11.0, MUTED));
            bold(ui, lap, 17.0, colour(RUN_PAINTS[index]));
        });
        let room = ((width - RUNNING_LAP_WIDTH) / LAP_WIDTH).max(1.0) as usize;
        for (number, seconds, corner_speed) in laps.done.iter().take(room) {
            let corners = corner_speed.map_or(String::new(), |speed| format!(", corners {speed:.1} m/s"));
            ui.separator();
            ui.label(text(format!("lap {number}: {seconds:.2} s{corners}"), 12.5, CREAM));
        }
    });
}

/// The figures of both runs. Those that differ light up.
fn figures(ui: &mut Ui, session: &Session, width: f32) {
    let kept: Vec<_> = session.panes.iter().filter_map(|pane| pane.board().figures.as_ref()).collect();
    let [(first, since), (second, _)] = kept[..] else { return };
    let (first, second) = (&first.figures(), &second.figures());
    let picked = session.tools.selected.and_then(|id| session.round().sim().inspect(id));
    let picked = picked.map(|body| if body.kind == "player" { "player" } else { body.name });
    let group = picked.or(first.keys().next().map(String::as_str)).unwrap_or("nobody");
    let value = |run: &indexmap::IndexMap<String, crate::lab::Figures>, metric| run.get(group)?.get(metric);
    let shown =
        COMPARED.into_iter().filter_map(|metric| Some((metric, [value(first, metric)?, value(second, metric)?])));
    let shown: Vec<_> = shown.take(((width - NAMES_WIDTH) / FIGURE_WIDTH).max(1.0) as usize).collect();
    egui::Grid::new("differences").spacing([14.0, 0.0]).show(ui, |ui| {
        ui.label(text(format!("{group}, since {since:.0} s"), 12.0, MUTED));
        shown.iter().for_each(|(metric, _)| drop(ui.label(text(metric.label().replace('_', " "), 12.0, MUTED))));
        for (index, paint) in RUN_PAINTS.into_iter().map(colour).enumerate() {
            ui.end_row();
            bold(ui, session.pane_name(index), 15.0, paint);
            for (metric, values) in &shown {
                let differ = (values[0] - values[1]).abs() > 0.1 * values[0].max(values[1]) + 0.005;
                let digits = if *metric == Metric::Contacts || values[index] >= 100.0 { 0 } else { 2 };
                ui.label(text(format!("{:.digits$}", values[index]), 15.0, if differ { paint } else { MUTED }));
            }
        }
    });
}
