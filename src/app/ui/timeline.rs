//! The bar at the bottom: pause, speed, going back, and what to compare.

use bevy_egui::egui::{self, Ui};
use strum::VariantArray;

use super::theme::{MUTED, text};
use crate::{
    app::session::{Comparison, Layout, SPEEDS, Session},
    motion::Mode,
};

pub(super) fn panel(ui: &mut Ui, session: &mut Session) {
    if !session.tools.timeline && session.comparison.is_none() {
        return;
    }
    egui::Panel::bottom("timeline")
        .resizable(false)
        .frame(egui::Frame::side_top_panel(ui.style()).inner_margin(8))
        .show(ui, |ui| {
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
                ui.separator();
                comparison(ui, session);
                ui.separator();
                scrubber(ui, session);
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
    egui::ComboBox::from_id_salt("against").selected_text(name(comparison.mode)).show_ui(ui, |ui| {
        for mode in Mode::VARIANTS.iter().copied().map(Some).chain([None]) {
            ui.selectable_value(&mut comparison.mode, mode, name(mode));
        }
    });
    session.compare(Some(comparison));
}

fn scrubber(ui: &mut Ui, session: &mut Session) {
    let starts = session.panes.iter().map(|pane| *pane.timeline.range().start());
    let recorded = session.replaying().map_or(0, |recording| recording.steps);
    let range = starts.max().unwrap_or(0)..=recorded.max(*session.panes[0].timeline.range().end());
    let mut step = session.clock.seeking.unwrap_or(session.round().steps());
    ui.spacing_mut().slider_width = (ui.available_width() - 64.0).max(40.0);
    if ui
        .add(egui::Slider::new(&mut step, range).show_value(false).smart_aim(false))
        .on_hover_text("Drag to another moment. Playing goes on from there.")
        .changed()
    {
        (session.clock.seeking, session.clock.is_paused) = (Some(step), true);
    }
    ui.label(text(format!("{:.1} s", session.round().sim().time()), 13.0, MUTED));
}
