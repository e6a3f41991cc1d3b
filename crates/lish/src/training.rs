//! The training loop for histograms, compiled here once and not in each crate that calls it.

use gng_core::Gas;
use numeric::{Observer, Result, Rows};

use crate::Histogram;

/// [`Gas::train_observed`].
#[inline(never)]
pub fn train(
    gas: &mut Gas<Histogram>,
    data: &dyn Rows,
    steps: u64,
    observer: &dyn Observer,
) -> Result<()> {
    gas.train_observed(data, steps, observer)
}

/// [`Gas::learn`] for each row in order. No row is learnt if one is refused.
#[inline(never)]
pub fn learn(gas: &mut Gas<Histogram>, data: &dyn Rows, observer: &dyn Observer) -> Result<()> {
    gas.prototypes().check(data, 0)?;
    let mut values = vec![0.0; data.columns()];
    (0..data.rows()).try_for_each(|row| {
        observer.progress(row as f64 / data.rows() as f64);
        observer.check()?;
        data.read_row(row, &mut values);
        gas.learn(&values)
    })
}
