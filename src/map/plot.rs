//! Ground that is being laid out from boxes and free shapes.
//!
//! Positions are in squares: x to the right and y down, from the top-left corner of the map.

use std::collections::HashSet;

use glam::{Affine2, IVec2, Vec2};

use super::{
    Tile, TileMap,
    outline::{Outline, TOLERANCE, bounds, crossings, edges},
};
use crate::{keys::MAX_PLACE, steering::Shape};

/// Limits on one map: solid pieces, corners of one shape, and the squares and pairs of corners gone over in all.
const MOST_SOLIDS: usize = 500_000;
const MOST_CORNERS: usize = 5000;
const MOST_WORK: u64 = 400_000_000;
/// Squares by which an edge has to enter a square to cut it.
const GRAZE: f32 = 1e-3;
/// Squares to which an outline is lined. Whatever lies deeper is in a square that it covers whole.
const LINING: f32 = 1.5;

pub(super) struct Plot {
    tiles: TileMap,
    solids: Vec<Shape>,
    work: u64,
    stray_road: Option<IVec2>,
}

/// The first and last square whose centres lie from `low` up to `high`.
fn centres_within(low: Vec2, high: Vec2) -> (IVec2, IVec2) {
    ((low - 0.5).ceil().as_ivec2(), (high - 1.5).ceil().as_ivec2())
}

impl Plot {
    /// All grass.
    pub fn new(size: IVec2, tile_size: f32) -> Self {
        let tiles = TileMap::new(size.x as usize, vec![Tile::Grass; size.element_product() as usize], tile_size);
        Self { tiles, solids: Vec::new(), work: 0, stray_road: None }
    }

    pub fn finish(self) -> (TileMap, Vec<Shape>) {
        (self.tiles, self.solids)
    }

    /// A square of road that fell above the map or to its left.
    pub fn stray_road(&self) -> Option<IVec2> {
        self.stray_road
    }

    fn spend(&mut self, work: usize) -> Result<(), String> {
        self.work += work as u64;
        if self.work > MOST_WORK { Err("the map has too many large tiles and detailed shapes".into()) } else { Ok(()) }
    }

    /// Those of the squares from `first` to `last` that are on the map.
    fn squares(&mut self, first: IVec2, last: IVec2) -> Result<impl Iterator<Item = IVec2> + use<>, String> {
        let (first, last) =
            (first.clamp(IVec2::ZERO, self.tiles.size()), last.clamp(IVec2::NEG_ONE, self.tiles.size() - 1));
        self.spend((last - first + 1).max(IVec2::ONE).element_product() as usize)?;
        Ok(TileMap::between(first, last))
    }

    /// Gives `kind` to the squares whose centres are in the box between two corners, or else to the one under its middle.
    pub fn cover(&mut self, corner: Vec2, opposite: Vec2, kind: Tile) -> Result<(), String> {
        let (first, last) = centres_within(corner.min(opposite), corner.max(opposite));
        let middle = corner.midpoint(opposite).floor().as_ivec2();
        let (first, last) =
            (IVec2::select(first.cmpgt(last), middle, first), IVec2::select(first.cmpgt(last), middle, last));
        self.stray_road = self.stray_road.or((kind.is_road() && last.min_element() < 0).then_some(last));
        self.squares(first, last)?.for_each(|square| self.tiles.set(square, kind));
        Ok(())
    }

    /// Makes an outline solid if `kind` is building, and otherwise gives that kind to the squares under it.
    pub fn lay(&mut self, outline: &Outline, kind: Tile) -> Result<(), String> {
        let tile_size = self.tiles.tile_size();
        let points = outline.points(TOLERANCE / tile_size);
        if points.len() > MOST_CORNERS {
            return Err(format!("a shape has {} corners; the most is {MOST_CORNERS}", points.len()));
        }
        if !points.iter().all(|point| point.abs().cmplt(Vec2::splat(MAX_PLACE.min(MAX_PLACE / tile_size))).all()) {
            return Err(format!("a shape reaches over {MAX_PLACE} tiles or metres from the origin"));
        }
        let is_line = matches!(outline, Outline::Line(_));
        self.spend(if is_line { 0 } else { points.len().pow(2) })?;
        let inside = if is_line { Vec::new() } else { self.inside(&points)? };
        let mut cut = HashSet::new();
        for (from, to) in edges(&points).take(points.len().saturating_sub(usize::from(is_line))) {
            // A line along the grid passes through no square, and is given those on one side.
            let nudge = if is_line { Vec2::new(3.0, 7.0) * GRAZE } else { Vec2::ZERO };
            self.cross(from + nudge, to + nudge, &mut cut)?;
        }
        if kind != Tile::Building {
            inside
                .into_iter()
                .chain(cut.into_iter().filter(|_| is_line))
                .for_each(|square| self.tiles.set(square, kind));
            return Ok(());
        }
        let in_metres = outline.moved(self.tiles.squares_to_metres());
        let is_in_pieces = in_metres.as_shape().is_none();
        for square in inside {
            if !cut.contains(&square) {
                self.tiles.set(square, Tile::Building);
            } else if is_in_pieces && self.tiles.get(square).is_road() {
                // Streets go round one large obstacle by themselves, but not round many small ones.
                self.tiles.set(square, Tile::Pavement);
            }
        }
        if !cut.is_empty() {
            self.solids.extend(in_metres.solids(LINING * tile_size));
        }
        if self.solids.len() > MOST_SOLIDS {
            return Err(format!("it takes the map over its limit of {MOST_SOLIDS} solid pieces"));
        }
        Ok(())
    }

    /// The squares whose centres are in a polygon.
    fn inside(&mut self, corners: &[Vec2]) -> Result<Vec<IVec2>, String> {
        let ((low, high), mut inside) = (bounds(corners), Vec::new());
        let (first, last) = centres_within(low, high);
        for row in first.y.max(0)..=last.y.min(self.tiles.size().y - 1) {
            self.spend(corners.len())?;
            let mut crossings: Vec<_> = crossings(corners, row as f32 + 0.5).collect();
            crossings.sort_by(f32::total_cmp);
            for &[left, right] in crossings.as_chunks().0 {
                let (first, last) = centres_within(Vec2::splat(left), Vec2::splat(right));
                inside.extend(self.squares(first.with_y(row), last.with_y(row))?);
            }
        }
        Ok(inside)
    }

    /// Adds the squares that a straight line passes through to `cut`.
    fn cross(&mut self, from: Vec2, to: Vec2, cut: &mut HashSet<IVec2>) -> Result<(), String> {
        let entered = |a: f32, b: f32| ((a.min(b) + GRAZE).floor() as i32, (a.max(b) - GRAZE).floor() as i32);
        let (top, bottom) = entered(from.y, to.y);
        for row in top.max(0)..=bottom.min(self.tiles.size().y - 1) {
            let x_at = |y: i32| from.x + (to.x - from.x) * ((y as f32 - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
            let (left, right) = if top == bottom { entered(from.x, to.x) } else { entered(x_at(row), x_at(row + 1)) };
            cut.extend(self.squares(IVec2::new(left, row), IVec2::new(right, row))?);
        }
        Ok(())
    }
}

impl TileMap {
    /// From squares, which count right and down from the map's top-left corner, to metres.
    pub fn squares_to_metres(&self) -> Affine2 {
        let scale = Vec2::new(1.0, -1.0) * self.tile_size();
        Affine2::from_scale_angle_translation(scale, 0.0, scale / -2.0)
    }
}
