//! What draws a driver off the lanes: the player whom it hunts, or the `behaviours` of its profile.

use glam::Vec2;

use super::{Behaviour, Seen, Sort, State, behaviours::Asked, scene::Scene, sees};
use crate::{
    steering::{Agent, Sway, intercept},
    urges::{self, Company, Mover, Verb},
};

/// Seconds of travel ahead at which a wish puts the place to seek.
const WISH_AHEAD: f32 = 2.0;
/// Metres within which a hunter has hit the player.
const HIT: f32 = 0.2;

/// Where a driver is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chase {
    pub place: Vec2,
    /// In m/s.
    pub speed: f32,
    pub behaviour: Behaviour,
    pub state: State,
}

/// A hunter's memory. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Hunt {
    /// Where the player was heading when last seen.
    lead: Option<Vec2>,
    chased_for: f32,
    rests_for: f32,
    /// Where one that it pursues or follows was last seen, and how long ago.
    trail: Option<(Vec2, f32)>,
}

fn agent(body: &Seen, max_speed: f32) -> Agent {
    Agent { position: body.shape.centre, velocity: body.velocity, max_speed }
}

impl Hunt {
    /// Goes for the player, who is given only while in sight.
    pub fn after_player(&mut self, scene: &Scene<'_>, player: Option<&Seen>) -> Option<Chase> {
        let (me, profile) = (scene.me, scene.profile);
        self.rests_for = (self.rests_for - scene.elapsed).max(0.0);
        // Resting after a hit is what keeps the player from being pinned to a wall.
        let has_hit = || scene.world.player().is_some_and(|player| me.shape.gap(&player.shape).0 < HIT);
        if !profile.hunts_player && profile.goes_for_player() && has_hit() {
            (self.trail, self.rests_for) = (None, profile.hunt_rest);
        }
        if !profile.hunts_player || self.rests_for > 0.0 || scene.world.player_is_spared() {
            (self.lead, self.chased_for) = (None, 0.0);
            return None;
        }
        if let Some(player) = player {
            let ahead = intercept(&agent(me, profile.max_speed), &agent(player, 0.0), profile.hunt_lead);
            self.lead =
                Some(if scene.world.in_sight(player.shape.centre, ahead) { ahead } else { player.shape.centre });
        }
        let lead = self.lead?;
        self.chased_for += scene.elapsed;
        if has_hit() || self.chased_for > profile.hunt_time {
            (self.lead, self.chased_for, self.rests_for) = (None, 0.0, profile.hunt_rest);
        } else if player.is_none() && me.shape.centre.distance(lead) < profile.length {
            self.lead = None;
        }
        let state = if player.is_some() { State::Hunting } else { State::Searching };
        self.lead.map(|place| Chase { place, speed: profile.max_speed, behaviour: Behaviour::Pursue, state })
    }

    /// Blends the profile's `behaviours`, if any has something to act on.
    pub fn by_urges(&mut self, scene: &Scene<'_>, sway: &Sway, asked: &mut Asked) -> Option<Chase> {
        let (me, profile) = (scene.me, scene.profile);
        // A wanderer turns from its velocity, which a car that stands does not have.
        let agent = Agent { velocity: me.shape.axis * scene.speed.max(0.1), ..agent(me, profile.max_speed) };
        let mover = Mover {
            agent,
            radius: me.shape.radius(),
            sight: profile.sight_range,
            sway,
            seconds: scene.clock.time() as f32,
        };
        self.trail =
            self.trail.map(|(place, age)| (place, age + scene.elapsed)).filter(|trail| trail.1 < profile.hunt_time);
        let spares_player = self.rests_for > 0.0 || scene.world.player_is_spared();
        let wishes =
            profile.behaviours.iter().filter(|urge| !(spares_player && urge.pursues_player())).filter_map(|urge| {
                let wish = urges::wish(urge, &mover, scene)?;
                asked[Behaviour::from(urge.r#do) as usize] = Some(wish.length());
                if let (Verb::Pursue | Verb::Follow, Some(whom)) = (urge.r#do, &urge.whom) {
                    self.trail =
                        scene.nearest(whom, urge.within.unwrap_or(profile.sight_range)).map(|it| (it.position, 0.0));
                }
                Some((urge.r#do, wish, urge.weight))
            });
        let Some((velocity, verb)) = urges::blend(wishes, profile.max_speed) else {
            let place = self.trail?.0;
            return Some(Chase {
                place,
                speed: profile.max_speed,
                behaviour: Behaviour::Pursue,
                state: State::Searching,
            });
        };
        let state = match verb {
            Verb::Pursue => State::Hunting,
            Verb::Flee => State::Fleeing,
            Verb::Follow => State::Following,
            Verb::Wander | Verb::Flock => State::Cruising,
        };
        let reach = (WISH_AHEAD * profile.max_speed).max(4.0 * profile.turning_radius);
        let place = me.shape.centre + velocity.normalize_or(me.shape.axis) * reach;
        Some(Chase { place, speed: velocity.length(), behaviour: verb.into(), state })
    }
}

/// Whether a driver goes for `other`, rather than round it.
pub(super) fn is_quarry(scene: &Scene<'_>, other: &Seen) -> bool {
    let pursued = scene.profile.behaviours.iter().filter(|urge| matches!(urge.r#do, Verb::Pursue | Verb::Follow));
    other.is_player && scene.profile.hunts_player
        || pursued.filter_map(|urge| urge.whom.as_deref()).any(|whom| scene.is_called(other, whom))
}

impl Scene<'_> {
    fn is_called(&self, other: &Seen, name: &str) -> bool {
        match other.sort {
            Sort::Fixed => false,
            _ if other.is_player => name == "player",
            _ => self.world.name_of(other.id).chars().flat_map(char::to_lowercase).eq(name.chars()),
        }
    }

    /// Those of this lower-case name that it sees within so many metres.
    fn in_view(&self, name: &str, within: f32) -> Vec<Seen> {
        let (me, mut found) = (&self.me.shape, Vec::new());
        let eyes = super::Profile { sight_range: within, sight_angle: self.profile.sight_angle, ..Default::default() };
        self.world.bodies_near(me.centre, Vec2::splat(within), &mut found);
        found.retain(|other| {
            other.id != self.me.id && self.is_called(other, name) && sees(me, &eyes, other.shape.centre, self.world)
        });
        found
    }
}

impl Company for Scene<'_> {
    fn nearest(&self, whom: &str, within: f32) -> Option<Agent> {
        let apart = |other: &Seen| other.shape.centre.distance_squared(self.me.shape.centre);
        self.in_view(whom, within)
            .into_iter()
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))
            .map(|other| agent(&other, 0.0))
    }

    fn mates(&self, within: f32, visit: &mut dyn FnMut(Agent)) {
        self.in_view(&self.world.name_of(self.me.id).to_lowercase(), within)
            .iter()
            .for_each(|mate| visit(agent(mate, 0.0)));
    }
}
