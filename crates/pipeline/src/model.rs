use std::path::PathBuf;

use atlas::{Atlas, Landmarks};
use data::Preprocessing;
use elmvis::Locator;
use numeric::Matrix;

use crate::schema::Schema;

/// All that a fit has learnt: how to prepare rows, and their clusters and places.
#[derive(Clone, Debug)]
pub struct Model {
    /// Where it was loaded from.
    pub(crate) path: Option<PathBuf>,
    pub(crate) schema: Schema,
    pub(crate) preprocessing: Preprocessing,
    pub(crate) fitted: Fitted,
}

/// What was fitted, which also tells how a new row gets its place.
#[derive(Clone, Debug)]
pub(crate) enum Fitted {
    Atlas(Box<Atlas>, Option<Box<Landmarks>>),
    Elmvis { locator: Locator, positions: Matrix<f64> },
}

impl Model {
    /// The names of the columns that it was fitted on.
    pub fn columns(&self) -> &[String] {
        &self.schema.columns
    }

    /// The gas and its clusters; `None` under [`Method::Elmvis`](crate::Method::Elmvis). It knows
    /// only prepared rows, so give rows to [`apply`](Self::apply) and not to it.
    pub fn atlas(&self) -> Option<&Atlas> {
        match &self.fitted {
            Fitted::Atlas(atlas, _) => Some(atlas),
            Fitted::Elmvis { .. } => None,
        }
    }
}
