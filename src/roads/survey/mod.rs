//! Finding streets and junctions by their shape in metres, whatever the size of the tiles.
//!
//! The ridge of the distance to the road's edge runs along the middle of every street. Where it
//! forks, turns sharply or changes width, it is cut back to the mouths of the streets. What is cut
//! off, and any stretch too short to hold a car, is junction.

mod lattice;
mod middle;
mod ridge;
mod squares;

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use lattice::Lattice;
use middle::Crest;
pub(super) use middle::Middle;
use petgraph::unionfind::UnionFind;

use super::{Line, NodeMap, RoadRules};
use crate::map::Ground;

/// Lanes from the kerb beyond which the ground is open space rather than road.
const DEEPEST_LANE: f32 = 6.0;
/// The least length of a street, in metres and in its own half widths.
const SHORTEST_STREET: f32 = 6.0;
const STUBBIEST_STREET: f32 = 0.9;
/// Metres across beyond which a junction takes in no more short streets.
const LARGEST_JUNCTION: f32 = 110.0;
/// The share by which the width at a street's mouth may differ from that just behind it.
const MOUTH_TOLERANCE: f32 = 0.04;

/// An upright box, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its south-west corner.
    pub low: Vec2,
    /// Its north-east corner.
    pub high: Vec2,
}

impl Bounds {
    /// One that holds nothing.
    pub const EMPTY: Self = Self { low: Vec2::MAX, high: Vec2::MIN };

    /// Grows it to hold all within `reach` metres of `place`.
    #[inline]
    pub fn cover(&mut self, place: Vec2, reach: f32) {
        (self.low, self.high) = (self.low.min(place - reach), self.high.max(place + reach));
    }

    /// The least that holds both.
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Its middle.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        self.low.midpoint(self.high)
    }

    /// Half its size.
    #[inline]
    pub fn extent(&self) -> Vec2 {
        (self.high - self.low) / 2.0
    }

    /// Whether `place` is in it, or within `margin` metres.
    #[inline]
    pub fn holds(&self, place: Vec2, margin: f32) -> bool {
        place.cmpge(self.low - margin).all() && place.cmple(self.high + margin).all()
    }
}

/// The shape of a town's roads.
pub(super) struct Survey {
    /// Each with the junctions at its start and its end.
    pub streets: Vec<(Middle, [usize; 2])>,
    pub junctions: Vec<Bounds>,
    /// The one-way lanes round squares, each with the junction that it starts and ends at.
    pub loops: Vec<(Middle, usize)>,
    /// For each tile, whole metres from its centre to the edge of the road.
    pub clearances: Vec<u8>,
}

/// A stretch of the ridge between two forks.
struct Stretch {
    crests: Vec<Crest>,
    forks: [usize; 2],
    /// The first and last crest that are street. They have passed each other if there is none.
    mouths: [usize; 2],
}

impl Stretch {
    fn length(&self) -> f32 {
        self.crests[self.mouths[1]].along - self.crests[self.mouths[0]].along
    }

    /// Its crests from one end (0 or 1), each with its index and its metres from that end.
    fn walk(&self, end: usize) -> impl Iterator<Item = (usize, f32, &Crest)> + Clone {
        let last = self.crests.len() - 1;
        let start = self.crests[end * last].along;
        let indices = (0..=last).map(move |step| if end == 0 { step } else { last - step });
        indices.map(move |index| (index, (self.crests[index].along - start).abs(), &self.crests[index]))
    }

    fn cut_back_to(&mut self, end: usize, index: usize) {
        self.mouths[end] = if end == 0 { self.mouths[0].max(index) } else { self.mouths[1].min(index) };
    }

    /// Cuts one end back to where the road has stopped narrowing or widening.
    fn find_mouth(&mut self, end: usize) {
        let mut walk = self.walk(end);
        let Some((mut mouth, _, &Crest { mut clearance, .. })) = walk.next() else { return };
        let (furthest, mut trend) = (3.0 * clearance + SHORTEST_STREET, 0.0f32);
        while let Some((index, metres, next)) = walk.clone().next().filter(|next| next.1 < furthest) {
            let ahead = walk.clone().take_while(|later| later.1 <= metres + clearance);
            let change = ahead.map(|later| later.2.clearance).fold(f32::MAX, f32::min) - clearance;
            let is_steady = change.abs() <= MOUTH_TOLERANCE * clearance;
            if is_steady && (next.clearance - clearance) * trend <= 0.0 {
                break;
            }
            (mouth, clearance, trend) = (index, next.clearance, if is_steady { trend } else { change });
            walk.next();
        }
        drop(walk);
        // Where a street along the tiles begins just there, its first cross-section is the exact mouth.
        let rest = self.walk(end).skip_while(|crest| crest.0 != mouth);
        let begins_street = |&(index, metres, first): &(usize, f32, &Crest)| {
            let mut run =
                rest.clone().skip_while(|crest| crest.0 != index).take_while(|crest| crest.1 <= metres + clearance);
            run.all(|crest| crest.2.is_square && crest.2.clearance == first.clearance)
        };
        let near = rest.clone().take_while(|crest| (crest.2.along - self.crests[mouth].along).abs() <= 1.5 * clearance);
        let mouth = near.into_iter().find(begins_street).map_or(mouth, |crest| crest.0);
        drop(rest);
        self.cut_back_to(end, mouth);
    }

    /// Cuts one end back until it is abreast of `kerb`.
    fn clear(&mut self, end: usize, kerb: Vec2) {
        let start = self.crests[end * (self.crests.len() - 1)];
        let near = self.walk(end).take_while(|crest| crest.1 <= 1.5 * start.place.distance(kerb));
        let apart = near.map(|(index, metres, crest)| (index, crest.place.distance(kerb) - 1e-3 * metres));
        if let Some((abreast, _)) = apart.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.cut_back_to(end, abreast);
        }
    }
}

/// Cuts the `ends` (stretch and end) that meet at one fork back to their mouths, clear of each other's.
fn open_fork(stretches: &mut [Stretch], ends: &[(usize, usize)]) {
    ends.iter().for_each(|&(stretch, end)| stretches[stretch].find_mouth(end));
    let mouths: Vec<_> = ends.iter().map(|&(at, end)| stretches[at].crests[stretches[at].mouths[end]]).collect();
    for (own, &(stretch, end)) in ends.iter().enumerate() {
        for (_, mouth) in mouths.iter().enumerate().filter(|other| other.0 != own) {
            [1.0, -1.0].into_iter().for_each(|side| stretches[stretch].clear(end, mouth.place + mouth.to_edge * side));
        }
    }
    // A dead end keeps a square at its head, for turning round in.
    if let &[(stretch, end)] = ends {
        let mut walk = stretches[stretch].walk(end).peekable();
        let head = walk.peek().map_or(0.0, |first| first.2.clearance) + 0.01;
        let behind = walk.take_while(|crest| crest.1 <= head).last().map_or(0, |crest| crest.0);
        stretches[stretch].cut_back_to(end, behind);
    }
}

/// The stretches of the ridge, cut back at every fork, and the number of forks.
fn stretches_of(lattice: &Lattice) -> (Vec<Stretch>, usize) {
    let mut forks: HashMap<IVec2, usize> = HashMap::new();
    let mut stretches = Vec::new();
    for path in ridge::find(lattice) {
        let mut crests: Vec<Crest> = Vec::with_capacity(path.len());
        for &point in &path {
            let place = lattice.place(point);
            let to_edge = lattice.place(point + lattice.to_edge(point)) - place;
            let along = crests.last().map_or(0.0, |last| last.along + last.place.distance(place));
            let is_square = to_edge.x * to_edge.y == 0.0 && lattice.clearance(point - lattice.to_edge(point)) == 0.0;
            crests.push(Crest { place, to_edge, clearance: lattice.clearance(point), is_square, along });
        }
        let forks = [path[0], path[path.len() - 1]].map(|point| {
            let next = forks.len();
            *forks.entry(point).or_insert(next)
        });
        stretches.push(Stretch { mouths: [0, crests.len() - 1], crests, forks });
    }
    // One junction can show as several forks that are close together.
    let mut same = UnionFind::new(forks.len());
    let mut links = vec![0u8; forks.len()];
    stretches.iter().flat_map(|stretch| stretch.forks).for_each(|fork| links[fork] += 1);
    stretches.retain(|stretch| {
        let is_inner =
            stretch.forks.iter().all(|&fork| links[fork] > 2) && stretch.length() <= stretch.crests[0].clearance;
        !(is_inner && same.union(stretch.forks[0], stretch.forks[1]))
    });
    let mut ends = Vec::new();
    for (index, stretch) in stretches.iter_mut().enumerate() {
        stretch.forks = stretch.forks.map(|fork| same.find_mut(fork));
        ends.extend([(index, 0), (index, 1)]);
    }
    let fork_of: Vec<_> = stretches.iter().map(|stretch| stretch.forks).collect();
    ends.sort_by_key(|&(stretch, end)| fork_of[stretch][end]);
    ends.chunk_by(|a, b| fork_of[a.0][a.1] == fork_of[b.0][b.1]).for_each(|ends| open_fork(&mut stretches, ends));
    (stretches, forks.len())
}

/// Parts a stretch at a new fork, at its street's crest that is nearest to `place`.
fn part(stretch: Stretch, place: Vec2, fork: usize) -> [Stretch; 2] {
    let apart = |index: &usize| stretch.crests[*index].place.distance_squared(place);
    let [first, last] = stretch.mouths;
    let at = (first + 1..last).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(first);
    let mut halves = [
        Stretch { crests: stretch.crests[..=at].to_vec(), forks: [stretch.forks[0], fork], mouths: [first, at] },
        Stretch { crests: stretch.crests[at..].to_vec(), forks: [fork, stretch.forks[1]], mouths: [0, last - at] },
    ];
    open_fork(&mut halves, &[(0, 1), (1, 0)]);
    halves
}

impl Survey {
    pub fn new(ground: &Ground, nodes: &NodeMap, rules: RoadRules) -> Self {
        let tiles = &ground.tiles;
        let lattice = Lattice::new(ground, nodes, (DEEPEST_LANE * rules.lane_width).max(1.5 * tiles.tile_size()));
        let (mut open, mut forks) = stretches_of(&lattice);
        let (mut streets, mut short) = (Vec::new(), Vec::new());
        open.reverse();
        while let Some(stretch) = open.pop() {
            let [first, last] = stretch.mouths;
            let narrower = stretch.crests[first].clearance.min(stretch.crests[last].clearance);
            if stretch.length() < SHORTEST_STREET.max(STUBBIEST_STREET * narrower) {
                short.push(stretch);
                continue;
            }
            match middle::fit(&stretch.crests[first..=last], &lattice) {
                Ok(middle) => streets.push((middle, stretch)),
                Err(_) if last - first < 2 => short.push(stretch),
                Err(place) => {
                    open.extend(part(stretch, place, forks));
                    forks += 1;
                }
            }
        }
        let clearances = tiles.all().map(|tile| lattice.clearance(tile * 2 + 1) as u8).collect();
        Self { clearances, ..Self::joined(streets, short, forks, rules) }
    }

    /// Makes junctions of the forks, and of the `short` stretches between them.
    fn joined(mut streets: Vec<(Middle, Stretch)>, mut short: Vec<Stretch>, forks: usize, rules: RoadRules) -> Self {
        /// The share of a crest's clearance that is surely junction, if the crest is.
        const INSIDE: f32 = 0.7;
        let (mut same, mut bounds) = (UnionFind::new(forks), vec![Bounds::EMPTY; forks]);
        // The crests that are in junctions, each with a fork of its own.
        let mut inside = Vec::new();
        short.sort_by(|a, b| a.length().total_cmp(&b.length()));
        for stretch in short {
            let [from, to] = stretch.forks.map(|fork| same.find_mut(fork));
            let mut both = bounds[from].with(bounds[to]);
            stretch.crests.iter().for_each(|crest| both.cover(crest.place, INSIDE * crest.clearance));
            if from == to
                || 2.0 * both.extent().max_element() <= LARGEST_JUNCTION.max(6.0 * stretch.crests[0].clearance)
            {
                same.union(from, to);
                bounds[same.find_mut(from)] = both;
                inside.extend(widest(&stretch.crests).map(|crest| (crest, from)));
            } else {
                streets.push(stub(stretch));
            }
        }
        // A junction that reaches round to both ends of a street is a square, and that is only the gap beside a pillar in it.
        streets.retain(|(Middle { line, .. }, stretch)| {
            let is_straight = line.at(0.0).place.distance(line.end().place) > 0.8 * line.length();
            !(is_straight && same.equiv(stretch.forks[0], stretch.forks[1]))
        });
        let (mut junctions, mut number_of) = (Vec::new(), vec![None; forks]);
        let mut junction_at = |middle: &Middle, stretch: &Stretch, end: usize| {
            let fork = same.find_mut(stretch.forks[end]);
            let number = *number_of[fork].get_or_insert_with(|| {
                junctions.push(bounds[fork]);
                junctions.len() - 1
            });
            let (junction, mouth) = (&mut junctions[number], middle.line.at(end as f32 * middle.line.length()));
            [1.0, -1.0].into_iter().for_each(|side| junction.cover(mouth.aside(side * middle.half_width), 0.0));
            for (_, _, crest) in stretch.walk(end).take_while(|crest| crest.0 != stretch.mouths[end]) {
                junction.cover(crest.place, (INSIDE * crest.clearance).min(crest.place.distance(mouth.place)));
            }
            number
        };
        let ends: Vec<_> =
            streets.iter().map(|(middle, stretch)| [0, 1].map(|end| junction_at(middle, stretch, end))).collect();
        let (mut arms, mut roomiest) = (vec![0u16; junctions.len()], vec![None; junctions.len()]);
        ends.iter().flatten().for_each(|&junction| arms[junction] += 1);
        for (_, Stretch { crests, forks, mouths }) in &streets {
            let cut_off = [&crests[..mouths[0]], &crests[mouths[1]..]];
            inside.extend(cut_off.into_iter().zip(forks).filter_map(|(crests, &fork)| Some((widest(crests)?, fork))));
        }
        for (crest, junction) in
            inside.into_iter().filter_map(|(crest, fork)| Some((crest, number_of[same.find_mut(fork)]?)))
        {
            roomiest[junction] = widest(roomiest[junction].iter().chain([&crest]));
        }
        let mouths =
            streets.iter().zip(&ends).flat_map(|((middle, _), ends)| [(middle, 0, ends[0]), (middle, 1, ends[1])]);
        let lane_round = |(Middle { line, half_width }, end, junction): (&Middle, u8, usize)| {
            let mouth = line.at(f32::from(end) * line.length());
            Some((squares::lane_round(&roomiest[junction]?, &mouth, *half_width, rules)?, junction))
        };
        Self {
            loops: mouths.filter(|mouth| arms[mouth.2] == 1).filter_map(lane_round).collect(),
            streets: streets.into_iter().map(|street| street.0).zip(ends).collect(),
            junctions,
            clearances: Vec::new(),
        }
    }
}

/// The one that is furthest from the kerb.
fn widest<'a>(crests: impl IntoIterator<Item = &'a Crest>) -> Option<Crest> {
    crests.into_iter().max_by(|a, b| a.clearance.total_cmp(&b.clearance)).copied()
}

/// A street one metre long, which parts two junctions that together would be too large.
fn stub(mut stretch: Stretch) -> (Middle, Stretch) {
    let narrowest =
        |index: &usize| (stretch.crests[*index].clearance.to_bits(), index.abs_diff(stretch.crests.len() / 2));
    let at = (0..stretch.crests.len()).min_by_key(narrowest).unwrap_or(0);
    let Crest { place, to_edge, clearance, .. } = stretch.crests[at];
    let onward =
        stretch.crests[(at + 1).min(stretch.crests.len() - 1)].place - stretch.crests[at.saturating_sub(1)].place;
    let half = to_edge.perp().normalize() * 0.5f32.copysign(to_edge.perp_dot(onward));
    stretch.mouths = [at; 2];
    (Middle { line: Line::straight(place - half, place + half), half_width: clearance }, stretch)
}
