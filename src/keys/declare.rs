//! Declaring a table of keys, and reading one.

use std::ops::RangeInclusive;

use super::{Kind, Node, Report, Span, Value, did_you_mean};

/// All that is known about one key.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// As written in a level file.
    pub name: &'static str,
    /// One line on what it does.
    pub help: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// Its unit, if it has one.
    pub unit: &'static str,
    /// The numbers that it accepts.
    pub range: RangeInclusive<f64>,
    /// Whether it has no default.
    pub required: bool,
}

/// The heading of keys that a running round cannot take on.
pub const RESTARTING: &str = "These restart the level";

/// A struct whose fields are the keys of one table in a level file.
pub trait Settings: Default {
    /// Its keys, in the order of their declaration.
    const KEYS: &'static [Key];
    /// The names of its keys under headings, the most used first. Not every key need have one.
    const TOPICS: &'static [(&'static str, &'static [&'static str])] = &[];
    /// Sets one of [`KEYS`](Self::KEYS).
    fn set(&mut self, key: &Key, node: &Node) -> Result<(), String>;
    /// The values of [`KEYS`](Self::KEYS), in the same order.
    fn values(&self) -> Vec<serde_json::Value>;
}

/// Declares a [`Settings`] struct. Each field reads
/// `/// help` then `name: Type = default, "unit", low..=high;`. Unit and range are optional, and
/// a field without a default is required. After the struct may come
/// `topics { "heading" => name, name; }`, which groups the keys in the tuning panel.
macro_rules! settings {
    (
        $(#[$about:meta])*
        pub struct $table:ident {
            $( #[doc = $help:literal] $name:ident: $type:ty $(= $default:expr)? $(, $unit:literal, $range:expr)?; )*
        }
        $( topics { $( $heading:expr => $($member:ident),+; )+ } )?
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $table {
            $( #[doc = $help] $(#[doc = concat!("Unit: ", $unit, ".")])? pub $name: $type, )*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $( $name: $crate::keys::settings!(@first $($default,)? Default::default(),), )* }
            }
        }

        impl $crate::keys::Settings for $table {
            const KEYS: &'static [$crate::keys::Key] = &[$( $crate::keys::Key {
                name: $crate::keys::unraw(stringify!($name)),
                help: $help.trim_ascii(),
                kind: <$type as $crate::keys::Field>::KIND,
                unit: $crate::keys::settings!(@first $($unit,)? "",),
                range: $crate::keys::settings!(@first $($range,)? 0.0..=0.0,),
                required: stringify!($($default)?).is_empty(),
            }, )*];

            $( const TOPICS: &'static [(&'static str, &'static [&'static str])] = {
                // A name that is no key does not compile.
                $($( let _ = std::mem::offset_of!($table, $member); )+)+
                &[$( ($heading, &[$( $crate::keys::unraw(stringify!($member)) ),+]), )+]
            }; )?

            fn set(&mut self, key: &$crate::keys::Key, node: &$crate::keys::Node) -> Result<(), String> {
                $( if key.name == $crate::keys::unraw(stringify!($name)) {
                    self.$name = $crate::keys::Field::read(node, &key.range)?;
                } )*
                Ok(())
            }

            fn values(&self) -> Vec<serde_json::Value> {
                vec![$( $crate::keys::Field::show(&self.$name), )*]
            }
        }
    };
    (@first $first:expr, $($rest:expr,)*) => { $first };
}
pub(crate) use settings;

/// The key for a field name: `loop` has to be written `r#loop` in Rust.
pub(crate) const fn unraw(name: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

/// The numbers that the key `name` of `T` accepts.
pub(crate) fn range_of<T: Settings>(name: &str) -> RangeInclusive<f32> {
    let key = T::KEYS.iter().find(|key| key.name == name);
    key.map_or(0.0..=0.0, |key| *key.range.start() as f32..=*key.range.end() as f32)
}

/// Reads a table over its defaults. It is `None` if a key without a default is missing or wrong.
pub fn read<T: Settings>(table: &Node, report: &mut Report) -> Option<T> {
    let mut settings = T::default();
    read_over(&mut settings, table, &[], report).then_some(settings)
}

/// Reads a table over `settings`, leaving the keys in `others` to the caller, and says whether
/// all required keys were read.
pub fn read_over<T: Settings>(settings: &mut T, table: &Node, others: &[&str], report: &mut Report) -> bool {
    let mut complete = matches!(table.value, Value::Table(_));
    for (name, entry) in table.entries(report).filter(|(name, _)| !others.contains(&name.as_str())) {
        let Some(key) = T::KEYS.iter().find(|key| key.name == name) else {
            let known = T::KEYS.iter().map(|key| key.name).chain(others.iter().copied());
            report.error(&entry.key_span, format!("unknown key `{name}`; {}", did_you_mean(name, known)));
            continue;
        };
        if let Err(problem) = settings.set(key, &entry.node) {
            let unit = if key.unit.is_empty() { String::new() } else { format!(" ({})", key.unit) };
            let span = faulty_table::<T>(key, &entry.node).unwrap_or(&entry.node.span);
            report.error(span, format!("`{name}` {problem}{unit}"));
            complete &= !key.required;
        }
    }
    let is_table = matches!(table.value, Value::Table(_));
    for key in T::KEYS.iter().filter(|key| is_table && key.required && table.get(key.name).is_none()) {
        report.error(&table.span, format!("`{}` is missing. {}", key.name, key.help));
        complete = false;
    }
    complete
}

/// The place of the first entry that is wrong by itself, in a list of tables.
fn faulty_table<'a, T: Settings>(key: &Key, list: &'a Node) -> Option<&'a Span> {
    let (Kind::Tables(_), Value::List(tables)) = (key.kind, &list.value) else { return None };
    let alone = |table: &Node| Node { value: Value::List(vec![table.clone()]), span: table.span.clone() };
    tables.iter().find(|table| T::default().set(key, &alone(table)).is_err()).map(|table| &table.span)
}
