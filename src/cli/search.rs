//! `jaywalk sweep` and `jaywalk tune`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{
    options::{Trial, seed_count},
    output::{Done, Progress, note, print, print_json, print_table, write_report},
};
use crate::{
    lab::{
        Figure, Metric, report,
        sweep::{self, Axis, combinations},
        tune::{Range, Search, Wish},
    },
    level::{replace_file, save_changes},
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
        let (experiment, wanted) = (self.trial.experiment()?, combinations(&self.axes)?.len());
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
        let listed = self.csv.map_or(Ok(()), |path| {
            replace_file(&path, |file| Ok(sweep.write_csv(file)?))
                .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
        });
        let drawn =
            self.report.map_or(Ok(()), |path| write_report(&path, report::of_sweep(&experiment, &sweep, &figures)));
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
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = seed_count())]
    seeds: u64,
    /// Put the values in the level file, if every wish is met
    #[arg(long)]
    write: bool,
}

impl Tune {
    pub fn run(self) -> Done {
        let experiment = self.trial.experiment()?;
        let source = &experiment.level.source;
        if self.write && source.path.is_none() {
            return Err(format!(
                "--write needs a level file; make one with `jaywalk new FILE --from {}`",
                source.stem()
            )
            .into());
        }
        let search =
            Search { base: &experiment, ranges: &self.ranges, wishes: &self.wishes, seeds: self.seeds, tick: &|| () };
        let progress = Progress::new(search.most_runs(), "runs at most");
        let found = Search { tick: &|| progress.advance(1), ..search }.run()?;
        drop(progress);
        let (summary, all_met) = (&found.confirmation, self.wishes.iter().all(|wish| wish.is_met(&found.confirmation)));
        if self.trial.json {
            let wishes: Vec<_> = self.wishes.iter().map(|wish| json!({"wish": wish.to_string(), "found": wish.figure.of(summary), "met": wish.is_met(summary)})).collect();
            print_json(&json!({"met": all_met, "sets": found.sets, "wishes": wishes, "seeds": summary.seeds}))?;
        } else {
            print(format_args!(
                "{}\n  {}",
                if all_met { "Found:" } else { "The nearest result:" },
                found.sets.join("\n  ")
            ))?;
            let row = |wish: &Wish| {
                vec![
                    wish.to_string(),
                    summary.cell(&wish.figure.group, wish.figure.metric),
                    if wish.is_met(summary) { "met" } else { "not met" }.into(),
                ]
            };
            print_table(
                vec!["wish".into(), format!("on {} fresh seeds", summary.seeds), String::new()],
                self.wishes.iter().map(row),
                1,
            )?;
        }
        if !all_met {
            return Err(format!(
                "no values were found in these ranges that meet every wish{}",
                if self.write { ", so nothing was written" } else { "" }
            )
            .into());
        }
        if self.write {
            save_changes(source, &found.sets)?;
            note(format_args!("Wrote {}", source.name));
        }
        Ok(())
    }
}
