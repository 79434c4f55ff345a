//! One driver: when it thinks, and how it steers in between.

use glam::Vec2;
use strum::VariantArray;

use super::{
    Behaviour, Clock, Decision, Errand, Intent, Profile, Scratch, Seen, Signal, State, Surroundings, Tally, behaviours,
    mind::Mind, pace::Pace, profile::THINK_EVERY, scene::Scene, sees, tasks::Task,
};
use crate::{quick::prefetch, roads::Town};

/// The longest step, in seconds, for which a thought may wait to take effect.
const SHORT_STEP: f32 = 1.0 / 45.0;

/// The mind of one car.
#[derive(Clone, Debug)]
// In this order, so that what every step needs shares a few cache lines.
#[repr(C, align(64))]
pub struct Driver {
    since_thought: f32,
    until_thought: Option<u32>,
    is_thought_due: bool,
    /// It had nothing to mind at its last thought, so it leaves out the next.
    is_at_ease: bool,
    pace: Pace,
    pub(super) decision: Decision,
    pub(super) task: Task,
    pub(super) mind: Box<Mind>,
}

/// Which of the steps between two thoughts is the turn of the car `id`, counting round and round.
fn turn_to_think(id: u32) -> u32 {
    /// Cars whose memory fits in the processor's cache.
    const FIT_IN_THE_CACHE: u32 = 1536;
    /// Beyond those, so many share a turn. Their ids follow each other, so they lie together in memory, and mostly on the road too.
    const TOGETHER: u32 = 64;
    if id < FIT_IN_THE_CACHE { id } else { id / TOGETHER }
}

/// The player, if this driver cares about them and sees them.
#[inline(always)]
pub(super) fn player_in_sight<'a>(me: &Seen, profile: &Profile, world: &'a dyn Surroundings) -> Option<&'a Seen> {
    let cares = (profile.hunts_player || profile.brakes_for_player) && !me.is_player;
    world.player().filter(|player| cares && sees(&me.shape, profile, player.shape.centre, world))
}

impl Driver {
    /// A driver whose random choices follow from `seed` and `id`.
    pub fn new(seed: u64, id: u32, errand: Errand) -> Self {
        Self {
            since_thought: 0.0,
            until_thought: None,
            is_thought_due: false,
            is_at_ease: false,
            pace: Pace::default(),
            decision: Decision::default(),
            task: Task::Lost,
            mind: Box::new(Mind::new(seed, id, errand)),
        }
    }

    /// Makes it stand for so many seconds at each place of its route.
    pub fn waiting(mut self, seconds: f32) -> Self {
        self.mind.itinerary.wait = seconds;
        self
    }

    /// Makes it stay where it is for good.
    pub fn parked(mut self) -> Self {
        self.mind.signal.stays = true;
        Self { task: Task::Parked, ..self }
    }

    /// Whether it has nowhere to go.
    pub fn is_parked(&self) -> bool {
        matches!(self.task, Task::Parked)
    }

    /// Decides what the car `me` should do in this step. Call it once a step, and afterwards let
    /// `world` show this driver's [`signal`](Self::signal) to the others. A [`Fleet`](super::Fleet) does both for many cars.
    #[inline]
    pub fn decide(
        &mut self,
        me: &Seen,
        profile: &Profile,
        world: &dyn Surroundings,
        clock: Clock,
        scratch: &mut Scratch,
    ) -> Intent {
        if self.react(me, profile, world, clock, scratch) {
            self.reflect(me, profile, world, clock, scratch);
        }
        self.decision.intent
    }

    /// The half of [`decide`](Self::decide) that cannot wait: it steers, and thinks only if the
    /// player is in sight. Says whether the other half, [`reflect`](Self::reflect), is due.
    #[inline(always)]
    pub(super) fn react(
        &mut self,
        me: &Seen,
        profile: &Profile,
        world: &dyn Surroundings,
        clock: Clock,
        scratch: &mut Scratch,
    ) -> bool {
        self.since_thought += clock.dt;
        let period = || ((THINK_EVERY / clock.dt + 0.5) as u32).max(1);
        let (is_due, cannot_wait, until_thought) = match self.until_thought {
            // Cars take turns to think, so that every step costs about the same.
            None if let Some(steps) = self.steps_before_setting_off(me, clock) => (false, false, steps - 1),
            None => (true, true, turn_to_think(me.id) % period()),
            Some(0) if std::mem::take(&mut self.is_at_ease) => (false, false, period() - 1),
            Some(0) => (true, clock.dt > SHORT_STEP, period() - 1),
            Some(steps) => (false, false, steps - 1),
        };
        (self.is_thought_due, self.until_thought) = (is_due, Some(until_thought));
        if cannot_wait || player_in_sight(me, profile, world).is_some() {
            self.reflect(me, profile, world, clock, scratch);
        }
        self.steer(me, profile, clock.dt);
        self.is_thought_due
    }

    /// The steps for which it puts off its first thought, so that a town's routes are not all sought in one.
    fn steps_before_setting_off(&self, me: &Seen, clock: Clock) -> Option<u32> {
        /// So many cars set off at once, and the others in the course of the first second.
        const AT_ONCE: u32 = 64;
        let waits = clock.step == 0 && me.id >= AT_ONCE && me.velocity == Vec2::ZERO && !self.mind.itinerary.wanders();
        waits.then(|| 1 + me.id % (1.0 / clock.dt).ceil() as u32)
    }

    /// Starts to bring into the cache what every thought reads.
    #[inline]
    pub(super) fn prefetch(&self) {
        prefetch(&*self.mind);
        if let Task::Cruise(cruise) = &self.task {
            cruise.course.prefetch();
        }
    }

    /// Looks round and thinks. What comes of it is acted on when it next steers, so a host can do
    /// this while its bodies move.
    pub(super) fn reflect(
        &mut self,
        me: &Seen,
        profile: &Profile,
        world: &dyn Surroundings,
        clock: Clock,
        Scratch { near, way }: &mut Scratch,
    ) {
        let (elapsed, speed) = (std::mem::take(&mut self.since_thought), me.forward_speed().max(0.0));
        let is_careful = profile.gives_way || self.is_chastened(profile);
        let scene = &mut Scene { me, profile, world, town: world.town(), clock, elapsed, speed, is_careful, near, way };
        let mind = &mut *self.mind;
        (self.is_thought_due, mind.asked, mind.signal.stays) = (false, Default::default(), false);
        mind.progress.note(scene, &self.decision);

        let transition = match self.task {
            Task::Cruise(_) | Task::Roam(_) | Task::Lost => self.recover(scene).or_else(|| self.follow_urges(scene)),
            Task::Manoeuvre(_) | Task::Parked => None,
        };
        let verdict = self.task.think(scene, &mut self.mind, transition);

        self.pace.take(&verdict.ask, scene);
        self.is_at_ease = verdict.is_at_ease && clock.dt <= SHORT_STEP;
        let (mind, decision) = (&mut *self.mind, &mut self.decision);
        let state = if matches!(self.task, Task::Manoeuvre(_)) && decision.state == State::Reversing {
            State::Reversing
        } else {
            verdict.ask.state
        };
        *decision = Decision {
            state,
            behaviour: verdict.behaviour,
            waits_for: verdict.ask.cause,
            indicator: mind.indicator,
            ..*decision
        };
        mind.standstill = verdict.ask.standstill;
        let signal = &mut mind.signal;
        (signal.state, signal.waits_for, signal.is_careful) = (state, verdict.ask.cause, is_careful);
        (signal.velocity, signal.still_for, signal.is_jammed) =
            (me.velocity, mind.progress.still_for, mind.progress.is_jammed() && state != State::Parked);
        signal.is_struggling = mind.progress.is_struggling(speed) && mind.bound_for.is_none();
        signal.cruising_speed = (verdict.behaviour == Behaviour::Seek).then_some(profile.max_speed);
        signal.stays |= state == State::Parked || mind.progress.is_stranded();
    }

    /// Whether a wild driver takes care for now: in a dead end, or to get out of a wreck.
    fn is_chastened(&self, profile: &Profile) -> bool {
        let nears_dead_end = matches!(&self.task, Task::Cruise(cruise) if cruise.nears_dead_end(profile));
        nears_dead_end || self.mind.bound_for.is_some() || self.mind.progress.is_sobering(profile.max_speed)
    }

    /// Carries on with the last thought: seeks its point, at the speed that the rules have left.
    #[inline]
    fn steer(&mut self, me: &Seen, profile: &Profile, dt: f32) {
        let (target, bend) = match &mut self.task {
            Task::Cruise(cruise) => cruise.steer(me, profile, dt),
            Task::Roam(roam) => (roam.target, 0.0),
            Task::Manoeuvre(manoeuvre) => {
                (self.decision.intent, self.decision.state) = manoeuvre.steer(me, profile, dt);
                return self.pace = Pace::default();
            }
            Task::Lost | Task::Parked => {
                return self.decision.intent = Intent { target: me.shape.centre, ..Intent::STILL };
            }
        };
        let (speed, eased_off) = self.pace.step(self.since_thought, me.forward_speed(), profile, dt);
        self.decision.intent =
            Intent { target, wish: behaviours::wish(me, target, profile), speed, eased_off, bend, lock: None };
    }

    /// Forgets its lane, so that the next thought looks for one from where the car then is.
    pub fn leave_lane(&mut self) {
        if !matches!(self.task, Task::Lost | Task::Parked) {
            self.task = Task::Lost;
            self.mind.itinerary.forget();
            (self.mind.tickets, self.mind.signal, self.mind.bound_for) = Default::default();
        }
    }

    /// Gives it another errand. It first drives as far as it has the right of way, so that others can rely on that.
    pub fn reroute(&mut self, errand: Errand, town: &Town) {
        let itinerary = &mut self.mind.itinerary;
        itinerary.forget();
        (itinerary.errand, itinerary.reached, self.until_thought) = (errand, 0, None);
        let is_pulling_over = matches!(self.decision.state, State::Arriving | State::Calling);
        match &mut self.task {
            Task::Cruise(cruise) if !is_pulling_over => {
                let course = &mut cruise.course;
                let kept = course.stage_at(self.mind.tickets.until().max(course.along));
                course.stages.iter_mut().for_each(|stage| stage.calls.clear());
                if kept + 1 < course.stages.len() {
                    course.cut_after(kept);
                    course.lay(town);
                }
            }
            Task::Manoeuvre(_) => {}
            Task::Parked => self.task = Task::Lost,
            _ => self.leave_lane(),
        }
    }

    /// Tells it that its host holds the car on purpose, so that it does not try to get free.
    pub fn excuse_standing(&mut self) {
        self.mind.progress = Default::default();
    }

    /// What it decided last.
    #[inline]
    pub fn intent(&self) -> Intent {
        self.decision.intent
    }

    /// The same, with its reasons.
    #[inline]
    pub fn decision(&self) -> &Decision {
        &self.decision
    }

    /// What it is doing, and whom it is slow for.
    #[inline]
    pub fn state(&self) -> (State, Option<u32>) {
        (self.decision.state, self.decision.waits_for)
    }

    /// The behaviours that it has, each with the speed in m/s that it asked for in the last thought, if it had a wish.
    pub fn behaviours(&self, profile: &Profile) -> impl Iterator<Item = (Behaviour, Option<f32>)> {
        let has = |behaviour: Behaviour| {
            behaviours::rules_of(profile)
                .chain(profile.behaviours.iter().map(|urge| urge.r#do.into()))
                .any(|own| own == behaviour)
        };
        let asked = Behaviour::VARIANTS.iter().copied().zip(self.mind.asked).map(|(behaviour, asked)| {
            (behaviour, asked.or((behaviour == self.decision.behaviour).then_some(self.decision.intent.speed)))
        });
        asked.filter(move |(behaviour, asked)| asked.is_some() || has(*behaviour))
    }

    /// What the other drivers may know.
    #[inline]
    pub fn signal(&self) -> &Signal {
        &self.mind.signal
    }

    /// Whether it thought in this step. If not, its signal is as it was.
    #[inline]
    pub fn has_news(&self) -> bool {
        self.since_thought == 0.0
    }

    /// Where it has to go.
    pub fn errand(&self) -> &Errand {
        &self.mind.itinerary.errand
    }

    /// Seconds that it stands at each place of that.
    pub fn wait(&self) -> f32 {
        self.mind.itinerary.wait
    }

    /// How many places of its route it has passed.
    pub fn places_reached(&self) -> u32 {
        self.mind.itinerary.reached
    }

    /// How many times it has been round a looped route.
    pub fn laps(&self) -> u32 {
        self.mind.tally.laps
    }

    /// What it has done so far.
    pub fn tally(&self) -> Tally {
        self.mind.tally
    }

    /// Metres from `place` to the middle of its lane, and whether the lane turns a corner there.
    #[inline]
    pub fn lane_position(&self, place: Vec2) -> Option<(f32, bool)> {
        /// The radius in metres below which an arc is a corner.
        const CORNER: f32 = 25.0;
        let Task::Cruise(cruise) = &self.task else { return None };
        let on = cruise.course.lane_at(cruise.course.along);
        Some((on.sees(place).y.abs(), on.bend.abs() * CORNER > 1.0))
    }
}
