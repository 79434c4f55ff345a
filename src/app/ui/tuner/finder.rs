//! "Find a value": `jaywalk tune` for one key, from the panel.

use bevy_egui::egui::{self, ComboBox, DragValue, Ui};
use strum::VariantArray;

use super::{Row, controls::finite, tables::Table};
use crate::{
    app::{
        session::{Found, Quest, Session},
        ui::theme::{CREAM, GOLD, MUTED, RED, SLATE, text},
    },
    keys::Kind,
    lab::{Meter, Metric, tune::Range},
};

const SIGNS: [(&str, &str); 3] = [("=", "is about"), ("<=", "is at most"), (">=", "is at least")];
/// Simulated seconds in each run of a search, at first and at the most.
const USUAL_SECONDS: f64 = 60.0;
const MOST_SECONDS: f64 = 3600.0;
/// The search starts this far up its slider, as the very least value seldom makes sense.
const LOWEST_SHARE: f64 = 1.0 / 12.0;
/// The wish starts as a mean speed of this share of the top speed, which can be met in most towns.
const USUAL_SHARE_OF_SPEED: f64 = 0.5;

/// What has been filled in, for one table.
#[derive(Clone)]
struct Form {
    range: Range,
    groups: Vec<String>,
    group: String,
    metric: Metric,
    sign: (&'static str, &'static str),
    value: f64,
    seconds: f64,
}

fn range_of(row: &Row<'_>) -> Range {
    let low = row.key.range.start().max(LOWEST_SHARE * row.slider_top);
    let low = if row.key.kind == Kind::Whole { low.ceil() } else { (low * 100.0).ceil() / 100.0 };
    Range { key: row.path.clone(), low, high: row.slider_top }
}

impl Form {
    fn new(session: &Session, table: &Table<'_>, first: &Row<'_>) -> Self {
        let groups: Vec<_> = Meter::new(session.round().sim()).figures().into_keys().collect();
        let groups = if groups.is_empty() { session.level().names() } else { groups };
        let group = groups.iter().find(|group| **group == table.name).or(groups.first()).cloned().unwrap_or_default();
        let speed = first.saved.and_then(serde_json::Value::as_f64).filter(|_| first.key.unit == "m/s");
        let value = speed.map_or(1.0, |speed| (USUAL_SHARE_OF_SPEED * speed).ceil());
        let (metric, sign, seconds) = (Metric::MeanSpeed, SIGNS[0], USUAL_SECONDS);
        Self { range: range_of(first), groups, group, metric, sign, value, seconds }
    }

    fn edit(&mut self, ui: &mut Ui, rows: &[Row<'_>]) {
        let word = |ui: &mut Ui, word: &str| drop(ui.label(text(word, 12.0, MUTED)));
        let number = |value| DragValue::new(value).speed(0.05).custom_parser(finite);
        let row = rows.iter().find(|row| row.path == self.range.key).unwrap_or(&rows[0]);
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("key").width(120.0).truncate().selected_text(row.key.name).show_ui(ui, |ui| {
                rows.iter().for_each(|row| drop(ui.selectable_value(&mut self.range, range_of(row), row.key.name)));
            });
            for (label, end) in [("from", &mut self.range.low), ("to", &mut self.range.high)] {
                word(ui, label);
                ui.add(number(end).range(row.key.range.clone()).clamp_existing_to_range(false));
            }
        });
        ui.horizontal(|ui| {
            word(ui, "so that");
            ComboBox::from_id_salt("group").width(90.0).truncate().selected_text(&self.group).show_ui(ui, |ui| {
                self.groups.iter().for_each(|group| drop(ui.selectable_value(&mut self.group, group.clone(), group)));
            });
            ComboBox::from_id_salt("metric").width(130.0).selected_text(self.metric.to_string()).show_ui(ui, |ui| {
                for &metric in Metric::VARIANTS {
                    ui.selectable_value(&mut self.metric, metric, metric.to_string())
                        .on_hover_text(metric.definition().1);
                }
            });
        });
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("sign").width(84.0).selected_text(self.sign.1).show_ui(ui, |ui| {
                SIGNS.into_iter().for_each(|sign| drop(ui.selectable_value(&mut self.sign, sign, sign.1)));
            });
            ui.add(number(&mut self.value).range(0.0..=f64::MAX));
            word(ui, format!("{} in runs of", self.metric.definition().0).trim_start());
            ui.add(number(&mut self.seconds).speed(1.0).range(1.0..=MOST_SECONDS).suffix(" s"));
        });
    }

    fn quest(&self) -> Option<Quest> {
        let wish = format!("{}.{}{}{}", self.group, self.metric, self.sign.0, self.value).parse().ok()?;
        (self.range.low < self.range.high).then(|| Quest { range: self.range.clone(), wish, seconds: self.seconds })
    }
}

/// Tells what a search came to, and says whether its value is wanted.
fn result(ui: &mut Ui, found: &Result<Found, String>) -> bool {
    let (words, paint) = match found {
        Ok(Found { key, value, figure, is_met }) => {
            let verdict = if *is_met { "Found" } else { "Not met in this range. The nearest is" };
            (format!("{verdict} {key} = {value}, which gives {figure}."), if *is_met { CREAM } else { GOLD })
        }
        Err(problem) => (problem.clone(), RED),
    };
    ui.label(text(words, 12.0, paint));
    found.is_ok() && ui.button("Use it").clicked()
}

pub(super) fn show<'a>(ui: &mut Ui, session: &mut Session, table: &Table<'_>, rows: impl Iterator<Item = Row<'a>>) {
    let rows: Vec<_> = rows.filter(|row| matches!(row.key.kind, Kind::Number | Kind::Whole)).collect();
    let Some(first) = rows.first() else { return };
    let progress = session.finder.progress();
    let title = text("FIND A VALUE", 11.5, if progress.is_some() { GOLD } else { MUTED });
    egui::CollapsingHeader::new(title).show_unindented(ui, |ui| {
        egui::Frame::new().stroke((1.0, SLATE)).corner_radius(6).inner_margin(6).show(ui, |ui| {
            ui.set_width(ui.available_width() - ui.spacing().scroll.bar_width);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (4.0, 22.0);
            let memory =
                egui::Id::new(("finder", &table.path, std::sync::Arc::as_ptr(&session.tuning.opened) as usize));
            let mut form = ui.data(|data| data.get_temp(memory)).unwrap_or_else(|| Form::new(session, table, first));
            ui.add_enabled_ui(progress.is_none(), |ui| form.edit(ui, &rows));
            ui.horizontal(|ui| match (progress, form.quest()) {
                (Some([done, most]), _) => {
                    if ui.button("Cancel").clicked() {
                        session.finder.cancel();
                    }
                    let bar = egui::ProgressBar::new(done as f32 / most as f32).corner_radius(4);
                    ui.add(bar.text(format!("{done} of at most {most} runs")));
                }
                (None, Some(quest)) => drop(ui.button("Search").clicked().then(|| session.find(quest))),
                (None, None) => drop(ui.label(text("The range has to rise.", 12.0, MUTED))),
            });
            ui.data_mut(|data| data.insert_temp(memory, form));
            if session.finder.found().is_some_and(|found| result(ui, found)) {
                session.use_found_value();
            }
        });
    });
}
