//! Every body's state as CSV.

use std::{borrow::Cow, io::Write};

use crate::sim::{Inspection, Sim};

const COLUMNS: [&str; 17] = [
    "step",
    "time",
    "id",
    "kind",
    "profile",
    "x",
    "y",
    "heading",
    "vx",
    "vy",
    "force_x",
    "force_y",
    "state",
    "waits_for",
    "desired_vx",
    "desired_vy",
    "behaviour",
];

/// Writes one row for each body in each step that it is given.
pub struct Trace<W: Write>(csv::Writer<W>);

/// A user's text, kept from being run as a formula by a spreadsheet.
pub(super) fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}

impl<W: Write> Trace<W> {
    /// Writes the header.
    pub fn new(file: W) -> csv::Result<Self> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        writer.write_record(COLUMNS).map(|()| Self(writer))
    }

    /// Writes the bodies as they are now. Numbers read back exactly.
    pub fn write(&mut self, sim: &Sim) -> csv::Result<()> {
        let (step, time) = (sim.clock().step, sim.time());
        for body in sim.inspect_all() {
            let Inspection { id, kind, name, shape, velocity, force, state, waits_for, desired, behaviour, .. } = body;
            let numbers =
                [shape.centre.x, shape.centre.y, shape.axis.to_angle(), velocity.x, velocity.y, force.x, force.y];
            self.0.serialize((
                step,
                time,
                id,
                kind,
                as_text(name),
                numbers,
                <&str>::from(state),
                waits_for,
                desired.to_array(),
                <&str>::from(behaviour),
            ))?;
        }
        Ok(())
    }

    /// Writes out what is still buffered.
    pub fn finish(mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}
