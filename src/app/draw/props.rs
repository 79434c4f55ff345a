//! Obstacles. What one looks like follows from its shape and what it stands on.

use glam::Vec2;

use super::{Moment, SUN, scatter, tile_paint};
use crate::{
    app::render::{Art, Canvas, Paint, rgb},
    games::Rules,
    map::Tile,
    steering::Shape,
};

const LEAVES: [Paint; 4] = [rgb(0x4fa357), rgb(0x63b04f), rgb(0x3f9460), rgb(0xe89fb4)];
const AWNINGS: [Paint; 4] = [rgb(0xe8554e), rgb(0x4a90e2), rgb(0xf0a53c), rgb(0x56b87f)];
/// The metres that the sides of a market stall can be.
const STALL_SIDES: std::ops::Range<f32> = 2.0..6.0;

#[derive(PartialEq)]
enum Prop {
    Bollard,
    Barrel,
    Tree,
    Fountain,
    Hedge,
    Skip,
    /// Part of a Tiled object.
    Masonry,
    Stall,
}

fn is_stall_sized(shape: &Shape) -> bool {
    [shape.half.x, shape.half.y].iter().all(|half| STALL_SIDES.contains(&(2.0 * half)))
}

/// The obstacles in view that are neither a game's own buildings nor in a map's own art.
fn props(canvas: &Canvas<'_>, now: Moment<'_>) -> Vec<(Prop, Shape)> {
    let (ground, mut found) = (&now.round.sim().town().ground, Vec::new());
    let of_game = if let Rules::Slimes(rules) = &now.round.level().rules { 1 + rules.towers.places.len() } else { 0 };
    let first_of_map = ground.obstacles().len().saturating_sub(now.round.level().chart.solids);
    ground.numbered_obstacles_near(canvas.view.centre, canvas.view.extent() + 8.0, |index, shape| {
        let is_on_grass = ground.tiles.at(shape.centre) == Tile::Grass;
        let prop = match (shape.round, shape.half.x) {
            _ if index >= first_of_map => Prop::Masonry,
            (true, ..0.45) => Prop::Bollard,
            (true, 3.0..) => Prop::Fountain,
            (true, _) if is_on_grass => Prop::Tree,
            (true, _) => Prop::Barrel,
            (false, _) if is_on_grass => Prop::Hedge,
            (false, _) if ground.tiles.at(shape.centre) == Tile::Pavement && is_stall_sized(&shape) => Prop::Stall,
            (false, _) => Prop::Skip,
        };
        if index >= of_game && !(prop == Prop::Masonry && now.gallery.covers_map) {
            found.push((prop, shape));
        }
    });
    found
}

/// The radius of a tree's top. A crowd would be hidden by one much wider than the trunk.
fn crown(now: Moment<'_>, trunk: &Shape) -> f32 {
    trunk.half.x * if now.round.sim().crowd().walkers().is_empty() { 2.2 } else { 1.2 }
}

/// Those that bodies are drawn over.
pub(super) fn low(canvas: &mut Canvas<'_>, now: Moment<'_>) {
    for (prop, shape) in props(canvas, now) {
        if prop == Prop::Masonry {
            // Its pieces overlap, so their shadows would show.
            canvas.fill(&shape.grown(canvas.points(0.5)), tile_paint(Tile::Building));
            continue;
        }
        let shadow = if prop == Prop::Tree { Shape::circle(shape.centre, 0.9 * crown(now, &shape)) } else { shape };
        canvas.fill(
            &Shape { centre: shape.centre + SUN * if prop == Prop::Tree { 2.5 } else { 0.7 }, ..shadow },
            Paint::SHADOW.faded(0.8),
        );
        let lengthwise = if shape.half.x >= shape.half.y {
            shape
        } else {
            Shape { axis: shape.axis.perp(), half: Vec2::new(shape.half.y, shape.half.x), ..shape }
        };
        match prop {
            Prop::Bollard => {
                canvas.fill(&shape, rgb(0x2b3040));
                canvas.disc(shape.centre, 0.6 * shape.half.x, rgb(0xffd34d));
            }
            Prop::Barrel => canvas.picture(Art::Barrel, &shape, Paint::WHITE),
            Prop::Fountain => {
                canvas.picture(Art::Fountain, &Shape { axis: Vec2::from_angle(0.3 * now.time), ..shape }, Paint::WHITE)
            }
            Prop::Skip | Prop::Masonry => canvas.picture(Art::Skip, &lengthwise, Paint::WHITE),
            Prop::Stall => {
                canvas.picture(Art::Stall, &lengthwise, AWNINGS[scatter(shape.centre.as_ivec2(), 0) % AWNINGS.len()])
            }
            Prop::Tree => canvas.fill(&shape, rgb(0x6b4a32)),
            Prop::Hedge => {
                canvas.fill(&shape, rgb(0x2f6e42));
                let (bushes, radius) = lengthwise.circles();
                bushes.for_each(|bush| canvas.icon(Art::Tree, bush, 1.45 * radius, LEAVES[2]));
            }
        }
    }
}

/// Tree tops, which thin out when the player is under them.
pub(super) fn high(canvas: &mut Canvas<'_>, now: Moment<'_>) {
    let player = now.round.sim().player().map(|(_, body)| body.position());
    for (_, trunk) in props(canvas, now).into_iter().filter(|prop| prop.0 == Prop::Tree) {
        let crown = crown(now, &trunk);
        let cover = player.map_or(1.0, |player| (player.distance(trunk.centre) / crown - 0.5).clamp(0.45, 1.0));
        canvas.icon(
            Art::Tree,
            trunk.centre,
            crown,
            LEAVES[scatter(trunk.centre.as_ivec2(), 0) % LEAVES.len()].faded(cover),
        );
    }
}
