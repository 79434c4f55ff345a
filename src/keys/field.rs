//! The types that a key can have.

use std::ops::RangeInclusive;

use glam::Vec2;
use serde_json::json;

use super::{Key, Node, Value, did_you_mean};

/// Places lie within this many tiles, and this many metres, of the origin.
pub const MAX_PLACE: f32 = 1e6;

/// What sort of value a key takes, for the schema, the reference and the tuning panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `true` or `false`.
    Flag,
    /// A whole number in the key's range.
    Whole,
    /// A number in the key's range.
    Number,
    /// Any text.
    Text,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A CSS colour.
    Colour,
    /// A compass word or degrees.
    Heading,
    /// Two numbers.
    Pair,
    /// A list of pairs.
    Pairs,
    /// A table whose values are text.
    Names,
    /// A list of tables, each with these keys.
    Tables(&'static [Key]),
}

/// A type that a key can have.
pub trait Field: Sized {
    /// Its sort.
    const KIND: Kind;
    /// Reads it. An error goes on from the key's name, as in "must be a number".
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String>;
    /// It as JSON; `null` if it is left out.
    fn show(&self) -> serde_json::Value;
}

fn number(node: &Node, range: &RangeInclusive<f64>) -> Result<f64, String> {
    let number = match node.value {
        Value::Whole(whole) => whole as f64,
        Value::Number(number) => number,
        Value::Text(_) => return Err("must be a number, without quotes or a unit".into()),
        _ => return Err("must be a number".into()),
    };
    if range.contains(&number) { Ok(number) } else { Err(format!("must be from {} to {}", range.start(), range.end())) }
}

fn pair(node: &Node, range: &RangeInclusive<f64>, form: &str) -> Result<Vec2, String> {
    match &node.value {
        Value::List(items) if items.len() == 2 => {
            Ok(Vec2::new(f32::read(&items[0], range)?, f32::read(&items[1], range)?))
        }
        _ => Err(format!("must be written as {form}")),
    }
}

impl Field for f32 {
    const KIND: Kind = Kind::Number;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        number(node, range).map(|number| number as f32)
    }
    fn show(&self) -> serde_json::Value {
        // Through its shortest text, so that 0.3 does not become 0.30000001192.
        json!(self.to_string().parse::<f64>().ok())
    }
}

impl Field for u64 {
    const KIND: Kind = Kind::Whole;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        match (number(node, range)?, &node.value) {
            (_, &Value::Whole(whole)) => u64::try_from(whole).map_err(|_| "is too large".into()),
            (number, _) if number.fract() == 0.0 => Ok(number as u64),
            _ => Err("must be a whole number".into()),
        }
    }
    fn show(&self) -> serde_json::Value {
        json!(self)
    }
}

impl Field for u32 {
    const KIND: Kind = Kind::Whole;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        u64::read(node, range).map(|whole| whole as u32)
    }
    fn show(&self) -> serde_json::Value {
        json!(self)
    }
}

impl Field for bool {
    const KIND: Kind = Kind::Flag;
    fn read(node: &Node, _: &RangeInclusive<f64>) -> Result<Self, String> {
        if let Value::Flag(flag) = node.value { Ok(flag) } else { Err("must be true or false, without quotes".into()) }
    }
    fn show(&self) -> serde_json::Value {
        json!(self)
    }
}

impl Field for String {
    const KIND: Kind = Kind::Text;
    fn read(node: &Node, _: &RangeInclusive<f64>) -> Result<Self, String> {
        if let Value::Text(text) = &node.value { Ok(text.clone()) } else { Err("must be text in quotes".into()) }
    }
    fn show(&self) -> serde_json::Value {
        json!(self)
    }
}

impl<T: Field> Field for Option<T> {
    const KIND: Kind = T::KIND;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        T::read(node, range).map(Some)
    }
    fn show(&self) -> serde_json::Value {
        self.as_ref().map(T::show).unwrap_or_default()
    }
}

/// A place in a level file: column and row, in tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place(pub Vec2);

impl Field for Place {
    const KIND: Kind = Kind::Pair;
    fn read(node: &Node, _: &RangeInclusive<f64>) -> Result<Self, String> {
        pair(node, &(-f64::from(MAX_PLACE)..=f64::from(MAX_PLACE)), "[column, row]").map(Self)
    }
    fn show(&self) -> serde_json::Value {
        json!([self.0.x.show(), self.0.y.show()])
    }
}

impl Field for Vec<Place> {
    const KIND: Kind = Kind::Pairs;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        match &node.value {
            Value::List(items) if items.iter().all(|item| matches!(item.value, Value::List(_))) => {
                items.iter().map(|item| Place::read(item, range)).collect()
            }
            _ => Err("must be a list of places, such as [[1, 2], [3, 4]]".into()),
        }
    }
    fn show(&self) -> serde_json::Value {
        self.iter().map(Place::show).collect()
    }
}

/// Metres along x and y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub Vec2);

impl Field for Size {
    const KIND: Kind = Kind::Pair;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        pair(node, range, "[along x, along y]").map(Self)
    }
    fn show(&self) -> serde_json::Value {
        Place(self.0).show()
    }
}

/// A direction, in degrees anticlockwise from east.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Heading(pub f32);

impl Heading {
    /// The words for 0, 90, 180 and 270 degrees.
    pub const WORDS: [&str; 4] = ["east", "north", "west", "south"];

    /// As a unit vector, exact for the four compass points.
    pub fn axis(self) -> Vec2 {
        let axis = Vec2::from_angle(self.0.to_radians());
        if self.0 % 90.0 == 0.0 { axis.round() + 0.0 } else { axis }
    }
}

impl Field for Heading {
    const KIND: Kind = Kind::Heading;
    fn read(node: &Node, _: &RangeInclusive<f64>) -> Result<Self, String> {
        let Value::Text(word) = &node.value else { return f32::read(node, &(-360.0..=360.0)).map(Self) };
        let quarter = Self::WORDS.iter().position(|known| known.eq_ignore_ascii_case(word.trim()));
        let unknown = || format!("is not a direction or a number of degrees; {}", did_you_mean(word, Self::WORDS));
        quarter.map(|quarter| Self(quarter as f32 * 90.0)).ok_or_else(unknown)
    }
    fn show(&self) -> serde_json::Value {
        self.0.show()
    }
}

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
pub struct Colour(pub [u8; 3]);

impl Field for Colour {
    const KIND: Kind = Kind::Colour;
    fn read(node: &Node, range: &RangeInclusive<f64>) -> Result<Self, String> {
        let colour = csscolorparser::parse(&String::read(node, range)?);
        let [red, green, blue, _] = colour.map_err(|_| "must be a colour, such as \"#e0a030\" or \"gold\"")?.to_rgba8();
        Ok(Self([red, green, blue]))
    }
    fn show(&self) -> serde_json::Value {
        let [red, green, blue] = self.0;
        json!(format!("#{red:02x}{green:02x}{blue:02x}"))
    }
}

/// Makes an enum with strum's `EnumString`, `Display` and `VariantNames` a [`Field`].
macro_rules! choice_field {
    ($choice:ty) => {
        impl $crate::keys::Field for $choice {
            const KIND: $crate::keys::Kind = $crate::keys::Kind::Choice(<Self as strum::VariantNames>::VARIANTS);
            fn read(node: &$crate::keys::Node, range: &std::ops::RangeInclusive<f64>) -> Result<Self, String> {
                let word = <String as $crate::keys::Field>::read(node, range)?;
                let known = <Self as strum::VariantNames>::VARIANTS.iter().copied();
                let unknown = |_| format!("cannot be `{word}`; {}", $crate::keys::did_you_mean(&word, known));
                word.trim().to_lowercase().parse().map_err(unknown)
            }
            fn show(&self) -> serde_json::Value {
                self.to_string().into()
            }
        }
    };
}
pub(crate) use choice_field;
