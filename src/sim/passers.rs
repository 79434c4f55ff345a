//! Which walkers are within reach of a car or the player.

use glam::Vec2;
use rayon::prelude::*;

use super::{Sim, contacts::PARTED, leeway::BODIES_PER_TASK};
use crate::{drivers::Snapshot, quick::larger, steering::Shape, walkers::WALKERS_PER_TASK};

/// Metres round a body within which the nearest walker is looked for.
const LOOKOUT: f32 = 4.0;

/// It holds no state: without what it remembers, every body is simply looked at again.
#[derive(Default)]
pub(super) struct Passers {
    /// For each body that the crowd can notice: metres by which the gap to the nearest walker can still close before another look.
    spare: Vec<f32>,
    /// Metres by which cars have put walkers aside since the last look.
    pub nudge: f32,
    /// The id of a body and the index of a walker that it may have met in the last step, in order.
    pub pairs: Vec<(u32, u32)>,
}

impl Passers {
    pub fn forget(&mut self) {
        self.spare.clear();
    }
}

/// No less than the metres that any part of an outline has moved.
#[inline]
fn furthest_move(from: &Shape, to: &Shape) -> f32 {
    let turned = (to.axis - from.axis).abs() * to.half.element_sum();
    ((to.centre - from.centre).abs() + turned + (to.half - from.half).abs()).element_sum()
}

impl Sim {
    /// Pairs bodies with walkers, going by the index and by the one from `before` the step.
    pub(super) fn find_passers(&mut self, before: &Snapshot) {
        let (now, dt, Passers { spare, nudge, pairs }) = (&self.index, 1.0 / self.rate as f32, &mut self.work.passers);
        pairs.clear();
        if now.walkers.is_empty() || before.walkers.len() != now.walkers.len() {
            spare.clear();
        }
        if now.walkers.is_empty() {
            return;
        }
        let strides =
            (&before.walkers, &now.walkers).into_par_iter().with_min_len(WALKERS_PER_TASK).map(|(old, new)| {
                larger(old.shape.centre.distance_squared(new.shape.centre), (new.velocity * dt).length_squared())
            });
        let stride = strides.reduce(|| 0.0, larger).sqrt() + std::mem::take(nudge);
        // A standing car keeps walkers a little way off, which goes by their size.
        let berth = self.crowd.groups().iter().map(|group| group.radius / 4.0).fold(PARTED, larger);
        let noticeable = self.noticeable.as_deref();
        spare.resize(noticeable.map_or(now.bodies.len(), <[_]>::len), 0.0);
        let tasks = spare.par_chunks_mut(BODIES_PER_TASK).enumerate().flat_map_iter(|(task, spare)| {
            let mut found = Vec::new();
            for (spare, number) in spare.iter_mut().zip(task * BODIES_PER_TASK..) {
                let id = noticeable.map_or(number, |ids| ids[number] as usize);
                let body = &now.bodies[id];
                let moved = larger(
                    furthest_move(&before.bodies[id].shape, &body.shape),
                    body.velocity.abs().element_sum() * dt,
                );
                *spare -= moved + stride;
                if *spare > moved + stride {
                    continue;
                }
                let (first, reach) = (found.len(), berth + moved);
                *spare = LOOKOUT;
                now.walker_grid.near(body.shape.centre, body.shape.extent() + Vec2::splat(LOOKOUT + reach), |index| {
                    let walker = &now.walkers[index];
                    let gap = body.shape.gap(&walker.shape).0;
                    *spare = spare.min(gap - berth);
                    if gap < reach + walker.velocity.length() * dt {
                        found.push((id as u32, index as u32));
                    }
                });
                found[first..].sort_unstable();
            }
            found
        });
        pairs.par_extend(tasks);
    }
}
