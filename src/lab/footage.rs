//! What a run looked like, kept small enough for a page.

use std::collections::HashMap;

use glam::Vec2;
use serde::{Serialize, Serializer, ser::SerializeSeq};

use super::{Moment, Standing};
use crate::{
    roads::{Light, RoadId},
    round::Round,
    sim::{Event, Inspection, Role, Sim},
};

/// Of more bodies than this, an even sample is kept, with at least a few of each group.
const MOST_BODIES: usize = 2000;
const FEW_BODIES: usize = 20;
/// Above each number of poses, frames are dropped for as long as that many a second are left.
const THINNING: [(usize, u64); 2] = [(60_000, 10), (300_000, 3)];
/// One frame in this many is kept. It is odd, so that a body that shakes from step to step still does.
const THINNED_BY: usize = 3;
/// The footage ends at this many poses, or frames.
const MOST_POSES: usize = 1_200_000;
const MOST_FRAMES: usize = 100_000;
const MOST_CONTACTS: usize = 5000;
const MOST_SIGNALS: usize = 400;

/// A body in one frame: x and y in centimetres, heading in degrees, speed in cm/s, force in tens of newtons, and state.
pub(super) type Pose = [i32; 6];

/// One body, for as long as it is there and keeps its looks.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Track {
    id: u32,
    pub group: String,
    pub colour: [u8; 3],
    is_round: bool,
    /// Half its length and width, in metres.
    half: [f32; 2],
    /// The frame of its first pose.
    first: usize,
    #[serde(serialize_with = "as_changes")]
    pub poses: Vec<Pose>,
}

/// Each part of a pose as a list of changes from frame to frame, which packs well.
fn as_changes<S: Serializer>(poses: &[Pose], serializer: S) -> Result<S::Ok, S::Error> {
    let mut parts = serializer.serialize_seq(None)?;
    for part in 0..Pose::default().len() {
        let change =
            |last: &mut i64, pose: &Pose| Some(i64::from(pose[part]) - std::mem::replace(last, pose[part].into()));
        parts.serialize_element(&poses.iter().scan(0, change).collect::<Vec<_>>())?;
    }
    parts.end()
}

/// The light at the end of one road.
#[derive(Clone, Debug, Serialize)]
struct Signal {
    #[serde(skip)]
    road: RoadId,
    /// The ends of its line across the lanes, in metres.
    line: [[f32; 2]; 2],
    /// The second from which it shows each colour.
    changes: Vec<(f32, &'static str)>,
}

impl Signal {
    fn at(sim: &Sim, road: RoadId) -> Option<Self> {
        let (streets, lanes) = (&sim.town().streets, sim.town().streets.road(road));
        sim.lights().shown(streets, road, 0.0)?;
        let (first, last) = (lanes.lanes.first()?.end(), lanes.lanes.last()?.end());
        let across = first.direction.perp() * (lanes.lane_width * lanes.lanes.len() as f32 / 2.0);
        let middle = first.place.midpoint(last.place);
        Some(Self { road, line: [(middle - across).into(), (middle + across).into()], changes: Vec::new() })
    }
}

/// What happened in one run, for drawing. It grows no further than a page can bear.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Footage {
    #[serde(skip)]
    pub(super) seed: u64,
    /// Seconds from one frame to the next, and at the last frame.
    frame_time: f64,
    pub(super) seconds: f64,
    pub(super) tracks: Vec<Track>,
    /// The second, x, y and closing speed of each.
    contacts: Vec<[f32; 4]>,
    pub(super) moments: Vec<(f32, Moment)>,
    signals: Vec<Signal>,
    /// The second from which the game has each score.
    scores: Vec<(f32, u32)>,
    /// All contacts of the run, kept or not.
    #[serde(skip)]
    pub(super) contact_count: usize,
    #[serde(skip)]
    pub(super) is_cut_short: bool,
    /// One body in this many is kept: by profile, and by group of the crowd.
    #[serde(skip)]
    strides: [Vec<usize>; 2],
    #[serde(skip)]
    steps_per_frame: u64,
    #[serde(skip)]
    pose_count: usize,
    /// The index of each body's latest track.
    #[serde(skip)]
    latest: HashMap<u32, usize>,
    #[serde(skip)]
    standing: Option<Standing>,
}

/// Adds to a list of changes, if `value` is one.
fn note_change<T: PartialEq>(changes: &mut Vec<(f32, T)>, time: f32, value: T) {
    if changes.last().is_none_or(|last| last.1 != value) {
        changes.push((time, value));
    }
}

impl Footage {
    /// Takes in a round: at its start, and then after each step.
    pub fn watch(&mut self, round: &Round) {
        let (sim, time) = (round.sim(), round.sim().time() as f32);
        if round.steps() == 0 || self.standing.is_none() {
            self.begin(sim);
        }
        let contacts = sim.events().iter().filter_map(|event| match event {
            Event::Contact(contact) => Some([time, contact.place.x, contact.place.y, contact.speed]),
            _ => None,
        });
        self.contact_count += contacts.clone().count();
        let frame = (round.steps() / self.steps_per_frame) as usize;
        self.is_cut_short |= self.pose_count > MOST_POSES || frame > MOST_FRAMES;
        if self.is_cut_short {
            return;
        }
        self.contacts.extend(contacts.take(MOST_CONTACTS - self.contacts.len()));
        for moment in self.standing.get_or_insert_with(|| Standing::of(round)).advance(round) {
            let mut recent = self.moments.iter().rev().take_while(|old| time - old.0 <= Moment::LENGTH);
            if recent.all(|old| old.1 != moment) {
                self.moments.push((time, moment));
            }
        }
        round.game().score().into_iter().for_each(|score| note_change(&mut self.scores, time, score));
        if round.steps().is_multiple_of(self.steps_per_frame) {
            self.shoot(sim, frame);
            let frame_rate = u64::from(sim.rate()) / (self.steps_per_frame * THINNED_BY as u64);
            if THINNING
                .iter()
                .any(|&(poses, least_rate)| self.pose_count.max(frame) > poses && frame_rate >= least_rate)
            {
                self.thin();
            }
        }
        (self.frame_time, self.seconds) = (self.steps_per_frame as f64 / f64::from(sim.rate()), sim.time());
    }

    /// Whether only some of the bodies are in it.
    pub(super) fn is_sample(&self) -> bool {
        self.strides.iter().flatten().any(|&stride| stride > 1)
    }

    /// Whether some contacts are not in it.
    pub(super) fn lacks_contacts(&self) -> bool {
        self.contact_count > self.contacts.len()
    }

    fn begin(&mut self, sim: &Sim) {
        *self = Self { seed: sim.seed(), steps_per_frame: 1, ..Self::default() };
        let mut counts = [vec![0usize; sim.profiles().len()], vec![0; sim.crowd().groups().len()]];
        sim.bodies().iter().for_each(|body| counts[0][body.profile] += 1);
        sim.crowd().walkers().iter().for_each(|walker| counts[1][usize::from(walker.group)] += 1);
        let stride = (sim.bodies().len() + sim.crowd().walkers().len()).div_ceil(MOST_BODIES);
        self.strides = counts.map(|counts| counts.iter().map(|count| stride.min(count / FEW_BODIES).max(1)).collect());
        let roads = sim.town().streets.graph().node_indices();
        self.signals = roads.filter_map(|road| Signal::at(sim, road)).take(MOST_SIGNALS).collect();
    }

    fn shoot(&mut self, sim: &Sim, frame: usize) {
        let is_kept = |id: u32, stride: Option<&usize>| (id as usize).is_multiple_of(*stride.unwrap_or(&1));
        for (id, body) in (0..).zip(sim.bodies()) {
            if body.role != Role::Car || is_kept(id, self.strides[0].get(body.profile)) {
                let seen = sim.inspect(id).map(|seen| match body.role {
                    Role::Player => Inspection { name: "player", ..seen },
                    Role::Car | Role::Van => seen,
                });
                seen.into_iter().for_each(|seen| self.add(&seen, sim.profile_of(body).colour.0, frame));
            }
        }
        for walker in sim.crowd().walkers() {
            if is_kept(walker.id, self.strides[1].get(usize::from(walker.group))) {
                let colour = sim.crowd().group_of(walker).colour.0;
                sim.inspect(walker.id).into_iter().for_each(|seen| self.add(&seen, colour, frame));
            }
        }
        for signal in &mut self.signals {
            let colour = match sim.lights().shown(&sim.town().streets, signal.road, sim.time()) {
                Some((Light::Red, _)) => "red",
                Some((Light::Amber, _)) => "amber",
                Some((Light::Green, _)) | None => "green",
            };
            note_change(&mut signal.changes, sim.time() as f32, colour);
        }
    }

    fn add(&mut self, body: &Inspection<'_>, colour: [u8; 3], frame: usize) {
        let (shape, half) = (body.shape, body.shape.half.to_array());
        let goes_on = |track: &Track| {
            (track.first + track.poses.len(), track.half, track.colour, &*track.group)
                == (frame, half, colour, body.name)
        };
        let index =
            self.latest.get(&body.id).copied().filter(|&index| goes_on(&self.tracks[index])).unwrap_or_else(|| {
                let (id, group, is_round) = (body.id, body.name.to_owned(), shape.round);
                self.tracks.push(Track { id, group, colour, is_round, half, first: frame, poses: Vec::new() });
                self.latest.insert(id, self.tracks.len() - 1);
                self.tracks.len() - 1
            });
        let (Vec2 { x, y }, heading) = (shape.centre * 100.0, if shape.round { 0.0 } else { shape.axis.to_angle() });
        let (speed, force, state) = (body.velocity.length() * 100.0, body.force.length() / 10.0, body.state as u8);
        self.tracks[index]
            .poses
            .push([x, y, heading.to_degrees(), speed, force, state.into()].map(|part| part.round() as i32));
        self.pose_count += 1;
    }

    fn thin(&mut self) {
        for track in &mut self.tracks {
            let first = track.first.next_multiple_of(THINNED_BY);
            track.poses = track.poses.iter().skip(first - track.first).step_by(THINNED_BY).copied().collect();
            track.first = first / THINNED_BY;
        }
        self.pose_count = self.tracks.iter().map(|track| track.poses.len()).sum();
        self.steps_per_frame *= THINNED_BY as u64;
    }
}
