//! What marks an input as one of cells.

use std::collections::HashMap;

use numeric::SparseMatrix;

/// The genes of some cells.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Genes {
    /// Their names and expression, where the values are something else, such as principal components.
    /// Without it, the values' own columns are the genes.
    pub beside: Option<(Vec<String>, SparseMatrix)>,
    /// The symbols of those that are named by an identifier.
    pub symbols: HashMap<String, String>,
}

impl Genes {
    /// An AnnData with fewer columns holds other measurements than genes.
    pub const MANY: usize = 50;
}
