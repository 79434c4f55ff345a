//! Walkers: little people, each in clothes of their own, and sheep.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

use super::{Moment, SUN, scatter};
use crate::{
    app::render::{Art, Canvas, Paint, rgb},
    drivers::State,
    steering::Shape,
    walkers::{Figure, Group, Walker},
};

/// Points of radius below which a walker is a plain dot, and the least that such a dot has.
const LEAST_DETAILED: f32 = 4.5;
const LEAST_DOT: f32 = 0.8;
/// In a town with no more walkers than this, each is drawn at least this many points in radius.
const FEW: usize = 3000;
const LEAST_IN_TOWN: f32 = 5.0;
/// How much larger than its body a walker is drawn.
const LARGER: f32 = 1.15;
/// A pair of steps takes a walker this many radii, up to so many pairs a second.
const STRIDE: f32 = 3.2;
const QUICKEST_STRIDE: f32 = 3.0;

const OUTLINE: Paint = rgb(0x1d2030);
const SKINS: [Paint; 5] = [rgb(0xf7d3b3), rgb(0xf3c59b), rgb(0xd9a070), rgb(0xa96f45), rgb(0x74492c)];
const HAIRS: [Paint; 6] = [rgb(0x2a2024), rgb(0x4a3226), rgb(0x7b4b2a), rgb(0xe0bd62), rgb(0xb8502a), rgb(0xcfd0d6)];
const TROUSERS: [Paint; 3] = [rgb(0x2f3b5c), rgb(0x45403c), rgb(0x3f6a9c)];
const CLOTHES: [Paint; 8] = [
    rgb(0xe8554e),
    rgb(0x4a90e2),
    rgb(0xf5c242),
    rgb(0xa678e0),
    rgb(0xf4f1e8),
    rgb(0xf28cb8),
    rgb(0xf08a3c),
    rgb(0x56c596),
];

/// The one of `choices` that a walker always has for this `purpose`.
fn pick<T: Copy>(choices: &[T], walker: &Walker, purpose: u64) -> T {
    choices[scatter(IVec2::new(walker.id as i32, 0), purpose) % choices.len()]
}

/// Draws the first `count` walkers in their own colours, or all in `instead`.
pub(super) fn draw(canvas: &mut Canvas<'_>, now: Moment<'_>, count: usize, instead: Option<Paint>) {
    let (sim, view) = (now.round.sim(), canvas.view);
    let is_in_town = count <= FEW && !sim.town().ground.tiles.is_open_ground();
    let (crowd, least) = (sim.crowd(), canvas.points(if is_in_town { LEAST_IN_TOWN } else { LEAST_DOT }));
    let extent = view.extent() + least;
    for (index, walker) in crowd.walkers()[..count].iter().enumerate() {
        let group = crowd.group_of(walker);
        if (walker.position - view.centre).abs().cmpgt(extent + 3.0 * group.radius).any() {
            continue;
        }
        let own = || if group.is_motley { pick(&CLOTHES, walker, 0) } else { group.colour.into() };
        let (centre, paint) = (now.place(walker.position, walker.velocity), instead.unwrap_or_else(own));
        let radius = (LARGER * group.radius).max(least);
        if radius * view.scale < LEAST_DETAILED {
            canvas.disc(centre, (0.9 * group.radius).max(least), paint);
            continue;
        }
        let body = Shape { axis: facing(walker, group, crowd.course_of(index)), ..Shape::circle(centre, radius) };
        match group.figure {
            _ if instead.is_some() => canvas.picture(Art::Shoulders, &body, paint),
            Figure::Sheep => sheep(canvas, walker, &body, swing(now, walker, group), paint),
            Figure::Person if walker.state == State::Fallen => lying(canvas, now, walker, &body, paint),
            Figure::Person => person(canvas, walker, &body, swing(now, walker, group), paint),
        }
    }
}

/// Where it moves, or while it is slow where it wants to, so that a jostle does not spin it round.
fn facing(walker: &Walker, group: &Group, course: Vec2) -> Vec2 {
    let idle = Vec2::from_angle(pick(&[0.3, 1.2, 2.0, 2.9, 3.7, 4.6, 5.4], walker, 1));
    let habit = if course == Vec2::ZERO || walker.state == State::Fallen { idle } else { course };
    let motion = if walker.state == State::Fallen { Vec2::ZERO } else { walker.velocity };
    (motion + habit * 0.3 * group.speed).normalize_or(habit)
}

/// Where its left foot is, from -1 behind it to 1 in front.
fn swing(now: Moment<'_>, walker: &Walker, group: &Group) -> f32 {
    let pace = (group.speed / (STRIDE * group.radius)).min(QUICKEST_STRIDE) * pick(&[0.9, 1.0, 1.1], walker, 2);
    let effort = (walker.velocity.length() / group.speed.max(1e-3)).min(1.3);
    ((now.time * pace + pick(&[0.0, 0.2, 0.4, 0.6, 0.8], walker, 3)) * TAU).sin() * effort
}

fn limb(canvas: &mut Canvas<'_>, place: Vec2, radius: f32, paint: Paint) {
    canvas.disc(place, 1.3 * radius, OUTLINE);
    canvas.disc(place, radius, paint);
}

fn head(canvas: &mut Canvas<'_>, walker: &Walker, at: &Shape) {
    canvas.picture(Art::Face, at, pick(&SKINS, walker, 4));
    match pick(&[Art::HairShort, Art::HairShort, Art::HairLong, Art::HairLong, Art::Cap], walker, 5) {
        Art::Cap => canvas.picture(Art::Cap, at, pick(&CLOTHES, walker, 6)),
        hair => canvas.picture(hair, at, pick(&HAIRS, walker, 6)),
    }
}

fn person(canvas: &mut Canvas<'_>, walker: &Walker, body: &Shape, swing: f32, clothes: Paint) {
    let (size, is_dodging) = (body.half.x, walker.state == State::Dodging);
    canvas.disc(body.centre + SUN * size * 0.6, 0.8 * size, Paint::SHADOW.faded(0.7));
    for side in [1.0, -1.0] {
        let foot = body.point(Vec2::new(0.12 + 0.62 * swing * side, 0.3 * side) * size);
        canvas.line(body.point(Vec2::Y * 0.3 * side * size), foot, 0.36 * size, pick(&TROUSERS, walker, 7));
        canvas.disc(foot, 0.2 * size, OUTLINE);
        let hand =
            if is_dodging { Vec2::new(0.55, 0.95 * side) } else { Vec2::new(0.1 - 0.5 * swing * side, 0.76 * side) };
        limb(canvas, body.point(hand * size), 0.16 * size, pick(&SKINS, walker, 4));
    }
    canvas.picture(Art::Shoulders, &Shape { axis: Vec2::from_angle(0.16 * swing).rotate(body.axis), ..*body }, clothes);
    head(canvas, walker, body);
}

/// Flat out and seeing stars.
fn lying(canvas: &mut Canvas<'_>, now: Moment<'_>, walker: &Walker, body: &Shape, clothes: Paint) {
    let (size, at) = (body.half.x, |along: f32, across: f32| body.point(Vec2::new(along, across) * body.half.x));
    for side in [1.0, -1.0] {
        canvas.line(at(-0.4, 0.25 * side), at(-1.6, 0.55 * side), 0.42 * size, pick(&TROUSERS, walker, 7));
        canvas.disc(at(-1.6, 0.55 * side), 0.26 * size, OUTLINE);
        canvas.line(at(0.4, 0.4 * side), at(0.8, 1.2 * side), 0.3 * size, clothes);
        limb(canvas, at(0.8, 1.2 * side), 0.16 * size, pick(&SKINS, walker, 4));
    }
    canvas.picture(Art::Shoulders, &Shape { half: Vec2::new(1.6, 0.68) * size, ..*body }, clothes);
    head(canvas, walker, &Shape { centre: at(1.05, 0.0), axis: body.axis, ..*body });
    for star in 0..3u8 {
        let orbit = Vec2::from_angle(5.0 * now.time + f32::from(star) * TAU / 3.0) * 0.8 * size;
        limb(canvas, at(1.05, 0.0) + orbit, 0.12 * size, rgb(0xffe14a));
    }
}

fn sheep(canvas: &mut Canvas<'_>, walker: &Walker, body: &Shape, swing: f32, wool: Paint) {
    let (size, is_down) = (body.half.x, walker.state == State::Fallen);
    canvas.disc(body.centre + SUN * size * 0.6, 0.85 * size, Paint::SHADOW.faded(0.7));
    for corner in [Vec2::new(1.0, 1.0), Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::new(-1.0, -1.0)] {
        let stride = Vec2::X * 0.22 * swing * corner.x * corner.y;
        // One that has been knocked over has all four legs out on one side.
        let hoof = if is_down {
            Vec2::new(0.4 * corner.x + 0.15 * corner.y - 0.15, 1.1)
        } else {
            corner * Vec2::new(0.42, 0.68) - Vec2::X * 0.2 + stride
        };
        canvas.line(body.point(hoof * Vec2::new(size, 0.0)), body.point(hoof * size), 0.22 * size, OUTLINE);
    }
    let trotting = Shape { axis: Vec2::from_angle(0.08 * swing).rotate(body.axis), half: body.half * 1.15, ..*body };
    canvas.picture(Art::Sheep, &trotting, wool);
}
