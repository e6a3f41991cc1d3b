use numeric::{Adjacency, Rng};

use crate::{Point, packing};

const ITERATIONS: usize = 600;
/// Restarts are worth this many node pairs in all, and at most eight.
const RESTART_BUDGET: usize = 100_000;
/// A pull toward the middle, which keeps weakly joined nodes in the picture.
const GRAVITY: f64 = 0.03;

/// Places the nodes by the forces of Fruchterman and Reingold (1991), with each edge's pull
/// multiplied by its weight. Components are drawn one by one and set side by side.
///
/// The time is quadratic in the size of a component. The scale of the result is arbitrary.
pub fn force_directed(graph: &Adjacency, seed: u64) -> Vec<Point> {
    let components = graph.components();
    let mut rng = Rng::new(seed);
    let drawings = components.iter().map(|members| Component::new(graph, members).draw(&mut rng));
    let mut positions = vec![[0.0; 2]; graph.nodes()];
    for (members, drawing) in components.iter().zip(packing::side_by_side(drawings.collect())) {
        members.iter().zip(drawing).for_each(|(&node, point)| positions[node] = point);
    }
    positions
}

struct Component {
    nodes: usize,
    /// With weights scaled so that a node's add up to 2 on average, as in a chain.
    edges: Vec<(usize, usize, f64)>,
}

fn offset(from: Point, to: Point) -> (Point, f64) {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    ([x, y], (x * x + y * y).max(1e-12))
}

impl Component {
    fn new(graph: &Adjacency, members: &[usize]) -> Self {
        let mut edges = Vec::new();
        for (a, &node) in members.iter().enumerate() {
            let later = graph.neighbors(node).iter().filter(|&&(other, _)| other > node);
            edges.extend(
                later.map(|&(other, weight)| (a, members.partition_point(|&m| m < other), weight)),
            );
        }
        let largest = edges.iter().map(|edge| edge.2).fold(0.0, f64::max);
        if largest > 0.0 {
            let total: f64 = edges.iter().map(|edge| edge.2 / largest).sum();
            edges
                .iter_mut()
                .for_each(|edge| edge.2 = edge.2 / largest * members.len() as f64 / total);
        }
        Self { nodes: members.len(), edges }
    }

    fn draw(&self, rng: &mut Rng) -> Vec<Point> {
        let restarts = (RESTART_BUDGET / self.nodes.pow(2)).clamp(1, 8);
        let drawings = (0..restarts).map(|_| self.anneal(rng));
        let best = drawings.min_by(|a, b| self.energy(a).total_cmp(&self.energy(b)));
        best.expect("there is at least one start")
    }

    fn anneal(&self, rng: &mut Rng) -> Vec<Point> {
        let radius = (self.nodes as f64).sqrt();
        let mut points: Vec<Point> =
            (0..self.nodes).map(|_| [(); 2].map(|()| radius * (rng.uniform() - 0.5))).collect();
        for iteration in 0..ITERATIONS {
            let remaining = 1.0 - iteration as f64 / ITERATIONS as f64;
            let max_step = radius * remaining * remaining * remaining;
            let forces = self.forces(&points);
            for (point, force) in points.iter_mut().zip(forces) {
                let scale = (max_step / offset([0.0; 2], force).1.sqrt()).min(1.0);
                *point = [0, 1].map(|axis| point[axis] + scale * force[axis]);
            }
        }
        points
    }

    fn forces(&self, points: &[Point]) -> Vec<Point> {
        let mut forces: Vec<Point> =
            points.iter().map(|point| point.map(|v| -GRAVITY * v)).collect();
        let mut pull = |a: usize, b: usize, toward_b: Point, factor: f64| {
            for axis in 0..2 {
                forces[a][axis] += factor * toward_b[axis];
                forces[b][axis] -= factor * toward_b[axis];
            }
        };
        for a in 0..self.nodes {
            for b in 0..a {
                let (toward_b, squared) = offset(points[a], points[b]);
                pull(a, b, toward_b, -1.0 / squared);
            }
        }
        for &(a, b, weight) in &self.edges {
            let (toward_b, squared) = offset(points[a], points[b]);
            pull(a, b, toward_b, weight * squared.sqrt());
        }
        forces
    }

    /// The potential whose slope is the forces.
    fn energy(&self, points: &[Point]) -> f64 {
        let squared = |a: usize, b: usize| offset(points[a], points[b]).1;
        let pairs = (0..self.nodes).flat_map(|a| (0..a).map(move |b| (a, b)));
        let repulsion: f64 = pairs.map(|(a, b)| -libm::log(squared(a, b)) / 2.0).sum();
        let springs = self
            .edges
            .iter()
            .map(|&(a, b, weight)| weight * squared(a, b) * squared(a, b).sqrt() / 3.0);
        let gravity = points.iter().map(|&point| GRAVITY * offset([0.0; 2], point).1 / 2.0);
        repulsion + springs.chain(gravity).sum::<f64>()
    }
}
