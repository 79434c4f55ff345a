//! Finding room for another car.

use std::collections::VecDeque;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Streets, outlines::facing, sensing::Districts};
use crate::{drivers::Profile, roads::Pose, steering::Shape};

/// Metres between the places that are tried in a lane.
pub(super) const PITCH: f32 = 4.0;
/// Metres kept clear before and behind a new car, and beside it.
const ROOM: Vec2 = Vec2::new(2.0, 0.1);
/// Seconds of travel that are kept clear ahead of whatever moves, and the metres within which that is looked for.
const HEADWAY: f32 = 2.5;
const LOOKOUT: f32 = 60.0;
/// Steps after which a car that has been spawned is sure to have been sensed.
const SENSED_AFTER: u64 = 3;

/// Outlines that have been given away, but in which no car may have been sensed yet.
#[derive(Resource, Default)]
pub(super) struct Promised(VecDeque<Promise>);

struct Promise {
    outline: Shape,
    /// The edition of the streets, and the step at which it lapses.
    until: (u32, u64),
}

impl Promised {
    pub fn add(&mut self, outline: Shape, streets: &Streets) {
        self.0.push_back(Promise { outline, until: (streets.edition, streets.clock.step + SENSED_AFTER) });
    }

    fn overlaps(&mut self, shape: &Shape, streets: &Streets) -> bool {
        while self.0.pop_front_if(|promise| promise.until <= (streets.edition, streets.clock.step)).is_some() {}
        self.0.iter().any(|promise| shape.gap(&promise.outline).0 < 0.0)
    }
}

/// A system parameter that finds free places in the lanes.
#[derive(SystemParam)]
pub struct Lanes<'w> {
    pub(super) streets: Res<'w, Streets>,
    pub(super) districts: Res<'w, Districts>,
    promised: ResMut<'w, Promised>,
}

impl Lanes<'_> {
    /// The nearest place within `reach` pixels of `position` at which a car of this profile can be spawned: in
    /// a lane and facing along it, off the junctions, and in nobody's way. The next call will give another.
    pub fn free_place(&mut self, position: Vec2, reach: f32, profile: &Profile) -> Option<Transform> {
        let centre = position / self.streets.scale;
        let mut places = self.places(centre, reach / self.streets.scale);
        places.sort_by(|a, b| a.0.place.distance_squared(centre).total_cmp(&b.0.place.distance_squared(centre)));
        places.into_iter().find_map(|place| self.take(place, profile))
    }

    /// Places along every lane within `reach` metres of `centre`, each with the metres to the nearer end of its lane.
    pub(super) fn places(&self, centre: Vec2, reach: f32) -> Vec<(Pose, f32)> {
        let streets = &self.streets.town.streets;
        let lanes = streets.roads_near(centre, reach).flat_map(|road| &streets.road(road).lanes);
        let places = lanes.flat_map(|lane| {
            let count = (lane.length() / PITCH).round() as u32;
            let alongs = (0..count).map(move |index| (index as f32 + 0.5) / count as f32 * lane.length());
            alongs.map(|along| (lane.at(along), along.min(lane.length() - along)))
        });
        places.filter(|(pose, _)| pose.place.distance(centre) <= reach).collect()
    }

    /// Gives one of those away, if it is free.
    pub(super) fn take(&mut self, (pose, to_end): (Pose, f32), profile: &Profile) -> Option<Transform> {
        let outline = Shape::rectangle(pose.place, pose.direction, profile.size());
        let (room, mut near) = (Shape { half: outline.half + ROOM, ..outline }, Vec::new());
        if to_end < room.half.x + profile.length || self.streets.town.ground.nearest_solid(&outline, 0.0).is_some() {
            return None;
        }
        self.districts.0.iter().for_each(|it| it.senses.snapshot.near(pose.place, Vec2::splat(LOOKOUT), &mut near));
        let is_in_the_way = near.iter().any(|seen| {
            let ahead = seen.forward_speed() * HEADWAY / 2.0;
            let path = Shape {
                centre: seen.shape.centre + seen.shape.axis * ahead,
                half: seen.shape.half + Vec2::X * ahead.abs(),
                ..seen.shape
            };
            room.gap(if seen.shape.round { &seen.shape } else { &path }).0 < 0.0
        });
        if is_in_the_way || self.promised.overlaps(&room, &self.streets) {
            return None;
        }
        self.promised.add(outline, &self.streets);
        Some(facing(pose.place * self.streets.scale, pose.direction))
    }
}
