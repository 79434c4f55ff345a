//! How a watchful courier keeps the van out of trouble: it imagines the next moments for a few
//! choices of wheel and pedal, and takes the nearest to its plan that ends well.

use glam::Vec2;

use crate::{
    drivers::{Intent, Seen, Sort, State},
    motion::{Mode, roll},
    sim::{Body, Sim},
    steering::Shape,
};

/// Seconds in one imagined step, and how many there are.
const STEP: f32 = 0.1;
const STEPS: u8 = 15;
/// Metres within which it looks at others.
const LOOKOUT: f32 = 40.0;
/// What it may add to the planned lock, in shares of full lock, and the speed in m/s at which it may back away.
const SWERVES: [f32; 7] = [0.0, 0.12, -0.12, 0.3, -0.3, 0.7, -0.7];
const BACKING_AWAY: f32 = -7.0;
/// The speed in m/s at which it may edge on.
const CREEP: f32 = 1.0;
/// Metres after which it may steer back.
const SWERVE_LENGTH: f32 = 5.0;
/// The share of the van's force that it counts on.
const GRIP_SHARE: f32 = 0.8;
/// How fast it expects a hunter to turn towards it, in radians a second.
const HUNTER_TURN: f32 = 1.5;
/// Metres that it wants between the van and a car that could hit it, one that it could bump, and a person.
const CLEAR_OF_HIT: f32 = 0.8;
const CLEAR_OF_BUMP: f32 = 0.4;
const CLEAR_OF_PERSON: f32 = 0.4;
/// The closing speed in m/s that makes a bump, and the share of a hit's that it treats as one.
const BUMP_SPEED: f32 = 0.5;
const HIT_SHARE: f32 = 0.75;
/// How bad each ending is. Each is worse by up to 1 for coming sooner.
const HIT: f32 = 4.0;
const KNOCK: f32 = 2.0;
const BUMP: f32 = 0.6;
/// How bad it is to depart from the plan, for each 1/m of lock and each m/s.
const OFF_COURSE: f32 = 1.5;
const OFF_PACE: f32 = 0.04;

/// What to do with wheel and pedal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    /// The curvature in 1/m, positive to the left.
    pub lock: f32,
    /// In m/s; negative in reverse.
    pub speed: f32,
}

impl Choice {
    pub const STOP: Self = Self { lock: 0.0, speed: 0.0 };
}

/// What the van could meet.
struct Street<'a> {
    sim: &'a Sim,
    van: &'a Body,
    others: Vec<Seen>,
    hit_speed: f32,
}

/// The choice to make in place of the planned one.
pub(super) fn dodge(sim: &Sim, van: &Body, planned: Choice, hit_speed: f32) -> Choice {
    let (profile, mut others) = (sim.profile_of(van), Vec::new());
    sim.seen_near(van.position(), Vec2::splat(LOOKOUT), &mut others);
    let top_speed = van.chassis.velocity.length().max(planned.speed.abs()).max(profile.max_speed / 2.0);
    others.retain(|other| {
        let reach = (top_speed + other.velocity.length()) * STEP * f32::from(STEPS) + other.shape.radius();
        !other.is_player && other.shape.centre.distance(van.position()) < reach + profile.length
    });
    let street = Street { sim, van, others, hit_speed };
    if street.danger(planned, planned.lock, false) == 0.0 {
        return planned;
    }
    let speeds =
        [planned.speed, planned.speed / 2.0, planned.speed.clamp(-CREEP, CREEP), profile.max_speed, 0.0, BACKING_AWAY];
    let locks = SWERVES.map(|share| planned.lock + share / profile.turning_radius);
    let choices = locks.into_iter().flat_map(|lock| speeds.map(|speed| Choice { lock, speed }));
    let better = |best: (f32, Choice), choice: Choice| {
        let departure =
            (choice.lock - planned.lock).abs() * OFF_COURSE + (choice.speed - planned.speed).abs() * OFF_PACE;
        if departure >= best.0 {
            return best;
        }
        let held = street.danger(choice, choice.lock, true);
        let is_swerve = held > 0.0 && choice.lock != planned.lock;
        let cost = departure + if is_swerve { held.min(street.danger(choice, planned.lock, true)) } else { held };
        if cost < best.0 { (cost, choice) } else { best }
    };
    choices.fold((f32::MAX, planned), better).1
}

/// The speed in m/s at which the van may come at a person. Those who stand round it would never
/// leave by themselves, and a creep only nudges them aside.
fn harmless(person: &Seen) -> f32 {
    if person.is_standing() { CREEP } else { BUMP_SPEED }
}

impl Street<'_> {
    /// How badly `choice` would end: 0 if nothing is met. The van holds it, then steers as far to the
    /// other side of the lock `onwards`, and then takes that, which is a change of lane if they differ.
    fn danger(&self, choice: Choice, onwards: f32, minds_walls: bool) -> f32 {
        let (profile, mut me) = (self.sim.profile_of(self.van), self.van.chassis.shape);
        let (mut speed, grip) = (self.van.chassis.velocity.dot(me.axis), GRIP_SHARE * profile.max_force / profile.mass);
        let (mut others, mut worst, mut driven) = (self.others.clone(), 0.0f32, 0.0);
        for left in (1..=STEPS).rev() {
            speed += (choice.speed - speed).clamp(-grip * STEP, grip * profile.engine_share * STEP);
            let tightest = (grip / (speed * speed).max(1.0)).min(1.0 / profile.turning_radius);
            let lock = match driven / SWERVE_LENGTH {
                ..1.0 => choice.lock,
                ..2.0 => 2.0 * onwards - choice.lock,
                _ => onwards,
            };
            driven += speed.abs() * STEP;
            let intent = Intent { speed, lock: Some(lock.clamp(-tightest, tightest)), ..Intent::default() };
            me = roll(&me, &intent, Mode::Kinematic, STEP);
            let soon = f32::from(left) / f32::from(STEPS);
            for other in &mut others {
                self.carry_on(other, me.centre);
                if me.centre.distance(other.shape.centre) > me.radius() + other.shape.radius() + CLEAR_OF_HIT {
                    continue;
                }
                let (gap, towards) = me.gap(&other.shape);
                let closing = (me.axis * speed - other.velocity).dot(towards);
                match other.sort {
                    Sort::Person if gap < CLEAR_OF_PERSON && speed * me.axis.dot(towards) > harmless(other) => {
                        worst = worst.max(KNOCK + soon);
                    }
                    Sort::Car if gap < CLEAR_OF_HIT && closing > HIT_SHARE * self.hit_speed => {
                        return HIT + closing / 2.0 + soon;
                    }
                    Sort::Car if gap < CLEAR_OF_BUMP && closing > BUMP_SPEED => worst = worst.max(BUMP + soon),
                    _ => {}
                }
            }
            if minds_walls && self.sim.town().ground.nearest_solid(&me, 0.0).is_some() {
                (worst, speed) = (worst.max(BUMP + 2.0 * soon), 0.0);
            }
        }
        worst
    }

    /// Moves another on by one imagined step, with the van at `van`.
    fn carry_on(&self, other: &mut Seen, van: Vec2) {
        let Seen { shape, velocity, .. } = other;
        if other.sort == Sort::Car && self.sim.bodies()[other.id as usize].state == State::Hunting {
            *velocity = velocity.rotate_towards(van - shape.centre, HUNTER_TURN * STEP);
            shape.axis = velocity.normalize_or(shape.axis);
        }
        *shape = Shape { centre: shape.centre + *velocity * STEP, ..*shape };
    }
}
