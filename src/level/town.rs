//! Reading `[map]` and `[[obstacle]]`.

use std::{path::Path, sync::Arc};

use glam::Vec2;

use super::source::Files;
use crate::{
    games::Rules,
    keys::{self, MAX_PLACE, Node, Report, Span},
    map::{Ground, MapSettings, ObstacleSettings, TextFault, TileMap, import, parse_tiles},
    roads::{RoadRules, Town},
    steering::Shape,
};

/// The town, unless its map is broken. If it is the same as `earlier`, it is that one.
pub(super) fn read(
    root: &Node,
    rules: &Rules,
    files: &Files<'_>,
    earlier: Option<&Arc<Town>>,
    report: &mut Report,
) -> Option<Arc<Town>> {
    let map = root.get("map").map_or(Some(Default::default()), |table| read_tiles(table, files, report));
    let open_ground = TileMap::default();
    let scale = map.as_ref().map_or(&open_ground, |map| &map.0);
    let mut obstacles = if let Rules::Slimes(rules) = rules { rules.buildings(scale) } else { Vec::new() };
    for table in root.tables("obstacle", report) {
        let Some(obstacle) = keys::read::<ObstacleSettings>(table, report) else { continue };
        let centre = scale.world(obstacle.at);
        match (obstacle.size, obstacle.radius) {
            (Some(size), None) => obstacles.push(Shape::rectangle(centre, Vec2::X, size.0)),
            (None, Some(radius)) => obstacles.push(Shape::circle(centre, radius)),
            // One that is there but wrong has been reported.
            _ if table.get("size").is_some() != table.get("radius").is_some() => {}
            _ => report.error(&table.span, "an obstacle needs either `size = [x, y]` or `radius`"),
        }
    }
    let (tiles, rules) = map?;
    let same =
        earlier.filter(|town| (&town.ground.tiles, town.ground.obstacles(), town.rules) == (&tiles, &obstacles, rules));
    Some(same.cloned().unwrap_or_else(|| Arc::new(Town::with_rules(Ground::new(tiles, obstacles), rules))))
}

fn read_tiles(table: &Node, files: &Files<'_>, report: &mut Report) -> Option<(TileMap, RoadRules)> {
    let map: MapSettings = keys::read(table, report)?;
    let tiles = match (&map.tiles, &map.file) {
        (Some(text), None) => parse_tiles(text, map.tile_size).map_err(|faults| {
            let lines = line_starts(table.span_of("tiles"), report);
            faults
                .iter()
                .for_each(|fault| report.error(&span_of(fault, table.span_of("tiles"), &lines), &fault.message));
        }),
        (None, Some(file)) => import(Path::new(file), map.tile_size, &map.kinds, &|path| files.read(path))
            .map_err(|problem| report.error(table.span_of("file"), problem)),
        _ => {
            report.error(&table.span, "a map needs either `tiles` or `file`");
            Err(())
        }
    };
    let tiles = tiles.ok()?;
    if tiles.size().max_element() as f32 * map.tile_size > MAX_PLACE {
        report.error(
            table.span_of("tile_size"),
            format!("with this `tile_size` the map is over the limit of {MAX_PLACE} m across"),
        );
        return None;
    }
    Some((tiles, (&map).into()))
}

/// Where each line of a string's value begins in the file.
fn line_starts(string: &Span, report: &Report) -> Vec<usize> {
    let written = report.text(string);
    let quotes = if written.starts_with("'''") || written.starts_with("\"\"\"") { 3 } else { 1 };
    // TOML drops a line end that comes straight after the opening quotes.
    let is_dropped = written.get(quotes..).is_some_and(|rest| rest.starts_with(['\r', '\n']));
    let starts = [quotes].into_iter().chain(written.match_indices('\n').map(|(at, _)| at + 1));
    starts.skip(usize::from(is_dropped)).map(|at| string.bytes.start + at).collect()
}

fn span_of(fault: &TextFault, string: &Span, line_starts: &[usize]) -> Span {
    let start = line_starts.get(fault.line).map_or(string.bytes.start, |line| line + fault.byte).min(string.bytes.end);
    Span { source: string.source, bytes: start..start + 1 }
}
