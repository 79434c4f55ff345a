//! Colours, and the few widgets that everything is built from.

use bevy_egui::egui::{
    self, Align2, Color32, FontId, Frame, Panel, Rect, Response, RichText, Sense, Stroke, TextureHandle, Ui, vec2,
};

use crate::app::render::{Art, Paint};

pub const INK: Color32 = Color32::from_rgb(0x1b, 0x1f, 0x30);
pub const SLATE: Color32 = Color32::from_rgb(0x33, 0x3a, 0x54);
pub const CREAM: Color32 = Color32::from_rgb(0xff, 0xf3, 0xd9);
pub const MUTED: Color32 = Color32::from_rgb(0xae, 0xb4, 0xcc);
pub const GOLD: Color32 = Color32::from_rgb(0xff, 0xc8, 0x57);
pub const RED: Color32 = Color32::from_rgb(0xff, 0x62, 0x6e);
/// The paint of a slime in an icon.
pub const SLIME_GREEN: [u8; 3] = [0x7e, 0xd9, 0x57];

const FIGURE_SIZE: f32 = 27.0;
/// Points of the window's width that heavy lettering leaves free.
const MARGINS: f32 = 64.0;

pub fn colour(Paint([red, green, blue, opacity]): Paint) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

pub fn apply(ui: &mut Ui) {
    if ui.visuals().panel_fill == INK {
        return;
    }
    let mut style = egui::Style { visuals: egui::Visuals::dark(), ..Default::default() };
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (INK, INK, Color32::from_rgb(0x12, 0x15, 0x22));
    (visuals.selection.bg_fill, visuals.selection.stroke.color, visuals.slider_trailing_fill) =
        (Color32::from_rgb(0x9a, 0x6e, 0x22), CREAM, true);
    let widgets = &mut visuals.widgets;
    for (widget, glow) in [
        (&mut widgets.inactive, 0.0),
        (&mut widgets.open, 0.1),
        (&mut widgets.hovered, 0.12),
        (&mut widgets.active, 0.25),
    ] {
        let fill = SLATE.lerp_to_gamma(CREAM, glow);
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color, widget.corner_radius) =
            (fill, fill, CREAM, 5.into());
    }
    (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (CREAM, SLATE);
    style.interaction.selectable_labels = false;
    style.spacing.button_padding = vec2(7.0, 3.0);
    ui.ctx().all_styles_mut(|old| *old = style.clone());
    ui.set_style(style);
    // A glyph is missing in the frame in which it is first used, which would make the clock flicker.
    let _ = ui.painter().layout_no_wrap("0 1 2 3 4 5 6 7 8 9:×".repeat(4), FontId::proportional(FIGURE_SIZE), CREAM);
}

pub fn text(text: impl Into<String>, size: f32, colour: Color32) -> RichText {
    RichText::new(text).size(size).color(colour)
}

/// Heavy lettering. The font has only a light cut, so it is printed several times over.
pub fn paint_bold(painter: &egui::Painter, at: egui::Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
    let weight = size / 44.0;
    for offset in [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, -1.0), vec2(0.0, 1.0), vec2(0.0, 0.0)] {
        let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
        painter.galley(anchor.anchor_size(at + offset * weight, galley.size()).min, galley, colour);
    }
}

pub fn bold(ui: &mut Ui, text: impl AsRef<str>, size: f32, colour: Color32) -> Response {
    let measure =
        |size| ui.painter().layout_no_wrap(text.as_ref().to_owned(), FontId::proportional(size), colour).size();
    // A long title is set smaller, as it cannot wrap.
    let fitting = size * (ui.ctx().viewport_rect().width() - MARGINS) / measure(size).x;
    let size = size.min(fitting.floor().max(1.0));
    let (rect, response) = ui.allocate_exact_size(measure(size), Sense::hover());
    paint_bold(ui.painter(), rect.center(), Align2::CENTER_CENTER, text.as_ref(), size, colour);
    response
}

/// A small caption over a large figure.
pub fn figure(ui: &mut Ui, caption: &str, value: impl AsRef<str>, colour: Color32, width: f32) {
    ui.vertical(|ui| {
        ui.set_min_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(text(caption.to_uppercase(), 11.0, MUTED));
        bold(ui, value, FIGURE_SIZE, colour);
    });
}

/// The texture with this id, made on first use.
pub fn texture(
    ui: &Ui,
    id: egui::Id,
    make: impl FnOnce() -> (egui::ColorImage, egui::TextureOptions),
) -> TextureHandle {
    ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let (image, options) = make();
        let handle = ui.ctx().load_texture("jaywalk", image, options);
        ui.data_mut(|data| data.insert_temp(id, handle.clone()));
        handle
    })
}

/// A picture `width` points wide.
pub fn picture(ui: &Ui, art: Art, paint: [u8; 3], width: f32) -> egui::Image<'static> {
    let pixels = (width * ui.pixels_per_point()).ceil() as u32;
    let handle = texture(ui, egui::Id::new((art, paint, pixels)), || {
        let (bytes, size) = art.render(paint, pixels);
        (
            egui::ColorImage::from_rgba_premultiplied([size.x as usize, size.y as usize], &bytes),
            egui::TextureOptions::LINEAR,
        )
    });
    egui::Image::new((handle.id(), vec2(width, width / handle.aspect_ratio())))
}

/// A row of `slots` icons, of which the first `filled` are lit.
pub fn tally(ui: &mut Ui, art: Art, filled: u32, slots: u32, width: f32) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for slot in 0..slots.min(10) {
            ui.add(picture(ui, art, [255; 3], width).tint(if slot < filled {
                Color32::WHITE
            } else {
                Color32::from_white_alpha(84)
            }));
        }
    });
}

pub fn key_cap(ui: &mut Ui, keys: &str) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for key in keys.split(' ') {
            Frame::new()
                .fill(SLATE)
                .corner_radius(4)
                .inner_margin(egui::Margin::symmetric(6, 2))
                .show(ui, |ui| ui.label(text(key, 13.0, CREAM)));
        }
    });
}

/// A panel of tools, `width` points wide at a side of the window. In a narrow window it takes the lower half instead.
pub fn tool_panel(ui: &Ui, name: &'static str, at_side: fn(&'static str) -> Panel, width: f32) -> Panel {
    const LEAST_STAGE_WIDTH: f32 = 180.0;
    let panel = match ui.available_width() < width + LEAST_STAGE_WIDTH {
        true => Panel::bottom(egui::Id::new((name, "below"))).exact_size(ui.available_height() / 2.0),
        false => at_side(name).exact_size(width),
    };
    panel.resizable(false)
}

/// A dark, rounded plate at one spot of `within`, `inset` points from its edges.
pub fn plate<R>(
    ui: &Ui,
    name: &str,
    within: Rect,
    anchor: Align2,
    inset: egui::Vec2,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let frame = Frame::new()
        .fill(INK)
        .corner_radius(10)
        .inner_margin(egui::Margin::symmetric(12, 8))
        .stroke(Stroke::new(1.0, Color32::from_white_alpha(16)));
    let area = egui::Area::new(name.to_owned().into())
        .pivot(anchor)
        .fixed_pos(anchor.pos_in_rect(&within.shrink2(inset)))
        .fade_in(false);
    area.show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        frame.show(ui, content).inner
    })
    .inner
}

/// The usual distance of a plate from the edge.
pub const EDGE: egui::Vec2 = vec2(12.0, 12.0);

/// A strip of a game's figures above the stage, in place of plates that would cover too much of a small one.
pub fn hud_strip(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(10, 0));
    Panel::top("hud").resizable(false).exact_size(28.0).frame(frame).show(ui, |ui| ui.horizontal_centered(content));
}

/// A figure in such a strip, after its icon.
pub fn reading(ui: &mut Ui, icon: Option<Art>, value: String, colour: Color32) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        icon.into_iter().for_each(|art| drop(ui.add(picture(ui, art, SLIME_GREEN, 18.0))));
        bold(ui, value, 16.0, colour);
        ui.add_space(2.0);
    });
}

/// Seconds as `m:ss`.
pub fn minutes(seconds: f32) -> String {
    let whole = seconds.max(0.0).ceil() as u32;
    format!("{}:{:02}", whole / 60, whole % 60)
}
