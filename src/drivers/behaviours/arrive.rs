//! Arrive: slow down into a corner and roll through it, or come to rest at the goal.
//!
//! `arrival_radius` is where the slowing starts; begin with 1.5 s of top speed. A car that needs
//! longer brakes earlier anyway. `arrival_speed` is the floor in a right angle; above about
//! `sqrt(4.5 * max_force / mass)` m/s the car needs the whole road for it.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::{Corner, Outlook};
use crate::{
    drivers::{State, pace::Ask, scene::Scene},
    steering::{Agent, arrive},
};

/// The least speed in m/s that arrive leaves on the way to a stop. Braking for the spot takes over from there.
const CREEP: f32 = 1.0;

pub(super) fn slow_for_corners_and_goal(scene: &Scene<'_>, outlook: &Outlook<'_>) -> Option<Ask> {
    let (profile, course) = (scene.profile, outlook.course);
    let goal = outlook.goal.map(|(metres, state)| {
        Ask::by(scene, state, |gone, _| arriving(scene, metres - gone, CREEP)).and(Ask::stop(scene, metres, state))
    });
    if !profile.slows_for_corners && (!scene.is_careful || profile.gives_way) {
        return goal;
    }
    let range = profile.stopping_distance(profile.max_speed).max(profile.arrival_radius);
    let arcs = course.into_iter().flat_map(|course| course.arcs(range)).map(|arc| {
        let bend = arc.start.bend.abs();
        round(scene, &Corner { span: [arc.from, arc.until], radius: 1.0 / bend, angle: bend * arc.length() })
    });
    let ramps =
        course.and_then(|course| Some((course.along, course.swerve?))).into_iter().flat_map(|(along, swerve)| {
            let ahead = swerve.ramps().filter(move |ramp| ramp.0[1] > along);
            ahead.map(move |([from, _], radius)| Ask::slow(scene, from - along, holding(scene, radius), State::Passing))
        });
    arcs.chain(outlook.corner.map(|corner| round(scene, &corner))).chain(ramps).chain(goal).reduce(Ask::and)
}

/// The speed in m/s with `metres` left to go.
#[inline]
fn arriving(scene: &Scene<'_>, metres: f32, floor: f32) -> f32 {
    // The way is unrolled onto the x axis.
    let car = Agent::at(Vec2::ZERO, scene.profile.max_speed);
    arrive(&car, Vec2::X * metres.max(1e-3), scene.profile.arrival_radius, floor).x
}

/// The speed in m/s at which the car holds an arc with ease.
#[inline]
fn holding(scene: &Scene<'_>, radius: f32) -> f32 {
    (scene.profile.planned_grip() * radius).sqrt().max(scene.profile.arrival_speed)
}

/// It arrives at the middle of a corner, and from there gathers speed all the way out, in one push.
fn round(scene: &Scene<'_>, &Corner { span: [from, to], radius, angle }: &Corner) -> Ask {
    let (profile, middle, most) = (scene.profile, from.midpoint(to), holding(scene, radius));
    let (gentleness, width) = ((1.0 - angle / FRAC_PI_2).max(0.0), (radius / profile.acceptance_radius).max(1.0));
    let floor =
        (width * profile.arrival_speed + (profile.max_speed - profile.arrival_speed).max(0.0) * gentleness).min(most);
    let through = |gone: f32, _| match gone - middle {
        past if past < 0.0 => arriving(scene, -past, floor),
        past => (floor * floor + (most * most - floor * floor) * past / (to - middle).max(1e-3)).sqrt(),
    };
    let through = Ask::by(scene, State::Cornering, through);
    if middle > 0.0 { through.and(Ask::slow(scene, from, most, State::Cornering)) } else { through }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Profile, fixture::Fixture};

    fn allowed(profile: Profile, outlook: Outlook<'_>) -> Option<f32> {
        Fixture::new(profile, 0.0).ask(|scene| slow_for_corners_and_goal(scene, &outlook)).map(|ask| ask.speeds[0])
    }

    fn at_corner(metres: f32, radius: f32, angle: f32) -> Outlook<'static> {
        let half = radius * angle / 2.0;
        Outlook { corner: Some(Corner { span: [metres - half, metres + half], radius, angle }), ..Outlook::default() }
    }

    #[test]
    fn the_speed_falls_to_its_floor_at_the_middle_of_a_corner_and_rises_from_there() {
        let speeds =
            [30.0, 9.0, 0.0, -2.0].map(|metres| allowed(Profile::safe(), at_corner(metres, 5.0, FRAC_PI_2)).unwrap());
        assert!(speeds[..3] == [8.0, 6.0, 3.0] && (3.5..4.5).contains(&speeds[3]), "{speeds:?}");
    }

    #[test]
    fn a_gentle_or_wide_bend_is_taken_faster() {
        for (radius, angle) in [(20.0, 0.2), (20.0, FRAC_PI_2)] {
            assert!(allowed(Profile::safe(), at_corner(0.1, radius, angle)).unwrap() > 7.5);
        }
    }

    #[test]
    fn a_wild_driver_slows_for_its_goal_but_for_no_corner() {
        assert_eq!(allowed(Profile::reckless(), at_corner(1.0, 5.0, FRAC_PI_2)), None);
        assert_eq!(
            allowed(Profile::reckless(), Outlook { goal: Some((0.1, State::Arriving)), ..Outlook::default() }),
            Some(0.0)
        );
    }
}
