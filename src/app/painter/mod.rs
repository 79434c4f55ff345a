//! The town painter: its tools as plain data, the marks that it draws on the world, and its panel.
//!
//! What an edit does to the text is in [`crate::level::draft`], and how it reaches the running level in `session/painting.rs`.

mod fields;
mod kinds;
mod panel;
mod stage;
mod things;
mod tools;

pub use panel::panel;
pub use stage::{on_stage, press};
pub use things::Item;
pub use tools::{Gesture, Ink, Tool};

use glam::Vec2;

use crate::{
    keys::{Field, Node, Severity, Span},
    level::{
        Level,
        draft::{Draft, Fault, Pin, Thing},
    },
    map::{Tile, tiled::TileId},
};

pub struct Painter {
    pub is_open: bool,
    pub draft: Draft,
    /// The draft's tables, its places, and what is wrong with it.
    root: Node,
    pub pins: Vec<Pin>,
    pub faults: Vec<Fault>,
    pub tool: Tool,
    pub ink: Ink,
    /// Tiles across a stroke.
    width: u8,
    /// The column and row under the pointer.
    pub pointer: Option<Vec2>,
    /// While the button is down.
    pub gesture: Option<Gesture>,
    pub picked: Option<Pin>,
    /// In a Tiled map: the place whose layers are listed, and the tile to light up.
    pub probe: Option<Vec2>,
    pub lit_tile: Option<TileId>,
    /// Whether a Tiled map is tinted by what it stands for.
    pub shows_kinds: bool,
}

impl Painter {
    pub fn new(level: &Level) -> Self {
        Self {
            is_open: false,
            draft: Draft::new(&level.source.text),
            root: Node::table(Span::default()),
            pins: Vec::new(),
            faults: Vec::new(),
            tool: match (&level.chart.settings.tiles, &level.chart.tiled) {
                (Some(_), _) if level.is_blank() => Tool::Rectangle,
                (_, Some(_)) => Tool::Name,
                _ => Tool::Move,
            },
            ink: Ink::Tile(Tile::Road),
            width: 1,
            pointer: None,
            gesture: None,
            picked: None,
            probe: None,
            lit_tile: None,
            shows_kinds: true,
        }
    }

    /// Takes in the draft as it is now. `level` is what runs of it.
    pub fn refresh(&mut self, level: &Level, faults: Vec<Fault>) {
        (self.root, self.pins, self.faults) =
            (self.draft.root(), self.draft.pins(level.chart.tiled.as_deref()), faults);
        self.picked = self.picked.take().and_then(|old| self.pins.iter().find(|pin| pin.is(&old)).cloned());
        self.gesture = None;
        if self.picked.is_none() && matches!(self.tool, Tool::Route | Tool::Target) {
            self.tool = Tool::Move;
        }
    }

    pub fn first_error(&self) -> Option<&Fault> {
        self.faults.first().filter(|fault| fault.severity == Severity::Error)
    }

    fn table(&self, thing: Thing) -> Option<&Node> {
        Thing::all(&self.root, thing.table).get(thing.index.unwrap_or(0)).map(|found| found.1)
    }

    /// What a thing's table says under a key.
    pub fn value<T: Field>(&self, thing: Thing, key: &str) -> Option<T> {
        T::read(self.table(thing)?.get(key)?, &(f64::MIN..=f64::MAX)).ok()
    }

    pub fn pins_of<'a>(&'a self, thing: Thing, key: &'a str) -> impl Iterator<Item = &'a Pin> + Clone {
        self.pins.iter().filter(move |pin| pin.thing == thing && pin.key == key)
    }
}
