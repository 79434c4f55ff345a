//! The panel on the right: a control for every key of the profiles, the lights and the game, and for how crowds behave.

use bevy_egui::egui::{self, Ui};
use serde_json::{Value, json};

use super::theme::{CREAM, GOLD, MUTED, RED, bold, text};
use crate::{
    app::session::Session,
    games::Rules,
    keys::{Field, Key, Kind, Node, Settings, Span},
    level::{Level, key_step, written_value},
    sim::{CrowdSettings, CrowdSetup, Group, PedestrianSettings, Role},
    urges::Urge,
};

/// The most crowds that get a tab.
const MOST_CROWD_TABS: usize = 12;

/// One table of the level: its dotted name, its keys, and their values.
struct Table {
    path: String,
    /// On its tab.
    name: String,
    keys: Vec<&'static Key>,
    values: Vec<Value>,
}

fn table<T: Settings>(path: impl Into<String>, settings: &T) -> Table {
    let path = path.into();
    let name = path.rsplit('.').next().unwrap_or_default().to_owned();
    Table { path, name, keys: T::KEYS.iter().collect(), values: settings.values() }
}

/// The keys of a crowd or of pedestrians that can change while they walk.
fn crowd_table((index, crowd): (usize, &CrowdSetup), all: &[CrowdSetup]) -> Table {
    let Group { name, speed, behaviours, .. } = &crowd.group;
    let number = all[..index].iter().filter(|other| other.group.strolls() == crowd.group.strolls()).count();
    let (list, keys) =
        if crowd.group.strolls() { ("pedestrians", PedestrianSettings::KEYS) } else { ("crowd", CrowdSettings::KEYS) };
    let keys = keys.iter().filter(|key| ["speed", "behaviours"].contains(&key.name)).collect();
    Table { path: format!("{list}.{number}"), name: name.clone(), keys, values: vec![speed.show(), behaviours.show()] }
}

fn tables(level: &Level) -> Vec<Table> {
    let mut tables = match &level.rules {
        Rules::Sandbox => Vec::new(),
        Rules::Biscuits(rules) => vec![table("biscuits", rules)],
        Rules::Slimes(rules) => {
            let fixed = [
                table("slimes", &rules.meadow),
                table("slimes.towers", &rules.towers),
                table("slimes.worker", &rules.worker),
                table("slimes.swordsman", &rules.swordsman),
            ];
            fixed
                .into_iter()
                .chain(rules.kinds.iter().map(|(name, kind)| table(format!("slimes.kinds.{}", key_step(name)), kind)))
                .collect()
        }
    };
    let lights = level.setup.lights.as_written().enumerate();
    tables.extend(
        lights.map(|(index, timing)| Table {
            name: format!("lights {index}"),
            ..table(format!("lights.{index}"), timing)
        }),
    );
    let crowds = &level.setup.crowds;
    tables.extend(crowds.iter().enumerate().take(MOST_CROWD_TABS).map(|crowd| crowd_table(crowd, crowds)));
    tables.extend(
        level.setup.profiles.iter().map(|(name, profile)| table(format!("profiles.{}", key_step(name)), profile)),
    );
    tables
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session) {
    if !session.tools.tuner {
        return;
    }
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(10);
    egui::Panel::right("tuner").resizable(false).exact_size(372.0).frame(frame).show(ui, |ui| {
        let (now, saved) = (tables(session.running_level()), tables(session.tuning.saved()));
        ui.horizontal(|ui| heading(ui, session));
        let chosen = choose_table(ui, session, &now);
        ui.separator();
        egui::Panel::bottom("warnings").frame(egui::Frame::NONE).show_separator_line(false).resizable(false).show(
            ui,
            |ui| {
                session
                    .level()
                    .warnings
                    .faults
                    .iter()
                    .take(3)
                    .for_each(|warning| drop(ui.label(text(&warning.message, 12.0, RED))));
            },
        );
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().slider_width = 92.0;
            egui::Grid::new(&now[chosen].path).spacing([5.0, 2.0]).min_col_width(10.0).show(ui, |ui| {
                extends(ui, session, &now[chosen].path);
                for (index, key) in now[chosen].keys.iter().enumerate() {
                    let was = saved.get(chosen).and_then(|table| table.values.get(index));
                    row(
                        ui,
                        session,
                        &format!("{}.{}", now[chosen].path, key.name),
                        key,
                        now[chosen].values[index].clone(),
                        was,
                    );
                }
            });
        });
    });
}

fn heading(ui: &mut Ui, session: &mut Session) {
    bold(ui, "Tuning", 17.0, GOLD);
    let (count, is_bundled) = (session.tuning.changes().len(), session.tuning.saved().source.path.is_none());
    ui.label(text(if count == 0 { "as saved".into() } else { format!("{count} changed") }, 12.0, MUTED));
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let can_save = count > 0 && !cfg!(target_family = "wasm");
        if ui.add_enabled(can_save, egui::Button::new(if is_bundled { "Save a copy" } else { "Save" })).clicked() {
            session.save();
        }
        if ui.add_enabled(count > 0, egui::Button::new("Reset all")).clicked() {
            session.reset_tuning();
        }
    });
}

/// Tabs for the tables. Picking a car or a walker in the world opens its profile or crowd.
fn choose_table(ui: &mut Ui, session: &Session, tables: &[Table]) -> usize {
    let sim = session.round().sim();
    let picked = session
        .tools
        .selected
        .and_then(|id| sim.bodies().get(id as usize))
        .or(sim.bodies().iter().find(|body| body.role == Role::Car));
    let (setup, walker) = (&session.level().setup, session.tools.selected.and_then(|id| sim.crowd().find(id)));
    let (first_profile, crowds) =
        (tables.len().saturating_sub(setup.profiles.len()), setup.crowds.len().min(MOST_CROWD_TABS));
    let suggested = match walker.map(|walker| usize::from(walker.group)).filter(|&group| group < crowds) {
        Some(group) => first_profile.saturating_sub(crowds) + group,
        None => picked.map_or(0, |body| first_profile + body.profile),
    };
    let memory = egui::Id::new(("table", &session.level().header.name, session.tools.selected));
    let mut chosen = ui.data(|data| data.get_temp(memory)).unwrap_or(suggested).min(tables.len() - 1);
    ui.horizontal_wrapped(|ui| {
        for (index, table) in tables.iter().enumerate() {
            let is_changed = table
                .keys
                .iter()
                .any(|key| session.tuning.changes().contains_key(&format!("{}.{}", table.path, key.name)));
            ui.selectable_value(&mut chosen, index, text(&table.name, 13.0, if is_changed { GOLD } else { CREAM }));
        }
    });
    ui.data_mut(|data| data.insert_temp(memory, chosen));
    chosen
}

/// A key's name, marked if it has been changed.
fn name_cell(ui: &mut Ui, session: &Session, path: &str, name: &str) -> egui::Response {
    let is_changed = session.tuning.changes().contains_key(path);
    ui.add(
        egui::Label::new(text(
            format!("{}{name}", if is_changed { "• " } else { "" }),
            13.0,
            if is_changed { GOLD } else { CREAM },
        ))
        .extend(),
    )
}

fn reset_cell(ui: &mut Ui, session: &mut Session, path: &str) {
    if ui
        .add_visible(session.tuning.changes().contains_key(path), egui::Button::new("↺").small())
        .on_hover_text("Back to the saved value")
        .clicked()
    {
        session.tune(path, None);
    }
    ui.end_row();
}

fn extends(ui: &mut Ui, session: &mut Session, table: &str) {
    if !table.starts_with("profiles.") {
        return;
    }
    let (path, level) = (format!("{table}.extends"), session.level().clone());
    name_cell(ui, session, &path, "extends").on_hover_text("The profile that this one starts from.");
    // Finding it means parsing the level, which is too slow for every frame.
    let memory = egui::Id::new((&path, std::sync::Arc::as_ptr(session.tuning.saved()) as usize));
    let written: Option<String> = ui
        .data_mut(|data| data.get_temp_mut_or_insert_with(memory, || written_value(&level.source.text, &path)).clone());
    let parent = session.tuning.changes().get(&path).cloned().or(written).unwrap_or_default();
    egui::ComboBox::from_id_salt(&path).selected_text(parent.trim_matches(['"', '\''])).show_ui(ui, |ui| {
        for (name, _) in level.setup.profiles.iter().filter(|other| table != format!("profiles.{}", key_step(&other.0)))
        {
            if ui.selectable_label(false, name).clicked() {
                session.tune(&path, Some(json!(name).to_string()));
            }
        }
    });
    reset_cell(ui, session, &path);
}

fn row(ui: &mut Ui, session: &mut Session, path: &str, key: &Key, mut value: Value, saved: Option<&Value>) {
    let range = matches!(key.kind, Kind::Number | Kind::Whole)
        .then(|| format!("\n{} to {} {}", key.range.start(), key.range.end(), key.unit));
    let was = saved.map_or(String::new(), |saved| format!("\nSaved: {saved}"));
    name_cell(ui, session, path, key.name).on_hover_text(format!("{}{}{was}", key.help, range.unwrap_or_default()));
    let before = value.clone();
    if let Kind::Tables(_) = key.kind {
        let Ok(mut urges) = Vec::<Urge>::read(&Node::parse_value(&as_toml(&value), &Span::default()), &key.range)
        else {
            return ui.end_row();
        };
        ui.vertical(|ui| super::behaviours::edit(ui, &mut urges, &session.level().names()));
        value = urges.show();
    } else {
        ui.horizontal(|ui| control(ui, path, key, &mut value, saved));
    }
    if value != before {
        session.tune(path, (Some(&value) != saved).then(|| as_toml(&value)));
    }
    reset_cell(ui, session, path);
}

fn as_toml(value: &Value) -> String {
    match toml::Value::try_from(value) {
        Ok(list) if value.get(0).is_some_and(Value::is_object) => list.to_string(),
        // JSON's numbers, strings and plain lists are TOML's too.
        _ => value.to_string(),
    }
}

fn control(ui: &mut Ui, path: &str, key: &Key, value: &mut Value, saved: Option<&Value>) {
    match (key.kind, &mut *value) {
        (_, Value::Bool(flag)) => drop(ui.checkbox(flag, "")),
        (Kind::Choice(words), Value::String(chosen)) => {
            egui::ComboBox::from_id_salt(path).selected_text(chosen.as_str()).show_ui(ui, |ui| {
                words.iter().for_each(|&word| drop(ui.selectable_value(chosen, word.to_owned(), word)));
            });
        }
        (Kind::Colour, Value::String(hex)) => {
            let [red, green, blue, _] = egui::Color32::from_hex(hex).unwrap_or_default().to_array();
            let mut picked = [red, green, blue];
            if ui.color_edit_button_srgb(&mut picked).changed() {
                *value = Field::show(&crate::keys::Colour(picked));
            }
        }
        (Kind::Pair, place) => pair(ui, place),
        (Kind::Pairs, Value::Array(places)) => {
            drop(ui.vertical(|ui| places.iter_mut().for_each(|place| drop(ui.horizontal(|ui| pair(ui, place))))))
        }
        (kind, Value::Number(number)) => {
            let (mut number, (low, high)) = (number.as_f64().unwrap_or_default(), key.range.clone().into_inner());
            // Ranges reach far beyond everyday values, so the slider spans three times the saved one. More can be typed.
            let usual = saved.and_then(Value::as_f64).filter(|&saved| saved > 0.0).map_or(10.0, |saved| 3.0 * saved);
            let slider =
                egui::Slider::new(&mut number, low..=usual.clamp(low, high)).clamping(egui::SliderClamping::Never);
            let slider = if kind == Kind::Whole { slider.step_by(1.0) } else { slider };
            if ui.add(slider.custom_formatter(|number, _| number.to_string()).custom_parser(finite)).changed() {
                let tidy: f64 = format!("{number:.4e}").parse().unwrap_or(number);
                *value = if kind == Kind::Whole {
                    json!(number.clamp(low, high) as u64)
                } else {
                    json!(tidy.clamp(low, high))
                };
            }
            ui.label(text(key.unit, 11.0, MUTED));
        }
        _ => {}
    }
}

/// A typed number. Anything else leaves the field as it was, `nan` and `inf` included.
pub(super) fn finite(typed: &str) -> Option<f64> {
    typed
        .split_whitespace()
        .collect::<String>()
        .replace('−', "-")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

fn pair(ui: &mut Ui, place: &mut Value) {
    for part in place.as_array_mut().into_iter().flatten() {
        let mut number = part.as_f64().unwrap_or_default();
        if ui.add(egui::DragValue::new(&mut number).speed(0.05).max_decimals(2).custom_parser(finite)).changed() {
            *part = json!((number * 100.0).round() / 100.0);
        }
    }
}
