//! Genes that describe cells, though the cells are clustered on something else.

use std::sync::Arc;

use numeric::SparseMatrix;
use preprocess::{Depth, Form};

/// A row for each of the data set.
#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) names: Vec<String>,
    /// Logarithms of evened counts, unless it came scaled.
    pub(crate) matrix: SparseMatrix,
}

/// Whether these are names, and not only the columns' numbers.
pub(crate) fn are_named(names: &[String]) -> bool {
    !names.iter().all(|name| name.parse::<usize>().is_ok_and(|number| number <= names.len()))
}

impl Expression {
    pub(crate) fn of((names, mut matrix): (Vec<String>, SparseMatrix)) -> Option<Arc<Self>> {
        matrix.change_rows(|_, values| {
            values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0)
        });
        if matrix.values().iter().all(|&value| value >= 0.0) {
            let form = Form::of(&matrix);
            Depth::new(&mut matrix, form, 0);
        }
        are_named(&names).then(|| Arc::new(Self { names, matrix }))
    }
}
