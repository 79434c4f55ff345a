//! Where a pedestrian goes next.

use std::{f32::consts::TAU, ops::Range};

use glam::Vec2;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::footways::{Districts, can_stand, is_carriageway, is_footway};
use crate::map::{Ground, Tile, TileMap};

/// Each walks at its own share of the group's speed.
const PACES: Range<f32> = 0.8..1.2;
/// Metres to the next place. Each try that finds nowhere to stand looks this much nearer.
const STROLL: Range<f32> = 20.0..80.0;
const SHRINKING: f32 = 0.9;
const TRIES: usize = 40;
/// The share of places at which one lingers, and for how many seconds.
const LINGERS: f64 = 0.25;
const LINGERING: Range<f64> = 1.0..5.0;
/// How often a jaywalker's next place is just across the road, unless it has just come from there.
const CROSSES: f64 = 0.7;
/// The most metres that it walks to get there.
const FURTHEST_CROSSING: f32 = 45.0;
/// It goes on this many of its radii beyond the far kerb, or the second number on a narrow pavement.
const BEYOND_THE_KERB: [f32; 2] = [6.0, 2.0];
/// Metres between the points at which the ground along a line is looked at.
const FOOTSTEP: f32 = 0.5;
/// Seconds without getting a metre nearer after which it goes somewhere else.
const PATIENCE: f64 = 60.0;

/// One pedestrian's habits and plans.
#[derive(Clone, Debug)]
pub(super) struct Stroll {
    rng: Pcg32,
    pub is_jaywalker: bool,
    /// Its share of the group's speed.
    pub pace: f32,
    /// Metres that it keeps from kerbs and corners.
    pub berth: f32,
    /// Its present way leads over the carriageway.
    pub cuts_across: bool,
    /// Where it last stood off the carriageway.
    pub last_footing: Vec2,
    rests_until: f64,
    /// The least metres that it has had left to go, and when.
    best: (f32, f64),
}

/// The metres from `from` along the unit vector `direction` at which the first stretch of road
/// begins and ends, if it does both within `range` metres and before any building.
pub(super) fn road_ahead(tiles: &TileMap, from: Vec2, direction: Vec2, range: f32) -> Option<Range<f32>> {
    let steps = (0..=(range / FOOTSTEP) as u16).map(|step| f32::from(step) * FOOTSTEP);
    let mut line =
        steps.map(|metres| (metres, tiles.at(from + direction * metres))).take_while(|at| at.1 != Tile::Building);
    Some(line.find(|at| at.1.is_road())?.0..line.find(|at| is_footway(at.1))?.0)
}

impl Stroll {
    /// The metres that different people keep from kerbs and corners, so that they do not all tread one line.
    pub const BERTHS: [f32; 3] = [0.6, 1.2, 1.9];

    pub fn new(mut rng: Pcg32, jaywalk: f32, position: Vec2) -> Self {
        Self {
            is_jaywalker: rng.random::<f32>() < jaywalk,
            pace: rng.random_range(PACES),
            berth: Self::BERTHS[rng.random_range(0..Self::BERTHS.len())],
            rng,
            cuts_across: false,
            last_footing: position,
            rests_until: 0.0,
            best: (f32::MAX, 0.0),
        }
    }

    /// Whether it has had enough of a place that is `way_left` metres off.
    pub fn gives_up(&mut self, way_left: f32, now: f64) -> bool {
        if way_left < self.best.0 - 1.0 {
            self.best = (way_left, now);
        }
        now - self.best.1 > PATIENCE
    }

    /// Notes that it has arrived.
    pub fn arrive(&mut self, now: f64) {
        if self.rng.random_bool(LINGERS) {
            self.rests_until = now + self.rng.random_range(LINGERING);
        }
    }

    /// The next place to go to, unless it is lingering.
    pub fn choose(
        &mut self,
        ground: &Ground,
        districts: &Districts,
        from: Vec2,
        radius: f32,
        now: f64,
    ) -> Option<Vec2> {
        if now < self.rests_until {
            return None;
        }
        let across = (self.is_jaywalker && !self.cuts_across && self.rng.random_bool(CROSSES))
            .then(|| across(ground, from, radius))
            .flatten();
        (self.cuts_across, self.best) = (across.is_some(), (f32::MAX, now));
        let (tiles, mut scale) = (&ground.tiles, 1.0);
        let mut somewhere = || {
            let offset = Vec2::from_angle(self.rng.random_range(0.0..TAU)) * self.rng.random_range(STROLL) * scale;
            scale *= SHRINKING;
            let is_joined = districts.at(tiles, from + offset) == districts.at(tiles, self.last_footing);
            (is_joined && can_stand(ground, from + offset, radius)).then_some(from + offset)
        };
        across.or_else(|| (0..TRIES).find_map(|_| somewhere()))
    }
}

/// The far side of the nearest road, straight across.
fn across(ground: &Ground, from: Vec2, radius: f32) -> Option<Vec2> {
    const DIRECTIONS: u8 = 16;
    let option = |index: u8| {
        let direction = Vec2::from_angle(f32::from(index) * TAU / f32::from(DIRECTIONS));
        let road = road_ahead(&ground.tiles, from, direction, FURTHEST_CROSSING)?;
        let places = BEYOND_THE_KERB.map(|radii| from + direction * (road.end + radii * radius));
        let place = places.into_iter().find(|&place| can_stand(ground, place, radius))?;
        let is_jaywalk = is_carriageway(ground.tiles.at(from + direction * road.start.midpoint(road.end)));
        is_jaywalk.then_some((road.end, place))
    };
    (0..DIRECTIONS).filter_map(option).min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}
