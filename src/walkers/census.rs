//! What can be told about a crowd from its targets.

use std::collections::HashMap;

use super::{Group, Walker};

/// The share of the ground that a resting crowd covers.
const PACKING: f32 = 0.75;

pub(super) struct Census {
    /// Whether all have one target and one speed, and nothing else on their minds.
    pub is_one_stream: bool,
    /// Whether all have one target, though some may overtake others.
    pub has_one_target: bool,
    /// For each walker, the metres from its target that all who share it will cover.
    pub gatherings: Vec<f32>,
}

impl Census {
    pub fn take(groups: &[Group], walkers: &[Walker]) -> Self {
        let runs = || walkers.chunk_by(|one, next| (one.target, one.group) == (next.target, next.group));
        let key = |run: &[Walker]| run[0].target.map(|target| target.to_array().map(f32::to_bits));
        let mut covered: HashMap<_, f32> = HashMap::new();
        for run in runs() {
            *covered.entry(key(run)).or_default() +=
                run.len() as f32 * groups[usize::from(run[0].group)].radius.powi(2);
        }
        let is_plain = |group: &Group| group.behaviours.is_empty() && !group.strolls();
        let has_one_target = covered.len() == 1 && groups.iter().all(is_plain);
        Self {
            has_one_target,
            is_one_stream: has_one_target && groups.iter().all(|group| group.speed == groups[0].speed),
            gatherings: runs()
                .flat_map(|run| std::iter::repeat_n((covered[&key(run)] / PACKING).sqrt(), run.len()))
                .collect(),
        }
    }
}
