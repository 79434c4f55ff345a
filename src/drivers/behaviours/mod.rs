//! What a car does.
//!
//! Its **aim** gives the velocity that it would like: it [`seek`]s a point ahead, which [`wander`]
//! moves from side to side. Then each of the **rules** in the list below may ask it to go slower,
//! [`arrive`](crate::steering::arrive) first among them. The slowest decides.
//!
//! The point is on its lane, bent by `avoid` and `overtake` round what is in the way. A driver that
//! keeps no lane seeks the centre of the next tile, and one with a quarry seeks that.

pub(super) mod arrive;
pub(super) mod avoid;
pub(super) mod give_way;
mod keep_distance;
mod mind_crosswalks;
mod mind_people;
pub(super) mod obey_lights;
mod outlook;
pub(super) mod overtake;

use glam::Vec2;
pub(super) use mind_people::{NEAR_ROAD, stride_of};
pub(super) use outlook::{Corner, Gate, Hold, Outlook};
use strum::EnumCount;

use super::{
    Behaviour, Profile, Seen,
    pace::{Ask, Verdict},
    scene::Scene,
};
use crate::steering::{Agent, Sway, seek, wander};

/// A behaviour that limits the speed: its name, whether a driver has it, and what it asks for.
struct Rule(Behaviour, fn(&Profile, bool) -> bool, fn(&Scene<'_>, &Outlook<'_>) -> Option<Ask>);

/// `careful` is the profile's `gives_way`, or a wild driver's wish to get out of a wreck.
const RULES: [Rule; 7] = [
    Rule(Behaviour::Arrive, |_, _| true, arrive::slow_for_corners_and_goal),
    Rule(Behaviour::Avoid, |_, careful| careful, avoid::stop_short_of_walls),
    Rule(Behaviour::KeepDistance, |profile, careful| careful || profile.brakes_for_player, keep_distance::stay_behind),
    Rule(Behaviour::MindPeople, |profile, _| profile.brakes_for_player, mind_people::slow_or_stop),
    Rule(Behaviour::GiveWay, |_, careful| careful, give_way::wait_for_turn),
    Rule(Behaviour::ObeyLights, |profile, _| profile.obeys_lights, obey_lights::stop_at_red),
    Rule(Behaviour::MindCrosswalks, |profile, _| profile.brakes_for_player, mind_crosswalks::stop_before),
];

/// Metres of road in one swing of the sway.
const SWAY_LENGTH: f32 = 32.0;

/// Seek: the velocity with which `me` heads for `target`.
#[inline]
pub(super) fn wish(me: &Seen, target: Vec2, profile: &Profile) -> Vec2 {
    seek(&Agent { position: me.shape.centre, velocity: me.velocity, max_speed: profile.max_speed }, target)
}

/// Wander: metres to the left of its lane that a car weaves, after it has driven `odometer` metres.
pub(super) fn weave(sway: &Sway, odometer: f32, profile: &Profile) -> f32 {
    // The lane is the x axis, and the car looks one swing along it.
    let on_lane = Agent { position: Vec2::ZERO, velocity: Vec2::X, max_speed: SWAY_LENGTH };
    wander(&on_lane, sway, odometer / SWAY_LENGTH, profile.sway / SWAY_LENGTH).y
}

/// The speed that each behaviour asked for in a thought, in m/s, by [`Behaviour`].
pub(super) type Asked = [Option<f32>; Behaviour::COUNT];

/// Lets each rule have its say on what the `aim` asks for.
pub(super) fn judge(scene: &Scene<'_>, mut outlook: Outlook<'_>, aim: Verdict, asked: &mut Asked) -> Verdict {
    asked[aim.behaviour as usize] = Some(aim.ask.speeds[0]);
    let mut verdict = aim;
    for Rule(behaviour, _, ask) in RULES.iter().filter(|rule| rule.1(scene.profile, scene.is_careful)) {
        (outlook.standstill, outlook.cause) = (verdict.ask.standstill, verdict.ask.cause);
        let Some(ask) = ask(scene, &outlook) else { continue };
        asked[*behaviour as usize] = Some(ask.speeds[0].min(scene.profile.max_speed));
        let decides = ask.is_slower_than(&verdict.ask);
        (verdict.ask, verdict.behaviour) = (verdict.ask.and(ask), if decides { *behaviour } else { verdict.behaviour });
    }
    verdict
}

/// The rules that a driver with this profile follows, in the order in which they have their say.
pub fn rules_of(profile: &Profile) -> impl Iterator<Item = Behaviour> {
    RULES.iter().filter(|rule| rule.1(profile, profile.gives_way)).map(|rule| rule.0)
}
