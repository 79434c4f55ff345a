//! Cars and the player.

use glam::Vec2;

use super::{Moment, RUN_PAINTS, SUN, people};
use crate::{
    app::render::{Art, Canvas, Paint, rgb},
    drivers::{Look, State},
    games::Game,
    sim::{Body, Role},
    steering::Shape,
};

/// How much larger than the car its picture is, for mirrors and wheels.
const CAR_MARGIN: Vec2 = Vec2::new(46.0 / 42.0, 22.0 / 18.0);
/// Points of radius below which a body is a plain dot.
const LEAST_DETAILED: f32 = 3.5;

pub fn art_of(look: Look) -> Art {
    match look {
        Look::Hatchback => Art::Hatchback,
        Look::Racer => Art::Racer,
        Look::Bruiser => Art::Bruiser,
        Look::Taxi => Art::Taxi,
        Look::Van => Art::Van,
        Look::Bus => Art::Bus,
        Look::Police => Art::Police,
    }
}

/// The ids of the cars and the player that are in view, in order.
pub(super) fn in_view(canvas: &Canvas<'_>, now: Moment<'_>) -> Vec<u32> {
    let mut ids = Vec::new();
    now.round.sim().bodies_near(canvas.view.centre, canvas.view.extent() + 8.0, |id| ids.push(id));
    ids.sort_unstable();
    ids
}

pub(super) fn draw(canvas: &mut Canvas<'_>, now: Moment<'_>) {
    let sim = now.round.sim();
    let own_walkers =
        if let Game::Slimes(game) = now.round.game() { game.first_walker } else { sim.crowd().walkers().len() };
    people::draw(canvas, now, own_walkers, None);
    for id in in_view(canvas, now) {
        let body = &sim.bodies()[id as usize];
        let blinks = body.role == Role::Player
            && now.time > 5.0
            && sim.player_spared_for() > 0.0
            && (now.time * 8.0).fract() < 0.4;
        let (shape, opacity) = (now.pose(body), if blinks { 0.45 } else { 1.0 });
        if shape.half.x * canvas.view.scale < LEAST_DETAILED && !shape.round {
            canvas.fill(&shape.grown(canvas.points(0.5)), sim.profile_of(body).colour.into());
        } else if shape.round {
            person(canvas, now, body, &shape, opacity);
        } else {
            car(canvas, now, body, &shape, opacity);
        }
    }
}

fn person(canvas: &mut Canvas<'_>, now: Moment<'_>, body: &Body, shape: &Shape, opacity: f32) {
    // Larger than life and ringed, or the player would be lost among the cars.
    canvas.disc(shape.centre, 1.25, Paint::WHITE.faded(0.22));
    canvas.outline(&Shape::circle(shape.centre, 1.25), 0.1, Paint::WHITE.faded(0.8));
    let swagger = (now.time * 14.0).sin() * 0.07 * body.chassis.velocity.length().min(4.0);
    let figure = Shape { axis: Vec2::from_angle(swagger).rotate(shape.axis), ..shape.grown(0.45) };
    canvas.picture(Art::Courier, &figure, Paint::WHITE.faded(opacity));
    if matches!(now.round.game(), Game::Biscuits(game) if game.load > 0) {
        canvas.picture(
            Art::Parcel,
            &Shape { centre: figure.point(Vec2::X * 0.75), half: Vec2::splat(0.45), ..figure },
            Paint::WHITE,
        );
    }
}

fn car(canvas: &mut Canvas<'_>, now: Moment<'_>, body: &Body, shape: &Shape, opacity: f32) {
    let (sim, profile) = (now.round.sim(), now.round.sim().profile_of(body));
    if body.state == State::Hunting && profile.hunts_player {
        let beam = Shape { centre: shape.point(Vec2::X * (shape.half.x + 3.2)), half: Vec2::new(5.5, 2.8), ..*shape };
        canvas.picture(Art::Glow, &beam, rgb(0xff3030).faded(0.55 + 0.2 * (now.time * 18.0).sin()));
    }
    let shadow = Shape { centre: shape.centre + SUN * 0.7, ..shape.grown(-0.05) };
    if let Some(&sprite) = profile.picture.as_ref().and_then(|path| now.gallery.cars.get(path)) {
        canvas.sprite(sprite, &shadow, Paint::SHADOW);
        canvas.sprite(sprite, shape, Paint::WHITE.faded(opacity));
    } else {
        canvas.fill(&shadow, Paint::SHADOW);
        let paint = Paint::from(profile.colour).faded(opacity);
        canvas.picture(art_of(profile.look), &Shape { half: shape.half * CAR_MARGIN, ..*shape }, paint);
    }

    if profile.look == Look::Police && matches!(body.state, State::Hunting | State::Searching) {
        let (side, paint) = if (now.time * 3.0).fract() < 0.5 { (1.0, rgb(0x3f7bff)) } else { (-1.0, rgb(0xff3030)) };
        canvas.icon(Art::Glow, shape.point(shape.half * Vec2::new(-0.12, 0.45 * side)), 3.2, paint.faded(0.9));
    }
    if let Some(side) = body.indicator.filter(|_| (now.time * 1.6).fract() < 0.55) {
        for lamp in [0.9, -0.9].map(|end| shape.point(shape.half * Vec2::new(end, 0.92 * side.sign()))) {
            canvas.icon(Art::Glow, lamp, 0.95, rgb(0xffa81e));
            canvas.disc(lamp, 0.2, rgb(0xffd76a));
        }
    }

    let speed = body.chassis.velocity.dot(shape.axis);
    let slows = (body.last_velocity.length() - body.chassis.velocity.length()) / sim.clock().dt > 0.8
        && body.intent.speed < speed - 0.3;
    let is_braking = match body.state {
        State::Driving => body.intent.speed * speed < 0.0,
        State::Sliding => true,
        State::Parked => false,
        _ => slows || body.intent.speed.abs() < 0.3,
    };
    let light = if is_braking {
        rgb(0xff2a2a)
    } else if speed < -0.3 {
        rgb(0xfff6dc).faded(0.8)
    } else {
        return;
    };
    for lamp in [0.62, -0.62].map(|side| shape.point(shape.half * Vec2::new(-0.96, side))) {
        canvas.icon(Art::Glow, lamp, 0.85, light.faded(0.8));
        canvas.disc(lamp, 0.16, light.towards(Paint::WHITE, 0.4));
    }
}

/// Lays a second run over the first, with a line from each ghost to its twin.
pub(super) fn ghosts(canvas: &mut Canvas<'_>, now: Moment<'_>, first: Moment<'_>) {
    let (sim, paint) = (now.round.sim(), RUN_PAINTS[1].faded(0.6));
    people::draw(canvas, now, sim.crowd().walkers().len(), Some(paint));
    for id in in_view(canvas, now) {
        let (body, shape) = (&sim.bodies()[id as usize], now.pose(&sim.bodies()[id as usize]));
        if let Some(twin) = first
            .round
            .sim()
            .bodies()
            .get(id as usize)
            .map(|twin| first.pose(twin).centre)
            .filter(|twin| twin.distance(shape.centre) < 25.0)
        {
            canvas.line(shape.centre, twin, canvas.points(1.5), paint);
        }
        let art = if shape.round { Art::Courier } else { art_of(sim.profile_of(body).look) };
        canvas.picture(art, &Shape { half: shape.half * CAR_MARGIN, ..shape }, paint);
        canvas.outline(&shape, canvas.points(1.5), RUN_PAINTS[1]);
    }
}
