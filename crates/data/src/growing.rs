//! Values while they are read.

use std::path::Path;

use numeric::Matrix;
use rayon::prelude::*;

use crate::memory::reserve;
use crate::{Result, Values};

/// Fewer values are not worth a second thread.
const SHARE: usize = 1 << 15;

/// Narrow until a value comes that `f32` cannot hold exactly.
pub(crate) enum Growing {
    Narrow(Vec<f32>),
    Wide(Vec<f64>),
}

impl Default for Growing {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

fn append<A: Copy + Sync, B: Send>(
    values: &mut Vec<B>,
    more: &[A],
    convert: impl Fn(A) -> B + Sync,
    path: &Path,
) -> Result<()> {
    reserve(values, more.len(), path)?;
    // The first write to a page of memory takes far longer than the copy, and threads can share that.
    match more.len() > SHARE {
        true => values.par_extend(more.par_iter().with_min_len(SHARE / 2).map(|&own| convert(own))),
        false => values.extend(more.iter().map(|&own| convert(own))),
    }
    Ok(())
}

impl Growing {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Narrow(values) => values.len(),
            Self::Wide(values) => values.len(),
        }
    }

    pub(crate) fn get(&self, index: usize) -> f64 {
        match self {
            Self::Narrow(values) => values[index].into(),
            Self::Wide(values) => values[index],
        }
    }

    pub(crate) fn extend_narrow(&mut self, more: &[f32], path: &Path) -> Result<()> {
        match self {
            Self::Narrow(values) => append(values, more, |value| value, path),
            Self::Wide(values) => append(values, more, f64::from, path),
        }
    }

    pub(crate) fn extend(&mut self, more: &[f64], path: &Path) -> Result<()> {
        let is_exact = |value: f64| (f64::from(value as f32) == value) | value.is_nan();
        match self {
            Self::Wide(values) => append(values, more, |value| value, path),
            Self::Narrow(values) if more.iter().fold(true, |all, &value| all & is_exact(value)) => {
                append(values, more, |value| value as f32, path)
            }
            Self::Narrow(values) => {
                let mut wide = Vec::new();
                append(&mut wide, values, f64::from, path)?;
                *self = Self::Wide(wide);
                self.extend(more, path)
            }
        }
    }

    /// `rows` must rise.
    pub(crate) fn keep_rows(&mut self, rows: &[usize], columns: usize) {
        fn keep<T: Copy>(values: &mut Vec<T>, rows: &[usize], columns: usize) {
            for (place, row) in rows.iter().enumerate() {
                values.copy_within(row * columns..(row + 1) * columns, place * columns);
            }
            values.truncate(rows.len() * columns);
        }
        match self {
            Self::Narrow(values) => keep(values, rows, columns),
            Self::Wide(values) => keep(values, rows, columns),
        }
    }

    /// Hands over the first so many rows, and starts anew.
    pub(crate) fn take(&mut self, rows: usize, columns: usize) -> Values {
        fn matrix<T: Copy>(mut values: Vec<T>, rows: usize, columns: usize) -> Matrix<T> {
            values.truncate(rows * columns);
            values.shrink_to_fit();
            Matrix::new(values, rows, columns).expect("each row is whole")
        }
        match std::mem::take(self) {
            Self::Narrow(values) => matrix(values, rows, columns).into(),
            Self::Wide(values) => matrix(values, rows, columns).into(),
        }
    }
}
