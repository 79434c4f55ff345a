//! Cards, the HUD and the panels, in egui.

mod biscuit_hud;
mod boards;
mod cards;
mod inspector;
mod minimap;
mod notices;
mod panels;
mod picker;
mod pointer;
mod shop;
mod slime_hud;
mod status;
pub(super) mod theme;
mod timeline;
mod touch;
mod tuner;
mod walker;

use bevy::{
    asset::AssetEventSystems,
    prelude::{App, IntoScheduleConfigs, PostUpdate, ResMut, Result},
};
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    egui::{self, Ui},
};

use super::{
    painter,
    session::{Screen, Session},
};
use crate::games::Game;

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        // Otherwise a letter that is drawn for the first time reaches the GPU a frame late.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(EguiPrimaryContextPass, frame);
}

fn frame(mut contexts: EguiContexts, mut session: ResMut<Session>) -> Result {
    let context = contexts.ctx_mut()?;
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    show(&mut Ui::new(context.clone(), "window".into(), whole), &mut session);
    Ok(())
}

/// A game with less room than this, in points, has strips beside its stage and no plates over it.
const ROOM_FOR_PLATES: egui::Vec2 = egui::vec2(760.0, 480.0);
/// Points along a side of the top right corner, where a page has its full-screen button.
const PAGE_CORNER: f32 = 36.0;

/// The points to leave free at the right end of a row that begins at the top of `ui`.
fn page_corner(ui: &Ui, session: &Session) -> f32 {
    let (row, corner) = (ui.max_rect(), ui.ctx().viewport_rect().right_top() + egui::vec2(-PAGE_CORNER, PAGE_CORNER));
    if session.page.is_some() && row.top() < corner.y { (row.right() - corner.x).max(0.0) } else { 0.0 }
}

/// Lays out one frame.
pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    theme::apply(ui);
    session.claimed.clear();
    touch::begin(ui, session);
    let is_painting = session.painter.is_open;
    let is_playing = session.screen != Screen::Title && !is_painting;
    if is_painting {
        painter::panel(ui, session);
    }
    if is_playing {
        timeline::panel(ui, session);
        panels::show(ui, session);
        let room = ui.available_size();
        session.is_cramped = room.x < ROOM_FOR_PLATES.x || room.y < ROOM_FOR_PLATES.y || touch::has_stick(session);
        status::strip(ui, session);
        boards::show(ui, session);
        if session.is_cramped {
            biscuit_hud::strip(ui, session);
            slime_hud::strips(ui, session);
        }
    }
    session.stage = ui.available_rect_before_wrap();
    if is_painting {
        painter::on_stage(ui, session);
        touch::way_back(ui, session);
    }
    // The edges of the plates would peep out from under a wide card.
    if is_playing && !matches!(session.screen, Screen::Help | Screen::Levels) {
        pointer::on_stage(ui, session);
        match session.round().game() {
            Game::Sandbox => status::crowd_names(ui, session),
            _ if session.is_cramped => {}
            Game::Biscuits(_) => biscuit_hud::plates(ui, session),
            Game::Slimes(_) => slime_hud::plates(ui, session),
        }
        minimap::show(ui, session);
        status::show(ui, session);
        touch::controls(ui, session);
        touch::way_back(ui, session);
    }
    cards::show(ui, session);
    notices::show(ui, session);
    status::faults(ui, session);
    #[cfg(not(target_family = "wasm"))]
    panels::over_a_clip(ui, session);
    session.tools.is_typing = ui.ctx().text_edit_focused();
    // Space and the arrows drive the van, so no button may keep the keyboard.
    if let Some(focused) = ui.memory(|memory| memory.focused()).filter(|_| !session.tools.is_typing) {
        ui.memory_mut(|memory| memory.surrender_focus(focused));
    }
}
