//! A control for each kind of value.

use bevy_egui::egui::{self, Ui};
use serde_json::{Value, json};

use crate::{
    app::ui::theme::{MUTED, text},
    keys::{Colour, Field, Key, Kind},
};

/// Ranges reach far beyond everyday values, so a slider spans this many times the value that the
/// level was opened with, or this far from a value of zero. More can be typed.
const SPAN_IN_VALUES: f64 = 3.0;
const SPAN_FROM_ZERO: f64 = 10.0;

/// The top of the slider of `key`. It goes by the `opened` value, and grows only to hold the `saved` one.
pub(super) fn slider_top(key: &Key, opened: Option<&Value>, saved: Option<&Value>) -> f64 {
    let [opened, saved] = [opened.or(saved), saved].map(|value| value.and_then(Value::as_f64).unwrap_or(0.0));
    let usual = if opened > 0.0 { tidy(SPAN_IN_VALUES * opened) } else { SPAN_FROM_ZERO };
    usual.max(saved).clamp(*key.range.start(), *key.range.end())
}

/// With no more digits than anybody would write.
fn tidy(number: f64) -> f64 {
    format!("{number:.4e}").parse().unwrap_or(number)
}

pub(super) fn as_toml(value: &Value) -> String {
    match toml::Value::try_from(value) {
        Ok(list) if value.get(0).is_some_and(Value::is_object) => list.to_string(),
        // JSON's numbers, strings and plain lists are TOML's too.
        _ => value.to_string(),
    }
}

/// For any value that fits on one line. A slider ends at `top`.
pub(super) fn inline(ui: &mut Ui, key: &Key, value: &mut Value, top: f64) {
    match (key.kind, &mut *value) {
        (_, Value::Bool(flag)) => drop(ui.checkbox(flag, "")),
        (Kind::Choice(words), Value::String(chosen)) => {
            egui::ComboBox::from_id_salt(key.name).selected_text(chosen.as_str()).show_ui(ui, |ui| {
                words.iter().for_each(|&word| drop(ui.selectable_value(chosen, word.to_owned(), word)));
            });
        }
        (Kind::Colour, Value::String(hex)) => {
            let [red, green, blue, _] = egui::Color32::from_hex(hex).unwrap_or_default().to_array();
            let mut picked = [red, green, blue];
            if ui.color_edit_button_srgb(&mut picked).changed() {
                *value = Colour(picked).show();
            }
        }
        (Kind::Pair, place) => pair(ui, place),
        (Kind::Pairs, Value::Array(places)) => {
            ui.label(text(format!("{} place{}", places.len(), if places.len() == 1 { "" } else { "s" }), 12.0, MUTED));
        }
        (kind, Value::Number(number)) => {
            let (mut number, (low, high)) = (number.as_f64().unwrap_or_default(), key.range.clone().into_inner());
            let slider = egui::Slider::new(&mut number, low.max(-top)..=top).clamping(egui::SliderClamping::Never);
            let slider = if kind == Kind::Whole { slider.step_by(1.0) } else { slider };
            if ui.add(slider.custom_formatter(|number, _| number.to_string()).custom_parser(finite)).changed() {
                *value = match kind {
                    Kind::Whole => json!(number.clamp(low, high) as u64),
                    _ => json!(tidy(number).clamp(low, high)),
                };
            }
            ui.add(egui::Label::new(text(key.unit, 11.0, MUTED)).truncate());
        }
        _ => {}
    }
}

/// A list of places, two to a line.
pub(super) fn places(ui: &mut Ui, places: &mut [Value]) {
    for (line, some) in places.chunks_mut(2).enumerate() {
        ui.horizontal(|ui| {
            for (number, place) in (2 * line + 1..).zip(some) {
                ui.add_sized([22.0, 18.0], egui::Label::new(text(number.to_string(), 11.0, MUTED)));
                pair(ui, place);
            }
        });
    }
}

/// A typed number. Anything else leaves the field as it was, `nan` and `inf` included.
pub(super) fn finite(typed: &str) -> Option<f64> {
    let typed = typed.split_whitespace().collect::<String>().replace('−', "-");
    typed.parse().ok().filter(|number: &f64| number.is_finite())
}

fn pair(ui: &mut Ui, place: &mut Value) {
    ui.spacing_mut().interact_size.x = 48.0;
    for part in place.as_array_mut().into_iter().flatten() {
        let mut number = part.as_f64().unwrap_or_default();
        if ui.add(egui::DragValue::new(&mut number).speed(0.05).max_decimals(2).custom_parser(finite)).changed() {
            *part = json!((number * 100.0).round() / 100.0);
        }
    }
}
