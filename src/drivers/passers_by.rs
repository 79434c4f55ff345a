//! What people who are on the move mean to a driver who stands or manoeuvres.

use glam::Vec2;

use super::{Decision, Seen, Sort, State, behaviours::stride_of, scene::Scene};

/// Metres from its outline within which a driver who has stopped finds the one whom it stopped for.
const NEARBY: f32 = 10.0;

/// Everybody on foot within about `range` metres of the car, on any side, whom no building hides.
fn people_around(scene: &Scene<'_>, range: f32) -> Vec<Seen> {
    let (me, mut found) = (scene.me.shape, Vec::new());
    if scene.profile.brakes_for_player && scene.world.has_walkers() {
        scene.world.bodies_near(me.centre, Vec2::splat(range + me.radius()), &mut found);
        found.retain(|other| other.sort == Sort::Person && scene.world.in_sight(me.centre, other.shape.centre));
    }
    found
}

/// Whether its `last` decision was to let people cross. That takes no patience, however many come.
pub(super) fn is_letting_cross(scene: &Scene<'_>, last: &Decision) -> bool {
    let walks_by = |id| people_around(scene, NEARBY).iter().any(|person| person.id == id && !person.is_standing());
    last.state == State::Waiting || last.state == State::Braking && last.waits_for.is_some_and(walks_by)
}

/// Adds to what it has noticed the ground that people within `range` metres are about to tread,
/// behind the car too.
pub(super) fn look_over_shoulder(scene: &mut Scene<'_>, range: f32) {
    let people = people_around(scene, range);
    scene.near.extend(people.iter().map(|person| Seen { shape: stride_of(person), ..*person }));
}
