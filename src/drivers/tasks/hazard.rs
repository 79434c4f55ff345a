//! How near a manoeuvre may come to one thing.

use glam::Vec2;

use crate::{
    drivers::{
        Seen, Sort,
        scene::{ABREAST, SLACK, flank_gap, lies_against},
    },
    steering::Shape,
};

/// The speed in m/s above which a car will be gone by the time that it matters.
pub(super) const DRIVING_BY: f32 = 3.0;
/// Seconds of its travel that a moving car takes up.
pub(super) const TAKEN_UP: f32 = 1.8;
/// Metres kept from a wall that the car has to peel off, besides a fifth of the usual margin.
const LEAST_MARGIN: f32 = 0.045;
/// Metres by which the tail swings out on the shortest arc.
const TAIL_SWING: f32 = 0.25;
/// Metres within which a car touches something already, and within which it cannot peel off a wall.
const TOUCHING: f32 = 0.05;
const FLUSH: f32 = 0.1;
/// The gap in metres below which a careful driver allows itself no slack. It gets that anew at
/// every thought, so it would creep up to a wall at a slant.
const NO_SLACK: f32 = 0.075;
/// Metres of gap that are lost in rounding.
const ROUNDING: f32 = 0.001;
/// Radians by which a car may turn unseen, for each m/s of its speed.
const UNSEEN_TURN: f32 = 0.035;

/// How much a driver minds its paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Care {
    /// It scrapes only what it cannot help scraping.
    Careful,
    /// It is careful, but has tried so often that it scrapes whatever it lies flat against.
    Desperate,
    /// It drags its tail along anything beside it.
    Careless,
}

/// Something to keep clear of, as seen from where a move starts.
pub(super) struct Hazard {
    pub shape: Shape,
    /// The metres to keep. From what is too near already, the car only may not come nearer.
    pub least: f32,
    /// The metres that there are.
    pub gap: f32,
    /// A car that is flat against something cannot turn away without its tail swinging in. It may
    /// scrape that, as long as its leading half stays clear.
    is_alongside: bool,
}

impl Hazard {
    /// `margin` is what `me` would like to keep from `other`, in metres.
    pub fn new(me: &Shape, other: &Seen, margin: f32, care: Care) -> Self {
        let ((gap, towards), is_careful) = (me.gap(&other.shape), care != Care::Careless);
        let is_wall_beside =
            other.sort == Sort::Fixed && towards.dot(me.axis).abs() < ABREAST && gap < margin + TAIL_SWING;
        // A car that stands at a slant can drive away from the wall, however near its corner is.
        let to_flank = if is_careful && is_wall_beside { flank_gap(me, &other.shape) } else { gap };
        let may_scrape = care != Care::Careful || gap < TOUCHING || is_wall_beside && to_flank < FLUSH;
        let is_alongside = may_scrape && other.sort != Sort::Person && lies_against(me, &other.shape, is_careful);

        let margin = match other.sort {
            // To peel off a wall, it has to use up most of the margin with its tail.
            Sort::Fixed if is_wall_beside => (to_flank - TAIL_SWING).clamp(LEAST_MARGIN + margin / 5.0, margin),
            // Only the other's velocity is seen, and not how its ends swing.
            Sort::Car if is_careful => {
                margin + UNSEEN_TURN * other.velocity.length().min(DRIVING_BY) * other.shape.half.x
            }
            _ => margin,
        };
        let shape = with_road_ahead(other).filter(|shape| me.gap(shape).0 > 0.0);
        let gap = shape.map_or(gap, |shape| gap.min(me.gap(&shape).0));
        let slack = if is_careful && !is_alongside { (gap - NO_SLACK).clamp(ROUNDING, SLACK) } else { SLACK };
        Self { shape: shape.unwrap_or(other.shape), least: margin.min(gap - slack), gap, is_alongside }
    }

    /// Whether the car may not be at `ghost`, which it has got to in `gone` metres. `gear` is 1, or -1 in reverse.
    #[inline]
    pub fn stops(&self, ghost: &Shape, gear: f32, gone: f32) -> bool {
        if !ghost.may_be_within(0.0, &self.shape) {
            return false;
        }
        let leading_half = || Shape {
            centre: ghost.point(Vec2::X * ghost.half.x * gear / 2.0),
            half: ghost.half * Vec2::new(0.5, 1.0),
            ..*ghost
        };
        let outline = if self.is_alongside && gone < 3.0 * ghost.half.x { leading_half() } else { *ghost };
        outline.gap(&self.shape).0 < self.least
    }
}

/// A moving car, together with the road that it is about to be on.
fn with_road_ahead(other: &Seen) -> Option<Shape> {
    let (shape, ahead) = (other.shape, other.velocity * TAKEN_UP / 2.0);
    (other.sort == Sort::Car && !shape.round && ahead != Vec2::ZERO).then(|| Shape {
        centre: shape.centre + ahead,
        half: shape.half + Vec2::X * ahead.length(),
        ..shape
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARGIN: f32 = 0.15;

    /// A wall to the right of a bus, whose nose is `gap` metres from it and turned in by `slant` radians.
    fn bus_by_wall(gap: f32, slant: f32) -> (Shape, Seen) {
        let bus = Shape::rectangle(Vec2::ZERO, Vec2::from_angle(-slant), Vec2::new(12.0, 2.5));
        let wall = Shape::rectangle(Vec2::NEG_Y * (bus.extent().y + gap + 5.0), Vec2::X, Vec2::new(200.0, 10.0));
        (bus, Seen::fixed(wall))
    }

    #[test]
    fn a_careful_driver_cannot_creep_up_to_a_wall_one_thought_at_a_time() {
        for (slant, care) in [(0.02, Care::Careful), (0.13, Care::Careful), (0.13, Care::Desperate)] {
            let (mut bus, wall) = bus_by_wall(0.3, slant);
            for _ in 0..500 {
                let on = Shape { centre: bus.point(Vec2::X * 0.1), ..bus };
                bus = if Hazard::new(&bus, &wall, MARGIN, care).stops(&on, 1.0, 0.0) { bus } else { on };
            }
            assert!(bus.gap(&wall.shape).0 > TOUCHING, "{slant} {care:?}");
        }
    }

    #[test]
    fn a_careful_driver_gives_up_its_margin_and_scrapes_only_where_it_is_flat_against_a_wall() {
        let hazard = |gap, slant, care| {
            let (bus, wall) = bus_by_wall(gap, slant);
            Hazard::new(&bus, &wall, MARGIN, care)
        };
        assert!(hazard(0.2, 0.0, Care::Careful).least < MARGIN && hazard(0.2, 0.2, Care::Careful).least == MARGIN);
        assert!(hazard(0.08, 0.0, Care::Careful).is_alongside && !hazard(0.2, 0.0, Care::Careful).is_alongside);
        assert!(hazard(0.2, 0.0, Care::Desperate).is_alongside && !hazard(0.2, 0.2, Care::Desperate).is_alongside);
        assert!(hazard(0.2, 0.2, Care::Careless).is_alongside);
    }

    #[test]
    fn a_moving_bus_gets_more_room_than_a_moving_car_and_that_more_than_one_that_stands() {
        let me = Shape::rectangle(Vec2::ZERO, Vec2::X, Vec2::new(4.0, 2.0));
        let [bus, car, standing] = [(12.0, 2.0), (4.0, 2.0), (12.0, 0.0)].map(|(length, speed)| {
            let shape = Shape::rectangle(Vec2::Y * 4.0, Vec2::X, Vec2::new(length, 2.0));
            let other = Seen { sort: Sort::Car, velocity: Vec2::X * speed, ..Seen::fixed(shape) };
            Hazard::new(&me, &other, MARGIN, Care::Careful).least
        });
        assert!(bus > car && car > standing && standing == MARGIN);
    }
}
