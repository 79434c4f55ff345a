//! `jaywalk route`.

use clap::Args;
use glam::IVec2;
use serde_json::json;

use super::output::{Done, print};
use crate::level::{Level, Source};

#[derive(Args)]
pub(super) struct Route {
    /// A level file, or the name of a bundled level
    level: String,
    /// The tile to start on
    #[arg(long, value_name = "C,R", value_parser = tile, allow_hyphen_values = true)]
    from: IVec2,
    /// The tile to reach
    #[arg(long, value_name = "C,R", value_parser = tile, allow_hyphen_values = true)]
    to: IVec2,
    /// Change a level key (repeatable)
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn tile(text: &str) -> Result<IVec2, &'static str> {
    let number = |text: &str| {
        text.trim().parse::<f32>().ok().filter(|number| number.is_finite()).map(|number| number.round() as i32)
    };
    let pair = text.trim().trim_matches(['[', ']']).split_once(',');
    pair.and_then(|(column, row)| Some(IVec2::new(number(column)?, number(row)?)))
        .ok_or("expected a column and a row, such as 5,1")
}

impl Route {
    pub fn run(self) -> Done {
        let level = Level::new(Source { sets: self.sets, ..Source::open(&self.level)? })?;
        let (town, from, to) = (&level.setup.town, self.from, self.to);
        for tile in [from, to] {
            match town.ground.tiles.get(tile) {
                _ if town.ground.tiles.index(tile).is_none() => return Err(format!("{tile} is outside the map").into()),
                kind if !kind.is_road() => {
                    return Err(format!("{tile} is {kind}, and only road and crosswalk tiles have nodes").into());
                }
                _ => {}
            }
        }
        let route = town.nodes.route(from, to).ok_or_else(|| format!("no road leads from {from} to {to}"))?;
        let tiles: Vec<_> = route.tiles.iter().map(IVec2::to_array).collect();
        if self.json {
            return print(json!({"length": route.length, "tiles": tiles}));
        }
        print(format_args!("{:.1} m over {} tiles: {tiles:?}", route.length, tiles.len()))
    }
}
