//! Reading `[[car]]`, `[[traffic]]`, `[player]` and `[[crowd]]`.

use glam::Vec2;

use crate::{
    drivers::Errand,
    keys::{self, Colour, Node, Place, Report, did_you_mean},
    motion::Mode,
    sim::{
        CarSettings, CarSetup, CrowdSettings, CrowdSetup, Group, PlayerSettings, PlayerSetup, Setup, TrafficSettings,
        TrafficSetup,
    },
};

/// The most cars, and the most `[[crowd]]` tables, in one level.
pub(super) const MAX_CARS: usize = 200_000;
const MAX_CROWDS: usize = 10_000;
const CROWD_COLOURS: [[u8; 3]; 5] =
    [[0xf0, 0x7f, 0x5a], [0x5a, 0x9b, 0xf0], [0xf2, 0xcf, 0x5b], [0xb9, 0x84, 0xe6], [0xf4, 0xf1, 0xe8]];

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
    for (index, table) in root.tables("crowd", report).iter().enumerate() {
        if index == MAX_CROWDS {
            report.error(&table.span, format!("a level can have at most {MAX_CROWDS} crowds"));
            break;
        }
        let Some(crowd) = keys::read::<CrowdSettings>(table, report) else { continue };
        let mode = mode_of(crowd.mode);
        match place_crowd(crowd, index, mode, table, setup) {
            Ok(crowd) => {
                setup.crowds.push(crowd);
                tables.crowds.push(table);
            }
            Err(problem) => report.error(&table.span, problem),
        }
    }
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

fn in_metres(places: &[Place], setup: &Setup) -> Vec<Vec2> {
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

fn place_crowd(
    crowd: CrowdSettings,
    index: usize,
    mode: Mode,
    table: &Node,
    setup: &Setup,
) -> Result<CrowdSetup, &'static str> {
    let CrowdSettings { name, radius, speed, slow_distance, give_way, mass, stop_distance, .. } = crowd;
    let scatter = match (table.get("places"), table.get("count"), &in_metres(&crowd.area, setup)[..]) {
        (Some(_), None, []) => (0, [Vec2::ZERO; 2]),
        (None, Some(_), &[from, to]) => (crowd.count.unwrap_or(0), [from, to]),
        _ => return Err("a crowd needs either `places`, or `count` and an `area` of two corners"),
    };
    let colour = crowd.colour.unwrap_or(Colour(CROWD_COLOURS[index % CROWD_COLOURS.len()]));
    Ok(CrowdSetup {
        group: Group { name, kind: "walker", radius, speed, slow_distance, give_way, mass, colour, mode },
        places: in_metres(&crowd.places, setup),
        scatter,
        target: crowd.target.map(|place| setup.town.ground.tiles.world(place)),
        stop_distance,
    })
}
