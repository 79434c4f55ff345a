//! What a game does with the traffic: hearing of it, holding it, rerouting it and adding to it.

use bevy::ecs::system::RunSystemOnce;
use jaywalk::roads::Light;

use super::*;

#[test]
fn a_passing_car_sees_misses_and_loses_the_player_and_a_closer_one_crashes() {
    for (row, misses, crashes) in [(2.05, 1, 0), (2.25, 0, 1)] {
        let (mut app, streets) = app(&street(), 10.0, 60.0);
        listen::<SawPlayer>(&mut app);
        listen::<LostPlayer>(&mut app);
        listen::<NearMiss>(&mut app);
        listen::<Crashed>(&mut app);
        let blind = Profile { brakes_for_player: false, look_ahead: 0.0, ..Profile::safe() };
        let car = Car::new(blind).with_route([streets.position([19.0, 2.25])], false);
        let car = app.world_mut().spawn((car, streets.place([1.0, 2.25], 0.0))).id();
        let player = app.world_mut().spawn((Player::default(), streets.place([7.0, row], 0.0))).id();
        run(&mut app, 12.0);
        assert_eq!((heard(&app), heard(&app)), (&[SawPlayer { car }][..], &[LostPlayer { car }][..]));
        assert_eq!((heard::<NearMiss>(&app).len(), heard::<Crashed>(&app).len()), (misses, crashes));
        assert!(heard::<Crashed>(&app).iter().all(|it| it.involves(car) && it.involves(player) && it.speed > 7.0));
    }
}

#[test]
fn a_held_car_waits_calmly_and_drives_on_when_let_go() {
    #[derive(Component)]
    struct Held;
    for mode in ["force", "kinematic"] {
        let (mut app, _) =
            spawned(&format!("mode = '{mode}'\n{}{}", street(), car("safe", [1.0, 2.25], "east", &[[12.0, 2.25]])));
        let hold = |mut cars: Query<&mut CarIntent, With<Held>>| cars.iter_mut().for_each(|mut intent| intent.hold());
        app.add_systems(FixedUpdate, hold.after(Decide).before(Apply));
        listen::<StateChanged>(&mut app);
        listen::<Arrived>(&mut app);
        let entity = all::<Car>(&mut app)[0];
        run(&mut app, 3.0);
        app.world_mut().entity_mut(entity).insert(Held);
        run(&mut app, 4.0);
        let place = metres(app.world(), entity);
        run(&mut app, 20.0);
        assert!(place.x > 25.0 && metres(app.world(), entity).distance(place) < 0.01, "{mode}");
        app.world_mut().entity_mut(entity).remove::<Held>();
        run(&mut app, 20.0);
        let states: Vec<_> = heard::<StateChanged>(&app).iter().map(|change| change.to).collect();
        assert_eq!(states, [State::Cruising, State::Arriving, State::Parked], "{mode}");
        assert_eq!(heard::<Arrived>(&app), [Arrived { entity }]);
    }
}

#[test]
fn cars_that_get_new_routes_at_any_moment_keep_their_turns_and_arrive() {
    let (mut app, streets) = spawned(&(grid(2) + &traffic("safe", 12)));
    listen::<Crashed>(&mut app);
    listen::<Arrived>(&mut app);
    let cars = all::<Car>(&mut app);
    let stops = [[3.0, 1.0], [7.0, 9.0], [1.0, 7.0], [9.0, 3.0], [5.0, 3.0]].map(|place| streets.position(place));
    for turn in 0..200 {
        let route = [stops[turn % 5], stops[(turn + 1) % 5]];
        app.world_mut().get_mut::<Car>(cars[turn % cars.len()]).unwrap().set_route(route, true);
        run(&mut app, 0.3);
    }
    assert_eq!(heard::<Crashed>(&app), []);
    cars.iter().for_each(|&car| app.world_mut().get_mut::<Car>(car).unwrap().set_route([], false));
    app.world_mut().get_mut::<Car>(cars[0]).unwrap().set_route([stops[1]], false);
    assert!(run_until(&mut app, 90.0, |world| !world.resource::<Heard<Arrived>>().0.is_empty()).is_some());
    assert!(metres(app.world(), cars[0]).distance(stops[1] / 10.0) < 6.0);
}

#[test]
fn a_car_waits_at_a_light_until_the_game_switches_it() {
    let text = grid(2) + "[[lights]]\nat = [5, 5]\n" + &car("safe", [2.0, 5.25], "east", &[[8.0, 5.25]]);
    let (mut app, streets) = spawned(&text);
    let (car, lights) = (all::<Car>(&mut app)[0], all::<TrafficLight>(&mut app));
    let at_kerb = |light: &&Entity| metres(app.world(), **light).distance(Vec2::new(45.0, -55.0)) < 1.0;
    let its = *lights.iter().find(at_kerb).unwrap();
    let mut after = |phase, seconds| {
        assert!(app.world_mut().resource_mut::<Streets>().switch_lights(streets.position([5.0, 5.0]), phase));
        run(&mut app, seconds);
        let shows = |light: Entity| app.world().get::<TrafficLight>(light).unwrap().shows;
        let green = lights.iter().filter(|&&light| shows(light) == Light::Green).count();
        (shows(its), green, metres(app.world(), car).x > 50.0)
    };
    assert_eq!(after(Phase::AllRed, 8.0), (Light::Red, 0, false));
    assert_eq!(after(Phase::NorthSouth, 4.0), (Light::Red, 2, false));
    assert_eq!(after(Phase::EastWest, 8.0), (Light::Green, 2, true));
    assert_eq!(after(Phase::Timed, 1.0), (Light::Red, 2, true));
}

#[test]
fn free_places_run_out_before_cars_overlap() {
    let (mut app, streets) = spawned(&(grid(2) + &traffic("safe", 6)));
    listen::<Crashed>(&mut app);
    let centre = streets.position([5.0, 5.0]);
    let fill = move |mut lanes: Lanes| {
        std::iter::from_fn(|| lanes.free_place(centre, 350.0, &Profile::safe())).collect::<Vec<_>>()
    };
    let places: Vec<Transform> = app.world_mut().run_system_once(fill).unwrap();
    assert!((8..=24).contains(&places.len()), "{}", places.len());
    assert!(places.iter().all(|place| place.translation.truncate().distance(centre) <= 350.0));
    app.world_mut().spawn_batch(places.into_iter().map(|place| (Car::new(Profile::safe()), place)));
    run(&mut app, 15.0);
    assert_eq!(heard::<Crashed>(&app), []);
}

#[test]
fn traffic_follows_the_player_and_comes_and_goes_out_of_sight() {
    let (mut app, streets) = spawned(&grid(12));
    listen::<Crashed>(&mut app);
    app.insert_resource(Traffic { cars_per_km: 10.0, sight: 40.0, reach: 90.0, ..default() });
    let player = app.world_mut().spawn((Player::default(), streets.place([12.0, 23.0], 0.0))).id();
    let mut known: Vec<(Entity, f32)> = Vec::new();
    for frame in 0..1200 {
        app.world_mut().get_mut::<Transform>(player).unwrap().translation.x += 2.0;
        app.update();
        let cars = all::<Car>(&mut app).into_iter();
        let now: Vec<_> =
            cars.map(|car| (car, metres(app.world(), car).distance(metres(app.world(), player)))).collect();
        for (these, those) in [(&now, &known), (&known, &now)] {
            assert!(these.iter().all(|car| car.1 > 40.0 || those.iter().any(|other| other.0 == car.0)));
        }
        // A circle of 90 m holds about 1.9 km of lane.
        assert!(frame < 30 || (15..=23).contains(&now.len()) && now.iter().all(|car| car.1 < 105.0), "{now:?}");
        known = now;
    }
    assert!(heard::<Crashed>(&app).iter().all(|crash| crash.involves(player)));
}

#[test]
fn a_walker_who_is_spawned_against_a_parked_car_has_not_crashed() {
    let (mut app, streets) = app(&street(), 10.0, 60.0);
    listen::<Crashed>(&mut app);
    let car = app.world_mut().spawn((Car::new(Profile::safe()).parked(), streets.place([3.0, 2.25], 0.0))).id();
    run(&mut app, 0.5);
    app.world_mut().spawn((Walker::new(0.4, 1.4), streets.place([3.0, 2.35], 0.0)));
    run(&mut app, 2.0);
    assert_eq!((heard::<Crashed>(&app), speed(app.world(), car)), (&[][..], 0.0));
}
