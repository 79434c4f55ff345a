//! Results to standard output; progress and errors to standard error.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use comfy_table::{CellAlignment, Table};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::keys::Report;

/// Why a command ends with status 1.
pub(super) struct Failure(Report);

pub(super) type Done = Result<(), Failure>;

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self(report)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(Report::of(message))
    }
}

impl Failure {
    /// The command has already said what is wrong.
    pub fn explained() -> Self {
        Self(Report::default())
    }

    pub fn show(self) -> ExitCode {
        show_faults(&self.0);
        ExitCode::FAILURE
    }
}

pub(super) fn show_faults(report: &Report) {
    if !report.faults.is_empty() {
        note(format_args!("{}\n", report.render(true)));
    }
}

pub(super) fn note(text: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{text}");
}

static IS_OUTPUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// Sends results to standard error from now on, so that they do not end up in a trace or a page.
pub(super) fn leave_standard_output_free() {
    IS_OUTPUT_TAKEN.store(true, Ordering::Relaxed);
}

pub(super) fn print(text: impl Display) -> Done {
    if IS_OUTPUT_TAKEN.load(Ordering::Relaxed) {
        note(text);
        return Ok(());
    }
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the result: {error}").into()),
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Done {
    print(serde_json::to_string_pretty(value).map_err(|error| error.to_string())?)
}

/// Prints a table whose first `text_columns` are words and whose others are numbers.
pub(super) fn print_table(
    header: Vec<String>,
    rows: impl IntoIterator<Item = Vec<String>>,
    text_columns: usize,
) -> Done {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::UTF8_BORDERS_ONLY).set_header(header).add_rows(rows);
    table.column_iter_mut().skip(text_columns).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    print(table.trim_fmt())
}

/// A progress bar that shows only on a terminal, and only once the work has taken a moment.
pub(super) struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    pub fn new(total: u64, unit: &str) -> Self {
        let style =
            ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"));
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        Self { bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())), started: Instant::now() }
    }

    pub fn advance(&self, by: u64) {
        if self.bar.is_hidden() && self.started.elapsed() > Duration::from_millis(500) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(by);
    }

    /// Counts a round's step, in batches so that tiny steps are not slowed.
    pub fn tick(&self, step: u64) {
        if step % 32 == 31 {
            self.advance(32);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
