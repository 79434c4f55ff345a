//! Why a body does what it does, drawn over the world.

use glam::Vec2;
use strum::EnumCount;

use super::{Effects, Moment, bodies::in_view, ground::tiles_in_view, markings::stroke};
use crate::{
    app::{
        render::{Canvas, Paint, rgb},
        session::Tools,
    },
    drivers::{Driver, Profile, State},
    map::TileMap,
    roads::{LaneId, Line},
    sim::{Body, Role},
    steering::Shape,
};

/// With none picked, this many cars get overlays: those nearest the middle of the view.
const MOST_EXPLAINED: usize = 40;
/// Seconds of travel that a velocity's arrow shows, and metres of arrow for a car's full force.
pub(super) const VELOCITY_ARROW: f32 = 0.8;
const FORCE_ARROW: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, strum::VariantArray)]
pub enum Overlay {
    NodeMap,
    Streets,
    Claims,
    Route,
    Radii,
    Sight,
    Probes,
    Velocity,
    Desired,
    Force,
    Trails,
    Colliders,
    Waits,
}

impl Overlay {
    /// Its name, its colour, and how to read it.
    pub fn legend(self) -> (&'static str, Paint, &'static str) {
        match self {
            Overlay::NodeMap => {
                ("Node map", rgb(0xc9d2ff), "Nodes at tile centres, linked where a car can get through")
            }
            Overlay::Streets => {
                ("Streets", rgb(0x8fd8ff), "The lanes and junctions that are compiled from the node map")
            }
            Overlay::Claims => {
                ("Claimed road", rgb(0xffb347), "The ground that it has a ticket for, which later cars keep off")
            }
            Overlay::Route => (
                "Target and route",
                rgb(0xffffff),
                "The line that it means to drive, its next corners, and a dot on the place that it seeks; a walker's way",
            ),
            Overlay::Radii => (
                "Acceptance, arrival radii",
                rgb(0xd49bff),
                "Round its next corner: acceptance_radius solid, arrival_radius faint",
            ),
            Overlay::Sight => {
                ("Sight cone", rgb(0xffee88), "What it can see, as buildings cut it; red while it reacts to someone")
            }
            Overlay::Probes => (
                "Avoidance probes",
                rgb(0x4de1d0),
                "The road that it has checked, and a red bar where it would have to stop",
            ),
            Overlay::Velocity => ("Velocity", rgb(0x7dff7a), "Where it would be in 0.8 s"),
            Overlay::Desired => ("Desired velocity", rgb(0x59b7ff), "Where it would like to be in 0.8 s"),
            Overlay::Force => (
                "Force, and before its clamp",
                rgb(0xff7a45),
                "Solid as applied, faint as wanted; the ring is max_force",
            ),
            Overlay::Trails => {
                ("Trails, by speed", rgb(0xff5d7a), "Red when standing, through yellow, to green at top speed")
            }
            Overlay::Colliders => {
                ("Colliders and contacts", rgb(0xff63e0), "Outlines as they collide, and a dot where two touch")
            }
            Overlay::Waits => (
                "Why walkers wait",
                rgb(0xffb020),
                "A ring, and a line to whom for: amber for traffic, red at a light or dodging, blue behind others. A framed crosswalk is theirs",
            ),
        }
    }
}

/// Which overlays are ticked.
pub struct Overlays(pub [bool; Overlay::COUNT]);

impl Default for Overlays {
    fn default() -> Self {
        let mut ticked = [false; Overlay::COUNT];
        [Overlay::Route, Overlay::Velocity, Overlay::Desired, Overlay::Force, Overlay::Waits]
            .into_iter()
            .for_each(|overlay| ticked[overlay as usize] = true);
        Self(ticked)
    }
}

impl Overlays {
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.0[overlay as usize]
    }
}

pub(super) fn draw(canvas: &mut Canvas<'_>, now: Moment<'_>, effects: &Effects, tools: &Tools, run_paint: Paint) {
    let (sim, thin) = (now.round.sim(), canvas.points(1.5));
    let paint_of = |overlay: Overlay| tools.shows(overlay).then(|| overlay.legend().1);
    if let Some(paint) = paint_of(Overlay::NodeMap) {
        node_map(canvas, now, paint);
    }
    if let Some(paint) = paint_of(Overlay::Streets) {
        streets(canvas, now, paint);
    }
    for piece in effects.trails.iter().filter(|_| tools.shows(Overlay::Trails)) {
        let paint = rgb(0xff4d6a)
            .towards(rgb(0xffe14a), 2.0 * piece.strength)
            .towards(rgb(0x5dff8a), 2.0 * piece.strength - 1.0);
        canvas.line(piece.from, piece.to, 1.6 * thin, paint);
    }
    if let Some(paint) = paint_of(Overlay::Colliders) {
        colliders(canvas, now, paint);
    }
    // From far off, the marks of many cars would run together into a blot.
    if tools.legend && (tools.selected.is_some() || canvas.view.scale > 1.0) {
        let mut ids = tools.selected.map_or_else(|| in_view(canvas, now), |id| vec![id]);
        let off_centre = |id: u32| sim.bodies()[id as usize].position().distance_squared(canvas.view.centre);
        if ids.len() > MOST_EXPLAINED {
            ids.select_nth_unstable_by(MOST_EXPLAINED, |&a, &b| off_centre(a).total_cmp(&off_centre(b)));
        }
        for id in ids.into_iter().take(MOST_EXPLAINED) {
            explain(canvas, now, id, &paint_of);
        }
        super::ways::draw(canvas, now, tools.selected, &paint_of);
    } else if tools.selected.is_some() {
        // A walker's way is shown even with the legend closed.
        super::ways::draw(canvas, now, tools.selected, &|overlay| {
            (overlay == Overlay::Route).then(|| overlay.legend().1)
        });
    }
    if let Some(body) = tools.selected.and_then(|id| sim.inspect(id)) {
        let centre = now.place(body.shape.centre, body.velocity);
        canvas.outline(&Shape::circle(centre, body.shape.radius() + 4.0 * thin), 1.5 * thin, run_paint);
        if let Some(other) = body.waits_for.and_then(|id| sim.inspect(id)) {
            canvas.outline(
                &Shape { centre: now.place(other.shape.centre, other.velocity), ..other.shape.grown(0.4) },
                thin,
                rgb(0xff4d4d),
            );
        }
    }
}

fn node_map(canvas: &mut Canvas<'_>, now: Moment<'_>, paint: Paint) {
    let town = now.round.sim().town();
    let (tiles, (first, last)) =
        (&town.ground.tiles, tiles_in_view(canvas, &town.ground.tiles, town.ground.tiles.tile_size()));
    for tile in TileMap::between(first, last).filter(|&tile| tiles.get(tile).is_road()).take(20_000) {
        for step in town.nodes.steps(tile).filter(|step| (step.y, step.x) > (0, 0)) {
            canvas.line(tiles.centre(tile), tiles.centre(tile + step), canvas.points(1.2), paint.faded(0.6));
        }
        canvas.disc(tiles.centre(tile), canvas.points(3.0).min(tiles.tile_size() / 6.0), paint);
    }
}

fn streets(canvas: &mut Canvas<'_>, now: Moment<'_>, paint: Paint) {
    let (sim, view, thin) = (now.round.sim(), canvas.view, canvas.points(1.3));
    let (town, build) = (sim.town(), Profile::safe().build());
    let (streets, is_close) = (&town.streets, view.scale > 2.0);
    for road in streets.near(view.centre, view.extent() + 60.0).flat_map(|street| street.roads).flatten().take(5000) {
        let bounds = streets.junction(streets.road(road).to).bounds;
        canvas.outline(&Shape::rectangle(bounds.centre(), Vec2::X, 2.0 * bounds.extent()), thin, paint.faded(0.12));
        for lane in streets.lanes_of(road) {
            let line = streets.lane(lane);
            stroke(canvas, line, 0.0..line.length(), thin, paint);
            let middle = line.at(line.length() / 2.0);
            canvas.wedge(middle.after(5.0 * thin).place, middle.after(-3.0 * thin).place, 3.0 * thin, paint);
            for (to, turn) in
                streets.turns(road).filter(|(_, turn)| is_close && !turn.is_back && turn.lanes.contains(&lane.number))
            {
                let number = turn.leads_into(lane.number, streets.road(road).lanes.len(), streets.road(to).lanes.len());
                let mut line = Line::default();
                town.passage(lane, LaneId { road: to, number }, &build, &build).extend(&mut line);
                stroke(canvas, &line, 0.0..line.length(), thin, paint.faded(0.5));
            }
        }
    }
}

fn colliders(canvas: &mut Canvas<'_>, now: Moment<'_>, paint: Paint) {
    let (sim, view, thin) = (now.round.sim(), canvas.view, canvas.points(1.2));
    if view.scale > 1.5 {
        sim.town()
            .ground
            .solids_near(view.centre, view.extent(), |solid| canvas.outline(&solid, thin, paint.faded(0.6)));
    }
    for body in sim.inspect_all().filter(|body| view.shows(body.shape.centre, body.shape.radius())).take(3000) {
        canvas.outline(&Shape { centre: now.place(body.shape.centre, body.velocity), ..body.shape }, thin, paint);
    }
    sim.contacts().iter().for_each(|contact| canvas.disc(contact.place, 4.0 * thin, Paint::WHITE));
}

fn explain(canvas: &mut Canvas<'_>, now: Moment<'_>, id: u32, paint_of: &impl Fn(Overlay) -> Option<Paint>) {
    let sim = now.round.sim();
    let Some(seen) = sim.inspect(id).filter(|_| sim.crowd().find(id).is_none()) else { return };
    let (centre, bold) = (now.place(seen.shape.centre, seen.velocity), canvas.points(2.5));
    if let Some(body) = sim.bodies().get(id as usize) {
        let profile = sim.profile_of(body);
        if let Some(driver) = sim.driver(id).filter(|_| body.role == Role::Car) {
            explain_driver(canvas, now, body, driver, paint_of);
        }
        if let Some(paint) = paint_of(Overlay::Desired) {
            canvas.arrow(centre, body.intent.velocity(seen.shape.axis) * VELOCITY_ARROW, 1.5 * bold, paint);
        }
        if let Some(paint) =
            paint_of(Overlay::Force).filter(|_| seen.mode == crate::motion::Mode::Force && !body.is_on_foot())
        {
            let scale = FORCE_ARROW / profile.max_force;
            canvas.outline(&Shape::circle(centre, FORCE_ARROW), bold / 2.5, paint.faded(0.3));
            canvas.arrow(
                centre,
                (body.effort.wanted * scale).clamp_length_max(4.0 * FORCE_ARROW),
                bold,
                paint.faded(0.5),
            );
            canvas.arrow(centre, seen.force * scale, 1.3 * bold, paint);
        }
    }
    if let Some(paint) = paint_of(Overlay::Velocity) {
        canvas.arrow(centre, seen.velocity * VELOCITY_ARROW, bold, paint);
    }
}

fn explain_driver(
    canvas: &mut Canvas<'_>,
    now: Moment<'_>,
    body: &Body,
    driver: &Driver,
    paint_of: &impl Fn(Overlay) -> Option<Paint>,
) {
    let (sim, thin) = (now.round.sim(), canvas.points(1.5));
    let (profile, plan) = (sim.profile_of(body), driver.plan(body.position(), sim.town()));
    if let Some(paint) = paint_of(Overlay::Sight) {
        let is_reacting = matches!(body.state, State::Hunting | State::Braking);
        sight_cone(
            canvas,
            &sim.town().ground.tiles,
            &now.pose(body),
            profile,
            if is_reacting { rgb(0xff4d4d) } else { paint },
        );
    }
    if let Some(paint) = paint_of(Overlay::Claims) {
        plan.claimed.iter().for_each(|ground| canvas.fill(ground, paint.faded(0.1)));
    }
    if let Some(paint) = paint_of(Overlay::Probes) {
        canvas.path(&plan.probe, profile.width + 0.6, paint.faded(0.22));
        if let Some(stop) = plan.stop {
            let ahead = (stop - body.position()).normalize_or(body.chassis.shape.axis);
            let nose = stop + ahead * profile.length / 2.0;
            canvas.line(nose + ahead.perp() * 1.4, nose - ahead.perp() * 1.4, 3.0 * thin, rgb(0xff4d4d));
        }
    }
    if let Some(paint) = paint_of(Overlay::Route) {
        canvas.path(&plan.line, thin, paint.faded(0.55));
        plan.nodes.iter().for_each(|&node| canvas.outline(&Shape::circle(node, 2.5 * thin), thin, paint.faded(0.55)));
        canvas.disc(body.intent.target, 3.0 * thin, paint);
    }
    if let (Some(paint), Some(node)) =
        (paint_of(Overlay::Radii), plan.nodes.first().copied().or(driver.errand().place(driver.places_reached())))
    {
        canvas.outline(&Shape::circle(node, profile.acceptance_radius), thin, paint);
        canvas.outline(&Shape::circle(node, profile.arrival_radius), thin, paint.faded(0.4));
    }
}

fn sight_cone(canvas: &mut Canvas<'_>, tiles: &TileMap, eye: &Shape, profile: &Profile, paint: Paint) {
    let rays = (profile.sight_angle / 1.5).ceil().max(1.0);
    let slice = profile.sight_angle.to_radians() / rays;
    for ray in 0..rays as u16 {
        let direction = Vec2::from_angle(slice * (f32::from(ray) + 0.5 - rays / 2.0)).rotate(eye.axis);
        let reach = tiles.sight(eye.centre, direction, profile.sight_range);
        canvas.wedge(eye.centre, eye.centre + direction * reach, reach * (slice / 2.0).tan(), paint.faded(0.14));
    }
}
