//! Avoid: bend the way round what stands in it, and stop short of what cannot be got round.
//!
//! `look_ahead` is how early it starts, in seconds; begin with 2. At 0 a wild driver hits everything.

use glam::Vec2;

use super::Outlook;
use crate::{
    drivers::{
        Seen, Sort, State,
        course::Course,
        pace::Ask,
        scene::{SIDE_MARGIN, Scene},
        swerve::{Purpose, Swerve},
    },
    steering::{Shape, avoid_obstacles},
};

/// Metres aimed for between a car and what it passes, and the least that will do.
const PASSING_GAP: f32 = 0.8;
const LEAST_GAP: f32 = 0.2;
/// The same for someone on foot.
const PERSON_GAP: f32 = 0.6;
/// Metres from a wall at which a car stops.
const WALL_GAP: f32 = 0.08;
/// Things in a row that one swerve can take in.
const MOST_IN_A_ROW: usize = 24;
/// Metres by which a swerve that does not clear its thing, as on a bend, is made wider and longer, and the most.
const WIDENING: f32 = 0.6;
const MOST_WIDENED: f32 = 1.5;
/// The radius of an easy swerve, and of the sharpest, in those of the car's corners.
const EASY: f32 = 1.7;
const SHARPEST: f32 = 0.95;
/// The most metres that it swerves, beyond the width of what it passes.
const WIDEST: f32 = 9.0;
/// Metres that it would rather swerve further than leave the road, and than change sides.
const OFF_ROAD: f32 = 6.0;
const OTHER_SIDE: f32 = 2.0;
/// Seconds beyond which another car's place is not guessed.
const LONGEST_GUESS: f32 = 1.5;

pub(super) fn stop_short_of_walls(scene: &Scene<'_>, outlook: &Outlook<'_>) -> Option<Ask> {
    let obstacles = scene.near.iter().filter(|other| other.sort == Sort::Fixed);
    let obstacle = obstacles
        .filter_map(|other| scene.way.hit(&scene.me.shape, LEAST_GAP / 2.0, &other.shape))
        .map(|hit| hit.metres);
    // Lanes are clear of walls.
    let wall = outlook.is_off_lane.then(|| scene.wall_on_way(WALL_GAP)).flatten();
    let goal = outlook.goal.map_or(f32::MAX, |goal| goal.0);
    let nearest = obstacle.chain(wall).reduce(f32::min).filter(|&metres| metres < goal)?;
    Some(Ask::stop(scene, nearest - SIDE_MARGIN, State::Blocked))
}

/// On open ground: a place as far off as `place`, in the nearest direction that is clear of all but what it `rams`.
pub(in crate::drivers) fn way_round(
    scene: &mut Scene<'_>,
    place: Vec2,
    rams: impl Fn(&Scene<'_>, &Seen) -> bool,
) -> Vec2 {
    let (me, offset) = (scene.me.shape, place - scene.me.shape.centre);
    let reach = scene.avoiding_range().min(offset.length() - me.half.x - SIDE_MARGIN).max(0.0);
    scene.look_around(reach);
    let is_leaving = |other: &Seen| scene.is_careful && !other.is_standing() && other.velocity.dot(me.axis) > 0.0;
    let in_the_way = |other: &&Seen| {
        (other.sort != Sort::Person || other.is_standing()) && !is_leaving(other) && !rams(scene, other)
    };
    let obstacles = scene.near.iter().filter(in_the_way).map(|other| other.shape.grown(gap_for(other)));
    me.centre + avoid_obstacles(&me.grown(2.0 * SIDE_MARGIN), offset, reach, obstacles)
}

fn gap_for(other: &Seen) -> f32 {
    if other.sort == Sort::Person { PERSON_GAP } else { 0.0 }
}

/// Where `other` will be when it is reached, if this driver goes round it rather than waiting or crashing.
#[inline]
fn worth_avoiding(scene: &Scene<'_>, other: &Seen, is_impatient: bool) -> Option<Shape> {
    /// The cosine within which a car comes along the same street, and the m/s at which it is worth passing.
    const ALONG: f32 = 0.7;
    const CLOSING: f32 = 0.5;
    /// The speed in m/s below which someone on foot is not on their way anywhere.
    const STOCK_STILL: f32 = 0.06;
    let (me, profile) = (scene.me.shape, scene.profile);
    match other.sort {
        Sort::Fixed => Some(other.shape),
        Sort::Person => {
            (other.velocity.length() < STOCK_STILL && scene.is_careful).then(|| other.shape.grown(PERSON_GAP))
        }
        Sort::Car if scene.is_careful => {
            let stays = || scene.signal_of(other).map_or(!other.is_player || is_impatient, |signal| signal.stays);
            (other.is_standing() && stays()).then_some(other.shape)
        }
        Sort::Car => {
            let (offset, closing) =
                (scene.pose().sees(other.shape.centre), profile.max_speed - other.velocity.dot(me.axis));
            let (gap, along) = ((offset.x - me.half.x - other.shape.half.x).max(0.0), other.shape.axis.dot(me.axis));
            // Cross traffic is not looked at, which is how the crashes come about.
            let is_in_line = other.is_standing() || along < -ALONG || along > ALONG && profile.overtakes;
            let is_near =
                closing > CLOSING && gap < closing * (profile.look_ahead + CLOSING) && offset.x > -profile.length;
            (is_in_line && is_near).then(|| Shape {
                centre: other.shape.centre + other.velocity * (gap / closing).min(LONGEST_GUESS),
                ..other.shape
            })
        }
    }
}

/// The nearest thing within `metres` on the scene's way that is worth going round, and where it will be.
fn first_to_avoid(scene: &Scene<'_>, metres: f32, margin: f32, is_impatient: bool) -> Option<(Seen, Shape)> {
    let hits = scene.near.iter().filter_map(|other| {
        let shape = worth_avoiding(scene, other, is_impatient)?;
        Some((
            scene.way.hit(&scene.me.shape, margin, &shape).filter(|hit| hit.metres < metres)?.metres,
            (*other, shape),
        ))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
}

/// On a lane: gives the course a swerve round what is within `metres` on the scene's way. Says
/// whether it has tried any, in which case the way must be traced again.
pub(in crate::drivers) fn plan_swerve(
    course: &mut Course,
    scene: &mut Scene<'_>,
    metres: f32,
    is_impatient: bool,
) -> bool {
    let (before, margin) =
        (course.swerve, if scene.is_careful { SIDE_MARGIN } else { SIDE_MARGIN + scene.profile.sway / 4.0 });
    let Some(blocker) =
        first_to_avoid(scene, metres, if before.is_some() { LEAST_GAP / 2.0 } else { margin }, is_impatient)
    else {
        return false;
    };
    let options = [1.0, -1.0].map(|side| find_swerve(course, scene, before, blocker, side, is_impatient));
    let cost = |swerve: &Swerve| {
        let place = course
            .lane_at(swerve.marks[1])
            .aside(swerve.offsets[1] + scene.profile.width.copysign(swerve.offsets[1]) / 2.0);
        let changes_side = before.is_some_and(|before| before.offsets[1] * swerve.offsets[1] < 0.0);
        swerve.offsets[1].abs()
            + f32::from(!scene.town.ground.tiles.at(place).is_road()) * OFF_ROAD
            + f32::from(changes_side) * OTHER_SIDE
    };
    course.swerve = options.into_iter().flatten().min_by(|a, b| cost(a).total_cmp(&cost(b))).or(before);
    true
}

/// A swerve to one `side` (1 is left) that clears `blocker` and whatever stands right after it.
fn find_swerve(
    course: &mut Course,
    scene: &mut Scene<'_>,
    before: Option<Swerve>,
    mut blocker: (Seen, Shape),
    side: f32,
    is_impatient: bool,
) -> Option<Swerve> {
    let (me, along, radius) = (scene.me.shape, course.along, scene.profile.corner_radius());
    let (mut out, mut back, mut offset) = (f32::MAX, f32::MIN, 0.0f32);
    let purpose = match blocker.0 {
        Seen { sort: Sort::Person, id, .. } => Purpose::PassingPerson(id),
        other if !other.is_standing() && other.velocity.dot(me.axis) > 0.0 => Purpose::Overtaking,
        _ => Purpose::Passing,
    };
    let (aside, mut widened) = (before.map_or(0.0, |before| before.offset_at(along)), 0.0);
    for _ in 0..MOST_IN_A_ROW {
        let (shape, at) = (blocker.1, course.locate(blocker.1.centre));
        let direction = course.lane_at(at.x).direction;
        let reach = shape.reach(direction) + me.half.x + 2.0 * widened;
        // Nose out, it clears the thing before the ramp is quite done.
        (out, back) = (out.min(at.x - reach + me.half.y), back.max(at.x + reach - me.half.y));
        offset =
            side * (side * offset).max(side * at.y + shape.reach(direction.perp()) + me.half.y + PASSING_GAP + widened);
        // With no offset the thing is not in the lane at all, and the car only has to get back into that.
        if offset == 0.0 || offset.abs() > WIDEST + shape.half.y {
            return None;
        }
        let easy = Swerve::ramp(offset, EASY * radius);
        let sharp = Swerve::ramp(offset - aside, SHARPEST * radius);
        // It waits for a person where the swerve starts, and that should be in front of them, not down the street.
        let lead = if matches!(purpose, Purpose::PassingPerson(_)) { sharp } else { easy };
        let start = if before.is_some() { along } else { (out - lead).max(along) };
        let out = out.min(start + easy).max(start + sharp);
        let is_cleared = !scene.is_careful || before.is_some_and(|before| before.is_cleared);
        let swerve = Swerve {
            marks: [start, out, back.max(out), back.max(out) + easy],
            offsets: [aside, offset],
            purpose,
            is_cleared,
        };
        // With less room than this behind the last thing, it could not pull out again for the next.
        let metres = swerve.marks[3] + easy - along;
        course.swerve = Some(swerve);
        course.trace(scene, metres);
        scene.look_along_way(PASSING_GAP);
        match first_to_avoid(scene, metres, LEAST_GAP, is_impatient) {
            _ if scene.wall_on_way(LEAST_GAP).is_some_and(|wall| wall < swerve.marks[3] - along) => return None,
            Some(next) if course.locate(next.1.centre).x > at.x => blocker = next,
            Some(_) if scene.is_careful && widened < MOST_WIDENED && course.lane_at(at.x).bend != 0.0 => {
                widened += WIDENING
            }
            Some(_) => return None,
            None => return Some(swerve),
        }
    }
    course.swerve
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Profile, fixture::Fixture};

    fn swerve_round(obstacles: &[Shape]) -> Option<Swerve> {
        Fixture::new(Profile::safe(), 8.0).with_obstacles(obstacles).on_lane(|course, scene| {
            plan_swerve(course, scene, 40.0, false);
            course.swerve
        })
    }

    fn skip(x: f32, y: f32) -> Shape {
        Shape::rectangle(Vec2::new(x, y), Vec2::X, Vec2::new(4.0, 2.0))
    }

    #[test]
    fn it_swerves_just_far_enough_on_the_side_that_is_road() {
        let swerve = swerve_round(&[skip(25.0, 0.0)]).unwrap();
        assert!((swerve.offsets[1] - 2.7).abs() < 0.01 && !swerve.is_cleared, "{swerve:?}");
        assert_eq!(swerve_round(&[skip(25.0, -2.4)]), None);
    }

    #[test]
    fn one_swerve_takes_in_a_whole_row() {
        let [one, row] = [&[skip(25.0, 0.0)][..], &[25.0, 31.0, 42.0].map(|x| skip(x, 0.0))]
            .map(|them| swerve_round(them).unwrap().marks);
        assert!(one[0] == row[0] && (row[3] - one[3] - 17.0).abs() < 0.01, "{one:?} {row:?}");
    }

    #[test]
    fn it_stops_short_of_what_it_cannot_get_round() {
        let fixture = Fixture::new(Profile::safe(), 3.0).with_obstacles(&[skip(10.0, 0.0)]);
        assert!(
            fixture
                .ask(|scene| stop_short_of_walls(scene, &Outlook::default()))
                .is_some_and(|ask| (5.0..5.9).contains(&ask.standstill))
        );
    }
}
