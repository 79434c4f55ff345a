//! A sideways move off the middle of a lane.

use crate::roads::Pose;

/// Why a car swerves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// To get round something that stands.
    Passing,
    /// The same, for someone on foot.
    PassingPerson(u32),
    Overtaking,
    ChangingLane,
    /// To get into its lane from somewhere else.
    Merging,
}

/// Distances are metres along the course, and offsets metres to its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Swerve {
    /// Where it starts to pull out, is fully out, starts to pull in, and is back.
    pub marks: [f32; 4],
    /// At the start, and while it is out.
    pub offsets: [f32; 2],
    pub purpose: Purpose,
    /// Whether the car has found the way clear, and is committed to it.
    pub is_cleared: bool,
}

impl Swerve {
    /// Metres of road that moving `sideways` takes, on arcs of `radius`.
    pub fn ramp(sideways: f32, radius: f32) -> f32 {
        (2.0 * (sideways.abs() * radius).sqrt()).max(radius / 2.0)
    }

    /// The offset at `along`, with its first and second derivative. Each ramp is two parabolas, which bend least.
    #[inline]
    fn shape_at(&self, along: f32) -> [f32; 3] {
        let ([start, out, back, end], [before, offset]) = (self.marks, self.offsets);
        let (from, to, base, rise) = match along {
            _ if along < start => return [before, 0.0, 0.0],
            _ if along < out => (start, out, before, offset - before),
            _ if along < back => return [offset, 0.0, 0.0],
            _ if along < end => (back, end, offset, -offset),
            _ => return [0.0; 3],
        };
        let bend = 4.0 * rise / (to - from).powi(2);
        match (along - from, to - along) {
            (gone, left) if gone < left => [base + bend * gone * gone / 2.0, bend * gone, bend],
            (_, left) => [base + rise - bend * left * left / 2.0, bend * left, -bend],
        }
    }

    #[inline]
    pub fn offset_at(&self, along: f32) -> f32 {
        self.shape_at(along)[0]
    }

    /// What becomes of the lane's `pose` at `along`.
    #[inline]
    pub fn bends(&self, pose: Pose, along: f32) -> Pose {
        let [offset, slope, bend] = self.shape_at(along);
        let stretch = (1.0 - pose.bend * offset).max(0.2);
        let (direction, pace) = (pose.direction * stretch + pose.direction.perp() * slope).normalize_and_length();
        Pose { place: pose.aside(offset), direction, bend: pose.bend / pace + bend * stretch / pace.powi(3) }
    }

    /// Each ramp's start and end, and its radius in metres.
    pub fn ramps(&self) -> impl Iterator<Item = ([f32; 2], f32)> + use<> {
        let ([start, out, back, end], [before, offset]) = (self.marks, self.offsets);
        let ramps =
            [([start, out], offset - before), ([back, end], offset)].into_iter().filter(|ramp| ramp.0[1] > ramp.0[0]);
        ramps.map(|([from, to], rise)| ([from, to], (to - from).powi(2) / (4.0 * rise.abs()).max(1e-3)))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn a_swerve_is_smooth_points_where_it_goes_and_keeps_to_its_radius() {
        let ramp = Swerve::ramp(3.0, 6.0);
        let swerve = Swerve {
            marks: [0.0, ramp, 20.0, 20.0 + ramp],
            offsets: [0.0, 3.0],
            purpose: Purpose::Passing,
            is_cleared: true,
        };
        let at = |along: f32| swerve.bends(Pose { place: Vec2::X * along, direction: Vec2::X, bend: 0.0 }, along);
        for along in (-10..320i16).map(|tenths| f32::from(tenths) / 10.0) {
            let (now, next) = (at(along), at(along + 0.01));
            assert!(
                (next.place - now.place).normalize().distance(now.direction) < 0.01 && now.bend.abs() <= 1.001 / 6.0
            );
        }
        assert_eq!([at(15.0).place.y, at(31.0).place.y], [3.0, 0.0]);
    }
}
