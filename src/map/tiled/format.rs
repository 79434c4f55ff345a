//! Tiled's files as they are written, under the names that its JSON format gives things.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, SeqAccess, Visitor},
};

/// Reads a map, tileset or template, in XML or JSON.
pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let parsed = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(text),
        false => serde_json::from_value(super::xml::as_json(text)?),
    };
    parsed.map_err(|error| error.to_string())
}

#[derive(Deserialize)]
pub(super) struct Map {
    pub orientation: String,
    pub width: i64,
    pub height: i64,
    pub tilewidth: f32,
    pub tileheight: f32,
    #[serde(default)]
    pub infinite: bool,
    pub backgroundcolor: Option<String>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub r#type: String,
    pub name: String,
    pub class: String,
    /// Only XML has this.
    pub line: Option<u32>,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: Option<String>,
    pub offsetx: f32,
    pub offsety: f32,
    pub width: i64,
    pub height: i64,
    pub encoding: String,
    pub compression: String,
    pub data: Data,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub draworder: String,
    pub image: String,
    pub transparentcolor: Option<String>,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: i64,
    pub height: i64,
    #[serde(default)]
    pub data: Data,
}

/// Tile numbers, in a list or encoded as text.
#[derive(Default)]
pub(super) struct Data {
    pub numbers: Vec<u32>,
    pub text: String,
}

// An untagged enum would first copy every number into a value eight times its size.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Data {
    type Value = Self;
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tile numbers, in a list or as text")
    }
    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self { text: text.to_owned(), ..self })
    }
    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(number) = list.next_element()? {
            self.numbers.push(number);
        }
        Ok(self)
    }
}

/// What is left out comes from the template.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub template: Option<String>,
    pub name: Option<String>,
    pub class: Option<String>,
    pub r#type: Option<String>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub visible: Option<bool>,
    pub gid: Option<u32>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
}

impl Object {
    pub fn over(self, template: Self) -> Self {
        Self {
            name: self.name.or(template.name),
            class: self.class.or(self.r#type).or(template.class).or(template.r#type),
            r#type: None,
            width: self.width.or(template.width),
            height: self.height.or(template.height),
            rotation: self.rotation.or(template.rotation),
            visible: self.visible.or(template.visible),
            point: self.point || template.point,
            ellipse: self.ellipse || template.ellipse,
            capsule: self.capsule || template.capsule,
            polygon: self.polygon.or(template.polygon),
            polyline: self.polyline.or(template.polyline),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl From<Point> for glam::Vec2 {
    fn from(Point { x, y }: Point) -> Self {
        Self { x, y }
    }
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub tilecount: Option<u32>,
    pub margin: u32,
    pub spacing: u32,
    pub image: String,
    pub transparentcolor: Option<String>,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub tiles: Tiles,
    pub wangsets: Vec<WangSet>,
    /// Terrains as they were until Tiled 1.5.
    pub terrains: Vec<Named>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of tiles")]
pub(super) enum Tiles {
    Listed(Vec<Tile>),
    /// JSON until Tiled 1.2.
    ById(BTreeMap<String, Tile>),
}

impl Default for Tiles {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl Tiles {
    pub fn into_list(self) -> Vec<Tile> {
        match self {
            Self::Listed(tiles) => tiles,
            Self::ById(tiles) => {
                tiles.into_iter().filter_map(|(id, tile)| Some(Tile { id: id.parse().ok()?, ..tile })).collect()
            }
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    pub class: Option<String>,
    pub r#type: Option<String>,
    pub image: String,
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    /// The old terrain at each corner, or -1.
    pub terrain: Vec<i64>,
    pub objectgroup: Layer,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WangSet {
    pub colors: Vec<Named>,
    pub wangtiles: Vec<WangTile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WangTile {
    pub tileid: u32,
    /// The colour, from 1, of the top edge, the top-right corner, and so on clockwise.
    pub wangid: Vec<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    pub name: String,
}
