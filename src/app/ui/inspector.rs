//! The inspector: the picked body, and the overlays' legend.

use bevy_egui::egui::{self, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot};
use strum::VariantArray;

use super::theme::{CREAM, GOLD, MUTED, bold, colour, text};
use crate::{
    app::{
        draw::{Overlay, RUN_PAINTS},
        session::{Device, FrameCost, PLOTTED_TIME, Reading, Session},
    },
    drivers::Behaviour,
};

/// Points across from which the two plots stand side by side.
const ROOM_FOR_TWO: f32 = 300.0;

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    egui::ScrollArea::vertical().id_salt("inspector").auto_shrink(false).show(ui, |ui| {
        if let Some(id) = session.tools.selected {
            body(ui, session, id);
        }
        if session.tools.legend {
            legend(ui, session);
            session.tools.legend = !(session.device == Device::Touch && ui.button("Close the overlays").clicked());
        } else if ui.button("Overlays  (O)").clicked() {
            session.tools.legend = true;
        }
    });
}

fn body(ui: &mut Ui, session: &mut Session, id: u32) {
    let Some(title) = session.round().sim().inspect(id).map(|body| format!("{} {} {id}", body.name, body.kind)) else {
        return;
    };
    ui.horizontal(|ui| {
        bold(ui, title, 17.0, GOLD);
        if ui
            .with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.small_button("Close"))
            .inner
            .clicked()
        {
            session.select(None);
        }
    });
    for (index, pane) in session.panes.iter().enumerate() {
        let sim = pane.round().sim();
        let Some(body) = sim.inspect(id) else { continue };
        let whom = body
            .waits_for
            .and_then(|id| sim.inspect(id))
            .map_or(String::new(), |other| format!(" ({} {})", other.kind, other.id));
        ui.label(text(format!("{}{whom}", body.state), 15.0, colour(RUN_PAINTS[index])));
        // Of a fixed height, so that the plots do not jump as the reason changes.
        let height = if ui.available_width() >= ROOM_FOR_TWO { 15.0 } else { 30.0 };
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            ui.set_min_height(height);
            ui.label(text(format!("{}: {}", session.pane_name(index), body.state.reason()), 12.0, MUTED));
        });
    }
    let speed = |ui: &mut Ui| plot(ui, session, "speed", "m/s", |reading| reading.speed);
    let force = |ui: &mut Ui| plot(ui, session, "force", "kN", |reading| reading.force / 1000.0);
    if ui.available_width() >= ROOM_FOR_TWO {
        ui.columns(2, |halves| (speed(&mut halves[0]), force(&mut halves[1])));
    } else {
        speed(ui);
        force(ui);
    }
    behaviours(ui, session, id);
    super::walker::lines(ui, session.round(), id);
    ui.separator();
}

/// Each behaviour of a driver with the speed that it asks for. The one that decides is marked.
fn behaviours(ui: &mut Ui, session: &Session, id: u32) {
    /// Rows that are kept free, so that the legend does not jump as behaviours come and go.
    const ROWS: f32 = 10.0;
    const ROW_HEIGHT: f32 = 15.0;
    let sim = session.round().sim();
    let Some((driver, body)) = sim.driver(id).zip(sim.bodies().get(id as usize)) else { return };
    if matches!(body.behaviour, Behaviour::Keys | Behaviour::Stand) || body.is_on_foot() {
        return;
    }
    let profile = sim.profile_of(body);
    // The panel's scroll bar floats over its right edge.
    let width = ui.available_width() - ui.spacing().scroll.bar_width;
    let (area, _) = ui.allocate_exact_size(egui::vec2(width, ROWS * ROW_HEIGHT), egui::Sense::hover());
    for ((behaviour, asked), row) in driver.behaviours(profile).zip(0..ROWS as u8) {
        let (y, decides) = (area.top() + (f32::from(row) + 0.5) * ROW_HEIGHT, behaviour == body.behaviour);
        let paint = if decides {
            GOLD
        } else if asked.is_some() {
            CREAM
        } else {
            MUTED
        };
        let write = |x: f32, align, words: String| {
            ui.painter().text(egui::pos2(x, y), align, words, egui::FontId::proportional(12.0), paint)
        };
        write(area.left() + 11.0, egui::Align2::LEFT_CENTER, behaviour.to_string().replace('_', " "));
        write(
            area.right(),
            egui::Align2::RIGHT_CENTER,
            asked.map_or("no wish".into(), |speed| format!("{speed:.1} m/s")),
        );
        let length = asked.map_or(0.0, |speed| speed.abs() / profile.max_speed).min(1.0) * (area.width() - 152.0);
        let bar = egui::Rect::from_min_size(egui::pos2(area.left() + 100.0, y - 2.5), egui::vec2(length, 5.0));
        ui.painter().rect_filled(bar, 2, paint.gamma_multiply(if decides { 1.0 } else { 0.4 }));
        if decides {
            ui.painter().circle_filled(egui::pos2(area.left() + 4.0, y), 3.0, GOLD);
        }
    }
}

/// Two to five round values from zero up. A plot this low would otherwise label only zero.
fn round_marks(GridInput { bounds: (_, top), .. }: GridInput) -> Vec<GridMark> {
    let power = 10f64.powf((top / 2.0).log10().floor());
    let step_size = power * [5.0, 2.0].into_iter().find(|digit| digit * power <= top / 2.0).unwrap_or(1.0);
    (0..=5)
        .map(|number| GridMark { value: f64::from(number) * step_size, step_size })
        .filter(|mark| mark.value <= top)
        .collect()
}

fn plot(ui: &mut Ui, session: &Session, name: &str, unit: &str, value: fn(&Reading) -> f32) {
    let now = session.panes.iter().filter_map(|pane| Reading::of(pane.round(), session.tools.selected?));
    let latest: Vec<_> = now.map(|reading| format!("{:.1}", value(&reading))).collect();
    ui.label(text(format!("{name}  {} {unit}", latest.join(" and ")), 13.0, CREAM));
    let plot = Plot::new(name)
        .height(84.0)
        .show_axes([false, true])
        .custom_y_axes(vec![
            AxisHints::new_y()
                .formatter(|mark, _| (mark.value as f32).to_string())
                .label_spacing(8.0..=12.0)
                .min_thickness(18.0),
        ])
        .default_x_bounds(-(PLOTTED_TIME as f64), 0.0)
        .include_y(0.0)
        .include_y(1.0);
    plot.allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .show_x(false)
        .show_y(false)
        .show_grid([false, true])
        .y_grid_spacer(round_marks)
        .grid_spacing(10.0..=40.0)
        .grid_color(MUTED.gamma_multiply(0.35))
        .show(ui, |plot| {
            for (pane, paint) in session.panes.iter().zip(RUN_PAINTS) {
                let now = pane.round().sim().time();
                let points: Vec<_> = pane
                    .history
                    .up_to(pane.round())
                    .map(|reading| [reading.time - now, value(reading).into()])
                    .collect();
                plot.line(Line::new("", points).color(colour(paint)).width(1.8));
            }
        });
}

fn legend(ui: &mut Ui, session: &mut Session) {
    bold(ui, "Overlays", 17.0, GOLD);
    for &overlay in Overlay::VARIANTS {
        let (name, paint, meaning) = overlay.legend();
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(egui::vec2(16.0, 5.0), egui::Sense::hover());
            ui.painter().rect_filled(swatch, 2, colour(paint));
            ui.checkbox(&mut session.tools.overlays.0[overlay as usize], name).on_hover_text(meaning);
        });
    }
    if session.tools.selected.is_none() {
        ui.label(text("Click a body to see only its own.", 12.0, MUTED));
    }
    let FrameCost { simulating, rest } = session.stopwatch.mean;
    ui.separator();
    ui.label(text(format!("A frame takes {simulating:.1} ms to simulate,\nand {rest:.1} ms besides."), 12.0, MUTED))
        .on_hover_text("Input, drawing and panels. The renderer's own work is not counted.");
}
