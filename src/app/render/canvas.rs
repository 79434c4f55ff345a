//! Shapes and pictures in metres, written down as quads for the shader.

use glam::Vec2;

use super::{Art, Sprite};
use crate::{app::camera::View, keys::Colour, steering::Shape};

pub(super) const QUAD_BYTES: usize = 32;

// The forms that `quads.wgsl` knows.
pub(super) const FLAT: u32 = 0;
const BOX: u32 = 1;
pub(super) const DISC: u32 = 2;
pub(super) const WEDGE: u32 = 3;
pub(super) const FIRST_ART: u32 = 4;
const FIRST_SPRITE: u32 = 0x1_0000;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint(pub [u8; 4]);

/// The opaque paint `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Paint {
    Paint(((hex << 8) | 0xff).to_be_bytes())
}

impl Paint {
    pub const WHITE: Self = rgb(0xffffff);
    pub const SHADOW: Self = rgb(0x0c1024).faded(0.42);

    /// The same with its opacity multiplied by `share`.
    pub const fn faded(mut self, share: f32) -> Self {
        self.0[3] = (self.0[3] as f32 * share) as u8;
        self
    }

    /// The paint that is `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|at| {
            (f32::from(self.0[at]) + (f32::from(other.0[at]) - f32::from(self.0[at])) * share.clamp(0.0, 1.0)) as u8
        }))
    }
}

impl From<Colour> for Paint {
    #[inline]
    fn from(Colour([red, green, blue]): Colour) -> Self {
        Self([red, green, blue, 255])
    }
}

/// Draws into one view. Later things lie on top.
pub struct Canvas<'a> {
    pub view: View,
    quads: &'a mut Vec<[u8; QUAD_BYTES]>,
    clip: u32,
}

impl<'a> Canvas<'a> {
    pub fn new(view: View, quads: &'a mut Vec<[u8; QUAD_BYTES]>) -> Self {
        Self { view, quads, clip: view.rect.left() as u32 | (view.rect.right().ceil() as u32) << 16 }
    }

    #[inline]
    fn quad(&mut self, form: u32, centre: Vec2, axis: Vec2, half: Vec2, paint: Paint) {
        let (point, half) = (self.view.to_screen(centre), half * self.view.scale);
        let [x, y, along_x, along_y, across] =
            [point.x, point.y, axis.x * half.x, -axis.y * half.x, half.y].map(f32::to_le_bytes);
        let words = [x, y, along_x, along_y, across, paint.0, form.to_le_bytes(), self.clip.to_le_bytes()];
        self.quads.extend(words.as_flattened().first_chunk().copied());
    }

    /// Metres that look as wide as `points` on screen.
    pub fn points(&self, points: f32) -> f32 {
        points / self.view.scale
    }

    /// A rectangle with hard edges, so that it meets its neighbours without a seam.
    pub fn tile(&mut self, shape: &Shape, paint: Paint) {
        self.quad(FLAT, shape.centre, shape.axis, shape.half + self.points(0.05), paint);
    }

    #[inline]
    pub fn fill(&mut self, shape: &Shape, paint: Paint) {
        self.quad(if shape.round { DISC } else { BOX }, shape.centre, shape.axis, shape.half, paint);
    }

    #[inline]
    pub fn disc(&mut self, centre: Vec2, radius: f32, paint: Paint) {
        self.quad(DISC, centre, Vec2::X, Vec2::splat(radius), paint);
    }

    /// A picture stretched over `shape`, with its right-hand side forwards.
    #[inline]
    pub fn picture(&mut self, art: Art, shape: &Shape, paint: Paint) {
        self.quad(FIRST_ART + art as u32, shape.centre, shape.axis, shape.half, paint);
    }

    /// One of the level's own pictures, multiplied by `tint`. It meets its neighbours without a seam.
    #[inline]
    pub fn sprite(&mut self, Sprite(index): Sprite, shape: &Shape, tint: Paint) {
        self.quad(
            FIRST_SPRITE + index,
            shape.centre,
            shape.axis,
            shape.half + shape.half.signum() * self.points(0.02),
            tint,
        );
    }

    /// An upright, square picture.
    pub fn icon(&mut self, art: Art, centre: Vec2, radius: f32, paint: Paint) {
        self.picture(art, &Shape::circle(centre, radius), paint);
    }

    /// A triangle from `tip` to the middle of its base, `half_width` to each side of that.
    pub fn wedge(&mut self, tip: Vec2, base: Vec2, half_width: f32, paint: Paint) {
        let (axis, length) = (base - tip).normalize_and_length();
        self.quad(WEDGE, tip.midpoint(base), axis, Vec2::new(length / 2.0, half_width), paint);
    }

    /// A line `width` metres wide.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, paint: Paint) {
        let (axis, length) = (to - from).normalize_and_length();
        if length > 0.0 && self.view.shows(from, length + width) {
            self.quad(BOX, from.midpoint(to), axis, Vec2::new(length, width) / 2.0, paint);
        }
    }

    pub fn path(&mut self, points: &[Vec2], width: f32, paint: Paint) {
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1], width, paint));
    }

    /// Part of a circle, from `start` radians through `sweep`.
    pub fn arc(&mut self, circle: &Shape, start: f32, sweep: f32, width: f32, paint: Paint) {
        let pieces = (sweep.abs() * (circle.half.x * self.view.scale).sqrt()).clamp(3.0, 96.0) as u8;
        let at = |piece: u8| {
            circle.centre + Vec2::from_angle(start + sweep * f32::from(piece) / f32::from(pieces)) * circle.half.x
        };
        (0..pieces).for_each(|piece| self.line(at(piece), at(piece + 1), width, paint));
    }

    pub fn outline(&mut self, shape: &Shape, width: f32, paint: Paint) {
        if shape.round {
            return self.arc(shape, 0.0, std::f32::consts::TAU, width, paint);
        }
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        self.path(&corners.map(|corner| shape.point(shape.half * Vec2::from(corner))), width, paint);
    }

    pub fn arrow(&mut self, from: Vec2, along: Vec2, width: f32, paint: Paint) {
        let (tip, head) = (from + along, (4.0 * width).min(along.length()));
        let neck = tip.move_towards(from, head);
        self.line(from, neck, width, paint);
        self.wedge(tip, neck, head / 2.0, paint);
    }
}
