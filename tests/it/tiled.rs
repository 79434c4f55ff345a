//! Tiled maps as their makers save them.

use std::io::Write;

use base64::Engine;
use jaywalk::{
    Vec2,
    keys::Report,
    level::{Level, Source},
    map::{Tile, TileMap, parse_tiles},
    steering::Shape,
};
use serde_json::json;

use crate::{desk::Desk, support::*};

/// Every map here is six tiles of 16 pixels by three.
const STREET: [u32; 18] = [0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0];
const ROAD: &str = "Street = 'road'";
const WALLS: &str = "Street = 'road', Walls = 'building'";

fn tileset(inside: &str) -> String {
    let head = r#"<tileset firstgid="1" name="Town" tilewidth="16" tileheight="16" tilecount="4" columns="4">"#;
    format!(r#"{head}<image source="town.png" width="64" height="16"/>{inside}</tileset>"#)
}

fn csv(cells: &[u32]) -> String {
    cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn layer(attributes: &str, cells: &[u32]) -> String {
    format!(r#"<layer {attributes} width="6" height="3"><data encoding="csv">{}</data></layer>"#, csv(cells))
}

fn street() -> String {
    layer("name='Street'", &STREET)
}

/// A layer with one tile.
fn lone(name: &str, cell: usize, number: u32) -> String {
    layer(&format!("name='{name}'"), &std::array::from_fn::<_, 18, _>(|at| if at == cell { number } else { 0 }))
}

fn tmx(parts: &[&str]) -> String {
    format!(
        r#"<map orientation="orthogonal" width="6" height="3" tilewidth="16" tileheight="16">{}</map>"#,
        parts.concat()
    )
}

fn with_objects(objects: &str) -> String {
    tmx(&[&tileset(""), &street(), &format!("<objectgroup name='Walls'>{objects}</objectgroup>")])
}

/// The first of `files` is the map.
fn read(files: &[(&str, &str)], kinds: &str, more: &str) -> Result<Level, Report> {
    let text = format!("[map]\nfile = '{}'\nkinds = {{ {kinds} }}\n{more}", files[0].0);
    let files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    Level::new(Source { files, ..Source::from_text("a.toml", &text) })
}

fn load(map: &str, kinds: &str) -> Level {
    read(&[("a.tmx", map)], kinds, "").unwrap_or_else(|report| panic!("{report}"))
}

fn tiles(level: &Level) -> &TileMap {
    &level.setup.town.ground.tiles
}

fn drawn(rows: &str) -> TileMap {
    parse_tiles(&rows.replace(' ', "\n").replace('_', "\""), 10.0).unwrap()
}

/// Whether the point at these pixels of the map is solid.
fn is_solid(level: &Level, x: f32, y: f32) -> bool {
    let place = tiles(level).squares_to_metres().transform_point2(Vec2::new(x, y) / 16.0);
    level.setup.town.ground.nearest_solid(&Shape::circle(place, 0.0), 0.01).is_some()
}

#[test]
fn every_way_to_name_the_road_gives_the_same_street() {
    let all = layer("name='Ground'", &STREET.map(|number| number.max(1)));
    let wang = |id| {
        format!("<wangsets><wangset><wangcolor name='Tar'/><wangtile tileid='1' wangid='{id}'/></wangset></wangsets>")
    };
    let old_terrain =
        "<terraintypes><terrain name='Tar'/></terraintypes><tile id='0' terrain=',,,0'/><tile id='1' terrain='0,0,,'/>";
    let top_row = layer("name='Street' offsety='6'", &[&STREET[6..], &[0; 6]].concat());
    for (inside, layers, kinds) in [
        ("", layer("name='1' class='tarmac'", &STREET), "tarmac = 'road'"),
        ("", format!("<group name='Roads' offsety='8'>{top_row}</group>"), ""),
        ("", layer("name='Street' visible='0'", &STREET), ROAD),
        ("", street(), "town = 'road'"),
        ("", all.clone(), "'Town:1' = 'road'"),
        ("", all.clone(), "'Town:0-3' = 'road', 'Town:0' = 'grass'"),
        ("", all.clone(), "Ground = 'road', 'Town:0' = 'scenery'"),
        ("<tile id='1' class='tar'/>", all.clone(), "tar = 'road'"),
        (&wang("0,1,0,1,0,1,0,1"), all.clone(), "Tar = 'road'"),
        (&wang("0,0,1,0,0,0,0,0"), all.clone(), "Tar = 'road'"),
        (old_terrain, all.clone(), "Tar = 'road'"),
        ("", "<objectgroup name='Street'><object y='16' width='96' height='16'/></objectgroup>".into(), ROAD),
        (
            "",
            "<objectgroup name='Street'><object y='24'><polyline points='2,0 90,0'/></object></objectgroup>".into(),
            ROAD,
        ),
    ] {
        let level = load(&tmx(&[&tileset(inside), &layers]), kinds);
        assert_eq!(tiles(&level), &drawn("______ ...... ______"), "{layers} {kinds}");
        assert_eq!(level.warnings.to_string(), "");
    }
}

#[test]
fn every_format_and_compression_gives_the_same_street() {
    let bytes = STREET.map(u32::to_le_bytes).concat();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let in_json = |data: serde_json::Value, encoding: &str, compression: &str| {
        let layer = json!({"type": "tilelayer", "name": "1", "width": 6, "height": 3, "data": data, "encoding": encoding, "compression": compression});
        let tilesets = json!([{"firstgid": 1, "source": "town.tsj"}]);
        json!({"orientation": "orthogonal", "width": 6, "height": 3, "tilewidth": 16, "tileheight": 16, "tilesets": tilesets, "layers": [layer]}).to_string()
    };
    let in_xml = |data: String| {
        tmx(&["<tileset firstgid='1' source='town.tsj'/><layer name='1' width='6' height='3'>", &data, "</layer>"])
    };
    let elements = STREET.map(|number| format!("<tile gid='{number}'/>")).concat();
    let mut maps =
        vec![("a.tmj", in_json(json!(STREET), "csv", "")), ("a.tmx", in_xml(format!("<data>{elements}</data>")))];
    for (name, packed) in
        [("", bytes), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)]
    {
        let text = base64::engine::general_purpose::STANDARD.encode(packed);
        maps.push(("a.json", in_json(json!(text), "base64", name)));
        maps.push(("a.TMX", in_xml(format!("<data encoding='base64' compression='{name}'>\r\n {text}\r\n</data>"))));
    }
    for (name, map) in maps {
        for tileset in [r#"{"tiles": [{"id": 1, "type": "road"}]}"#, r#"{"tiles": {"1": {"type": "road"}}}"#] {
            let level = read(&[(name, &map), ("town.tsj", tileset)], "", "").unwrap();
            assert_eq!(tiles(&level), &drawn("______ ...... ______"), "{map}");
        }
    }
}

#[test]
fn objects_are_solid_in_their_own_shape() {
    let template = "<template><object width='20' height='10'><ellipse/></object></template>";
    for (object, solid, open) in [
        ("<object x='20' y='4' width='30' height='6'/>", [49.0, 9.0], [49.0, 11.0]),
        ("<object x='20' y='4' width='30' height='4' rotation='45'/>", [38.0, 24.0], [45.0, 6.0]),
        ("<object x='20' y='4' width='40' height='10'><ellipse/></object>", [59.0, 9.0], [58.0, 5.0]),
        ("<object x='20' y='4' width='40' height='10'><capsule/></object>", [54.0, 4.5], [59.5, 4.5]),
        ("<object x='20' y='4'><polygon points='0,0 40,0 40,30 20,6 0,30'/></object>", [57.0, 28.0], [40.0, 14.0]),
        ("<object x='20' y='4'><polyline points='0,0 40,0 40,30'/></object>", [60.0, 20.0], [50.0, 10.0]),
        ("<object gid='3' x='20' y='14' width='30' height='10'/>", [49.0, 5.0], [49.0, 15.0]),
        ("<object template='rock.tx' x='20' y='4'/>", [39.0, 9.0], [39.0, 5.0]),
    ] {
        let level = read(&[("a.tmx", &with_objects(object)), ("rock.tx", template)], WALLS, "").unwrap();
        assert!(is_solid(&level, solid[0], solid[1]) && !is_solid(&level, open[0], open[1]), "{object}");
    }
}

#[test]
fn no_car_gets_through_a_slanting_fence() {
    let map = with_objects("<object x='56' y='0'><polyline points='0,0 10,48'/></object>");
    for mode in ["force", "kinematic"] {
        let car = car("reckless", [0.0, 1.25], "east", &[[5.0, 1.25]]) + &format!("\nmode = '{mode}'");
        let mut round = jaywalk::round::Round::new(read(&[("a.tmx", &map)], WALLS, &car).unwrap(), 0);
        for _ in 0..300 {
            advance(&mut round, 0.1);
            assert!(round.sim().bodies()[0].position().x < 36.0);
        }
    }
}

#[test]
fn a_solid_blocks_sight_where_it_covers_whole_squares() {
    let level = load(&with_objects("<object x='32' y='0' width='24' height='16'/>"), WALLS);
    assert_eq!(tiles(&level), &drawn("__#___ ...... ______"));
}

#[test]
fn a_tiles_collision_shape_is_solid_and_flips_with_it() {
    let shaped = |width| {
        tileset(&format!("<tile id='2'><objectgroup><object width='{width}' height='16'/></objectgroup></tile>"))
    };
    let map = |width, number| tmx(&[&shaped(width), &street(), &lone("Walls", 1, number)]);
    for kinds in [WALLS, "Street = 'road', collisions = 'building'"] {
        let [plain, mirrored, turned] = [3, 3 | 1 << 31, 3 | 1 << 29].map(|number| load(&map(4, number), kinds));
        assert!(is_solid(&plain, 18.0, 8.0) && !is_solid(&plain, 30.0, 8.0));
        assert!(!is_solid(&mirrored, 18.0, 8.0) && is_solid(&mirrored, 30.0, 8.0));
        assert!(is_solid(&turned, 30.0, 2.0) && !is_solid(&turned, 18.0, 8.0));
        assert_eq!(tiles(&load(&map(16, 3), kinds)), &drawn("_#____ ...... ______"));
    }
    assert!(load(&map(4, 3), ROAD).warnings.to_string().contains("collision shapes are not used"));
}

#[test]
fn an_oversized_tile_covers_every_square_under_it() {
    let houses = "<tileset firstgid='5' name='Big' tilewidth='48' tileheight='32'><tileoffset x='16' y='0'/></tileset>";
    let level = load(&tmx(&[&tileset(""), houses, &street(), &lone("Walls", 7, 5)]), WALLS);
    assert_eq!(tiles(&level), &drawn("__###_ ..###. ______"));
}

#[test]
fn oblong_cells_are_squares_and_objects_stretch_with_them() {
    let map =
        with_objects("<object x='16' y='0' width='16' height='8'/>").replace("tileheight=\"16\"", "tileheight=\"8\"");
    assert_eq!(tiles(&load(&map, WALLS)), &drawn("_#____ ...... ______"));
}

#[test]
fn with_an_origin_no_decoration_moves_the_places_of_an_infinite_map() {
    let chunked = |name, x, cells: &[u32]| {
        format!(
            "<layer name='{name}'><data encoding='csv'><chunk x='{x}' y='0' width='6' height='3'>{}</chunk></data></layer>",
            csv(cells)
        )
    };
    let map = tmx(&[&tileset(""), &chunked("Street", 0, &STREET), &chunked("Flowers", -6, &STREET)])
        .replace("<map", "<map infinite='1'");
    let with = |more| read(&[("a.tmx", &map)], "Street = 'road', Flowers = 'scenery'", more).unwrap();
    assert_eq!(
        (tiles(&with("origin = [0, 0]")), with("origin = [0, 0]").warnings.faults.len()),
        (&drawn("______ ......"), 0)
    );
    // Without one, places count from the first drawn tile, as in levels that people have stored.
    assert_eq!(tiles(&with("")), &drawn("______......"));
    assert!(with("").warnings.to_string().contains("add `origin = [-6, 1]`"));
    assert!(with("origin = [2, 0]").warnings.to_string().contains("the road at Tiled's [0, 1] is not used"));
}

#[test]
fn a_tileset_named_like_a_layer_or_a_kind_changes_nothing() {
    for name in ["Street", "Roads"] {
        let map = tmx(&[&tileset("").replace("Town", name), &layer("name='Ground'", &[1; 18]), &street()]);
        assert_eq!(tiles(&load(&map, ROAD)), &drawn("______ ...... ______"));
    }
}

#[test]
fn objects_name_places_and_routes() {
    let map = with_objects(
        "<object name='Start' x='8' y='24'><point/></object><object name='beat' x='24' y='24'><polyline points='0,0 32,0'/></object>
         <object type='door' x='32' y='0' width='16' height='16'/><object type='door' x='88' y='8'><point/></object>",
    );
    let with = |more: &str| read(&[("a.tmx", &map)], WALLS, more);
    let level =
        with("[player]\nat = 'start'\nroute = ['beat', [5, 1]]\n[biscuits]\nbakery = [0, 0]\ndoors = 'door'").unwrap();
    let player = &level.setup.player.as_ref().unwrap().car;
    assert_eq!(player.position, Vec2::new(0.0, -10.0));
    assert_eq!(player.errand.places[..], [10.0, 30.0, 50.0].map(|x| Vec2::new(x, -10.0)));
    let jaywalk::games::Rules::Biscuits(rules) = &level.rules else { panic!() };
    assert_eq!(rules.doors.iter().map(|door| door.0.x).collect::<Vec<_>>(), [2.0, 5.0]);
    assert!(level.setup.town.ground.obstacles().is_empty() && tiles(&level).get([2, 0].into()) == Tile::Grass);
    assert!(with("[player]\nat = 'strat'").unwrap_err().to_string().contains("did you mean `start`"));
    assert!(with("[player]\nat = 'door'").unwrap_err().to_string().contains("`door` is 2 places"));
}

#[test]
fn what_is_not_used_is_named_until_it_is_called_scenery() {
    let map =
        tmx(&[&tileset(""), &street(), &lone("Flowers", 0, 1), "<objectgroup name='Loot'><object/></objectgroup>"]);
    assert!(load(&map, ROAD).warnings.to_string().contains("not used: `Flowers`, `Loot`"));
    assert_eq!(load(&map, "Street = 'road', Flowers = 'scenery', Loot = 'scenery'").warnings.to_string(), "");
}

#[test]
fn a_missing_tileset_or_template_is_an_error_only_if_kinds_needs_it() {
    let map = tmx(&[
        "<tileset firstgid='1' source='gone.tsx'/>",
        &street(),
        "<objectgroup name='Walls'><object template='lost.tx'/></objectgroup>",
    ]);
    assert!(load(&map, ROAD).warnings.to_string().contains("`gone.tsx`, `lost.tx` cannot be found"));
    let fault = |kinds| read(&[("a.tmx", &map)], kinds, "").unwrap_err().to_string();
    assert!(fault("tar = 'road'").contains("it may be in gone.tsx"));
    assert!(fault(WALLS).contains("is in lost.tx, which cannot be found"));
}

#[test]
fn faults_in_a_map_name_their_place_and_cause() {
    let map = tmx(&[&tileset(""), "\n", &street()]);
    let fault = |map: &str, kinds| read(&[("a.tmx", map)], kinds, "").unwrap_err().to_string();
    assert!(fault(&map.replace("2,2,", "2,"), ROAD).contains("line 2, layer `Street`: it does not hold the 18 tiles"));
    assert!(fault(&map, "'Town:9' = 'road'").contains("numbered from 0 to 3"));
    assert!(fault(&with_objects("<object x='NaN'/>"), WALLS).contains("line 1: `x` cannot be \"NaN\""));
    assert!(fault(&with_objects("<object width='1e30' height='9'/>"), WALLS).contains("a shape reaches over"));
}

proptest::proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_damaged_map_with_objects_is_read_or_refused_but_never_panics(damage in crate::levels::damage()) {
        let map = with_objects(
            "\n<object x='20' y='4' rotation='30'><polygon points='0,0 40,0 40,30 20,6 0,30'/></object>
             <object x='8' y='9' width='40' height='10'><ellipse/></object>\n<object gid='3' x='20' y='14' width='30' height='10'/>",
        );
        if let Ok(level) = read(&[("a.tmx", &crate::levels::damaged(&map, &damage))], WALLS, "") {
            proptest::prop_assert!(level.setup.town.ground.solids().all(|solid| (solid.centre + solid.half + solid.axis).is_finite()));
        }
    }
}

#[test]
fn a_copy_of_a_level_has_its_pictures() {
    let desk = Desk::with("");
    assert_eq!(desk.call("new copy/a.toml --from tiled").0, 0);
    assert_eq!(desk.call("new again/b.toml --from copy/a.toml").0, 0);
    assert_eq!(std::fs::read(desk.path("again/village.png")).unwrap(), include_bytes!("../../levels/village.png"));
}

#[test]
fn a_level_for_a_map_names_it_where_it_is_and_loads() {
    let desk = Desk::with("");
    desk.write("my city.tmx", &with_objects("<object width='8' height='8'/>"));
    assert!(desk.command("new levels/town.toml --from").arg("my city.tmx").output().unwrap().status.success());
    let text = desk.read("levels/town.toml");
    assert!(text.contains("file = \"../my city.tmx\"") && text.contains("# Walls = \"scenery\""), "{text}");
    assert_eq!(
        desk.call("check levels/town.toml --set map.kinds.Street=road --set map.kinds.Walls=building --deny-warnings")
            .0,
        0
    );
}

#[test]
fn a_profiles_missing_picture_is_a_warning() {
    let desk = Desk::with("");
    desk.write("a.toml", "[profiles.safe]\npicture = 'car.png'");
    assert!(desk.call("check a.toml").2.contains("car.png cannot be found"));
}
