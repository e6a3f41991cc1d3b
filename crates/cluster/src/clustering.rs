//! A hierarchy over the units of a prototype graph.

use neighbors::{Distinct, Index};
use numeric::indices::{count, members, renumbered};
use numeric::{
    Adjacency, Metric, Prototypes, Result, Rows, Selected, Unobserved, check_length, require,
};

use crate::communities::by_consensus;
use crate::graph::Graph;
use crate::hierarchy::{self, Merge, agglomerate};
use crate::{MAX_ROWS, Tree, Trust, neighbor_count};

/// A hierarchy over the units of a graph, and the level of it that the data supports.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    merges: Vec<Merge>,
    natural_count: usize,
}

impl Clustering {
    /// Clusters `prototypes`, which are joined by `graph`, on the evidence of the rows in `data`.
    ///
    /// The rows are clustered, and each unit goes with most of the rows that are nearest to it.
    /// Their distances are straight lines, whatever the prototypes' metric.
    pub fn fit(
        prototypes: &Prototypes,
        graph: &Adjacency,
        data: &dyn Rows,
        seed: u64,
    ) -> Result<Self> {
        let observer = &Unobserved;
        check_length("nodes in the graph", prototypes.count(), graph.nodes())?;
        prototypes.check(data, 1)?;
        let distinct = Distinct::of(data, observer)?;
        let used = distinct.rows.len().min(MAX_ROWS);
        let mut rows = Selected { data, rows: &distinct.rows[..used] }.to_matrix();
        if prototypes.metric() == Metric::Cosine {
            rows.values_mut().chunks_mut(data.columns()).for_each(numeric::normalize);
        }
        let units = prototypes.to_matrix();
        let index = Index::around(rows, units.clone(), observer)?;
        let found = index.search(index.rows().view(), neighbor_count(used) + 1, observer)?;
        let tree =
            Tree::grow(index.rows(), &found, &distinct.copies[..used], Trust::All, seed, observer)?;
        let groups = tree.groups();
        let most_common = |near: &[neighbors::Neighbor]| {
            let votes = members(count(&groups), near.iter().map(|near| groups[near.row as usize]));
            (0..votes.len()).max_by_key(|&group| votes[group].len()).unwrap_or_default()
        };
        let around_units = index.search(units.view(), found.columns(), observer)?;
        let clusters = Vec::from_iter(around_units.iter_rows().map(most_common));
        let (graph, natural) = (Graph::of_adjacency(graph), renumbered(clusters));
        let communities = by_consensus(&graph.within(&natural), 1.0, seed, observer)?;
        let each = Vec::from_iter(0..units.rows());
        let merges = agglomerate(
            &graph,
            &units,
            &each,
            &[&communities, &natural],
            tree.near.dimension,
            observer,
        )?;
        Ok(Self { merges, natural_count: count(&natural) })
    }

    /// The number of clusters in the best cut.
    pub fn natural_count(&self) -> usize {
        self.natural_count
    }

    /// Each unit's cluster when there are `count` of them, numbered by their first units.
    pub fn cut(&self, count: usize) -> Result<Vec<usize>> {
        let units = self.merges.len() + 1;
        require(
            (1..=units).contains(&count),
            "clusters",
            format_args!("from 1 to the {units} units"),
            count,
        )?;
        Ok(hierarchy::cut(&self.merges, count))
    }
}
