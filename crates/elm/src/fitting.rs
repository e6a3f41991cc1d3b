use numeric::{MatrixView, Observer, Result, Rows, Unobserved, require};

use crate::{Elm, ElmParams, HiddenLayer, Trainer};

/// The outcome of [`Elm::fit_best`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// The machine with the least leave-one-out error.
    pub best: Elm,
    /// That error for each candidate, in the order given.
    pub errors: Vec<f64>,
}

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
        trainer.add_observed(inputs, targets, observer)?;
        trainer.solve(params.ridge)
    }

    /// Fits each count of neurons in `candidates`, and keeps the first with the least
    /// [`leave_one_out_error`](Self::leave_one_out_error).
    pub fn fit_best(
        inputs: MatrixView<'_, f64>,
        targets: &dyn Rows,
        params: &ElmParams,
        candidates: &[usize],
    ) -> Result<Selection> {
        require(!candidates.is_empty(), "candidates", "at least one count of neurons", "empty")?;
        let mut best = None;
        let mut errors = Vec::new();
        for &neurons in candidates {
            let elm = Self::fit(inputs, targets, &ElmParams { neurons, ..params.clone() })?;
            let error = elm.leave_one_out_error(inputs, targets)?;
            if errors.iter().all(|&other| error < other) {
                best = Some(elm);
            }
            errors.push(error);
        }
        Ok(Selection { best: best.expect("the first candidate leads at first"), errors })
    }
}
