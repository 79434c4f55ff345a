//! The painter, by pointer and keys, and a level's own pictures.

use glam::{IVec2, UVec2, Vec2};

use super::*;
use crate::{
    app::render::Gallery,
    keys::Place,
    level::{TEMPLATE, empty_level, write_copy},
    map::Tile,
};

impl User {
    fn opens_file(path: &Path) -> Self {
        Self::opens(Source::open(path.to_str().unwrap()).unwrap(), false)
    }

    fn spot(&mut self, place: [f32; 2]) -> egui::Pos2 {
        let session = self.session();
        session.views()[0].to_screen(session.level().setup.town.ground.tiles.world(Place(place.into())))
    }

    /// Waits until the panel is there and the camera has come to rest.
    fn settles(&mut self) {
        self.finds("Painter");
        self.waits(3.0);
    }

    fn drags(&mut self, from: [f32; 2], to: [f32; 2]) {
        for (place, pressed) in [(from, true), (to, false)] {
            let pos = self.spot(place);
            self.frame(vec![egui::Event::PointerMoved(pos)]);
            self.frame(vec![egui::Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: default(),
            }]);
        }
    }

    fn chooses(&mut self, label: &str) {
        self.finds(label);
        let rect = self.texts.iter().find(|text| text.0 == label).unwrap().1;
        self.clicks_at(rect.center());
    }

    fn puts(&mut self, thing: &str, place: [f32; 2]) {
        self.chooses(thing);
        self.drags(place, place);
    }

    fn taps_with_control(&mut self, key: KeyCode) {
        self.sets(KeyCode::ControlLeft, true);
        self.taps(key);
        self.sets(KeyCode::ControlLeft, false);
        self.waits(0.1);
    }

    fn tile(&mut self, tile: [i32; 2]) -> Tile {
        self.session().round().sim().town().ground.tiles.get(tile.into())
    }
}

fn at_the_painter_of(text: &str) -> (User, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("town.toml"), text).unwrap();
    let mut user = User::opens_file(&folder.path().join("town.toml"));
    user.waits(1.0);
    user.taps(KeyCode::KeyB);
    user.settles();
    (user, folder)
}

#[test]
fn an_empty_map_becomes_a_saved_town_with_lights_and_a_delivery() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("town.toml");
    write_copy(&empty_level(&path).unwrap(), &[], &path).unwrap();
    let mut user = User::opens_file(&path);
    user.settles();
    user.drags([1.0, 1.0], [16.0, 10.0]);
    user.taps(KeyCode::Digit3);
    user.drags([8.0, 1.0], [8.0, 10.0]);
    user.drags([1.0, 5.0], [16.0, 5.0]);
    user.chooses("building");
    user.puts("Fill", [3.0, 3.0]);
    user.puts("Fill", [12.0, 3.0]);
    user.taps_with_control(KeyCode::KeyZ);
    assert_eq!([user.tile([7, 4]), user.tile([12, 3]), user.tile([8, 7])], [Tile::Building, Tile::Grass, Tile::Road]);
    (0..3).for_each(|_| user.chooses("+"));
    user.puts("Lights", [8.0, 5.0]);
    user.puts("Player", [3.0, 4.8]);
    user.puts("Bakery", [5.0, 5.0]);
    user.drags([12.0, 5.0], [12.0, 5.0]);
    user.taps_with_control(KeyCode::KeyS);

    let town = Level::load(path.to_str().unwrap()).unwrap();
    assert_eq!((town.warnings.to_string(), town.setup.traffic[0].count), (String::new(), 3));
    let player = town.setup.player.unwrap().car;
    assert_eq!((player.position, player.axis), (Vec2::new(30.0, -47.5), Vec2::NEG_X));
    assert_eq!(town.setup.lights.as_written().count(), 1);
    user.taps(KeyCode::KeyB);
    assert!(matches!(user.session().round().game(), Game::Biscuits(_)) && !user.session().has_unsaved());
}

#[test]
fn one_way_road_points_the_way_that_it_is_drawn() {
    let (mut user, _folder) = at_the_painter_of(TEMPLATE);
    user.chooses("one-way");
    user.drags([13.0, 5.0], [13.0, 2.0]);
    user.chooses("Rectangle");
    user.drags([2.0, 2.0], [4.0, 4.0]);
    let arrows = [[13, 2], [2, 2], [2, 4], [4, 4], [4, 2]].map(|tile| user.tile(tile).arrow());
    assert_eq!(arrows, [IVec2::NEG_Y, IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X]);
}

#[test]
fn a_wide_stroke_paints_a_wide_street() {
    let (mut user, _folder) = at_the_painter_of(TEMPLATE);
    ["Line", " 2 "].into_iter().for_each(|label| user.chooses(label));
    user.drags([2.0, 2.0], [3.0, 2.0]);
    assert!(user.session().painter.draft.text().contains("\n#....,,,#.\"\"\".#\n#....,,,#."));
}

#[test]
fn a_car_is_placed_sent_moved_turned_and_deleted_while_the_traffic_goes_on() {
    let (mut user, _folder) = at_the_painter_of(TEMPLATE);
    let steps = user.session().round().steps();
    user.puts("Car", [4.0, 6.2]);
    user.puts("Add stops", [13.0, 3.0]);
    user.taps(KeyCode::Escape);
    user.drags([4.0, 6.25], [6.0, 6.25]);
    user.taps(KeyCode::KeyR);
    assert!(
        user.session()
            .painter
            .draft
            .text()
            .ends_with("[[car]]\nat = [6, 6.25]\nheading = \"south\"\nroute = [[13, 3]]\n")
    );
    assert!(user.session().round().steps() > steps && user.session().round().sim().bodies().len() == 9);
    user.taps(KeyCode::Delete);
    assert_eq!(user.session().painter.draft.text(), TEMPLATE);
}

#[test]
fn an_error_is_shown_on_its_spot_and_is_not_saved() {
    let (mut user, folder) = at_the_painter_of(TEMPLATE);
    user.puts("Lights", [4.0, 6.0]);
    user.finds("not on a junction");
    let spot = user.spot([4.0, 6.0]);
    assert!(
        user.texts.iter().any(|(text, rect)| text.contains("not on a junction") && rect.distance_to_pos(spot) < 60.0)
    );
    user.taps_with_control(KeyCode::KeyS);
    assert_eq!(fs::read_to_string(folder.path().join("town.toml")).unwrap(), TEMPLATE);
    user.session().leave(Leaving::Quit);
    assert!(!user.session().has_quit);
}

#[test]
fn an_editors_save_is_taken_and_undo_brings_the_painting_back() {
    let (mut user, folder) = at_the_painter_of(TEMPLATE);
    user.puts("Brush", [3.0, 2.0]);
    save_by_renaming(&folder.path().join("town.toml"), &TEMPLATE.replace("count = 6", "count = 2"));
    user.waits(0.5);
    assert_eq!((user.tile([3, 2]), user.session().has_unsaved()), (Tile::Building, false));
    user.taps_with_control(KeyCode::KeyZ);
    assert_eq!((user.tile([3, 2]), user.session().has_unsaved()), (Tile::Road, true));
}

#[test]
fn what_was_tuned_and_what_was_painted_are_saved_together() {
    let (mut user, folder) = at_the_painter_of(TEMPLATE);
    user.puts("Brush", [3.0, 2.0]);
    user.taps(KeyCode::KeyB);
    user.session().tune("profiles.safe.max_speed", Some("5.0".into()));
    assert!(user.session().save());
    let wanted = TEMPLATE.replacen("#.###,", "#.#.#,", 1).replace("max_speed = 8.0", "max_speed = 5.0");
    assert_eq!(fs::read_to_string(folder.path().join("town.toml")).unwrap(), wanted);
}

#[test]
fn a_look_into_the_painter_leaves_the_round_as_it_was() {
    let mut user = User::opens(Source::open("crosswalk").unwrap(), false);
    user.waits(1.0);
    user.session().toggle_painter();
    let steps = user.session().round().steps();
    user.waits(1.0);
    assert!(matches!(user.session().round().game(), Game::Sandbox));
    user.session().toggle_painter();
    assert!(matches!(user.session().round().game(), Game::Biscuits(_)) && user.session().round().steps() == steps);
}

#[test]
fn a_tile_that_is_clicked_in_a_tiled_map_is_given_a_kind() {
    let mut user = User::opens(Source::open("tiled").unwrap(), false);
    user.taps(KeyCode::KeyB);
    user.settles();
    user.drags([5.0, 2.0], [5.0, 2.0]);
    let row = user.finds("village:1").center().y;
    let menu = user.texts.iter().find(|(text, rect)| text == "not said" && rect.y_range().contains(row)).unwrap().1;
    user.clicks_at(menu.center());
    user.chooses("southbound");
    assert_eq!(user.tile([7, 2]), Tile::Southbound);
    assert!(user.session().painter.draft.text().contains("\n\"village:1\" = \"southbound\"\n"));
}

#[test]
fn a_maps_tiles_and_a_profiles_picture_are_cut_out_and_a_missing_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("town.toml");
    write_copy(&Level::load("tiled").unwrap(), &["profiles.safe.picture=car.svg".into()], &path).unwrap();
    let upright =
        "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='2'><rect width='1' height='1' fill='red'/></svg>";
    fs::write(folder.path().join("car.svg"), upright).unwrap();
    let level = Level::load(path.to_str().unwrap()).unwrap();
    let gallery = Gallery::with(&level, &default());
    let car = gallery.atlas.picture(gallery.cars["car.svg"]);
    assert_eq!([car.at(UVec2::ZERO), car.at(car.size.with_y(0))], [[0; 4], [255, 0, 0, 255]]);
    assert!(gallery.covers_map && gallery.tiles.len() == 10);

    fs::write(folder.path().join("village.png"), "no picture").unwrap();
    let gallery = Gallery::with(&level, &default());
    assert!(!gallery.covers_map && gallery.problems.first().unwrap().starts_with("Cannot show village.png"));
}
