//! Reading `[[car]]`, `[[traffic]]` and `[player]`.

use glam::Vec2;

use crate::{
    drivers::Errand,
    keys::{self, Node, Place, Report, did_you_mean},
    motion::Mode,
    sim::{CarSettings, CarSetup, PlayerSettings, PlayerSetup, Setup, TrafficSettings, TrafficSetup},
};

/// The most cars in one level.
pub(super) const MAX_CARS: usize = 200_000;

/// The table that each entry of a setup came from, for checks to point at.
#[derive(Default)]
pub(super) struct Tables<'a> {
    pub cars: Vec<&'a Node>,
    pub traffic: Vec<&'a Node>,
    pub crowds: Vec<&'a Node>,
}

/// Adds every body to `setup`. `mode_of` gives a body's mode from the one that its table names.
pub(super) fn read<'a>(
    root: &'a Node,
    setup: &mut Setup,
    mode_of: impl Fn(Option<Mode>) -> Mode,
    report: &mut Report,
) -> Tables<'a> {
    let mut tables = Tables::default();
    let mut cars = root.tables("car", report);
    if let Some(table) = cars.get(MAX_CARS) {
        report.error(&table.span, format!("this car takes the level over its limit of {MAX_CARS} cars"));
        cars = &[];
    }
    for table in cars {
        let Some(car) = keys::read::<CarSettings>(table, report) else { continue };
        if let Some(setup_car) = place_car(&car, mode_of(car.mode), table, setup, report) {
            setup.cars.push(setup_car);
            tables.cars.push(table);
        }
    }
    for table in root.tables("traffic", report) {
        let Some(traffic) = keys::read::<TrafficSettings>(table, report) else { continue };
        if let Some(profile) = find_profile(&traffic.profile, table, setup, report) {
            setup.traffic.push(TrafficSetup { profile, mode: mode_of(traffic.mode), count: traffic.count });
            tables.traffic.push(table);
        }
    }
    setup.player = root.get("player").and_then(|table| {
        let PlayerSettings { at, heading, profile, on_foot, walk_speed, route, r#loop, wait } =
            keys::read(table, report)?;
        let car = CarSettings { profile, at, heading, route, r#loop, ..CarSettings::default() };
        Some(PlayerSetup { car: place_car(&car, mode_of(None), table, setup, report)?, on_foot, walk_speed, wait })
    });
    tables.crowds = super::crowds::read(root, setup, &mode_of, report);
    tables
}

fn find_profile(name: &str, table: &Node, setup: &Setup, report: &mut Report) -> Option<usize> {
    let (mut names, wanted) = (setup.profiles.iter().map(|known| known.0.as_str()), name.trim().to_lowercase());
    names.clone().position(|known| known == wanted).or_else(|| {
        report.error(
            table.span_of("profile"),
            format!("there is no profile `{name}`; {}", did_you_mean(name, &mut names)),
        );
        None
    })
}

pub(super) fn in_metres(places: &[Place], setup: &Setup) -> Vec<Vec2> {
    places.iter().map(|&place| setup.town.ground.tiles.world(place)).collect()
}

fn place_car(car: &CarSettings, mode: Mode, table: &Node, setup: &Setup, report: &mut Report) -> Option<CarSetup> {
    if car.r#loop && car.route.len() < 2 {
        report.error(table.span_of("loop"), "`loop` needs a `route` with at least two places");
    }
    if car.parked && (!car.route.is_empty() || car.speed > 0.0) {
        report.error(table.span_of("parked"), "a parked car cannot have a `route` or a `speed`");
    }
    if car.wait > 0.0 && car.route.is_empty() {
        report.warn(table.span_of("wait"), "`wait` has no effect without a `route`");
    }
    Some(CarSetup {
        profile: find_profile(&car.profile, table, setup, report)?,
        mode,
        position: setup.town.ground.tiles.world(car.at),
        axis: car.heading.axis(),
        speed: car.speed,
        wait: car.wait,
        is_parked: car.parked,
        errand: Errand { places: in_metres(&car.route, setup).into(), looped: car.r#loop },
    })
}
