//! Going round a standing group or a stopped car as a whole, rather than person by person.

use std::{collections::HashSet, f32::consts::PI};

use glam::Vec2;

use super::ways::{Solids, gap_to, obstructs};
use crate::steering::Shape;

/// The room that is kept from the group, in the walker's radii.
const BERTH: f32 = 0.6;
/// A larger group is judged by the part that is nearest.
const LARGEST_GROUP: usize = 300;
/// A solid up to this many radii in size is gone round with the group. A larger one closes its side.
const LARGEST_POST: f32 = 8.0;
/// The side taken so far is kept until the other is shorter by this many radii.
const STUBBORNNESS: f32 = 4.0;

/// Something that stands in the way for now, and its id.
pub(super) type Stander = (u32, Shape);

/// A walker with somewhere to get to.
pub(super) struct Skirter<'a> {
    pub position: Vec2,
    pub radius: f32,
    /// The next place on its way.
    pub aim: Vec2,
    /// Where its way ends, and the metres from there at which it stops.
    pub stop: (Vec2, f32),
    pub solids: Option<&'a Solids>,
}

impl Skirter<'_> {
    /// Whether it would brush against `shape` on the way to its aim.
    pub fn is_blocked_by(&self, shape: &Shape) -> bool {
        obstructs(shape, self.position, self.aim, self.radius * (1.0 + BERTH / 2.0))
    }

    /// The place to make for, to get round `blocker` and all that stands too close to it to pass
    /// between. There is none if the walker is bound for that group, or has no room on either side.
    ///
    /// `standers_near` visits what stands within so many metres of a shape. `side` is the one that
    /// it took last time, 1 for left and -1 for right, and is returned with the place.
    pub fn detour(
        &self,
        blocker: Stander,
        side: f32,
        standers_near: impl Fn(&Shape, f32, &mut dyn FnMut(Stander)),
    ) -> Option<(Vec2, f32)> {
        let (ahead, range) = (self.aim - self.position).normalize_and_length();
        // Bearings go on past a half turn, for a group that curls round the walker.
        let bearing =
            |point: Vec2, (known, its): (Vec2, f32)| its + (known - self.position).angle_to(point - self.position);
        let mut members = vec![(blocker.1, bearing(blocker.1.centre, (self.aim, 0.0)))];
        let (mut seen, mut next) = (HashSet::from([blocker.0]), 0);
        let (mut flanks, mut is_walled) = ([(f32::MIN, 0.0); 2], [false; 2]);
        while let Some(&(shape, angle)) = members.get(next).filter(|_| next < LARGEST_GROUP) {
            next += 1;
            if gap_to(self.stop.0, &shape).0 < self.radius && self.stop.1 < shape.radius() + 2.0 * self.radius {
                return None;
            }
            for (centre, radius) in rounded_parts(&shape) {
                let (distance, room) = (centre.distance(self.position), radius + self.radius * (1.0 + BERTH));
                let (middle, spread) = (bearing(centre, (shape.centre, angle)), (room / distance).min(1.0).asin());
                for (flank, sign) in flanks.iter_mut().zip([1.0, -1.0]) {
                    if distance - room < range && sign * middle + spread > flank.0 {
                        *flank = (sign * middle + spread, (distance * spread.cos()).max(self.radius));
                    }
                }
            }
            let mut join = |(id, other): Stander| {
                if shape.gap(&other).0 < 2.0 * self.radius && seen.insert(id) {
                    members.push((other, bearing(other.centre, (shape.centre, angle))));
                }
            };
            standers_near(&shape, 2.0 * self.radius, &mut join);
            let extent = shape.extent() + 2.0 * self.radius;
            for (index, solid) in self.solids.iter().flat_map(|solids| solids.firm_near(shape.centre, extent)) {
                let (gap, towards) = gap_to(shape.centre, solid);
                let contact = shape.centre + towards * gap.max(0.0);
                if solid.radius() < LARGEST_POST * self.radius {
                    join((u32::MAX - index, *solid));
                } else if shape.gap(solid).0 < 2.0 * self.radius && (contact - self.position).dot(ahead) < range {
                    is_walled[usize::from(bearing(contact, (shape.centre, angle)) < 0.0)] = true;
                }
            }
        }
        if flanks[0].0 + flanks[1].0 >= 2.0 * PI || flanks.iter().any(|flank| flank.0 <= 0.0) {
            return None;
        }
        let option = |((turn, distance), sign): ((f32, f32), f32)| {
            let place = self.position + Vec2::from_angle(sign * turn).rotate(ahead) * distance;
            let habit = if sign == side { STUBBORNNESS * self.radius } else { 0.0 };
            // Close up, the line to the flank says little, so the turn counts too.
            let length = distance + place.distance(self.aim) + turn * STUBBORNNESS * self.radius - habit;
            let squeeze = self.radius * (1.0 - BERTH);
            let mut walls =
                self.solids.iter().flat_map(|solids| solids.firm_near(self.position, Vec2::splat(distance + squeeze)));
            let is_open = walls
                .all(|(_, wall)| gap_to(place, wall).0 > squeeze && !obstructs(wall, self.position, place, squeeze));
            is_open.then_some((length, place, sign))
        };
        // The right comes first, and so wins a tie.
        let options = [(1, -1.0), (0, 1.0)].into_iter().filter(|&(flank, _)| !is_walled[flank]);
        let options = options.filter_map(|(flank, sign)| option((flanks[flank], sign)));
        options.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place, sign)| (place, sign))
    }
}

/// The centres and radii of circles that a shape is stretched over.
fn rounded_parts(shape: &Shape) -> impl Iterator<Item = (Vec2, f32)> {
    let corners = Shape::CORNERS.into_iter().filter(|_| !shape.round);
    corners
        .map(|signs| (shape.point(shape.half * signs), 0.0))
        .chain(shape.round.then_some((shape.centre, shape.half.x)))
}
