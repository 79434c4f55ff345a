//! The JSON Schema and the reference page, both made from the keys' declarations.

use std::fmt::Write;

use serde_json::{Value, json};

use super::Header;
use crate::{
    drivers::Profile,
    games::{
        Medals,
        biscuits::BiscuitRules,
        slimes::{MeadowSettings, SlimeKind, SwordsmanSettings, TowerSettings, WorkerSettings},
    },
    keys::{Heading, Key, Kind, Settings},
    map::{MapSettings, ObstacleSettings},
    roads::LightSettings,
    sim::{CarSettings, CrowdSettings, PedestrianSettings, PlayerSettings, TrafficSettings},
    urges::Urge,
};

const EXTENDS_HELP: &str = "The profile that this one starts from, as the level has it.";

fn key_schema(key: &Key, default: Value) -> Value {
    let (low, high) = (key.range.start(), key.range.end());
    let pair = json!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2});
    // A place can be the name of an object in a Tiled map.
    let place = json!({"anyOf": [pair, {"type": "string"}]});
    let mut schema = match key.kind {
        Kind::Flag => json!({"type": "boolean"}),
        Kind::Whole => json!({"type": "integer", "minimum": low, "maximum": high}),
        Kind::Number => json!({"type": "number", "minimum": low, "maximum": high}),
        Kind::Text | Kind::Colour => json!({"type": "string"}),
        Kind::Choice(words) => json!({"enum": words}),
        Kind::Heading => json!({"anyOf": [{"enum": Heading::WORDS}, {"type": "number"}]}),
        Kind::Pair if key.unit.is_empty() => place,
        Kind::Pair => pair,
        Kind::Pairs => json!({"type": ["array", "string"], "items": place}),
        Kind::Names => json!({"type": "object", "additionalProperties": {"type": "string"}}),
        Kind::Tables(keys) => {
            json!({"type": "array", "items": object(keys, vec![Value::Null; keys.len()], Value::Null)})
        }
    };
    schema["description"] =
        if key.unit.is_empty() { key.help.into() } else { format!("{} ({})", key.help, key.unit).into() };
    if !key.required && !default.is_null() {
        schema["default"] = default;
    }
    schema
}

fn table<T: Settings>(others: Value) -> Value {
    object(T::KEYS, T::default().values(), others)
}

fn object(keys: &[Key], defaults: Vec<Value>, others: Value) -> Value {
    let mut properties: serde_json::Map<_, _> =
        keys.iter().zip(defaults).map(|(key, default)| (key.name.into(), key_schema(key, default))).collect();
    properties.extend(others.as_object().cloned().unwrap_or_default());
    let required: Vec<_> = keys.iter().filter(|key| key.required).map(|key| key.name).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The JSON Schema of a level file, which gives editors completion and help.
pub fn json_schema() -> Value {
    let list = |items: Value| json!({"type": "array", "items": items});
    let named = |each: Value| json!({"type": "object", "additionalProperties": each});
    let mut schema = table::<Header>(json!({
        "map": table::<MapSettings>(Value::Null),
        "lights": list(table::<LightSettings>(Value::Null)),
        "profiles": named(table::<Profile>(json!({"extends": {"type": "string", "description": EXTENDS_HELP}}))),
        "traffic": list(table::<TrafficSettings>(Value::Null)),
        "car": list(table::<CarSettings>(Value::Null)),
        "obstacle": list(table::<ObstacleSettings>(Value::Null)),
        "player": table::<PlayerSettings>(Value::Null),
        "crowd": list(table::<CrowdSettings>(Value::Null)),
        "pedestrians": list(table::<PedestrianSettings>(Value::Null)),
        "biscuits": table::<BiscuitRules>(Value::Null),
        "medals": table::<Medals>(Value::Null),
        "slimes": table::<MeadowSettings>(json!({
            "towers": table::<TowerSettings>(Value::Null),
            "worker": table::<WorkerSettings>(Value::Null),
            "swordsman": table::<SwordsmanSettings>(Value::Null),
            "kinds": named(table::<SlimeKind>(Value::Null)),
        })),
    }));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Jaywalk level".into();
    schema
}

/// Adds a table of keys, with one column of values for each of `columns`.
fn section<T: Settings>(page: &mut String, title: &str, columns: &[(&str, T)]) {
    let (names, values): (Vec<_>, Vec<_>) = columns.iter().map(|(name, settings)| (*name, settings.values())).unzip();
    let _ = writeln!(
        page,
        "\n## {title}\n\n| key | {} | takes | what it does |\n|---|{}---|---|",
        names.join(" | "),
        "---|".repeat(names.len())
    );
    for (index, key) in T::KEYS.iter().enumerate() {
        let show = |values: &Vec<Value>| match &values[index] {
            _ if key.required => "required".into(),
            Value::Null => String::new(),
            value => format!("`{value}`"),
        };
        let range = format!("{} to {} {}", key.range.start(), key.range.end(), key.unit);
        let takes = match key.kind {
            Kind::Flag => "true, false".into(),
            Kind::Whole if *key.range.end() > 1e18 => "a whole number".into(),
            Kind::Whole | Kind::Number => range,
            Kind::Text => "text".into(),
            Kind::Choice(words) => words.join(", "),
            Kind::Colour => "a colour".into(),
            Kind::Heading => "a heading".into(),
            Kind::Pair if key.unit.is_empty() => "a place".into(),
            Kind::Pair => format!("two of {range}"),
            Kind::Pairs => "places".into(),
            Kind::Names => "a table".into(),
            Kind::Tables(_) => "a list of tables".into(),
        };
        let _ = writeln!(
            page,
            "| `{}` | {} | {} | {} |",
            key.name,
            values.iter().map(show).collect::<Vec<_>>().join(" | "),
            takes.trim(),
            key.help
        );
    }
}

/// Every level key, as Markdown.
pub fn reference_page() -> String {
    fn plain<T: Settings>(page: &mut String, title: &str) {
        section(page, title, &[("default", T::default())]);
    }
    let mut page = String::from(
        "# Level keys\n\nMade by `jaywalk schema --markdown`. [Level files](levels.md) explains how they fit together.\n",
    );
    plain::<Header>(&mut page, "At the top");
    plain::<MapSettings>(&mut page, "`[map]`");
    plain::<LightSettings>(&mut page, "`[[lights]]`");
    section(&mut page, "`[profiles.NAME]`", &Profile::built_in());
    let _ = writeln!(page, "| `extends` | | | | | a name | {EXTENDS_HELP} |");
    plain::<TrafficSettings>(&mut page, "`[[traffic]]`");
    plain::<CarSettings>(&mut page, "`[[car]]`");
    plain::<ObstacleSettings>(&mut page, "`[[obstacle]]`");
    plain::<PlayerSettings>(&mut page, "`[player]`");
    plain::<CrowdSettings>(&mut page, "`[[crowd]]`");
    plain::<PedestrianSettings>(&mut page, "`[[pedestrians]]`");
    plain::<Urge>(&mut page, "An entry of `behaviours`");
    plain::<BiscuitRules>(&mut page, "`[biscuits]`");
    plain::<MeadowSettings>(&mut page, "`[slimes]`");
    plain::<TowerSettings>(&mut page, "`[slimes.towers]`");
    plain::<WorkerSettings>(&mut page, "`[slimes.worker]`");
    plain::<SwordsmanSettings>(&mut page, "`[slimes.swordsman]`");
    plain::<SlimeKind>(&mut page, "`[slimes.kinds.NAME]`");
    plain::<Medals>(&mut page, "`[medals]`");
    page
}
