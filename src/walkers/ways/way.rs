//! One walker's way, and keeping to it.

use std::sync::Arc;

use glam::Vec2;

use super::{Corners, Field, Leg};

/// The share of its radius that a jostled walker may cut off a corner before it looks for another way.
const LENIENCE: f32 = 0.1;
/// A goal may stray by this share of the way left before the way is planned again.
const STRAYING: f32 = 0.15;
/// Within this many clearances of a bend a walker starts to round it, by aiming so many further on.
const NEAR_THE_BEND: f32 = 2.5;
const ROUNDINGS: [f32; 3] = [2.0, 1.0, 0.3];
/// The most corners that are passed in one look.
const CORNERS_PER_LOOK: usize = 4;
/// The share of the way to the next bend that a walker goes between two looks, and the most radii.
const BETWEEN_LOOKS: f32 = 0.1;
const MOST_UNWATCHED: f32 = 4.0;

/// The bends between a walker and its goal.
#[derive(Clone, Debug, Default)]
pub struct Way {
    leg: Option<Arc<Leg>>,
    /// Where the goal was when this was planned.
    planned_for: Option<Vec2>,
    /// Where the walker stood when it found that no way leads there.
    gave_up_at: Option<Vec2>,
    /// Metres that it may still walk before it looks along the way again.
    unwatched: f32,
}

impl Way {
    /// The way to `goal` that starts with `leg`.
    pub fn along(leg: Option<Arc<Leg>>, goal: Vec2) -> Self {
        Self { leg, planned_for: Some(goal), ..Self::default() }
    }

    /// What a search from `from` has come to. If no way leads to `goal`, it is the straight line.
    pub fn found(corners: &Corners, leg: Option<Arc<Leg>>, from: Vec2, goal: Vec2) -> Self {
        let is_hopeless = leg.is_none() && !corners.is_clear(from, goal);
        Self { gave_up_at: is_hopeless.then_some(from), ..Self::along(leg, goal) }
    }

    /// The way to a `goal` that nobody else has.
    pub fn search(corners: &Corners, from: Vec2, goal: Vec2) -> Self {
        Self::found(corners, Field::new(corners, goal).search(corners, from), from, goal)
    }

    /// Has it planned again, because what it goes round has changed.
    pub fn doubt(&mut self) {
        self.planned_for = None;
    }

    pub fn is_hopeless(&self) -> bool {
        self.gave_up_at.is_some()
    }

    /// The next bend, unless it goes straight for the goal.
    #[inline]
    pub fn corner(&self) -> Option<Vec2> {
        self.leg.as_ref().map(|leg| leg.corner)
    }

    /// Every bend still ahead.
    pub fn corners(&self) -> impl Iterator<Item = Vec2> {
        std::iter::successors(self.leg.as_deref(), |leg| leg.next.as_deref()).map(|leg| leg.corner)
    }

    /// The first bend that is at least `metres` from `from`, or else the goal.
    pub fn place_beyond(&self, from: Vec2, metres: f32, goal: Vec2) -> Vec2 {
        self.corners().find(|corner| corner.distance(from) >= metres).unwrap_or(goal)
    }

    /// Metres from `from` to `goal`.
    #[inline]
    pub fn length(&self, from: Vec2, goal: Vec2) -> f32 {
        self.leg.as_ref().map_or(from.distance(goal), |leg| from.distance(leg.corner) + leg.left)
    }

    /// A place further along the line from `corner` to `beyond` to make for, once at `from`. Without
    /// it, one who has been jostled past the corner would turn back.
    fn round_the_bend(corners: &Corners, from: Vec2, corner: Vec2, beyond: Vec2) -> Option<Vec2> {
        let ((direction, length), room) = ((beyond - corner).normalize_and_length(), corners.radius + corners.margin);
        let passed = (from - corner).dot(direction).max(0.0);
        if from.distance(corner + direction * passed) > NEAR_THE_BEND * room {
            return None;
        }
        let places = ROUNDINGS.into_iter().map(|share| passed + share * room);
        let places = places.map(|metres| if metres < length { corner + direction * metres } else { beyond });
        let is_clear = |(index, place): &(usize, Vec2)| {
            let is_last = index + 1 == ROUNDINGS.len() && (passed > 0.0 || from.distance(corner) < room);
            corners.is_roomy(from, *place)
                || is_last && corners.solids.is_clear(from, *place, corners.radius * (1.0 - LENIENCE))
        };
        places.enumerate().find(is_clear).map(|found| found.1)
    }

    /// The same as [`follow`](Self::follow), for one who has had time to walk so many `metres` since it
    /// last asked. While the next bend is far off and the goal stays put, it seldom has to look.
    pub fn follow_for(&mut self, corners: &Corners, from: Vec2, goal: Vec2, metres: f32) -> bool {
        self.unwatched -= metres;
        if self.unwatched > 0.0 && self.planned_for == Some(goal) {
            return true;
        }
        let holds = self.follow(corners, from, goal);
        let far = (BETWEEN_LOOKS * self.corner().unwrap_or(goal).distance(from)).min(MOST_UNWATCHED * corners.radius);
        self.unwatched = if holds { far } else { 0.0 };
        holds
    }

    /// Starts to bring the next bend into the cache.
    #[inline]
    pub fn prefetch(&self) {
        self.leg.as_deref().into_iter().for_each(crate::quick::prefetch);
    }

    /// Drops the bends that are no longer needed from `from`, and says whether the way still holds.
    pub fn follow(&mut self, corners: &Corners, from: Vec2, goal: Vec2) -> bool {
        let (solids, radius) = (&corners.solids, corners.radius);
        let is_passable = |place: Vec2| solids.is_clear(from, place, radius * (1.0 - LENIENCE));
        let slack = STRAYING * self.length(from, goal) + radius;
        let is_stale = self.planned_for.is_none_or(|planned| planned.distance(goal) > slack);
        if is_stale || self.leg.is_none() {
            let is_straight = if is_stale { corners.is_roomy(from, goal) } else { is_passable(goal) };
            if is_straight {
                *self = Self::along(None, self.planned_for.filter(|_| !is_stale).unwrap_or(goal));
                return true;
            }
            return !is_stale && self.gave_up_at.is_some_and(|place| place.distance(from) < slack);
        }
        let mut has_moved_on = false;
        for _ in 0..CORNERS_PER_LOOK {
            let Some(leg) = &self.leg else { break };
            let beyond = leg.next.as_ref().map_or(goal, |next| next.corner);
            let is_in_view = corners.is_roomy(from, beyond);
            // A goal that has crept out of sight of the last bend would keep the walker there.
            if !is_in_view
                && leg.next.is_none()
                && self.planned_for != Some(goal)
                && !corners.is_clear(leg.corner, goal)
            {
                return false;
            }
            let Some(place) =
                is_in_view.then_some(beyond).or_else(|| Self::round_the_bend(corners, from, leg.corner, beyond))
            else {
                break;
            };
            has_moved_on = true;
            if place != beyond {
                self.leg = Some(Leg::before(place, leg.next.clone(), goal, 0.0));
                break;
            }
            self.leg = leg.next.clone();
        }
        has_moved_on || self.corner().is_some_and(is_passable)
    }
}
