//! The graph of road tiles.

use std::collections::{BTreeSet, VecDeque};

use glam::{IVec2, Vec2};
use petgraph::{
    graph::{EdgeReference, NodeIndex, UnGraph},
    unionfind::UnionFind,
    visit::{EdgeFiltered, EdgeRef},
};
use rapier2d::prelude::{Cuboid, PhysicsWorld, Pose, QueryFilter};

use crate::{
    map::{Ground, Tile, TileMap, fixed_collider},
    steering::Shape,
};

/// Metres of clear width that a link needs: that of the built-in cars.
pub(super) const CAR_WIDTH: f32 = 1.8;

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

/// What drivers ask about a tile every step, kept beside the graph so that it is one look-up.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    /// One bit for each of [`STEPS`] that is a link.
    links: u8,
    /// The same for links that one-way arrows forbid from this end.
    no_entry: u8,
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
        let mut districts = UnionFind::new(graph.node_count());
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
                    let arrows = [from, to].map(|tile| tiles.get(tile).arrow().dot(step));
                    map.cells[here].no_entry |= u8::from(arrows.iter().any(|&arrow| arrow < 0)) << way;
                    map.cells[there].no_entry |= u8::from(arrows.iter().any(|&arrow| arrow > 0)) << (way + 4);
                    map.graph.add_edge(map.node_of[here], map.node_of[there], step.as_vec2().length() * tile_size);
                    districts.union(map.node_of[here], map.node_of[there]);
                }
            }
        }
        map.districts = districts.into_labeling();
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

    /// Those that may be driven, because no arrow is against them.
    #[inline]
    pub fn exits(&self, tile: IVec2) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let no_entry = self.cell(tile).no_entry;
        self.steps(tile).filter(move |&step| no_entry & bit_of(step) == 0)
    }

    /// Whether something between the tiles `first` and `last` parts nodes that the road would join,
    /// with no way round within `margin` more tiles.
    pub(super) fn is_cut_within(&self, tiles: &TileMap, first: IVec2, last: IVec2, margin: i32) -> bool {
        let (low, high) = ((first - margin).max(IVec2::ZERO), (last + margin).min(self.size - 1));
        let slot = |tile: IVec2| ((tile.y - low.y) * (high.x - low.x + 1) + tile.x - low.x) as usize;
        let roads = TileMap::between(low, high).filter(|&tile| tiles.get(tile).is_road());
        let [mut by_road, mut by_link] = [(); 2].map(|()| UnionFind::new(TileMap::between(low, high).count()));
        for tile in roads.clone() {
            let is_near = |tile: IVec2| tile.cmpge(first).all() && tile.cmple(last).all();
            for step in STEPS.into_iter().filter(|&step| (tile + step).clamp(low, high) == tile + step) {
                let is_linked = self.has_link(tile, step);
                let is_beside = step.x * step.y == 0 && is_near(tile) && tiles.get(tile + step).is_road();
                for (joins, parts) in [(is_linked, &mut by_link), (is_linked || is_beside, &mut by_road)] {
                    _ = joins && parts.union(slot(tile), slot(tile + step));
                }
            }
        }
        let parts = |parts: &UnionFind<usize>| {
            roads
                .clone()
                .filter(|&tile| self.is_linked(tile))
                .map(|tile| parts.find(slot(tile)))
                .collect::<BTreeSet<_>>()
                .len()
        };
        parts(&by_link) > parts(&by_road)
    }

    /// Whether a link leaves `tile` by `step`.
    #[inline]
    pub fn has_link(&self, tile: IVec2, step: IVec2) -> bool {
        self.cell(tile).links & bit_of(step) != 0
    }

    /// Whether `tile` has a node with any link.
    #[inline]
    pub fn is_linked(&self, tile: IVec2) -> bool {
        self.cell(tile).links != 0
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

    /// The shortest way between two road tiles that goes against no arrow.
    pub fn route(&self, from: IVec2, to: IVec2) -> Option<Route> {
        self.route_with(from, to, |_| true, |_| 1.0)
    }

    /// The cheapest way over the tiles that are `allowed`, where a metre onto a tile counts as `toll`, 1 or more.
    pub(super) fn route_with(
        &self,
        from: IVec2,
        to: IVec2,
        allowed: impl Fn(IVec2) -> bool,
        toll: impl Fn(IVec2) -> f32,
    ) -> Option<Route> {
        if self.district(from)? != self.district(to)? {
            return None;
        }
        let (graph, goal) = (&self.graph, self.node(to)?);
        let cost = |link: EdgeReference<'_, f32>| f64::from(link.weight() * toll(graph[link.target()]));
        let drivable = EdgeFiltered::from_fn(graph, |link| {
            let (from, to) = (graph[link.source()], graph[link.target()]);
            self.cell(from).no_entry & bit_of(to - from) == 0 && allowed(to)
        });
        let at_least = |node: NodeIndex| {
            let apart = (graph[node] - to).abs().as_dvec2() * f64::from(self.tile_size);
            apart.max_element() + apart.min_element() * (std::f64::consts::SQRT_2 - 1.0)
        };
        let (_, nodes) = petgraph::algo::astar(&drivable, self.node(from)?, |node| node == goal, cost, at_least)?;
        let tiles: Vec<_> = nodes.into_iter().map(|node| graph[node]).collect();
        let steps: f64 = tiles.windows(2).map(|pair| (pair[1] - pair[0]).as_dvec2().length()).sum();
        Some(Route { length: steps * f64::from(self.tile_size) + 0.0, tiles })
    }
}

#[inline]
fn bit_of(step: IVec2) -> u8 {
    STEPS.iter().position(|&known| known == step).map_or(0, |way| 1 << way)
}
