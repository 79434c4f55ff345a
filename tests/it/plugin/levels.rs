//! Whole levels: spawned, loaded as assets, and reloaded.

use bevy::asset::LoadState;

use super::*;

fn with_assets(folder: &str) -> App {
    let mut app = bare_app(60.0);
    app.add_plugins((AssetPlugin { file_path: folder.into(), ..default() }, JaywalkPlugin::default())).finish();
    app
}

/// Assets load on other threads.
fn wait_for(app: &mut App, is_done: &dyn Fn(&mut App) -> bool) {
    let is_done_soon = (0..6000).any(|_| {
        app.update();
        std::thread::sleep(Duration::from_millis(10));
        is_done(app)
    });
    assert!(is_done_soon);
}

#[test]
fn a_spawned_level_starts_and_drives_as_in_the_sandbox() {
    for mode in ["force", "kinematic"] {
        let text = format!("seed = 3\nmode = '{mode}'\n{}{}", grid(4), traffic("safe", 4));
        let (mut app, _) = spawned(&text);
        run(&mut app, 20.0);
        let mut sim = jaywalk::sim::Sim::new(&level(&text).setup, 3);
        (0..20 * 60).for_each(|_| sim.step(None));
        let cars: Vec<_> = all::<Car>(&mut app).into_iter().map(|car| metres(app.world(), car)).collect();
        assert_eq!(cars.len(), 4);
        for body in sim.bodies() {
            assert!(least(cars.iter().map(|car| car.distance(body.position()))) < 2.0, "{mode}: {cars:?} {body:?}");
        }
    }
}

/// `JAYWALK_SOAK=1` makes it an hour.
#[test]
fn safe_traffic_flows_untouched_in_the_plugin() {
    let minutes = if std::env::var_os("JAYWALK_SOAK").is_some() { 60 } else { 2 };
    let (mut app, _) = spawned(&(grid(4) + &traffic("safe", 60)));
    listen::<Crashed>(&mut app);
    let cars = all::<Car>(&mut app);
    for _ in 0..minutes {
        let mut driven = vec![0.0; cars.len()];
        for _ in 0..60 {
            run(&mut app, 1.0);
            driven.iter_mut().zip(&cars).for_each(|(metres, &car)| *metres += speed(app.world(), car));
        }
        assert!(least(driven) > 15.0);
        assert_eq!(heard::<Crashed>(&app), []);
    }
}

#[test]
fn pedestrians_stroll_and_sheep_flee_whom_the_level_names() {
    let text = "[player]\nat = [0, 0]\non_foot = true\n[[crowd]]\nplaces = [[0.2, 0]]\n\
        behaviours = [{ do = 'flee', whom = 'player', within = 10 }]\n\
        [[crowd]]\nname = 'Dog'\nplaces = [[0, 5]]\nspeed = 5\nbehaviours = [{ do = 'pursue', whom = 'crowd', within = 100 }]\n";
    let (mut app, _) = spawned(text);
    let walkers = all::<Walker>(&mut app);
    let start = metres(app.world(), walkers[0]).distance(metres(app.world(), walkers[1]));
    run(&mut app, 3.0);
    assert!(metres(app.world(), walkers[0]).length() > 4.0);
    assert!(metres(app.world(), walkers[0]).distance(metres(app.world(), walkers[1])) < start * 0.8);

    let (mut app, _) = spawned(&(street() + "[[pedestrians]]\ncount = 10\n"));
    let starts: Vec<_> = all::<Walker>(&mut app).into_iter().map(|it| (it, metres(app.world(), it))).collect();
    run(&mut app, 10.0);
    assert!(starts.iter().filter(|(it, start)| metres(app.world(), *it).distance(*start) > 3.0).count() >= 7);
}

#[test]
fn a_car_of_the_games_own_carries_on_in_the_next_town() {
    let (mut app, streets) = spawned(&(grid(6) + &traffic("safe", 5)));
    let own = app.world_mut().spawn((Car::new(Profile::safe()), streets.place([23.0, 21.25], 0.0))).id();
    run(&mut app, 3.0);
    SpawnLevel(level(&ring())).apply(app.world_mut());
    app.world_mut().entity_mut(own).insert(streets.place([2.0, 1.25], 0.0));
    run(&mut app, 4.0);
    assert!(all::<Car>(&mut app) == [own] && speed(app.world(), own) > 6.0);
}

#[test]
fn a_reloaded_level_retunes_its_cars_or_is_spawned_anew_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("towns")).unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join("towns").join(name), text).unwrap();
    let town = |cars| format!("\u{feff}profiles_from = 'cars.toml'\n{}{}", grid(2), traffic("safe", cars));
    write("town.toml", &town(3));
    write("cars.toml", "[profiles.safe]\nmax_speed = 5\n");
    let mut app = with_assets(folder.path().to_str().unwrap());
    let server = app.world().resource::<AssetServer>().clone();
    let handle = server.load("towns/town.toml");
    app.insert_resource(CurrentLevel(handle.clone()));
    wait_for(&mut app, &|app| all::<Car>(app).len() == 3);
    let (cars, walls) = (all::<Car>(&mut app), all::<Wall>(&mut app).len());
    assert_eq!(app.world().get::<Car>(cars[0]).unwrap().profile.max_speed, 5.0);

    write("cars.toml", "[profiles.safe]\nmax_speed = 7\n");
    server.reload("towns/town.toml");
    wait_for(&mut app, &|app| app.world().get::<Car>(cars[0]).unwrap().profile.max_speed == 7.0);

    write("town.toml", &(town(3) + "cuont = 1\n"));
    server.reload("towns/town.toml");
    wait_for(
        &mut app,
        &|_| matches!(server.load_state(&handle), LoadState::Failed(it) if it.to_string().contains("cuont")),
    );
    assert_eq!(all::<Car>(&mut app).len(), 3);

    write("town.toml", &town(5));
    server.reload("towns/town.toml");
    wait_for(&mut app, &|app| all::<Car>(app).len() == 5);
    assert!(app.world().get_entity(cars[0]).is_err() && all::<Wall>(&mut app).len() == walls);
}

#[test]
fn a_level_is_loaded_with_its_tiled_map_and_tileset() {
    let mut app = with_assets(concat!(env!("CARGO_MANIFEST_DIR"), "/levels"));
    let handle = app.world().resource::<AssetServer>().load("tiled.toml");
    app.insert_resource(CurrentLevel(handle));
    wait_for(&mut app, &|app| !all::<Car>(app).is_empty());
    let expected = jaywalk::level::Level::load("tiled").unwrap().setup.town;
    assert_eq!(app.world().resource::<Streets>().town().ground.tiles, expected.ground.tiles);
    assert_eq!(all::<Wall>(&mut app).len(), expected.ground.solids().count());
}
