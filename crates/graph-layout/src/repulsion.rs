//! The push of all points on each, with far ones taken in groups (Barnes and Hut 1986).
//!
//! Whole boxes of points walk the tree together. What is far from a box is far from all within it,
//! so it is settled once, and a leaf's points then meet one list of sources side by side.

use numeric::kernels::vectorized;
use numeric::{Observer, Result};

use crate::tree::{LEAF, Leaf, Node, Tree};

/// The leaves of one task, at least and at most.
const TASK_LEAVES: [usize; 2] = [24, 256];

/// With q = 1 / (1 + d²), what all points do to those of one leaf.
#[derive(Clone, Copy)]
pub(crate) struct Push<const AXES: usize> {
    /// Σ q²·(the offset from the other).
    pub(crate) forces: Leaf<AXES>,
    /// Σ q, with 1 for the point itself.
    pub(crate) closeness: [f32; LEAF],
}

impl<const AXES: usize> Default for Push<AXES> {
    fn default() -> Self {
        Self { forces: [[0.0; LEAF]; AXES], closeness: [0.0; LEAF] }
    }
}

/// For each leaf. A group counts as one point if its root-mean-square radius is under `coarseness`
/// times its distance; at 0 the sums are exact.
pub(crate) fn pushes<const AXES: usize>(
    tree: &Tree<AXES>,
    coarseness: f32,
    observer: &dyn Observer,
) -> Result<Vec<Push<AXES>>> {
    let count = tree.leaves.len();
    let task = (count / 64).clamp(TASK_LEAVES[0], TASK_LEAVES[1]);
    let pushes = observer.fill_rows((count, 1), task, |leaves, out| {
        let (limit, first_leaf) = (coarseness * coarseness, leaves.start);
        let (far, open, pending) = (Vec::new(), vec![0], Vec::new());
        Walk { tree, limit, far, open, pending, first_leaf, out }.visit(0, 0);
    })?;
    Ok(pushes.into_values())
}

struct Walk<'a, const AXES: usize> {
    tree: &'a Tree<AXES>,
    limit: f32,
    /// The centres and counts of the groups that are far from the box at hand or its ancestors.
    far: Vec<([f32; AXES], f32)>,
    /// For each of those boxes in turn, the nodes that are too near it.
    open: Vec<u32>,
    pending: Vec<u32>,
    first_leaf: usize,
    out: &'a mut [Push<AXES>],
}

impl<const AXES: usize> Walk<'_, AXES> {
    /// The open nodes from `inherited` on are those that the target's parent could not settle.
    fn visit(&mut self, target: u32, inherited: usize) {
        let (tree, own) = (self.tree, &self.tree.nodes[target as usize]);
        let first = own.first_leaf as usize;
        if first >= self.first_leaf + self.out.len()
            || first + own.leaves as usize <= self.first_leaf
        {
            return;
        }
        let (far, open) = (self.far.len(), self.open.len());
        self.pending.clear();
        self.pending.extend_from_slice(&self.open[inherited..]);
        let mut next = 0;
        while let Some(&index) = self.pending.get(next) {
            let source = &tree.nodes[index as usize];
            if source.variance < self.limit * softened_gap(own, source.center) {
                self.far.push((source.center, source.count));
            } else if source.leaves > own.leaves {
                self.pending.extend(tree.children(index));
            } else {
                self.open.push(index);
            }
            next += 1;
        }
        if own.leaves == 1 {
            self.out[first - self.first_leaf] = self.sum(&tree.leaves[first], &self.open[open..]);
        } else {
            tree.children(target).into_iter().for_each(|child| self.visit(child, open));
        }
        self.far.truncate(far);
        self.open.truncate(open);
    }

    fn sum(&self, own: &Leaf<AXES>, near: &[u32]) -> Push<AXES> {
        vectorized(
            #[inline(always)]
            || {
                let (mut push, own) = (Push::default(), *own);
                for &(center, count) in &self.far {
                    add(&mut push, &own, center, count);
                }
                for node in near.iter().map(|&index| &self.tree.nodes[index as usize]) {
                    let leaf = &self.tree.leaves[node.first_leaf as usize];
                    for lane in 0..LEAF.min(node.count as usize) {
                        add(&mut push, &own, point_of(leaf, lane), 1.0);
                    }
                }
                push
            },
        )
    }
}

#[inline(always)]
fn point_of<const AXES: usize>(leaf: &Leaf<AXES>, lane: usize) -> [f32; AXES] {
    std::array::from_fn(|axis| leaf[axis][lane])
}

/// 1 + the squared distance from a box to a point. Within 1, the force hardly bends.
#[inline(always)]
fn softened_gap<const AXES: usize>(node: &Node<AXES>, point: [f32; AXES]) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    (0..AXES).fold(1.0, |sum, axis| {
        let gap = larger(larger(node.low[axis] - point[axis], point[axis] - node.high[axis]), 0.0);
        sum + gap * gap
    })
}

#[inline(always)]
fn add<const AXES: usize>(
    push: &mut Push<AXES>,
    own: &Leaf<AXES>,
    source: [f32; AXES],
    count: f32,
) {
    for lane in 0..LEAF {
        let (mut offsets, mut denominator) = ([0.0; AXES], 1.0f32);
        for axis in 0..AXES {
            offsets[axis] = own[axis][lane] - source[axis];
            denominator = offsets[axis].mul_add(offsets[axis], denominator);
        }
        let q = 1.0 / denominator;
        push.closeness[lane] += count * q;
        for (forces, offset) in push.forces.iter_mut().zip(offsets) {
            forces[lane] = (count * q * q).mul_add(offset, forces[lane]);
        }
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Rng, Unobserved};

    use super::*;

    /// Of the forces and of the closeness, relative to the plain sums over all pairs.
    fn errors<const AXES: usize>(points: usize, coarseness: f32, moved: f64) -> [f32; 2] {
        let mut rng = Rng::new(1);
        let clumped = |point: usize| {
            [(); AXES].map(|()| (4.0 * rng.normal()) as f32 + (point % 3 * 15) as f32)
        };
        let mut positions = Vec::from_iter((0..points).map(clumped));
        let mut tree = Tree::new(points);
        tree.sort(&positions);
        positions
            .as_flattened_mut()
            .iter_mut()
            .for_each(|value| *value += (moved * rng.normal()) as f32);
        tree.fit(&positions);
        let found = pushes(&tree, coarseness, &Unobserved).unwrap();
        let (mut wrong, mut whole) = ([0.0; 2], [1e-9; 2]);
        for (own, &slot) in positions.iter().zip(&tree.slots) {
            let (push, lane) = (&found[slot as usize / LEAF], slot as usize % LEAF);
            let q = |other: &[f32; AXES]| {
                1.0 / (1.0 + own.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f32>())
            };
            let mut compare = |kind: usize, found: f32, plain: f32| {
                wrong[kind] += (found - plain).abs();
                whole[kind] += plain.abs();
            };
            for axis in 0..AXES {
                let force = |other: &[f32; AXES]| q(other) * q(other) * (own[axis] - other[axis]);
                compare(0, push.forces[axis][lane], positions.iter().map(force).sum());
            }
            compare(1, push.closeness[lane], positions.iter().map(q).sum());
        }
        [0, 1].map(|kind| wrong[kind] / whole[kind])
    }

    #[test]
    fn with_no_groups_the_sums_are_exact() {
        for points in [1, 2, 16, 17, 999] {
            let all = [
                errors::<1>(points, 0.0, 0.0),
                errors::<2>(points, 0.0, 3.0),
                errors::<3>(points, 0.0, 0.0),
            ];
            assert!(all.as_flattened().iter().all(|&error| error < 1e-4), "{points}: {all:?}");
        }
    }

    #[test]
    fn groups_change_the_sums_little_even_in_a_stale_tree() {
        for moved in [0.0, 2.0] {
            let all = [errors::<2>(3001, 0.25, moved), errors::<3>(3001, 0.25, moved)];
            assert!(all.as_flattened().iter().all(|error| (1e-4..0.06).contains(error)), "{all:?}");
        }
    }
}
