//! Quads drawn without a graphics card, for the picker's pictures. It follows `quads.wgsl`.

use std::collections::HashMap;

use glam::{UVec2, Vec2};
use resvg::tiny_skia::{self, FillRule, FilterQuality, IntSize, PathBuilder, Pixmap, PixmapPaint, Rect, Transform};

use super::{
    Art,
    canvas::{DISC, FIRST_ART, FLAT, QUAD_BYTES, WEDGE},
};

/// The least and the most pixels across which a picture is prepared.
const DETAIL: [u32; 2] = [8, 128];

/// Premultiplied RGBA of `size` pixels, with `scale` of them to a point.
pub fn still(quads: &[[u8; QUAD_BYTES]], size: UVec2, scale: f32) -> Option<Vec<u8>> {
    let (mut pixmap, mut pictures) = (Pixmap::new(size.x, size.y)?, HashMap::new());
    let square = Rect::from_ltrb(-1.0, -1.0, 1.0, 1.0)?;
    let mut wedge = PathBuilder::new();
    wedge.move_to(-1.0, 0.0);
    wedge.line_to(1.0, -1.0);
    wedge.line_to(1.0, 1.0);
    let (wedge, disc, square) = (wedge.finish()?, PathBuilder::from_oval(square)?, PathBuilder::from_rect(square));
    for quad in quads {
        let words = quad.as_chunks::<4>().0;
        let [x, y, along_x, along_y, across] = std::array::from_fn(|word| f32::from_le_bytes(words[word]) * scale);
        let ([red, green, blue, opacity], form) = (words[5], u32::from_le_bytes(words[6]));
        let side = Vec2::new(along_x, along_y).normalize_or_zero().perp() * across;
        let pose = Transform::from_row(along_x, along_y, side.x, side.y, x, y);
        if let Some(&art) = form.checked_sub(FIRST_ART).and_then(|index| Art::ALL.get(index as usize)) {
            let width = ((2.0 * along_x.hypot(along_y)) as u32).clamp(DETAIL[0], DETAIL[1]).next_power_of_two();
            let picture = pictures.entry((art, [red, green, blue], width)).or_insert_with(|| {
                let (pixels, size) = art.render([red, green, blue], width);
                Pixmap::from_vec(pixels, IntSize::from_wh(size.x, size.y)?)
            });
            let Some(picture) = picture else { continue };
            let pose =
                pose.pre_translate(-1.0, -1.0).pre_scale(2.0 / picture.width() as f32, 2.0 / picture.height() as f32);
            let paint = PixmapPaint {
                opacity: f32::from(opacity) / 255.0,
                quality: FilterQuality::Bilinear,
                ..Default::default()
            };
            pixmap.draw_pixmap(0, 0, picture.as_ref(), &paint, pose, None);
        } else {
            let mut paint = tiny_skia::Paint { anti_alias: form != FLAT, ..Default::default() };
            paint.set_color_rgba8(red, green, blue, opacity);
            let path = match form {
                DISC => &disc,
                WEDGE => &wedge,
                _ => &square,
            };
            pixmap.fill_path(path, &paint, FillRule::Winding, pose, None);
        }
    }
    Some(pixmap.take())
}
