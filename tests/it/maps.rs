//! The node map, and maps from other tools.

use std::{collections::BTreeSet, path::Path};

use jaywalk::{
    IVec2, Vec2,
    level::{Level, Source},
    map::{Ground, MapSettings, Tile, TileMap, import, parse_tiles},
    roads::Town,
};
use proptest::prelude::*;

use crate::support::*;

const VILLAGE: &str = include_str!("../../levels/village.tmx");
const TILESET: &str = include_str!("../../levels/village.tsx");
const GRID: &str = "type octile\nheight 2\nwidth 3\nmap\n.@G\nST.\n";

fn route_length(text: &str, from: [i32; 2], to: [i32; 2]) -> Option<f64> {
    level(text).setup.town.nodes.route(from.into(), to.into()).map(|route| route.length)
}

fn imported(name: &str, text: &str) -> Result<TileMap, String> {
    let read = |path: &Path| Ok(if path == Path::new(name) { text } else { TILESET }.to_owned());
    let imported = import(Path::new(name), &MapSettings::default(), &|_| false, &read);
    imported.map(|map| map.tiles).map_err(|fault| fault.message)
}

fn random_tiles() -> impl Strategy<Value = TileMap> {
    prop::collection::vec(prop_oneof![3 => Just(Tile::Road), 1 => Just(Tile::Building)], 100)
        .prop_map(|tiles| TileMap::new(10, tiles, 10.0))
}

#[test]
fn a_barrier_cuts_a_link_and_something_in_one_lane_does_not() {
    let with = |obstacle: &str| route_length(&format!("{}[[obstacle]]\n{obstacle}", ring()), [5, 1], [6, 1]);
    assert_eq!(with("at = [5.5, 1]\nsize = [0.5, 10]"), Some(230.0));
    assert_eq!(with("at = [5.5, 1.25]\nsize = [4.2, 1.8]"), Some(10.0));
}

#[test]
fn a_diagonal_needs_road_on_both_sides() {
    assert_near(route_length(&map(&["..", ".."]), [1, 1], [2, 2]).unwrap(), 200f64.sqrt(), 1e-9);
    assert_eq!(route_length(&map(&["..", ",."]), [1, 1], [2, 2]), Some(20.0));
    assert_eq!(route_length(&map(&[".#", "#."]), [1, 1], [2, 2]), None);
}

#[test]
fn a_street_narrower_than_a_car_has_no_links() {
    assert_eq!(route_length(&(map(&["......"]) + "tile_size = 1.5"), [2, 1], [4, 1]), None);
}

#[test]
fn a_tiled_map_is_read_by_layer_and_class_with_flips_and_an_external_tileset() {
    let level = Level::load("tiled").unwrap();
    let kinds = [[0, 0], [1, 2], [6, 1], [2, 2], [5, 2]].map(|tile| level.setup.town.ground.tiles.get(tile.into()));
    assert_eq!(kinds, [Tile::Grass, Tile::Road, Tile::Crosswalk, Tile::Building, Tile::Pavement]);
}

#[test]
fn a_misspelt_layer_is_named_with_the_one_that_was_meant() {
    let report = Level::new(Source::open("tiled").unwrap().with("map.kinds.Hoses=building")).unwrap_err();
    assert!(report.to_string().contains("did you mean `Houses`"), "{report}");
}

#[test]
fn a_moving_ai_map_is_read_whatever_its_line_ends() {
    assert_eq!(imported("a.map", GRID).unwrap(), parse_tiles(".#.\n.#.", 10.0).unwrap());
    assert_eq!(imported("a.MAP", &GRID.replace('\n', "\r\n")), imported("a.map", GRID));
    assert!(
        imported("a.map", &GRID.replace("ST.\n", "")).unwrap_err().contains("a.map:2:1: the header says `height 2`")
    );
}

#[test]
fn a_map_that_claims_to_be_huge_is_refused_before_it_is_read() {
    assert!(imported("a.tmx", &VILLAGE.replace("width=\"14\"", "width=\"2000000000\"")).unwrap_err().contains("4096"));
    assert!(parse_tiles(&".".repeat(4097), 10.0).unwrap_err()[0].message.contains("4096"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn routes_are_as_short_as_dijkstras(tiles in random_tiles(), ends in (0..100usize, 0..100usize)) {
        let town = Town::new(Ground::new(tiles, Vec::new()));
        let graph = town.nodes.graph();
        let [from, to] = [ends.0, ends.1].map(|index| petgraph::graph::NodeIndex::new(index % graph.node_count()));
        let best = petgraph::algo::dijkstra(graph, from, None, |link| f64::from(*link.weight())).get(&to).copied();
        let found = town.nodes.route(graph[from], graph[to]).map(|route| route.length);
        prop_assert_eq!(found.map(|length| (length * 10.0).round()), best.map(|length| (length * 10.0).round()));
    }

    #[test]
    fn a_road_is_a_dead_end_exactly_if_no_loop_lies_beyond_it(tiles in random_tiles()) {
        let streets = Town::new(Ground::new(tiles, Vec::new())).streets;
        for road in streets.graph().node_indices() {
            // Without turning back, a car drives on for more roads than there are only by way of a loop.
            let onward = |roads: BTreeSet<_>, _| {
                roads.into_iter().flat_map(|road| streets.turns(road)).filter(|turn| !turn.1.is_back).map(|turn| turn.0).collect()
            };
            let reached = (0..=streets.graph().node_count()).fold(BTreeSet::from([road]), onward);
            prop_assert_eq!(streets.road(road).is_dead_end, reached.is_empty());
        }
    }

    #[test]
    fn wall_shapes_cover_each_building_once_and_nothing_else(tiles in random_tiles()) {
        let walls = tiles.wall_shapes();
        for tile in tiles.all() {
            let covers = walls.iter().filter(|wall| (tiles.centre(tile) - wall.centre).abs().cmplt(wall.half).all()).count();
            prop_assert_eq!(covers, usize::from(tiles.get(tile) == Tile::Building));
        }
    }

    #[test]
    fn sight_ends_at_the_first_building(tiles in random_tiles(), x in 0.0..90.0f32, y in -90.0..0.0f32, angle in -4.0..4.0f32) {
        let (from, direction) = (Vec2::new(x, y), Vec2::from_angle(angle));
        let seen = tiles.sight(from, direction, 500.0);
        prop_assert!((0..(seen * 10.0) as u16).all(|tenths| tiles.at(from + direction * f32::from(tenths) / 10.0) != Tile::Building));
        prop_assert_eq!(tiles.at(from + direction * (seen + 0.002)), Tile::Building);
    }

    #[test]
    fn a_damaged_map_is_read_or_refused_but_never_panics(is_tiled in any::<bool>(), damage in crate::levels::damage()) {
        let (name, text) = if is_tiled { ("a.tmx", VILLAGE) } else { ("a.map", GRID) };
        match imported(name, &crate::levels::damaged(text, &damage)) {
            Ok(tiles) => prop_assert!(tiles.size().cmpgt(IVec2::ZERO).all()),
            Err(problem) => prop_assert!(problem.starts_with(name)),
        }
    }
}
