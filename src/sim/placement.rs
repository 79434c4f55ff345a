//! Where random traffic starts.
//!
//! Lanes are cut into cells as long as the shortest car needs, and a longer one takes several. What
//! finds no room in the lanes is put on junctions and open road.

use glam::Vec2;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::{CarSetup, Setup};
use crate::{
    drivers::{Errand, random_stream},
    map::{Ground, TileMap},
    roads::LaneId,
    steering::Shape,
};

/// Metres kept between cars at the start, and round the player.
const CAR_GAP: f32 = 0.8;
const PLAYER_GAP: f32 = 10.0;

/// Free cells in a row.
#[derive(Clone, Copy)]
struct Run {
    lane: LaneId,
    /// Metres along the lane at which the first starts.
    from: f32,
    cells: u32,
}

/// How a level's traffic fits its roads. It does not depend on the seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Room {
    /// How many of the cars find a place.
    pub placed: usize,
    /// The share of the lanes that they fill, bumper to bumper.
    pub filled: f32,
}

struct Lots<'a> {
    setup: &'a Setup,
    /// Metres in a cell.
    pitch: f32,
    margin: f32,
    runs: Vec<Run>,
    /// The cars and the player that the level places itself.
    taken: Vec<Shape>,
}

impl<'a> Lots<'a> {
    /// Leaves `margin` metres at each end of a lane empty.
    fn new(setup: &'a Setup, margin: f32) -> Self {
        let sizes = || {
            setup
                .traffic
                .iter()
                .filter(|traffic| traffic.count > 0)
                .map(|traffic| setup.profiles[traffic.profile].1.size())
        };
        let (pitch, width) = (
            sizes().map(|size| size.x).fold(f32::MAX, f32::min) + CAR_GAP,
            sizes().map(|size| size.y).fold(0.0, f32::max),
        );
        let cars = setup.cars.iter().map(|car| setup.outline(car).grown(CAR_GAP));
        let taken: Vec<_> =
            cars.chain(setup.player.iter().map(|player| Shape::circle(player.car.position, PLAYER_GAP))).collect();
        let (streets, mut runs) = (&setup.town.streets, Vec::new());
        let things =
            Ground::new(TileMap::default(), taken.iter().chain(setup.town.ground.obstacles()).copied().collect());
        for id in streets.graph().node_indices().filter(|_| width > 0.0) {
            let road = streets.road(id);
            // Where lanes are too close for two cars abreast, only some are used.
            let is_left_out = road.to_oncoming < width + 0.1 && road.back < Some(id) || road.lane_width * 2.0 < width;
            for lane in
                streets.lanes_of(id).step_by(((width + 0.1) / road.lane_width).ceil() as usize).filter(|_| !is_left_out)
            {
                let line = streets.lane(lane);
                let cells = ((line.length() - 2.0 * margin) / pitch + 1e-3) as u32;
                let from = (line.length() - cells as f32 * pitch) / 2.0;
                let is_free = |cell: u32| {
                    let pose = line.at(from + (cell as f32 + 0.5) * pitch);
                    let outline = Shape::rectangle(pose.place, pose.direction, Vec2::new(pitch - CAR_GAP / 2.0, width));
                    things.nearest_solid(&outline, 0.0).is_none()
                        && (width < road.lane_width || setup.town.ground.nearest_solid(&outline, 0.0).is_none())
                };
                split(
                    Run { lane, from, cells },
                    pitch,
                    |cell| things.obstacles().is_empty() && width < road.lane_width || is_free(cell),
                    &mut runs,
                );
            }
        }
        Self { setup, pitch, margin, runs, taken }
    }

    /// The outlines of each table's cars, as many as fit: at random, or with no `rng` packed tight.
    fn fill(mut self, mut rng: Option<Pcg32>) -> Vec<Vec<Shape>> {
        let (setup, mut placed) = (self.setup, vec![Vec::new(); self.setup.traffic.len()]);
        let size_of = |table: usize| setup.profiles[setup.traffic[table].profile].1.size();
        let cells_of = |table: usize| ((size_of(table).x + CAR_GAP) / self.pitch - 1e-3).ceil().max(1.0) as u32;
        let mut tables: Vec<_> = (0..placed.len()).map(|table| (cells_of(table), table)).collect();
        tables.sort_by_key(|&(cells, _)| std::cmp::Reverse(cells));
        for alike in tables.chunk_by(|a, b| a.0 == b.0) {
            let wanted = alike.iter().map(|&(_, table)| setup.traffic[table].count as usize).sum();
            let mut poses = self.take(alike[0].0, wanted, rng.as_mut()).into_iter();
            for &(_, table) in alike {
                let outline = |(place, axis)| Shape::rectangle(place, axis, size_of(table));
                placed[table].extend(poses.by_ref().take(setup.traffic[table].count as usize).map(outline));
            }
        }
        for (_, table) in tables {
            let lacking = setup.traffic[table].count as usize - placed[table].len();
            if lacking > 0 && self.margin == 0.0 {
                let others =
                    placed.iter().flatten().map(|car| car.grown(CAR_GAP / 4.0)).chain(self.taken.iter().copied());
                let mut spare = off_the_lanes(
                    setup,
                    size_of(table),
                    others.collect(),
                    rng.as_ref().map_or(lacking, |_| usize::MAX),
                );
                rng.iter_mut().for_each(|rng| spare.shuffle(rng));
                placed[table].extend(spare.into_iter().take(lacking));
            }
        }
        placed
    }

    /// Takes up to `wanted` blocks of so many `cells`, and gives the middle and direction of each.
    fn take(&mut self, cells: u32, wanted: usize, rng: Option<&mut Pcg32>) -> Vec<(Vec2, Vec2)> {
        let blocks_of = |(run, index): (&Run, u32)| {
            // A long car keeps away from the ends of its lane, if that costs no other its place.
            let spare = run.cells % cells / 2;
            (0..run.cells / cells).map(move |block| (index, spare + block * cells))
        };
        let mut blocks: Vec<_> = self
            .runs
            .iter()
            .zip(0..)
            .flat_map(blocks_of)
            .take(if rng.is_some() { usize::MAX } else { wanted })
            .collect();
        if let Some(rng) = rng {
            blocks = blocks.partial_shuffle(rng, wanted).0.to_vec();
        }
        let pose_of = |&(run, first): &(u32, u32)| {
            let Run { lane, from, .. } = self.runs[run as usize];
            let pose = self.setup.town.streets.lane(lane).at(from + (first as f32 + cells as f32 / 2.0) * self.pitch);
            (pose.place, pose.direction)
        };
        let poses = blocks.iter().map(pose_of).collect();
        blocks.sort_unstable();
        for used in blocks.chunk_by(|a, b| a.0 == b.0).filter(|_| cells > 1) {
            let run = &mut self.runs[used[0].0 as usize];
            let whole = std::mem::replace(run, Run { cells: 0, ..*run });
            let is_free = |cell: u32| {
                used[..used.partition_point(|block| block.1 <= cell)].last().is_none_or(|block| cell >= block.1 + cells)
            };
            split(whole, self.pitch, is_free, &mut self.runs);
        }
        poses
    }
}

/// Adds the parts of `run` whose cells are free to `runs`.
fn split(run: Run, pitch: f32, is_free: impl Fn(u32) -> bool, runs: &mut Vec<Run>) {
    let mut first = 0;
    for end in (0..=run.cells).filter(|&cell| cell == run.cells || !is_free(cell)) {
        runs.extend((end > first).then_some(Run { from: run.from + first as f32 * pitch, cells: end - first, ..run }));
        first = end + 1;
    }
}

/// Up to `enough` places on linked road tiles at which a car of `size` is clear of the `others`.
fn off_the_lanes(setup: &Setup, size: Vec2, others: Vec<Shape>, enough: usize) -> Vec<Shape> {
    let (town, tiles) = (&setup.town, &setup.town.ground.tiles);
    let (others, tile_size) = (Ground::new(TileMap::default(), others), tiles.tile_size());
    let every = ((size + CAR_GAP) / tile_size).ceil().as_ivec2();
    let sides: &[f32] = if size.y < tile_size / 2.0 { &[1.0, -1.0] } else { &[0.0] };
    let outlines =
        tiles.all().filter(|&tile| town.nodes.is_linked(tile) && tile % every == glam::IVec2::ZERO).flat_map(|tile| {
            sides.iter().map(move |&side| {
                let place = tiles.centre(tile) + Vec2::Y * side * town.rules.drive_on.sign() * tile_size / 4.0;
                Shape::rectangle(place, Vec2::X * 1f32.copysign(side), size)
            })
        });
    outlines
        .filter(|it| town.ground.nearest_solid(it, 0.1).is_none() && others.nearest_solid(it, 0.0).is_none())
        .take(enough)
        .collect()
}

impl Setup {
    /// How the traffic fits the roads.
    pub(crate) fn room(&self) -> Room {
        let lots = Lots::new(self, 0.0);
        let lanes = lots.runs.iter().map(|run| run.cells as f32).sum::<f32>() * lots.pitch;
        let placed = lots.fill(None).concat();
        let metres: f32 = placed.iter().map(|car| 2.0 * car.half.x + CAR_GAP).sum();
        Room { placed: placed.len(), filled: if lanes > 0.0 { metres / lanes } else { 0.0 } }
    }
}

/// The cars of every `[[traffic]]` table, in order.
pub(super) fn place_traffic(setup: &Setup, seed: u64) -> impl Iterator<Item = CarSetup> + '_ {
    let (rng, is_all) = (random_stream(seed, "placement", 0), |placed: &Vec<Vec<Shape>>| {
        placed.iter().zip(&setup.traffic).all(|(cars, traffic)| cars.len() == traffic.count as usize)
    });
    // Clear of the junctions if there is room for that. Long cars at random can leave less room
    // than they do packed, which is how the level was checked.
    let longest = setup.traffic.iter().map(|traffic| setup.profiles[traffic.profile].1.length).fold(0.0, f32::max);
    let mut at_random = [longest, 0.0].into_iter().map(|margin| Lots::new(setup, margin).fill(Some(rng.clone())));
    let placed = at_random.find(is_all).unwrap_or_else(|| Lots::new(setup, 0.0).fill(None));
    let wandering = Errand::default();
    placed.into_iter().zip(&setup.traffic).flat_map(move |(mut outlines, traffic)| {
        // Neighbours on the road become neighbours in memory.
        outlines.sort_by_key(|outline| ((outline.centre.y / 80.0) as i32, outline.centre.x as i32));
        let car =
            CarSetup { profile: traffic.profile, mode: traffic.mode, errand: wandering.clone(), ..CarSetup::default() };
        outlines.into_iter().map(move |outline| CarSetup {
            position: outline.centre,
            axis: outline.axis,
            ..car.clone()
        })
    })
}
