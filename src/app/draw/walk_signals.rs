//! The lamps that tell people on foot when to cross.

use glam::Vec2;

use super::markings;
use crate::{
    app::render::{Art, Canvas, rgb},
    sim::Sim,
};

/// The radius of a lamp in metres, and the least in points.
const LAMP: f32 = 0.3;
const LEAST_LAMP: f32 = 2.2;

/// One on each kerb of every crosswalk that has lights, in a level that has walkers.
pub(super) fn draw(canvas: &mut Canvas<'_>, sim: &Sim) {
    if sim.lights().is_empty() || sim.crowd().walkers().is_empty() || !markings::are_shown(canvas) {
        return;
    }
    let (view, lamp) = (canvas.view, LAMP.max(canvas.points(LEAST_LAMP)));
    sim.town().crosswalks().near(view.centre, view.extent(), |_, crosswalk| {
        let Some(light) = sim.lights().shown_to_walkers(crosswalk, sim.clock().time()) else { return };
        let paint = if light == crate::roads::Light::Green { rgb(0x4dff88) } else { rgb(0xff4040) };
        for side in [1.0, -1.0] {
            let place = crosswalk.passage.point(Vec2::Y * side * (crosswalk.passage.half.y + 0.5 * lamp));
            canvas.icon(Art::Glow, place, 3.5 * lamp, paint.faded(0.7));
            canvas.disc(place, 1.45 * lamp, rgb(0x1b1d26));
            canvas.disc(place, lamp, paint);
        }
    });
}
