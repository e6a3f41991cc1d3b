//! The stage that takes rows to their principal components.

use numeric::{Matrix, Observer, Result, Rows, Selected, require};

use crate::selection::Selection;
use crate::{Atlas, AtlasParams, Reduction};

/// Rows on their principal components, with the choice of those that are learnt from.
#[derive(Debug)]
pub struct Projected<'a> {
    pub(crate) params: AtlasParams,
    pub(crate) earlier: Option<&'a Atlas>,
    pub(crate) selection: Selection,
    pub(crate) reduction: Reduction,
    pub(crate) coordinates: Matrix,
    /// The squared length of what the projection took from each row.
    pub(crate) residuals: Vec<f64>,
}

impl<'a> Projected<'a> {
    /// Fits the axes to one or more rows, without the `wild` ones, which are listed in rising order.
    ///
    /// An `earlier` atlas keeps its axes, and the next stage trains its gas on until that has had
    /// `params.steps` in all. On the same rows this equals one unbroken fit.
    pub fn new(
        data: &dyn Rows,
        wild: &[usize],
        params: &AtlasParams,
        earlier: Option<&'a Atlas>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        params.validate()?;
        let selection = Selection::new(data, wild, observer)?;
        let (clusters, rows) = (params.clusters.unwrap_or(1), data.rows());
        require(clusters <= rows, "clusters", format_args!("at most the {rows} rows"), clusters)?;
        let reduction = match earlier {
            Some(earlier) => earlier.reduction().clone(),
            None => {
                let chosen = Selected { data, rows: params.rows_for_axes(selection.sample()) };
                Reduction::fit(&chosen, params.metric, params.resolved_components(), observer)?
            }
        };
        let coordinates = reduction.transform(data, observer)?;
        let residuals = reduction.residuals(data, &coordinates, observer)?;
        Ok(Self { params: params.clone(), earlier, selection, reduction, coordinates, residuals })
    }
}
