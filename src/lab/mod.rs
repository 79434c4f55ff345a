//! Measuring: metrics, traces, comparisons, sweeps, searches and reports.

mod meter;
mod metric;
mod moments;
mod run;
mod tally;

#[cfg(feature = "cli")]
pub mod balance;
#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
pub mod compare;
#[cfg(feature = "cli")]
mod differences;
#[cfg(feature = "cli")]
mod findings;
#[cfg(feature = "cli")]
mod footage;
#[cfg(feature = "cli")]
pub mod report;
#[cfg(feature = "cli")]
mod stats;
#[cfg(feature = "cli")]
pub mod sweep;
#[cfg(feature = "cli")]
mod trace;
mod track;
#[cfg(feature = "cli")]
pub mod tune;
#[cfg(feature = "cli")]
mod variant;

#[cfg(feature = "cli")]
pub use footage::Footage;
pub use meter::Meter;
pub use metric::{Figures, Metric};
pub use moments::{Moment, Standing};
pub use run::{Experiment, Outcome};
#[cfg(feature = "cli")]
pub use stats::{Estimate, Figure, Summary};
#[cfg(feature = "cli")]
pub use trace::Trace;
