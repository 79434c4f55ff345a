//! The lanes and turns just ahead of a car, joined into one line.

use std::ops::Range;

use glam::Vec2;

use super::{scene::Scene, swerve::Swerve};
use crate::{
    map::Side,
    quick::prefetch,
    roads::{LaneId, Line, Passage, Piece, Pose, Section, Town},
    steering::Shape,
};

/// Metres between two zones in which a car can wait.
const ROOM_TO_WAIT: f32 = 0.2;
/// The most junctions that are asked for as one.
const MOST_JOINED: usize = 5;

/// One lane of a course.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub lane: LaneId,
    /// Where the lane starts and ends, in metres along the course.
    pub span: Range<f32>,
    /// Metres along the lane at which it passes places of the route.
    pub calls: Vec<f32>,
    /// The way on to the next stage, and the side to which that turns off, if there is a choice.
    pub passage: Option<Passage>,
    pub turns_off: Option<Side>,
    /// What every thought asks about its road. In a large town the road itself is seldom in the cache.
    pub section: Section,
    pub has_way_on: bool,
}

impl Stage {
    fn new(town: &Town, lane: LaneId, start: f32) -> Self {
        Self {
            lane,
            span: start..start + town.streets.lane(lane).length(),
            calls: Vec::new(),
            passage: None,
            turns_off: None,
            section: town.streets.road(lane.road).section(),
            has_way_on: town.streets.turns(lane.road).next().is_some(),
        }
    }
}

/// Road on which a car must not wait, from where its centre stops before it to where it is clear.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Zone {
    pub span: Range<f32>,
    /// The stages on which it starts and ends.
    pub stages: Range<usize>,
    /// Whether it takes in the swerve.
    pub has_swerve: bool,
    pub turning_space: Option<Shape>,
}

#[derive(Clone, Debug, Default)]
// In this order, so that what every step needs shares a cache line.
#[repr(C)]
pub(super) struct Course {
    /// Where the car is, in metres along the course.
    pub along: f32,
    /// The piece under it, so that most steps need not look at the line.
    beneath: Piece,
    /// The middle of the lane at `along`, which nearly every rule asks for.
    here: Pose,
    pub swerve: Option<Swerve>,
    line: Line,
    /// At least one. The line starts where the first does.
    pub stages: Vec<Stage>,
}

impl Course {
    /// For a car that is `along` metres along `lane`.
    pub fn new(town: &Town, lane: LaneId, along: f32) -> Self {
        let mut course = Self { along, stages: vec![Stage::new(town, lane, 0.0)], ..Self::default() };
        course.lay(town);
        course
    }

    /// Starts to bring its stages and its line into the cache.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&*self.stages);
        prefetch(self.line.pieces());
    }

    #[inline]
    fn start(&self) -> f32 {
        self.stages[0].span.start
    }

    /// Where its line ends, in metres along it.
    #[inline]
    pub fn end(&self) -> f32 {
        self.start() + self.line.length()
    }

    #[inline]
    pub fn last(&self) -> &Stage {
        &self.stages[self.stages.len() - 1]
    }

    /// Where the line ends because the car has to turn round: the stage before that, and the ground that it needs.
    #[inline]
    pub fn turning_round(&self) -> Option<(usize, Shape)> {
        let stage = self.stages.len().checked_sub(2)?;
        Some((stage, self.stages[stage].passage.as_ref()?.turning_space?))
    }

    /// Adds a lane at the far end. Call [`lay`](Self::lay) afterwards.
    pub fn push(&mut self, town: &Town, lane: LaneId, passage: Passage) {
        let (streets, index) = (&town.streets, self.stages.len() - 1);
        let last = &mut self.stages[index];
        let (start, has_choice) =
            (last.span.end + passage.length(), streets.junction(streets.road(last.lane.road).to).arms != 2);
        let turn = streets.turn(last.lane.road, lane.road).filter(|turn| has_choice && !turn.is_straight());
        last.turns_off =
            turn.map(|turn| if turn.to_kerb * town.rules.drive_on.sign() > 0.0 { Side::Left } else { Side::Right });
        last.passage = Some(passage);
        self.stages.push(Stage::new(town, lane, start));
    }

    /// Forgets all that comes after the lane of `stage`. Call [`lay`](Self::lay) afterwards.
    pub fn cut_after(&mut self, stage: usize) {
        self.stages.truncate(stage + 1);
        self.stages[stage].passage = None;
    }

    /// Forgets the first stage once the car is well past it, and says whether it did.
    pub fn drop_behind(&mut self) -> bool {
        let is_behind = match &self.stages[..] {
            [Stage { passage: Some(passage), calls, .. }, next, ..] => {
                calls.is_empty() && self.along > next.span.start + passage.leads()[1].max(passage.clear)
            }
            _ => false,
        };
        if is_behind && self.turning_round().is_none_or(|turning| turning.0 > 0) {
            self.stages.remove(0);
            return true;
        }
        false
    }

    /// Starts to count metres from nought again, before they grow too large to be precise.
    pub fn recount(&mut self) {
        const FAR: f32 = 2000.0;
        let start = self.start();
        if start > FAR && self.swerve.is_none() {
            self.along -= start;
            self.stages.iter_mut().for_each(|stage| stage.span = stage.span.start - start..stage.span.end - start);
            self.find_footing();
        }
    }

    /// Joins the lanes and turns into one line.
    pub fn lay(&mut self, town: &Town) {
        self.line.clear();
        let mut joins = 0.0;
        for Stage { lane, passage, .. } in &self.stages {
            let (lane, leads) = (town.streets.lane(*lane), passage.as_ref().map_or([0.0; 2], Passage::leads));
            self.line.extend(lane, joins..lane.length() - leads[0], Vec2::ZERO);
            passage.iter().for_each(|passage| passage.extend(&mut self.line));
            if passage.as_ref().is_some_and(|passage| passage.turning_space.is_some()) {
                break;
            }
            joins = leads[1];
        }
        self.find_footing();
    }

    fn find_footing(&mut self) {
        self.beneath = self.piece_at(self.along);
        self.here = self.beneath.at(self.along);
    }

    #[inline]
    fn piece_at(&self, along: f32) -> Piece {
        let piece = self.line.piece_at(along - self.start());
        Piece { from: piece.from + self.start(), until: piece.until + self.start(), ..piece }
    }

    /// The middle of the lane at `along`.
    #[inline]
    pub fn lane_at(&self, along: f32) -> Pose {
        if along == self.along {
            return self.here;
        }
        let is_beneath = (self.beneath.from..self.beneath.until).contains(&along);
        if is_beneath { self.beneath.at(along) } else { self.line.at(along - self.start()) }
    }

    /// Where the car means to be at `along`.
    #[inline]
    pub fn at(&self, along: f32) -> Pose {
        self.swerved(self.lane_at(along), along)
    }

    /// The pose `on` the lane at `along`, bent by the swerve if there is one.
    #[inline]
    fn swerved(&self, on: Pose, along: f32) -> Pose {
        self.swerve.as_ref().map_or(on, |swerve| swerve.bends(on, along))
    }

    /// Metres along the course, and left of the middle of the lane, of a place that is not far ahead.
    pub fn locate(&self, place: Vec2) -> Vec2 {
        let guess = self.along + self.lane_at(self.along).sees(place).x.max(0.0);
        self.line.locate(place, guess - self.start()) + Vec2::X * self.start()
    }

    /// Follows the car to `place`, and returns where it means to be there. The bend is that of the next `metres`.
    #[inline]
    pub fn track(&mut self, place: Vec2, metres: f32) -> Pose {
        let before = self.here;
        let offset = before.sees(place);
        self.along += offset.x / (1.0 - before.bend * offset.y).max(0.7);
        if !(self.beneath.from..self.beneath.until).contains(&self.along) {
            self.beneath = self.piece_at(self.along);
        }
        self.here = self.beneath.at(self.along);
        let now = self.at(self.along);
        if self.along + metres < self.beneath.until && self.swerve.is_none() {
            return now;
        }
        let later = self.at(self.along + metres);
        Pose {
            bend: now.direction.perp_dot(later.direction) / now.place.distance(later.place).max(metres / 2.0),
            ..now
        }
    }

    /// The arcs that are not yet behind the car, and start within `metres`.
    pub fn arcs(&self, metres: f32) -> impl Iterator<Item = Piece> {
        let along = self.along - self.start();
        let arcs = self.line.pieces_over(along..along + metres).filter(|piece| piece.start.bend != 0.0);
        arcs.map(move |arc| Piece { from: arc.from - along, until: arc.until - along, ..*arc })
    }

    /// The last stage whose lane starts before `along`.
    #[inline]
    pub fn stage_at(&self, along: f32) -> usize {
        let last = self.turning_round().map_or(self.stages.len() - 1, |turning| turning.0);
        self.stages[1..=last].iter().take_while(|stage| stage.span.start <= along).count()
    }

    /// The first place of its route that it has not passed: its stage, and metres along the course.
    pub fn next_call(&self) -> Option<(usize, f32)> {
        self.stages.iter().enumerate().find_map(|(index, stage)| Some((index, stage.span.start + stage.calls.first()?)))
    }

    /// The zone of the junction at the end of `stage`.
    #[inline]
    fn junction_zone(&self, stage: usize, scene: &Scene<'_>) -> Option<Zone> {
        let Stage { span, calls, passage, section, .. } = &self.stages[stage];
        let zone = |span, last, turning_space| Zone { span, stages: stage..last, has_swerve: false, turning_space };
        let Some(passage) = passage else {
            // The route ends in the junction.
            let hold = span.end - scene.profile.length / 2.0;
            return calls
                .last()
                .map(|goal| zone(hold..span.start + goal, stage, None))
                .filter(|zone| !zone.span.is_empty());
        };
        let widths = scene.profile.width + scene.world.largest().map_or(0.0, |it| it.size.y).max(scene.profile.width);
        let hold = if section.is_too_narrow(widths) { span.start } else { span.end - passage.hold };
        let clear = match passage.turning_space {
            Some(_) => self.end() + scene.profile.length,
            None => self.stages[stage + 1].span.start + passage.clear,
        };
        Some(zone(hold..clear, stage + 1, passage.turning_space))
    }

    /// The first zone that ends after `along`. Zones with no room to wait between them count as one.
    pub fn zone_after(&self, along: f32, scene: &Scene<'_>) -> Option<Zone> {
        let is_ahead = |zone: &Zone| zone.span.end > along + ROOM_TO_WAIT;
        let mut junctions =
            (0..self.stages.len()).filter_map(|stage| self.junction_zone(stage, scene)).filter(is_ahead).peekable();
        let swerve = self.swerve.map(|Swerve { marks: [start, .., end], .. }| Zone {
            span: start..end,
            stages: self.stage_at(start)..self.stage_at(end),
            has_swerve: true,
            turning_space: None,
        });
        let mut swerve = swerve.filter(is_ahead);
        let comes_first = |swerve: &mut Zone| junctions.peek().is_none_or(|next| swerve.span.start < next.span.start);
        let mut zone = swerve.take_if(comes_first).or_else(|| junctions.next())?;
        for _ in 0..MOST_JOINED {
            let touches = |next: &Zone| next.span.start < zone.span.end + ROOM_TO_WAIT;
            // Two lights may never be green together, so a car waits for the second wherever it is.
            let is_lit = |next: &Zone| {
                next.stages.start != zone.stages.start
                    && scene.light_at(self.stages[next.stages.start].lane.road).is_some()
            };
            let Some(next) =
                swerve.take_if(|it| touches(it)).or_else(|| junctions.next_if(|it| touches(it) && !is_lit(it)))
            else {
                break;
            };
            zone = Zone {
                span: zone.span.start..zone.span.end.max(next.span.end),
                stages: zone.stages.start..zone.stages.end.max(next.stages.end),
                has_swerve: zone.has_swerve || next.has_swerve,
                turning_space: next.turning_space.or(zone.turning_space),
            };
        }
        Some(zone)
    }

    /// Whether the car is so far from where it means to be, or so askew, that its way is not the course.
    pub fn is_astray(&self, scene: &Scene<'_>) -> bool {
        /// Metres off its line beyond its sway, and the cosine of the angle to it.
        const OFF: f32 = 0.3;
        const ASKEW: f32 = 0.985;
        let on = self.at(self.along);
        on.sees(scene.me.shape.centre).y.abs() > OFF + scene.profile.sway
            || on.direction.dot(scene.me.shape.axis) < ASKEW
    }

    /// Makes the scene's way the next `metres` of the course. For a car that is astray, it starts
    /// with the line on which the car will steer back.
    pub fn trace(&self, scene: &mut Scene<'_>, metres: f32) {
        scene.way.start(&scene.me.shape);
        if !scene.is_careful {
            scene.way.roughen();
        }
        let end = self.along + metres;
        let mut along = if self.is_astray(scene) { self.trace_return(scene, end) } else { self.along };
        while along < end && scene.way.has_room() {
            let piece = if along + 0.01 < self.beneath.until { self.beneath } else { self.piece_at(along + 0.01) };
            if self.swerve.is_none() && piece.start.bend != 0.0 {
                let next = piece.until.min(end).max(along + 0.01);
                scene.way.follow_arc(piece.at(along), next - along);
                along = next;
                continue;
            }
            let mut next = piece.until.min(end).min(along + scene.way.leg_on(piece.start.bend));
            if let Some(([from, _], radius)) =
                self.swerve.and_then(|swerve| swerve.ramps().find(|ramp| ramp.0[1] > along))
            {
                next = next.min(from.max(along + scene.way.leg_on(1.0 / radius)));
            }
            along = next.max(along + 0.01);
            scene.way.lead_to(self.swerved(piece.at(along), along).place, along - self.along);
        }
    }

    /// Traces the car's steering until it is back on the course, and says where that is.
    fn trace_return(&self, scene: &mut Scene<'_>, end: f32) -> f32 {
        /// Metres off its line, and the cosine of the angle to it, within which it is back.
        const ON: f32 = 0.15;
        const ALIGNED: f32 = 0.997;
        const MOST_STRIDES: u8 = 48;
        let (profile, reach, mut pose, mut along) = (scene.profile, scene.steering_reach(), scene.pose(), self.along);
        let stride = reach.min(scene.way.leg_on(1.0 / profile.turning_radius));
        for _ in 0..MOST_STRIDES {
            let on = self.at(along);
            if along >= end || on.sees(pose.place).y.abs() < ON && on.direction.dot(pose.direction) > ALIGNED {
                break;
            }
            let direction = (point_ahead(&on, pose.place, reach, 0.0) - pose.place).normalize_or(pose.direction);
            pose = Pose { bend: profile.lock_towards(pose.direction, direction, on.bend, reach), ..pose }.after(stride);
            along += on.sees(pose.place).x.max(stride / 4.0);
            scene.way.lead_to(pose.place, along - self.along);
        }
        along
    }
}

/// The point that a car at `place` seeks, to be `weave` metres left of the lane at `on`. It takes
/// up a new direction in `reach` metres.
#[inline]
pub(super) fn point_ahead(on: &Pose, place: Vec2, reach: f32, weave: f32) -> Vec2 {
    /// Reaches ahead at which it settles on its line without swinging across, and metres more for
    /// each that it is off, so that it comes back at a slant.
    const SETTLING: f32 = 2.5;
    const SLANT: f32 = 1.5;
    let off = (on.sees(place).y - weave).abs();
    on.aside(weave) + on.direction * (SETTLING * reach + SLANT * off)
}
