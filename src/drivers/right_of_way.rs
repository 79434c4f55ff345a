//! Taking turns wherever paths can cross.
//!
//! Before a junction, a turn-round or a pass, a driver shows the stretch that it wants. It takes
//! the stretch one thought later, if it has room to get through, nobody holds a stretch that
//! conflicts, and nobody who is ready asked first. Since a wish is always shown before it is
//! taken, drivers that decide at the same moment cannot both win.

use glam::Vec2;

use super::{
    Driver, Sort, State,
    cruise::SIDE_MARGIN,
    pace::Limit,
    scene::Scene,
    signal::{Request, Stretch},
};
use crate::{
    roads::{Stop, Turn},
    steering::Shape,
};

/// Metres between the nose of a waiting car and the junction.
const SETBACK: f32 = 0.9;
/// Metres past its line from which a car is in the junction, and had better get out first.
const INSIDE: f32 = 1.5;
/// Seconds after which a car that cannot use its stretch lets go of it.
const LET_GO_AFTER: f32 = 1.5;
/// The most junctions in a row that are asked for as one.
const MOST_JOINED: i32 = 4;
/// Seconds of its travel that are kept clear for a car that will not stop.
const ONCOMING_TIME: f32 = 2.0;

/// Road on which a car must not wait, from where its centre stops before it to where it is clear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Zone {
    pub from: f32,
    pub to: f32,
    bends: bool,
    off_lane: bool,
    turns_back: bool,
}

/// How far a driver may go, and its place in the queue for more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Claim {
    /// Metres along the lane up to which the road is its own.
    pub until: f32,
    held: Zone,
    /// The step at which it first asked, and the one from which it counts as waiting.
    ticket: Option<(u64, u64)>,
    shown_ready: bool,
    /// Seconds for which it has stood at the line with little hope of getting on.
    pub crowded_out_for: f32,
}

impl Default for Claim {
    fn default() -> Self {
        Self { until: f32::MIN, held: Zone::default(), ticket: None, shown_ready: false, crowded_out_for: 0.0 }
    }
}

impl Claim {
    pub fn shift(&mut self, metres: f32) {
        for along in [&mut self.until, &mut self.held.from, &mut self.held.to] {
            *along += metres;
        }
    }

    /// Gives up all beyond `along`, because the car will take another line from there.
    pub fn release(&mut self, along: f32) {
        (self.until, self.shown_ready) = (self.until.min(along), false);
    }
}

impl Zone {
    #[inline(always)]
    fn at(stop: &Stop, scene: &Scene<'_>) -> Option<Self> {
        let (wide, turns_back) = (matches!(stop.turn, Turn::Corner { wide: true, .. }), stop.turn == Turn::Back);
        let half_length = scene.profile.length / 2.0;
        // A queue that stands in a corner of a dead end shuts in any car that needs both lanes there.
        let nodes = &scene.town.nodes;
        let is_bottleneck =
            || stop.turn != Turn::Straight && nodes.steps(stop.tile).any(|step| nodes.is_dead_end(stop.tile, step));
        // Car lengths left free for another car to swing wide, or to turn round.
        let spare = if turns_back { 2.0 } else { f32::from(!stop.is_junction) };
        (stop.is_junction || wide || turns_back || is_bottleneck()).then(|| Self {
            from: (stop.enter - half_length - SETBACK).min(stop.bend().start) - spare * scene.profile.length,
            to: if turns_back { stop.middle } else { (stop.leave + half_length).max(stop.bend().end) },
            bends: stop.turn != Turn::Straight,
            off_lane: wide || turns_back,
            turns_back,
        })
    }

    fn join(self, other: Self) -> Self {
        Self {
            from: self.from.min(other.from),
            to: self.to.max(other.to),
            bends: self.bends || other.bends,
            off_lane: self.off_lane || other.off_lane,
            turns_back: self.turns_back || other.turns_back,
        }
    }

    fn touches(&self, other: &Self) -> bool {
        other.from < self.to + 1.0 && self.from < other.to + 1.0
    }
}

impl Driver {
    /// The next zone that is not yet this driver's, once it is near enough to ask for. Zones with
    /// no room to wait between them count as one.
    pub(super) fn zone_ahead(&self, scene: &Scene<'_>) -> Option<Zone> {
        if !scene.profile.gives_way {
            return None;
        }
        let done =
            self.claim.until.max(self.along - if self.lane.length() - self.along < 1.0 { 3.0 } else { 0.0 }) + 0.1;
        let mut zones = self
            .lane
            .stops
            .iter()
            .filter_map(|stop| Some((stop.tile, Zone::at(stop, scene)?)))
            .filter(|zone| zone.1.to > done);
        let pass = self.detour.map(|detour| Zone {
            from: detour.marks[0],
            to: detour.marks[3],
            bends: true,
            off_lane: true,
            turns_back: false,
        });
        let pass = pass.filter(|pass| pass.to > done + 1.0);
        let mut next = zones.next();
        let mut zone =
            [next.map(|next| next.1), pass].into_iter().flatten().min_by(|a, b| a.from.total_cmp(&b.from))?;
        if zone.from.max(self.claim.until) > self.along + scene.profile.asking_distance(scene.speed) {
            return None;
        }
        // A square is all junction. Taken a tile at a time, it has room for many cars at once.
        let mut budget = MOST_JOINED;
        loop {
            zone = pass.filter(|pass| zone.touches(pass)).map_or(zone, |pass| zone.join(pass));
            let Some((tile, more)) = next.filter(|next| budget > 0 && zone.touches(&next.1)) else { break };
            budget -= if scene.town.nodes.is_wide(tile) { MOST_JOINED } else { 1 };
            (zone, next) = (zone.join(more), zones.next());
        }
        Some(Zone { from: zone.from.max(self.claim.until), ..zone })
    }

    fn stretch(&self, scene: &Scene<'_>, zone: &Zone) -> Stretch {
        let profile = scene.profile;
        let from = (zone.from + profile.length / 2.0).max(self.along - profile.length / 2.0).min(zone.to - 1.0);
        let to = zone.to + if zone.turns_back { profile.turning_radius } else { 0.0 };
        let swing = if zone.bends { profile.length.powi(2) / (8.0 * profile.corner_radius()) } else { 0.0 };
        // A car that turns round takes both lanes.
        let aside = if zone.turns_back { scene.town.lane_offset() } else { 0.0 };
        let (course, mut piece_at) = (self.course(), self.lane.walk(from));
        let place = |share: f32| {
            let along = from + (to - from) * share;
            piece_at(along).place(along, course.offset_at(along) + aside * share)
        };
        let half_width = profile.width / 2.0 + swing.max(SIDE_MARGIN) + 0.1 + aside / 2.0;
        Stretch::along(place, half_width, zone.off_lane, zone.turns_back)
    }

    /// Whether a driver at the end of its lane has the road to itself.
    pub(super) fn may_turn_round(&self, scene: &Scene<'_>) -> bool {
        !scene.profile.gives_way
            || self.claim.until > self.lane.length() - 1.5
            || self.progress.still_for > LET_GO_AFTER
    }

    /// Asks for the next zone, or waits before it. `room` is how far the bodies ahead let the car get.
    pub(super) fn take_turns(&mut self, scene: &mut Scene<'_>, room: f32) {
        if self.progress.held_up_for > LET_GO_AFTER / 2.0 {
            self.claim.release(f32::MIN);
        }
        self.signal.room = f32::MAX;
        self.keep_out_of_held_road(scene);
        let room = room.min(self.signal.room);
        self.signal.room = room;
        match self.zone_ahead(scene) {
            Some(zone) => self.ask_for(scene, zone, room),
            None => (self.claim.ticket, self.claim.shown_ready, self.claim.crowded_out_for) = (None, false, 0.0),
        }
        if self.claim.until > self.along {
            self.signal.held = Some(self.stretch(scene, &Zone { to: self.claim.until, ..self.claim.held }));
        }
        // Those behind must know that this car may have to wait at the next line, even if that is far off.
        let done = self.claim.until.max(self.along);
        if let Some(next) =
            self.lane.stops.iter().filter_map(|stop| Zone::at(stop, scene)).find(|zone| zone.to > done + 0.1)
        {
            self.signal.room = self.signal.room.min(next.from.max(done) - self.along);
        }
    }

    fn ask_for(&mut self, scene: &mut Scene<'_>, zone: Zone, room: f32) {
        let (profile, along) = (scene.profile, self.along);
        let is_inside = along > zone.from + INSIDE;
        // A car that is in the junction, or has long been held up elsewhere, moves up the queue.
        let head_start =
            (self.progress.lost_for - profile.patience).max(0.0) * 3.0 + if is_inside { profile.patience } else { 0.0 };
        let step = scene.clock.step;
        let (since, rank) =
            *self.claim.ticket.get_or_insert((step, step.saturating_sub((head_start / scene.clock.dt) as u64)));
        let ticket = (rank, scene.me.id);
        let has_room = room > if is_inside { 1.0 } else { (zone.to - along - 0.5).min(self.lane.length() - along) };
        let stretch = self.stretch(scene, &zone);
        if has_room {
            // Far enough to see everyone who could be asking for the same road.
            let (centre, extent) = stretch.bounds();
            scene.look(centre, extent + scene.world.asking_distance() + scene.town.ground.tiles.tile_size());
        }
        let rival = scene.near.iter().filter(|other| other.sort == Sort::Car && has_room).find(|other| {
            let signal = scene.world.signal(other.id).filter(|signal| signal.gives_way);
            let goes_first = |request: &Request| {
                request.ready && request.ticket < ticket && stretch.conflicts_with(&request.stretch)
            };
            let has_claim = signal.is_some_and(|signal| {
                signal.held.as_ref().is_some_and(|held| stretch.conflicts_with(held))
                    || signal.request.as_ref().is_some_and(goes_first)
            });
            has_claim
                || (signal.is_none() || zone.off_lane) && !is_inside && bears_down(other, &stretch, scene.me.shape.axis)
        });
        if has_room && rival.is_none() && self.claim.shown_ready {
            let held = if self.claim.until > along { self.claim.held.join(zone) } else { zone };
            self.claim = Claim {
                until: zone.to,
                held: Zone { off_lane: zone.off_lane || held.off_lane && self.detour.is_some(), ..held },
                ..Claim::default()
            };
            return;
        }
        let waited = (scene.clock.step - since) as f32 * scene.clock.dt;
        let is_first = zone.from - along < 1.0;
        self.claim.shown_ready = has_room;
        self.claim.crowded_out_for = if is_first && (!has_room || zone.turns_back || waited > 1.5 * profile.patience) {
            self.claim.crowded_out_for + scene.elapsed
        } else {
            0.0
        };
        let overdue = is_first && waited > profile.patience && waited % (3.0 * profile.patience) > profile.patience;
        self.signal.request = Some(Request { stretch, ticket, ready: has_room, overdue });
        self.signal.room = room.min(zone.from - along);
        let cause = rival.map(|rival| rival.id).or(self.pace.limit.and_then(|limit| limit.cause));
        // A car that is already in the junction and free to go need not stop to say so.
        if !(is_inside && has_room && rival.is_none()) {
            self.pace.obey(Limit::stop(zone.from, profile, State::Yielding, cause), along, profile);
        }
    }

    /// Stops short of a car that is passing or turning round in this one's lane.
    fn keep_out_of_held_road(&mut self, scene: &Scene<'_>) {
        let (profile, along) = (scene.profile, self.along);
        let (half_length, half_width) = (profile.length / 2.0, profile.width / 2.0 + SIDE_MARGIN);
        for other in scene.near.iter() {
            let Some(signal) = scene.world.signal(other.id) else { continue };
            let overdue = signal.request.as_ref().filter(|request| request.overdue && self.claim.ticket.is_none());
            let Some(stretch) =
                signal.held.as_ref().or(overdue.map(|request| &request.stretch)).filter(|stretch| stretch.off_lane)
            else {
                continue;
            };
            let nose = (along + half_length).max(self.claim.until);
            let range = profile.stopping_distance(scene.speed) + 4.0;
            let meeting = (0..(range as u16).min(200))
                .map(|metres| nose + f32::from(metres))
                .find_map(|at| Some((at, stretch.met_by(self.course().place(at, 0.0), half_width)?)));
            if let Some((at, direction)) = meeting
                && at > nose
                && !stretch.is_shared(direction, self.lane.at(at).1)
            {
                let limit = Limit::stop(at - half_length - 2.5, profile, State::Yielding, Some(other.id));
                self.signal.room = self.signal.room.min(limit.along - along);
                self.pace.obey(limit, along, profile);
            }
        }
    }
}

/// Whether a car that does not ask, or has no reason to, is about to cross `stretch`.
fn bears_down(other: &super::Seen, stretch: &Stretch, my_axis: Vec2) -> bool {
    let Shape { centre, half, axis, .. } = other.shape;
    let ahead = |piece: u8| centre + other.velocity * ONCOMING_TIME * f32::from(piece) / 8.0;
    other.velocity.length_squared() > 1.0
        && axis.dot(my_axis) < 0.7
        && (0..=8).any(|piece| stretch.met_by(ahead(piece), half.y).is_some())
}
