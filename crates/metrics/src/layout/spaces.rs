//! Exact squared distances, in `f64`. They define every rank.

use numeric::device::Space;
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, MatrixView, Metric, Observer, Result, Rows, SparseMatrix, UnitRows};

pub(super) struct DataSpace<'a> {
    pub(super) data: &'a dyn Rows,
    /// Set under cosine.
    unit_rows: Option<UnitRows<'a>>,
}

impl<'a> DataSpace<'a> {
    pub(super) fn new(data: &'a dyn Rows, metric: Metric) -> Result<Self> {
        Ok(Self {
            data,
            unit_rows: (metric == Metric::Cosine).then(|| UnitRows::new(data)).transpose()?,
        })
    }

    /// A row as the metric sees it. `scratch` is as long as a row.
    #[inline(always)]
    pub(super) fn read(&self, row: usize, scratch: &mut [f32], out: &mut [f64]) {
        self.data.read_row(row, scratch);
        let scale = self.unit_rows.as_ref().map_or(1.0, |rows| rows.scales()[row]);
        for (out, &value) in out.iter_mut().zip(&*scratch) {
            *out = f64::from(value) * scale;
        }
    }

    /// The entries, if distances are taken from them alone.
    pub(super) fn sparse(&self) -> Option<&SparseMatrix> {
        self.data.sparse().filter(|_| self.unit_rows.is_none())
    }

    /// From each of a few queries to every row; unfinished if the work is cancelled.
    pub(super) fn distances(&self, queries: &[usize], observer: &dyn Observer) -> Matrix<f64> {
        if let Some(sparse) = self.sparse() {
            return match observer.is_cancelled() {
                true => Matrix::zeros(queries.len(), sparse.rows()),
                false => sparse.squared_distances(queries),
            };
        }
        let (rows, columns) = (self.data.rows(), self.data.columns());
        let (mut scratch, mut others) = (vec![0.0; columns], Matrix::zeros(2, columns));
        let mut own = Matrix::zeros(queries.len(), columns);
        let mut distances = Matrix::zeros(queries.len(), rows);
        vectorized(
            #[inline(always)]
            || {
                for (index, &query) in queries.iter().enumerate() {
                    self.read(query, &mut scratch, own.row_mut(index));
                }
                // Two rows at a time, so that each query is fetched from the cache half as often.
                for first in (0..rows).step_by(2) {
                    if first % 4096 == 0 && observer.is_cancelled() {
                        break;
                    }
                    let pair = first..rows.min(first + 2);
                    for row in pair.clone() {
                        self.read(row, &mut scratch, others.row_mut(row - first));
                    }
                    for index in 0..queries.len() {
                        for row in pair.clone() {
                            distances.row_mut(index)[row] =
                                squared_distance(own.row(index), others.row(row - first));
                        }
                    }
                }
            },
        );
        distances
    }
}

impl Space for DataSpace<'_> {
    fn rounded(&self) -> &dyn Rows {
        self.unit_rows.as_ref().map_or(self.data, |rows| rows)
    }

    fn rounding(&self) -> f64 {
        if self.unit_rows.is_some() { 2.0 * f64::from(f32::EPSILON) } else { 0.0 }
    }

    fn measure(&self, query: usize, rows: &[usize]) -> Vec<f64> {
        let columns = self.data.columns();
        let (mut scratch, mut own, mut other) =
            (vec![0.0; columns], vec![0.0; columns], vec![0.0; columns]);
        self.read(query, &mut scratch, &mut own);
        let distance = |&row: &usize| {
            self.read(row, &mut scratch, &mut other);
            vectorized(
                #[inline(always)]
                || squared_distance(&own, &other),
            )
        };
        rows.iter().map(distance).collect()
    }
}

pub(super) struct MapSpace {
    /// A row for each axis.
    pub(super) axes: Matrix<f64>,
}

impl MapSpace {
    pub(super) fn new(layout: MatrixView<'_, f64>) -> Self {
        Self { axes: layout.to_owned_matrix().transposed() }
    }

    /// From `query` to every row, and infinity to itself.
    #[inline(always)]
    pub(super) fn distances(&self, query: usize, out: &mut [f64]) {
        out.fill(0.0);
        for axis in self.axes.iter_rows() {
            let own = axis[query];
            for (out, other) in out.iter_mut().zip(axis) {
                *out += (own - other) * (own - other);
            }
        }
        out[query] = f64::INFINITY;
    }
}
