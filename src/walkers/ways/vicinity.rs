//! The few solids round one walker, kept from thought to thought.

use std::sync::Arc;

use glam::Vec2;

use super::Solids;
use crate::steering::Shape;

/// The most solids that are kept. Among more, the tree is asked every time.
const MOST_KEPT: usize = 7;

/// It gives the same answers as the tree that it stands in for, so it is no part of a walker's state.
#[derive(Clone, Default)]
pub struct Vicinity {
    of: Option<Arc<Solids>>,
    /// The square in which it knows every firm solid. Its half side is in metres.
    centre: Vec2,
    half: f32,
    indices: [u32; MOST_KEPT],
    /// It is larger than `MOST_KEPT` if they were too many.
    count: usize,
}

impl Vicinity {
    /// Adds to `found` the firm ones of the `solids` that may be within `reach` metres of `place`. It takes in
    /// enough for asking about the `longest` reach, from up to as far away again.
    pub fn firm_near(&mut self, solids: &Arc<Solids>, place: Vec2, reach: f32, longest: f32, found: &mut Vec<Shape>) {
        let is_known = self.of.as_ref().is_some_and(|known| Arc::ptr_eq(known, solids));
        if !is_known {
            self.of = Some(solids.clone());
        }
        // With a hundredth to spare for rounding.
        if !is_known || (place - self.centre).abs().max_element() + reach > 0.99 * self.half {
            (self.centre, self.half, self.count) = (place, 2.0 * longest.max(reach), 0);
            for (index, _) in solids.firm_near(place, Vec2::splat(self.half)).take(MOST_KEPT + 1) {
                self.indices.get_mut(self.count).into_iter().for_each(|kept| *kept = index);
                self.count += 1;
            }
        }
        match self.indices.get(..self.count) {
            Some(kept) => found.extend(solids.those_near(kept, place, Vec2::splat(reach))),
            None => found.extend(solids.firm_near(place, Vec2::splat(reach)).map(|(_, shape)| shape)),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_finds_what_the_tree_does_among_few_solids_and_many_and_when_they_change() {
        let (mut rng, mut vicinity, mut place) =
            (rand_pcg::Pcg32::seed_from_u64(3), Vicinity::default(), Vec2::splat(50.0));
        for count in [20, 100, 600] {
            let mut post = |_| Shape::circle(Vec2::new(rng.random(), rng.random()) * 100.0, rng.random_range(0.2..4.0));
            let (firm, verges): (Vec<_>, Vec<_>) =
                ((0..count).map(&mut post).collect(), (0..20).map(&mut post).collect());
            let (solids, mut seen) = (Arc::new(Solids::new(firm, verges)), 0);
            for _ in 0..2000 {
                place =
                    (place + Vec2::from_angle(rng.random_range(0.0..6.3)) * 2.0).clamp(Vec2::ZERO, Vec2::splat(100.0));
                let (reach, mut found) = (rng.random_range(0.5..5.0), Vec::new());
                vicinity.firm_near(&solids, place, reach, 5.0, &mut found);
                assert!(found.iter().eq(solids.firm_near(place, Vec2::splat(reach)).map(|(_, shape)| shape)));
                seen += found.len();
            }
            assert!(seen > 100, "{seen} among {count}");
        }
    }
}
