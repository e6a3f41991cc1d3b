use fearless_simd::dispatch;

use crate::checks::check_values;
use crate::lanes::{self, Lanes};
use crate::{Metric, Result, Rows, check_width, machine};

/// A reusable buffer that holds one input in the form that [`Prototypes`](crate::Prototypes) searches with.
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) lanes: Vec<Lanes>,
    pub(crate) columns: usize,
    metric: Metric,
}

impl Query {
    pub(crate) fn new(columns: usize, metric: Metric) -> Self {
        Self { lanes: Lanes::zeros(columns), columns, metric }
    }

    /// Takes an input, after checking its width and values.
    pub fn set(&mut self, input: &[f32]) -> Result<()> {
        check_width(self.columns, input.len())?;
        check_values(0, input)?;
        self.fill(|values| values.copy_from_slice(input));
        Ok(())
    }

    pub(crate) fn read(&mut self, data: &dyn Rows, row: usize) {
        self.fill(|values| data.read_row(row, values));
    }

    fn fill(&mut self, write: impl FnOnce(&mut [f32])) {
        write(&mut bytemuck::cast_slice_mut(&mut self.lanes)[..self.columns]);
        if self.metric == Metric::Cosine {
            dispatch!(machine::level(), simd => {
                let squared_length = lanes::squared_length(simd, &self.lanes);
                lanes::normalize(simd, &mut self.lanes, squared_length)
            });
        }
    }
}

impl Metric {
    /// The distance between two rows, exactly as [`Prototypes`](crate::Prototypes) measures it.
    pub fn distance(self, a: &[f32], b: &[f32]) -> Result<f32> {
        self.validate()?;
        let [mut first, mut second] = [(); 2].map(|()| Query::new(a.len(), self));
        first.set(a)?;
        second.set(b)?;
        Ok(dispatch!(machine::level(), simd => self.measure(simd, &first.lanes, &second.lanes)))
    }
}
