//! The shortest ways from everywhere to one goal.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    sync::Arc,
};

use glam::Vec2;

use super::corners::{CornerId, Corners};

/// The side of the squares within which walkers share an answer, in their radii.
const SHARED_SQUARE: f32 = 10.0;

/// A bend in a way, and all that follows it. Ways that join share their legs from there on.
#[derive(Debug)]
pub struct Leg {
    /// In metres.
    pub corner: Vec2,
    /// Metres from there to the goal.
    pub left: f32,
    /// With none, the goal comes next.
    pub next: Option<Arc<Leg>>,
}

impl Leg {
    /// The leg that leads from `corner` to `next`, or else to `goal`, and counts as `toll` metres longer than it is.
    pub fn before(corner: Vec2, next: Option<Arc<Leg>>, goal: Vec2, toll: f32) -> Arc<Self> {
        let left = next.as_ref().map_or(corner.distance(goal), |next| corner.distance(next.corner) + next.left);
        Arc::new(Self { corner, left: left + toll, next })
    }
}

impl Drop for Leg {
    /// One by one, since the way through a maze is longer than the stack is deep.
    fn drop(&mut self) {
        let mut rest = self.next.take();
        while let Some(mut leg) = rest.and_then(Arc::into_inner) {
            rest = leg.next.take();
        }
    }
}

#[derive(Clone)]
struct Visit {
    leg: Arc<Leg>,
    is_final: bool,
}

/// An any-angle search (Theta*) that spreads from the goal towards whoever asks, and goes on from
/// where it stopped for the next. For one walker that is a path, and for many a flow field.
#[derive(Clone)]
pub struct Field {
    pub goal: Vec2,
    visits: HashMap<CornerId, Visit>,
    /// By the bits of the estimated length, which are in its order.
    shore: BinaryHeap<Reverse<(u32, CornerId)>>,
    /// By square: who asked there last, and the answer.
    answers: HashMap<[i32; 2], (Vec2, Option<Arc<Leg>>)>,
}

impl Field {
    pub fn new(corners: &Corners, goal: Vec2) -> Self {
        let first = corners.seen_from(goal);
        let visit = |&id| {
            (
                id,
                Visit {
                    leg: Leg::before(corners.place(id), None, goal, corners.toll(corners.place(id), goal)),
                    is_final: false,
                },
            )
        };
        let shore = first.iter().map(|&id| Reverse((0, id))).collect();
        Self { goal, visits: first.iter().map(visit).collect(), shore, answers: HashMap::new() }
    }

    fn square(corners: &Corners, place: Vec2) -> [i32; 2] {
        (place / (SHARED_SQUARE * corners.radius)).floor().as_ivec2().to_array()
    }

    /// What [`search`](Self::search) told someone close by, if that serves from here too.
    pub fn recall(&self, corners: &Corners, from: Vec2) -> Option<Option<Arc<Leg>>> {
        let (asker, leg) = self.answers.get(&Self::square(corners, from))?;
        let serves =
            corners.is_clear(from, *asker) && leg.as_ref().is_none_or(|leg| corners.is_clear(from, leg.corner));
        serves.then(|| leg.clone())
    }

    /// The first bend on the way from `from`. There is none if the straight line is best, or if no way leads there.
    pub fn search(&mut self, corners: &Corners, from: Vec2) -> Option<Arc<Leg>> {
        let length = |leg: &Leg| leg.left + leg.corner.distance(from);
        let (in_sight, is_straight) = (corners.seen_from(from), corners.is_clear(from, self.goal));
        let mut best =
            (if is_straight { from.distance(self.goal) + corners.toll(from, self.goal) } else { f32::MAX }, None);
        let consider = |leg: &Arc<Leg>, best: &mut (f32, Option<Arc<Leg>>)| {
            let short_cut =
                leg.next.as_ref().filter(|next| length(next) < best.0 && corners.is_roomy(from, next.corner));
            let leg = short_cut.unwrap_or(leg);
            if length(leg) < best.0 {
                let metres = length(leg) + corners.toll(from, leg.corner);
                *best = if metres < best.0 { (metres, Some(leg.clone())) } else { std::mem::take(best) };
            }
        };
        in_sight.iter().filter_map(|id| self.visits.get(id)).for_each(|visit| consider(&visit.leg, &mut best));
        if !in_sight.iter().all(|id| self.visits.get(id).is_some_and(|visit| visit.is_final)) {
            let waiting = self.shore.drain().map(|Reverse((_, id))| (id, &self.visits[&id]));
            let waiting = waiting.filter(|(_, visit)| !visit.is_final);
            self.shore = waiting.map(|(id, visit)| Reverse((length(&visit.leg).to_bits(), id))).collect();
            while let Some(&Reverse((estimate, id))) = self.shore.peek()
                && f32::from_bits(estimate) < best.0
            {
                self.shore.pop();
                if let Some(leg) = self.spread_from(id, corners, from).filter(|_| in_sight.contains(&id)) {
                    consider(&leg, &mut best);
                }
            }
        }
        if !is_straight {
            self.answers.insert(Self::square(corners, from), (from, best.1.clone()));
        }
        best.1
    }

    /// Offers a corner's way to those that it is linked to, unless it has done so before.
    fn spread_from(&mut self, id: CornerId, corners: &Corners, asker: Vec2) -> Option<Arc<Leg>> {
        let visit = self.visits.get_mut(&id).filter(|visit| !visit.is_final)?;
        visit.is_final = true;
        let leg = visit.leg.clone();
        let (beyond, left_beyond) = leg.next.as_ref().map_or((self.goal, 0.0), |next| (next.corner, next.left));
        for &other in corners.links(id) {
            let (place, known) = (corners.place(other), self.visits.get(&other));
            let improves = |left: f32| known.is_none_or(|known| !known.is_final && left < known.leg.left);
            if !improves(place.distance(beyond) + left_beyond) {
                continue;
            }
            let offer = match corners.is_roomy(place, beyond) {
                true => Leg::before(place, leg.next.clone(), self.goal, 0.0),
                false if !improves(place.distance(leg.corner) + leg.left) => continue,
                false => Leg::before(place, Some(leg.clone()), self.goal, corners.toll(place, leg.corner)),
            };
            if improves(offer.left) {
                self.shore.push(Reverse(((offer.left + place.distance(asker)).to_bits(), other)));
                self.visits.insert(other, Visit { leg: offer, is_final: false });
            }
        }
        Some(leg)
    }
}
