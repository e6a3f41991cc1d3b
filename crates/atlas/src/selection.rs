//! Which rows an atlas learns from: each distinct one once, and no wild one.

use cluster::{LEAST_GROUP, MAX_ROWS};
use neighbors::{Distinct, Index};
use numeric::{Matrix, Observer, Result, Rows, check_rows, require};

use crate::located::Located;

/// So many rows may join a sample for being rare, or for being wild in company.
const MAX_ADDED: usize = MAX_ROWS / 10;

/// All lists are of the data's rows, and in an order that depends on their values alone.
#[derive(Debug)]
pub(crate) struct Selection {
    distinct: Distinct,
    pub(crate) tame: Vec<usize>,
    wild: Vec<usize>,
}

impl Selection {
    pub(crate) fn new(data: &dyn Rows, wild: &[usize], observer: &dyn Observer) -> Result<Self> {
        check_rows(data, 1)?;
        let distinct = Distinct::of(data, observer)?;
        let (tame, wild): (Vec<_>, _) =
            distinct.rows.iter().partition(|row| wild.binary_search(row).is_err());
        require(!tame.is_empty(), "wild", "only some of the rows", "all")?;
        Ok(Self { distinct, tame, wild })
    }

    /// What the axes and the gas are fitted to.
    pub(crate) fn sample(&self) -> &[usize] {
        &self.tame[..self.tame.len().min(MAX_ROWS)]
    }

    pub(crate) fn distinct_rows(&self) -> impl Iterator<Item = usize> {
        self.distinct.rows.iter().copied()
    }

    pub(crate) fn copies(&self, row: usize) -> usize {
        self.distinct.copies[self.distinct.places[row]]
    }

    /// The first copy of a row.
    pub(crate) fn original(&self, row: usize) -> usize {
        self.distinct.rows[self.distinct.places[row]]
    }

    /// What is clustered: the sample, and the rows of groups that it would miss.
    pub(crate) fn for_clusters(
        &self,
        rows: &Located,
        observer: &dyn Observer,
    ) -> Result<Vec<usize>> {
        Ok([self.sample(), &self.rare(rows), &self.wild_in_company(rows, observer)?].concat())
    }

    /// Rows outside the sample that lie far from every unit, or at one that the sample hardly reaches.
    fn rare(&self, rows: &Located) -> Vec<usize> {
        let (sample, others) = self.tame.split_at(self.sample().len());
        if others.is_empty() {
            return Vec::new();
        }
        let units = rows.nearest.iter().map(|found| found.winner + 1).max().unwrap_or(0);
        let own = |&row: &usize| (rows.nearest[row].winner, rows.nearest[row].winner_distance);
        let limits = crate::rarity::limits(units, sample.iter().map(own));
        let is_rare =
            |&row: &usize| rows.nearest[row].winner_distance > limits[rows.nearest[row].winner];
        others.iter().copied().filter(is_rare).take(MAX_ADDED).collect()
    }

    /// Wild rows with enough others close by to make a group, as a code for "missing" gives them.
    fn wild_in_company(&self, rows: &Located, observer: &dyn Observer) -> Result<Vec<usize>> {
        let wild = &self.wild[..self.wild.len().min(MAX_ADDED)];
        if wild.is_empty() {
            return Ok(Vec::new());
        }
        let points = rows.points(wild);
        let center = Matrix::zeros(1, points.columns());
        let index = Index::around(points, center, observer)?;
        let found = index.search(index.rows().view(), LEAST_GROUP.min(wild.len()), observer)?;
        let has_company = |&(own, &row): &(usize, &usize)| {
            let close =
                found.row(own).iter().filter(|near| near.squared.sqrt() < rows.beyond[row] / 10.0);
            close.map(|near| self.copies(wild[near.row as usize])).sum::<usize>() >= LEAST_GROUP
        };
        Ok(wild.iter().enumerate().filter(has_company).map(|(_, &row)| row).collect())
    }
}
