//! What happens in one step, and the notice that is up, as they are stored.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    bodies::{centi, vector},
    sheet::Row,
};
use crate::{
    games::Highlight,
    sim::{Contact, Event},
};

/// An event or a highlight. One of a kind that this version does not know is skipped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct MomentRow {
    kind: Cow<'static, str>,
    /// In cm.
    x: i32,
    y: i32,
    /// Ids.
    body: u32,
    other: Option<u32>,
    /// Of a contact, in cm/s and cm.
    speed: i32,
    depth: i32,
    /// That were earned or fined, that were spilled, and the group of a walker that died.
    points: u32,
    boxes: u8,
    group: u16,
}

impl Row for MomentRow {}

impl MomentRow {
    fn at(kind: &'static str, place: glam::Vec2) -> Self {
        Self { kind: kind.into(), x: centi(place.x), y: centi(place.y), ..Self::default() }
    }

    pub fn of_event(event: &Event) -> Self {
        match *event {
            Event::Contact(Contact { body, other, place, speed, depth }) => {
                Self { body, other, speed: centi(speed), depth: centi(depth), ..Self::at("contact", place) }
            }
            Event::Lap(body) => Self { body, kind: "lap".into(), ..Self::default() },
            Event::RanRedLight(body) => Self { body, kind: "ran_red_light".into(), ..Self::default() },
            Event::Overtook(body) => Self { body, kind: "overtook".into(), ..Self::default() },
        }
    }

    pub fn of_highlight(highlight: &Highlight) -> Self {
        match *highlight {
            Highlight::Earned(place, points) => Self { points, ..Self::at("earned", place) },
            Highlight::Loaded(place) => Self::at("loaded", place),
            Highlight::Spilled(place, boxes) => Self { boxes: boxes as u8, ..Self::at("spilled", place) },
            Highlight::Died(place, group) => Self { group, ..Self::at("died", place) },
            Highlight::Fined(place, points) => Self { points, ..Self::at("fined", place) },
            Highlight::CameOut(place) => Self::at("came_out", place),
            Highlight::Refused => Self { kind: "refused".into(), ..Self::default() },
        }
    }

    /// The id of the car or player that an event is about.
    pub fn body(&self) -> u32 {
        self.body
    }

    pub fn event(&self) -> Option<Event> {
        let (&Self { body, other, .. }, place) = (self, vector(self.x, self.y));
        let [speed, depth] = vector(self.speed, self.depth).to_array();
        match &*self.kind {
            "contact" => Some(Event::Contact(Contact { body, other, place, speed, depth })),
            "lap" => Some(Event::Lap(body)),
            "ran_red_light" => Some(Event::RanRedLight(body)),
            "overtook" => Some(Event::Overtook(body)),
            _ => None,
        }
    }

    /// `groups` is how many groups of walkers the level has.
    pub fn highlight(&self, groups: usize) -> Option<Highlight> {
        let place = vector(self.x, self.y);
        match &*self.kind {
            "earned" => Some(Highlight::Earned(place, self.points)),
            "loaded" => Some(Highlight::Loaded(place)),
            "spilled" => Some(Highlight::Spilled(place, self.boxes.into())),
            "fined" => Some(Highlight::Fined(place, self.points)),
            "came_out" => Some(Highlight::CameOut(place)),
            "refused" => Some(Highlight::Refused),
            "died" if usize::from(self.group) < groups => Some(Highlight::Died(place, self.group)),
            _ => None,
        }
    }
}

/// The notice that is up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct NoticeRow {
    pub text: String,
}

impl Row for NoticeRow {}
