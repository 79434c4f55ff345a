//! Random towns, for the soak.

use jaywalk::{IVec2, drivers::random_stream, level::Level, roads::Street};
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;

/// Streets that branch at random, with dead ends, adjacent junctions, wide roads and squares.
fn random_streets(rng: &mut Pcg32) -> Vec<Vec<char>> {
    let size = IVec2::new(rng.random_range(9..=18), rng.random_range(8..=14));
    let mut road = vec![size / 2];
    for _ in 0..rng.random_range(10..=20) {
        let from = *road.choose(rng).unwrap();
        let step = *[IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].choose(rng).unwrap();
        let (length, width) = match rng.random_bool(0.02) {
            true => (3, 3),
            false => (rng.random_range(3..=12), 1 + i32::from(rng.random_bool(0.1))),
        };
        let tiles =
            (1..=length).flat_map(|along| (0..width).map(move |across| from + step * along + step.perp() * across));
        road.extend(tiles.filter(|tile| tile.cmpge(IVec2::ZERO).all() && tile.cmplt(size).all()));
    }
    let row = |y| (-1..=size.x).map(|x| if road.contains(&IVec2::new(x, y)) { '.' } else { '#' }).collect();
    (-1..=size.y).map(row).collect()
}

/// A `[map]` table with each of `rows` cut into `parts` by `parts` tiles.
fn map(rows: &[Vec<char>], street_width: f32, parts: usize, side: &str) -> String {
    let line = |row: &Vec<char>| {
        row.iter().flat_map(|&tile| vec![tile; parts]).chain(['\n']).collect::<String>().repeat(parts)
    };
    let tiles: String = rows.iter().map(line).collect();
    format!("[map]\ndrive_on = '{side}'\ntile_size = {}\ntiles = '''\n{tiles}'''\n", street_width / parts as f32)
}

/// Town `number`: its streets are 8 to 16 m wide, in tiles of 1 to 16 m, and it may have lights,
/// a one-way street, parked cars and traffic that keeps left. Also whether all its drivers are safe.
pub fn random_town(number: u32) -> (String, bool) {
    let mut rng = random_stream(0, "town", number);
    let mut rows = random_streets(&mut rng);
    let width = *[8.0, 10.0, 10.0, 10.0, 12.0, 16.0].choose(&mut rng).unwrap();
    let rate = *[10, 20, 30, 60, 60, 120, 240].choose(&mut rng).unwrap();
    let tiles = rows.concat().iter().filter(|&&tile| tile == '.').count();
    let cars = ((tiles as f32 * rng.random_range(0.01..0.025) * width) as usize).max(3);
    let (counts, are_safe) = match rng.random_range(0..5) {
        0 | 1 => (vec![("safe", cars)], true),
        2 | 3 => (["safe", "reckless", "murderous"].map(|name| (name, cars / 3)).into(), false),
        _ => (vec![("safe", cars / 2), ("bus", 1), ("slow", 1), ("fast", 1)], true),
    };
    let parts = *[1, 1, 1, 2, 4, width as usize].choose(&mut rng).unwrap();
    let side = if rng.random_bool(0.3) { "left" } else { "right" };
    let survey = |rows: &[Vec<char>]| Level::parse(&map(rows, width, parts, side)).unwrap();

    let (level, mut tables) = (survey(&rows), String::new());
    let (town, tile_size) = (&level.setup.town, width / parts as f32);
    let place = |at: jaywalk::Vec2| format!("[{}, {}]", at.x / tile_size, -at.y / tile_size);
    let long: Vec<&Street> = town.streets.all().iter().filter(|street| street.middle.length() > 35.0).collect();
    if let Some(street) = long.choose(&mut rng).filter(|street| street.width == width && rng.random_bool(0.4)) {
        let (mut arrowed, pose) = (rows.clone(), street.middle.at(street.middle.length() / 2.0));
        let tile = town.ground.tiles.tile_at(pose.place).as_usizevec2() / parts;
        arrowed[tile.y][tile.x] = if pose.direction.x.abs() > 0.5 { '>' } else { 'v' };
        // Only where there is another way round.
        if survey(&arrowed).warnings.faults.len() == level.warnings.faults.len() {
            rows = arrowed;
        }
    } else if let Some(road) = long.choose(&mut rng).and_then(|street| street.roads[0]).filter(|_| rng.random_bool(0.5))
    {
        let lane = &town.streets.road(road).lanes[0];
        let pose = lane.at(lane.length() / 2.0);
        tables += &format!(
            "[[car]]\nparked = true\nat = {}\nheading = {}\n",
            place(pose.place),
            pose.direction.to_angle().to_degrees()
        );
    }
    let ends = town.streets.graph().node_weights().map(|road| (town.streets.junction(road.to), road.lanes[0].end()));
    if let Some((_, mouth)) =
        ends.filter(|end| end.0.arms > 2).collect::<Vec<_>>().choose(&mut rng).filter(|_| rng.random_bool(0.3))
    {
        tables += &format!("[[lights]]\nat = {}\ngreen = 7\namber = 2\n", place(mouth.after(width / 2.0).place));
    }
    counts.iter().for_each(|(name, count)| tables += &format!("[[traffic]]\nprofile = '{name}'\ncount = {count}\n"));
    let profiles = format!(
        "[profiles.bus]\nlength = {}\nwidth = 2.3\nmass = 8000\nmax_force = 35000\nturning_radius = 5.5\nmax_speed = 6\n\
         [profiles.slow]\nmax_speed = 2.5\n[profiles.fast]\nmax_speed = 25\nmax_force = 20000\nsight_range = 90\n",
        (0.7 * width).min(9.0)
    );
    (format!("rate = {rate}\n{}{tables}{profiles}", map(&rows, width, parts, side)), are_safe)
}
