//! One entry of a `behaviours` list.

use std::ops::RangeInclusive;

use crate::keys::{self, Field, Kind, Node, Report, Settings, Value, choice_field, settings};

/// The most entries in one list.
pub const MOST_URGES: usize = 32;

/// What an [`Urge`] makes a body do.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::EnumString,
    strum::Display,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub enum Verb {
    /// Cut someone off.
    Pursue,
    /// Run from someone.
    Flee,
    /// Keep a little way behind someone.
    Follow,
    /// Amble.
    #[default]
    Wander,
    /// Keep with others of its own name.
    Flock,
}
choice_field!(Verb);

impl Verb {
    /// Whether it acts on someone who has to be named.
    pub fn needs_whom(self) -> bool {
        matches!(self, Verb::Pursue | Verb::Flee | Verb::Follow)
    }
}

settings! {
    /// One entry of `behaviours`, in a profile or a crowd.
    #[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
    pub struct Urge {
        /// What it does.
        r#do: Verb;
        /// For pursue, flee and follow: a profile, a crowd's name or `player`. It means the nearest one in sight.
        whom: Option<String> = None;
        /// How far it looks for them, or for its flock. Without it, as far as it sees.
        within: Option<f32> = None, "m", 0.0..=10_000.0;
        /// How much it counts in the blend.
        weight: f32 = 1.0, "", 0.0..=100.0;
    }
}

impl Urge {
    /// Whether it makes a body go for the player.
    pub fn pursues_player(&self) -> bool {
        self.r#do == Verb::Pursue && self.whom.as_deref() == Some("player")
    }

    fn read(table: &Node) -> Result<Self, String> {
        if !matches!(table.value, Value::Table(_)) {
            return Err("it must be a table, such as { do = \"wander\" }".into());
        }
        let mut report = Report::default();
        let urge = keys::read::<Self>(table, &mut report);
        let Some(mut urge) = urge.filter(|_| report.faults.is_empty()) else {
            return Err(report.faults.into_iter().map(|fault| fault.message).next().unwrap_or_default());
        };
        urge.whom = urge.whom.map(|name| name.trim().to_lowercase());
        match (urge.r#do, &urge.whom) {
            (verb, None) if verb.needs_whom() => {
                Err(format!("`{verb}` needs `whom`: a profile, a crowd or \"player\""))
            }
            (verb, Some(_)) if !verb.needs_whom() => Err(format!("`{verb}` takes no `whom`")),
            _ => Ok(urge),
        }
    }
}

/// Names in `whom` are read in lower case.
impl Field for Vec<Urge> {
    const KIND: Kind = Kind::Tables(Urge::KEYS);

    fn read(node: &Node, _: &RangeInclusive<f64>) -> Result<Self, String> {
        let Value::List(tables) = &node.value else {
            return Err("must be a list, such as [{ do = \"flee\", whom = \"player\" }]".into());
        };
        if tables.len() > MOST_URGES {
            return Err(format!("can have at most {MOST_URGES} entries"));
        }
        tables
            .iter()
            .map(|table| Urge::read(table).map_err(|problem| format!("has a faulty entry: {problem}")))
            .collect()
    }

    fn show(&self) -> serde_json::Value {
        let table = |urge: &Urge| {
            let pairs = Urge::KEYS.iter().map(|key| key.name).zip(urge.values());
            pairs.filter(|(_, value)| !value.is_null()).collect::<serde_json::Value>()
        };
        self.iter().map(table).collect()
    }
}
