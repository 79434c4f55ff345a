//! Separation for a large crowd that moves slowly and is not packed. Each circle has a list of those near it,
//! which holds for some steps, so in between nothing has to be sorted or searched.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use super::{
    Circle, NeighbourGrid, Push,
    lanes::{Circles, Lanes},
    layer::Entry,
    separation::{CIRCLES_PER_TASK, sort_for_overlaps},
};

/// The fewest circles for which lists pay.
const FEWEST: usize = 10_000;
/// How far a circle may move before the lists are drawn again, in the radii of the first.
const PLAY: f32 = 0.7;
/// Lists pay if they hold for so many steps, and if on each page they have at most so many names on average.
const SHORTEST_USE: u32 = 5;
const USUAL_NAMES: usize = 8;
/// No list has as many names as this.
const TOO_MANY_NAMES: usize = 32;
/// Steps for which a crowd does without lists, once they have not paid.
const REST: u32 = 120;

/// Who may touch whom. The order of the sums goes by it, so it is a part of a crowd's state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    /// The circles as they were when the lists were drawn.
    drawn_for: Vec<Circle>,
    pages: Vec<Page>,
    /// The steps that the lists have served, and those until they are tried again.
    uses: u32,
    rest: u32,
}

/// The lists of one task's circles, in groups of as many as the processor has lanes.
#[derive(Clone, Debug, Default)]
struct Page {
    /// The index of its first circle.
    first: u32,
    /// Indices of circles, in rounds: a group has the first for each of its lanes, then the second, and so on.
    /// A list that has run out goes on with its owner's.
    names: Vec<u32>,
    /// For each group, how many rounds it has.
    rounds: Vec<u8>,
}

/// The indices in the lanes of a group of `count` circles from the `first` on. Spare lanes repeat the last.
#[inline(always)]
fn owners<S: Simd>(simd: S, first: u32, count: usize) -> S::u32s {
    S::u32s::from_fn(simd, |lane| first + lane.min(count - 1) as u32)
}

impl Page {
    /// Lists those in `grid` who are within `gap` metres of each of its `own`. Says whether they are few enough.
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, own: &[Circle], grid: &NeighbourGrid, gap: f32) -> bool {
        let (width, mut total) = (S::u32s::LEN, 0);
        self.names.clear();
        self.rounds.clear();
        for (group, first) in own.chunks(width).zip((self.first..).step_by(width)) {
            let (mut rounds, mut longest) = ([owners(simd, first, group.len()); TOO_MANY_NAMES], 0);
            for (lane, (me, index)) in group.iter().zip(first..).enumerate().filter(|(_, (me, _))| me.radius > 0.0) {
                let (reach, mut count) = (me.radius + gap, 0);
                for layer in &grid.layers {
                    layer.runs(me.position, Vec2::splat(reach), |run| {
                        // Each is written down, and stays only if it is near. A branch would often be guessed wrong.
                        for other in run {
                            rounds[count % TOO_MANY_NAMES][lane] = other.index;
                            let is_near = other.position.distance_squared(me.position) < (reach + other.radius).powi(2);
                            count += usize::from(is_near & (other.index != index));
                        }
                    });
                }
                (total, longest) = (total + count, longest.max(count));
                if count >= TOO_MANY_NAMES || total > USUAL_NAMES * CIRCLES_PER_TASK {
                    return false;
                }
                rounds[count][lane] = index;
            }
            rounds[..longest].iter().for_each(|round| self.names.extend_from_slice(round.as_slice()));
            self.rounds.push(longest as u8);
        }
        true
    }

    /// Writes the `pushes` on its own among the `circles`. It fails if two are on one point.
    #[inline(always)]
    fn press<S: Simd>(&self, simd: S, circles: &[Circle], headings: &[Vec2], share: f32, pushes: &mut [Push]) -> bool {
        let (width, all) = (S::u32s::LEN, S::mask32s::splat(simd, true));
        let mut names = self.names.chunks_exact(width);
        for ((pushes, &rounds), first) in pushes.chunks_mut(width).zip(&self.rounds).zip((self.first..).step_by(width))
        {
            let owners = owners(simd, first, pushes.len());
            let mut lanes = Lanes::new(
                simd,
                #[inline(always)]
                |lane| Entry::of(circles, owners[lane]),
                headings,
            );
            for round in names.by_ref().take(rounds.into()) {
                let others = Circles::by_lane(
                    simd,
                    #[inline(always)]
                    |lane| Entry::of(circles, round[lane]),
                );
                lanes.count_twins(&others, !owners.simd_eq(S::u32s::from_slice(simd, round)));
                // No mask is needed, as a circle does not push itself.
                lanes.meet(simd, &others, all);
            }
            if lanes.has_more_twins_than(0) {
                return false;
            }
            lanes.finish(simd, share, pushes);
        }
        true
    }
}

impl Roster {
    /// Fills `pushes` with that on each of the `circles`, which takes out this `share` of its overlaps, if
    /// lists pay. Says whether they do. `grid` is working memory.
    pub(super) fn press(
        &mut self,
        circles: &[Circle],
        headings: &[Vec2],
        share: f32,
        grid: &mut NeighbourGrid,
        pushes: &mut Vec<Push>,
    ) -> bool {
        self.rest = self.rest.saturating_sub(1);
        if circles.len() < FEWEST || self.rest > 0 {
            return false;
        }
        let has_paid = self.uses >= SHORTEST_USE || self.pages.is_empty();
        let has_lists = self.holds(circles) || has_paid && self.draw(circles, grid);
        pushes.resize(circles.len(), Push::default());
        let press = |(page, pushes): (&Page, &mut [Push])| dispatch!(Level::new(), simd => page.press(simd, circles, headings, share, pushes));
        let is_done = has_lists && (&self.pages, pushes.par_chunks_mut(CIRCLES_PER_TASK)).into_par_iter().all(press);
        if is_done {
            self.uses = self.uses.saturating_add(1);
        } else {
            *self = Self { rest: REST, ..Self::default() };
        }
        is_done
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.drawn_for) + self.pages.iter().map(|page| size_of_val(&*page.names)).sum::<usize>()
    }

    /// Whether none of the `circles` has changed its size or moved far since the lists were drawn.
    fn holds(&self, circles: &[Circle]) -> bool {
        let play = PLAY * circles[0].radius;
        let has_stayed = |(now, then): (&Circle, &Circle)| {
            (now.position.distance_squared(then.position) < play * play) & (now.radius == then.radius)
        };
        let tasks = (circles.par_chunks(CIRCLES_PER_TASK), self.drawn_for.par_chunks(CIRCLES_PER_TASK));
        circles.len() == self.drawn_for.len()
            && tasks.into_par_iter().all(|(now, then)| now.iter().zip(then).all(has_stayed))
    }

    /// Draws the lists, and says whether they are short enough.
    fn draw(&mut self, circles: &[Circle], grid: &mut NeighbourGrid) -> bool {
        let gap = 2.0 * PLAY * circles[0].radius;
        sort_for_overlaps(grid, circles, 2.0 * circles[0].radius + gap);
        circles.clone_into(&mut self.drawn_for);
        self.uses = 0;
        self.pages.resize_with(circles.len().div_ceil(CIRCLES_PER_TASK), Page::default);
        let tasks = (&mut self.pages, circles.par_chunks(CIRCLES_PER_TASK)).into_par_iter().enumerate();
        tasks.all(|(task, (page, own))| {
            page.first = (task * CIRCLES_PER_TASK) as u32;
            dispatch!(Level::new(), simd => page.draw(simd, own, grid, gap))
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::steering::Separator;

    const DT: f32 = 1.0 / 30.0;

    /// People on a square of this side, a few of whom are fixed, large or without a body.
    fn crowd(side: f32, rng: &mut Pcg32) -> Vec<Circle> {
        let circle = |index: usize| {
            let place = Vec2::new(rng.random(), rng.random()) * side;
            match index % 1000 {
                1 => Circle::fixed(place, 0.5),
                2 => Circle::new(place, 1.2),
                3 => Circle::fixed(place, 0.0),
                _ => Circle::new(place, 0.5),
            }
        };
        (0..FEWEST + 3).map(circle).collect()
    }

    /// For each of so many steps in which all stray by up to `stride` metres: whether lists were used. If they
    /// were, the pushes must be those of a grid.
    fn uses(mut circles: Vec<Circle>, stride: f32, steps: usize, rng: &mut Pcg32) -> Vec<bool> {
        let headings: Vec<_> = circles.iter().map(|_| Vec2::from_angle(rng.random_range(0.0..6.3))).collect();
        let (mut roster, mut listed, mut plain) = (Roster::default(), Separator::default(), Separator::default());
        let step = |_| {
            circles.iter_mut().zip(&headings).for_each(|(circle, heading)| circle.position += heading * stride);
            let Some(pushes) = listed.listed_pushes(&mut roster, &circles, &headings, DT, 6.0) else { return false };
            for (own, wanted) in pushes.iter().zip(plain.pushes(&circles, &headings, DT, 6.0)) {
                assert!(own.shift.distance(wanted.shift) + (own.crowding.0 - wanted.crowding.0).abs() < 1e-5);
            }
            pushes.iter().any(|push| push.shift != Vec2::ZERO)
        };
        (0..steps).map(step).collect()
    }

    #[test]
    fn lists_give_the_pushes_of_a_grid_however_the_circles_stray() {
        let rng = &mut Pcg32::seed_from_u64(7);
        for side in [170.0, 900.0] {
            assert_eq!(uses(crowd(side, rng), 0.06, 20, rng), [true; 20]);
        }
    }

    #[test]
    fn a_crowd_that_is_packed_or_fast_does_without_lists_and_tries_them_again_later() {
        let rng = &mut Pcg32::seed_from_u64(7);
        assert_eq!(uses(crowd(60.0, rng), 0.0, 3, rng), [false; 3]);
        let fast = uses(crowd(900.0, rng), 0.4, REST as usize + 3, rng);
        assert_eq!((0..fast.len()).filter(|&step| fast[step]).collect::<Vec<_>>(), [0, REST as usize + 1]);
    }

    #[test]
    fn two_on_one_point_are_left_to_the_grid() {
        let rng = &mut Pcg32::seed_from_u64(7);
        let mut circles = crowd(900.0, rng);
        circles[5000].position = circles[10].position;
        assert_eq!(uses(circles, 0.0, 1, rng), [false]);
    }

    #[test]
    fn the_pushes_are_the_same_to_the_bit_with_few_lanes_and_with_many() {
        let (circles, mut grid) = (crowd(170.0, &mut Pcg32::seed_from_u64(7)), NeighbourGrid::default());
        grid.rebuild(&circles, 0.0);
        let pushes = |level: Level| {
            let (mut page, mut pushes) = (Page::default(), vec![Push::default(); 1001]);
            assert!(dispatch!(level, simd => page.draw(simd, &circles[..1001], &grid, 0.7)));
            assert!(dispatch!(level, simd => page.press(simd, &circles, &[Vec2::X; 900], 0.2, &mut pushes)));
            pushes
        };
        assert_eq!(pushes(Level::baseline()), pushes(Level::new()));
    }
}
