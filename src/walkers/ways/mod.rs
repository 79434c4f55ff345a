//! Short, any-angle ways round whatever stands still.

mod corners;
mod field;
mod solids;
mod vicinity;
mod way;

pub use corners::Corners;
pub use field::{Field, Leg};
pub use solids::{Solids, gap_to, obstructs};
pub use vicinity::Vicinity;
pub use way::Way;

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;

use crate::steering::Shape;

/// Sizes of walker that get ways of their own, for each doubling of radius.
const SIZES_PER_DOUBLING: f32 = 24.0;
/// Searches that are kept for the next walker with the same goal.
const KEPT_FIELDS: usize = 32;

/// One set of solids, with the ways round them for each size of walker.
#[derive(Clone)]
pub struct Atlas {
    solids: Arc<Solids>,
    /// By radius and margin.
    by_size: BTreeMap<(i32, i32), Arc<Corners>>,
    /// With the radius that they are for; the one last used is last.
    fields: Vec<(f32, Arc<Field>)>,
}

/// Rounded down, so that a gap that a walker fits through is never closed to it.
fn size_of(radius: f32) -> i32 {
    (radius.log2() * SIZES_PER_DOUBLING).floor() as i32
}

impl Atlas {
    /// Ways keep off `shapes` and `verges` alike, but only the shapes are [firm](Solids::firm_near).
    pub fn new(shapes: Vec<Shape>, verges: impl IntoIterator<Item = Shape>) -> Self {
        Self { solids: Arc::new(Solids::new(shapes, verges)), by_size: BTreeMap::new(), fields: Vec::new() }
    }

    pub fn solids(&self) -> &Solids {
        &self.solids
    }

    /// The corners for walkers of this radius, who like to keep `margin` metres more from solids.
    pub fn corners(&mut self, radius: f32, margin: f32) -> Arc<Corners> {
        let size = size_of(radius);
        let fresh = || Arc::new(Corners::new(self.solids.clone(), (size as f32 / SIZES_PER_DOUBLING).exp2(), margin));
        self.by_size.entry((size, size_of(margin))).or_insert_with(fresh).clone()
    }

    /// The way from `from` to `goal` among this atlas's `corners`. Unless someone close by has
    /// asked the same, it takes one of the `searches`, and there is no answer if none is left.
    pub fn way(&mut self, corners: &Corners, from: Vec2, goal: Vec2, searches: &mut usize) -> Option<Way> {
        let size = corners.radius;
        let known = self.fields.iter().rposition(|field| field.0 == size && field.1.goal == goal);
        let leg = match known.and_then(|index| self.fields[index].1.recall(corners, from)) {
            Some(leg) => leg,
            None => {
                *searches = searches.checked_sub(1)?;
                let fresh = || Arc::new(Field::new(corners, goal));
                let mut field = known.map_or_else(fresh, |index| self.fields.remove(index).1);
                let leg = Arc::make_mut(&mut field).search(corners, from);
                self.fields.push((size, field));
                self.fields.drain(..self.fields.len().saturating_sub(KEPT_FIELDS));
                leg
            }
        };
        Some(Way::found(corners, leg, from, goal))
    }
}

#[cfg(test)]
mod tests {
    use petgraph::{algo::dijkstra, graph::UnGraph};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const RADIUS: f32 = 0.5;
    const ENDS: [Vec2; 2] = [Vec2::new(-25.0, 1.0), Vec2::new(25.0, -2.0)];

    fn solid() -> impl Strategy<Value = Shape> {
        (-15.0..15.0f32, -15.0..15.0f32, 0.1..4.0f32, 0.1..4.0f32, 0.0..3.0f32, any::<bool>()).prop_map(
            |(x, y, length, width, angle, round)| Shape {
                centre: Vec2::new(x, y),
                axis: Vec2::from_angle(angle),
                half: Vec2::new(length, if round { length } else { width }),
                round,
            },
        )
    }

    /// The shortest way through the same corners, with every pair of them linked that can be.
    fn by_brute_force(corners: &Corners) -> f32 {
        let mut ids: Vec<_> = ENDS.iter().flat_map(|&end| corners.seen_from(end)).collect();
        for next in 0.. {
            let Some(&id) = ids.get(next) else { break };
            let new: Vec<_> = corners.links(id).iter().filter(|link| !ids.contains(link)).copied().collect();
            ids.extend(new);
        }
        let places: Vec<_> = ENDS.into_iter().chain(ids.into_iter().map(|id| corners.place(id))).collect();
        let pairs = (0..places.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let links = pairs.filter(|&(one, other)| corners.is_clear(places[one], places[other]));
        let graph = UnGraph::<(), f32, usize>::from_edges(
            links.map(|(one, other)| (one, other, places[one].distance(places[other]))),
        );
        dijkstra(&graph, 0.into(), None, |link| *link.weight())[&petgraph::graph::NodeIndex::new(1)]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_line_is_clear_just_when_no_solid_obstructs_it(
            shapes in prop::collection::vec(solid(), 1..12),
            lines in prop::collection::vec(([-20.0..20.0f32, -20.0..20.0f32], [-9..9i8, -9..9i8], 0.0..2.0f32), 50),
        ) {
            let solids = Solids::new(shapes.clone(), []);
            for (from, stride, clearance) in lines {
                let (from, to) = (Vec2::from(from), Vec2::from(from) + Vec2::from(stride.map(f32::from)));
                let is_obstructed = shapes.iter().any(|shape| obstructs(shape, from, to, clearance));
                prop_assert_eq!(solids.is_clear(from, to, clearance), !is_obstructed, "from {} to {}", from, to);
            }
        }

        #[test]
        fn a_way_holds_for_the_one_who_was_just_given_it(shapes in prop::collection::vec(solid(), 1..12), gap in 0.01..RADIUS) {
            let mut atlas = Atlas::new(shapes.clone(), []);
            let corners = atlas.corners(RADIUS, 4.0 * RADIUS);
            for step in 0..200u8 {
                // Squeezed up against a solid, where rounding decides what is in sight.
                let outside = shapes[0].centre + Vec2::from_angle(f32::from(step)) * 9.0;
                let (distance, towards) = gap_to(outside, &shapes[0]);
                let from = outside + towards * (distance - gap);
                let mut way = atlas.way(&corners, from, ENDS[1], &mut 1).unwrap();
                prop_assert!(way.follow(&corners, from, ENDS[1]), "from {}", from);
            }
        }

        #[test]
        fn a_way_keeps_clear_of_every_solid_and_is_nearly_the_shortest(shapes in prop::collection::vec(solid(), 1..30)) {
            let mut atlas = Atlas::new(shapes.clone(), []);
            let corners = atlas.corners(RADIUS, RADIUS / 2.0);
            prop_assume!(!corners.is_clear(ENDS[0], ENDS[1]));
            let way = atlas.way(&corners, ENDS[0], ENDS[1], &mut 1).unwrap();
            let places: Vec<_> = [ENDS[0]].into_iter().chain(way.corners()).chain([ENDS[1]]).collect();
            for leg in places.windows(2) {
                for step in 0..=100u8 {
                    let place = leg[0].lerp(leg[1], f32::from(step) / 100.0);
                    prop_assert!(shapes.iter().all(|shape| gap_to(place, shape).0 > 0.95 * RADIUS));
                }
            }
            let metres: f32 = places.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            prop_assert!(metres < 1.03 * by_brute_force(&corners));
        }
    }

    #[test]
    fn a_way_longer_than_the_stack_is_deep_can_be_dropped() {
        let way = (0..1_000_000).fold(None, |next, _| Some(Leg::before(Vec2::X, next, Vec2::ZERO, 0.0)));
        assert_eq!(Way::along(way, Vec2::ZERO).corners().count(), 1_000_000);
    }
}
