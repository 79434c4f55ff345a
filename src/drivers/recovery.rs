//! Noticing that a car is getting nowhere, and what to do about it.
//!
//! [`Progress`] keeps the times, [`diagnose`] names the trouble, and [`remedy`] is the table of cures.

use glam::Vec2;

use super::{Decision, Signal, State, scene::Scene, signal::Ticket};

/// Metres that count as having moved, and as having got somewhere.
const A_MOVE: f32 = 0.7;
const SOMEWHERE: f32 = 14.0;
/// Seconds of pushing in vain after which a car backs off.
const LONGEST_PUSH: f32 = 0.6;
/// Seconds for which a car stands before it thinks about getting out. One that is where it belongs waits longer.
const A_STANDSTILL: f32 = 0.4;
const A_LONG_STANDSTILL: f32 = 1.5;
/// The same after which one that has tried and tried is worth going round.
const STRANDED_AFTER: f32 = 3.0;
/// Seconds without getting anywhere after which others keep away, and after which a wild driver takes care.
const JAMMED_AFTER: f32 = 3.0;
const SOBER_AFTER: f32 = 6.0;
/// The same after which, in a wreck, it would rather get right away than line up once more.
const MIRED_AFTER: f32 = 4.0;
/// Seconds for which one that is mired waits for its turn.
const A_LAST_WAIT: f32 = 0.45;
/// Times its patience after which a car leaves a queue that does not move.
const ENDLESS_QUEUE: f32 = 8.0;
/// The longest chain of waiting cars that is followed.
const LONGEST_CHAIN: usize = 64;

/// How a car has been getting on. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// Metres driven, started again now and then so that it stays precise.
    pub odometer: f32,
    /// Since it last moved at all.
    pub still_for: f32,
    /// Since it last got somewhere.
    pub lost_for: f32,
    /// For which it has wanted to move, and has not.
    pub strained_for: f32,
    /// For which it has chosen to stand.
    pub stood_for: f32,
    /// Tries to get free since it last got somewhere.
    pub tries: u8,
    last_place: Option<Vec2>,
    /// Its speed along its axis at the last thought, in m/s.
    last_made: f32,
    still_at: Vec2,
    lost_at: Vec2,
}

impl Progress {
    /// Takes in what came of the `last` decision.
    pub fn note(&mut self, scene: &Scene<'_>, last: &Decision) {
        const ODOMETER_RANGE: f32 = 50_000.0;
        /// A car strains if it wants more than the first speed in m/s, and makes less than a share of it, or the last.
        const WANTS: f32 = 0.3;
        const MAKES_SHARE: f32 = 0.2;
        const MAKES: f32 = 0.9;
        /// It also does if it makes less than this share and gains less than these m/s², as when it shoves another.
        const SHOVING_SHARE: f32 = 0.35;
        const GAINS: f32 = 0.3;
        /// The speed in m/s below which creeping up to something in the way is as good as standing before it.
        const CREEPS: f32 = 1.6;
        let (me, profile) = (scene.me.shape, scene.profile);
        let moved = me.centre - self.last_place.replace(me.centre).unwrap_or(me.centre);
        self.odometer = (self.odometer + moved.length()) % ODOMETER_RANGE;
        // A slow or heavy car is not stuck just because it is slow.
        let vigour = (profile.max_speed / 2.0).min(profile.engine_share * profile.max_force / profile.mass).min(1.0);
        let has_cause_to_stand = matches!(last.state, State::Calling | State::Red | State::Waiting);
        for (anchor, seconds, metres) in
            [(&mut self.still_at, &mut self.still_for, A_MOVE), (&mut self.lost_at, &mut self.lost_for, SOMEWHERE)]
        {
            *seconds += scene.elapsed;
            if anchor.distance(me.centre) > metres * vigour || has_cause_to_stand {
                (*anchor, *seconds) = (me.centre, 0.0);
            }
        }
        self.tries = if self.lost_for == 0.0 { 0 } else { self.tries };
        let (wanted, made) = (last.intent.speed.abs(), moved.dot(me.axis).abs() / scene.elapsed);
        let gains = (made - std::mem::replace(&mut self.last_made, made)) / scene.elapsed;
        let strains = wanted > WANTS * vigour
            && (made < (MAKES_SHARE * wanted).min(MAKES) * vigour * vigour
                || made < SHOVING_SHARE * wanted && gains < GAINS * vigour * vigour);
        self.strained_for = (self.strained_for + if strains { scene.elapsed } else { -scene.elapsed }).max(0.0);
        // Being shoved backwards is no progress either.
        let is_held = made < 2.0 * WANTS || moved.dot(me.axis) < 0.0;
        let creeps = last.state == State::Blocked && wanted.max(made) < CREEPS;
        self.stood_for =
            if creeps || wanted < WANTS * vigour && is_held { self.stood_for + scene.elapsed } else { 0.0 };
        if self.stood_for > 0.0 && super::passers_by::is_letting_cross(scene, last) {
            self.stood_for = 0.0;
        }
    }

    /// Whether others had better take another street. A wreck lasts as long as cars keep running into it.
    pub fn is_jammed(&self) -> bool {
        self.lost_for > JAMMED_AFTER || self.tries > 0
    }

    /// The ticket that it would like, by which whoever has been stuck longest goes first.
    pub fn seniority(&self, scene: &Scene<'_>) -> Ticket {
        Ticket::new(scene.clock.step.saturating_sub((self.lost_for / scene.clock.dt) as u64), scene.me.id)
    }

    /// Where it has been for so long that it had better get right away.
    pub fn mired_at(&self) -> Option<Vec2> {
        (self.lost_for > MIRED_AFTER).then_some(self.lost_at)
    }

    /// What holds it up, once it has stood for a moment. Time spent waiting for a signal is struck off.
    pub fn note_holdup(&mut self, holdup: impl FnOnce() -> Holdup) -> Option<Holdup> {
        let holdup = (self.stood_for > A_STANDSTILL).then(holdup);
        self.stood_for = if holdup == Some(Holdup::Signal) { 0.0 } else { self.stood_for };
        holdup
    }

    /// Whether even a wild driver takes care for now, to get out of a wreck.
    pub fn is_sobering(&self, max_speed: f32) -> bool {
        self.tries > 0 && self.lost_for > SOMEWHERE / max_speed + SOBER_AFTER
    }

    /// Whether it is trying to get free, and at `speed` has not yet.
    pub fn is_struggling(&self, speed: f32) -> bool {
        /// In m/s.
        const DRIVING_OFF: f32 = 3.0;
        self.tries > 0 && speed < DRIVING_OFF
    }

    /// Whether it has tried and failed to get free, so that others had better go round.
    pub fn is_stranded(&self) -> bool {
        self.tries > 2 && self.still_for > STRANDED_AFTER
    }

    /// Notes that a remedy starts.
    pub fn try_again(&mut self) {
        (self.tries, self.strained_for, self.stood_for) = (self.tries.saturating_add(1), 0.0, 0.0);
    }
}

/// What a car that stands is waiting for, in the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holdup {
    /// Its turn, or a car that will move.
    Traffic,
    /// A red light or a crosswalk further up the queue, which is nobody's fault however long it takes.
    Signal,
    /// A wall, an obstacle, or a car that stays where it is.
    Fixture,
    /// Someone on foot, or the player's car, right in front of it.
    Person,
    /// A car in front that wants to back up.
    Reverser,
    /// Itself: the cars wait in a circle.
    Circle,
}

/// Follows who waits for whom, from the `last` decision.
pub(super) fn holdup(scene: &Scene<'_>, last: &Decision) -> Holdup {
    let ahead = last.waits_for.and_then(|id| scene.world.signal(id));
    let is_backing_at_me = |ahead: &Signal| ahead.state == State::Reversing && ahead.waits_for == Some(scene.me.id);
    match (last.state, ahead) {
        (State::Yielding, None) if last.waits_for.is_none() => return Holdup::Traffic,
        (State::Blocked, None) if last.waits_for.is_none() => return Holdup::Fixture,
        (_, None) if last.waits_for.is_some() => return Holdup::Person,
        (_, Some(ahead)) if ahead.stays => return Holdup::Fixture,
        (State::Following, Some(ahead)) if is_backing_at_me(ahead) => return Holdup::Reverser,
        _ => {}
    }
    let chain = std::iter::successors(last.waits_for, |&id| scene.world.signal(id)?.waits_for).take(LONGEST_CHAIN);
    let is_at_signal = |id| scene.world.signal(id).is_some_and(|it| matches!(it.state, State::Red | State::Waiting));
    // A circle with a car in it that still rolls is about to open.
    let stands = |id: &u32| scene.world.signal(*id).is_none_or(Signal::is_waiting) || *id == scene.me.id;
    match chain.take_while(stands).find(|&id| id == scene.me.id || is_at_signal(id)) {
        Some(id) if id == scene.me.id => Holdup::Circle,
        Some(_) => Holdup::Signal,
        None => Holdup::Traffic,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    /// It pushes, and does not move.
    Wedged,
    /// It stands before something that will not go away, and has found no way round.
    Cornered,
    /// The same before someone on foot.
    TooCloseToPass,
    /// The car in front needs its place.
    InTheWay,
    /// It is one of a circle of cars that wait for each other.
    Deadlocked,
    /// It waits and waits for its turn in a wreck.
    Mired,
    /// It has been queueing for ever.
    Stranded,
}

/// What is wrong, if anything.
pub(super) fn diagnose(progress: &Progress, patience: f32, is_astray: bool, holdup: Option<Holdup>) -> Option<Trouble> {
    if progress.strained_for > LONGEST_PUSH {
        return Some(Trouble::Wedged);
    }
    let stood_for = progress.stood_for;
    match holdup? {
        Holdup::Signal => None,
        Holdup::Fixture => Some(Trouble::Cornered),
        Holdup::Reverser => Some(Trouble::InTheWay),
        Holdup::Person => {
            (stood_for > if progress.tries == 0 { patience } else { A_STANDSTILL }).then_some(Trouble::TooCloseToPass)
        }
        // The car that is out of place should be the one to move.
        Holdup::Circle => {
            (stood_for > if is_astray { A_STANDSTILL } else { A_LONG_STANDSTILL }).then_some(Trouble::Deadlocked)
        }
        Holdup::Traffic if (is_astray || progress.tries > 0) && progress.mired_at().is_some() => {
            (stood_for > A_LAST_WAIT).then_some(Trouble::Mired)
        }
        Holdup::Traffic => (stood_for > ENDLESS_QUEUE * patience).then_some(Trouble::Stranded),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remedy {
    /// Straight back, to have room to pull out.
    BackUp,
    /// To and fro until it can drive off along some lane.
    LineUp,
    /// One random arc. Chance is what ends a symmetric stand-off.
    Shuffle,
    /// Turn round, and keep out of this road for a while.
    GiveUpRoad,
}

/// What to do about `trouble`, after so many `tries`.
pub(super) fn remedy(trouble: Trouble, tries: u8, is_astray: bool) -> Remedy {
    match (trouble, tries) {
        (Trouble::InTheWay, _) => Remedy::BackUp,
        (Trouble::Cornered | Trouble::TooCloseToPass, 0) if !is_astray => Remedy::BackUp,
        (Trouble::Stranded, _) => Remedy::GiveUpRoad,
        (Trouble::TooCloseToPass, tries) if tries % 4 != 0 => Remedy::GiveUpRoad,
        // Turning round in a street takes long, and holds up both ways.
        (Trouble::Deadlocked, 1..3) if !is_astray => Remedy::BackUp,
        (Trouble::Cornered, 4..) => Remedy::GiveUpRoad,
        (Trouble::Cornered, 2..) | (Trouble::Deadlocked, 3..) if !is_astray => Remedy::GiveUpRoad,
        (_, tries) if tries % 4 == 3 => Remedy::Shuffle,
        _ => Remedy::LineUp,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Intent, Profile, fixture::Fixture};

    fn after_standing(seconds: f32, is_astray: bool, holdup: Holdup) -> Option<Trouble> {
        let mut progress = Progress { stood_for: seconds, ..Progress::default() };
        let holdup = progress.note_holdup(|| holdup);
        diagnose(&progress, 6.0, is_astray, holdup)
    }

    #[test]
    fn a_queue_is_no_trouble_but_a_wall_soon_is() {
        assert_eq!(after_standing(20.0, false, Holdup::Traffic), None);
        assert_eq!(
            [0.3, 0.5].map(|seconds| after_standing(seconds, false, Holdup::Fixture)),
            [None, Some(Trouble::Cornered)]
        );
    }

    #[test]
    fn a_car_that_has_long_been_in_a_wreck_stops_waiting_but_one_in_a_queue_does_not() {
        let progress = Progress { stood_for: 3.0, lost_for: 12.0, ..Progress::default() };
        let troubles = [true, false].map(|is_astray| diagnose(&progress, 6.0, is_astray, Some(Holdup::Traffic)));
        assert_eq!(troubles, [Some(Trouble::Mired), None]);
    }

    #[test]
    fn creeping_up_to_a_wall_counts_as_standing_before_it() {
        let stood_for = |state| {
            let (mut progress, intent) = (Progress::default(), Intent { speed: 1.0, ..Intent::default() });
            Fixture::new(Profile::safe(), 1.0)
                .ask(|scene| progress.note(scene, &Decision { state, intent, ..Decision::default() }));
            progress.stood_for
        };
        assert_eq!([State::Blocked, State::Following].map(stood_for), [0.1, 0.0]);
    }

    #[test]
    fn in_a_circle_the_car_that_is_out_of_place_moves_first() {
        assert_eq!(
            [true, false].map(|is_astray| after_standing(1.0, is_astray, Holdup::Circle)),
            [Some(Trouble::Deadlocked), None]
        );
    }

    #[test]
    fn a_person_gets_all_of_a_drivers_patience() {
        assert_eq!(
            [5.0, 7.0].map(|seconds| after_standing(seconds, false, Holdup::Person)),
            [None, Some(Trouble::TooCloseToPass)]
        );
    }

    #[test]
    fn a_blocked_road_is_first_tried_from_further_back_and_in_the_end_given_up() {
        let remedies = [0, 1, 2].map(|tries| remedy(Trouble::Cornered, tries, false));
        assert_eq!(remedies, [Remedy::BackUp, Remedy::LineUp, Remedy::GiveUpRoad]);
    }

    #[test]
    fn others_keep_away_from_a_car_from_its_first_try_to_get_free() {
        assert_eq!(
            [0, 1].map(|tries| Progress { tries, lost_for: 1.0, ..Progress::default() }.is_jammed()),
            [false, true]
        );
    }

    #[test]
    fn whoever_has_been_stuck_longest_has_the_earlier_ticket() {
        let ticket = |lost_for| {
            Fixture::new(Profile::safe(), 0.0)
                .ask(|scene| Progress { lost_for, ..Progress::default() }.seniority(scene))
        };
        assert!(ticket(1.5) < ticket(0.5));
    }
}
