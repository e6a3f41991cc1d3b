//! A column as an Arrow or Parquet file held it, so that it can be written with its type.

#[cfg(feature = "parquet")]
use std::{panic::AssertUnwindSafe, sync::Arc};

#[cfg(feature = "parquet")]
use arrow_array::{Array, ArrayRef, UInt64Array};

/// Empty for a column from any other file, and for plain text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Typed {
    /// Whether the cells are text, though they may look like numbers.
    pub(crate) is_text: bool,
    // Arrays never change, so a panic cannot leave one broken.
    #[cfg(feature = "parquet")]
    runs: Vec<Arc<AssertUnwindSafe<ArrayRef>>>,
}

/// The column's texts are compared, and say the same.
impl PartialEq for Typed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Typed {}

#[cfg(not(feature = "parquet"))]
impl Typed {
    pub(crate) fn select(&self, _: usize, _: &[Option<usize>]) -> Self {
        self.clone()
    }
}

#[cfg(feature = "parquet")]
impl Typed {
    /// Adds a copy of some rows. A slice would keep its whole batch in memory.
    pub(crate) fn push(&mut self, array: &dyn Array, rows: impl Iterator<Item = Option<usize>>) {
        let rows = UInt64Array::from_iter(rows.map(|row| row.map(|row| row as u64)));
        let copy = arrow_select::take::take(array, &rows, None);
        self.runs.extend(copy.map(|copy| Arc::new(AssertUnwindSafe(copy))));
    }

    /// The column, if all of its `rows` came with one type.
    pub(crate) fn whole(&self, rows: usize) -> Option<ArrayRef> {
        let runs = Vec::from_iter(self.runs.iter().map(|run| run.0.as_ref()));
        arrow_select::concat::concat(&runs).ok().filter(|whole| whole.len() == rows)
    }

    /// Some of the column's `count` rows.
    pub(crate) fn select(&self, count: usize, rows: &[Option<usize>]) -> Self {
        let mut selected = Self { runs: Vec::new(), ..*self };
        self.whole(count).inspect(|whole| selected.push(whole, rows.iter().copied()));
        selected
    }
}
