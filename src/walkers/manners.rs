//! Who minds whom: queueing, overtaking, and taking turns where two do not fit.

use glam::Vec2;

use super::{
    Walker,
    avoidance::Neighbour,
    kerb::Kerb,
    mind::{Claim, Stance, Standoff},
    walker::Drive,
    walker::PERSONAL_SPACE,
};

/// The room that a walker likes between itself and a stranger, in its radii.
const COMFORT: f32 = 0.35;
/// The gap, in its radii, within which someone is right in front of it.
const CLOSE: f32 = 2.0;
/// The cosine between two courses above which they are the same way, and below which they meet.
const SAME_WAY: f32 = 0.6;
const ONCOMING: f32 = -0.3;
/// The cosine of the bearing within which someone is in front, and beyond which they are to the side.
const IN_FRONT: f32 = 0.5;
const ASIDE: f32 = 0.3;
/// Someone with under this share of its speed is worth overtaking.
const SLOWER: f32 = 0.85;
/// A walker is held up below this share of the speed that it wishes for.
const HELD_UP: f32 = 0.4;
/// Seconds of being held up after which it claims its turn, and of walking freely after which it has had it.
const CLAIM_AFTER: f32 = 0.4;
const CLAIM_LAPSES: f32 = 1.0;
/// Seconds for which a stream goes first, before those whom it holds up have their turn.
const TURN: f64 = 15.0;
/// Seconds of getting no nearer after which one who is among its own crowd, where that gathers, comes to rest.
const CONTENT_AFTER: f32 = 6.0;
/// How much a collision counts with one of its own side who needs room, and with one who ought to make way.
const OBLIGING: f32 = 3.0;
const INSISTENCE: f32 = 0.15;
/// The share of its speed at which one who goes first is expected to come on.
const COMING_ON: f32 = 0.7;
/// The gap, in its radii, within which it makes room for one of its own side.
const BACKING: f32 = 0.5;
/// Seconds after which one who goes first and gets nowhere is given room by its own side.
const WEDGED_AFTER: f32 = 0.5;
/// So many oncoming people are a stream.
const STREAM: u32 = 3;
/// How much less a walker bears right than the one in front, for each radius between them.
const VEER_FADING: f32 = 0.03;
/// Along a wall a walker stays this many seconds behind the one in front, but keeps this share of its
/// speed. That is what holds the flow through a door to that of real people.
const HEADWAY: f32 = 0.55;
const LEAST_PACE: f32 = 0.5;
/// A crowd's tail begins at this many times the radius that it needs. Those in it try turning by so many radians.
const RIM: f32 = 1.3;
const RIM_TURNS: [f32; 6] = [-0.7, 0.7, -1.1, 1.1, -1.4, 1.4];
/// The most neighbours that are avoided at once.
const MOST_NEIGHBOURS: usize = 10;

/// A walker, with what can be told by looking at it.
#[derive(Clone, Copy)]
pub(super) struct Person<'a> {
    pub walker: &'a Walker,
    pub stance: &'a Stance,
    /// In metres.
    pub radius: f32,
    /// Metres from its target that all who share it will cover.
    pub gathering: f32,
}

impl Person<'_> {
    /// Whether it stays where it is, so that others had better go round.
    pub fn is_still(&self) -> bool {
        self.stance.is_settled || self.walker.drive == Drive::Fallen
    }

    /// Whether the two will end up in one crowd.
    #[inline]
    pub fn gathers_with(&self, other: &Person<'_>) -> bool {
        let Some(target) = self.walker.target else { return false };
        match other.walker.target {
            Some(its) => target.distance(its) < self.gathering.max(other.gathering),
            None => other.stance.is_settled && target.distance(other.walker.position) < self.gathering + other.radius,
        }
    }

    /// In metres.
    fn way_left(&self) -> f32 {
        self.walker.position.distance(self.stance.next.0) + self.stance.next.1
    }

    fn is_slowed(&self) -> bool {
        self.walker.crowding.pace() < 0.9
    }

    /// In m/s.
    fn expected_velocity(&self) -> Vec2 {
        match self.walker.drive {
            Drive::Steered if !self.is_slowed() => self.stance.wanted,
            _ => self.walker.velocity,
        }
    }
}

/// What a walker makes of the people round it.
pub(super) struct Verdict {
    pub claim: Claim,
    pub goes_first: bool,
    pub is_wedged: bool,
    pub keeps_right: bool,
    pub is_settled: bool,
    /// The id and claim of one for whom it has to move.
    pub gives_way_to: Option<(u32, Claim)>,
    /// The id of the nearest who is in its way.
    pub is_behind: Option<u32>,
}

/// A walker in the middle of a thought.
pub(super) struct Encounter<'a> {
    pub me: Person<'a>,
    /// What it would do with nobody about, in m/s.
    pub wish: Vec2,
    /// Whether its way has no more bends.
    pub sees_target: bool,
}

impl Encounter<'_> {
    /// The metres between the two, and the cosine between its course and the other.
    #[inline]
    fn bearing(&self, other: &Person<'_>) -> (f32, f32) {
        let (towards, apart) = (other.walker.position - self.me.walker.position).normalize_and_length();
        (apart - self.me.radius - other.radius, towards.dot(self.wish.normalize_or_zero()))
    }

    #[inline]
    fn alignment(&self, other: &Person<'_>) -> f32 {
        other.stance.course.dot(self.wish.normalize_or_zero())
    }

    /// Whether it queues behind the other rather than going round.
    #[inline]
    fn is_fellow(&self, other: &Person<'_>) -> bool {
        let is_queueing = (other.is_slowed() || other.stance.claim.is_made()) && !other.is_still();
        other.walker.drive != Drive::Fallen && (self.me.gathers_with(other) || is_queueing && self.goes_with(other))
    }

    /// Whether the other goes the same way. At the two sides of a door, courses alone can look alike.
    #[inline]
    fn goes_with(&self, other: &Person<'_>) -> bool {
        self.alignment(other) > SAME_WAY && self.me.stance.onward.dot(other.stance.onward) > 0.0
    }

    /// How far it bears right, from 0 to 1: fully in the face of a stream, and a little less than
    /// the one in front. That is what sorts two streams into lanes.
    pub fn veer(&self, people: &[Person<'_>]) -> f32 {
        let (course, mut oncoming, mut is_in_path, mut veer) = (self.wish.normalize_or_zero(), 0, false, 0.0f32);
        for other in people {
            let offset = other.walker.position - self.me.walker.position;
            let is_in_line = course.perp_dot(offset).abs() < self.me.radius + other.radius;
            if course.dot(offset) <= 0.0 || other.is_still() {
                continue;
            } else if self.alignment(other) < ONCOMING && !self.me.gathers_with(other) {
                (oncoming, is_in_path) = (oncoming + 1, is_in_path || is_in_line);
            } else if is_in_line && self.goes_with(other) {
                veer = veer.max(other.stance.veer - VEER_FADING * offset.length() / self.me.radius);
            }
        }
        if is_in_path && oncoming >= STREAM { 1.0 } else { veer }
    }

    /// The share of its speed that keeps its distance from the one in front.
    pub fn headway(&self, people: &[Person<'_>]) -> f32 {
        let is_followed = |other: &&Person<'_>| {
            self.bearing(other).1 > IN_FRONT && self.is_fellow(other) && !other.is_still() && self.is_in_front(other)
        };
        let gap = people.iter().filter(is_followed).map(|other| self.bearing(other).0).fold(f32::MAX, f32::min);
        (LEAST_PACE + gap.max(0.0) / (HEADWAY * self.me.stance.speed).max(1e-6)).min(1.0)
    }

    /// For one in the tail of a resting crowd: a free direction that still gets it nearer, so that
    /// the crowd rounds itself off.
    pub fn way_round_the_rim(&self, people: &[Person<'_>], is_open: impl Fn(Vec2) -> bool) -> Option<Vec2> {
        let me = self.me;
        let is_free = |wish: &Vec2| {
            let turned = Encounter { wish: *wish, ..*self };
            people
                .iter()
                .map(|other| turned.bearing(other))
                .all(|(gap, ahead)| gap > COMFORT * me.radius || ahead < ASIDE)
                && is_open(*wish)
        };
        let turns = RIM_TURNS.into_iter().filter(|_| self.sees_target && me.walker.way_left() > RIM * me.gathering);
        turns.map(|turn| Vec2::from_angle(turn).rotate(self.wish)).find(is_free)
    }

    /// Of two who go the same way, exactly one is in front.
    fn is_in_front(&self, other: &Person<'_>) -> bool {
        let lead = if self.me.walker.target.is_some() && self.me.walker.target == other.walker.target {
            self.me.way_left() - other.way_left()
        } else {
            (other.walker.position - self.me.walker.position).dot(self.me.stance.onward + other.stance.onward)
        };
        lead > 0.0 || lead == 0.0 && other.walker.id < self.me.walker.id
    }

    /// Claims its turn once strangers have held it up for a moment, `seconds` after it last looked.
    pub fn keep_count(&self, people: &[Person<'_>], standoff: &mut Standoff, now: f64, seconds: f32) {
        let (me, mut is_blocked, mut best) = (self.me, false, standoff.claim);
        for other in people {
            let (gap, ahead) = self.bearing(other);
            if gap > CLOSE * me.radius || ahead <= 0.0 {
                continue;
            }
            let waits_too = matches!(other.stance.kerb, Kerb::Waiting { .. }) && self.alignment(other) > 0.0;
            is_blocked |= !self.is_fellow(other) && !waits_too;
            // A stream goes through together, which is far quicker than one from each side in turn.
            let is_same_stream = self.is_fellow(other) && !other.stance.makes_way;
            if is_same_stream && other.stance.claim.beats(best) && other.stance.claim.until > now {
                best = other.stance.claim;
            }
        }
        let is_held = me.walker.velocity.dot(self.wish) < HELD_UP * self.wish.length_squared();
        standoff.held_for = if is_held && is_blocked { standoff.held_for + seconds } else { 0.0 };
        standoff.stuck_for = if is_held && me.walker.goes_first { standoff.stuck_for + seconds } else { 0.0 };
        standoff.free_for = if is_held || is_blocked { 0.0 } else { standoff.free_for + seconds };
        standoff.no_nearer_for += seconds;
        if (me.way_left() - standoff.way_left).abs() > CLOSE * me.radius
            || !people.iter().all(|other| self.is_fellow(other))
        {
            (standoff.way_left, standoff.no_nearer_for) = (me.way_left(), 0.0);
        }
        let fresh = Claim { since: now + f64::from(me.walker.id) * 1e-9, until: now + TURN };
        standoff.claim = match () {
            () if me.stance.is_settled || self.wish == Vec2::ZERO => Claim::NONE,
            () if best.since < standoff.claim.since => {
                standoff.free_for = 0.0;
                best
            }
            () if standoff.free_for > CLAIM_LAPSES => Claim::NONE,
            () if !best.is_made() => {
                if standoff.held_for > CLAIM_AFTER {
                    fresh
                } else {
                    best
                }
            }
            // Its turn has not begun.
            () if me.stance.makes_way => Claim { until: fresh.until, ..best },
            // Those at the front get through first, or a long passage would change hands for ever.
            () if now > best.until && people.iter().all(|other| self.is_fellow(other)) => fresh,
            () => best,
        };
    }

    /// Sorts `people` into those to queue behind and those to avoid, and puts the latter in `neighbours`.
    pub fn judge(&self, people: &[Person<'_>], standoff: &Standoff, neighbours: &mut Vec<Neighbour>) -> Verdict {
        let (me, close) = (self.me, CLOSE * self.me.radius);
        let is_there = me.walker.target.is_some() && me.walker.way_left() < close;
        let (mut is_queueing, mut is_settled) = (false, self.wish == Vec2::ZERO && me.stance.kerb == Kerb::Away);
        let (mut nearest, mut is_jostled) = ((close, None), false);
        for other in people {
            let (gap, ahead) = self.bearing(other);
            if gap < nearest.0 && ahead > IN_FRONT {
                nearest = (gap, Some(other.walker.id));
            }
            // Once at rest it stays so, though it may shuffle.
            is_settled |= me.stance.is_settled && gap < close && self.has_reached(other);
            if gap < (PERSONAL_SPACE - 1.0) * (me.radius + other.radius) && ahead > 0.0 {
                let is_alongside = self.is_fellow(other) || self.goes_with(other);
                (is_queueing, is_jostled) =
                    (is_queueing || is_alongside && self.is_in_front(other), is_jostled || is_alongside);
                is_settled |=
                    self.has_reached(other) || is_there && (self.is_fellow(other) || other.walker.way_left() < close);
            }
        }
        is_settled |= standoff.no_nearer_for > CONTENT_AFTER
            && me.walker.target.is_some()
            && me.walker.way_left() < RIM * me.gathering
            && is_jostled;
        let claim = if is_settled { Claim::NONE } else { standoff.claim };
        // Somebody has to, or all who are shoulder to shoulder would wait for each other.
        let goes_first = !is_queueing && !is_settled && (is_jostled || claim.is_made());
        let is_wedged = goes_first && standoff.stuck_for > WEDGED_AFTER;
        let mut verdict = Verdict {
            claim,
            goes_first,
            is_wedged,
            keeps_right: false,
            is_settled,
            gives_way_to: None,
            is_behind: nearest.1,
        };
        neighbours.clear();
        neighbours.extend(people.iter().filter_map(|other| self.regard(other, &mut verdict)));
        if neighbours.len() > MOST_NEIGHBOURS {
            // Those ahead matter from further off than those behind.
            let centre = self.wish.normalize_or_zero() * close;
            let distance = |neighbour: &Neighbour| neighbour.offset.distance_squared(centre);
            neighbours.select_nth_unstable_by(MOST_NEIGHBOURS, |a, b| distance(a).total_cmp(&distance(b)));
            neighbours.truncate(MOST_NEIGHBOURS);
        }
        verdict
    }

    /// Whether the other is the edge of the crowd that rests round its target.
    fn has_reached(&self, other: &Person<'_>) -> bool {
        self.me.walker.target.is_some_and(|target| {
            let is_nearer = other.walker.position.distance(target) < self.me.walker.position.distance(target);
            other.stance.is_settled && self.me.gathers_with(other) && (is_nearer || !self.sees_target)
        })
    }

    /// The other as something to avoid, if it is.
    fn regard(&self, other: &Person<'_>, verdict: &mut Verdict) -> Option<Neighbour> {
        let (me, (gap, ahead), alignment) = (self.me, self.bearing(other), self.alignment(other));
        let (offset, touching) = (other.walker.position - me.walker.position, me.radius + other.radius);
        let plain = Neighbour {
            offset,
            velocity: other.expected_velocity(),
            reach: touching + COMFORT * me.radius,
            weight: 1.0,
        };
        let is_fellow = self.is_fellow(other);
        let has_better_claim = other.stance.claim.beats(verdict.claim)
            || verdict.claim.is_made() && !verdict.claim.beats(other.stance.claim) && other.walker.id < me.walker.id;
        let (is_near, is_idle) = (gap < BACKING * me.radius, verdict.is_settled || self.wish == Vec2::ZERO);
        let is_just_in_front = is_fellow && is_near && self.is_in_front(other);
        let comes_on = match other.stance {
            // One who backs out of a door needs room from its own side.
            Stance { makes_way: true, wanted, .. } => {
                (is_just_in_front || is_near && is_idle && has_better_claim).then_some((*wanted, OBLIGING))
            }
            // Its course leads past, but it is those at its sides who hold it.
            Stance { is_wedged: true, speed, .. } if is_just_in_front => {
                Some((-offset.normalize_or_zero() * speed * COMING_ON / 2.0, OBLIGING))
            }
            Stance { course, speed, .. } => {
                (has_better_claim && !is_fellow && !self.goes_with(other)).then(|| (course * speed * COMING_ON, 1.0))
            }
        };
        verdict.keeps_right |= !is_fellow && ahead > 0.0 && alignment < ONCOMING;
        if let Some((velocity, weight)) = comes_on {
            let neighbour = Neighbour { offset, velocity, weight, reach: touching };
            let is_better = verdict.gives_way_to.is_none_or(|known| other.stance.claim.beats(known.1));
            if gap < CLOSE * me.radius && is_better && neighbour.danger(Vec2::ZERO) > 0.0 {
                (verdict.gives_way_to, verdict.goes_first) = (Some((other.walker.id, other.stance.claim)), false);
            }
            return Some(neighbour);
        }
        let can_overtake = other.stance.speed < SLOWER * me.stance.speed && !other.is_slowed() && !other.is_still();
        match () {
            () if is_idle => None,
            () if is_fellow => (can_overtake && !me.is_slowed() && ahead > 0.0).then_some(plain),
            // It is for the one behind to look out.
            () if ahead < 0.0 && alignment > SAME_WAY && gap > COMFORT * me.radius => None,
            () if verdict.claim.beats(other.stance.claim) => {
                Some(Neighbour { reach: touching, weight: INSISTENCE, ..plain })
            }
            () => Some(plain),
        }
    }
}
