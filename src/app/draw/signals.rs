//! Traffic lights.

use glam::Vec2;

use super::{SUN, markings};
use crate::{
    app::render::{Art, Canvas, Paint, rgb},
    roads::Light,
    sim::Sim,
    steering::Shape,
};

/// From the far end of a signal head to the near one, as a driver sees them.
const LAMPS: [(Light, Paint); 3] =
    [(Light::Red, rgb(0xff3b30)), (Light::Amber, rgb(0xffb020)), (Light::Green, rgb(0x34e070))];
/// The radius of a lamp, in metres, and the least in points.
const LAMP: f32 = 0.42;
const LEAST_LAMP: f32 = 2.6;

/// A head beside each stop line, and a bar of its colour along the line, which still reads from far off.
pub(super) fn draw(canvas: &mut Canvas<'_>, sim: &Sim) {
    let (town, view) = (sim.town(), canvas.view);
    if sim.lights().is_empty() || !markings::are_shown(canvas) {
        return;
    }
    let (kerb, lamp) = (town.rules.drive_on.sign(), LAMP.max(canvas.points(LEAST_LAMP)));
    for id in town.streets.near(view.centre, view.extent()).flat_map(|street| street.roads).flatten() {
        let Some((light, _)) = sim.lights().shown(&town.streets, id, sim.clock().time()) else { continue };
        let road = town.streets.road(id);
        let line = road.lanes[0].at(road.length() - markings::stop_line(sim, id));
        let [near, far] =
            [0.5, 0.5 - road.lanes.len() as f32].map(|lanes| line.after(0.75).aside(kerb * lanes * road.lane_width));
        let head = Shape::rectangle(
            line.after(-3.0 * lamp).aside(kerb * (road.lane_width / 2.0 + 1.3 * lamp)),
            line.direction,
            Vec2::new(7.4, 2.8) * lamp,
        );
        canvas.fill(&Shape { centre: head.centre + SUN, ..head }, Paint::SHADOW);
        canvas.fill(&head.grown(0.18 * lamp), rgb(0xe9e4d6));
        canvas.fill(&head, rgb(0x1b1d26));
        for ((shown, paint), ahead) in LAMPS.into_iter().zip([2.3, 0.0, -2.3]) {
            let place = head.point(Vec2::X * ahead * lamp);
            if shown == light {
                canvas.line(near, far, (0.8 * lamp).max(0.35), paint.faded(0.85));
                canvas.icon(Art::Glow, place, 4.5 * lamp, paint.faded(0.8));
            }
            canvas.disc(place, lamp, if shown == light { paint } else { paint.towards(rgb(0x1b1d26), 0.8) });
        }
    }
}
