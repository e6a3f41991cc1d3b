use faer::Mat;
use numeric::{Error, MatrixView, Observer, Result, Rows, check_length, check_rows, check_width};

use crate::dense::{BLOCK, widen};
use crate::params::check_ridge;
use crate::{Elm, HiddenLayer, dense};

/// Singular values under this share of the largest are noise, and are dropped.
const NEGLIGIBLE: f64 = 1e-9;

/// Least squares over blocks of rows, in memory that does not grow with their number.
///
/// It keeps R and Qᵀ·T of a QR decomposition of H. The normal equations would square H's
/// condition number, which is already large.
#[derive(Clone, Debug)]
pub struct Trainer {
    hidden: HiddenLayer,
    triangle: Mat<f64>,
    projected: Mat<f64>,
}

impl Trainer {
    /// Starts with no rows, for targets of `outputs` columns.
    pub fn new(hidden: HiddenLayer, outputs: usize) -> Self {
        Self {
            triangle: Mat::zeros(0, hidden.neurons()),
            projected: Mat::zeros(0, outputs),
            hidden,
        }
    }

    /// Takes in more rows. Refused rows leave the trainer as it was.
    pub fn add(
        &mut self,
        inputs: MatrixView<'_, f64>,
        targets: &dyn Rows,
        observer: &dyn Observer,
    ) -> Result<()> {
        self.hidden.check(inputs)?;
        check_width(self.projected.ncols(), targets.columns())?;
        check_length("target rows", inputs.rows(), targets.rows())?;
        check_rows(targets, 0)?;
        let step = BLOCK.max(2 * self.hidden.neurons());
        for start in (0..inputs.rows()).step_by(step) {
            observer.progress(start as f64 / inputs.rows() as f64);
            observer.check()?;
            let block = start..inputs.rows().min(start + step);
            let (outputs, kept) =
                (self.hidden.apply(inputs.slice_rows(block.clone())), self.triangle.nrows());
            let stacked = Mat::from_fn(kept + block.len(), outputs.columns(), |row, column| {
                match row.checked_sub(kept) {
                    Some(row) => outputs.row(row)[column],
                    None => self.triangle[(row, column)],
                }
            });
            let qr = stacked.qr();
            let basis = qr.compute_thin_Q();
            let (old, new) = basis.split_at_row(kept);
            self.projected = old.transpose() * &self.projected
                + new.transpose() * dense::borrow(widen(targets, block).view());
            self.triangle = qr.thin_R().to_owned();
        }
        Ok(())
    }

    /// The machine that fits the rows so far best, with a penalty of `ridge` on its squared
    /// weights. Where several fit equally well, it is the one with the least weights.
    pub fn solve(&self, ridge: f64) -> Result<Elm> {
        check_ridge(ridge)?;
        if self.triangle.nrows() == 0 {
            return Err(Error::TooFewRows { needed: 1, found: 0 });
        }
        let failed = |_| {
            Error::InvalidState(
                "the singular values of the hidden layer did not converge".to_owned(),
            )
        };
        let svd = self.triangle.thin_svd().map_err(failed)?;
        let values: Vec<f64> = svd.S().column_vector().iter().copied().collect();
        let rank = values.iter().take_while(|&&value| value > NEGLIGIBLE * values[0]).count();
        let damped = |index: usize| (values[index] * values[index] + ridge).sqrt();
        let whitening = Mat::from_fn(self.hidden.neurons(), rank, |neuron, index| {
            svd.V()[(neuron, index)] / damped(index)
        });
        let rotation = Mat::from_fn(rank, values.len(), |index, row| {
            svd.U()[(row, index)] * values[index] / damped(index)
        });
        let weights = &whitening * (rotation * &self.projected);
        Ok(Elm {
            hidden: self.hidden.clone(),
            weights: dense::own(&weights),
            whitening: dense::own(&whitening),
        })
    }
}
