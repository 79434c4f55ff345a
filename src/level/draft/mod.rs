//! A level that is being painted: edits to its text, with undo and redo.
//!
//! The text is the only state, so every comment and every untouched byte stays, and undo covers everything.
//!
//! ```
//! use jaywalk::{IVec2, level::draft::{Draft, Edit, line}, map::Tile};
//! let mut draft = Draft::new("[map]\ntiles = '''\n,,,\n'''   # a lane\n");
//! draft.apply(&Edit::Paint(line(IVec2::ZERO, IVec2::X), Tile::Road))?;
//! assert_eq!(draft.text(), "[map]\ntiles = '''\n..,\n'''   # a lane\n");
//! # Ok::<(), String>(())
//! ```

mod canvas;
mod pins;
mod review;
mod strokes;

pub use pins::{Pin, Thing};
pub use review::{Fault, Review};
pub use strokes::{flood, line, rectangle};

use std::collections::VecDeque;

use glam::{IVec2, Vec2};

use super::edit;
use crate::map::Tile;

/// Bytes of earlier texts that are kept for undo.
const HISTORY_BYTES: usize = 256 << 20;

/// One step of undo. Places are columns and rows, and values are TOML.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives these tiles of a text map a kind.
    Paint(Vec<IVec2>, Tile),
    /// Adds so many columns or rows of grass on the side that the step points to. Every place keeps to its tile.
    Grow(IVec2, u32),
    /// Puts a pin somewhere else.
    Move(Pin, Vec2),
    /// Takes a pin out of its list, or its whole thing out of the level if that cannot do without it.
    Delete(Pin),
    /// Adds a table with these keys and values to the list of that name.
    Add(&'static str, Vec<(&'static str, String)>),
    /// Adds a place to the end of the list at a path.
    Extend(Vec<String>, Vec2),
    /// Sets the value at a path, or with `None` removes it.
    Set(Vec<String>, Option<String>),
    /// Does all of these.
    All(Vec<Edit>),
    /// Takes this text in place of the level's.
    Rewrite(String),
}

#[derive(Clone, Debug)]
struct Version {
    text: String,
    /// Columns and rows that have been added to the left and above.
    shift: IVec2,
}

/// A level's text, and what it was before.
#[derive(Clone, Debug)]
pub struct Draft {
    now: Version,
    past: VecDeque<Version>,
    undone: Vec<Version>,
}

/// A number as a level file would have it: to a thousandth, and no longer than it needs to be.
pub fn written(number: f32) -> String {
    ((f64::from(number) * 1000.0).round() / 1000.0 + 0.0).to_string()
}

/// The same for a place or a size.
pub fn written_pair(pair: Vec2) -> String {
    format!("[{}, {}]", written(pair.x), written(pair.y))
}

impl Version {
    fn after(self, change: &Edit) -> Result<Self, String> {
        let old = &self.text;
        let text = match change {
            Edit::Paint(tiles, kind) => canvas::painted(old, tiles, *kind)?,
            &Edit::Grow(side, count) => {
                let shift = (-side).max(IVec2::ZERO) * count as i32;
                return Ok(Self {
                    text: pins::shifted(&canvas::grown(old, side, count)?, shift),
                    shift: self.shift + shift,
                });
            }
            Edit::Move(pin, place) => pin.moved(old, *place)?,
            Edit::Delete(pin) => pin.deleted(old)?,
            Edit::Add(list, keys) => edit::with_table(old, list, keys)?,
            Edit::Extend(path, place) => edit::with_item(old, path, &written_pair(*place))?,
            Edit::Set(path, Some(value)) => edit::with_value(old, path, value)?,
            Edit::Set(path, None) => edit::without(old, path)?,
            Edit::All(changes) => return changes.iter().try_fold(self, Self::after),
            Edit::Rewrite(text) => text.clone(),
        };
        Ok(Self { text, ..self })
    }
}

impl Draft {
    /// Starts on a level's text.
    pub fn new(text: &str) -> Self {
        Self { now: Version { text: text.to_owned(), shift: IVec2::ZERO }, past: VecDeque::new(), undone: Vec::new() }
    }

    /// The text as it is now.
    pub fn text(&self) -> &str {
        &self.now.text
    }

    /// By how many columns and rows growing the map has moved everything.
    pub fn shift(&self) -> IVec2 {
        self.now.shift
    }

    /// Makes an edit, or says why not and changes nothing. One that changes nothing leaves nothing to undo.
    pub fn apply(&mut self, change: &Edit) -> Result<(), String> {
        let next = self.now.clone().after(change)?;
        if next.text != self.now.text {
            self.undone.clear();
            self.past.push_back(std::mem::replace(&mut self.now, next));
            while self.past.iter().map(|version| version.text.len()).sum::<usize>() > HISTORY_BYTES {
                self.past.pop_front();
            }
        }
        Ok(())
    }

    /// Whether there is something to undo.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is something to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Takes back the last edit.
    pub fn undo(&mut self) {
        if let Some(version) = self.past.pop_back() {
            self.undone.push(std::mem::replace(&mut self.now, version));
        }
    }

    /// Makes the last edit that was taken back again.
    pub fn redo(&mut self) {
        if let Some(version) = self.undone.pop() {
            self.past.push_back(std::mem::replace(&mut self.now, version));
        }
    }
}
