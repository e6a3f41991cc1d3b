//! Who attracts whom, and how strongly.

use std::ops::Range;

use numeric::kernels::{total, vectorized};
use numeric::{Adjacency, Matrix, Observer, Result};

/// Edges that are worked on at once.
const GROUP: usize = 8;

/// Symmetric weights between nodes, which add up to 1 for each on average.
#[derive(Clone, Debug)]
pub struct Affinities {
    /// Each node's first group. Its last is filled up with edges of weight 0.
    starts: Vec<usize>,
    others: Vec<[u32; GROUP]>,
    weights: Vec<[f32; GROUP]>,
}

impl Affinities {
    /// Each node's weights count relative to one another.
    pub fn of_graph(graph: &Adjacency) -> Self {
        let edges = |node: usize| graph.neighbors(node);
        let totals = Vec::<f64>::from_iter(
            (0..graph.nodes()).map(|node| edges(node).iter().map(|edge| edge.1).sum()),
        );
        let share = |weight: f64, node: usize| weight / totals[node].max(f64::MIN_POSITIVE) / 2.0;
        let mut affinities = Self::with_room((0..graph.nodes()).map(|node| edges(node).len()));
        for node in 0..graph.nodes() {
            for (place, &(other, weight)) in edges(node).iter().enumerate() {
                let both = share(weight, node) + share(weight, other);
                affinities.set(node, place, (other as u32, both as f32));
            }
        }
        affinities
    }

    /// From each node's own choice of others, with weights that add up to 1.
    pub fn of_choices(choices: &Matrix<(u32, f32)>, observer: &dyn Observer) -> Result<Self> {
        let (nodes, count) = (choices.rows(), choices.columns());
        let returned = |node: usize, other: u32| {
            choices
                .row(other as usize)
                .iter()
                .find(|back| back.0 as usize == node)
                .map(|back| back.1)
        };
        // The weight that comes back along each choice, or -1 if the choice is not mutual.
        let back = observer.fill_rows((nodes, count), 512, |block, out: &mut [f32]| {
            for (node, out) in block.zip(out.chunks_mut(count)) {
                for (out, &(other, _)) in out.iter_mut().zip(choices.row(node)) {
                    *out = returned(node, other).unwrap_or(-1.0);
                }
            }
        })?;
        let mut degrees = vec![count; nodes];
        for (&(other, _), &back) in choices.values().iter().zip(back.values()) {
            degrees[other as usize] += usize::from(back < 0.0);
        }
        let mut affinities = Self::with_room(degrees.iter().copied());
        degrees.fill(count);
        for node in 0..nodes {
            observer.check()?;
            for (place, (&(other, weight), &back)) in
                choices.row(node).iter().zip(back.row(node)).enumerate()
            {
                affinities.set(node, place, (other, (weight + back.max(0.0)) / 2.0));
                if back < 0.0 {
                    let other = other as usize;
                    affinities.set(other, degrees[other], (node as u32, weight / 2.0));
                    degrees[other] += 1;
                }
            }
        }
        Ok(affinities)
    }

    fn with_room(degrees: impl Iterator<Item = usize>) -> Self {
        let (mut starts, mut groups) = (vec![0], 0);
        starts.extend(degrees.map(|degree| {
            groups += degree.div_ceil(GROUP);
            groups
        }));
        Self { starts, others: vec![[0; GROUP]; groups], weights: vec![[0.0; GROUP]; groups] }
    }

    fn set(&mut self, node: usize, place: usize, (other, weight): (u32, f32)) {
        let (group, lane) = (self.starts[node] + place / GROUP, place % GROUP);
        (self.others[group][lane], self.weights[group][lane]) = (other, weight);
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// For each of some nodes, Σ w·q·(the other's offset), where q = 1 / (1 + d²). A pull fades
    /// within the distance `room`, so that no two nodes are drawn onto one spot.
    pub(crate) fn pulls<const AXES: usize>(
        &self,
        positions: &[[f32; AXES]],
        nodes: Range<usize>,
        room: f32,
    ) -> Vec<[f32; AXES]> {
        let first = self.starts[nodes.start];
        let groups = first..self.starts[nodes.end];
        // Fetched first and all together, so that no sum waits for memory.
        let last = positions.len() - 1;
        let fetch = |others: &[u32; GROUP]| others.map(|other| positions[last.min(other as usize)]);
        let ends = Vec::from_iter(self.others[groups].iter().map(fetch));
        let (mut pulls, core) = (vec![[0.0; AXES]; nodes.len()], (room * room).max(1e-20));
        vectorized(
            #[inline(always)]
            || {
                for (node, pull) in nodes.zip(&mut pulls) {
                    let own = self.starts[node]..self.starts[node + 1];
                    let mut sums = [[0.0f32; GROUP]; AXES];
                    for (ends, weights) in ends[own.start - first..].iter().zip(&self.weights[own])
                    {
                        add_pulls(&mut sums, positions[node], (ends, weights), core);
                    }
                    for axis in 0..AXES {
                        pull[axis] = total(sums[axis]);
                    }
                }
            },
        );
        pulls
    }
}

#[inline(always)]
fn add_pulls<const AXES: usize>(
    sums: &mut [[f32; GROUP]; AXES],
    own: [f32; AXES],
    (ends, weights): (&[[f32; AXES]; GROUP], &[f32; GROUP]),
    core: f32,
) {
    for lane in 0..GROUP {
        let (mut offsets, mut squared) = ([0.0; AXES], 0.0f32);
        for axis in 0..AXES {
            offsets[axis] = ends[lane][axis] - own[axis];
            squared = offsets[axis].mul_add(offsets[axis], squared);
        }
        let pull = weights[lane] * squared / ((1.0 + squared) * (core + squared));
        for axis in 0..AXES {
            sums[axis][lane] = pull.mul_add(offsets[axis], sums[axis][lane]);
        }
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Rng, Unobserved};

    use super::*;

    #[test]
    fn pulls_are_those_of_the_symmetrised_choices() {
        let (nodes, mut rng) = (40, Rng::new(1));
        let choices = Matrix::from_fn(nodes, 11, |node, place| {
            (((node + 1 + 3 * place + node % 3) % nodes) as u32, rng.uniform() as f32)
        });
        let positions = Vec::from_iter((0..nodes).map(|_| [(); 3].map(|()| rng.normal() as f32)));
        let mut plain = vec![[0.0; 3]; nodes];
        for (node, own) in choices.iter_rows().enumerate() {
            for (other, weight) in own.iter().map(|&(other, weight)| (other as usize, weight)) {
                let offset = [0, 1, 2].map(|axis| positions[other][axis] - positions[node][axis]);
                let squared: f32 = offset.iter().map(|value| value * value).sum();
                for axis in 0..3 {
                    let pull = weight / 2.0 / (1.0 + squared) * squared / (0.25 + squared);
                    plain[node][axis] += pull * offset[axis];
                    plain[other][axis] -= pull * offset[axis];
                }
            }
        }
        let affinities = Affinities::of_choices(&choices, &Unobserved).unwrap();
        let found = [0..7, 7..nodes].map(|part| affinities.pulls(&positions, part, 0.5)).concat();
        for (found, plain) in found.as_flattened().iter().zip(plain.as_flattened()) {
            assert!((found - plain).abs() < 1e-5, "{found} and {plain}");
        }
    }
}
