//! What others see of a driver in its lane: its weaving and its indicators.

use super::Cruise;
use crate::{
    drivers::{Behaviour, behaviours, mind::Mind, profile::THINK_EVERY, scene::Scene, swerve::Swerve},
    map::Side,
};

/// Seconds before a turn at which it indicates, and the least metres.
const INDICATES_FOR: f32 = 3.0;
const INDICATES_WITHIN: f32 = 14.0;

impl Cruise {
    /// Weaves about the lane, but not into a corner, a swerve or the kerb.
    pub(super) fn sway(&mut self, scene: &Scene<'_>, mind: &mut Mind) {
        /// Metres before an arc over which the weaving dies down, and that it keeps from the kerb.
        const CALMING: f32 = 10.0;
        const KERB_GAP: f32 = 0.4;
        /// The most metres that it moves sideways for each that it drives.
        const STEEPEST: f32 = 0.25;
        let (profile, lead) = (scene.profile, 2.0 * scene.steering_reach());
        let is_sharp = |arc: &crate::roads::Piece| arc.start.bend.abs() * CALMING * 3.0 > 1.0;
        let to_arc = self.course.arcs(CALMING + lead).find(is_sharp).map_or(f32::MAX, |arc| arc.from);
        let calm = if self.course.swerve.is_some() { 0.0 } else { ((to_arc - lead) / CALMING).clamp(0.0, 1.0) };
        let lane_width = self.course.stages[0].section.lane_width;
        let (room, kerb) = (((lane_width - profile.width) / 2.0 - KERB_GAP).max(0.0), scene.town.rules.drive_on.sign());
        let wanted = (behaviours::weave(&mind.sway, mind.progress.odometer, profile) * calm * kerb).min(room) * kerb;
        let steepest = STEEPEST * scene.speed;
        self.weave[1] = ((wanted - self.weave[0]) / THINK_EVERY.max(scene.clock.dt)).clamp(-steepest, steepest);
        mind.asked[Behaviour::Wander as usize] = (profile.sway > 0.0).then_some(profile.max_speed);
    }

    pub(super) fn indicator(&self, scene: &Scene<'_>) -> Option<Side> {
        let course = &self.course;
        let side = |left: f32| (left != 0.0).then_some(if left > 0.0 { Side::Left } else { Side::Right });
        let within = (INDICATES_FOR * scene.speed).max(INDICATES_WITHIN);
        if let Some(Swerve { marks, offsets, .. }) =
            course.swerve.filter(|swerve| scene.is_careful && swerve.marks[0] < course.along + within)
        {
            return side(if course.along < marks[1] {
                offsets[1] - offsets[0]
            } else {
                -offsets[1] * f32::from(course.along >= marks[2])
            });
        }
        let here = &course.stages[course.stage_at(course.along)];
        here.turns_off.filter(|_| scene.is_careful && here.span.end < course.along + within)
    }
}
