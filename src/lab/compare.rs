//! The same run in each mode.

use glam::Vec2;
use strum::VariantArray;

use super::{Experiment, Metric, Outcome, Summary, batch};
use crate::{keys::Report, motion::Mode, round::Round, sim::Event};

/// The most bodies whose paths are kept, the most points of each, and the most crashes.
const MOST_PATHS: usize = 40;
const MOST_POINTS: u64 = 900;
const MOST_CRASHES: usize = 3000;

/// What happened in one run, thinned out for drawing.
#[derive(Clone, Debug, Default)]
pub struct Footage {
    /// The id, profile or crowd, and path of some bodies.
    pub paths: Vec<(u32, String, Vec<Vec2>)>,
    /// Seconds, m/s and newtons of the first of them.
    pub readings: Vec<[f64; 3]>,
    /// The place and closing speed of contacts.
    pub crashes: Vec<(Vec2, f32)>,
}

impl Footage {
    fn watch(&mut self, round: &Round, every: u64) {
        let sim = round.sim();
        if round.steps() == 0 {
            let stride = sim.inspect_all().count().div_ceil(MOST_PATHS).max(1);
            self.paths =
                sim.inspect_all().step_by(stride).map(|body| (body.id, body.name.to_owned(), Vec::new())).collect();
        }
        let contacts = sim.events().iter().filter_map(|event| {
            if let Event::Contact(contact) = event { Some((contact.place, contact.speed)) } else { None }
        });
        self.crashes.extend(contacts.take(MOST_CRASHES - self.crashes.len()));
        if round.steps().is_multiple_of(every) {
            self.paths.iter_mut().for_each(|(id, _, path)| path.extend(sim.inspect(*id).map(|body| body.shape.centre)));
            let first = self.paths.first().and_then(|path| sim.inspect(path.0));
            self.readings
                .extend(first.map(|body| [sim.time(), body.velocity.length().into(), body.force.length().into()]));
        }
    }
}

/// One mode's side of a comparison.
#[derive(Clone, Debug)]
pub struct Side {
    /// The mode.
    pub mode: Mode,
    /// The run on the first seed.
    pub first: Outcome,
    /// What it looked like.
    pub footage: Footage,
    /// The figures over all seeds.
    pub summary: Summary,
}

/// Runs `experiment` in every mode, on its seed and the `seeds - 1` after it. `tick` is told of each step.
pub fn compare(experiment: &Experiment, seeds: u64, tick: impl Fn(u64) + Sync) -> Result<Vec<Side>, Report> {
    let every = experiment.steps().div_ceil(MOST_POINTS).max(1);
    let in_mode = |&mode: &Mode| {
        let level = experiment.level.revised(experiment.level.source.clone().in_mode(mode))?;
        Ok(Experiment { level: level.into(), ..experiment.clone() })
    };
    let (modes, seeds) = (Mode::VARIANTS.iter().map(in_mode).collect::<Result<Vec<_>, Report>>()?, seeds.max(1));
    let run = |job: u64| {
        let (mut footage, index) = (Footage::default(), job % seeds);
        let outcome = modes[(job / seeds) as usize].with_seed(experiment.seed.wrapping_add(index)).run(|round| {
            tick(round.steps());
            if index == 0 {
                footage.watch(round, every);
            }
            Ok(())
        });
        outcome.map(|outcome| (outcome, footage))
    };
    let mut runs = batch::map_all(modes.len() as u64 * seeds, run).map_err(Report::of)?.into_iter();
    let side = |&mode: &Mode| {
        let (mut outcomes, mut footages): (Vec<_>, Vec<_>) = runs.by_ref().take(seeds as usize).unzip();
        Side { mode, summary: Summary::of(&outcomes), first: outcomes.swap_remove(0), footage: footages.swap_remove(0) }
    };
    Ok(Mode::VARIANTS.iter().map(side).collect())
}

/// The header and rows of the table that sets the modes side by side.
pub fn table(sides: &[Side]) -> (Vec<String>, Vec<Vec<String>>) {
    let row = |group: &str, label: String, cell: &dyn Fn(&Side) -> String| {
        [group.to_owned(), label].into_iter().chain(sides.iter().map(cell)).collect()
    };
    let groups: indexmap::IndexSet<_> = sides.iter().flat_map(|side| side.summary.groups.keys()).collect();
    let mut rows = Vec::new();
    for group in groups {
        let metrics = Metric::VARIANTS
            .iter()
            .filter(|&&metric| sides.iter().any(|side| side.summary.get(group, metric).is_some()));
        for (index, &metric) in metrics.enumerate() {
            rows.push(row(if index == 0 { group } else { "" }, metric.label(), &|side| {
                side.summary.cell(group, metric)
            }));
        }
    }
    rows.push(row("all", "cost of a step (µs)".into(), &|side| {
        side.summary.step_cost.map(|cost| cost.to_string()).unwrap_or_default()
    }));
    (row("group", "figure".into(), &|side| side.mode.to_string()), rows)
}
