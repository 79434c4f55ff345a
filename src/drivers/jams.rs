//! Looking down a street before turning into it.

use super::{itinerary::Dislike, scene::Scene};
use crate::roads::{LaneId, RoadId};

/// Cars on their way to the head of a dead end, from which it is busy.
const BUSY: usize = 2;
/// So many cars that have long been trying to get free are a wreck.
const A_WRECK: usize = 2;

/// How much a wanderer would rather not take `lane`, because it would only add to a queue or a pile
/// before it next has a choice.
pub(super) fn dislike_of(scene: &mut Scene<'_>, lane: LaneId) -> Option<Dislike> {
    let streets = &scene.town.streets;
    let (roads, mut is_jammed, mut bound_in) = (streets.without_choice(lane.road), false, 0);
    // Cars turn round one at a time, so all who are on their way in count.
    let end = roads.clone().last().unwrap_or(lane.road);
    let last = Some(end).filter(|&last| streets.junction(streets.road(last).to).arms == 1);
    for road in roads {
        scene
            .world
            .cars_on(road, &mut |_, signal| (is_jammed, bound_in) = (is_jammed || signal.is_jammed, bound_in + 1));
    }
    // So do those who queue to get out again.
    if let Some(back) = last.and_then(|last| streets.road(last).back) {
        scene.world.cars_on(back, &mut |_, signal| bound_in += usize::from(signal.is_waiting()));
    }
    let (line, mut bounds) = (streets.lane(lane), streets.junction(streets.road(end).to).bounds);
    bounds.cover(line.at(scene.profile.length.min(line.length())).place, 0.0);
    scene.look(bounds.centre(), bounds.extent());
    // A careful driver does not mind a queue the other way, but a wild one would plough into it.
    let mut signals = scene.near.iter().filter_map(|other| scene.signal_of(other));
    match bound_in {
        _ if signals.clone().filter(|it| it.is_jammed && it.is_struggling).count() >= A_WRECK => Some(Dislike::Utter),
        _ if last.is_some() && bound_in > BUSY => Some(Dislike::Strong),
        _ if is_jammed || last.is_some() && bound_in == BUSY => Some(Dislike::Mild),
        _ => signals.any(|it| it.is_jammed && (it.berth.is_none() || !scene.is_careful)).then_some(Dislike::Mild),
    }
}

/// How surely the street of `road` is jammed, from 0 to 1, going by the other cars in it that get nowhere.
pub(super) fn share_jammed(scene: &Scene<'_>, road: RoadId) -> f32 {
    /// So many are a jam.
    const A_JAM: f32 = 2.0;
    let mut count = 0.0;
    for road in [Some(road), scene.town.streets.road(road).back].into_iter().flatten() {
        scene.world.cars_on(road, &mut |id, signal| count += f32::from(id != scene.me.id && signal.is_jammed));
    }
    (count / A_JAM).min(1.0)
}
