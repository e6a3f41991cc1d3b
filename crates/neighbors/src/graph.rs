//! The outcome of a search, kept for all who need the rows' neighbours later.

use numeric::indices::{inverse, members};
use numeric::{Matrix, Observer, Result, Rows};

use crate::{Neighbor, rank_by_all_columns};

/// A node keeps no more of its nearest than this.
const WIDTH: usize = 32;
/// The lists of so many of them are candidates too, where all columns choose.
const ASKED: usize = 4;
const PATCH: usize = 512;

/// Each row's nearest rows, as a search has found them. The copies of a row may share a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    /// Of each row.
    nodes: Vec<usize>,
    /// For each node, nearest first.
    nearest: Matrix<u32>,
}

impl Graph {
    /// From each row's node, and a list of `width` or more near nodes for each node.
    pub fn new<'a>(
        nodes: Vec<usize>,
        lists: impl Iterator<Item = &'a [Neighbor]>,
        width: usize,
    ) -> Self {
        let width = width.min(WIDTH);
        let all = Vec::from_iter(lists.flat_map(|list| list[..width].iter().map(|near| near.row)));
        let count = all.len() / width;
        Self { nodes, nearest: Matrix::new(all, count, width).expect("the lists are equally long") }
    }

    /// The graph of other rows, each of which is a copy of one of these.
    pub fn with_copies(self, originals: &[usize]) -> Self {
        Self { nodes: originals.iter().map(|&row| self.nodes[row]).collect(), ..self }
    }

    /// For each row, `count` others, nearest first. `count` is less than the number of rows.
    ///
    /// If the search saw only a projection, give the `whole` rows. All their columns then choose among
    /// a row's neighbours and some of theirs.
    pub fn nearest_rows(
        &self,
        whole: Option<&dyn Rows>,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<Matrix<usize>> {
        if count == 0 {
            return Ok(Matrix::zeros(self.nodes.len(), 0));
        }
        let copies = members(self.nearest.rows(), self.nodes.iter().copied());
        let firsts = Vec::from_iter(copies.iter().map(|own| own[0]));
        let list = |node: usize| self.nearest.row(node).iter().map(|&near| near as usize);
        let order = whole.map(|_| {
            Vec::from_iter(self.tour().into_iter().flat_map(|node| &copies[node]).copied())
        });
        let found = observer.fill_rows((self.nodes.len(), count), 256, |block, out| {
            let rows = Vec::from_iter(
                block.map(|place| order.as_ref().map_or(place, |order| order[place])),
            );
            let candidates = |&row: &usize| {
                let own = self.nodes[row];
                let asked = list(own).skip(1).take(if whole.is_some() { ASKED } else { 0 });
                let mut near = Vec::with_capacity(self.nearest.columns() * (1 + asked.len()));
                for node in [own].into_iter().chain(asked) {
                    near.extend(list(node).map(|node| Neighbor { squared: 0.0, row: node as u32 }));
                }
                near.retain(|near| near.row as usize != own);
                near
            };
            let mut lists = Vec::from_iter(rows.iter().map(candidates));
            if let Some(whole) = whole {
                rank_by_all_columns(whole, &rows, &mut lists, |node| firsts[node]);
            }
            for ((&row, near), out) in rows.iter().zip(&lists).zip(out.chunks_mut(count)) {
                let own = self.nodes[row];
                let nodes = [own].into_iter().chain(near.iter().map(|near| near.row as usize));
                // Very few distinct rows can leave a list short.
                let rest = (0..copies.len()).filter(|&node| nodes.clone().all(|own| own != node));
                let rows = nodes.clone().chain(rest).flat_map(|node| &copies[node]);
                out.iter_mut()
                    .zip(rows.filter(|&&other| other != row))
                    .for_each(|(out, &other)| *out = other);
            }
        })?;
        Ok(match order {
            Some(order) => found.select_rows(&inverse(&order)),
            None => found,
        })
    }

    /// All nodes in patches of near ones, whose rows then stay in the cache.
    fn tour(&self) -> Vec<usize> {
        let (mut order, mut is_met) = (Vec::new(), vec![false; self.nearest.rows()]);
        for start in 0..is_met.len() {
            let (first, mut next) = (order.len(), order.len());
            order.extend((!std::mem::replace(&mut is_met[start], true)).then_some(start));
            while next < order.len() && order.len() < first + PATCH {
                let near = self.nearest.row(order[next]).iter().map(|&near| near as usize);
                order.extend(near.filter(|&near| !std::mem::replace(&mut is_met[near], true)));
                next += 1;
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Rng, Selected, Unobserved};

    use super::*;
    use crate::{Distinct, Index, nearest_rows, squared_distances};

    /// As a fit finds it: among the distinct rows, on their first `columns`.
    fn graph(data: &Matrix, columns: usize, width: usize) -> Graph {
        let Distinct { rows, places, .. } = Distinct::of(data, &Unobserved).unwrap();
        let projected = Matrix::from_fn(rows.len(), columns, |own, at| data.row(rows[own])[at]);
        let found = Index::flat(projected).search_own(width, &Unobserved).unwrap();
        Graph::new(places, found.iter_rows(), width)
    }

    /// The share of the found rows that lie no farther than the true last one.
    fn recall(data: &Matrix, found: &Matrix<usize>) -> f64 {
        let all = Vec::from_iter(0..data.rows());
        let truth = nearest_rows(data, &all, found.columns()).unwrap();
        let hits = |&row: &usize| {
            let mut own = found.row(row).to_vec();
            own.sort_unstable();
            assert!(own.is_sorted_by(|a, b| a < b) && !own.contains(&row), "row {row}: {own:?}");
            let reach = *squared_distances(data, row, truth.row(row)).last().unwrap();
            squared_distances(data, row, &own).iter().filter(|&&gap| gap <= reach).count()
        };
        all.iter().map(hits).sum::<usize>() as f64 / found.values().len() as f64
    }

    #[test]
    fn copies_are_each_others_nearest_and_count_one_by_one() {
        let mut rng = Rng::new(1);
        let distinct = Matrix::from_fn(200, 3, |_, _| rng.normal() as f32);
        let rows = Vec::from_iter((0..200).chain([7; 30]).chain(0..50));
        let data = Selected { data: &distinct, rows: &rows }.to_matrix();
        for whole in [None, Some(&data as &dyn Rows)] {
            let found = graph(&data, 3, 13).nearest_rows(whole, 12, &Unobserved).unwrap();
            assert_eq!(recall(&data, &found), 1.0);
        }
        // Lists that are too short are filled with other rows.
        assert!(
            recall(&data, &graph(&data, 3, 2).nearest_rows(None, 12, &Unobserved).unwrap()) < 0.5
        );
    }

    #[test]
    fn all_columns_mend_what_a_projection_has_lost() {
        let mut rng = Rng::new(1);
        let data = Matrix::from_fn(1500, 12, |_, at| rng.normal() as f32 * [1.0, 0.4][at / 6]);
        let graph = graph(&data, 6, 16);
        let [plain, mended] = [None, Some(&data as &dyn Rows)]
            .map(|whole| recall(&data, &graph.nearest_rows(whole, 12, &Unobserved).unwrap()));
        assert!(mended > plain + 0.2 && mended > 0.8, "{plain} and {mended}");
    }
}
