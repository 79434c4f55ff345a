//! Measuring: metrics, traces, comparisons, sweeps, searches and reports.

mod meter;
mod metric;
mod run;

#[cfg(feature = "cli")]
pub mod balance;
#[cfg(feature = "cli")]
mod stats;
#[cfg(feature = "cli")]
mod trace;

pub use meter::Meter;
pub use metric::{Figures, Metric};
pub use run::{Experiment, Outcome};
#[cfg(feature = "cli")]
pub use stats::{Estimate, Summary};
#[cfg(feature = "cli")]
pub use trace::Trace;
