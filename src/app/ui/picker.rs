//! The card of levels, each with a picture of itself.

use std::sync::{Arc, OnceLock};

use bevy::tasks::{AsyncComputeTaskPool, TaskPool};
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, FontId, Rect, Sense, Stroke, StrokeKind, TextureHandle, Ui, text::LayoutJob,
    vec2,
};
use glam::UVec2;

use super::{
    cards::{is_tight, medal_picture},
    theme::{CREAM, GOLD, INK, MUTED, SLATE, bold, text, texture},
};
use crate::{
    app::{
        Launch, draw,
        render::still,
        session::{Device, Entry, Session},
    },
    level::{Level, Source},
};

/// In points: the least width of a level's tile, that in a small window, the gap between tiles, and the height of a caption.
const LEAST_WIDTH: f32 = 205.0;
const LEAST_TIGHT_WIDTH: f32 = 120.0;
const GAP: f32 = 10.0;
const CAPTION: f32 = 80.0;
/// A picture's size in pixels, and the points of the window that it is a small copy of.
const PIXELS: UVec2 = UVec2::new(320, 150);
const STAGE_WIDTH: f32 = 960.0;
/// Frames for which a level runs before its picture is taken, and the seconds in each.
const FRAMES: usize = 10;
const FRAME_TIME: f32 = 0.25;

/// A picture that may not be ready. A level with an error has none.
type Developing = Arc<OnceLock<Option<ColorImage>>>;

pub(super) fn show(ui: &mut Ui, session: &mut Session, height: f32) {
    ui.horizontal(|ui| {
        bold(ui, "Levels", 28.0, GOLD);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(super::page_corner(ui, session));
            let label = match session.device {
                Device::Keyboard => "Back  (Esc)",
                Device::Pad => "Back  (B)",
                Device::Touch => "  Back  ",
            };
            if ui.button(text(label, 15.0, CREAM)).clicked() {
                session.resume();
            }
        });
    });
    let height = height - ui.min_rect().height() - ui.spacing().item_spacing.y;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    let room = ui.available_width() - ui.spacing().scroll.allocated_width();
    let list =
        egui::ScrollArea::vertical().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysVisible);
    list.max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
        let least_width = if is_tight(ui) { LEAST_TIGHT_WIDTH } else { LEAST_WIDTH };
        session.menu.columns = (((room + GAP) / (least_width + GAP)) as usize).max(1);
        let width = ((room + GAP) / session.menu.columns as f32 - GAP).floor();
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let (cursor, has_moved) = (session.cursor(), std::mem::take(&mut session.menu.has_moved));
        let (mut section, mut chosen, mut is_busy) = (None, None, false);
        for row in session.shelf_rows() {
            let (top, first) = (ui.cursor().top(), &session.menu.shelf[row.start]);
            if section.replace(first.section) != Some(first.section) {
                ui.horizontal(|ui| bold(ui, first.section.to_string(), 17.0, CREAM));
            }
            ui.horizontal(|ui| {
                for index in row.clone() {
                    let response = tile(ui, &session.menu.shelf[index], width, index == cursor, &mut is_busy);
                    chosen = chosen.or(response.clicked().then_some(index));
                }
            });
            if has_moved && row.contains(&cursor) {
                ui.scroll_to_rect(Rect::from_x_y_ranges(ui.min_rect().x_range(), top..=ui.min_rect().bottom()), None);
            }
        }
        chosen.into_iter().for_each(|index| session.choose(index));
    });
}

fn tile(ui: &mut Ui, entry: &Entry, width: f32, is_pointed_at: bool, is_busy: &mut bool) -> egui::Response {
    let picture_size = vec2(width, width * PIXELS.y as f32 / PIXELS.x as f32);
    let (rect, response) = ui.allocate_exact_size(picture_size + vec2(0.0, CAPTION), Sense::click());
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let (painter, frame) = (ui.painter(), Rect::from_min_size(rect.min, picture_size));
    let top_corners = egui::CornerRadius { nw: 9, ne: 9, sw: 0, se: 0 };
    painter.rect_filled(rect, 9, ui.style().interact(&response).bg_fill);
    painter.rect_filled(frame, top_corners, SLATE.lerp_to_gamma(INK, 0.5));
    if let Some(picture) = picture_of(ui, &entry.source, is_busy) {
        egui::Image::new((picture.id(), picture_size)).corner_radius(top_corners).paint_at(ui, frame);
    }
    let write = |words: &str, drop: f32, size: f32, rows: usize, colour: Color32| {
        let mut job = LayoutJob::simple(words.to_owned(), FontId::proportional(size), colour, width - 20.0);
        (job.wrap.max_rows, job.wrap.break_anywhere) = (rows, rows == 1);
        let galley = painter.layout_job(job);
        painter.galley(frame.left_bottom() + vec2(10.0, drop), galley.clone(), colour);
        galley.elided
    };
    let mut is_cut_short = write(
        entry.title(),
        6.0,
        if width < LEAST_WIDTH { 14.0 } else { 16.0 },
        1,
        if is_pointed_at { GOLD } else { CREAM },
    );
    // A copy has the name and the line of its original, so a file is told by its own name.
    let file = entry.source.path.as_ref().and_then(|path| path.file_name()).map(|name| format!("{}\n", name.display()));
    is_cut_short |= write(&(file.unwrap_or_default() + &entry.blurb.header.about), 28.0, 12.0, 3, MUTED);
    if let Some(best) = entry.best {
        let label = painter.layout_no_wrap(format!("best {best}"), FontId::proportional(12.0), CREAM);
        let badge = Align2::RIGHT_BOTTOM.anchor_size(frame.right_bottom() - vec2(9.0, 7.0), label.size());
        painter.rect_filled(badge.expand2(vec2(5.0, 3.0)), 5, INK);
        painter.galley(badge.min, label, CREAM);
        if let Some(medal) = entry.blurb.medals.as_ref().and_then(|medals| medals.won_by(best)) {
            let spot = Align2::RIGHT_TOP.anchor_size(frame.right_top() + vec2(-6.0, 6.0), vec2(38.0, 38.0));
            medal_picture(ui, medal, spot.width()).paint_at(ui, spot);
        }
    }
    if is_pointed_at {
        painter.rect_stroke(rect, 9, Stroke::new(2.5, GOLD), StrokeKind::Inside);
    }
    if is_cut_short || entry.source.path.is_some() {
        return response.on_hover_text(format!("{}\n{}\n{}", entry.title(), entry.blurb.header.about, entry.address()));
    }
    response
}

/// A level's picture, once it is ready. They are taken one at a time, and `is_busy` says that one is under way.
fn picture_of(ui: &Ui, source: &Source, is_busy: &mut bool) -> Option<TextureHandle> {
    let id = egui::Id::new(("level picture", &source.name, &source.text));
    let known: Option<Developing> = ui.data(|data| data.get_temp(id));
    if known.is_none() && !*is_busy {
        let (developing, source) = (Developing::default(), source.clone());
        ui.data_mut(|data| data.insert_temp(id, developing.clone()));
        let take = async move { drop(developing.set(photograph(source))) };
        AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(take).detach();
    }
    let ready = known.as_ref().and_then(|developing| developing.get());
    *is_busy |= ready.is_none();
    let image = ready?.as_ref()?;
    Some(texture(ui, id, || (image.clone(), egui::TextureOptions::LINEAR)))
}

/// The level as it looks behind its title card, a moment after its start.
fn photograph(source: Source) -> Option<ColorImage> {
    let level = Level::new(source).ok()?;
    let seed = Some(level.header.seed.unwrap_or(1));
    let mut session = Session::new(Launch { level, seed, intro: true, record: None, replay: None });
    let scale = PIXELS.x as f32 / STAGE_WIDTH;
    session.stage = Rect::from_min_size(egui::Pos2::ZERO, vec2(PIXELS.x as f32, PIXELS.y as f32) / scale);
    (0..FRAMES).for_each(|_| session.advance(FRAME_TIME));
    let mut quads = Vec::new();
    draw::session(&session, &mut quads);
    Some(ColorImage::from_rgba_premultiplied([PIXELS.x as usize, PIXELS.y as usize], &still(&quads, PIXELS, scale)?))
}
