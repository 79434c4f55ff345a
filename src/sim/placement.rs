//! Where random traffic starts.

use glam::{IVec2, Vec2};
use rand::seq::SliceRandom;

use super::{CarSetup, Setup};
use crate::{
    drivers::{Errand, random_stream},
    map::{Ground, TileMap},
    steering::Shape,
};

/// Metres kept between cars at the start, and round the player.
const CAR_GAP: f32 = 0.8;
const PLAYER_GAP: f32 = 10.0;

/// Places in lanes at which the largest car of the traffic fits, clear of each other and of all
/// else: first those on plain road, then those at junctions and corners. They do not depend on
/// the seed, so a level that fits once always fits.
pub fn lane_slots(setup: &Setup) -> [Vec<Shape>; 2] {
    first_lane_slots(setup, usize::MAX)
}

/// The same, but it stops looking once it has found `enough`.
pub(crate) fn first_lane_slots(setup: &Setup, enough: usize) -> [Vec<Shape>; 2] {
    let (town, tiles) = (&setup.town, &setup.town.ground.tiles);
    let size = setup.traffic.iter().map(|traffic| setup.profiles[traffic.profile].1.size()).fold(Vec2::ZERO, Vec2::max);
    let mut slots = [Vec::new(), Vec::new()];
    if size == Vec2::ZERO {
        return slots;
    }
    let cars = setup.cars.iter().map(|car| setup.outline(car).grown(CAR_GAP));
    let player = setup.player.iter().map(|player| Shape::circle(player.car.position, PLAYER_GAP));
    let taken = Ground::new(TileMap::default(), cars.chain(player).collect());

    let (tile_size, pitch) = (tiles.tile_size(), size.x + CAR_GAP);
    let (per_tile, tiles_per_car) = (((tile_size / pitch) as u8).max(1), (pitch.max(size.y) / tile_size).ceil() as i32);
    let has_two_lanes = size.y < tile_size / 2.0 && tiles_per_car == 1;
    let mut covered = vec![false; tiles.size().element_product() as usize];
    for (index, tile) in tiles.all().enumerate() {
        if slots[0].len() + slots[1].len() >= enough {
            break;
        }
        let links = |axis: IVec2| [axis, -axis].into_iter().filter(|&step| town.nodes.has_link(tile, step)).count();
        let axis = if links(IVec2::Y) > links(IVec2::X) { IVec2::Y } else { IVec2::X };
        if covered[index] || links(axis) == 0 {
            continue;
        }
        let is_plain = links(axis) == 2 && !town.nodes.is_junction(tile);
        let ways = [axis, -axis].into_iter().filter(|&step| town.nodes.has_link(tile, step));
        for step in ways.take(if has_two_lanes { 2 } else { 1 }) {
            let (middle, direction) = town.lane_at(tile, step);
            let in_row = if is_plain { per_tile } else { 1 };
            for place in 0..in_row {
                let shift = ((f32::from(place) + 0.5) / f32::from(in_row) - 0.5) * tile_size;
                let slot = Shape::rectangle(middle + direction * shift, direction, size);
                if town.ground.nearest_solid(&slot, 0.1).is_none() && taken.nearest_solid(&slot, 0.0).is_none() {
                    slots[usize::from(!is_plain)].push(slot);
                    let reach = IVec2::splat(if tiles_per_car > 1 { tiles_per_car } else { 0 });
                    let near = TileMap::between((tile - reach).max(IVec2::ZERO), (tile + reach).min(tiles.size() - 1));
                    near.filter_map(|near| tiles.index(near)).for_each(|near| covered[near] = true);
                }
            }
        }
    }
    slots
}

/// The cars of every `[[traffic]]` table, in order, as many as fit.
pub(super) fn place_traffic(setup: &Setup, seed: u64) -> impl Iterator<Item = CarSetup> + '_ {
    let (mut slots, mut rng) = (lane_slots(setup), random_stream(seed, "placement", 0));
    let wanted = setup.traffic.iter().map(|traffic| traffic.count as usize).sum();
    let (mut free, mut placed) =
        (slots.iter_mut().flat_map(|tier| &*tier.partial_shuffle(&mut rng, wanted).0), Vec::new());
    for traffic in &setup.traffic {
        let first = placed.len();
        placed.extend(free.by_ref().take(traffic.count as usize).map(|&slot| (traffic, slot)));
        // Neighbours on the road become neighbours in memory.
        placed[first..].sort_by_key(|(_, slot)| ((slot.centre.y / 80.0) as i32, slot.centre.x as i32));
    }
    let wandering = Errand::default();
    placed.into_iter().map(move |(traffic, slot)| CarSetup {
        profile: traffic.profile,
        mode: traffic.mode,
        position: slot.centre,
        axis: slot.axis,
        speed: 0.0,
        errand: wandering.clone(),
    })
}
