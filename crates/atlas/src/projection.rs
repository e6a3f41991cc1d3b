//! From rows to the space of the units.

use numeric::{Observer, Result, Rows};

use crate::{Atlas, Projected};

impl Atlas {
    #[doc(hidden)]
    pub fn project(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Projected> {
        let scores = self.reduction.transform_observed(data, observer)?;
        let residuals = self.reduction.residuals(data, &scores, observer)?;
        let units = self.graph.prototypes();
        let nearest = units.nearest_observed(&scores, observer)?;
        Projected::new(scores, residuals, (units, nearest), self.reach, observer)
    }
}
