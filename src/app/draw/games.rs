//! What the two games add to the picture.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{IVec2, Vec2};

use super::{Moment, SUN};
use crate::{
    app::render::{Art, Canvas, Paint, rgb},
    games::{
        Game,
        biscuits::BiscuitRun,
        slimes::{Job, SlimeDefence, Unit},
    },
    map::{Tile, TileMap},
    roads::direction_of,
    sim::Walker,
    steering::Shape,
};

const GOLD: Paint = rgb(0xffc857);
const PINK: Paint = rgb(0xf0657f);
/// Seconds for which something flashes when it is hurt, and for which a swing or a bite shows.
const FLASH_TIME: f32 = 0.15;
const STRIKE_TIME: f32 = 0.25;

/// What lies on the ground.
pub(super) fn below(canvas: &mut Canvas<'_>, now: Moment<'_>) {
    let (sim, tiles) = (now.round.sim(), &now.round.sim().town().ground.tiles);
    match now.round.game() {
        Game::Biscuits(game) => {
            let (stop, reach) = game.next_stop(sim);
            let bakery = Shape::circle(tiles.world(game.rules.bakery), game.rules.bakery_reach);
            canvas.outline(&bakery, 0.15, PINK.faded(0.8));
            canvas.disc(stop, reach, PINK.faded(0.3));
            canvas.outline(&Shape::circle(stop, reach), 0.35, PINK);
            canvas.outline(
                &Shape::circle(stop, reach * now.time.fract()),
                0.22,
                Paint::WHITE.faded(1.0 - now.time.fract()),
            );
            if game.loading > 0.0 {
                canvas.arc(&bakery, FRAC_PI_2, -TAU * game.loading, 0.6, Paint::WHITE);
            }
        }
        Game::Slimes(game) => {
            canvas.icon(Art::Glow, game.castle.centre, 4.2 * game.castle.half.x, rgb(0xd8c28e).faded(0.9));
            for spot in game.rules.meadow.coin_spots.iter().map(|&spot| tiles.world(spot)) {
                let (axis, length) = (spot - game.castle.centre).normalize_and_length();
                let trail = Shape::rectangle(spot.midpoint(game.castle.centre), axis, Vec2::new(1.5 * length, 3.0));
                canvas.picture(Art::Glow, &trail, rgb(0xd8c28e).faded(0.75));
                canvas.icon(Art::Gold, spot, 2.0, Paint::WHITE);
            }
        }
        Game::Sandbox => {}
    }
}

/// Marks where crowds, and cars without roads, are going.
fn targets(canvas: &mut Canvas<'_>, now: Moment<'_>) {
    let (sim, tiles) = (now.round.sim(), &now.round.sim().town().ground.tiles);
    let goals = (0..sim.bodies().len().min(32) as u32)
        .filter_map(|id| sim.driver(id))
        .filter_map(|driver| driver.errand().place(driver.places_reached()));
    let mut first_of_crowd = now
        .round
        .level()
        .setup
        .crowds
        .iter()
        .scan(0, |first, crowd| Some(std::mem::replace(first, *first + crowd.count())));
    let targets = first_of_crowd.by_ref().filter_map(|index| sim.crowd().walkers().get(index)?.target);
    for place in goals.filter(|_| tiles.is_open_ground()).chain(targets) {
        canvas.outline(&Shape::circle(place, canvas.points(11.0)), canvas.points(2.5), Paint::WHITE);
        canvas.disc(place, canvas.points(3.0), Paint::WHITE);
    }
}

/// What stands or flies.
pub(super) fn above(canvas: &mut Canvas<'_>, now: Moment<'_>) {
    match now.round.game() {
        Game::Biscuits(game) => shops_and_signs(canvas, now, game),
        Game::Slimes(game) => battle(canvas, now, game),
        Game::Sandbox => targets(canvas, now),
    }
}

/// Draws an awning on the building nearest to `place`, and returns that building's centre.
fn awning(canvas: &mut Canvas<'_>, tiles: &TileMap, place: Vec2, width: f32, paint: Paint) -> Option<Vec2> {
    let (tile, half) = (tiles.tile_at(place), tiles.tile_size() / 2.0);
    let walls = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
        .into_iter()
        .filter(|&side| tiles.get(tile + side) == Tile::Building);
    let apart = |side: &IVec2| tiles.centre(tile + *side).distance(place);
    let side = walls.min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
    let (inwards, depth) = (direction_of(side), 0.3 * width);
    let centre = place + inwards * (half - (place - tiles.centre(tile)).dot(inwards) - depth / 2.0);
    canvas.picture(Art::Awning, &Shape::rectangle(centre, -inwards.perp(), Vec2::new(width, depth)), paint);
    Some(centre + inwards * (half + depth / 2.0))
}

fn shops_and_signs(canvas: &mut Canvas<'_>, now: Moment<'_>, game: &BiscuitRun) {
    let (sim, tiles) = (now.round.sim(), &now.round.sim().town().ground.tiles);
    for &door in &game.rules.doors {
        awning(canvas, tiles, tiles.world(door), 4.4, rgb(0x2aa79b));
    }
    let bakery = tiles.world(game.rules.bakery);
    let sign = awning(canvas, tiles, bakery, 10.0, PINK).unwrap_or(bakery);
    canvas.disc(sign + SUN, 4.0, Paint::SHADOW);
    canvas.disc(sign, 4.0, rgb(0xfff3d9));
    canvas.icon(Art::Biscuit, sign, 3.7, Paint::WHITE);

    let (stop, reach) = game.next_stop(sim);
    if game.load > 0 {
        canvas.icon(Art::Parcel, stop, 1.0 + 0.12 * (now.time * 5.0).sin(), Paint::WHITE);
    }
    let Some(player) = sim.player().map(|(_, body)| now.pose(body)) else { return };
    let (axis, distance) = (stop - player.centre).normalize_and_length();
    if distance > reach + 3.0 {
        let centre = player.centre + axis * (player.radius() + 2.8 + 0.25 * (now.time * 6.0).sin());
        canvas.picture(Art::Pointer, &Shape { axis, ..Shape::circle(centre, 1.1) }, GOLD);
    }
}

fn health_bar(canvas: &mut Canvas<'_>, over: &Shape, share: f32) {
    let (half_width, height) = (over.half.x.max(0.6), (0.1 * over.half.x).max(0.17));
    let left = over.centre + Vec2::new(-half_width, 1.3 * over.half.x + 0.25);
    canvas.line(left - Vec2::X * 0.05, left + Vec2::X * (2.0 * half_width + 0.05), height + 0.1, rgb(0x1d2030));
    canvas.line(
        left,
        left + Vec2::X * 2.0 * half_width * share.max(0.0),
        height,
        rgb(0xf0505e).towards(rgb(0x8ce563), 1.6 * share - 0.3),
    );
}

fn battle(canvas: &mut Canvas<'_>, now: Moment<'_>, game: &SlimeDefence) {
    let sim = now.round.sim();
    let walkers = &sim.crowd().walkers()[game.first_walker..];
    for (index, building) in game.rules.buildings(&sim.town().ground.tiles).iter().enumerate() {
        canvas.disc(building.centre + SUN * 0.6 * building.half.x, building.half.x, Paint::SHADOW);
        canvas.picture(if index == 0 { Art::Castle } else { Art::Tower }, &building.grown(0.05), Paint::WHITE);
    }
    if game.castle_hurt_ago < FLASH_TIME || game.is_over() {
        canvas.fill(&game.castle, if game.is_over() { Paint::SHADOW } else { rgb(0xff4040).faded(0.22) });
    }
    let shape_of = |walker: &Walker| {
        Shape::circle(now.place(walker.position, walker.velocity), sim.crowd().group_of(walker).radius)
    };
    for (unit, walker) in game.units.iter().zip(walkers) {
        figure(canvas, now, game, unit, walker, shape_of(walker));
    }
    for (unit, walker) in game.units.iter().zip(walkers).filter(|(unit, _)| unit.health < unit.full_health) {
        health_bar(canvas, &shape_of(walker), unit.health / unit.full_health);
    }
    for shot in &game.shots {
        let back = (shot.position - walkers[shot.target].position).normalize_or_zero();
        let tip = shot.position + back * game.rules.towers.shot_speed * now.lag;
        canvas.wedge(tip + back * 2.2, tip, 0.16, rgb(0xfff3b0).faded(0.8));
        canvas.icon(Art::Glow, tip, 0.7, rgb(0xffe066));
        canvas.disc(tip, 0.18, Paint::WHITE);
    }
}

fn figure(canvas: &mut Canvas<'_>, now: Moment<'_>, game: &SlimeDefence, unit: &Unit, walker: &Walker, shape: Shape) {
    let flash = (1.0 - unit.hurt_ago / FLASH_TIME).max(0.0);
    let paint = Paint::from(now.round.sim().crowd().group_of(walker).colour).towards(Paint::WHITE, flash);
    let facing = (walker.target.unwrap_or(shape.centre) - shape.centre).normalize_or(Vec2::X);
    let strike = (unit.struck_ago / STRIKE_TIME).min(1.0);
    let beat = (now.time * 9.0 + walker.id as f32 * 1.7).sin();
    let person = Shape {
        axis: Vec2::from_angle(0.06 * beat * walker.velocity.length().min(3.0)).rotate(facing),
        ..shape.grown(0.5 * shape.half.x)
    };
    canvas.disc(shape.centre + SUN * 0.6 * shape.half.x, shape.half.x, Paint::SHADOW.faded(0.7));
    match unit.job {
        Job::Worker { dug, .. } => {
            let is_digging = dug > 0.0 && dug < 1.0 && !game.home;
            canvas.picture(
                Art::Worker,
                &Shape { axis: Vec2::from_angle(0.5 * beat * f32::from(is_digging)).rotate(person.axis), ..person },
                paint,
            );
            if dug >= 1.0 {
                canvas.icon(Art::Coin, person.point(Vec2::X * person.half.x), 0.4, Paint::WHITE);
            }
        }
        Job::Swordsman { .. } => {
            let blade = Vec2::from_angle(-0.7 + TAU * strike).rotate(facing);
            if strike < 1.0 {
                canvas.arc(&shape.grown(0.7), blade.to_angle() - 2.0, 2.0, 0.35, Paint::WHITE.faded(0.55));
            }
            canvas.picture(
                Art::Sword,
                &Shape { centre: shape.centre + blade * 1.7 * shape.half.x, axis: blade, ..shape.grown(0.1) },
                Paint::WHITE,
            );
            canvas.picture(Art::Swordsman, &person, paint);
        }
        Job::Slime { kind, .. } => {
            // Slimes stay upright, look where they are going, and lunge to bite.
            let (side, lunge) = (facing.x.signum(), facing * (strike * TAU / 2.0).sin() * 0.4 * shape.half.x);
            let half = shape.half * 1.25 * Vec2::new(1.0 + 0.09 * beat, (1.0 - 0.09 * beat) * side);
            let blob = Shape { centre: shape.centre + lunge, axis: Vec2::X * side, half, round: false };
            canvas.picture(Art::Slime, &blob, paint);
            if game.rules.kinds[usize::from(kind)].1.hide >= 0.5 {
                canvas.picture(Art::Hide, &blob, paint);
            }
        }
    }
}
