use numeric::{MatrixView, Observer, Result, Rows, Unobserved};

use crate::{Elm, ElmParams, HiddenLayer, Trainer};

impl Elm {
    /// Draws a hidden layer and fits the targets, which have a row for each input.
    pub fn fit(
        inputs: MatrixView<'_, f64>,
        targets: &dyn Rows,
        params: &ElmParams,
    ) -> Result<Self> {
        Self::fit_observed(inputs, targets, params, &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer, which is asked between blocks of rows.
    pub fn fit_observed(
        inputs: MatrixView<'_, f64>,
        targets: &dyn Rows,
        params: &ElmParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut trainer = Trainer::new(HiddenLayer::random(inputs, params)?, targets.columns());
        trainer.add(inputs, targets, observer)?;
        trainer.solve(params.ridge)
    }
}
