//! `jaywalk check`, `levels`, `new` and `schema`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{Done, Failure, print, print_json, print_table};
use crate::{
    keys::Severity,
    level::{Level, Source, TEMPLATE, empty_level, json_schema, level_for_map, reference_page, write_copy},
    map::is_map_file,
};

#[derive(Args)]
pub(super) struct Check {
    /// Level files, or names of bundled levels
    #[arg(required = true, value_name = "LEVEL")]
    levels: Vec<String>,
    /// Check with a level key changed (repeatable)
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Print the faults as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Done {
        let (mut errors, mut listed) = (0, Vec::new());
        for name in &self.levels {
            let level = Source::open(name).and_then(|source| Level::new(Source { sets: self.sets.clone(), ..source }));
            let report = level.map_or_else(|report| report, |level| level.warnings);
            errors += if self.deny_warnings { report.faults.len() } else { report.count(Severity::Error) };
            if self.json {
                listed.extend(report.faults.iter().take(1000).map(|fault| {
                    let (file, line, column) = fault.span.as_ref().map_or((name.as_str(), 0, 0), |span| report.position(span));
                    json!({"file": file, "line": line, "column": column, "severity": fault.severity.to_string(), "message": fault.message})
                }));
                continue;
            }
            super::output::show_faults(&report);
            let count = |severity| match report.count(severity) {
                1 => format!("1 {severity}"),
                count => format!("{count} {severity}s"),
            };
            print(if report.faults.is_empty() {
                format!("{name}: ok")
            } else {
                format!("{name}: {}, {}", count(Severity::Error), count(Severity::Warning))
            })?;
        }
        if self.json {
            print_json(&json!({"faults": listed}))?;
        }
        if errors == 0 { Ok(()) } else { Err(Failure::explained()) }
    }
}

#[derive(Args)]
pub(super) struct Levels {
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
}

impl Levels {
    pub fn run(self) -> Done {
        let levels = crate::level::catalogue();
        if self.json {
            return print_json(
                &levels
                    .map(|(name, header)| json!({"name": name, "title": header.name, "about": header.about}))
                    .collect::<Vec<_>>(),
            );
        }
        print_table(
            vec!["level".into(), "what it is".into()],
            levels.map(|(name, header)| vec![name.into(), header.about]),
            2,
        )
    }
}

#[derive(Args)]
pub(super) struct New {
    /// The file to write. One that is there already is left alone
    file: PathBuf,
    /// Copy this level, or start one for this Tiled or MovingAI map, rather than a small commented town
    #[arg(long, value_name = "LEVEL|MAP")]
    from: Option<String>,
    /// Start from bare grass, to paint in the window
    #[arg(long, conflicts_with = "from")]
    empty: bool,
}

impl New {
    pub fn run(self) -> Done {
        let level = match self.from.as_deref() {
            Some(map) if is_map_file(map.as_ref()) => level_for_map(&self.file, map.as_ref()),
            Some(level) => Level::load(level),
            None if self.empty => empty_level(&self.file),
            None => Level::parse(TEMPLATE),
        }?;
        write_copy(&level, &[], &self.file)?;
        let next = match (level.is_blank(), &level.chart.tiled) {
            (true, Some(_)) => "Say what is road and what is building",
            (true, None) => "Paint it",
            (false, _) => "Open it",
        };
        print(format_args!("Wrote {0}. {next} with: jaywalk play {0}", self.file.display()))
    }
}

#[derive(Args)]
pub(super) struct Schema {
    /// Print the reference page of all keys instead
    #[arg(long)]
    markdown: bool,
}

impl Schema {
    pub fn run(self) -> Done {
        if self.markdown { print(reference_page().trim_end()) } else { print_json(&json_schema()) }
    }
}
