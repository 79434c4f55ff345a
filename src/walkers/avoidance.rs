//! Choosing a velocity that gets on without running into anybody.

use glam::Vec2;

/// Seconds over which a walker lets the gap to an edge close.
pub(super) const EDGE_TIME: f32 = 0.35;
/// Seconds that it looks ahead. With few, it would run alongside someone who crosses, which only puts the meeting off.
const HORIZON: f32 = 12.0;
/// A collision counts as no nearer than this many seconds, so that one neighbour does not blot out all others.
const SOONEST: f32 = 0.25;
/// What it costs to walk squarely into someone in a second, where getting no further costs 1.
const DREAD: f32 = 2.0;
/// The radians by which it tries turning to either side, and the shares of its speed that it tries.
const TURNS: [f32; 11] = [0.0, 0.08, 0.18, 0.3, 0.45, 0.65, 0.9, 1.2, 1.55, 2.1, 2.8];
const PACES: [f32; 3] = [1.0, 0.65, 0.3];
/// What these cost, by the same measure: changing its mind, departing from its wish, and passing oncoming people on the left.
const FICKLENESS: f32 = 0.15;
const DEPARTING: f32 = 0.5;
const KEEPING_RIGHT: f32 = 0.25;

/// Someone not to run into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    /// From the walker's centre to theirs, in metres.
    pub offset: Vec2,
    /// What they are expected to do, in m/s.
    pub velocity: Vec2,
    /// Metres to keep between the centres.
    pub reach: f32,
    /// How much a collision with them counts.
    pub weight: f32,
}

impl Neighbour {
    /// What it costs to walk at `velocity`: how far into each other they would get, and how soon.
    #[inline]
    pub fn danger(&self, velocity: Vec2) -> f32 {
        let closing = velocity - self.velocity;
        let approach = self.offset.dot(closing);
        if approach <= 0.0 {
            return 0.0;
        }
        let (seconds, apart) = ((approach / closing.length_squared()).min(HORIZON), self.offset.length());
        let depth = self.reach.min(apart) - (self.offset - closing * seconds).length();
        let until_contact = seconds * (1.0 - self.reach / apart).max(0.0);
        DREAD * self.weight * depth.max(0.0) / self.reach / (until_contact + SOONEST)
    }
}

/// The side of something not to walk into: a wall, a kerb, or the path of a car.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    /// The unit vector at it.
    pub towards: Vec2,
    /// In metres.
    pub gap: f32,
}

/// What is left of `velocity` once it goes along `edges` rather than into them.
#[inline]
pub(super) fn slide(mut velocity: Vec2, edges: &[Edge]) -> Vec2 {
    // Twice, for the corner between two.
    for edge in edges.iter().chain(edges) {
        velocity -= edge.towards * (velocity.dot(edge.towards) - edge.gap.max(0.0) / EDGE_TIME).max(0.0);
    }
    velocity
}

/// What a walker would like.
#[derive(Clone, Copy, Debug)]
pub(super) struct Preference {
    /// With nobody about, in m/s. It is known to be clear of edges.
    pub wish: Vec2,
    /// What it chose last time, in m/s.
    pub last: Vec2,
    /// The speed at which it can step aside, in m/s.
    pub speed: f32,
    pub keeps_right: bool,
}

/// The best of a fan of velocities round the wish.
pub(super) fn choose(preference: &Preference, neighbours: &[Neighbour], edges: &[Edge]) -> Vec2 {
    let Preference { wish, last, speed, keeps_right } = *preference;
    if speed <= 0.0 || neighbours.iter().all(|neighbour| neighbour.danger(wish) == 0.0) {
        return wish;
    }
    let ahead = wish.try_normalize().unwrap_or_else(|| neighbours[0].offset.normalize_or(Vec2::X));
    let mut best = (f32::MAX, wish);
    let mut offer = |velocity: Vec2| {
        let (own, liked) = (velocity / speed, wish / speed);
        let mut cost = (liked.length() - own.dot(liked.normalize_or_zero())).abs()
            + DEPARTING * own.distance(liked)
            + FICKLENESS * own.distance_squared(last / speed)
            + if keeps_right { KEEPING_RIGHT * ahead.perp_dot(own).max(0.0) } else { 0.0 };
        for neighbour in neighbours {
            if cost >= best.0 {
                return;
            }
            cost += neighbour.danger(velocity);
        }
        if cost < best.0 {
            best = (cost, velocity);
        }
    };
    offer(wish);
    offer(Vec2::ZERO);
    for turn in TURNS.map(Vec2::from_angle) {
        // The right comes first, and so wins a tie.
        for direction in [turn.with_y(-turn.y), turn].map(|turn| turn.rotate(ahead)) {
            PACES.into_iter().for_each(|pace| offer(slide(direction * speed * pace, edges)));
        }
    }
    best.1
}
