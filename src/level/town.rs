//! Reading `[map]` and `[[obstacle]]`.

use std::{path::Path, sync::Arc};

use super::{places, source::Files};
use crate::{
    games::Rules,
    keys::{self, MAX_PLACE, Node, Report, Span},
    map::{Ground, Imported, MapSettings, ObstacleSettings, TextFault, TileMap, import, parse_tiles, tiled::TiledMap},
    roads::Town,
    steering::Shape,
};

/// A level's `[map]`, and what it names.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// The keys of the table.
    pub settings: MapSettings,
    /// Its Tiled map, if it has one.
    pub tiled: Option<Arc<TiledMap>>,
    /// How many of the town's obstacles, at the end of their list, come from that.
    pub solids: usize,
}

/// The map, unless it is broken. Names that stand for places in it are replaced by those, all over `root`.
pub(super) fn read_map(root: &mut Node, files: &Files<'_>, report: &mut Report) -> Option<(Chart, Imported)> {
    let named = places::names(root);
    let is_placed = |name: &str| named.contains(&name.trim().to_lowercase());
    let map = root.get("map").map_or(Some(Default::default()), |table| read_tiles(table, &is_placed, files, report));
    if !named.is_empty() {
        let landmarks = map.as_ref().map(|(chart, _)| chart.tiled.as_deref().map(TiledMap::landmarks));
        match landmarks {
            Some(None) => {}
            Some(Some(landmarks)) => places::fill_in(root, &landmarks, report),
            // The names may be right, and only the map's fault is worth a message.
            None => places::fill_in(root, &Default::default(), &mut Report::default()),
        }
    }
    map
}

/// The town, unless its map is broken. If it is the same as `earlier`, it is that one.
pub(super) fn read(
    root: &Node,
    map: Option<(Chart, Imported)>,
    rules: &Rules,
    earlier: Option<&Arc<Town>>,
    report: &mut Report,
) -> Option<(Arc<Town>, Chart)> {
    let open_ground = TileMap::default();
    let scale = map.as_ref().map_or(&open_ground, |map| &map.1.tiles);
    let mut obstacles = if let Rules::Slimes(rules) = rules { rules.buildings(scale) } else { Vec::new() };
    for table in root.tables("obstacle", report) {
        let Some(obstacle) = keys::read::<ObstacleSettings>(table, report) else { continue };
        let centre = scale.world(obstacle.at);
        match (obstacle.size, obstacle.radius) {
            (Some(size), None) => obstacles.push(Shape::rectangle(centre, obstacle.heading.axis(), size.0)),
            (None, Some(radius)) => obstacles.push(Shape::circle(centre, radius)),
            // One that is there but wrong has been reported.
            _ if table.get("size").is_some() != table.get("radius").is_some() => {}
            _ => report.error(&table.span, "an obstacle needs either `size = [x, y]` or `radius`"),
        }
    }
    let (chart, Imported { tiles, solids, .. }) = map?;
    let rules = (&chart.settings).into();
    obstacles.extend(solids);
    let same =
        earlier.filter(|town| (&town.ground.tiles, town.ground.obstacles(), town.rules) == (&tiles, &obstacles, rules));
    Some((same.cloned().unwrap_or_else(|| Arc::new(Town::with_rules(Ground::new(tiles, obstacles), rules))), chart))
}

fn read_tiles(
    table: &Node,
    is_placed: &dyn Fn(&str) -> bool,
    files: &Files<'_>,
    report: &mut Report,
) -> Option<(Chart, Imported)> {
    let settings: MapSettings = keys::read(table, report)?;
    let imported = match (&settings.tiles, &settings.file) {
        (Some(text), None) => parse_tiles(text, settings.tile_size).map(Imported::from).map_err(|faults| {
            let lines = line_starts(table.span_of("tiles"), report);
            faults
                .iter()
                .for_each(|fault| report.error(&span_of(fault, table.span_of("tiles"), &lines), &fault.message));
        }),
        (None, Some(file)) => {
            import(Path::new(file), &settings, is_placed, &|path| files.read(path)).map_err(|fault| {
                let mut kinds = table.get("kinds").into_iter().flat_map(|kinds| kinds.entries(&mut Report::default()));
                let blamed = kinds.find(|(name, _)| Some(name.trim().to_lowercase()) == fault.name);
                report.error(blamed.map_or(table.span_of("file"), |(_, entry)| &entry.key_span), fault.message);
            })
        }
        _ => {
            report.error(&table.span, "a map needs either `tiles` or `file`");
            Err(())
        }
    };
    let imported = imported.ok()?;
    imported.warnings.iter().for_each(|warning| report.warn(table.span_of("file"), warning));
    if imported.tiles.size().max_element() as f32 * settings.tile_size > MAX_PLACE {
        report.error(
            table.span_of("tile_size"),
            format!("with this `tile_size` the map is over the limit of {MAX_PLACE} m across"),
        );
        return None;
    }
    Some((Chart { settings, tiled: imported.tiled.clone(), solids: imported.solids.len() }, imported))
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
