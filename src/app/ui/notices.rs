//! Passing messages. They keep to the edge of the stage, clear of the action and of the plates.

use bevy_egui::egui::{self, Align2, Color32, FontId, LayerId, Order, Rect, Stroke, StrokeKind, Ui, vec2};

use super::theme::{CREAM, EDGE, INK, RED};
use crate::{
    app::session::{Screen, Session},
    drivers::State,
};

/// Points round a notice's text, and between it and its neighbours.
const PADDING: egui::Vec2 = vec2(12.0, 8.0);
const GAP: f32 = 6.0;
/// The share of the stage's width that a notice may take at the top, and at the side.
const WIDEST_AT_TOP: f32 = 0.9;
const WIDEST_AT_SIDE: f32 = 0.36;
/// However narrow the stage, it wraps at no less than so many points.
const LEAST_WIDTH: f32 = 150.0;
/// Metres within which a hunter is looked for.
const HUNTER_RANGE: f32 = 200.0;

pub(super) fn show(ui: &Ui, session: &Session) {
    let is_playing = session.screen == Screen::Playing;
    let hunter = hunter(session).filter(|_| is_playing);
    if hunter.is_some() {
        red_frame(ui, session);
    }
    let notice = session.round().news().notice.as_ref().filter(|_| is_playing);
    let messages = [
        hunter.map(|name| (format!("The {name} driver has seen you!"), RED)),
        session.toast.as_ref().or(notice).map(|(notice, _)| (notice.clone(), CREAM)),
    ];
    // Under a card the plates are dimmed, and may be covered.
    let mut taken = if is_playing { plates(ui) } else { Vec::new() };
    let (painter, stage) =
        (ui.ctx().layer_painter(LayerId::new(Order::Tooltip, "notices".into())), session.stage.shrink2(EDGE));
    for (message, colour) in messages.into_iter().flatten() {
        let lay_out = |share: f32, anchor: Align2| {
            let width = (share * stage.width() - 2.0 * PADDING.x).max(LEAST_WIDTH);
            let galley = painter.layout(
                message.clone(),
                FontId::proportional(if session.is_cramped { 14.0 } else { 17.0 }),
                colour,
                width,
            );
            (anchor.align_size_within_rect(galley.size() + 2.0 * PADDING, stage), galley)
        };
        let in_the_way = |rect: Rect| taken.iter().find(|other| other.expand(GAP / 2.0).intersects(rect)).copied();
        let (mut rect, mut galley) = lay_out(WIDEST_AT_TOP, Align2::CENTER_TOP);
        if in_the_way(rect).is_some() {
            (rect, galley) = lay_out(WIDEST_AT_SIDE, Align2::LEFT_TOP);
        }
        while let Some(other) = in_the_way(rect) {
            rect = rect.translate(vec2(0.0, other.bottom() + GAP - rect.top()));
        }
        rect = rect.translate(vec2(0.0, (stage.bottom() - rect.bottom()).min(0.0)));
        painter.rect(rect, 10, INK, Stroke::new(1.0, colour.gamma_multiply(0.5)), StrokeKind::Inside);
        // The font has only a light cut.
        for offset in [-0.3, 0.3] {
            painter.galley(rect.min + PADDING + vec2(offset, 0.0), galley.clone(), Color32::PLACEHOLDER);
        }
        taken.push(rect);
    }
}

/// Where the plates of the HUD are.
fn plates(ui: &Ui) -> Vec<Rect> {
    ui.memory(|memory| {
        let layers = memory.areas().visible_layer_ids().into_iter().filter(|layer| layer.order == Order::Middle);
        layers.filter_map(|layer| memory.area_rect(layer.id)).collect()
    })
}

/// The name of a driver who has the player in sight.
fn hunter(session: &Session) -> Option<&str> {
    let sim = session.round().sim();
    let (_, player) = sim.player().filter(|_| !session.round().game().is_over())?;
    let mut hunter = None;
    sim.bodies_near(player.position(), glam::Vec2::splat(HUNTER_RANGE), |id| {
        let body = &sim.bodies()[id as usize];
        if body.state == State::Hunting && sim.profile_of(body).goes_for_player() {
            hunter = sim.inspect(id).map(|car| car.name);
        }
    });
    hunter
}

fn red_frame(ui: &Ui, session: &Session) {
    let pulse = 0.6 + 0.4 * (session.round().sim().time() * 10.0).sin() as f32;
    for band in 1..=8u8 {
        let stroke = Stroke::new(3.0 * f32::from(band), RED.gamma_multiply(0.09 * pulse));
        ui.painter().rect_stroke(session.views()[0].rect, 0, stroke, StrokeKind::Inside);
    }
}
