//! Seeing what drivers have in mind.

use bevy::prelude::*;

use super::{Car, Streets, Walker};
use crate::drivers::State;

/// Insert this resource to draw the lanes, each car's outline and plan, and each walker.
/// A car is green while free, yellow while held up, and red while hunting.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct DebugGizmos;

pub(super) fn draw(
    streets: Res<Streets>,
    cars: Query<(&Car, &Transform)>,
    walkers: Query<(&Walker, &Transform)>,
    mut gizmos: Gizmos,
) {
    let (scale, town, faint) = (streets.scale, streets.town(), Color::srgba(1.0, 1.0, 1.0, 0.15));
    for lane in town.streets.graph().node_weights().flat_map(|road| &road.lanes) {
        gizmos.linestrip_2d(lane.poses(lane.least_radius() / 4.0).map(|(_, pose)| pose.place * scale), faint);
    }
    for (car, transform) in &cars {
        let colour = match car.state() {
            State::Hunting | State::Searching => Color::srgb(1.0, 0.2, 0.2),
            State::Cruising | State::Cornering | State::Passing => Color::srgb(0.4, 1.0, 0.5),
            _ => Color::srgb(1.0, 0.85, 0.3),
        };
        let (place, facing) = (transform.translation.truncate(), transform.local_x().truncate());
        gizmos.rect_2d(Isometry2d::new(place, Rot2::radians(facing.to_angle())), car.profile.size() * scale, colour);
        let line = car
            .driver()
            .filter(|_| car.edition == streets.edition)
            .map(|driver| driver.plan(place / scale, town).probe)
            .unwrap_or_default();
        gizmos.linestrip_2d(line.into_iter().map(|point| point * scale), colour);
    }
    for (walker, transform) in &walkers {
        gizmos.circle_2d(transform.translation.truncate(), walker.radius * scale, Color::WHITE);
    }
}
