//! Which arcs a manoeuvre is made of.

use rand::RngExt;

use super::{
    arcs::{Arc, Surrounds, is_inside_turn},
    hazard::{Care, DRIVING_BY},
    join::{self, Choice, obstruction, off_course},
    transition::Goal,
};
use crate::{
    drivers::{Seen, Sort, mind::Mind, pace::CLOSE_ENOUGH, scene::Scene},
    steering::Shape,
};

/// Turning radii within which a plan minds things.
const PLANNED_RANGE: f32 = 3.0;
/// Changes of gear beyond which a plan is a long shuffle.
const LONG_SHUFFLE: usize = 3;
/// The try from which lining up gets no more exact.
const MOST_EXACT: u8 = 3;
/// Tries after which this share of them is left to chance.
const PLANNED_TRIES: u8 = 6;
const SHUFFLES: f64 = 0.1;
/// Tries after which it picks a lane at random.
const FAITHFUL_TRIES: u8 = 12;
/// Tries after which even a careful driver scrapes along a wall to get away from it.
const SCRAPES_AFTER: u8 = 4;

fn gear_changes(arcs: &[Arc]) -> usize {
    arcs.windows(2).filter(|pair| pair[0].length * pair[1].length < 0.0).count()
}

pub(super) fn surrounds<'a>(scene: &'a Scene<'_>, mind: &Mind) -> Surrounds<'a> {
    let care = match scene.profile.gives_way {
        true if mind.progress.tries > SCRAPES_AFTER => Care::Desperate,
        true => Care::Careful,
        false => Care::Careless,
    };
    Surrounds { near: scene.near, care }
}

/// The arcs that lead to `goal`. There are none if it is left to chance, or none were found.
pub(super) fn arcs_for(scene: &mut Scene<'_>, mind: &mut Mind, goal: Goal) -> Vec<Arc> {
    let radius = scene.profile.turning_radius;
    match goal {
        Goal::BackUp(metres) => vec![Arc { lock: 0.0, length: -metres }],
        Goal::Shuffle => Vec::new(),
        // Those on the outside get away, which leaves the rest room.
        Goal::LineUp if let Some(arcs) = way_out(scene, mind) => arcs,
        // From the same place, the same plan would only fail again.
        Goal::LineUp if mind.progress.tries > PLANNED_TRIES && mind.whims.random_bool(SHUFFLES) => Vec::new(),
        Goal::LineUp => line_up(scene, mind),
        Goal::Face(place) => plan(scene, mind, |_, shape| {
            let is_too_near = is_inside_turn(shape, place, 1.1 * radius) && place.distance(shape.centre) > CLOSE_ENOUGH;
            off_course(shape, (place - shape.centre).normalize_or(shape.axis), radius) + f32::from(is_too_near)
        }),
    }
}

/// The metres of manoeuvring that a car at `shape` needs for the easiest of the `choices`.
fn effort(scene: &Scene<'_>, choices: &[Choice], shape: &Shape, ease: f32) -> f32 {
    choices.iter().map(|choice| choice.effort(scene, shape, ease)).reduce(f32::min).unwrap_or(0.0)
}

/// Those of the `choices` that it has not given up, each as good as the others.
fn welcome(scene: &Scene<'_>, choices: Vec<Choice>) -> Vec<Choice> {
    choices.into_iter().filter(|it| it.is_welcome(scene.profile.turning_radius)).map(Choice::without_toll).collect()
}

fn line_up(scene: &mut Scene<'_>, mind: &mut Mind) -> Vec<Arc> {
    let (obstructed, mut choices) = (obstruction(scene, mind.progress.lost_for), join::choices(scene, mind));
    // The lane that seems easiest may be the one that cannot be reached.
    if mind.progress.tries > FAITHFUL_TRIES && !choices.is_empty() {
        choices = welcome(scene, choices);
        choices = vec![choices[mind.whims.random_range(0..choices.len())]];
    }
    // Each try that did not do is followed by a more exact one.
    let ease = 1.0 / f32::from(mind.progress.tries.min(MOST_EXACT));
    plan(scene, mind, |scene, shape| effort(scene, &choices, shape, ease) + obstructed(shape, shape.axis))
}

/// For a car that is getting nowhere: easy arcs that take it well away from there and into a lane, if there are any.
fn way_out(scene: &mut Scene<'_>, mind: &Mind) -> Option<Vec<Arc>> {
    /// Metres that it gets away, by which it may fall short of that, and within which it minds things.
    const AWAY: f32 = 20.0;
    const NEARLY: f32 = 1.0;
    const RANGE: f32 = 26.0;
    /// So many other cars within so many metres are a wreck. Without one, it goes on lining up for so many seconds.
    const A_WRECK: usize = 2;
    const WRECK_RADIUS: f32 = 10.0;
    const PERSEVERES_FOR: f32 = 9.0;
    /// With which it counts as in a lane.
    const EASE: f32 = 0.5;
    let (me, place) = (scene.me.shape, mind.progress.mired_at().filter(|_| mind.bound_for.is_none())?);
    scene.look_around(RANGE);
    scene.near.retain(|other| other.velocity.length() < DRIVING_BY);
    let is_in_wreck = |other: &&Seen| other.sort == Sort::Car && other.shape.centre.distance(me.centre) < WRECK_RADIUS;
    if mind.progress.lost_for < PERSEVERES_FOR && scene.near.iter().filter(is_in_wreck).count() < A_WRECK {
        return None;
    }
    // On the wrong side it would only meet the next car, and start another wreck.
    let lanes = welcome(scene, join::choices(scene, mind));
    let remaining = |shape: &Shape| (AWAY - shape.centre.distance(place)).max(0.0) + effort(scene, &lanes, shape, EASE);
    let arcs = surrounds(scene, mind).plan(&me, scene.profile.turning_radius, remaining);
    let end = arcs.iter().fold(me, |shape, arc| arc.end(&shape));
    (!arcs.is_empty() && remaining(&end) < NEARLY && gear_changes(&arcs) <= LONG_SHUFFLE).then_some(arcs)
}

/// Arcs that bring `remaining`, a guess in metres, down to zero.
fn plan(scene: &mut Scene<'_>, mind: &Mind, remaining: impl Fn(&Scene<'_>, &Shape) -> f32) -> Vec<Arc> {
    let radius = scene.profile.turning_radius;
    scene.look_around(PLANNED_RANGE * radius);
    scene.near.retain(|other| other.velocity.length() < DRIVING_BY);
    let search =
        |scene: &Scene<'_>| surrounds(scene, mind).plan(&scene.me.shape, radius, |shape| remaining(scene, shape));
    let arcs = search(scene);
    if gear_changes(&arcs) <= LONG_SHUFFLE || mind.progress.tries > 1 {
        return arcs;
    }
    // It is quicker to wait for a car to move than to get round it like that.
    scene.near.retain(|other| other.sort == Sort::Fixed);
    Some(search(scene)).filter(|direct| gear_changes(direct) + 2 < gear_changes(&arcs)).unwrap_or(arcs)
}

/// A random one of the arcs that are open, and whether the car has to shove its way along it.
pub(super) fn random_arc(scene: &mut Scene<'_>, mind: &mut Mind) -> (Arc, bool) {
    /// Its length in those of the car, how much chance counts, and how much it likes going forwards.
    const LENGTHS: std::ops::Range<f32> = 0.4..0.85;
    const LUCK: std::ops::Range<f32> = 0.3..1.0;
    const FORWARDS: f32 = 0.7;
    /// Metres of room that are next to none, and within which it touches something.
    const CRAMPED: f32 = 0.7;
    const TOUCHING: f32 = 0.03;
    let (me, profile) = (scene.me.shape, scene.profile);
    let metres = profile.length * mind.whims.random_range(LENGTHS);
    scene.look_around(metres);
    let (mut best, mut meets_only_walls) = ((f32::MIN, 0.0, Arc::default()), true);
    for (gear, liking) in [(-1.0, 1.0), (1.0, FORWARDS)] {
        for arc in [-1.0, 0.0, 1.0].map(|side| Arc { lock: side / profile.turning_radius, length: gear * metres }) {
            let (free, met) = surrounds(scene, mind).free_on(&me, arc);
            meets_only_walls &= met.is_none_or(|other| other.sort == Sort::Fixed);
            let score = (free + CRAMPED) * mind.whims.random_range(LUCK) * liking;
            best = if score > best.0 { (score, free, arc) } else { best };
        }
    }
    // Walls will never make room, so between those it is as good as wedged without a touch.
    let is_walled_in = mind.progress.tries > SCRAPES_AFTER
        && meets_only_walls
        && scene.near.iter().all(|other| other.sort == Sort::Fixed || me.gap(&other.shape).0 > CRAMPED);
    let is_wedged = is_walled_in || scene.near.iter().any(|other| me.gap(&other.shape).0 < TOUCHING);
    (best.2, best.1 < CRAMPED && is_wedged && scene.near.iter().all(|other| other.sort != Sort::Person))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::drivers::{Decision, Errand, Profile, fixture::Fixture};

    /// Where the way out ends, from the start, for a car that has been `lost_for` so many seconds before these others.
    fn end_of_way_out(others: &[Vec2], lost_for: f32) -> Option<Shape> {
        let start = Fixture::new(Profile::safe(), 0.0);
        others.iter().fold(start, |fixture, &place| fixture.with_car(place, Vec2::X, 0.0)).on_lane(|_, scene| {
            let (me, mut mind) = (scene.me.shape, Mind::new(1, 0, Errand::default()));
            mind.progress.note(scene, &Decision::default());
            mind.progress.lost_for = lost_for;
            let end = way_out(scene, &mind)?.iter().fold(me, |shape, arc| arc.end(&shape));
            Some(Shape { centre: end.centre - me.centre, ..end })
        })
    }

    #[test]
    fn the_way_out_of_a_wreck_does_not_end_on_the_wrong_side() {
        let queue = [8.0, 14.0, 20.0, -6.0].map(|metres| Vec2::X * metres);
        let end = end_of_way_out(&queue, 5.0).unwrap();
        let is_in_own_half = end.centre.y < 2.5;
        assert!(end.centre.length() > 19.0 && is_in_own_half == (end.axis.x > 0.0), "{end:?}");
    }

    #[test]
    fn a_car_by_itself_goes_on_lining_up_for_longer_than_one_in_a_wreck() {
        assert_eq!([5.0, 10.0].map(|lost_for| end_of_way_out(&[], lost_for).is_some()), [false, true]);
    }
}
