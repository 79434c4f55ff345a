//! Telling the differences that hold from those of chance.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{
    Figure, Metric, Outcome,
    compare::{Side, figures},
};

/// The share of the differences found that may be chance.
const FALSE_DISCOVERIES: f64 = 0.05;
/// The share of the larger value by which two must differ: over several seeds, and on one, where nothing can be tested.
const LEAST_SHARE: f64 = 0.02;
const LEAST_SHARE_ON_ONE_SEED: f64 = 0.2;
/// On one seed they must also differ by this many times what can be noticed, as a contact or two is luck.
const LEAST_NOTICED_ON_ONE_SEED: f64 = 5.0;

/// A figure that is not the same on some side as on the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The figure.
    pub figure: Figure,
    /// The index of that side.
    pub side: usize,
    /// The logarithm of its value over the first side's, with the least that can be noticed added to both.
    pub size: f64,
}

/// A figure in one run. What did not happen in time took at least the whole run.
fn value(outcome: &Outcome, Figure { group, metric }: &Figure) -> Option<f64> {
    match outcome.groups.get(group) {
        Some(figures) => figures.get(*metric).or(metric.is_empty_on_failure().then_some(outcome.seconds)),
        None => (*metric == Metric::Count).then_some(0.0),
    }
}

/// How likely a mean so far from zero is by chance, by Student's t.
fn chance(samples: &[f64]) -> f64 {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
    match StudentsT::new(0.0, 1.0, count - 1.0) {
        Ok(_) if variance == 0.0 => f64::from(mean == 0.0),
        Ok(t) => 2.0 * t.sf(mean.abs() / (variance / count).sqrt()),
        Err(_) => 1.0,
    }
}

/// The greatest of `chances` that still counts, by Benjamini and Hochberg's rule. A table has a
/// hundred figures, so with a plain 5% some would always seem to differ.
fn greatest_chance(mut chances: Vec<f64>) -> f64 {
    chances.sort_by(f64::total_cmp);
    let step = FALSE_DISCOVERIES / chances.len() as f64;
    chances.iter().enumerate().rfind(|&(rank, &chance)| chance <= (rank + 1) as f64 * step).map_or(0.0, |last| *last.1)
}

/// Sets each seed of each side against the same seed of the first. The largest difference comes first.
pub(super) fn find(sides: &[Side]) -> Vec<Difference> {
    let (first, mut chances, mut candidates) = (&sides[0].outcomes, Vec::new(), Vec::new());
    let is_tested = first.len() > 1;
    let [least_share, times_noticed] =
        if is_tested { [LEAST_SHARE, 1.0] } else { [LEAST_SHARE_ON_ONE_SEED, LEAST_NOTICED_ON_ONE_SEED] };
    for figure in figures(sides) {
        let least = figure.metric.least_noticed();
        // Ratios, because one crash can make a figure ten times as large.
        let size = |[old, new]: [f64; 2]| ((new + least) / (old + least)).ln();
        for (side, other) in sides.iter().enumerate().skip(1) {
            let both = |(old, new)| Some([value(old, &figure)?, value(new, &figure)?]);
            let pairs: Vec<_> = first.iter().zip(&other.outcomes).filter_map(both).collect();
            if pairs.iter().all(|[old, new]| old == new) {
                continue;
            }
            let [old, new] = [0, 1].map(|end| pairs.iter().map(|pair| pair[end]).sum::<f64>() / pairs.len() as f64);
            let chance = if is_tested { chance(&pairs.into_iter().map(size).collect::<Vec<_>>()) } else { 0.0 };
            chances.push(chance);
            if (new - old).abs() >= (times_noticed * least).max(least_share * old.max(new)) {
                candidates.push((chance, Difference { figure: figure.clone(), side, size: size([old, new]) }));
            }
        }
    }
    let limit = greatest_chance(chances);
    let mut found: Vec<_> = candidates.into_iter().filter(|found| found.0 <= limit).map(|found| found.1).collect();
    found.sort_by(|a, b| b.size.abs().total_cmp(&a.size.abs()));
    found
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_chance_is_that_of_the_tables() {
        // t = 2.776 with four degrees of freedom is the 5% point.
        let samples = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|sample| sample + 2.776 * 0.5f64.sqrt());
        assert!((chance(&samples) - 0.05).abs() < 1e-4);
        assert_eq!([chance(&[3.0, 3.0]), chance(&[0.0, 0.0]), chance(&[3.0])], [0.0, 1.0, 1.0]);
    }

    #[test]
    fn a_hundred_figures_of_noise_seldom_show_a_difference_and_a_real_one_shows_among_them() {
        let mut rng = crate::drivers::random_stream(1, "noise", 0);
        let mut figure =
            |shift: f64| chance(&[(); 5].map(|()| shift + (0..12).map(|_| rng.random::<f64>() - 0.5).sum::<f64>()));
        let false_alarms = (0..200).filter(|_| greatest_chance((0..100).map(|_| figure(0.0)).collect()) > 0.0).count();
        assert!(false_alarms <= 20, "{false_alarms} of 200");
        let real = figure(20.0);
        assert!(real <= greatest_chance((0..100).map(|_| figure(0.0)).chain([real]).collect()));
    }
}
