//! The widgets of the painter's panel. Each gives an edit once the user has let go, so that it is one step of undo.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Ui};

use super::Painter;
use crate::{
    app::ui::theme::{CREAM, MUTED, text},
    keys::{Key, Kind, Settings, Size},
    level::draft::{Edit, Thing, written, written_pair},
};

pub(super) fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(text(title.to_uppercase(), 11.0, MUTED));
}

/// A number to drag or type.
pub(super) fn number(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    value: f32,
    range: RangeInclusive<f64>,
    is_whole: bool,
) -> Option<f32> {
    let id = ui.id().with(name);
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(value);
    let widget =
        egui::DragValue::new(&mut shown).range(range).clamp_existing_to_range(false).update_while_editing(false);
    let response =
        ui.add(if is_whole { widget.speed(0.2).fixed_decimals(0) } else { widget.speed(0.05).max_decimals(2) });
    if response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return None;
    }
    ui.data_mut(|data| data.remove::<f32>(id));
    Some(if is_whole { shown.round() } else { shown }).filter(|&shown| shown != value)
}

/// A menu, which gives the index of what has just been chosen.
pub(super) fn menu<T: AsRef<str>>(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    now: &str,
    choices: &[T],
) -> Option<usize> {
    let mut chosen = None;
    egui::ComboBox::from_id_salt(name).selected_text(now).width(92.0).height(400.0).show_ui(ui, |ui| {
        for (index, choice) in choices.iter().enumerate() {
            if ui.selectable_label(choice.as_ref() == now, choice.as_ref()).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}

/// A row of a grid for each of these keys of a thing. Those without a default show only if the thing has them.
pub(super) fn rows<T: Settings>(
    ui: &mut Ui,
    painter: &Painter,
    thing: Thing,
    names: &[&str],
    profiles: &[&str],
) -> Option<Edit> {
    let mut edit = None;
    for (key, default) in T::KEYS.iter().zip(T::default().values()).filter(|(key, _)| names.contains(&key.name)) {
        if default.is_null() && painter.table(thing).is_none_or(|table| table.get(key.name).is_none()) {
            continue;
        }
        ui.label(text(key.name.replace('_', " "), 13.0, CREAM)).on_hover_text(key.help);
        let value = ui.horizontal(|ui| control(ui, painter, thing, key, &default, profiles)).inner;
        edit = edit.or(value.map(|value| Edit::Set(thing.path_to(key.name), Some(value))));
        ui.end_row();
    }
    edit
}

fn control(
    ui: &mut Ui,
    painter: &Painter,
    thing: Thing,
    key: &Key,
    default: &serde_json::Value,
    profiles: &[&str],
) -> Option<String> {
    let id = thing.path_to(key.name);
    let changed = match key.kind {
        Kind::Flag => {
            let mut flag = painter.value(thing, key.name).or(default.as_bool())?;
            ui.checkbox(&mut flag, "").changed().then(|| flag.to_string())
        }
        Kind::Text => {
            let now = painter.value(thing, key.name).or(default.as_str().map(String::from))?;
            menu(ui, id, &now, profiles).map(|index| toml_edit::Value::from(profiles[index]).to_string())
        }
        Kind::Pair => {
            let Size(size) = painter.value(thing, key.name)?;
            let [x, y] = [0, 1].map(|part| number(ui, (&id, part), size[part], key.range.clone(), false));
            x.or(y).map(|_| written_pair(glam::Vec2::new(x.unwrap_or(size.x), y.unwrap_or(size.y))))
        }
        _ => {
            let now = painter.value(thing, key.name).or(default.as_f64().map(|number| number as f32))?;
            number(ui, id, now, key.range.clone(), key.kind == Kind::Whole).map(written)
        }
    };
    ui.label(text(key.unit, 12.0, MUTED));
    changed
}
