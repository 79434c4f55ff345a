//! Reading `[[crowd]]` and `[[pedestrians]]`.

use glam::Vec2;

use super::bodies::in_metres;
use crate::{
    keys::{self, Colour, Node, Report},
    motion::Mode,
    sim::{CrowdSettings, CrowdSetup, Group, PedestrianSettings, Setup},
};

/// The most tables of both kinds in one level.
const MAX_CROWDS: usize = 10_000;
const CROWD_COLOURS: [[u8; 3]; 5] =
    [[0xf0, 0x7f, 0x5a], [0x5a, 0x9b, 0xf0], [0xf2, 0xcf, 0x5b], [0xb9, 0x84, 0xe6], [0xf4, 0xf1, 0xe8]];

/// Adds the crowds and then the pedestrians to `setup`, and returns the table of each. `mode_of`
/// gives their mode from the one that their table names.
pub(super) fn read<'a>(
    root: &'a Node,
    setup: &mut Setup,
    mode_of: impl Fn(Option<Mode>) -> Mode,
    report: &mut Report,
) -> Vec<&'a Node> {
    let (crowds, pedestrians, mut tables) =
        (root.tables("crowd", report), root.tables("pedestrians", report), Vec::new());
    for (index, table) in crowds.iter().chain(pedestrians).enumerate() {
        if index == MAX_CROWDS {
            report.error(&table.span, format!("a level can have at most {MAX_CROWDS} crowds"));
            break;
        }
        let colour = Colour(CROWD_COLOURS[index % CROWD_COLOURS.len()]);
        let read = if index < crowds.len() {
            keys::read(table, report).and_then(|own| crowd(own, colour, &mode_of, table, setup, report))
        } else {
            keys::read(table, report).map(|own| strollers(own, colour, &mode_of))
        };
        tables.extend(read.is_some().then_some(table));
        setup.crowds.extend(read);
    }
    tables
}

fn crowd(
    crowd: CrowdSettings,
    usual_colour: Colour,
    mode_of: impl Fn(Option<Mode>) -> Mode,
    table: &Node,
    setup: &Setup,
    report: &mut Report,
) -> Option<CrowdSetup> {
    let scatter = match (table.get("places"), table.get("count"), &in_metres(&crowd.area, setup)[..]) {
        (Some(_), None, []) => (0, [Vec2::ZERO; 2]),
        (None, Some(_), &[from, to]) => (crowd.count.unwrap_or(0), [from, to]),
        _ => {
            report.error(&table.span, "a crowd needs either `places`, or `count` and an `area` of two corners");
            return None;
        }
    };
    let CrowdSettings { name, radius, speed, slow_distance, give_way, mass, stop_distance, behaviours, .. } = crowd;
    let (colour, mode, figure) = (crowd.colour.unwrap_or(usual_colour), mode_of(crowd.mode), crowd.look);
    Some(CrowdSetup {
        group: Group {
            name,
            radius,
            speed,
            slow_distance,
            give_way,
            mass,
            colour,
            figure,
            mode,
            behaviours,
            ..Group::default()
        },
        places: in_metres(&crowd.places, setup),
        scatter,
        target: crowd.target.map(|place| setup.town.ground.tiles.world(place)),
        stop_distance,
    })
}

fn strollers(people: PedestrianSettings, usual_colour: Colour, mode_of: impl Fn(Option<Mode>) -> Mode) -> CrowdSetup {
    let PedestrianSettings { name, count, jaywalk, radius, speed, behaviours, colour, mode } = people;
    let (is_motley, colour, mode, jaywalk) =
        (colour.is_none(), colour.unwrap_or(usual_colour), mode_of(mode), Some(jaywalk));
    CrowdSetup {
        group: Group { name, radius, speed, colour, is_motley, mode, behaviours, jaywalk, ..Group::default() },
        places: Vec::new(),
        scatter: (count, [Vec2::ZERO; 2]),
        target: None,
        stop_distance: 0.0,
    }
}
