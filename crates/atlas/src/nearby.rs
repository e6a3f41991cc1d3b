//! The stage that trains the gas and, led by it, finds each row's nearest among the chosen rows.

use std::sync::Arc;

use lish::{Gas, Histogram, HistogramGraph};
use neighbors::{Graph, Index, Neighbor};
use numeric::{Matrix, Observer, Prototypes, Result, Rows, parallel, require};

use crate::layout_plan::{LayoutPlan, Purpose};
use crate::located::{Located, reach};
use crate::network::{Network, embed_units, renumber_nearest};
use crate::placing::{GUIDES, guides};
use crate::selection::Selection;
use crate::{Atlas, Projected};

/// A unit with fewer rows is dropped. It sits in a gap, or on outliers that it would hide.
const MIN_ROWS_PER_UNIT: usize = 3;
/// The nearest are those among all rows if at most one row in so many was not chosen.
const FEW_LEFT_OUT: usize = 100;

/// Each row's nearest rows, which the clusters and every layout rest on. A clone shares them.
#[derive(Clone, Debug)]
pub struct Neighbors {
    pub(crate) network: Arc<Network>,
    pub(crate) rows: Arc<Located>,
    pub(crate) nearby: Arc<Nearby>,
}

impl Neighbors {
    /// Trains the gas and searches. The `purpose` tells how many neighbours a layout will want, and
    /// changes no cluster.
    pub fn new(rows: Projected<'_>, purpose: Purpose<'_>, observer: &dyn Observer) -> Result<Self> {
        let gas = trained(&rows, observer)?;
        let Projected { params, selection, reduction, coordinates, residuals, .. } = rows;
        let mut nearest = gas.prototypes().nearest_observed(&coordinates, observer)?;
        let loads = Vec::from_iter(selection.sample().iter().map(|&row| nearest[row]));
        let graph = HistogramGraph::from_gas(&gas).pruned(&loads, MIN_ROWS_PER_UNIT)?;
        let (units, params) = (graph.prototypes(), params.resolved_by(&gas));
        renumber_nearest(&mut nearest, [gas.prototypes(), units], &coordinates, observer)?;
        let reach = reach(&coordinates, &residuals, &selection.tame, observer)?;
        let rows = Located::new(coordinates, residuals, (units, nearest), reach, observer)?;

        let count = LayoutPlan::new(params.quality, purpose, &rows).candidates;
        let (unit_positions, nearby) = parallel::both(
            || embed_units(&graph, &params, 2, observer),
            || Nearby::find(&rows, &selection, units, count, observer),
        );
        let unit_positions = unit_positions?;
        let network = Network { params, reduction, reach, gas, graph, unit_positions };
        Ok(Self { network: network.into(), rows: rows.into(), nearby: nearby?.into() })
    }

    /// The graph of all rows; `None` if they were so many that the search met only a sample.
    pub fn graph(&self) -> Option<Graph> {
        let Nearby { chosen, others, slots, found, guides, .. } = &*self.nearby;
        let width = if others.is_empty() { found.columns() } else { guides.columns() };
        (others.len() <= chosen.len() / FEW_LEFT_OUT + GUIDES).then(|| {
            let nearest = (0..chosen.len() + others.len()).map(|slot| self.nearby.in_slot(slot).1);
            Graph::new(slots.clone(), nearest, width)
        })
    }
}

impl Atlas {
    /// The neighbours of any rows among one another, found through this atlas's gas as it is.
    pub fn neighbors(
        &self,
        data: &dyn Rows,
        purpose: Purpose<'_>,
        observer: &dyn Observer,
    ) -> Result<Neighbors> {
        let (rows, params) = (self.network.locate(data, observer)?, self.params());
        let wild = preprocess::wild_rows(data, params.metric, observer)?;
        let selection = Selection::new(data, &wild, observer)?;
        let count = LayoutPlan::new(params.quality, purpose, &rows).candidates;
        let nearby = Nearby::find(&rows, &selection, self.graph().prototypes(), count, observer)?;
        Ok(Neighbors { network: self.network.clone(), rows: rows.into(), nearby: nearby.into() })
    }
}

fn trained(rows: &Projected<'_>, observer: &dyn Observer) -> Result<Gas<Histogram>> {
    let Projected { params, selection, .. } = rows;
    let sample = rows.coordinates.select_rows(selection.sample());
    let mut gas = match rows.earlier {
        Some(earlier) => earlier.network.gas.clone(),
        None => Gas::from_data(params.gas(selection.tame.len()), &sample, Histogram::default())?,
    };
    let (done, total) = (gas.steps(), params.steps.unwrap_or(u64::MAX));
    require(total >= done, "steps", format_args!("at least the {done} that are done"), total)?;
    let steps = params.resolved_steps(gas.params()).saturating_sub(done);
    lish::train(&mut gas, &sample, steps, observer)?;
    Ok(gas)
}

#[derive(Debug)]
pub(crate) struct Nearby {
    /// The rows of the index, in its order, and how often each occurs.
    pub(crate) chosen: Vec<usize>,
    pub(crate) copies: Vec<usize>,
    pub(crate) index: Arc<Index>,
    /// For each chosen row, beginning with itself.
    pub(crate) found: Matrix<Neighbor>,
    /// The other distinct rows, and the nearest of each.
    pub(crate) others: Vec<usize>,
    pub(crate) guides: Matrix<Neighbor>,
    /// Where each row, or its first copy, is among the chosen ones and then the others.
    pub(crate) slots: Vec<usize>,
}

impl Nearby {
    /// Each chosen row gets `count` others, if there are so many.
    fn find(
        rows: &Located,
        selection: &Selection,
        units: &Prototypes,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let chosen = selection.for_clusters(rows, observer)?;
        let points = rows.points(&chosen);
        let centers = Matrix::from_fn(units.count(), points.columns(), |unit, axis| {
            units.row(unit).get(axis).copied().unwrap_or(0.0)
        });
        let index = Arc::new(Index::around(points, centers, observer)?);
        let found = index.search_own(chosen.len().min(count + 1), observer)?;
        let mut slots = vec![usize::MAX; rows.rows()];
        (0..).zip(&chosen).for_each(|(slot, &row)| slots[row] = slot);
        let others =
            rows.by_unit(selection.distinct_rows().filter(|&row| slots[row] == usize::MAX));
        observer.check()?;
        (chosen.len()..).zip(&others).for_each(|(slot, &row)| slots[row] = slot);
        (0..rows.rows()).for_each(|row| slots[row] = slots[selection.original(row)]);
        let guides = guides(&index, rows, &others, GUIDES, observer)?;
        let copies = chosen.iter().map(|&row| selection.copies(row)).collect();
        Ok(Self { chosen, copies, index, found, others, guides, slots })
    }

    /// The row in a slot, and its nearest.
    pub(crate) fn in_slot(&self, slot: usize) -> (usize, &[Neighbor]) {
        match slot.checked_sub(self.chosen.len()) {
            None => (self.chosen[slot], self.found.row(slot)),
            Some(other) => (self.others[other], self.guides.row(other)),
        }
    }
}
