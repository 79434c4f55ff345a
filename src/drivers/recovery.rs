//! Noticing that the car is getting nowhere, and choosing what to do about it.

use glam::{IVec2, Vec2};
use rand::RngExt;

use super::{Driver, Profile, State, driver::Task, scene::Scene};
use crate::roads::Town;

/// Metres that count as having moved, and as having got somewhere.
const A_MOVE: f32 = 0.7;
const SOMEWHERE: f32 = 14.0;
/// Seconds of pushing in vain after which a car backs off.
const LONGEST_PUSH: f32 = 0.6;
/// Seconds without getting anywhere after which even the reckless take more care.
const WRECKED_AFTER: f32 = 2.0;
/// The same, after which others keep away, and after which the reckless give way.
const JAMMED_AFTER: f32 = 5.0;
const MEEK_AFTER: f32 = 18.0;
/// Seconds for which a car stands before it thinks about getting out.
const A_STANDSTILL: f32 = 1.0;
/// The longest chain of waiting cars that is followed.
const LONGEST_CHAIN: usize = 64;
/// Seconds for which a blocked link is avoided.
const SHUN_FOR: f32 = 20.0;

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
    /// For which it has stood behind a body or wall, rather than waiting its turn.
    pub held_up_for: f32,
    /// Since it took its present lane.
    pub on_lane_for: f32,
    /// It means to face the other way, so facing against its lane is no reason to pick another.
    pub is_turning_round: bool,
    /// It has left the road for its goal.
    pub on_last_stretch: bool,
    /// Tries to get free since it last got somewhere.
    pub tries: u8,
    /// The junction beyond which it last looked for a jam.
    scouted: Option<IVec2>,
    last_place: Option<Vec2>,
    still_at: Vec2,
    lost_at: Vec2,
}

/// Where following "who waits for whom" leads.
#[derive(PartialEq)]
enum Chain {
    /// To a car that will move.
    Open,
    /// To someone on foot, who has every right to be there.
    Person,
    /// Back to this car. It says whether a car on the way can pick another exit.
    Circle { has_exit: bool },
}

impl Driver {
    /// The milder profile with which a wild driver gets out of a wreck or a dead end, while it is in one.
    pub(super) fn chastened(&self, profile: &Profile, town: &Town) -> Option<Profile> {
        if profile.gives_way && profile.slows_for_corners {
            return None;
        }
        let nears_dead_end =
            self.metres_to_turn_round() < profile.asking_distance(profile.max_speed) + 2.0 * profile.length;
        let late = self.progress.lost_for - SOMEWHERE / profile.max_speed;
        if !nears_dead_end && late < WRECKED_AFTER {
            return None;
        }
        let tile = town.ground.tiles.tile_at(self.progress.still_at);
        let is_in_dead_end = town.nodes.steps(tile).any(|step| town.nodes.is_dead_end(tile + step, -step));
        let gives_way = profile.gives_way || nears_dead_end || is_in_dead_end || late > MEEK_AFTER;
        Some(Profile {
            gives_way,
            slows_for_corners: profile.slows_for_corners || late > WRECKED_AFTER,
            ..profile.clone()
        })
    }

    pub(super) fn note_progress(&mut self, scene: &Scene<'_>) {
        let (me, profile, progress) = (scene.me.shape, scene.profile, &mut self.progress);
        let moved = me.centre - progress.last_place.replace(me.centre).unwrap_or(me.centre);
        progress.odometer = (progress.odometer + moved.length()) % 50_000.0;
        // A slow or heavy car is not stuck just because it is slow.
        let sluggish = (profile.max_speed / 2.0).min(profile.engine_share * profile.max_force / profile.mass).min(1.0);
        for (anchor, seconds, metres) in [
            (&mut progress.still_at, &mut progress.still_for, A_MOVE),
            (&mut progress.lost_at, &mut progress.lost_for, SOMEWHERE),
        ] {
            *seconds += scene.elapsed;
            if anchor.distance(me.centre) > metres * sluggish {
                (*anchor, *seconds) = (me.centre, 0.0);
            }
        }
        if progress.lost_for == 0.0 {
            progress.tries = 0;
        }
        let (wanted, made) = (self.intent.speed.abs(), moved.dot(me.axis) * self.intent.speed.signum() / scene.elapsed);
        let strains = wanted > 0.3 * sluggish && made.abs() < (0.2 * wanted).min(0.9) * sluggish.powi(2);
        progress.strained_for = if strains {
            progress.strained_for + scene.elapsed
        } else {
            (progress.strained_for - scene.elapsed).max(0.0)
        };
        let is_held_up = wanted < 0.1 && progress.still_for > 0.0 && self.signal.state != State::Yielding;
        progress.held_up_for = if is_held_up { progress.held_up_for + scene.elapsed } else { 0.0 };
        self.signal.jammed = progress.lost_for > JAMMED_AFTER;
        self.signal.stranded = progress.tries > 3 && progress.still_for > 0.5;
        self.itinerary.shunned =
            self.itinerary.shunned.map(|(from, to, left)| (from, to, left - scene.elapsed)).filter(|link| link.2 > 0.0);
    }

    pub(super) fn recover(&mut self, scene: &mut Scene<'_>) {
        let (Progress { still_for, lost_for, strained_for, held_up_for, tries, .. }, patience) =
            (self.progress, scene.profile.patience);
        if !scene.profile.gives_way && self.task == Task::Cruise && self.itinerary.wanders() {
            self.avoid_jams(scene);
        }
        if strained_for > LONGEST_PUSH {
            return self.try_again(scene);
        }
        // A car that only creeps is as stuck as one that stands.
        if still_for < A_STANDSTILL || self.intent.speed > (0.07 * scene.profile.max_speed).min(0.6) {
            return;
        }
        let (state, chain) = (self.signal.state, self.follow_chain(scene));
        let ahead = self.signal.waits_for.and_then(|id| scene.world.signal(id));
        let is_crowded_out = self.claim.crowded_out_for > if chain == Chain::Open { patience / 2.0 } else { 1.0 };
        if state == State::Braking || is_crowded_out && self.take_another_exit(scene) || chain == Chain::Person {
            return;
        }
        if ahead.is_some_and(|ahead| ahead.state == State::Reversing && ahead.waits_for == Some(scene.me.id))
            && state == State::Following
        {
            return self.back_up(scene, scene.profile.length);
        }
        let stands_for_good =
            held_up_for > 0.4 && ahead.is_none_or(|ahead| ahead.state == State::Parked || ahead.stranded);
        if stands_for_good
            && tries == 0
            && self.task == Task::Cruise
            && self.lane.at(self.along).1.dot(scene.me.shape.axis) > 0.95
        {
            // Most often it is just too close to pull out.
            self.progress.tries += 1;
            return self.back_up(scene, 1.6 * scene.profile.turning_radius);
        }
        let waits = match chain {
            _ if stands_for_good => A_STANDSTILL,
            // The car that is out of place should be the one to move.
            Chain::Circle { has_exit: false } if self.is_astray(scene) => A_STANDSTILL,
            Chain::Circle { has_exit: false } => 2.0,
            Chain::Circle { has_exit: true } => patience,
            _ if state == State::Blocked && held_up_for > patience / 4.0 => 0.0,
            _ if lost_for > if state == State::Following { 8.0 } else { 5.0 } * patience => patience,
            _ => return,
        };
        // A random moment later, so that the cars in a jam do not all act at once.
        if still_for > waits && self.whims.random::<f32>() < 4.0 * scene.elapsed {
            self.try_again(scene);
        }
    }

    /// Whether the car is out of its lane, or across it.
    fn is_astray(&self, scene: &Scene<'_>) -> bool {
        let me = scene.me.shape;
        self.task != Task::Cruise
            || self.lane.locate(me.centre, self.along).1.abs() > scene.town.lane_offset() / 2.0
            || self.lane.at(self.along).1.dot(me.axis) < 0.9
    }

    /// Gets clear, or gives this road up if that has not helped.
    fn try_again(&mut self, scene: &mut Scene<'_>) {
        self.progress.tries = self.progress.tries.saturating_add(1);
        let Progress { tries, lost_for, is_turning_round, .. } = self.progress;
        let next =
            self.lane.stops.iter().position(|stop| stop.middle > self.along).or(self.lane.stops.len().checked_sub(1));
        let Some(next) = next.map(|next| next.max(1)).filter(|_| self.task == Task::Cruise) else {
            return self.get_clear(scene);
        };
        let (from, step, nodes) = (self.lane.stops[next - 1].tile, self.lane.step_into(next), &scene.town.nodes);
        let (leads_in, leads_out) = (nodes.leads_inwards(from, step), nodes.leads_inwards(from + step, -step));
        // In a dead end the only way out of a jam is outwards.
        let gives_up = match (leads_in, leads_out) {
            (false, true) => false,
            (true, false) if self.itinerary.wanders() => tries > 1,
            _ => tries > 3 && lost_for > 2.0 * scene.profile.patience && self.whims.random_bool(0.3),
        };
        if gives_up && !is_turning_round {
            self.shun(next);
            self.turn_round(scene, next);
        } else if self.whims.random_bool(0.85) {
            self.line_up(scene);
        } else {
            self.get_clear(scene);
        }
    }

    fn shun(&mut self, stop: usize) {
        self.itinerary.shunned = Some((self.lane.stops[stop - 1].tile, self.lane.stops[stop].tile, SHUN_FOR));
    }

    /// Looks down the street beyond the next junction, and picks another if it is jammed. Drivers
    /// that do not queue would only add to the pile.
    fn avoid_jams(&mut self, scene: &mut Scene<'_>) {
        let (stops, tiles) = (&self.lane.stops, &scene.town.ground.tiles);
        let Some(at) = stops.iter().position(|stop| stop.is_junction && stop.middle > self.along) else { return };
        let is_time = (0.8..1.5).contains(&((stops[at].middle - self.along) / tiles.tile_size()));
        if !is_time || self.progress.scouted.replace(stops[at].tile) == Some(stops[at].tile) {
            return;
        }
        let is_jammed = stops[at + 1..].iter().take(4).any(|stop| {
            scene.look(tiles.centre(stop.tile), Vec2::splat(tiles.tile_size() / 2.0));
            let there = scene.near.iter().filter(|other| tiles.tile_at(other.shape.centre) == stop.tile);
            there.filter_map(|other| scene.world.signal(other.id)).any(|signal| signal.jammed)
        });
        if is_jammed {
            self.take_another_exit(scene);
        }
    }

    /// Picks another way out of the junction ahead, and says whether there was one.
    fn take_another_exit(&mut self, scene: &mut Scene<'_>) -> bool {
        let (stops, tile_size) = (&self.lane.stops, scene.town.ground.tiles.tile_size());
        let is_choice = |stop: &crate::roads::Stop| {
            (self.along..self.along + 1.5 * tile_size).contains(&stop.middle) && stop.is_junction
        };
        let Some(junction) = stops.iter().position(is_choice).filter(|&at| at > 0 && at + 1 < stops.len()) else {
            return false;
        };
        let (before, count) = (stops[junction + 1].tile, stops.len());
        self.shun(junction + 1);
        self.itinerary.cut(&mut self.lane, junction + 1);
        self.itinerary.extend(&mut self.lane, scene.town, scene.profile, count);
        self.relay(scene);
        self.claim.release(self.along);
        (self.claim.crowded_out_for, self.detour) = (0.0, None);
        self.lane.stops.get(junction + 1).is_none_or(|stop| stop.tile != before)
    }

    fn follow_chain(&self, scene: &Scene<'_>) -> Chain {
        let (mut next, mut has_exit) = (self.signal.waits_for, self.signal.state == State::Yielding);
        for others in 0..LONGEST_CHAIN {
            match next.map(|id| (id, scene.world.signal(id))) {
                // So few cars are in one knot, which no other exit undoes.
                Some((id, _)) if id == scene.me.id => return Chain::Circle { has_exit: has_exit && others > 2 },
                Some((_, Some(signal))) if signal.state == State::Braking => return Chain::Person,
                Some((_, Some(signal))) => {
                    (next, has_exit) = (signal.waits_for, has_exit || signal.state == State::Yielding)
                }
                _ => break,
            }
        }
        Chain::Open
    }
}
