//! How a level key is declared, read and reported on.
//!
//! A module declares its keys once, with `settings!`. Checking, the schema, `--set`, the sliders
//! and the reference page all come from that declaration.

mod declare;
mod diagnostics;
mod field;
mod slips;
mod tree;

pub use declare::{Key, RESTARTING, Settings, read, read_over};
pub(crate) use declare::{range_of, settings, unraw};
pub use diagnostics::{Diagnostic, Report, Severity, Span, did_you_mean};
pub(crate) use field::choice_field;
pub use field::{Colour, Field, Heading, Kind, MAX_PLACE, Place, Size};
pub use tree::{Entry, Node, Value};
