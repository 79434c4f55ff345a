//! Apps that set Rapier up themselves.

use std::sync::Mutex;

use super::*;

type Rapier = RapierPhysicsPlugin<NoUserData>;

#[test]
fn cars_keep_their_speed_whatever_timestep_the_game_gave_rapier() {
    for adds_rapier in [true, false] {
        let mut app = bare_app(60.0);
        app.insert_resource(TimestepMode::Fixed { dt: 1.0 / 30.0, substeps: 3 });
        if adds_rapier {
            app.add_plugins(Rapier::pixels_per_meter(10.0).in_fixed_schedule());
        }
        app.add_plugins(JaywalkPlugin::default().pixels_per_metre(10.0)).finish();
        let car = app.world_mut().spawn(Car::new(Profile::safe()).with_route([Vec2::X * 5000.0], false)).id();
        run(&mut app, 5.0);
        let before = metres(app.world(), car);
        run(&mut app, 2.0);
        assert_near(metres(app.world(), car).distance(before), 16.0, 0.4);
        assert_eq!(*app.world().resource::<TimestepMode>(), TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 3 });
    }
}

#[test]
fn a_wrong_set_up_is_named() {
    static ERRORS: Mutex<Vec<SetupError>> = Mutex::new(Vec::new());
    let scale = SetupError::OtherScale { rapier: 100.0, jaywalk: 10.0 };
    for (rapier, expected) in [
        (Rapier::pixels_per_meter(10.0), vec![SetupError::NotInFixedSchedule]),
        (Rapier::pixels_per_meter(100.0).in_fixed_schedule(), vec![scale]),
        (Rapier::pixels_per_meter(10.0).in_fixed_schedule(), vec![]),
    ] {
        let mut app = bare_app(60.0);
        app.set_error_handler(|error, _| ERRORS.lock().unwrap().push(*error.downcast_ref().unwrap()));
        app.add_plugins((rapier, JaywalkPlugin::default().pixels_per_metre(10.0))).finish();
        run(&mut app, 0.1);
        assert_eq!(std::mem::take(&mut *ERRORS.lock().unwrap()), expected);
    }
}

#[test]
fn an_inspector_can_tune_a_car_and_a_walker() {
    let (mut app, _) = app("", 1.0, 60.0);
    let car = app.world_mut().spawn(Car::new(Profile::safe())).id();
    let walker = app.world_mut().spawn((Walker::new(0.4, 1.0), Transform::from_xyz(0.0, 50.0, 0.0))).id();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    for (entity, name, path) in [(car, "Car", "profile.max_speed"), (walker, "Walker", "options.speed")] {
        let component = registry.read().get_with_short_type_path(name).unwrap().data::<ReflectComponent>().cloned();
        let mut reflected = component.unwrap().reflect_mut(app.world_mut().entity_mut(entity)).unwrap();
        *reflected.path_mut::<f32>(path).unwrap() = 3.0;
    }
    run(&mut app, 4.0);
    assert_near(speed(app.world(), car), 2.7, 0.5);
    assert_eq!(app.world().get::<Walker>(walker).unwrap().options.speed, 3.0);
}
