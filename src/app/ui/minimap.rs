//! The whole town in a corner.

use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use glam::{IVec2, Vec2};

use super::theme::{EDGE, GOLD, INK, colour, texture};
use crate::{
    app::{draw::tile_paint, session::Session},
    drivers::State,
    games::Game,
    map::{Tile, TileMap},
    sim::Role,
};

/// The largest size of the minimap, in points, and of its texture, in pixels.
const LARGEST: egui::Vec2 = vec2(200.0, 140.0);
const MOST_PIXELS: i32 = 512;
/// The most of the stage's width that it takes.
const WIDEST_SHARE: f32 = 0.17;
/// How opaque it is while it is within so many points of something that matters.
const FADED: f32 = 0.25;
const CLEARANCE: f32 = 40.0;
/// With more cars than this, only the player is marked.
const MOST_DOTS: usize = 500;

fn image(tiles: &TileMap) -> (egui::ColorImage, egui::TextureOptions) {
    let stride = (tiles.size().max_element() + MOST_PIXELS - 1) / MOST_PIXELS;
    let size = (tiles.size() / stride).max(IVec2::ONE);
    let shade = |tile| match tiles.get(tile * stride) {
        Tile::Building => INK,
        road if road.is_road() => Color32::from_rgb(0x6b, 0x73, 0x8c),
        open => colour(tile_paint(open)).lerp_to_gamma(INK, 0.62),
    };
    let filter = egui::TextureOptions { magnification: egui::TextureFilter::Nearest, ..egui::TextureOptions::LINEAR };
    (
        egui::ColorImage::new(
            [size.x as usize, size.y as usize],
            TileMap::between(IVec2::ZERO, size - 1).map(shade).collect(),
        ),
        filter,
    )
}

/// The places of the player, of its next stop, and of the hunters in view.
fn what_matters(session: &Session) -> impl Iterator<Item = Vec2> {
    let (sim, view, mut places) = (session.round().sim(), session.views()[0], Vec::new());
    sim.bodies_near(view.centre, view.extent(), |id| {
        let body = &sim.bodies()[id as usize];
        places.extend((body.role == Role::Player || body.state == State::Hunting).then(|| body.position()));
    });
    let stop = if let Game::Biscuits(game) = session.round().game() { Some(game.next_stop(sim).0) } else { None };
    places.into_iter().chain(stop)
}

pub(super) fn show(ui: &Ui, session: &Session) {
    let (sim, view) = (session.round().sim(), session.views()[0]);
    let tiles = &sim.town().ground.tiles;
    let map = tiles.block(IVec2::ZERO, tiles.size() - 1);
    if tiles.is_open_ground() || map.half.cmplt(view.extent() * 1.05).all() || session.stage.width() < 560.0 {
        return;
    }
    let scale = (LARGEST.x.min(WIDEST_SHARE * session.stage.width()) / map.half.x).min(LARGEST.y / map.half.y) / 2.0;
    let size = vec2(map.half.x, map.half.y) * 2.0 * scale;
    let corner = if super::touch::has_stick(session) { Align2::RIGHT_TOP } else { Align2::RIGHT_BOTTOM };
    let plate = corner.align_size_within_rect(size + EDGE, session.stage.shrink2(EDGE));
    let is_in_the_way = what_matters(session).any(|place| plate.expand(CLEARANCE).contains(view.to_screen(place)));
    let fade = ui.ctx().animate_bool("minimap is in the way".into(), is_in_the_way);
    egui::Area::new("minimap".into()).fixed_pos(plate.min).fade_in(false).interactable(false).show(ui.ctx(), |ui| {
        ui.set_opacity(1.0 - fade * (1.0 - FADED));
        ui.allocate_exact_size(plate.size(), Sense::hover());
        ui.painter().rect_filled(plate, 8, INK);
        let rect = Rect::from_center_size(plate.center(), size);
        let id = egui::Id::new((
            std::sync::Arc::as_ptr(sim.town()) as usize,
            &session.level().source.name,
            xxhash_rust::xxh3::xxh3_64(session.level().source.text.as_bytes()),
        ));
        let painter = ui.painter_at(rect);
        painter.image(
            texture(ui, id, || image(tiles)).id(),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let spot = |place: Vec2| rect.center() + vec2(place.x - map.centre.x, map.centre.y - place.y) * scale;
        let seen = Rect::from_two_pos(spot(view.centre - view.extent()), spot(view.centre + view.extent()));
        painter.rect_stroke(seen, 2, Stroke::new(1.0, Color32::from_white_alpha(70)), StrokeKind::Middle);
        for body in
            sim.bodies().iter().filter(|_| sim.bodies().len() <= MOST_DOTS).filter(|body| body.role != Role::Player)
        {
            painter.circle_filled(
                spot(body.position()),
                if sim.profile_of(body).hunts_player { 2.8 } else { 1.9 },
                colour(sim.profile_of(body).colour.into()),
            );
        }
        if let Game::Biscuits(game) = session.round().game() {
            painter.circle_filled(spot(tiles.world(game.rules.bakery)), 3.5, Color32::from_rgb(0xf0, 0x65, 0x7f));
            painter.circle_stroke(
                spot(game.next_stop(sim).0),
                6.0 + (sim.time() * 6.0).sin() as f32,
                Stroke::new(2.0, GOLD),
            );
        }
        if let Some((_, player)) = sim.player() {
            painter.circle(spot(player.position()), 4.0, Color32::WHITE, Stroke::new(1.5, INK));
        }
    });
}
