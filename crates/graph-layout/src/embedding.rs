//! A heavy-tailed neighbour embedding of a graph, with the cost of t-SNE (van der Maaten and
//! Hinton 2008).

use std::ops::Range;

use numeric::kernels::{total, vectorized};
use numeric::{
    Adjacency, Matrix, MatrixView, Observer, Result, Rng, Unobserved, check_finite, check_length,
    require,
};

/// Far enough that a padding lane exerts no force.
const FAR: f32 = 1e9;

const BLOCK: usize = 128;

/// The settings of [`neighbor_embedding`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EmbeddingParams {
    /// Default 500.
    pub iterations: usize,
    /// The factor on attraction at the start, and from halfway on. A strong one lets groups pass
    /// through one another, and draws them tight. Default 9 and 1.5.
    pub exaggeration: [f32; 2],
    /// The start is scaled to this root-mean-square radius, where neighbours end about 1 apart.
    /// The default, 0.5, keeps only its large-scale arrangement.
    pub start_radius: f64,
    /// With more nodes than this, each is repelled by a changing sample of so many, which makes
    /// the time linear in the nodes and not quadratic. Default 4,096.
    pub max_repellers: usize,
    /// Chooses those samples. Default 0.
    pub seed: u64,
}

impl Default for EmbeddingParams {
    fn default() -> Self {
        Self {
            iterations: 500,
            exaggeration: [9.0, 1.5],
            start_radius: 0.5,
            max_repellers: 4096,
            seed: 0,
        }
    }
}

/// Places the nodes so that heavily joined ones are near, and all others keep apart.
///
/// `start` has a row for each node and 1 to 3 columns, as the result has. Each node's weights
/// count relative to one another.
pub fn neighbor_embedding(
    graph: &Adjacency,
    start: MatrixView<'_, f64>,
    params: &EmbeddingParams,
) -> Result<Matrix<f64>> {
    neighbor_embedding_observed(graph, start, params, &Unobserved)
}

/// Like [`neighbor_embedding`], under an observer that can cancel it.
pub fn neighbor_embedding_observed(
    graph: &Adjacency,
    start: MatrixView<'_, f64>,
    params: &EmbeddingParams,
    observer: &dyn Observer,
) -> Result<Matrix<f64>> {
    check_finite(start, 1)?;
    check_length("rows in the start", graph.nodes(), start.rows())?;
    require(
        start.columns() <= 3,
        "start",
        "in 1 to 3 dimensions",
        format_args!("in {}", start.columns()),
    )?;
    let [first, last] = params.exaggeration;
    require(
        [first, last].iter().all(|factor| (0.1..=100.0).contains(factor)),
        "exaggeration",
        "from 0.1 to 100",
        format_args!("{first} and {last}"),
    )?;
    require(
        (1e-6..=1e3).contains(&params.start_radius),
        "start_radius",
        "from 1e-6 to 1000",
        params.start_radius,
    )?;
    require(params.max_repellers >= 8, "max_repellers", "at least 8", params.max_repellers)?;

    let (nodes, axes) = (start.rows(), start.columns());
    let (affinities, starts) = affinities(graph);
    observer.check()?;
    let mut positions = scaled(start, params.start_radius);
    let mut velocities = vec![[0.0f32; 3]; nodes];
    for iteration in 0..params.iterations {
        let remaining = 1.0 - iteration as f32 / params.iterations as f32;
        let exaggeration = last + (first - last) * (2.0 * remaining - 1.0).max(0.0);
        let blocks = observer.map_blocks(nodes, BLOCK, |block| {
            let mut rng = Rng::stream(params.seed, (iteration * nodes + block.start) as u64);
            let pushes = repulsion(&positions, block.clone(), axes, params.max_repellers, &mut rng);
            Vec::from_iter(block.zip(pushes).map(|(node, (push, closeness))| {
                (
                    attraction(&positions, node, &affinities[starts[node]..starts[node + 1]]),
                    push,
                    closeness,
                )
            }))
        })?;
        let closeness =
            blocks.iter().flatten().map(|forces| f64::from(forces.2)).sum::<f64>() / nodes as f64;
        let push_factor = 1.0 / (exaggeration * (closeness as f32).max(1e-3));
        // Steps shrink at the end, so that the noise of sampling dies down.
        let rate = 0.5 * (4.0 * remaining).min(1.0);
        for ((position, velocity), (pull, push, _)) in
            positions.iter_mut().zip(&mut velocities).zip(blocks.iter().flatten())
        {
            for axis in 0..3 {
                velocity[axis] = 0.85 * velocity[axis]
                    + rate * (pull[axis] + push_factor * push[axis]).clamp(-1.0, 1.0);
                position[axis] += velocity[axis];
            }
        }
    }
    Ok(Matrix::from_fn(nodes, axes, |node, axis| positions[node][axis].into()))
}

fn attraction(positions: &[[f32; 3]], node: usize, affinities: &[(u32, f32)]) -> [f32; 3] {
    let mut force = [0.0; 3];
    for &(other, affinity) in affinities {
        let offset = [0, 1, 2].map(|axis| positions[other as usize][axis] - positions[node][axis]);
        let pull = affinity
            / (1.0 + offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
        (0..3).for_each(|axis| force[axis] += pull * offset[axis]);
    }
    force
}

/// Symmetric, and adding up to about 1 for each node; in one list, with where each node's start.
fn affinities(graph: &Adjacency) -> (Vec<(u32, f32)>, Vec<usize>) {
    let nodes = 0..graph.nodes();
    let totals: Vec<f64> =
        nodes.clone().map(|node| graph.neighbors(node).iter().map(|edge| edge.1).sum()).collect();
    let share =
        |weight: f64, node: usize| if weight > 0.0 { weight / totals[node] / 2.0 } else { 0.0 };
    let (mut all, mut starts) =
        (Vec::with_capacity(nodes.clone().map(|node| graph.neighbors(node).len()).sum()), vec![0]);
    for node in nodes {
        let affinity = |&(other, weight): &(usize, f64)| {
            (other as u32, (share(weight, node) + share(weight, other)) as f32)
        };
        all.extend(graph.neighbors(node).iter().map(affinity));
        starts.push(all.len());
    }
    (all, starts)
}

fn scaled(start: MatrixView<'_, f64>, radius: f64) -> Vec<[f32; 3]> {
    let count = start.rows() as f64;
    let means: Vec<f64> = (0..start.columns())
        .map(|axis| start.iter_rows().map(|row| row[axis]).sum::<f64>() / count)
        .collect();
    let offset =
        |row: &[f64]| [0, 1, 2].map(|axis| means.get(axis).map_or(0.0, |mean| row[axis] - mean));
    let spread = (start.iter_rows().flat_map(offset).map(|value| value * value).sum::<f64>()
        / count)
        .sqrt()
        .max(1e-150);
    start.iter_rows().map(|row| offset(row).map(|value| (value / spread * radius) as f32)).collect()
}

/// For each node, Σ q²·(its offset from the other) and Σ q, where q = 1 / (1 + distance²).
fn repulsion(
    positions: &[[f32; 3]],
    block: Range<usize>,
    axes: usize,
    max_repellers: usize,
    rng: &mut Rng,
) -> Vec<([f32; 3], f32)> {
    let (count, sampled) = (positions.len().min(max_repellers), positions.len() > max_repellers);
    let mut groups = vec![[[FAR; 8]; 3]; count.div_ceil(8)];
    for index in 0..count {
        let position = positions[if sampled { rng.below(positions.len()) } else { index }];
        (0..3).for_each(|axis| groups[index / 8][axis][index % 8] = position[axis]);
    }
    let mut pushes = Vec::with_capacity(block.len());
    vectorized(
        #[inline(always)]
        || {
            for own in &positions[block] {
                let (push, closeness) =
                    if axes < 3 { push::<2>(own, &groups) } else { push::<3>(own, &groups) };
                // The node meets itself, with q = 1, as often as it is among the repellers.
                pushes.push((push, closeness - count as f32 / positions.len() as f32));
            }
        },
    );
    pushes
}

#[inline(always)]
fn push<const AXES: usize>(own: &[f32; 3], groups: &[[[f32; 8]; 3]]) -> ([f32; 3], f32) {
    let (mut forces, mut sums) = ([[0.0f32; 8]; 3], [0.0f32; 8]);
    for group in groups {
        for lane in 0..8 {
            let (mut offsets, mut denominator) = ([0.0; AXES], 1.0f32);
            for axis in 0..AXES {
                offsets[axis] = own[axis] - group[axis][lane];
                denominator = offsets[axis].mul_add(offsets[axis], denominator);
            }
            let q = 1.0 / denominator;
            sums[lane] += q;
            for axis in 0..AXES {
                forces[axis][lane] = (q * offsets[axis]).mul_add(q, forces[axis][lane]);
            }
        }
    }
    ([total(forces[0]), total(forces[1]), total(forces[2])], total(sums))
}
