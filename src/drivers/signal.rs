//! What drivers show each other: the stretch of road that each is about to use.

use glam::Vec2;

use super::State;

const DISCS: usize = 12;

/// Road covered by a row of discs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stretch {
    centres: [Vec2; DISCS],
    pub radius: f32,
    /// It leaves its own lane, so traffic that is not at a junction must mind it too.
    pub off_lane: bool,
    /// It ends in turning round, so not even a follower may share it.
    pub exclusive: bool,
}

impl Stretch {
    /// The road within `half_width` of the line that `place` gives for shares from 0 to 1.
    #[inline]
    pub fn along(mut place: impl FnMut(f32) -> Vec2, half_width: f32, off_lane: bool, exclusive: bool) -> Self {
        let centres: [_; DISCS] = std::array::from_fn(|disc| place(disc as f32 / (DISCS - 1) as f32));
        // Wide enough that nothing slips between two discs.
        let radius = (half_width * half_width + centres[0].distance_squared(centres[1]) / 8.0).sqrt();
        Self { centres, radius, off_lane, exclusive }
    }

    /// The centre and extent of the box round its discs.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let (low, high) =
            self.centres.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &disc| (low.min(disc), high.max(disc)));
        (low.midpoint(high), (high - low) / 2.0 + self.radius)
    }

    /// The direction of travel at the first disc that a circle touches, if it touches any.
    #[inline]
    pub fn met_by(&self, centre: Vec2, radius: f32) -> Option<Vec2> {
        self.first_touched(centre, radius).map(|disc| self.direction(disc))
    }

    #[inline]
    fn first_touched(&self, centre: Vec2, radius: f32) -> Option<usize> {
        let reach = (self.radius + radius).powi(2);
        self.centres.iter().position(|disc| disc.distance_squared(centre) < reach)
    }

    fn direction(&self, disc: usize) -> Vec2 {
        let from = disc.min(DISCS - 2);
        (self.centres[from + 1] - self.centres[from]).normalize_or_zero()
    }

    /// Whether a car going along `direction` where this goes along `mine` is simply in line with it.
    #[inline]
    pub fn is_shared(&self, mine: Vec2, direction: Vec2) -> bool {
        !self.exclusive && mine.dot(direction) > 0.93
    }

    /// Whether two cars could collide on these stretches, other than by one following the other.
    pub fn conflicts_with(&self, other: &Stretch) -> bool {
        let meeting = (0..DISCS).find_map(|disc| Some((disc, other.first_touched(self.centres[disc], self.radius)?)));
        meeting.is_some_and(|(mine, theirs)| {
            // In line, one of them starts on the other. Stretches that meet further on are merging.
            let is_in_line = mine.min(theirs) == 0 && other.is_shared(other.direction(theirs), self.direction(mine));
            self.exclusive || !is_in_line
        })
    }
}

/// A wish for a stretch. The lowest ticket among those that are ready goes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Request {
    pub stretch: Stretch,
    /// The step at which it first asked, and its id to break ties.
    pub ticket: (u64, u32),
    /// It has room to get all the way through.
    pub ready: bool,
    /// It has waited so long that oncoming traffic should stop for it.
    pub overdue: bool,
}

/// What other drivers can tell about a driver, like indicators and eye contact.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signal {
    /// What it is doing.
    pub state: State,
    /// The body that it is waiting for.
    pub waits_for: Option<u32>,
    pub(super) gives_way: bool,
    /// It is in trouble rather than in a queue, so it is worth going round.
    pub(super) stranded: bool,
    /// It has got nowhere for so long that others had better take another street.
    pub(super) jammed: bool,
    /// Metres that it can still go before it has to stop.
    pub(super) room: f32,
    pub(super) held: Option<Stretch>,
    pub(super) request: Option<Request>,
}
