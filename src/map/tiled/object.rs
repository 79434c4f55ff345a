//! The things on an object layer, and a tile's collision shapes.

use glam::{Affine2, Vec2};

use super::{TileId, format};
use crate::map::outline::Outline;

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub name: String,
    pub class: String,
    pub is_visible: bool,
    /// From its own pixels to those of its layer or tile.
    pub frame: Affine2,
    /// In pixels. A tile object of no size is as large as its tile.
    pub size: Vec2,
    /// In its own pixels.
    pub outline: Outline,
    /// Its tile, and the number that says how that is flipped.
    pub tile: Option<(TileId, u32)>,
    /// The template that would give its shape, if that is not there.
    pub missing_template: Option<String>,
}

impl Object {
    pub fn new(file: format::Object, tile: Option<(TileId, u32)>) -> Self {
        let size = Vec2::new(file.width.unwrap_or(0.0), file.height.unwrap_or(0.0));
        let points = |points: Vec<format::Point>| points.into_iter().map(Vec2::from).collect();
        let outline = match (file.polygon, file.polyline) {
            (Some(corners), _) => Outline::Polygon(points(corners)),
            (_, Some(line)) => Outline::Line(points(line)),
            _ if file.point || size == Vec2::ZERO => Outline::Line(vec![Vec2::ZERO]),
            _ if file.ellipse => Outline::Ellipse(Affine2::from_scale_angle_translation(size / 2.0, 0.0, size / 2.0)),
            _ if file.capsule => Outline::capsule(size),
            _ => Outline::square().moved(Affine2::from_scale(size)),
        };
        Self {
            name: file.name.unwrap_or_default(),
            class: file.class.or(file.r#type).unwrap_or_default(),
            is_visible: file.visible.unwrap_or(true),
            frame: Affine2::from_angle_translation(
                file.rotation.unwrap_or(0.0).to_radians(),
                Vec2::new(file.x, file.y),
            ),
            size,
            outline,
            tile,
            missing_template: None,
        }
    }

    /// Whether it only marks a place.
    pub fn is_point(&self) -> bool {
        self.tile.is_none() && matches!(&self.outline, Outline::Line(points) if points.len() < 2)
    }
}
