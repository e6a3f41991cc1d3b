use numeric::kernels::{squared_distance, squared_length, vectorized};
use numeric::{
    Matrix, Metric, Observer, Pca, Result, Rows, UnitRows, check_rows, check_width, parallel,
};

/// No reduced value is larger, so that a new row far from the fitted ones is still within range.
pub(crate) const LIMIT: f32 = 1e14;

/// Takes rows to centred coordinates of moderate width and size.
///
/// Rows are scaled to length 1 under the cosine metric (a row of zeros stays zero), centred,
/// projected onto principal components if they are wide, and divided by one overall
/// [`unit`](Self::unit). Distances between coordinates are Euclidean.
#[derive(Clone, Debug, PartialEq)]
pub struct Reduction {
    pub(crate) metric: Metric,
    pub(crate) mean: Vec<f64>,
    pub(crate) pca: Option<Pca>,
    pub(crate) unit: f64,
}

impl Reduction {
    /// Projects onto `components` axes, unless that is 0 or no fewer than there are columns.
    pub fn fit(
        data: &dyn Rows,
        metric: Metric,
        components: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        check_rows(data, 1)?;
        with_metric(data, metric, |data| {
            let pca = (1..data.columns())
                .contains(&components)
                .then(|| Pca::fit_observed(data, components, observer))
                .transpose()?;
            let mean = pca.as_ref().map_or_else(
                || parallel::column_means(data),
                |pca| pca.mean().iter().map(|&mean| mean.into()).collect(),
            );
            let own = Self { metric, mean, pca, unit: 1.0 };
            let radii = own.squared_radii(data, observer)?;
            let spread = (radii.iter().sum::<f64>() / data.rows() as f64).sqrt();
            Ok(Self { unit: if spread > 0.0 { spread } else { 1.0 }, ..own })
        })
    }

    fn squared_radii(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Vec<f64>> {
        let mean = &self.mean;
        if !self.pca.as_ref().is_some_and(Pca::is_by_entries) {
            return observer.map_rows(data, |row| {
                vectorized(
                    #[inline(always)]
                    || squared_distance(mean, row),
                )
            });
        }
        let of_zeros: f64 = mean.iter().map(|mean| mean * mean).sum();
        Ok(parallel::map_entries(data, |columns, values| {
            let term = |(&column, &value): (&u32, &f32)| {
                f64::from(value) * (f64::from(value) - 2.0 * mean[column as usize])
            };
            (of_zeros + columns.iter().zip(values).map(term).sum::<f64>()).max(0.0)
        }))
    }

    /// The length in the data that is 1 in the coordinates: the fitted rows' root-mean-square radius.
    pub fn unit(&self) -> f64 {
        self.unit
    }

    /// The coordinates. A row gets the same bits alone as in a batch.
    pub fn transform(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Matrix> {
        check_width(self.mean.len(), data.columns())?;
        // A projection checks the rows itself.
        if self.pca.is_none() {
            check_rows(data, 0)?;
        }
        let scaled = |value: f64| ((value / self.unit) as f32).clamp(-LIMIT, LIMIT);
        with_metric(data, self.metric, |data| match &self.pca {
            Some(pca) => {
                let mut coordinates = pca.transform_observed(data, observer)?;
                coordinates
                    .values_mut()
                    .iter_mut()
                    .for_each(|value| *value = scaled((*value).into()));
                Ok(coordinates)
            }
            None => observer.fill_rows((data.rows(), data.columns()), 1024, |block, out| {
                for (row, out) in block.zip(out.chunks_mut(data.columns())) {
                    data.read_row(row, out);
                    out.iter_mut()
                        .zip(&self.mean)
                        .for_each(|(value, mean)| *value = scaled(f64::from(*value) - mean));
                }
            }),
        })
    }

    /// The squared length of what the projection took from each row, in the coordinates' units.
    pub(crate) fn residuals(
        &self,
        data: &dyn Rows,
        coordinates: &Matrix,
        observer: &dyn Observer,
    ) -> Result<Vec<f64>> {
        if self.pca.is_none() {
            return Ok(vec![0.0; data.rows()]);
        }
        let radii = with_metric(data, self.metric, |data| self.squared_radii(data, observer))?;
        let kept = parallel::map_rows(coordinates, |row| {
            vectorized(
                #[inline(always)]
                || squared_length(row),
            )
        });
        Ok(radii
            .into_iter()
            .zip(kept)
            .map(|(whole, kept)| (whole / (self.unit * self.unit) - kept).max(0.0))
            .collect())
    }
}

pub(crate) fn with_metric<T>(
    data: &dyn Rows,
    metric: Metric,
    work: impl FnOnce(&dyn Rows) -> Result<T>,
) -> Result<T> {
    if metric == Metric::Cosine { work(&UnitRows::new(data)?) } else { work(data) }
}
