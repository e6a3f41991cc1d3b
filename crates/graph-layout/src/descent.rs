//! Gradient descent on the cost of t-SNE (van der Maaten and Hinton 2008), with anchors.

use numeric::{Matrix, MatrixView, Observer, Result, parallel};

use crate::Affinities;
use crate::repulsion::pushes;
use crate::tree::{LEAF, Tree};

const BLOCK: usize = 256;
/// A stale tree is as right as a fresh one, but slower to walk.
const SORT_EVERY: usize = 8;
/// Along one axis, where neighbours lie about 1 apart.
const MAX_MOVE: f32 = 5.0;

/// One iteration of a [`Descent`].
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The factor on attraction. Above 1 it draws groups tight, and lets them pass through one another.
    pub exaggeration: f32,
    /// The share of its last move that a node repeats.
    pub momentum: f32,
    /// The move for each unit of force.
    pub rate: f32,
    /// How strongly the anchors draw, beside the neighbours' 1.
    pub anchoring: f32,
    /// The layout is then enlarged by this factor, which the forces would take long to do.
    pub growth: f32,
}

/// What a layout is optimised for.
#[derive(Clone, Copy, Debug)]
pub struct Descent<'a> {
    /// Between the nodes.
    pub affinities: &'a Affinities,
    /// An arrangement to keep on the large scale, with a row for each node. Its size does not matter.
    pub anchors: Option<MatrixView<'a, f64>>,
    /// The distance within which a pull fades.
    pub room: f32,
    /// A group repels as one point if its radius is under this share of its distance.
    pub coarseness: f32,
}

#[derive(Clone, Copy)]
struct Motion<const AXES: usize> {
    velocity: [f32; AXES],
    gains: [f32; AXES],
}

/// The mean of each axis, and the root-mean-square distance from there.
pub fn center_and_radius(positions: MatrixView<'_, f64>) -> (Vec<f64>, f64) {
    let count = positions.rows() as f64;
    let mean = |axis| positions.iter_rows().map(|row| row[axis]).sum::<f64>() / count;
    let center = Vec::from_iter((0..positions.columns()).map(mean));
    let offsets = positions.iter_rows().flat_map(|row| row.iter().zip(&center).map(|(a, b)| a - b));
    let radius = (offsets.map(|offset| offset * offset).sum::<f64>() / count).sqrt();
    (center, radius.max(1e-150))
}

/// Centred, with the given root-mean-square radius.
fn scaled<const AXES: usize>(positions: MatrixView<'_, f64>, radius: f64) -> Vec<[f32; AXES]> {
    let (center, own) = center_and_radius(positions);
    let scale = |row: &[f64]| {
        std::array::from_fn(|axis| ((row[axis] - center[axis]) / own * radius) as f32)
    };
    positions.iter_rows().map(scale).collect()
}

impl Descent<'_> {
    /// `start` has a row for each node and 1 to 3 columns, and is first scaled to `radius`.
    pub fn run(
        &self,
        (start, radius): (MatrixView<'_, f64>, f64),
        steps: &[Step],
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        match start.columns() {
            1 => self.descend::<1>(scaled(start, radius), steps, observer),
            2 => self.descend::<2>(scaled(start, radius), steps, observer),
            _ => self.descend::<3>(scaled(start, radius), steps, observer),
        }
    }

    fn descend<const AXES: usize>(
        &self,
        mut positions: Vec<[f32; AXES]>,
        steps: &[Step],
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let nodes = positions.len();
        let anchors = self.anchors.map(|anchors| scaled::<AXES>(anchors, 1.0));
        let at_rest = Motion { velocity: [0.0; AXES], gains: [1.0; AXES] };
        let (mut tree, mut motions) = (Tree::new(nodes), vec![at_rest; nodes]);
        for (iteration, step) in steps.iter().enumerate() {
            if iteration % SORT_EVERY == 0 {
                tree.sort(&positions);
            }
            tree.fit(&positions);
            let pushes = pushes(&tree, self.coarseness, observer)?;
            let each = pushes.iter().flat_map(|push| push.closeness).take(nodes);
            let closeness = each.map(f64::from).sum::<f64>() / nodes as f64 - 1.0;
            let repulsion = 1.0 / (step.exaggeration * (closeness as f32).max(1e-3));
            let (center, radius) = (tree.nodes[0].center, tree.nodes[0].variance.sqrt().max(1e-9));
            let anchoring = step.anchoring / step.exaggeration / radius.max(1.0);

            parallel::for_each_chunk(&mut motions, BLOCK, |block, motions| {
                let own = block * BLOCK..block * BLOCK + motions.len();
                let pulls = self.affinities.pulls(&positions, own.clone(), self.room);
                for ((node, motion), pull) in own.zip(motions).zip(pulls) {
                    let slot = tree.slots[node] as usize;
                    for axis in 0..AXES {
                        let mut force =
                            pull[axis] + repulsion * pushes[slot / LEAF].forces[axis][slot % LEAF];
                        if let Some(anchors) = &anchors {
                            force += anchoring
                                * (anchors[node][axis]
                                    - (positions[node][axis] - center[axis]) / radius);
                        }
                        let (velocity, gain) = (motion.velocity[axis], motion.gains[axis]);
                        // A node speeds up while the force keeps its direction (Jacobs 1988).
                        let changed = [(gain * 0.8).max(0.01), (gain + 0.2).min(100.0)];
                        motion.gains[axis] = changed[usize::from(force * velocity > 0.0)];
                        let moved =
                            step.momentum * velocity + step.rate * motion.gains[axis] * force;
                        motion.velocity[axis] = moved.clamp(-MAX_MOVE, MAX_MOVE);
                    }
                }
            });
            for (position, motion) in positions.iter_mut().zip(&motions) {
                (0..AXES).for_each(|axis| {
                    position[axis] = step.growth * (position[axis] + motion.velocity[axis])
                });
            }
        }
        Ok(Matrix::from_fn(nodes, AXES, |node, axis| positions[node][axis].into()))
    }
}
