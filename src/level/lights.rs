//! Reading `[[lights]]`.

use crate::{
    keys::{self, Node, Report},
    roads::{LightSettings, Lights, Town},
};

/// The lights of a level. Without a `town`, because its map is broken, they are only checked.
pub(super) fn read(root: &Node, town: Option<&Town>, report: &mut Report) -> Lights {
    let mut lights = Lights::default();
    for table in root.tables("lights", report) {
        let Some((timing, town)) = keys::read::<LightSettings>(table, report).zip(town) else { continue };
        let (tiles, streets) = (&town.ground.tiles, &town.streets);
        let place = tiles.world(timing.at);
        let problem = match streets.junction_at(place, tiles.tile_size() / 4.0).filter(|_| tiles.at(place).is_road()) {
            Some(junction) if lights.add(junction, timing) => continue,
            Some(_) => "this junction has lights already".into(),
            None => match streets.junction_at(place, 5.0 * town.rules.lane_width + tiles.tile_size()) {
                Some(near) => format!(
                    "this place is not on a junction; the nearest is at {}",
                    tiles.tile_at(streets.junction(near).bounds.centre())
                ),
                None => "this place is not on a junction".into(),
            },
        };
        report.error(table.span_of("at"), problem);
    }
    lights
}
