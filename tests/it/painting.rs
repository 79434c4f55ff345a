//! Painting a level: edits to its text, and traffic that carries on through them.

use glam::{ivec2, vec2};
use jaywalk::{
    IVec2, Vec2,
    keys::Severity,
    level::{
        BUNDLED, Level, Source, TEMPLATE,
        draft::{Draft, Edit, Pin, flood, line, rectangle},
        empty_level, save_text, write_copy,
    },
    map::Tile,
    round::Round,
};
use proptest::prelude::*;

use crate::support::*;

fn add(list: &'static str, keys: &[(&'static str, &str)]) -> Edit {
    Edit::Add(list, keys.iter().map(|&(key, value)| (key, value.into())).collect())
}

fn path(dotted: &str) -> Vec<String> {
    dotted.split('.').map(String::from).collect()
}

fn pin(draft: &Draft, table: &str, key: &str, number: usize) -> Pin {
    draft.pins(None).into_iter().filter(|pin| (pin.thing.table, pin.key) == (table, key)).nth(number).unwrap()
}

fn applied(text: &str, edit: impl Fn(&Draft) -> Edit) -> String {
    let mut draft = Draft::new(text);
    draft.apply(&edit(&draft)).unwrap();
    draft.text().to_owned()
}

#[test]
fn a_town_is_painted_undone_saved_and_reloaded() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("town.toml");
    write_copy(&empty_level(&file).unwrap(), &[], &file).unwrap();
    let empty = Level::load(file.to_str().unwrap()).unwrap();
    let (mut draft, mut texts) = (Draft::new(&empty.source.text), vec![empty.source.text.clone()]);
    for edit in [
        Edit::Paint(rectangle(ivec2(1, 1), ivec2(11, 9), true), Tile::Road),
        Edit::Paint(line(ivec2(6, 1), ivec2(6, 9)), Tile::Road),
        Edit::Paint(line(ivec2(1, 5), ivec2(11, 5)), Tile::Road),
        add("lights", &[("at", "[6, 5]")]),
        add("traffic", &[("count", "5")]),
        Edit::Set(path("player.at"), Some("[3, 1.25]".into())),
        Edit::All(vec![
            Edit::Set(path("biscuits.bakery"), Some("[1, 3]".into())),
            Edit::Extend(path("biscuits.doors"), vec2(9.0, 9.0)),
        ]),
        Edit::Grow(IVec2::NEG_X, 2),
    ] {
        draft.apply(&edit).unwrap();
        texts.push(draft.text().to_owned());
    }
    let block = flood(&level(draft.text()).setup.town.ground.tiles, ivec2(4, 2));
    draft.apply(&Edit::Paint(block.clone(), Tile::Building)).unwrap();
    for text in texts.iter().rev() {
        draft.undo();
        assert_eq!(draft.text(), text);
    }
    assert!(!draft.can_undo());
    texts.iter().for_each(|_| draft.redo());
    save_text(&empty.source, draft.text()).unwrap();

    let town = Level::load(file.to_str().unwrap()).unwrap();
    let tiles = &town.setup.town.ground.tiles;
    assert_eq!((town.warnings.to_string(), block.len(), tiles.size()), (String::new(), 12, ivec2(20, 12)));
    assert_eq!(
        [ivec2(8, 5), ivec2(7, 4), ivec2(9, 4)].map(|tile| tiles.get(tile)),
        [Tile::Road, Tile::Building, Tile::Grass]
    );
    assert_eq!(town.setup.player.unwrap().car.position, vec2(50.0, -12.5));
    assert!(
        empty.source.text.lines().filter(|line| line.starts_with("# ")).all(|line| town.source.text.contains(line))
    );
    assert!(save_text(&empty.source, "").unwrap_err().contains("meanwhile"));
}

#[test]
fn painting_and_growing_change_only_what_they_must() {
    let text = "[map]\r\ntiles = '''\r\n  ,,\r\n  ,,\r\n''' # two\r\n[player]\r\nat = [ 0.1, 1 ] # here\r\n";
    assert_eq!(
        applied(text, |_| Edit::Paint(vec![ivec2(1, 0), ivec2(2, 0), ivec2(-1, 1)], Tile::Southbound)),
        text.replacen(",,", ",v", 1)
    );
    assert_eq!(applied(text, |_| Edit::Grow(IVec2::NEG_X, 2)), text.replace(",,", "\"\",,").replace("0.1", "2.1"));
    assert_eq!(applied(text, |_| Edit::Grow(IVec2::Y, 1)), text.replace("\r\n'''", "\r\n  \"\"\r\n'''"));
    assert_eq!(
        applied("map.tiles = \",,\\n,,\"", |_| Edit::Paint(vec![IVec2::ONE], Tile::Grass)),
        "map.tiles = '''\n,,\n,\"\n'''"
    );
    assert!(Draft::new(text).apply(&Edit::Grow(IVec2::X, 4095)).unwrap_err().contains("4096"));
}

#[test]
fn growing_keeps_every_place_of_every_bundled_level_on_its_tile() {
    for (name, text) in BUNDLED.iter().filter(|level| level.1.contains("\ntiles =") && level.0 != "metropolis") {
        let mut draft = Draft::new(text);
        let before = draft.pins(None);
        draft.apply(&Edit::All(vec![Edit::Grow(IVec2::NEG_X, 3), Edit::Grow(IVec2::NEG_Y, 1)])).unwrap();
        assert!(
            before
                .iter()
                .zip(draft.pins(None))
                .all(|(old, new)| new.place.abs_diff_eq(old.place + vec2(3.0, 1.0), 1e-4))
        );
        assert_eq!(level(draft.text()).warnings.faults.len(), level(text).warnings.faults.len(), "{name}");
    }
}

#[test]
fn things_are_added_and_deleted_however_the_level_writes_them() {
    for text in [TEMPLATE, &TEMPLATE.replace('\n', "\r\n"), "car = [{ at = [1, 1] }] # one\n", "car = []\n"] {
        let more = applied(text, |_| add("car", &[("at", "[2, 1]")]));
        let last = level(&more).setup.cars.len() - 1;
        assert_eq!(level(&more).setup.cars[last].position.x / level(&more).setup.town.ground.tiles.tile_size(), 2.0);
        assert_eq!(applied(&more, |draft| Edit::Delete(pin(draft, "car", "at", last))), text);
    }
    let dotted = "# me\nplayer.at = [1, 1]\nrate = 30\nplayer.heading = 90\n";
    assert_eq!(applied(dotted, |draft| Edit::Delete(pin(draft, "player", "at", 0))), "# me\nrate = 30\n");
    let crowd = "[[crowd]]\nplaces = [[1, 1]]\n[[crowd.behaviours]]\ndo = 'wander'\n[player]\nat = [0, 0]\n";
    assert_eq!(applied(crowd, |draft| Edit::Delete(pin(draft, "crowd", "places", 0))), "[player]\nat = [0, 0]\n");
}

#[test]
fn a_route_is_extended_moved_and_shortened_until_it_is_no_loop() {
    let text = "[[car]]\nat = [0, 0]\nroute = [[1, 0], [2, 0]]  # round\nloop = true\n";
    assert_eq!(
        applied(text, |_| Edit::Extend(path("car.0.route"), vec2(3.5, -0.0))),
        text.replace("0]]  #", "0], [3.5, 0]]  #")
    );
    assert_eq!(
        applied(text, |draft| Edit::Move(pin(draft, "car", "route", 1), vec2(7.0, 0.1))),
        text.replace("[2, 0]", "[7, 0.1]")
    );
    assert_eq!(
        applied(text, |draft| Edit::Delete(pin(draft, "car", "route", 0))),
        "[[car]]\nat = [0, 0]\nroute = [[2, 0]]  # round\n"
    );
}

#[test]
fn faults_are_on_their_spot_and_the_rest_of_the_level_runs() {
    let (town, mut draft) = (level(TEMPLATE), Draft::new(TEMPLATE));
    draft.apply(&add("lights", &[("at", "[3, 6]")])).unwrap();
    draft.apply(&Edit::Paint(vec![ivec2(6, 3)], Tile::Building)).unwrap();
    draft.apply(&Edit::Paint(line(ivec2(10, 2), ivec2(10, 3)), Tile::Building)).unwrap();
    draft
        .apply(&Edit::All(vec![Edit::Grow(IVec2::Y, 1), Edit::Paint(line(ivec2(4, 8), ivec2(6, 8)), Tile::Road)]))
        .unwrap();
    let review = draft.review(&town);
    let faults: Vec<_> = review.faults.iter().map(|fault| (fault.severity, fault.place.unwrap().to_array())).collect();
    assert_eq!(faults, [(Severity::Error, [3.0, 6.0]), (Severity::Error, [6.0, 3.0]), (Severity::Warning, [4.0, 8.0])]);
    let setup = review.level.unwrap().setup;
    assert!(setup.player.is_none() && setup.traffic.len() == 2 && setup.town.ground.tiles.size().y == 9);
}

#[test]
fn traffic_carries_on_where_it_was_and_takes_to_a_new_street() {
    let text = ring() + &traffic("safe", 5) + &car("safe", [2.0, 1.25], "east", &[[4.0, 1.25], [8.0, 1.25]]);
    let (old, mut draft) = (after(&text, 6.0), Draft::new(&text));
    let bottom = old.sim().town().ground.tiles.size().y - 2;
    draft
        .apply(&Edit::All(vec![
            Edit::Paint(line(ivec2(5, 1), ivec2(5, bottom)), Tile::Road),
            Edit::Grow(IVec2::NEG_X, 1),
        ]))
        .unwrap();
    let mut round = old.carried_into(draft.review(old.level()).level.unwrap(), Vec2::X * 10.0);
    let places = |round: &Round| round.sim().bodies().iter().map(|body| body.position()).collect::<Vec<_>>();
    assert_eq!(places(&round), places(&old).iter().map(|place| place + Vec2::X * 10.0).collect::<Vec<_>>());
    assert_eq!((round.steps(), &round.sim().errand(0).unwrap().places[..]), (old.steps(), &[vec2(90.0, -12.5)][..]));
    let is_taken = (0..60).any(|_| {
        advance(&mut round, 0.5);
        places(&round).iter().any(|&place| round.sim().town().ground.tiles.tile_at(place) == ivec2(6, 3))
    });
    assert!(is_taken);
}

#[test]
fn a_car_that_is_built_over_starts_again_on_the_road() {
    let text = grid(2) + &traffic("safe", 6);
    let (old, mut draft) = (after(&text, 3.0), Draft::new(&text));
    let under = old.sim().town().ground.tiles.tile_at(old.sim().bodies()[0].position());
    draft.apply(&Edit::Paint(vec![under], Tile::Building)).unwrap();
    let round = old.carried_into(Level::new(Source::from_text("a", draft.text())).unwrap(), Vec2::ZERO);
    assert_eq!(
        round
            .sim()
            .bodies()
            .iter()
            .filter(|body| round.sim().town().ground.tiles.at(body.position()).is_road())
            .count(),
        6
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_line_joins_its_ends_side_to_side_and_keeps_to_the_straight(ends in prop::array::uniform4(-30..30i32)) {
        let (from, to) = (ivec2(ends[0], ends[1]), ivec2(ends[2], ends[3]));
        let tiles = line(from, to);
        prop_assert_eq!((tiles[0], tiles[tiles.len() - 1]), (from, to));
        prop_assert!(tiles.windows(2).all(|pair| pair[0].manhattan_distance(pair[1]) == 1));
        prop_assert!(tiles.iter().all(|tile| (to - from).as_vec2().normalize_or_zero().perp_dot((tile - from).as_vec2()).abs() < 0.72));
    }
}
