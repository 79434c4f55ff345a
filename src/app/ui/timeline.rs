//! The bar at the bottom: pause, speed, going back, the moments worth going back to, and what to compare.

use bevy_egui::egui::{self, Ui};
use strum::VariantArray;

use super::theme::{MUTED, text};
use crate::{
    app::session::{Comparison, Layout, Mark, SPEEDS, Session},
    lab::Moment,
    motion::Mode,
};

/// In points: the height of the marks above the scrubber, and how near the pointer must be to one.
const MARK_HEIGHT: f32 = 10.0;
const MARK_REACH: f32 = 6.0;
/// Points that the two buttons for jumping between marks take.
const ROOM_FOR_JUMPS: f32 = 150.0;

fn paint_of(moment: Moment) -> egui::Color32 {
    let [red, green, blue] = moment.colour();
    egui::Color32::from_rgb(red, green, blue)
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session) {
    if !session.tools.timeline && session.comparison.is_none() {
        return;
    }
    egui::Panel::bottom("timeline")
        .resizable(false)
        .frame(egui::Frame::side_top_panel(ui.style()).inner_margin(8))
        .show(ui, |ui| {
            ui.add_space(MARK_HEIGHT / 2.0);
            ui.horizontal(|ui| {
                let clock = &mut session.clock;
                if ui
                    .add_sized([54.0, 20.0], egui::Button::new(if clock.is_paused { "Play" } else { "Pause" }))
                    .clicked()
                {
                    clock.is_paused ^= true;
                }
                if ui.button("Step").clicked() {
                    clock.step_once();
                }
                egui::ComboBox::from_id_salt("speed")
                    .width(56.0)
                    .height(400.0)
                    .selected_text(format!("{}×", clock.speed))
                    .show_ui(ui, |ui| {
                        SPEEDS
                            .into_iter()
                            .for_each(|speed| drop(ui.selectable_value(&mut clock.speed, speed, format!("{speed}×"))));
                    });
                scrubber(ui, session);
            });
            ui.horizontal(|ui| {
                comparison(ui, session);
                if ui.available_width() >= ROOM_FOR_JUMPS {
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| jumps(ui, session));
                }
            });
        });
}

fn comparison(ui: &mut Ui, session: &mut Session) {
    let mut layout = session.comparison.map(|comparison| comparison.layout);
    for (choice, label) in [(None, "One run"), (Some(Layout::Split), "Split"), (Some(Layout::Ghost), "Ghost")] {
        if ui.selectable_value(&mut layout, choice, label).changed() {
            if session.comparison.is_none() {
                session.cycle_comparison();
            }
            session.tools.timeline = true;
            session.compare(
                session.comparison.zip(layout).map(|(comparison, layout)| Comparison { layout, ..comparison }),
            );
        }
    }
    let Some(mut comparison) = session.comparison else { return };
    let name =
        |mode: Option<Mode>| mode.map_or("against the saved values".into(), |mode| format!("against {mode} mode"));
    egui::ComboBox::from_id_salt("against").truncate().selected_text(name(comparison.mode)).show_ui(ui, |ui| {
        for mode in Mode::VARIANTS.iter().copied().map(Some).chain([None]) {
            ui.selectable_value(&mut comparison.mode, mode, name(mode));
        }
    });
    session.compare(Some(comparison));
}

/// From right to left: the buttons that jump between marks, and the key to those that there are.
fn jumps(ui: &mut Ui, session: &mut Session) {
    for (label, is_later) in [("Next ⏵", true), ("⏴ Previous", false)] {
        let mark = session.next_mark(is_later);
        if ui.add_enabled(mark.is_some(), egui::Button::new(label)).on_hover_text("Jump to a mark").clicked() {
            session.jump_to(mark);
        }
    }
    let kinds: std::collections::BTreeSet<_> = session.marks().iter().map(|mark| mark.moment).collect();
    for kind in kinds.into_iter().rev() {
        if ui.available_width() > 50.0 {
            ui.label(text(kind.to_string(), 12.0, paint_of(kind)));
        }
    }
}

fn scrubber(ui: &mut Ui, session: &mut Session) {
    let mut step = session.clock.seeking.unwrap_or(session.round().steps());
    ui.spacing_mut().slider_width = (ui.available_width() - 64.0).max(40.0);
    let slider = ui.add(egui::Slider::new(&mut step, session.reach()).show_value(false).smart_aim(false));
    marks(ui, session, slider.rect);
    if slider.on_hover_text("Drag to another moment. Playing goes on from there.").changed() {
        (session.clock.seeking, session.clock.is_paused) = (Some(step), true);
    }
    ui.label(text(format!("{:.1} s", session.round().sim().time()), 13.0, MUTED));
}

/// A tick above the `slider` for each mark. A click on one jumps to it.
fn marks(ui: &Ui, session: &mut Session, slider: egui::Rect) {
    let (reach, mut marks) = (session.reach(), session.marks());
    // The middle of egui's handle stops this far short of the ends.
    let share = if let egui::style::HandleShape::Rect { aspect_ratio } = ui.visuals().handle_shape {
        aspect_ratio
    } else {
        1.0
    };
    let rail = slider.x_range().shrink(slider.height() / 2.5 * share);
    let x_of = |mark: &Mark| {
        egui::lerp(rail, (mark.step - reach.start()) as f32 / (reach.end() - reach.start()).max(1) as f32)
    };
    let band = egui::Rect::from_x_y_ranges(slider.x_range(), slider.top() - MARK_HEIGHT..=slider.top() + 1.0);
    let response = ui.interact(band, "marks".into(), egui::Sense::click());
    let gap = |mark: &Mark| response.hover_pos().map_or(f32::MAX, |pointer| (pointer.x - x_of(mark)).abs());
    // Crashes are the most common, so the others lie on top of them.
    marks.sort_by_key(|mark| std::cmp::Reverse(mark.moment));
    let nearest = marks.iter().filter(|mark| gap(mark) < MARK_REACH).min_by(|a, b| gap(a).total_cmp(&gap(b))).copied();
    for mark in marks.iter().rev() {
        let width = if Some(*mark) == nearest { 5.0 } else { 2.5 };
        ui.painter().vline(x_of(mark), band.y_range(), (width, paint_of(mark.moment)));
    }
    if let Some(Mark { step, moment, .. }) = nearest {
        let seconds = step as f32 / session.round().sim().rate() as f32;
        if response.on_hover_text(format!("{moment} at {seconds:.1} s")).clicked() {
            session.jump_to(nearest);
        }
    }
}
