//! Every body's state as CSV.

use std::{borrow::Cow, io::Write};

use glam::Vec2;

use crate::{motion::Mode, sim::Sim};

const COLUMNS: [&str; 14] = [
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
        let (clock, time) = (sim.clock(), sim.time());
        let mut row = |id: u32,
                       kind: &str,
                       profile: &str,
                       [place, facing, velocity, force]: [Vec2; 4],
                       state: &str,
                       waits_for: Option<u32>| {
            let numbers = [place.x, place.y, facing.to_angle(), velocity.x, velocity.y, force.x, force.y];
            self.0.serialize((clock.step, time, id, kind, as_text(profile), numbers, state, waits_for))
        };
        for (id, body) in (0..).zip(sim.bodies()) {
            let vectors = [body.position(), body.chassis.shape.axis, body.chassis.velocity, body.effort.force];
            row(id, body.role.into(), &sim.profiles()[body.profile].0, vectors, body.state.into(), body.waits_for)?;
        }
        for walker in sim.crowd().walkers() {
            let group = sim.crowd().group_of(walker);
            let force = if group.mode == Mode::Force { walker.force(group, clock.dt) } else { Vec2::ZERO };
            row(
                walker.id,
                group.kind,
                &group.name,
                [walker.position, walker.velocity, walker.velocity, force],
                walker.state.into(),
                None,
            )?;
        }
        Ok(())
    }

    /// Writes out what is still buffered.
    pub fn finish(mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}
