//! Who goes first.
//!
//! Before a junction, a pass or a turn-round, a careful driver takes a ticket and claims the ground
//! that it will drive over. It may do so when all ahead of it in its lane have theirs, there is room
//! for it beyond, and the junction's policy lets it. From then on it waits only for earlier tickets,
//! and only where it would drive onto ground that they have yet to pass. So nobody waits in a
//! circle, paths that do not cross go at once, and nobody starves.

use super::{
    Seen, Signal, State,
    clearance::{car_in_the_ring, car_in_the_way, is_being_crossed, is_narrowed, queue_ahead, traffic_on},
    course::{Course, Zone},
    order,
    scene::Scene,
    signal::{Berth, Claim, Ticket},
    swerve::Purpose,
    way::Leg,
};
use crate::{roads::LaneId, steering::Shape};

/// Metres past its line from which a car is in the zone, and had better get out of it.
pub(super) const INSIDE: f32 = 1.5;
/// Metres of a dead end's lane for each car that is let in, beyond the two that always are.
const DEAD_END_PER_CAR: f32 = 50.0;
/// Seconds of an oncoming car's travel that a polite driver leaves clear for each metre of its
/// swerve, and the most.
const PASSING_TIME: f32 = 0.22;
const LONGEST_PASSING_TIME: f32 = 6.0;

/// Why a car may not have its ticket yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Refusal {
    /// It has not asked.
    TooEarly,
    Light,
    /// This car is before it, or stands in the way.
    Behind(u32),
    /// There is no room in the lane of this stage, in which this car is last.
    NoRoom(usize, Option<u32>),
    /// This car comes the other way, or round the ring.
    Traffic(u32),
    /// People are crossing the street that it wants to turn into.
    Crosswalk,
    /// Someone stands in the road, and may yet move.
    Person(u32),
}

/// A ticket that a car holds.
#[derive(Clone, Debug)]
struct Held {
    claim: Claim,
    /// Where the car was when it took it, and the zone's start and end, in metres along the course.
    taken_at: f32,
    step: u64,
    span: [f32; 2],
    exit: LaneId,
    /// It is for passing something, at which the two directions take strict turns.
    is_pass: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tickets {
    /// The nearer one first.
    held: [Option<Held>; 2],
    /// The step since which it has stood at its line.
    waiting_since: Option<u64>,
    /// The seconds of that for which the light was red.
    red_for: f32,
    /// One that it keeps for its next zone, having been put off its course in the middle of the last.
    pub kept: Option<Ticket>,
    /// One that it had to hand in unused, or that dates from when it came to a red light.
    unused: Option<Ticket>,
    /// The ground that it has claimed for turning round.
    pub turning_space: Option<Leg>,
    /// The last was taken at the thought before, so another car may have taken the same room unseen.
    is_fresh: bool,
}

impl Tickets {
    /// Metres along the course up to which it may drive.
    pub fn until(&self) -> f32 {
        self.held.iter().flatten().last().map_or(f32::MIN, |held| held.span[1])
    }

    pub fn first(&self) -> Option<Ticket> {
        self.held[0].as_ref().map(|held| held.claim.ticket)
    }

    /// Whether it has yet to [`confirm`](Self::confirm) the last.
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// Each ticket, with the metres from `along` to the end of its zone.
    pub fn precedence(&self, along: f32) -> [Option<(Ticket, f32)>; 2] {
        self.held.each_ref().map(|held| held.as_ref().map(|held| (held.claim.ticket, held.span[1] - along)))
    }

    /// Seconds for which it has stood at its line, other than at red.
    pub fn waited(&self, scene: &Scene<'_>) -> f32 {
        self.waiting_since.map_or(0.0, |since| scene.clock.since(since) - self.red_for)
    }

    /// Hands in those whose zones reach beyond `along`. With its next, it may go before those who have come since.
    pub fn give_up_beyond(&mut self, along: f32) {
        let given_up = self.held.iter_mut().filter_map(|held| held.take_if(|held| held.span[1] > along));
        self.unused = given_up.map(|held| held.claim.ticket).chain(self.unused).min();
    }

    /// Hands in all, because the car leaves its course. If it is turning round, it keeps its place in the order.
    pub fn leave_course(&mut self, turns_round: bool) {
        *self = Self {
            kept: self.first().filter(|_| turns_round),
            turning_space: self.turning_space.filter(|_| turns_round),
            unused: self.first().or(self.unused).filter(|_| !turns_round),
            ..Self::default()
        };
    }

    /// Makes its next go before those who have come since `ticket`, where they can stop for it.
    pub fn backdate_next(&mut self, ticket: Ticket) {
        self.unused = Some(ticket);
    }

    /// Hands in those for what lies beyond a light that has changed, at the end of `lane`.
    pub fn stop_for_light(&mut self, along: f32, lane: LaneId) {
        // The ticket that lets it into a short lane can reach past the light.
        let into_lane = self.held.iter().flatten().filter(|held| held.exit == lane).map(|held| held.span[1]);
        self.give_up_beyond(into_lane.fold(along, f32::max));
    }

    /// Notes that the car has come to `along`, and hands in a ticket that it has used.
    pub fn advance(&mut self, along: f32) {
        if self.held[0].as_ref().is_some_and(|held| held.span[1] <= along) {
            self.held = [self.held[1].take(), None];
        }
        self.held.iter_mut().flatten().for_each(|held| held.claim.progress = along - held.taken_at);
    }

    /// Shows the others its claims, and the lane in which it may next have to wait, at `stop`.
    pub fn show(&self, course: &Course, scene: &Scene<'_>, stop: f32, signal: &mut Signal) {
        signal
            .claims
            .iter_mut()
            .zip(&self.held)
            .for_each(|(shown, held)| Claim::copy(shown, held.as_ref().map(|held| &held.claim)));
        signal.berth = Some(self.berth(course, scene, stop));
    }

    fn berth(&self, course: &Course, scene: &Scene<'_>, stop: f32) -> Berth {
        let last = self.held.iter().flatten().last();
        let reached = &course.stages[course.stage_at(course.along.max(self.until()))];
        let stage = if last.is_some_and(|held| held.exit == course.last().lane && course.turning_round().is_some()) {
            course.last()
        } else {
            reached
        };
        let (start, profile) = (stage.span.start, scene.profile);
        let ticket = last.map(|held| held.claim.ticket);
        Berth {
            lane: stage.lane,
            along: course.along - start,
            stop: stop - start,
            length: profile.length,
            gap: profile.standing_gap,
            ticket,
            let_in_at: last.map_or(0, |held| held.step),
        }
    }

    /// Takes a ticket for `zone`, if it may. The scene's way must reach to the zone's end.
    pub fn ask(
        &mut self,
        course: &Course,
        zone: &Zone,
        scene: &Scene<'_>,
        is_stopped_by_light: bool,
    ) -> Result<(), Refusal> {
        let to_line = zone.span.start - course.along;
        if to_line < -INSIDE {
            // It cannot wait where it is for its first ticket to be used up.
            self.held[1] = None;
        }
        if to_line > scene.profile.asking_distance(scene.speed) || self.held[1].is_some() {
            return Err(Refusal::TooEarly);
        }
        if to_line < INSIDE && self.waiting_since.is_none() {
            (self.waiting_since, self.red_for) = (Some(scene.clock.step), 0.0);
        }
        if is_stopped_by_light {
            self.red_for += scene.elapsed;
            // At green, those who have stood longest go first.
            self.unused = self.unused.or(self.waiting_since.map(|since| Ticket::new(since, scene.me.id)));
            return Err(Refusal::Light);
        }
        let is_committed =
            to_line < -INSIDE || to_line <= 0.0 && zone.has_swerve && course.swerve.is_some_and(|it| it.is_cleared);
        if !is_committed {
            self.may_enter(course, zone, scene)?;
        }
        self.take(course, zone, scene);
        self.is_fresh = !is_committed;
        Ok(())
    }

    /// Everything but a light that can keep a car at its line, in order.
    fn may_enter(&mut self, course: &Course, zone: &Zone, scene: &Scene<'_>) -> Result<(), Refusal> {
        let entry = &course.stages[zone.stages.start];
        let beyond = [entry.span.end, zone.span.end].map(|along| along - course.along);
        self.has_room(course, zone, scene)?;
        if let Some(id) = car_in_the_way(scene, beyond[1]) {
            return Err(Refusal::Behind(id));
        }
        if let Some(id) = car_in_the_ring(scene, entry.lane.road, zone) {
            return Err(Refusal::Traffic(id));
        }
        self.may_swerve(course, zone, scene)?;
        // In the end it waits for them in the junction, or it might never get a turn.
        let waits_for_people = self.waited(scene) < scene.profile.patience / 2.0 && is_being_crossed(scene, beyond);
        if waits_for_people { Err(Refusal::Crosswalk) } else { Ok(()) }
    }

    fn take(&mut self, course: &Course, zone: &Zone, scene: &Scene<'_>) {
        let span = [self.until().max(course.along) - course.along, zone.span.end - course.along];
        let clipped = |leg: &Leg| {
            let outline =
                Shape { centre: scene.way.outline_at(span[0].max(leg.span[0] + 1e-3))?.centre, ..leg.outline };
            let [from, to] = [leg.span[0].max(span[0]), leg.span[1].min(span[1])];
            (from < to).then(|| Leg {
                outline,
                length: leg.length * (to - from) / (leg.span[1] - leg.span[0]),
                span: [from, to],
            })
        };
        let space = zone.turning_space.map(|outline| Leg { outline, length: 0.0, span: [span[1], span[1] + 1.0] });
        self.turning_space = space;
        let ticket = self.kept.take().unwrap_or(Ticket::new(scene.clock.step, scene.me.id));
        let is_off_lane = zone.has_swerve || space.is_some() || course.is_astray(scene);
        let mut claim = Claim::new(ticket, scene.way.legs().iter().filter_map(clipped).chain(space), is_off_lane);
        let exit = course.stages[zone.stages.end].lane;
        let is_pass = zone.has_swerve && course.swerve.is_some_and(|it| it.purpose != Purpose::Merging);
        let earlier = self
            .unused
            .take()
            .map(|ticket| (ticket, 0))
            .or_else(|| order::convoy_ahead(scene).filter(|_| !is_off_lane));
        if let Some((wanted, convoy)) = earlier.filter(|_| !is_pass && space.is_none()) {
            let headway = |other: &Signal| if convoy > 0 { order::convoy_headway(scene, other) } else { 0.0 };
            let after_own = self.first().map_or(wanted, |own| own.max(wanted));
            (claim.ticket, claim.convoy) = (order::earliest_ticket(scene, &claim, exit, after_own, headway), convoy);
        }
        let held = Held {
            claim,
            taken_at: course.along,
            step: scene.clock.step,
            span: [zone.span.start, zone.span.end],
            exit,
            is_pass,
        };
        self.held[usize::from(self.held[0].is_some())] = Some(held);
        self.waiting_since = None;
    }

    /// Moves its ticket before that of the car `rival`, which it is waiting for, if that holds nobody up.
    pub fn go_before(&mut self, scene: &Scene<'_>, rival: &Signal, still_for: f32) {
        let own_first = self.first().filter(|_| self.held[1].is_some());
        let Some(held) = self.held.iter_mut().flatten().last().filter(|held| !held.is_pass) else { return };
        let Some(before) = rival.claims().map(|claim| claim.ticket).filter(|&ticket| ticket < held.claim.ticket).last()
        else {
            return;
        };
        let wanted = before.moved(-2, 0);
        let ticket = order::earliest_ticket(
            scene,
            &held.claim,
            held.exit,
            own_first.map_or(wanted, |own| own.max(wanted)),
            |other| order::headway(other, still_for),
        );
        if ticket < before {
            held.claim.ticket = ticket;
        }
    }

    /// Hands a ticket back if another car took the last room beyond at the same moment.
    pub fn confirm(&mut self, course: &Course, scene: &Scene<'_>) {
        let Some(held) = self.held.iter().flatten().last().filter(|_| std::mem::take(&mut self.is_fresh)) else {
            return;
        };
        let berth = self.berth(course, scene, f32::MAX);
        let was_unseen =
            |id| scene.world.signal(id).and_then(|it| it.berth).is_some_and(|it| it.let_in_at == held.step);
        if let Some((tail, last)) = queue_ahead(scene, &berth)
            && was_unseen(last)
            && tail < berth.along + held.span[1] - course.along
        {
            self.give_up_beyond(held.span[0]);
        }
    }

    /// Whether every car before this one has been let out of the lanes of the zone, and the queue in the last leaves room.
    fn has_room(&self, course: &Course, zone: &Zone, scene: &Scene<'_>) -> Result<(), Refusal> {
        let own = self.berth(course, scene, f32::MAX);
        for (index, stage) in course.stages.iter().enumerate().take(zone.stages.end + 1).skip(zone.stages.start) {
            let is_own = index == zone.stages.start;
            let berth = if is_own { own } else { Berth { lane: stage.lane, along: f32::MIN, ticket: None, ..own } };
            let needed = match zone.turning_space {
                _ if index < zone.stages.end => f32::MAX,
                Some(_) => scene.profile.length,
                None => zone.span.end - stage.span.start,
            };
            match queue_ahead(scene, &berth).filter(|queue| queue.0 < needed) {
                Some((_, last)) if is_own => return Err(Refusal::Behind(last)),
                Some((_, last)) => return Err(Refusal::NoRoom(index, Some(last))),
                None if is_own => {}
                None => self.is_welcome(scene, stage.lane).map_err(|rival| Refusal::NoRoom(index, rival))?,
            }
        }
        Ok(())
    }

    /// Whether the room in `lane` is this car's to take: nobody has long waited for it, and it is no crowded dead end.
    fn is_welcome(&self, scene: &Scene<'_>, lane: LaneId) -> Result<(), Option<u32>> {
        let (streets, mut rival, mut inside) = (&scene.town.streets, None, 0);
        let road = streets.road(lane.road);
        if road.is_dead_end {
            let (is_last, is_narrowed) = (
                streets.junction(road.to).arms == 1,
                streets.leads_inwards(lane.road) && is_narrowed(scene, lane.road),
            );
            for counted in [Some(lane.road), road.back.filter(|_| is_last && is_narrowed)].into_iter().flatten() {
                scene.world.cars_on(counted, &mut |id, _| {
                    (rival, inside) = (Some(id), inside + usize::from(id != scene.me.id))
                });
            }
            // A queue beside something that stands there would shut in those who have to get round it.
            if is_narrowed && inside > 0
                || is_last && inside >= road.lanes.len() * (2 + (road.length() / DEAD_END_PER_CAR) as usize)
            {
                return Err(rival);
            }
        }
        let (own_since, mut rival) = (self.waiting_since.unwrap_or(u64::MAX), None);
        for &entry in &streets.junction(road.from).entries {
            scene.world.cars_on(entry, &mut |id, signal| {
                let has_waited = |(wanted, since)| wanted == lane && since < own_since;
                rival = rival.or(Some(id).filter(|&id| id != scene.me.id && signal.wants.is_some_and(has_waited)));
            });
        }
        rival.map_or(Ok(()), |rival| Err(Some(rival)))
    }

    /// The lane in which it has long lacked room after this `refusal`, and since when. It keeps
    /// that through a red light, or the cross traffic would always take the room first.
    pub fn wants(&self, scene: &Scene<'_>, course: &Course, zone: &Zone, refusal: Refusal) -> Option<(LaneId, u64)> {
        let has_waited = self.waited(scene) > scene.profile.patience / 2.0;
        let lacks_room = has_waited && matches!(refusal, Refusal::NoRoom(..) | Refusal::Light);
        Some((course.stages.get(zone.stages.start + 1).filter(|_| lacks_room)?.lane, self.waiting_since?))
    }

    /// Whether it is this car's turn to pull out. It lets oncoming traffic by, until it has waited
    /// half its patience. Then it claims the road, and those who can stop for it do.
    fn may_swerve(&mut self, course: &Course, zone: &Zone, scene: &Scene<'_>) -> Result<(), Refusal> {
        let Some(swerve) = course.swerve.filter(|swerve| zone.has_swerve && !swerve.is_cleared) else { return Ok(()) };
        let (patience, span) =
            (scene.profile.patience, [swerve.marks[0] - course.along, swerve.marks[3] - course.along]);
        if let Purpose::PassingPerson(id) = swerve.purpose
            && self.waited(scene) < patience
        {
            return Err(Refusal::Person(id));
        }
        let is_overdue = |other: &&Seen| {
            let is_held_by_us = |id| {
                scene
                    .world
                    .signal(id)
                    .is_some_and(|it| it.velocity.dot(other.shape.axis) < 0.0 && it.claims().any(|it| it.is_off_lane))
            };
            let has_waited = |it: &Signal| {
                it.state == State::Yielding && it.still_for > patience && it.waits_for.is_some_and(is_held_by_us)
            };
            other.shape.axis.dot(scene.me.shape.axis) < 0.0 && scene.signal_of(other).is_some_and(has_waited)
        };
        if let Some(overdue) = scene.near.iter().find(is_overdue) {
            self.waiting_since = None;
            return Err(Refusal::Traffic(overdue.id));
        }
        let seconds = (PASSING_TIME * span[1]).min(LONGEST_PASSING_TIME);
        match traffic_on(scene, span, seconds) {
            Some(id) if self.waited(scene) < patience / 2.0 => Err(Refusal::Traffic(id)),
            _ => Ok(()),
        }
    }
}
