//! `jaywalk sweep` and `jaywalk tune`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{
    destination::{as_io, claim},
    figures::{print_wishes, wishes_as_json},
    options::{Trial, check_replay, seed_count},
    output::{Done, Progress, note, print, print_json, print_table, show_faults},
};
use crate::{
    lab::{
        Figure, Metric, report,
        sweep::{self, Axis, combinations},
        tune::{Range, Search, USUAL_SEEDS, Wish},
    },
    level::{Source, check_writable, edited, save_changes},
};

#[derive(Args)]
pub(super) struct Sweep {
    #[command(flatten)]
    trial: Trial,
    /// A key and the values to try. Several make a grid
    #[arg(long = "vary", value_name = "KEY=A,B,C", required = true)]
    axes: Vec<Axis>,
    /// Seeds for each combination
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = seed_count())]
    seeds: u64,
    /// A figure for the table and the report (repeatable) [default: each group's speed, laps and contacts]
    #[arg(long = "show", value_name = "GROUP.METRIC")]
    figures: Vec<Figure>,
    /// Write every figure to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with curves, or heat maps for two keys
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Sweep {
    pub fn run(self) -> Done {
        let (mut experiment, wanted) = (self.trial.experiment()?, combinations(&self.axes)?.len());
        let [csv, page] = claim([("--csv", &self.csv), ("--report", &self.report)], &self.trial.inputs(&experiment))?;
        check_replay(&mut experiment, false);
        let stop = super::interruption()?;
        let progress = Progress::new(wanted as u64 * self.seeds, "runs");
        let sweep = sweep::Sweep::run(&experiment, self.axes, self.seeds, &stop, || progress.advance(1))?;
        drop(progress);
        let stopped = || format!("stopped after {} of {wanted} rows", sweep.rows.len());
        let last = sweep.rows.last().ok_or_else(stopped)?;
        let figures = if self.figures.is_empty() {
            sweep.figures(&[Metric::MeanSpeed, Metric::LapTime, Metric::Contacts])
        } else {
            self.figures
        };
        // Whatever else fails, what has been worked out is shown and written.
        let shown = if self.trial.json {
            print_json(
                &json!({"keys": sweep.axes.iter().map(|axis| &axis.key).collect::<Vec<_>>(), "rows": sweep.rows}),
            )
        } else {
            let (header, rows) = sweep.table(&figures);
            print_table(header, rows, sweep.axes.len())
        };
        sweep.warnings.iter().take(20).for_each(|warning| note(format_args!("warning: in some rows, {warning}")));
        sweep
            .idle_keys()
            .for_each(|key| note(format_args!("warning: `{key}` has no effect: all its values give the same figures")));
        for figure in figures.iter().filter(|figure| !self.trial.json && figure.check(&last.summary).is_ok()) {
            sweep.why_empty(figure).into_iter().for_each(|why| note(format_args!("note: {figure}. {why}")));
        }
        let listed = csv.map_or(Ok(()), |to| Ok(to.write(|file| sweep.write_csv(file).map_err(as_io)).map(drop)?));
        let drawn = page.map_or(Ok(()), |to| to.write_page(report::of_sweep(&experiment, &sweep, &figures)));
        shown.and(listed).and(drawn)?;
        figures
            .iter()
            .filter(|figure| sweep.rows.iter().all(|row| figure.of(&row.summary).is_none()))
            .try_for_each(|figure| figure.check(&last.summary))?;
        if sweep.rows.len() < wanted { Err(stopped().into()) } else { Ok(()) }
    }
}

#[derive(Args)]
pub(super) struct Tune {
    #[command(flatten)]
    trial: Trial,
    /// A key and the range in which to search (repeatable)
    #[arg(long = "vary", value_name = "KEY=LOW..HIGH", required = true)]
    ranges: Vec<Range>,
    /// What a figure should be: safe.mean_speed=6, or with <= or >= (repeatable)
    #[arg(long = "want", value_name = "GROUP.METRIC=VALUE", required = true)]
    wishes: Vec<Wish>,
    /// Seeds for each try. The result is confirmed on twice as many fresh ones
    #[arg(long, value_name = "N", default_value_t = USUAL_SEEDS, value_parser = seed_count())]
    seeds: u64,
    /// Put the values, and those of --set, in the level file, if every wish is met
    #[arg(long)]
    write: bool,
}

impl Tune {
    pub fn run(self) -> Done {
        let mut experiment = self.trial.experiment()?;
        if self.write {
            check_can_write(&experiment.level.source)?;
        }
        check_replay(&mut experiment, false);
        let source = &experiment.level.source;
        let search =
            Search { base: &experiment, ranges: &self.ranges, wishes: &self.wishes, seeds: self.seeds, tick: &|| () };
        let progress = Progress::new(search.most_runs(), "runs at most");
        let found = Search { tick: &|| progress.advance(1), ..search }.run()?;
        drop(progress);
        let (summary, all_met) = (&found.confirmation, self.wishes.iter().all(|wish| wish.is_met(&found.confirmation)));
        if self.trial.json {
            let wishes = wishes_as_json(&self.wishes, summary);
            print_json(&json!({"met": all_met, "sets": found.sets, "wishes": wishes, "seeds": summary.seeds}))?;
        } else {
            print(format_args!(
                "{}\n  {}",
                if all_met { "Found:" } else { "The nearest result:" },
                found.sets.join("\n  ")
            ))?;
            print_wishes(&self.wishes, summary, format!("on {} fresh seeds", summary.seeds))?;
        }
        show_faults(&found.warnings);
        if !all_met {
            return Err(format!(
                "no values were found in these ranges that meet every wish{}",
                if self.write { ", so nothing was written" } else { "" }
            )
            .into());
        }
        if self.write {
            // The wishes were met with every one of these in force.
            let sets = [source.sets.clone(), found.sets].concat();
            save_changes(source, &sets)?;
            note(format_args!("Wrote {} into {}", sets.join(", "), source.name));
        }
        Ok(())
    }
}

/// Whether the level's file can be made to run as `source` does.
fn check_can_write(source: &Source) -> Result<(), String> {
    let path = source.path.as_ref().ok_or_else(|| {
        format!("--write needs a level file; make one with `jaywalk new FILE --from {}`", source.stem())
    })?;
    if let Some(mode) = source.mode {
        return Err(format!("--write cannot put --mode into the level; use --set mode={mode}"));
    }
    check_writable(path).map_err(|error| format!("cannot write {}: {error}", source.name))?;
    edited(&source.text, &source.sets).map(drop)
}
