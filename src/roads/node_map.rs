//! The graph of road tiles.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};
use petgraph::{
    graph::{NodeIndex, UnGraph},
    visit::EdgeRef,
};
use rapier2d::prelude::{Cuboid, PhysicsWorld, Pose, QueryFilter};

use crate::{
    map::{Ground, Tile, TileMap, fixed_collider},
    steering::Shape,
};

/// Metres of clear width that a link needs: that of the built-in cars.
const CAR_WIDTH: f32 = 1.8;

/// The eight steps to a neighbouring tile. Even ones are straight, and `n + 4` undoes `n`.
pub(super) const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];
const DIAGONALS: u8 = 0b1010_1010;

/// What drivers ask about a tile every step, kept beside the graph so that it is one look-up.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    /// One bit for each of [`STEPS`] that is a link.
    links: u8,
    /// The same for links into a branch that has only dead ends.
    dead_ends: u8,
    /// Off the road: which of [`STEPS`] leads back to it.
    way_back: Option<u8>,
}

/// A node at the centre of each road tile, linked to its neighbours where a car can get through.
#[derive(Clone, Debug, Default)]
pub struct NodeMap {
    /// Nodes are tiles, and links weigh their length in metres.
    graph: UnGraph<IVec2, f32>,
    size: IVec2,
    tile_size: f32,
    cells: Vec<Cell>,
    node_of: Vec<NodeIndex>,
    /// For each node, a number shared by all that it can reach.
    districts: Vec<NodeIndex>,
}

/// A way over the node map.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// In metres.
    pub length: f64,
    /// From the first tile to the last.
    pub tiles: Vec<IVec2>,
}

/// Rapier's test for a clear, car-wide path.
struct Clearance<'a> {
    ground: &'a Ground,
    world: PhysicsWorld,
    /// Between tiles wider than a car only obstacles can be in the way.
    walls_matter: bool,
}

impl<'a> Clearance<'a> {
    fn new(ground: &'a Ground) -> Self {
        let walls_matter = ground.tiles.tile_size() <= CAR_WIDTH;
        let solids = if walls_matter { ground.solids().collect() } else { ground.obstacles().to_vec() };
        let mut world = PhysicsWorld::new();
        for solid in &solids {
            world.insert_collider(fixed_collider(solid), None);
        }
        // Queries see only colliders that have been through a step.
        world.step();
        Self { ground, world, walls_matter }
    }

    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (middle, mut in_doubt) = (from.midpoint(to), self.walls_matter);
        self.ground.obstacles_near(middle, (to - middle).abs() + CAR_WIDTH, |_| in_doubt = true);
        if !in_doubt {
            return true;
        }
        let path = Shape::rectangle(middle, (to - from).normalize(), Vec2::new(from.distance(to), CAR_WIDTH));
        let (pose, outline) = (Pose::new(path.centre, path.axis.to_angle()), Cuboid::new(path.half));
        self.world.intersect_shape(pose, &outline, QueryFilter::default()).next().is_none()
    }
}

impl NodeMap {
    /// Links the road tiles of `ground`.
    pub fn new(ground: &Ground) -> Self {
        let tiles = &ground.tiles;
        let mut graph = UnGraph::default();
        let node = |tile| if tiles.get(tile).is_road() { graph.add_node(tile) } else { NodeIndex::end() };
        let node_of: Vec<_> = tiles.all().map(node).collect();
        let (size, tile_size, cells) = (tiles.size(), tiles.tile_size(), vec![Cell::default(); node_of.len()]);
        let mut districts = petgraph::unionfind::UnionFind::new(graph.node_count());
        let mut map = Self { graph, size, tile_size, cells, node_of, districts: Vec::new() };
        let clearance = Clearance::new(ground);
        let is_road = |tile| tiles.get(tile).is_road();
        for from in tiles.all().filter(|&tile| is_road(tile)) {
            for (way, step) in STEPS.into_iter().enumerate().take(4) {
                let to = from + step;
                let open = is_road(to) && is_road(from.with_x(to.x)) && is_road(from.with_y(to.y));
                if open && clearance.is_clear(tiles.centre(from), tiles.centre(to)) {
                    let (here, there) = (map.slot(from), map.slot(to));
                    map.cells[here].links |= 1 << way;
                    map.cells[there].links |= 1 << (way + 4);
                    map.graph.add_edge(map.node_of[here], map.node_of[there], step.as_vec2().length() * tile_size);
                    districts.union(map.node_of[here], map.node_of[there]);
                }
            }
        }
        map.districts = districts.into_labeling();
        map.mark_dead_ends();
        map.mark_ways_back(tiles);
        map
    }

    fn slot(&self, tile: IVec2) -> usize {
        (tile.y * self.size.x + tile.x) as usize
    }

    #[inline]
    fn cell(&self, tile: IVec2) -> Cell {
        let inside = tile.cmpge(IVec2::ZERO).all() && tile.cmplt(self.size).all();
        if inside { self.cells[self.slot(tile)] } else { Cell::default() }
    }

    /// Walks in from every dead end until there is a choice.
    fn mark_dead_ends(&mut self) {
        for node in self.graph.node_indices() {
            let mut tile = self.graph[node];
            loop {
                let Cell { links, dead_ends, .. } = self.cell(tile);
                let onward = links & !dead_ends;
                if onward.count_ones() != 1 {
                    break;
                }
                let way = onward.trailing_zeros() as usize;
                tile += STEPS[way];
                let (slot, back) = (self.slot(tile), 1 << ((way + 4) % 8));
                if self.cells[slot].dead_ends & back != 0 {
                    break;
                }
                self.cells[slot].dead_ends |= back;
            }
        }
        // Where streets form no loop, the walk runs right through and out along the last of them.
        // There, every link leads only to dead ends.
        let mut has_no_loop = vec![false; self.graph.node_count()];
        for node in self.graph.node_indices() {
            let Cell { links, dead_ends, .. } = self.cell(self.graph[node]);
            has_no_loop[self.districts[node.index()].index()] |= links == dead_ends;
        }
        for node in self.graph.node_indices().filter(|node| has_no_loop[self.districts[node.index()].index()]) {
            let slot = self.slot(self.graph[node]);
            self.cells[slot].dead_ends = self.cells[slot].links;
        }
    }

    /// Floods outwards from the linked roads over all that is not building.
    fn mark_ways_back(&mut self, tiles: &TileMap) {
        let mut shore: VecDeque<_> = self.graph.node_weights().copied().filter(|&tile| self.is_linked(tile)).collect();
        while let Some(tile) = shore.pop_front() {
            for way in [0, 2, 4, 6] {
                let next = tile + STEPS[way];
                let cell = self.cell(next);
                if tiles.get(next) != Tile::Building && cell.links == 0 && cell.way_back.is_none() {
                    let slot = self.slot(next);
                    self.cells[slot].way_back = Some((way as u8 + 4) % 8);
                    shore.push_back(next);
                }
            }
        }
    }

    /// The graph itself: nodes are tiles, and links weigh their length in metres.
    pub fn graph(&self) -> &UnGraph<IVec2, f32> {
        &self.graph
    }

    /// The steps from `tile` that are links.
    #[inline]
    pub fn steps(&self, tile: IVec2) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let links = self.cell(tile).links;
        (0..8).filter(move |way| links >> way & 1 == 1).map(|way| STEPS[way])
    }

    /// Whether a link leaves `tile` by `step`.
    #[inline]
    pub fn has_link(&self, tile: IVec2, step: IVec2) -> bool {
        self.cell(tile).links & bit_of(step) != 0
    }

    /// Whether only dead ends lie beyond that link.
    pub fn is_dead_end(&self, tile: IVec2, step: IVec2) -> bool {
        self.cell(tile).dead_ends & bit_of(step) != 0
    }

    /// Whether that link leads to a dead end with no junction on the way.
    pub fn is_last_stretch(&self, mut tile: IVec2, mut step: IVec2) -> bool {
        while self.is_dead_end(tile, step) && !self.is_junction(tile + step) {
            tile += step;
            match self.steps(tile).find(|&onward| onward != -step) {
                Some(onward) => step = onward,
                None => return true,
            }
        }
        false
    }

    /// Whether that link leads further into a dead end, while the other way leads out of it.
    pub fn leads_inwards(&self, tile: IVec2, step: IVec2) -> bool {
        let is_last = || self.is_last_stretch(tile, step) && !self.is_last_stretch(tile + step, -step);
        self.is_dead_end(tile, step) && (!self.is_dead_end(tile + step, -step) || is_last())
    }

    /// Whether `tile` has a node with any link.
    #[inline]
    pub fn is_linked(&self, tile: IVec2) -> bool {
        self.cell(tile).links != 0
    }

    /// Whether paths can cross on `tile`.
    #[inline]
    pub fn is_junction(&self, tile: IVec2) -> bool {
        self.cell(tile).links.count_ones() > 2
    }

    /// Whether `tile` is part of a square, or of a road more than one tile wide.
    #[inline]
    pub fn is_wide(&self, tile: IVec2) -> bool {
        self.cell(tile).links & DIAGONALS != 0
    }

    /// The next tile on the way from `tile` to the road, if it is off the road and there is one.
    pub fn way_back(&self, tile: IVec2) -> Option<IVec2> {
        self.cell(tile).way_back.map(|way| tile + STEPS[usize::from(way)])
    }

    /// The linked road tile that is the fewest steps from `tile`.
    pub fn nearest_road(&self, tile: IVec2) -> Option<IVec2> {
        std::iter::successors(Some(tile), |&tile| self.way_back(tile)).last().filter(|&tile| self.is_linked(tile))
    }

    fn node(&self, tile: IVec2) -> Option<NodeIndex> {
        let inside = tile.cmpge(IVec2::ZERO).all() && tile.cmplt(self.size).all();
        inside.then(|| self.node_of[self.slot(tile)]).filter(|&node| node != NodeIndex::end())
    }

    /// A number shared by all the nodes that can be reached from `tile`.
    pub fn district(&self, tile: IVec2) -> Option<usize> {
        self.node(tile).map(|node| self.districts[node.index()].index())
    }

    /// The shortest way between two road tiles.
    pub fn route(&self, from: IVec2, to: IVec2) -> Option<Route> {
        self.route_with(from, to, |_, _| 0.0)
    }

    /// The cheapest way, where `toll` adds metres to the link from one tile to the next.
    pub fn route_with(&self, from: IVec2, to: IVec2, toll: impl Fn(IVec2, IVec2) -> f32) -> Option<Route> {
        if self.district(from)? != self.district(to)? {
            return None;
        }
        let (graph, goal) = (&self.graph, self.node(to)?);
        let cost = |link: petgraph::graph::EdgeReference<'_, f32>| {
            f64::from(link.weight() + toll(graph[link.source()], graph[link.target()]))
        };
        let at_least = |node: NodeIndex| {
            let apart = (graph[node] - to).abs().as_dvec2() * f64::from(self.tile_size);
            apart.max_element() + apart.min_element() * (std::f64::consts::SQRT_2 - 1.0)
        };
        let (_, nodes) = petgraph::algo::astar(graph, self.node(from)?, |node| node == goal, cost, at_least)?;
        let tiles: Vec<_> = nodes.into_iter().map(|node| graph[node]).collect();
        let steps: f64 = tiles.windows(2).map(|pair| (pair[1] - pair[0]).as_dvec2().length()).sum();
        Some(Route { length: steps * f64::from(self.tile_size) + 0.0, tiles })
    }
}

#[inline]
fn bit_of(step: IVec2) -> u8 {
    STEPS.iter().position(|&known| known == step).map_or(0, |way| 1 << way)
}
