//! Driving without a lane: after someone, back to the road, from node to node, to a place, or just about.

use glam::Vec2;

use super::{
    arcs::is_inside_turn,
    cruise::ON_THE_SPOT,
    join::{self, SHARPEST_STEER},
    trail::Trail,
    transition::{Aim, Goal, Transition},
};
use crate::{
    drivers::{
        Behaviour, State,
        behaviours::{self, Corner, Gate, NEAR_ROAD, Outlook, avoid},
        mind::Mind,
        pace::Verdict,
        quarry::is_quarry,
        scene::Scene,
        signal::{Claim, Ticket},
    },
    roads::Pose,
    steering::{Agent, wander},
};

/// Metres of open ground in one swing of a wandering car.
const WANDER_LENGTH: f32 = 70.0;
/// Radians off its nose from which a place is round a corner.
const ROUND_A_CORNER: f32 = 0.55;
/// The speed in m/s below which a car turns round by going to and fro.
const SLOW: f32 = 4.0;
/// Metres from its goal at which a car parks rather than try again, and the tries after which the acceptance radius will do.
const NEAR_ENOUGH: f32 = 1.0;
const MOST_TRIES: u8 = 3;

#[derive(Clone, Debug)]
pub(in crate::drivers) struct Roam {
    /// The place that it seeks until the next thought.
    pub target: Vec2,
    pub aim: Aim,
    pub trail: Trail,
    /// Seconds since it began, or last looked for a lane.
    age: f32,
    /// Seconds for which it has stood at a stop.
    called_for: f32,
}

impl Roam {
    pub fn new(aim: Aim) -> Self {
        Self { target: Vec2::ZERO, aim, trail: Trail::default(), age: 0.0, called_for: 0.0 }
    }

    pub fn think(&mut self, scene: &mut Scene<'_>, mind: &mut Mind) -> Result<Verdict, Transition> {
        /// Seconds between looks for a lane.
        const LOOKS_EVERY: f32 = 0.25;
        let (me, profile, mut outlook) =
            (scene.me.shape, scene.profile, Outlook { is_off_lane: true, ..Outlook::default() });
        let is_due = self.age > LOOKS_EVERY;
        self.age = if is_due { 0.0 } else { self.age + scene.elapsed };
        let seeking = |state| Verdict::of(Behaviour::Seek, profile.max_speed, state);
        let (place, aim) = match self.aim {
            Aim::Road(_) if is_due => return Err(Transition::FindWay),
            Aim::Road(place) => (place, seeking(State::Returning)),
            Aim::Place => (self.next_place(scene, mind, &mut outlook)?, seeking(State::Cruising)),
            Aim::Nodes => (self.next_node(scene, mind, &mut outlook, is_due)?, seeking(State::Cruising)),
            Aim::Nothing => (amble(scene, mind), Verdict::of(Behaviour::Wander, profile.max_speed, State::Cruising)),
            Aim::Quarry(chase) => (run_in(scene, chase.place), Verdict::of(chase.behaviour, chase.speed, chase.state)),
        };
        if !matches!(self.aim, Aim::Quarry(_)) && self.called_for == 0.0 && needs_manoeuvre(scene, place) {
            return Err(Transition::Manoeuvre(Goal::Face(place), Some(self.aim).filter(|aim| *aim == Aim::Place)));
        }
        self.target = avoid::way_round(scene, place, is_quarry);
        let is_avoiding = self.target.distance(place) > ON_THE_SPOT && aim.ask.state == State::Cruising;
        let aim = if is_avoiding { Verdict::of(Behaviour::Avoid, aim.ask.speeds[0], State::Passing) } else { aim };
        let (radius, angle) = (profile.corner_radius(), scene.bearing(self.target).abs());
        if angle > ROUND_A_CORNER {
            outlook.corner = Some(Corner {
                span: [-radius * angle, radius * angle],
                radius,
                angle: angle.max(std::f32::consts::FRAC_PI_2),
            });
        }
        trace(
            scene,
            self.target,
            scene
                .braking_range()
                .min(outlook.goal.map_or(self.target.distance(me.centre), |goal| goal.0) + ON_THE_SPOT),
        );
        scene.look_along_way(NEAR_ROAD);
        mind.note_gate(outlook.gate, scene);
        let ticket = *mind.tickets.kept.get_or_insert(Ticket::new(scene.clock.step, scene.me.id));
        let claims = scene.is_careful && mind.progress.stood_for == 0.0;
        mind.signal.claims[0] = claims.then(|| Claim::new(ticket, scene.way.legs().iter().copied(), true));
        mind.tickets.kept = Some(ticket).filter(|_| claims);
        outlook.precedence[0] = Some((ticket, scene.way.length()));
        Ok(behaviours::judge(scene, outlook, aim, &mut mind.asked))
    }

    /// The next place of the route, once those that the car is at are ticked off.
    fn next_place(
        &mut self,
        scene: &Scene<'_>,
        mind: &mut Mind,
        outlook: &mut Outlook<'_>,
    ) -> Result<Vec2, Transition> {
        let (profile, place) = (scene.profile, mind.itinerary.next_place().ok_or(Transition::FindWay)?);
        let (offset, is_last) = (scene.pose().sees(place), mind.itinerary.is_on_last_leg());
        let distance = offset.length();
        if !is_last && mind.itinerary.wait == 0.0 {
            if distance < profile.acceptance_radius {
                mind.tick_off_place();
                return Err(Transition::FindWay);
            }
            let (radius, after) =
                (profile.corner_radius(), mind.itinerary.errand.place(mind.itinerary.reached + 1).unwrap_or(place));
            let angle = (after - place)
                .try_normalize()
                .map_or(0.0, |onward| onward.angle_to(place - scene.me.shape.centre).abs());
            let start = distance - profile.acceptance_radius;
            outlook.corner = Some(Corner { span: [start, start + radius * angle], radius, angle });
            return Ok(place);
        }
        let is_abreast = offset.x < ON_THE_SPOT && distance < NEAR_ENOUGH.min(profile.acceptance_radius);
        let has_given_up = distance < profile.acceptance_radius
            && (mind.progress.tries > MOST_TRIES || mind.progress.stood_for > profile.patience / 2.0);
        let is_there = (distance < ON_THE_SPOT || is_abreast || has_given_up) && scene.speed < SLOW / 2.0;
        if is_there && is_last {
            return Err(Transition::Park);
        }
        self.called_for += f32::from(is_there || self.called_for > 0.0) * scene.elapsed;
        if self.called_for > mind.itinerary.wait {
            mind.tick_off_place();
            return Err(Transition::FindWay);
        }
        outlook.goal = Some(if self.called_for > 0.0 { (0.0, State::Calling) } else { (distance, State::Arriving) });
        Ok(place)
    }

    fn next_node(
        &mut self,
        scene: &mut Scene<'_>,
        mind: &mut Mind,
        outlook: &mut Outlook<'_>,
        looks_for_lane: bool,
    ) -> Result<Vec2, Transition> {
        if let Some(lane @ Transition::Cruise(..)) =
            (looks_for_lane && scene.profile.keeps_lane).then(|| join::take_lane(scene, mind)).flatten()
        {
            return Err(lane);
        }
        let Some(node) =
            self.trail.next(scene, mind).filter(|_| self.trail.nodes.len() > 1 || mind.itinerary.wanders())
        else {
            return Err(Transition::Roam(if mind.itinerary.wanders() { Aim::Nothing } else { Aim::Place }));
        };
        if !scene.world.in_sight(scene.me.shape.centre, node) {
            return Err(Transition::FindWay);
        }
        (outlook.corner, outlook.gate) = (self.trail.corner(scene), gate_ahead(scene));
        Ok(node)
    }
}

/// Wander: a place a little to one side of straight ahead.
fn amble(scene: &Scene<'_>, mind: &Mind) -> Vec2 {
    /// Turning radii ahead that the place is, and radians aside for each second of response time.
    const AHEAD: f32 = 4.0;
    const TURN: f32 = 0.25;
    let (me, profile) = (scene.me.shape, scene.profile);
    let agent = Agent { position: me.centre, velocity: me.axis, max_speed: AHEAD * profile.turning_radius };
    let turn = TURN * profile.response_time * (1.0 + 2.0 * profile.sway);
    me.centre + wander(&agent, &mind.sway, mind.progress.odometer / WANDER_LENGTH, turn)
}

/// The place itself, unless turning in now would only circle it. Then the car runs on and comes round.
fn run_in(scene: &Scene<'_>, place: Vec2) -> Vec2 {
    /// The share of its cornering radius within which it cannot get at a place.
    const TOO_NEAR: f32 = 0.8;
    let (me, radius) = (scene.me.shape, scene.profile.corner_radius());
    let is_too_near = is_inside_turn(&me, place, TOO_NEAR * radius) && scene.bearing(place).abs() > ROUND_A_CORNER;
    if is_too_near { me.point(Vec2::X * 2.0 * radius) } else { place }
}

/// Whether the car has to go to and fro before it can steer for `place`.
fn needs_manoeuvre(scene: &Scene<'_>, place: Vec2) -> bool {
    /// The share of its turning radius within which a place is out of reach.
    const OUT_OF_REACH: f32 = 0.9;
    let (bearing, is_roomy) =
        (scene.bearing(place).abs(), scene.town.ground.tiles.is_open_ground() && !scene.is_careful);
    let is_too_near =
        is_inside_turn(&scene.me.shape, place, OUT_OF_REACH * scene.profile.turning_radius) && bearing > ROUND_A_CORNER;
    is_too_near || bearing > std::f32::consts::FRAC_PI_2.max(SHARPEST_STEER) && scene.speed < SLOW && !is_roomy
}

/// Makes the scene's way the next `metres` on which the car will steer for `target`.
fn trace(scene: &mut Scene<'_>, target: Vec2, metres: f32) {
    /// The sine of the angle within which it points at the target.
    const POINTS_AT: f32 = 0.03;
    let (profile, reach, mut pose) = (scene.profile, scene.steering_reach(), scene.pose());
    scene.way.start(&scene.me.shape);
    let stride = reach.min(scene.way.leg_on(1.0 / profile.turning_radius)).max(metres / 64.0);
    while scene.way.length() + 0.01 < metres {
        let (direction, left) = ((target - pose.place).normalize_or(pose.direction), metres - scene.way.length());
        if direction.dot(pose.direction) > 0.0 && direction.perp_dot(pose.direction).abs() < POINTS_AT {
            scene.way.lead_to(pose.place + direction * left, metres);
            break;
        }
        pose =
            Pose { bend: profile.lock_towards(pose.direction, direction, 0.0, reach), ..pose }.after(stride.min(left));
        let before = scene.way.length();
        if !scene.way.lead_to(pose.place, before + stride.min(left)) || scene.way.length() == before {
            break;
        }
    }
}

/// The lights at the end of the road that a car without a lane is driving along.
fn gate_ahead(scene: &Scene<'_>) -> Option<Gate> {
    /// The cosine within which it drives along a road, and metres before the junction at which its nose waits.
    const ALONG: f32 = 0.7;
    const SHORT: f32 = 1.0;
    let (me, streets) = (scene.me.shape, &scene.town.streets);
    scene.world.lights().filter(|lights| !lights.is_empty())?;
    streets.roads_near(me.centre, 0.0).find_map(|id| {
        let ((light, time_left), road) = (scene.light_at(id)?, streets.road(id));
        let (at, length) = (road.lanes[0].nearest(me.centre), road.length());
        let is_on = (0.0..length).contains(&at.x) && at.y.abs() < 2.0 * road.lane_width * road.lanes.len() as f32;
        let mouth = length - at.x;
        (is_on && road.lanes[0].at(at.x).direction.dot(me.axis) > ALONG).then_some(Gate {
            hold: mouth - me.half.x - SHORT,
            mouth,
            light,
            time_left,
        })
    })
}
