//! The game's own bodies and colliders.

use jaywalk::motion::Mode;

use super::*;

fn eastbound(app: &mut App, streets: &Streets, profile: Profile) -> Entity {
    let car = Car::new(profile).with_route([streets.position([19.0, 2.25])], false);
    app.world_mut().spawn((car, streets.place([1.0, 2.25], 0.0))).id()
}

#[test]
fn walkers_with_colliders_pass_each_other_head_on() {
    for body in [None, Some(RigidBody::KinematicPositionBased), Some(RigidBody::Dynamic)] {
        let (mut app, _) = app("", 50.0, 60.0);
        listen::<Arrived>(&mut app);
        let walkers = [-250.0, 250.0].map(|x| {
            let walker = Walker::new(0.4, 2.0).going_to(Vec2::X * -x);
            let mut entity = app.world_mut().spawn((walker, Collider::ball(20.0), Transform::from_xyz(x, 0.0, 0.0)));
            body.map(|body| entity.insert(body));
            entity.id()
        });
        run(&mut app, 9.0);
        assert!(metres(app.world(), walkers[0]).distance(Vec2::X * 5.0) < 0.15, "{body:?}");
        assert!(metres(app.world(), walkers[1]).distance(Vec2::X * -5.0) < 0.15, "{body:?}");
        assert_eq!(heard::<Arrived>(&app).len(), 2);
    }
}

#[test]
fn a_stolen_car_has_no_throttle_and_is_dynamic() {
    for mode in [Mode::Force, Mode::Kinematic] {
        let (mut app, streets) = app(&street(), 10.0, 60.0);
        let car = eastbound(&mut app, &streets, Profile::safe());
        app.world_mut().get_mut::<Car>(car).unwrap().mode = mode;
        run(&mut app, 0.5);
        let before = speed(app.world(), car);
        app.world_mut().entity_mut(car).remove::<Car>();
        run(&mut app, 4.0);
        assert!(before > 0.5 && speed(app.world(), car) <= before + 0.01);
        assert_eq!(app.world().get::<RigidBody>(car), Some(&RigidBody::Dynamic));
    }
}

#[test]
fn a_car_with_only_sensors_gets_a_hull_and_keeps_the_games_friction_and_mass() {
    let (mut app, streets) = app(&street(), 10.0, 60.0);
    let own = (Friction::new(0.9), ColliderMassProperties::Mass(500.0));
    let with_child = eastbound(&mut app, &streets, Profile::safe());
    app.world_mut().entity_mut(with_child).insert(own).with_child((Collider::ball(50.0), Sensor));
    let sensor = (Car::new(Profile::safe()), Collider::ball(50.0), Sensor, streets.place([8.0, 2.25], 0.0));
    let sensor = app.world_mut().spawn(sensor).id();
    run(&mut app, 3.0);
    app.world_mut().get_mut::<Car>(with_child).unwrap().profile =
        Profile { length: 6.0, mass: 2000.0, ..Profile::safe() };
    run(&mut app, 1.0);
    let car = app.world().entity(with_child);
    assert_eq!(car.get::<Collider>().unwrap().as_cuboid().unwrap().half_extents(), Vec2::new(30.0, 9.0));
    assert_eq!((car.get(), car.get()), (Some(&own.0), Some(&own.1)));
    let hull = app.world().entity(app.world().get::<Children>(sensor).unwrap()[0]);
    assert!(hull.contains::<Collider>() && !hull.contains::<Sensor>());
    assert!([with_child, sensor].iter().all(|&car| speed(app.world(), car) > 6.0));
}

#[test]
fn nothing_moves_while_physics_is_paused() {
    let (mut app, streets) = app(&street(), 10.0, 60.0);
    let car = eastbound(&mut app, &streets, Profile::safe());
    app.world_mut().get_mut::<Car>(car).unwrap().mode = Mode::Kinematic;
    let walker = Walker::new(0.4, 2.0).going_to(streets.position([15.0, 1.6]));
    let walker = app.world_mut().spawn((walker, streets.place([9.0, 1.6], 0.0))).id();
    let mut places_after = |is_active: bool| {
        run(&mut app, 0.1);
        let context = all::<RapierConfiguration>(&mut app)[0];
        app.world_mut().get_mut::<RapierConfiguration>(context).unwrap().physics_pipeline_active = is_active;
        run(&mut app, 1.0);
        [car, walker].map(|entity| metres(app.world(), entity))
    };
    let (paused, still, resumed) = (places_after(false), places_after(false), places_after(true));
    assert!(paused == still && resumed[0] != still[0] && resumed[1] != still[1]);
}

#[test]
fn drivers_pass_a_collider_that_juts_from_a_building_and_go_between_voxels() {
    let road = map(&["#".repeat(20), ".".repeat(20), "#".repeat(20)]);
    let voxels = [IVec2::new(0, 8), IVec2::new(0, -8)];
    for (collider, row) in [(Collider::cuboid(20.0, 50.0), 2.7), (Collider::voxels(Vec2::splat(10.0), &voxels), 2.0)] {
        let (mut app, streets) = app(&road, 10.0, 60.0);
        listen::<Crashed>(&mut app);
        let car = eastbound(&mut app, &streets, Profile::safe());
        app.world_mut().spawn((collider, streets.place([6.0, row], 0.0)));
        assert!(run_until(&mut app, 20.0, |world| metres(world, car).x > 80.0).is_some(), "{row}");
        assert_eq!(heard::<Crashed>(&app), []);
    }
}

#[test]
fn drivers_brake_for_a_player_however_the_entity_is_made() {
    let ball = || (Collider::ball(4.0), Transform::default());
    let builds: [&dyn Fn(&mut EntityWorldMut); 4] = [
        &|entity| _ = entity.insert(RigidBody::Dynamic).with_child((Player::default(), ball())),
        &|entity| _ = entity.insert((Player::default(), RigidBody::Dynamic)).with_child(ball()),
        &|entity| _ = entity.insert(Player::default()).with_child(ball()),
        &|entity| _ = entity.insert(Player::default()),
    ];
    for (index, build) in builds.into_iter().enumerate() {
        let (mut app, streets) = app(&street(), 10.0, 60.0);
        let car = eastbound(&mut app, &streets, Profile { patience: 60.0, ..Profile::safe() });
        build(&mut app.world_mut().spawn(streets.place([5.0, 2.25], 0.0)));
        let brakes =
            |world: &World| world.get::<Car>(car).is_some_and(|it| it.sees_player() && it.state() == State::Braking);
        assert!(run_until(&mut app, 10.0, brakes).is_some(), "{index}");
    }
}

#[test]
fn a_disabled_car_is_neither_driven_nor_in_the_way() {
    let (mut app, streets) = app(&street(), 10.0, 60.0);
    let car = eastbound(&mut app, &streets, Profile::safe());
    let ghost = app.world_mut().spawn((Car::new(Profile::safe()), streets.place([4.0, 2.25], 0.0))).id();
    run(&mut app, 0.2);
    app.world_mut().entity_mut(ghost).insert(RigidBodyDisabled);
    listen::<StateChanged>(&mut app);
    assert_eq!(run_until(&mut app, 15.0, |world| (metres(world, car).y + 22.5).abs() > 0.5), None);
    assert!(metres(app.world(), car).x > 100.0 && metres(app.world(), ghost).x < 41.0);
    assert!(heard::<StateChanged>(&app).iter().all(|change| change.entity != ghost));
}

#[test]
fn cars_in_two_rapier_contexts_drive_through_each_other() {
    let (mut app, streets) = app(&street(), 10.0, 60.0);
    listen::<Arrived>(&mut app);
    listen::<Crashed>(&mut app);
    let context = app.world_mut().spawn(RapierContextSimulation::default()).id();
    let cars = [Profile::safe(), Profile { max_speed: 12.0, ..Profile::safe() }];
    let [slow, fast] = cars.map(|profile| eastbound(&mut app, &streets, profile));
    app.world_mut().entity_mut(fast).insert(RapierContextEntityLink(context));
    run(&mut app, 35.0);
    assert_eq!(heard::<Arrived>(&app), [Arrived { entity: fast }, Arrived { entity: slow }]);
    assert_eq!(heard::<Crashed>(&app), []);
}

#[test]
fn a_car_moves_evenly_from_frame_to_frame_and_can_be_teleported() {
    let (mut app, streets) = app(&street(), 10.0, 144.0);
    let car = eastbound(&mut app, &streets, Profile::safe());
    run(&mut app, 6.0);
    for _ in 0..50 {
        let before = metres(app.world(), car);
        app.update();
        assert_near(metres(app.world(), car).distance(before) * 144.0, 8.0, 0.2);
    }
    app.world_mut().entity_mut(car).insert(streets.place([15.0, 2.25], 0.0));
    for _ in 0..9 {
        app.update();
        assert_near(metres(app.world(), car).x, 150.3, 0.35);
    }
}

#[test]
fn a_car_glances_off_the_games_wall_as_off_the_sandboxs() {
    let text = street() + "[profiles.safe]\nmax_force = 1\n[[car]]\nat = [3, 2.25]\nheading = -25\nspeed = 40\n";
    let expected = after(&text, 1.5).sim().bodies()[0].chassis.velocity.length();
    let (mut app, streets) = app(&text, 10.0, 60.0);
    listen::<Crashed>(&mut app);
    let velocity = Velocity::linear(Vec2::from_angle(-25f32.to_radians()) * 400.0);
    let car = Car::new(level(&text).profile("safe").unwrap().clone());
    let car = app.world_mut().spawn((car, velocity, streets.place([3.0, 2.25], -25.0))).id();
    run(&mut app, 1.5);
    assert_near(speed(app.world(), car), expected.into(), 0.05 * f64::from(expected));
    let crash = heard::<Crashed>(&app)[0];
    assert_eq!((crash.entity, crash.other), (car, None));
    assert_near(crash.speed, 40.0 * 25f64.to_radians().sin(), 1.0);
}
