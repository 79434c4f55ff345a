//! A comparison's differences, in sentences.

use indexmap::{IndexMap, IndexSet};

use super::{
    Estimate, Figure, Metric,
    compare::{Comparison, Difference, Side, Variant, figures},
    variant::listed,
};

/// The most findings that are put into words, and the most groups named in one.
const MOST_FINDINGS: usize = 6;
const MOST_GROUPS: usize = 5;
/// The figures of which it is worth saying that they do not differ.
const OF_INTEREST: [Metric; 6] =
    [Metric::MeanSpeed, Metric::LapTime, Metric::TimeToArrive, Metric::Contacts, Metric::Overlap, Metric::RmsJerk];

/// One way in which the sides differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// A short sentence in plain words.
    pub claim: String,
    /// The figures behind it.
    pub evidence: String,
    /// The figure that shows it best.
    pub figure: Figure,
}

/// What it means that a figure is higher, and that it is lower. Figures that tell one story share their words.
fn meaning(metric: Metric) -> [&'static str; 2] {
    use Metric::*;
    match metric {
        Count => ["There are more bodies", "There are fewer bodies"],
        MeanSpeed => ["Bodies go faster", "Bodies go slower"],
        CornerSpeed => ["Cars corner faster", "Cars corner slower"],
        RmsAcceleration | RmsJerk => ["Motion is jerkier", "Motion is smoother"],
        PeakAcceleration | PeakJerk => ["The worst jolt is harder", "The worst jolt is softer"],
        LaneDistance => ["Cars stray further from their lane", "Cars keep closer to their lane"],
        LapTime => ["Laps take longer", "Laps are quicker"],
        Overshoot => ["Bodies run further past their stop", "Bodies stop more exactly"],
        Arrived => ["More bodies arrive", "Fewer bodies arrive"],
        TimeToArrive => ["Bodies arrive later", "Bodies arrive sooner"],
        TimeToSettle => ["Bodies take longer to come to rest", "Bodies come to rest sooner"],
        Shake => ["Bodies shake more at their stop", "Bodies stand stiller at their stop"],
        Overlap => ["Bodies sink deeper into things", "Bodies sink less into things"],
        Contacts => ["There are more contacts", "There are fewer contacts"],
        PlayerHits => ["The player is hit more often", "The player is hit less often"],
        TimeStalled | LongestStall => ["Bodies are held up for longer", "Bodies are held up less"],
        TimeAtJunctions => ["Cars wait longer at junctions", "Cars wait less at junctions"],
        RedLightsRun => ["More red lights are run", "Fewer red lights are run"],
        Overtakes => ["Cars overtake more", "Cars overtake less"],
    }
}

fn story(found: &Difference) -> &'static str {
    meaning(found.figure.metric)[usize::from(found.size < 0.0)]
}

/// "40% more", or "12 times as much". A ratio to next to nothing says nothing.
fn ratio_in_words(old: f64, new: f64, least: f64) -> Option<String> {
    (old >= least && new > 0.0).then(|| match new / old {
        ratio if ratio >= 10.0 => format!("{ratio:.0} times as much"),
        ratio if ratio >= 2.0 => format!("{ratio:.1} times as much"),
        ratio if ratio >= 1.0 => format!("{:.0}% more", 100.0 * (ratio - 1.0)),
        ratio => format!("{:.0}% less", (100.0 * (1.0 - ratio)).min(99.0)),
    })
}

impl Comparison {
    /// The largest differences that hold, largest first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut stories: IndexMap<_, IndexMap<_, Vec<_>>> = IndexMap::new();
        // One crash sets a peak, so peaks are told of only where they are all there is to say about smoothness.
        let is_about = |metrics: [Metric; 2], found: &Difference| metrics.contains(&found.figure.metric);
        let tells_peaks =
            !self.differences.iter().any(|found| is_about([Metric::RmsAcceleration, Metric::RmsJerk], found));
        let is_told =
            |found: &&Difference| tells_peaks || !is_about([Metric::PeakAcceleration, Metric::PeakJerk], found);
        for found in self.differences.iter().filter(is_told) {
            stories.entry(story(found)).or_default().entry(&found.figure).or_default().push(found);
        }
        // A story is told by the figure that differs on most sides, and of those by the largest.
        stories.values_mut().for_each(|figures| figures.sort_by(|_, a, _, b| b.len().cmp(&a.len())));
        stories.sort_by(|_, a, _, b| b[0][0].size.abs().total_cmp(&a[0][0].size.abs()));
        stories.values().take(MOST_FINDINGS).map(|figures| self.tell(figures)).collect()
    }

    fn tell(&self, figures: &IndexMap<&Figure, Vec<&Difference>>) -> Finding {
        let (largest, mut sides) = (figures[0][0], figures[0].iter().map(|found| found.side).collect::<Vec<_>>());
        sides.sort_unstable();
        let (figure @ Figure { group, metric }, phrase) = (&largest.figure, |sides: &[usize]| self.phrase(sides));
        let mean = |side: usize| figure.of(&self.sides[side].summary).map(|found| found.mean);
        let shown = |side: usize| match mean(side) {
            Some(mean) => format!("{} {}", Estimate { mean, margin: None }, metric.definition().0).trim_end().into(),
            None => if metric.is_empty_on_failure() { "over the length of the run" } else { "0" }.to_owned(),
        };
        let values: IndexSet<_> = sides.iter().map(|&side| shown(side)).collect();
        let ratio =
            mean(0).zip(mean(largest.side)).and_then(|(old, new)| ratio_in_words(old, new, metric.least_noticed()));
        let ratio =
            ratio.map_or(String::new(), |ratio| format!(": {}{ratio}", if values.len() > 1 { "up to " } else { "" }));
        let mut evidence =
            format!("For {group}, {metric} is {}, against {} {}{ratio}.", listed(values), shown(0), phrase(&[0]));
        let others = self.other_groups(figures, &sides);
        if !others.is_empty() {
            evidence += &format!(" Likewise for {}.", listed(others));
        }
        let is_contrary = |other: &Difference| {
            sides.contains(&other.side)
                && meaning(other.figure.metric) == meaning(*metric)
                && story(other) != story(largest)
        };
        let told: IndexSet<_> = figures.keys().map(|figure| &figure.group).collect();
        let measured = super::compare::figures(&self.sides).filter(|other| other.metric == *metric).count();
        // It is said of all bodies only if it holds for most groups, and the opposite for none.
        let is_general = 2 * told.len() > measured && !self.differences.iter().any(is_contrary);
        let whose = if is_general { String::new() } else { format!(", for {group}") };
        Finding { claim: format!("{} {}{whose}.", story(largest), phrase(&sides)), evidence, figure: figure.clone() }
    }

    /// The groups besides the first of which a story is true, each with its sides unless those are the `usual` ones.
    fn other_groups(&self, figures: &IndexMap<&Figure, Vec<&Difference>>, usual: &[usize]) -> Vec<String> {
        let mut groups: IndexMap<_, std::collections::BTreeSet<_>> = IndexMap::new();
        for found in figures.values().flatten() {
            groups.entry(&found.figure.group).or_default().insert(found.side);
        }
        let named = groups.iter().skip(1).take(MOST_GROUPS).map(|(group, sides)| match sides.iter().eq(usual) {
            true => group.to_string(),
            false => format!("{group} ({})", listed(sides.iter().map(|&side| &self.sides[side].variant.name))),
        });
        let rest = groups.len().saturating_sub(MOST_GROUPS + 1);
        named.chain((rest > 0).then(|| format!("{rest} more"))).collect()
    }

    fn phrase(&self, sides: &[usize]) -> String {
        Variant::phrase(&sides.iter().map(|&side| &self.sides[side].variant).collect::<Vec<_>>())
    }

    /// What the findings rest on, or why there are none.
    pub fn lead(&self) -> String {
        let is_same = self.sides.iter().all(|side| side.summary.groups == self.sides[0].summary.groups);
        match (self.seeds(), self.differences.is_empty()) {
            _ if self.sides.iter().all(|side| side.summary.groups.is_empty()) => {
                "No body appears in this time, so there is nothing to compare.".into()
            }
            _ if is_same => "Every figure is exactly the same.".into(),
            (1, true) => {
                "No figure differs by much on this one seed. More --seeds can show smaller differences.".into()
            }
            (1, false) => "What differs on this one seed, largest first. More --seeds rule out chance.".into(),
            (seeds, true) => format!("No difference holds over {seeds} seeds. More --seeds can show smaller ones."),
            (seeds, false) => format!("What differs over {seeds} seeds, largest first."),
        }
    }

    /// What is left to say: what does not differ, and what a step costs.
    pub fn closing(&self) -> String {
        let cost = |(index, side): (usize, &Side)| {
            Some(format!("{} µs {}", Estimate { margin: None, ..side.summary.step_cost? }, self.phrase(&[index])))
        };
        let costs = listed(self.sides.iter().enumerate().filter_map(cost));
        format!("{}A step took {costs}.", self.what_is_alike().unwrap_or_default())
    }

    /// Which of the figures that are most asked about show no difference in any group.
    fn what_is_alike(&self) -> Option<String> {
        let measured: Vec<_> = figures(&self.sides).map(|figure| figure.metric).collect();
        let is_alike = |metric: &Metric| {
            measured.contains(metric) && self.differences.iter().all(|found| found.figure.metric != *metric)
        };
        let alike = listed(OF_INTEREST.into_iter().filter(is_alike).map(|metric| metric.to_string()));
        (!alike.is_empty() && !self.differences.is_empty()).then(|| format!("No clear difference shows in {alike}. "))
    }
}
