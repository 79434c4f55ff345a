//! The tuning panel's editor for a list of `behaviours`.

use bevy_egui::egui::{self, Ui};
use strum::VariantNames;

use super::controls::finite;
use crate::{
    app::ui::theme::{MUTED, text},
    keys::range_of,
    urges::{MOST_URGES, Urge, Verb},
};

/// The metres that `within` starts at when it is switched on.
const USUAL_WITHIN: f32 = 12.0;

/// `names` are those that `whom` can have.
pub(super) fn edit(ui: &mut Ui, urges: &mut Vec<Urge>, names: &[String]) {
    let mut number = 0;
    urges.retain_mut(|urge| {
        number += 1;
        ui.push_id(number, |ui| entry(ui, urge, names)).inner
    });
    if urges.len() < MOST_URGES && ui.small_button("Add a behaviour").clicked() {
        urges.push(Urge::default());
    }
}

/// Says whether it is to be kept.
fn entry(ui: &mut Ui, urge: &mut Urge, names: &[String]) -> bool {
    let first_line = ui.horizontal(|ui| {
        egui::ComboBox::from_id_salt("do").width(64.0).selected_text(urge.r#do.to_string()).show_ui(ui, |ui| {
            let verbs = Verb::VARIANTS.iter().filter_map(|word| word.parse::<Verb>().ok());
            for verb in verbs.filter(|verb| !verb.needs_whom() || !names.is_empty()) {
                ui.selectable_value(&mut urge.r#do, verb, verb.to_string());
            }
        });
        urge.whom = urge.whom.take().or(names.first().cloned()).filter(|_| urge.r#do.needs_whom());
        if let Some(whom) = &mut urge.whom {
            egui::ComboBox::from_id_salt("whom").width(80.0).truncate().selected_text(whom.as_str()).show_ui(
                ui,
                |ui| {
                    names.iter().for_each(|name| drop(ui.selectable_value(whom, name.clone(), name)));
                },
            );
        }
        !ui.small_button("×").on_hover_text("Take this behaviour out").clicked()
    });
    ui.horizontal(|ui| {
        ui.label(text("weight", 11.0, MUTED));
        number(ui, &mut urge.weight, "weight", "");
        if urge.r#do != Verb::Wander {
            let mut is_limited = urge.within.is_some();
            ui.checkbox(&mut is_limited, text("within", 11.0, MUTED));
            urge.within = is_limited.then(|| urge.within.unwrap_or(USUAL_WITHIN));
            urge.within.iter_mut().for_each(|metres| number(ui, metres, "within", " m"));
        }
    });
    ui.add_space(4.0);
    first_line.inner
}

fn number(ui: &mut Ui, value: &mut f32, key: &str, unit: &str) {
    let field = egui::DragValue::new(value).speed(0.05).range(range_of::<Urge>(key)).suffix(unit).custom_parser(finite);
    if ui.add(field).changed() {
        *value = (*value * 100.0).round() / 100.0;
    }
}
