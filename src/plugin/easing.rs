//! Showing bodies between two steps, so that they move smoothly at any frame rate.

use bevy::prelude::*;

/// Outside the fixed schedules, this entity's `Transform` lies between its last two steps. Within them it is exact.
///
/// Cars and walkers have it. Add it to whatever else moves in fixed steps, or remove it to ease in a way of
/// your own. A place or rotation that you write is taken as a teleport.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
pub struct Eased {
    #[reflect(ignore)]
    place: Track<Vec2>,
    #[reflect(ignore)]
    rotation: Track<Quat>,
}

#[derive(Clone, Debug, Default)]
struct Track<T> {
    /// Before the last step.
    start: Option<T>,
    /// What is shown, and the exact value that it stands for.
    shown: Option<(T, T)>,
}

impl<T: Copy + PartialEq> Track<T> {
    /// The exact value, given what the transform holds.
    fn exact(&mut self, held: T) -> T {
        match self.shown.take() {
            Some((shown, exact)) if shown == held => exact,
            _ => {
                self.start = None;
                held
            }
        }
    }

    fn show(&mut self, exact: T, blend: impl Fn(T, T) -> T) -> T {
        let shown = self.start.filter(|&start| start != exact).map_or(exact, |start| blend(start, exact));
        self.shown = Some((shown, exact));
        shown
    }
}

/// Leaves what stands still unchanged, so that Rapier lets it sleep.
fn set(mut transform: Mut<Transform>, place: Vec2, rotation: Quat) {
    transform.set_if_neq(Transform { translation: place.extend(transform.translation.z), rotation, ..*transform });
}

pub(super) fn put_back(mut all: Query<(&mut Eased, &mut Transform)>) {
    for (mut eased, transform) in &mut all {
        let (place, rotation) = (transform.translation.truncate(), transform.rotation);
        set(transform, eased.place.exact(place), eased.rotation.exact(rotation));
    }
}

pub(super) fn note_start(mut all: Query<(&mut Eased, &Transform)>) {
    for (mut eased, transform) in &mut all {
        (eased.place.start, eased.rotation.start) = (Some(transform.translation.truncate()), Some(transform.rotation));
    }
}

pub(super) fn ease(mut all: Query<(&mut Eased, &mut Transform)>, time: Res<Time<Fixed>>) {
    let share = time.overstep_fraction();
    for (mut eased, transform) in &mut all {
        let place = eased.place.show(transform.translation.truncate(), |from, to| from.lerp(to, share));
        let rotation = eased.rotation.show(transform.rotation, |from, to| from.lerp(to, share));
        set(transform, place, rotation);
    }
}
