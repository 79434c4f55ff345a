//! What the world looks like.

mod bodies;
mod buildings;
mod effects;
mod games;
mod ground;
mod markings;
mod overlays;
mod painter;
mod people;
mod props;
mod signals;
mod tiled;
mod walk_signals;
mod ways;

pub use bodies::art_of;
pub use effects::{Effects, skid_strength};
pub use ground::tile_paint;
pub use overlays::{Overlay, Overlays};
pub use tiled::stand_in;

use glam::{IVec2, Vec2};

use super::{
    painter::Tool,
    render::{Canvas, Gallery, Paint, rgb},
    session::{Layout, Session},
};
use crate::{round::Round, steering::Shape};

/// The colours of the first run and the second, wherever both are shown.
pub const RUN_PAINTS: [Paint; 2] = [rgb(0xffc857), rgb(0x8be3ff)];
/// Where shadows fall, per metre of height.
const SUN: Vec2 = Vec2::new(0.3, -0.4);

/// A run at the instant that is drawn, which lies between its last two steps.
#[derive(Clone, Copy)]
struct Moment<'a> {
    round: &'a Round,
    gallery: &'a Gallery,
    /// Seconds before the last step.
    lag: f32,
    /// Seconds, for things that wobble and blink.
    time: f32,
}

impl Moment<'_> {
    #[inline]
    fn place(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        position - velocity * self.lag
    }

    #[inline]
    fn pose(&self, body: &crate::sim::Body) -> Shape {
        let crate::motion::Chassis { shape, velocity, spin } = body.chassis;
        let axis = (shape.axis - shape.axis.perp() * spin * self.lag).normalize_or(shape.axis);
        Shape { centre: self.place(shape.centre, velocity), axis, ..shape }
    }
}

/// A number that looks random, but is always the same for a tile.
fn scatter(tile: IVec2, purpose: u64) -> usize {
    let key = (u64::from(tile.x as u32) << 32 | u64::from(tile.y as u32)).to_le_bytes();
    (xxhash_rust::xxh3::xxh3_64_with_seed(&key, purpose) >> 40) as usize
}

/// Draws every view of a session.
pub fn session(session: &Session, quads: &mut Vec<[u8; 32]>) {
    let moment = |index: usize| {
        let round = session.panes[index].round();
        let lag = if round.steps() == 0 { 0.0 } else { session.clock.lag() * round.sim().clock().dt };
        Moment { round, gallery: &session.pictures.gallery, lag, time: (round.sim().time() % 3600.0) as f32 - lag }
    };
    let has_ghost = session.comparison.is_some_and(|comparison| comparison.layout == Layout::Ghost);
    for (index, (pane, view)) in session.panes.iter().zip(session.views()).enumerate() {
        let (canvas, now) = (&mut Canvas::new(view, quads), moment(index));
        if index == 1 && has_ghost {
            bodies::ghosts(canvas, now, moment(0));
        } else {
            let town = now.round.sim().town();
            let (painting, own_look) = (Some(&session.painter).filter(|it| it.is_open), !now.gallery.covers_map);
            if own_look {
                ground::draw(canvas, town);
                markings::draw(canvas, now.round.sim());
            }
            if let Some(map) = &now.round.level().chart.tiled {
                tiled::draw(
                    canvas,
                    map,
                    &town.ground.tiles,
                    now.gallery,
                    painting.is_some_and(|it| it.tool == Tool::Name),
                );
            }
            painting.into_iter().for_each(|it| painter::below(canvas, it, now.round.level()));
            pane.effects.draw_marks(canvas);
            games::below(canvas, now);
            props::low(canvas, now);
            bodies::draw(canvas, now);
            if own_look && painting.is_none_or(|it| it.tool != Tool::Name) {
                buildings::draw(canvas, &town.ground.tiles);
            }
            props::high(canvas, now);
            signals::draw(canvas, now.round.sim());
            walk_signals::draw(canvas, now.round.sim());
            games::above(canvas, now);
            pane.effects.draw_particles(canvas, now.lag);
            painting.into_iter().for_each(|it| painter::above(canvas, it, now.round.level()));
        }
        overlays::draw(canvas, now, &pane.effects, &session.tools, RUN_PAINTS[index]);
    }
}
