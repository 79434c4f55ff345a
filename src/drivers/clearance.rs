//! Whether the road ahead is clear: of a queue, of what stands on it, and of traffic that is coming.

use glam::Vec2;

use super::{
    Seen, Sort, State,
    course::Zone,
    scene::{SIDE_MARGIN, Scene},
    signal::Berth,
};
use crate::{
    roads::{Bounds, RoadId},
    steering::Shape,
};

/// Seconds before a car in a roundabout gets to an entry, within which nobody enters there.
const RING_GAP: f32 = 3.0;
/// Seconds of travel that are always left clear for a car that will not stop.
const HEEDLESS_TIME: f32 = 2.5;

/// How far along its lane the centre of a car at `berth` can get behind the queue there, and who is last in that.
pub(super) fn queue_ahead(scene: &Scene<'_>, berth: &Berth) -> Option<(f32, u32)> {
    let mut queue = Vec::new();
    scene.world.cars_on(berth.lane.road, &mut |id, signal| {
        let is_ahead = |other: &Berth| other.lane == berth.lane && id != scene.me.id && other.is_ahead_of(berth);
        queue.extend(
            signal.berth.filter(|other| signal.is_careful && !signal.stays && is_ahead(other)).map(|other| (other, id)),
        );
    });
    queue.sort_unstable_by(|a, b| b.0.along.total_cmp(&a.0.along).then(a.1.cmp(&b.1)));
    let tail =
        queue.iter().fold(f32::MAX, |tail, (car, _)| (car.stop + car.length / 2.0).min(tail - car.gap) - car.length);
    queue.last().map(|last| (tail - berth.gap - berth.length / 2.0, last.1))
}

/// Whether a parked car or an obstacle stands in the way back out of `road`.
pub(super) fn is_narrowed(scene: &Scene<'_>, road: RoadId) -> bool {
    let streets = &scene.town.streets;
    let Some(back) = streets.road(road).back.map(|back| streets.road(back)).filter(|back| back.lanes.len() == 1) else {
        return false;
    };
    let (lane, mut bounds, mut near) = (&back.lanes[0], Bounds::EMPTY, Vec::new());
    lane.poses(lane.least_radius()).for_each(|(_, pose)| bounds.cover(pose.place, back.lane_width / 2.0));
    scene.world.bodies_near(bounds.centre(), bounds.extent(), &mut near);
    near.retain(|other| scene.signal_of(other).is_some_and(|signal| signal.state == State::Parked));
    scene.town.ground.obstacles_near(bounds.centre(), bounds.extent(), |shape| near.push(Seen::fixed(shape)));
    near.iter()
        .map(|other| (lane.nearest(other.shape.centre), other.shape.half.y))
        .any(|(at, half)| (0.0..lane.length()).contains(&at.x) && at.y.abs() < half + scene.profile.width / 2.0)
}

/// A car that is in trouble within `metres` on the way, or stands there without having been let through.
pub(super) fn car_in_the_way(scene: &Scene<'_>, metres: f32) -> Option<u32> {
    let stands_in_way = |other: &&Seen| {
        let signal = || scene.signal_of(other);
        other.sort == Sort::Car
            && (other.is_standing() && signal().is_none_or(|it| it.claims().next().is_none())
                || signal().is_some_and(|it| it.is_struggling))
            && scene.way.hit(&scene.me.shape, SIDE_MARGIN, &other.shape).is_some_and(|hit| hit.metres < metres)
    };
    scene.near.iter().find(stands_in_way).map(|other| other.id)
}

/// Whether it is the walkers' turn at a crosswalk that the car comes to within the part `span` of its way.
pub(super) fn is_being_crossed(scene: &Scene<'_>, span: [f32; 2]) -> bool {
    let ((centre, extent), mut is_any) = (scene.way.bounds(0.0), false);
    if scene.world.has_walkers() && scene.profile.brakes_for_player {
        scene.town.crosswalks().near(centre, extent, |id, crosswalk| {
            let hit = || scene.way.hit_between([0.0, span[1]], 0.0, &crosswalk.passage);
            is_any |= scene.world.is_claimed(id) && hit().is_some_and(|hit| hit.metres > span[0]);
        });
    }
    is_any
}

/// The policy of a roundabout: a car that is about to come round the ring, and so goes first.
pub(super) fn car_in_the_ring(scene: &Scene<'_>, entry: RoadId, zone: &Zone) -> Option<u32> {
    let (streets, mut first) = (&scene.town.streets, None);
    let junction = streets.junction(streets.road(entry).to);
    let gives_way = junction.has_ring && !streets.road(entry).is_ring && !zone.stages.is_empty();
    for &ring in junction.entries.iter().filter(|&&road| gives_way && streets.road(road).is_ring) {
        scene.world.cars_on(ring, &mut |id, signal| {
            let to_go = signal.berth.map_or(f32::MAX, |berth| berth.stop - berth.along);
            first = first.or(Some(id).filter(|_| to_go < RING_GAP * signal.velocity.length()));
        });
    }
    first
}

/// A car that is on the part `span` of the way, or will be within `seconds`, or cannot stop before
/// it. Those that simply go before or behind this one do not count.
pub(super) fn traffic_on(scene: &Scene<'_>, span: [f32; 2], seconds: f32) -> Option<u32> {
    let me = &scene.me.shape;
    let meets = |other: &&Seen| {
        let (speed, signal) = (other.velocity.length(), scene.signal_of(other));
        let is_with_me = other.shape.axis.dot(me.axis) > 0.5;
        let offset = scene.pose().sees(other.shape.centre);
        if other.sort != Sort::Car || is_with_me && (offset.x > 0.0 || offset.y.abs() < me.half.y + other.shape.half.y)
        {
            return false;
        }
        let stopping = match signal {
            Some(signal) if signal.is_careful => cannot_stop_within(scene, speed) + speed * scene.profile.response_time,
            _ => speed * HEEDLESS_TIME,
        };
        let reach = stopping.max(speed * if is_with_me { seconds.min(HEEDLESS_TIME) } else { seconds });
        let ahead = Shape {
            centre: other.shape.point(Vec2::X * reach / 2.0),
            half: other.shape.half + Vec2::X * reach / 2.0,
            ..other.shape
        };
        scene.way.hit_between(span, SIDE_MARGIN, &ahead).is_some()
            && !signal.map_or(other.is_standing(), |signal| signal.stays)
    };
    scene.near.iter().find(meets).map(|other| other.id)
}

/// Metres within which a careful car at `speed` does not stop for a claim that is not yet in use.
/// Both sides go by this, so that either one stops or the other waits.
pub(super) fn cannot_stop_within(scene: &Scene<'_>, speed: f32) -> f32 {
    scene.profile.stopping_distance(speed) / 2.0
}
