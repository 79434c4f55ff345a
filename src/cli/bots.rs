//! `jaywalk bots`.

use std::{fmt::Display, sync::Arc};

use clap::Args;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;
use strum::VariantArray;

use super::{
    options::{Changes, seed_count},
    output::{Done, Progress, print_json, print_table},
};
use crate::{
    games::{Rules, biscuits::Nerve, slimes::Bot},
    lab::balance::{Shifts, Waves, defend, deliver},
    level::{Level, Source},
};

#[derive(Args)]
pub(super) struct Bots {
    /// A level with a [slimes] or [biscuits] table
    level: String,
    /// Rounds for each bot, on the seed and those after it
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = seed_count())]
    runs: u64,
    #[command(flatten)]
    changes: Changes,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
}

impl Bots {
    pub fn run(self) -> Done {
        let level = Arc::new(self.changes.apply(Source::open(&self.level)?)?);
        match level.rules {
            Rules::Slimes(_) => {
                let bots = self.play(&level, Bot::VARIANTS, defend, Waves::of)?;
                self.show(&bots, &["median wave", "10% to 90%", "worst", "best"], |waves| {
                    vec![
                        waves.median_wave.to_string(),
                        format!("{} to {}", waves.low_wave, waves.high_wave),
                        waves.min_wave.to_string(),
                        waves.max_wave.to_string(),
                    ]
                })
            }
            Rules::Biscuits(_) => {
                let bots = self.play(&level, Nerve::VARIANTS, deliver, |shifts| Shifts::of(&shifts))?;
                let columns = [
                    "seconds",
                    "score",
                    "deliveries",
                    "not spilled",
                    "knocked over",
                    "rounds hit",
                    "rounds stuck",
                    "scares a minute",
                ];
                self.show(&bots, &columns, |shifts| {
                    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
                    vec![
                        format!("{:.0}", shifts.mean_seconds),
                        format!("{:.0}", shifts.mean_score),
                        format!("{:.1}", shifts.deliveries),
                        percent(shifts.delivered_share),
                        format!("{:.1}", shifts.knocked_over),
                        percent(shifts.rounds_hit),
                        percent(shifts.rounds_stuck),
                        format!("{:.1}", shifts.scares_a_minute),
                    ]
                })
            }
            Rules::Sandbox => {
                Err(format!("{} is a sandbox: bots need a [slimes] or [biscuits] table", self.level).into())
            }
        }
    }

    /// Plays every round of every bot on all cores.
    fn play<B: Copy + Display + Sync, R: Send, S>(
        &self,
        level: &Arc<Level>,
        bots: &[B],
        round: fn(&Arc<Level>, B, u64) -> Result<R, String>,
        summarise: impl Fn(Vec<R>) -> S,
    ) -> Result<IndexMap<String, S>, String> {
        let (first, progress) = (self.changes.seed_for(level), Progress::new(self.runs * bots.len() as u64, "rounds"));
        let summary = |&bot: &B| {
            let rounds = (0..self.runs)
                .into_par_iter()
                .map(|run| round(level, bot, first.wrapping_add(run)).inspect(|_| progress.advance(1)));
            Ok((bot.to_string(), summarise(rounds.collect::<Result<_, String>>()?)))
        };
        bots.iter().map(summary).collect()
    }

    fn show<S: serde::Serialize>(
        &self,
        bots: &IndexMap<String, S>,
        columns: &[&str],
        cells: impl Fn(&S) -> Vec<String>,
    ) -> Done {
        if self.json {
            return print_json(&json!({"runs": self.runs, "bots": bots}));
        }
        let header = ["bot"].iter().chain(columns).map(ToString::to_string).collect();
        print_table(header, bots.iter().map(|(name, summary)| [vec![name.clone()], cells(summary)].concat()), 1)
    }
}
