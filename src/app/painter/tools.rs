//! From what the pointer does to an edit.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::{Item, Painter};
use crate::{
    level::{
        Level,
        draft::{Edit, flood, line, rectangle},
    },
    map::{Side, Tile, TileMap},
};

pub(super) const ARROWS: [Tile; 4] = [Tile::Eastbound, Tile::Southbound, Tile::Westbound, Tile::Northbound];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    Brush,
    Line,
    Rectangle,
    Fill,
    /// Says what something in a Tiled map stands for.
    Name,
    Put(Item),
    /// Adds to the picked thing's route, or sets its target.
    Route,
    Target,
}

/// What the tools for tiles paint with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Tile(Tile),
    /// One-way road that points the way in which it is drawn.
    Flow,
}

/// A press of the button, so far. Places are columns and rows.
#[derive(Clone, Debug)]
pub struct Gesture {
    pub from: Vec2,
    pub to: Vec2,
    /// Every tile that the pointer has been over, in order.
    trail: Vec<IVec2>,
    /// Whether Shift is down: a rectangle is filled or hollow against its habit, and nothing snaps.
    pub is_shifted: bool,
}

/// The tile of the map that is nearest to a place.
fn tile_near(place: Vec2, tiles: &TileMap) -> IVec2 {
    place.round().as_ivec2().min(tiles.size() - 1).max(IVec2::ZERO)
}

impl Tool {
    pub fn paints_tiles(self) -> bool {
        matches!(self, Tool::Brush | Tool::Line | Tool::Rectangle | Tool::Fill)
    }
}

impl Gesture {
    pub fn at(place: Vec2, tiles: &TileMap) -> Self {
        Self { from: place, to: place, trail: vec![tile_near(place, tiles)], is_shifted: false }
    }

    pub fn go_to(&mut self, place: Vec2, tiles: &TileMap) {
        let last = self.trail[self.trail.len() - 1];
        self.trail.extend(line(last, tile_near(place, tiles)).into_iter().skip(1));
        self.to = place;
    }
}

/// Arrows along a path. A path of one tile turns the arrow that is there.
fn flowing(path: &[IVec2], tiles: &TileMap) -> Vec<(IVec2, Tile)> {
    let arrow = |step: IVec2| ARROWS.into_iter().find(|arrow| arrow.arrow() == step).unwrap_or(ARROWS[0]);
    match *path {
        [.., before, last] => {
            let ahead = path.windows(2).map(|pair| (pair[0], arrow(pair[1] - pair[0])));
            // A ring keeps the arrow that it began with.
            ahead.chain((last != path[0]).then(|| (last, arrow(last - before)))).collect()
        }
        _ => path.iter().map(|&tile| (tile, arrow(tiles.get(tile).arrow().perp()))).collect(),
    }
}

/// The way round a rectangle that a roundabout goes.
fn ring(corner: IVec2, opposite: IVec2, drive_on: Side) -> Vec<IVec2> {
    let (first, last) = (corner.min(opposite), corner.max(opposite));
    if first.cmpeq(last).any() {
        return line(corner, opposite);
    }
    let mut corners = [first, first.with_y(last.y), last, last.with_y(first.y), first];
    if drive_on == Side::Left {
        corners.reverse();
    }
    let mut path: Vec<_> = corners.windows(2).flat_map(|side| line(side[0], side[1])).collect();
    path.dedup();
    path
}

impl Painter {
    /// The tiles that a gesture paints, and with what. Later ones lie on top.
    pub fn stroke(&self, gesture: &Gesture, level: &Level) -> Vec<(IVec2, Tile)> {
        let tiles = &level.setup.town.ground.tiles;
        let [from, to] = [gesture.from, gesture.to].map(|place| tile_near(place, tiles));
        let is_hollow = self.ink == Ink::Flow || (self.ink == Ink::Tile(Tile::Road)) != gesture.is_shifted;
        let path = match (self.tool, self.ink) {
            (Tool::Brush, _) => gesture.trail.clone(),
            (Tool::Line, _) => line(from, to),
            (Tool::Rectangle, Ink::Flow) => ring(from, to, level.setup.town.rules.drive_on),
            (Tool::Rectangle, Ink::Tile(_)) => rectangle(from, to, is_hollow),
            (Tool::Fill, Ink::Tile(_)) => flood(tiles, to),
            (Tool::Fill, Ink::Flow) => vec![to],
            _ => Vec::new(),
        };
        let inked = match self.ink {
            Ink::Tile(kind) => path.into_iter().map(|tile| (tile, kind)).collect(),
            Ink::Flow => flowing(&path, tiles),
        };
        if self.tool == Tool::Fill || self.tool == Tool::Rectangle && !is_hollow {
            return inked;
        }
        let width = i32::from(self.width);
        let nib = |(tile, kind): (IVec2, Tile)| {
            TileMap::between(tile - (width - 1) / 2, tile + width / 2).map(move |it| (it, kind))
        };
        inked.into_iter().flat_map(nib).filter(|(tile, _)| tiles.index(*tile).is_some()).collect()
    }

    /// What a finished gesture does to the level.
    pub fn edit_for(&self, gesture: &Gesture, level: &Level) -> Option<Edit> {
        match self.tool {
            Tool::Brush | Tool::Line | Tool::Rectangle | Tool::Fill => {
                let stroke = self.stroke(gesture, level);
                if let Ink::Tile(kind) = self.ink {
                    return Some(Edit::Paint(stroke.into_iter().map(|(tile, _)| tile).collect(), kind));
                }
                let last: BTreeMap<_, _> = stroke.into_iter().map(|(tile, kind)| (tile.to_array(), kind)).collect();
                let with = |arrow| last.iter().filter(|it| *it.1 == arrow).map(|it| IVec2::from(*it.0)).collect();
                Some(Edit::All(ARROWS.map(|arrow| Edit::Paint(with(arrow), arrow)).into()))
            }
            Tool::Move => self.moving(gesture, level),
            Tool::Put(item) => Some(item.put(gesture, level, self)),
            Tool::Route | Tool::Target => self.sending(gesture, level),
            Tool::Name => None,
        }
    }
}
