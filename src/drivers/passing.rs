//! Obstacle avoidance on a lane: finding a swerve that clears what is in the way.

use std::ops::Range;

use super::{
    Driver, Seen, Sort, State,
    cruise::SIDE_MARGIN,
    scene::Scene,
    way::{Course, Detour},
};
use crate::steering::Shape;

/// Metres aimed for between a car and what it passes.
const PASSING_GAP: f32 = 0.8;
/// Things in a row that one swerve can take in.
const MOST_IN_A_ROW: usize = 4;
/// Seconds beyond which another car's place is not guessed.
const LONGEST_GUESS: f32 = 1.5;

impl Driver {
    /// Metres ahead within which it plans to steer round things.
    pub(super) fn avoidance_range(&self, scene: &Scene<'_>) -> f32 {
        let profile = scene.profile;
        profile.look_ahead * scene.speed.max(profile.max_speed / 2.0)
            + if profile.gives_way { 1.5 * profile.turning_radius } else { 0.0 }
    }

    /// Keeps, changes or drops the detour, and leaves the scene's way traced along the result.
    pub(super) fn plan_passing(&mut self, scene: &mut Scene<'_>, span: Range<f32>, aside: f32) {
        let (before, along) = (self.detour, self.along);
        let trace = |scene: &mut Scene<'_>, course: Course<'_>| {
            let end = course.detour.map_or(span.end, |detour| span.end.max(detour.marks[3] + 1.0));
            scene.way.trace(course, along..end, aside - course.offset_at(along));
        };
        // Until it has pulled out, it is free to think again.
        self.detour = before.filter(|detour| (detour.marks[0] + 0.5..detour.marks[3]).contains(&along));
        if before.is_some() {
            trace(scene, self.course());
        }
        let horizon = along + self.avoidance_range(scene) + if before.is_some() { 10.0 } else { 0.0 };
        let Some((_, blocker)) = self.first_to_avoid(scene).filter(|hit| hit.0 < horizon) else { return };

        let options = [1.0, -1.0].map(|side| self.find_detour(scene, blocker, side, aside, &trace));
        let tiles = &scene.town.ground.tiles;
        let cost = |detour: &Detour| {
            let place = Course { lane: &self.lane, detour: Some(*detour) }.place(detour.marks[1], 0.0);
            let changes_side = before.is_some_and(|before| before.offset * detour.offset < 0.0);
            let penalties = [(!tiles.at(place).is_road(), 3.0), (changes_side, 2.0)];
            detour.offset.abs() + penalties.iter().filter(|rule| rule.0).map(|rule| rule.1).sum::<f32>()
        };
        if let Some(detour) = options.into_iter().flatten().min_by(|a, b| cost(a).total_cmp(&cost(b))) {
            if before.is_none_or(|before| (before.offset - detour.offset).abs() > 0.5) {
                self.claim.release(detour.marks[0]);
            }
            self.detour = Some(detour);
        }
        trace(scene, self.course());
    }

    /// The nearest thing on the traced way that is worth going round, and where the car meets it.
    fn first_to_avoid(&self, scene: &Scene<'_>) -> Option<(f32, Shape)> {
        let margin = if scene.profile.gives_way { SIDE_MARGIN } else { SIDE_MARGIN + self.weave.0.abs() / 2.0 };
        let hits = scene.near.iter().filter_map(|other| {
            let shape = self.worth_avoiding(scene, other)?;
            Some((scene.way.hit(&scene.me.shape, margin, &shape)?.along, shape))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Where `other` will be when it is reached, if this driver goes round it rather than waiting or crashing.
    #[inline]
    fn worth_avoiding(&self, scene: &Scene<'_>, other: &Seen) -> Option<Shape> {
        let (me, profile) = (scene.me.shape, scene.profile);
        let is_still = other.velocity.length_squared() < 0.5;
        match other.sort {
            Sort::Fixed => Some(other.shape),
            Sort::Person => None,
            Sort::Car if profile.gives_way => {
                let has_waited = self.progress.still_for > profile.patience / 2.0;
                let is_across =
                    || other.shape.axis.dot(self.lane.at(self.lane.locate(other.shape.centre, self.along).0).1) < 0.3;
                let has_space = || scene.town.nodes.is_wide(scene.town.ground.tiles.tile_at(other.shape.centre));
                let stays = || match scene.world.signal(other.id) {
                    Some(signal) if signal.state == State::Parked => true,
                    // Passing into a dead end would only shut the other car in.
                    Some(_) if self.metres_to_turn_round() < 6.0 * profile.length => false,
                    Some(signal) => {
                        signal.stranded || has_waited && (is_across() || has_space()) && signal.state != State::Braking
                    }
                    None => {
                        !other.is_player
                            || has_waited
                            || self.detour.is_some()
                            || self.progress.lost_for > profile.patience
                    }
                };
                (is_still && stays()).then_some(other.shape)
            }
            Sort::Car => {
                let (offset, closing) =
                    (other.shape.centre - me.centre, profile.max_speed - other.velocity.dot(me.axis));
                // Cross traffic is not looked at, which is how the crashes come about.
                let is_in_line = is_still || other.shape.axis.dot(me.axis).abs() > 0.7;
                let gap = (offset.dot(me.axis) - me.half.x - other.shape.half.x).max(0.0);
                (is_in_line
                    && closing > 0.5
                    && gap < closing * (profile.look_ahead + 0.5)
                    && offset.dot(me.axis) > -profile.length)
                    .then(|| Shape {
                        centre: other.shape.centre + other.velocity * (gap / closing).min(LONGEST_GUESS),
                        ..other.shape
                    })
            }
        }
    }

    /// A swerve to one `side` (1 is left) that clears `blocker` and whatever stands right after it.
    fn find_detour(
        &self,
        scene: &mut Scene<'_>,
        mut blocker: Shape,
        side: f32,
        aside: f32,
        trace: &impl Fn(&mut Scene<'_>, Course<'_>),
    ) -> Option<Detour> {
        let (me, profile, along) = (scene.me.shape, scene.profile, self.along);
        let (mut out, mut back, mut offset) = (f32::MAX, f32::MIN, 0.0f32);
        let ramp = |metres: f32| (2.7 * (profile.corner_radius() * metres.abs()).sqrt()).max(3.0);
        for _ in 0..MOST_IN_A_ROW {
            let (its_along, its_aside) = self.lane.locate(blocker.centre, along);
            let direction = self.lane.at(its_along).1;
            let reach = blocker.reach(direction) + me.half.x;
            (out, back) = (out.min(its_along - reach), back.max(its_along + reach));
            offset = side
                * (side * offset).max(side * its_aside + blocker.reach(direction.perp()) + me.half.y + PASSING_GAP);
            if offset.abs() > scene.town.ground.tiles.tile_size().max(8.0) + blocker.half.y {
                return None;
            }
            let is_late = out - ramp(offset) < along + 0.3 || self.detour.is_some();
            let (start, start_offset) = if is_late { (along - 0.51, aside) } else { (out - ramp(offset), 0.0) };
            let out = out.max(start + 0.75 * ramp(offset - start_offset));
            let back = back.max(out);
            let detour = Detour { marks: [start, out, back, back + ramp(offset)], start_offset, offset };
            trace(scene, Course { lane: &self.lane, detour: Some(detour) });
            let mut meets_wall = false;
            let (centre, extent) = scene.way.bounds(me.radius());
            let hit_within =
                |shape: &Shape| scene.way.hit(&me, 0.2, shape).is_some_and(|hit| hit.along < detour.marks[3]);
            scene.town.ground.tiles.walls_near(centre, extent, |wall| meets_wall = meets_wall || hit_within(&wall));
            match self.first_to_avoid(scene).filter(|hit| hit.0 < detour.marks[3] + ramp(offset) / 2.0) {
                _ if meets_wall => return None,
                Some((_, next)) if next == blocker => return None,
                Some((_, next)) => blocker = next,
                None => return Some(detour),
            }
        }
        None
    }
}
