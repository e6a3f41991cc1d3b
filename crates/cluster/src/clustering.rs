use numeric::{
    Adjacency, Error, Observer, Prototypes, Result, Rows, Unobserved, check_length, require,
};

use crate::hierarchy::{self, Merge};
use crate::partition::renumbered;
use crate::{communities, joining};

/// A hierarchy over the units of a graph, and the level of it that the data supports.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    merges: Vec<Merge>,
    natural_count: usize,
}

impl Clustering {
    /// Clusters `prototypes`, which are joined by `graph`, on the evidence of the rows in `data`.
    ///
    /// Dips are sought along straight lines, whatever the prototypes' metric.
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
        let communities = communities::find(graph, seed, observer)?;
        let clusters = joining::join(prototypes, graph, &communities, data, seed, observer)?;
        let natural_count = clusters.iter().max().ok_or(Error::NoColumns)? + 1;
        Ok(Self {
            merges: hierarchy::build(prototypes, graph, [&communities, &clusters], observer)?,
            natural_count,
        })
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

    /// The number of groups that dips in density keep apart.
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
        let mut tops: Vec<usize> = (0..2 * units - count).collect();
        for (index, merge) in self.merges[..units - count].iter().enumerate().rev() {
            merge.children.iter().for_each(|&child| tops[child] = tops[units + index]);
        }
        Ok(renumbered(&tops[..units]))
    }
}
