//! A driver's memory, and the order in which it thinks.

use glam::Vec2;
use rand_pcg::Pcg32;

use super::{
    Clock, Errand, Intent, Profile, Scratch, Seen, Signal, State, Surroundings,
    hunting::Hunt,
    itinerary::Itinerary,
    manoeuvre::Manoeuvre,
    pace::Pace,
    random_stream,
    recovery::Progress,
    right_of_way::Claim,
    scene::Scene,
    sees,
    way::{Course, Detour},
};
use crate::{
    roads::{Lane, Piece},
    steering::Sway,
};

/// Seconds between thoughts, while the player is not in sight.
pub(super) const THINK_EVERY: f32 = 0.1;
/// The longest step, in seconds, for which a thought may wait to take effect.
const SHORT_STEP: f32 = 1.0 / 45.0;

/// What a driver's hands are busy with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    /// Following its lane.
    Cruise,
    /// Crossing open ground towards this place, or looking for a lane.
    Roam(Vec2),
    Manoeuvre,
    Parked,
}

/// The mind of one car.
#[derive(Clone, Debug)]
// In this order, so that what every step needs shares a few cache lines.
#[repr(C, align(64))]
pub struct Driver {
    pub(super) task: Task,
    /// The pieces of lane under the car and under its aim, so that most steps need not look at the lane.
    beneath: Piece,
    aimed_at: Piece,
    state: State,
    is_thought_due: bool,
    waits_for: Option<u32>,
    /// Where the car is, in metres along the lane.
    pub(super) along: f32,
    /// How far ahead on the lane it aims, in metres.
    pub(super) aim_ahead: f32,
    /// How far ahead it last looked for things in the way, in metres.
    pub(super) probed: f32,
    /// Its present sway in metres, and how fast that changes in m/s.
    pub(super) weave: (f32, f32),
    pub(super) pace: Pace,
    pub(super) intent: Intent,
    since_thought: f32,
    until_thought: Option<u32>,
    pub(super) detour: Option<Detour>,
    pub(super) lane: Lane,
    pub(super) manoeuvre: Manoeuvre,
    pub(super) signal: Signal,
    pub(super) itinerary: Itinerary,
    pub(super) claim: Claim,
    pub(super) progress: Progress,
    pub(super) hunt: Hunt,
    pub(super) sway: Sway,
    /// For every random choice but turns.
    pub(super) whims: Pcg32,
}

/// The player, if this driver cares about them and sees them.
#[inline(always)]
fn player_in_sight<'a>(me: &Seen, profile: &Profile, world: &'a dyn Surroundings) -> Option<&'a Seen> {
    let cares = (profile.hunts_player || profile.brakes_for_player) && !me.is_player;
    world.player().filter(|player| cares && sees(&me.shape, profile, player.shape.centre, world))
}

impl Driver {
    /// A driver whose random choices follow from `seed` and `id`.
    pub fn new(seed: u64, id: u32, errand: Errand) -> Self {
        let mut whims = random_stream(seed, "whims", id);
        Self {
            task: Task::Roam(Vec2::ZERO),
            beneath: Piece::default(),
            aimed_at: Piece::default(),
            is_thought_due: false,
            state: State::Cruising,
            waits_for: None,
            lane: Lane::default(),
            along: 0.0,
            aim_ahead: 0.0,
            probed: 0.0,
            weave: (0.0, 0.0),
            detour: None,
            manoeuvre: Manoeuvre::default(),
            pace: Pace::default(),
            intent: Intent::default(),
            since_thought: 0.0,
            until_thought: None,
            signal: Signal::default(),
            itinerary: Itinerary::new(errand, random_stream(seed, "turns", id)),
            claim: Claim::default(),
            progress: Progress::default(),
            hunt: Hunt::default(),
            sway: Sway::new(&mut whims),
            whims,
        }
    }

    /// Decides what the car `me` should do in this step. Call it once a step, and afterwards let
    /// `world` show this driver's [`signal`](Self::signal) to the others.
    #[inline]
    pub fn decide(
        &mut self,
        me: &Seen,
        profile: &Profile,
        world: &dyn Surroundings,
        clock: Clock,
        scratch: &mut Scratch,
    ) -> Intent {
        self.react(me, profile, world, clock, scratch);
        if self.is_thought_due {
            self.reflect(me, profile, world, clock, scratch);
        }
        self.intent
    }

    /// The half of [`decide`](Self::decide) that cannot wait: it steers, and thinks only if the
    /// player is in sight. Says whether the other half, [`reflect`](Self::reflect), is due.
    #[inline(always)]
    pub(crate) fn react(
        &mut self,
        me: &Seen,
        profile: &Profile,
        world: &dyn Surroundings,
        clock: Clock,
        scratch: &mut Scratch,
    ) -> bool {
        self.since_thought += clock.dt;
        match self.beneath.locate(me.shape.centre) {
            Some(along) => self.along = along,
            None if self.lane.stops.is_empty() => {}
            None => {
                self.along = self.lane.locate(me.shape.centre, self.along).0;
                self.beneath = self.lane.piece(self.along);
            }
        }
        let period = || ((THINK_EVERY / clock.dt + 0.5) as u32).max(1);
        let (is_due, cannot_wait, until_thought) = match self.until_thought {
            // Cars take turns to think, so that every step costs about the same.
            None => (true, true, me.id % period()),
            Some(0) => (true, clock.dt > SHORT_STEP, period() - 1),
            Some(steps) => (false, false, steps - 1),
        };
        (self.is_thought_due, self.until_thought) = (is_due, Some(until_thought));
        self.weave.0 += self.weave.1 * clock.dt;
        if cannot_wait || player_in_sight(me, profile, world).is_some() {
            self.reflect(me, profile, world, clock, scratch);
        } else {
            self.steer(me, profile, clock.dt);
        }
        self.is_thought_due
    }

    /// Looks round and thinks. The sandbox does this while Rapier moves the cars, so that what
    /// comes of it is acted on in the next step.
    pub(crate) fn reflect(
        &mut self,
        me: &Seen,
        profile: &Profile,
        world: &dyn Surroundings,
        clock: Clock,
        Scratch { near, way }: &mut Scratch,
    ) {
        let (town, player) = (world.town(), player_in_sight(me, profile, world));
        let (elapsed, speed) = (std::mem::take(&mut self.since_thought), me.forward_speed().max(0.0));
        let chastened = self.chastened(profile, town);
        (self.signal.state, self.signal.waits_for) = (self.state, self.waits_for);
        let mood = chastened.as_ref().unwrap_or(profile);
        self.think(&mut Scene { me, profile: mood, world, town, clock, elapsed, speed, near, way }, player);
        // The lane may have been laid anew.
        (self.beneath, self.aimed_at) = Default::default();
        if !self.lane.stops.is_empty() {
            self.beneath = self.lane.piece(self.along);
        }
        (self.is_thought_due, self.waits_for) = (false, self.signal.waits_for);
        self.steer(me, profile, clock.dt);
        (self.signal.state, self.signal.waits_for) = (self.state, self.waits_for);
    }

    fn think(&mut self, scene: &mut Scene<'_>, player: Option<&Seen>) {
        self.signal.gives_way = scene.profile.gives_way;
        self.signal.room = 2.0 * scene.speed;
        (self.signal.held, self.signal.request) = (None, None);
        if self.task == Task::Parked {
            return;
        }
        self.note_progress(scene);
        let quarry = self.hunt.update(scene, player);
        if self.task == Task::Manoeuvre {
            self.keep_manoeuvring(scene);
        } else {
            self.recover(scene);
        }
        if let (Task::Cruise | Task::Roam(_), Some((place, state))) = (self.task, quarry) {
            self.leave_lane();
            return self.chase(scene, place, state);
        }
        if let Task::Roam(_) = self.task {
            self.roam(scene);
        }
        if self.task == Task::Cruise {
            self.cruise(scene);
        }
    }

    /// Carries on with the last thought.
    #[inline]
    fn steer(&mut self, me: &Seen, profile: &Profile, dt: f32) {
        let (target, along) = match self.task {
            Task::Cruise => {
                let aim = self.along + self.aim_ahead;
                if !self.aimed_at.holds(aim) {
                    self.aimed_at = self.lane.piece(aim);
                }
                (self.aimed_at.place(aim, self.course().offset_at(aim) + self.weave.0), self.along)
            }
            // Off the lane, distances are counted up to the target.
            Task::Roam(target) => (target, -target.distance(me.shape.centre)),
            Task::Manoeuvre => {
                (self.intent, self.state) = self.manoeuvre.intent(&me.shape, profile);
                return;
            }
            Task::Parked => {
                (self.state, self.waits_for) = (State::Parked, None);
                self.intent = Intent { target: me.shape.centre, speed: 0.0, lock: Some(0.0) };
                return;
            }
        };
        let speed;
        (speed, self.state, self.waits_for) = self.pace.speed(along, profile);
        if let Some(limit) = &mut self.pace.limit {
            limit.along += limit.speed * dt;
        }
        self.intent = Intent { target, speed, lock: None };
    }

    #[inline]
    pub(super) fn course(&self) -> Course<'_> {
        Course { lane: &self.lane, detour: self.detour }
    }

    /// Forgets its lane, so that the next thought looks for one from where the car then is.
    pub fn leave_lane(&mut self) {
        self.itinerary.cut(&mut self.lane, 0);
        (self.beneath, self.detour, self.claim) = Default::default();
        if self.task == Task::Cruise {
            self.task = Task::Roam(self.intent.target);
            self.pace.limit = None;
        }
    }

    /// What it decided last.
    #[inline]
    pub fn intent(&self) -> Intent {
        self.intent
    }

    /// What it is doing, and whom it is slow for.
    #[inline]
    pub fn state(&self) -> (State, Option<u32>) {
        (self.state, self.waits_for)
    }

    /// What the other drivers may know.
    #[inline]
    pub fn signal(&self) -> &Signal {
        &self.signal
    }

    /// Whether it thought in this step. If not, its signal is as it was.
    #[inline]
    pub fn has_news(&self) -> bool {
        self.since_thought == 0.0
    }

    /// Where it has to go.
    pub fn errand(&self) -> &Errand {
        &self.itinerary.errand
    }

    /// How many places of its route it has passed.
    pub fn places_reached(&self) -> u32 {
        self.itinerary.reached
    }

    /// How many times it has been round a looped route.
    pub fn laps(&self) -> u32 {
        self.itinerary.reached.checked_div(self.errand().places.len() as u32).unwrap_or(0)
    }

    /// Metres from `place` to the middle of its lane, and whether the lane bends there.
    #[inline]
    pub fn lane_position(&self, place: Vec2) -> Option<(f32, bool)> {
        let (along, aside) = (!self.lane.stops.is_empty()).then(|| self.lane.locate(place, self.along))?;
        Some((aside.abs(), self.lane.stops.iter().take(5).any(|stop| stop.bend().contains(&along))))
    }
}
