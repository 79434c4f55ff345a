//! Overtake: pass a slower car by another lane, or by the oncoming one when that is clear. The same
//! look in the mirror gets a car into the lane for its next turn.

use glam::Vec2;

use crate::{
    drivers::{
        Seen, Sort, State,
        clearance::traffic_on,
        course::Course,
        scene::{SIDE_MARGIN, Scene},
        swerve::{Purpose, Swerve},
    },
    roads::LaneId,
};

/// The share of its own top speed below which a car in front is worth passing: by another lane, and by the oncoming one.
const SLOWER: f32 = 0.85;
const MUCH_SLOWER: f32 = 0.65;
/// The sideways pull of a change of lane, in m/s².
const GENTLE: f32 = 2.5;
/// Seconds on top of the pass for which the oncoming lane must be clear, and the speed in m/s that is reckoned with there.
const SPARE_TIME: f32 = 2.0;
const ONCOMING_SPEED: f32 = 14.0;

/// The car just ahead on the scene's way, if it has the road to itself and is still slow.
pub(in crate::drivers) fn slow_car_ahead(scene: &Scene<'_>) -> Option<Seen> {
    /// The cosine within which it keeps to its lane. One that is changing lanes would be in the way again.
    const IN_LANE: f32 = 0.98;
    let cars = scene.near.iter().filter(|other| other.sort == Sort::Car);
    let hits = cars.filter_map(|other| Some((scene.way.hit(&scene.me.shape, SIDE_MARGIN, &other.shape)?, other)));
    let (hit, other) = hits.min_by(|a, b| a.0.metres.total_cmp(&b.0.metres))?;
    let is_slow = other.velocity.dot(hit.direction) > 0.0
        && other.shape.axis.dot(hit.direction) > IN_LANE
        && scene.signal_of(other)?.cruising_speed? < SLOWER * scene.profile.max_speed;
    (is_slow && hit.metres < scene.braking_range()).then_some(*other)
}

/// Metres of road in which the car moves `sideways` with ease.
fn gentle_ramp(scene: &Scene<'_>, sideways: f32) -> f32 {
    Swerve::ramp(sideways, (scene.speed * scene.speed / GENTLE).max(2.0 * scene.profile.corner_radius()))
}

/// The swerve from where the car is into `lane`, in metres along that, if there is a gap and it ends within `metres`.
pub(in crate::drivers) fn into_lane(
    scene: &mut Scene<'_>,
    lane: LaneId,
    along: f32,
    metres: f32,
    overtakes: bool,
) -> Option<Swerve> {
    let (profile, line) = (scene.profile, scene.town.streets.lane(lane));
    let at = line.locate(scene.me.shape.centre, along);
    let ramp = gentle_ramp(scene, at.y);
    if ramp > metres {
        return None;
    }
    let lookout = scene.world.asking_distance() + ramp;
    scene.look(scene.me.shape.centre, Vec2::splat(lookout));
    let is_too_near = |other: &Seen| {
        let offset = line.locate(other.shape.centre, at.x) - Vec2::X * at.x;
        let (gap, speed) = (
            offset.x.abs() - scene.me.shape.half.x - other.shape.half.x - profile.standing_gap,
            other.forward_speed().max(0.0),
        );
        let needed = match offset.x > 0.0 {
            true if other.is_standing() => ramp + profile.length,
            true => profile.stopping_distance(scene.speed) - profile.emergency_distance(speed),
            false => {
                profile.stopping_distance(speed) - profile.emergency_distance(scene.speed)
                    + profile.following_gap * speed
            }
        };
        offset.y.abs() < other.shape.half.y + profile.width && gap < needed.max(0.0)
    };
    // One who is coming into that lane, or has been let out of it from behind, counts on the order in it.
    let mut is_free = !scene.near.iter().any(is_too_near);
    scene.world.claimants_near(line.at(at.x + ramp / 2.0).place, Vec2::splat(ramp), &mut |id, signal| {
        let covers = |metres: f32| {
            let spot = scene.profile.build().at(&line.at(at.x + metres));
            signal.claims().any(|claim| claim.comes_within(0.0, &spot))
        };
        is_free &= id == scene.me.id || !(covers(0.0) || signal.state == State::Passing && covers(ramp));
    });
    let marks = [at.x, at.x, at.x, at.x + ramp];
    is_free.then_some(Swerve {
        marks,
        offsets: [at.y; 2],
        purpose: if overtakes { Purpose::Overtaking } else { Purpose::ChangingLane },
        is_cleared: true,
    })
}

/// Gives the course a swerve past `slow` by the oncoming lane, if that is clear and it ends within
/// `metres`. Says whether it has tried, in which case the way must be traced again.
pub(in crate::drivers) fn by_oncoming_lane(
    course: &mut Course,
    scene: &mut Scene<'_>,
    slow: &Seen,
    to_oncoming: f32,
    metres: f32,
) -> bool {
    let (profile, along, speed) = (scene.profile, course.along, slow.forward_speed().max(0.0));
    let offset =
        -scene.town.rules.drive_on.sign() * to_oncoming.min(slow.shape.half.y + profile.width + profile.standing_gap);
    let (ramp, gaining) = (gentle_ramp(scene, offset), profile.max_speed - speed);
    let to_gain = course.locate(slow.shape.centre).x - along
        + slow.shape.half.x
        + profile.length / 2.0
        + profile.standing_gap
        + speed;
    // While it pulls out and gathers speed, it gains next to nothing.
    let seconds = to_gain / gaining
        + ramp / 2.0 / scene.speed.midpoint(profile.max_speed)
        + (profile.max_speed - scene.speed) / profile.planned_grip();
    let back = along + (to_gain + speed * seconds).max(ramp);
    let marks = [along, along + ramp, back, back + Swerve::ramp(offset, profile.max_speed.powi(2) / GENTLE)];
    if speed > MUCH_SLOWER * profile.max_speed
        || marks[3] - along > metres
        || offset.abs() < slow.shape.half.y + profile.width / 2.0 + 2.0 * SIDE_MARGIN
    {
        return false;
    }
    let (length, seconds) = (marks[3] - along, seconds + (marks[3] - back) / profile.max_speed + SPARE_TIME);
    course.swerve = Some(Swerve { marks, offsets: [0.0, offset], purpose: Purpose::Overtaking, is_cleared: true });
    course.trace(scene, length + profile.length);
    scene.look_along_way(seconds * ONCOMING_SPEED);
    let is_in_way =
        |other: &Seen| other.id != slow.id && scene.way.hit(&scene.me.shape, SIDE_MARGIN, &other.shape).is_some();
    if scene.near.iter().any(is_in_way) || traffic_on(scene, [0.0, length], seconds).is_some() {
        course.swerve = None;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Profile, fixture::Fixture};

    fn overtakes(fixture: Fixture, metres: f32) -> bool {
        fixture.on_lane(|course, scene| {
            let slow = scene.near[0];
            by_oncoming_lane(course, scene, &slow, 5.0, metres);
            course.swerve.is_some()
        })
    }

    fn behind_a_car_at(speed: f32) -> Fixture {
        Fixture::new(Profile::safe(), 5.0).with_car(Vec2::X * 12.0, Vec2::X, speed)
    }

    #[test]
    fn it_overtakes_a_slow_car_only_if_it_is_back_before_the_junction() {
        assert!(overtakes(behind_a_car_at(1.5), 100.0));
        assert!(!overtakes(behind_a_car_at(1.5), 25.0) && !overtakes(behind_a_car_at(7.0), 500.0));
    }

    #[test]
    fn it_does_not_overtake_into_oncoming_traffic() {
        let with_oncoming_at =
            |x: f32| overtakes(behind_a_car_at(1.5).with_car(Vec2::new(x, 5.0), Vec2::NEG_X, 8.0), 100.0);
        assert_eq!([60.0, 170.0].map(with_oncoming_at), [false, true]);
    }
}
