//! A hierarchy over the units of a prototype graph.

use neighbors::{Distinct, Index};
use numeric::indices::{count, members};
use numeric::{
    Adjacency, Matrix, Metric, Observer, Prototypes, Result, Rows, Selected, Unobserved,
    check_length, require,
};

use crate::communities::{by_consensus, common_parts};
use crate::graph::Graph;
use crate::hierarchy::{self, Hierarchy, Merge};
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
        Self::fit_observed(prototypes, graph, data, seed, &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer.
    pub fn fit_observed(
        prototypes: &Prototypes,
        graph: &Adjacency,
        data: &dyn Rows,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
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
        let groups =
            Tree::grow(index.rows(), &found, &distinct.copies[..used], Trust::All, seed, observer)?
                .groups;
        let most_common = |near: &[neighbors::Neighbor]| {
            let votes = members(count(&groups), near.iter().map(|near| groups[near.row as usize]));
            (0..votes.len()).max_by_key(|&group| votes[group].len()).unwrap_or_default()
        };
        let around_units = index.search(units.view(), found.columns(), observer)?;
        let clusters = Vec::from_iter(around_units.iter_rows().map(most_common));
        Self::around(&units, graph, &clusters, &clusters, seed, observer)
    }

    /// A hierarchy with two given levels, of which one is nested in the other. Under those it has
    /// the graph's communities.
    #[doc(hidden)]
    pub fn around(
        units: &Matrix,
        graph: &Adjacency,
        natural: &[usize],
        other: &[usize],
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (graph, fine) = (Graph::of_adjacency(graph), common_parts(natural, other));
        let [natural, other] = [natural, other].map(|groups| common_parts(groups, groups));
        let communities = by_consensus(&graph.within(&fine), 1.0, seed, observer)?;
        let stages = [
            &communities[..],
            &fine,
            if count(&natural) < count(&other) { &natural } else { &other },
        ];
        let hierarchy =
            Hierarchy::new(&graph, units, &Vec::from_iter(0..units.rows()), &stages, observer)?;
        Ok(Self { merges: hierarchy.merges, natural_count: count(&natural) })
    }

    /// Puts together again what [`merges`](Self::merges), as children and strength, and
    /// [`natural_count`](Self::natural_count) gave.
    pub fn from_merges(
        merges: impl IntoIterator<Item = ([usize; 2], f64)>,
        natural_count: usize,
    ) -> Result<Self> {
        let merges = Vec::from_iter(
            merges.into_iter().map(|(children, strength)| Merge { children, strength }),
        );
        let units = merges.len() + 1;
        let mut merged = vec![false; 2 * units];
        let is_tree = merges.iter().zip(units..).all(|(merge, node)| {
            merge
                .children
                .iter()
                .all(|&child| child < node && !std::mem::replace(&mut merged[child], true))
        });
        require(is_tree, "merges", "a tree over the units", "not")?;
        require(
            (1..=units).contains(&natural_count),
            "natural_count",
            format_args!("from 1 to {units}"),
            natural_count,
        )?;
        Ok(Self { merges, natural_count })
    }

    /// The number of groups that stand apart.
    pub fn natural_count(&self) -> usize {
        self.natural_count
    }

    /// The hierarchy, as one merge fewer than there are units.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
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
