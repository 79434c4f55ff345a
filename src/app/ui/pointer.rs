//! The mouse, or a finger, on the world.

use bevy_egui::egui::{PointerButton, Pos2, Sense, Ui};
use glam::Vec2;

use crate::{
    app::session::{Device, Screen, Session},
    games::Game,
    round::Action,
    steering::Shape,
};

/// Points from a body within which a click is on it.
const REACH: f32 = 8.0;

/// The run under a point of the window, and the place there.
fn locate(session: &Session, point: Pos2) -> (usize, Vec2) {
    let views = session.views();
    let pane = usize::from(session.panes.len() > 1 && !views[0].rect.contains(point) && views[1].rect.contains(point));
    (pane, views[pane].to_world(point))
}

fn body_at(session: &Session, point: Pos2) -> Option<u32> {
    let (pane, place) = locate(session, point);
    let (cursor, reach) = (Shape::circle(place, 0.0), REACH / session.views()[pane].scale);
    let gaps = session.panes[pane].round().sim().inspect_all().map(|body| (body.shape.gap(&cursor).0, body.id));
    gaps.filter(|near| near.0 < reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|near| near.1)
}

/// What a click on `place` does to crowds: it sends that of the picked walker. With nobody picked
/// it sends all, but only if they share a target and so are as good as one.
fn sending(session: &Session, place: [f32; 2]) -> Option<Action> {
    let (round, crowd) = (session.round(), session.round().sim().crowd());
    if let Some(id) = session.tools.selected {
        return crowd
            .find(id)
            .filter(|walker| round.can_send(walker.group))
            .map(|walker| Action::Send(walker.group, place));
    }
    let mut targets = crowd.walkers().iter().filter(|walker| round.can_send(walker.group)).map(|walker| walker.target);
    targets.next().filter(|&first| targets.all(|target| target == first)).map(|_| Action::Target(place))
}

/// Whether a game is being played with the pointer, so that a near miss of a control should not open a panel.
fn is_in_earnest(session: &Session) -> bool {
    let is_by_pointer = match session.round().game() {
        Game::Slimes(_) => true,
        Game::Biscuits(_) => session.device == Device::Touch,
        Game::Sandbox => false,
    };
    is_by_pointer && !session.tools.legend && !session.tools.tuner
}

pub(super) fn on_stage(ui: &Ui, session: &mut Session) {
    let stage = ui.interact(session.stage, "stage".into(), Sense::click_and_drag());
    if session.screen != Screen::Playing {
        return;
    }
    if stage.hovered() {
        let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        session.camera.zoom_by((-wheel / 250.0).exp() / pinch);
    }
    if stage.drag_started_by(PointerButton::Primary) {
        let grabbed = ui.input(|input| input.pointer.press_origin()).and_then(|point| body_at(session, point));
        let is_loose = |&id: &u32| (id as usize) < session.round().sim().bodies().len() && !is_in_earnest(session);
        session.tools.dragged = grabbed.filter(is_loose);
    }
    let Some(point) = stage.interact_pointer_pos() else { return session.tools.dragged = None };
    let place = locate(session, point).1.to_array();
    match session.tools.dragged {
        Some(id) => session.act(Action::Drag(id, place)),
        None if stage.dragged() => {
            session.camera.pan(Vec2::new(-stage.drag_delta().x, stage.drag_delta().y) / session.views()[0].scale)
        }
        None if stage.clicked() => {
            let sending = sending(session, place).filter(|_| !ui.input(|input| input.modifiers.shift));
            let is_walker = |id: u32| id as usize >= session.round().sim().bodies().len();
            let picked =
                body_at(session, point).filter(|&id| !(is_in_earnest(session) || sending.is_some() && is_walker(id)));
            match sending.filter(|_| picked.is_none()) {
                Some(action) => session.act(action),
                None => session.select(picked),
            }
        }
        None => {}
    }
}
