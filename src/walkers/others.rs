//! Finding the bodies near a walker that are no walkers.

use glam::Vec2;

use super::{Crowd, Other, Scene, Walker, kerb::WIDEST_ROAD, lookout::LOOKOUT, thought::ALERT};
use crate::{
    drivers::Fleet,
    steering::{Circle, NeighbourGrid, Shape},
};

/// Metres across a cell of a grid of other bodies.
const CELL: f32 = 20.0;
/// The same for each grid of a [`Watch`] over a large fleet. They are wide enough for most cars to share a layer.
const WIDE_CELLS: [f32; 3] = [32.0, 40.0, 120.0];
/// A car is looked for as far as it goes in this many seconds.
const CAR_LOOKOUT: f32 = 8.0;
/// The same for a car on the road, by one who is off it. That leaves time to think before jumping.
const PAVEMENT_LOOKOUT: f32 = 1.2;
/// Metres that a body may move before all are sorted again.
const PLAY: f32 = 2.5;

/// Finds the [`Other`]s near a place.
#[derive(Clone, Default)]
pub(super) struct OtherIndex {
    grid: NeighbourGrid,
    circles: Vec<Circle>,
}

impl OtherIndex {
    /// Each body counts as near within `play` metres of wherever it can get to in its `seconds`.
    pub fn rebuild(&mut self, others: &[Other<'_>], play: f32, seconds: impl Fn(&Other<'_>) -> f32) {
        self.rebuild_in_cells(others, CELL, play, seconds);
    }

    fn rebuild_in_cells(&mut self, others: &[Other<'_>], cell: f32, play: f32, seconds: impl Fn(&Other<'_>) -> f32) {
        let reach = |other: &Other<'_>| other.shape.radius() + play + other.velocity.length() * seconds(other);
        self.circles.clear();
        self.circles.extend(others.iter().map(|other| Circle::fixed(other.shape.centre, reach(other))));
        self.grid.rebuild(&self.circles, cell);
    }

    #[inline]
    pub fn near<'a>(&self, others: &'a [Other<'a>], place: Vec2, reach: f32, mut visit: impl FnMut(&'a Other<'a>)) {
        self.grid.near(place, Vec2::splat(reach), |index| visit(&others[index]));
    }
}

/// The other bodies, for each way in which a thought asks after them.
#[derive(Clone, Default)]
pub(super) struct Watch {
    /// By where they are.
    pub bodies: OtherIndex,
    /// By where they may come: for one who is off the road, and for one who is on it or about to be.
    pub from_pavement: OtherIndex,
    pub from_road: OtherIndex,
}

impl Watch {
    /// Sorts them again about as often as an alert walker thinks, and at once if one has gone far.
    pub fn update(&mut self, &Scene { others, town, clock, .. }: &Scene<'_>) {
        let has_stayed =
            |(known, now): (&Circle, &Other<'_>)| known.position.distance_squared(now.shape.centre) < PLAY * PLAY;
        let known = &self.bodies.circles;
        let is_due = clock.is_every(ALERT);
        if !is_due && known.len() == others.len() && known.iter().zip(others).all(has_stayed) {
            return;
        }
        let is_on_road = |other: &Other<'_>| town.ground.tiles.at(other.shape.centre).is_road();
        let from_pavement = |other: &Other<'_>| if is_on_road(other) { PAVEMENT_LOOKOUT } else { CAR_LOOKOUT };
        let cells = if Fleet::is_large(others.len()) { WIDE_CELLS } else { [CELL; 3] };
        self.bodies.rebuild_in_cells(others, cells[0], PLAY, |_| 0.0);
        self.from_pavement.rebuild_in_cells(others, cells[1], PLAY, from_pavement);
        self.from_road.rebuild_in_cells(others, cells[2], PLAY, |_| CAR_LOOKOUT);
    }
}

impl Crowd {
    /// Tells whether a walker may notice a moving body of some outline and top speed (m/s) in the next so many
    /// `seconds`. There is no telling if any has behaviours, which can ask after anybody.
    pub(crate) fn horizon(&self, seconds: f32) -> Option<impl Fn(&Shape, f32) -> bool> {
        let in_view = |walker: &Walker| {
            let group = self.group_of(walker);
            Circle::new(walker.position, WIDEST_ROAD + LOOKOUT * group.radius + group.speed * CAR_LOOKOUT)
        };
        let mut views = self.groups.iter().all(|group| group.behaviours.is_empty()).then(NeighbourGrid::default)?;
        views.rebuild(&self.walkers.iter().map(in_view).collect::<Vec<_>>(), 0.0);
        Some(move |shape: &Shape, top_speed: f32| {
            let (reach, mut is_in_view) = (shape.radius() + PLAY + top_speed * (CAR_LOOKOUT + seconds), false);
            views.near(shape.centre, Vec2::splat(reach), |_| is_in_view = true);
            is_in_view
        })
    }
}
