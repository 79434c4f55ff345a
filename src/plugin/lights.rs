//! Traffic lights that the game can read and switch.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Streets, outlines::facing};
use crate::roads::{JunctionId, Light, LightSettings, Lights, RoadId};

/// Lights follow the clock, so a held phase is one that lasts this many seconds: eleven days.
const HELD_FOR: f32 = 1e6;

/// The signal at the end of one road. Its entity stands at the kerb, and faces as the traffic does.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
pub struct TrafficLight {
    /// What it shows. It counts as changed only when this does. Switch it with [`Streets::switch_lights`].
    pub shows: Light,
    road: usize,
}

/// Who has green at a junction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Each in turn, as the level says. A junction to which that gives no lights has none.
    Timed,
    /// East and west.
    EastWest,
    /// North and south.
    NorthSouth,
    /// Nobody.
    AllRed,
}

/// A level's lights, and those that the game holds.
#[derive(Clone, Default)]
pub(super) struct Switchboard {
    pub shown: Arc<Lights>,
    pub timed: Arc<Lights>,
    held: Vec<(JunctionId, LightSettings)>,
}

impl Switchboard {
    pub fn new(timed: Arc<Lights>) -> Self {
        Self { shown: timed.clone(), timed, held: Vec::new() }
    }
}

impl Streets {
    /// One for each road that ends at lights, to spawn. A level that is spawned has them already.
    pub fn traffic_lights(&self) -> Vec<(TrafficLight, Transform)> {
        let streets = &self.town.streets;
        let light = |id: RoadId| {
            let (shows, road) = (self.light_of(id)?, streets.road(id));
            let end = road.lanes[0].end();
            let kerb = end.aside(self.town.rules.drive_on.sign() * road.lane_width / 2.0);
            Some((TrafficLight { shows, road: id.index() }, facing(kerb * self.scale, end.direction)))
        };
        streets.graph().node_indices().filter_map(light).collect()
    }

    /// Switches the junction at a pixel position at once, with no amber, and keeps it so. Says whether there is one.
    pub fn switch_lights(&mut self, position: Vec2, phase: Phase) -> bool {
        /// Seconds for which a held phase has already run, so that rounding does not put its start in the future.
        const LEAD: f32 = 1.0;
        let Some(junction) = self.junction_at(position / self.scale) else { return false };
        let start = self.clock.time() as f32 - LEAD;
        let held = |green, all_red, offset| Some(LightSettings { green, amber: 0.0, all_red, offset, ..default() });
        let timing = match phase {
            Phase::Timed => None,
            Phase::EastWest => held(HELD_FOR, 0.0, start),
            Phase::NorthSouth => held(HELD_FOR, 0.0, start - HELD_FOR),
            Phase::AllRed => held(0.0, HELD_FOR, start),
        };
        self.lights.held.retain(|held| held.0 != junction);
        self.lights.held.extend(timing.map(|timing| (junction, timing)));
        self.rewire_lights();
        true
    }

    /// Lays the held lights over the timed ones.
    pub(super) fn rewire_lights(&mut self) {
        let (tiles, mut shown) = (&self.town.ground.tiles, Lights::default());
        let timed = self.lights.timed.as_written();
        let timed = timed.filter_map(|timing| Some((self.junction_at(tiles.world(timing.at))?, timing.clone())));
        for (junction, timing) in self.lights.held.iter().cloned().chain(timed) {
            shown.add(junction, timing);
        }
        self.lights.shown = Arc::new(shown);
    }

    fn junction_at(&self, place: Vec2) -> Option<JunctionId> {
        self.town.streets.junction_at(place, self.town.ground.tiles.tile_size() / 4.0)
    }

    fn light_of(&self, road: RoadId) -> Option<Light> {
        self.town.streets.graph().node_weight(road)?;
        self.lights.shown.shown(&self.town.streets, road, self.clock.time()).map(|(light, _)| light)
    }
}

pub(super) fn show(streets: Res<Streets>, mut lights: Query<&mut TrafficLight>) {
    for mut light in &mut lights {
        let shows = streets.light_of(RoadId::new(light.road)).unwrap_or(Light::Green);
        light.set_if_neq(TrafficLight { shows, ..*light });
    }
}
