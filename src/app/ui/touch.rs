//! The controls that a touch screen gets: a stick, the van's buttons, and the way back to the usual view.

use bevy_egui::egui::{self, Align2, Event, Pos2, Rect, Sense, TouchId, TouchPhase, Ui, vec2};

use super::theme::{CREAM, EDGE, GOLD, INK, paint_bold, text};
use crate::{
    app::session::{Device, Screen, Session},
    round::Action,
};

/// In points: the radii of the stick's ring, its knob and a button, and how far round each a finger still catches it.
const RING: f32 = 50.0;
const KNOB: f32 = 22.0;
const BUTTON: f32 = 30.0;
const SLACK: f32 = 5.0;
/// How opaque a control is.
const OPACITY: f32 = 0.82;

/// The finger on a control.
#[derive(Clone, Copy, Default)]
struct Grip {
    finger: Option<(TouchId, Pos2)>,
    /// It has come down in this frame.
    is_new: bool,
}

/// Notices a finger, and lets go of the controls, which [`controls`] holds again if they are up.
pub(super) fn begin(ui: &Ui, session: &mut Session) {
    if ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Touch { .. }))) {
        session.device = Device::Touch;
    }
    (session.thumbs.stick, session.thumbs.handbrake) = (None, false);
}

/// Draws a round control. It follows the fingers itself, because egui's pointer is only the first of them.
fn control(ui: &Ui, session: &mut Session, name: &str, centre: Pos2, radius: f32) -> (Grip, egui::Painter) {
    let (id, rect) = (egui::Id::new(name), Rect::from_center_size(centre, egui::Vec2::splat(2.0 * (radius + SLACK))));
    let frame = ui.ctx().cumulative_frame_nr();
    // While it was not up, it may have missed the lifting of its finger.
    let held = ui.data(|data| data.get_temp::<(Grip, u64)>(id)).filter(|held| held.1 + 1 >= frame);
    let mut grip = Grip { is_new: false, ..held.unwrap_or_default().0 };
    for event in ui.input(|input| input.events.clone()) {
        let Event::Touch { id: finger, phase, pos, .. } = event else { continue };
        let is_own = grip.finger.is_some_and(|own| own.0 == finger);
        match phase {
            TouchPhase::Start if rect.contains(pos) => grip = Grip { finger: Some((finger, pos)), is_new: true },
            TouchPhase::Move if is_own => grip.finger = Some((finger, pos)),
            TouchPhase::End | TouchPhase::Cancel if is_own => grip.finger = None,
            _ => {}
        }
    }
    ui.data_mut(|data| data.insert_temp(id, (grip, frame)));
    session.claimed.push(rect);
    let area = egui::Area::new(id).fixed_pos(rect.min).fade_in(false);
    let painter = area.show(ui.ctx(), |ui| ui.allocate_painter(rect.size(), Sense::click_and_drag()).1).inner;
    let rim = if grip.finger.is_some() { GOLD } else { CREAM.gamma_multiply(OPACITY) };
    painter.circle(centre, radius, INK.gamma_multiply(OPACITY), (2.0, rim));
    (grip, painter.with_clip_rect(session.stage))
}

fn button(ui: &Ui, session: &mut Session, label: &str, centre: Pos2) -> Grip {
    let (grip, painter) = control(ui, session, label, centre, BUTTON);
    paint_bold(&painter, centre, Align2::CENTER_CENTER, label, 13.0, CREAM);
    grip
}

/// Whether the stick is up, and takes the lower corners of the stage.
pub(super) fn has_stick(session: &Session) -> bool {
    session.device == Device::Touch && session.round().sim().player().is_some() && session.replaying().is_none()
}

pub(super) fn controls(ui: &Ui, session: &mut Session) {
    if !has_stick(session) || session.screen != Screen::Playing {
        return;
    }
    let (corners, sim) = (session.stage.shrink2(EDGE), session.round().sim());
    let (is_driving, has_left_van) =
        (sim.player().is_some_and(|(_, player)| !player.is_on_foot()), sim.empty_van().is_some());
    let centre = corners.left_bottom() + vec2(RING, -RING);
    let (grip, painter) = control(ui, session, "stick", centre, RING);
    let push = grip.finger.map(|(_, pos)| glam::Vec2::new(pos.x - centre.x, centre.y - pos.y) / RING);
    session.thumbs.stick = push.map(|push| push.clamp_length_max(1.0));
    let knob = session.thumbs.stick.unwrap_or_default() * (RING - KNOB / 2.0);
    painter.circle_filled(centre + vec2(knob.x, -knob.y), KNOB, if push.is_some() { GOLD } else { CREAM });

    let right = corners.right_bottom() - vec2(BUTTON, BUTTON);
    session.thumbs.handbrake = is_driving && button(ui, session, "Slide", right).finger.is_some();
    let (label, beside) = (if is_driving { "Get out" } else { "Get in" }, vec2(2.0 * (BUTTON + SLACK) + 1.0, 0.0));
    if (is_driving || has_left_van) && button(ui, session, label, right - beside).is_new {
        session.act(Action::Door);
    }
}

/// A button for what the key 0 does, while the view is not the usual one.
pub(super) fn way_back(ui: &Ui, session: &mut Session) {
    // The painter sets a zoom of its own.
    let is_moved = if session.painter.is_open { session.camera.is_free } else { session.camera.is_moved() };
    if session.device != Device::Touch || session.screen != Screen::Playing || !is_moved {
        return;
    }
    let area = egui::Area::new("way back".into()).pivot(Align2::CENTER_TOP).fade_in(false);
    area.fixed_pos(session.stage.center_top() + vec2(0.0, EDGE.y)).show(ui.ctx(), |ui| {
        ui.spacing_mut().button_padding = vec2(12.0, 9.0);
        let button = egui::Button::new(text("Reset view", 15.0, INK)).fill(CREAM).corner_radius(9);
        if ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
            session.camera.reset();
        }
    });
}
