//! What a driver remembers from one thought to the next, whatever its task.

use rand_pcg::Pcg32;

use super::{
    Errand, Signal,
    behaviours::{Asked, Gate},
    itinerary::Itinerary,
    quarry::Hunt,
    random_stream,
    recovery::Progress,
    scene::Scene,
    tickets::Tickets,
};
use crate::{
    map::Side,
    roads::{LaneId, Light},
    steering::Sway,
};

/// What a driver has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Times round a looped route.
    pub laps: u32,
    /// Junctions entered against a red light.
    pub red_lights_run: u32,
    /// Moving cars that it has pulled out to pass.
    pub overtakes: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Mind {
    pub signal: Signal,
    pub tally: Tally,
    pub itinerary: Itinerary,
    pub tickets: Tickets,
    pub progress: Progress,
    pub hunt: Hunt,
    pub sway: Sway,
    /// For every random choice but turns.
    pub whims: Pcg32,
    /// The lane that it is turning round to take.
    pub bound_for: Option<LaneId>,
    pub indicator: Option<Side>,
    pub asked: Asked,
    /// Metres within which the rules made it stand still, at the last thought.
    pub standstill: f32,
    /// The lights that it was coming up to at the last thought.
    gate: Option<Gate>,
    /// Whether it was over their line before they turned red.
    has_crossed_in_time: bool,
}

impl Mind {
    pub fn new(seed: u64, id: u32, errand: Errand) -> Self {
        let mut whims = random_stream(seed, "whims", id);
        Self {
            signal: Signal::default(),
            tally: Tally::default(),
            itinerary: Itinerary::new(errand, random_stream(seed, "turns", id)),
            tickets: Tickets::default(),
            progress: Progress::default(),
            hunt: Hunt::default(),
            sway: Sway::new(&mut whims),
            whims,
            bound_for: None,
            indicator: None,
            asked: Asked::default(),
            standstill: f32::MAX,
            gate: None,
            has_crossed_in_time: false,
        }
    }

    /// Notes the lights ahead, and counts those behind if they were red when it crossed their line.
    pub fn note_gate(&mut self, gate: Option<Gate>, scene: &Scene<'_>) {
        let before = std::mem::replace(&mut self.gate, gate);
        if let Some(before) = before.filter(|before| gate.is_none_or(|now| now.mouth > before.mouth + 1.0)) {
            let is_past = before.mouth < scene.speed * scene.elapsed + 1.0;
            self.tally.red_lights_run += u32::from(is_past && before.light == Light::Red && !self.has_crossed_in_time);
        }
        self.has_crossed_in_time =
            gate.is_some_and(|gate| gate.hold < 0.0 && (self.has_crossed_in_time || gate.light != Light::Red));
    }

    /// Notes that it has been to the next place of its route.
    pub fn tick_off_place(&mut self) {
        self.itinerary.reached += 1;
        self.tally.laps = self.itinerary.reached / self.itinerary.errand.places.len().max(1) as u32;
    }
}
