//! Paths and crashes over the level's map, as SVG.

use glam::{IVec2, Vec2};
use plotters::{coord::Shift, prelude::*};

use super::Drawn;
use crate::{lab::compare::Side, level::Level, steering::Shape};

/// Pixels across a map. Plotters rounds to whole ones, so it is drawn large and shown small.
const WIDTH: f32 = 1800.0;
/// The most walls that are drawn, so that the page stays light.
const MOST_WALLS: usize = 8000;

struct Sheet<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    top_left: Vec2,
    scale: f32,
}

impl Sheet<'_> {
    fn pixel(&self, place: Vec2) -> (i32, i32) {
        ((place - self.top_left) * self.scale * Vec2::new(1.0, -1.0))
            .round()
            .clamp(Vec2::splat(-1e5), Vec2::splat(1e5))
            .as_ivec2()
            .into()
    }
}

/// Draws the ground, then `marks` on it. Every side gets the same frame.
fn map(level: &Level, sides: &[Side], marks: impl FnOnce(&Sheet<'_>) -> Drawn<()>) -> Drawn<String> {
    let (ground, tiles) = (&level.setup.town.ground, &level.setup.town.ground.tiles);
    let whole = if tiles.is_open_ground() {
        let places = sides
            .iter()
            .flat_map(|side| &side.footage.paths)
            .flat_map(|path| &path.2)
            .copied()
            .chain(ground.obstacles().iter().map(|shape| shape.centre));
        let (low, high) =
            places.map(|place| (place, place)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Shape::rectangle(low.midpoint(high), Vec2::X, (high - low) * 1.1 + 4.0)
    } else {
        tiles.block(IVec2::ZERO, tiles.size() - 1)
    };
    let (half, mut svg) = (whole.half.max(Vec2::new(whole.half.y / 1.5, whole.half.x / 4.0)), String::new());
    {
        let scale = WIDTH / (2.0 * half.x);
        let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, (2.0 * half.y * scale) as u32)).into_drawing_area();
        area.fill(&RGBColor(244, 245, 249))?;
        let (sheet, wall) = (
            Sheet { area, top_left: whole.centre + Vec2::new(-half.x, half.y), scale },
            RGBColor(196, 201, 216).filled(),
        );
        for solid in ground.solids().take(MOST_WALLS) {
            match solid.round {
                true => {
                    sheet.area.draw(&Circle::new(sheet.pixel(solid.centre), (solid.half.x * scale) as i32, wall))?
                }
                false => sheet.area.draw(&Rectangle::new(
                    [Vec2::new(-1.0, 1.0), Vec2::new(1.0, -1.0)]
                        .map(|corner| sheet.pixel(solid.centre + solid.half * corner)),
                    wall,
                ))?,
            }
        }
        marks(&sheet)?;
        sheet.area.present()?;
    }
    Ok(svg)
}

pub(super) fn paths(level: &Level, sides: &[Side], side: &Side) -> Drawn<String> {
    map(level, sides, |sheet| {
        for (_, name, path) in &side.footage.paths {
            // Darkened, so that pale paint shows on a pale page.
            let [red, green, blue] = level
                .profile(name)
                .map_or([240, 127, 90], |profile| profile.colour.0)
                .map(|channel| channel - channel / 5);
            let pixels: Vec<_> = path.iter().map(|&place| sheet.pixel(place)).collect();
            sheet.area.draw(&PathElement::new(pixels, RGBColor(red, green, blue).mix(0.7).stroke_width(4)))?;
        }
        Ok(())
    })
}

pub(super) fn crashes(level: &Level, sides: &[Side], side: &Side) -> Drawn<String> {
    map(level, sides, |sheet| {
        let dot = |&(place, speed): &(Vec2, f32)| {
            Circle::new(
                sheet.pixel(place),
                (10.0 + 1.5 * speed.min(25.0)) as i32,
                RGBColor(214, 48, 66).mix(0.45).filled(),
            )
        };
        Ok(side.footage.crashes.iter().try_for_each(|crash| sheet.area.draw(&dot(crash)))?)
    })
}
