//! When a hunter chases, searches and rests.

use glam::Vec2;

use super::{Seen, State, scene::Scene};
use crate::steering::{Agent, intercept};

/// A hunter's memory of the player. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Hunt {
    /// Where the player was heading when last seen.
    lead: Option<Vec2>,
    chased_for: f32,
    rests_for: f32,
}

impl Hunt {
    /// The place to go for, if any. `player` is there only while in sight.
    pub fn update(&mut self, scene: &Scene<'_>, player: Option<&Seen>) -> Option<(Vec2, State)> {
        let (me, profile) = (scene.me, scene.profile);
        self.rests_for -= scene.elapsed;
        if !profile.hunts_player || self.rests_for > 0.0 || scene.world.player_is_spared() {
            *self = Self { rests_for: self.rests_for.max(0.0), ..Self::default() };
            return None;
        }
        if let Some(player) = player {
            let agent = |body: &Seen| Agent {
                position: body.shape.centre,
                velocity: body.velocity,
                max_speed: profile.max_speed,
            };
            let ahead = intercept(&agent(me), &agent(player), profile.hunt_lead);
            self.lead =
                Some(if scene.world.in_sight(player.shape.centre, ahead) { ahead } else { player.shape.centre });
        }
        let lead = self.lead?;
        self.chased_for += scene.elapsed;
        // Resting after a hit is what keeps the player from being pinned to a wall.
        let has_hit = scene.world.player().is_some_and(|player| me.shape.gap(&player.shape).0 < 0.2);
        if has_hit || self.chased_for > profile.hunt_time {
            *self = Self { rests_for: profile.hunt_rest, ..Self::default() };
        } else if player.is_none() && me.shape.centre.distance(lead) < profile.length {
            self.lead = None;
        }
        self.lead.map(|lead| (lead, if player.is_some() { State::Hunting } else { State::Searching }))
    }
}
