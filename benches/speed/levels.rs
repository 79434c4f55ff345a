//! The levels that are timed, as text.

use jaywalk::drivers::random_stream;
use rand::seq::SliceRandom;

/// A square map of so many tiles a side.
fn map(side: usize, tile: impl Fn(usize, usize) -> char) -> String {
    let rows: Vec<String> = (0..side).map(|row| (0..side).map(|column| tile(column, row)).collect()).collect();
    format!("[map]\ntiles = '''\n{}\n'''\n", rows.join("\n"))
}

/// Streets 40 m apart.
pub fn grid(blocks: usize) -> String {
    map(blocks * 4 + 1, |column, row| if row.is_multiple_of(4) || column.is_multiple_of(4) { '.' } else { '#' })
}

/// Safe, reckless and murderous cars, 16 to 3 to 1.
fn traffic(cars: usize) -> String {
    [("safe", 16), ("reckless", 3), ("murderous", 1)]
        .map(|(name, twentieths)| format!("[[traffic]]\nprofile = '{name}'\ncount = {}\n", cars * twentieths / 20))
        .concat()
}

/// 10,000 cars, twenty of them at 45 m/s, with a player and fifty walkers.
pub fn busy_town() -> String {
    let others = "[[traffic]]\nprofile = 'fast'\ncount = 20\n\
        [profiles.fast]\nmax_speed = 45\nmax_force = 25000\ngives_way = false\nslows_for_corners = false\n\
        [player]\nat = [152, 150]\n[[crowd]]\ncount = 50\narea = [[1, -0.1], [100, 0.1]]\ntarget = [153, 0]\n";
    grid(76) + &traffic(9980) + others
}

/// 5,000 cars and 20,000 pedestrians, all in force mode, with pavements and four crosswalks at every junction.
pub fn city() -> String {
    let streets = map(48 * 6 + 1, |column, row| match [column % 6, row % 6] {
        [0, 1 | 5] | [1 | 5, 0] if column.min(row) > 0 && column.max(row) < 48 * 6 => '=',
        [0, _] | [_, 0] => '.',
        [1 | 5, _] | [_, 1 | 5] => ',',
        _ => '#',
    });
    streets + &traffic(5000) + "[[pedestrians]]\ncount = 20000\n"
}

/// 2,000 cars on 401 tiles a side, which wander or have each a route to some other street.
pub fn commuters(have_routes: bool) -> String {
    let mut places: Vec<_> = (0..100).flat_map(|block| (0..=100).map(move |row| (block * 4 + 2, row * 4))).collect();
    places.shuffle(&mut random_stream(1, "commuters", 0));
    let car = |(&(column, row), (to_column, to_row)): (&(u32, u32), &(u32, u32))| {
        let route = if have_routes { format!("route = [[{to_column}, {to_row}]]\n") } else { String::new() };
        format!("[[car]]\nat = [{column}, {row}.25]\nheading = 'east'\n{route}")
    };
    grid(100) + &places[..2000].iter().zip(&places[2000..]).map(car).collect::<String>()
}

/// 100,000 walkers who make for one point, from a square that reaches `half` metres from it.
pub fn crowd(half: f32, radius: f32, speed: f32) -> String {
    format!(
        "mode = 'kinematic'\nrate = 30\n[[crowd]]\ncount = 100000\narea = [[-{half}, -{half}], [{half}, {half}]]\n\
         radius = {radius}\nspeed = {speed}\ntarget = [0, 0]\nslow_distance = 1.5"
    )
}
