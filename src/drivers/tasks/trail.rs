//! The plain driver's way: pick a neighbouring node, seek its centre, and move on within the acceptance radius.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};
use rand::seq::IndexedRandom;

use crate::{
    drivers::{behaviours::Corner, mind::Mind, scene::Scene},
    roads::direction_of,
};

/// The most nodes that a wanderer draws ahead, however small the tiles.
const MOST_DRAWN: usize = 256;

/// The nodes ahead of a car, the next one first.
#[derive(Clone, Debug, Default)]
pub(in crate::drivers) struct Trail {
    pub nodes: VecDeque<IVec2>,
    /// The node that it has just left.
    behind: Option<IVec2>,
}

impl Trail {
    /// The centre of the node to seek. There is none at the end of a route, or off the node map.
    pub fn next(&mut self, scene: &Scene<'_>, mind: &mut Mind) -> Option<Vec2> {
        let (tiles, nodes, profile) = (&scene.town.ground.tiles, &scene.town.nodes, scene.profile);
        let here = scene.me.shape.centre;
        if self.nodes.is_empty() {
            let start = nodes.nearest_road(tiles.tile_at(here))?;
            self.nodes = match mind.itinerary.next_place() {
                Some(place) => nodes.route(start, nodes.nearest_road(tiles.tile_at(place))?)?.tiles.into(),
                None => [start].into(),
            };
        }
        let wanted =
            profile.stopping_distance(profile.max_speed).max(profile.arrival_radius) + profile.acceptance_radius;
        for _ in 0..MOST_DRAWN {
            let is_enough = self.nodes.len() > 2 && (self.nodes.len() - 1) as f32 * tiles.tile_size() > wanted;
            if mind.itinerary.wanders() && !is_enough && self.draw(scene, mind) {
                continue;
            }
            let node = tiles.centre(*self.nodes.front()?);
            let is_passed = self.behind.is_none() && scene.pose().sees(node).x < 0.0 && self.nodes.len() > 1;
            if node.distance(here) > profile.acceptance_radius && !is_passed {
                return Some(node);
            }
            self.behind = self.nodes.pop_front();
        }
        self.nodes.front().map(|&node| tiles.centre(node))
    }

    /// Adds a random neighbour of the last node. It turns back only when there is no other way.
    fn draw(&mut self, scene: &Scene<'_>, mind: &mut Mind) -> bool {
        /// The odds of a step that turns by more than a right angle, and of one that turns back.
        const SHARP: f64 = 1e-3;
        const BACK: f64 = 1e-9;
        let Some(&last) = self.nodes.back() else { return false };
        let before = self.nodes.iter().rev().nth(1).copied().or(self.behind);
        let came = before.map_or(scene.me.shape.axis, |before| direction_of(last - before));
        // On small tiles it holds its course for about a car's turning circle, or it would only jitter.
        let steadiness =
            f64::from(2.0 * scene.profile.turning_radius / scene.town.ground.tiles.tile_size()).powi(2).max(1.0);
        let odds = |step: &IVec2| match direction_of(*step).dot(came) {
            0.99.. => steadiness,
            -0.01.. => 1.0,
            -0.99.. => SHARP,
            _ => BACK,
        };
        let steps: Vec<_> = scene.town.nodes.exits(last).collect();
        steps.choose_weighted(&mut mind.itinerary.turns, odds).map(|step| self.nodes.push_back(last + *step)).is_ok()
    }

    /// The next node at which the trail turns.
    pub fn corner(&self, scene: &Scene<'_>) -> Option<Corner> {
        let (tiles, radius) = (&scene.town.ground.tiles, scene.profile.corner_radius());
        let (mut from, mut direction, mut metres) = (scene.me.shape.centre, None, 0.0);
        for node in self.nodes.iter().map(|&node| tiles.centre(node)) {
            let (onward, length) = (node - from).normalize_and_length();
            let angle = direction.map_or(0.0, |direction: Vec2| direction.angle_to(onward).abs());
            if angle > std::f32::consts::FRAC_PI_6 {
                // It turns in as soon as it is within the acceptance radius.
                let start = metres - scene.profile.acceptance_radius;
                return Some(Corner { span: [start, start + radius * angle], radius, angle });
            }
            (from, direction, metres) = (node, Some(onward), metres + length);
        }
        None
    }
}
