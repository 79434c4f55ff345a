//! `jaywalk compare`.

use std::{cmp::Ordering, path::PathBuf};

use clap::Args;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::{
    destination::claim,
    figures::{over_seeds, seeds_in_words},
    options::{Trial, check_replay, mode, seed_count},
    output::{Done, Failure, Progress, print, print_json, print_table},
};
use crate::{
    lab::{
        Experiment,
        compare::{Comparison, Difference, Row, Variant},
        report,
    },
    level::Level,
    motion::Mode,
};

/// Enough to tell a large difference from chance.
const USUAL_SEEDS: u64 = 5;

#[derive(Args)]
#[command(mut_arg("mode", |mode| mode.help("Move every body in this mode, but for what is compared. Among modes, it comes first")))]
pub(super) struct Compare {
    #[command(flatten)]
    trial: Trial,
    /// A second level, to compare with the first in place of the modes
    other: Option<String>,
    /// Compare with the level that has this change too, in place of the modes (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    against: Vec<String>,
    /// Change the mode of only this profile, crowd, or the player (repeatable)
    #[arg(long = "group", value_name = "NAME", conflicts_with_all = ["other", "against"])]
    groups: Vec<String>,
    /// The modes to compare, such as force,kinematic [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true, value_parser = mode(), conflicts_with_all = ["other", "against"])]
    modes: Vec<Mode>,
    /// Seeds over which a difference must hold [default: 5, or 1 with --seed, --replay or --json]
    #[arg(long, value_name = "N", value_parser = seed_count())]
    seeds: Option<u64>,
    /// Also print the figures that do not differ
    #[arg(long)]
    all: bool,
    /// Write a page with the answer, the runs moving side by side, and every figure
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Compare {
    pub fn run(self) -> Done {
        let mut experiment = self.trial.experiment()?;
        let other = self.other.as_deref().map(|name| self.trial.other_level(name, &experiment)).transpose()?;
        let other_files: Vec<_> = other.iter().flat_map(|level| level.source.paths()).collect();
        let variants = self.variants(&experiment, other)?;
        let inputs = self.trial.inputs(&experiment).into_iter().chain(other_files).collect::<Vec<_>>();
        let [page] = claim([("--report", &self.report)], &inputs)?;
        check_replay(&mut experiment, false);
        let is_one_run = self.trial.changes.seed.is_some() || experiment.replay.is_some() || self.trial.json;
        let seeds = self.seeds.unwrap_or(if is_one_run { 1 } else { USUAL_SEEDS });
        let steps: u64 = variants.iter().map(|variant| variant.experiment.steps()).sum();
        let progress = Progress::new(seeds * steps, "steps");
        let comparison = Comparison::run(variants, seeds, page.is_some(), |step| progress.tick(step))?;
        drop(progress);
        if self.trial.json {
            print_json(&self.as_json(&comparison))?;
        } else {
            print_answer(&comparison, self.held())?;
            self.print_figures(&comparison)?;
        }
        page.map_or(Ok(()), |to| to.write_page(report::of_comparison(&comparison, self.held())))
    }

    fn is_of_modes(&self) -> bool {
        self.other.is_none() && self.against.is_empty()
    }

    fn variants(&self, base: &Experiment, other: Option<Level>) -> Result<Vec<Variant>, Failure> {
        if !self.is_of_modes() {
            return Ok(Variant::pair(base, other, &self.against)?);
        }
        let wanted = if self.modes.is_empty() { Mode::VARIANTS } else { &self.modes };
        let mut modes =
            Vec::from_iter(self.trial.changes.mode.filter(|_| self.groups.is_empty() || self.modes.is_empty()));
        for mode in wanted {
            modes.extend((!modes.contains(mode)).then_some(mode));
        }
        if modes.len() < 2 {
            return Err(String::from("--modes needs at least two modes, such as force,kinematic").into());
        }
        Ok(Variant::in_modes(base, &modes, &self.groups)?)
    }

    /// What becomes of the bodies whose mode is not compared.
    fn held(&self) -> Option<String> {
        let rest = self.trial.changes.mode.map_or("as the level has them".into(), |mode| format!("in {mode} mode"));
        (!self.groups.is_empty())
            .then(|| format!("only the mode of {} changes, with the rest {rest}", self.groups.join(", ")))
    }

    fn as_json(&self, comparison: &Comparison) -> Value {
        let sides = &comparison.sides;
        let runs = sides.iter().map(|side| (side.variant.name.clone(), over_seeds(&side.outcomes[0], &side.summary)));
        let difference = |Difference { figure, side, .. }: &Difference| {
            let [from, to] = [0, *side].map(|side| figure.of(&sides[side].summary).map(|found| found.mean));
            json!({"figure": figure.to_string(), "in": sides[*side].variant.name, "from": from, "to": to})
        };
        json!({
            if self.is_of_modes() { "modes" } else { "variants" }: runs.collect::<Map<_, _>>(),
            "differences": comparison.differences.iter().map(difference).collect::<Vec<_>>(),
        })
    }

    fn print_figures(&self, comparison: &Comparison) -> Done {
        let (shown, folded): (Vec<_>, Vec<_>) =
            comparison.rows().into_iter().partition(|row| self.all || row.differs());
        let line = |(index, Row { figure, cells }): (usize, &Row)| {
            let cells = cells.iter().map(|(value, mark)| match mark {
                Some(Ordering::Greater) => format!("▲ {value}"),
                Some(_) => format!("▼ {value}"),
                None => value.clone(),
            });
            let group = if index == 0 { figure.group.clone() } else { String::new() };
            [group, figure.metric.label()].into_iter().chain(cells).collect()
        };
        let groups = shown.chunk_by(|a, b| a.figure.group == b.figure.group);
        let costs = ["all".into(), "cost of a step (µs)".into()].into_iter().chain(comparison.step_costs()).collect();
        let names = comparison.sides.iter().map(|side| side.variant.name.clone());
        let header = ["group".into(), "figure".into()].into_iter().chain(names).collect();
        print_table(header, groups.flat_map(|rows| rows.iter().enumerate().map(line)).chain([costs]), 2)?;
        let rest =
            if folded.is_empty() { String::new() } else { format!(" --all adds the other {} figures.", folded.len()) };
        print(format_args!("▲ and ▼: higher and lower than {}.{rest}", comparison.sides[0].variant.name))
    }
}

fn print_answer(comparison: &Comparison, held: Option<String>) -> Done {
    let Experiment { level, seed, seconds, .. } = &comparison.sides[0].variant.experiment;
    let (seeds, held) = (seeds_in_words(*seed, comparison.seeds() as u64), held.map(|held| format!("; {held}")));
    print(format_args!("{}: {seconds:.1} s, {seeds}{}\n", level.name(), held.unwrap_or_default()))?;
    let variants = || comparison.sides.iter().map(|side| &side.variant);
    let width = variants().map(|variant| variant.name.chars().count()).max().unwrap_or(0);
    variants().try_for_each(|Variant { name, about, .. }| print(format_args!("  {name:width$}  {about}")))?;
    print(format_args!("\n{}", comparison.lead()))?;
    for (number, finding) in (1..).zip(comparison.findings()) {
        print(format_args!("  {number}. {}\n     {}", finding.claim, finding.evidence))?;
    }
    print(comparison.closing())
}
