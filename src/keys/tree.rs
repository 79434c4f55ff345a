//! A TOML document in which every value knows its place, even after others are laid over it.

use indexmap::IndexMap;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Report, Span, slips};

/// A value and its place.
#[derive(Clone, Debug)]
pub struct Node {
    /// What was written.
    pub value: Value,
    /// Where.
    pub span: Span,
}

/// A TOML value.
#[derive(Clone, Debug)]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A number without a point.
    Whole(i128),
    /// Any other number.
    Number(f64),
    /// A string.
    Text(String),
    /// An array.
    List(Vec<Node>),
    /// A table, in file order.
    Table(IndexMap<String, Entry>),
}

/// A table's value, with the place of its key.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Where the key is.
    pub key_span: Span,
    /// Its value.
    pub node: Node,
}

impl Node {
    /// An empty table.
    pub fn table(span: Span) -> Self {
        Self { value: Value::Table(IndexMap::new()), span }
    }

    /// Parses a document. The first syntax error of each line goes to `report`.
    pub fn parse(name: &str, text: &str, report: &mut Report) -> Self {
        let source = report.add_source(name, text.into());
        let (table, mut errors) = DeTable::parse_recoverable(text);
        let (mut reported, early_end) = (0..0, errors.first().and_then(|_| slips::grass_ends_the_string(text)));
        if let Some(bytes) = early_end {
            // All else that seems wrong follows from it.
            errors.clear();
            report.error(&Span { source, bytes }, "grass is drawn with `\"`, so put the tiles between ''' and '''");
        }
        errors.sort_by_key(|error| error.span().map(|bytes| bytes.start));
        for error in errors {
            let bytes = error.span().unwrap_or(0..0);
            if !reported.contains(&bytes.start) {
                let start = text.floor_char_boundary(bytes.start);
                reported = start..text[start..].find('\n').map_or(text.len(), |at| start + at) + 1;
                let line = &text[text[..start].rfind('\n').map_or(0, |at| at + 1)..reported.end - 1];
                report.error(&Span { source, bytes }, slips::in_line(line).unwrap_or_else(|| error.message().into()));
            }
        }
        Self::convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &|bytes| Span { source, bytes })
    }

    /// Parses one value from a command line, where a word needs no quotes.
    pub fn parse_value(text: &str, span: &Span) -> Self {
        match DeValue::parse(text) {
            Ok(value) => Self::convert(&value, &|_| span.clone()),
            Err(_) => Self { value: Value::Text(text.to_owned()), span: span.clone() },
        }
    }

    fn convert(from: &Spanned<DeValue<'_>>, place: &impl Fn(std::ops::Range<usize>) -> Span) -> Self {
        let value = match from.get_ref() {
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Integer(whole) => {
                i128::from_str_radix(whole.as_str(), whole.radix()).map_or(Value::Number(f64::INFINITY), Value::Whole)
            }
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => Value::List(items.iter().map(|item| Self::convert(item, place)).collect()),
            DeValue::Table(table) => {
                let mut entries: IndexMap<_, _> = table
                    .iter()
                    .map(|(key, value)| {
                        (
                            key.get_ref().to_string(),
                            Entry { key_span: place(key.span()), node: Self::convert(value, place) },
                        )
                    })
                    .collect();
                entries.sort_by_cached_key(|_, entry| entry.key_span.bytes.start);
                Value::Table(entries)
            }
        };
        Self { value, span: place(from.span()) }
    }

    /// The value under a key of this table.
    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::Table(entries) => entries.get(key).map(|entry| &entry.node),
            _ => None,
        }
    }

    /// The place of a key's value, or of this table if it does not have the key.
    pub fn span_of(&self, key: &str) -> &Span {
        &self.get(key).unwrap_or(self).span
    }

    /// The keys and values of this table. Anything else is reported, and has none.
    pub fn entries(&self, report: &mut Report) -> impl Iterator<Item = (&String, &Entry)> + use<'_> {
        let Value::Table(entries) = &self.value else {
            report.error(&self.span, "expected a table here, with its name in single brackets");
            return None.into_iter().flatten();
        };
        Some(entries).into_iter().flatten()
    }

    /// The tables written as `[[key]]`.
    pub fn tables(&self, key: &str, report: &mut Report) -> &[Node] {
        match self.get(key) {
            Some(Node { value: Value::List(items), .. }) => return items,
            Some(other) => report.error(&other.span, format!("write `[[{key}]]`, with double brackets")),
            None => {}
        }
        &[]
    }

    /// Lays `other` over this: tables merge key by key, and anything else is replaced.
    pub fn merge(&mut self, other: Node) {
        match (&mut self.value, other.value) {
            (Value::Table(mine), Value::Table(theirs)) => {
                for (key, entry) in theirs {
                    match mine.iter_mut().find(|(name, _)| name.to_lowercase() == key.to_lowercase()) {
                        Some((_, existing)) => existing.node.merge(entry.node),
                        None => drop(mine.insert(key, entry)),
                    }
                }
                self.span = other.span;
            }
            (_, value) => *self = Node { value, span: other.span },
        }
    }

    /// Sets the value at a path such as `traffic`, `0`, `count`, making tables on the way.
    pub fn set(&mut self, path: &[&str], node: Node) -> Result<(), String> {
        let Some((&step, rest)) = path.split_first() else {
            *self = node;
            return Ok(());
        };
        let child = match &mut self.value {
            Value::Table(entries) => {
                let known = entries.keys().position(|key| key.to_lowercase() == step.to_lowercase());
                let fresh = || Entry { key_span: node.span.clone(), node: Node::table(node.span.clone()) };
                let at = known.unwrap_or_else(|| entries.insert_full(step.to_owned(), fresh()).0);
                &mut entries[at].node
            }
            Value::List(items) => {
                let count = items.len();
                let item = step.parse().ok().and_then(|at: usize| items.get_mut(at));
                item.ok_or_else(|| format!("there is no entry `{step}`: the level has {count}, numbered from 0"))?
            }
            _ => return Err(format!("`{step}` cannot be set, because what comes before it is not a table")),
        };
        child.set(rest, node)
    }
}
